"""This module finds where in a library a misread line might be, with an inverted index of runs of letter shapes."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

import numpy as np

from athar.evidence.parallels.letter_codes import SHAPE
from recognizer.array_types import Floats

RUN = 7
"""The index lists every run of this many letters."""
GAP = 64
"""This many empty codes lie before and after each source."""
ARRAYS = ("letters", "buckets", "positions")
"""These are the names of the arrays that make up a segment."""

# One look-up follows at most this many hits.
_MOST_HITS = 40_000
# Hits that put the line's start within this many letters of each other count as one place.
_DRIFT = 5
# Runs are hashed this many at a time, to limit the use of memory.
_BLOCK = 4_000_000


def _hashes(letters: Floats) -> Floats:
    """Return a 32-bit hash of each run's shapes. Any number of its highest bits make a good bucket."""
    shapes = SHAPE[letters]
    size = max(len(letters) - RUN + 1, 0)
    hashes = np.zeros(size, np.uint32)
    for offset in range(RUN):
        hashes += shapes[offset : offset + size]
        hashes *= np.uint32(0x9E3779B1)
    return hashes


@dataclass(frozen=True)
class Segment:
    """A segment is the index of some sources. It never changes, and adding to a library makes another."""

    letters: Floats
    buckets: Floats
    """This says where each bucket's stretch of `positions` begins."""
    positions: Floats
    """This holds the position of every run in `letters`, sorted by bucket."""

    @staticmethod
    def build(texts: Sequence[Floats]) -> tuple["Segment", list[int]]:
        """Index some encoded texts. Return the segment, and the position at which each text begins in it."""
        gap = np.zeros(GAP, np.uint8)
        parts = [gap]
        for text in texts:
            parts += [text, gap]
        letters = np.concatenate(parts)
        bits = min(max(len(letters).bit_length() - 1, 10), 23)
        # A key has a run's bucket in its high half and its position in its low half, so one sort orders both.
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
        """Return where the bucket of each hash begins in `positions`, and where it ends."""
        buckets = hashes >> np.uint32(33 - (len(self.buckets) - 1).bit_length())
        return self.buckets[buckets].astype(np.int64), self.buckets[buckets + 1].astype(np.int64)


@dataclass(frozen=True)
class IndexHits:
    """These are the places in a library that share runs of letters with a line."""

    starts: Floats
    """The line might begin at these positions. The most promising comes first."""
    promise: Floats
    """Each position has a score, which is higher if it shares more runs with the line, or rarer ones."""


class Index:
    """An index puts several segments end to end, so that a single position names any letter of the library."""

    def __init__(self, segments: Sequence[Segment]) -> None:
        self._segments = segments
        self.bases = list(accumulate((len(segment.letters) for segment in segments), initial=0))
        """Each segment begins at one of these positions, and the last of them is the end of the library."""

    def leads(self, query: Floats) -> IndexHits | None:
        """Look up a line's rarest runs. Return None if it has no runs, or all are too common to follow up."""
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
        places = ordered >> 16
        runs = ordered & 0xFFFF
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
        """Return a row of `width` letters from each start. A row is empty beyond the segment that holds its middle."""
        found = np.zeros((len(starts), width), np.uint8)
        owners = np.searchsorted(self.bases, starts + width // 2, "right") - 1
        for owner, (base, segment) in enumerate(zip(self.bases, self._segments, strict=False)):
            rows = np.flatnonzero(owners == owner)
            if len(rows):
                positions = (starts[rows] - base)[:, None] + np.arange(width)
                found[rows] = segment.letters.take(positions, mode="clip")
        return found
