"""TEI P5, written.

Each line is an `lb` linked to its zone, followed by a `seg` whose `type` is its status. `resp` says
whose text it is, and `change` leads to who decided and when.
"""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from itertools import groupby
from pathlib import PurePath
from urllib.parse import quote

from lxml import etree

from athar import __version__
from athar.domain import Citation, Decision, LineRecord, PageRecord, Proposal, Region, Status
from athar.domain.layout import turned, turned_page
from athar.domain.spans import Span
from athar.formats.summary import statuses, summary
from athar.formats.xml import Element, Ids, add, local_name, serialise
from recognizer.text import tidy

NAMESPACE = "http://www.tei-c.org/ns/1.0"

_PRACTICE = (
    "The transcription is diplomatic. Each line's seg has its status as its type. Approved, doubtful and "
    "illegible lines were decided by the person named; no person has reviewed a line of the type unreviewed."
)
_FORME_WORK = {Region.CATCHWORD: "catch", Region.HEADER: "header"}


def _indent(element: Element, depth: int = 1) -> None:
    """One element to a row, except inside running text, where white space would be text."""
    if len(element) and local_name(element) not in ("seg", "change"):
        element.text = "\n" + "  " * depth
        for child in element:
            child.tail = None if local_name(child) == "lb" else element.text
            _indent(child, depth + 1)
        element[-1].tail = element.text[:-2]


