"""This module estimates a character n-gram model from a corpus, prunes it, and writes it as an ARPA file.

It uses interpolated modified Kneser-Ney smoothing (Chen and Goodman, 1998). The corpus is treated as one sequence of
folded letters and spaces whose end joins its start, since a manuscript's line may start and end anywhere in a sentence.
Each letter has an id, and the space has id 0. An n-gram's key is an integer made of its letters' ids, with the last
letter in the lowest bits.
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
from recognizer.language.letter_folding import letter_of
from recognizer.language.ngram import SPACE
from recognizer.messages import Message

_CHUNK_LENGTH = 4_000_000
_ROWS_PER_PIECE = 100_000
# Characters that the model does not see, such as vowel signs, are given this id and then dropped.
_INVISIBLE = 255


@dataclass(frozen=True)
class _Counts:
    """This table counts the n-grams of one length, in the order of their keys."""

    keys: Floats
    occurrences: Floats
    adjusted: Floats
    """Kneser-Ney counts the distinct letters that precede an n-gram. Only the longest count their occurrences."""
    suffix: Floats


@dataclass
class _Level:
    """A level holds all n-grams of one length, in the order of their keys."""

    keys: Floats
    occurrences: Floats
    probability: Floats
    context: Floats
    """This array gives the index, in the level below, of each n-gram without its last letter."""
    suffix: Floats
    """This array gives the index, in the level below, of each n-gram without its first letter."""
    kept: Floats
    """This array says which n-grams survive pruning."""
    backoff: Floats


def _sum_by_key(keys: Floats, counts: Floats) -> tuple[Floats, Floats, Floats]:
    """Return the distinct keys, the sum of the counts of each, and the index of each given key among them."""
    distinct, indices = np.unique(keys, return_inverse=True)
    return distinct, np.bincount(indices, counts), indices


def _discounts(counts: Floats) -> Floats:
    """Return the discount for each count. There is one for a count of 1, one for 2, and one for 3 or more."""
    # The names follow Chen and Goodman: n1 n-grams have a count of 1, n2 have a count of 2, and so on.
    n1, n2, n3, n4 = (int((counts == count).sum()) for count in (1, 2, 3, 4))
    values = [0.5, 1.0, 1.5]
    # The estimate needs rare n-grams, which the shortest levels and tiny corpora lack.
    if min(n1, n2, n3, n4) >= 10:
        y = n1 / (n1 + 2 * n2)
        values = [1 - 2 * y * n2 / n1, 2 - 3 * y * n3 / n2, 3 - 4 * y * n4 / n3]
    discounts = np.clip(values, 0.1, [0.99, 1.99, 2.99])
    return np.asarray(discounts[np.minimum(counts, 3).astype(int) - 1])


def _runs_along(char: str, direction: Direction) -> bool:
    """Say whether a letter is written in the line's own direction."""
    return (unicodedata.bidirectional(char) == "L") == (direction is Direction.LTR)


def _ids_by_code_point(letters: list[str]) -> Floats:
    """Return the id of every Unicode character. One that is neither a known letter nor invisible counts as a space."""
    ids = np.zeros(0x110000, np.uint8)
    for point in range(0x2100):
        char = chr(point)
        if unicodedata.category(char) in ("Mn", "Cf", "Lm") or char == "ء":
            ids[point] = _INVISIBLE
        elif letter_of(char) in letters:
            ids[point] = letters.index(letter_of(char))
    return ids


