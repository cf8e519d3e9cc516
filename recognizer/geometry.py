"""This module measures polygons, and converts between the page's coordinates and those of a slanted line."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from recognizer.array_types import Floats

Point = tuple[int, int]
Points = tuple[Point, ...]

# A shape must be this many times as long as it is wide to show its slant. A folio number or a short word is not.
_LEAST_ELONGATION = 2.0


def box(left: int, top: int, right: int, bottom: int) -> Points:
    """Return the corners of a rectangle, clockwise from the top left."""
    return ((left, top), (right, top), (right, bottom), (left, bottom))


def bounds(points: Sequence[Point]) -> tuple[int, int, int, int]:
    """Return the left, top, right and bottom of the points."""
    xs, ys = zip(*points, strict=True)
    return min(xs), min(ys), max(xs), max(ys)


def _convex_hull(polygon: Points) -> Floats:
    return cv2.convexHull(np.array(polygon, np.float32))


def area(polygon: Points) -> float:
    """Return the area of the polygon's convex hull, which is well defined even if the polygon crosses itself."""
    return cv2.contourArea(_convex_hull(polygon)) if len(polygon) > 2 else 0.0


def _shared_area(first: Points, second: Points) -> float:
    if not (area(first) and area(second)):
        return 0.0
    shared, _ = cv2.intersectConvexConvex(_convex_hull(first), _convex_hull(second))
    return shared


def overlap(first: Points, second: Points) -> float:
    """Return the intersection over union of the two polygons' convex hulls."""
    shared = _shared_area(first, second)
    return shared / max(area(first) + area(second) - shared, 1)


def same_ink(first: Points, second: Points) -> bool:
    """Say whether most of the smaller outline lies within the other, so that both stand for the same writing."""
    return _shared_area(first, second) > 0.55 * min(area(first), area(second))


def rounded(points: Floats) -> Points:
    """Return the rows of an array as points, rounded to whole pixels."""
    return tuple((x, y) for x, y in np.rint(points).astype(int).tolist())


def axes(angle: float) -> Floats:
    """Return the axes of a line that stands upright at `angle`, in radians.

    The first row is the unit vector along the line, from left to right. The second is the one across it, downwards.
    `points @ axes.T` takes page coordinates to the line's, and `points @ axes` takes them back.
    """
    cos = math.cos(angle)
    sin = math.sin(angle)
    return np.array([[cos, sin], [-sin, cos]])


def likely_angles(polygon: Points, baseline: Points = (), oriented: bool = False) -> tuple[float, ...]:
    """Return the one or two angles at which the line may stand upright, likeliest first.

    Some tools draw every Arabic baseline from the right, while in others that means an upside-down line.
    A steep line without a baseline could also run either way. Only reading it both ways can tell.
    An `oriented` baseline is known to run from left to right when the line stands upright.
    """
    if len(baseline) > 1 and baseline[0] != baseline[-1]:
        start_x, start_y = baseline[0]
        end_x, end_y = baseline[-1]
        drawn = math.atan2(end_y - start_y, end_x - start_x)
        if oriented:
            return (drawn,)
    else:
        corners = cv2.boxPoints(cv2.minAreaRect(np.array(polygon, np.float32)))
        short_side, long_side = sorted((corners[1] - corners[0], corners[2] - corners[1]), key=np.linalg.norm)
        if np.linalg.norm(long_side) < _LEAST_ELONGATION * np.linalg.norm(short_side):
            return (0.0,)
        drawn = math.remainder(math.atan2(long_side[1], long_side[0]), math.pi)
    if abs(drawn) <= math.pi / 6:
        return (drawn,)
    upright = math.remainder(drawn, math.pi)
    upside_down = math.remainder(upright + math.pi, math.tau)
    return (upright, upside_down)


def around_baseline(baseline: Points, height: float) -> Points:
    """Return a polygon of the given height for a line that has only a baseline."""
    points = np.array(baseline, float)
    _, across = axes(likely_angles((), baseline)[0])
    down = across * height
    top_edge = points - 0.65 * down
    bottom_edge = points[::-1] + 0.35 * down
    return rounded(np.vstack([top_edge, bottom_edge]))


@dataclass(frozen=True)
class Track:
    """A track says where the columns of a line image, or the frames of a reading, lie on the page.

    Column `c` lies `start + c * step` pixels along the axis at `angle`.
    """

    angle: float
    start: float
    step: float

    def outline(self, polygon: Points, first: float, last: float) -> Points:
        """Return the rectangle, aligned with the line, that holds the part of `polygon` between two columns."""
        line_axes = axes(self.angle)
        points = np.array(polygon, float) @ line_axes.T
        xs, ys = points.T
        ends = sorted((self.start + first * self.step, self.start + last * self.step))
        left, right = np.clip(ends, xs.min(), xs.max())
        # The height is set by the corners between the two sides, and by the points where an edge crosses a side.
        heights = [ys[(xs >= left) & (xs <= right)]]
        edge_xs, edge_ys = (np.roll(points, -1, axis=0) - points).T
        for side in (left, right):
            share = (side - xs) / np.where(edge_xs == 0, np.nan, edge_xs)
            crosses = (share >= 0) & (share <= 1)
            heights.append((ys + share * edge_ys)[crosses])
        all_heights = np.concatenate(heights)
        top = all_heights.min()
        bottom = all_heights.max()
        return rounded(np.array([(left, top), (right, top), (right, bottom), (left, bottom)]) @ line_axes)
