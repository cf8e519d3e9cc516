"""This module cuts a line out of a page as kraken would, with its columns from left to right.

It copies kraken's peculiarities on purpose, because kraken's models were trained on them.
"""

from dataclasses import dataclass

import cv2
import numpy as np
from PIL import Image

from recognizer.array_types import Floats, Pixels
from recognizer.geometry import Points, Track, axes
from recognizer.line_image import LONGEST, LineImage

# This many blank columns are added at each end of a line.
_MARGIN = 16
# This is safely below the longest side of an image that OpenCV can remap.
_LONGEST_SIDE = 16_000


@dataclass(frozen=True)
class _Straightened:
    """This record holds a line that was straightened along its baseline, and the mask of its polygon."""

    grey: Pixels
    mask: Pixels
    left: float
    right: float
    """`left` and `right` are the line's ends, measured in the page's pixels along the upright line."""


def _cut_corners(corners: Floats) -> Floats:
    """Return the outline with each corner cut off once, as kraken does for a curved line."""
    if len(corners) > 50:
        corners = cv2.approxPolyDP(corners.astype(np.float32), 2, False)[:, 0]
    near_starts = 0.75 * corners[:-1] + 0.25 * corners[1:]
    near_ends = 0.25 * corners[:-1] + 0.75 * corners[1:]
    outline = np.stack([near_starts, near_ends], 1).reshape(-1, 2)
    is_closed = (corners[0] == corners[-1]).all()
    return outline if is_closed else np.vstack([corners[:1], outline, corners[-1:]])


def _point_beyond(end: Floats, neighbour: Floats, distance: float) -> Floats:
    """Return the point that lies `distance` past a path's end, straight on from its neighbour."""
    outwards = end - neighbour
    return np.asarray(end + distance * outwards / np.hypot(*outwards))


