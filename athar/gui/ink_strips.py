"""The ink of the rows of a list, cut in the background as the rows come into view."""

from collections import OrderedDict
from collections.abc import Callable, Hashable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from PySide6.QtCore import QObject, QRect, Signal
from PySide6.QtGui import QColor, QImage, QPainter

from athar.domain import LineRecord
from athar.domain.spans import Span
from athar.errors import UserError
from athar.gui import theme
from athar.gui.page_view import WORD_LIGHT
from athar.workflows.ink import InkCutter
from athar.workflows.project import Project

_KEPT = 400
# Rows that were scrolled past before their turn came are not cut.
_IN_VIEW = 40


class InkStrips(QObject):
    arrived = Signal()
    _cut = Signal(object, object)

    def __init__(self, project: Project, size: tuple[int, int], parent: QObject) -> None:
        super().__init__(parent)
        self._project, self.size, self._cutter = project, size, InkCutter(project)
        self._worker, self._asked = ThreadPoolExecutor(1), 0
        self._strips: OrderedDict[Hashable, tuple[QImage, Span] | None] = OrderedDict()
        self._cut.connect(self._keep)

    def _work(self, key: Hashable, line_id: str, place: Callable[[LineRecord], Span], turn: int) -> None:
        if self._asked - turn > _IN_VIEW:
            self._cut.emit(key, None)
            return
        with suppress(UserError, OSError):
            record = self._project.line(line_id)
            if found := self._cutter.cut(record, place(record), self.size):
                image = QImage(found[0].data, *self.size, 3 * self.size[0], QImage.Format.Format_RGB888).copy()
                whole = place(record) == (0, len(record.working_text))
                self._cut.emit(key, (image, (0, 0) if whole else found[1]))

    def _keep(self, key: Hashable, strip: tuple[QImage, Span] | None) -> None:
        self._strips[key] = strip
        if strip is None:
            del self._strips[key]
        while len(self._strips) > _KEPT:
            self._strips.popitem(last=False)
        self.arrived.emit()

    def paint(
        self, painter: QPainter, area: QRect, key: Hashable, line_id: str, place: Callable[[LineRecord], Span]
    ) -> None:
        """`key` stands for the line and the place, which is a stretch of its working text."""
        if key not in self._strips:
            self._strips[key] = None
            self._asked += 1
            self._worker.submit(self._work, key, line_id, place, self._asked)
        if strip := self._strips[key]:
            (image, (left, right)), top = strip, area.top() + (area.height() - self.size[1]) // 2
            painter.drawImage(area.left(), top, image)
            painter.fillRect(area.left() + left, top, right - left, self.size[1], WORD_LIGHT)
            painter.fillRect(area.left() + left, top + self.size[1] - 2, right - left, 2, QColor(theme.LIGHT.doubtful))

    def close(self) -> None:
        self._worker.shutdown(cancel_futures=True)
