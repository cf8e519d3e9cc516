"""This package fine-tunes a project's model on the manuscript's hand, and can restore the model from before.

One round of fine-tuning, with the tests that follow it, is called a lesson.
"""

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

from athar.domain.lesson_results import FEWEST_HELD_OUT, FEWEST_LINES, Lesson, teachable_key
from athar.errors import InputError, ProjectError
from athar.formats.files import write_atomically
from athar.store import changes, records
from athar.workflows.library.known_texts import library_sources
from athar.workflows.local_files.path_arguments import as_paths
from athar.workflows.project import Project
from athar.workflows.recognition import project_model
from athar.workflows.report import Report, given_or_raising
from recognizer.errors import TrainingError
from recognizer.messages import Message
from recognizer.model import SUFFIX, Model

USUAL_MINUTES = 5
MOST_MINUTES = 600
LESSON_FLAG = "--give-lesson"
"""This flag makes the bundled program give a lesson. That program has no Python interpreter to start instead."""

_EARLIER_MODELS_SETTING = "models before lessons"
_APPROVED_AT_LAST_LESSON_SETTING = "approved lines at the last lesson"
_GROWTH_BEFORE_NEXT_LESSON = 1.3
"""Another lesson is offered only when there are this many times as many approved lines as at the last one."""
# These settings leave the cores to torch, and keep the memory that is freed after each step for the next step.
_ENVIRONMENT = {
    "OPENBLAS_NUM_THREADS": "1",
    "OPENCV_FOR_THREADS_NUM": "1",
    "GOMP_SPINCOUNT": "3000",
    "MALLOC_TRIM_THRESHOLD_": "1000000000",
    "MALLOC_MMAP_THRESHOLD_": "500000000",
}


@dataclass(frozen=True)
class Plan:
    """A plan says how long a lesson takes and what it learns from.

    Args:
        minutes: How long the lesson takes. This must be more than 0 and at most `MOST_MINUTES`.
        from_library: Learn from unreviewed lines too, where the ink supports a unique parallel in the library.
        replay: Folders of transcribed lines to go on learning from. A fifth of each becomes a guard set, which is a
            set of lines that the new model must not read much worse than the old one did.
        guards: Folders of transcribed lines that serve only as guard sets.
        in_background: Run at a low priority, so that other work on the computer comes first.

    Raises:
        InputError: A folder's path is empty.
    """

    minutes: float = USUAL_MINUTES
    from_library: bool = False
    replay: tuple[Path, ...] = ()
    guards: tuple[Path, ...] = ()
    in_background: bool = False

    def __post_init__(self) -> None:
        """Convert strings to paths, and a single folder to a tuple of one."""
        object.__setattr__(self, "replay", tuple(as_paths(self.replay)))
        object.__setattr__(self, "guards", tuple(as_paths(self.guards)))


@dataclass(frozen=True)
class Taught:
    """A lesson's process hands this result back.

    Attributes:
        lesson: The results of the tests.
        base: The digest of the model that the lesson began with.
        model: The new model, or None if it did not pass the tests.
    """

    lesson: Lesson
    base: str
    model: Model | None


def teachable_keys(project: Project) -> list[str]:
    """List the approved lines that a model can learn from.

    Args:
        project: The project whose lines are listed. Pages that are set aside or have no image are left out.

    Returns:
        The key of each line, in reading order. A model's teaching record names its lines by these keys.
    """
    tallies = project.tallies()
    keys = []
    for page in project.pages():
        tally = tallies.get(page.id)
        if not page.image or page.aside or not tally or not tally.approved:
            continue
        for record in project.record(page).lines:
            key = teachable_key(page, record)
            if key:
                keys.append(key)
    return keys


def is_due(project: Project, approved: int) -> bool:
    """Say whether another lesson is worth offering.

    Args:
        project: The project.
        approved: The number of approved lines that the project has now.

    Returns:
        True if enough lines have been approved since the last lesson whose model was adopted.
    """
    at_last_lesson = int(project.setting(_APPROVED_AT_LAST_LESSON_SETTING) or 0)
    return approved >= max(at_last_lesson + FEWEST_LINES, _GROWTH_BEFORE_NEXT_LESSON * at_last_lesson)


def _check_approved_lines(project: Project, model: Model) -> None:
    """Raise `InputError` if there are too few approved lines to learn from, or too few new ones to test on."""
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
    unseen = keys - set(model.teaching.lines)
    if len(unseen) < FEWEST_HELD_OUT:
        raise InputError(
            Message(
                "The model has learnt from these lines already; approve {0} more to test it on.",
                FEWEST_HELD_OUT - len(unseen),
            )
        )


def check(project: Project, plan: Plan) -> None:
    """Refuse at once a lesson that could not be given.

    Args:
        project: The project whose model is to be taught.
        plan: The plan of the lesson.

    Raises:
        InputError: The plan's time or one of its folders is wrong, the model cannot be taught, or the project has too
            little to learn from.
        TrainingError: torch is not installed.
    """
    if not (isinstance(plan.minutes, int | float) and 0 < plan.minutes <= MOST_MINUTES):
        raise InputError(Message("A lesson takes more than 0 minutes and at most {0}.", MOST_MINUTES))
    for folder in (*plan.replay, *plan.guards):
        if not folder.exists():
            raise InputError(Message("{0} does not exist.", folder))
    model = project_model(project)
    if not model.trainable:
        raise InputError(Message("{0} is a PP-OCRv6 model, which Athar can read with and cannot teach.", model.name))
    if not plan.from_library:
        _check_approved_lines(project, model)
    elif not library_sources(project):
        raise InputError(Message("The project's library is empty; add an edition of this work to it first."))
    if find_spec("torch") is None:
        raise TrainingError(Message('Teaching needs torch: run pip install ".[train]" in Athar\'s folder.'))


