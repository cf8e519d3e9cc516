"""This module measures how much of a model's error each way of decoding recovers, and how much any way could."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist

from athar.domain import Advice
from athar.evidence.suggestions.suggester import Suggester
from recognizer.array_types import Floats
from recognizer.ctc.decoding import MOST_ALTERNATIVES
from recognizer.reading import Reading
from recognizer.scoring.error_rates import error_rate
from recognizer.text import fold, tidy

_TOP_SHARES = (5, 10, 20, 30, 50)
"""The report says how much of the recoverable error lies in these percentages of the lines."""

# The gate judges a line with the others of its page. Here this many lines stand for a page.
_PAGE_LINES = 16


def consensus(reading: Reading) -> str:
    """Return the alternative with the least expected edit distance to the others (minimum Bayes risk)."""
    if not reading.alternatives:
        return reading.visual
    texts = [option.text for option in reading.alternatives]
    scores = np.array([option.score for option in reading.alternatives])
    risks = cdist(texts, texts, scorer=Levenshtein.distance) @ np.exp(scores - scores.max())
    return texts[int(risks.argmin())]


def _oracle_errors(lines: Sequence[tuple[str, Reading]], units: Callable[[str], str]) -> Floats:
    """Return a row for each line, with the fewest errors among its first alternative, its first two, and so on."""
    errors = np.full((len(lines), MOST_ALTERNATIVES), np.inf)
    for row, (truth, reading) in zip(errors, lines, strict=True):
        options = [option.text for option in reading.alternatives] or [reading.visual]
        row[: len(options)] = [Levenshtein.distance(units(truth), units(text)) for text in options]
    return np.minimum.accumulate(errors, axis=1)


def _recoverable_in_top_lines(oracle: Floats) -> dict[str, float]:
    """Return what percentage of the recoverable errors lies in the lines that have most of them."""
    recoverable = np.sort(oracle[:, 0] - oracle[:, -1])[::-1]
    total = max(1, recoverable.sum())
    percentages = {}
    for share in _TOP_SHARES:
        count = math.ceil(len(recoverable) * share / 100)
        percentages[f"{share}%"] = round(float(100 * recoverable[:count].sum() / total), 1)
    return percentages


def diagnose(lines: Sequence[tuple[str, Reading]], suggester: Suggester) -> dict[str, Any]:
    """Return each decoder's character error rate in percent, on lines that are given as their truth and reading.

    The oracle's rate at K is that of the best of the first K alternatives, chosen with knowledge of the truth.
    """
    truths = [truth for truth, _ in lines]

    def suggested(*, gated: bool) -> list[Advice]:
        readings = [reading for _, reading in lines]
        pages = [readings[start : start + _PAGE_LINES] for start in range(0, len(readings), _PAGE_LINES)]
        return [suggester.advise("", reading, nearby=page, gated=gated) for page in pages for reading in page]

    decoders = {
        "greedy": [reading.visual for _, reading in lines],
        "beam": [reading.likeliest for _, reading in lines],
        "consensus": [consensus(reading) for _, reading in lines],
        "language_always": [advice.text for advice in suggested(gated=False)],
        "language_gated": [advice.text for advice in suggested(gated=True)],
    }
    result: dict[str, Any] = {"lines": len(lines)}
    for measure, units in (("letters", fold), ("raw", tidy)):
        oracle = _oracle_errors(lines, units)
        length = max(1, sum(len(units(truth)) for truth in truths))
        result[measure] = {
            **{name: error_rate(zip(truths, texts, strict=True), units) for name, texts in decoders.items()},
            "oracle": {k: round(100 * total / length, 2) for k, total in enumerate(oracle.sum(0).tolist(), 1)},
            "recoverable_in_top_lines": _recoverable_in_top_lines(oracle),
        }
    return result
