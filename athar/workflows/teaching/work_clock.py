"""This module measures how much of a lesson's work is done, so that a busy computer learns more slowly and not less."""

import os
import time

from athar.workflows.teaching.plan import Plan

NETWORKS = 2
"""A lesson trains this many networks side by side."""
_MOST_THREADS_PER_NETWORK = 4
# On an idle computer, a lesson keeps its cores busy for more than this share of the time.
_USUAL_LOAD = 0.8


def threads_per_network(plan: Plan) -> int:
    """Return how many threads each network trains in. A lesson in the background leaves the other cores free."""
    if plan.in_background:
        return 1
    # Two logical processors are usually one core, on which a second thread gains nothing.
    cores = (os.cpu_count() or 1) // 2
    return max(1, min(cores // NETWORKS, _MOST_THREADS_PER_NETWORK))


class WorkClock:
    """This clock keeps the time of day on an idle computer, and runs more slowly when the process has to wait.

    A lesson that is starved of the processor, paused or put to sleep therefore still takes nearly all of its steps.
    """

    def __init__(self, plan: Plan, seconds_gone: float = 0) -> None:
        self._start = time.monotonic() - seconds_gone
        self._cores = min(NETWORKS * threads_per_network(plan), os.cpu_count() or 1)

    def seconds(self) -> float:
        """Return how long the work so far would have taken on an idle computer."""
        by_processor_time = time.process_time() / (_USUAL_LOAD * self._cores)
        return min(time.monotonic() - self._start, by_processor_time)
