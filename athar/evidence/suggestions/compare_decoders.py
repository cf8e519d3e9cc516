"""How much of a model's error each way of decoding recovers, and how much any could."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist

from athar.domain import Advice
from athar.evidence.suggestions.suggester import Suggester
from recognizer.ctc.decoding import MOST_ALTERNATIVES
from recognizer.reading import Reading
from recognizer.scoring.error_rates import error_rate
from recognizer.text import fold, tidy

_TOP_SHARES = (5, 10, 20, 30, 50)

# The gate judges a line with the others of its page. Here this many lines stand for a page.
_PAGE_LINES = 16


def consensus(reading: Reading) -> str:
    """The alternative with the least expected edit distance to the others (minimum Bayes risk)."""
    if not reading.alternatives:
        return reading.visual
    texts = [option.text for option in reading.alternatives]
    scores = np.array([option.score for option in reading.alternatives])
    return texts[int((cdist(texts, texts, scorer=Levenshtein.distance) @ np.exp(scores - scores.max())).argmin())]


def diagnose(lines: Sequence[tuple[str, Reading]], suggester: Suggester) -> dict[str, Any]:
    """Rates are CER in percent. Oracle@K takes the best of the first K alternatives, knowing the truth."""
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
        errors = np.full((len(lines), MOST_ALTERNATIVES), np.inf)
        for row, (truth, reading) in zip(errors, lines, strict=True):
            options = [option.text for option in reading.alternatives] or [reading.visual]
            row[: len(options)] = [Levenshtein.distance(units(truth), units(text)) for text in options]
        oracle = np.minimum.accumulate(errors, axis=1)
        length = max(1, sum(len(units(truth)) for truth in truths))
        recoverable = np.sort(oracle[:, 0] - oracle[:, -1])[::-1]
        result[measure] = {
            **{name: error_rate(zip(truths, texts, strict=True), units) for name, texts in decoders.items()},
            "oracle": {k: round(100 * total / length, 2) for k, total in enumerate(oracle.sum(0).tolist(), 1)},
            "recoverable_in_top_lines": {
                f"{share}%": round(
                    float(100 * recoverable[: math.ceil(len(lines) * share / 100)].sum() / max(1, recoverable.sum())), 1
                )
                for share in _TOP_SHARES
            },
        }
    return result
