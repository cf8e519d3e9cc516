"""This module turns a lattice's arcs into candidates for one word or two, and picks the few worth offering."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist

from recognizer.ctc.word_lattice import Arc

MOST_CHOICES = 5
"""At most this many choices are offered for a word."""
MOST_WORDS = 3
"""A choice has at most this many words."""
_MOST_CANDIDATES = 24
# A candidate below this probability is never offered.
_REAL_CHANCE = 0.01
# Typing costs a key for each letter, and this many more for reaching the place.
_REACHING = 0.5


@dataclass(slots=True)
class Candidate:
    """A candidate is one thing that some ink could say, as folded letters in frame order."""

    letters: str
    probability: float = 0.0
    """This is its probability given both the ink and the language model."""
    ink: float = 0.0
    """This is its probability given the ink alone."""


def _gathered(paths: Iterable[tuple[str, float, float]]) -> list[Candidate]:
    """Merge the paths that have the same letters into candidates, likeliest first."""
    found: dict[str, Candidate] = {}
    for letters, probability, by_ink in paths:
        letters = letters.strip().replace("  ", " ")
        candidate = found.get(letters)
        if candidate is None:
            candidate = Candidate(letters)
            found[letters] = candidate
        candidate.probability += probability
        candidate.ink = max(candidate.ink, by_ink)
    ink = sum(candidate.ink for candidate in found.values())
    for candidate in found.values():
        candidate.ink /= ink
    return sorted(found.values(), key=lambda candidate: -candidate.probability)


def of_word(arcs: Sequence[Arc]) -> list[Candidate]:
    """Return the candidates for one word, likeliest first."""
    return _gathered((arc.letters, arc.probability, arc.ink) for arc in arcs)


def of_pair(first: Sequence[Arc], second: Sequence[Arc]) -> list[Candidate]:
    """Return the candidates for two neighbouring words together, likeliest first."""
    arcs_into = defaultdict(list)
    for arc in first:
        arcs_into[arc.target].append(arc)
    paths = [(head, tail, head.share * tail.probability) for tail in second for head in arcs_into[tail.source]]
    least = 1e-3 * max(probability for _, _, probability in paths)
    return _gathered(
        (head.letters + tail.letters, probability, head.ink * tail.ink)
        for head, tail, probability in paths
        if probability >= least
    )


def joined(first: Sequence[Arc], second: Sequence[Arc]) -> float:
    """Return the probability that two neighbouring words have no space between them."""
    open_ended = {arc.target for arc in first if arc.letters[-1:].strip()}
    return sum(arc.probability for arc in second if arc.source in open_ended and arc.letters[:1].strip())


@dataclass(frozen=True)
class Shortlist:
    """A shortlist holds the candidates that are worth offering, and says how much they are expected to help."""

    choices: list[Candidate]
    keys: float
    """A correction is expected to take this many keystrokes with these choices."""
    gain: float
    """Taking the likeliest candidate is expected to put right this many more letters than it spoils."""


def shortlist(visual: str, candidates: Sequence[Candidate]) -> Shortlist:
    """Pick choices one at a time, each time taking the candidate that is expected to save most keystrokes."""
    pool = [each for each in candidates[:_MOST_CANDIDATES] if each.letters.count(" ") < MOST_WORDS]
    if not pool or (pool[0].letters == visual and pool[0].probability > 1 - _REAL_CHANCE):
        return Shortlist([], 0.0, 0.0)
    texts = [candidate.letters for candidate in pool]
    chances = np.array([candidate.probability for candidate in pool])
    # Each column is a text that may be the truth. The first row starts from the reading, the others from a candidate.
    edits = cdist([visual, *texts], texts, scorer=Levenshtein.distance)
    typing = edits + _REACHING * (edits > 0)
    keys = typing[0]
    keys_with_choice = 1 + typing[1:]
    keys_with_choice[chances < _REAL_CHANCE] = np.inf
    chosen = []
    for _ in range(MOST_CHOICES):
        savings = np.maximum(keys - keys_with_choice, 0) @ chances
        best = int(savings.argmax())
        if savings[best] <= 0:
            break
        chosen.append(best)
        keys = np.minimum(keys, keys_with_choice[best])
    # A truth that is not in the pool has to be typed, however the words are grouped into entries.
    unforeseen = (1 - chances.sum()) * (typing[0] @ chances) / chances.sum()
    gain = (edits[0] @ chances - edits[1] @ chances) / chances.sum()
    choices = [pool[index] for index in sorted(chosen)]
    return Shortlist(choices, float(keys @ chances + unforeseen), float(gain))
