"""Interpolated modified Kneser-Ney estimation (Chen and Goodman, 1998), pruned and written as ARPA.

The corpus is one ring of folded letters and spaces, since a manuscript's line may start and end anywhere
in a sentence. An n-gram is an integer, with its last letter in the lowest bits.
"""

import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise, repeat

import numpy as np

from recognizer.array_types import Floats
from recognizer.codec import Codec
from recognizer.direction import Direction
from recognizer.errors import TrainingError
from recognizer.language.letters import letter_of
from recognizer.language.ngram import SPACE
from recognizer.messages import Message

_CHUNK = 4_000_000
_INVISIBLE = 255


@dataclass
class _Level:
    """All n-grams of one length, sorted."""

    keys: Floats
    occurrences: Floats
    probability: Floats
    context: Floats
    """Each one's place a level down without its last letter."""
    suffix: Floats
    """And without its first."""
    kept: Floats
    backoff: Floats


def _tally(keys: Floats, counts: Floats) -> tuple[Floats, Floats, Floats]:
    distinct, where = np.unique(keys, return_inverse=True)
    return distinct, np.bincount(where, counts), where


def _discounts(counts: Floats) -> Floats:
    n1, n2, n3, n4 = (int((counts == k).sum()) for k in (1, 2, 3, 4))
    values = [0.5, 1.0, 1.5]
    # The estimate needs rare n-grams, which the shortest levels and tiny corpora lack.
    if min(n1, n2, n3, n4) >= 10:
        y = n1 / (n1 + 2 * n2)
        values = [1 - 2 * y * n2 / n1, 2 - 3 * y * n3 / n2, 3 - 4 * y * n4 / n3]
    return np.asarray(np.clip(values, 0.1, [0.99, 1.99, 2.99])[np.minimum(counts, 3).astype(int) - 1])


