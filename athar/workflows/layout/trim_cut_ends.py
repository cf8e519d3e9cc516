"""This module shortens the pieces of a cut line to their writing, without the gutter and any rule drawn down it."""

import cv2
import numpy as np

from recognizer.array_types import Floats, Pixels
from recognizer.layout.line_band import Band

_SAMPLES_TO_A_THICKNESS = 40
_LEAST_CONTRAST = 20
_RULE_LENGTH = 1.45
"""Ink that runs without a break for this many thicknesses, through a line and into the next, is a rule."""
_ROOM = 0.2
"""This many thicknesses of paper are left beside the writing."""


def writing_along(pixels: Pixels, band: Band) -> Floats:
    """Return the distances along a band at which it has ink, other than that of a rule across it."""
    samples = _SAMPLES_TO_A_THICKNESS
    fine = band.resampled(int(np.clip(band.length / band.thickness * samples, 2, 30_000)))
    offsets = np.linspace(-band.thickness, band.thickness, 2 * samples)
    grid = fine.spine + fine.downs * offsets[:, None, None]
    strip = cv2.remap(pixels, grid.astype(np.float32), None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    darkness = np.median(strip) - strip
    # The threshold is low, so that faded and red writing counts as ink.
    ink = (darkness > max(_LEAST_CONTRAST, 0.2 * darkness.max())).astype(np.uint8)
    # A rule need not be quite at a right angle to the line.
    widened = cv2.dilate(ink, np.ones((1, 5), np.uint8))
    length = round(_RULE_LENGTH * samples)
    is_rule = widened[:length].all(0) | widened[-length:].all(0)
    near_rule = cv2.dilate(np.array([is_rule], np.uint8), np.ones((1, 7), np.uint8))[0] > 0
    middle = ink[round(0.65 * samples) : round(1.35 * samples)]
    return np.asarray(fine.distances[(middle.sum(0) > 1) & ~near_rule])


def trimmed(band: Band, start: float, end: float, writing: Floats) -> tuple[float, float]:
    """Return a stretch of a band with each cut end moved up to the writing. The band's own ends stay."""
    inside = writing[(writing >= start) & (writing <= end)]
    if not inside.size:
        return start, end
    room = _ROOM * band.thickness
    new_start = max(start, float(inside.min()) - room) if start > 0 else start
    new_end = min(end, float(inside.max()) + room) if end < band.length else end
    return (new_start, new_end) if new_end - new_start > band.thickness / 2 else (start, end)