def _prune(levels: list[_Level], most: int) -> None:
    """Keep the n-grams whose loss would lower the corpus's likelihood most (Seymore and Rosenfeld, 1996)."""
    # Single letters are always kept.
    worth = [np.full(len(levels[0].keys), np.inf)]
    for lower, level in pairwise(levels):
        log_ratio = np.log(level.probability / lower.probability[level.suffix])
        worth.append(level.occurrences * np.abs(log_ratio))
    # A kept n-gram needs its context and its suffix, so they are worth at least as much as it is.
    for index in range(len(levels) - 1, 0, -1):
        for links in (levels[index].context, levels[index].suffix):
            np.maximum.at(worth[index - 1], links, worth[index])
    all_worth = np.concatenate(worth)
    if len(all_worth) > most:
        threshold = np.partition(all_worth, -most - 1)[-most - 1]
        for level, values in zip(levels[1:], worth[1:], strict=True):
            level.kept = values > threshold


def _set_backoffs(levels: list[_Level]) -> None:
    """Set each context's backoff weight, so that the probabilities after it still sum to 1 after pruning."""
    for lower, level in pairwise(levels):
        contexts = level.context[level.kept]
        size = len(lower.keys)
        kept_here = np.bincount(contexts, level.probability[level.kept], size)
        kept_below = np.bincount(contexts, lower.probability[level.suffix[level.kept]], size)
        lower.backoff = np.maximum(1 - kept_here, 1e-9) / np.maximum(1 - kept_below, 1e-9)


