"""This module alters the photograph of a page as libraries and phones do: with a notice, and with perspective."""

import cv2
import numpy as np
from numpy.random import Generator

from recognizer.array_types import Floats, Pixels
from recognizer.geometry import axes
from recognizer.synthesis.filler_writing import InkSupply
from recognizer.synthesis.manuscript_layout import stamp

Padding = list[tuple[int, int]]


def random_perspective(shape: tuple[int, ...], rng: Generator) -> Floats:
    """Return the matrix of a photograph that was taken askew, in which the page stays within its own frame."""
    corners = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)], float)
    half = np.array(shape[::-1]) / 2
    depths = 1 + corners @ rng.normal(0, (0.07, 0.12)).clip(-0.22, 0.22)
    angle = rng.normal(0, 0.05) if rng.random() < 0.8 else rng.uniform(-0.5, 0.5)
    moved = (corners * half / depths[:, None]) @ axes(angle)
    moved *= rng.uniform(0.85, 1.15) / np.abs(moved / half).max()
    return cv2.getPerspectiveTransform((corners * half + half).astype(np.float32), (moved + half).astype(np.float32))


def with_notice(page: Pixels, supply: InkSupply, rng: Generator) -> tuple[Pixels, Padding]:
    """Return the page with a strip of Arabic text added at one edge, and the rows and columns that were added."""
    turns = int(rng.choice([0, 1, 2, 3], p=[0.6, 0.08, 0.24, 0.08]))
    turned = np.rot90(page, turns)
    length = turned.shape[1]
    size = max(page.shape) * rng.uniform(0.018, 0.042)
    rows = int(rng.choice([1, 1, 1, 2, 3]))
    ink = np.zeros((round(size * (rows + rng.uniform(0.2, 1.6))), length), np.float32)
    for row in range(rows):
        share = rng.uniform(0.25, 0.9)
        x = length * (0.5 + rng.choice([0, 0, -0.45, 0.45]) * (1 - share))
        centre = np.array([x, len(ink) / 2 + (row - (rows - 1) / 2) * size])
        stamp(ink, supply.cut(share * length, size, rng), centre, np.pi if turns == 2 else 0)
    tone = 255 * (1 - 0.95 * ink) * rng.choice([1, 1, 0.8])
    picture = np.rot90(np.vstack([turned, tone.astype(np.uint8)]), -turns)
    added = len(ink)
    paddings = ([(0, added), (0, 0)], [(0, 0), (added, 0)], [(added, 0), (0, 0)], [(0, 0), (0, added)])
    return np.ascontiguousarray(picture), paddings[turns]
