"""This module cuts a line out of a page, as the straight and evenly scaled strip of ink that the network reads."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from recognizer.array_types import Floats, Pixels
from recognizer.direction import Direction
from recognizer.geometry import Points, Track, axes

PREPARATION = "ink-centred-1"
"""Model files record this name for the way lines are cut. A change that models would notice needs a new name."""

LONGEST = 150
"""No strip is more than this many times as wide as it is high. A longer line is scaled down to fit."""

# The writing is taken to be this many times as high as its ink's mean distance from the centre line.
_HEIGHT_IN_DEVIATIONS = 8.0
# Differences of less than this share of the paper's brightness are grain, not faint ink.
_FAINTEST_INK = 0.12


@dataclass(frozen=True)
class LineImage:
    """A line image is the strip that a network reads, together with its place on the page."""

    pixels: Pixels
    """The pixels have 8 bits, with paper at 0 and ink at 255. The columns run in reading direction."""
    track: Track

    def reversed(self) -> "LineImage":
        """Return the same line with its columns in the opposite order."""
        track = self.track
        end = track.start + self.pixels.shape[1] * track.step
        return LineImage(np.ascontiguousarray(self.pixels[:, ::-1]), Track(track.angle, end, -track.step))


def _turn_upright(page: Pixels, polygon: Points, angle: float, height: int) -> tuple[Pixels, Pixels, Track]:
    """Return the polygon's surroundings, its mask and their track, upright and with a line about `height` thick."""
    line_axes = axes(angle)
    corners = np.array(polygon, np.float32)
    turned = corners @ line_axes.T
    origin = turned.min(0)
    span = np.maximum(np.ptp(turned, axis=0), 1)
    length, depth = span
    thickness = max(cv2.contourArea(corners) / length, depth / 6, length / LONGEST)
    scale = height / thickness
    size = np.maximum(np.ceil(span * scale), 1).astype(int).tolist()

    page_size = np.array(page.shape[::-1])
    top_left = np.clip(corners.min(0).astype(int) - 1, 0, page_size - 1)
    bottom_right = np.clip(corners.max(0).astype(int) + 2, top_left + 1, page_size)
    crop = page[top_left[1] : bottom_right[1], top_left[0] : bottom_right[0]]
    # Warping only samples single points, so most of a large reduction is done first, by averaging.
    shrink = max(1, min(round(1 / scale), *crop.shape))
    if shrink > 1:
        crop = cv2.resize(crop, None, fx=1 / shrink, fy=1 / shrink, interpolation=cv2.INTER_AREA)
    shift = (line_axes @ (top_left + (shrink - 1) / 2) - origin) * scale
    matrix = np.column_stack([line_axes * scale * shrink, shift])
    grey = cv2.warpAffine(crop, matrix, size, borderMode=cv2.BORDER_REPLICATE)
    mask = np.zeros_like(grey)
    cv2.fillPoly(mask, [np.rint((turned - origin) * scale).astype(np.int32)], (255,))
    return grey, mask, Track(angle, float(origin[0]), float(1 / scale))


def _separate_ink(grey: Pixels, mask: Pixels, height: int) -> Pixels:
    """Return how much darker each pixel is than the paper around it, from 0 for grain to 1 for the line's own ink."""
    coarse = cv2.resize(grey, [max(1, side // 4) for side in grey.shape[::-1]], interpolation=cv2.INTER_AREA)
    # A morphological closing removes the strokes and leaves the paper. The side of its window must be odd.
    window = (height // 8) | 1
    coarse = cv2.morphologyEx(coarse, cv2.MORPH_CLOSE, np.ones((window, window), np.uint8))
    paper = cv2.resize(cv2.blur(coarse, (3, 3)), grey.shape[::-1])
    darkness = 255 - cv2.divide(grey, np.maximum(paper, 1), scale=255)
    cumulative = cv2.calcHist([darkness], [0], mask, [256], [0, 256]).ravel().cumsum()
    total = cumulative[-1]
    grain, darkest = np.searchsorted(cumulative, [0.4 * total, 0.985 * total]).tolist()
    levels = (np.arange(256, dtype=np.float32) - grain) / max(darkest - grain, 255 * _FAINTEST_INK)
    return cv2.LUT(cv2.bitwise_and(darkness, mask), np.clip(levels, 0, 1))


def _smooth(values: Floats, sigma: float) -> Floats:
    """Return the values after three box blurs, which come close to a Gaussian blur."""
    row: Floats = values.astype(np.float32)[None]
    for _ in range(3):
        row = cv2.blur(row, (2 * int(sigma) + 1, 1), borderType=cv2.BORDER_CONSTANT)
    return np.asarray(row[0])


def _centre_line(ink: Pixels, mask: Pixels, height: int) -> tuple[Floats, float]:
    """Return the row that the writing follows at each column, and the height that holds the writing.

    Both come from the ink, so that tight polygons, loose ones and boxes give the same strip.
    """
    # The mask has a tiny weight, so that a line without ink follows the polygon's own shape.
    weight = np.maximum(ink - 0.35, 0) + mask * np.float32(1e-7)
    rows = np.arange(len(ink), dtype=np.float32)
    columns = np.arange(ink.shape[1]) - ink.shape[1] / 2
    mass = weight.sum(0) + 1e-9
    moment = rows @ weight
    offset = columns - np.average(columns, weights=mass)
    # Adding the squared height keeps the shape of one short word from being taken for a slope.
    slope = (offset * moment).sum() / ((offset**2 + height**2) * mass).sum()
    trend = moment.sum() / mass.sum() + slope * offset
    damping = 0.1 * mass.mean()
    bends = _smooth(moment - trend * mass, 1.2 * height) / (_smooth(mass, 1.2 * height) + damping)
    centres = trend + bends
    deviation = (np.abs(rows[:, None] - centres.astype(np.float32)) * weight).sum() / mass.sum()
    height_by_ink = float(np.clip(_HEIGHT_IN_DEVIATIONS * deviation, 0.35 * height, 1.6 * height))
    height_by_polygon = min(1.15 * height, 1.4 * height_by_ink)
    return centres, height_by_ink**0.6 * height_by_polygon**0.4


def cut_line(page: Pixels, polygon: Points, angle: float, height: int, direction: Direction) -> LineImage:
    """Cut from a grey page the line that stands upright at `angle`, as a strip of `height` rows."""
    grey, mask, track = _turn_upright(page, polygon, angle, height)
    ink = _separate_ink(grey, mask, height)
    centres, writing_height = _centre_line(ink, mask, height)
    step = max(writing_height / height, ink.shape[1] / (height * (LONGEST - 1)))
    margin = height // 6
    width = math.ceil(ink.shape[1] / step) + 2 * margin
    xs = (np.arange(width) - margin) * step
    if direction is Direction.RTL:
        xs = xs[::-1]
    centre_ys = np.interp(xs, np.arange(len(centres)), centres).astype(np.float32)
    # The centre line lies a little below the middle, because Arabic reaches further above its line than below.
    row_offsets = (np.arange(height, dtype=np.float32) - 0.53 * height) * np.float32(step)
    ys = centre_ys + row_offsets[:, None]
    strip = cv2.remap(ink, np.tile(xs.astype(np.float32), (height, 1)), ys, cv2.INTER_LINEAR)
    track = Track(angle, float(track.start + xs[0] * track.step), float((xs[1] - xs[0]) * track.step))
    return LineImage(cv2.convertScaleAbs(strip, alpha=255), track)
