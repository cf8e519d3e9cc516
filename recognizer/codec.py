"""This module converts between text and the numbered labels that a network outputs."""

import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from recognizer.direction import Direction, reorder
from recognizer.text import tidy

BLANK = 0


@dataclass(frozen=True)
class Codec:
    """A codec is a network's alphabet. Label `n` stands for `alphabet[n - 1]`, and label 0 is the CTC blank."""

    alphabet: str
    direction: Direction

    @property
    def size(self) -> int:
        """Return the number of labels, including the blank."""
        return len(self.alphabet) + 1

    @cached_property
    def labels(self) -> dict[str, int]:
        """Return the label of each character."""
        return {char: label for label, char in enumerate(self.alphabet, 1)}

    def written(self, text: str) -> str:
        """Return the text in the Unicode form that suits the alphabet.

        The text is decomposed if the alphabet has one of its letters only in parts. kraken's alphabets usually have
        the hamza apart from its seat.
        """
        known = self.labels.keys()
        for char in set(text) - known:
            parts = unicodedata.normalize("NFD", char)
            if known >= set(parts):
                return unicodedata.normalize("NFD", text)
        return text

    def covers(self, text: str) -> bool:
        """Say whether the alphabet has every character of the text."""
        return self.labels.keys() >= set(self.written(text))

    def encode(self, text: str) -> list[int]:
        """Return the labels of a text, in frame order. The text is in logical order, and the codec must cover it."""
        return [self.labels[char] for char in reorder(self.written(text), self.direction)]

    def spell(self, labels: Iterable[int]) -> str:
        """Return the characters of the labels, still in frame order."""
        return "".join(self.alphabet[label - 1] for label in labels)

    def decode(self, labels: Iterable[int]) -> str:
        """Return the text that labels in frame order stand for, in logical order and in its stored form."""
        return tidy(reorder(self.spell(labels), self.direction))
