"""This module shows background jobs in the status bar, with their progress and a Cancel button."""

from functools import partial
from typing import Any

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QHBoxLayout, QMenu, QProgressBar, QSizePolicy, QWidget

from athar.gui.actions_with_shortcuts import small_button
from athar.gui.jobs.background_threads import Background, Job, Lane
from athar.gui.translation import translated
from athar.gui.widgets.elided_label import ElidedLabel


class JobBar(QWidget):
    """The bar shows the oldest job, so that Cancel does not change its meaning when another one begins."""

    def __init__(self, background: Background) -> None:
        super().__init__()
        self._background = background
        self._doing = ElidedLabel()
        self._doing.setMinimumWidth(120)
        self._bar = QProgressBar()
        self._bar.setFixedSize(80, 6)
        self._bar.setAccessibleName(self.tr("Progress"))
        self._bar.setTextVisible(False)
        self.cancel = small_button(self.tr("Cancel"))
        self.cancel.clicked.connect(self._cancel_shown)
        self._others = QMenu(self)
        self._others.aboutToShow.connect(self._list_others)
        self.more = small_button()
        self.more.setMenu(self._others)
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        for widget in (self.more, self._doing, self._bar, self.cancel):
            row.addWidget(widget)
        self.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Preferred)
        self._timer = QTimer(self, interval=100)
        self._timer.timeout.connect(self.refresh)
        background.changed.connect(self.refresh)

    def _jobs(self) -> list[Job[Any]]:
        return [job for job in self._background.jobs() if job.title and job.lane is not Lane.LESSONS]

    def _describe(self, job: Job[Any]) -> str:
        if job.report.cancelled:
            return self.tr("{0}: stopping").format(job.title)
        if not self._background.is_running(job):
            return self.tr("{0}: waiting").format(job.title)
        progress = job.report.latest
        doing = translated(progress.doing) or job.title
        if not progress.total:
            return doing
        return self.tr("{0}: {1} of {2}").format(doing, progress.done, progress.total)

    def refresh(self) -> None:
        """Show the present state of the jobs, or hide the bar if there are none."""
        jobs = self._jobs()
        self.setVisible(bool(jobs))
        if not jobs:
            self._timer.stop()
            return
        shown = jobs[0]
        progress = shown.report.latest
        self._doing.setText(self._describe(shown))
        self._bar.setRange(0, progress.total)
        self._bar.setValue(progress.done)
        self.cancel.setEnabled(not shown.report.cancelled)
        self.more.setText(self.tr("Other jobs: {0}").format(len(jobs) - 1))
        self.more.setVisible(len(jobs) > 1)
        self._timer.start()

    def _cancel_shown(self) -> None:
        jobs = self._jobs()
        if jobs:
            self._background.cancel(jobs[0])

    def _list_others(self) -> None:
        self._others.clear()
        for job in self._jobs()[1:]:
            entry = self._others.addAction(self.tr("Cancel “{0}”").format(self._describe(job)))
            entry.triggered.connect(partial(self._background.cancel, job))
