"""This module decodes posteriors without a language model, into the greedy reading's words and an N-best list."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

import numpy as np

from recognizer.codec import BLANK
from recognizer.ctc.beam_search import Frame, advance
from recognizer.direction import Direction, permutation, reorder
from recognizer.posteriors import Posteriors
from recognizer.text import tidy

MOST_ALTERNATIVES = 25


@dataclass(frozen=True)
class Word:
    """A word of the visual reading has a text, a confidence and a range of frames."""

    text: str
    confidence: float
    first_frame: int
    end_frame: int
    """This is the frame after the word's last. Neighbouring words meet in the middle of the space between them."""


@dataclass(frozen=True)
class Alternative:
    """An alternative is one entry of a line's N-best list."""

    text: str
    score: float
    """The score is the natural logarithm of the text's probability, summed over its alignments."""

    @property
    def probability(self) -> float:
        """Return the score as a probability."""
        return min(1.0, math.exp(self.score))


class _Spike(NamedTuple):
    """A spike is a run of frames in which the same character is the likeliest label."""

    char: str
    probability: float
    """This is the character's peak, which is its highest probability in those frames."""
    middle_frame: int


@lru_cache(16)
def _spikes(posteriors: Posteriors) -> list[_Spike]:
    labels, probabilities = posteriors.best_path()
    starts = np.flatnonzero(np.diff(labels, prepend=-1))
    ends = np.append(starts, len(labels))[1:]
    is_written = labels[starts] != BLANK
    chars = posteriors.codec.spell(labels[starts[is_written]].tolist())
    peaks = np.maximum.reduceat(probabilities, starts)[is_written]
    middles = (starts + ends)[is_written] // 2
    return list(map(_Spike, chars, peaks.tolist(), middles.tolist()))


def greedy_words(posteriors: Posteriors) -> tuple[Word, ...]:
    """Return the visual reading's words in logical order. A word's confidence is the product of its letters' peaks."""
    spikes = _spikes(posteriors)
    # Spike `n` lies between `boundaries[n]` and `boundaries[n + 2]`.
    boundaries = [0, *(spike.middle_frame for spike in spikes), len(posteriors)]
    order = permutation("".join(spike.char for spike in spikes), posteriors.codec.direction)
    words = []
    for is_space, run in groupby(order, lambda index: spikes[index].char.isspace()):
        if not is_space:
            indices = list(run)
            text = tidy("".join(spikes[index].char for index in indices))
            confidence = math.prod(spikes[index].probability for index in indices)
            words.append(Word(text, confidence, boundaries[min(indices)], boundaries[max(indices) + 2]))
    return tuple(words)


def mean_peak(posteriors: Posteriors) -> float:
    """Return the mean peak probability of the visual reading's characters, or 0 if it has none."""
    spikes = _spikes(posteriors)
    return sum(spike.probability for spike in spikes) / max(1, len(spikes))


def legibility(posteriors: Posteriors) -> float:
    """Return a score for choosing between readings of the same ink.

    It rises with each confident character and falls with each doubtful one, so a nearly empty reading does not win.
    """
    return sum(spike.probability - 0.75 for spike in _spikes(posteriors))


def readings(frames: Iterable[Frame], direction: Direction, beam: int, cutoff: float) -> dict[str, float]:
    """Return the texts that a beam search finds, in logical order, with the logarithms of their probabilities."""
    prefixes, log_scale = advance([("", 1.0, 0.0)], frames, beam, cutoff)
    totals: dict[str, float] = {}
    for prefix, in_blank, in_char in prefixes:
        text = tidy(reorder(prefix, direction))
        totals[text] = totals.get(text, 0.0) + in_blank + in_char
    return {text: math.log(total) + log_scale for text, total in totals.items()}


def n_best(
    posteriors: Posteriors, count: int = MOST_ALTERNATIVES, beam: int = 30, least: float = 2e-3
) -> tuple[Alternative, ...]:
    """Return up to `count` distinct readings, best first. Labels with a probability below `least` are ignored."""
    scores = readings(posteriors.frames(least), posteriors.codec.direction, beam, 0.0)
    ranked = sorted(scores, key=scores.__getitem__, reverse=True)[:count]
    return tuple(Alternative(text, round(scores[text], 4)) for text in ranked)
