"""This module encodes text for the library, with one byte for each folded letter and no spaces, vowels or digits."""

from bisect import bisect_right
from collections.abc import Iterator
from functools import cache

import numpy as np

from athar.domain import Passage, Work
from recognizer.array_types import Floats
from recognizer.language.letter_folding import letter_of

# Letters that differ only in their dots share a shape.
_SHAPES = ("ا", "بتثنيپ", "جحخچ", "دذ", "رزژ", "سش", "صض", "طظ", "عغ", "فقڤ", "كگڭ", "ل", "م", "ه", "و")
_ARABIC = "".join(_SHAPES)
# Characters from this code point on count as no letter.
_END_OF_SCRIPTS = 0x2000
# A passage has about this many characters.
_PASSAGE = 1200


def _shapes_by_code() -> Floats:
    shapes = [0]
    for number, alike in enumerate(_SHAPES, 1):
        shapes += [number] * len(alike)
    # Every letter of another script has a shape of its own.
    shapes += range(len(shapes), 256)
    return np.array(shapes, np.uint8)


SHAPE = _shapes_by_code()
"""This array maps a letter's code to its shape. Code 0 is no letter, and fills the gap between two sources."""


@cache
def _codes_by_code_point() -> Floats:
    table = np.zeros(_END_OF_SCRIPTS + 1, np.uint8)
    for point in range(_END_OF_SCRIPTS):
        letter = letter_of(chr(point))
        if not letter.isalpha():
            continue
        if letter in _ARABIC:
            table[point] = _ARABIC.index(letter) + 1
        else:
            # The letters of all other scripts share the codes from 64 to 255.
            table[point] = 64 + ord(letter.lower()[0]) % 192
    return table


def _by_character(text: str) -> Floats:
    """Return a code for each character, which is 0 unless it is a letter."""
    points = np.frombuffer(text.encode("utf-32-le", "replace"), np.uint32)
    return np.asarray(_codes_by_code_point()[np.minimum(points, _END_OF_SCRIPTS)])


def codes(text: str) -> Floats:
    """Return the codes of the text's letters, as an array of bytes."""
    every = _by_character(text)
    return np.asarray(every[every > 0])


def letter_counts(text: str) -> Floats:
    """Return how many letters stand before each offset of the text, its end included."""
    return np.concatenate([[0], (_by_character(text) > 0).cumsum()])


def divide(work: Work) -> Iterator[Passage]:
    """Yield the work in short passages that end at spaces, so that one can be fetched without the rest."""
    is_letter = _by_character(work.text) > 0
    place_offsets = [offset for offset, _ in work.places]
    start = 0
    letters_before = 0
    while start < len(work.text):
        end = start
        # Passages are found by their first letter, so each needs one.
        while end < len(work.text) and not is_letter[start:end].any():
            space = work.text.find(" ", end + max(_PASSAGE, end - start))
            end = len(work.text) if space < 0 else space
        # The page or verse in which the passage begins may itself have begun earlier.
        first_place = max(bisect_right(place_offsets, start) - 1, 0)
        own_places = work.places[first_place : bisect_right(place_offsets, end)]
        places = tuple((max(offset - start, 0), name) for offset, name in own_places)
        yield Passage(letters_before, work.text[start:end], places)
        letters_before += int(is_letter[start:end].sum())
        start = end + 1
