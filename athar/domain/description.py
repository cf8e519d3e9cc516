"""What an edition says of its manuscript."""

from dataclasses import dataclass, fields, replace

from athar.domain.lines import storable


@dataclass(frozen=True)
class Description:
    title: str = ""
    author: str = ""
    place: str = ""
    """Of the repository."""
    repository: str = ""
    shelfmark: str = ""
    siglum: str = ""
    scribe: str = ""
    date: str = ""
    """Of the copy, by the Hijri calendar, in the editor's words."""
    hands: str = ""
    editor: str = ""
    licence: str = ""
    witnesses: tuple[tuple[str, str], ...] = ()
    """The other witnesses' sigla, each with what it stands for."""
    latin_folios: bool = False
    """Word and PDF mark folios with r and v rather than و and ظ."""

    def stored(self) -> "Description":
        """Refused if some export could not carry it."""
        texts = {
            item.name: storable(value, f"The description's {item.name}")
            for item in fields(self)
            if isinstance(value := getattr(self, item.name), str)
        }
        witnesses = {storable(siglum, "A siglum"): storable(name, "A witness") for siglum, name in self.witnesses}
        return replace(self, witnesses=tuple(item for item in witnesses.items() if item[0]), **texts)  # type: ignore[arg-type]
