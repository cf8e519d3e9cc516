"""This module has the text box in which the scholar edits the line under review."""

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QWheelEvent
from PySide6.QtWidgets import QWidget
from rapidfuzz.distance import Postfix, Prefix

from athar.domain.word_correspondence import Span
from athar.gui.interlinear.signed_text_box import SignedText
from athar.gui.widgets.text_direction_and_highlights import from_qt, text_option
from recognizer.direction import Direction


class LineEditor(SignedText):
    """This box edits one line, in one row. Its offsets count characters, as Python does.

    The view that holds it sets its font, its place and its spacing. `UndoHistory` undoes its typing.
    """

    edited = Signal()
    """This is emitted when the scholar or `retype` changes the text, but not when `show_text` does."""
    alt_held = Signal(bool)
    """This says whether the Alt key is down."""

    def __init__(self, panel: QWidget) -> None:
        super().__init__(panel)
        self.setObjectName("editor")
        self.setAccessibleName(self.tr("The line's text"))
        self.setFrameShape(SignedText.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setLayoutDirection(Qt.LayoutDirection.LeftToRight)
        self.setUndoRedoEnabled(False)
        self.setCursorWidth(2)
        self.document().setDocumentMargin(4)
        self.direction = Direction.RTL
        self.before_edit: tuple[str, Span] = ("", (0, 0))
        """These are the text and the selection from before the edit that `edited` announces."""
        self.is_typing = True
        """This says whether the edit that `edited` announces was typed, and not made by a command."""
        self._is_setting_text = False
        self._settled: tuple[str, Span] = ("", (0, 0))
        self.textChanged.connect(self._emit_edited)
        self.cursorPositionChanged.connect(self._settle_selection)
        self.selectionChanged.connect(self._settle_selection)

    @property
    def is_changing(self) -> bool:
        """Say whether the text is in the middle of a change. Qt moves the cursor before it announces the new text."""
        settled_text, _ = self._settled
        return self._is_setting_text or self.text != settled_text

    def _settle_selection(self) -> None:
        if not self.is_changing:
            self._settled = (self.text, self.selection)

    def _emit_edited(self) -> None:
        # Qt also sends its signal when only the spacing has changed.
        if self.is_changing and not self._is_setting_text:
            self.before_edit = self._settled
            self._settled = (self.text, self.selection)
            self.edited.emit()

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

    def show_text(self, text: str, direction: Direction, selection: Span = (0, 0)) -> None:
        """Replace the text without counting that as an edit, and select a span of it."""
        self._is_setting_text = True
        self.direction = direction
        self.document().setDefaultTextOption(text_option(direction))
        self.setPlainText(text)
        self.select(selection)
        self._settled = (self.text, self.selection)
        self._is_setting_text = False

    def retype(self, text: str, *, is_typing: bool = False) -> None:
        """Replace the text as an edit, so that it is saved and can be undone. `is_typing` says that keys made it."""
        old = self.text
        start = Prefix.similarity(old, text)
        shared_end = Postfix.similarity(old[start:], text[start:])
        cursor = self.cursor_at((start, len(old) - shared_end))
        self.is_typing = is_typing
        cursor.beginEditBlock()
        cursor.insertText(text[start : len(text) - shared_end])
        self.setTextCursor(cursor)
        cursor.endEditBlock()
        self.is_typing = True

    def select(self, span: Span) -> None:
        """Select a span of the text. An empty span only places the cursor."""
        self.setTextCursor(self.cursor_at(span))

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        """Keep the text still. The view moves the whole box together with the ink."""
        self.verticalScrollBar().setValue(0)
        self.horizontalScrollBar().setValue(0)

    def event(self, event: QEvent) -> bool:
        # Alt alone shows the words' numbers here, so it must not hand the keyboard to the menu bar.
        is_alt = isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_Alt
        if is_alt and event.type() == QEvent.Type.ShortcutOverride:
            event.accept()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        self.alt_held.emit(event.key() == Qt.Key.Key_Alt)
        super().keyPressEvent(event)

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Alt:
            self.alt_held.emit(False)
        super().keyReleaseEvent(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self.alt_held.emit(False)
        super().focusOutEvent(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()
