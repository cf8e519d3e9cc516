"""This module finds where a known text lies among a line's frames, and how well it fits them."""

from collections.abc import Sequence

import numpy as np

from recognizer.array_types import Floats
from recognizer.codec import BLANK


def _states(labels: Sequence[int]) -> Floats:
    """Return the states of a CTC path, which are the labels with a blank before, between and after them."""
    states = np.full(2 * len(labels) + 1, BLANK)
    states[1::2] = labels
    return states


def _may_skip_blank(states: Floats) -> Floats:
    """Say for each label but the first whether a path may skip the blank before it. Equal labels would merge."""
    return np.asarray(states[3::2] != states[1:-2:2])


def align(log_probabilities: Floats, labels: Sequence[int]) -> list[tuple[int, int]] | None:
    """Return each label's first and last frame on the likeliest CTC path, or None if there are too few frames."""
    states = _states(labels)
    emissions = log_probabilities[:, states]
    skip_scores = np.full(len(states), -np.inf)
    skip_scores[3::2][_may_skip_blank(states)] = 0

    # This is the Viterbi algorithm. Two columns of padding come first, so state `n` is in column `n + 2`.
    scores = np.full((len(emissions) + 1, len(states) + 2), -np.inf)
    scores[0, 2] = 0
    for before, after, emission in zip(scores, scores[1:], emissions, strict=False):
        without_skip = np.maximum(before[2:], before[1:-1])
        after[2:] = np.maximum(without_skip, before[:-2] + skip_scores) + emission

    # The path ends either in the last label or in the blank after it, and is traced back from there.
    ends_in_label = scores[-1, -2] > scores[-1, -1]
    state = len(states) - 2 if ends_in_label else len(states) - 1
    if not np.isfinite(scores[-1, state + 2]):
        return None
    spans: dict[int, tuple[int, int]] = {}
    for frame in reversed(range(len(emissions))):
        is_label = state % 2 == 1
        if is_label:
            _, last_frame = spans.get(state, (frame, frame))
            spans[state] = (frame, last_frame)
        skipped, previous, same = scores[frame, state : state + 3].tolist()
        by_steps_back = [same, previous, skipped + skip_scores[state]]
        state -= by_steps_back.index(max(by_steps_back))
    return [spans[state] for state in sorted(spans)]


def likelihoods(probabilities: Floats, trials: Sequence[tuple[slice, Sequence[int]]]) -> list[float]:
    """Return each trial's log-probability, summed over all CTC paths.

    A trial is a range of frames and the labels to look for in it. All trials are computed together, for speed.
    """
    most_frames = max(len(probabilities[frames]) for frames, _ in trials)
    most_states = 2 * max(len(labels) for _, labels in trials) + 1
    emissions = np.zeros((most_frames, len(trials), most_states))
    may_skip = np.zeros((len(trials), most_states))
    for row, (frames, labels) in enumerate(trials):
        states = _states(labels)
        own_emissions = probabilities[frames][:, states]
        # A shorter trial stays in its first blank for a while, so that all trials end at the same step.
        delay = most_frames - len(own_emissions)
        emissions[:delay, row, 0] = 1
        emissions[delay:, row, : len(states)] = own_emissions
        may_skip[row, 3 : len(states) : 2] = _may_skip_blank(states)

    # This is the forward algorithm. Two columns of padding come first, so state `n` is in column `n + 2`.
    paths = np.zeros((len(trials), most_states + 2))
    paths[:, 2] = 1
    for emission in emissions:
        paths[:, 2:] = (paths[:, 2:] + paths[:, 1:-1] + paths[:, :-2] * may_skip) * emission
    totals = []
    for weights, (_, labels) in zip(paths, trials, strict=True):
        # A path ends either in the last label or in the blank after it.
        last_label = 2 * len(labels) + 1
        totals.append(weights[last_label : last_label + 2].sum())
    return list(np.log(np.maximum(totals, 1e-300)).tolist())
