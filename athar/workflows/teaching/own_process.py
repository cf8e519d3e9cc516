"""This module starts a lesson's process and listens to it. That keeps torch and any crash out of the caller's."""

import os
import pickle
import queue
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

from athar.domain.lesson_results import Lesson
from athar.workflows.report import Report
from athar.workflows.teaching.lesson_lines import Material
from athar.workflows.teaching.plan import Plan
from recognizer.errors import TrainingError
from recognizer.messages import Message
from recognizer.model import Model

LESSON_FLAG = "--give-lesson"
"""This flag makes the bundled program give a lesson. That program has no Python interpreter to start instead."""

# These settings leave the cores to torch, and keep the memory that is freed after each step for the next step.
_ENVIRONMENT = {
    "OPENBLAS_NUM_THREADS": "1",
    "OPENCV_FOR_THREADS_NUM": "1",
    "GOMP_SPINCOUNT": "3000",
    "MALLOC_TRIM_THRESHOLD_": "1000000000",
    "MALLOC_MMAP_THRESHOLD_": "500000000",
}

_Answers = queue.Queue[tuple[Any, ...]]


@dataclass(frozen=True)
class Task:
    """A task is what a lesson's process is asked to do."""

    source: Path | Material
    """This is a project's folder, or else the lines of pages that are in no project."""
    plan: Plan
    language_model: str | Path | None = None
    """This names the language model for pages that are in no project."""


@dataclass(frozen=True)
class Taught:
    """A lesson's process hands this result back."""

    lesson: Lesson
    model: Model | None = None
    """This is the new model, if it passed the tests."""


def _lesson_command() -> list[str]:
    """Return the command that starts a lesson's process."""
    if getattr(sys, "frozen", False):
        return [sys.executable, LESSON_FLAG]
    # -P keeps files in the working directory from being taken for Python's modules.
    return [sys.executable, "-P", "-m", "athar.workflows.teaching.lesson_process"]


def _listen(stream: IO[bytes], answers: _Answers) -> None:
    """Put the answers of a lesson's process into the queue, and add one more when the process stops answering."""
    with suppress(EOFError, pickle.UnpicklingError, ValueError):
        while True:
            answers.put(pickle.load(stream))
    answers.put(("ended",))


def _tell(stream: IO[bytes], value: object) -> None:
    """Send a value to the process. If that has ended, its answers say so."""
    with suppress(OSError):
        pickle.dump(value, stream)
        stream.flush()


def _crash_error(error_log: IO[bytes]) -> TrainingError:
    """Return the error for a process that ended without a result. It quotes the last line that the process printed."""
    error_log.seek(0)
    printed = error_log.read().decode(errors="replace").strip()
    _, _, last_line = printed.rpartition("\n")
    cause = f" ({last_line})" if last_line else Message(", perhaps for want of memory")
    return TrainingError(Message("Teaching stopped unexpectedly{0}. The project is as it was.", cause))


def _await_result(
    orders: IO[bytes], answers: _Answers, error_log: IO[bytes], report: Report, paused: Callable[[], bool]
) -> Taught:
    """Pass pauses on to the process, and its progress and warnings on to the report, until its result comes."""
    is_paused = False
    while True:
        report.stop_if_cancelled()
        if paused() != is_paused:
            is_paused = not is_paused
            _tell(orders, is_paused)
        try:
            answer = answers.get(timeout=0.1)
        except queue.Empty:
            continue
        match answer:
            case ("progress", done, total, doing):
                report.progress(done, total, doing)
            case ("warn", message):
                report.warn(message)
            case ("refused", message):
                raise TrainingError(message)
            case ("taught", Taught() as taught):
                return taught
            case _:
                raise _crash_error(error_log)


def in_own_process(task: Task, report: Report, paused: Callable[[], bool] = lambda: False) -> Taught:
    """Give the lesson in a new process, which stands still while `paused` returns True."""
    answers: _Answers = queue.Queue()
    with tempfile.TemporaryFile() as error_log:
        process = subprocess.Popen(
            _lesson_command(),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=error_log,
            env=_ENVIRONMENT | os.environ,
        )
        assert process.stdin and process.stdout
        listener = threading.Thread(target=_listen, args=(process.stdout, answers), daemon=True)
        try:
            listener.start()
            report.progress(0, 0, Message("Gathering the lines"))
            _tell(process.stdin, (task, time.time()))
            return _await_result(process.stdin, answers, error_log, report, paused)
        finally:
            process.kill()
            process.wait()
            listener.join()
            process.stdout.close()
            with suppress(OSError):
                process.stdin.close()
