"""This module puts the lines of a running text in order, whether it is written or printed, in columns or in verse."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from recognizer.array_types import Floats
from recognizer.columns.cells import Cells, ReadLine, cells_beside
from recognizer.columns.find_gutters import find_gutters
from recognizer.columns.gutters import Gutter
from recognizer.columns.habits import Habits
from recognizer.columns.ink_along_lines import ink_along
from recognizer.columns.rows import JOINED_GAP, Placed, in_rows, joined_lines, main_angle
from recognizer.columns.verse_or_columns import odds_from_shape, odds_of_reading_down
from recognizer.direction import Direction
from recognizer.language.ngram import NgramModel
from recognizer.layout.line_band import Band
from recognizer.reading import Reading

# A line that is cut reaches this many thicknesses beyond its writing.
_END_MARGIN = 0.3


@dataclass(frozen=True)
class Passage:
    """A passage is a column, or a stretch of text above or below columns. It is read row by row."""

    rows: Sequence[Sequence[Band]]
    """The rows run from the top down, and each has its lines in reading order."""
    is_column: bool

    @property
    def lines(self) -> list[Band]:
        """Return the lines of all rows."""
        return [line for row in self.rows for line in row]


class RunningText:
    """This class holds the lines of an image's running text, and the gutters among them.

    The order depends on which gutters are read `down`, with all of the right side before the left. The rest are read
    across. `guess` chooses them before anything is read, and `judge` chooses them by the readings.
    """

    def __init__(self, bands: Sequence[Band], darkness: Floats, direction: Direction = Direction.RTL) -> None:
        """The bands are measured in the pixels of `darkness`, which is the line finder's input."""
        self._order = 1 if direction is Direction.RTL else -1
        """This is the step of a slice that puts things which run from right to left in reading order."""
        self.angle = main_angle(bands) if bands else 0.0
        self.lines = [self.placed(band) for band in bands]
        self.gutters = find_gutters(self.lines, darkness, self.angle)
        overshooting = [line for line in self.lines if self._ends_past_gutter(line)]
        for inked in ink_along(overshooting, darkness, self.angle) if overshooting else ():
            margin = _END_MARGIN * inked.line.thickness
            trimmed = inked.line.between(inked.xs[0] - margin, inked.xs[-1] + margin)
            self.lines[self.lines.index(inked.line)] = trimmed

    def _ends_past_gutter(self, line: Placed) -> bool:
        """Say whether a line was traced on into a gutter although its writing is all on one side."""
        if any(line.band in gutter.gaps for gutter in self.gutters):
            return False
        reached = [gutter for gutter in self.gutters if line.left < gutter.x_at(line.y) < line.right]
        return line.runs_along and any(gutter.passes(line) for gutter in reached)

    def placed(self, band: Band) -> Placed:
        """Return a band with its place in this text's coordinates."""
        return Placed(band, self.angle)

    def guess(self, habits: Habits) -> list[Gutter]:
        """Return the gutters that look as if they were read down."""
        return [gutter for gutter in self.gutters if odds_from_shape(gutter, self.gutters, habits) > 0]

    def cells(self, readings: Sequence[tuple[Band, Reading]], scale: float) -> dict[Gutter, Cells]:
        """Return the text beside each gutter. The bands are at `scale` times the size of the image that was read."""
        if not self.gutters:
            return {}
        lines = [ReadLine(self.placed(band), reading, self.angle, scale) for band, reading in readings]
        return {gutter: cells_beside(gutter, self.gutters, lines) for gutter in self.gutters}

    def judge(
        self, readings: Sequence[tuple[Band, Reading]], scale: float, model: NgramModel, habits: Habits
    ) -> list[Gutter]:
        """Return the gutters that are read down, given readings of the text's lines, however those were cut."""
        odds = odds_of_reading_down(self.cells(readings, scale), model, habits)
        return [gutter for gutter in self.gutters if odds[gutter] > 0]

    def _pieces(self, line: Placed, down: Collection[Gutter]) -> Iterator[Placed]:
        """Yield the parts of a line. It stays whole at a gutter that is read across, unless that is ruled or wide."""
        gaps = []
        for gutter in self.gutters:
            if line.band in gutter.gaps:
                left, right = gutter.gaps[line.band]
                is_wide = right - left >= (JOINED_GAP + 2 * _END_MARGIN) * line.thickness
                if gutter in down or gutter.parts_lines or is_wide:
                    gaps.append((left, right))
        start = line.left
        for left, right in sorted(gaps):
            margin = min(_END_MARGIN * line.thickness, 0.4 * (right - left))
            if left + margin > start:
                yield line.between(start, left + margin)
            start = right - margin
        if not gaps:
            yield line
        elif start < line.right:
            yield line.between(start, line.right)

    def _is_parted(self, right: Placed, left: Placed) -> bool:
        parting = [gutter for gutter in self.gutters if gutter.parts_lines and gutter.passes(right)]
        return any(gutter.has_on_right(right) and not gutter.has_on_right(left) for gutter in parting)

    def _rows(self, pieces: Sequence[Placed]) -> list[list[Band]]:
        """Return these pieces as rows of lines. Close pieces are one line, unless a gutter parts them."""
        steps = dict.fromkeys(pieces, 0.0)
        for gutter in self.gutters:
            right, left = gutter.sides(pieces)
            for piece in left if right else ():
                steps[piece] += gutter.step
        rows = in_rows([piece.raised(step) for piece, step in steps.items()])
        return [joined_lines(row, self._is_parted)[:: self._order] for row in rows]

    def passages(self, pieces: Sequence[Placed], down: Sequence[Gutter], is_column: bool = False) -> list[Passage]:
        """Return the pieces of one of the `pages` in reading order."""
        for index, gutter in enumerate(down):
            right, left = gutter.sides(pieces)
            if right and left:
                above = [piece for piece in pieces if gutter.height_of(piece) < gutter.top]
                below = [piece for piece in pieces if gutter.height_of(piece) > gutter.bottom]
                parts = [(above, is_column), *[(right, True), (left, True)][:: self._order], (below, is_column)]
                return [each for part, inside in parts for each in self.passages(part, down[index + 1 :], inside)]
        return [Passage(self._rows(pieces), is_column)] if pieces else []

    def by_page(self, lines: Sequence[Placed], down: Sequence[Gutter]) -> list[Sequence[Placed]]:
        """Divide lines among the two pages of an opening, in reading order. A single page gets them all."""
        for gutter in down:
            if gutter.fold_likeness and gutter.runs_from_top_to_bottom:
                return [*gutter.sides(lines)[:: self._order]]
        return [lines]

    def pages(self, down: Sequence[Gutter]) -> list[Sequence[Placed]]:
        """Return the text's lines page by page, cut at the gutters that divide them."""
        return self.by_page([piece for line in self.lines for piece in self._pieces(line, down)], down)
