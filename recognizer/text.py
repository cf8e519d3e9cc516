"""The stored form of text, and its folded form for matching."""

import unicodedata
from functools import cache

VOWELS = "".join(map(chr, [*range(0x64B, 0x653), 0x670]))
"""With shadda and sukun, and without hamza and madda, which are spelling."""

# Spellings of one letter that scribes and editors use interchangeably.
_SAME_LETTER = dict(zip("ٱىیةۃہھکڢڡڧٯٮں", "اييههههكففققبن", strict=True))


def tidy(text: str) -> str:
    """NFC with single spaces: the form in which a line's text is stored."""
    return " ".join(unicodedata.normalize("NFC", text).split())


def unvowelled(text: str) -> str:
    return tidy(text.translate(dict.fromkeys(map(ord, VOWELS))))


@cache
def fold_character(char: str) -> str:
    """What is left of one character for matching: letters, a digit, a space or nothing."""
    folded = ""
    for part in unicodedata.normalize("NFKD", char):
        category = unicodedata.category(part)
        if category == "Nd":
            folded += str(unicodedata.digit(part))
        elif category not in ("Mn", "Cf", "Lm"):
            folded += _SAME_LETTER.get(part, part) if category[0] == "L" or category == "Mc" else " "
    return folded


def fold(text: str) -> str:
    """Letters, digits and word breaks, without vowels, hamza marks or spelling conventions."""
    return " ".join("".join(map(fold_character, text)).split())
