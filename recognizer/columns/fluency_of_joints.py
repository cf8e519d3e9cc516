"""This module asks a language model how well the beginning of one cell follows on the end of another."""

import math
import statistics
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import pairwise

from recognizer.columns.cells import Cell, Cells
from recognizer.ctc.beam_search import Frame, advance
from recognizer.language.letter_folding import folded_frames
from recognizer.language.model_mixture import Factors, Mixture
from recognizer.language.ngram import NgramModel, State

# The model looks at this many characters on either side of a joint, in this many likely readings of each side.
_JOINT_LENGTH = 5
_READINGS = 3
_BEAM = 12
_CUTOFF = 1e-3
# A joint is compared with those that the same beginning would make with up to this many other ends.
_OTHER_ENDS = 16
# This share of true joints says nothing, because a sentence ends there or the ink is misread.
_UNINFORMATIVE = 0.2
# The sum over the joints is multiplied by this, which makes it the log-odds on real handwriting.
_WEIGHT = 0.85


def _likely_texts(frames: Sequence[Frame], model: NgramModel, part: slice) -> dict[str, float]:
    """Return the likeliest wordings of one part of what some frames say, with their probabilities."""
    factors = Factors(Mixture(model))
    factors.root("")
    prefixes, _ = advance([("", 1.0, 0.0)], folded_frames(frames), _BEAM, _CUTOFF, factors)
    weights: Counter[str] = Counter()
    for text, in_blank, in_character in prefixes:
        weights.update({(" ".join(text.split()) + " ")[part]: in_blank + in_character})
    likeliest = dict(weights.most_common(_READINGS))
    total = sum(likeliest.values())
    return {text: weight / total for text, weight in likeliest.items()}


def _follow(model: NgramModel, state: State, text: str) -> tuple[float, State]:
    """Return the probability of a text after some state, and the state after the text."""
    total = 1.0
    for letter in filter(model.knows, text):
        probability, state = model.step(state, letter)
        total *= probability
    return total, state


class _Joints:
    """This class scores the joints between some cells."""

    def __init__(self, cells: Sequence[Cell], model: NgramModel) -> None:
        self._model = model
        self._beginnings: dict[Cell, Mapping[str, float]] = {}
        self._ends: dict[Cell, list[tuple[State, float]]] = {}
        for cell in cells:
            self._beginnings[cell] = _likely_texts(cell.first_frames, model, slice(_JOINT_LENGTH))
            ends = _likely_texts(cell.last_frames, model, slice(-_JOINT_LENGTH - 1, None))
            self._ends[cell] = [(_follow(model, model.start(), text)[1], weight) for text, weight in ends.items()]
        self._others = cells[:: math.ceil(len(cells) / _OTHER_ENDS)]
        self._totals = {cell: sum(self._probability(other, cell) for other in self._others) for cell in cells}

    def _probability(self, before: Cell, after: Cell) -> float:
        return sum(
            end_weight * weight * _follow(self._model, state, text)[0]
            for state, end_weight in self._ends[before]
            for text, weight in self._beginnings[after].items()
        )

    def fit(self, before: Cell, after: Cell) -> float:
        """Return the logarithm of how much likelier a cell's beginning is after this end than after any end."""
        probability = self._probability(before, after)
        if before in self._others:
            usual = self._totals[after] / len(self._others)
        else:
            usual = (self._totals[after] + probability) / (len(self._others) + 1)
        return math.log(_UNINFORMATIVE + (1 - _UNINFORMATIVE) * probability / usual)


def odds_from_fluency(cells: Cells, model: NgramModel) -> float:
    """Return the log-odds that the text runs on from each cell to the one below, and not along the rows."""
    down = [*pairwise(cells.right), *pairwise(cells.left)]
    across = list(cells.rows)
    if cells.fill_their_rows:
        across += [(upper, lower) for (_, upper), (lower, _) in pairwise(cells.rows)]
    if not (down and across):
        return 0.0
    joints = _Joints([*cells.right, *cells.left], model)
    fit_down = statistics.fmean(joints.fit(*joint) for joint in down)
    fit_across = statistics.fmean(joints.fit(*joint) for joint in across)
    return _WEIGHT * min(len(down), len(across)) * (fit_down - fit_across)
