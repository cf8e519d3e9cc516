"""This module decides which of the lines that the network saw only faintly are writing, by the company that they keep.

A faint find on its own or among the main text is usually a stain or a row of vowels. Among glosses it is one more,
and just under the text it may be the catchword.
"""

from collections.abc import Mapping, Sequence

import numpy as np

from recognizer.geometry import axes
from recognizer.layout.line_band import Band
from recognizer.layout.region_kinds import Region

# These distances between the middles of two lines are in thicknesses. A line that is nearer lies on the same ink.
_LEAST_DISTANCE = 0.55
_FURTHEST_COMPANION = 2.0
_LOWEST_CATCHWORD = 4.5


def _least_distance(band: Band, others: Sequence[Band]) -> float:
    """Return how many of its own thicknesses the nearest of the other lines is from the band's centre."""
    centres = np.reshape([other.centre for other in others], (-1, 2))
    reaches = np.array([other.length / 2 + _FURTHEST_COMPANION * other.thickness for other in others])
    near = np.flatnonzero(np.hypot(*(centres - band.centre).T) < reaches).tolist()
    return min((others[index].distance_to(band.centre) / others[index].thickness for index in near), default=np.inf)


def _is_just_under(band: Band, body: Sequence[Band]) -> bool:
    """Say whether a line lies a little below the whole of the main text."""
    if not body:
        return False
    longest = max(body, key=lambda line: line.length)
    _, down = axes(longest.angle)
    drop = min((band.centre - line.centre) @ down for line in body) / longest.thickness
    return bool(_LEAST_DISTANCE < drop < _LOWEST_CATCHWORD)


def likely_writing(faint: Sequence[Band], sure: Mapping[Band, Region]) -> list[Band]:
    """Return those faint lines that lie beside a gloss or where a catchword would, and not on any of the sure lines."""
    glosses = [band for band, region in sure.items() if region is Region.MARGIN]
    body = [band for band, region in sure.items() if region is Region.BODY]
    found = []
    for band in faint:
        is_well_placed = _least_distance(band, glosses) < _FURTHEST_COMPANION or _is_just_under(band, body)
        if is_well_placed and _least_distance(band, list(sure)) > _LEAST_DISTANCE:
            found.append(band)
    return found
