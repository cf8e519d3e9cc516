"""Scoring by the rules of the Sarvam Indic OCR Bench."""

import re
import statistics
import unicodedata
from collections.abc import Sequence

from rapidfuzz.distance import Levenshtein

from recognizer.scoring.error_rates import Pair, error_share, is_runaway

_UNIFIED = str.maketrans(
    {**dict.fromkeys("‘’‚‛′`´", "'"), **dict.fromkeys("“”„‟″«»", '"'), **dict.fromkeys("‐‑‒–—―−", "-")}
)
_ALWAYS = ((r"[\u200b-\u200d\u2060\ufeff]", ""), (r"[^\S\n]+(?=[.,;:!?)\]।॥])", ""), (r"[^\S\n]+", " "))
_CONTENT = (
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
    text = unicodedata.normalize("NFC", unicodedata.normalize("NFKC", text))
    text = text.translate(_UNIFIED) if normalise else text
    for pattern, replacement in (*_ALWAYS, *_CONTENT, *_ALWAYS) if normalise else _ALWAYS:
        text = re.sub(pattern, replacement, text)
    return text.strip()


def _pair(truth: str, reading: str, normalise: bool) -> Pair:
    truth, reading = prepared(truth, normalise), prepared(reading, normalise)
    if normalise and truth.replace(" ", "") == reading.replace(" ", ""):
        # Spacing is forgiven, unless it is exactly one word that was split or joined.
        return truth, reading if Levenshtein.distance(truth, reading) == 1 else truth
    return truth, reading


def _means(pairs: Sequence[Pair]) -> dict[str, float | int | None]:
    cer, wer = (
        round(100 * statistics.fmean(min(1, error_share(*pair, units)) for pair in pairs), 2) if pairs else None
        for units in (str, str.split)
    )
    return {
        "samples": len(pairs),
        "cer": cer,
        "wer": wer,
        "word_accuracy": None if wer is None else round(100 - wer, 2),
    }


def score(pairs: Sequence[Pair], groups: Sequence[str] | None, *, normalise: bool) -> dict[str, object]:
    """In percent. Empty predictions are counted apart. Runaways stay in the overall mean, and leave the others."""
    given = {index: _pair(*pair, normalise) for index, pair in enumerate(pairs) if pair[1].strip()}
    valid = {index: pair for index, pair in given.items() if not is_runaway(*pairs[index])}
    result: dict[str, object] = {"overall": _means(list(given.values())), "valid": _means(list(valid.values()))}
    result |= {"empty": len(pairs) - len(given), "runaway": len(given) - len(valid)}
    if groups:
        own = {name: [pair for index, pair in valid.items() if groups[index] == name] for name in sorted(set(groups))}
        result["groups"] = {name: _means(each) for name, each in own.items()}
    return result