class Estimator:
    """An estimator counts the n-grams of texts, over the letters that a recognition model reads."""

    def __init__(self, codec: Codec, order: int) -> None:
        # Letters that run against the line would be met in reverse, so the language model leaves them out.
        letters = {letter_of(char) for char in codec.alphabet if char.isalpha() and _runs_along(char, codec.direction)}
        self._letters = [" ", *sorted(letters - {""})]
        self._order = order
        self._bits = max(1, (len(self._letters) - 1).bit_length())
        if order * self._bits > 63 or len(self._letters) >= _INVISIBLE:
            raise TrainingError(Message("An alphabet of this size allows an order of at most {0}.", 63 // self._bits))
        self._ids = _ids_by_code_point(self._letters)
        self._keys = np.zeros(0, np.int64)
        self._counts = np.zeros(0)
        # The first letters of the corpus are kept, so that its end can be joined to its start.
        self._first_ids = np.zeros(0, np.uint8)
        self._uncounted = np.zeros(0, np.uint8)
        self.words = 0

    def add(self, text: str) -> None:
        """Add a text to the corpus."""
        for start in range(0, len(text), _CHUNK_LENGTH):
            end = start + _CHUNK_LENGTH
            chunk = unicodedata.normalize("NFKD", text[start:end])
            if end >= len(text):
                chunk += " "
            ids = self._encode(chunk)
            self.words += int((ids == 0).sum())
            self._first_ids = np.concatenate([self._first_ids, ids[: self._order]])[: self._order - 1]
            self._uncounted = np.concatenate([self._uncounted, ids])
            # Counting has to merge with all earlier counts, so it waits until enough text has gathered.
            if len(self._uncounted) > max(_CHUNK_LENGTH, 3 * len(self._keys)):
                self._count()

    def _encode(self, chunk: str) -> Floats:
        """Return the ids of the corpus's next characters, without invisible ones and without repeated spaces."""
        code_points = np.frombuffer(chunk.encode("utf-32-le", "replace"), np.uint32)
        ids = self._ids[code_points]
        ids = ids[ids != _INVISIBLE]
        last_id = self._uncounted[-1:] if len(self._uncounted) else [0]
        previous_ids = np.concatenate([last_id, ids[:-1]])[: len(ids)]
        return np.asarray(ids[(ids > 0) | (previous_ids > 0)])

    def _count(self) -> None:
        """Count the n-grams of the highest order in the text that has not been counted yet."""
        size = len(self._uncounted) - self._order + 1
        keys = np.zeros(size, np.int64)
        for offset in range(self._order):
            keys <<= self._bits
            keys |= self._uncounted[offset : offset + size]
        distinct, counts = np.unique(keys, return_counts=True)
        all_keys = np.concatenate([self._keys, distinct])
        all_counts = np.concatenate([self._counts, counts])
        self._keys, self._counts, _ = _sum_by_key(all_keys, all_counts)
        self._uncounted = self._uncounted[size:]

    def _count_all_lengths(self) -> list[_Counts]:
        """Join the corpus's end to its start, and return the counts for each length, shortest first."""
        self._uncounted = np.concatenate([self._uncounted, np.resize(self._first_ids, self._order - 1)])
        self._count()
        tables = []
        keys = self._keys
        occurrences = self._counts
        adjusted = self._counts
        for length in range(self._order, 0, -1):
            suffix_mask = (1 << self._bits * (length - 1)) - 1
            shorter_keys, shorter_occurrences, suffix = _sum_by_key(keys & suffix_mask, occurrences)
            tables.append(_Counts(keys, occurrences, adjusted, suffix))
            keys = shorter_keys
            occurrences = shorter_occurrences
            adjusted = np.bincount(suffix).astype(float)
        return tables[::-1]

    def _levels(self) -> list[_Level]:
        """Return the n-grams of each length with their smoothed probabilities, shortest first."""
        tables = self._count_all_lengths()
        # Below the single letters lies the empty n-gram, after which all letters are equally likely.
        lower_keys: Floats = np.zeros(1, np.int64)
        lower_probability: Floats = np.array([1 / len(tables[0].keys)])
        levels = []
        for table in tables:
            context = np.searchsorted(lower_keys, table.keys >> self._bits)
            discount = _discounts(table.adjusted)
            total = np.bincount(context, table.adjusted)
            freed = np.bincount(context, discount)
            smoothed = table.adjusted - discount + freed[context] * lower_probability[table.suffix]
            probability = smoothed / total[context]
            kept = np.ones(len(table.keys), bool)
            backoff = np.ones(len(table.keys))
            levels.append(_Level(table.keys, table.occurrences, probability, context, table.suffix, kept, backoff))
            lower_keys = table.keys
            lower_probability = probability
        return levels

    def _arpa_rows(self, level: _Level, length: int) -> Iterator[str]:
        """Yield the ARPA rows of a level's kept n-grams, many rows at a time."""
        tokens = np.array([SPACE, *self._letters[1:]], object)
        shifts = self._bits * np.arange(length - 1, -1, -1)
        letter_mask = (1 << self._bits) - 1
        kept = np.flatnonzero(level.kept)
        for rows in np.array_split(kept, len(kept) // _ROWS_PER_PIECE + 1):
            ids = (level.keys[rows, None] >> shifts) & letter_mask
            grams = map(" ".join, tokens[ids].tolist())
            scores = np.log10(level.probability[rows]).tolist()
            backoffs = np.log10(level.backoff[rows]).tolist()
            # The longest n-grams have no backoff weight.
            ends = (f"\t{backoff:.4f}\n" for backoff in backoffs) if length < self._order else repeat("\n")
            yield "".join(f"{score:.4f}\t{gram}{end}" for score, gram, end in zip(scores, grams, ends, strict=False))

    def arpa(self, most: int) -> Iterable[str]:
        """Yield the model's ARPA file in pieces, pruned to `most` n-grams. No text can be added afterwards."""
        if not self.words:
            raise TrainingError(Message("The texts have no letter that the recognition model reads."))
        levels = self._levels()
        _prune(levels, most)
        _set_backoffs(levels)
        special_rows = ["-9\t<unk>\t0\n", "-99\t<s>\t0\n", "-9\t</s>\t0\n"]
        yield "\\data\\\n"
        for length, level in enumerate(levels, 1):
            count = level.kept.sum()
            if length == 1:
                count += len(special_rows)
            yield f"ngram {length}={count}\n"
        for length, level in enumerate(levels, 1):
            yield f"\n\\{length}-grams:\n"
            if length == 1:
                yield "".join(special_rows)
            yield from self._arpa_rows(level, length)
        yield "\n\\end\\\n"
