"""A line's CTC output, pruned to a few kilobytes. Every reading is a function of it."""

import zlib
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from recognizer.array_types import Floats
from recognizer.codec import Codec
from recognizer.ctc.beam_search import Frame

FLOOR = -12.0
"""The log-probability that stands for every label that was pruned."""

_KEPT = 12
_LEAST = -10.0
# Log-probabilities are stored as whole multiples of this.
_UNIT = -1 / 1024


def unpack(packed: bytes) -> tuple[Floats, Floats, Floats]:
    """The counts, the labels and their values, as they are stored."""
    numbers = np.frombuffer(zlib.decompress(packed), "<u2")
    start = 1 + int(numbers[0])
    middle = (start + len(numbers)) // 2
    return numbers[1:start], numbers[start:middle], numbers[middle:]


@dataclass(frozen=True)
class Posteriors:
    codec: Codec
    packed: bytes
    """zlib over little-endian uint16: the number of frames; then for each frame how many labels it
    keeps; then those labels, likeliest first; then their log-probabilities in units of -1/1024."""

    @staticmethod
    def prune(log_probabilities: Floats, codec: Codec) -> "Posteriors":
        labels = np.argsort(-log_probabilities, axis=1, kind="stable")[:, :_KEPT]
        values = np.take_along_axis(log_probabilities, labels, axis=1)
        kept = values >= _LEAST
        kept[:, 0] = True
        parts = ([len(kept)], kept.sum(1), labels[kept], np.rint(values[kept] / _UNIT))
        return Posteriors(codec, zlib.compress(np.concatenate(parts).astype("<u2").tobytes(), 3))

    @cached_property
    def _parts(self) -> tuple[Floats, Floats, Floats]:
        counts, labels, values = (part.astype(np.int64) for part in unpack(self.packed))
        return counts, labels, values * _UNIT

    def __len__(self) -> int:
        return len(self._parts[0])

    def dense(self) -> Floats:
        """Log-probabilities by frame and label."""
        counts, labels, values = self._parts
        table = np.full((len(counts), self.codec.size), FLOOR)
        table[np.repeat(np.arange(len(counts)), counts), labels] = values
        return table

    def frames(self, least: float = 0.0) -> list[Frame]:
        """Each frame's likeliest label, and all others that reach `least`."""
        counts, labels, values = self._parts
        probabilities = np.exp(values)
        kept = probabilities >= least
        kept[counts.cumsum() - counts] = True
        rows = np.repeat(np.arange(len(counts)), counts)
        symbols = ["", *self.codec.alphabet]
        frames: list[Frame] = [{} for _ in counts]
        for row, label, p in zip(rows[kept].tolist(), labels[kept].tolist(), probabilities[kept].tolist(), strict=True):
            frames[row][symbols[label]] = p
        return frames

    def best_path(self) -> tuple[list[int], list[float]]:
        """Each frame's likeliest label, and its probability."""
        counts, labels, values = self._parts
        firsts = counts.cumsum() - counts
        return labels[firsts].tolist(), np.exp(values[firsts]).tolist()
