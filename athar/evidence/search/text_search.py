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
    within = _any_of([char for char, letters in folded.items() if not letters.isspace()])
    body = f"{BROKEN}?".join(r"\s+" if char == " " else re.escape(char) for char in query)
    if not exact and any(map(str.isalnum, "".join(map(fold_character, query.replace("ء", ""))))):
        # A sign for a whole word finds itself too.
        literal = f"|{body}" if any(len(fold_character(char)) > 1 for char in query) else ""
        for char in query:
            for letter in fold_character(char).lower():
                same = {c for c, f in folded.items() if f == letter or (len(f) == 1 and letter in stands_for(c))}
                # Each seat of a hamza answers to the others.
                same |= {*_HAMZAS} if char in _HAMZAS else set()
                if letter == " ":
                    words.append([])
                else:
                    words[-1].append(_any_of(same) + "?" * (char == "ء"))
        if query.endswith("ء") and words[-1] and words[-1][-1].endswith("?"):
            # Without its hamza the word has to end here, or ماء would find مال.
            words[-1][-1] = f"(?:{words[-1][-1][:-1]}|{vowels}*(?!{within}))"
        joined = (f"{unseen}*?".join(word) for word in words if word)
        body = "(?:" + f"(?:{unseen}*{breaks})+{unseen}*?".join(joined) + f"{vowels}*{literal})"
    return re.compile(f"(?<!{within}){body}(?!{within})" if whole else body)
