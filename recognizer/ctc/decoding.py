"""Readings from posteriors alone: the greedy one with its words, and the N best."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby

from recognizer.codec import BLANK
from recognizer.ctc.beam_search import Frame, advance
from recognizer.direction import Direction, permutation, reorder
from recognizer.posteriors import Posteriors
from recognizer.text import tidy

MOST_ALTERNATIVES = 25


@dataclass(frozen=True)
class Word:
    text: str
    confidence: float
    first_frame: int
    end_frame: int
    """Words meet in the middle of the space between them."""


@dataclass(frozen=True)
class Alternative:
    text: str
    score: float
    """The natural logarithm of its probability, summed over alignments."""

    @property
    def probability(self) -> float:
        return min(1.0, math.exp(self.score))


@dataclass(frozen=True)
class _Spike:
    char: str
    probability: float
    middle: int


@lru_cache(16)
def _spikes(posteriors: Posteriors) -> list[_Spike]:
    labels, probabilities = posteriors.best_path()
    spikes, frame = [], 0
    for label, run in groupby(labels):
        end = frame + len(list(run))
        if label != BLANK:
            spikes.append(_Spike(posteriors.codec.spell([label]), max(probabilities[frame:end]), (frame + end) // 2))
        frame = end
    return spikes


def greedy_words(posteriors: Posteriors) -> tuple[Word, ...]:
    """The visual reading's words in logical order. Confidence is the product of their letters' peaks."""
    spikes = _spikes(posteriors)
    edges = [0, *(spike.middle for spike in spikes), len(posteriors)]
    order = permutation("".join(spike.char for spike in spikes), posteriors.codec.direction)
    words = []
    for is_space, run in groupby(order, lambda index: spikes[index].char.isspace()):
        if not is_space:
            indices = list(run)
            text = tidy("".join(spikes[index].char for index in indices))
            confidence = math.prod(spikes[index].probability for index in indices)
            words.append(Word(text, confidence, edges[min(indices)], edges[max(indices) + 2]))
    return tuple(words)


def mean_peak(posteriors: Posteriors) -> float:
    """The mean probability of the visual reading's characters; 0 where it has none."""
    spikes = _spikes(posteriors)
    return sum(spike.probability for spike in spikes) / max(1, len(spikes))


def legibility(posteriors: Posteriors) -> float:
    """Grows with each sure character and falls with each unsure one, so that silence does not win."""
    return sum(spike.probability - 0.75 for spike in _spikes(posteriors))


def readings(frames: Iterable[Frame], direction: Direction, beam: int, cutoff: float) -> dict[str, float]:
    """Logical texts with the logarithms of their probabilities."""
    prefixes, scale = advance([("", 1.0, 0.0)], frames, beam, cutoff)
    totals: dict[str, float] = {}
    for prefix, rested, held in prefixes:
        text = tidy(reorder(prefix, direction))
        totals[text] = totals.get(text, 0.0) + rested + held
    return {text: math.log(total) + scale for text, total in totals.items()}


def n_best(
    posteriors: Posteriors, count: int = MOST_ALTERNATIVES, beam: int = 30, least: float = 2e-3
) -> tuple[Alternative, ...]:
    """Distinct readings, best first, over the labels that are likelier than `least`."""
    scores = readings(posteriors.frames(least), posteriors.codec.direction, beam, 0.0)
    ranked = sorted(scores, key=scores.__getitem__, reverse=True)[:count]
    return tuple(Alternative(text, round(scores[text], 4)) for text in ranked)
