"""Sure points of contact between two long texts, found in time that grows with their length and no faster."""

from bisect import bisect_left

import numpy as np

from recognizer.arrays import Floats


def _unique_runs(symbols: Floats, size: int) -> tuple[Floats, Floats]:
    """The hash and the place of each run of `size` symbols that occurs once."""
    hashes = np.zeros(max(0, len(symbols) - size + 1), np.uint64)
    for offset in range(size):
        hashes = hashes * np.uint64(1_000_003) + symbols[offset : offset + len(hashes)].astype(np.uint64)
    values, places, counts = np.unique(hashes, return_index=True, return_counts=True)
    return values[counts == 1], places[counts == 1]


def anchors(ours: Floats, theirs: Floats, size: int, reach: int) -> list[tuple[int, int]]:
    """Places at which both have the same run and neither has it again: as many as keep to one order in both.

    One with no other within `reach` that agrees with it is taken for chance.
    """
    (own, here), (other, there) = _unique_runs(ours, size), _unique_runs(theirs, size)
    _, mine, yours = np.intersect1d(own, other, assume_unique=True, return_indices=True)
    pairs = sorted(zip(here[mine].tolist(), there[yours].tolist(), strict=True))
    ends, lasts, before = list[int](), list[int](), list[int]()
    for index, (_, place) in enumerate(pairs):
        length = bisect_left(ends, place)
        ends[length : length + 1], lasts[length : length + 1] = [place], [index]
        before.append(lasts[length - 1] if length else -1)
    chain, index = [], lasts[-1] if lasts else -1
    while index >= 0:
        chain.append(pairs[index])
        index = before[index]
    a, b = np.reshape(chain[::-1], (-1, 2)).T
    # Runs that overlap are one piece of evidence, so each is compared with the nearest that do not.
    near = np.clip([a.searchsorted(a - size, "right") - 1, a.searchsorted(a + size)], 0, max(len(a) - 1, 0))
    steps, others = np.abs(a[near] - a), np.abs(b[near] - b)
    kept = ((steps >= size) & (steps < reach) & (np.abs(steps - others) < 0.3 * steps + size)).any(0)
    return list(zip(a[kept].tolist(), b[kept].tolist(), strict=True))
