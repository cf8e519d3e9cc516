"""This module reads pages in other processes, on this computer or on a Dask cluster.

A worker is sent a page's pixels and the models. It therefore needs no files, and nothing is lost if it stops.
"""

import multiprocessing
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, CancelledError, Executor, ProcessPoolExecutor
from contextlib import closing, contextmanager
from importlib.util import find_spec
from typing import Any

import cv2

from athar.domain import Line, LineRecord
from athar.errors import InputError
from athar.workflows.models.find_and_read_page_lines import PageReader
from recognizer.array_types import Pixels
from recognizer.messages import Message
from recognizer.model import Model

_ATTEMPTS = 3
_SECONDS_TO_CONNECT = 10
_SECONDS_TO_WAIT_FOR_A_WORKER = 60

_readers: dict[tuple[object, ...], PageReader] = {}
"""A worker process keeps its readers here, so that it prepares each set of models only once."""


def _read_in_worker(
    models: Sequence[Model], options: dict[str, bool], pixels: Pixels, lines: Sequence[Line] | None
) -> Sequence[LineRecord]:
    """Read these lines of a page. If `lines` is None, find the page's lines first."""
    identities = [(model.name, model.fingerprint) for model in models]
    key = (*identities, *options.values())
    if key not in _readers:
        cv2.setNumThreads(1)
        _readers[key] = PageReader(*models, alternatives=options["alternatives"], printed=options["printed"])
    reader = _readers[key]
    return reader.find(pixels) if lines is None else reader.read_all(pixels, lines)


class Workers:
    """This reads pages as a `PageReader` does, but in other processes. A page whose worker stops goes to another."""

    def __init__(
        self, reader: PageReader, new_executor: Callable[[], Executor], count: int, worker_lost: type[Exception]
    ) -> None:
        """Start `count` workers with the models of `reader`. The executor raises `worker_lost` when one stops."""
        self.count = count
        self._reader = reader
        self._new_executor = new_executor
        self._worker_lost = worker_lost
        self._executor = new_executor()
        self._lock = threading.Lock()

    def _read(self, pixels: Pixels, lines: Sequence[Line] | None) -> Sequence[LineRecord]:
        for _ in range(_ATTEMPTS):
            executor = self._executor
            try:
                future = executor.submit(_read_in_worker, self._reader.models, self._reader.options, pixels, lines)
                return future.result()
            except self._worker_lost:
                with self._lock:
                    # Another thread may have replaced the broken executor already.
                    if self._executor is executor:
                        self._executor = self._new_executor()
        raise InputError(
            Message("A page was left out, because every worker that took it stopped; perhaps memory ran out.")
        )

    def find(self, pixels: Pixels) -> Sequence[LineRecord]:
        """Find and read the lines of a grey page."""
        return self._read(pixels, None)

    def read_all(self, pixels: Pixels, lines: Sequence[Line]) -> Sequence[LineRecord]:
        """Read these lines of a grey page."""
        return self._read(pixels, lines)

    def close(self) -> None:
        """Tell the workers to stop, without waiting for them."""
        self._executor.shutdown(wait=False)


@contextmanager
def in_processes(reader: PageReader, jobs: int) -> Iterator[Workers]:
    """Give `jobs` worker processes on this computer for the length of the block."""

    def new_pool() -> Executor:
        return ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn"))

    with closing(Workers(reader, new_pool, jobs, BrokenExecutor)) as workers:
        yield workers


@contextmanager
def on_cluster(reader: PageReader, address: str) -> Iterator[Workers]:
    """Give the workers of the Dask cluster whose scheduler is at `address`, for the length of the block."""
    if find_spec("distributed") is None:
        raise InputError(
            Message('A cluster needs Dask: run pip install ".[cluster]" in Athar\'s folder, and on the workers.')
        )
    import dask.config
    from distributed import Client, KilledWorker

    connect: Any = Client
    try:
        client = connect(address, timeout=_SECONDS_TO_CONNECT, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(Message("No Dask scheduler answers at {0}.", address)) from error
    # The models travel with each page on purpose, so Dask's advice to load data on the workers does not apply.
    with client, dask.config.set({"distributed.admin.large-graph-warning-threshold": "1GB"}):
        try:
            client.wait_for_workers(1, timeout=_SECONDS_TO_WAIT_FOR_A_WORKER)
        except TimeoutError as error:
            raise InputError(Message("The Dask scheduler at {0} has no workers.", address)) from error
        try:
            threads = sum(client.nthreads().values())
            yield Workers(reader, lambda: client.get_executor(pure=False), threads, KilledWorker)
        except (CancelledError, ImportError) as error:
            raise InputError(
                Message(
                    "The cluster at {0} has gone, or its workers lack Athar; run the command again to go on.", address
                )
            ) from error
