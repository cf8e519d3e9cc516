"""This module gives the points by which a line or a region can be dragged, and the shapes that dragging them makes."""

from enum import IntEnum

import numpy as np

from recognizer.array_types import Floats
from recognizer.geometry import Point, Points, rounded
from recognizer.layout.line_band import Band


class _LineHandle(IntEnum):
    """These points of a line can be dragged. They are named as they are when the line stands upright."""

    LEFT = 0
    RIGHT = 1
    TOP = 2
    BOTTOM = 3


_WITHIN_REACH = 8
"""The mouse takes hold of what is nearer than this many pixels of the screen."""


def line_handles(band: Band) -> Floats:
    """Return the two ends and the middles of the top and bottom edges, in the order of `_LineHandle`."""
    three_points = band.resampled(3)
    top = three_points.edge(-0.5)[1]
    bottom = three_points.edge(0.5)[1]
    return np.array([band.spine[0], band.spine[-1], top, bottom])


def dragged_line(band: Band, handle: int | None, by: Floats) -> Band:
    """Return the band as it is after a handle, or else the whole line, has been dragged by this vector."""
    if handle is None:
        return Band(band.spine + by, band.thickness)
    if handle in (_LineHandle.LEFT, _LineHandle.RIGHT):
        return band.with_end_moved(handle == _LineHandle.RIGHT, by)
    down = band.resampled(3).downs[1]
    outward = 1 if handle == _LineHandle.BOTTOM else -1
    growth = max(float(by @ down) * outward, -0.8 * band.thickness)
    # The spine moves half as far as the dragged edge, so that the other edge stays where it is.
    return Band(band.spine + down * growth / 2 * outward, band.thickness + growth)


def _nearest_edge(polygon: Points, place: Floats) -> tuple[int, float]:
    """Return the index of the corner at which the nearest edge to a point begins, and that edge's distance."""
    corners = np.array(polygon, float)
    edges = np.roll(corners, -1, axis=0) - corners
    shares = ((place - corners) * edges).sum(1) / np.maximum((edges**2).sum(1), 1)
    distances = np.hypot(*(corners + edges * shares.clip(0, 1)[:, None] - place).T)
    return int(distances.argmin()), float(distances.min())


def dragged_corner(polygon: Points, corner: int, by: Floats) -> Points:
    """Return the polygon with one corner moved."""
    corners = np.array(polygon, float)
    corners[corner] += by
    return rounded(corners)


def dragged_edge(polygon: Points, edge: int, by: Floats) -> Points:
    """Return the polygon with one edge moved at a right angle to itself, so that a rectangle stays one."""
    corners = np.array(polygon, float)
    ends = [edge, (edge + 1) % len(corners)]
    normal = np.subtract(*corners[ends])[::-1] * (-1, 1)
    corners[ends] += normal * (by @ normal) / max(normal @ normal, 1)
    return rounded(corners)


def point_in_reach(points: Floats | Points, place: Point, scale: float) -> int | None:
    """Return the index of the point that is nearest to a place, if the mouse can take hold of it at this zoom."""
    screen_distances = np.hypot(*np.subtract(points, place).T) * scale
    return int(screen_distances.argmin()) if screen_distances.min() < _WITHIN_REACH else None


def edge_in_reach(outline: Points, place: Point, scale: float) -> int | None:
    """Return the index of the edge that is nearest to a place, if the mouse can take hold of it at this zoom."""
    edge, distance = _nearest_edge(outline, np.array(place))
    return edge if distance * scale < _WITHIN_REACH else None
