"""The line's editable text."""

from collections.abc import Iterable

from PySide6.QtCore import QEvent, QMimeData, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QKeySequence, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QTextEdit

from athar.domain import UNWRITABLE
from athar.domain.spans import Span
from athar.gui import theme
from athar.gui.typesetting import from_qt, text_option, to_qt
from recognizer.direction import Direction

_SIZE = 30


class LineEditor(QTextEdit):
    edited = Signal()
    """By the scholar, and not by `show_text`."""

    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("editor")
        self.setAccessibleName(self.tr("The line's text"))
        self.setAcceptRichText(False)
        self.setAcceptDrops(False)
        self.setFont(theme.arabic(_SIZE))
        self.setTabChangesFocus(True)
        self.document().setDocumentMargin(8)
        self.document().documentLayout().documentSizeChanged.connect(self._fit_height)
        self.direction = Direction.RTL
        self._showing = False
        self.textChanged.connect(self._announce)

    def _announce(self) -> None:
        if not self._showing:
            self.edited.emit()

    def _fit_height(self) -> None:
        row = self.fontMetrics().height()
        self.setFixedHeight(int(min(max(self.document().size().height(), row + 16), 3 * row + 16)) + 4)

    @property
    def text(self) -> str:
        return self.toPlainText()

    @property
    def position(self) -> int:
        return from_qt(self.text, self.textCursor().position())

    @property
    def selection(self) -> Span:
        cursor = self.textCursor()
        return from_qt(self.text, cursor.selectionStart()), from_qt(self.text, cursor.selectionEnd())

    def show_text(self, text: str, direction: Direction, position: int = 0) -> None:
        self._showing, self.direction = True, direction
        self.document().setDefaultTextOption(text_option(direction))
        self.setPlainText(text)
        self._showing = False
        self.select((position, position))

    def _cursor(self, span: Span) -> QTextCursor:
        cursor = QTextCursor(self.document())
        cursor.setPosition(to_qt(self.text, span[0]))
        cursor.setPosition(to_qt(self.text, span[1]), QTextCursor.MoveMode.KeepAnchor)
        return cursor

    def select(self, span: Span) -> None:
        self.setTextCursor(self._cursor(span))

    def mark(self, doubtful: Iterable[Span], current: Span | None) -> None:
        """Marks are drawn over the text, and are no part of it or of its undo history."""
        underline, shade = QTextCharFormat(), QTextCharFormat()
        underline.setUnderlineStyle(QTextCharFormat.UnderlineStyle.WaveUnderline)
        underline.setUnderlineColor(QColor(theme.colours().doubtful))
        shade.setBackground(QColor(theme.colours().changed))
        selections = []
        for span, style in [*([(current, shade)] if current else []), *((span, underline) for span in doubtful)]:
            selections.append(QTextEdit.ExtraSelection())
            selections[-1].cursor, selections[-1].format = self._cursor(span), style
        self.setExtraSelections(selections)

    def event(self, event: QEvent) -> bool:
        # A text box claims Enter, the arrows and Undo for itself, unless the window is given them first.
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            modifiers = event.modifiers() & ~Qt.KeyboardModifier.KeypadModifier
            pressed = QKeySequence(event.key() | modifiers.value)
            if (panel := self.parentWidget()) and any(pressed in each.shortcuts() for each in panel.actions()):
                event.ignore()
                return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            super().keyPressEvent(event)

    def insertFromMimeData(self, source: QMimeData) -> None:
        self.insertPlainText(UNWRITABLE.sub("", " ".join(source.text().replace("\t", " ").splitlines())))
