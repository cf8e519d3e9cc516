"""What a language model sees of a text, and how its proposals get the ink's own forms back.

It sees folded letters and word breaks. Vowels, hamza and punctuation are invisible to it, so it cannot
prefer one form of a letter to another, and an undotted letter passes for any letter of its shape.
"""

import unicodedata
from collections.abc import Iterable, Mapping
from functools import cache

from rapidfuzz.distance import Levenshtein

from recognizer.ctc.beam_search import Frame
from recognizer.text import fold_character, tidy

_MARKS = "".join(map(chr, [*range(0x64B, 0x660), 0x670]))
UNDOTTED = {"ٮ": "بتثني", "ڡ": "فق", "ٯ": "ق", "ں": "ن"}
# Where the visual reading has not already chosen an undotted form, it has to be this much likelier.
_UNDOTTED_ODDS = 3


@cache
def letter_of(char: str) -> str:
    """The folded letter, digit or space, or nothing for what a language model cannot see."""
    if char.isspace():
        return " "
    # Scribes leave out the hamza on the line as freely as the one on a letter.
    return "" if char == "ء" else fold_character(char).strip()[:1]


@cache
def stands_for(char: str) -> str:
    return UNDOTTED.get(char) or letter_of(char)


def letters(text: str) -> str:
    return " ".join("".join(map(letter_of, text)).split())


def spells(text: str, wanted: str) -> bool:
    """Whether `text` can be read as these folded letters."""
    options = [
        options for word in text.split() if letters(word) for char in word + " " if (options := stands_for(char))
    ][:-1]
    return len(options) == len(wanted) and all(letter in each for each, letter in zip(options, wanted, strict=True))


def folded_frames(frames: Iterable[Frame]) -> list[Frame]:
    """What a language model cannot see becomes blank."""
    result = []
    for frame in frames:
        folded: Frame = {}
        for char, p in frame.items():
            for letter in stands_for(char) or ("",):
                folded[letter] = folded.get(letter, 0.0) + p
        result.append(folded)
    return result


def ink_forms(frames: Iterable[Frame]) -> dict[str, str]:
    """For each folded letter, the form of it that these frames show best."""
    peaks: Frame = {}
    for frame in frames:
        for char, p in frame.items():
            if p > peaks.get(char, 0.0):
                peaks[char] = p
    ranked = sorted(peaks, key=lambda char: peaks[char] / (_UNDOTTED_ODDS if char in UNDOTTED else 1))
    return {letter: char for char in ranked for letter in stands_for(char)}


class InkSpelling:
    """Dresses folded letters in the vowels, punctuation and letter forms of a visual reading."""

    def __init__(self, visual: str, forms: Mapping[str, str]) -> None:
        self._forms = forms
        self._bases: list[str] = []
        # What stands before the first letter, and then behind each.
        self._trimmings = [""]
        for char in visual:
            if letter_of(char):
                self._bases.append(char)
                self._trimmings.append("")
            else:
                self._trimmings[-1] += char
        self._letters = "".join(map(letter_of, self._bases))

    def respell(self, wanted: str, *, pointed: bool = False) -> str:
        """Letters that stay keep their form. With `pointed`, undotted ones take the wanted dots."""

        def form(letter: str, seen: str = "") -> str:
            char = seen if seen and letter in stands_for(seen) else self._forms.get(letter, letter)
            return letter if pointed and char in UNDOTTED else char

        parts = [self._trimmings[0]]
        for tag, start, end, first, last in Levenshtein.opcodes(self._letters, wanted).as_list():
            if tag == "insert":
                # A vowel with no letter under it is where the missed letter was.
                stranded = parts[-1].lstrip(" ")[:1]
                before = start == 0 and stranded and unicodedata.combining(stranded)
                parts.insert(len(parts) - bool(before), "".join(map(form, wanted[first:last])))
                continue
            for index in range(start, end):
                letter = "" if tag == "delete" else wanted[first + index - start]
                trimming = self._trimmings[index + 1]
                if not letter.strip():
                    trimming = "".join(char for char in trimming if not unicodedata.combining(char))
                parts.append((letter and form(letter, self._bases[index])) + trimming)
        return tidy("".join(parts))

    def trimmed_like(self, other: "InkSpelling") -> str:
        """These letters in their own forms, with the vowels and punctuation that `other` has at the same places."""
        parts = [other._trimmings[0] or self._trimmings[0]]
        theirs = {
            block.src_start + offset: other._trimmings[block.dest_start + offset + 1]
            for block in Levenshtein.opcodes(self._letters, other._letters)
            if block.tag in ("equal", "replace")
            for offset in range(block.src_end - block.src_start)
        }
        for index, (base, own) in enumerate(zip(self._bases, self._trimmings[1:], strict=True)):
            taken = theirs.get(index, "")
            # A hamza on the line is spelling, and comes or goes with neither.
            if ("ء" in taken) != ("ء" in own):
                taken = own
            lacking = "" if taken.strip(_MARKS) else own.lstrip(_MARKS)
            parts.append(base + ((taken + lacking) if taken else own))
        return tidy("".join(parts))
