"""Teach the project's model this manuscript's hand, and go back to the model from before."""

import json
import os
import pickle
import queue
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import IO, Any

from athar.domain.lessons import FEWEST_HELD_OUT, FEWEST_LINES, Lesson, teachable_key
from athar.errors import InputError, ProjectError
from athar.formats.files import write_atomically
from athar.store import changes, records
from athar.workflows.library.known_texts import library_sources
from athar.workflows.local_files.path_arguments import as_paths
from athar.workflows.project import Project
from athar.workflows.recognition import project_model
from athar.workflows.report import Report
from recognizer.errors import TrainingError
from recognizer.messages import Message
from recognizer.model import SUFFIX, Model

USUAL_MINUTES = 5
MOST_MINUTES = 600
LESSON_FLAG = "--give-lesson"
"""Makes the bundled program, which has no Python to call, give a lesson."""

_EARLIER = "models before lessons"
_OFFERED_AT = "approved lines at the last lesson"
# torch has the cores to itself, and memory that is freed after each step is kept for the next.
_ENVIRONMENT = {
    "OPENBLAS_NUM_THREADS": "1",
    "OPENCV_FOR_THREADS_NUM": "1",
    "GOMP_SPINCOUNT": "3000",
    "MALLOC_TRIM_THRESHOLD_": "1000000000",
    "MALLOC_MMAP_THRESHOLD_": "500000000",
}


@dataclass(frozen=True)
class Plan:
    minutes: float = USUAL_MINUTES
    from_library: bool = False
    """Learn from unreviewed lines too, where the ink supports a unique parallel."""
    replay: tuple[Path, ...] = ()
    """Folders of transcribed lines to go on learning from. A fifth of each becomes a guard set."""
    guards: tuple[Path, ...] = ()
    """Folders of transcribed lines that the new model must not read worse."""
    in_background: bool = False
    """Give way to other work on the computer."""

    def __post_init__(self) -> None:
        """Take strings as paths, and a lone folder as one folder."""
        object.__setattr__(self, "replay", tuple(as_paths(self.replay)))
        object.__setattr__(self, "guards", tuple(as_paths(self.guards)))


@dataclass(frozen=True)
class Taught:
    lesson: Lesson
    base: str
    """The digest of the model that was taught."""
    model: Model | None
    """If it passed."""


def teachable_keys(project: Project) -> list[str]:
    tallies = project.tallies()
    pages = (p for p in project.pages() if p.image and not p.aside and (t := tallies.get(p.id)) and t.approved)
    return [key for page in pages for record in project.record(page).lines if (key := teachable_key(page, record))]


def is_due(project: Project, approved: int) -> bool:
    """Whether enough lines have been approved since the last lesson for another to be worth offering."""
    last = int(project.setting(_OFFERED_AT) or 0)
    return approved >= max(last + FEWEST_LINES, 1.3 * last)


def check(project: Project, plan: Plan) -> None:
    """Refuse at once a lesson that could not be given."""
    if not 0 < plan.minutes <= MOST_MINUTES:
        raise InputError(Message("A lesson takes more than 0 minutes and at most {0}.", MOST_MINUTES))
    if missing := next((folder for folder in (*plan.replay, *plan.guards) if not folder.exists()), None):
        raise InputError(Message("{0} does not exist.", missing))
    if not (model := project_model(project)).trainable:
        raise InputError(Message("{0} is a PP-OCRv6 model, which Athar can read with and cannot teach.", model.name))
    if plan.from_library and not library_sources(project):
        raise InputError(Message("The project's library is empty; add an edition of this work to it first."))
    if not plan.from_library:
        keys = set(teachable_keys(project))
        if len(keys) < FEWEST_LINES:
            raise InputError(
                Message(
                    "Teaching needs {0} approved lines, and there are {1}; approve {2} more.",
                    FEWEST_LINES,
                    len(keys),
                    FEWEST_LINES - len(keys),
                )
            )
        if (unseen := len(keys - set(model.teaching.lines))) < FEWEST_HELD_OUT:
            raise InputError(
                Message(
                    "The model has learnt from these lines already; approve {0} more to test it on.",
                    FEWEST_HELD_OUT - unseen,
                )
            )
    if find_spec("torch") is None:
        raise TrainingError(Message('Teaching needs torch: run pip install ".[train]" in Athar\'s folder.'))


