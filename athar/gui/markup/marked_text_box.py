"""A text box for the manuscript's text, with its markup drawn over it."""

from collections.abc import Iterable, Sequence
from functools import cache

from PySide6.QtCore import QEvent, QMimeData, QPoint, QRectF, Qt
from PySide6.QtGui import QColor, QKeyEvent, QKeySequence, QPainter, QPaintEvent, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QTextEdit, QWidget

from athar.domain import UNWRITABLE
from athar.domain.markup import Kind, Mark
from athar.domain.text_spans import Span
from athar.gui import theme
from athar.gui.markup.mark_kinds import MarkKinds
from athar.gui.widgets.text_display import to_qt

_UNDERLINE = QTextCharFormat.UnderlineStyle


def _look(kind: Kind) -> QTextCharFormat:
    look, colours = QTextCharFormat(), theme.colours()
    if kind is Kind.RED:
        look.setForeground(QColor(colours.illegible))
    elif kind is Kind.DELETION:
        look.setFontStrikeOut(True)
    else:
        look.setUnderlineStyle(_UNDERLINE.DashUnderline if kind is Kind.UNCLEAR else _UNDERLINE.SingleUnderline)
        look.setUnderlineColor(QColor(colours.accent))
        if kind is not Kind.UNCLEAR:
            look.setBackground(QColor(colours.selected))
    return look


def _selection(cursor: QTextCursor, look: QTextCharFormat) -> QTextEdit.ExtraSelection:
    selection = QTextEdit.ExtraSelection()
    selection.cursor = cursor
    selection.format = look
    return selection


class MarkedText(QTextEdit):
    """Each line of the manuscript is one block. What is drawn over the text is no part of it or of its undo history."""

    def __init__(self, panel: QWidget) -> None:
        """The keys of the panel's actions are left to them."""
        super().__init__()
        self._panel, self._kinds = panel, MarkKinds(self)
        self._marks: list[QTextEdit.ExtraSelection] = []
        self._lights: list[QTextEdit.ExtraSelection] = []
        self._points: list[tuple[QTextCursor, str]] = []
        self.setAcceptRichText(False)
        self.setAcceptDrops(False)
        self.setTabChangesFocus(True)

    def _cursors(self, spans: Iterable[Span], row: int) -> list[QTextCursor]:
        """Select each span of a row. The row's text is fetched from Qt only once, since it may be long."""
        block = self.document().findBlockByNumber(row)
        text = block.text()
        counts_agree = to_qt(text, len(text)) == len(text)
        cursors = []
        for span in spans:
            start, end = (min(offset, len(text)) if counts_agree else to_qt(text, offset) for offset in span)
            cursor = QTextCursor(block)
            cursor.setPosition(block.position() + start)
            cursor.setPosition(block.position() + end, QTextCursor.MoveMode.KeepAnchor)
            cursors.append(cursor)
        return cursors

    def cursor_at(self, span: Span, row: int = 0) -> QTextCursor:
        return self._cursors([span], row)[0]

    def show_marks(self, rows: Iterable[Sequence[Mark]]) -> None:
        look_of = cache(_look)
        self._marks = []
        self._points = []
        for row, own in enumerate(rows):
            marks = [mark for mark in own if mark.kind is not Kind.ANCHORED]
            cursors = self._cursors([(mark.start, mark.end) for mark in marks], row)
            for mark, cursor in zip(marks, cursors, strict=True):
                if mark.start < mark.end:
                    self._marks.append(_selection(cursor, look_of(mark.kind)))
                elif mark.kind is Kind.PUNCTUATION:
                    self._points.append((cursor, mark.value[:1]))
                else:
                    self._points.append((cursor, self._kinds.of[mark.kind].sign))
        self.setExtraSelections([*self._lights, *self._marks])
        self.viewport().update()

    def light(self, doubtful: Iterable[Span], current: Span | None, row: int = 0) -> None:
        underline, shade = QTextCharFormat(), QTextCharFormat()
        underline.setUnderlineStyle(_UNDERLINE.WaveUnderline)
        underline.setUnderlineColor(QColor(theme.colours().doubtful))
        shade.setBackground(QColor(theme.colours().changed))
        looks = [*([(current, shade)] if current else []), *((span, underline) for span in doubtful)]
        self._lights = [_selection(self.cursor_at(span, row), look) for span, look in looks]
        self.setExtraSelections([*self._lights, *self._marks])

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        with QPainter(self.viewport()) as painter:
            painter.setPen(QColor(theme.colours().accent))
            painter.setBrush(QColor(theme.colours().accent))
            painter.setFont(theme.interface())
            for cursor, sign in self._points:
                place = self.cursorRect(cursor)
                # A stroke through the line would pass for an alif.
                x, y = place.left(), place.bottom() - place.height() // 5
                painter.drawPolygon([QPoint(x, y), QPoint(x - 4, y + 7), QPoint(x + 4, y + 7)])
                painter.drawText(QRectF(place.left() - 20, place.top() - 4, 40, 18), Qt.AlignmentFlag.AlignCenter, sign)

    def event(self, event: QEvent) -> bool:
        # A text box claims Enter, the arrows and Undo for itself, unless the window is given them first.
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            modifiers = event.modifiers() & ~Qt.KeyboardModifier.KeypadModifier
            pressed = QKeySequence(event.key() | modifiers.value)
            if any(pressed in each.shortcuts() for each in self._panel.actions()):
                event.ignore()
                return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            super().keyPressEvent(event)

    def insertFromMimeData(self, source: QMimeData) -> None:
        self.insertPlainText(UNWRITABLE.sub("", " ".join(source.text().replace("\t", " ").splitlines())))
