"""This module describes a whole page in a few small maps, from which the region network tells its parts apart.

The maps hold what the line network saw, so the region network learns layouts and not hands or papers.
"""

import math

import cv2
import numpy as np

from recognizer.array_types import Floats, Pixels
from recognizer.geometry import axes
from recognizer.layout.network import AXIS, CELL, CORES, THICKNESS, WAY, Design
from recognizer.layout.region_kinds import Region

GRID = 128
"""The region network sees every page as a square of this many cells, whatever its proportions."""

COVER, SIZE, AXIS_COSINE, AXIS_SINE, UPRIGHT, INK, BRIGHTNESS = range(7)
"""The maps give how much of a cell is a line's core, and how much larger than the page's usual line that line is.

They go on with its axis and how upright it stands. The last two show the page itself, with its frames and its edges.
"""
SEEN_REGIONS = (Region.BODY, Region.MARGIN, Region.OTHER)
"""The region network gives the log-odds of these regions, at half the resolution of its input."""

REGION_NETWORK = Design(inputs=7, levels=((24, 1), (32, 1), (48, 1), (64, 1), (64, 2)), last_level=0, outputs=3)


def _usual_value(values: Floats, weights: Floats) -> float:
    """Return the weighted mean, which is 0 on a blank page."""
    return float((values * weights).sum() / (weights.sum() + 1))


def region_maps(outputs: Floats, page: Pixels, darkness: Floats, side: int, turns: int = 0) -> Floats:
    """Return a page's maps by row, column and kind, as squares of `side` cells.

    `outputs` are the line network's for `darkness`. If the text stands `turns` quarter turns clockwise, the maps are
    turned back, so that it is upright in them.
    """
    rows, columns = (math.ceil(length / CELL) for length in darkness.shape)
    outputs = outputs[:, :rows, :columns]
    cover = (0.5 + 0.5 * np.tanh(outputs[CORES] / 2)).mean(0)
    log_thickness = outputs[THICKNESS][0]
    size = log_thickness - _usual_value(log_thickness, cover * (cover > 0.5))
    cosine, sine = outputs[AXIS] * (-1) ** turns
    forward, _ = axes(turns * math.pi / 2)
    upright = np.tensordot(forward.astype(np.float32), outputs[WAY], 1)
    of_lines = [2 * cover * plane for plane in (np.float32(1), 3 * size, cosine, sine, upright)]

    step = max(1, min(page.shape) // (3 * side))
    sample = page[::step, ::step].astype(np.float32)
    planes = [*of_lines, 2 * np.maximum(darkness, 0), sample]
    maps = np.dstack([cv2.resize(plane, (side, side), interpolation=cv2.INTER_AREA) for plane in planes])
    # Brightness is measured against the paper under the writing.
    paper = _usual_value(maps[..., BRIGHTNESS], maps[..., COVER])
    maps[..., BRIGHTNESS] = np.minimum(2 * maps[..., BRIGHTNESS] / (paper + 10) - 2, 2)
    return np.ascontiguousarray(np.rot90(maps, turns))
