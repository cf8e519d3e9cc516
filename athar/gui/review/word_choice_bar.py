"""The choices for the word under the cursor, each with its key and its source."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from athar.domain import Proposal, Source
from athar.gui import theme
from athar.gui.widgets.text_display import lay_out
from recognizer.direction import Direction

_SIZES = (24, 21, 18, 15)
_GAP = 6
_PADDING = 20
_CAPTION = 17


class ChoiceBar(QWidget):
    picked = Signal(int)

    def __init__(self, keys: Sequence[str]) -> None:
        super().__init__()
        self.choices: Sequence[Proposal] = ()
        self._keys, self._hint, self._direction = keys, "", Direction.RTL
        self.setFixedHeight(66)
        self.setAccessibleName(self.tr("Word choices"))

    def show_choices(self, choices: Sequence[Proposal], direction: Direction, hint: str) -> None:
        """The hint is shown where there are no choices."""
        self.choices, self._direction, self._hint = choices, direction, hint
        self.setAccessibleDescription(" / ".join(choice.text for choice in choices) or hint)
        self.update()

    def _caption(self, index: int) -> str:
        names = {
            Source.VISUAL: self.tr("ink"),
            Source.LANGUAGE: self.tr("language"),
            Source.PARALLEL: self.tr("parallel"),
        }
        return f"{self._keys[index]} {names[self.choices[index].source]}"

    def _small(self) -> QFont:
        font = QFont(self.font())
        font.setPixelSize(11)
        return font

    def _cells(self) -> tuple[int, list[QRectF]]:
        """The largest type in which all choices fit, and their places, from the side where reading starts."""
        captions = [QFontMetricsF(self._small()).horizontalAdvance(self._caption(i)) for i in range(len(self.choices))]
        for size in _SIZES:
            words = [QFontMetricsF(theme.arabic(size)).horizontalAdvance(choice.text) for choice in self.choices]
            widths = [max(pair) + _PADDING for pair in zip(words, captions, strict=True)]
            if sum(widths) + _GAP * len(widths) <= self.width():
                break
        cells, used = [], 0.5
        for width in widths:
            left = self.width() - used - width if self._direction is Direction.RTL else used
            cells.append(QRectF(left, 0.5, width, self.height() - 1))
            used += width + _GAP
        return size, cells

    def mousePressEvent(self, event: QMouseEvent) -> None:
        for index, cell in enumerate(self._cells()[1]):
            if cell.contains(event.position()):
                self.picked.emit(index)
                return

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, (size, cells) = theme.colours(), self._cells()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QColor(colours.muted))
            if not cells:
                painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap, self._hint)
            for index, (choice, cell) in enumerate(zip(self.choices, cells, strict=True)):
                painter.setPen(QColor(colours.rule))
                painter.setBrush(QColor(colours.base))
                painter.drawRoundedRect(cell, 5, 5)
                painter.setFont(self._small())
                painter.setPen(QColor(colours.muted))
                painter.drawText(
                    cell.adjusted(0, cell.height() - _CAPTION - 2, 0, 0),
                    Qt.AlignmentFlag.AlignCenter,
                    self._caption(index),
                )
                word = cell.adjusted(0, 0, 0, -_CAPTION)
                if not choice.text:
                    painter.drawText(word, Qt.AlignmentFlag.AlignCenter, self.tr("leave out"))
                    continue
                painter.setPen(QColor(colours.text))
                layout = lay_out(choice.text, self._direction, size, word.width())
                slack = (word.width() - layout.lineAt(0).naturalTextWidth()) / 2
                word.translate(
                    -slack if self._direction is Direction.RTL else slack,
                    (word.height() - layout.boundingRect().height()) / 2,
                )
                layout.draw(painter, word.topLeft())
