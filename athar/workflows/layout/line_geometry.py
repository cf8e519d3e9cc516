"""This module says where lines lie in relation to points, strokes and each other."""

import math
from collections.abc import Sequence
from functools import lru_cache
from itertools import product

import numpy as np

from athar.domain import LineRecord
from athar.domain.line_names import LineName
from athar.errors import InputError
from recognizer.array_types import Floats
from recognizer.direction import Direction
from recognizer.geometry import Points, axes
from recognizer.layout.line_band import Band
from recognizer.messages import Message

_PARALLEL_COSINE = 0.95
"""Two lines count as parallel if the cosine of the angle between them is above this."""


@lru_cache(maxsize=2048)
def _band_within(polygon: Points, baseline: Points, angle: float) -> Band:
    band = Band.within(polygon, baseline)
    return band if math.cos(band.angle - angle) > 0 else band.flipped()


def band_of(record: LineRecord) -> Band:
    """Return the band that a line covers, turned the way up in which the line was read or is likeliest to be read.

    Raises:
        InputError: The line has no outline.
    """
    line = record.line
    if not line.polygon:
        raise InputError(Message("Line {0} has no outline to change.", LineName.of(line.name)))
    return _band_within(line.polygon, line.baseline, record.angles[0])


def are_parallel(one: Band, other: Band) -> bool:
    """Say whether two lines have about the same slant, whichever way up they stand."""
    return abs(math.cos(one.angle - other.angle)) > _PARALLEL_COSINE


def comes_after(point: Floats, band: Band, direction: Direction) -> bool:
    """Say whether a point comes after a line in reading order: below it, or level with it and further on."""
    rightward, downward = axes(band.angle) @ (point - band.centre)
    if abs(downward) > band.thickness / 2:
        return bool(downward > 0)
    return bool(rightward < 0 if direction is Direction.RTL else rightward > 0)


def distance_across(longer: Band, shorter: Band) -> float:
    """Return how far one band lies above or below the other, measured where they are closest along the line."""
    along, across = axes(longer.angle)
    steps = [one - other for one, other in product(longer.spine, shorter.spine)]
    nearest = min(steps, key=lambda step: abs(step @ along))
    return float(abs(nearest @ across))


def reading_axes(lines: Sequence[LineRecord]) -> Floats:
    """Return the unit vector along which these lines are read, and then the one that leads down to the next line."""
    chords = sum(band.spine[-1] - band.spine[0] for band in map(band_of, lines)) + np.zeros(2)
    rightward, downward = axes(math.atan2(chords[1], chords[0]))
    right_to_left = sum(record.direction is Direction.RTL for record in lines)
    return np.array([-rightward if 2 * right_to_left >= len(lines) else rightward, downward])


def extent(record: LineRecord, axis: Floats) -> tuple[float, float]:
    """Return where the line's spine begins and ends, measured along a unit vector."""
    distances = band_of(record).spine @ axis
    return float(distances.min()), float(distances.max())


def crossings(band: Band, path: Points) -> list[float]:
    """Return how far along a band's spine a path of straight strokes crosses it, in rising order."""
    corners = np.array(path, float)
    spine_steps = np.diff(band.spine, axis=0)[:, None]
    path_steps = np.diff(corners, axis=0)[None]
    apart = corners[None, :-1] - band.spine[:-1, None]

    def cross(first: Floats, second: Floats) -> Floats:
        return np.asarray(first[..., 0] * second[..., 1] - first[..., 1] * second[..., 0])

    with np.errstate(divide="ignore", invalid="ignore"):
        share_of_spine = cross(apart, path_steps) / cross(spine_steps, path_steps)
        share_of_path = cross(apart, spine_steps) / cross(spine_steps, path_steps)
        distances = band.distances[:-1, None] + share_of_spine * np.diff(band.distances)[:, None]
    meets = (share_of_spine >= 0) & (share_of_spine <= 1) & (share_of_path >= 0) & (share_of_path <= 1)
    return sorted(distances[meets].tolist())
