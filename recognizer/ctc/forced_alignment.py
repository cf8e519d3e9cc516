"""Where a known text lies among a line's frames."""

from collections.abc import Sequence

import numpy as np

from recognizer.array_types import Floats
from recognizer.codec import BLANK


def align(log_probabilities: Floats, labels: Sequence[int]) -> list[tuple[int, int]] | None:
    """Each label's first and last frame on the likeliest CTC path, or None if there are too few frames."""
    states = np.full(2 * len(labels) + 1, BLANK)
    states[1::2] = labels
    emissions = log_probabilities[:, states]
    # A path may jump over a blank, unless that would merge two equal labels.
    jump = np.full(len(states), -np.inf)
    jump[3::2][states[3::2] != states[1:-2:2]] = 0
    scores = np.full((len(emissions) + 1, len(states) + 2), -np.inf)
    scores[0, 2] = 0
    for before, after, emission in zip(scores, scores[1:], emissions, strict=False):
        after[2:] = np.maximum(np.maximum(before[2:], before[1:-1]), before[:-2] + jump) + emission
    state = len(states) - 1 - int(scores[-1, -2] > scores[-1, -1])
    if not np.isfinite(scores[-1, state + 2]):
        return None
    spans: dict[int, tuple[int, int]] = {}
    for frame in reversed(range(len(emissions))):
        if state % 2:
            spans[state] = (frame, spans.get(state, (frame, frame))[1])
        skipped, previous, same = scores[frame, state : state + 3].tolist()
        options = [same, previous, skipped + jump[state]]
        state -= options.index(max(options))
    return [spans[state] for state in sorted(spans)]


def likelihoods(probabilities: Floats, trials: Sequence[tuple[slice, Sequence[int]]]) -> list[float]:
    """For each stretch of frames and its labels, the log-probability summed over all CTC paths."""
    longest = max(len(probabilities[frames]) for frames, _ in trials)
    size = 2 * max(len(labels) for _, labels in trials) + 1
    emissions, jumps = np.zeros((longest, len(trials), size)), np.zeros((len(trials), size))
    for row, (frames, labels) in enumerate(trials):
        states = np.full(2 * len(labels) + 1, BLANK)
        states[1::2] = labels
        own = probabilities[frames][:, states]
        # A shorter stretch waits in its first blank, so that all end together.
        emissions[: longest - len(own), row, 0] = 1
        emissions[longest - len(own) :, row, : len(states)] = own
        jumps[row, 3 : len(states) : 2] = states[3::2] != states[1:-2:2]
    paths = np.zeros((len(trials), size + 2))
    paths[:, 2] = 1
    for emission in emissions:
        paths[:, 2:] = (paths[:, 2:] + paths[:, 1:-1] + paths[:, :-2] * jumps) * emission
    totals = [
        row[2 * len(labels) + 1 : 2 * len(labels) + 3].sum() for row, (_, labels) in zip(paths, trials, strict=True)
    ]
    return list(np.log(np.maximum(totals, 1e-300)).tolist())
