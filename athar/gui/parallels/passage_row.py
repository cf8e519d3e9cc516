"""This module paints a parallel in one row, in which each word shows how it stands to the line and can be clicked."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QFont, QMouseEvent, QPainter, QPaintEvent, QPen, QTextLayout, QTextOption
from PySide6.QtWidgets import QSizePolicy, QWidget

from athar.gui import theme
from athar.workflows.library.compare_parallel import ComparedWord, WordState
from recognizer.direction import Direction

_FONT_SIZE = 24
# The words of the context are dropped, down to one on each side, before the row shrinks below this scale.
_LEAST_SCALE_WITH_CONTEXT = 0.85
_MOST_CONTEXT = 3
_PADDING = 4.0
_GAP = 3.0
_WORD_HEIGHT = 40
_CAPTION_HEIGHT = 18


@lru_cache(1024)
def _shaped(word: str, family: str, direction: Direction) -> QTextLayout:
    """Return a word ready to be drawn. Shaping is most of the cost of painting, so words are kept."""
    font = QFont([family, theme.Face.family])
    font.setPixelSize(_FONT_SIZE)
    layout = QTextLayout(word, font)
    option = QTextOption(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignAbsolute)
    is_rtl = direction is Direction.RTL
    option.setTextDirection(Qt.LayoutDirection.RightToLeft if is_rtl else Qt.LayoutDirection.LeftToRight)
    option.setWrapMode(QTextOption.WrapMode.NoWrap)
    layout.setTextOption(option)
    layout.setCacheEnabled(True)
    layout.beginLayout()
    layout.createLine()
    layout.endLayout()
    return layout


@dataclass(frozen=True)
class _PlacedWord:
    word: ComparedWord
    layout: QTextLayout
    box: QRectF
    scale: float


class PassageRow(QWidget):
    """This row shows a parallel's words, or says quietly why there are none.

    A word that differs from the line has a box, which is solid if the ink supports the word and dashed if not. The
    box is dotted and empty once the variant is noted. A word of the line that the parallel lacks is struck through.
    A bar stands under the word that corresponds to the cursor.
    """

    clicked = Signal(ComparedWord)

    def __init__(self) -> None:
        super().__init__()
        self.words: Sequence[ComparedWord] = ()
        self.current: ComparedWord | None = None
        self.notice = ""
        self._direction = Direction.RTL
        self._hovered: ComparedWord | None = None
        self._placed: list[_PlacedWord] = []
        self._placed_for: tuple[int, str] | None = None
        """The words were placed for this width and this font."""
        self.setMouseTracking(True)
        self.setAccessibleName(self.tr("The parallel's words"))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setFixedHeight(_WORD_HEIGHT + _CAPTION_HEIGHT + 6)

    def show_words(self, words: Sequence[ComparedWord], direction: Direction, notice: str = "") -> None:
        """Show these words, or the notice if there are none."""
        self.words = words
        self.notice = notice
        self._direction = direction
        self._hovered = None
        self._placed_for = None
        self.setAccessibleDescription(" ".join(word.text for word in words if word.source_word) or notice)
        self.update()

    def set_current(self, word: ComparedWord | None) -> None:
        """Show which word corresponds to the cursor."""
        if word != self.current:
            self.current = word
            self.update()

    def _with_context(self, count: int) -> Sequence[ComparedWord]:
        """Return the words that concern the line, with at most `count` words of the context on each side."""
        inside = [index for index, word in enumerate(self.words) if word.own or word.state is not WordState.CONTEXT]
        return self.words[max(inside[0] - count, 0) : inside[-1] + 1 + count] if inside else ()

    def _place(self) -> list[_PlacedWord]:
        room = self.width() - 2
        for count in range(_MOST_CONTEXT, 0, -1):
            words = self._with_context(count)
            layouts = [_shaped(word.text, theme.face.family, self._direction) for word in words]
            widths = [layout.lineAt(0).horizontalAdvance() + 2 * _PADDING for layout in layouts]
            scale = min(1.0, room / max(sum(widths) + _GAP * len(widths), 1))
            if scale >= _LEAST_SCALE_WITH_CONTEXT:
                break
        placed = []
        used = 1.0
        height = _WORD_HEIGHT * max(scale, 0.7)
        for word, layout, width in zip(words, layouts, widths, strict=True):
            left = self.width() - used - width * scale if self._direction is Direction.RTL else used
            box = QRectF(left, 1 + (_WORD_HEIGHT - height) / 2, width * scale, height)
            placed.append(_PlacedWord(word, layout, box, scale))
            used += (width + _GAP) * scale
        return placed

    def _placed_words(self) -> list[_PlacedWord]:
        if self._placed_for != (self.width(), theme.face.family):
            self._placed_for = (self.width(), theme.face.family)
            self._placed = self._place()
        return self._placed

    def box_of(self, word: ComparedWord) -> QRectF | None:
        """Return where a word is painted, or None if there was no room for it."""
        return next((placed.box for placed in self._placed_words() if placed.word == word), None)

    def _word_at(self, point: QPointF) -> ComparedWord | None:
        return next((placed.word for placed in self._placed_words() if placed.box.contains(point)), None)

    def caption(self, word: ComparedWord) -> str:
        """Say in a few words how a word stands to the line."""
        if word.state is WordState.AGREES:
            return ""
        if word.state is WordState.CONTEXT:
            return self.tr("Just outside this line's passage")
        if word.is_noted:
            return self.tr("Noted as a variant")
        if word.source_word is None:
            return self.tr("Not in the parallel; taking drops it")
        if word.state is WordState.SUPPORTED:
            return self.tr("The ink supports this")
        return self.tr("The line differs") if word.own else self.tr("Not in the line")

    def _paint_word(self, painter: QPainter, placed: _PlacedWord) -> None:
        colours = theme.colours()
        word = placed.word
        box = placed.box
        if word.differs and word.is_noted:
            painter.setPen(QPen(QColor(colours.muted), 1, Qt.PenStyle.DotLine))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRoundedRect(box, 4, 4)
        elif word.differs:
            is_supported = word.state is WordState.SUPPORTED
            style = Qt.PenStyle.SolidLine if is_supported else Qt.PenStyle.DashLine
            painter.setPen(QPen(QColor(colours.accent if is_supported else colours.doubtful), 1, style))
            painter.setBrush(QColor(colours.selected if is_supported else colours.changed))
            painter.drawRoundedRect(box, 4, 4)
        if word == self._hovered:
            painter.setPen(QPen(QColor(colours.accent), 1.5))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRoundedRect(box, 4, 4)
        is_quiet = word.state is WordState.CONTEXT or word.source_word is None
        painter.setPen(QColor(colours.muted if is_quiet else colours.text))
        painter.save()
        painter.setOpacity(0.7 if word.state is WordState.CONTEXT else 1)
        painter.translate(box.left(), box.top() + 0.64 * box.height())
        painter.scale(placed.scale, placed.scale)
        placed.layout.draw(painter, QPointF(_PADDING, -placed.layout.lineAt(0).ascent()))
        painter.restore()
        if word.source_word is None:
            painter.drawLine(box.bottomLeft() + QPointF(3, -8), box.topRight() + QPointF(-3, 8))

    def _paint_context_rules(self, painter: QPainter) -> None:
        """Draw a thin rule wherever the context meets the words that correspond to the line."""
        painter.setPen(QPen(QColor(theme.colours().muted), 1))
        for one, other in pairwise(self._placed_words()):
            if (one.word.state is WordState.CONTEXT) != (other.word.state is WordState.CONTEXT):
                left, right = sorted((one.box, other.box), key=QRectF.left)
                x = round((left.right() + right.left()) / 2) + 0.5
                painter.drawLine(QPointF(x, one.box.top() + 5), QPointF(x, one.box.bottom() - 5))

    def _paint_cursor_and_caption(self, painter: QPainter) -> None:
        colours = theme.colours()
        current_box = self.box_of(self.current) if self.current else None
        if current_box is not None:
            bar = QRectF(current_box.left() + 1, current_box.bottom() + 2, current_box.width() - 2, 2.5)
            painter.fillRect(bar, QColor(colours.accent))
        word = self._hovered or self.current
        box = self.box_of(word) if word else None
        if word is None or box is None:
            return
        caption = self.caption(word)
        width = painter.fontMetrics().horizontalAdvance(caption) + 4
        left = max(0, min(box.center().x() - width / 2, self.width() - width))
        painter.setPen(QColor(colours.muted))
        area = QRectF(left, self.height() - _CAPTION_HEIGHT, width, _CAPTION_HEIGHT)
        painter.drawText(area, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip, caption)

    def paintEvent(self, _event: QPaintEvent) -> None:
        painter = QPainter(self)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if not self.words:
            painter.setPen(QColor(theme.colours().muted))
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap, self.notice)
            return
        small = QFont(self.font())
        small.setPixelSize(12)
        painter.setFont(small)
        for placed in self._placed_words():
            self._paint_word(painter, placed)
        self._paint_context_rules(painter)
        self._paint_cursor_and_caption(painter)

    def _hover(self, word: ComparedWord | None) -> None:
        if word and word.state is WordState.AGREES:
            word = None
        if word != self._hovered:
            self._hovered = word
            self.update()
        self.setCursor(Qt.CursorShape.PointingHandCursor if word else Qt.CursorShape.ArrowCursor)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._hover(self._word_at(event.position()))

    def leaveEvent(self, _event: QEvent) -> None:
        self._hover(None)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        word = self._word_at(event.position())
        if word and event.button() is Qt.MouseButton.LeftButton:
            self.clicked.emit(word)

    def mouseDoubleClickEvent(self, _event: QMouseEvent) -> None:
        """Ignore the second click, since the first may have moved another word under the pointer."""
