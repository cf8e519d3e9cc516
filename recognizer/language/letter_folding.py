"""This module reduces text to what a language model sees, and restores the ink's spelling to what that model proposes.

A language model sees only folded letters and word breaks. It does not see vowels, hamza or punctuation, so it cannot
prefer one form of a letter to another. An undotted letter can stand for any letter of its shape.
"""

import unicodedata
from collections.abc import Iterable, Mapping
from functools import cache

from rapidfuzz.distance import Levenshtein

from recognizer.ctc.beam_search import Frame
from recognizer.text import fold_character, tidy

_MARKS = "".join(map(chr, [*range(0x64B, 0x660), 0x670]))
UNDOTTED = {"ٮ": "بتثني", "ڡ": "فق", "ٯ": "ق", "ں": "ن"}
"""This table gives the letters that each undotted form can stand for."""

# Where the visual reading has not already chosen an undotted form, it must be this many times likelier to be used.
_UNDOTTED_ODDS = 3


@cache
def letter_of(char: str) -> str:
    """Return the character as a folded letter, digit or space, or as nothing if a language model does not see it."""
    if char.isspace():
        return " "
    # Scribes leave out the hamza on the line as freely as the one on a letter.
    return "" if char == "ء" else fold_character(char).strip()[:1]


@cache
def stands_for(char: str) -> str:
    """Return every folded letter that the character can be read as. An undotted form can have several."""
    return UNDOTTED.get(char) or letter_of(char)


def letters(text: str) -> str:
    """Return the text as a language model sees it, in folded letters and single spaces."""
    return " ".join("".join(map(letter_of, text)).split())


def spells(text: str, wanted: str) -> bool:
    """Say whether `text` can be read as the folded letters `wanted`."""
    words = [word for word in text.split() if letters(word)]
    # Characters that stand for no letter are left out.
    options = list(filter(None, map(stands_for, " ".join(words))))
    if len(options) != len(wanted):
        return False
    return all(letter in allowed for allowed, letter in zip(options, wanted, strict=True))


def folded_frames(frames: Iterable[Frame]) -> list[Frame]:
    """Return the frames with folded letters for characters. What a language model does not see becomes the blank."""
    result = []
    for frame in frames:
        folded: Frame = {}
        for char, probability in frame.items():
            for letter in stands_for(char) or ("",):
                folded[letter] = folded.get(letter, 0.0) + probability
        result.append(folded)
    return result


def ink_forms(frames: Iterable[Frame]) -> dict[str, str]:
    """Return, for each folded letter, the written form of it that has the highest probability in these frames."""
    peaks: Frame = {}
    for frame in frames:
        for char, probability in frame.items():
            if probability > peaks.get(char, 0.0):
                peaks[char] = probability
    weakest_first = sorted(peaks, key=lambda char: peaks[char] / (_UNDOTTED_ODDS if char in UNDOTTED else 1))
    # A stronger form comes later, and so replaces a weaker one.
    return {letter: char for char in weakest_first for letter in stands_for(char)}


class InkSpelling:
    """This class writes folded letters with the vowels, punctuation and letter forms of a visual reading.

    It divides the reading into bases, which are the characters that a language model sees, and the signs between
    them, such as vowels and punctuation. `forms` gives the written form of letters that the reading lacks.
    """

    def __init__(self, visual: str, forms: Mapping[str, str]) -> None:
        self._forms = forms
        self._bases: list[str] = []
        # The first entry holds the signs before the first base, and each further entry those after one base.
        self._signs = [""]
        for char in visual:
            if letter_of(char):
                self._bases.append(char)
                self._signs.append("")
            else:
                self._signs[-1] += char
        self._letters = "".join(map(letter_of, self._bases))

    def respell(self, wanted: str, *, pointed: bool = False) -> str:
        """Return the folded letters `wanted` in the ink's spelling.

        A letter that the visual reading has too keeps its form. With `pointed`, undotted letters get the wanted dots.
        """

        def written_form(letter: str, seen: str = "") -> str:
            char = seen if seen and letter in stands_for(seen) else self._forms.get(letter, letter)
            return letter if pointed and char in UNDOTTED else char

        parts = [self._signs[0]]
        for tag, start, end, wanted_start, wanted_end in Levenshtein.opcodes(self._letters, wanted).as_list():
            if tag == "insert":
                inserted = "".join(map(written_form, wanted[wanted_start:wanted_end]))
                # A vowel at the very start has no letter under it, so it belongs to the letter that was missed.
                first_sign = parts[-1].lstrip(" ")[:1]
                if start == 0 and first_sign and unicodedata.combining(first_sign):
                    parts.insert(-1, inserted)
                else:
                    parts.append(inserted)
                continue
            for index in range(start, end):
                letter = "" if tag == "delete" else wanted[wanted_start + index - start]
                signs = self._signs[index + 1]
                # Combining marks are dropped where no letter is left to carry them.
                if not letter.strip():
                    signs = "".join(char for char in signs if not unicodedata.combining(char))
                base = written_form(letter, self._bases[index]) if letter else ""
                parts.append(base + signs)
        return tidy("".join(parts))

    def _matching_signs(self, other: "InkSpelling") -> dict[int, str]:
        """Return the signs that `other` has after each base, by the index of the matching base in this reading."""
        signs = {}
        for block in Levenshtein.opcodes(self._letters, other._letters):
            if block.tag in ("equal", "replace"):
                for offset in range(block.src_end - block.src_start):
                    signs[block.src_start + offset] = other._signs[block.dest_start + offset + 1]
        return signs

    def with_signs_of(self, other: "InkSpelling") -> str:
        """Return these letters in their own forms, with the vowels and punctuation that `other` has at the same places.

        Where `other` has no signs, or vowels but no punctuation, this reading keeps its own.
        """
        parts = [other._signs[0] or self._signs[0]]
        other_signs = self._matching_signs(other)
        for index, (base, own) in enumerate(zip(self._bases, self._signs[1:], strict=True)):
            signs = other_signs.get(index, "")
            # A hamza on the line is part of the spelling, so it is neither added nor removed.
            if not signs or ("ء" in signs) != ("ء" in own):
                signs = own
            elif not signs.strip(_MARKS):
                signs += own.lstrip(_MARKS)
            parts.append(base + signs)
        return tidy("".join(parts))
