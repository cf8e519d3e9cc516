"""New words in a real hand: follow one line to some letter, and go on from the same letter in another."""

import unicodedata
from collections import defaultdict

import numpy as np
from numpy.random import Generator

from recognizer.array_types import Pixels
from recognizer.codec import Codec

_ENDS_PIECE = " اأإآٱدذرزژوؤةۀء"
# How often a letter is where the line goes over to another.
_JUMPS = 0.2


class Splicer:
    """The network marks a letter at much the same point of its shape every time, so two cut there fit together."""

    def __init__(self, codec: Codec) -> None:
        self._codec = codec
        self._lines: dict[int, tuple[Pixels, list[int], list[int], list[object]]] = {}
        self._places: dict[object, list[tuple[int, int]]] = defaultdict(list)

    def __bool__(self) -> bool:
        return bool(self._lines)

    def _form(self, labels: list[int], position: int) -> object:
        """Equal for the same letter, joined on the same sides and with the same vowels. None for any other sign."""
        text = f" {self._codec.spell(labels)} "
        if not (char := text[position + 1]).isalpha() and char != " ":
            return None
        before = next(c for c in reversed(text[: position + 1]) if not unicodedata.combining(c))
        after = next(c for c in text[position + 2 :] if not unicodedata.combining(c))
        marks = text[position + 2 : text.index(after, position + 2)]
        joined = char != " " and before.isalpha() and before not in _ENDS_PIECE
        # Lam and alif make one shape, which neither can be cut out of.
        if (char == "ل" and after in "اأإآ") or (before == "ل" and char in "اأإآ"):
            return None
        return char, joined, char not in _ENDS_PIECE and after.isalpha(), marks

    def add(self, number: int, strip: Pixels, labels: list[int], columns: list[int]) -> None:
        """`columns` has each label's place in the strip."""
        forms = [self._form(labels, position) for position in range(len(labels))]
        if number not in self._lines:
            for position, form in enumerate(forms):
                if form:
                    self._places[form].append((number, position))
        self._lines[number] = (strip, labels, columns, forms)

    def line(self, length: int, rng: Generator) -> tuple[Pixels, list[int]]:
        """From the beginning of one line, to the first word's end after `length` labels or to the end of a line."""
        number, position, start = list(self._lines)[rng.integers(len(self._lines))], 0, 0
        pieces: list[Pixels] = []
        labels: list[int] = []
        while True:
            strip, own, columns, forms = self._lines[number]
            if position == len(own) or (len(labels) >= length and own[position] == self._codec.labels.get(" ")):
                end = strip.shape[1] if position == len(own) else columns[position]
                return np.hstack([*pieces, strip[:, start:end]]), labels
            labels.append(own[position])
            if forms[position] and rng.random() < _JUMPS:
                pieces.append(strip[:, start : columns[position]])
                places = self._places[forms[position]]
                number, position = places[rng.integers(len(places))]
                start = self._lines[number][2][position]
            position += 1
