"""This module scores readings by the rules of the Sarvam Indic OCR Bench."""

import re
import statistics
import unicodedata
from collections.abc import Callable, Sequence

from rapidfuzz.distance import Levenshtein

from recognizer.scoring.error_rates import Pair, error_share, is_runaway

_PLAIN_QUOTES_AND_DASHES = str.maketrans(
    {**dict.fromkeys("‘’‚‛′`´", "'"), **dict.fromkeys("“”„‟″«»", '"'), **dict.fromkeys("‐‑‒–—―−", "-")}
)
# These rules remove invisible characters and the spaces before punctuation, and reduce runs of spaces to one.
_SPACING_RULES = (
    (r"[\u200b-\u200d\u2060\ufeff]", ""),
    (r"[^\S\n]+(?=[.,;:!?)\]।॥])", ""),
    (r"[^\S\n]+", " "),
)
# These rules remove tags, list markers, ruled lines and quotation marks, turn bars into dandas, join the lines, and
# shorten long runs of one character.
_CONTENT_RULES = (
    (r"</?[A-Za-z][^<>]*>", " "),
    (r"(?m)^[^\S\n]*(?:[-•●○◦▪■‣·]|\(?\d{1,3}[.)])[^\S\n]+", ""),
    (r"[-_=]{3,}", " "),
    (r"[\"'*•●○◦▪■‣]", ""),
    (r"\|\|", "॥"),
    (r"\|", "।"),
    (r"\s+", " "),
    (r"(.)\1{4,}", r"\1\1\1"),
)


def prepared(text: str, normalise: bool) -> str:
    """Return the text as the benchmark compares it. With `normalise`, differences of formatting are removed too."""
    text = unicodedata.normalize("NFC", unicodedata.normalize("NFKC", text))
    if normalise:
        text = text.translate(_PLAIN_QUOTES_AND_DASHES)
    rules = (*_SPACING_RULES, *_CONTENT_RULES, *_SPACING_RULES) if normalise else _SPACING_RULES
    for pattern, replacement in rules:
        text = re.sub(pattern, replacement, text)
    return text.strip()


def _prepared_pair(truth: str, reading: str, normalise: bool) -> Pair:
    truth = prepared(truth, normalise)
    reading = prepared(reading, normalise)
    # Differences of spacing alone are not counted, unless exactly one word was split or joined.
    if normalise and truth.replace(" ", "") == reading.replace(" ", "") and Levenshtein.distance(truth, reading) != 1:
        return truth, truth
    return truth, reading


def _mean_error(pairs: Sequence[Pair], units: Callable[[str], Sequence[str]]) -> float | None:
    """Return the mean of the pairs' error rates, each capped at 100%, or None if there are no pairs."""
    if not pairs:
        return None
    shares = [min(1, error_share(truth, reading, units)) for truth, reading in pairs]
    return round(100 * statistics.fmean(shares), 2)


def _means(pairs: Sequence[Pair]) -> dict[str, float | int | None]:
    cer = _mean_error(pairs, str)
    wer = _mean_error(pairs, str.split)
    return {
        "samples": len(pairs),
        "cer": cer,
        "wer": wer,
        "word_accuracy": None if wer is None else round(100 - wer, 2),
    }


def score(pairs: Sequence[Pair], groups: Sequence[str] | None, *, normalise: bool) -> dict[str, object]:
    """Return the benchmark's figures, with rates in percent. `groups` names each pair's group, if there are any.

    Empty readings are counted, but are left out of every mean. Runaway readings are part of the overall mean only.
    """
    not_empty: dict[int, Pair] = {}
    valid: dict[int, Pair] = {}
    for index, (truth, reading) in enumerate(pairs):
        if reading.strip():
            not_empty[index] = _prepared_pair(truth, reading, normalise)
            if not is_runaway(truth, reading):
                valid[index] = not_empty[index]
    result: dict[str, object] = {
        "overall": _means(list(not_empty.values())),
        "valid": _means(list(valid.values())),
        "empty": len(pairs) - len(not_empty),
        "runaway": len(not_empty) - len(valid),
    }
    if groups:
        means_by_group = {}
        for name in sorted(set(groups)):
            members = [pair for index, pair in valid.items() if groups[index] == name]
            means_by_group[name] = _means(members)
        result["groups"] = means_by_group
    return result
