"""Backing the open project up in the background, and restoring a backup."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QListWidget, QWidget

from athar.errors import UserError, explain
from athar.gui import dialogs
from athar.gui.jobs import JobBar
from athar.gui.keys import action
from athar.gui.translation import said
from athar.workflows import backups
from athar.workflows.project import Project
from athar.workflows.report import Report

_FIRST_MILLISECONDS, _LATER_MILLISECONDS = 15_000, 5 * 60_000


class Safekeeping(QObject):
    troubled = Signal(str)

    def __init__(self, window: QWidget, jobs: JobBar, open_project: Callable[[Path], object]) -> None:
        super().__init__(window)
        self._window, self._jobs, self._open = window, jobs, open_project
        self._project: Project | None = None
        self._worker, self._timer = ThreadPoolExecutor(1), QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._tick)
        self.restore = action(window, self.tr("Restore a &backup…"), self._ask)

    def _back_up(self, path: Path, at_once: bool) -> None:
        try:
            with Project(path) as project:
                backups.back_up(project, at_once=at_once)
        except (UserError, OSError) as error:
            with suppress(RuntimeError):
                self.troubled.emit(self.tr("No backup was made. {0}").format(said(explain(error))))

    def _tick(self) -> None:
        if self._project:
            self._worker.submit(self._back_up, self._project.path, False)
            self._timer.start(_LATER_MILLISECONDS)

    def watch(self, project: Project | None) -> None:
        """The project that was watched until now gets a last backup, which Python waits for before it ends."""
        if self._project:
            self._worker.submit(self._back_up, self._project.path, True)
        self._project = project
        self._timer.start(_FIRST_MILLISECONDS)

    def wait(self) -> None:
        self._worker.submit(lambda: None).result()

    def _ask(self) -> None:
        self.wait()
        if not (found := backups.all_backups()):
            self.troubled.emit(self.tr("There are no backups on this computer yet."))
            return
        choices = QListWidget()
        choices.addItems(
            [
                f"\u2066{b.time.astimezone():%Y-%m-%d %H:%M}\u2069   {b.title}   \u2066{b.origin.parent}\u2069"
                for b in found
            ]
        )
        choices.setCurrentRow(0)
        advice = self.tr("The backup becomes a new project. Nothing is overwritten.")
        if not dialogs.ask_form(self._window, self.tr("Restore a backup"), [("", choices)], advice):
            return
        backup = found[choices.currentRow()]
        if path := dialogs.ask_new_project(
            self._window, self.tr("Restore as"), self.tr("{0} restored").format(backup.title)
        ):

            def work(report: Report) -> str:
                backups.restore(backup, path, report)
                return ""

            self._jobs.start(self.tr("Restoring"), work, lambda: self._open(path))
