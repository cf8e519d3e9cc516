"""This module generates photographs of manuscript pages, with the place, region and orientation of every line."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.random import Generator

from recognizer.array_types import Pixels
from recognizer.synthesis import stains_and_stamps
from recognizer.synthesis.filler_writing import InkSupply
from recognizer.synthesis.manuscript_glosses import (
    GlossStyle,
    write_between_lines,
    write_gloss,
    write_head_or_foot,
    write_round_corner,
)
from recognizer.synthesis.manuscript_layout import Leaf, WrittenLine

_HEIGHT = 1000


@dataclass(frozen=True)
class Photograph:
    """A photograph is a synthetic image of one page or two facing pages, together with their lines."""

    pixels: Pixels
    """The image is grey."""
    leaves: tuple[tuple[WrittenLine, ...], ...]
    """This holds the lines of each page in the image, beginning with the right-hand page."""
    fold: float | None
    """The fold between two pages lies at this share of the image's width."""


def _crowd_margins(leaf: Leaf, rng: Generator) -> None:
    """Fill the margins with long glosses, which may be nearly as large as the main text and touch it."""
    size = float(np.clip(leaf.size * rng.uniform(0.5, 0.95), 13, 36))
    if rng.random() < 0.3:
        write_round_corner(leaf, size, rng)
    for _ in range(rng.integers(4)):
        write_head_or_foot(leaf, size, rng)
    for _ in range(rng.choice([4, 12, 40])):
        style = GlossStyle(size * rng.uniform(0.9, 1.1), rng.uniform(2, 10), rng.uniform(0, 0.5), 25)
        write_gloss(leaf, style, rng)


def _write_usual_page(leaf: Leaf, rng: Generator) -> None:
    """Write a main text, and sometimes a frame, a catchword and glosses."""
    leaf.write_body()
    if leaf.gutters or rng.random() < 0.3:
        stains_and_stamps.rule(leaf, rng)
    if rng.random() < 0.55:
        leaf.write_catchword()
    if rng.random() < 0.5:
        write_between_lines(leaf, rng)
    if rng.random() < 0.35:
        _crowd_margins(leaf, rng)
    size = float(np.clip(leaf.size * rng.uniform(0.45, 0.85), 13, 40))
    for _ in range(rng.choice([0, 2, 5, 12, 30], p=[0.35, 0.25, 0.2, 0.12, 0.08])):
        line_count = int(rng.choice([1, 1, 2, 3, 5, 8, 14]))
        style = GlossStyle(size * rng.uniform(0.9, 1.1), rng.uniform(1, 8), rng.uniform(0.2, 1.2), line_count)
        write_gloss(leaf, style, rng)


def _write_scattered_notes(leaf: Leaf, rng: Generator) -> None:
    """Fill the page with notes, and no main text."""
    gap = rng.uniform(0, 0.8)
    size = min(leaf.size, rng.uniform(16, 60))
    for _ in range(rng.integers(3, 90)):
        line_count = int(rng.choice([1, 2, 3, 5, 8, 14]))
        write_gloss(leaf, GlossStyle(size * rng.uniform(0.8, 1.2), rng.uniform(1, 7), gap, line_count), rng)


def photograph_page(supplies: Sequence[InkSupply], rng: Generator, *, odd: float = 0.0) -> Photograph:
    """Return a photograph of one page or, one time in six, of two facing pages.

    The share `odd` of the photographs are blank or have nothing but scattered notes.
    """
    width = round(_HEIGHT * rng.uniform(0.58, 0.8))
    kind = rng.random()
    page_count = 2 if rng.random() < 1 / 6 else 1
    leaves = [Leaf(_HEIGHT, width, supplies, rng) for _ in range(page_count)]
    verso = Leaf(_HEIGHT, width, supplies, rng)
    verso.write_body()
    for leaf in leaves:
        if kind >= odd:
            _write_usual_page(leaf, rng)
        elif kind >= odd * 0.2:
            _write_scattered_notes(leaf, rng)
        stains_and_stamps.mark(leaf, rng)
    ink = np.hstack([leaf.ink for leaf in reversed(leaves)])
    paper = stains_and_stamps.age(ink, np.tile(verso.ink, len(leaves)), rng)
    if page_count == 2:
        # The fold between the two pages lies in shadow.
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
    fold = (left + width) / pixels.shape[1] if page_count == 2 else None
    return Photograph(pixels, tuple(lines), fold)
