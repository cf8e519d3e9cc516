"""This module writes an edition as TEI P5.

Each line is an `lb` linked to its zone, followed by a `seg` whose `type` is its status. `resp` says
whose text it is, and `change` leads to who decided and when.
"""

from collections.abc import Iterable
from itertools import count, groupby
from pathlib import PurePath
from urllib.parse import quote

from lxml import etree

from athar.domain import Decision, LineRecord, Page, PageRecord, Region, Status
from athar.domain.edition.headings_paragraphs_verses import Block, Edition, LineSpan
from athar.domain.layout_log_and_turns import turned, turned_page
from athar.domain.manuscript_description import Description
from athar.domain.markup import Kind
from athar.formats.exports.line_status_counts import statuses, summary
from athar.formats.exports.tei_header import Header
from athar.formats.exports.tei_markup import MarkupWriter, append_text
from athar.formats.xml import Element, Ids, add, local_name, serialise
from recognizer.direction import Direction

NAMESPACE = "http://www.tei-c.org/ns/1.0"

# TEI calls catchwords and running heads "forme work", and writes them as `fw` elements of these types.
_FORME_WORK_TYPES = {Region.CATCHWORD: "catch", Region.HEADER: "header"}
_TAGS_WITH_TEXT = ("ab", "fw", "p", "head", "l", "change", "handNote")


def _indent(element: Element, depth: int = 1) -> None:
    """Put each element on a row of its own, except inside running text, where white space would count as text."""
    if len(element) and local_name(element) not in _TAGS_WITH_TEXT:
        element.text = "\n" + "  " * depth
        for child in element:
            child.tail = element.text
            _indent(child, depth + 1)
        element[-1].tail = element.text[:-2]


def _language(edition: Edition) -> str:
    """Return the code for Arabic, unless all lines run from left to right, when the language is undetermined."""
    directions = {record.direction for page in edition.pages for record in page.lines}
    return "ar" if Direction.RTL in directions or not directions else "und"


def _subtype(record: LineRecord) -> str | None:
    """Return the `subtype` of a line's `seg`, which is a caution that its status does not give."""
    if record.rivals:
        return "conflict"
    imported_from_machine = bool(record.transcripts) and record.transcripts[-1].by_machine
    if not record.decision and (record.reading or imported_from_machine):
        return "machine"
    return "outline-changed" if record.second_look else None


def _part(span: LineSpan) -> str | None:
    """Return TEI's letter for the initial, medial or final part of a line, or None for a whole line."""
    length = len(span.record.text)
    if span.end - span.start == length:
        return None
    if span.start == 0:
        return "I"
    return "F" if span.end == length else "M"


def _image_name(page: Page, image: str) -> str:
    """Return the image's name, or the page's where that includes its folders to tell it from another image's."""
    path = PurePath(image)
    if page.name.endswith(f"-{path.stem}"):
        return page.name + path.suffix
    return image


def _text_region(item: Page | LineSpan) -> tuple[str, Region] | None:
    """Return the id and the kind of the text region that a line is in, or None for the beginning of a page."""
    if isinstance(item, Page):
        return None
    return item.record.line.block, item.record.line.region


def _verse_group(division: Element) -> Element:
    """Return the group of verses that the division ends with, adding one if it ends otherwise."""
    if len(division) and local_name(division[-1]) == "lg":
        return division[-1]
    return add(division, "lg")


