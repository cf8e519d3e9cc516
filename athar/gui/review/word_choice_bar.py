"""This module shows the choices for the word under the cursor, each with its key and its source."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from athar.domain import Proposal
from athar.gui import theme
from athar.gui.widgets.text_direction_and_highlights import lay_out
from recognizer.direction import Direction

# These sizes are in pixels.
_FONT_SIZES = (23, 20, 17, 14)
_GAP = 6
_PADDING = 20
_CAPTION_HEIGHT = 15


class ChoiceBar(QWidget):
    """This bar draws the word choices side by side. They stand under the word that they are for."""

    picked = Signal(int)
    """This gives the index of the choice that was clicked."""

    def __init__(self) -> None:
        super().__init__()
        self.choices: Sequence[Proposal] = ()
        self._captions: Sequence[str] = ()
        self._word_x = 0
        self._hint = ""
        self._direction = Direction.RTL
        self.setFixedHeight(58)
        self.setAccessibleName(self.tr("Word choices"))

    def show_choices(
        self, choices: Sequence[Proposal], captions: Sequence[str], direction: Direction, hint: str
    ) -> None:
        """Show the choices, each above its caption, or the hint if there are none."""
        self._captions = captions
        self.choices = choices
        self._direction = direction
        self._hint = hint
        self.setAccessibleDescription(" / ".join(choice.text for choice in choices) or hint)
        self.update()

    def stand_at(self, word_x: int) -> None:
        """Let the choices begin this far from the left edge, or as near to that as they fit."""
        self._word_x = word_x
        self.update()

    def _caption_font(self) -> QFont:
        font = QFont(self.font())
        font.setPixelSize(11)
        return font

    def _cells(self) -> tuple[int, list[QRectF]]:
        """Return the largest font size in which all choices fit, and their cells, in reading order."""
        caption_metrics = QFontMetricsF(self._caption_font())
        caption_widths = [caption_metrics.horizontalAdvance(caption) for caption in self._captions]
        for size in _FONT_SIZES:
            word_metrics = QFontMetricsF(theme.arabic(size))
            word_widths = [word_metrics.horizontalAdvance(choice.text) for choice in self.choices]
            widths = [max(pair) + _PADDING for pair in zip(word_widths, caption_widths, strict=True)]
            if sum(widths) + _GAP * len(widths) <= self.width():
                break
        cells = []
        word_distance = self.width() - self._word_x if self._direction is Direction.RTL else self._word_x
        spare = self.width() - sum(widths) - _GAP * (len(widths) - 1) - 1
        used = int(max(min(word_distance - _PADDING / 2, spare), 0)) + 0.5
        for width in widths:
            left = self.width() - used - width if self._direction is Direction.RTL else used
            cells.append(QRectF(left, 0.5, width, self.height() - 1))
            used += width + _GAP
        return size, cells

    def mousePressEvent(self, event: QMouseEvent) -> None:
        _, cells = self._cells()
        for index, cell in enumerate(cells):
            if cell.contains(event.position()):
                self.picked.emit(index)
                return

    def paintEvent(self, event: QPaintEvent) -> None:
        size, cells = self._cells()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QColor(theme.colours().muted))
            if not cells:
                painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap, self._hint)
            for index, cell in enumerate(cells):
                self._paint_choice(painter, index, cell, size)

    def _paint_choice(self, painter: QPainter, index: int, cell: QRectF, font_size: int) -> None:
        colours = theme.colours()
        painter.setPen(QColor(colours.rule))
        painter.setBrush(QColor(colours.base))
        painter.drawRoundedRect(cell, 5, 5)
        painter.setFont(self._caption_font())
        painter.setPen(QColor(colours.muted))
        caption_box = cell.adjusted(0, cell.height() - _CAPTION_HEIGHT - 2, 0, 0)
        painter.drawText(caption_box, Qt.AlignmentFlag.AlignCenter, self._captions[index])
        word_box = cell.adjusted(0, 0, 0, -_CAPTION_HEIGHT)
        text = self.choices[index].text
        if not text:
            painter.drawText(word_box, Qt.AlignmentFlag.AlignCenter, self.tr("leave out"))
            return
        painter.setPen(QColor(colours.text))
        layout = lay_out(text, self._direction, font_size, word_box.width())
        # The layout aligns the word with the side where reading starts, so it is moved to the centre.
        side_margin = (word_box.width() - layout.lineAt(0).naturalTextWidth()) / 2
        top_margin = (word_box.height() - layout.boundingRect().height()) / 2
        word_box.translate(-side_margin if self._direction is Direction.RTL else side_margin, top_margin)
        layout.draw(painter, word_box.topLeft())
