"""This module averages several CTC outputs for one line, such as those of two networks or of two views of the ink.

Two outputs may mark the same letter a frame or two apart. A plain mean would split its probability between those
frames, and the letter could be lost. Each output is therefore first shifted, frame by frame, to fit the first one.
"""

from collections.abc import Sequence

import numpy as np

from recognizer.array_types import Floats
from recognizer.codec import BLANK

_SHIFTS = np.arange(-2, 3)
"""A frame can be matched with the frames of the other output that lie this far from it."""
_COST_OF_SHIFT = 0.02
_COST_OF_CHANGING_SHIFT = 0.01
_TINY = 1e-12


def _cheapest_shifts(costs: list[list[float]], costs_of_leaving: list[list[float]]) -> list[int]:
    """Return the index of a shift for each frame, by dynamic programming. Neighbouring frames differ by one at most."""
    totals = costs[0]
    last = len(totals) - 1
    came_from = []
    for frame_costs, leaving in zip(costs[1:], costs_of_leaving, strict=False):
        new_totals = []
        sources = []
        for shift, cost in enumerate(frame_costs):
            source = shift
            least = totals[shift]
            for neighbour in (shift - 1, shift + 1):
                if 0 <= neighbour <= last and totals[neighbour] + leaving[neighbour] < least:
                    source = neighbour
                    least = totals[neighbour] + leaving[neighbour]
            new_totals.append(least + cost)
            sources.append(source)
        totals = new_totals
        came_from.append(sources)
    path = [totals.index(min(totals))]
    for sources in reversed(came_from):
        path.append(sources[path[-1]])
    return path[::-1]


def _shifted_to_fit(first: Floats, other: Floats) -> Floats:
    """Return the probabilities of `other` with a row for each frame of `first`, chosen to resemble that frame."""
    frames = np.arange(len(first))
    candidates = np.clip(frames[:, None] + _SHIFTS, 0, len(other) - 1)
    overlap = np.einsum("fl,fsl->fs", np.sqrt(first), np.sqrt(other)[candidates])
    costs = 1 - overlap + _COST_OF_SHIFT * np.abs(_SHIFTS)
    # A change of the shift repeats or skips a frame. That is cheap only where the frame is a blank.
    next_candidates = np.clip(candidates + 1, 0, len(other) - 1)
    costs_of_leaving = 1 - other[next_candidates, BLANK] + _COST_OF_CHANGING_SHIFT
    shifts = _cheapest_shifts(costs.tolist(), costs_of_leaving.tolist())
    return np.asarray(other[candidates[frames, shifts]])


def average(tables: Sequence[Floats], weights: Sequence[float] | None = None) -> Floats:
    """Return the mean of tables of log-probabilities, by frame and label. The result has the first table's frames.

    The probabilities are averaged, and not their logarithms, so the result is sure only where every table is.
    """
    if len(tables) == 1:
        return tables[0]
    first, *others = (np.exp(table) for table in tables)
    fitted = [first, *(_shifted_to_fit(first, other) for other in others)]
    return np.asarray(np.log(np.average(fitted, axis=0, weights=weights) + _TINY))
