"""From the network's outputs to bands."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from recognizer.array_types import Floats
from recognizer.geometry import axes
from recognizer.layout.line_band import Band
from recognizer.layout.network import AXIS, CELL, CORE_INSET, CORES, THICKNESS, USUAL_THICKNESS, WAY

# A core that is no single line is traced again at the next of these probabilities, where it may fall apart.
_LEVELS = (0.4, 0.6, 0.75, 0.88)
_LEAST_PEAK = 0.75
_SHORTEST = 0.85


@dataclass(frozen=True)
class Trace:
    band: Band
    way: float
    """How strongly the letters say that the band runs the right way; below zero, that it runs the other."""
    sureness: float
    """The probability that most of its core stays under."""


def _fit(points: Floats, weights: Floats, cells: Floats) -> tuple[Trace, bool]:
    """The line through a core's pixels, and whether they are too scattered to be one line."""
    mean = cells @ weights / weights.sum()
    thickness = USUAL_THICKNESS * math.exp(mean[THICKNESS][0])
    frame = axes(math.atan2(*mean[AXIS][::-1]) / 2)
    along, across = (points @ frame.T).T
    start, span = along.min() - 1, np.ptp(along) + 2
    degree = int(np.clip(span / thickness / 3 + 0.5, 0, 6))
    curve = np.polynomial.Polynomial.fit(along, across, degree, w=weights, domain=(start, start + span))
    stops = np.linspace(start, start + span, 2 + int(span / thickness))
    band = Band(np.column_stack([stops, curve(stops)]) @ frame, thickness).lengthened(CORE_INSET * thickness)
    strays = np.abs(across - curve(along)) > 0.36 * thickness + 1
    askew = mean[AXIS] @ cells[AXIS] < 0.5 * np.hypot(*mean[AXIS]) * np.hypot(*cells[AXIS])
    way = float(mean[WAY] @ frame[0]) * band.length / thickness
    return Trace(band, way, float(np.quantile(weights, 0.6))), (strays | askew).mean() > 0.04


def _traces(cores: Floats, origin: Floats, outputs: Floats, level: int) -> Iterator[Trace]:
    _, labels, stats, _ = cv2.connectedComponentsWithStats((cores > _LEVELS[level]).astype(np.uint8), connectivity=4)
    for label, (left, top, width, height, area) in enumerate(stats[1:].tolist(), 1):
        window = np.s_[top : top + height, left : left + width]
        own = cores[window] * (labels[window] == label)
        if area < 8 or own.max() < _LEAST_PEAK:
            continue
        corner = origin + np.array([left, top])
        rows, columns = np.nonzero(own)
        points = (np.column_stack([columns, rows]) + corner) * 2
        cells = outputs[:, points[:, 1] // CELL, points[:, 0] // CELL]
        trace, scattered = _fit(points + 0.5, own[rows, columns], cells)
        if scattered and level + 1 < len(_LEVELS) and (parts := list(_traces(own, corner, outputs, level + 1)))[1:]:
            yield from parts
        elif trace.band.length > _SHORTEST * trace.band.thickness:
            yield trace


def trace_lines(outputs: Floats) -> list[Trace]:
    """`outputs` is by channel, row and column; the bands are in the pixels of the network's input."""
    _, rows, columns = outputs.shape
    odds = outputs[CORES].reshape(2, 2, rows, columns).transpose(2, 0, 3, 1).reshape(2 * rows, 2 * columns)
    return list(_traces(0.5 + 0.5 * np.tanh(odds / 2), np.zeros(2, int), outputs, 0))
