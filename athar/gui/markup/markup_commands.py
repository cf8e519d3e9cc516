"""Marking the selection, by key or menu, and the list of the current line's marks."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QCheckBox, QComboBox, QLineEdit, QListWidget, QListWidgetItem, QWidget

from athar.domain import LineRecord, Region
from athar.domain.markup import Kind, Mark
from athar.domain.text_spans import Span, followed
from athar.errors import InputError
from athar.gui import theme
from athar.gui.dialogs import questions
from athar.gui.keyboard_shortcuts import action
from athar.gui.markup.mark_kinds import MarkKinds
from athar.gui.project.project_state import ProjectState
from athar.gui.review.line_editor import LineEditor
from athar.workflows.describing import description_of
from athar.workflows.marking import Marking, Selected, checked, pieces, stretch_between


class MarkupCommands(QListWidget):
    def __init__(
        self,
        owner: QWidget,
        project_state: ProjectState,
        editor: LineEditor,
        selection: Callable[[], Sequence[tuple[int, Span]]],
    ) -> None:
        """`selection` gives the lines of the page that are selected, by number, each with its part."""
        super().__init__()
        self._project_state, self._editor, self._selection, self._kinds = (
            project_state,
            editor,
            selection,
            MarkKinds(self),
        )
        self._marks: list[Mark] = []
        self._begun: Selected | None = None
        self.commands = {
            kind: action(owner, wording.name, partial(self.mark, kind), f"Ctrl+M, {wording.key}")
            for group in self._kinds.groups
            for kind, wording in group.items()
        }
        self.begin = action(owner, self.tr("Begin a long selection here"), self._begin, "Ctrl+M, Home")
        self.begin.setCheckable(True)
        self.remove = action(owner, self.tr("Remove the mark at the cursor"), self._remove_at_cursor, "Ctrl+M, Delete")
        change = action(owner, self.tr("Change the mark at the cursor…"), self._change_at_cursor, "Ctrl+M, Return")
        self.groups: list[list[QAction]] = [[self.commands[kind] for kind in group] for group in self._kinds.groups]
        self.groups.append([self.begin, change, self.remove])
        self.setObjectName("marks")
        self.setAccessibleName(self.tr("The line's marks"))
        self.setFlow(QListWidget.Flow.LeftToRight)
        self.setSpacing(2)
        self.setWrapping(True)
        self.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setSelectionMode(QListWidget.SelectionMode.NoSelection)
        self.clicked.connect(lambda index: self._change(self._marks[index.row()]))
        self.hide()

    def refresh(self) -> None:
        self._marks = self._project_state.line.marks(self._editor.text) if self._project_state.line else []
        self._editor.show_marks([self._marks])
        self.clear()
        for mark in self._marks:
            item = QListWidgetItem(text := self._kinds.describe(mark), self)
            item.setSizeHint(QSize(self.fontMetrics().horizontalAdvance(text) + 24, self.fontMetrics().height() + 8))
        needed = sum(self.item(row).sizeHint().width() + 4 for row in range(self.count()))
        self.setFixedHeight((self.fontMetrics().height() + 12) * (1 + (needed > self._editor.width() - 8)) + 4)
        self.setVisible(bool(self._marks))

    def _selected(self) -> list[Selected]:
        parts = [Selected(self._project_state.lines[row], *span) for row, span in self._selection()]
        if self._begun:
            return stretch_between(self._project_state.project, self._begun, parts[-1])
        return [part for part in parts if part.record.line.region is parts[0].record.line.region]

    def _begin(self) -> None:
        self._begun = None
        if self.begin.isChecked() and self._project_state.line and self._project_state.flush():
            self._begun = self._selected()[0]
            self._project_state.remarked.emit(
                self.tr("Go to where the selection ends, on any page, and choose its mark.")
            )

    def _ask(
        self, kind: Kind, check: Callable[[str, str], object], old: Mark | None = None
    ) -> tuple[str, str, bool] | None:
        """The value, the detail, and whether the mark is to be removed."""
        wording, value, detail = self._kinds.of[kind], QLineEdit(old.value if old else ""), QComboBox(editable=True)
        if kind is Kind.VARIANT:
            detail.addItems([siglum for siglum, _ in description_of(self._project_state.project).witnesses])
        detail.setCurrentText(old.detail if old else detail.currentText())
        fields: list[tuple[str, QWidget]] = [(wording.value, value), (wording.detail, detail)]
        rows, removing = (
            [row for row in fields if row[0] and not (old and old.citation)],
            QCheckBox(self.tr("&Remove this mark")),
        )
        for _, field in rows:
            field.setFont(theme.arabic(20))
            field.setLayoutDirection(Qt.LayoutDirection.RightToLeft)
        if rows or old:
            rows += [("", removing)] * (old is not None)
            if not questions.ask_form(
                self, wording.name, rows, "", lambda: removing.isChecked() or check(value.text(), detail.currentText())
            ):
                return None
        return value.text(), detail.currentText(), removing.isChecked()

    def _anchor(self, place: Selected) -> None:
        outside = [record for record in self._project_state.lines if record.line.region is not Region.BODY]
        if not outside or place.record.line.region is not Region.BODY:
            raise InputError(self.tr("Put the cursor in the running text of a page that has marginal lines."))
        lines = QListWidget()
        lines.setSelectionMode(QListWidget.SelectionMode.ExtendedSelection)
        lines.setFont(theme.arabic(20))
        lines.setLayoutDirection(Qt.LayoutDirection.RightToLeft)
        lines.addItems([record.working_text or record.line.name for record in outside])
        lines.setCurrentRow(0)
        advice = self.tr("Choose the lines that are read here. Hold Shift for several.")
        if questions.ask_form(self, self._kinds.of[Kind.ANCHOR].name, [("", lines)], advice):
            chosen = [record for row, record in enumerate(outside) if lines.item(row).isSelected()]
            review = self._project_state.review

            def write() -> None:
                line = review.latest(place.record)
                span = followed(place.record.working_text, (place.start, place.end), line.working_text)
                Marking(review).anchor(Selected(line, *span), [review.latest(record) for record in chosen])

            self._write(write, place.record)

    def _write(self, write: Callable[[], None], line: LineRecord) -> None:
        """A mark may have to wait for the database, so `write` puts it on its lines as they are by then."""
        if self._project_state.amend(write, line):
            self._begun = None
            self.begin.setChecked(False)

    def mark(self, kind: Kind) -> None:
        if self._project_state.line:
            self._project_state.attempt(partial(self._mark, kind))

    def _mark(self, kind: Kind) -> None:
        parts = self._selected()
        if kind is Kind.ANCHOR:
            self._anchor(parts[-1])
            return
        # This refuses an unfit selection before any question is asked.
        pieces(kind, parts, "?", "?")
        answer = self._ask(kind, partial(pieces, kind, parts))
        if answer is None:
            return
        value, detail, _ = answer
        marks = pieces(kind, parts, value, detail)
        review = self._project_state.review

        def write() -> None:
            Marking(review).add_all([(review.latest(record), mark) for record, mark in marks])

        self._write(write, parts[-1].record)

    def _at_cursor(self) -> Mark | None:
        start, end = self._editor.selection
        here = [mark for mark in reversed(self._marks) if mark.start <= end and start <= mark.end]
        if not here:
            self._project_state.remarked.emit(self.tr("There is no mark at the cursor."))
        return min(here, key=lambda mark: mark.end - mark.start, default=None)

    def _remove(self, record: LineRecord, mark: Mark) -> None:
        review = self._project_state.review
        self._project_state.amend(lambda: Marking(review).remove(review.latest(record), mark.id), record)

    def _remove_at_cursor(self) -> None:
        mark = self._at_cursor()
        if mark and self._project_state.line:
            self._remove(self._project_state.line, mark)

    def _change_at_cursor(self) -> None:
        mark = self._at_cursor()
        if mark:
            self._change(mark)

    def _change(self, mark: Mark) -> None:
        record = self._project_state.line
        if record is None or self._project_state.project.read_only:
            return
        answer = self._ask(mark.kind, partial(checked, mark.kind), mark)
        if answer is None:
            return
        value, detail, removing = answer
        review = self._project_state.review
        if removing:
            self._remove(record, mark)
        elif (value, detail) != (mark.value, mark.detail):
            self._project_state.amend(
                lambda: Marking(review).change(review.latest(record), mark.id, value, detail), record
            )
