"""This module decides which of the lines that the network saw only faintly are writing, by the company that they keep.

A faint find on its own is usually a stain, and one between the lines of the main text a row of vowels. Among glosses
it is one more gloss, and in a gap of the main text it is a part of that, such as the first word of a basmala.
"""

from collections.abc import Mapping, Sequence

import numpy as np

from recognizer.layout.line_band import Band
from recognizer.layout.region_kinds import Region

# These distances between the middles of two lines are in thicknesses. A line that is nearer lies on the same ink.
_LEAST_DISTANCES = {Region.MARGIN: 0.55, Region.BODY: 0.85}
_FURTHEST_COMPANIONS = {Region.MARGIN: 2.0, Region.BODY: 1.5}


def _least_distance(band: Band, others: Sequence[Band]) -> float:
    """Return how many of its own thicknesses the nearest of the other lines is from the band's centre."""
    centres = np.reshape([other.centre for other in others], (-1, 2))
    reaches = np.array([other.length / 2 + 2 * other.thickness for other in others])
    near = np.flatnonzero(np.hypot(*(centres - band.centre).T) < reaches).tolist()
    return min((others[index].distance_to(band.centre) / others[index].thickness for index in near), default=np.inf)


def faint_lines(faint: Mapping[Band, Region], sure: Mapping[Band, Region]) -> dict[Band, Region]:
    """Return the faint lines that lie beside a sure line of their own region, and leave that line its room."""
    found = {}
    for region, least_distance in _LEAST_DISTANCES.items():
        companions = [band for band in sure if sure[band] is region]
        for band in (band for band in faint if faint[band] is region):
            is_accompanied = _least_distance(band, companions) < _FURTHEST_COMPANIONS[region]
            if is_accompanied and _least_distance(band, list(sure)) > least_distance:
                found[band] = region
    return found
