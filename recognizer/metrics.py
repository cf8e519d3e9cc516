"""Character and word error rates."""

from collections.abc import Callable, Iterable, Sequence

from rapidfuzz.distance import Levenshtein

from recognizer.text import fold, tidy

Pair = tuple[str, str]
"""The truth, and a reading of it."""


def error_rate(pairs: Iterable[Pair], units: Callable[[str], Sequence[str]]) -> float:
    """Edits for each hundred units of truth, over all pairs together."""
    split = [(units(truth), units(reading)) for truth, reading in pairs]
    edits = sum(Levenshtein.distance(truth, reading) for truth, reading in split)
    return round(100 * edits / max(1, sum(len(truth) for truth, _ in split)), 2)


def error_rates(pairs: Sequence[Pair]) -> dict[str, float]:
    """`raw` figures count every character; `letters` figures compare folded text."""
    return {
        "cer_raw": error_rate(pairs, tidy),
        "wer_raw": error_rate(pairs, lambda text: tidy(text).split()),
        "cer_letters": error_rate(pairs, fold),
        "wer_letters": error_rate(pairs, lambda text: fold(text).split()),
    }


def right_words(truth: str, words: Sequence[str]) -> list[bool | None]:
    """Whether each word's letters are the truth's at its place; None for one that has no letters."""
    tokens = [(index, token) for index, word in enumerate(words) for token in fold(word).split()]
    edits = Levenshtein.editops([token for _, token in tokens], fold(truth).split())
    wrong = {tokens[edit.src_pos][0] for edit in edits if edit.tag != "insert"}
    return [index not in wrong if fold(word) else None for index, word in enumerate(words)]
