"""This module joins traced pieces into whole lines, and drops the traces that are not lines."""

import math
from collections.abc import Sequence

import numpy as np

from recognizer.geometry import axes
from recognizer.layout.line_band import Band
from recognizer.layout.trace_lines import Trace

# Two pieces are joined if the gap between them and their sideways offset are less than these shares of a thickness.
_WIDEST_GAP = 0.1
_LARGEST_OFFSET = 0.3
# A sure trace has this much confidence. A short one needs more, because a stain can look like one.
_LEAST_CONFIDENCE = 0.62
_LEAST_CONFIDENCE_IF_SHORT = 0.75
# A trace with less than that, but more than this, is a faint line.
_FAINTEST = 0.56
# A trace is short if its length is at most this many thicknesses.
_SHORT = 4
# A trace lies inside a line if its centre is closer to that line's spine than this share of a thickness.
_INSIDE = 0.5


def _gap_and_offset(longer: Band, shorter: Band) -> tuple[float, float]:
    """Return how far apart the facing ends of two bands are, along the longer and across it, in its thicknesses."""
    line_axes = axes(longer.angle)
    own_ends = longer.spine[[0, -1]] @ line_axes.T / longer.thickness
    other_ends = shorter.spine[[0, -1]] @ line_axes.T / longer.thickness
    own_left, own_right = own_ends
    other_left, other_right = other_ends[other_ends[:, 0].argsort()]
    is_to_the_right = other_ends[:, 0].mean() > own_ends[:, 0].mean()
    gap, offset = other_left - own_right if is_to_the_right else own_left - other_right
    return gap, abs(offset)


def _joinable_pairs(bands: Sequence[Band]) -> list[tuple[int, int]]:
    """Return the indices of each longer band and a shorter one that continues it, closest pairs first."""
    ends = np.array([band.spine[[0, -1]] for band in bands])
    angles = np.array([band.angle for band in bands])
    thicknesses = np.array([band.thickness for band in bands])
    lengths = np.array([band.length for band in bands])
    end_distances = np.linalg.norm(ends[:, None, :, None] - ends[None, :, None, :], axis=4)
    near = end_distances.min((2, 3)) < 1.5 * thicknesses[:, None]
    same_size = np.abs(np.log(thicknesses / thicknesses[:, None])) < 0.3
    parallel = np.abs(np.cos(angles - angles[:, None])) > 0.95
    first_is_longer = lengths[:, None] > lengths
    ranked = []
    for longer, shorter in np.argwhere(near & same_size & parallel & first_is_longer).tolist():
        gap, offset = _gap_and_offset(bands[longer], bands[shorter])
        if -1.2 < gap < _WIDEST_GAP and offset < _LARGEST_OFFSET:
            ranked.append((float(gap + 3 * offset), longer, shorter))
    return [(longer, shorter) for _, longer, shorter in sorted(ranked)]


def _join_two(first: Trace, second: Trace) -> Trace:
    """Return one trace through both, which runs the same way as the first."""
    confidence = np.average([first.confidence, second.confidence], weights=[first.band.length, second.band.length])
    sign = math.copysign(1, math.cos(first.band.angle - second.band.angle))
    orientation = first.orientation + sign * second.orientation
    return Trace(first.band.joined(second.band), orientation, float(confidence))


def _join_all(traces: Sequence[Trace]) -> list[Trace]:
    """Join the pieces of each line in rounds, in each of which a trace is joined at most once."""
    remaining = dict(enumerate(traces))
    joined: set[int] = set()
    for longer, shorter in _joinable_pairs([trace.band for trace in traces]):
        if longer not in joined and shorter not in joined:
            remaining[longer] = _join_two(traces[longer], traces[shorter])
            del remaining[shorter]
            joined.update((longer, shorter))
    return _join_all(list(remaining.values())) if joined else list(traces)


def is_sure(trace: Trace) -> bool:
    """Say whether the network is sure enough of a trace for it to count as a line on its own."""
    elongation = trace.band.length / trace.band.thickness
    needed = np.interp(elongation, (1, _SHORT), (_LEAST_CONFIDENCE_IF_SHORT, _LEAST_CONFIDENCE))
    return bool(trace.confidence > needed)


def _without_nested(traces: Sequence[Trace]) -> list[Trace]:
    """Drop each small trace that lies inside a long one. Tall letters and stacked words can produce such traces."""
    bands = [trace.band for trace in traces]
    centres = np.array([band.centre for band in bands]).reshape(-1, 2)
    thicknesses = np.array([band.thickness for band in bands])
    lengths = np.array([band.length for band in bands])
    nested = np.zeros(len(bands), bool)
    for band, trace in zip(bands, traces, strict=True):
        if band.length > _SHORT * band.thickness and is_sure(trace):
            inner = band.lengthened(-0.5 * band.thickness)
            spine = inner.resampled(int(4 * band.length / band.thickness)).spine
            distances = np.linalg.norm(centres[:, None] - spine, axis=2).min(1)
            inside = distances < _INSIDE * np.minimum(band.thickness, 1.3 * thicknesses)
            nested |= inside & (lengths < 0.5 * band.length)
    return [trace for trace, is_nested in zip(traces, nested, strict=True) if not is_nested]


def mend(traces: Sequence[Trace]) -> list[Trace]:
    """Return the traces joined into whole lines, without the faintest ones and those that lie inside others."""
    if not traces:
        return []
    return _without_nested([trace for trace in _join_all(traces) if trace.confidence > _FAINTEST])
