"""CTC prefix beam search: the one search behind N-best lists, word choices and completions."""

import math
from collections.abc import Iterable, Mapping

Frame = dict[str, float]
"""Probabilities by character. The blank is the empty string."""

Prefix = tuple[str, float, float]
"""A text, with its weight if it ends in a blank, and its weight if its last character is still held."""


def advance(
    prefixes: list[Prefix],
    frames: Iterable[Frame],
    beam: int,
    cutoff: float,
    factors: Mapping[str, float] | None = None,
) -> tuple[list[Prefix], float]:
    """The best prefixes after `frames`, scaled so that the first weighs 1, and the logarithm of that scale.

    `factors[text]` multiplies a prefix's weight when it grows into `text`; this is how a language model
    comes in. A prefix does not grow by a step that would leave it below `cutoff` times the best.
    """
    scale, at_rest = 0.0, False
    for frame in frames:
        blank = frame.get("", 0.0)
        if blank and len(frame) == 1:
            if not at_rest:
                prefixes, at_rest = [(prefix, rested + held, 0.0) for prefix, rested, held in prefixes], True
            scale += math.log(blank)
            continue
        at_rest = False
        options = sorted(((p, char) for char, p in frame.items() if char), reverse=True)
        floor = cutoff * max(blank, options[0][0])
        holding = {prefix: held * frame.get(prefix[-1:], 0.0) for prefix, _, held in prefixes}
        for prefix, rested, held in prefixes:
            total, last = rested + held, prefix[-1:]
            for p, char in options:
                if (weight := p * total) < floor:
                    break
                longer = prefix + char
                if char == last:
                    weight = p * rested
                if factors is not None:
                    weight *= factors[longer]
                holding[longer] = holding.get(longer, 0.0) + weight
        totals = holding.copy()
        for prefix, rested, held in prefixes:
            totals[prefix] += (rested + held) * blank
        best = sorted(totals, key=totals.__getitem__, reverse=True)[:beam]
        # A frame that no prefix can get through is passed over.
        if top := totals[best[0]]:
            scale += math.log(top)
            least = cutoff * top
            prefixes = [(p, (totals[p] - holding[p]) / top, holding[p] / top) for p in best if totals[p] > least]
    return prefixes, scale
