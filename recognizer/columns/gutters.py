"""This module defines a gutter, which is a channel without writing that runs down through the rows of a text.

A gutter may part the halves of verses, two columns of prose, or two facing pages. It may also be a chance river of
spaces. `verse_or_columns` tells these apart.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from recognizer.array_types import Floats
from recognizer.columns.rows import JOINED_GAP, Placed
from recognizer.geometry import axes
from recognizer.layout.line_band import Band


@dataclass(frozen=True, eq=False)
class Gutter:
    """A gutter is a straight channel through some rows of a text. It is measured in the text's own coordinates."""

    x: float
    """This is where the gutter would be at the height 0."""
    slope: float
    top: float
    bottom: float
    thickness: float
    """This is the usual thickness of the lines beside the gutter."""
    width: float = 0.0
    """This is the usual distance between the writing on the two sides, in thicknesses."""
    is_ruled: bool = False
    row_count: int = 0
    """This many lines stand on the side that has fewer."""
    step: float = 0.0
    """The rows go on this much lower on the left side, as they do if each half of a verse slopes on its own."""
    unmatched: float = 0.0
    """This share of the lines beside the gutter do not go on in a line on the other side, even after that step."""
    fold_likeness: float = 0.0
    """This runs from 0 to 1, which is for a gutter that lies where the fold between two pages would."""
    gaps: Mapping[Band, tuple[float, float]] = field(default_factory=dict)
    """These bands were traced across the gutter. Each has the left and the right end of the gap in its writing."""

    @property
    def runs_from_top_to_bottom(self) -> bool:
        """Say whether no line of the text spans the gutter."""
        return math.isinf(self.top) and math.isinf(self.bottom)

    @property
    def parts_lines(self) -> bool:
        """Say whether the two sides are separate lines even if they are read across."""
        return self.is_ruled or self.width >= JOINED_GAP

    def x_at(self, y: float) -> float:
        """Return where the gutter is at some height."""
        return self.x + self.slope * y

    def height_of(self, line: Placed) -> float:
        """Return the height at which a line comes nearest to the gutter."""
        return line.y_at(self.x_at(line.y))

    def passes(self, line: Placed) -> bool:
        """Say whether the gutter runs past the line, and does not end above it or begin below it."""
        return self.top <= self.height_of(line) <= self.bottom

    def has_on_right(self, line: Placed) -> bool:
        """Say whether the middle of a line is to the right of the gutter."""
        return line.x >= self.x_at(line.y)

    def sides(self, lines: Sequence[Placed]) -> tuple[list[Placed], list[Placed]]:
        """Return the lines that the gutter passes on its right, and those on its left."""
        beside = [line for line in lines if self.passes(line)]
        right = [line for line in beside if self.has_on_right(line)]
        return right, [line for line in beside if not self.has_on_right(line)]


def fold_likeness(x: float, text_width: float, corners: Floats) -> float:
    """Return how much a place in a text is like the fold of an opening, from 0 to 1.

    A fold is near the middle of a wide image, and the text of two pages together is about as wide as a page is high.
    `corners` are those of the image, in the text's coordinates.
    """
    width, height = np.ptp(corners, axis=0)
    if width < 0.95 * height or abs(x - corners[:, 0].mean()) > 0.13 * width:
        return 0.0
    return float(np.interp(text_width / height, (0.65, 0.95), (0, 1)))


def image_corners(width: int, height: int, text_angle: float) -> Floats:
    """Return the corners of an image, in the coordinates of a text that runs at this angle."""
    return np.asarray(np.array([(0, 0), (width, 0), (0, height), (width, height)]) @ axes(text_angle).T)