def _lesson_command() -> list[str]:
    """Return the command that starts a lesson's process."""
    if getattr(sys, "frozen", False):
        return [sys.executable, LESSON_FLAG]
    # -P keeps files in the working directory from being taken for Python's modules.
    return [sys.executable, "-P", "-m", "athar.workflows.teaching.lesson_process"]


def _listen(stream: IO[bytes], answers: queue.Queue[tuple[Any, ...]]) -> None:
    """Put the answers of a lesson's process into the queue, and add one more when the process stops answering."""
    with suppress(EOFError, pickle.UnpicklingError, ValueError):
        while True:
            answers.put(pickle.load(stream))
    answers.put(("ended",))


def _crash_error(error_log: IO[bytes]) -> TrainingError:
    """Return the error for a process that ended without a result. It quotes the last line that the process printed."""
    error_log.seek(0)
    printed = error_log.read().decode(errors="replace").strip()
    _, _, last_line = printed.rpartition("\n")
    cause = f" ({last_line})" if last_line else Message(", perhaps for want of memory")
    return TrainingError(Message("Teaching stopped unexpectedly{0}. The project is as it was.", cause))


def _await_result(answers: queue.Queue[tuple[Any, ...]], error_log: IO[bytes], report: Report) -> Taught:
    """Pass the process's progress and warnings on to the report until its result comes, and return that."""
    while True:
        report.stop_if_cancelled()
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


def _in_own_process(project: Project, plan: Plan, report: Report) -> Taught:
    """Give the lesson in a new process. This keeps torch, its memory and any crash out of the caller's process."""
    answers: queue.Queue[tuple[Any, ...]] = queue.Queue()
    with (
        tempfile.TemporaryFile() as error_log,
        subprocess.Popen(
            _lesson_command(),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=error_log,
            env=_ENVIRONMENT | os.environ,
        ) as process,
    ):
        try:
            assert process.stdin and process.stdout
            pickle.dump((project.path, plan, time.time()), process.stdin)
            process.stdin.close()
            threading.Thread(target=_listen, args=(process.stdout, answers), daemon=True).start()
            report.progress(0, 0, Message("Gathering the lines"))
            return _await_result(answers, error_log, report)
        finally:
            process.kill()


def _adopt(project: Project, model: Model, approved: int) -> None:
    """Make this the project's model, and remember the present one for `go_back`."""
    file_name = model.digest + SUFFIX
    write_atomically(project.path / "models" / file_name, model.to_bytes())
    with project.database.writing() as connection:
        earlier_models = json.loads(records.setting(connection, _EARLIER_MODELS_SETTING) or "[]")
        earlier_models.append(records.setting(connection, "model") or "")
        changes.put_setting(connection, _EARLIER_MODELS_SETTING, json.dumps(earlier_models))
        changes.put_setting(connection, "model", file_name)
        changes.put_setting(connection, _APPROVED_AT_LAST_LESSON_SETTING, str(approved))


def teach(project: Project, report: Report | None = None, plan: Plan | None = None) -> Lesson:
    """Fine-tune the project's model on the project's lines, and adopt the new model if it passes its tests.

    The project changes only when the model is adopted, however the lesson ends. No line is recorded as decided, and
    none is read again until you call `athar.workflows.recognition.recognise`.

    Args:
        project: The project whose model is taught.
        report: This receives the progress and the warnings, and can cancel the lesson.
        plan: How long to teach and what to learn from. The default is `USUAL_MINUTES` on the approved lines.

    Returns:
        The error rates of the old and the new model. Its `outcome` says whether the new one was adopted.

    Raises:
        InputError: `check` refuses the lesson.
        TrainingError: torch is not installed, the lesson's lines cannot be used, or its process stopped.
        ProjectError: The project's model was changed during the lesson.

    Example:
        >>> with Project("Book.athar") as project:
        ...     lesson = teach(project, plan=Plan(minutes=10))  # doctest: +SKIP
    """
    plan = plan or Plan()
    check(project, plan)
    approved = sum(tally.approved for tally in project.tallies().values())
    with given_or_raising(report) as report:
        taught = _in_own_process(project, plan, report)
    if taught.model:
        if project_model(project).digest != taught.base:
            raise ProjectError(Message("The project's model was changed during the lesson, and is left as it now is."))
        _adopt(project, taught.model, approved)
    return taught.lesson


def can_go_back(project: Project) -> bool:
    """Say whether `go_back` has a model to restore.

    Args:
        project: The project.

    Returns:
        True if the project has adopted a lesson's model and has not gone back on it.
    """
    return bool(json.loads(project.setting(_EARLIER_MODELS_SETTING) or "[]"))


def go_back(project: Project) -> str:
    """Make the project read with the model from before the last lesson. The taught model's file stays in the project.

    Args:
        project: The project.

    Returns:
        The name of the model that the project now reads with.

    Raises:
        InputError: There is no lesson to go back on.
    """
    with project.database.writing() as connection:
        earlier_models = json.loads(records.setting(connection, _EARLIER_MODELS_SETTING) or "[]")
        if not earlier_models:
            raise InputError(Message("The project's model has had no lesson to go back on."))
        changes.put_setting(connection, "model", earlier_models.pop())
        changes.put_setting(connection, _EARLIER_MODELS_SETTING, json.dumps(earlier_models))
        changes.put_setting(connection, _APPROVED_AT_LAST_LESSON_SETTING, "0")
    return project_model(project).name
