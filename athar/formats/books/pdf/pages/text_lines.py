"""This module breaks a book's paragraphs into lines of print, and finds what begins in each of them."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import groupby, product
from typing import NamedTuple

from athar.domain.book.design import ApparatusStyle
from athar.domain.book.model import Book, Note, Paragraph, Run, Style
from athar.domain.markup import Kind
from athar.formats.books.pdf.pages import verse
from athar.formats.books.pdf.pages.frame import RAISED, Frame, span_of
from athar.formats.books.pdf.pages.strips import Strip, keep_ends_together, paragraph_strips
from athar.formats.books.pdf.text.rows import Alignment
from athar.formats.books.pdf.text.words import Look, Span, Word, text_of

_FIRST_INDENT = 1.5
"""A paragraph's first line is indented by this many ems."""
_TURNOVER_INDENT = 4
"""If a line of a diplomatic text is too long for one row, the rest is indented by this many ems."""
_FOLIO_BAR = "|"
_HEADING_INDENT = 0.08
"""A centred heading keeps this share of the width clear at each side."""
# These spaces are multiples of the height of a row of the running text.
_SPACE_BEFORE_HEADING = {1: 1.2, 2: 0.7, 3: 0.4}
_SPACE_AFTER_HEADING = {1: 0.5, 2: 0.2, 3: 0}
_SPACE_ROUND_POEM = 0.2


class Position(NamedTuple):
    """This is an offset into the text of a line of print. The lines are counted from 0 through the whole book."""

    line: int
    offset: int


class AnchoredNote(NamedTuple):
    """This is a note with the positions at which its lemma starts and ends."""

    note: Note
    start: Position
    end: Position
    style: Style
    """This says if any of the lemma is unreviewed, which has to show where the lemma is repeated."""


@dataclass(slots=True)
class TextLine:
    """A text line is one strip of the running text, with all that belongs to it."""

    strip: Strip
    text: str
    """This has the line's words, with one character for each sign."""
    notes: list[AnchoredNote] = field(default_factory=list)
    """These notes are called here or, in the critical style, have lemmas that start here."""
    places: list[str] = field(default_factory=list)
    line_ids: list[str] = field(default_factory=list)
    """These lines of the manuscript begin here."""
    folios: list[Run] = field(default_factory=list)
    """These signs belong in the margin."""
    chapter: Paragraph | None = None
    """This heading of the book's highest level begins here."""


class _SetRun(NamedTuple):
    """This is a run with the range that it has in its paragraph's text."""

    run: Run
    start: int
    end: int


class _SetParagraph(NamedTuple):
    paragraph: Paragraph
    text: str
    runs: list[_SetRun]
    passages: list[list[Word]]


def call_text(number: str) -> str:
    """Return what calls a footnote, and what stands at its head."""
    return f"({number})"


def _is_folio_sign(run: Run) -> bool:
    """Say whether a run is the sign of a page, rather than the label of a region."""
    return run.text.startswith("/") and Style.FOLIO in run.style


def _with_one_bar_at_a_spot(spans: Sequence[Span]) -> list[Span]:
    """Return the spans with only the first bar visible, where several witnesses turn a page at one spot."""
    result: list[Span] = []
    follows_bar = False
    for span in spans:
        is_bar = span.is_sign and span.text == _FOLIO_BAR
        if is_bar and follows_bar:
            if result[-1].text == " ":
                result[-1] = result[-1]._replace(text="")
            result.append(span._replace(text=""))
        else:
            result.append(span)
        follows_bar = is_bar or (follows_bar and not span.text.strip())
    return result


def _widest_call(frame: Frame) -> str:
    """Return the widest call that a page can have. Lines keep room for it, so that no number can overfill them."""
    calls = (call_text(tens + units) for tens, units in product(frame.numerals.digits, repeat=2))
    return max(calls, key=lambda call: frame.setter.sign(Span(call, Look(frame.size, RAISED)), 0).width)


def _space_between(previous: Paragraph, paragraph: Paragraph) -> float:
    if previous.level:
        return max(_SPACE_AFTER_HEADING[previous.level], _SPACE_AFTER_HEADING.get(paragraph.level, 0))
    if paragraph.level:
        return _SPACE_BEFORE_HEADING[paragraph.level]
    return _SPACE_ROUND_POEM * ((previous.kind is Kind.VERSE) != (paragraph.kind is Kind.VERSE))


def _starts_of(strips: Sequence[Strip], text_length: int) -> list[int]:
    """Return the offset at which each of a paragraph's strips starts. An empty one starts where the next does."""
    starts = []
    start = text_length
    for strip in reversed(strips[1:]):
        words = strip.cells[0].words
        start = words[0].start if words else start
        starts.append(start)
    return [0, *reversed(starts)]


