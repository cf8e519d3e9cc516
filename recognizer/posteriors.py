"""This module stores a line's CTC output, pruned to a few kilobytes. Every reading is computed from that."""

import zlib
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from recognizer.array_types import Floats
from recognizer.codec import Codec
from recognizer.ctc.beam_search import Frame

FLOOR = -12.0
"""Every label that was pruned is given this log-probability."""

_MOST_LABELS_PER_FRAME = 12
LEAST_LOG_PROBABILITY = -10.0
"""Labels that are less likely than this are pruned."""
LOG_UNIT = -1 / 1024
"""Log-probabilities are stored as whole multiples of this unit."""


def unpack(packed: bytes) -> tuple[Floats, Floats, Floats]:
    """Return each frame's number of labels, the labels, and their log-probabilities in the stored unit."""
    numbers = np.frombuffer(zlib.decompress(packed), "<u2")
    labels_start = 1 + int(numbers[0])
    values_start = (labels_start + len(numbers)) // 2
    return numbers[1:labels_start], numbers[labels_start:values_start], numbers[values_start:]


@dataclass(frozen=True)
class Posteriors:
    """Posteriors hold the likeliest labels of each frame of a line, with their probabilities."""

    codec: Codec
    packed: bytes
    """These bytes are little-endian uint16 numbers, compressed with zlib. They give the number of frames, then how
    many labels each frame keeps, then those labels, likeliest first, then their log-probabilities in units of
    -1/1024."""

    @staticmethod
    def prune(log_probabilities: Floats, codec: Codec) -> "Posteriors":
        """Return the posteriors for a table of frames by labels. Every frame keeps at least its likeliest label."""
        frame_count, label_count = log_probabilities.shape
        is_likely = log_probabilities >= LEAST_LOG_PROBABILITY
        is_likely[np.arange(frame_count), log_probabilities.argmax(1)] = True
        # Most frames have only a few likely labels, so sorting those is far quicker than sorting the table.
        frames, labels = np.divmod(np.flatnonzero(is_likely), label_count)
        values = log_probabilities[frames, labels]
        order = np.lexsort((-values, frames))
        counts = np.bincount(frames, minlength=frame_count)
        ranks = np.arange(len(order)) - np.repeat(counts.cumsum() - counts, counts)
        kept = order[ranks < _MOST_LABELS_PER_FRAME]
        kept_counts = np.minimum(counts, _MOST_LABELS_PER_FRAME)
        parts = ([frame_count], kept_counts, labels[kept], np.rint(values[kept] / LOG_UNIT))
        numbers = np.concatenate(parts).astype("<u2")
        return Posteriors(codec, zlib.compress(numbers.tobytes(), 3))

    @cached_property
    def _unpacked(self) -> tuple[Floats, Floats, Floats]:
        """Return each frame's number of labels, the labels, and their log-probabilities."""
        counts, labels, values = (part.astype(np.int64) for part in unpack(self.packed))
        return counts, labels, values * LOG_UNIT

    def __len__(self) -> int:
        """Return the number of frames."""
        counts, _, _ = self._unpacked
        return len(counts)

    def dense(self) -> Floats:
        """Return the log-probabilities as a table of frames by labels."""
        counts, labels, values = self._unpacked
        table = np.full((len(counts), self.codec.size), FLOOR)
        rows = np.repeat(np.arange(len(counts)), counts)
        table[rows, labels] = values
        return table

    def frames(self, least: float = 0.0) -> list[Frame]:
        """Return each frame's likeliest character, and all others with a probability of at least `least`."""
        counts, labels, values = self._unpacked
        probabilities = np.exp(values)
        kept = probabilities >= least
        likeliest = counts.cumsum() - counts
        kept[likeliest] = True
        rows = np.repeat(np.arange(len(counts)), counts)
        symbols = ["", *self.codec.alphabet]
        frames: list[Frame] = [{} for _ in counts]
        entries = zip(rows[kept].tolist(), labels[kept].tolist(), probabilities[kept].tolist(), strict=True)
        for row, label, probability in entries:
            frames[row][symbols[label]] = probability
        return frames

    def best_path(self) -> tuple[Floats, Floats]:
        """Return each frame's likeliest label, and the probabilities of those labels."""
        counts, labels, values = self._unpacked
        likeliest = counts.cumsum() - counts
        return labels[likeliest], np.exp(values[likeliest])
