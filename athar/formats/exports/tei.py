"""TEI P5, written.

Each line is an `lb` linked to its zone, followed by a `seg` whose `type` is its status. `resp` says
whose text it is, and `change` leads to who decided and when.
"""

from collections.abc import Iterable
from itertools import count, groupby
from pathlib import PurePath
from urllib.parse import quote

from lxml import etree

from athar.domain import Decision, LineRecord, Page, PageRecord, Region, Status
from athar.domain.description import Description
from athar.domain.edition.running_text import Block, Edition, LineSpan
from athar.domain.layout_edits import turned, turned_page
from athar.domain.markup import Kind
from athar.formats.exports.review_summary import statuses, summary
from athar.formats.exports.tei_header import Header
from athar.formats.exports.tei_markup import MarkupWriter, References, append_text
from athar.formats.xml import Element, Ids, add, local_name, serialise
from recognizer.direction import Direction

NAMESPACE = "http://www.tei-c.org/ns/1.0"

_FORME_WORK = {Region.CATCHWORD: "catch", Region.HEADER: "header"}
_RUNNING_TEXT = ("ab", "fw", "p", "head", "l", "change", "handNote")


def _indent(element: Element, depth: int = 1) -> None:
    """One element to a row, except inside running text, where white space would be text."""
    if len(element) and local_name(element) not in _RUNNING_TEXT:
        element.text = "\n" + "  " * depth
        for child in element:
            child.tail = element.text
            _indent(child, depth + 1)
        element[-1].tail = element.text[:-2]


