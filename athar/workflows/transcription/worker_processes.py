"""Reading pages in other processes, on this computer or on a Dask cluster.

A worker is sent a page's pixels and the models, so it needs no files, and holds nothing that could be lost with it.
"""

import multiprocessing
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, CancelledError, Executor, ProcessPoolExecutor
from contextlib import contextmanager
from importlib.util import find_spec
from typing import Any

import cv2

from athar.domain import Line, LineRecord
from athar.errors import InputError
from athar.workflows.models.page_reader import PageReader
from recognizer.array_types import Pixels
from recognizer.messages import Message
from recognizer.model import Model

_ATTEMPTS = 3
_PATIENCE_SECONDS = 10
_readers: dict[tuple[object, ...], PageReader] = {}


def _read(
    models: Sequence[Model], options: dict[str, bool], pixels: Pixels, lines: Sequence[Line] | None
) -> Sequence[LineRecord]:
    key = (*((model.name, model.fingerprint) for model in models), *options.values())
    if key not in _readers:
        cv2.setNumThreads(1)
        _readers[key] = PageReader(models[0], models[1] if models[1:] else None, report=None, **options)
    return _readers[key].find(pixels) if lines is None else _readers[key].read_all(pixels, lines)


class Workers:
    """Reads as a `PageReader` does. A page whose worker is lost goes to another."""

    def __init__(self, reader: PageReader, executor: Callable[[], Executor], count: int, lost: type[Exception]) -> None:
        self._reader, self._new_executor, self.count, self._lost = reader, executor, count, lost
        self._executor, self._lock = executor(), threading.Lock()

    def _call(self, pixels: Pixels, lines: Sequence[Line] | None) -> Sequence[LineRecord]:
        for _ in range(_ATTEMPTS):
            executor = self._executor
            try:
                return executor.submit(_read, self._reader.models, self._reader.options, pixels, lines).result()
            except self._lost:
                with self._lock:
                    self._executor = self._new_executor() if self._executor is executor else self._executor
        raise InputError(
            Message("A page was left out, because every worker that took it stopped; perhaps memory ran out.")
        )

    def find(self, pixels: Pixels) -> Sequence[LineRecord]:
        return self._call(pixels, None)

    def read_all(self, pixels: Pixels, lines: Sequence[Line]) -> Sequence[LineRecord]:
        return self._call(pixels, lines)

    def close(self) -> None:
        self._executor.shutdown(wait=False)


@contextmanager
def in_processes(reader: PageReader, jobs: int) -> Iterator[Workers]:
    workers = Workers(
        reader, lambda: ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn")), jobs, BrokenExecutor
    )
    try:
        yield workers
    finally:
        workers.close()


@contextmanager
def on_cluster(reader: PageReader, address: str) -> Iterator[Workers]:
    if find_spec("distributed") is None:
        raise InputError(
            Message('A cluster needs Dask: run pip install ".[cluster]" in Athar\'s folder, and on the workers.')
        )
    from distributed import Client, KilledWorker

    connect: Any = Client
    try:
        client = connect(address, timeout=_PATIENCE_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(Message("No Dask scheduler answers at {0}.", address)) from error
    with client:
        try:
            client.wait_for_workers(1, timeout=6 * _PATIENCE_SECONDS)
        except TimeoutError as error:
            raise InputError(Message("The Dask scheduler at {0} has no workers.", address)) from error
        try:
            yield Workers(
                reader, lambda: client.get_executor(pure=False), sum(client.nthreads().values()), KilledWorker
            )
        except (CancelledError, ImportError) as error:
            message = f"The cluster at {address} has gone, or its workers lack Athar; run the command again to go on."
            raise InputError(message) from error
