"""This module decides when the open project has a lesson, and when its lines are read again after one."""

import threading
import time
from contextlib import suppress
from enum import Enum, auto
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from athar.domain import Page
from athar.domain.lesson_results import Lesson, Outcome
from athar.errors import UserError
from athar.gui.jobs.background_threads import Background, Job, Lane
from athar.gui.jobs.lines_in_view import LinesInView
from athar.gui.project.database_write_queue import ChangeQueue
from athar.gui.translation import isolated, translated
from athar.workflows import recognition, teaching
from athar.workflows.local_files import preferences
from athar.workflows.project import Project
from athar.workflows.report import Report
from athar.workflows.teaching.when_due import Counts
from recognizer.messages import Message

AUTOMATIC_LESSONS = "automatic lessons"
"""This preference is "off" if lessons must not start by themselves."""
_TORCH_ADVICE_GIVEN = "torch advice given"
_HAS_GONE_BACK_SETTING = "has gone back on a lesson"

# Whether there is work to start is looked at this long after a change, so that no key has to wait for the answer.
_DELAY_MILLISECONDS = 1000
_BATTERY_POLL_SECONDS = 15.0
# Someone who has approved this many lines since has been at the window, and has seen how the lesson ended.
_APPROVALS_UNTIL_NEWS_IS_OLD = 10


class _Obstacle(Enum):
    """An obstacle keeps a lesson that is due from starting by itself."""

    BATTERY = auto()
    MODEL = auto()
    TORCH = auto()


def _obstacle(project: Project) -> _Obstacle | None:
    """Return what keeps a lesson from starting, if anything does. This is too slow for the interface thread."""
    if teaching.on_battery():
        return _Obstacle.BATTERY
    if not teaching.can_be_taught(project):
        return _Obstacle.MODEL
    if not teaching.has_torch():
        return _Obstacle.TORCH
    return None


def _failures(job: Job[Any]) -> str:
    """Return the first few of a job's failures, translated."""
    return "\n".join(translated(failure) for failure in job.report.failures[:3])


class _BatteryWatch:
    """This object asks the system now and then whether the computer is on battery, and remembers the answer."""

    def __init__(self) -> None:
        self.was_on_battery = False
        self._next_poll = 0.0

    def poll(self) -> bool:
        if time.monotonic() >= self._next_poll:
            self.was_on_battery = teaching.on_battery()
            self._next_poll = time.monotonic() + _BATTERY_POLL_SECONDS
        return self.was_on_battery


