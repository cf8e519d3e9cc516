"""This module holds the CTC prefix beam search, from which N-best lists, word choices and completions all come."""

import math
from collections.abc import Iterable, Mapping

Frame = dict[str, float]
"""A frame gives the probability of each character at one place in a line. The blank is the empty string."""

Prefix = tuple[str, float, float]
"""A prefix is a text and two weights: that of its paths that end in a blank, and that of its paths that end in its
last character. It is a plain tuple because the search makes very many of them."""


def advance(
    prefixes: list[Prefix],
    frames: Iterable[Frame],
    beam: int,
    cutoff: float,
    factors: Mapping[str, float] | None = None,
) -> tuple[list[Prefix], float]:
    """Extend the prefixes through some frames, and return the best of them and the logarithm of their scale.

    At most `beam` prefixes are kept, and their weights are scaled so that the first weighs 1. A prefix does not grow
    by a step that would leave it below `cutoff` times the best. When a prefix grows into `text`, its weight is
    multiplied by `factors[text]`, which is how a language model takes part.
    """
    # This is the innermost loop of decoding, so it is not divided into smaller functions.
    log_scale = 0.0
    all_end_in_blank = False
    for frame in frames:
        blank = frame.get("", 0.0)
        # Many frames hold only the blank, and no prefix can grow in those.
        if blank and len(frame) == 1:
            if not all_end_in_blank:
                prefixes = [(text, in_blank + in_char, 0.0) for text, in_blank, in_char in prefixes]
                all_end_in_blank = True
            log_scale += math.log(blank)
            continue
        all_end_in_blank = False
        options = sorted(((probability, char) for char, probability in frame.items() if char), reverse=True)
        highest_probability = options[0][0]
        least_step = cutoff * max(blank, highest_probability)

        # A path ends in a character if it repeats its last one, or if it adds a new one.
        ending_in_char = {text: in_char * frame.get(text[-1:], 0.0) for text, _, in_char in prefixes}
        for text, in_blank, in_char in prefixes:
            total = in_blank + in_char
            last_char = text[-1:]
            for probability, char in options:
                weight = probability * total
                if weight < least_step:
                    break
                longer = text + char
                # A character can only be doubled if a blank stands between the two.
                if char == last_char:
                    weight = probability * in_blank
                if factors is not None:
                    weight *= factors[longer]
                ending_in_char[longer] = ending_in_char.get(longer, 0.0) + weight
        totals = ending_in_char.copy()
        for text, in_blank, in_char in prefixes:
            totals[text] += (in_blank + in_char) * blank

        best = sorted(totals, key=totals.__getitem__, reverse=True)[:beam]
        top = totals[best[0]]
        # A frame that leaves every prefix with no weight is skipped.
        if top:
            log_scale += math.log(top)
            least_total = cutoff * top
            prefixes = [
                (text, (totals[text] - ending_in_char[text]) / top, ending_in_char[text] / top)
                for text in best
                if totals[text] > least_total
            ]
    return prefixes, log_scale
