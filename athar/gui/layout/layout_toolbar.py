"""This module has the layout editor's commands, and the toolbar that shows them above the page."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QActionGroup
from PySide6.QtWidgets import QComboBox, QHBoxLayout, QVBoxLayout, QWidget

from athar.domain import Region
from athar.gui.actions_with_shortcuts import action, tool_button
from athar.gui.jobs.background_threads import Lane
from athar.gui.layout.layout_mouse_tool import Change, LayoutTool, Mode
from athar.gui.pages.page_image_loader import PageImageLoader
from athar.gui.pages.page_view import PageView
from athar.gui.project.project_state import ProjectState
from athar.gui.widgets.elided_label import ElidedLabel
from athar.workflows.layout import LayoutEditor
from athar.workflows.models.find_and_read_page_lines import PageReader
from athar.workflows.models.project_models import reader_for_page
from athar.workflows.report import Report

_ICON_NAMES = (
    "pen-line",
    "scissors",
    "merge",
    "rotate-cw-square",
    "trash-2",
    "arrow-up",
    "arrow-down",
    "undo-2",
    "scan-line",
)


class LayoutBar(QWidget):
    """This toolbar edits the page's lines. It is shown, and its keys work, only while `switch` is checked."""

    def __init__(self, project_state: ProjectState, image_loader: PageImageLoader, view: PageView) -> None:
        super().__init__()
        self._project_state = project_state
        self._image_loader = image_loader
        self._view = view
        self._tool = LayoutTool(project_state, view, self._apply)
        self._readers: dict[tuple[str | None, frozenset[str]], PageReader] = {}
        self._hint = ElidedLabel("muted")
        self._region = QComboBox()
        self._hints = {
            Mode.SELECT: self.tr("Click a line to choose it. Drag it, or its handles. Its number marks its beginning."),
            Mode.DRAW: self.tr("Click at one end of the writing, and then at the other."),
            Mode.SPLIT: self.tr("Click where a line is to be divided."),
            Mode.MERGE: self.tr("Click the piece that belongs with the chosen line."),
        }
        self.switch = action(self, self.tr("Layou&t"), lambda: None, "Ctrl+T")
        self.switch.setCheckable(True)
        self.switch.toggled.connect(self._set_editing)
        self._make_actions()
        self._lay_out()
        project_state.line_changed.connect(self._show_line)
        project_state.page_changed.connect(self._tool.cancel_gesture)
        self._set_editing(False)

    def _make_actions(self) -> None:
        def on_line(text: str, change: Callable[[LayoutEditor, str], object], key: str) -> QAction:
            return action(self, text, partial(self._change_line, change), key)

        project_state = self._project_state
        self._modes = {
            mode: action(self, text, partial(self._set_mode, mode), key)
            for mode, text, key in (
                (Mode.DRAW, self.tr("&Draw"), "D"),
                (Mode.SPLIT, self.tr("&Split"), "S"),
                (Mode.MERGE, self.tr("&Merge"), "M"),
            )
        }
        for each in self._modes.values():
            each.setCheckable(True)
        self._changes = [
            on_line(self.tr("&Flip"), LayoutEditor.flip, "F"),
            on_line(self.tr("De&lete"), LayoutEditor.delete, "Delete"),
            action(self, self.tr("&Earlier"), partial(self._reorder, -1), "Ctrl+Up"),
            action(self, self.tr("L&ater"), partial(self._reorder, 1), "Ctrl+Down"),
        ]
        names = (
            self.tr("Body"),
            self.tr("Margin"),
            self.tr("Header"),
            self.tr("Footnotes"),
            self.tr("Catchword"),
            self.tr("Other"),
        )
        self._region.addItems(names)
        self._regions = [
            on_line(name, partial(LayoutEditor.set_region, region=region), str(number))
            for number, (name, region) in enumerate(zip(names, Region, strict=True), 1)
        ]
        self._region.activated.connect(lambda index: self._regions[index].trigger())
        self._undo = action(self, self.tr("&Undo"), self._undo_change, "Ctrl+Z")
        # The review panel's keys are off while lines are edited, so the keys for moving about are repeated here.
        action(self, "", lambda: project_state.move(1), "Down")
        action(self, "", lambda: project_state.move(-1), "Up")
        action(self, "", lambda: project_state.open_page(project_state.page_index + 1), "PgDown")
        action(self, "", lambda: project_state.open_page(project_state.page_index - 1), "PgUp")
        action(self, "", self._escape, "Escape")
        self._editing_actions = QActionGroup(self)
        self._editing_actions.setExclusive(False)
        for each in self.actions():
            if each is not self.switch:
                self._editing_actions.addAction(each)
        self.find_again = action(self, self.tr("Find this page's lines a&gain"), self._find_again)
        self.groups = [
            [self.switch, self.find_again],
            [*self._modes.values(), *self._changes],
            self._regions,
            [self._undo],
        ]

    def _lay_out(self) -> None:
        row = QHBoxLayout()
        row.setSpacing(2)
        sources = (*self._modes.values(), *self._changes, self._undo, self.find_again)
        for source, icon_name in zip(sources, _ICON_NAMES, strict=True):
            row.addWidget(tool_button(source, icon_name))
        self._region.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._region.setAccessibleName(self.tr("Region"))
        row.insertWidget(len(self._modes) + len(self._changes), self._region)
        row.addStretch()
        column = QVBoxLayout(self)
        column.setContentsMargins(4, 6, 4, 0)
        column.setSpacing(2)
        column.addLayout(row)
        column.addWidget(self._hint)

    def _set_editing(self, editing: bool) -> None:
        self._editing_actions.setEnabled(editing)
        self.setVisible(editing)
        self._view.tool = self._tool if editing else None
        self._set_mode(Mode.SELECT)
        if editing:
            self._view.setFocus()
            self._show_line()

    def _set_mode(self, mode: Mode) -> None:
        """Change to this mode or, if it is already on, back to the select mode."""
        if mode is self._tool.mode:
            mode = Mode.SELECT
        self._tool.mode = mode
        self._tool.cancel_gesture()
        for each, source in self._modes.items():
            source.setChecked(each is mode)
        self._hint.setText(self._hints[mode])
        self._view.setDragMode(PageView.DragMode.ScrollHandDrag if mode is Mode.SELECT else PageView.DragMode.NoDrag)
        if mode is not Mode.SELECT:
            self._view.viewport().setCursor(Qt.CursorShape.CrossCursor)

    def _escape(self) -> None:
        """Cancel the line being drawn or dragged. Failing that, leave the mode, or else the layout editor."""
        if self._tool.cancel_gesture():
            return
        if self._tool.mode is Mode.SELECT:
            self.switch.setChecked(False)
        self._set_mode(Mode.SELECT)

    def _show_line(self) -> None:
        self._region.setEnabled(self._project_state.line is not None)
        if self._project_state.line:
            self._region.setCurrentIndex(list(Region).index(self._project_state.line.line.region))

    def _reader(self) -> PageReader:
        """Return a reader for new lines. If the project chooses a model for each page, it has this page's model."""
        project = self._project_state.project
        lines = self._project_state.lines
        key = (project.setting("model"), frozenset(record.reading.model for record in lines if record.reading))
        if key not in self._readers:
            self._readers = {key: reader_for_page(project, lines)}
        return self._readers[key]

    def _rearrange(self, change: Change) -> None:
        project_state = self._project_state
        pixels = self._image_loader.picture.grey if self._image_loader.picture else None
        # The change may have to wait, and belongs to this page whichever one is shown by then.
        page = project_state.pages[project_state.page_index]
        make_editor = partial(LayoutEditor, project_state.review, page, pixels, self._reader())
        project_state.rearrange(lambda: change(make_editor()))

    def _apply(self, change: Change) -> None:
        self._project_state.attempt(partial(self._rearrange, change))
        self._show_line()
        if self._tool.mode in (Mode.SPLIT, Mode.MERGE):
            self._set_mode(Mode.SELECT)

    def _change_line(self, change: Callable[[LayoutEditor, str], object]) -> None:
        record = self._project_state.line
        if record:
            self._apply(lambda editor: change(editor, record.line.id))

    def _reorder(self, by: int) -> None:
        self._change_line(partial(LayoutEditor.reorder, position=self._project_state.line_index + by))

    def _undo_change(self) -> None:
        undone = self.tr("Undone.")
        nothing = self.tr("This page's lines have no change to undo.")

        def undo(editor: LayoutEditor) -> None:
            was_undone = editor.undo()
            self._project_state.changes.remarked.emit(undone if was_undone else nothing)

        self._apply(undo)

    def _find_again(self) -> None:
        review = self._project_state.review
        jobs = self._project_state.jobs
        page = self._project_state.page
        if not (page and self._project_state.flush()):
            return
        message = self.tr("The lines were found again. Your text is kept, and Undo in the Layout view takes this back.")

        def work(report: Report) -> None:
            LayoutEditor(review, review.project.page(page.id)).find_again()

        jobs.start(self.tr("Finding lines"), work, lambda _: jobs.announced.emit(message), lane=Lane.VIEW_JOBS)
