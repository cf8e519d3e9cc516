"""This module holds a label that gives way when room is short."""

from html import escape

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtGui import QHelpEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QLabel, QStyle, QToolTip


class ElidedLabel(QLabel):
    """This label shows one row of plain text. Text that does not fit is cut short, and is whole in the tooltip."""

    def __init__(self, kind: str = "") -> None:
        super().__init__()
        self.setObjectName(kind)
        self.setTextFormat(Qt.TextFormat.PlainText)

    def minimumSizeHint(self) -> QSize:
        return QSize(0, self.fontMetrics().height())

    def _shown_text(self) -> str:
        one_row = self.text().replace("\n", " ")
        metrics = self.fontMetrics()
        if metrics.horizontalAdvance(one_row) <= self.width() + 1:
            return one_row
        # Qt measures the letters as they were joined before the cut, and the last may now be wider.
        return metrics.elidedText(one_row, Qt.TextElideMode.ElideRight, self.width() - metrics.averageCharWidth())

    def paintEvent(self, event: QPaintEvent) -> None:
        side = QStyle.visualAlignment(self.layoutDirection(), Qt.AlignmentFlag.AlignLeading)
        with QPainter(self) as painter:
            painter.drawText(self.rect(), side | Qt.AlignmentFlag.AlignVCenter, self._shown_text())

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and self._shown_text() != self.text():
            QToolTip.showText(event.globalPos(), f"<p>{escape(self.text())}</p>", self)
            return True
        return super().event(event)
