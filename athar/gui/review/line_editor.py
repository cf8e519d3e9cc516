"""The line's editable text."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from athar.domain.text_spans import Span
from athar.gui import theme
from athar.gui.markup.marked_text_box import MarkedText
from athar.gui.widgets.text_display import from_qt, text_option
from recognizer.direction import Direction

_SIZE = 30


class LineEditor(MarkedText):
    edited = Signal()
    """By the scholar, and not by `show_text`."""

    def __init__(self, panel: QWidget) -> None:
        super().__init__(panel)
        self.setObjectName("editor")
        self.setAccessibleName(self.tr("The line's text"))
        self.setFont(theme.arabic(_SIZE))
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

    def retype(self, text: str) -> None:
        """As if the scholar had typed it here."""
        cursor = self.cursor_at((0, len(self.text)))
        cursor.insertText(text)

    def select(self, span: Span) -> None:
        self.setTextCursor(self.cursor_at(span))
