"""This module defines the description of a manuscript that heads its editions."""

from dataclasses import dataclass, fields, replace
from typing import Any

from athar.domain.lines import storable
from recognizer.messages import Message

_FIELD_NAMES = {
    "title": Message("The description's title"),
    "author": Message("The description's author"),
    "place": Message("The description's place"),
    "repository": Message("The description's repository"),
    "shelfmark": Message("The description's shelfmark"),
    "siglum": Message("The description's siglum"),
    "scribe": Message("The description's scribe"),
    "date": Message("The description's date"),
    "hands": Message("The description's hands"),
    "editor": Message("The description's editor"),
    "licence": Message("The description's licence"),
}
"""An error message calls each text field by this name."""


@dataclass(frozen=True)
class Description:
    """A description says what a manuscript is, where it is kept, and who copied and edited it."""

    title: str = ""
    author: str = ""
    place: str = ""
    """The repository is in this place."""
    repository: str = ""
    shelfmark: str = ""
    siglum: str = ""
    scribe: str = ""
    date: str = ""
    """This is the date of the copy by the Hijri calendar, in the editor's words."""
    hands: str = ""
    editor: str = ""
    licence: str = ""
    witnesses: tuple[tuple[str, str], ...] = ()
    """Each pair gives another witness's siglum and what it stands for."""
    latin_folios: bool = False
    """If this is true, Word and PDF editions mark folios with r and v rather than و and ظ."""

    def stored(self) -> "Description":
        """Return the description in its stored form, or raise `InputError` if some export could not carry it."""
        texts: dict[str, Any] = {}
        for item in fields(self):
            value = getattr(self, item.name)
            if isinstance(value, str):
                texts[item.name] = storable(value, _FIELD_NAMES.get(item.name, Message.verbatim(item.name)))
        names = {
            storable(siglum, Message("A siglum")): storable(name, Message("A witness"))
            for siglum, name in self.witnesses
        }
        witnesses = tuple((siglum, name) for siglum, name in names.items() if siglum)
        return replace(self, witnesses=witnesses, **texts)
