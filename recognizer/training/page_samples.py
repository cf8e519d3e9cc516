"""This module supplies the line finder's training samples: square pieces of pages, with the expected outputs."""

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
from recognizer.layout.region_kinds import Region
from recognizer.synthesis.filler_writing import InkSupply
from recognizer.synthesis.manuscript_photographs import photograph_page
from recognizer.synthesis.photograph_ink import clouds

SIDE = 352
"""A piece is a square with sides of this many pixels."""
STORED_SIDE = 1900
"""Real pages are reduced until their longer side has at most this many pixels."""

# A piece is scaled so that a line chosen from the page has a thickness in this range, in pixels.
_THICKNESSES = (14, 70)
# The background counts only this much on a page where some lines may not be marked.
_UNMARKED_WEIGHT = 0.4
_SYNTHETIC_PAGES = 2200


@dataclass(frozen=True, eq=False)
class MarkedPage:
    """A marked page is a grey image together with a band for each of its lines."""

    pixels: Pixels
    bands: Sequence[Band]
    upright: bool = True
    """Each band's angle shows which way up its line stands."""
    complete: bool = True
    """Every line is marked, those in the margins too."""
    regions: Sequence[Region] = ()
    """This is the region of each band, if that is known."""
    fold: float | None = None
    """If the image shows an opening, its fold lies at this share of the width."""

    @cached_property
    def cores(self) -> list[Band]:
        """Return the bands shortened at both ends, to the length that the network should mark."""
        return [band.lengthened(-min(CORE_INSET * band.thickness, 0.35 * band.length)) for band in self.bands]

    @cached_property
    def spines(self) -> Floats:
        """Return five points of each band's spine, in one array."""
        return np.reshape([band.resampled(5).spine for band in self.bands], (-1, 5, 2))


@dataclass(frozen=True)
class Piece:
    """A piece is one training sample: a square image, and what the network should give for it."""

    image: Floats
    cores: Floats
    """This mask of the lines' cores has half the resolution of the image."""
    weights: Floats
    """These say how much each pixel of `cores` counts in the loss."""
    cells: Floats
    """These eight planes have a value for each cell.

    Five are the thickness, axis and way that the network should give, as `recognizer.layout.network` describes them.
    The last three say how much the thickness, the axis and the way count in the loss.
    """


class Pages(Protocol):
    """A source of pages returns a random page each time that it is asked."""

    def page(self, rng: Generator) -> MarkedPage: ...


class RealPages:
    """This source chooses among pages whose lines a person has marked."""

    def __init__(self, pages: Sequence[MarkedPage]) -> None:
        self._pages = pages

    def page(self, rng: Generator) -> MarkedPage:
        return self._pages[int(rng.integers(len(self._pages)))]


class SyntheticPages:
    """This source generates pages. It keeps each one, because that takes far longer than cutting a piece."""

    def __init__(self, supplies: Sequence[InkSupply], seed: int) -> None:
        self._supplies = supplies
        self._seed = seed
        self._made: dict[int, MarkedPage] = {}

    def page(self, rng: Generator) -> MarkedPage:
        number = int(rng.integers(_SYNTHETIC_PAGES))
        if number not in self._made:
            made = photograph_page(self._supplies, np.random.default_rng([self._seed, number]), odd=0.15)
            lines = [line for leaf in made.leaves for line in leaf]
            bands = [line.band for line in lines]
            regions = [line.region for line in lines]
            self._made[number] = MarkedPage(made.pixels, bands, regions=regions, fold=made.fold)
        return self._made[number]


def _random_view(page: MarkedPage, rng: Generator) -> Floats:
    """Return an affine matrix from the page to a random piece, which often lies around the end of a line."""
    centre = (0.08 + 0.84 * rng.beta(0.6, 0.6, 2)) * page.pixels.shape[::-1]
    scale = 1050 / max(page.pixels.shape) * math.exp(rng.normal(0.12, 0.25))
    if page.bands:
        candidates = [page.bands[int(index)] for index in rng.integers(len(page.bands), size=2)]
        band = min(candidates, key=lambda candidate: candidate.length)
        scale = float(np.clip(scale * band.thickness, *_THICKNESSES)) / band.thickness
        if rng.random() < 0.55:
            centre = band.spine[rng.choice([0, -1])] + rng.normal(0, 0.2 * SIDE / scale, 2)
    angle = rng.normal(0, 0.04) if rng.random() < 0.72 else rng.uniform(-math.pi, math.pi)
    linear = axes(angle) @ np.array([[math.exp(rng.normal(0, 0.1)), rng.normal(0, 0.05)], [0, 1]]) * scale
    # Where no way up is taught, a mirror image is one more layout to learn from.
    if not page.upright and rng.random() < 0.3:
        linear = linear * (-1, 1)
    return np.column_stack([linear, SIDE / 2 - linear @ centre])


