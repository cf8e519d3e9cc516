"""This module fits the ends of the main text's lines to their ink.

The line network may stop in the middle of a long stroke, as that of a basmala, or go on past the end of a heading.
"""

from collections.abc import Sequence

import numpy as np

from recognizer.array_types import Floats
from recognizer.geometry import axes
from recognizer.layout.line_band import Band
from recognizer.regions.page_maps import PageMaps

# The ink is sampled this many times in each thickness along a line, and at these shares of a thickness across it.
_SAMPLES = 10
_ACROSS = np.linspace(-0.35, 0.35, 15)
# A stroke has at least the first share of the line's darkness, and blank paper less than the second.
_STROKE = 0.45
_BLANK = 0.25
# The following lengths are in thicknesses. An end follows only a long stroke, and keeps a margin from the ink.
_LONG_STROKE = 1.0
_MARGIN = 0.3


def _darkness_along(band: Band, start: Floats, step: Floats, count: int, maps: PageMaps) -> Floats:
    """Return the darkest ink across a band at each of `count` steps from a point, as a share of the band's own ink."""
    _, down = axes(band.angle)
    points = start + np.arange(count)[:, None, None] * step + _ACROSS[:, None] * down * band.thickness
    darkness = maps.darkness_at(points.reshape(-1, 2)).reshape(count, -1)
    return np.asarray(darkness.max(1) / max(maps.ink(band), 0.1))


def _stroke_beyond(band: Band, others: Floats, maps: PageMaps) -> float:
    """Return how far an unbroken stroke goes on past the band's last point, within the text's own column.

    `others` are points on the other lines of the main text.
    """
    line_axes = axes(band.angle)
    along, across = ((others - band.spine[-1]) @ line_axes.T / band.thickness).T
    room = along[np.abs(across) < 3].max(initial=0)
    in_row = along[(np.abs(across) < 0.5) & (along > -_MARGIN)]
    room = min(room, in_row.min(initial=np.inf) - _MARGIN)
    if room < _LONG_STROKE:
        return 0.0
    step = line_axes[0] * band.thickness / _SAMPLES
    is_stroke = _darkness_along(band, band.spine[-1], step, int(room * _SAMPLES), maps) > _STROKE
    return float(np.argmin([*is_stroke, False]) / _SAMPLES)


def _blank_before(band: Band, maps: PageMaps) -> float:
    """Return how far the band's last point is from its last ink. A band with no ink in that half keeps its length."""
    direction = band.spine[-2] - band.spine[-1]
    step = direction / max(np.hypot(*direction), 1e-9) * band.thickness / _SAMPLES
    count = 1 + int(min(band.length / band.thickness / 2, 4) * _SAMPLES)
    return float(np.argmax(_darkness_along(band, band.spine[-1], step, count, maps) > _BLANK) / _SAMPLES)


def _with_last_end_fitted(band: Band, others: Floats, maps: PageMaps) -> Band:
    stroke = _stroke_beyond(band, others, maps)
    move = stroke + _MARGIN if stroke > _LONG_STROKE else _MARGIN - _blank_before(band, maps)
    if abs(move) <= _MARGIN:
        return band
    return band.with_end_moved(True, axes(band.angle)[0] * move * band.thickness)


def fitted_to_ink(body: Sequence[Band], maps: PageMaps) -> list[Band]:
    """Return the lines of the main text, lengthened along a stroke that goes on, and without long blank ends."""
    points = [band.resampled(12).spine for band in body]
    fitted = []
    for index, band in enumerate(body):
        others = np.reshape(points[:index] + points[index + 1 :], (-1, 2))
        right_fitted = _with_last_end_fitted(band, others, maps)
        turned = right_fitted.flipped()
        left_fitted = _with_last_end_fitted(turned, others, maps)
        fitted.append(right_fitted if left_fitted is turned else left_fitted.flipped())
    return fitted