class _Document:
    def __init__(self, title: str, audit: bool) -> None:
        self.root = etree.Element(f"{{{NAMESPACE}}}TEI", nsmap={None: NAMESPACE})
        header = add(self.root, "teiHeader")
        description = add(header, "fileDesc")
        self._title = add(description, "titleStmt")
        add(self._title, "title", title)
        self._extent = add(description, "extent")
        add(add(description, "publicationStmt"), "p", "Unpublished transcription.")
        sources = add(description, "sourceDesc")
        add(sources, "bibl", "The manuscript, from the images that the facsimile names.")
        self._bibliography = add(sources, "listBibl", type="parallels")
        encoding = add(header, "encodingDesc")
        add(add(encoding, "editorialDecl"), "p", _PRACTICE)
        add(add(add(encoding, "appInfo"), "application", ident="Athar", version=__version__), "label", "Athar")
        self._changes = add(header, "revisionDesc")
        self._facsimile = add(self.root, "facsimile")
        self._body = add(add(add(self.root, "text", xml_lang="ar"), "body"), "div")
        self._stand_off = add(self.root, "standOff")
        self._audit = audit
        self._ids, self._logged = Ids(), set[str]()
        self._agents: dict[tuple[str, str], str] = {}
        self._citations: dict[Citation, str] = {}
        self._counts: Counter[Status] = Counter()

    def _agent(self, kind: str, name: str) -> str:
        if (kind, name) not in self._agents:
            self._agents[kind, name] = self._ids.take(kind)
            statement = add(self._title, "respStmt", xml_id=self._agents[kind, name])
            role = {"person": "Reviewed by", "machine": "Read by machine, with", "file": "Imported from"}[kind]
            add(statement, "resp", role)
            add(statement, "name", name, type=kind)
        return f"#{self._agents[kind, name]}"

    def _author(self, record: LineRecord) -> str | None:
        if record.decision:
            return self._agent("person", record.decision.reviewer)
        if record.reading:
            return self._agent("machine", record.reading.model)
        return self._agent("file", record.transcripts[-1].origin) if record.transcripts else None

    def _cite(self, citation: Citation) -> str:
        if citation not in self._citations:
            self._citations[citation] = self._ids.take("source")
            entry = add(self._bibliography, "bibl", xml_id=self._citations[citation])
            for tag, value in (
                ("author", citation.author),
                ("title", citation.title),
                ("citedRange", citation.location),
            ):
                if value:
                    add(entry, tag, value)
        return f"#{self._citations[citation]}"

    def _fill(self, element: Element, record: LineRecord) -> None:
        """The line's text, with an `app` around the words of which a variant was noted."""
        text = record.text
        groups: list[tuple[int, int, list[tuple[Span, Proposal]]]] = []
        for span, variant in sorted(((v.anchor(text), v) for v in record.variants), key=lambda item: item[0]):
            # Variants that overlap share one lemma, and each reading is filled out to its length.
            if groups and (span[0] < groups[-1][1] or span == groups[-1][:2]):
                groups[-1] = (groups[-1][0], max(groups[-1][1], span[1]), [*groups[-1][2], (span, variant)])
            else:
                groups.append((*span, [(span, variant)]))
        edges = [*(start for start, _, _ in groups), len(text)]
        element.text = text[: edges[0]]
        for (start, end, members), following in zip(groups, edges[1:], strict=True):
            app = add(element, "app")
            add(app, "lem", text[start:end])
            for (first, last), variant in members:
                reading = tidy(f"{text[start:first]} {variant.text} {text[last:end]}")
                add(app, "rdg", reading, source=variant.citation and self._cite(variant.citation))
            app.tail = text[end:following]

    def _add_change(self, entry: Decision, target: str) -> None:
        change = add(
            self._changes,
            "change",
            xml_id=f"d-{entry.id}",
            type=entry.action,
            status=entry.status,
            who=self._agent("person", entry.reviewer),
            when=entry.time.isoformat(),
            target=target,
            corresp=entry.undoes and f"#d-{entry.undoes}",
        )
        if self._audit and entry.proposal:
            add(change, "seg", entry.proposal.text, type=entry.proposal.source, xml_lang="ar")
        elif self._audit and entry.settles:
            add(change, "seg", entry.text, type="decided", xml_lang="ar")

    def _add_evidence(self, record: LineRecord, target: str) -> None:
        """As annotations beside the text: a machine's guesses are neither witnesses nor a scribe's errors."""
        if not (record.reading or record.transcripts):
            return
        notes = add(self._stand_off, "listAnnotation", type="evidence", corresp=target, xml_lang="ar")
        if reading := record.reading:
            model = self._agent("machine", reading.model)
            add(notes, "note", reading.visual, type="visual", resp=model, cert=f"{reading.confidence:.4f}")
            for rank, option in enumerate(reading.alternatives, 1):
                add(
                    notes, "note", option.text, type="alternative", n=rank, resp=model, cert=f"{option.probability:.4f}"
                )
        for transcript in record.transcripts:
            add(notes, "note", transcript.text, type="imported", resp=self._agent("file", transcript.origin))

    def _add_line(self, block: Element, surface: Element, record: LineRecord, number: int) -> None:
        line, decision = record.line, record.decision
        xml_id = self._ids.take(f"line-{self._counts.total() + number}")
        zone = f"{xml_id}-zone" if line.polygon else None
        if zone:
            add(surface, "zone", xml_id=zone, type=line.region, points=" ".join(f"{x},{y}" for x, y in line.polygon))
        add(block, "lb", n=line.name, facs=zone and f"#{zone}")
        by_machine = not decision and (record.reading or (record.transcripts and record.transcripts[-1].by_machine))
        text = add(
            block,
            "seg",
            xml_id=xml_id,
            type=record.status,
            subtype="machine" if by_machine else "outline-changed" if record.second_look else None,
            resp=self._author(record),
            source=" ".join(map(self._cite, record.citations if decision else ())) or None,
            change=decision and f"#d-{decision.id}",
        )
        if record.status is Status.ILLEGIBLE and not record.text:
            add(text, "gap", reason="illegible", quantity=1, unit="line")
        elif record.status is Status.ILLEGIBLE:
            self._fill(add(text, "unclear", reason="illegible"), record)
        else:
            self._fill(add(text, "unclear", cert="low") if record.status is Status.DOUBTFUL else text, record)
        for entry in (*record.ancestry, *record.log) if self._audit else filter(None, [decision]):
            # The two halves of a line that was split have one past.
            if entry.id not in self._logged:
                self._logged.add(entry.id)
                self._add_change(entry, f"#{xml_id}")
        if self._audit:
            self._add_evidence(record, f"#{xml_id}")

    def add_page(self, record: PageRecord) -> None:
        # Zones refer to the image as it was photographed.
        back = -record.page.turns
        lines = tuple(replace(item, line=turned(item.line, record.page, back)) for item in record.lines)
        record = PageRecord(turned_page(record.page, back), lines)
        page, xml_id = record.page, self._ids.take(f"page-{record.page.name}")
        surface = add(self._facsimile, "surface", xml_id=xml_id, ulx=0, uly=0, lrx=page.width, lry=page.height)
        if page.image:
            # Where the page's name had to take in its folders, the image's name would not tell it from another.
            image = (
                page.name + PurePath(page.image).suffix
                if page.name.endswith(f"-{PurePath(page.image).stem}")
                else page.image
            )
            add(surface, "graphic", url=quote(image), width=f"{page.width}px", height=f"{page.height}px")
        add(self._body, "pb", n=page.folio or page.name, facs=f"#{xml_id}")
        numbered = enumerate(record.lines, 1)
        for (_, region), run in groupby(numbered, lambda pair: (pair[1].line.block, pair[1].line.region)):
            block = add(self._body, "fw" if region in _FORME_WORK else "ab", type=_FORME_WORK.get(region, region))
            for number, item in run:
                self._add_line(block, surface, item, number)
        self._counts += statuses([record])

    def finish(self) -> bytes:
        self._extent.text = summary(self._counts)
        for optional in (self._bibliography, self._changes, self._facsimile, self._stand_off):
            if not len(optional) and (parent := optional.getparent()) is not None:
                parent.remove(optional)
        _indent(self.root)
        return serialise(self.root)


def write(title: str, pages: Iterable[PageRecord], *, audit: bool = False) -> bytes:
    """With `audit`, the visual readings, the alternatives and the whole decision log come too."""
    document = _Document(title, audit)
    for page in pages:
        document.add_page(page)
    return document.finish()
