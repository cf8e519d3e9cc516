"""Long jobs, off the interface thread, with progress and Cancel."""

import sys
import threading
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QHBoxLayout, QProgressBar, QPushButton, QWidget

from athar.errors import UserError, explain
from athar.gui.theme import label
from athar.gui.translation import said
from athar.workflows.report import CancelledError, Report


class _WatchedReport(Report):
    latest = (0, 0, "")

    def progress(self, done: int, total: int, doing: str) -> None:
        super().progress(done, total, doing)
        self.latest = (done, total, doing)


@dataclass(frozen=True)
class _Job:
    title: str
    work: Callable[[Report], str]
    then: Callable[[], object] | None
    always: Callable[[], object] | None
    quiet: bool


class JobBar(QWidget):
    """Runs jobs one after another. A job's work returns a sentence that says what it did."""

    finished = Signal(str, object)
    """That sentence, and the job's `Report`."""
    _ended = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self._waiting: deque[_Job] = deque()
        self._thread: threading.Thread | None = None
        self._report, self._quiet = _WatchedReport(), False
        self._doing, self._bar = label(), QProgressBar()
        self._bar.setFixedSize(180, 12)
        self._bar.setTextVisible(False)
        cancel = QPushButton(self.tr("Cancel"))
        cancel.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        cancel.setStyleSheet("padding: 0 10px")
        cancel.clicked.connect(self.cancel)
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 12, 0)
        for widget in (self._doing, self._bar, cancel):
            row.addWidget(widget)
        self._timer = QTimer(self, interval=100)
        self._timer.timeout.connect(self._show_progress)
        self._ended.connect(self._finish)
        self.hide()

    @property
    def busy(self) -> bool:
        return self._thread is not None

    def start(
        self,
        title: str,
        work: Callable[[Report], str],
        then: Callable[[], object] | None = None,
        always: Callable[[], object] | None = None,
        *,
        quiet: bool = False,
    ) -> None:
        """On the interface thread, `then` runs if the work came to its end; failing that, `always` does.

        A `quiet` job changes nothing in the project, and is announced only if it has something to report.
        """
        self._waiting.append(_Job(title, work, then, always, quiet))
        self._start_next()

    def cancel(self) -> None:
        self._waiting.clear()
        self._report.cancel()

    def stop(self) -> None:
        """Cancel, and wait until nothing is using the project."""
        self.cancel()
        if self._thread:
            self._thread.join()
        self._thread = None
        self._timer.stop()
        self.hide()

    def _start_next(self) -> None:
        if self.busy or not self._waiting:
            return
        job = self._waiting.popleft()
        self._report, self._quiet = _WatchedReport(), job.quiet
        self._report.latest = (0, 0, job.title)
        self._thread = threading.Thread(target=self._run, args=(job, self._report))
        self._thread.start()
        self._show_progress()
        self._timer.start()
        self.show()

    def _run(self, job: _Job, report: Report) -> None:
        outcome, then, crash = "", job.always, None
        try:
            outcome, then = job.work(report), job.then or job.always
        except CancelledError as error:
            outcome = str(error)
        except (UserError, OSError) as error:
            report.fail(explain(error))
        except Exception as error:
            crash = error
        self._ended.emit((threading.current_thread(), outcome, then, crash))

    def _finish(self, result: tuple[threading.Thread, str, Callable[[], object] | None, Exception | None]) -> None:
        thread, outcome, then, crash = result
        if thread is not self._thread:
            return
        self._thread = None
        self._timer.stop()
        self.hide()
        if not self._quiet or outcome or self._report.failures or self._report.warnings:
            self.finished.emit(outcome, self._report)
        if crash:
            sys.excepthook(type(crash), crash, crash.__traceback__)
        if then:
            then()
        self._start_next()

    def _show_progress(self) -> None:
        done, total, doing = self._report.latest
        doing = said(doing)
        self._doing.setText(self.tr("{0}: {1} of {2}").format(doing, done, total) if total else doing)
        self._bar.setRange(0, total)
        self._bar.setValue(done)
