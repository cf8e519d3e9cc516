"""This module fits a band to each line core that the line-finding network marks."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from recognizer.array_types import Floats
from recognizer.geometry import axes
from recognizer.layout.line_band import Band
from recognizer.layout.network import AXIS, CELL, CORE_INSET, CORES, THICKNESS, USUAL_THICKNESS, WAY
from recognizer.quantile import quantile

# Cores are cut out at the first of these probabilities. One that is not a single line is cut out again at the next,
# where it may fall into several.
_THRESHOLDS = (0.4, 0.6, 0.75, 0.88)
# A core is ignored unless it has this many pixels, and one of them reaches this probability.
_LEAST_AREA = 8
_LEAST_PEAK = 0.6
# A line must be longer than this share of its thickness.
_SHORTEST = 0.85


@dataclass(frozen=True)
class Trace:
    """A trace is a band that was fitted to a core, with the network's evidence about it."""

    band: Band
    orientation: float
    """This says how strongly the letters show that the band is the right way up. Below zero, it is upside down."""
    confidence: float
    """This is the 60th percentile of the probabilities in the core."""


def _fit(points: Floats, probabilities: Floats, outputs: Floats) -> tuple[Trace, bool]:
    """Return the line through a core's pixels, and whether those are too scattered to be one line.

    `outputs` holds the network's outputs at those pixels, by channel and pixel.
    """
    mean = outputs @ probabilities / probabilities.sum()
    thickness = USUAL_THICKNESS * math.exp(mean[THICKNESS][0])
    double_cos, double_sin = mean[AXIS]
    line_axes = axes(math.atan2(double_sin, double_cos) / 2)
    along, across = (points @ line_axes.T).T
    start = along.min() - 1
    span = np.ptp(along) + 2
    # A longer line is allowed more bends.
    degree = int(np.clip(span / thickness / 3 + 0.5, 0, 6))
    # The curve is a polynomial of the place along the line, from -1 to 1. It is fitted by weighted least squares.
    powers = np.polynomial.polynomial.polyvander(2 * (along - start) / span - 1, degree)
    weighted = powers.T * probabilities**2
    coefficients = np.linalg.lstsq(weighted @ powers, weighted @ across)[0]
    places = np.linspace(-1, 1, 2 + int(span / thickness))
    xs = start + (places + 1) * span / 2
    spine = np.column_stack([xs, np.polynomial.polynomial.polyval(places, coefficients)]) @ line_axes
    band = Band(spine, thickness).lengthened(CORE_INSET * thickness)
    orientation = float(mean[WAY] @ line_axes[0]) * band.length / thickness
    confidence = quantile(probabilities, 0.6)

    off_the_curve = np.abs(across - powers @ coefficients) > 0.36 * thickness + 1
    at_another_angle = mean[AXIS] @ outputs[AXIS] < 0.5 * np.hypot(*mean[AXIS]) * np.hypot(*outputs[AXIS])
    is_scattered = (off_the_curve | at_another_angle).mean() > 0.04
    return Trace(band, orientation, confidence), is_scattered


def _traces(cores: Floats, origin: Floats, outputs: Floats, level: int) -> Iterator[Trace]:
    """Yield the lines in a part of the map of cores, whose top left corner is `origin`, at one of the thresholds."""
    mask = (cores > _THRESHOLDS[level]).astype(np.uint8)
    _, labels, stats, _ = cv2.connectedComponentsWithStats(mask, connectivity=4)
    for label, (left, top, width, height, area) in enumerate(stats[1:].tolist(), 1):
        window = np.s_[top : top + height, left : left + width]
        core = cores[window] * (labels[window] == label)
        if area < _LEAST_AREA or core.max() < _LEAST_PEAK:
            continue
        corner = origin + np.array([left, top])
        rows, columns = np.nonzero(core)
        # The map of cores has half the resolution of the network's input.
        points = (np.column_stack([columns, rows]) + corner) * 2
        outputs_at_points = outputs[:, points[:, 1] // CELL, points[:, 0] // CELL]
        trace, is_scattered = _fit(points + 0.5, core[rows, columns], outputs_at_points)
        parts = []
        if is_scattered and level + 1 < len(_THRESHOLDS):
            parts = list(_traces(core, corner, outputs, level + 1))
        if len(parts) > 1:
            yield from parts
        elif trace.band.length > _SHORTEST * trace.band.thickness:
            yield trace


def trace_lines(outputs: Floats) -> list[Trace]:
    """Return the lines in the network's outputs, which are by channel, row and column, in the pixels of its input."""
    _, rows, columns = outputs.shape
    # The four quarters of all cells are laid out as one map, with twice as many rows and columns.
    quarters = outputs[CORES].reshape(2, 2, rows, columns)
    log_odds = quarters.transpose(2, 0, 3, 1).reshape(2 * rows, 2 * columns)
    # This form of the logistic function cannot overflow.
    probabilities = 0.5 + 0.5 * np.tanh(log_odds / 2)
    return list(_traces(probabilities, np.zeros(2, int), outputs, 0))
