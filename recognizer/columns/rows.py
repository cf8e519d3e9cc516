"""This module measures lines along and across their text, and puts them in rows.

In the text's own coordinates, x runs from left to right and y downwards, however the text is turned in the image.
"""

import copy
import math
from collections.abc import Callable, Sequence
from functools import cmp_to_key
from itertools import pairwise

import numpy as np

from recognizer.array_types import Floats
from recognizer.geometry import axes
from recognizer.layout.blocks import prominence
from recognizer.layout.line_band import Band

PARALLEL = math.radians(16)
"""Two lines count as parallel if their angles differ by less than this."""
JOINED_GAP = 2.4
"""Pieces of one row, such as the halves of a verse, are one line if they are less than this many thicknesses apart."""

# Two pieces are in one row if one lies less than this many thicknesses below the other, or this many if they overlap.
_SAME_ROW = 0.45
_SAME_ROW_IF_OVERLAPPING = 0.33


def angle_difference(angles: Floats | float, origin: Floats | float) -> Floats:
    """Return how far the angles are turned from `origin`, between -π and π."""
    return np.asarray((np.subtract(angles, origin) + math.pi) % math.tau - math.pi)


def main_angle(bands: Sequence[Band]) -> float:
    """Return the mean angle of the most prominent set of parallel lines. Upright lines are favoured."""
    angles = np.array([band.angle for band in bands])
    prominences = np.array([prominence(band) for band in bands]) + 1e-9
    parallel = np.abs(angle_difference(angles, angles[:, None])) < PARALLEL
    support = parallel @ prominences * (2 + np.cos(angles))
    best = int(support.argmax())
    differences = angle_difference(angles, angles[best])
    return float(angles[best] + np.average(differences, weights=prominences * parallel[best]))


class Placed:
    """This is a band with its place in the coordinates of a text that runs at some angle."""

    def __init__(self, band: Band, text_angle: float) -> None:
        self.band = band
        self.thickness = band.thickness
        self._text_angle = text_angle
        self.slant = float(angle_difference(band.angle, text_angle))
        points = band.spine @ axes(text_angle).T
        self._xs, self._ys = points[points[:, 0].argsort()].T
        self.left = float(self._xs[0])
        self.right = float(self._xs[-1])
        self.width = self.right - self.left
        self.x = (self.left + self.right) / 2
        self.y = self.y_at(self.x)

    @property
    def runs_along(self) -> bool:
        """Say whether the line runs roughly with the text. The first word of a basmala may be quite slanted."""
        return abs(self.slant) < 3 * PARALLEL

    def ys_at(self, xs: Floats) -> Floats:
        """Return the heights of the spine at these places. Beyond an end, the height is that of the end."""
        return np.asarray(np.interp(xs, self._xs, self._ys))

    def y_at(self, x: float) -> float:
        """Return the height of the spine at one place."""
        return float(np.interp(x, self._xs, self._ys))

    def raised(self, by: float) -> "Placed":
        """Return the same band, counted as lying higher than it does."""
        raised = copy.copy(self)
        raised._ys = self._ys - by
        raised.y = self.y - by
        return raised

    def between(self, left: float, right: float) -> "Placed":
        """Return the part of the line that lies between two places."""
        xs = np.linspace(max(left, self.left), min(right, self.right), max(7, len(self._xs)))
        spine = np.column_stack([xs, self.ys_at(xs)]) @ axes(self._text_angle)
        return Placed(Band(spine, self.thickness), self._text_angle)


def drop_between(right: Placed, left: Placed) -> float:
    """Return how far apart in height two lines are where they overlap or would meet, in thicknesses.

    Lines that converge, as in a photograph taken at an angle, are followed along their own slope.
    """
    gap = right.left - left.right
    if gap < -left.thickness:
        shared = np.linspace(max(right.left, left.left), left.right, 3)
        return float(np.abs(left.ys_at(shared) - right.ys_at(shared)).max()) / min(right.thickness, left.thickness)
    drop = left.y_at(left.right) - right.y_at(left.right)
    slant = (right.slant * right.width + left.slant * left.width) / max(right.width + left.width, 1)
    followed = drop + max(gap, 0) * math.tan(np.clip(slant, -PARALLEL, PARALLEL))
    return min(abs(drop), abs(followed)) / max(right.thickness, left.thickness)


def _lower_by(row: Sequence[Placed], other: Sequence[Placed]) -> int:
    """Return 1 if a row is below another and -1 if it is above. They are compared where they come nearest."""
    one = max(row, key=lambda piece: piece.width)
    two = max(other, key=lambda piece: piece.width)
    x = (max(one.left, two.left) + min(one.right, two.right)) / 2
    return 1 if one.y_at(x) > two.y_at(x) else -1


def in_rows(pieces: Sequence[Placed]) -> list[list[Placed]]:
    """Return the rows from the top down, each with its pieces from right to left."""
    rows: list[list[Placed]] = []
    for piece in sorted(pieces, key=lambda piece: -piece.right):
        candidates = []
        for number, row in enumerate(rows):
            last = min(row, key=lambda each: each.left)
            is_near = abs(last.y - piece.y) < last.thickness + piece.thickness + 0.3 * abs(last.x - piece.x)
            if is_near and piece.runs_along and last.runs_along:
                overlaps = piece.right - last.left > piece.thickness
                drop = drop_between(last, piece)
                if drop < (_SAME_ROW_IF_OVERLAPPING if overlaps else _SAME_ROW):
                    candidates.append((drop, number))
        if candidates:
            _, number = min(candidates)
            rows[number].append(piece)
        else:
            rows.append([piece])
    rows.sort(key=lambda row: row[0].y)
    return sorted(rows, key=cmp_to_key(_lower_by))


def joined_lines(row: Sequence[Placed], is_divided: Callable[[Placed, Placed], bool]) -> list[Band]:
    """Return the lines of a row. Pieces that are close are one line, unless `is_divided` says otherwise."""
    thickness = max(row, key=lambda piece: piece.width).thickness
    lines = [row[0].band]
    left_end = row[0].left
    for previous, piece in pairwise(row):
        if left_end - piece.right >= JOINED_GAP * thickness or is_divided(previous, piece):
            lines.append(piece.band)
        elif piece.left < left_end - 1:
            lines[-1] = lines[-1].joined(piece.band)
        left_end = min(left_end, piece.left)
    return lines
