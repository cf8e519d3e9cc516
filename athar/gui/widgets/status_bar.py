"""This module holds the status bar, which shows remarks, unsaved changes, jobs, lessons and the lines left."""

from PySide6.QtWidgets import QStatusBar

from athar.gui import theme
from athar.gui.jobs.background_threads import Background
from athar.gui.jobs.job_bar import JobBar
from athar.gui.lessons.lesson_status import LessonStatus
from athar.gui.project.screen_switcher import ProjectViews

_REMARK_MILLISECONDS = 6000
_ANNOUNCEMENT_MILLISECONDS = 20_000


class StatusBar(QStatusBar):
    """This bar shows short messages at one end, and counts and running jobs at the other."""

    def __init__(self, background: Background) -> None:
        super().__init__()
        self._opened: ProjectViews | None = None
        self.unsaved = theme.label(kind="unsaved")
        self.jobs = JobBar(background)
        self.progress = theme.label(kind="muted")
        self.lesson = LessonStatus()
        for widget in (self.unsaved, self.jobs, self.progress, self.lesson):
            self.addPermanentWidget(widget)
        # The bar is always tall enough for its buttons, so that nothing above it moves when one appears.
        self.setMinimumHeight(self.sizeHint().height())
        self.unsaved.hide()
        self.lesson.hide()
        self.lesson.visibility_changed.connect(self.show_progress)
        self.jobs.refresh()
        background.changed.connect(self.show_progress)

    def remark(self, message: str) -> None:
        """Show translated text for a few seconds."""
        self.showMessage(message, _REMARK_MILLISECONDS)

    def announce(self, message: str) -> None:
        """Show translated text on what a job has done. It stays longer, since the user is busy with other things."""
        self.showMessage(message, _ANNOUNCEMENT_MILLISECONDS)

    def follow(self, opened: ProjectViews | None) -> None:
        """Show this project's counts from now on. None means that no project is open."""
        self._opened = opened
        if opened:
            opened.project_state.progress_changed.connect(self.show_progress)
            opened.project_state.studied.connect(self.show_progress)
            opened.project_state.changes.waiting_changed.connect(self._show_unsaved)
        self.lesson.follow(opened.teaching if opened else None)
        self._show_unsaved()

    def _show_unsaved(self) -> None:
        count = len(self._opened.project_state.changes.waiting) if self._opened else 0
        self.unsaved.setText(self.tr("Changes not saved yet: {0}").format(count))
        self.unsaved.setVisible(count > 0)

    def show_progress(self) -> None:
        """Show how many lines are left to review and, if there is room, the language model and the reviewer."""
        if self._opened is None:
            return
        project_state = self._opened.project_state
        tallies = project_state.tallies_in_use()
        waiting = sum(tally.waiting for tally in tallies)
        total = sum(tally.lines for tally in tallies)
        parts = [self.tr("{0} of {1} lines left to review").format(waiting, total)]
        # Beside a job or a lesson there is room for no more than that, if remarks are to stay legible.
        if self.jobs.isHidden() and self.lesson.isHidden():
            parts.append(self._opened.language.status_text())
            parts.append(self.tr("signing as {0}").format(project_state.review.reviewer))
        self.progress.setText(" · ".join(parts))
