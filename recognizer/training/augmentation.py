"""This module varies the image of a real line at random, as if its scribe had written it again with another pen."""

import cv2
import numpy as np
from numpy.random import Generator

from recognizer.array_types import Pixels
from recognizer.synthesis.photograph_ink import clouds


def _distort(strip: Pixels, rng: Generator) -> Pixels:
    """Return the strip stretched, slanted and smoothly warped."""
    height = len(strip)
    zoom = float(np.exp(rng.normal(0, 0.09)))
    stretch = zoom * float(np.exp(rng.normal(-0.07, 0.14)))
    width = max(8, round(strip.shape[1] * stretch))
    rows = (np.arange(height, dtype=np.float32) - height / 2)[:, None]
    xs = np.arange(width, dtype=np.float32) / stretch + rows * rng.normal(0, 0.15)
    ys = rows / zoom + height * (0.5 + rng.normal(0, 0.025))
    strength = height * rng.uniform(0.005, 0.025)
    xs = xs + strength * 1.3 * clouds(xs.shape, height * rng.uniform(0.25, 0.6), rng)
    ys = ys + strength * clouds(xs.shape, height * rng.uniform(0.25, 0.6), rng)
    ys += height * 0.02 * clouds((1, width), height * 1.5, rng)
    return cv2.remap(strip, xs, ys, cv2.INTER_LINEAR)


def _change_pen(strip: Pixels, rng: Generator) -> Pixels:
    """Return the strip with thicker or thinner strokes."""
    kernel = np.ones(rng.integers(1, 4, 2), np.uint8)
    changed = cv2.dilate(strip, kernel) if rng.random() < 0.55 else cv2.erode(strip, kernel)
    # Thin writing could vanish altogether, so a change that removes too much ink is not used.
    return changed if changed.sum() > 0.65 * strip.sum() else strip


def _fade_words(ink: Pixels, rng: Generator) -> None:
    """Make part of the line paler, as words in red ink are in a grey image."""
    start = rng.integers(ink.shape[1])
    length = round(len(ink) * rng.uniform(1, 4))
    ink[:, start : start + length] *= rng.uniform(0.3, 0.7)


def _damage(ink: Pixels, rng: Generator) -> None:
    """Fade a few patches that are smaller than a letter, so that the network relies on no single stroke."""
    height, width = ink.shape
    for _ in range(rng.poisson(0.5 * width / height)):
        rows = round(height * rng.uniform(0.08, 0.3))
        columns = round(height * rng.uniform(0.04, 0.14))
        top = round(height * rng.uniform(0.25, 0.6))
        left = rng.integers(width)
        ink[top : top + rows, left : left + columns] *= rng.uniform(0, 0.5)


def augment(strip: Pixels, height: int, rng: Generator) -> Pixels:
    """Return a random variation of the strip, `height` rows high. The strip is best given at twice that height."""
    darkest = max(100, float(np.quantile(strip[::4, ::4], 0.99)))
    if rng.random() < 0.6:
        strip = _change_pen(strip, rng)
    strip = _distort(strip, rng)
    size = (max(8, round(strip.shape[1] * height / len(strip))), height)
    ink: Pixels = cv2.resize(strip, size, interpolation=cv2.INTER_AREA).astype(np.float32) / 255
    if rng.random() < 0.35:
        ink = cv2.GaussianBlur(ink, (0, 0), rng.uniform(0.4, 0.9))
    ink **= float(np.exp(rng.normal(0, 0.3)))
    ink *= 1 + 0.2 * rng.random() * clouds(ink.shape, height * rng.uniform(0.15, 1.5), rng)
    if rng.random() < 0.12:
        _fade_words(ink, rng)
    if rng.random() < 0.3:
        _damage(ink, rng)
    if rng.random() < 0.25:
        ink = np.maximum(ink, cv2.blur(ink[::-1, ::-1], (3, 3)) * rng.uniform(0.1, 0.35))
    ink += 0.08 * rng.random() ** 2 * clouds(ink.shape, rng.uniform(1, 3), rng)
    darkest_now = max(0.3, float(np.quantile(ink[::2, ::2], 0.99)))
    return cv2.convertScaleAbs(np.maximum(ink, 0), alpha=darkest / darkest_now)