def _augmented_image(page: Pixels, view: Floats, rng: Generator) -> Floats:
    """Return the network's input for a view of the page, with random changes of pen, blur, light and noise."""
    # The page is sampled twice as finely and then averaged, as a whole page is when it is reduced.
    fine = view * 2 + [[0, 0, 0.5], [0, 0, 0.5]]
    grey = cv2.warpAffine(page, fine, (2 * SIDE, 2 * SIDE), borderMode=cv2.BORDER_REPLICATE)
    pen = rng.random()
    if pen < 0.17:
        grey = cv2.erode(grey, np.ones((2, 2), np.uint8))
    elif pen < 0.25:
        grey = cv2.dilate(grey, np.ones((2, 2), np.uint8))
    tone: Pixels = cv2.resize(grey, (SIDE, SIDE), interpolation=cv2.INTER_AREA).astype(np.float32) / 255
    if rng.random() < 0.25:
        tone = cv2.GaussianBlur(tone, (0, 0), rng.uniform(0.4, 1))
    if rng.random() < 0.3:
        tone += (float(tone.mean()) - tone) * rng.uniform(0, 0.6)
    tone = tone ** math.exp(rng.normal(0, 0.3)) * rng.uniform(0.5, 1)
    if rng.random() < 0.08:
        shadow = np.clip(clouds(tone.shape, 400, rng) * rng.uniform(3, 30), 0, 1)
        tone *= 1 - rng.uniform(0.2, 0.6) * shadow
    tone += 0.03 * rng.random() ** 2 * clouds(tone.shape, rng.uniform(1, 3), rng)
    return prepare(cv2.convertScaleAbs(np.maximum(tone, 0), alpha=255))


def _fill(plane: Pixels, ring: Floats, value: float) -> None:
    """Fill a polygon, given in the piece's pixels, on a plane that may have a lower resolution."""
    step = SIDE / len(plane)
    cv2.fillPoly(plane, [np.rint(((ring + 0.5) / step - 0.5) * 16).astype(np.int32)], (value,), shift=4)


def _cell_values(page: MarkedPage, whole: Band, core: Band) -> Floats:
    """Return the eight values of `Piece.cells` for the cells of one line."""
    thickness = math.log(core.thickness / USUAL_THICKNESS)
    axis = (math.cos(2 * core.angle), math.sin(2 * core.angle))
    way = (math.cos(core.angle), math.sin(core.angle))
    # The hand-drawn outline of a short line does not show along which axis it runs.
    is_axis_known = page.upright or whole.length > 2 * whole.thickness
    return np.array([thickness, *axis, *way, 1, is_axis_known, page.upright])


def _straight_parts(core: Band) -> list[Band]:
    """Return the band itself or, if it turns a corner, each of its segments."""
    if core.length < 1.02 * math.dist(core.spine[0], core.spine[-1]):
        return [core]
    return [Band(core.spine[index : index + 2], core.thickness) for index in range(len(core.spine) - 1)]


def cut_piece(page: MarkedPage, rng: Generator) -> Piece:
    """Return a random piece of the page, with the outputs that the network should give for it."""
    view = _random_view(page, rng)
    cores, emphasis = np.zeros((2, SIDE, SIDE), np.float32)
    owners = np.zeros((SIDE // CELL, SIDE // CELL), np.float32)
    # Each cell of `owners` holds the row of `table` that describes its line. Row 0 stands for no line.
    table: list[Floats] = [np.zeros(8)]
    ends: list[tuple[Floats, float]] = []
    spines = page.spines @ view[:, :2].T + view[:, 2]
    in_view = (spines.max(1) > -50).all(1) & (spines.min(1) < SIDE + 50).all(1)
    for index in np.flatnonzero(in_view).tolist():
        whole = page.bands[index]
        core = page.cores[index].transformed(view)
        # Filling takes in the pixels on the outline too, which would thicken a thin core by a third.
        _fill(cores, core.ring(max(0.1, CORE_SHARE - 1 / core.thickness)), 1)
        # Short lines and line ends get more weight: a catchword has a twentieth of a line's pixels but matters as much.
        weight = min(3, 1 + 4 * whole.thickness / whole.length)
        _fill(emphasis, core.lengthened(0.8 * core.thickness).ring(1.3), weight)
        ends.extend((end, core.thickness) for end in core.lengthened(0.5 * core.thickness).spine[[0, -1]])
        for part in _straight_parts(core):
            _fill(owners, part.ring(0.5), len(table))
            table.append(_cell_values(page, whole, part))
    for end, thickness in ends:
        cv2.circle(emphasis, np.rint(end).astype(int).tolist(), round(0.4 * thickness), (2.5,), -1)
    half = (SIDE // 2, SIDE // 2)
    weights = np.maximum(2 * cv2.resize(emphasis, half), np.float32(1 if page.complete else _UNMARKED_WEIGHT))
    cells = np.array(table, np.float32)[owners.astype(int)].transpose(2, 0, 1)
    image = _augmented_image(page.pixels, view, rng)
    return Piece(image, cv2.resize(cores, half, interpolation=cv2.INTER_AREA), weights, cells)
