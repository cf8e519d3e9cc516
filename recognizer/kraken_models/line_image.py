"""A line as kraken would give it to a network, from left to right. Its models have learnt these very quirks."""

from dataclasses import dataclass

import cv2
import numpy as np
from PIL import Image

from recognizer.array_types import Floats, Pixels
from recognizer.geometry import Points, Track, axes
from recognizer.line_image import LONGEST, LineImage

_MARGIN = 16
# OpenCV's limit for a side of an image that it remaps, with room to spare.
_LARGEST = 16_000


@dataclass(frozen=True)
class _Straightened:
    grey: Pixels
    mask: Pixels
    left: float
    right: float
    """Along the upright line, on the page."""


def _rounded_off(corners: Floats) -> Floats:
    """Each corner cut once, as kraken does to the outline of a curved line."""
    if len(corners) > 50:
        corners = cv2.approxPolyDP(corners.astype(np.float32), 2, False)[:, 0]
    cut = np.stack([0.75 * corners[:-1] + 0.25 * corners[1:], 0.25 * corners[:-1] + 0.75 * corners[1:]], 1)
    ring = cut.reshape(-1, 2)
    return ring if (corners[0] == corners[-1]).all() else np.vstack([corners[:1], ring, corners[-1:]])


def _straighten(page: Pixels, polygon: Points, baseline: Points, angle: float, height: int) -> _Straightened:
    frame, corners = axes(angle), np.array(polygon, float)
    path = np.array(baseline, float).reshape(-1, 2) @ frame.T
    path = path[np.unique(path[:, 0], return_index=True)[1]]
    if len(path) > 2:
        corners = _rounded_off(corners)
    turned = corners @ frame.T
    if len(path) < 2:
        path = turned.min(0) + np.array([(0, 0), (1, 0)])
    # The ends run straight on, as far as the outline does.
    reach = np.hypot(*np.ptp(turned, axis=0)) + 1
    ends = [path[a] + reach * (path[a] - path[b]) / np.hypot(*(path[a] - path[b])) for a, b in ((0, 1), (-1, -2))]
    path = np.vstack([ends[0], path, ends[1]])
    lengths = np.r_[0, np.hypot(*np.diff(path, axis=0).T).cumsum()]
    along = np.interp(turned[:, 0], path[:, 0], lengths)
    across = np.clip(turned[:, 1] - np.interp(turned[:, 0], *path.T), -reach, reach)
    slack = 0.25 * np.ptp(across) * (len(path) > 4) + 2
    shrink = max(1, int(np.ptp(across) / (4 * height)), int(np.ceil((reach + 2 * slack) / _LARGEST)))
    steps = lengths[1] + np.arange(round(along.min() - lengths[1] - slack), along.max() - lengths[1] + slack, shrink)
    rows = np.arange(round(across.min() - slack), across.max() + slack, shrink, dtype=np.float32)[:, None]

    def at(distances: Floats) -> Floats:
        return np.column_stack([np.interp(distances, lengths, path[:, axis]) for axis in (0, 1)])

    bevel = max(1, np.ptp(across) / 3)
    tangents = (at(steps + bevel) - at(steps - bevel)) @ frame
    tangents /= np.maximum(np.hypot(*tangents.T), 1e-9)[:, None]
    limit = np.array(page.shape[::-1])
    near = np.clip(corners.min(0).astype(int), 0, limit - 1)
    far = np.clip(corners.max(0).astype(int) + 1, near + 1, limit)
    patch = page[near[1] : far[1], near[0] : far[0]]
    if shrink > 1:
        patch = cv2.resize(patch, [max(1, side // shrink) for side in patch.shape[::-1]], interpolation=cv2.INTER_AREA)
    inside = cv2.fillPoly(np.zeros_like(patch), [((corners - near) / shrink).astype(np.int32)], (255,))
    centres = at(steps) @ frame - near
    xs, ys = (
        (centres[:, axis].astype(np.float32) + rows * (sign * tangents[:, 1 - axis]).astype(np.float32)) / shrink
        for axis, sign in ((0, -1), (1, 1))
    )
    mask = cv2.remap(inside, xs, ys, cv2.INTER_NEAREST)
    x, y, width, depth = cv2.boundingRect(mask)
    area = np.s_[y : y + max(depth, 1), x : x + max(width, 1)]
    grey = cv2.remap(patch, xs[area], ys[area], cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    left, right = at(steps[[x, x + max(width, 1) - 1]])[:, 0]
    return _Straightened(grey, mask[area], float(left), float(right + shrink))


def _binarised(grey: Pixels, mask: Pixels) -> Pixels:
    threshold = cv2.threshold(grey[mask > 0] if mask.any() else grey, 0, 255, cv2.THRESH_OTSU)[0]
    return cv2.threshold(grey, threshold, 255, cv2.THRESH_BINARY)[1]


def _finished(grey: Pixels, line: _Straightened, angle: float, scale: int) -> LineImage:
    step, margin = (line.right - line.left) / grey.shape[1], _MARGIN * scale
    return LineImage(np.pad(255 - grey, ((0, 0), (margin, margin))), Track(angle, line.left - margin * step, step))


def _width(shape: tuple[int, ...], height: int) -> int:
    return min(max(int(shape[1] * height / shape[0]), 1), LONGEST * height)


def cut_polygon(
    page: Pixels, polygon: Points, baseline: Points, angle: float, height: int, scale: int, bilevel: bool
) -> LineImage:
    """Straightened along its baseline, and black outside its outline."""
    line = _straighten(page, polygon, baseline, angle, height * scale)
    grey = cv2.bitwise_and(_binarised(line.grey, line.mask) if bilevel else line.grey, line.mask)
    size = (_width(grey.shape, height * scale), height * scale)
    return _finished(np.asarray(Image.fromarray(grey).resize(size, Image.Resampling.LANCZOS)), line, angle, scale)


def _centres(ink: Floats) -> Floats:
    """The row at which each column's surroundings are darkest."""
    height, width = ink.shape
    # The blur is as wide as the line is high, so a few columns for each height are enough.
    coarse = cv2.resize(ink, (columns := max(1, min(width, 8 * width // height)), height), interpolation=cv2.INTER_AREA)
    spread = (height * columns / width, height / 2)
    blurred = cv2.GaussianBlur(coarse, (0, 0), spread[0], sigmaY=spread[1], borderType=cv2.BORDER_CONSTANT)
    wide = cv2.blur(blurred, (columns, max(1, height // 2)), borderType=cv2.BORDER_CONSTANT)
    darkest = cv2.resize(blurred + 0.001 * wide, (width, height)).argmax(0).astype(np.float32)[None]
    smooth = cv2.GaussianBlur(darkest, (0, 0), 0.3 * height, borderType=cv2.BORDER_REFLECT)[0]
    return np.asarray(np.floor(smooth + 0.001))


def cut_box(
    page: Pixels, polygon: Points, baseline: Points, angle: float, height: int, scale: int, bilevel: bool
) -> LineImage:
    """Centred on its ink, and scaled by how far that spreads."""
    line = _straighten(page, polygon, (), angle, height * scale)
    grey = _binarised(line.grey, line.mask) if bilevel else line.grey
    paper = int(grey.max())
    grey = np.where(line.mask, grey, paper).astype(np.uint8)
    ink = (paper - grey).astype(np.float32)
    centres = _centres(ink)
    distances = np.abs(np.arange(len(ink), dtype=np.float32)[:, None] - centres)[ink > 0]
    radius = int(1 + 4 * distances.mean()) if len(distances) else len(ink) // 2 + 1
    rows = centres.astype(int) + np.arange(-radius, radius)[:, None] + radius
    level = np.take_along_axis(np.pad(grey, ((radius, radius), (0, 0)), constant_values=paper), rows, 0)
    width = _width(level.shape, height * scale)
    zoom = np.diag([max(2 * radius / (height * scale), level.shape[1] / (width + 1)), 2 * radius / (height * scale), 1])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    scaled = cv2.warpAffine(level, zoom[:2], (width, height * scale), flags=flags, borderValue=(paper,))
    return _finished(scaled, line, angle, scale)
