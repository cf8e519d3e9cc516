"""This module draws batches ahead of the training loop, so that the network does not wait for them.

It does not import torch, which keeps the drawing processes small and quick to start.
"""

import multiprocessing
from collections import deque
from collections.abc import Generator, Sequence
from concurrent.futures import Executor, Future, ProcessPoolExecutor, ThreadPoolExecutor
from functools import partial

import cv2
import numpy as np

from recognizer.training.line_samples import Sample, SampleSource, batches
from recognizer.training.schedule import ROUND, Schedule

Sources = Sequence[tuple[SampleSource, float]]
Round = list[list[Sample]]

# Each drawing process keeps its own copy of the sources here, so that they are sent to it only once.
_sources_of_process: Sources = ()


def _draw(sources: Sources, schedule: Schedule, step: int) -> Round:
    rng = np.random.default_rng([schedule.seed, step])
    count = min(ROUND, schedule.steps - step)
    return batches(sources, count, schedule.batch, rng)


def _start_process(sources: Sources) -> None:
    global _sources_of_process
    _sources_of_process = sources
    cv2.setNumThreads(0)


def _draw_in_process(schedule: Schedule, step: int) -> Round:
    return _draw(_sources_of_process, schedule, step)


def drawn_rounds(
    sources: Sources, schedule: Schedule, first_step: int, end_step: int, jobs: int
) -> Generator[Round, None, None]:
    """Yield the batches of each round from `first_step` up to `end_step`.

    They are drawn by `jobs` other processes, or by a thread if `jobs` is 0. The batches are the same either way.
    """
    executor: Executor
    if jobs:
        executor = ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn"), _start_process, (sources,))
        draw = partial(_draw_in_process, schedule)
    else:
        executor = ThreadPoolExecutor(1)
        draw = partial(_draw, sources, schedule)
    rounds_ahead = max(1, 2 * jobs)
    coming: deque[Future[Round]] = deque()
    try:
        for step in range(first_step, end_step, ROUND):
            coming.append(executor.submit(draw, step))
            if len(coming) > rounds_ahead:
                yield coming.popleft().result()
        while coming:
            yield coming.popleft().result()
    finally:
        executor.shutdown(cancel_futures=True)