class LessonScheduler(QObject):
    """This object starts lessons and the reading that follows them. It has no widgets, and outlasts the views."""

    changed = Signal()
    """Work has begun, ended, or been paused or resumed."""
    announced = Signal(str)
    """This gives translated text for the status bar."""
    page_read_again = Signal(Page)
    model_replaced = Signal()
    """A lesson's model has been adopted, or the earlier model has been restored."""

    def __init__(
        self, project: Project, background: Background, changes: ChangeQueue, in_view: LinesInView, parent: QObject
    ) -> None:
        super().__init__(parent)
        self._project = project
        self._background = background
        self._changes = changes
        self._in_view = in_view
        self.counts = Counts(0, 0)
        self.lesson_job: Job[Lesson] | None = None
        self.reading_job: Job[int] | None = None
        self.last_lesson = teaching.lesson_of_model(project)
        self.news = ""
        """This translated text says in a few words how the last work ended. It is empty once it is old."""
        self.trouble = ""
        """This translated text says why the last work could not be done. It is empty if nothing went wrong."""
        self.warnings: list[Message] = []
        """These are the last lesson's warnings."""
        self._approved_at_news = 0
        self._paused = threading.Event()
        self._battery = _BatteryWatch()
        self._model_at_start: str | None = None
        self._waits_to_be_asked = False
        """This is true after a lesson has failed or been stopped, so that it does not start over and over."""
        self._is_model_unteachable = False
        self._is_looking_for_obstacle = False
        self._is_closed = project.read_only
        # The window may have been closed before every line was read again.
        self._needs_reading = teaching.can_go_back(project) or bool(project.setting(_HAS_GONE_BACK_SETTING))
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._start_what_is_due)
        background.ended.connect(self._note_ended)
        in_view.released.connect(self._look_soon)

    def close(self) -> None:
        """Start nothing more, because the project is being closed."""
        self._is_closed = True

    @property
    def is_automatic(self) -> bool:
        """Say whether lessons start by themselves."""
        return preferences.recall(AUTOMATIC_LESSONS) != "off"

    def set_automatic(self, automatic: bool) -> None:
        """Let lessons start by themselves, or else stop one that did. Raise `OSError` if the choice cannot be saved."""
        if automatic:
            self._waits_to_be_asked = False
            self._look_soon()
        else:
            self._withdraw_automatic_lesson()
        preferences.remember(AUTOMATIC_LESSONS, "on" if automatic else "off")

    @property
    def is_paused(self) -> bool:
        """Say whether the user has paused the work."""
        return self._paused.is_set()

    def set_paused(self, paused: bool) -> None:
        """Make the lesson or the reading stand still, or let it go on."""
        if paused:
            self._paused.set()
        else:
            self._paused.clear()
        self.changed.emit()

    @property
    def is_paused_for_battery(self) -> bool:
        """Say whether the lesson stands still until the computer is plugged in."""
        return self.lesson_job is not None and self._battery.was_on_battery

    @property
    def is_busy_for_user(self) -> bool:
        """Say whether a lesson that the user asked for, or a return to the earlier model, has yet to end."""
        return any(not job.expendable for job in self._background.jobs(Lane.LESSONS))

    def note_counts(self, counts: Counts) -> None:
        """Take the project's latest counts. This is called at every approval, and so does next to nothing."""
        self.counts = counts
        if self.news and counts.approved >= self._approved_at_news + _APPROVALS_UNTIL_NEWS_IS_OLD:
            self.dismiss_news()
        self._look_soon()

    def note_chosen_model(self) -> None:
        """Take note that the user may have chosen another model, which makes a lesson for the old one useless."""
        self._is_model_unteachable = False
        if self._project.setting("model") != self._model_at_start:
            self._withdraw_automatic_lesson()

    def dismiss_news(self) -> None:
        """Stop showing how the last work ended."""
        self.news = ""
        self.changed.emit()

    def _tell(self, news: str, trouble: str = "") -> None:
        self.news = news
        self.trouble = trouble
        self._approved_at_news = self.counts.approved
        self.changed.emit()

    def _note_ended(self, job: Job[Any]) -> None:
        if job.lane in (Lane.JOBS, Lane.LESSONS, Lane.READING_AGAIN):
            self._look_soon()

    def _look_soon(self) -> None:
        if not self._timer.isActive() or self._timer.remainingTime() > _DELAY_MILLISECONDS:
            self._timer.start(_DELAY_MILLISECONDS)

    def _start_what_is_due(self) -> None:
        self._read_again_if_needed()
        if self._is_looking_for_obstacle or not self._is_lesson_due():
            return

        def stopped() -> None:
            self._is_looking_for_obstacle = False
            self._waits_to_be_asked = True

        self._is_looking_for_obstacle = True
        project = self._project
        job = Job(
            Lane.VIEW_JOBS, self, lambda _: _obstacle(project), self._start_unless, stopped, expendable=True, quiet=True
        )
        self._background.start(job)

    def _is_lesson_due(self) -> bool:
        if self._is_closed or self._waits_to_be_asked or self._is_model_unteachable:
            return False
        if self._needs_reading or self._background.jobs(Lane.JOBS, Lane.LESSONS, Lane.READING_AGAIN):
            return False
        try:
            return self.is_automatic and teaching.is_due(self._project, self.counts.lines, self.counts.approved)
        except UserError:
            # The user learns at their own next step that the project cannot be read.
            return False

    def _start_unless(self, obstacle: _Obstacle | None) -> None:
        """Start a lesson if it is still due and there is no obstacle, and otherwise deal with the obstacle."""
        self._is_looking_for_obstacle = False
        if not self._is_lesson_due():
            return
        if obstacle is None:
            self._start_lesson(teaching.Plan(in_background=True), automatic=True)
        elif obstacle is _Obstacle.BATTERY:
            self._timer.start(round(1000 * _BATTERY_POLL_SECONDS))
        elif obstacle is _Obstacle.MODEL:
            self._is_model_unteachable = True
        else:
            self._waits_to_be_asked = True
            self._advise_on_torch_once()

    def _advise_on_torch_once(self) -> None:
        if preferences.recall(_TORCH_ADVICE_GIVEN):
            return
        advice = translated(teaching.TORCH_ADVICE)
        self._tell(advice, advice)
        with suppress(OSError):
            preferences.remember(_TORCH_ADVICE_GIVEN, "yes")

    def teach(self, plan: teaching.Plan) -> None:
        """Give a lesson that the user has asked for, in place of one that started by itself."""
        self._withdraw_automatic_lesson()
        self._waits_to_be_asked = False
        self._start_lesson(plan, automatic=False)

    def stop_lesson(self) -> None:
        """Stop the lesson. No other starts by itself until the project is opened again or the user asks for one."""
        if self.lesson_job:
            self._background.cancel(self.lesson_job)
            self.changed.emit()

    def _withdraw_automatic_lesson(self) -> None:
        """Stop a lesson that started by itself, without holding back the next one."""
        job = self.lesson_job
        if job and job.expendable:
            self.lesson_job = None
            self._background.cancel(job)
            self.set_paused(False)

    def _start_lesson(self, plan: teaching.Plan, *, automatic: bool) -> None:
        battery = _BatteryWatch()

        def paused() -> bool:
            return (automatic and battery.poll()) or self._paused.is_set()

        def work(report: Report) -> Lesson:
            self._project.database.require_writable()
            self._changes.wait_until_empty(report)
            return teaching.teach(self._project, report, plan, paused=paused)

        job = Job(Lane.LESSONS, self, work, title=self.tr("Teaching"), expendable=automatic, quiet=automatic)
        job.done = lambda lesson: self._lesson_given(job, lesson)
        job.stopped = lambda: self._lesson_stopped(job)
        self._battery = battery
        self._model_at_start = self._project.setting("model")
        self.lesson_job = job
        self._background.start(job)
        self.set_paused(False)

    def _lesson_given(self, job: Job[Lesson], lesson: Lesson) -> None:
        if job is self.lesson_job:
            self.lesson_job = None
            self._paused.clear()
        self.last_lesson = lesson
        self.warnings = [*job.report.failures, *job.report.warnings]
        if lesson.outcome is Outcome.ADOPTED:
            self._tell(translated(lesson.gain or lesson.outcome.message))
            self.announced.emit(self.tr("Athar has learnt this hand."))
            self.read_with_new_model()
        else:
            self._tell(self.tr("The last lesson changed nothing."))

    def _lesson_stopped(self, job: Job[Lesson]) -> None:
        if job is self.lesson_job:
            self.lesson_job = None
            self._paused.clear()
            self._waits_to_be_asked = True
            if job.report.failures and not job.report.cancelled:
                self._tell(self.tr("The last lesson could not be given."), _failures(job))
        self.changed.emit()

    def go_back(self) -> None:
        """Return to the model from before the last lesson, and read the unreviewed lines again with it."""

        def work(report: Report) -> str:
            self._project.put_setting(_HAS_GONE_BACK_SETTING, "yes")
            return teaching.go_back(self._project)

        def done(name: str) -> None:
            self._tell("")
            self.announced.emit(self.tr("The project reads with {0} again.").format(isolated(name)))
            self.read_with_new_model()

        self._withdraw_automatic_lesson()
        self._background.start(Job(Lane.LESSONS, self, work, done, self.changed.emit, self.tr("Changing the model")))
        self.set_paused(False)

    def read_with_new_model(self) -> None:
        """Read the unreviewed lines again, from the page under review onwards."""
        self._needs_reading = True
        self._read_again_if_needed()
        self.model_replaced.emit()

    def _read_again_if_needed(self) -> None:
        """Start reading the unreviewed lines again, unless a job that may still be using the old model has to end."""
        if self._is_closed or self._background.jobs(Lane.JOBS, Lane.READING_AGAIN):
            return
        if not (self._needs_reading or self._in_view.has_released_lines()):
            return

        def work(report: Report) -> int:
            def page_done(page: Page) -> None:
                self.page_read_again.emit(page)
                while self._paused.is_set():
                    report.stop_if_cancelled()
                    time.sleep(0.1)

            return recognition.read_again(self._project, self._in_view, report, page_done=page_done)

        self._needs_reading = False
        self._in_view.forget_passed_over()
        job = Job(Lane.READING_AGAIN, self, work, expendable=True, quiet=True)
        job.done = lambda _: self._reading_ended(job)
        job.stopped = lambda: self._reading_ended(job)
        self.reading_job = job
        self._background.start(job)
        self.changed.emit()

    def _reading_ended(self, job: Job[int]) -> None:
        self.reading_job = None
        if self.lesson_job is None:
            self._paused.clear()
        if job.report.cancelled:
            # Only closing cancels this job, and the user may yet decide to stay.
            self._needs_reading = True
        elif job.report.failures:
            self._tell(self.tr("Some lines could not be read again."), _failures(job))
        else:
            self._read_again_if_needed()
        self.changed.emit()
