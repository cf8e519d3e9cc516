"""This module shows in the status bar that a lesson is going on, and afterwards what it gained."""

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QHBoxLayout, QSizePolicy, QWidget

from athar.gui.actions_with_shortcuts import small_button
from athar.gui.lessons.lesson_commands import LessonCommands
from athar.gui.lessons.lesson_scheduler import LessonScheduler
from athar.gui.widgets.elided_label import ElidedLabel

_WIDEST_TEXT = 600
_BUTTON_PADDING = 28


class LessonStatus(QWidget):
    """This is a line of text and one button, whose width is fixed so that it stays under the pointer."""

    visibility_changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._commands: LessonCommands | None = None
        self.text = ElidedLabel()
        self.text.setMaximumWidth(_WIDEST_TEXT)
        self.button = small_button()
        self.button.clicked.connect(self._press)
        self._pause_text = self.tr("Pause")
        self._resume_text = self.tr("Resume")
        self._details_text = self.tr("Details")
        texts = (self._pause_text, self._resume_text, self._details_text)
        self.button.setFixedWidth(max(map(self.fontMetrics().horizontalAdvance, texts)) + _BUTTON_PADDING)
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.addWidget(self.text)
        row.addWidget(self.button)
        self.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Preferred)
        self._timer = QTimer(self, interval=250)
        self._timer.timeout.connect(self.refresh)

    def follow(self, commands: LessonCommands | None) -> None:
        """Show the lessons of the project that has these commands. None means that no project is open."""
        self._commands = commands
        if commands:
            commands.lessons.changed.connect(self.refresh)
        self.refresh()

    def _activity(self, lessons: LessonScheduler) -> str:
        """Say what is being done now, or return an empty string if there is nothing to show."""
        if lessons.lesson_job:
            progress = lessons.lesson_job.report.latest
            if lessons.lesson_job.report.cancelled:
                return self.tr("Learning this hand: stopping")
            if lessons.is_paused:
                return self.tr("Learning this hand: paused")
            if lessons.is_paused_for_battery:
                return self.tr("Learning this hand: paused while on battery")
            percent = 100 * progress.done // progress.total if progress.total else 0
            return self.tr("Learning this hand: {0}%").format(percent)
        if lessons.reading_job:
            progress = lessons.reading_job.report.latest
            if lessons.is_paused:
                return self.tr("Reading again: paused")
            # One page is read too quickly to be worth showing.
            if progress.total > 1:
                reading = self.tr("Reading again: {0} of {1}").format(progress.done + 1, progress.total)
                return f"{reading} · {lessons.news}" if lessons.news else reading
        return ""

    def refresh(self) -> None:
        """Show the present state, or hide if there is nothing to tell."""
        lessons = self._commands.lessons if self._commands else None
        text = ""
        if lessons:
            activity = self._activity(lessons)
            text = activity or lessons.news
            if not activity:
                self.button.setText(self._details_text)
            else:
                self.button.setText(self._resume_text if lessons.is_paused else self._pause_text)
        if lessons and (lessons.lesson_job or lessons.reading_job):
            self._timer.start()
        else:
            self._timer.stop()
        self.text.setText(text)
        if self.isHidden() == bool(text):
            self.setVisible(bool(text))
            self.visibility_changed.emit()

    def _press(self) -> None:
        if self._commands:
            shows_details = self.button.text() == self._details_text
            command = self._commands.details if shows_details else self._commands.pause
            command.trigger()
