"""This module has the text box in which the scholar edits the line under review."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from athar.domain.word_correspondence import Span
from athar.gui import theme
from athar.gui.markup.marked_text_box import MarkedText
from athar.gui.widgets.text_direction_and_highlights import from_qt, text_option
from recognizer.direction import Direction

_FONT_SIZE = 30


class LineEditor(MarkedText):
    """This box edits one line, and grows to at most three rows. Its offsets count characters, as Python does."""

    edited = Signal()
    """This is emitted when the scholar or `retype` changes the text, but not when `show_text` does."""

    def __init__(self, panel: QWidget) -> None:
        super().__init__(panel)
        self.setObjectName("editor")
        self.setAccessibleName(self.tr("The line's text"))
        self.setFont(theme.arabic(_FONT_SIZE))
        self.document().setDocumentMargin(8)
        self.document().documentLayout().documentSizeChanged.connect(self._fit_height)
        self.direction = Direction.RTL
        self._is_setting_text = False
        self.textChanged.connect(self._emit_edited)

    def _emit_edited(self) -> None:
        if not self._is_setting_text:
            self.edited.emit()

    def _fit_height(self) -> None:
        row_height = self.fontMetrics().height()
        lowest = row_height + 16
        highest = 3 * row_height + 16
        height = min(max(self.document().size().height(), lowest), highest)
        self.setFixedHeight(int(height) + 4)

    @property
    def text(self) -> str:
        return self.toPlainText()

    @property
    def position(self) -> int:
        """Return the cursor's offset in the text."""
        return from_qt(self.text, self.textCursor().position())

    @property
    def selection(self) -> Span:
        """Return the selected span, which is empty and at the cursor if nothing is selected."""
        cursor = self.textCursor()
        return from_qt(self.text, cursor.selectionStart()), from_qt(self.text, cursor.selectionEnd())

    def show_text(self, text: str, direction: Direction, position: int = 0) -> None:
        """Replace the text without counting that as an edit, and put the cursor at `position`."""
        self._is_setting_text = True
        self.direction = direction
        self.document().setDefaultTextOption(text_option(direction))
        self.setPlainText(text)
        self._is_setting_text = False
        self.select((position, position))

    def retype(self, text: str) -> None:
        """Replace the text as if the scholar had typed it, so that it is saved and can be undone."""
        cursor = self.cursor_at((0, len(self.text)))
        cursor.insertText(text)

    def select(self, span: Span) -> None:
        """Select a span of the text. An empty span only places the cursor."""
        self.setTextCursor(self.cursor_at(span))
