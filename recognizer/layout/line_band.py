"""A line of writing as a band: the curve along its middle, and its thickness."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np

from recognizer.array_types import Floats
from recognizer.geometry import Points, axes, likely_angles, rounded

# The line on which the letters sit lies this share of the thickness below the middle.
_BASELINE = 0.1


@dataclass(frozen=True, eq=False)
class Band:
    spine: Floats
    """Points from the left end to the right, as they are when the line stands upright."""
    thickness: float

    @staticmethod
    def straight(centre: Floats, angle: float, length: float, thickness: float) -> "Band":
        return Band(centre + np.outer((-length / 2, length / 2), axes(angle)[0]), thickness)

    @staticmethod
    def within(polygon: Points, baseline: Points = ()) -> "Band":
        """The band that a polygon outlines, standing the likelier way up."""
        frame = axes(likely_angles(polygon, baseline)[0])
        corners = np.array(polygon, float) @ frame.T
        low, span = corners.min(0), np.maximum(np.ptp(corners, axis=0), 1)
        scale = np.array([128, 64]) / span
        mask = np.zeros((65, 129), np.uint8)
        cv2.fillPoly(mask, [np.rint((corners - low) * scale).astype(np.int32)], (1,))
        heights = mask.sum(0)
        thickness = float(np.quantile(heights, 0.6) / scale[1])
        middles = np.arange(65) @ mask / np.maximum(heights, 1) / scale[1]
        xs = np.arange(129) / scale[0]
        degree = int(np.clip(span[0] / thickness / 3.5 + 0.4, 0, 4))
        curve = np.polynomial.Polynomial.fit(xs, middles, degree, w=np.minimum(heights / scale[1], thickness) ** 2)
        return Band((np.column_stack([xs, curve(xs)])[::16] + low) @ frame, thickness)

    @cached_property
    def angle(self) -> float:
        x, y = self.spine[-1] - self.spine[0]
        return math.atan2(y, x)

    @cached_property
    def distances(self) -> Floats:
        """How far along the spine each of its points is."""
        return np.concatenate([[0], np.hypot(*np.diff(self.spine, axis=0).T).cumsum()])

    @property
    def length(self) -> float:
        return float(self.distances[-1])

    @cached_property
    def centre(self) -> Floats:
        return np.asarray(self.at(np.array([self.length / 2]))[0])

    @cached_property
    def downs(self) -> Floats:
        """At each point of the spine, the unit vector towards the foot of the letters."""
        along = np.gradient(self.spine, axis=0)
        return np.asarray(along[:, ::-1] * (-1, 1) / np.maximum(np.hypot(*along.T), 1e-9)[:, None])

    def at(self, distances: Floats) -> Floats:
        return np.column_stack([np.interp(distances, self.distances, self.spine[:, axis]) for axis in (0, 1)])

    def resampled(self, count: int) -> "Band":
        return replace(self, spine=self.at(np.linspace(0, self.length, count)))

    def lengthened(self, by: float) -> "Band":
        """Longer by as much at each end, or shorter."""
        if by < 0:
            return replace(self, spine=self.at(np.linspace(-by, self.length + by, len(self.spine))))
        spine = self.spine.copy()
        spine[[0, -1]] += self.downs[[0, -1], ::-1] * [(-by, by), (by, -by)]
        return replace(self, spine=spine)

    def flipped(self) -> "Band":
        return replace(self, spine=self.spine[::-1])

    def distance_to(self, point: Floats) -> float:
        return float(np.hypot(*(self.resampled(40).spine - point).T).min())

    def divided(self, point: Floats) -> tuple["Band", "Band"]:
        """The parts to the left and to the right of the place nearest a point."""
        cut = self.length * float(np.hypot(*(self.resampled(1001).spine - point).T).argmin()) / 1000
        left, right = (replace(self, spine=self.at(np.linspace(*ends, 7))) for ends in ((0.0, cut), (cut, self.length)))
        return left, right

    def with_end_moved(self, right: bool, by: Floats) -> "Band":
        """Along the line it grows or is cut short; across it, the whole line swings about its other end."""
        band = self if right else self.flipped()
        along, across = axes(band.angle)
        if (growth := max(float(by @ along), -0.95 * band.length)) < 0:
            spine = band.at(np.linspace(0, band.length + growth, len(band.spine)))
        else:
            spine = np.vstack([band.spine[:-1], band.spine[-1] + growth * along])
        reach = (spine - spine[0]) @ along
        moved = replace(self, spine=spine + np.outer(reach / reach[-1] * (by @ across), across))
        return moved if right else moved.flipped()

    def joined(self, other: "Band") -> "Band":
        """One band through both, which runs this one's way."""
        forward = axes(self.angle)[0]
        spines = [band.spine if math.cos(band.angle - self.angle) > 0 else band.spine[::-1] for band in (self, other)]
        left, right = sorted(spines, key=lambda spine: spine[0] @ forward)
        spine = np.vstack([left, right[right @ forward > left[-1] @ forward + self.thickness / 2]])
        thickness = np.average([self.thickness, other.thickness], weights=[self.length, other.length])
        return Band(spine, float(thickness))

    def transformed(self, matrix: Floats) -> "Band":
        """Under a 2 × 3 affine matrix."""
        spine = self.spine @ matrix[:, :2].T + matrix[:, 2]
        stretch = math.dist(spine[0], spine[-1]) / max(math.dist(self.spine[0], self.spine[-1]), 1e-9)
        return Band(spine, self.thickness * abs(float(np.linalg.det(matrix[:, :2]))) / max(stretch, 1e-9))

    def edge(self, share: float) -> Floats:
        """The curve that runs this share of the thickness below the spine."""
        return np.asarray(self.spine + self.downs * (share * self.thickness))

    def ring(self, share: float = 1.0) -> Floats:
        """The outline of the middle share of the band."""
        return np.vstack([self.edge(-share / 2), self.edge(share / 2)[::-1]])

    @property
    def baseline(self) -> Points:
        return rounded(cv2.approxPolyDP(self.edge(_BASELINE).astype(np.float32), 0.03 * self.thickness, False)[:, 0])
