"""This module divides an editor's wording when the words that it replaces cross a caesura or a paragraph's end."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from rapidfuzz.distance import Levenshtein

from athar.domain.markup import REPLACEMENTS, Kind, Mark
from athar.domain.word_correspondence import word_spans
from recognizer.text import fold


@dataclass(frozen=True)
class Replaced:
    """These are the manuscript's words that a replacement covers between one break and the next."""

    words: str
    begins_within_word: bool = False


def cut_at_caesuras(marks: Sequence[Mark], text: str) -> tuple[Mark, ...]:
    """Return a line's marks, with each replacement that crosses a caesura cut into a piece for each side."""
    caesuras = sorted(mark.start for mark in marks if mark.kind is Kind.CAESURA)
    result = []
    for mark in marks:
        inside = [place for place in caesuras if mark.start < place < mark.end]
        if not (mark.kind in REPLACEMENTS and mark.value and inside):
            result.append(mark)
            continue
        for start, end in pairwise([mark.start, *inside, mark.end]):
            words = word_spans(text[start:end])
            if words:
                first, _ = words[0]
                _, last = words[-1]
                result.append(replace(mark, start=start + first, end=start + last))
    return tuple(result)


def _best_cut(wording: str, first: str, rest: str, *, within_word: bool) -> int:
    """Find the offset at which the wording's two sides are most like `first` and `rest`."""
    if within_word:
        cuts = [offset for offset, char in enumerate(wording) if not unicodedata.combining(char)]
    else:
        cuts = [start for start, _ in word_spans(wording)]
    first = fold(first)
    rest = fold(rest)
    proportional = len(wording) * len(first) / max(1, len(first) + len(rest))

    def cost(cut: int) -> tuple[int, float]:
        edits = Levenshtein.distance(first, fold(wording[:cut])) + Levenshtein.distance(rest, fold(wording[cut:]))
        return edits, abs(cut - proportional)

    return min([*cuts, len(wording)], key=cost)


def divide_wording(wording: str, parts: Sequence[Replaced]) -> list[str]:
    """Give each part its share of the editor's wording, in order."""
    shares = []
    for number, (part, following) in enumerate(pairwise(parts)):
        rest = " ".join(later.words for later in parts[number + 1 :])
        cut = _best_cut(wording, part.words, rest, within_word=following.begins_within_word)
        shares.append(wording[:cut].strip())
        wording = wording[cut:]
    return [*shares, wording.strip()]
