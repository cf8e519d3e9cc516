"""This module has the base class of the text boxes that draw markup over the manuscript's text."""

from collections.abc import Iterable, Sequence
from functools import cache

from PySide6.QtCore import QEvent, QMimeData, QPoint, QRectF, Qt
from PySide6.QtGui import QColor, QKeyEvent, QKeySequence, QPainter, QPaintEvent, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QTextEdit, QWidget

from athar.domain import UNWRITABLE
from athar.domain.markup import Kind, Mark
from athar.domain.word_correspondence import Span
from athar.gui import theme
from athar.gui.markup.mark_labels_and_keys import MarkKinds
from athar.gui.widgets.text_direction_and_highlights import to_qt

_UNDERLINE = QTextCharFormat.UnderlineStyle


def _mark_format(kind: Kind) -> QTextCharFormat:
    """Return the format of the words that a mark of this kind covers."""
    text_format = QTextCharFormat()
    colours = theme.colours()
    if kind is Kind.RED:
        text_format.setForeground(QColor(colours.illegible))
    elif kind is Kind.DELETION:
        text_format.setFontStrikeOut(True)
    else:
        text_format.setUnderlineStyle(_UNDERLINE.DashUnderline if kind is Kind.UNCLEAR else _UNDERLINE.SingleUnderline)
        text_format.setUnderlineColor(QColor(colours.accent))
        if kind is not Kind.UNCLEAR:
            text_format.setBackground(QColor(colours.selected))
    return text_format


def _selection(cursor: QTextCursor, text_format: QTextCharFormat) -> QTextEdit.ExtraSelection:
    selection = QTextEdit.ExtraSelection()
    selection.cursor = cursor
    selection.format = text_format
    return selection


class MarkedText(QTextEdit):
    """This text box has one row, or Qt block, for each line of the manuscript.

    Marks and highlights are only drawn over the text, so they are no part of it or of its undo history.
    """

    def __init__(self, panel: QWidget) -> None:
        """Make a box that leaves the shortcuts of the panel's actions to those actions."""
        super().__init__()
        self._panel = panel
        self._kinds = MarkKinds(self)
        self._marks: list[QTextEdit.ExtraSelection] = []
        self._highlights: list[QTextEdit.ExtraSelection] = []
        self._points: list[tuple[QTextCursor, str]] = []
        self.setAcceptRichText(False)
        self.setAcceptDrops(False)
        self.setTabChangesFocus(True)

    def _cursors(self, spans: Iterable[Span], row: int) -> list[QTextCursor]:
        """Return a cursor that selects each span of a row. The row's text may be long, so it is fetched only once."""
        block = self.document().findBlockByNumber(row)
        text = block.text()
        # Qt's offsets differ from Python's only if a character takes two UTF-16 units.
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
        """Return a cursor that selects this span of a row."""
        return self._cursors([span], row)[0]

    def show_marks(self, rows: Iterable[Sequence[Mark]]) -> None:
        """Draw these marks instead of the present ones. `rows` gives the marks of each row in turn."""
        format_of = cache(_mark_format)
        self._marks = []
        self._points = []
        for row, row_marks in enumerate(rows):
            marks = [mark for mark in row_marks if mark.kind is not Kind.ANCHORED]
            cursors = self._cursors([(mark.start, mark.end) for mark in marks], row)
            for mark, cursor in zip(marks, cursors, strict=True):
                if mark.start < mark.end:
                    self._marks.append(_selection(cursor, format_of(mark.kind)))
                elif mark.kind is Kind.PUNCTUATION:
                    self._points.append((cursor, mark.value[:1]))
                else:
                    self._points.append((cursor, self._kinds.of[mark.kind].sign))
        self.setExtraSelections([*self._highlights, *self._marks])
        self.viewport().update()

    def highlight_words(self, doubtful: Iterable[Span], current: Span | None, row: int = 0) -> None:
        """Shade the current word, and give the doubtful words a wavy underline."""
        self._highlights = []
        if current:
            shade = QTextCharFormat()
            shade.setBackground(QColor(theme.colours().changed))
            self._highlights.append(_selection(self.cursor_at(current, row), shade))
        underline = QTextCharFormat()
        underline.setUnderlineStyle(_UNDERLINE.WaveUnderline)
        underline.setUnderlineColor(QColor(theme.colours().doubtful))
        self._highlights += [_selection(self.cursor_at(span, row), underline) for span in doubtful]
        self.setExtraSelections([*self._highlights, *self._marks])

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        with QPainter(self.viewport()) as painter:
            painter.setPen(QColor(theme.colours().accent))
            painter.setBrush(QColor(theme.colours().accent))
            painter.setFont(theme.interface())
            for cursor, sign in self._points:
                place = self.cursorRect(cursor)
                # The point is shown by a triangle under the text, because a vertical stroke would look like an alif.
                x = place.left()
                y = place.bottom() - place.height() // 5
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
        one_line = " ".join(source.text().replace("\t", " ").splitlines())
        self.insertPlainText(UNWRITABLE.sub("", one_line))
