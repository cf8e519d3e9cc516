"""Character and word error rates, and the other figures of a set of readings."""

from collections.abc import Callable, Iterable, Sequence

from rapidfuzz.distance import Levenshtein

from recognizer.text import fold, tidy, unvowelled

Pair = tuple[str, str]
"""The truth, and a reading of it."""


def error_rate(pairs: Iterable[Pair], units: Callable[[str], Sequence[str]]) -> float:
    """Edits for each hundred units of truth, over all pairs together."""
    split = [(units(truth), units(reading)) for truth, reading in pairs]
    edits = sum(Levenshtein.distance(truth, reading) for truth, reading in split)
    return round(100 * edits / max(1, sum(len(truth) for truth, _ in split)), 2)


def error_share(truth: str, reading: str, units: Callable[[str], Sequence[str]]) -> float:
    """Of one pair."""
    return Levenshtein.distance(units(truth), units(reading)) / max(1, len(units(truth)))


def is_runaway(truth: str, reading: str) -> bool:
    """Whether the reading ends in a loop, or is twice too long, by the rules of the Indic OCR Bench."""
    words, text = reading.split(), reading.strip()
    repeats = [(words, size, 4) for size in (1, 2, 3, 5)]
    loops: list[tuple[Sequence[str], int, int]] = [
        *repeats,
        *((text, size, 8 if size < 12 else 3) for size in range(1, 501)),
    ]
    looping = any(
        len(all_) >= size * times and all_[-size * times : -size] == all_[size - size * times :]
        for all_, size, times in loops
    )
    return looping or len(words) >= max(20, 2 * len(truth.split()))


def error_rates(pairs: Sequence[Pair]) -> dict[str, float]:
    """`raw` figures count every character; `letters` figures compare folded text."""
    return {
        "cer_raw": error_rate(pairs, tidy),
        "wer_raw": error_rate(pairs, lambda text: tidy(text).split()),
        "cer_letters": error_rate(pairs, fold),
        "wer_letters": error_rate(pairs, lambda text: fold(text).split()),
    }


def all_figures(pairs: Sequence[Pair]) -> dict[str, float]:
    """The error rates, those without vowels, BLEU, and the shares of empty and of overlong readings, in percent."""
    from sacrebleu.metrics.bleu import BLEU

    truths, readings = ([tidy(pair[side]) for pair in pairs] for side in (0, 1))
    return error_rates(pairs) | {
        "cer_unvowelled": error_rate(pairs, unvowelled),
        "wer_unvowelled": error_rate(pairs, lambda text: unvowelled(text).split()),
        "bleu": round(BLEU(force=True).corpus_score(readings, [truths]).score, 2),
        "empty": round(100 * readings.count("") / len(pairs), 2),
        "overlong": round(100 * sum(is_runaway(*pair) for pair in pairs) / len(pairs), 2),
    }


def right_words(truth: str, words: Sequence[str]) -> list[bool | None]:
    """Whether each word's letters are the truth's at its place; None for one that has no letters."""
    tokens = [(index, token) for index, word in enumerate(words) for token in fold(word).split()]
    edits = Levenshtein.editops([token for _, token in tokens], fold(truth).split())
    wrong = {tokens[edit.src_pos][0] for edit in edits if edit.tag != "insert"}
    return [index not in wrong if fold(word) else None for index, word in enumerate(words)]
