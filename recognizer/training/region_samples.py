"""This module supplies the region network's training samples: the maps of whole pages, with their true regions."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.random import Generator

from recognizer.array_types import Floats, Pixels
from recognizer.layout.finder import LineFinder, darkness_at
from recognizer.layout.line_band import Band
from recognizer.layout.region_kinds import Region
from recognizer.regions.region_maps import AXIS_SINE, BRIGHTNESS, COVER, GRID, INK, SIZE, region_maps
from recognizer.synthesis.filler_writing import InkSupply
from recognizer.synthesis.notices_and_perspective import random_perspective, with_notice
from recognizer.synthesis.photograph_ink import clouds
from recognizer.training.page_samples import MarkedPage

# Maps are kept at this size, so that a part of them still fills the network's grid.
_STORED_SIDE = 176

# Each cell of a page has one of these labels. Writing that the line network finds on an unmarked cell is not the
# manuscript's if the page is completely marked, and is at least not its main text otherwise.
_FOREIGN, _BODY, _MARGIN, _NOT_BODY, _UNKNOWN = range(5)
# For each label, this says which of the network's regions are right.
_RIGHT_REGIONS = np.array([(0, 0, 1), (1, 0, 0), (0, 1, 0), (0, 1, 1), (1, 1, 1)], np.float32)


@dataclass(frozen=True)
class MappedPage:
    """A mapped page has its maps, and a label for each of their cells."""

    maps: Floats
    labels: Pixels
    fold: float | None
    """An opening's fold lies at this share of the width."""


@dataclass(frozen=True)
class RegionSample:
    """A sample has the network's input by kind, row and column, and its targets at half that resolution."""

    maps: Floats
    right_regions: Floats
    weights: Floats


def _label(band: Band, region: Region, page: MarkedPage) -> int:
    """Return the label of a line. Where margins are unmarked, a short line may be a catchword that is called body."""
    if region is not Region.BODY:
        return _MARGIN
    return _BODY if page.complete or band.length > 4 * band.thickness else _UNKNOWN


def _labels(page: MarkedPage) -> Pixels:
    """Return a label for each pixel of a page. The main text covers the glosses between its lines."""
    labels = np.full(page.pixels.shape, _FOREIGN if page.complete else _NOT_BODY, np.uint8)
    lines = [(_label(band, region, page), band) for band, region in zip(page.bands, page.regions, strict=True)]
    for wanted, growth, share in ((_MARGIN, 0.5, 1.8), (_UNKNOWN, 0.3, 1.5), (_BODY, 0.1, 1.0), (_MARGIN, -0.1, 0.6)):
        for label, band in lines:
            if label == wanted:
                ring = band.lengthened(growth * band.thickness).ring(share)
                cv2.fillPoly(labels, [ring.astype(np.int32)], (label,))
    return labels


def map_page(page: MarkedPage, finder: LineFinder, supplies: Sequence[InkSupply], rng: Generator) -> MappedPage:
    """Run the line network on a random photograph of the page, which may be askew or have a library's notice."""
    pixels = page.pixels
    labels = _labels(page)
    fold = page.fold
    if rng.random() < 0.3 and fold is None:
        matrix = random_perspective(pixels.shape, rng)
        table = float(rng.uniform(0, 255))
        pixels = cv2.warpPerspective(pixels, matrix, pixels.shape[::-1], borderValue=(table,))
        labels = cv2.warpPerspective(labels, matrix, labels.shape[::-1], flags=cv2.INTER_NEAREST)
    if supplies and rng.random() < 0.2 and fold is None:
        pixels, padding = with_notice(pixels, supplies[int(rng.integers(len(supplies)))], rng)
        labels = np.pad(labels, padding, constant_values=_FOREIGN)
    thickness = np.quantile([band.thickness for band in page.bands] or [30], 0.3)
    area = np.clip(pixels.size * (rng.uniform(20, 30) / thickness) ** 2, 350_000, 1_200_000)
    darkness = darkness_at(pixels, math.sqrt(area / pixels.size))
    maps = region_maps(finder.run(darkness), pixels, darkness, _STORED_SIDE)
    small_labels = cv2.resize(labels, (2 * _STORED_SIDE, 2 * _STORED_SIDE), interpolation=cv2.INTER_NEAREST_EXACT)
    return MappedPage(maps.astype(np.float16), small_labels, fold)


