"""The ink of the rows of a list, cut in the background as the rows come into view."""

from collections import OrderedDict
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QObject, QRect, Signal
from PySide6.QtGui import QColor, QImage, QPainter

from athar.domain import LineRecord
from athar.domain.text_spans import Span
from athar.errors import UserError
from athar.gui import theme
from athar.gui.jobs.background_threads import Background, Job, Lane
from athar.gui.pages.page_view import WORD_LIGHT
from athar.workflows.lines.word_images import InkCutter
from athar.workflows.project import Project
from athar.workflows.report import Report

_KEPT = 400
# Rows that were scrolled past before their turn came are not cut.
_IN_VIEW = 40


@dataclass(frozen=True)
class _Strip:
    image: QImage
    lit: Span
    """These columns hold the words that the row is about."""


class WordImageLoader(QObject):
    arrived = Signal()

    def __init__(self, project: Project, background: Background, size: tuple[int, int], parent: QObject) -> None:
        super().__init__(parent)
        self.size = size
        self._project = project
        self._background = background
        self._cutter = InkCutter(project)
        self._strips: OrderedDict[Hashable, _Strip | None] = OrderedDict()
        """A row has None here while its ink is being cut, and if it has no ink."""

    def _cut(self, line_id: str, place: Callable[[LineRecord], Span], report: Report) -> _Strip | None:
        try:
            record = self._project.line(line_id)
            found = self._cutter.cut(record, place(record), self.size)
        except (UserError, OSError):
            # The row is shown without ink. Its page says why when it is opened.
            return None
        if found is None:
            return None
        pixels, columns = found
        image = QImage(pixels.data, *self.size, 3 * self.size[0], QImage.Format.Format_RGB888).copy()
        whole = place(record) == (0, len(record.working_text))
        return _Strip(image, (0, 0) if whole else columns)

    def _ask_for(self, key: Hashable, line_id: str, place: Callable[[LineRecord], Span]) -> None:
        def done(strip: _Strip | None) -> None:
            self._strips[key] = strip
            while len(self._strips) > _KEPT:
                self._strips.popitem(last=False)
            self.arrived.emit()

        def stopped() -> None:
            if job.report.cancelled:
                self._strips.pop(key, None)

        self._strips[key] = None
        job = Job(Lane.INK, self, partial(self._cut, line_id, place), done, stopped, expendable=True)
        self._background.start(job)
        for earlier in self._background.jobs(Lane.INK)[:-_IN_VIEW]:
            self._background.cancel(earlier)

    def paint(
        self, painter: QPainter, area: QRect, key: Hashable, line_id: str, place: Callable[[LineRecord], Span]
    ) -> None:
        """`key` stands for the line and the place, which is a stretch of its working text."""
        if key not in self._strips:
            self._ask_for(key, line_id, place)
        strip = self._strips[key]
        if strip:
            height = self.size[1]
            top = area.top() + (area.height() - height) // 2
            left, right = strip.lit
            painter.drawImage(area.left(), top, strip.image)
            painter.fillRect(area.left() + left, top, right - left, height, WORD_LIGHT)
            painter.fillRect(area.left() + left, top + height - 2, right - left, 2, QColor(theme.LIGHT.doubtful))
