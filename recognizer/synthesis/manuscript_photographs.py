"""Photographs of imaginary manuscripts, with every line's place, region and way up."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.random import Generator

from recognizer.array_types import Pixels
from recognizer.synthesis import stains_and_stamps
from recognizer.synthesis.ink_strips import InkSupply
from recognizer.synthesis.manuscript_layout import Leaf, Written

_HEIGHT = 1000


@dataclass(frozen=True)
class Photograph:
    pixels: Pixels
    """Grey."""
    leaves: tuple[tuple[Written, ...], ...]
    """The lines of each page in it, the right one first."""


def _usual(leaf: Leaf, rng: Generator) -> None:
    leaf.write_body()
    if rng.random() < 0.4:
        stains_and_stamps.rule(leaf, rng)
    if rng.random() < 0.55:
        leaf.write_catchword()
    if rng.random() < 0.5:
        leaf.write_between_lines()
    size = np.clip(leaf.size * rng.uniform(0.45, 0.8), 13, 40)
    for _ in range(rng.choice([0, 2, 5, 12, 40], p=[0.25, 0.2, 0.2, 0.2, 0.15])):
        leaf.write_gloss(size * rng.uniform(0.9, 1.1), rng.uniform(1.5, 9))


def _scattered(leaf: Leaf, rng: Generator) -> None:
    """A page of notes, with no main text."""
    for _ in range(rng.integers(3, 40)):
        leaf.write_gloss(leaf.size * rng.uniform(0.7, 1.1), rng.uniform(1, 8))


def photograph_page(stocks: Sequence[InkSupply], rng: Generator, *, odd: float = 0.0) -> Photograph:
    """A page, or one time in eight an opening. The share `odd` is blank or has nothing but scattered notes."""
    width = round(_HEIGHT * rng.uniform(0.58, 0.8))
    kind = rng.random()
    leaves = [Leaf(_HEIGHT, width, stocks, rng) for _ in range(2 if rng.random() < 1 / 8 else 1)]
    verso = Leaf(_HEIGHT, width, stocks, rng)
    verso.write_body()
    for leaf in leaves:
        if kind >= odd * 0.3:
            (_scattered if kind < odd else _usual)(leaf, rng)
        stains_and_stamps.mark(leaf, rng)
    ink = np.hstack([leaf.ink for leaf in reversed(leaves)])
    paper = stains_and_stamps.age(ink, np.tile(verso.ink, len(leaves)), rng)
    if leaves[1:]:
        paper *= 1 - rng.uniform(0.1, 0.7) * np.exp(-np.abs(np.arange(2 * width) - width) / rng.uniform(2, 14))
    facing = np.roll(paper.mean() * (1 - 0.8 * verso.ink), round(rng.uniform(15, 50) - verso.left), 1)
    picture, (left, top) = stains_and_stamps.mount(paper, facing, rng)
    skew = cv2.getRotationMatrix2D((width / 2, _HEIGHT / 2), rng.normal(0, 1.0), 1)
    grey = cv2.convertScaleAbs(np.maximum(picture, 0), alpha=255)
    pixels = cv2.warpAffine(grey, skew, grey.shape[::-1], flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)
    lines = []
    for leaf, shift in zip(leaves, range(width * (len(leaves) - 1), -1, -width), strict=True):
        matrix = skew @ np.array([[1, 0, left + shift], [0, 1, top], [0, 0, 1]])
        lines.append(tuple(replace(line, band=line.band.transformed(matrix)) for line in leaf.lines))
    return Photograph(pixels, tuple(lines))