def _crop(page: Pixels, corners: Floats, shrink: int) -> tuple[Pixels, Pixels, Floats]:
    """Return a polygon's bounding box and its mask, both `shrink` times smaller, and the box's top left corner."""
    page_size = np.array(page.shape[::-1])
    top_left = np.clip(corners.min(0).astype(int), 0, page_size - 1)
    bottom_right = np.clip(corners.max(0).astype(int) + 1, top_left + 1, page_size)
    crop = page[top_left[1] : bottom_right[1], top_left[0] : bottom_right[0]]
    if shrink > 1:
        crop = cv2.resize(crop, [max(1, side // shrink) for side in crop.shape[::-1]], interpolation=cv2.INTER_AREA)
    mask = cv2.fillPoly(np.zeros_like(crop), [((corners - top_left) / shrink).astype(np.int32)], (255,))
    return crop, mask, top_left


def _straighten(page: Pixels, polygon: Points, baseline: Points, angle: float, height: int) -> _Straightened:
    """Resample the polygon's pixels so that its baseline becomes straight and level."""
    # The path is the baseline in the upright line's coordinates, from left to right.
    line_axes = axes(angle)
    path = np.array(baseline, float).reshape(-1, 2) @ line_axes.T
    _, left_to_right = np.unique(path[:, 0], return_index=True)
    path = path[left_to_right]
    is_curved = len(path) > 2
    corners = np.array(polygon, float)
    if is_curved:
        corners = _cut_corners(corners)
    turned = corners @ line_axes.T
    if len(path) < 2:
        path = turned.min(0) + np.array([(0, 0), (1, 0)])
    # Both ends are extended far enough to pass the outline.
    diagonal = np.hypot(*np.ptp(turned, axis=0)) + 1
    path = np.vstack([_point_beyond(path[0], path[1], diagonal), path, _point_beyond(path[-1], path[-2], diagonal)])
    distances = np.r_[0, np.hypot(*np.diff(path, axis=0).T).cumsum()]

    def path_at(wanted: Floats) -> Floats:
        return np.column_stack([np.interp(wanted, distances, path[:, axis]) for axis in (0, 1)])

    # The columns and rows to sample cover the outline, measured along the path and across it.
    along = np.interp(turned[:, 0], path[:, 0], distances)
    across = np.clip(turned[:, 1] - np.interp(turned[:, 0], *path.T), -diagonal, diagonal)
    thickness = np.ptp(across)
    slack = 0.25 * thickness + 2 if is_curved else 2.0
    shrink = max(1, int(thickness / (4 * height)), int(np.ceil((diagonal + 2 * slack) / _LONGEST_SIDE)))
    start = distances[1]
    columns = start + np.arange(round(along.min() - start - slack), along.max() - start + slack, shrink)
    rows = np.arange(round(across.min() - slack), across.max() + slack, shrink, dtype=np.float32)[:, None]

    # Each column is sampled at right angles to the path. The tangents are smoothed over the path's corners.
    smoothing = max(1, thickness / 3)
    tangents = (path_at(columns + smoothing) - path_at(columns - smoothing)) @ line_axes
    tangents /= np.maximum(np.hypot(*tangents.T), 1e-9)[:, None]
    tangent_xs, tangent_ys = tangents.astype(np.float32).T
    crop, crop_mask, top_left = _crop(page, corners, shrink)
    path_xs, path_ys = (path_at(columns) @ line_axes - top_left).astype(np.float32).T
    xs = (path_xs - rows * tangent_ys) / shrink
    ys = (path_ys + rows * tangent_xs) / shrink

    mask = cv2.remap(crop_mask, xs, ys, cv2.INTER_NEAREST)
    x, y, width, depth = cv2.boundingRect(mask)
    width = max(width, 1)
    window = np.s_[y : y + max(depth, 1), x : x + width]
    grey = cv2.remap(crop, xs[window], ys[window], cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    left, right = path_at(columns[[x, x + width - 1]])[:, 0]
    return _Straightened(grey, mask[window], float(left), float(right + shrink))


def _binarised(grey: Pixels, mask: Pixels) -> Pixels:
    """Return the image in black and white, by Otsu's threshold for the pixels within the mask."""
    sample = grey[mask > 0] if mask.any() else grey
    threshold, _ = cv2.threshold(sample, 0, 255, cv2.THRESH_OTSU)
    _, bilevel = cv2.threshold(grey, threshold, 255, cv2.THRESH_BINARY)
    return bilevel


def _as_line_image(grey: Pixels, line: _Straightened, angle: float, scale: int) -> LineImage:
    """Invert a scaled line, add its margins, and record where its columns lie on the page."""
    step = (line.right - line.left) / grey.shape[1]
    margin = _MARGIN * scale
    pixels = np.pad(255 - grey, ((0, 0), (margin, margin)))
    return LineImage(pixels, Track(angle, line.left - margin * step, step))


def _scaled_width(image: Pixels, height: int) -> int:
    """Return the width that an image has when it is scaled to `height`, within the limit for a line."""
    rows, columns = image.shape
    return min(max(int(columns * height / rows), 1), LONGEST * height)


def cut_polygon(
    page: Pixels, polygon: Points, baseline: Points, angle: float, height: int, scale: int, bilevel: bool
) -> LineImage:
    """Cut out a line for a baseline model. It is straightened along its baseline, and is black outside its outline."""
    height *= scale
    line = _straighten(page, polygon, baseline, angle, height)
    grey = _binarised(line.grey, line.mask) if bilevel else line.grey
    grey = cv2.bitwise_and(grey, line.mask)
    scaled = Image.fromarray(grey).resize((_scaled_width(grey, height), height), Image.Resampling.LANCZOS)
    return _as_line_image(np.asarray(scaled), line, angle, scale)


def _centre_rows(ink: Floats) -> Floats:
    """Return, for each column, the row at which the ink around it is darkest."""
    height, width = ink.shape
    # The blur is as wide as the line is high, so it is enough to keep eight columns for each such width.
    columns = max(1, min(width, 8 * width // height))
    coarse = cv2.resize(ink, (columns, height), interpolation=cv2.INTER_AREA)
    sigma_x = height * columns / width
    blurred = cv2.GaussianBlur(coarse, (0, 0), sigma_x, sigmaY=height / 2, borderType=cv2.BORDER_CONSTANT)
    widely_blurred = cv2.blur(blurred, (columns, max(1, height // 2)), borderType=cv2.BORDER_CONSTANT)
    darkness = cv2.resize(blurred + 0.001 * widely_blurred, (width, height))
    darkest = darkness.argmax(0).astype(np.float32)[None]
    smooth = cv2.GaussianBlur(darkest, (0, 0), 0.3 * height, borderType=cv2.BORDER_REFLECT)[0]
    return np.asarray(np.floor(smooth + 0.001))


def cut_box(
    page: Pixels, polygon: Points, baseline: Points, angle: float, height: int, scale: int, bilevel: bool
) -> LineImage:
    """Cut out a line for a box model. It is centred on its ink and scaled by the ink's spread, without the baseline."""
    height *= scale
    line = _straighten(page, polygon, (), angle, height)
    grey = _binarised(line.grey, line.mask) if bilevel else line.grey
    paper = int(grey.max())
    grey = np.where(line.mask, grey, paper).astype(np.uint8)
    ink = (paper - grey).astype(np.float32)

    # Each column keeps `radius` rows above its centre and as many below.
    centres = _centre_rows(ink)
    distances = np.abs(np.arange(len(ink), dtype=np.float32)[:, None] - centres)[ink > 0]
    radius = int(1 + 4 * distances.mean()) if len(distances) else len(ink) // 2 + 1
    padded = np.pad(grey, ((radius, radius), (0, 0)), constant_values=paper)
    rows = centres.astype(int) + np.arange(2 * radius)[:, None]
    centred = np.take_along_axis(padded, rows, 0)

    width = _scaled_width(centred, height)
    row_step = 2 * radius / height
    column_step = max(row_step, centred.shape[1] / (width + 1))
    matrix = np.array([[column_step, 0, 0], [0, row_step, 0]])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    scaled = cv2.warpAffine(centred, matrix, (width, height), flags=flags, borderValue=(paper,))
    return _as_line_image(scaled, line, angle, scale)
