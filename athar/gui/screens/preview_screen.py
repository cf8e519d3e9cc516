"""The edition as it will read, around the page under review."""

from collections.abc import Sequence

from PySide6.QtCore import Qt, QUrl, Signal
from PySide6.QtGui import (
    QAction,
    QColor,
    QFont,
    QShowEvent,
    QTextBlockFormat,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
    QTextLength,
    QTextTableFormat,
)
from PySide6.QtWidgets import QHBoxLayout, QRadioButton, QTextBrowser, QVBoxLayout, QWidget
from shiboken6 import isValid

from athar.domain.edition.typesetting import Book, Run, Style
from athar.domain.markup import Kind
from athar.gui import theme
from athar.gui.keyboard_shortcuts import action, button_row
from athar.gui.project.project_state import ProjectState
from athar.workflows.exporting import book_of
from recognizer.direction import Direction

_PAGES = 3
_UNDERLINE = QTextCharFormat.UnderlineStyle


def _look(run: Run, size: int, *, bold: bool = False) -> QTextCharFormat:
    look, colours, style = QTextCharFormat(), theme.colours(), run.style
    look.setFont(theme.arabic(16 if Style.FOLIO in style else size))
    look.setFontWeight(QFont.Weight.Bold if bold or Style.FOLIO in style else QFont.Weight.Normal)
    look.setFontStrikeOut(Style.STRUCK in style)
    faint = style & (Style.UNREVIEWED | Style.FOLIO)
    look.setForeground(QColor(colours.illegible if Style.RED in style else colours.muted if faint else colours.text))
    if style & (Style.UNREVIEWED | Style.UNCLEAR):
        look.setUnderlineStyle(_UNDERLINE.DotLine if Style.UNREVIEWED in style else _UNDERLINE.WaveUnderline)
    look.setAnchor(bool(run.line_id))
    look.setAnchorHref(run.line_id)
    return look


class _Writer:
    def __init__(self, document: QTextDocument, book: Book) -> None:
        self._cursor, self._rtl, self._notes = QTextCursor(document), book.direction is Direction.RTL, list[str]()
        for paragraph in book.paragraphs:
            if len(paragraph.halves) > 1:
                layout = QTextTableFormat()
                layout.setBorder(0)
                layout.setWidth(QTextLength(QTextLength.Type.PercentageLength, 100))
                layout.setColumnWidthConstraints([QTextLength(QTextLength.Type.PercentageLength, 50)] * 2)
                table = self._cursor.insertTable(1, 2, layout)
                for column, runs in enumerate(paragraph.halves[:: -1 if self._rtl else 1]):
                    self._cursor = table.cellAt(0, column).firstCursorPosition()
                    self._put(runs, 24, centred=True)
                self._cursor.movePosition(QTextCursor.MoveOperation.End)
                # The block that follows a table stays empty until something is put in it, and should take no room.
                self._cursor.setBlockCharFormat(_look(Run(""), 1))
            else:
                heading = paragraph.kind is Kind.HEADING
                self._put(
                    paragraph.halves[0],
                    28 if heading else 24,
                    centred=paragraph.kind is not Kind.PARAGRAPH,
                    bold=heading,
                )
        if self._notes:
            self._put([Run("―" * 8, Style.FOLIO)], 18)
        for number, note in enumerate(list(self._notes), 1):
            self._put([Run(f"({number}) {note}")], 18)

    def _put(self, runs: Sequence[Run], size: int, *, centred: bool = False, bold: bool = False) -> None:
        layout, cursor = QTextBlockFormat(), self._cursor
        layout.setLayoutDirection(Qt.LayoutDirection.RightToLeft if self._rtl else Qt.LayoutDirection.LeftToRight)
        layout.setAlignment(Qt.AlignmentFlag.AlignHCenter if centred else Qt.AlignmentFlag.AlignLeading)
        layout.setBottomMargin(0 if centred or size < 20 else 8)
        cursor.insertBlock(layout) if cursor.block().text() else cursor.setBlockFormat(layout)
        for run in runs:
            cursor.insertText(run.text.replace("\n", "\u2028"), _look(run, size, bold=bold))
            if run.footnote:
                self._notes.append(run.footnote)
                call = _look(Run(""), size)
                call.setVerticalAlignment(QTextCharFormat.VerticalAlignment.AlignSuperScript)
                call.setForeground(QColor(theme.colours().accent))
                cursor.insertText(f"({len(self._notes)})", call)


class PreviewScreen(QWidget):
    line_chosen = Signal(str, object)

    def __init__(self, project_state: ProjectState, steps: Sequence[QAction]) -> None:
        super().__init__()
        self._project_state, self._first = project_state, 0
        self.text, self._range = QTextBrowser(openLinks=False), theme.label(kind="muted", wrap=True)
        self.text.setMaximumWidth(900)
        self.text.anchorClicked.connect(self._open)
        reading, self.diplomatic = QRadioButton(self.tr("&Reading text")), QRadioButton(self.tr("&Diplomatic"))
        reading.setChecked(True)
        reading.toggled.connect(self._refresh)
        self._earlier = action(self, self.tr("Earlier pages"), lambda: self._turn(-_PAGES))
        self._later = action(self, self.tr("Later pages"), lambda: self._turn(_PAGES))
        row = button_row(*steps, self._earlier, self._later)
        row.addWidget(reading)
        row.addWidget(self.diplomatic)
        column = QVBoxLayout(self)
        column.setContentsMargins(18, 12, 18, 8)
        column.addWidget(theme.label(self.tr("Edition"), "title"))
        column.addLayout(row)
        column.addWidget(self._range)
        column.addLayout(sheet := QHBoxLayout(), 1)
        sheet.addStretch()
        sheet.addWidget(self.text, 1)
        sheet.addStretch()
        project_state.line_changed.connect(self._refresh)

    def showEvent(self, event: QShowEvent) -> None:
        self._project_state.flush()
        self._first = max(
            0, sum(not page.aside for page in self._project_state.pages[: self._project_state.page_index]) - 1
        )
        self._refresh()

    def _turn(self, by: int) -> None:
        self._first = max(0, self._first + by)
        self._refresh()
        self.text.verticalScrollBar().setValue(0)

    def _open(self, line: QUrl) -> None:
        self.line_chosen.emit(line.toString(), lambda record: (0, 0))

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        project, pages = self._project_state.project, [page for page in self._project_state.pages if not page.aside]
        shown = [project.record(page) for page in pages[self._first : self._first + _PAGES]]
        self._earlier.setEnabled(self._first > 0)
        self._later.setEnabled(self._first + _PAGES < len(pages))
        advice = self.tr("Pages {0} to {1} of {2}. Dotted words are unreviewed. Click a word to go to its line.")
        self._range.setText(advice.format(self._first + bool(shown), self._first + len(shown), len(pages)))
        scrolled, document = self.text.verticalScrollBar().value(), QTextDocument(self.text)
        document.setDocumentMargin(36)
        _Writer(document, book_of(project, shown, diplomatic=self.diplomatic.isChecked()))
        old = self.text.document()
        self.text.setDocument(document)
        if isValid(old):
            old.deleteLater()
        self.text.verticalScrollBar().setValue(scrolled)
