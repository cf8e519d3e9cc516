"""How far an error rate can be trusted, how two models differ on the same lines, and what they confuse."""

from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass

import numpy as np
from rapidfuzz.distance import Levenshtein

from recognizer.array_types import Floats
from recognizer.scoring.error_rates import Pair
from recognizer.text import fold, tidy

_RESAMPLINGS = 2000


@dataclass(frozen=True)
class RateChange:
    """Of the character error rate, in percent, from one model to another."""

    before: float
    after: float
    low: float
    high: float
    """The 95% interval of `after - before`."""
    better: float
    """The share of resamplings in which the second model makes fewer errors."""


def _resampled(columns: Floats, groups: Sequence[Hashable] | None) -> Floats:
    """Each column's sum over the last one's, in percent, with whole groups of rows drawn with replacement."""
    numbers: dict[Hashable, int] = {}
    rows = [numbers.setdefault(group, len(numbers)) for group in groups or range(len(columns))]
    np.add.at(sums := np.zeros((len(numbers), columns.shape[1])), rows, columns)
    rng = np.random.default_rng(0)
    totals = np.array(
        [np.bincount(rng.integers(len(sums), size=len(sums)), minlength=len(sums)) @ sums for _ in range(_RESAMPLINGS)]
    )
    return np.asarray(100 * totals[:, :-1] / np.maximum(totals[:, -1:], 1))


def _counts(truths: Sequence[str], readings: Sequence[Sequence[str]], form: Callable[[str], str]) -> Floats:
    rows = zip(map(form, truths), *readings, strict=True)
    return np.array(
        [[*(Levenshtein.distance(truth, form(text)) for text in texts), len(truth)] for truth, *texts in rows]
    )


def interval(
    pairs: Sequence[Pair], form: Callable[[str], str], groups: Sequence[Hashable] | None = None
) -> list[float]:
    """The 95% bootstrap interval of the character error rate. Lines of one group are drawn together."""
    truths, readings = zip(*pairs, strict=True)
    rates = _resampled(_counts(truths, [readings], form), groups)
    return [round(float(rate), 2) for rate in np.quantile(rates, [0.025, 0.975])]


def compare(
    truths: Sequence[str],
    before: Sequence[str],
    after: Sequence[str],
    form: Callable[[str], str] = fold,
    groups: Sequence[Hashable] | None = None,
) -> RateChange:
    """Both models are scored on each resampling, so a hard line counts against neither."""
    counts = _counts(truths, [before, after], form)
    first, second = 100 * counts[:, :2].sum(0) / max(counts[:, 2].sum(), 1)
    changes = np.diff(_resampled(counts, groups))[:, 0]
    figures = (first, second, *np.quantile(changes, [0.025, 0.975]), (changes < 0).mean())
    return RateChange(*(round(float(figure), 2) for figure in figures))


def confusions(pairs: Sequence[Pair], most: int | None = None) -> list[tuple[str, str, int]]:
    """The commonest edits: the true character, what was read for it, and how often. Either may be empty."""
    found: Counter[tuple[str, str]] = Counter()
    for truth, reading in ((tidy(truth), tidy(reading)) for truth, reading in pairs):
        for edit in Levenshtein.editops(truth, reading):
            true = "" if edit.tag == "insert" else truth[edit.src_pos]
            found[true, "" if edit.tag == "delete" else reading[edit.dest_pos]] += 1
    return [(*edit, count) for edit, count in found.most_common(most)]
