"""A ruled page in one hand, with each line's outline."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from recognizer.array_types import Pixels
from recognizer.direction import Direction
from recognizer.geometry import Points, box
from recognizer.synthesis.handwriting import Hand, write
from recognizer.synthesis.paper_texture import photograph

_SIZE = (1700, 1250)
_MARGIN = 150
_ALIF = 50
_PARCHMENT = np.array([1.0, 0.93, 0.79])


@dataclass(frozen=True)
class SyntheticPage:
    pixels: Pixels
    """RGB."""
    polygons: tuple[Points, ...]
    baselines: tuple[Points, ...]


def write_page(lines: Sequence[str], hand: Hand, wear: float, rng: Generator) -> SyntheticPage:
    """Lines that nearly fill the measure are stretched to fill it, as a scribe would; others are centred."""
    height, width = _SIZE
    measure, pitch = width - 2 * _MARGIN, (height - 2 * _MARGIN) // len(lines)
    page = np.zeros(_SIZE, np.float32)
    polygons, baselines = [], []
    for number, text in enumerate(lines):
        ink, baseline = write(text, Direction.RTL, hand, _ALIF, rng)
        if ink.shape[1] > 0.7 * measure:
            ink = cv2.resize(ink, (measure, len(ink)))
        left, rule = (width - ink.shape[1]) // 2, _MARGIN + round((number + 0.62) * pitch)
        right, top = left + ink.shape[1], rule - baseline
        area = page[top : top + len(ink), left:right]
        np.maximum(area, ink, out=area)
        polygons.append(box(left, rule - round(1.45 * _ALIF), right, rule + round(0.85 * _ALIF)))
        baselines.append(((left, rule), (right, rule)))
    for inset in (_MARGIN - 30, _MARGIN - 40):
        cv2.rectangle(page, (inset, inset), (width - inset, height - inset), (0.55,), 2)
    grey = photograph(page, _ALIF, wear, rng)
    return SyntheticPage((grey[..., None] * _PARCHMENT).astype(np.uint8), tuple(polygons), tuple(baselines))
