"""This module averages several CTC outputs for one line, such as those of two networks or of two views of the ink.

Two outputs may mark the same letter a few frames apart. A plain mean would split its probability between those
frames, and the letter could be lost. Each output is therefore first shifted, frame by frame, to fit the first one.
"""

from collections.abc import Sequence

import numpy as np

from recognizer.array_types import Floats
from recognizer.codec import BLANK

_SHIFTS = np.arange(-4, 5)
"""A frame can be matched with the frames of the other output that lie this far from it."""
_COST_OF_SHIFT = 0.01
_COST_OF_REPEAT = 0.01
_LEAST_SAVING = 0.05
_TINY = 1e-12


def _costs_of_moves(other: Floats, candidates: Floats) -> Floats:
    """Return, for each frame but the last, the cost of going from each of its candidates to each of the next frame's.

    Repeating a frame changes no text, and neither does skipping a blank or the second frame of a letter. Skipping a
    letter costs its probability, and going backwards is impossible.
    """
    rises = np.maximum(np.diff(other, axis=0, prepend=0), 0)
    new_letters = rises.sum(1) - rises[:, BLANK]
    letters_so_far = new_letters.cumsum()
    sources = candidates[:-1, :, None]
    targets = candidates[1:, None, :]
    skipped = letters_so_far[np.maximum(targets - 1, sources)] - letters_so_far[sources]
    return np.where(targets < sources, np.inf, skipped + _COST_OF_REPEAT * (targets == sources))


def _cheapest_path(costs: Floats, costs_of_moves: Floats) -> list[int]:
    """Return the index of one candidate for each frame, by dynamic programming."""
    totals = costs[0]
    came_from = []
    for frame_costs, moves in zip(costs[1:], costs_of_moves, strict=True):
        arrivals = totals[:, None] + moves
        came_from.append(arrivals.argmin(0))
        totals = arrivals.min(0) + frame_costs
    path = [int(totals.argmin())]
    for sources in reversed(came_from):
        path.append(sources[path[-1]])
    return path[::-1]


def _shifted_to_fit(first: Floats, other: Floats) -> Floats:
    """Return the probabilities of `other` with a row for each frame of `first`, chosen to resemble that frame."""
    frames = np.arange(len(first))
    candidates = np.clip(frames[:, None] + _SHIFTS, 0, len(other) - 1)
    overlap = np.einsum("fl,fsl->fs", np.sqrt(first), np.sqrt(other)[candidates])
    costs = 1 - overlap + _COST_OF_SHIFT * np.abs(_SHIFTS)
    moves = _costs_of_moves(other, candidates)

    # A blank may stand in for a repeated frame, wherever the first output is more like a blank than like that frame.
    saved_by_blank = np.maximum(np.sqrt(first[:, BLANK, None]) - overlap, 0)
    is_repeat = candidates[:-1, :, None] == candidates[1:, None, :]
    path = _cheapest_path(costs, moves - is_repeat * saved_by_blank[1:, None, :])
    chosen = candidates[frames, path]
    becomes_blank = (np.diff(chosen, prepend=-1) == 0) & (saved_by_blank[frames, path] > _LEAST_SAVING)
    fitted = other[chosen]
    fitted[becomes_blank] = np.arange(other.shape[1]) == BLANK
    return np.asarray(fitted)


def average(tables: Sequence[Floats], weights: Sequence[float] | None = None) -> Floats:
    """Return the mean of tables of log-probabilities, by frame and label. The result has the first table's frames.

    The probabilities are averaged, and not their logarithms, so the result is sure only where every table is.
    """
    if len(tables) == 1:
        return tables[0]
    first, *others = (np.exp(table) for table in tables)
    fitted = [first, *(_shifted_to_fit(first, other) for other in others)]
    return np.asarray(np.log(np.average(fitted, axis=0, weights=weights) + _TINY))
