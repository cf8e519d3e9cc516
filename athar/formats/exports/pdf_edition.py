"""An edition as a PDF, written: lines broken and justified, with each footnote on the page that calls it."""

import io
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import zip_longest
from pathlib import Path

from reportlab.lib.pagesizes import A4
from reportlab.pdfgen.canvas import Canvas

from athar.domain.edition.typesetting import ARABIC_DIGITS, Book, Run
from athar.domain.markup import Kind
from athar.formats.exports.pdf_text_rows import Letter, PdfFont
from recognizer.direction import Direction
from recognizer.messages import Message

_MARGIN = 71
_MEASURE = A4[0] - 2 * _MARGIN
_LEADING = 1.9
_TEXT, _HEADING, _NOTE = 15, 18, 11
_ABOVE_NOTES = 10


@dataclass
class _Row:
    size: float
    direction: Direction
    letters: list[Letter] = field(default_factory=list)
    width: float = 0
    notes: list["_Row"] = field(default_factory=list)
    full: bool = False
    """It was broken for want of room, and is spread to fill its measure."""


class _Pages:
    def __init__(self, canvas: Canvas, font: Path, direction: Direction) -> None:
        self._canvas, self._direction, self.type = canvas, direction, PdfFont(canvas, font, direction)
        self._y, self._notes, self._calls = A4[1] - _MARGIN, list[_Row](), 0

    def _figure(self, number: int) -> str:
        return str(number).translate(ARABIC_DIGITS if self._direction is Direction.RTL else {})

    def _words(self, runs: Sequence[Run]) -> Iterator[tuple[list[Letter], list[_Row]]]:
        """Each with the space or the break after it, and the rows of the footnotes that it calls."""
        word, notes = list[Letter](), list[_Row]()
        for run in runs:
            for char in run.text:
                word.append(Letter(char, run.style))
                if char in " \n":
                    yield word, notes
                    word, notes = [], []
            if run.footnote:
                self._calls += 1
                call = f"({self._figure(self._calls)})"
                word += [Letter(char, raised=True) for char in call]
                notes += self.rows([Run(f"{call} {run.footnote}")], _NOTE, _MEASURE)
        yield word, notes

    def rows(self, runs: Sequence[Run], size: float, measure: float, direction: Direction | None = None) -> list[_Row]:
        rows = [_Row(size, direction := direction or self._direction)]
        space = size * self.type.width([Letter(" ")], direction)
        for word, notes in self._words(runs):
            ending = word.pop() if word and word[-1].char in " \n" else None
            width = size * self.type.width(word, direction)
            # A word longer than the line, such as an address, is cut wherever it has to be.
            step = max(1, int(0.8 * len(word) * measure / width)) if width > measure else len(word) + 1
            for part in (word[start : start + step] for start in range(0, len(word), step)):
                reach = width if len(part) == len(word) else size * self.type.width(part, direction)
                if rows[-1].letters and rows[-1].width + reach > measure:
                    rows[-1].full = True
                    rows.append(_Row(size, direction))
                rows[-1].letters += part
                rows[-1].width += reach
            rows[-1].notes += notes
            if ending and ending.char == "\n":
                rows.append(_Row(size, direction))
            elif ending:
                rows[-1].letters.append(ending)
                rows[-1].width += space
        for row in rows:
            if row.letters and row.letters[-1].char == " ":
                row.letters.pop()
                row.width -= space
        return rows

    def _draw(self, row: _Row, top: float, offset: float, measure: float, centred: bool) -> None:
        spaces, spare = sum(letter.char == " " for letter in row.letters), measure - row.width
        offset += spare / 2 * centred
        start = A4[0] - _MARGIN - offset if row.direction is Direction.RTL else _MARGIN + offset
        slack = spare / spaces if row.full and spaces and not centred else 0
        self._canvas.setLineWidth(0.5)
        self.type.draw(row.letters, row.direction, start, top - 1.2 * row.size, row.size, slack)

    def turn(self) -> None:
        """Finish the page. Footnotes that it has no room for go on to the next."""
        fitting = max(0, int((self._y - _MARGIN - _ABOVE_NOTES) / (_NOTE * _LEADING)))
        notes, self._notes = self._notes[:fitting], self._notes[fitting:]
        top = _MARGIN + len(notes) * _NOTE * _LEADING
        if notes:
            left = A4[0] - _MARGIN - 140 if self._direction is Direction.RTL else _MARGIN
            self._canvas.line(left, top + 2, left + 140, top + 2)
        for number, row in enumerate(notes):
            self._draw(row, top - number * _NOTE * _LEADING, 0, _MEASURE, False)
        folio = self.rows([Run(self._figure(self._canvas.getPageNumber()))], _NOTE, _MEASURE)[0]
        self._draw(folio, _MARGIN - 14, 0, _MEASURE, True)
        self._canvas.showPage()
        self._y = A4[1] - _MARGIN

    def put(self, columns: Sequence[Sequence[_Row]], *, centred: bool, after: float = 0, keep: float = 0) -> None:
        """Rows side by side. `keep` is the room that has to be left for what follows."""
        for cells in zip_longest(*columns):
            height = _LEADING * max(row.size for row in cells if row)
            notes = [note for row in cells if row for note in row.notes]
            while (
                self._y - height - keep
                < _MARGIN + _ABOVE_NOTES + (len(self._notes) + min(len(notes), 12)) * _NOTE * _LEADING
            ):
                self.turn()
            for number, row in enumerate(cells):
                if row:
                    self._draw(row, self._y, number * _MEASURE / len(cells), _MEASURE / len(cells), centred)
            if len(cells) > 1 and (first := cells[0]) and (second := cells[1]):
                gaps = [(_MEASURE / 2 - row.width) / 2 for row in (first, second)]
                left = A4[0] / 2 - gaps[self._direction is Direction.RTL]
                # Without a sign across the gap, viewers would copy the halves as two columns.
                self.type.hide([("*", left + 4, sum(gaps) - 8)], self._y - 1.2 * first.size, first.size)
            self._y -= height
            self._notes += notes
        self._y -= after

    def finish(self) -> None:
        self.turn()
        while self._notes:
            self.turn()
        self.type.define_glyphs()


