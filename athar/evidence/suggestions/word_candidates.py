"""A lattice's arcs as wordings of one word or of two, and the few of them that are worth offering."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist

from recognizer.ctc.word_lattice import Arc

MOST_CHOICES = 5
MOST_WORDS = 3
_MOST_CANDIDATES = 24
_REAL_CHANCE = 0.01
# Typing costs a key for each letter, and this many more for reaching the place.
_REACHING = 0.5


@dataclass(slots=True)
class Candidate:
    letters: str
    probability: float = 0.0
    ink: float = 0.0
    """Its probability by the ink alone."""


def _gathered(paths: Iterable[tuple[str, float, float]]) -> list[Candidate]:
    found: dict[str, Candidate] = {}
    for letters, probability, by_ink in paths:
        letters = letters.strip().replace("  ", " ")
        if (candidate := found.get(letters)) is None:
            candidate = found[letters] = Candidate(letters)
        candidate.probability += probability
        candidate.ink = max(candidate.ink, by_ink)
    ink = sum(candidate.ink for candidate in found.values())
    for candidate in found.values():
        candidate.ink /= ink
    return sorted(found.values(), key=lambda candidate: -candidate.probability)


def of_word(arcs: Sequence[Arc]) -> list[Candidate]:
    return _gathered((arc.letters, arc.probability, arc.ink) for arc in arcs)


def of_pair(first: Sequence[Arc], second: Sequence[Arc]) -> list[Candidate]:
    """The wordings of two neighbours together."""
    into = defaultdict(list)
    for arc in first:
        into[arc.target].append(arc)
    paths = [(a, b, a.share * b.probability) for b in second for a in into[b.source]]
    least = 1e-3 * max(p for _, _, p in paths)
    return _gathered((a.letters + b.letters, p, a.ink * b.ink) for a, b, p in paths if p >= least)


def joined(first: Sequence[Arc], second: Sequence[Arc]) -> float:
    """The chance that the space between two neighbours is not there."""
    open_ended = {arc.target for arc in first if arc.letters[-1:].strip()}
    return sum(arc.probability for arc in second if arc.source in open_ended and arc.letters[:1].strip())


@dataclass(frozen=True)
class Shortlist:
    choices: list[Candidate]
    keys: float
    """The keys that a correction is expected to take with these choices."""
    gain: float
    """The letters that the likeliest candidate is expected to put right, net."""


def shortlist(visual: str, candidates: Sequence[Candidate]) -> Shortlist:
    """Choices picked one by one, each the one that then saves most keys."""
    pool = [c for c in candidates[:_MOST_CANDIDATES] if c.letters.count(" ") < MOST_WORDS]
    if not pool or (pool[0].letters == visual and pool[0].probability > 1 - _REAL_CHANCE):
        return Shortlist([], 0.0, 0.0)
    texts, chances = [c.letters for c in pool], np.array([c.probability for c in pool])
    edits = cdist([visual, *texts], texts, scorer=Levenshtein.distance)
    typing = edits + _REACHING * (edits > 0)
    keys, taking = typing[0], 1 + typing[1:]
    taking[chances < _REAL_CHANCE] = np.inf
    chosen = []
    for _ in range(MOST_CHOICES):
        savings = np.maximum(keys - taking, 0) @ chances
        if savings[best := int(savings.argmax())] <= 0:
            break
        chosen.append(best)
        keys = np.minimum(keys, taking[best])
    # What fell outside the pool has to be typed, wherever the entry's edges lie.
    unforeseen = (1 - chances.sum()) * (typing[0] @ chances) / chances.sum()
    gain = (edits[0] @ chances - edits[1] @ chances) / chances.sum()
    return Shortlist([pool[index] for index in sorted(chosen)], float(keys @ chances + unforeseen), float(gain))
