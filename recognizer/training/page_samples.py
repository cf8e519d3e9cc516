"""What the line finder learns from: pieces of real and synthetic pages, with the outputs that it should give."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

import cv2
import numpy as np
from numpy.random import Generator

from recognizer.array_types import Floats, Pixels
from recognizer.geometry import axes
from recognizer.layout.line_band import Band
from recognizer.layout.network import CELL, CORE_INSET, CORE_SHARE, USUAL_THICKNESS, prepare
from recognizer.synthesis.ink_strips import InkSupply
from recognizer.synthesis.manuscript_photographs import photograph_page
from recognizer.synthesis.paper_texture import clouds

SIDE = 352
"""Of the square pieces."""
STORED_SIDE = 1300
"""Real pages are kept with their longer side this long."""

_THICKNESSES = (11, 75)
_UNMARKED_WEIGHT = 0.4
_SYNTHETIC_PAGES = 1800


@dataclass(frozen=True, eq=False)
class MarkedPage:
    pixels: Pixels
    bands: Sequence[Band]
    upright: bool = True
    """Each band runs the right way."""
    complete: bool = True
    """Every line is marked, those in the margins too."""

    @cached_property
    def cores(self) -> list[Band]:
        return [band.lengthened(-min(CORE_INSET * band.thickness, 0.35 * band.length)) for band in self.bands]


@dataclass(frozen=True)
class Piece:
    image: Floats
    cores: Floats
    weights: Floats
    """How much each pixel of `cores` counts."""
    cells: Floats
    """By cell: the thickness, axis and way that the network should give, then how much each of the three counts."""


class Pages(Protocol):
    def page(self, rng: Generator) -> MarkedPage: ...


class RealPages:
    def __init__(self, pages: Sequence[MarkedPage]) -> None:
        self._pages = pages

    def page(self, rng: Generator) -> MarkedPage:
        return self._pages[int(rng.integers(len(self._pages)))]


class SyntheticPages:
    """A page takes far longer to make than to cut a piece from, so each is made once and kept."""

    def __init__(self, stocks: Sequence[InkSupply], seed: int) -> None:
        self._stocks, self._seed = stocks, seed
        self._made: dict[int, MarkedPage] = {}

    def page(self, rng: Generator) -> MarkedPage:
        if (number := int(rng.integers(_SYNTHETIC_PAGES))) not in self._made:
            made = photograph_page(self._stocks, np.random.default_rng([self._seed, number]), odd=0.15)
            self._made[number] = MarkedPage(made.pixels, [line.band for leaf in made.leaves for line in leaf])
        return self._made[number]


def _view(page: MarkedPage, rng: Generator) -> Floats:
    """An affine matrix from the page to a piece of it, more often than not around the end of some line."""
    centre = (0.08 + 0.84 * rng.beta(0.6, 0.6, 2)) * page.pixels.shape[::-1]
    scale = 1050 / max(page.pixels.shape) * math.exp(rng.normal(0, 0.22))
    if page.bands:
        band = min((page.bands[int(index)] for index in rng.integers(len(page.bands), size=2)), key=lambda b: b.length)
        scale = float(np.clip(scale * band.thickness, *_THICKNESSES)) / band.thickness
        if rng.random() < 0.55:
            centre = band.spine[rng.choice([0, -1])] + rng.normal(0, 0.2 * SIDE / scale, 2)
    angle = rng.normal(0, 0.04) if rng.random() < 0.72 else rng.uniform(-math.pi, math.pi)
    linear = axes(angle) @ np.array([[math.exp(rng.normal(0, 0.1)), rng.normal(0, 0.05)], [0, 1]]) * scale
    return np.column_stack([linear, SIDE / 2 - linear @ centre])


def _image(page: Pixels, view: Floats, rng: Generator) -> Floats:
    # Sampled twice as finely and then averaged, as a whole page is when it is reduced.
    fine = view * 2 + [[0, 0, 0.5], [0, 0, 0.5]]
    grey = cv2.warpAffine(page, fine, (2 * SIDE, 2 * SIDE), borderMode=cv2.BORDER_REPLICATE)
    if (pen := rng.random()) < 0.25:
        grey = (cv2.erode if pen < 0.17 else cv2.dilate)(grey, np.ones((2, 2), np.uint8))
    tone: Pixels = cv2.resize(grey, (SIDE, SIDE), interpolation=cv2.INTER_AREA).astype(np.float32) / 255
    if rng.random() < 0.25:
        tone = cv2.GaussianBlur(tone, (0, 0), rng.uniform(0.4, 1))
    tone = tone ** math.exp(rng.normal(0, 0.3)) * rng.uniform(0.5, 1)
    tone += 0.03 * rng.random() ** 2 * clouds(tone.shape, rng.uniform(1, 3), rng)
    return prepare(cv2.convertScaleAbs(np.maximum(tone, 0), alpha=255))


def _fill(plane: Pixels, ring: Floats, value: float) -> None:
    step = SIDE / len(plane)
    cv2.fillPoly(plane, [np.rint(((ring + 0.5) / step - 0.5) * 16).astype(np.int32)], (value,), shift=4)


def cut_piece(page: MarkedPage, rng: Generator) -> Piece:
    view = _view(page, rng)
    cores, near = np.zeros((2, SIDE, SIDE), np.float32)
    owners = np.zeros((SIDE // CELL, SIDE // CELL), np.float32)
    table, ends = [np.zeros(8)], list[tuple[Floats, float]]()
    for whole, shortened in zip(page.bands, page.cores, strict=True):
        spine = whole.spine @ view[:, :2].T + view[:, 2]
        if (spine.max(0) < -50).any() or (spine.min(0) > SIDE + 50).any():
            continue
        core = shortened.transformed(view)
        # Filling takes in the pixels on the outline too, which would thicken a thin core by a third.
        _fill(cores, core.ring(max(0.1, CORE_SHARE - 1 / core.thickness)), 1)
        # A catchword has a twentieth of a line's pixels and matters as much, and so does the place where a line ends.
        _fill(near, core.lengthened(0.8 * core.thickness).ring(1.3), min(3, 1 + 4 * whole.thickness / whole.length))
        ends.extend((end, core.thickness) for end in core.lengthened(0.5 * core.thickness).spine[[0, -1]])
        _fill(owners, core.ring(0.5), len(table))
        # A short line drawn by hand does not show which way it runs.
        sure = page.upright or whole.length > 2 * whole.thickness
        turns = [f(times * core.angle) for times in (2, 1) for f in (math.cos, math.sin)]
        table.append(np.array([math.log(core.thickness / USUAL_THICKNESS), *turns, 1, sure, page.upright]))
    for end, thickness in ends:
        cv2.circle(near, np.rint(end).astype(int).tolist(), round(0.4 * thickness), (2.5,), -1)
    half = (SIDE // 2, SIDE // 2)
    weights = np.maximum(2 * cv2.resize(near, half), np.float32(1 if page.complete else _UNMARKED_WEIGHT))
    cells = np.array(table, np.float32)[owners.astype(int)].transpose(2, 0, 1)
    return Piece(_image(page.pixels, view, rng), cv2.resize(cores, half, interpolation=cv2.INTER_AREA), weights, cells)
