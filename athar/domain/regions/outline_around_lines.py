"""This module draws one tight outline around the lines of a region."""

from collections.abc import Sequence
from functools import lru_cache

import cv2
import numpy as np

from recognizer.array_types import Floats, Pixels
from recognizer.geometry import Points, rounded

# The lines are drawn on a grid, whose cells are a small share of a line's thickness unless that makes too many.
_CELLS_TO_A_THICKNESS = 14
_MOST_CELLS = 500
_PADDING_CELLS = 2
"""This much room around the lines lets the outline be simplified by one cell without cutting them."""
_WIDEST_GAP = 1.5
"""A gap between the region's lines is part of the region if it is narrower than this many thicknesses."""


def holds(polygon: Points, point: Sequence[float] | Floats, tolerance: float = 0) -> bool:
    """Say whether a point lies inside a polygon, or at most `tolerance` pixels outside it."""
    if not polygon:
        return False
    x, y = point
    return cv2.pointPolygonTest(np.array(polygon, np.float32), (float(x), float(y)), True) >= -tolerance


def encloses(polygon: Points, shape: Points) -> bool:
    """Say whether every corner of a shape lies inside a polygon, to within a pixel."""
    contour = np.array(polygon, np.float32)
    return all(cv2.pointPolygonTest(contour, corner, True) >= -1 for corner in shape)


def _thickness(shape: Points) -> float:
    _, sides, _ = cv2.minAreaRect(np.array(shape, np.float32))
    return float(min(sides))


def _square(side: int) -> Pixels:
    return np.ones((side, side), np.uint8)


def _connected_contour(mask: Pixels) -> Floats:
    """Return one contour around all that the mask shows. Separate parts are first joined by narrow passages."""
    while True:
        contours, _ = cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
        if len(contours) == 1:
            return np.asarray(contours[0])
        first = contours[0][:, 0]
        others = np.vstack(contours[1:])[:, 0]
        distances = np.abs(first[:, None] - others).sum(2)
        start, end = np.unravel_index(distances.argmin(), distances.shape)
        cv2.line(mask, first[start].tolist(), others[end].tolist(), (1,), 2 * _PADDING_CELLS)


@lru_cache(maxsize=512)
def outline_around(shapes: tuple[Points, ...], avoided: tuple[Points, ...], size: tuple[int, int]) -> Points:
    """Return a polygon that holds the shapes and the narrow gaps between them, on a page of this width and height.

    The polygon goes round the `avoided` shapes, except where they overlap the others or are surrounded by them.
    """
    if len(shapes) < 2:
        return shapes[0] if shapes else ()
    corners = np.vstack(shapes)
    extent = np.ptp(corners, axis=0)
    thicknesses = sorted(map(_thickness, shapes))
    thickness = thicknesses[(len(shapes) - 1) // 2]
    cell = max(thickness / _CELLS_TO_A_THICKNESS, extent.max() / _MOST_CELLS, 1)
    gap_radius = round(_WIDEST_GAP * thickness / cell / 2)
    border = gap_radius + _PADDING_CELLS + 2
    origin = corners.min(0) - border * cell
    columns, rows = (extent / cell).astype(int) + 2 * border + 2

    def drawn(polygons: Sequence[Points]) -> Pixels:
        mask = np.zeros((rows, columns), np.uint8)
        for polygon in polygons:
            cv2.fillPoly(mask, [np.rint((polygon - origin) / cell).astype(np.int32)], (1,))
        return mask

    own = cv2.dilate(drawn(shapes), _square(2 * _PADDING_CELLS + 1))
    with_gaps = cv2.morphologyEx(own, cv2.MORPH_CLOSE, _square(2 * gap_radius + 1))
    allowed = np.where(drawn(avoided), own, with_gaps).astype(np.uint8)
    # An avoided shape may cut off a part of a gap, which is then left out.
    _, parts = cv2.connectedComponents(allowed)
    mask = np.isin(parts, np.unique(parts[own > 0])).astype(np.uint8)
    simplified = cv2.approxPolyDP(_connected_contour(mask), 1, True)[:, 0]
    return rounded(np.clip(simplified * cell + origin, 0, np.maximum(size, corners.max(0))))