class _Document:
    def __init__(self, title: str, edition: Edition, description: Description, audit: bool) -> None:
        self.root = etree.Element(f"{{{NAMESPACE}}}TEI", nsmap={None: NAMESPACE})
        self._ids, self._logged = Ids(), set[str]()
        header = self._header = Header(self.root, title, description, self._ids)
        self._agent, self._changes = header.agent, header.changes
        leftward = (r.direction is Direction.RTL for page in edition.pages for r in page.lines)
        self._language = "ar" if any(leftward) or not any(page.lines for page in edition.pages) else "und"
        self._facsimile = add(self.root, "facsimile")
        self._body = add(add(self.root, "text", xml_lang=self._language), "body")
        self._stand_off = add(self.root, "standOff")
        self._edition, self._audit = edition, audit
        references = References(
            lambda name: header.agent("person", name), header.witness, header.source, header.own_witness
        )
        self._markup = MarkupWriter(edition, references, self._add_line)
        self._names: dict[str, str] = {}
        self._line_numbers = count(1)
        self._latest: Element | None = None

    def _author(self, record: LineRecord) -> str | None:
        if record.decision:
            return self._agent("person", record.decision.reviewer)
        if record.reading:
            return self._agent("machine", record.reading.model)
        return self._agent("file", record.transcripts[-1].origin) if record.transcripts else None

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
        if self._audit and (mark := entry.mark):
            add(change, "seg", mark.wording[mark.start : mark.end], type=mark.kind, xml_lang=self._language)
            for text in filter(None, (mark.value, mark.detail)):
                add(change, "note", text)
        elif self._audit and entry.proposal:
            add(change, "seg", entry.proposal.text, type=entry.proposal.source, xml_lang=self._language)
        elif self._audit and entry.settles:
            add(change, "seg", entry.text, type="decided", xml_lang=self._language)

    def _add_evidence(self, record: LineRecord, target: str) -> None:
        """As annotations beside the text: a machine's guesses are neither witnesses nor a scribe's errors."""
        if not (record.reading or record.transcripts):
            return
        notes = add(self._stand_off, "listAnnotation", type="evidence", corresp=target, xml_lang=self._language)
        if reading := record.reading:
            model = self._agent("machine", reading.model)
            add(notes, "note", reading.visual, type="visual", resp=model, cert=f"{reading.confidence:.4f}")
            for rank, option in enumerate(reading.alternatives, 1):
                add(
                    notes, "note", option.text, type="alternative", n=rank, resp=model, cert=f"{option.probability:.4f}"
                )
        for transcript in record.transcripts:
            add(notes, "note", transcript.text, type="imported", resp=self._agent("file", transcript.origin))

    def _add_record(self, record: LineRecord, target: str) -> None:
        for entry in (*record.ancestry, *record.log) if self._audit else filter(None, [record.decision]):
            # The two halves of a line that was split have one past.
            if entry.id not in self._logged:
                self._logged.add(entry.id)
                self._add_change(entry, target)
        if self._audit:
            self._add_evidence(record, target)

    def _add_line(self, block: Element, stretch: LineSpan) -> None:
        record, decision = stretch.record, stretch.record.decision
        xml_id, whole = self._names[record.line.id], stretch.end - stretch.start == len(record.text)
        if not stretch.start:
            append_text(block, "" if stretch.continues_word else "\n")
            facs = f"#{xml_id}-zone" if record.line.polygon else None
            add(block, "lb", n=record.line.name, facs=facs, **{"break": "no"} if stretch.continues_word else {})
            self._add_record(record, f"#{xml_id}")
        by_machine = not decision and (record.reading or (record.transcripts and record.transcripts[-1].by_machine))
        subtypes = {"conflict": record.rivals, "machine": by_machine, "outline-changed": record.second_look}
        text = add(
            block,
            "seg",
            xml_id=f"{xml_id}-at-{stretch.start}" if stretch.start else xml_id,
            type=record.status,
            subtype=next((name for name, applies in subtypes.items() if applies), None),
            part=None if whole else "I" if not stretch.start else "F" if stretch.end == len(record.text) else "M",
            resp=self._author(record),
            source=" ".join(map(self._header.source, record.citations if decision else ())) or None,
            change=decision and f"#d-{decision.id}",
        )
        if record.status is Status.ILLEGIBLE and not record.text:
            add(text, "gap", reason="illegible", quantity=1, unit="line")
            self._markup.fill(text, stretch)
        elif record.status is Status.ILLEGIBLE:
            self._markup.fill(add(text, "unclear", reason="illegible"), stretch)
        else:
            self._markup.fill(add(text, "unclear", cert="low") if record.status is Status.DOUBTFUL else text, stretch)
        for rival in record.rivals if not stretch.start else ():
            add(
                text,
                "note",
                rival.text,
                type="conflict",
                subtype=rival.status,
                resp=self._agent("person", rival.reviewer),
            )

    def _add_surface(self, record: PageRecord) -> None:
        # Zones refer to the image as it was photographed.
        back = -record.page.turns
        page, xml_id = turned_page(record.page, back), self._ids.take(f"page-{record.page.name}")
        surface = add(self._facsimile, "surface", xml_id=xml_id, ulx=0, uly=0, lrx=page.width, lry=page.height)
        if page.image:
            # Where the page's name had to take in its folders, the image's name would not tell it from another.
            renamed = page.name.endswith(f"-{PurePath(page.image).stem}")
            image = page.name + PurePath(page.image).suffix if renamed else page.image
            add(surface, "graphic", url=quote(image), width=f"{page.width}px", height=f"{page.height}px")
        self._names[page.id] = xml_id
        for item in record.lines:
            line = turned(item.line, record.page, back)
            self._names[line.id] = name = f"line-{next(self._line_numbers)}"
            if line.polygon:
                points = " ".join(f"{x},{y}" for x, y in line.polygon)
                add(surface, "zone", xml_id=f"{name}-zone", type=line.region, points=points)

    def _add_items(self, parent: Element, block: Block) -> None:
        """Without a structure of the editor's, each region of each page is a block of its own."""
        flows = self._edition.flows

        def group(item: Page | LineSpan) -> tuple[str, Region] | None:
            return None if isinstance(item, Page) else (item.record.line.block, item.record.line.region)

        for key, items in groupby(block.items, group):
            holder, region = parent, key and key[1]
            if region in _FORME_WORK:
                holder = add(parent, "fw", type=_FORME_WORK[region])
            elif region and not flows:
                holder = add(parent, "ab", type=region)
            elif region and region is not Region.BODY:
                holder = add(parent, "note", type=region, place="margin" if region is Region.MARGIN else None)
            for item in items:
                if isinstance(item, Page):
                    add(parent, "pb", n=item.folio or item.name, facs=f"#{self._names[item.id]}")
                    continue
                if item.continues_word and item.runs_on and self._latest is not None:
                    for between in self._latest.itersiblings("{*}pb"):
                        between.set("break", "no")
                self._add_line(holder, item)
                self._latest = holder[-1] if item.runs_on else self._latest

    def finish(self) -> bytes:
        for page in self._edition.pages:
            self._add_surface(page)
        division = add(self._body, "div")
        for block in self._edition.blocks:
            if block.kind is Kind.HEADING:
                division = add(self._body, "div") if len(division) else division
                parent = add(division, "head")
            elif block.kind is Kind.VERSE:
                parent = add(
                    division[-1] if len(division) and local_name(division[-1]) == "lg" else add(division, "lg"), "l"
                )
            else:
                parent = add(division, "p") if self._edition.flows else division
            self._add_items(parent, block)
        self._header.extent.text = summary(statuses(self._edition.pages))
        for optional in (*self._header.optional, self._facsimile, self._stand_off):
            if not len(optional) and (holder := optional.getparent()) is not None:
                holder.remove(optional)
        _indent(self.root)
        return serialise(self.root)


def write(
    title: str, pages: Iterable[PageRecord], description: Description | None = None, *, audit: bool = False
) -> bytes:
    """With `audit`, the visual readings, the alternatives and the whole decision log come too."""
    return _Document(title, Edition(pages), description or Description(), audit).finish()
