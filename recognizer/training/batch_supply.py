"""This module draws batches ahead of the training loop, so that the network does not wait for them.

It does not import torch, which keeps the drawing processes small and quick to start.
"""

import math
import multiprocessing
import sys
from collections.abc import Generator, Sequence
from concurrent.futures import Executor, Future, ProcessPoolExecutor, ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial

import cv2
import numpy as np

from recognizer.array_types import Floats, Pixels
from recognizer.training.line_samples import Sample, SampleSource
from recognizer.training.schedule import ROUND, Schedule

# Batches are padded to a multiple of this width, so that the convolution library can reuse its plans.
_WIDTH_STEP = 32
# Before a round's samples are learnt again, this many new rounds are drawn.
_ROUNDS_BETWEEN_VIEWS = 4


@dataclass(frozen=True)
class Batch:
    """A batch holds the samples of one step, in the arrays that the network and its loss take."""

    ink: Pixels
    """The ink has the shape (lines, rows, columns)."""
    labels: Floats
    """These are the labels of all the lines, one line after another."""
    lengths: list[int]
    unvowelled: list[bool]

    @staticmethod
    def of(samples: Sequence[Sample]) -> "Batch":
        ink = stacked([sample.strip for sample in samples])
        labels = np.array([label for sample in samples for label in sample.labels], np.int64)
        lengths = [len(sample.labels) for sample in samples]
        return Batch(ink, labels, lengths, [sample.unvowelled for sample in samples])


Sources = Sequence[tuple[SampleSource, float]]
Round = list[Batch]

# Each drawing process keeps its own copy of the sources here, so that they are sent to it only once.
_sources_of_process: Sources = ()


def stacked(strips: Sequence[Pixels], width_step: int = _WIDTH_STEP) -> Pixels:
    """Return strips of one height as one array, padded with paper to a multiple of `width_step` columns."""
    widest = max(strip.shape[1] for strip in strips)
    width = math.ceil(widest / width_step) * width_step
    ink = np.zeros((len(strips), len(strips[0]), width), np.uint8)
    for place, strip in zip(ink, strips, strict=True):
        place[:, : strip.shape[1]] = strip
    return ink


def drawn_samples(sources: Sources, count: int, rng: np.random.Generator) -> list[Sample]:
    """Return this many samples, from sources that are chosen by weight."""
    weights = np.array([weight for _, weight in sources])
    samples = []
    for index in rng.choice(len(sources), count, p=weights / weights.sum()):
        source, _ = sources[index]
        samples.append(source.sample(rng))
    return samples


def _draw(sources: Sources, schedule: Schedule, number: int) -> Round:
    """Return the batches of the round with this number. Samples of similar width go together, to save padding."""
    rng = np.random.default_rng([schedule.seed, number * ROUND])
    samples = drawn_samples(sources, ROUND * schedule.batch, rng)
    samples.sort(key=lambda sample: sample.strip.shape[1])
    starts = rng.permutation(ROUND) * schedule.batch
    return [Batch.of(samples[start : start + schedule.batch]) for start in starts]


def _start_process(sources: Sources) -> None:
    global _sources_of_process
    _sources_of_process = sources
    cv2.setNumThreads(0)


def _draw_in_process(schedule: Schedule, number: int) -> Round:
    return _draw(_sources_of_process, schedule, number)


def _drawing_processes(sources: Sources, jobs: int) -> Executor:
    """Return a pool of processes that have the sources. Forked ones share them, and so start at once."""
    method = "fork" if sys.platform == "linux" else "spawn"
    # OpenCV's threads do not survive a fork, so it must not have any at that moment.
    cv2.setNumThreads(0)
    return ProcessPoolExecutor(jobs, multiprocessing.get_context(method), _start_process, (sources,))


def _round_to_learn(step: int, views: int) -> int:
    """Return the number of the drawn round that is learnt from `step` on. Each one has `views` turns."""
    newest, view = divmod(step // ROUND, views)
    # At the start there are no rounds so far back, and later ones stand in for them.
    return (newest - view * _ROUNDS_BETWEEN_VIEWS) % (newest + 1)


def drawn_rounds(
    sources: Sources, schedule: Schedule, first_step: int, end_step: int, jobs: int
) -> Generator[Round, None, None]:
    """Yield the batches of each round from `first_step` up to `end_step`.

    They are drawn by `jobs` other processes, or by a thread if `jobs` is 0. The batches are the same either way.
    """
    executor: Executor
    if jobs:
        executor = _drawing_processes(sources, jobs)
        draw = partial(_draw_in_process, schedule)
    else:
        executor = ThreadPoolExecutor(1)
        draw = partial(_draw, sources, schedule)
    steps = range(first_step, end_step, ROUND)
    rounds_ahead = max(1, 2 * jobs) * schedule.views
    drawn: dict[int, Future[Round]] = {}
    try:
        for position, step in enumerate(steps):
            coming = [_round_to_learn(later, schedule.views) for later in steps[position : position + rounds_ahead + 1]]
            for number in coming:
                if number not in drawn:
                    drawn[number] = executor.submit(draw, number)
            yield drawn[coming[0]].result()[: end_step - step]
            oldest_needed = coming[0] - (schedule.views - 1) * _ROUNDS_BETWEEN_VIEWS
            drawn = {number: batches for number, batches in drawn.items() if number >= oldest_needed}
    finally:
        executor.shutdown(cancel_futures=True)
