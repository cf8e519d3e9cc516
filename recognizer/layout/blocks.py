"""This module groups lines that lie one under another into blocks, and decides which way up they stand."""

import math
from collections.abc import Sequence

import numpy as np

from recognizer.array_types import Floats
from recognizer.layout.line_band import Band
from recognizer.layout.trace_lines import Trace

# An upright line gets this much extra evidence for each thickness of its length, and an upside-down one loses as much.
_UPRIGHT_BIAS = 0.12


def prominence(band: Band) -> float:
    """Return a weight that favours long and large lines, since glosses may have more words than the main text."""
    return float(band.length**1.3 * band.thickness**2)


def quarter_turns(bands: Sequence[Band]) -> int:
    """Return by how many quarter turns the text is rotated in the image. Upright lines count three times."""
    turns = [round(band.angle / (math.pi / 2)) % 4 for band in bands]
    votes = np.bincount(turns, [prominence(band) for band in bands], 4)
    return int((votes * (3, 1, 1, 1)).argmax())


def _stacking(bands: Sequence[Band]) -> tuple[Floats, Floats]:
    """Return two tables, each with an entry for every pair of bands.

    The first says by how many thicknesses the second band lies below the first, or is NaN if they are not neighbours.
    The second gives the cosine of the angle between the two bands.
    """
    centres = np.array([band.centre for band in bands])
    angles = np.array([band.angle for band in bands])
    lengths = np.array([band.length for band in bands])
    thicknesses = np.array([band.thickness for band in bands])
    forward = np.column_stack([np.cos(angles), np.sin(angles)])
    downward = forward[:, ::-1] * (-1, 1)
    cosines = forward @ forward.T
    apart = centres - centres[:, None]
    along = (apart * forward[:, None]).sum(2)
    below = (apart * downward[:, None]).sum(2)
    # The distance is measured from the longer line of a pair, which shows their common slope better.
    below = np.where(lengths[:, None] >= lengths, below, -below.T * np.sign(cosines))
    below /= (thicknesses + thicknesses[:, None]) / 2
    shared_length = (lengths + lengths[:, None]) / 2 - np.abs(along)

    parallel = np.abs(cosines) > 0.955
    same_size = np.abs(np.log(thicknesses / thicknesses[:, None])) < 0.3
    one_line_apart = (np.abs(below) > 0.4) & (np.abs(below) < 1.45)
    overlapping = shared_length > 0.35 * np.minimum(lengths, lengths[:, None])
    neighbours = parallel & same_size & one_line_apart & overlapping
    return np.where(neighbours, below, np.nan), cosines


def _upright_evidence(trace: Trace) -> float:
    band = trace.band
    return float(trace.orientation + _UPRIGHT_BIAS * np.cos(band.angle) * band.length / band.thickness)


def right_way_up(traces: Sequence[Trace]) -> list[Band]:
    """Return the traces' bands, each turned the right way up.

    A short line gives little evidence of its orientation, so the evidence of its neighbours counts too.
    """
    bands = [trace.band for trace in traces]
    below, cosines = _stacking(bands)
    neighbours = ~np.isnan(below) | ~np.isnan(below.T)
    influence = 0.4 * (neighbours * np.sign(cosines))
    own_evidence = np.array([_upright_evidence(trace) for trace in traces])
    votes = own_evidence
    for _ in range(3):
        votes = own_evidence + influence @ votes
    return [band if vote >= 0 else band.flipped() for band, vote in zip(bands, votes, strict=True)]


def blocks(bands: Sequence[Band]) -> list[list[Band]]:
    """Return the blocks from the top of the page down, each with its lines from first to last."""
    if not bands:
        return []
    below, cosines = _stacking(bands)
    # Every line starts as a block of its own. Blocks are then chained together, closest neighbours first.
    next_line: dict[int, int] = {}
    first_by_last = {index: index for index in range(len(bands))}
    last_by_first = dict(first_by_last)
    pairs = np.argwhere((below > 0) & (cosines > 0)).tolist()
    for upper, lower in sorted(pairs, key=lambda pair: below[tuple(pair)]):
        if upper in first_by_last and lower in last_by_first and first_by_last[upper] != lower:
            next_line[upper] = lower
            first = first_by_last.pop(upper)
            last = last_by_first.pop(lower)
            first_by_last[last] = first
            last_by_first[first] = last
    found = []
    for first in sorted(last_by_first, key=lambda index: bands[index].centre[1]):
        block = [first]
        while block[-1] in next_line:
            block.append(next_line[block[-1]])
        found.append([bands[index] for index in block])
    return found
