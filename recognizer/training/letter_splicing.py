"""This module makes new words in a real hand, by following one line to a letter and going on from it in another."""

import unicodedata
from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from recognizer.array_types import Pixels
from recognizer.codec import Codec

# These characters do not join the letter that follows them.
_ENDS_PIECE = " اأإآٱدذرزژوؤةۀء"
# At each letter or space, a spliced line continues in another place with this probability.
_JUMP_PROBABILITY = 0.2


class _Form(NamedTuple):
    """Two occurrences of a letter look alike if they have the same form."""

    char: str
    joins_previous: bool
    joins_next: bool
    marks: str


@dataclass(frozen=True)
class _AlignedLine:
    """This is a line's image with the label, the column and the form of each character."""

    strip: Pixels
    labels: list[int]
    columns: list[int]
    forms: list[_Form | None]


class Splicer:
    """A splicer joins parts of real lines in one hand into new lines. It is false until it has a line.

    The network marks a letter at much the same point of its shape every time, so two lines that are cut at that point
    fit together.
    """

    def __init__(self, codec: Codec) -> None:
        self._codec = codec
        self._lines: dict[int, _AlignedLine] = {}
        # This gives the line number and the position of every occurrence of each form.
        self._places: dict[_Form, list[tuple[int, int]]] = defaultdict(list)

    def __bool__(self) -> bool:
        return bool(self._lines)

    @staticmethod
    def _form(text: str, position: int) -> _Form | None:
        """Return the form of the letter or space at `position`, or None if the line must not be cut there.

        `text` has a space added at each end, which the position does not count.
        """
        char = text[position + 1]
        if not char.isalpha() and char != " ":
            return None
        before = next(c for c in reversed(text[: position + 1]) if not unicodedata.combining(c))
        after = next(c for c in text[position + 2 :] if not unicodedata.combining(c))
        marks = text[position + 2 : text.index(after, position + 2)]
        joins_previous = char != " " and before.isalpha() and before not in _ENDS_PIECE
        # Lam and alif make one shape, which cannot be cut in two.
        if (char == "ل" and after in "اأإآ") or (before == "ل" and char in "اأإآ"):
            return None
        joins_next = char not in _ENDS_PIECE and after.isalpha()
        return _Form(char, joins_previous, joins_next, marks)

    def add(self, number: int, strip: Pixels, labels: list[int], columns: list[int]) -> None:
        """Add or update line `number`. `columns` gives the column of the strip at which each label lies."""
        text = f" {self._codec.spell(labels)} "
        forms = [self._form(text, position) for position in range(len(labels))]
        if number not in self._lines:
            for position, form in enumerate(forms):
                if form:
                    self._places[form].append((number, position))
        self._lines[number] = _AlignedLine(strip, labels, columns, forms)

    def line(self, length: int, rng: Generator) -> tuple[Pixels, list[int]]:
        """Return the image and the labels of a new line.

        It starts at the beginning of a real line. It stops at the first space after `length` labels, or at the end of
        the line that it is following.
        """
        space = self._codec.labels.get(" ")
        line = list(self._lines.values())[rng.integers(len(self._lines))]
        position = 0
        start = 0
        pieces: list[Pixels] = []
        labels: list[int] = []
        while position < len(line.labels):
            if len(labels) >= length and line.labels[position] == space:
                break
            labels.append(line.labels[position])
            form = line.forms[position]
            if form and rng.random() < _JUMP_PROBABILITY:
                pieces.append(line.strip[:, start : line.columns[position]])
                places = self._places[form]
                number, position = places[rng.integers(len(places))]
                line = self._lines[number]
                start = line.columns[position]
            position += 1
        end = line.columns[position] if position < len(line.labels) else line.strip.shape[1]
        pieces.append(line.strip[:, start:end])
        return np.hstack(pieces), labels