class _LineMaker:
    """This class makes the lines of one book, a paragraph at a time."""

    def __init__(self, book: Book, frame: Frame) -> None:
        self._frame = frame
        self._is_critical = book.design.style is ApparatusStyle.CRITICAL
        self._is_diplomatic = book.is_diplomatic
        self._widest_call = _widest_call(frame)
        self._chapter_level = min((heading.level for heading in book.headings), default=None)
        self._previous: Paragraph | None = None
        self._seen_terms: set[str] = set()
        self._seen_lines = {""}
        self._lemma_starts: dict[str, Position] = {}
        self._lemma_ends: dict[str, Position] = {}
        self._unreviewed_lemmas: set[str] = set()
        self.lines: list[TextLine] = []

    def _span(self, run: Run, paragraph: Paragraph) -> Span:
        size = self._frame.heading_size(paragraph.level)
        if run.note and not self._is_critical:
            return Span(self._widest_call, Look(size, RAISED), is_sign=True, is_call=True)
        if self._is_critical and _is_folio_sign(run):
            return Span(_FOLIO_BAR, Look(size), is_sign=True)
        return span_of(run, size, is_bold=paragraph.level > 0)

    def set_words(self, paragraph: Paragraph) -> _SetParagraph:
        """Return a paragraph's words. A line break stands between the halves of a verse."""
        first, *others = verse.joined_at_caesura(*paragraph.halves) if paragraph.divides_word else paragraph.halves
        runs = first + [run for half in others for run in (Run("\n"), *half)]
        spans = _with_one_bar_at_a_spot([self._span(run, paragraph) for run in runs])
        set_runs = []
        offset = 0
        for run, span in zip(runs, spans, strict=True):
            length = 1 if span.is_sign else len(span.text)
            set_runs.append(_SetRun(run, offset, offset + length))
            offset += length
        passages = self._frame.setter.passages(spans)
        return _SetParagraph(paragraph, text_of(spans), set_runs, passages)

    def _diplomatic_strips(self, each: _SetParagraph) -> list[Strip]:
        """Set the manuscript's lines so that no part of a long one can be taken for a line of its own."""
        frame = self._frame
        turnover = _TURNOVER_INDENT * frame.size
        strips: list[Strip] = []
        for words in each.passages:
            indent = 0 if strips else _FIRST_INDENT * frame.size
            strips += paragraph_strips(frame, [words], frame.size, first_indent=indent, indent=turnover)
        return strips

    def _strips(self, each: _SetParagraph, verse_column: float) -> list[Strip]:
        frame = self._frame
        paragraph = each.paragraph
        if paragraph.kind is Kind.VERSE:
            return verse.verse_strips(each.passages, verse_column, frame)
        if self._is_diplomatic and not paragraph.level:
            return self._diplomatic_strips(each)
        if not paragraph.level:
            return paragraph_strips(frame, each.passages, frame.size, first_indent=_FIRST_INDENT * frame.size)
        indent = _HEADING_INDENT * frame.width if paragraph.is_centred else 0
        strips = paragraph_strips(
            frame,
            each.passages,
            frame.heading_size(paragraph.level),
            first_indent=indent,
            indent=indent,
            end=frame.width - indent,
            alignment=Alignment.CENTRE if paragraph.is_centred else Alignment.START,
        )
        for strip in strips[1:]:
            strip.may_begin_page = False
        return strips

    def _anchor(self, run: Run, start: Position, end: Position) -> None:
        """Tell the lines what begins in a run, which reaches from one position to another."""
        line = self.lines[start.line]
        if run.line_id not in self._seen_lines:
            self._seen_lines.add(run.line_id)
            line.line_ids.append(run.line_id)
        for term in run.terms:
            if term.id not in self._seen_terms:
                self._seen_terms.add(term.id)
                line.places.append(term.id)
        for note_id in run.lemma_of if run.text.strip() else ():
            self._lemma_starts.setdefault(note_id, start)
            self._lemma_ends[note_id] = end
            if Style.UNREVIEWED in run.style:
                self._unreviewed_lemmas.add(note_id)
        if self._is_critical and _is_folio_sign(run):
            line.folios.append(run)
        if run.note:
            lemma_start = self._lemma_starts.pop(run.note.id, start)
            style = Style.UNREVIEWED if run.note.id in self._unreviewed_lemmas else Style.PLAIN
            anchored = AnchoredNote(run.note, lemma_start, self._lemma_ends.pop(run.note.id, start), style)
            self.lines[lemma_start.line if self._is_critical else start.line].notes.append(anchored)

    def _add_lines(self, each: _SetParagraph, strips: Sequence[Strip]) -> None:
        first_line = len(self.lines)
        starts = _starts_of(strips, len(each.text))
        for strip, start, end in zip(strips, starts, [*starts[1:], len(each.text)], strict=True):
            self.lines.append(TextLine(strip, each.text[start:end]))

        def position(offset: int, character_offset: int) -> Position:
            """Return an offset's position in the line that has the character at another offset."""
            number = max(bisect_right(starts, character_offset) - 1, 0)
            return Position(first_line + number, offset - starts[number])

        for run, start, end in each.runs:
            text = each.text[start:end]
            if not text:
                self._anchor(run, position(start, start - 1), position(start, start - 1))
                continue
            if text.strip():
                start += len(text) - len(text.lstrip())
                end -= len(text) - len(text.rstrip())
            self._anchor(run, position(start, start), position(end, end - 1))

    def add(self, each: _SetParagraph, verse_column: float) -> None:
        """Add a paragraph's lines."""
        paragraph = each.paragraph
        strips = self._strips(each, verse_column)
        keep_ends_together(strips)
        if self._previous:
            strips[0].space_before = _space_between(self._previous, paragraph) * self._frame.row_height
            strips[0].may_begin_page = not self._previous.level
        self._previous = paragraph
        self._add_lines(each, strips)
        first = self.lines[-len(strips)]
        first.places.append(paragraph.id)
        if paragraph.level == self._chapter_level and paragraph.text:
            first.chapter = paragraph


def text_lines(book: Book, frame: Frame) -> list[TextLine]:
    """Return the lines of a book's running text."""
    maker = _LineMaker(book, frame)
    for is_poem, group in groupby(book.paragraphs, lambda paragraph: paragraph.kind is Kind.VERSE):
        paragraphs = [maker.set_words(paragraph) for paragraph in group]
        column = verse.column_width([each.passages for each in paragraphs], frame) if is_poem else 0
        for each in paragraphs:
            maker.add(each, column)
    return maker.lines
