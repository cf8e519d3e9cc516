"""A line's own axes on the page."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from recognizer.array_types import Floats

Point = tuple[int, int]
Points = tuple[Point, ...]

# A shape less elongated than this (a folio number, one short word) does not show its own slant.
_ELONGATED = 2.0


def box(left: int, top: int, right: int, bottom: int) -> Points:
    return ((left, top), (right, top), (right, bottom), (left, bottom))


def bounds(points: Sequence[Point]) -> tuple[int, int, int, int]:
    """Left, top, right and bottom."""
    xs, ys = zip(*points, strict=True)
    return min(xs), min(ys), max(xs), max(ys)


def area(polygon: Points) -> float:
    """The area of the convex hull, which a polygon that crosses itself has too."""
    return cv2.contourArea(cv2.convexHull(np.array(polygon, np.float32))) if len(polygon) > 2 else 0.0


def _shared_area(first: Points, second: Points) -> float:
    if not (area(first) and area(second)):
        return 0.0
    one, other = (cv2.convexHull(np.array(each, np.float32)) for each in (first, second))
    return cv2.intersectConvexConvex(one, other)[0]


def overlap(first: Points, second: Points) -> float:
    """Intersection over union, of the convex hulls."""
    shared = _shared_area(first, second)
    return shared / max(area(first) + area(second) - shared, 1)


def same_ink(first: Points, second: Points) -> bool:
    """Whether most of one outline lies within the other."""
    return _shared_area(first, second) > 0.55 * min(area(first), area(second))


def rounded(points: Floats) -> Points:
    return tuple((x, y) for x, y in np.rint(points).astype(int).tolist())


def axes(angle: float) -> Floats:
    """Rows: the unit vectors along the upright line, left to right, and across it, downwards.

    `points @ axes.T` takes page coordinates to the line's; `points @ axes` takes them back.
    """
    cos, sin = math.cos(angle), math.sin(angle)
    return np.array([[cos, sin], [-sin, cos]])


def likely_angles(polygon: Points, baseline: Points = (), oriented: bool = False) -> tuple[float, ...]:
    """The angles at which the line may stand upright, likeliest first.

    Some tools draw an Arabic baseline from the right, and others mean by that an upside-down line.
    A steep line without a baseline could run either way. Only reading both ways can tell.
    An `oriented` baseline is known to run from left to right of the upright line.
    """
    if len(baseline) > 1 and baseline[0] != baseline[-1]:
        drawn = math.atan2(baseline[-1][1] - baseline[0][1], baseline[-1][0] - baseline[0][0])
        if oriented:
            return (drawn,)
    else:
        corners = cv2.boxPoints(cv2.minAreaRect(np.array(polygon, np.float32)))
        short, long = sorted((corners[1] - corners[0], corners[2] - corners[1]), key=np.linalg.norm)
        if np.linalg.norm(long) < _ELONGATED * np.linalg.norm(short):
            return (0.0,)
        drawn = math.remainder(math.atan2(long[1], long[0]), math.pi)
    if abs(drawn) <= math.pi / 6:
        return (drawn,)
    upright = math.remainder(drawn, math.pi)
    return (upright, math.remainder(upright + math.pi, math.tau))


def around_baseline(baseline: Points, height: float) -> Points:
    """A polygon for a line that has only a baseline."""
    points = np.array(baseline, float)
    down = axes(likely_angles((), baseline)[0])[1] * height
    return rounded(np.vstack([points - 0.65 * down, points[::-1] + 0.35 * down]))


@dataclass(frozen=True)
class Track:
    """Where a line image's columns lie: column `c` is `start + c * step` along the axis at `angle`."""

    angle: float
    start: float
    step: float

    def outline(self, polygon: Points, first: float, last: float) -> Points:
        """The upright rectangle that holds the part of `polygon` between two columns."""
        frame = axes(self.angle)
        points = np.array(polygon, float) @ frame.T
        ends = sorted((self.start + first * self.step, self.start + last * self.step))
        left, right = np.clip(ends, points[:, 0].min(), points[:, 0].max())
        heights = [points[(points[:, 0] >= left) & (points[:, 0] <= right), 1]]
        edges = np.roll(points, -1, axis=0) - points
        for side in (left, right):
            share = (side - points[:, 0]) / np.where(edges[:, 0] == 0, np.nan, edges[:, 0])
            heights.append((points[:, 1] + share * edges[:, 1])[(share >= 0) & (share <= 1)])
        top, bottom = np.concatenate(heights).min(), np.concatenate(heights).max()
        return rounded(np.array([(left, top), (right, top), (right, bottom), (left, bottom)]) @ frame)
