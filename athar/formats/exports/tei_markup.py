"""This module writes the text of a line, or of part of one, together with its marks as TEI.

XML elements cannot overlap, so a mark that crosses another mark, or the end of a line, is cut into pieces joined by
`prev` and `next`. The editor's own words stand in the first piece, and a reference in the last. A replacement that
crosses a caesura or the end of a block has its share of the editor's words on each side.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from athar.domain.edition.headings_paragraphs_verses import Edition, LineSpan
from athar.domain.markup import Kind, Mark
from athar.formats.exports.tei_header import Header
from athar.formats.xml import XML_ID, Element, add
from recognizer.text import tidy

# A `choice` holds these two tags: the first for the manuscript's words, and the second for the editor's.
_CHOICE_TAGS = {
    Kind.CORRECTION: ("sic", "corr"),
    Kind.EXPANSION: ("abbr", "expan"),
    Kind.NORMALISATION: ("orig", "reg"),
}
# Each of these kinds is written as one element, with this tag and these attributes.
_SIMPLE_ELEMENTS: dict[Kind, tuple[str, dict[str, str]]] = {
    Kind.UNCLEAR: ("unclear", {"cert": "low"}),
    Kind.DELETION: ("del", {}),
    Kind.ADDITION: ("add", {}),
    Kind.RED: ("hi", {"rend": "red"}),
    Kind.PERSON: ("persName", {}),
    Kind.PLACE: ("placeName", {}),
    # Headings and verses are written like this only outside the running text, where they cannot be blocks.
    Kind.HEADING: ("seg", {"function": "heading"}),
    Kind.VERSE: ("seg", {"function": "verse"}),
}
# Marks on the same words are nested in this order, from the outside in.
_NESTING = (
    Kind.HEADING,
    Kind.VERSE,
    Kind.QURAN,
    Kind.QUOTATION,
    Kind.ADDITION,
    Kind.DELETION,
    Kind.RED,
    Kind.PERSON,
    Kind.PLACE,
    Kind.VARIANT,
    *_CHOICE_TAGS,
    Kind.UNCLEAR,
)


@dataclass(frozen=True)
class _Piece:
    """A piece is a range of a line's text that becomes one element."""

    start: int
    end: int
    marks: tuple[Mark, ...]
    """This holds one mark, or all the variants that share a lemma."""

    def crosses(self, other: "_Piece") -> bool:
        """Return whether the two overlap without one containing the other."""
        return self.start < other.start < self.end < other.end or other.start < self.start < other.end < self.end


def _lemma_pieces(marks: Sequence[Mark]) -> list[_Piece]:
    """Return a piece for each lemma. Variants that overlap, or have the same place, share one."""
    variants = [mark for mark in marks if mark.kind is Kind.VARIANT]
    pieces: list[_Piece] = []
    for mark in sorted(variants, key=lambda mark: (mark.start, mark.end)):
        last = pieces[-1] if pieces else None
        if last is not None and (mark.start < last.end or (mark.start, mark.end) == (last.start, last.end)):
            pieces[-1] = _Piece(last.start, max(last.end, mark.end), (*last.marks, mark))
        else:
            pieces.append(_Piece(mark.start, mark.end, (mark,)))
    return pieces


def _add_without_crossing(pieces: list[_Piece], mark: Mark) -> None:
    """Add a mark to the pieces, cutting it wherever it would cross one of them."""
    waiting = [_Piece(mark.start, mark.end, (mark,))]
    while waiting:
        piece = waiting.pop()
        crossed = next(filter(piece.crosses, pieces), None)
        if crossed is None:
            pieces.append(piece)
        else:
            cut = crossed.start if piece.start < crossed.start else crossed.end
            waiting += [replace(piece, start=cut), replace(piece, end=cut)]


def _opening_order(piece: _Piece) -> tuple[int, ...]:
    """Return a sort key. Of pieces that start together, points come first, and then the longer pieces."""
    kind = piece.marks[0].kind
    depth = _NESTING.index(kind) if kind in _NESTING else 0
    return piece.start, piece.start < piece.end, -piece.end, depth


