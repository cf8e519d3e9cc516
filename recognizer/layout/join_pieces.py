"""Making whole lines of what was traced: joining pieces, and dropping what is no line."""

import math
from collections.abc import Sequence

import numpy as np

from recognizer.geometry import axes
from recognizer.layout.trace_lines import Trace

_WIDEST_GAP = 0.1
_ASIDE = 0.3
# A trace needs to be this sure; a short one, which a stain can pass for, needs more.
_SURE, _SURE_IF_SHORT = 0.68, 0.8
_SHORT = 4
_INSIDE = 0.5


def _ends(traces: Sequence[Trace]) -> list[tuple[float, int, int]]:
    """Pairs of which one goes on where the other stops, closest first."""
    ends = np.array([trace.band.spine[[0, -1]] for trace in traces])
    angles, sizes, lengths = np.array([(t.band.angle, t.band.thickness, t.band.length) for t in traces]).T
    reach = np.linalg.norm(ends[:, None, :, None] - ends[None, :, None, :], axis=4).min((2, 3))
    near = (reach < 1.5 * sizes[:, None]) & (np.abs(np.log(sizes / sizes[:, None])) < 0.3)
    near &= (np.abs(np.cos(angles - angles[:, None])) > 0.95) & (lengths[:, None] > lengths)
    pairs = []
    for longer, shorter in np.argwhere(near).tolist():
        band = traces[longer].band
        own, other = (
            (band.spine[[0, -1]], ends[shorter])[side] @ axes(band.angle).T / band.thickness for side in (0, 1)
        )
        other = other[other[:, 0].argsort()]
        gap, aside = other[0] - own[1] if other[:, 0].mean() > own[:, 0].mean() else own[0] - other[1]
        if -1.2 < gap < _WIDEST_GAP and abs(aside) < _ASIDE:
            pairs.append((float(gap + 3 * abs(aside)), longer, shorter))
    return sorted(pairs)


def _joined(traces: Sequence[Trace]) -> list[Trace]:
    whole = dict(enumerate(traces))
    for _, longer, shorter in _ends(traces):
        if (
            longer in whole
            and shorter in whole
            and whole[longer] is traces[longer]
            and whole[shorter] is traces[shorter]
        ):
            first, second = whole[longer], whole.pop(shorter)
            sureness = np.average([first.sureness, second.sureness], weights=[first.band.length, second.band.length])
            way = first.way + math.copysign(1, math.cos(first.band.angle - second.band.angle)) * second.way
            whole[longer] = Trace(first.band.joined(second.band), way, float(sureness))
    return _joined(list(whole.values())) if len(whole) < len(traces) else list(traces)


def mend(traces: Sequence[Trace]) -> list[Trace]:
    if not traces:
        return []
    kept = [
        trace
        for trace in _joined(traces)
        if trace.sureness > np.interp(trace.band.length / trace.band.thickness, (1, _SHORT), (_SURE_IF_SHORT, _SURE))
    ]
    # Tall letters and heaped words can pass for a small line inside a long one.
    centres = np.array([trace.band.centre for trace in kept]).reshape(-1, 2)
    sizes, lengths = np.array([(trace.band.thickness, trace.band.length) for trace in kept]).reshape(-1, 2).T
    hidden = np.zeros(len(kept), bool)
    for trace in kept:
        if (band := trace.band).length > _SHORT * band.thickness:
            spine = band.lengthened(-0.5 * band.thickness).resampled(int(4 * band.length / band.thickness)).spine
            apart = np.linalg.norm(centres[:, None] - spine, axis=2).min(1)
            hidden |= (apart < _INSIDE * np.minimum(band.thickness, 1.3 * sizes)) & (lengths < 0.5 * band.length)
    return [trace for trace, inside in zip(kept, hidden, strict=True) if not inside]
