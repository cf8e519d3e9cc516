"""This module gives bootstrap intervals for error rates, compares two models, and lists what a model confuses."""

from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass

import numpy as np
from rapidfuzz.distance import Levenshtein

from recognizer.array_types import Floats
from recognizer.scoring.error_rates import Pair
from recognizer.text import fold, tidy

_RESAMPLINGS = 2000
_INTERVAL_QUANTILES = (0.025, 0.975)


@dataclass(frozen=True)
class RateChange:
    """This record says how the character error rate, in percent, changes from one model to another."""

    before: float
    after: float
    low: float
    high: float
    """`low` and `high` bound the 95% interval of `after - before`."""
    better: float
    """This is the share of resamplings in which the second model makes fewer errors."""


def _resampled_rates(counts: Floats, groups: Sequence[Hashable] | None) -> Floats:
    """Return error rates in percent, by resampling and model, for a table from `_error_counts`.

    Whole groups of lines are drawn with replacement. Without `groups`, each line is a group of its own.
    """
    group_numbers: dict[Hashable, int] = {}
    group_of_line = [group_numbers.setdefault(group, len(group_numbers)) for group in groups or range(len(counts))]
    group_count = len(group_numbers)
    group_sums = np.zeros((group_count, counts.shape[1]))
    np.add.at(group_sums, group_of_line, counts)
    rng = np.random.default_rng(0)
    totals = np.empty((_RESAMPLINGS, counts.shape[1]))
    for resampling in range(_RESAMPLINGS):
        drawn = rng.integers(group_count, size=group_count)
        totals[resampling] = np.bincount(drawn, minlength=group_count) @ group_sums
    errors = totals[:, :-1]
    lengths = totals[:, -1:]
    return np.asarray(100 * errors / np.maximum(lengths, 1))


def _error_counts(truths: Sequence[str], readings: Sequence[Sequence[str]], form: Callable[[str], str]) -> Floats:
    """Return a table with a row for each line: the edit distance of each model's reading, then the truth's length."""
    rows = []
    for truth, *texts in zip(map(form, truths), *readings, strict=True):
        distances = [Levenshtein.distance(truth, form(text)) for text in texts]
        rows.append([*distances, len(truth)])
    return np.array(rows)


def interval(
    pairs: Sequence[Pair], form: Callable[[str], str], groups: Sequence[Hashable] | None = None
) -> list[float]:
    """Return the 95% bootstrap interval of the character error rate. Lines of one group are drawn together."""
    truths, readings = zip(*pairs, strict=True)
    rates = _resampled_rates(_error_counts(truths, [readings], form), groups)
    return [round(float(rate), 2) for rate in np.quantile(rates, _INTERVAL_QUANTILES)]


def compare(
    truths: Sequence[str],
    before: Sequence[str],
    after: Sequence[str],
    form: Callable[[str], str] = fold,
    groups: Sequence[Hashable] | None = None,
) -> RateChange:
    """Compare two models' readings of the same lines, after normalising all texts with `form`.

    Both models are scored on the same resamplings, so a line that is hard for both counts against neither.
    """
    return rate_change(_error_counts(truths, [before, after], form), groups)


def rate_change(counts: Floats, groups: Sequence[Hashable] | None = None) -> RateChange:
    """Compare two rates, given a row for each line: its errors before, its errors after, and its length."""
    errors = counts[:, :-1].sum(0)
    length = counts[:, -1].sum()
    rate_before, rate_after = 100 * errors / max(length, 1)
    resampled_before, resampled_after = _resampled_rates(counts, groups).T
    changes = resampled_after - resampled_before
    low, high = np.quantile(changes, _INTERVAL_QUANTILES)
    better = (changes < 0).mean()
    return RateChange(*(round(float(figure), 2) for figure in (rate_before, rate_after, low, high, better)))


def confusions(pairs: Sequence[Pair], most: int | None = None) -> list[tuple[str, str, int]]:
    """Return the commonest edits, each as the true character, the character that was read, and a count.

    The true character is empty for an insertion, and the one that was read is empty for a deletion.
    """
    counts: Counter[tuple[str, str]] = Counter()
    for pair in pairs:
        truth, reading = map(tidy, pair)
        for edit in Levenshtein.editops(truth, reading):
            true_char = "" if edit.tag == "insert" else truth[edit.src_pos]
            read_char = "" if edit.tag == "delete" else reading[edit.dest_pos]
            counts[true_char, read_char] += 1
    return [(true_char, read_char, count) for (true_char, read_char), count in counts.most_common(most)]