def _pieces(marks: Sequence[Mark]) -> list[_Piece]:
    """Return the marks as pieces of which none crosses another, in the order in which they open.

    Where two marks cross, the one that is added later is cut. Variants are added first, and replacements next.
    """
    pieces = _lemma_pieces(marks)
    others = [mark for mark in marks if mark.kind is not Kind.VARIANT]
    ranges = [mark for mark in others if mark.start < mark.end and mark.kind in _NESTING]
    for mark in sorted(ranges, key=lambda mark: mark.kind not in _CHOICE_TAGS):
        _add_without_crossing(pieces, mark)
    for mark in others:
        if mark.kind is Kind.NOTE and mark.start < mark.end:
            # A note on some words is written as two points: an anchor before them, and the note after them.
            pieces += [_Piece(edge, edge, (mark,)) for edge in (mark.start, mark.end)]
        elif mark.start == mark.end:
            pieces.append(_Piece(mark.start, mark.end, (mark,)))
    return sorted(pieces, key=_opening_order)


def append_text(element: Element, text: str) -> None:
    """Add text at the end of an element's content, after any children."""
    if len(element):
        element[-1].tail = (element[-1].tail or "") + text
    else:
        element.text = (element.text or "") + text


def _supplied_text(mark: Mark, offset: int) -> str:
    """Return the supplied words, with a space on each side where they would wrongly touch another word."""
    joins_previous, words, joins_next = mark.supplement
    character_before = mark.wording[:offset][-1:]
    character_after = mark.wording[offset:][:1]
    if character_before.strip() and not joins_previous:
        words = f" {words}"
    if character_after.strip() and not joins_next:
        words = f"{words} "
    return words


class _OpenElement(NamedTuple):
    """An open element takes the line's text up to the offset `end`."""

    element: Element
    end: int