class Estimator:
    def __init__(self, codec: Codec, order: int) -> None:
        # Letters that run against the line would be met in reverse, and are left to the ink.
        along = (c for c in codec.alphabet if c.isalpha() and _runs_along(c, codec.direction))
        self._letters = [" ", *sorted(set(map(letter_of, along)) - {""})]
        self._order, self._bits = order, max(1, (len(self._letters) - 1).bit_length())
        if order * self._bits > 63 or len(self._letters) >= _INVISIBLE:
            raise TrainingError(Message("An alphabet of this size allows an order of at most {0}.", 63 // self._bits))
        self._ids = np.zeros(0x110000, np.uint8)
        for point in range(0x2100):
            if unicodedata.category(char := chr(point)) in ("Mn", "Cf", "Lm") or char == "ء":
                self._ids[point] = _INVISIBLE
            elif letter_of(char) in self._letters:
                self._ids[point] = self._letters.index(letter_of(char))
        self._keys, self._counts = np.zeros(0, np.int64), np.zeros(0)
        self._head = self._waiting = np.zeros(0, np.uint8)
        self.words = 0

    def add(self, text: str) -> None:
        for start in range(0, len(text), _CHUNK):
            part = unicodedata.normalize("NFKD", text[start : start + _CHUNK]) + " " * (start + _CHUNK >= len(text))
            ids = self._ids[np.frombuffer(part.encode("utf-32-le", "replace"), np.uint32)]
            ids = ids[ids != _INVISIBLE]
            before = np.concatenate([self._waiting[-1:] if len(self._waiting) else [0], ids[:-1]])
            ids = ids[(ids > 0) | (before[: len(ids)] > 0)]
            self.words += int((ids == 0).sum())
            self._head = np.concatenate([self._head, ids[: self._order]])[: self._order - 1]
            self._waiting = np.concatenate([self._waiting, ids])
            # Counting merges with all that was counted before, so it waits for a worthwhile amount.
            if len(self._waiting) > max(_CHUNK, 3 * len(self._keys)):
                self._count()

    def _count(self) -> None:
        size = len(self._waiting) - self._order + 1
        keys = np.zeros(size, np.int64)
        for offset in range(self._order):
            keys <<= self._bits
            keys |= self._waiting[offset : offset + size]
        distinct, counts = np.unique(keys, return_counts=True)
        self._keys, self._counts, _ = _tally(
            np.concatenate([self._keys, distinct]), np.concatenate([self._counts, counts])
        )
        self._waiting = self._waiting[size:]

    def _levels(self) -> list[_Level]:
        self._waiting = np.concatenate([self._waiting, np.resize(self._head, self._order - 1)])
        self._count()
        # From the longest down: the keys, how often each occurs, the count that Kneser-Ney uses, the suffixes.
        tables = []
        keys, occurrences, adjusted = self._keys, self._counts, self._counts
        for length in range(self._order, 0, -1):
            shorter, summed, suffix = _tally(keys & ((1 << self._bits * (length - 1)) - 1), occurrences)
            tables.append((keys, occurrences, adjusted, suffix))
            keys, occurrences, adjusted = shorter, summed, np.bincount(suffix).astype(float)
        levels = []
        lower_keys, lower = keys, np.array([1 / len(tables[-1][0])])
        for keys, occurrences, adjusted, suffix in reversed(tables):
            context, discount = np.searchsorted(lower_keys, keys >> self._bits), _discounts(adjusted)
            total, freed = np.bincount(context, adjusted), np.bincount(context, discount)
            probability = (adjusted - discount + freed[context] * lower[suffix]) / total[context]
            levels.append(
                _Level(keys, occurrences, probability, context, suffix, np.ones(len(keys), bool), np.ones(len(keys)))
            )
            lower_keys, lower = keys, probability
        return levels

    @staticmethod
    def _prune(levels: list[_Level], most: int) -> None:
        """Keep the n-grams whose loss would cost the corpus most (Seymore and Rosenfeld, 1996)."""
        worth = [np.full(len(levels[0].keys), np.inf)]
        for lower, level in pairwise(levels):
            worth.append(level.occurrences * np.abs(np.log(level.probability / lower.probability[level.suffix])))
        # A kept n-gram needs its context and its suffix, so they are worth as much as it is.
        for index in range(len(levels) - 1, 0, -1):
            for links in (levels[index].context, levels[index].suffix):
                np.maximum.at(worth[index - 1], links, worth[index])
        every = np.concatenate(worth)
        if len(every) > most:
            threshold = np.partition(every, -most - 1)[-most - 1]
            for level, values in zip(levels[1:], worth[1:], strict=True):
                level.kept = values > threshold

    def _rows(self, level: _Level, length: int) -> Iterator[str]:
        tokens = np.array([SPACE, *self._letters[1:]], object)
        shifts = self._bits * np.arange(length - 1, -1, -1)
        chosen = np.flatnonzero(level.kept)
        for rows in np.array_split(chosen, len(chosen) // 100_000 + 1):
            grams = map(" ".join, tokens[(level.keys[rows, None] >> shifts) & ((1 << self._bits) - 1)].tolist())
            scores, backoffs = np.log10(level.probability[rows]).tolist(), np.log10(level.backoff[rows]).tolist()
            ends = (f"\t{b:.4f}\n" for b in backoffs) if length < self._order else repeat("\n")
            yield "".join(f"{score:.4f}\t{gram}{end}" for score, gram, end in zip(scores, grams, ends, strict=False))

    def arpa(self, most: int) -> Iterable[str]:
        """The model's file, in pieces, with at most `most` n-grams. Nothing can be added afterwards."""
        if not self.words:
            raise TrainingError(Message("The texts have no letter that the recognition model reads."))
        levels = self._levels()
        self._prune(levels, most)
        for lower, level in pairwise(levels):
            context, size = level.context[level.kept], len(lower.keys)
            here = np.bincount(context, level.probability[level.kept], size)
            below = np.bincount(context, lower.probability[level.suffix[level.kept]], size)
            lower.backoff = np.maximum(1 - here, 1e-9) / np.maximum(1 - below, 1e-9)
        yield "\\data\\\n"
        for length, level in enumerate(levels, 1):
            yield f"ngram {length}={level.kept.sum() + 3 * (length == 1)}\n"
        for length, level in enumerate(levels, 1):
            yield f"\n\\{length}-grams:\n"
            if length == 1:
                yield "-9\t<unk>\t0\n-99\t<s>\t0\n-9\t</s>\t0\n"
            yield from self._rows(level, length)
        yield "\n\\end\\\n"


def _runs_along(char: str, direction: Direction) -> bool:
    return (unicodedata.bidirectional(char) == "L") == (direction is Direction.LTR)
