"""This module represents a line of writing as a band, which is the curve along its middle and a thickness."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np

from recognizer.array_types import Floats
from recognizer.geometry import Points, axes, likely_angles, rounded

# The line on which the letters sit lies this share of the thickness below the middle.
_BASELINE = 0.1
# A long line turns a corner if it leaves its chord by more than this many thicknesses.
_BENT = 2.5


@dataclass(frozen=True, eq=False)
class Band:
    """A band is the shape of a line of writing. Its spine is the curve along its middle."""

    spine: Floats
    """The points run from the left end to the right end, as they are when the line stands upright."""
    thickness: float

    @staticmethod
    def straight(centre: Floats, angle: float, length: float, thickness: float) -> "Band":
        """Return a straight band around a centre, at an angle in radians."""
        forward, _ = axes(angle)
        return Band(centre + np.outer((-length / 2, length / 2), forward), thickness)

    @staticmethod
    def within(polygon: Points, baseline: Points = ()) -> "Band":
        """Return the band that a polygon outlines, standing the likelier way up."""
        line_axes = axes(likely_angles(polygon, baseline)[0])
        corners = np.array(polygon, float) @ line_axes.T
        origin = corners.min(0)
        span = np.maximum(np.ptp(corners, axis=0), 1)
        # The polygon is drawn on a small grid, where the height and the middle of each column are measured.
        scale = np.array([128, 64]) / span
        x_scale, y_scale = scale
        mask = np.zeros((65, 129), np.uint8)
        cv2.fillPoly(mask, [np.rint((corners - origin) * scale).astype(np.int32)], (1,))
        heights = mask.sum(0)
        thickness = float(np.quantile(heights, 0.6) / y_scale)
        middles = np.arange(65) @ mask / np.maximum(heights, 1) / y_scale
        xs = np.arange(129) / x_scale
        # A longer line is allowed more bends, and thin columns count less.
        degree = int(np.clip(span[0] / thickness / 3.5 + 0.4, 0, 4))
        weights = np.minimum(heights / y_scale, thickness) ** 2
        curve = np.polynomial.Polynomial.fit(xs, middles, degree, w=weights)
        spine = np.column_stack([xs, curve(xs)])[::16] + origin
        if np.ptp(curve(xs)) > _BENT * thickness and span[0] > 8 * thickness:
            return Band._along_bend(np.column_stack([xs, middles])[heights > 0] + origin, polygon, line_axes)
        return Band(spine @ line_axes, thickness)

    @staticmethod
    def _along_bend(middles: Floats, polygon: Points, line_axes: Floats) -> "Band":
        """Return the band through the middles of a polygon's columns, for a line that turns a corner."""
        unsmoothed = Band(middles @ line_axes, 1).resampled(96).spine
        spine = np.vstack([unsmoothed[0], unsmoothed.reshape(-1, 4, 2).mean(1)[1:-1], unsmoothed[-1]])
        area = cv2.contourArea(np.array(polygon, np.float32))
        return Band(spine, 1.1 * area / Band(spine, 1).length)

    @cached_property
    def angle(self) -> float:
        """Return the direction from the left end to the right end, in radians."""
        x, y = self.spine[-1] - self.spine[0]
        return math.atan2(y, x)

    @cached_property
    def distances(self) -> Floats:
        """Return how far along the spine each of its points is."""
        steps = np.hypot(*np.diff(self.spine, axis=0).T)
        return np.concatenate([[0], steps.cumsum()])

    @property
    def length(self) -> float:
        """Return the length of the spine."""
        return float(self.distances[-1])

    @cached_property
    def centre(self) -> Floats:
        """Return the point halfway along the spine."""
        return np.asarray(self.at(np.array([self.length / 2]))[0])

    @cached_property
    def downs(self) -> Floats:
        """Return, for each point of the spine, the unit vector towards the foot of the letters."""
        tangents = np.gradient(self.spine, axis=0)
        normals = tangents[:, ::-1] * (-1, 1)
        return np.asarray(normals / np.maximum(np.hypot(*tangents.T), 1e-9)[:, None])

    def at(self, distances: Floats) -> Floats:
        """Return the points at the given distances along the spine."""
        return np.column_stack([np.interp(distances, self.distances, self.spine[:, axis]) for axis in (0, 1)])

    def part(self, start: float, end: float, count: int) -> "Band":
        """Return the band between two distances along the spine, with `count` evenly spaced points."""
        return replace(self, spine=self.at(np.linspace(start, end, count)))

    def resampled(self, count: int) -> "Band":
        """Return the same band with `count` evenly spaced points."""
        return self.part(0, self.length, count)

    def lengthened(self, by: float) -> "Band":
        """Return the band with each end extended by a distance, or shortened if that is negative."""
        if by < 0:
            return self.part(-by, self.length + by, len(self.spine))
        spine = self.spine.copy()
        # A quarter turn takes the downward vector at each end to the outward one.
        spine[[0, -1]] += self.downs[[0, -1], ::-1] * [(-by, by), (by, -by)]
        return replace(self, spine=spine)

    def widened_to(self, polygon: Points) -> "Band":
        """Return the band centred on a polygon that hugs the ink, and as thick as its tall letters need."""
        fine = self.resampled(60)
        corners = np.array(polygon, float)
        nearest = np.linalg.norm(corners[:, None] - fine.spine, axis=2).argmin(1)
        offsets = ((corners - fine.spine[nearest]) * fine.downs[nearest]).sum(1)
        top, bottom = np.quantile(offsets, [0.04, 0.96])
        return Band(self.spine + self.downs * (top + bottom) / 2, 1.08 * float(bottom - top))

    def flipped(self) -> "Band":
        """Return the band in the same place, but standing the other way up."""
        return replace(self, spine=self.spine[::-1])

    def _distances_to(self, point: Floats, count: int) -> Floats:
        """Return the distances from `count` evenly spaced points of the spine to a point."""
        return np.asarray(np.hypot(*(self.resampled(count).spine - point).T))

    def distance_to(self, point: Floats) -> float:
        """Return the approximate distance from the spine to a point."""
        return float(self._distances_to(point, 40).min())

    def divided(self, point: Floats) -> tuple["Band", "Band"]:
        """Return the parts to the left and to the right of the place that is nearest to a point."""
        thousandths = float(self._distances_to(point, 1001).argmin())
        cut = self.length * thousandths / 1000
        return self.part(0.0, cut, 7), self.part(cut, self.length, 7)

    def with_end_moved(self, right: bool, by: Floats) -> "Band":
        """Return the band with its right or its left end moved by a vector.

        A move along the line lengthens or shortens it. A move across it swings the whole line about its other end.
        """
        band = self if right else self.flipped()
        along, across = axes(band.angle)
        growth = max(float(by @ along), -0.95 * band.length)
        if growth < 0:
            spine = band.at(np.linspace(0, band.length + growth, len(band.spine)))
        else:
            spine = np.vstack([band.spine[:-1], band.spine[-1] + growth * along])
        from_fixed_end = (spine - spine[0]) @ along
        swing = from_fixed_end / from_fixed_end[-1] * (by @ across)
        moved = replace(self, spine=spine + np.outer(swing, across))
        return moved if right else moved.flipped()

    def joined(self, other: "Band") -> "Band":
        """Return one band through both, which runs the same way as this one."""
        forward, _ = axes(self.angle)
        runs_same_way = math.cos(other.angle - self.angle) > 0
        other_spine = other.spine if runs_same_way else other.spine[::-1]
        left, right = sorted([self.spine, other_spine], key=lambda spine: spine[0] @ forward)
        beyond_left = right @ forward > left[-1] @ forward + self.thickness / 2
        spine = np.vstack([left, right[beyond_left]])
        thickness = np.average([self.thickness, other.thickness], weights=[self.length, other.length])
        return Band(spine, float(thickness))

    def transformed(self, matrix: Floats) -> "Band":
        """Return the band after an affine transformation, which is given as a 2 × 3 matrix."""
        linear = matrix[:, :2]
        spine = self.spine @ linear.T + matrix[:, 2]
        length_factor = math.dist(spine[0], spine[-1]) / max(math.dist(self.spine[0], self.spine[-1]), 1e-9)
        area_factor = abs(float(np.linalg.det(linear)))
        return Band(spine, self.thickness * area_factor / max(length_factor, 1e-9))

    def edge(self, share: float) -> Floats:
        """Return the curve that runs this share of the thickness below the spine, or above it if that is negative."""
        return np.asarray(self.spine + self.downs * (share * self.thickness))

    def ring(self, share: float = 1.0) -> Floats:
        """Return the outline of the band, narrowed to this share of its thickness."""
        return np.vstack([self.edge(-share / 2), self.edge(share / 2)[::-1]])

    @property
    def baseline(self) -> Points:
        """Return the line on which the letters sit, simplified to a few points."""
        curve = self.edge(_BASELINE).astype(np.float32)
        return rounded(cv2.approxPolyDP(curve, 0.03 * self.thickness, False)[:, 0])