def _listen(stream: IO[bytes], messages: "queue.Queue[tuple[Any, ...]]") -> None:
    with suppress(EOFError, pickle.UnpicklingError, ValueError):
        while True:
            messages.put(pickle.load(stream))
    messages.put(("ended",))


def _in_own_process(project: Project, plan: Plan, report: Report) -> Taught:
    """torch stays out of the caller's process, and so do its memory and any crash."""
    # -P keeps files in the working directory from being taken for Python's modules.
    command = [
        sys.executable,
        *([LESSON_FLAG] if getattr(sys, "frozen", False) else ["-P", "-m", "athar.workflows.teaching.lesson_process"]),
    ]
    pipe, messages = subprocess.PIPE, queue.Queue[tuple[Any, ...]]()
    with (
        tempfile.TemporaryFile() as log,
        subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=log, env=_ENVIRONMENT | os.environ) as process,
    ):
        try:
            assert process.stdin and process.stdout
            pickle.dump((project.path, plan, time.time()), process.stdin)
            process.stdin.close()
            threading.Thread(target=_listen, args=(process.stdout, messages), daemon=True).start()
            report.progress(0, 0, Message("Gathering the lines"))
            while True:
                report.stop_if_cancelled()
                with suppress(queue.Empty):
                    match messages.get(timeout=0.1):
                        case ("progress", done, total, doing):
                            report.progress(done, total, doing)
                        case ("warn", message):
                            report.warn(message)
                        case ("refused", message):
                            raise TrainingError(message)
                        case ("taught", Taught() as taught):
                            return taught
                        case _:
                            log.seek(0)
                            last = log.read().decode(errors="replace").strip().rpartition("\n")[2]
                            cause = f" ({last})" if last else ", perhaps for want of memory"
                            raise TrainingError(
                                Message("Teaching stopped unexpectedly{0}. The project is as it was.", cause)
                            )
        finally:
            process.kill()


def teach(project: Project, report: Report, plan: Plan | None = None) -> Lesson:
    """The project reads with the new model if that passes its tests; `recognise` then reads its lines again.

    Until then nothing changes, however the lesson ends. No line is ever recorded as decided.
    """
    check(project, plan := plan or Plan())
    approved = sum(tally.approved for tally in project.tallies().values())
    taught = _in_own_process(project, plan, report)
    if taught.model:
        if project_model(project).digest != taught.base:
            raise ProjectError(Message("The project's model was changed during the lesson, and is left as it now is."))
        write_atomically(project.path / "models" / (name := taught.model.digest + SUFFIX), taught.model.to_bytes())
        with project.database.writing() as connection:
            earlier = [
                *json.loads(records.setting(connection, _EARLIER) or "[]"),
                records.setting(connection, "model") or "",
            ]
            for key, value in ((_EARLIER, json.dumps(earlier)), ("model", name), (_OFFERED_AT, str(approved))):
                changes.put_setting(connection, key, value)
    return taught.lesson


def can_go_back(project: Project) -> bool:
    return bool(json.loads(project.setting(_EARLIER) or "[]"))


def go_back(project: Project) -> str:
    """Read with the model from before the last lesson, and give its name. The taught one stays in the project."""
    with project.database.writing() as connection:
        if not (earlier := json.loads(records.setting(connection, _EARLIER) or "[]")):
            raise InputError(Message("The project's model has had no lesson to go back on."))
        for key, value in (("model", earlier.pop()), (_EARLIER, json.dumps(earlier)), (_OFFERED_AT, "0")):
            changes.put_setting(connection, key, value)
    return project_model(project).name
