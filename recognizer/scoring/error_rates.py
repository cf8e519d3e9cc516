"""This module computes character and word error rates, and the other figures that describe a set of readings."""

from collections.abc import Callable, Iterable, Sequence

from rapidfuzz.distance import Levenshtein

from recognizer.text import fold, tidy, unvowelled

Pair = tuple[str, str]
"""A pair holds a true text and a reading of it, in that order."""


def error_rate(pairs: Iterable[Pair], units: Callable[[str], Sequence[str]]) -> float:
    """Return the edits for each hundred units of truth, over all pairs. `units` gives a text's characters or words."""
    split = [(units(truth), units(reading)) for truth, reading in pairs]
    edits = sum(Levenshtein.distance(truth, reading) for truth, reading in split)
    length = sum(len(truth) for truth, _ in split)
    return round(100 * edits / max(1, length), 2)


def error_share(truth: str, reading: str, units: Callable[[str], Sequence[str]]) -> float:
    """Return the edits in one reading, divided by the number of units in its truth."""
    return Levenshtein.distance(units(truth), units(reading)) / max(1, len(units(truth)))


def _ends_in_loop(items: Sequence[str], period: int, times: int) -> bool:
    """Say whether the sequence ends with the same `period` items, `times` times in a row."""
    length = period * times
    return len(items) >= length and items[-length:-period] == items[period - length :]


def is_runaway(truth: str, reading: str) -> bool:
    """Say whether the reading ends in a loop or has twice the truth's words, by the rules of the Indic OCR Bench."""
    words = reading.split()
    if any(_ends_in_loop(words, period, 4) for period in (1, 2, 3, 5)):
        return True
    text = reading.strip()
    if any(_ends_in_loop(text, period, 8 if period < 12 else 3) for period in range(1, 501)):
        return True
    return len(words) >= max(20, 2 * len(truth.split()))


def error_rates(pairs: Sequence[Pair]) -> dict[str, float]:
    """Return character and word error rates. The `raw` ones count everything, and the `letters` ones fold the text."""
    return {
        "cer_raw": error_rate(pairs, tidy),
        "wer_raw": error_rate(pairs, lambda text: tidy(text).split()),
        "cer_letters": error_rate(pairs, fold),
        "wer_letters": error_rate(pairs, lambda text: fold(text).split()),
    }


def all_figures(pairs: Sequence[Pair]) -> dict[str, float]:
    """Return the error rates with and without vowels, BLEU, and the percentages of empty and of runaway readings."""
    from sacrebleu.metrics.bleu import BLEU

    truths = [tidy(truth) for truth, _ in pairs]
    readings = [tidy(reading) for _, reading in pairs]
    return error_rates(pairs) | {
        "cer_unvowelled": error_rate(pairs, unvowelled),
        "wer_unvowelled": error_rate(pairs, lambda text: unvowelled(text).split()),
        "bleu": round(BLEU(force=True).corpus_score(readings, [truths]).score, 2),
        "empty": round(100 * readings.count("") / len(pairs), 2),
        "overlong": round(100 * sum(is_runaway(*pair) for pair in pairs) / len(pairs), 2),
    }


def right_words(truth: str, words: Sequence[str]) -> list[bool | None]:
    """Say for each word whether its letters match the truth at its place. A word without letters gets None."""
    # Folding can split a word into several tokens, so the word of each token is recorded.
    tokens = []
    word_of_token = []
    for index, word in enumerate(words):
        for token in fold(word).split():
            tokens.append(token)
            word_of_token.append(index)
    edits = Levenshtein.editops(tokens, fold(truth).split())
    wrong = {word_of_token[edit.src_pos] for edit in edits if edit.tag != "insert"}
    return [index not in wrong if fold(word) else None for index, word in enumerate(words)]