def write(book: Book, font: Path, warn: Callable[[str], None], tick: Callable[[], None]) -> bytes:
    canvas = Canvas(file := io.BytesIO(), A4, lang="ar" if book.direction is Direction.RTL else None)
    canvas.setTitle(book.title)
    canvas.setAuthor(book.editor)
    canvas.setSubject("")
    canvas.setCreator("Athar")
    pages = _Pages(canvas, font, book.direction)
    pages.put([pages.rows([Run(book.title)], 26, _MEASURE)], centred=True, after=8)
    for text in book.front:
        pages.put([pages.rows([Run(text)], 13, _MEASURE)], centred=True)
    for number, (text, direction) in enumerate(book.notices, 1):
        pages.put(
            [pages.rows([Run(text)], 10, _MEASURE, direction)], centred=True, after=16 * (number == len(book.notices))
        )
    for paragraph in book.paragraphs:
        tick()
        heading, halves = paragraph.kind is Kind.HEADING, paragraph.halves
        measure = _MEASURE / len(halves) - 12 * (len(halves) > 1)
        columns = [pages.rows(half, _HEADING if heading else _TEXT, measure) for half in halves]
        after = 0 if paragraph.kind is Kind.VERSE else 6
        pages.put(
            columns, centred=paragraph.kind is not Kind.PARAGRAPH, after=after, keep=2 * _TEXT * _LEADING * heading
        )
    pages.finish()
    canvas.save()
    if pages.type.missing:
        warn(
            Message(
                "The PDF's font has no letter for {0}; the Word export keeps them.",
                " ".join(sorted(pages.type.missing)),
            )
        )
    return file.getvalue()
