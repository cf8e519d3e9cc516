"""Text as the library compares it: one byte for each folded letter, with no spaces, vowels or digits."""

from bisect import bisect_right
from collections.abc import Iterator
from functools import cache

import numpy as np

from athar.domain import Passage, Work
from recognizer.array_types import Floats
from recognizer.language.letters import letter_of

# Letters that differ only in their dots share a shape.
_SHAPES = ("ا", "بتثنيپ", "جحخچ", "دذ", "رزژ", "سش", "صض", "طظ", "عغ", "فقڤ", "كگڭ", "ل", "م", "ه", "و")
_ARABIC = "".join(_SHAPES)
_SCRIPTS = 0x2000
_PASSAGE = 1200

SHAPE = np.array(
    [0, *(n for n, shape in enumerate(_SHAPES, 1) for _ in shape), *range(len(_ARABIC) + 1, 256)], np.uint8
)
"""By code. Code 0 is no letter, and is what lies between two sources."""


@cache
def _table() -> Floats:
    table = np.zeros(_SCRIPTS + 1, np.uint8)
    for point in range(_SCRIPTS):
        if (letter := letter_of(chr(point))).isalpha():
            table[point] = _ARABIC.find(letter) + 1 or 64 + ord(letter.lower()[0]) % 192
    return table


def _by_character(text: str) -> Floats:
    return np.asarray(_table()[np.minimum(np.frombuffer(text.encode("utf-32-le", "replace"), np.uint32), _SCRIPTS)])


def codes(text: str) -> Floats:
    every = _by_character(text)
    return np.asarray(every[every > 0])


def letter_counts(text: str) -> Floats:
    """How many letters stand before each offset of the text, its end included."""
    return np.concatenate([[0], (_by_character(text) > 0).cumsum()])


def divide(work: Work) -> Iterator[Passage]:
    """The work in short passages that end at spaces, so that one can be fetched without the rest."""
    is_letter, offsets = _by_character(work.text) > 0, [offset for offset, _ in work.places]
    start = letters = 0
    while start < len(work.text):
        end = start
        # Passages are found by their first letter, so each needs one.
        while end < len(work.text) and not is_letter[start:end].any():
            space = work.text.find(" ", end + max(_PASSAGE, end - start))
            end = len(work.text) if space < 0 else space
        places = work.places[max(bisect_right(offsets, start) - 1, 0) : bisect_right(offsets, end)]
        yield Passage(letters, work.text[start:end], tuple((max(at - start, 0), place) for at, place in places))
        letters += int(is_letter[start:end].sum())
        start = end + 1
