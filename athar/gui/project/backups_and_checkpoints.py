"""This module makes the open project's checkpoints and backups, closes the project, and restores backups."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QListWidget, QWidget

from athar.gui.actions_with_shortcuts import action
from athar.gui.dialogs import file_choosers_and_prompts
from athar.gui.jobs.background_threads import Background, Job, Lane
from athar.gui.translation import translated
from athar.workflows import backups
from athar.workflows.local_files.error_log import explain_or_log
from athar.workflows.project import Project
from athar.workflows.report import Report
from recognizer.messages import Message

_FIRST_BACKUP_MILLISECONDS = 15_000
_LATER_BACKUP_MILLISECONDS = 5 * 60_000
_PAUSE_MILLISECONDS = 2000
# Cancelled jobs get this long to roll back and to remove their temporary files before their project is closed.
_STOPPING_SECONDS = 2


class BackupsAndCheckpoints(QObject):
    """This object keeps the open project safe, with jobs in the background.

    A checkpoint moves recent work from SQLite's write-ahead log into the database file. A backup is a separate copy.
    """

    troubled = Signal(str)
    """This gives translated text for the notice."""

    def __init__(self, window: QWidget, background: Background, open_project: Callable[[Path], object]) -> None:
        super().__init__(window)
        self._window = window
        self._background = background
        self._open = open_project
        self._project: Project | None = None
        self._backup_timer = QTimer(self, singleShot=True)
        self._backup_timer.timeout.connect(self.back_up)
        self._pause_timer = QTimer(self, singleShot=True, interval=_PAUSE_MILLISECONDS)
        self._pause_timer.timeout.connect(self._checkpoint)
        self.restore = action(window, "", self._list_backups)
        self.translate()

    def translate(self) -> None:
        """Set the action's text in the window's present language."""
        self.restore.setText(self.tr("Restore a &backup…"))

    def watch(self, project: Project) -> None:
        """Begin to make checkpoints and backups of this project, unless it is read-only."""
        if not project.read_only:
            self._project = project
            self._backup_timer.start(_FIRST_BACKUP_MILLISECONDS)
            # Athar may have been stopped last time before it could make a checkpoint.
            self.note_work()

    def note_work(self) -> None:
        """Note that the project has been written to, so that the next pause gets a checkpoint."""
        self._pause_timer.start()

    def _checkpoint(self) -> None:
        def done(complete: bool) -> None:
            if not complete:
                self._pause_timer.start()

        project = self._project
        if project:
            self._background.start(Job(Lane.BACKUPS, self, lambda _: project.checkpoint(), done))

    def back_up(self) -> None:
        """Start a backup if one is due."""
        if self._project:
            # Work that has no pauses gets its checkpoint here.
            self._checkpoint()
            self._background.start(Job(Lane.BACKUPS, self, partial(self._write_backup, self._project)))
            self._backup_timer.start(_LATER_BACKUP_MILLISECONDS)

    def _write_backup(self, project: Project, report: Report, *, at_once: bool = False) -> None:
        try:
            backups.back_up(project, at_once=at_once)
        except Exception as error:
            cause = translated(explain_or_log(error))
            text = self.tr("No backup of {0} was made. {1}").format(f"\u2068{project.title}\u2069", cause)
            report.fail(Message.verbatim(text))

    def close(self, project: Project) -> None:
        """Give the project a last checkpoint and backup, and close it, all in the background."""

        def work(report: Report) -> None:
            with project:
                self._background.wait_for_abandoned(_STOPPING_SECONDS)
                with report.surviving():
                    project.checkpoint()
                if not project.read_only:
                    self._write_backup(project, report, at_once=True)

        self._project = None
        self._background.start(Job(Lane.BACKUPS, self, work))

    def _list_backups(self) -> None:
        # The job waits behind any backup that is being written now, so the list includes that one.
        self._background.start(Job(Lane.BACKUPS, self, lambda _: backups.all_backups(), self._ask_which_backup))

    def _ask_which_backup(self, found: list[backups.Backup]) -> None:
        if not self._window.isVisible():
            return
        if not found:
            self.troubled.emit(self.tr("There are no backups on this computer yet."))
            return
        choices = QListWidget()
        for each in found:
            time = f"{each.time.astimezone():%Y-%m-%d %H:%M}"
            choices.addItem(f"\u2066{time}\u2069   {each.title}   \u2066{each.origin.parent}\u2069")
        choices.setCurrentRow(0)
        advice = self.tr("The backup becomes a new project. Nothing is overwritten.")
        if not file_choosers_and_prompts.ask_form(self._window, self.tr("Restore a backup"), [("", choices)], advice):
            return
        backup = found[choices.currentRow()]
        name = self.tr("{0} restored").format(backup.title)
        path = file_choosers_and_prompts.ask_new_project(self._window, self.tr("Restore as"), name)
        if path:
            self._restore(backup, path)

    def _restore(self, backup: backups.Backup, path: Path) -> None:
        def work(report: Report) -> Report:
            backups.restore(backup, path, report)
            return report

        def done(report: Report) -> None:
            self._open(path)
            # Opening a project clears the notices, and what is missing or damaged must stay in view.
            for message in (*report.warnings, *report.failures):
                self.troubled.emit(translated(message))

        self._background.start(Job(Lane.JOBS, self, work, done, title=self.tr("Restoring")))
