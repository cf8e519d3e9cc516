"""Lines that lie one under another: which way up they stand, and in what order they follow."""

from collections.abc import Sequence

import numpy as np

from recognizer.array_types import Floats
from recognizer.layout.line_band import Band
from recognizer.layout.trace_lines import Trace

# For each thickness of its length, what it counts that a line would stand upright on the page.
_UPRIGHT_BIAS = 0.12


def _stacking(bands: Sequence[Band]) -> tuple[Floats, Floats]:
    """For each pair of neighbours, how many thicknesses the second lies below the first; NaN for other pairs.

    Also the cosine of the angle between them.
    """
    centres, angles = np.array([b.centre for b in bands]), np.array([b.angle for b in bands])
    lengths, thicknesses = np.array([(b.length, b.thickness) for b in bands]).T
    forward = np.column_stack([np.cos(angles), np.sin(angles)])
    apart = centres - centres[:, None]
    along, below = (apart * forward[:, None]).sum(2), (apart * (forward[:, ::-1] * (-1, 1))[:, None]).sum(2)
    # The longer line of a pair shows their common slope better.
    parallel = forward @ forward.T
    below = np.where(lengths[:, None] >= lengths, below, -below.T * np.sign(parallel))
    below /= (thicknesses + thicknesses[:, None]) / 2
    shared = (lengths + lengths[:, None]) / 2 - np.abs(along)
    alike = (np.abs(parallel) > 0.955) & (np.abs(np.log(thicknesses / thicknesses[:, None])) < 0.3)
    near = (np.abs(below) > 0.4) & (np.abs(below) < 1.45) & (shared > 0.35 * np.minimum(lengths, lengths[:, None]))
    return np.where(alike & near, below, np.nan), parallel


def right_way_up(traces: Sequence[Trace]) -> list[Band]:
    """A short line says little of its way up, so each block of neighbours decides together."""
    bands = [trace.band for trace in traces]
    below, parallel = _stacking(bands)
    linked = ~np.isnan(below) | ~np.isnan(below.T)
    ways = np.array([t.way + _UPRIGHT_BIAS * np.cos(t.band.angle) * t.band.length / t.band.thickness for t in traces])
    votes = ways
    for _ in range(3):
        votes = ways + 0.4 * (linked * np.sign(parallel)) @ votes
    return [band if vote >= 0 else band.flipped() for band, vote in zip(bands, votes, strict=True)]


def blocks(bands: Sequence[Band]) -> list[list[Band]]:
    """Each block from its first line to its last, and the blocks from the top of the page down."""
    if not bands:
        return []
    below, parallel = _stacking(bands)
    following: dict[int, int] = {}
    firsts = {index: index for index in range(len(bands))}
    pairs = np.argwhere((below > 0) & (parallel > 0)).tolist()
    lasts = dict(firsts)
    for upper, lower in sorted(pairs, key=lambda pair: below[pair[0], pair[1]]):
        # `firsts` maps each block's last line to its first, and `lasts` the other way.
        if upper in firsts and lower in lasts and firsts[upper] != lower:
            following[upper] = lower
            first, last = firsts.pop(upper), lasts.pop(lower)
            firsts[last], lasts[first] = first, last
    found = []
    for first in sorted(lasts, key=lambda index: bands[index].centre[1]):
        block = [first]
        while block[-1] in following:
            block.append(following[block[-1]])
        found.append([bands[index] for index in block])
    return found
