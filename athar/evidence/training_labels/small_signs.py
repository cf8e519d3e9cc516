"""This module keeps vowels, digits and punctuation in the labels that a model makes for itself.

A faint sign is often missed, and each label that lacks it teaches the model to miss more. Left alone, a few rounds of
learning would remove them all. The signs are therefore favoured until the labels have as many as were read at first.
"""

from collections.abc import Sequence

import numpy as np

from recognizer.array_types import Floats
from recognizer.codec import Codec
from recognizer.text import VOWELS

_BONUSES = (0.0, 0.4, 0.8, 1.2, 1.6, 2.0, 2.5, 3.0)
"""These amounts are tried in turn, as additions to the signs' log-probabilities."""


def _count(tables: Sequence[Floats], is_sign: Floats, bonus: float) -> int:
    """Return how many signs the greedy readings of these tables have, if each sign gets this bonus."""
    count = 0
    for table in tables:
        labels = (table + bonus * is_sign).argmax(1)
        begins_character = np.diff(labels, prepend=-1) != 0
        count += int(is_sign[labels[begins_character]].sum())
    return count


class SmallSigns:
    """This remembers how many vowels, and how many digits and punctuation marks, the lines were read with."""

    def __init__(self, codec: Codec, first_tables: Sequence[Floats]) -> None:
        """Count the signs in the tables of log-probabilities that the model gave before the lesson."""
        vowels = [char in VOWELS for char in codec.alphabet]
        others = [not (char.isalpha() or char.isspace() or char in VOWELS) for char in codec.alphabet]
        # Label 0 is the blank.
        self._kinds = [np.array([False, *kind], np.float32) for kind in (vowels, others)]
        self._first_counts = [_count(first_tables, kind, 0) for kind in self._kinds]

    def restored(self, tables: Sequence[Floats]) -> list[Floats]:
        """Return tables for the same lines, with each kind of sign favoured until it is as frequent as at first."""
        bonuses = np.zeros_like(self._kinds[0])
        for kind, first_count in zip(self._kinds, self._first_counts, strict=True):
            enough = (bonus for bonus in _BONUSES if _count(tables, kind, bonus) >= first_count)
            bonuses += next(enough, _BONUSES[-1]) * kind
        favoured = [table + bonuses for table in tables]
        return [table - np.log(np.exp(table).sum(1, keepdims=True)) for table in favoured]
