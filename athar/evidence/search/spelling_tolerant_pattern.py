"""This module builds a pattern that finds typed words in text, whatever its vowels, hamzas and missing dots."""

import re
from collections.abc import Collection

from recognizer.language.letter_folding import stands_for
from recognizer.text import fold_character, tidy

_HAMZAS = "ءأإآؤئ"
BROKEN = "\x00"
"""This character separates two lines that share a word, as a line feed separates others. No stored text has either."""
_OPTIONAL = (BROKEN, "ء")
"""A loose search passes over these characters, as it does over vowels."""


def _any_of(chars: Collection[str]) -> str:
    """Return a pattern for any one of the characters. With no characters it never matches."""
    return f"[{re.escape(''.join(sorted(chars)))}]" if chars else "(?!)"


class _Alphabet:
    """This class sorts the characters of a text into the classes that a pattern needs."""

    def __init__(self, characters: Collection[str]) -> None:
        self._folded = {char: "" if char in _OPTIONAL else fold_character(char).lower() for char in characters}
        ignored = [char for char, letters in self._folded.items() if not letters]
        self.ignored = _any_of(ignored)
        self.vowel = _any_of([char for char in ignored if char not in _OPTIONAL])
        self.word_break = _any_of([char for char, letters in self._folded.items() if letters.isspace()])
        self.within_word = _any_of([char for char, letters in self._folded.items() if not letters.isspace()])

    def forms_of(self, letter: str) -> set[str]:
        """Return the characters that may stand for a folded letter, including its undotted forms."""
        return {
            char
            for char, folded in self._folded.items()
            if folded == letter or (len(folded) == 1 and letter in stands_for(char))
        }


def _exact_pattern(query: str) -> str:
    return f"{BROKEN}?".join(r"\s+" if char == " " else re.escape(char) for char in query)


def _letter_patterns(query: str, alphabet: _Alphabet) -> list[list[str]]:
    """Return a pattern for each letter of each word of the query."""
    words: list[list[str]] = [[]]
    for char in query:
        for letter in fold_character(char).lower():
            if letter == " ":
                words.append([])
                continue
            forms = alphabet.forms_of(letter)
            # A hamza matches a hamza on any seat.
            if char in _HAMZAS:
                forms.update(_HAMZAS)
            words[-1].append(_any_of(forms) + "?" if char == "ء" else _any_of(forms))
    last_word = words[-1]
    if query.endswith("ء") and last_word and last_word[-1].endswith("?"):
        # Without its hamza the word has to end here, or ماء would find مال.
        hamza = last_word[-1].removesuffix("?")
        last_word[-1] = f"(?:{hamza}|{alphabet.vowel}*(?!{alphabet.within_word}))"
    return [word for word in words if word]


def _loose_pattern(query: str, alphabet: _Alphabet) -> str:
    between_letters = f"{alphabet.ignored}*?"
    between_words = f"(?:{alphabet.ignored}*{alphabet.word_break})+{between_letters}"
    words = [between_letters.join(letters) for letters in _letter_patterns(query, alphabet)]
    body = between_words.join(words) + f"{alphabet.vowel}*"
    # A ligature that stands for a whole word has to find itself too.
    if any(len(fold_character(char)) > 1 for char in query):
        body += "|" + _exact_pattern(query)
    return f"(?:{body})"


def pattern(query: str, alphabet: Collection[str], *, exact: bool = False, whole: bool = False) -> re.Pattern[str]:
    """Return a pattern that finds the query in any text which is made of the characters in `alphabet`.

    With `exact`, vowels and spelling have to match too. A query with no letter or digit is always taken exactly.
    With `whole`, a match may not begin or end inside a word.
    """
    classes = _Alphabet(alphabet)
    query = tidy(query)
    folded_query = "".join(map(fold_character, query.replace("ء", "")))
    is_loose = not exact and any(map(str.isalnum, folded_query))
    body = _loose_pattern(query, classes) if is_loose else _exact_pattern(query)
    if whole:
        body = f"(?<!{classes.within_word}){body}(?!{classes.within_word})"
    return re.compile(body)
