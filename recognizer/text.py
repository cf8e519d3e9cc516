"""This module normalises text, both for storing it and for matching it regardless of spelling conventions."""

import unicodedata
from functools import cache

VOWELS = "".join(map(chr, [*range(0x64B, 0x653), 0x670]))
"""The vowel signs include shadda and sukun. They do not include hamza and madda, which are part of the spelling."""

# Scribes and editors use these forms interchangeably with the plain letter that each is mapped to.
_SAME_LETTER = dict(zip("ٱىیةۃہھکڢڡڧٯٮں", "اييههههكففققبن", strict=True))


def tidy(text: str) -> str:
    """Return the text in NFC and with single spaces, which is the form in which a line's text is stored."""
    return " ".join(unicodedata.normalize("NFC", text).split())


def unvowelled(text: str) -> str:
    """Return the text in its stored form, without its vowel signs."""
    return tidy(text.translate(dict.fromkeys(map(ord, VOWELS))))


@cache
def fold_character(char: str) -> str:
    """Return the form in which one character is matched: letters, an ASCII digit, a space or nothing."""
    folded = ""
    for part in unicodedata.normalize("NFKD", char):
        category = unicodedata.category(part)
        if category == "Nd":
            folded += str(unicodedata.digit(part))
        elif category in ("Mn", "Cf", "Lm"):
            # Combining marks, format characters and modifier letters such as the tatweel are dropped.
            continue
        elif category.startswith("L") or category == "Mc":
            folded += _SAME_LETTER.get(part, part)
        else:
            folded += " "
    return folded


def fold(text: str) -> str:
    """Return the text's letters, digits and word breaks, without vowels, hamza marks or spelling conventions."""
    return " ".join("".join(map(fold_character, text)).split())
