"""The teiHeader: the manuscript's description, and the people, witnesses and sources that the text points to."""

import re

from athar import __version__
from athar.domain import Citation
from athar.domain.description import Description
from athar.formats.xml import Element, Ids, add

_PRACTICE = (
    "The transcription is diplomatic. Each line's seg has its status as its type. Approved, doubtful and "
    "illegible lines were decided by the person named; no person has reviewed a line of the type unreviewed."
)
_ROLES = {"person": "Reviewed by", "machine": "Read by machine, with", "file": "Imported from"}


def _add_given(parent: Element, **values: str) -> None:
    for tag, value in values.items():
        if value:
            add(parent, tag, value)


def _describe(sources: Element, title: str, facts: Description) -> None:
    manuscript = add(sources, "msDesc", xml_id="manuscript")
    identifier = add(manuscript, "msIdentifier")
    _add_given(identifier, settlement=facts.place, repository=facts.repository, idno=facts.shelfmark)
    if not (facts.place or facts.repository):
        add(identifier, "msName", title)
    if facts.title or facts.author:
        _add_given(add(add(manuscript, "msContents"), "msItem"), author=facts.author, title=facts.title)
    if facts.hands or facts.scribe:
        note = add(
            add(add(manuscript, "physDesc"), "handDesc"),
            "handNote",
            facts.hands + " " * bool(facts.hands and facts.scribe),
        )
        if facts.scribe:
            add(note, "persName", facts.scribe, role="scribe")
    if facts.date:
        years = [f"{int(year):04}" for year in re.findall(r"(?<!\d)\d{3,4}(?!\d)", facts.date)]
        origin = add(add(add(manuscript, "history"), "origin"), "origDate", facts.date, calendar="#hijri")
        # Only a date that is a bare year or names one is certain enough to be sorted by.
        if len(years) == 1:
            origin.attrib.update({"datingMethod": "#hijri", "when-custom": years[0]})


class Header:
    def __init__(self, root: Element, title: str, facts: Description, ids: Ids) -> None:
        header, self._ids, self._facts = add(root, "teiHeader"), ids, facts
        description = add(header, "fileDesc")
        self._title = add(description, "titleStmt")
        _add_given(self._title, title=facts.title or title, author=facts.author, editor=facts.editor)
        self.extent, publication = add(description, "extent"), add(description, "publicationStmt")
        if facts.licence:
            add(publication, "authority", facts.editor)
            add(add(publication, "availability"), "licence", facts.licence)
        else:
            add(publication, "p", "Unpublished transcription.")
        sources = add(description, "sourceDesc")
        _describe(sources, title, facts)
        self._witnesses, self._bibliography = add(sources, "listWit"), add(sources, "listBibl", type="parallels")
        encoding = add(header, "encodingDesc")
        add(add(encoding, "editorialDecl"), "p", _PRACTICE)
        add(add(add(encoding, "appInfo"), "application", ident="Athar", version=__version__), "label", "Athar")
        if facts.date:
            calendar = add(add(add(header, "profileDesc"), "calendarDesc"), "calendar", xml_id="hijri")
            add(calendar, "p", "The Islamic lunar calendar, counted from the Hijra.")
        self.changes = add(header, "revisionDesc")
        self._known: dict[object, str] = {}
        self.optional = (self._witnesses, self._bibliography, self.changes)
        """To be left out if they stay empty."""
        for siglum, _ in facts.witnesses:
            self.witness(siglum)

    def _new(self, key: object, parent: Element, tag: str, name: str) -> Element:
        self._known[key] = self._ids.take(name)
        return add(parent, tag, xml_id=self._known[key])

    def agent(self, kind: str, name: str) -> str:
        if (kind, name) not in self._known:
            statement = self._new((kind, name), self._title, "respStmt", kind)
            add(statement, "resp", _ROLES[kind])
            add(statement, "name", name, type=kind)
        return f"#{self._known[kind, name]}"

    def source(self, citation: Citation) -> str:
        if citation not in self._known:
            entry = self._new(citation, self._bibliography, "bibl", "source")
            _add_given(entry, author=citation.author, title=citation.title, citedRange=citation.location)
        return f"#{self._known[citation]}"

    def witness(self, siglum: str) -> str:
        if siglum not in self._known:
            entry = self._new(siglum, self._witnesses, "witness", f"witness-{siglum}")
            add(entry, "abbr", siglum, type="siglum")
            _add_given(entry, bibl=dict(self._facts.witnesses).get(siglum, ""))
        return f"#{self._known[siglum]}"

    def own_witness(self) -> str:
        if None not in self._known:
            entry = self._new(None, self._witnesses, "witness", "base-witness")
            entry.set("corresp", "#manuscript")
            add(entry, "abbr", self._facts.siglum or "الأصل", type="siglum")
        return f"#{self._known[None]}"
