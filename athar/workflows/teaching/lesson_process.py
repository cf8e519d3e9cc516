"""This module is the process in which a lesson is given. It changes nothing in the project."""

import os
import pickle
import sys
import threading
import time
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path
from typing import IO

import psutil

from athar.errors import InputError, UserError, explain
from athar.workflows.counsel import Counsel
from athar.workflows.models.build_and_choose_language_model import load_language_model
from athar.workflows.project import Project
from athar.workflows.report import Report
from athar.workflows.teaching.lesson import give_lesson
from athar.workflows.teaching.lesson_lines import project_material
from athar.workflows.teaching.own_process import Task, Taught
from athar.workflows.teaching.work_clock import WorkClock
from recognizer.messages import Message

_LOWEST_PRIORITY = 19


class _ReportToParent(Report):
    """This sends progress and warnings to the parent process. A file that fails ends the lesson."""

    def __init__(self, send: Callable[..., None]) -> None:
        super().__init__()
        self._send = send
        self._last_progress: tuple[int, int, Message] | None = None
        self.may_run = threading.Event()
        """While this is clear, any thread that reports its progress waits."""
        self.may_run.set()

    def progress(self, done: int, total: int, doing: Message) -> None:
        self.may_run.wait()
        if (done, total, doing) != self._last_progress:
            self._last_progress = (done, total, doing)
            self._send("progress", done, total, doing)

    def warn(self, message: Message) -> None:
        self._send("warn", message)

    def fail(self, message: Message) -> None:
        raise InputError(message)


def _obey(orders: IO[bytes], may_run: threading.Event) -> None:
    """Pause and go on as the parent says. End the process as soon as the parent is gone."""
    with suppress(EOFError, OSError, pickle.UnpicklingError):
        while True:
            is_paused = pickle.load(orders)
            if is_paused:
                may_run.clear()
            else:
                may_run.set()
    os._exit(1)


def _lower_priority() -> None:
    """Let all other work come first. Threads that start later have the same priority."""
    if sys.platform == "win32":
        psutil.Process().nice(psutil.IDLE_PRIORITY_CLASS)
    else:
        os.nice(_LOWEST_PRIORITY)


def _do(task: Task, report: Report, clock: WorkClock) -> Taught:
    """Gather the task's lines, unless they came with it, and give the lesson."""
    if not isinstance(task.source, Path):
        counsel = Counsel(load_language_model(task.language_model))
        return give_lesson(task.source, task.plan, counsel, report, clock)
    with Project(task.source) as project, closing(Counsel.of(project, report)) as counsel:
        material = project_material(project, task.plan, report)
        counsel.catch_up()
        return give_lesson(material, task.plan, counsel, report, clock)


def main() -> None:
    """Read a task on standard input, give the lesson, and answer on standard output.

    Each answer is a pickled tuple that begins with its kind. After the task, standard input says when to pause.
    """
    orders = os.fdopen(os.dup(sys.stdin.fileno()), "rb")
    task, asked_at = pickle.load(orders)
    # Whatever a library prints goes to standard error, so that it does not get among the answers.
    answers = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    sending = threading.Lock()

    def send(*answer: object) -> None:
        with sending:
            pickle.dump(answer, answers)
            answers.flush()

    if task.plan.in_background:
        _lower_priority()
    report = _ReportToParent(send)
    threading.Thread(target=_obey, args=(orders, report.may_run), daemon=True).start()
    clock = WorkClock(task.plan, seconds_gone=time.time() - asked_at)
    try:
        send("taught", _do(task, report, clock))
    except BrokenPipeError:
        pass
    except (UserError, OSError) as error:
        send("refused", explain(error))


if __name__ == "__main__":
    main()
