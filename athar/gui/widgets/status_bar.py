"""This module holds the status bar, which shows remarks, unsaved changes, jobs, lessons and the lines left."""

from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QHBoxLayout, QSizePolicy, QStatusBar, QWidget

from athar.gui import theme
from athar.gui.jobs.background_threads import Background
from athar.gui.jobs.job_bar import JobBar
from athar.gui.lessons.lesson_status import LessonStatus
from athar.gui.project.screen_switcher import ProjectViews
from athar.gui.translation import isolated
from athar.gui.widgets.elided_label import ElidedLabel

_REMARK_MILLISECONDS = 6000
_ANNOUNCEMENT_MILLISECONDS = 20_000
_SPACING = 12
_REMARK_SHARE = 0.55
"""A remark may take this share of the bar from the text of a job or a lesson."""


class StatusBar(QStatusBar):
    """This bar shows short messages at one end, and counts and running jobs at the other.

    Its height is fixed, and it asks for no width, so nothing that it shows can move or widen the window.
    """

    def __init__(self, background: Background) -> None:
        super().__init__()
        self._opened: ProjectViews | None = None
        self._facts: list[str] = []
        """These are shown as far as there is room. The last is the one that matters most."""
        self.message = ElidedLabel()
        self.unsaved = theme.label(kind="unsaved")
        self.jobs = JobBar(background)
        self.progress = ElidedLabel("muted")
        self.lesson = LessonStatus()
        contents = QWidget()
        contents.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        row = QHBoxLayout(contents)
        row.setContentsMargins(8, 0, 8, 0)
        row.setSpacing(_SPACING)
        row.addWidget(self.message, 1)
        for widget in (self.progress, self.unsaved, self.jobs, self.lesson):
            row.addWidget(widget)
        self.addPermanentWidget(contents, 1)
        self.setSizeGripEnabled(False)
        self.setFixedHeight(self.fontMetrics().height() + 12)
        self.unsaved.hide()
        self.lesson.hide()
        self.jobs.refresh()
        self.lesson.visibility_changed.connect(self._share_room)
        background.changed.connect(self._share_room)
        self.messageChanged.connect(self._show_message)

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
            opened.project_state.ahead.studied.connect(self.show_progress)
            opened.project_state.changes.waiting_changed.connect(self._show_unsaved)
        self.lesson.follow(opened.teaching if opened else None)
        self._show_unsaved()
        self._facts = []
        self._share_room()

    def _show_message(self, message: str) -> None:
        self.message.setText(message)
        self._share_room()

    def _show_unsaved(self) -> None:
        count = len(self._opened.project_state.changes.waiting) if self._opened else 0
        self.unsaved.setText(self.tr("Changes not saved yet: {0}").format(count))
        self.unsaved.setVisible(count > 0)

    def show_progress(self) -> None:
        """Show how many lines are left to review and, if there is room, the language model and the reviewer."""
        if self._opened is None:
            return
        project_state = self._opened.project_state
        total = project_state.total
        self._facts = [
            self._opened.language.status_text(),
            self.tr("signing as {0}").format(isolated(project_state.review.reviewer)),
            self.tr("{0} of {1} lines left to review").format(total.waiting, total.lines),
        ]
        self._share_room()

    def _share_room(self) -> None:
        """Give the remark its room first, then a job and a lesson theirs, and show the facts that fit in the rest."""
        metrics = self.fontMetrics()
        remark_width = metrics.horizontalAdvance(self.message.text()) + 2
        self.message.setMinimumWidth(min(remark_width, int(_REMARK_SHARE * self.width())))
        room = self.width() - remark_width - 4 * _SPACING
        for widget in (self.unsaved, self.jobs, self.lesson):
            if not widget.isHidden():
                room -= widget.sizeHint().width() + _SPACING
        facts = self._facts
        while facts and metrics.horizontalAdvance(" · ".join(facts)) > room:
            facts = facts[1:]
        self.progress.setText(" · ".join(facts))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._share_room()

    def paintEvent(self, event: QPaintEvent) -> None:
        """Draw only the rule along the top. Qt would draw the message too, which has a label of its own here."""
        with QPainter(self) as painter:
            painter.fillRect(0, 0, self.width(), 1, theme.colours().rule)
