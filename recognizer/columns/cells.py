"""This module gives the text that stands on each side of a gutter, row by row, wherever the lines were cut."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

import numpy as np

from recognizer.array_types import Floats
from recognizer.codec import BLANK
from recognizer.columns.gutters import Gutter
from recognizer.columns.rows import Placed
from recognizer.ctc.beam_search import Frame
from recognizer.geometry import axes
from recognizer.language.letter_folding import letters
from recognizer.reading import Reading

# The beginning and the end of a cell each have this many characters. Less likely characters than this are left out.
_END_LENGTH = 12
_LEAST_PROBABILITY = 1e-3


class ReadLine:
    """This is a line with its reading, which knows where in the text's coordinates each character stands."""

    def __init__(self, line: Placed, reading: Reading, text_angle: float, scale: float) -> None:
        """`line` is measured on an image of `scale` times the size of the one that was read."""
        self.line = line
        self.reading = reading
        self._track = reading.track
        self._text_angle = text_angle
        self._scale = scale
        labels, _ = reading.posteriors.best_path()
        spikes = [
            next(run) for label, run in groupby(enumerate(labels.tolist()), lambda pair: pair[1]) if label != BLANK
        ]
        self._characters = [reading.posteriors.codec.spell([label]) for _, label in spikes]
        self._spike_frames = np.array([frame for frame, _ in spikes], int)
        self._xs = self.xs_of(self._spike_frames + 0.5)

    @cached_property
    def _frames(self) -> list[Frame]:
        return self.reading.posteriors.frames(_LEAST_PROBABILITY)

    def frames_between(self, left: float, right: float, characters: slice) -> list[Frame]:
        """Return the frames around some of the characters that stand between two places. There must be a character."""
        chosen = np.flatnonzero((self._xs > left) & (self._xs <= right))[characters]
        # Character `n` lies between `bounds[n]` and `bounds[n + 2]`.
        bounds = [-2, *self._spike_frames, len(self._frames)]
        xs = self.xs_of(np.arange(len(self._frames)) + 0.5)
        frames = range(min(bounds[chosen[0]] + 2, bounds[chosen[0] + 1]), bounds[chosen[-1] + 2])
        return [self._frames[frame] for frame in frames if left < xs[frame] <= right]

    def xs_of(self, frames: Floats) -> Floats:
        """Return where these frames of the reading lie."""
        track_axes = axes(self._track.angle)
        along = (self._track.start + frames * self._track.step) * self._scale
        across = np.full(len(frames), self.line.band.centre @ track_axes[1])
        return np.asarray(np.column_stack([along, across]) @ track_axes @ axes(self._text_angle)[0])

    def text_between(self, left: float, right: float) -> str:
        """Return the folded letters that stand between two places."""
        return letters("".join(char for char, x in zip(self._characters, self._xs, strict=True) if left < x <= right))


@dataclass(frozen=True, eq=False)
class Cell:
    """A cell is the part of a row that reaches from one gutter to the next, or to the edge of the text."""

    text: str
    """The text is in folded letters."""
    y: float
    left: float
    right: float
    lines: tuple[ReadLine, ...]
    """The cell's text comes from these lines. There is only one, unless the row has a wide blank in it."""

    @property
    def first_frames(self) -> list[Frame]:
        """Return the frames of the cell's first few characters."""
        return self.lines[0].frames_between(self.left, self.right, slice(_END_LENGTH))

    @property
    def last_frames(self) -> list[Frame]:
        """Return the frames of the cell's last few characters."""
        return self.lines[-1].frames_between(self.left, self.right, slice(-_END_LENGTH, None))


@dataclass(frozen=True)
class Cells:
    """These are the cells beside one gutter. Each list runs from the top down."""

    right: Sequence[Cell]
    left: Sequence[Cell]
    rows: Sequence[tuple[Cell, Cell]]
    """These right and left cells face each other."""

    @property
    def fill_their_rows(self) -> bool:
        """Say whether most of the rows have no further cells."""
        whole = sum(math.isinf(right.right) and math.isinf(left.left) for right, left in self.rows)
        return 2 * whole >= len(self.rows)


def _side(gutter: Gutter, others: Sequence[Gutter], lines: Sequence[ReadLine], *, is_right: bool) -> list[Cell]:
    cells: list[Cell] = []
    for read in sorted(lines, key=lambda read: -read.line.right):
        y = gutter.height_of(read.line)
        x = gutter.x_at(y)
        if read.line.band in gutter.gaps:
            x = sum(gutter.gaps[read.line.band]) / 2
        edges = [other.x_at(y) for other in others if other.passes(read.line)]
        left = x if is_right else max((edge for edge in edges if edge < x), default=-math.inf)
        right = min((edge for edge in edges if edge > x), default=math.inf) if is_right else x
        text = read.text_between(left, right)
        # A letter or two is a rule that was read as an alif, or the end of a word that reaches across.
        if len(text) < 3:
            continue
        same_row = next((cell for cell in cells if abs(cell.y - y) < 0.4 * gutter.thickness), None)
        if same_row:
            cells.remove(same_row)
            left = min(left, same_row.left)
            right = max(right, same_row.right)
            cells.append(Cell(f"{same_row.text} {text}", y, left, right, (*same_row.lines, read)))
        else:
            cells.append(Cell(text, y, left, right, (read,)))
    return sorted(cells, key=lambda cell: cell.y)


def cells_beside(gutter: Gutter, gutters: Sequence[Gutter], lines: Sequence[ReadLine]) -> Cells:
    """Return the cells on the two sides of one of a text's gutters."""
    beside = [read for read in lines if gutter.passes(read.line)]
    others = [other for other in gutters if other is not gutter]
    right = _side(gutter, others, beside, is_right=True)
    left = _side(gutter, others, beside, is_right=False)
    rows = []
    for cell in right:
        facing = min(left, key=lambda other: abs(other.y - gutter.step - cell.y), default=None)
        if facing and abs(facing.y - gutter.step - cell.y) < 0.5 * gutter.thickness:
            rows.append((cell, facing))
    return Cells(right, left, rows)