def _with_facing_sliver(page: MappedPage, rng: Generator) -> MappedPage:
    """Return an opening cut down to one page and a strip of the other, which then does not belong to it."""
    assert page.fold is not None
    fold = round(page.fold * _STORED_SIDE)
    reach = round(_STORED_SIDE * rng.uniform(0.04, 0.25))
    labels = page.labels.copy()
    if rng.random() < 0.5:
        labels[:, 2 * fold :] = _FOREIGN
        start, end = 0, fold + reach
    else:
        labels[:, : 2 * fold] = _FOREIGN
        start, end = fold - reach, _STORED_SIDE
    return replace(page, maps=page.maps[:, start:end], labels=labels[:, 2 * start : 2 * end])


def _random_frame(page: MappedPage, rng: Generator) -> tuple[Floats, Floats]:
    """Return the corners of a random view, as shares of the page. Some views show little but the main text."""
    near = rng.uniform(-0.08, 0.06, 2)
    far = 1 - rng.uniform(-0.08, 0.06, 2)
    body = np.argwhere(page.labels == _BODY)[:, ::-1] / page.labels.shape[::-1]
    if len(body) and rng.random() < 0.25:
        near = body.min(0) - rng.uniform(-0.03, 0.08, 2)
        far = np.maximum(body.max(0) + rng.uniform(-0.03, 0.08, 2), near + 0.3)
    elif rng.random() < 0.15:
        near -= rng.uniform(0, 0.35, 2)
        far += rng.uniform(0, 0.35, 2)
    return near, far


def _view(plane: Floats, near: Floats, far: Floats, side: int, interpolation: int, outside: float) -> Floats:
    """Return the part of a plane between two corners, as a square."""
    size = np.array(plane.shape[1::-1])
    step = (far - near) * size / side
    matrix = np.column_stack([np.diag(step), near * size + step / 2 - 0.5])
    flags = interpolation | cv2.WARP_INVERSE_MAP
    return cv2.warpAffine(plane, matrix, (side, side), flags=flags, borderValue=(outside,))


def region_sample(page: MappedPage, rng: Generator) -> RegionSample:
    """Return a random view of a mapped page, in which the sizes of the writing and the light vary too."""
    if page.fold is not None and rng.random() < 0.4:
        page = _with_facing_sliver(page, rng)
    near, far = _random_frame(page, rng)
    outside = np.zeros(page.maps.shape[2])
    outside[BRIGHTNESS] = rng.uniform(-2, 1)
    planes = zip(page.maps.transpose(2, 0, 1).astype(np.float32, order="C"), outside, strict=True)
    maps = np.stack([_view(plane, near, far, GRID, cv2.INTER_LINEAR, value) for plane, value in planes])
    labels = _view(page.labels, near, far, GRID, cv2.INTER_NEAREST, _UNKNOWN)

    size_change = rng.normal(0, 0.05) + 0.06 * clouds(labels.shape, rng.uniform(8, 90), rng)
    size_change += rng.normal(0, 0.1) * (labels == _MARGIN)
    maps[SIZE] += 3 * size_change * maps[COVER]
    maps[INK] *= math.exp(rng.normal(0, 0.3))
    maps[BRIGHTNESS] += 0.25 * rng.random() * clouds(labels.shape, 70, rng)
    if rng.random() < 0.5:
        maps = maps[..., ::-1]
        maps[AXIS_SINE] *= -1
        labels = labels[:, ::-1]

    # Only writing counts, and each cell of the targets takes the labels of the writing in it.
    writing = np.minimum(maps[COVER], 1) * (labels != _UNKNOWN)
    half = (GRID // 2, GRID // 2)
    weights = cv2.resize(writing, half, interpolation=cv2.INTER_AREA)
    right = cv2.resize(_RIGHT_REGIONS[labels] * writing[..., None], half, interpolation=cv2.INTER_AREA)
    right_regions = right / (weights[..., None] + 1e-6)
    return RegionSample(np.ascontiguousarray(maps), right_regions.transpose(2, 0, 1), weights)
