"""Where in a library a noisy line might be: an inverted index of runs of seven letter shapes."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

import numpy as np

from athar.evidence.parallels.letter_codes import SHAPE
from recognizer.array_types import Floats

RUN = 7
GAP = 64
"""Empty codes around each source."""
ARRAYS = ("letters", "buckets", "positions")

_MOST_HITS = 40_000
_DRIFT = 5
_BLOCK = 4_000_000


def _hashes(letters: Floats) -> Floats:
    """For each run, 32 bits of which any number of the highest make a good bucket."""
    shapes, size = SHAPE[letters], max(len(letters) - RUN + 1, 0)
    hashes = np.zeros(size, np.uint32)
    for offset in range(RUN):
        hashes += shapes[offset : offset + size]
        hashes *= np.uint32(0x9E3779B1)
    return hashes


@dataclass(frozen=True)
class Segment:
    """The index of some sources. It never changes; adding to a library makes another."""

    letters: Floats
    buckets: Floats
    """Where each bucket's stretch of `positions` begins."""
    positions: Floats

    @staticmethod
    def build(texts: Sequence[Floats]) -> tuple["Segment", list[int]]:
        """Also gives the place at which each text begins."""
        gap = np.zeros(GAP, np.uint8)
        letters = np.concatenate([gap, *(part for text in texts for part in (text, gap))])
        bits = min(max(len(letters).bit_length() - 1, 10), 23)
        keys = np.empty(len(letters) - RUN + 1, np.uint64)
        for start in range(0, len(keys), _BLOCK):
            buckets = _hashes(letters[start : start + _BLOCK + RUN - 1]) >> np.uint32(32 - bits)
            places = np.arange(start, start + len(buckets), dtype=np.uint64)
            keys[start : start + _BLOCK] = buckets.astype(np.uint64) << np.uint64(32) | places
        keys.sort()
        edges = np.searchsorted(keys, np.arange((1 << bits) + 1, dtype=np.uint64) << np.uint64(32))
        starts = list(accumulate((len(text) + GAP for text in texts[:-1]), initial=GAP))
        return Segment(letters, edges.astype(np.uint32), keys.astype(np.uint32)), starts

    def stretches(self, hashes: Floats) -> tuple[Floats, Floats]:
        buckets = hashes >> np.uint32(33 - (len(self.buckets) - 1).bit_length())
        return self.buckets[buckets].astype(np.int64), self.buckets[buckets + 1].astype(np.int64)


@dataclass(frozen=True)
class IndexHits:
    starts: Floats
    """Places at which the line might begin, the most promising first."""
    promise: Floats


class Index:
    """Several segments, end to end in one run of positions."""

    def __init__(self, segments: Sequence[Segment]) -> None:
        self._segments = segments
        self.bases = list(accumulate((len(segment.letters) for segment in segments), initial=0))

    def leads(self, query: Floats) -> IndexHits | None:
        """From the line's rarest runs. None if all its runs are too common to follow up, or it has none."""
        hashes = _hashes(query)
        stretches = [segment.stretches(hashes) for segment in self._segments]
        counts = np.array([ends - starts for starts, ends in stretches]).sum(0)
        rarest = np.argsort(counts, kind="stable")
        used = rarest[counts[rarest].cumsum() <= _MOST_HITS]
        if not len(used):
            return None
        # Each hit is one number: the place where the line would begin, then the run that found it.
        hits = [np.zeros(0, np.int64)]
        for base, segment, (starts, ends) in zip(self.bases, self._segments, stretches, strict=False):
            sizes = (ends - starts)[used]
            runs = np.repeat(used, sizes)
            rows = np.arange(sizes.sum()) + np.repeat(starts[used] - sizes.cumsum() + sizes, sizes)
            hits.append((segment.positions[rows] + (base - runs)) << 16 | runs)
        ordered = np.sort(np.concatenate(hits))
        places, runs = ordered >> 16, ordered & 0xFFFF
        if not len(places):
            return IndexHits(places, places)
        firsts = np.flatnonzero(np.diff(places, prepend=-(10**9)) > _DRIFT)
        weights = np.log(4 * _MOST_HITS / np.maximum(counts, 1))[runs]
        # Overlapping runs are mostly one coincidence, so the second of them counts for little.
        weights[1:][np.diff(ordered) == 1] *= 0.35
        promise = np.add.reduceat(weights, firsts)
        order = np.argsort(-promise, kind="stable")
        middles = (firsts + np.append(firsts[1:], len(places)) - 1) // 2
        return IndexHits(places[middles[order]], promise[order])

    def windows(self, starts: Floats, width: int) -> Floats:
        """The `width` letters from each start, empty beyond the segment that holds their middle."""
        found = np.zeros((len(starts), width), np.uint8)
        owners = np.searchsorted(self.bases, starts + width // 2, "right") - 1
        for owner, (base, segment) in enumerate(zip(self.bases, self._segments, strict=False)):
            if len(rows := np.flatnonzero(owners == owner)):
                found[rows] = segment.letters.take((starts[rows] - base)[:, None] + np.arange(width), mode="clip")
        return found
