"""A band's polygon, which winds between its ink and its neighbours'."""

from collections.abc import Sequence
from itertools import pairwise

import cv2
import numpy as np

from recognizer.array_types import Floats
from recognizer.geometry import Points, rounded
from recognizer.layout.line_band import Band

# How far from the spine an edge may run, in thicknesses.
_OFFSETS = np.linspace(0.26, 0.8, 14)
_USUAL = 0.52
_STEPS_IN_THICKNESS = 14
_STRAYING = 0.6


def _cheapest(costs: Sequence[Floats]) -> list[Floats]:
    """Through each table of columns, the path of least cost that moves at most one row at a time."""
    longest = max(map(len, costs))
    totals = np.zeros((longest, len(costs), len(_OFFSETS) + 2), np.float32)
    totals[..., [0, -1]] = np.inf
    for index, cost in enumerate(costs):
        totals[: len(cost), index, 1:-1] = cost
    for before, column in pairwise(totals):
        column[:, 1:-1] += np.minimum(before[:, 1:-1], np.minimum(before[:, :-2], before[:, 2:]) + 0.01)
    paths, each, moves = np.empty((longest, len(costs)), int), np.arange(len(costs))[:, None], np.array([0, -1, 1])
    paths[-1] = totals[-1].argmin(1)
    for step in range(longest - 2, -1, -1):
        options = totals[step][each, paths[step + 1][:, None] + moves] + 0.01 * np.abs(moves)
        paths[step] = paths[step + 1] + moves[options.argmin(1)]
    return [paths[: len(cost), index] - 1 for index, cost in enumerate(costs)]


def outlines(bands: Sequence[Band], darkness: Floats, scale: float) -> list[Points]:
    """`darkness` is the page as `prepare` gives it, at `scale` times the size that the bands are in."""
    if not bands:
        return []
    ink = cv2.blur(np.clip(darkness - 0.15, 0, 1), (3, 3))
    curves, costs = [], []
    for band in bands:
        fine = band.resampled(int(np.clip(band.length / band.thickness * _STEPS_IN_THICKNESS, 4, 1500)))
        for side in (-1, 1):
            grid = fine.spine[:, None] + fine.downs[:, None] * (side * band.thickness * _OFFSETS)[:, None]
            curves.append(grid)
            crossed = cv2.remap(ink, ((grid + 0.5) * scale - 0.5).astype(np.float32), None, cv2.INTER_LINEAR)
            costs.append(crossed + _STRAYING * (_OFFSETS - _USUAL) ** 2)
    edges = [grid[np.arange(len(path)), path] for grid, path in zip(curves, _cheapest(costs), strict=True)]
    limit = np.array(darkness.shape[::-1]) / scale
    return [
        rounded(cv2.approxPolyDP(ring.astype(np.float32), 0.035 * band.thickness, True)[:, 0])
        for band, top, bottom in zip(bands, edges[::2], edges[1::2], strict=True)
        for ring in [np.clip(np.vstack([top, bottom[::-1]]), 0, limit)]
    ]