class MarkupWriter:
    """This class writes an edition's marks line by line, and links the pieces of a mark that has several.

    It calls `add_line` to write a marginal line at the place in the text where that line is to be read.
    """

    def __init__(self, edition: Edition, header: Header, add_line: Callable[[Element, LineSpan], None]) -> None:
        self._edition = edition
        self._header = header
        self._add_line = add_line
        self._ids_given = 0
        # The keys of these three are the ids of marks.
        self._times_met: Counter[str] = Counter()
        self._latest_elements: dict[str, Element] = {}
        self._note_anchors: dict[str, str] = {}

    def _pointer_to(self, element: Element) -> str:
        """Return a pointer to the element, giving it an id if it has none."""
        if element.get(XML_ID) is None:
            self._ids_given += 1
            element.set(XML_ID, f"mark-{self._ids_given}")
        return f"#{element.get(XML_ID)}"

    def _link(self, mark: Mark, element: Element) -> bool:
        """Join a piece of a mark to the piece before it, and return whether it is the first."""
        previous = self._latest_elements.get(mark.id)
        self._latest_elements[mark.id] = element
        if previous is not None:
            previous.set("next", self._pointer_to(element))
            element.set("prev", self._pointer_to(previous))
        return previous is None

    def _is_last(self, mark: Mark, end: int) -> bool:
        """Return whether the whole mark, on all its lines, ends at this offset."""
        return end == mark.end and self._times_met[mark.id] == self._edition.pieces[mark.id]

    def _add_apparatus(self, parent: Element, piece: _Piece, text: str) -> Element:
        """Add an apparatus entry, and return its lemma, which is still empty.

        Variants that overlap share one lemma, so each reading is filled out with the rest of the lemma's words.
        """
        entry = add(parent, "app")
        has_witness = any(map(self._header.witness_of, piece.marks))
        lemma = add(entry, "lem", wit=self._header.base_witness() if has_witness else None)
        for mark in piece.marks:
            reading = add(
                entry,
                "rdg",
                source=self._header.source(mark.citation) if mark.citation else None,
                type="machine-read" if mark.by_machine else None,
                wit=self._header.witness_of(mark),
            )
            is_first = self._link(mark, reading)
            value = mark.value if is_first else ""
            before = text[piece.start : mark.start]
            after = text[mark.end : piece.end]
            separator = " " if mark.start == mark.end else ""
            reading.text = tidy(separator.join([before, value, after]))
        return lemma

    def _add_choice(self, parent: Element, span: LineSpan, piece: _Piece, resp: str) -> Element:
        mark = piece.marks[0]
        manuscript_tag, editor_tag = _CHOICE_TAGS[mark.kind]
        choice = add(parent, "choice")
        self._link(mark, choice)
        manuscript_side = add(choice, manuscript_tag)
        editors_words = self._edition.replacing_words(span, mark) if piece.start == mark.start else ""
        add(choice, editor_tag, editors_words, resp=resp)
        return manuscript_side

    def _add_quotation(self, parent: Element, piece: _Piece, resp: str) -> Element:
        mark = piece.marks[0]
        has_reference = bool(mark.detail) and self._is_last(mark, piece.end)
        holder = add(parent, "cit") if has_reference else parent
        quote = add(holder, "quote", resp=resp, type="quran" if mark.kind is Kind.QURAN else None)
        if has_reference:
            add(holder, "bibl", mark.detail)
        self._link(mark, quote)
        return quote

    def _add_range(self, parent: Element, span: LineSpan, piece: _Piece, resp: str) -> Element:
        """Add the elements of a mark that covers some words, and return the one that takes those words."""
        mark = piece.marks[0]
        if mark.kind in _CHOICE_TAGS and mark.value:
            return self._add_choice(parent, span, piece, resp)
        if mark.kind in (Kind.QURAN, Kind.QUOTATION):
            return self._add_quotation(parent, piece, resp)
        # A correction that offers no other words is a bare `sic`.
        tag, attributes = _SIMPLE_ELEMENTS.get(mark.kind, ("sic", {}))
        standard_name = mark.detail if mark.kind in (Kind.PERSON, Kind.PLACE) else ""
        element = add(parent, tag, resp=resp, key=standard_name or None, **attributes)
        self._link(mark, element)
        return element

    def _add_marginal_lines(self, parent: Element, lines: Sequence[LineSpan], resp: str) -> None:
        addition = add(parent, "add", " ", place="margin", resp=resp)
        for line in lines:
            self._add_line(addition, line)
        append_text(addition, " ")

    def _add_point(self, parent: Element, mark: Mark, offset: int, resp: str) -> None:
        """Add the elements of a mark that stands between two characters."""
        match mark.kind:
            case Kind.GAP | Kind.BLANK:
                if mark.kind is Kind.GAP:
                    element = add(parent, "gap", reason="illegible", resp=resp)
                else:
                    element = add(parent, "space", resp=resp)
                if mark.detail:
                    add(element, "desc", mark.detail)
            case Kind.SUPPLIED:
                add(parent, "supplied", _supplied_text(mark, offset), resp=resp)
                if mark.detail:
                    add(parent, "note", mark.detail, type="supplied", resp=resp)
            case Kind.PUNCTUATION:
                supplied = add(parent, "supplied", reason="punctuation", resp=resp)
                add(supplied, "pc", mark.value)
            case Kind.CAESURA:
                add(parent, "caesura")
            case Kind.NOTE if self._is_last(mark, offset):
                add(parent, "note", mark.value, resp=resp, target=self._note_anchors.get(mark.id))
            case Kind.NOTE if mark.id not in self._note_anchors:
                self._note_anchors[mark.id] = self._pointer_to(add(parent, "anchor"))
            case Kind.ANCHOR:
                lines = self._edition.anchored.get(mark.id)
                if lines and self._is_last(mark, offset):
                    self._add_marginal_lines(parent, lines, resp)

    def fill(self, element: Element, span: LineSpan) -> None:
        """Write the span's text and marks into the element."""
        text = span.record.text
        position = span.start
        stack = [_OpenElement(element, span.end)]
        self._times_met.update(mark.id for mark in span.marks)
        authors = {entry.mark.id: entry.reviewer for entry in span.record.remarks if entry.mark}

        def write_text_up_to(offset: int) -> None:
            nonlocal position
            while len(stack) > 1 and stack[-1].end <= offset:
                closed = stack.pop()
                append_text(closed.element, text[position : closed.end])
                position = closed.end
            append_text(stack[-1].element, text[position:offset])
            position = offset

        for piece in _pieces(span.marks):
            write_text_up_to(piece.start)
            mark = piece.marks[0]
            parent = stack[-1].element
            if mark.kind is Kind.VARIANT:
                lemma = self._add_apparatus(parent, piece, text)
                stack.append(_OpenElement(lemma, piece.end))
                continue
            resp = self._header.person(authors[mark.id])
            if piece.start < piece.end:
                inner = self._add_range(parent, span, piece, resp)
                stack.append(_OpenElement(inner, piece.end))
            else:
                self._add_point(parent, mark, piece.start, resp)
        write_text_up_to(span.end)