class _Document:
    """This class builds one TEI document."""

    def __init__(self, title: str, edition: Edition, description: Description, audit: bool) -> None:
        self._edition = edition
        self._audit = audit
        self._language = _language(edition)
        self._ids = Ids()
        self._root = etree.Element(f"{{{NAMESPACE}}}TEI", nsmap={None: NAMESPACE})
        self._header = Header(self._root, title, description, self._ids)
        self._facsimile = add(self._root, "facsimile")
        self._body = add(add(self._root, "text", xml_lang=self._language), "body")
        self._stand_off = add(self._root, "standOff")
        self._markup = MarkupWriter(edition, self._header, self._add_line)
        self._xml_ids: dict[str, str] = {}
        """This maps the project's id of each page and line to its id in the document."""
        self._written_entry_ids: set[str] = set()
        self._line_numbers = count(1)
        self._latest_running_text: Element | None = None

    def _author(self, record: LineRecord) -> str | None:
        """Return a pointer to the person, model or file that the line's text comes from."""
        if record.decision:
            return self._header.person(record.decision.reviewer)
        if record.reading and record.proposed_text is not None and record.advice.model:
            return self._header.agent("machine", f"{record.reading.model} + {record.advice.model}")
        if record.reading:
            return self._header.agent("machine", record.reading.model)
        if record.transcripts:
            return self._header.agent("file", record.transcripts[-1].origin)
        return None

    def _sources(self, record: LineRecord) -> str | None:
        """Return pointers to the works that were used for a decided line."""
        if not record.decision:
            return None
        return " ".join(map(self._header.source, record.citations)) or None

    def _add_change(self, entry: Decision, target: str) -> None:
        """Add a log entry to the header. An audit also gives the words that the entry was about."""
        change = add(
            self._header.changes,
            "change",
            xml_id=f"d-{entry.id}",
            type=entry.action,
            status=entry.status,
            who=self._header.person(entry.reviewer),
            when=entry.time.isoformat(),
            target=target,
            corresp=f"#d-{entry.undoes}" if entry.undoes else None,
        )
        if not self._audit:
            return
        if entry.mark:
            add(change, "seg", entry.mark.words, type=entry.mark.kind, xml_lang=self._language)
            for text in (entry.mark.value, entry.mark.detail):
                if text:
                    add(change, "note", text)
        elif entry.proposal:
            add(change, "seg", entry.proposal.text, type=entry.proposal.source, xml_lang=self._language)
        elif entry.settles:
            add(change, "seg", entry.text, type="decided", xml_lang=self._language)

    def _add_evidence(self, record: LineRecord, target: str) -> None:
        """Add a line's readings and imported texts as annotations beside the text.

        They are not written as variants or corrections, because a machine's guess is no witness and no scribal error.
        """
        reading = record.reading
        if not (reading or record.transcripts):
            return
        notes = add(self._stand_off, "listAnnotation", type="evidence", corresp=target, xml_lang=self._language)
        if reading:
            model = self._header.agent("machine", reading.model)
            add(notes, "note", reading.visual, type="visual", resp=model, cert=f"{reading.confidence:.4f}")
            for rank, alternative in enumerate(reading.alternatives, 1):
                certainty = f"{alternative.probability:.4f}"
                add(notes, "note", alternative.text, type="alternative", n=rank, resp=model, cert=certainty)
        for transcript in record.transcripts:
            file = self._header.agent("file", transcript.origin)
            add(notes, "note", transcript.text, type="imported", resp=file)

    def _add_history(self, record: LineRecord, target: str) -> None:
        """Add the line's decision, or in an audit its whole log and its evidence."""
        entries = []
        if self._audit:
            entries = [*record.ancestry, *record.log]
        elif record.decision:
            entries = [record.decision]
        for entry in entries:
            # The two halves of a line that was split share the entries from before the split.
            if entry.id not in self._written_entry_ids:
                self._written_entry_ids.add(entry.id)
                self._add_change(entry, target)
        if self._audit:
            self._add_evidence(record, target)

    def _add_line(self, parent: Element, span: LineSpan) -> None:
        """Add a line, or the part of it that belongs to this parent."""
        record = span.record
        xml_id = self._xml_ids[record.line.id]
        begins_line = span.start == 0
        if begins_line:
            append_text(parent, "" if span.continues_word else "\n")
            zone = f"#{xml_id}-zone" if record.line.polygon else None
            line_beginning = add(parent, "lb", n=record.line.name, facs=zone)
            if span.continues_word:
                line_beginning.set("break", "no")
            self._add_history(record, f"#{xml_id}")
        segment = add(
            parent,
            "seg",
            xml_id=xml_id if begins_line else f"{xml_id}-at-{span.start}",
            type=record.status,
            subtype=_subtype(record),
            part=_part(span),
            resp=self._author(record),
            source=self._sources(record),
            change=f"#d-{record.decision.id}" if record.decision else None,
        )
        text_holder = segment
        if record.status is Status.ILLEGIBLE and not record.text:
            add(segment, "gap", reason="illegible", quantity=1, unit="line")
        elif record.status is Status.ILLEGIBLE:
            text_holder = add(segment, "unclear", reason="illegible")
        elif record.status is Status.DOUBTFUL:
            text_holder = add(segment, "unclear", cert="low")
        self._markup.fill(text_holder, span)
        if begins_line:
            for rival in record.rivals:
                reviewer = self._header.person(rival.reviewer)
                add(segment, "note", rival.text, type="conflict", subtype=rival.status, resp=reviewer)

    def _add_surface(self, record: PageRecord) -> None:
        """Add a page to the facsimile, with a zone for each line that has an outline."""
        # Zones refer to the image as it was photographed, so any turn of the page is undone.
        turns_back = -record.page.turns
        page = turned_page(record.page, turns_back)
        page_id = self._ids.take(f"page-{record.page.name}")
        self._xml_ids[page.id] = page_id
        surface = add(self._facsimile, "surface", xml_id=page_id, ulx=0, uly=0, lrx=page.width, lry=page.height)
        if page.image:
            url = quote(_image_name(page, page.image))
            add(surface, "graphic", url=url, width=f"{page.width}px", height=f"{page.height}px")
        for line_record in record.lines:
            line = turned(line_record.line, record.page, turns_back)
            line_id = f"line-{next(self._line_numbers)}"
            self._xml_ids[line.id] = line_id
            if line.polygon:
                points = " ".join(f"{x},{y}" for x, y in line.polygon)
                add(surface, "zone", xml_id=f"{line_id}-zone", type=line.region, points=points)

    def _region_holder(self, parent: Element, region: Region) -> Element:
        """Return the element that takes a region's lines, adding one if the parent will not do.

        Where the editor has given the text no structure, each region of each page is a block of its own.
        """
        if region in _FORME_WORK_TYPES:
            return add(parent, "fw", type=_FORME_WORK_TYPES[region])
        if not self._edition.flows:
            return add(parent, "ab", type=region)
        if region is not Region.BODY:
            return add(parent, "note", type=region, place="margin" if region is Region.MARGIN else None)
        return parent

    def _join_word_across_pages(self) -> None:
        """Say that the page beginnings since the latest line of running text fall within a word."""
        if self._latest_running_text is not None:
            for page_beginning in self._latest_running_text.itersiblings("{*}pb"):
                page_beginning.set("break", "no")

    def _add_items(self, parent: Element, block: Block) -> None:
        """Add a block's lines and page beginnings."""
        for text_region, items in groupby(block.items, _text_region):
            holder = parent
            if text_region is not None:
                _, region = text_region
                holder = self._region_holder(parent, region)
            for item in items:
                if isinstance(item, Page):
                    add(parent, "pb", n=item.folio or item.name, facs=f"#{self._xml_ids[item.id]}")
                    continue
                if item.continues_word and item.runs_on:
                    self._join_word_across_pages()
                self._add_line(holder, item)
                if item.runs_on:
                    self._latest_running_text = holder[-1]

    def _add_blocks(self) -> None:
        """Add the headings, verses and paragraphs. Each heading begins a division."""
        division = add(self._body, "div")
        for block in self._edition.blocks:
            if block.kind is Kind.HEADING:
                if len(division):
                    division = add(self._body, "div")
                parent = add(division, "head")
            elif block.kind is Kind.VERSE:
                parent = add(_verse_group(division), "l")
            elif self._edition.flows:
                parent = add(division, "p")
            else:
                parent = division
            self._add_items(parent, block)

    def build(self) -> bytes:
        """Add the pages and the text, and return the finished file."""
        for page in self._edition.pages:
            self._add_surface(page)
        self._add_blocks()
        self._header.extent.text = summary(statuses(self._edition.pages))
        for optional in (*self._header.optional, self._facsimile, self._stand_off):
            parent = optional.getparent()
            if len(optional) == 0 and parent is not None:
                parent.remove(optional)
        _indent(self._root)
        return serialise(self._root)


def write(
    title: str, pages: Iterable[PageRecord], description: Description | None = None, *, audit: bool = False
) -> bytes:
    """Return the pages as a TEI file.

    With `audit`, the file also holds the visual readings, the alternatives and the whole decision log.
    """
    return _Document(title, Edition(pages), description or Description(), audit).build()
