"""This module writes given lines on a framed page in one hand, as the sample project needs them."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from recognizer.array_types import Pixels
from recognizer.direction import Direction
from recognizer.geometry import Points, box
from recognizer.synthesis.handwriting import Hand, write
from recognizer.synthesis.photograph_ink import photograph

_SIZE = (1700, 1250)
_MARGIN = 150
_ALIF = 50
_PARCHMENT = np.array([1.0, 0.93, 0.79])


@dataclass(frozen=True)
class SyntheticPage:
    """A synthetic page is an image together with the outline and the baseline of each line."""

    pixels: Pixels
    """The image is in RGB."""
    polygons: tuple[Points, ...]
    baselines: tuple[Points, ...]


def write_page(lines: Sequence[str], hand: Hand, wear: float, rng: Generator) -> SyntheticPage:
    """Return a page with these lines. Those that nearly fill its width are justified, and the rest centred."""
    height, width = _SIZE
    measure = width - 2 * _MARGIN
    pitch = (height - 2 * _MARGIN) // len(lines)
    page = np.zeros(_SIZE, np.float32)
    polygons = []
    baselines = []
    for number, text in enumerate(lines):
        ink, baseline = write(text, Direction.RTL, hand, _ALIF, rng)
        if ink.shape[1] > 0.7 * measure:
            ink = cv2.resize(ink, (measure, len(ink)))
        left = (width - ink.shape[1]) // 2
        right = left + ink.shape[1]
        baseline_row = _MARGIN + round((number + 0.62) * pitch)
        top = baseline_row - baseline
        area = page[top : top + len(ink), left:right]
        np.maximum(area, ink, out=area)
        polygons.append(box(left, baseline_row - round(1.45 * _ALIF), right, baseline_row + round(0.85 * _ALIF)))
        baselines.append(((left, baseline_row), (right, baseline_row)))
    for inset in (_MARGIN - 30, _MARGIN - 40):
        cv2.rectangle(page, (inset, inset), (width - inset, height - inset), (0.55,), 2)
    grey = photograph(page, _ALIF, wear, rng)
    return SyntheticPage((grey[..., None] * _PARCHMENT).astype(np.uint8), tuple(polygons), tuple(baselines))
