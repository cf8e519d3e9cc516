"""This module writes glosses on a synthetic page: in blocks at any angle, round a corner, and between the lines."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from recognizer.array_types import Floats
from recognizer.geometry import axes
from recognizer.layout.line_band import Band
from recognizer.layout.region_kinds import Region
from recognizer.synthesis.manuscript_layout import Leaf, WrittenLine, stamp

_ANGLES = np.radians([-45, -45, -30, 45, 135, -135, 90, -90, 0, 0, 0, 0, 180, -20, 160])


@dataclass(frozen=True)
class GlossStyle:
    """A style says how one page's glosses are written. All but `size` are in heights of the writing."""

    size: float
    """This is the height of the writing, in pixels."""
    reach: float
    """A line extends at most this far to either side of its middle."""
    gap: float
    """Later glosses keep this far from a gloss."""
    most_lines: int


def _free_span(leaf: Leaf, centre: Floats, angle: float, style: GlossStyle) -> tuple[float, float]:
    """Return how far a line through `centre` can run backwards (a negative number) and forwards."""
    reach = style.reach * style.size
    steps = np.arange(-round(reach / 3), round(reach / 3) + 1) * 3.0
    grid = np.stack(np.meshgrid(steps, np.array([-0.35, 0, 0.35]) * style.size), -1) @ axes(angle) + centre
    blocked = steps[leaf.is_taken(grid).any(0)]
    back = blocked[blocked <= 0].max(initial=-reach)
    ahead = blocked[blocked >= 0].min(initial=reach)
    return float(back), float(ahead)


def _write_block(leaf: Leaf, centre: Floats, angle: float, style: GlossStyle, rng: Generator) -> None:
    """Write lines one under another from `centre` on, as far as there is room for them."""
    size = style.size
    supply = leaf.supply if rng.random() < 0.4 else leaf.any_supply()
    pitch = size * rng.uniform(0.66, 1.1)
    tone = rng.uniform(0.55, 1)
    fan = rng.normal(0, 0.03) if rng.random() < 0.3 else 0.0
    first = len(leaf.lines)
    for _ in range(style.most_lines):
        back, ahead = _free_span(leaf, centre, angle, style)
        length = (ahead - back) * rng.uniform(0.92, 1) - 0.2 * size
        if length < 1.3 * size:
            break
        centre = centre + axes(angle)[0] * (back + ahead) / 2
        strip = supply.cut(length, size, rng) * tone
        leaf.write(strip, centre, angle + rng.normal(0, 0.1) * size / length, pitch, Region.MARGIN, first + 1)
        centre = centre + axes(angle)[1] * pitch
        angle += fan * min(1, 6 * size / length)
    leaf.reserve(leaf.lines[first:], size * style.gap)


def write_gloss(leaf: Leaf, style: GlossStyle, rng: Generator) -> None:
    """Write a gloss of one or more lines in a random free place."""
    places = rng.random((20, 2)) * leaf.ink.shape[::-1]
    free = places[~leaf.is_taken(places)]
    if not len(free):
        return
    angle = rng.choice(_ANGLES) + rng.normal(0, rng.choice([0.02, 0.2]))
    centre = free[0]
    step_up = -axes(angle)[1] * style.size / 3
    # A long gloss begins where the free space does, as it would on a crowded page.
    for _ in range(style.most_lines - 1):
        if leaf.is_taken(centre + 3 * step_up):
            break
        centre = centre + step_up
    _write_block(leaf, centre, angle, style, rng)


def write_head_or_foot(leaf: Leaf, size: float, rng: Generator) -> None:
    """Write long, level lines above or below the main text, as a commentary that surrounds it has."""
    width = leaf.ink.shape[1]
    top = rng.uniform(10 + size, max(leaf.top - size, 11 + size))
    if rng.random() < 0.5:
        top = leaf.bottom + size * rng.uniform(0.9, 2)
    centre = np.array([width * rng.uniform(0.4, 0.6), top])
    style = GlossStyle(size, width * rng.uniform(0.35, 0.6) / size, 0.1, int(rng.integers(2, 12)))
    _write_block(leaf, centre, rng.normal(0, 0.015) + (math.pi if rng.random() < 0.15 else 0), style, rng)


def _corner_path(leaf: Leaf, radius: float, inset: float, arms: Floats, signs: Floats) -> Floats:
    """Return points that run along one side of the main text, round its corner, and along the next side."""
    middle = np.array([leaf.left + leaf.right, leaf.top + leaf.bottom]) / 2
    pivot = np.array([leaf.right, leaf.bottom]) - middle - inset
    turns = np.linspace(0, math.pi / 2, 9)
    bend = radius * np.column_stack([np.cos(turns), np.sin(turns)])
    path = np.vstack([bend[0] - (0, arms[1]), bend, bend[-1] - (arms[0], 0)])
    return np.asarray(middle + (pivot + path) * signs)


def write_round_corner(leaf: Leaf, size: float, rng: Generator) -> None:
    """Write a gloss whose lines follow the main text's edge round one of its corners."""
    signs = rng.choice([-1, 1], 2)
    arms = rng.uniform(0.15, 0.8, 2) * (leaf.right - leaf.left, (leaf.bottom - leaf.top) / 2)
    inset = size * rng.uniform(0.5, 3)
    pitch = size * rng.uniform(0.75, 1.1)
    supply = leaf.any_supply()
    step = int(rng.choice([-1, 1]))
    first = len(leaf.lines)
    for number in range(rng.integers(3, 12)):
        path = _corner_path(leaf, 1.4 * inset + size + number * pitch, inset, arms, signs)
        band = Band(path[::step], float(np.clip(1.05 * pitch, 0.85 * size, 1.15 * size))).resampled(25)
        if leaf.is_taken(band.spine).any():
            continue
        strip = supply.cut(band.length, size, rng)
        starts = np.arange(0, strip.shape[1], 8)
        centres = band.at(starts + 5.0)
        directions = band.at(starts + 10.0) - band.at(starts + 0.0)
        for start, centre, (x, y) in zip(starts, centres, directions, strict=True):
            stamp(leaf.ink, strip[:, start : start + 10], centre, math.atan2(y, x))
        leaf.lines.append(WrittenLine(band, Region.MARGIN, first + 1))
    leaf.reserve(leaf.lines[first:], 0.2 * size)


def write_between_lines(leaf: Leaf, rng: Generator) -> None:
    """Write short glosses above words of the main text, if its lines stand far enough apart."""
    size = max(11, leaf.size * 0.5)
    if leaf.pitch < 0.9 * leaf.size + 0.8 * size:
        return
    glossed = [line for line in leaf.lines if line.region is Region.BODY and rng.random() < 0.5]
    for line in glossed:
        length = min(size * rng.uniform(1.5, 6), line.band.length)
        centre = line.band.at(np.array([rng.uniform(length / 2, line.band.length - length / 2)]))[0]
        centre[1] -= 0.45 * leaf.size + 0.4 * size
        strip = leaf.supply.cut(length, size, rng) * rng.uniform(0.5, 1)
        leaf.write(strip, centre, rng.normal(0, 0.04), size, Region.MARGIN, len(leaf.lines) + 1)
