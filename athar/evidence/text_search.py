"""Finding typed words in text, whatever its vowels, hamzas and missing dots."""

import re
from collections.abc import Collection

from recognizer.language.letters import stands_for
from recognizer.text import fold_character, tidy

_HAMZAS = "ءأإآؤئ"
BROKEN = "\x00"
"""Stands between two lines that share a word, as a line feed does between others. No stored text has either."""


def _any_of(chars: Collection[str]) -> str:
    return f"[{re.escape(''.join(sorted(chars)))}]" if chars else "(?!)"


def pattern(query: str, alphabet: Collection[str], *, exact: bool = False, whole: bool = False) -> re.Pattern[str]:
    """For a text made of the characters in `alphabet`. A query with no letter or digit is always taken exactly."""
    folded = {char: "" if char in (BROKEN, "ء") else fold_character(char).lower() for char in alphabet}
    unseen = _any_of([char for char, letters in folded.items() if not letters])
    vowels = _any_of([char for char, letters in folded.items() if not letters and char not in (BROKEN, "ء")])
    breaks = _any_of([char for char, letters in folded.items() if letters.isspace()])
    query, words = tidy(query), [list[str]()]
    if exact or not any(map(str.isalnum, query.replace("ـ", "").replace("ء", ""))):
        body = f"{BROKEN}?".join(r"\s+" if char == " " else re.escape(char) for char in query)
    else:
        for char in query:
            for letter in fold_character(char).lower():
                same = {c for c, f in folded.items() if f == letter or (len(f) == 1 and letter in stands_for(c))}
                # Each seat of a hamza answers to the others.
                same |= {*_HAMZAS} if char in _HAMZAS else set()
                if letter == " ":
                    words.append([])
                else:
                    words[-1].append(_any_of(same) + "?" * (char == "ء"))
        joined = (f"{unseen}*?".join(word) for word in words if word)
        body = f"(?:{unseen}*{breaks})+{unseen}*?".join(joined) + f"{vowels}*"
    within = _any_of([char for char, letters in folded.items() if not letters.isspace()])
    return re.compile(f"(?<!{within}){body}(?!{within})" if whole else body)
