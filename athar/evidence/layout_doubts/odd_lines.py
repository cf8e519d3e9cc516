"""This module judges the order, the places and the regions of a page's lines, without its image."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations, pairwise
from statistics import median

import numpy as np

from athar.domain import LineRecord, Region
from athar.evidence.layout_doubts.doubt_types import Doubt, Reason
from recognizer.direction import Direction
from recognizer.geometry import Points, axes
from recognizer.layout.line_band import Band

# A line that is shorter than this many times its thickness has no reliable angle.
_SHORT = 3
_ODD_ANGLE = math.radians(25)
_PARALLEL = math.radians(8)
# Two lines overlap if their middles are nearer than this share of their thickness.
_NEAREST_MIDDLES = 0.3
# An overlong line passes the ends of its column by this many thicknesses, and by this share of the column's width.
_OVERHANG = 2.0
_OVERHANG_SHARE = 0.15
_FEWEST_IN_COLUMN = 6
# The body has at least this share of the area of all lines, even among dense glosses.
_LEAST_BODY_SHARE = 0.25


@dataclass(frozen=True, eq=False)
class _PlacedLine:
    """This is a line as it lies when the page is turned so that its running text is level."""

    polygon: Points
    region: Region
    left: float
    right: float
    middle: float
    """This is the height of the line's centre, which grows down the page."""
    slant: float
    """This is the angle to the running text, in radians. It is the same whichever way up the line stands."""
    length: float
    thickness: float

    @property
    def width(self) -> float:
        return self.right - self.left

    def height_at(self, x: float) -> float:
        return self.middle + math.tan(self.slant) * (x - (self.left + self.right) / 2)

    def shared_width(self, other: "_PlacedLine") -> float:
        return min(self.right, other.right) - max(self.left, other.left)

    def is_in_column_with(self, other: "_PlacedLine") -> bool:
        return self.shared_width(other) > 0.6 * min(self.width, other.width)

    def drop_to(self, other: "_PlacedLine") -> float:
        """Return how many thicknesses the other line lies below this one, where they are nearest."""
        x = (max(self.left, other.left) + min(self.right, other.right)) / 2
        return (other.height_at(x) - self.height_at(x)) / max(min(self.thickness, other.thickness), 1)


def _placed(lines: Sequence[LineRecord]) -> list[_PlacedLine]:
    bands = [Band.within(record.line.polygon, record.line.baseline) for record in lines]
    # The running text's direction is the one that the greatest length of body lines has.
    angles = np.array([record.angles[0] for record in lines])
    lengths = np.array([band.length for band in bands])
    is_body = np.array([record.line.region is Region.BODY for record in lines])
    support = (np.cos(angles[:, None] - angles) > math.cos(_PARALLEL)) @ (lengths * is_body)
    is_alike = np.cos(angles - angles[support.argmax()]) > math.cos(_PARALLEL)
    level = float(np.angle(np.sum(lengths * is_alike * np.exp(1j * angles))))
    placed = []
    for record, band in zip(lines, bands, strict=True):
        xs, ys = (band.spine @ axes(level).T).T
        slant = math.remainder(band.angle - level, math.pi) if band.length > _SHORT * band.thickness else 0.0
        line = record.line
        placed.append(
            _PlacedLine(line.polygon, line.region, xs.min(), xs.max(), ys.mean(), slant, band.length, band.thickness)
        )
    return placed


def _out_of_order(body: Sequence[_PlacedLine], direction: Direction) -> list[_PlacedLine]:
    """Return the lines that come after one below them, or that go back to an earlier column without going down."""
    found = []
    for earlier, later in combinations(body, 2):
        if earlier.is_in_column_with(later) and earlier.drop_to(later) < -_NEAREST_MIDDLES:
            found.append(later)
    for earlier, later in pairwise(body):
        is_beside = earlier.shared_width(later) < earlier.thickness
        goes_back = (later.left > earlier.left) == (direction is Direction.RTL)
        if is_beside and goes_back and earlier.drop_to(later) < _NEAREST_MIDDLES:
            found.append(later)
    return found


def _overlapping(body: Sequence[_PlacedLine]) -> list[_PlacedLine]:
    found = []
    for first, second in combinations(body, 2):
        is_wide = first.shared_width(second) > 2 * max(first.thickness, second.thickness)
        if is_wide and abs(first.drop_to(second)) < _NEAREST_MIDDLES:
            found += [first, second]
    return found


def _overlong(body: Sequence[_PlacedLine]) -> list[_PlacedLine]:
    """Return the lines that pass the edge of a justified column, as one does that has taken in a gloss."""
    found = []
    for line in body:
        column = [other for other in body if line.is_in_column_with(other)]
        if len(column) < _FEWEST_IN_COLUMN:
            continue
        left = median(other.left for other in column)
        right = median(other.right for other in column)
        flush = [other for other in column if max(abs(other.left - left), abs(other.right - right)) < other.thickness]
        other_overhang, overhang = sorted((left - line.left, line.right - right))
        # A line of prose among indented verses passes both of their ends alike.
        is_one_sided = other_overhang < 0.6 * overhang
        is_far = overhang > max(_OVERHANG * line.thickness, _OVERHANG_SHARE * (right - left))
        if is_far and is_one_sided and len(flush) > len(column) / 2:
            found.append(line)
    return found


def _continues_column(line: _PlacedLine, neighbour: _PlacedLine) -> bool:
    """Say whether a line lies next above or below another, and is like it in width, size and angle."""
    is_as_wide = line.shared_width(neighbour) > 0.85 * max(line.width, neighbour.width)
    is_as_large = line.thickness > 0.8 * neighbour.thickness
    is_parallel = abs(line.slant - neighbour.slant) < _PARALLEL
    is_long = line.length > 2 * _SHORT * line.thickness
    return is_as_wide and is_as_large and is_parallel and is_long and abs(line.drop_to(neighbour)) < 2.5


def _wrongly_outside(lines: Sequence[_PlacedLine], body: Sequence[_PlacedLine]) -> list[_PlacedLine]:
    """Return the marginal lines that continue the body or, if the body is very small, all of them."""
    margin = [line for line in lines if line.region is Region.MARGIN]
    body_area = sum(line.length * line.thickness for line in body)
    margin_area = sum(line.length * line.thickness for line in margin)
    if body_area < _LEAST_BODY_SHARE * (body_area + margin_area):
        return margin
    return [line for line in margin if any(_continues_column(line, neighbour) for neighbour in body)]


def doubts_about_lines(lines: Sequence[LineRecord]) -> list[Doubt]:
    """Return the doubts that arise from a page's lines alone. They have outlines, and are in reading order."""
    if len(lines) < 2:
        return []
    placed = _placed(lines)
    body = [line for line in placed if line.region is Region.BODY]
    level_body = [line for line in body if abs(line.slant) <= _ODD_ANGLE]
    suspects = {
        Reason.ODD_ORDER: _out_of_order(level_body, lines[0].direction),
        Reason.OVERLAP: _overlapping(level_body),
        Reason.ODD_ANGLE: [line for line in body if abs(line.slant) > _ODD_ANGLE],
        Reason.OVERLONG: _overlong(level_body),
        Reason.OUTSIDE_BODY: _wrongly_outside(placed, level_body),
    }
    doubts = []
    for reason, found in suspects.items():
        if found:
            doubts.append(Doubt(reason, tuple(dict.fromkeys(line.polygon for line in found))))
    return doubts
