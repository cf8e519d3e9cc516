"""This module scores any wording for some ink, by the stored posteriors and by the language model, in nats."""

import math
from collections.abc import Sequence

import numpy as np
from rapidfuzz.distance import Levenshtein

from recognizer.ctc.beam_search import Frame
from recognizer.ctc.forced_alignment import likelihoods
from recognizer.language.model_mixture import Factors, Mixture

CONTEXT = 6
"""The language model sees this many letters on each side of a wording."""
# A letter that a frame lacks is given this probability there.
_UNSEEN = 5e-5
# Scribes' spaces say little, so one can be added or dropped cheaply.
_LOOSE_SPACE = 0.02
# A wording may fall this many nats behind a rival that differs from it in one letter, and more for each further
# letter. A scribe's variant is often one letter away, but a very different wording seldom fits the ink by chance.
_ONE_LETTER = 4.5
_EACH_FURTHER = 2.5


def allowance(wording: str, rival: str) -> float:
    """Return how many nats a wording may fall behind a rival, by the ink alone, and still be proposed in its place."""
    edits = Levenshtein.distance(wording.replace(" ", ""), rival.replace(" ", ""))
    return _ONE_LETTER + _EACH_FURTHER * (edits - 1) if edits else math.inf


def ink_scores(folded: Sequence[Frame], trials: Sequence[tuple[slice, str]]) -> list[float]:
    """Score each trial by the ink alone. A trial is a range of the frames, and folded letters in frame order."""
    used_letters = dict.fromkeys(["", " ", *"".join(wording for _, wording in trials)])
    column_of = {letter: column for column, letter in enumerate(used_letters)}
    table = np.full((len(folded), len(column_of)), _UNSEEN)
    for row, frame in zip(table, folded, strict=True):
        for letter in frame.keys() & column_of.keys():
            row[column_of[letter]] = frame[letter]
    # The first two columns are the blank and the space, and each gets a little of the other's probability.
    table[:, :2] += _LOOSE_SPACE * table[:, 1::-1]
    spelt = [(frames, [column_of[letter] for letter in (wording + " ").lstrip()]) for frames, wording in trials]
    return likelihoods(table, spelt)


class LanguageScores:
    """This class scores wordings by a language model, and reuses its work on those that begin alike."""

    def __init__(self, mixture: Mixture) -> None:
        self._factors = Factors(mixture)
        self._factors.root(" ")

    def of(self, before: str, wording: str, after: str) -> float:
        """Score a wording between its neighbours. All three are folded letters."""
        text = f" {before[-CONTEXT:]} {wording} {after[:CONTEXT]}"
        return sum(math.log(self._factors[text[:end]]) for end in range(2, len(text) + 1))
