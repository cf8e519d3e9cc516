"""From a polygon on a page to the straight, evenly scaled strip of ink that the network reads."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from recognizer.array_types import Floats, Pixels
from recognizer.direction import Direction
from recognizer.geometry import Points, Track, axes

PREPARATION = "ink-centred-1"
"""Names this module's method in model files. A change that models would notice needs a new name."""

LONGEST = 150
"""No strip is more than this many times as wide as high; a longer line is read smaller."""

_HEIGHT_IN_DEVIATIONS = 8.0
# Differences of less than this share of the paper's brightness are grain, not faint ink.
_FAINTEST = 0.12


@dataclass(frozen=True)
class LineImage:
    pixels: Pixels
    """8 bits, paper 0 and ink 255, with columns in reading direction."""
    track: Track

    def reversed(self) -> "LineImage":
        track = self.track
        end = track.start + self.pixels.shape[1] * track.step
        return LineImage(np.ascontiguousarray(self.pixels[:, ::-1]), Track(track.angle, end, -track.step))


def _upright(page: Pixels, polygon: Points, angle: float, height: int) -> tuple[Pixels, Pixels, Track]:
    """The polygon's surroundings and its mask, turned upright and about `height` pixels thick."""
    frame = axes(angle)
    corners = np.array(polygon, np.float32)
    turned = corners @ frame.T
    low, span = turned.min(0), np.maximum(np.ptp(turned, axis=0), 1)
    thickness = max(cv2.contourArea(corners) / span[0], span[1] / 6, span[0] / LONGEST)
    scale = height / thickness
    size = np.maximum(np.ceil(span * scale), 1).astype(int).tolist()

    limit = np.array(page.shape[::-1])
    near = np.clip(corners.min(0).astype(int) - 1, 0, limit - 1)
    far = np.clip(corners.max(0).astype(int) + 2, near + 1, limit)
    crop = page[near[1] : far[1], near[0] : far[0]]
    # Warping samples points, so the coarse part of a reduction has to average first.
    shrink = max(1, min(round(1 / scale), *crop.shape))
    if shrink > 1:
        crop = cv2.resize(crop, None, fx=1 / shrink, fy=1 / shrink, interpolation=cv2.INTER_AREA)
    shift = (frame @ (near + (shrink - 1) / 2) - low) * scale
    matrix = np.column_stack([frame * scale * shrink, shift])
    grey = cv2.warpAffine(crop, matrix, size, borderMode=cv2.BORDER_REPLICATE)
    mask = np.zeros_like(grey)
    cv2.fillPoly(mask, [np.rint((turned - low) * scale).astype(np.int32)], (255,))
    return grey, mask, Track(angle, float(low[0]), float(1 / scale))


def _ink(grey: Pixels, mask: Pixels, height: int) -> Pixels:
    """Darkness against the local paper, stretched so that the line's own ink is 1."""
    coarse = cv2.resize(grey, [max(1, side // 4) for side in grey.shape[::-1]], interpolation=cv2.INTER_AREA)
    reach = height // 8 | 1
    coarse = cv2.morphologyEx(coarse, cv2.MORPH_CLOSE, np.ones((reach, reach), np.uint8))
    paper = cv2.resize(cv2.blur(coarse, (3, 3)), grey.shape[::-1])
    darkness = 255 - cv2.divide(grey, np.maximum(paper, 1), scale=255)
    counts = cv2.calcHist([darkness], [0], mask, [256], [0, 256]).ravel().cumsum()
    grain, darkest = np.searchsorted(counts, [0.4 * counts[-1], 0.985 * counts[-1]]).tolist()
    levels = (np.arange(256, dtype=np.float32) - grain) / max(darkest - grain, 255 * _FAINTEST)
    return cv2.LUT(cv2.bitwise_and(darkness, mask), np.clip(levels, 0, 1))


def _smooth(values: Floats, sigma: float) -> Floats:
    column: Floats = values.astype(np.float32)[:, None]
    for _ in range(3):
        column = cv2.blur(column, (1, 2 * int(sigma) + 1), borderType=cv2.BORDER_CONSTANT)
    return column[:, 0]


def _spine(ink: Pixels, mask: Pixels, height: int) -> tuple[Floats, float]:
    """The row that the writing follows at each column, and the height that holds the writing.

    Both come from the ink, so that tight polygons, loose ones and boxes give the same strip.
    """
    # The mask's small share lets a blank line fall back on the polygon's own shape.
    weight = np.maximum(ink - 0.35, 0) + mask * np.float32(1e-7)
    rows = np.arange(len(ink), dtype=np.float32)
    columns = np.arange(ink.shape[1]) - ink.shape[1] / 2
    mass = weight.sum(0) + 1e-9
    moment = rows @ weight
    offset = columns - np.average(columns, weights=mass)
    # The second term keeps one short word from passing for a slope.
    slope = (offset * moment).sum() / ((offset**2 + height**2) * mass).sum()
    trend = moment.sum() / mass.sum() + slope * offset
    damping = 0.1 * mass.mean()
    spine = trend + _smooth(moment - trend * mass, 1.2 * height) / (_smooth(mass, 1.2 * height) + damping)
    deviation = (np.abs(rows[:, None] - spine.astype(np.float32)) * weight).sum() / mass.sum()
    by_ink = float(np.clip(_HEIGHT_IN_DEVIATIONS * deviation, 0.35 * height, 1.6 * height))
    return spine, by_ink**0.6 * min(1.15 * height, 1.4 * by_ink) ** 0.4


def cut_line(page: Pixels, polygon: Points, angle: float, height: int, direction: Direction) -> LineImage:
    """Cut from a grey page the line that stands upright at `angle`."""
    grey, mask, track = _upright(page, polygon, angle, height)
    ink = _ink(grey, mask, height)
    spine, extent = _spine(ink, mask, height)
    step = max(extent / height, ink.shape[1] / (height * (LONGEST - 1)))
    margin = height // 6
    xs = (np.arange(math.ceil(ink.shape[1] / step) + 2 * margin) - margin) * step
    if direction is Direction.RTL:
        xs = xs[::-1]
    ys = np.interp(xs, np.arange(len(spine)), spine).astype(np.float32)
    # Arabic reaches further above its line than below.
    ys = ys + ((np.arange(height, dtype=np.float32) - 0.53 * height) * np.float32(step))[:, None]
    strip = cv2.remap(ink, np.tile(xs.astype(np.float32), (height, 1)), ys, cv2.INTER_LINEAR)
    track = Track(angle, float(track.start + xs[0] * track.step), float((xs[1] - xs[0]) * track.step))
    return LineImage(cv2.convertScaleAbs(strip, alpha=255), track)
