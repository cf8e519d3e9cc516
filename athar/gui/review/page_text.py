"""The whole page's text, to read, edit and mark. The line that the cursor is in is the line under review."""

from collections.abc import Iterator
from contextlib import contextmanager

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QShowEvent, QTextCursor
from PySide6.QtWidgets import QWidget

from athar.domain import Region, Status
from athar.domain.text_spans import Span
from athar.gui import theme
from athar.gui.markup.marked_text_box import MarkedText
from athar.gui.project.project_state import ProjectState
from athar.gui.review.line_editor import LineEditor
from athar.gui.widgets.display_names import region_name
from athar.gui.widgets.text_display import from_qt, text_option

_SIZE = 24
_GUTTER = 26


class PageText(MarkedText):
    def __init__(self, panel: QWidget, project_state: ProjectState, editor: LineEditor) -> None:
        super().__init__(panel)
        self._project_state, self._editor, self._busy = project_state, editor, False
        self.setAccessibleName(self.tr("The page's text"))
        self.setFont(theme.arabic(_SIZE))
        self.setFrameShape(MarkedText.Shape.NoFrame)
        self.setUndoRedoEnabled(False)
        self.document().setDocumentMargin(_GUTTER)
        self.textChanged.connect(self._typed)
        self.cursorPositionChanged.connect(self._moved)
        self.selectionChanged.connect(self._moved)
        for signal in (editor.edited, editor.cursorPositionChanged, editor.selectionChanged):
            signal.connect(self.refresh)
        project_state.draft_changed.connect(self.viewport().update)

    @contextmanager
    def _alone(self) -> Iterator[None]:
        """While one of the two boxes follows the other, the other does not follow back."""
        self._busy = True
        try:
            yield
        finally:
            self._busy = False

    def _wanted(self) -> list[str]:
        project_state = self._project_state
        return [
            self._editor.text if n == project_state.line_index else r.working_text
            for n, r in enumerate(project_state.lines)
        ] or [""]

    def _rows(self) -> list[str]:
        return self.toPlainText().split("\n")

    def _show_marks(self) -> None:
        self.show_marks(
            record.marks(text) for record, text in zip(self._project_state.lines, self._wanted(), strict=False)
        )

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def refresh(self) -> None:
        if self._busy or not self.isVisible():
            return
        with self._alone():
            if (wanted := self._wanted()) != self._rows():
                scrolled = self.verticalScrollBar().value()
                self.document().setDefaultTextOption(text_option(self._editor.direction))
                self.setPlainText("\n".join(wanted))
                self.verticalScrollBar().setValue(scrolled)
            self.setTextCursor(self.cursor_at(self._editor.selection, self._project_state.line_index))
            self.setReadOnly(self._editor.isReadOnly())
            self._show_marks()

    def _typed(self) -> None:
        if self._busy:
            return
        rows, wanted, index = self._rows(), self._wanted(), self._project_state.line_index
        if rows[:index] + rows[index + 1 :] != wanted[:index] + wanted[index + 1 :] or len(rows) != len(wanted):
            self._project_state.remarked.emit(self.tr("Each line keeps its own text: edit one line at a time."))
            self.refresh()
        elif rows != wanted:
            with self._alone():
                self._editor.retype(rows[index])
                self._show_marks()
            self._moved()

    def _moved(self) -> None:
        if self._busy or not self._project_state.lines or self._rows() != self._wanted():
            return
        selected = dict(self.selected())
        # Selecting the whole page must not make its last line the one that Enter approves.
        row = (
            self._project_state.line_index
            if self._project_state.line_index in selected
            else self.textCursor().blockNumber()
        )
        with self._alone():
            followed = row == self._project_state.line_index or self._project_state.open_line(row)
            if followed:
                self._editor.select(selected[row])
                self.viewport().update()
        if not followed or self._rows() != self._wanted():
            self.refresh()

    def selected(self) -> list[tuple[int, Span]]:
        """Each line that the selection touches, by its number on the page, with its part of it."""
        cursor, document = self.textCursor(), self.document()
        start, end = cursor.selectionStart(), cursor.selectionEnd()
        rows = range(document.findBlock(start).blockNumber(), document.findBlock(end).blockNumber() + 1)
        blocks = [document.findBlockByNumber(row) for row in rows]
        return [
            (b.blockNumber(), (from_qt(b.text(), max(start - b.position(), 0)), from_qt(b.text(), end - b.position())))
            for b in blocks
        ]

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        with QPainter(self.viewport()) as painter:
            painter.setFont(theme.interface())
            for row, record in enumerate(self._project_state.lines[: self.document().blockCount()]):
                place = self.cursorRect(QTextCursor(self.document().findBlockByNumber(row)))
                box = QRect(self.viewport().width() - _GUTTER + 4, place.top(), _GUTTER - 6, place.height())
                if row == self._project_state.line_index:
                    painter.fillRect(box, theme.colours().selected)
                unsaved = self._project_state.changes.waiting_on(record.line.id)
                painter.setPen(theme.colours().of(Status.DOUBTFUL if unsaved else theme.shown_status(record)))
                painter.drawText(box, Qt.AlignmentFlag.AlignCenter, theme.UNSAVED if unsaved else theme.sign(record))
                if record.line.region is not Region.BODY:
                    box = QRect(6, place.top(), 200, place.height())
                    flags = Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignAbsolute
                    painter.drawText(box, flags, region_name(record.line.region))
