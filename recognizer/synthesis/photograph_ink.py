"""This module makes clean ink look like a photograph of ink on old paper."""

import cv2
import numpy as np
from numpy.random import Generator

from recognizer.array_types import Pixels


def clouds(shape: tuple[int, ...], grain: float, rng: Generator) -> Pixels:
    """Return smooth noise of about unit strength, whose features are `grain` pixels across."""
    coarse = rng.standard_normal((int(shape[0] / grain) + 2, int(shape[1] / grain) + 2), np.float32)
    return cv2.resize(coarse, (shape[1], shape[0]))


def photograph(ink: Pixels, alif: float, wear: float, rng: Generator) -> Pixels:
    """Return an 8-bit grey image of `ink` on paper, with fading, show-through, blur and noise.

    `alif` is the height of the writing in pixels. `wear` runs from 0, which is new and sharp, to 1.
    """
    fading = 0.3 * wear * rng.random() * clouds(ink.shape, alif * rng.uniform(0.25, 3), rng)
    dark = ink * np.clip(0.9 + fading, 0.3, 1)
    if rng.random() < 0.4 * wear:
        verso = np.roll(ink[:, ::-1], rng.integers(len(ink)), axis=0)
        blur = max(2, round(alif * rng.uniform(0.06, 0.25)))
        dark = np.maximum(dark, cv2.blur(verso, (blur, blur)) * rng.uniform(0.08, 0.33))
    paper = 1 + 0.07 * wear * rng.random() * clouds(ink.shape, alif * rng.uniform(0.3, 3), rng)
    grey = paper * (1 - dark * (1 - 0.55 * wear * rng.random()))
    grey = cv2.GaussianBlur(grey, (0, 0), 0.3 + alif * 0.035 * wear * rng.random())
    grey += 0.05 * wear * rng.random() ** 2 * clouds(ink.shape, rng.uniform(1.5, 3), rng)
    return np.asarray(cv2.convertScaleAbs(np.maximum(grey, 0), alpha=rng.uniform(235 - 70 * wear, 240)))
