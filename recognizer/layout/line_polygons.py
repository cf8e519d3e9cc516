"""This module draws a polygon around each band, with edges that avoid its own ink and that of its neighbours."""

from collections.abc import Sequence
from itertools import pairwise

import cv2
import numpy as np

from recognizer.array_types import Floats
from recognizer.geometry import Points, rounded
from recognizer.layout.line_band import Band

# An edge may run at any of these distances from the spine, in thicknesses.
_OFFSETS = np.linspace(0.26, 0.8, 14)
_USUAL_OFFSET = 0.52
_STEPS_PER_THICKNESS = 14
# An edge pays for the ink that it crosses, for its squared distance from the usual offset, and for each sideways move.
_DEVIATION_COST = 0.6
_MOVE_COST = 0.01


def _cheapest_paths(costs: Sequence[Floats]) -> list[Floats]:
    """Return the cheapest path through each table of steps by offsets, as the index of an offset for each step.

    A path moves by at most one offset at each step. All tables are solved together, for speed.
    """
    most_steps = max(map(len, costs))
    # An infinite cost on both sides keeps each path within its table.
    totals = np.zeros((most_steps, len(costs), len(_OFFSETS) + 2), np.float32)
    totals[..., [0, -1]] = np.inf
    for index, cost in enumerate(costs):
        totals[: len(cost), index, 1:-1] = cost
    for previous, current in pairwise(totals):
        after_move = np.minimum(previous[:, :-2], previous[:, 2:]) + _MOVE_COST
        current[:, 1:-1] += np.minimum(previous[:, 1:-1], after_move)

    # For every step and offset, this says from which side the same offset at the next step is reached most cheaply.
    straight = totals[..., 1:-1]
    from_below = totals[..., :-2] + _MOVE_COST
    from_above = totals[..., 2:] + _MOVE_COST
    moves = np.zeros(totals.shape, np.int8)
    moves[..., 1:-1][from_below < straight] = -1
    moves[..., 1:-1][from_above < np.minimum(straight, from_below)] = 1

    # Each path is traced back from its cheapest end.
    tables = np.arange(len(costs))
    paths = np.empty((most_steps, len(costs)), int)
    paths[-1] = totals[-1].argmin(1)
    for step in range(most_steps - 2, -1, -1):
        paths[step] = paths[step + 1] + moves[step, tables, paths[step + 1]]
    return [paths[: len(cost), index] - 1 for index, cost in enumerate(costs)]


def outlines(bands: Sequence[Band], darkness: Floats, scale: float) -> list[Points]:
    """Return the polygon of each band.

    `darkness` is the page as `recognizer.layout.network.prepare` gives it, at `scale` times the size in which the bands
    and the polygons are measured.
    """
    if not bands:
        return []
    ink = cv2.blur(np.clip(darkness - 0.15, 0, 1), (3, 3))
    # Each band has a grid of possible points for its top edge, and then one for its bottom edge.
    grids = []
    costs = []
    for band in bands:
        steps = int(np.clip(band.length / band.thickness * _STEPS_PER_THICKNESS, 4, 1500))
        fine = band.resampled(steps)
        for side in (-1, 1):
            offsets = side * band.thickness * _OFFSETS
            grid = fine.spine[:, None] + fine.downs[:, None] * offsets[:, None]
            scaled_grid = ((grid + 0.5) * scale - 0.5).astype(np.float32)
            crossed_ink = cv2.remap(ink, scaled_grid, None, cv2.INTER_LINEAR)
            grids.append(grid)
            costs.append(crossed_ink + _DEVIATION_COST * (_OFFSETS - _USUAL_OFFSET) ** 2)
    edges = [grid[np.arange(len(path)), path] for grid, path in zip(grids, _cheapest_paths(costs), strict=True)]

    page_size = np.array(darkness.shape[::-1]) / scale
    polygons = []
    for band, top, bottom in zip(bands, edges[::2], edges[1::2], strict=True):
        outline = np.clip(np.vstack([top, bottom[::-1]]), 0, page_size)
        simplified = cv2.approxPolyDP(outline.astype(np.float32), 0.035 * band.thickness, True)
        polygons.append(rounded(simplified[:, 0]))
    return polygons
