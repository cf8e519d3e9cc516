"""The network's alphabet."""

import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from recognizer.direction import Direction, reorder
from recognizer.text import tidy

BLANK = 0


@dataclass(frozen=True)
class Codec:
    """Label `n` stands for `alphabet[n - 1]`; label 0 is the CTC blank."""

    alphabet: str
    direction: Direction

    @property
    def size(self) -> int:
        return len(self.alphabet) + 1

    @cached_property
    def labels(self) -> dict[str, int]:
        return {char: label for label, char in enumerate(self.alphabet, 1)}

    def written(self, text: str) -> str:
        """Decomposed, if the alphabet has some of its letters only in parts, as kraken's usually have hamza."""
        missing = (unicodedata.normalize("NFD", char) for char in set(text) - self.labels.keys())
        return unicodedata.normalize("NFD", text) if any(self.labels.keys() >= set(each) for each in missing) else text

    def covers(self, text: str) -> bool:
        return self.labels.keys() >= set(self.written(text))

    def encode(self, text: str) -> list[int]:
        """Labels in frame order, for logical text that the codec covers."""
        return [self.labels[char] for char in reorder(self.written(text), self.direction)]

    def spell(self, labels: Iterable[int]) -> str:
        """The labels' characters, still in frame order."""
        return "".join(self.alphabet[label - 1] for label in labels)

    def decode(self, labels: Iterable[int]) -> str:
        """Logical text, in its stored form, for labels in frame order."""
        return tidy(reorder(self.spell(labels), self.direction))
