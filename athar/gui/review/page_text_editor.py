"""This module shows a whole page's text, for reading, editing and marking."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from PySide6.QtCore import QRect, Qt, Signal
from PySide6.QtGui import QHideEvent, QPainter, QPaintEvent, QShowEvent, QTextCursor
from PySide6.QtWidgets import QWidget

from athar.domain import LineRecord, Region, Status
from athar.domain.markup import Mark
from athar.domain.word_correspondence import Span
from athar.gui import theme
from athar.gui.interlinear.line_editor import LineEditor
from athar.gui.interlinear.signed_text_box import SignedText
from athar.gui.interlinear.word_signs import WordSigns
from athar.gui.project.project_state import ProjectState
from athar.gui.review.word_at_cursor import CurrentWord
from athar.gui.widgets.display_names import region_name
from athar.gui.widgets.text_direction_and_highlights import from_qt, text_option

_FONT_SIZE = 24
_MARGIN = 26


class PageText(SignedText):
    """This box has one row for each line of the page. The row that the cursor is in is the line under review.

    It saves nothing itself. What is typed here is passed to the line editor, and the editor's changes are shown here.
    """

    line_shown = Signal(object)
    """This gives a `LineRecord` whose whole text has been drawn."""

    def __init__(
        self,
        panel: QWidget,
        project_state: ProjectState,
        editor: LineEditor,
        words: CurrentWord,
        proposed_marks: Callable[[LineRecord, str], Sequence[Mark]],
    ) -> None:
        super().__init__(panel)
        self._words = words
        self._proposed_marks = proposed_marks
        self._row_signs: dict[int, tuple[LineRecord, WordSigns]] = {}
        self._project_state = project_state
        self._editor = editor
        self._is_synchronising = False
        self.setAccessibleName(self.tr("The page's text"))
        self.setFont(theme.arabic(_FONT_SIZE))
        self.setFrameShape(SignedText.Shape.NoFrame)
        self.setUndoRedoEnabled(False)
        self.document().setDocumentMargin(_MARGIN)
        self.textChanged.connect(self._typed)
        self.cursorPositionChanged.connect(self._follow_cursor)
        self.selectionChanged.connect(self._follow_cursor)
        words.refreshed.connect(self.refresh)
        project_state.draft_changed.connect(self.viewport().update)

    @contextmanager
    def _synchronising(self) -> Iterator[None]:
        """Ignore both boxes' signals while one is updated from the other, so that the update does not come back."""
        self._is_synchronising = True
        try:
            yield
        finally:
            self._is_synchronising = False

    def _expected_rows(self) -> list[str]:
        """Return what each row should hold. An empty page has one empty row."""
        current = self._project_state.line_index
        texts = [
            self._editor.text if index == current else record.working_text
            for index, record in enumerate(self._project_state.lines)
        ]
        return texts or [""]

    def _rows(self) -> list[str]:
        return self.toPlainText().split("\n")

    def _signs_of(self, row: int, record: LineRecord) -> WordSigns:
        """Return a row's word signs. Those of the other lines are kept, because this is asked at every key."""
        if row == self._project_state.line_index:
            return self._words.signs
        if row not in self._row_signs or self._row_signs[row][0] is not record:
            self._row_signs[row] = (record, WordSigns.of(self._words.words_of(record, record.working_text)))
        _, signs = self._row_signs[row]
        return signs

    def _show_marks(self) -> None:
        lines = list(zip(self._project_state.lines, self._expected_rows(), strict=False))
        marks = [record.marks(text) for record, text in lines]
        self.show_marks(marks, [self._proposed_marks(record, text) for record, text in lines])
        self.show_signs([self._signs_of(row, record) for row, (record, _) in enumerate(lines)])

    def showEvent(self, event: QShowEvent) -> None:
        self._project_state.show_whole_page(True)
        self.refresh()

    def hideEvent(self, event: QHideEvent) -> None:
        # A window that was minimised has to come back with the text that it had.
        if not event.spontaneous():
            self._project_state.show_whole_page(False)

    def refresh(self) -> None:
        """Bring the text, the selection and the marks up to date, if the box is visible."""
        if self._is_synchronising or not self.isVisible():
            return
        with self._synchronising():
            expected = self._expected_rows()
            if expected != self._rows():
                scrolled = self.verticalScrollBar().value()
                self.document().setDefaultTextOption(text_option(self._editor.direction))
                self.setPlainText("\n".join(expected))
                self.verticalScrollBar().setValue(scrolled)
            self.setTextCursor(self.cursor_at(self._editor.selection, self._project_state.line_index))
            self.setReadOnly(self._editor.isReadOnly())
            self._show_marks()

    def _typed(self) -> None:
        """Pass an edit of the current line to the editor. Take back an edit that touches any other line."""
        if self._is_synchronising:
            return
        rows = self._rows()
        expected = self._expected_rows()
        index = self._project_state.line_index
        others_changed = rows[:index] + rows[index + 1 :] != expected[:index] + expected[index + 1 :]
        if others_changed or len(rows) != len(expected):
            self._project_state.remarked.emit(self.tr("Each line keeps its own text: edit one line at a time."))
            self.refresh()
        elif rows != expected:
            with self._synchronising():
                self._editor.retype(rows[index], is_typing=True)
                self._show_marks()
            self._follow_cursor()

    def _follow_cursor(self) -> None:
        """Open the line that the cursor has moved to, and give the editor the same selection."""
        if self._is_synchronising or not self._project_state.lines or self._rows() != self._expected_rows():
            return
        selected = dict(self.selected())
        current = self._project_state.line_index
        # Selecting the whole page must not make its last line the one that Enter approves.
        row = current if current in selected else self.textCursor().blockNumber()
        with self._synchronising():
            is_open = row == current or self._project_state.open_line(row)
            if is_open:
                self._editor.select(selected[row])
                self.viewport().update()
        if not is_open or self._rows() != self._expected_rows():
            self.refresh()

    def selected(self) -> list[tuple[int, Span]]:
        """Return the index of each line that the selection touches, with the span that is selected in it."""
        cursor = self.textCursor()
        document = self.document()
        first_row = document.findBlock(cursor.selectionStart()).blockNumber()
        last_row = document.findBlock(cursor.selectionEnd()).blockNumber()
        parts = []
        for row in range(first_row, last_row + 1):
            block = document.findBlockByNumber(row)
            start = from_qt(block.text(), max(cursor.selectionStart() - block.position(), 0))
            end = from_qt(block.text(), cursor.selectionEnd() - block.position())
            parts.append((row, (start, end)))
        return parts

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        with QPainter(self.viewport()) as painter:
            painter.setFont(theme.interface())
            for row, record in enumerate(self._project_state.lines[: self.document().blockCount()]):
                self._paint_margins(painter, row, record)
                if self._is_in_view(row):
                    self.line_shown.emit(record)

    def _is_in_view(self, row: int) -> bool:
        block = self.document().findBlockByNumber(row)
        box = self.document().documentLayout().blockBoundingRect(block)
        top = box.top() - self.verticalScrollBar().value()
        # A row's box has empty room above and below its letters.
        return top >= -_FONT_SIZE / 3 and top + box.height() <= self.viewport().height() + _FONT_SIZE / 3

    def _paint_margins(self, painter: QPainter, row: int, record: LineRecord) -> None:
        """Draw a line's status on the right and, unless it is in the running text, its region on the left."""
        place = self.cursorRect(QTextCursor(self.document().findBlockByNumber(row)))
        status_box = QRect(self.viewport().width() - _MARGIN + 4, place.top(), _MARGIN - 6, place.height())
        if row == self._project_state.line_index:
            painter.fillRect(status_box, theme.colours().selected)
        unsaved = self._project_state.changes.waiting_on(record.line.id)
        painter.setPen(theme.colours().of(Status.DOUBTFUL if unsaved else theme.shown_status(record)))
        painter.drawText(status_box, Qt.AlignmentFlag.AlignCenter, theme.UNSAVED if unsaved else theme.sign(record))
        if record.line.region is not Region.BODY:
            region_box = QRect(6, place.top(), 200, place.height())
            flags = Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignAbsolute
            painter.drawText(region_box, flags, region_name(record.line.region))
