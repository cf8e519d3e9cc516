"""This module has the layout editor's keys and menu entries, and its toolbar above the page."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QActionGroup
from PySide6.QtWidgets import QComboBox, QHBoxLayout, QVBoxLayout, QWidget

from athar.domain import Region
from athar.gui.actions_with_shortcuts import action, tool_button
from athar.gui.frame.menus import Groups, Submenu, actions_in
from athar.gui.layout.layout_changes import LayoutChanges
from athar.gui.layout.layout_drawing import LayoutDrawing
from athar.gui.layout.layout_mouse_tool import LayoutTool, Mode
from athar.gui.layout.selection import Selection
from athar.gui.layout.selection_commands import SelectionCommands
from athar.gui.pages.page_image_loader import PageImageLoader
from athar.gui.pages.page_view import PageView
from athar.gui.project.project_state import ProjectState
from athar.gui.widgets.elided_label import ElidedLabel
from athar.workflows.layout import LayoutEditor


class LayoutBar(QWidget):
    """This toolbar edits the page's layout. It is shown, and its keys work, only while `switch` is checked."""

    def __init__(self, project_state: ProjectState, image_loader: PageImageLoader, view: PageView) -> None:
        super().__init__()
        self._project_state = project_state
        self._view = view
        self._type_names = {
            Region.BODY: self.tr("Body"),
            Region.MARGIN: self.tr("Margin"),
            Region.HEADER: self.tr("Header"),
            Region.FOOTNOTES: self.tr("Footnotes"),
            Region.CATCHWORD: self.tr("Catchword"),
            Region.OTHER: self.tr("Other"),
        }
        self.selection = Selection(project_state, self)
        self.drawing = LayoutDrawing(project_state, self.selection, view, image_loader, self._type_names)
        self._changes = LayoutChanges(project_state, image_loader, self.selection, self)
        self._commands = SelectionCommands(project_state, self.selection, self._changes)
        self._tool = LayoutTool(project_state, view, self.selection, self.drawing, self._changes)
        self._hint = ElidedLabel("muted")
        self._type_box = QComboBox()
        self._buttons: list[QWidget] = []
        self.switch = action(self, self.tr("Layou&t"), lambda: None, "Ctrl+T")
        self.switch.setCheckable(True)
        self.switch.toggled.connect(self._set_editing)
        self._make_actions()
        self._lay_out()
        self.selection.changed.connect(self._show_selection)
        self._changes.asked.connect(self._leave_single_use_mode)
        project_state.page_changed.connect(self._tool.cancel_gesture)
        self._set_editing(False)

    def _with_button(self, icon_name: str, text: str, run: Callable[[], object], *keys: str) -> QAction:
        """Make an action that has a button in the toolbar too."""
        made = action(self, text, run, *keys)
        self._buttons.append(tool_button(made, icon_name))
        return made

    def _make_shaping_actions(self) -> list[QAction]:
        self._modes = {
            mode: self._with_button(icon_name, text, partial(self._set_mode, mode), key)
            for mode, icon_name, text, key in (
                (Mode.REGION, "vector-square", self.tr("Draw a re&gion"), "R"),
                (Mode.DRAW, "pen-line", self.tr("&Draw"), "D"),
                (Mode.SPLIT, "scissors", self.tr("&Split"), "S"),
                (Mode.MERGE, "merge", self.tr("&Merge"), "M"),
            )
        }
        for each in self._modes.values():
            each.setCheckable(True)
        flip = self._with_button("rotate-cw-square", self.tr("&Flip"), self._commands.flip, "F")
        delete = self._with_button("trash-2", self.tr("De&lete"), self._commands.delete, "Delete")
        return [*self._modes.values(), flip, delete]

    def _make_type_actions(self) -> list[QAction]:
        names = enumerate(self._type_names.items(), 1)
        types = [action(self, name, partial(self._set_type, kind), str(number)) for number, (kind, name) in names]
        self._type_box.addItems(list(self._type_names.values()))
        self._type_box.activated.connect(lambda index: types[index].trigger())
        self._type_box.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._type_box.setAccessibleName(self.tr("Region"))
        self._buttons.append(self._type_box)
        return types

    def _make_order_actions(self) -> list[QAction]:
        earlier = partial(self._commands.step, later=False)
        later = partial(self._commands.step, later=True)
        by_columns = partial(self._commands.order, LayoutEditor.order_by_columns)
        by_rows = partial(self._commands.order, LayoutEditor.order_by_rows)
        return [
            self._with_button("arrow-up", self.tr("&Earlier"), earlier, "Ctrl+Up"),
            self._with_button("arrow-down", self.tr("L&ater"), later, "Ctrl+Down"),
            action(self, self.tr("&First"), self._commands.move_first, "Ctrl+Home"),
            action(self, self.tr("&Last"), self._commands.move_last, "Ctrl+End"),
            self._with_button("columns-2", self.tr("Read by &columns"), by_columns, "C"),
            self._with_button("rows-2", self.tr("Read across, as &verse"), by_rows, "V"),
        ]

    def _make_selecting_actions(self) -> list[QAction]:
        state = self._project_state
        selection = self.selection

        def select_all() -> None:
            selection.select([record.line.id for record in state.lines])

        def extend(by: int) -> None:
            selection.extend_to(state.line_index + by)

        def move(by: int) -> None:
            selection.clear()
            state.move(by)

        # The review panel's keys are off while lines are edited, so the keys for moving about are repeated here.
        action(self, "", partial(move, 1), "Down")
        action(self, "", partial(move, -1), "Up")
        action(self, "", lambda: state.open_page(state.page_index + 1), "PgDown")
        action(self, "", lambda: state.open_page(state.page_index - 1), "PgUp")
        return [
            action(self, self.tr("&All lines"), select_all, "Ctrl+A"),
            action(self, self.tr("The &next line too"), partial(extend, 1), "Shift+Down"),
            action(self, self.tr("The &previous line too"), partial(extend, -1), "Shift+Up"),
            action(self, self.tr("This &region, or the next"), selection.select_next_region, "G"),
        ]

    def _make_actions(self) -> None:
        shaping = self._make_shaping_actions()
        submenus = [
            Submenu(self.tr("T&ype"), self._make_type_actions()),
            Submenu(self.tr("Reading &order"), self._make_order_actions()),
            Submenu(self.tr("Sele&ct"), self._make_selecting_actions()),
        ]
        undo = self._with_button("undo-2", self.tr("&Undo"), self._changes.undo, "Ctrl+Z")
        redo = self._with_button("redo-2", self.tr("&Redo"), self._changes.redo, "Ctrl+Y", "Ctrl+Shift+Z")
        action(self, "", self._escape, "Escape")
        action(self, "", self._tool.close_polygon, "Return")
        self._editing_actions = QActionGroup(self)
        self._editing_actions.setExclusive(False)
        for each in self.actions():
            if each is not self.switch:
                self._editing_actions.addAction(each)
        self.find_again = self._with_button(
            "scan-line", self.tr("Find this page's lines ag&ain"), self._changes.find_again
        )
        self.menu: Groups = [[self.switch, self.find_again], shaping, submenus, [undo, redo]]
        self.groups = [list(actions_in(self.menu))]

    def _lay_out(self) -> None:
        row = QHBoxLayout()
        row.setSpacing(2)
        for widget in self._buttons:
            row.addWidget(widget)
        row.addStretch()
        column = QVBoxLayout(self)
        column.setContentsMargins(4, 6, 4, 0)
        column.setSpacing(2)
        column.addLayout(row)
        column.addWidget(self._hint)

    def _set_editing(self, editing: bool) -> None:
        self._editing_actions.setEnabled(editing)
        self.setVisible(editing)
        self._view.set_tool(self._tool if editing else None)
        self.selection.clear()
        self._set_mode(Mode.SELECT)
        if editing:
            self._view.setFocus()

    def _set_mode(self, mode: Mode) -> None:
        """Change to this mode or, if it is already on, back to the select mode."""
        if mode is self._tool.mode:
            mode = Mode.SELECT
        self._tool.mode = mode
        self._tool.cancel_gesture()
        for each, source in self._modes.items():
            source.setChecked(each is mode)
        if self.switch.isChecked():
            cursor = Qt.CursorShape.ArrowCursor if mode is Mode.SELECT else Qt.CursorShape.CrossCursor
            self._view.viewport().setCursor(cursor)
        self._show_selection()

    def _leave_single_use_mode(self) -> None:
        if self._tool.mode is not Mode.DRAW:
            self._set_mode(Mode.SELECT)
        self._show_selection()

    def _escape(self) -> None:
        """Cancel what is being drawn or dragged. Failing that, leave the mode, the selection or the layout editor."""
        if self._tool.cancel_gesture():
            return
        if self._tool.mode is not Mode.SELECT:
            self._set_mode(Mode.SELECT)
        elif not self.selection.clear():
            self.switch.setChecked(False)

    def _hint_text(self) -> str:
        of_modes = {
            Mode.REGION: self.tr("Choose its type. Drag a rectangle, or click its corners and press Enter."),
            Mode.DRAW: self.tr("Click at one end of the writing, and then at the other."),
            Mode.SPLIT: self.tr("Click where a line is to be divided, or drag a stroke down through many."),
            Mode.MERGE: self.tr("Click the piece that belongs with the chosen line."),
        }
        if self._tool.mode in of_modes:
            return of_modes[self._tool.mode]
        if self.selection.region:
            return self.tr("A region is selected. Drag its corners or edges, change its type, or delete it.")
        if len(self.selection.lines) > 1:
            return self.tr("Lines selected: {0}. Change their type or their order.").format(len(self.selection.lines))
        return self.tr("Click a line or a region's label, or drag around many lines. The right button moves the page.")

    def _show_selection(self) -> None:
        if not self.switch.isChecked():
            return
        if self._tool.mode is Mode.REGION:
            kinds = {self._tool.kind_to_draw}
        elif self.selection.region:
            kinds = {self.selection.region.kind}
        else:
            kinds = {record.line.region for record in self.selection.lines}
        self._type_box.setEnabled(bool(kinds))
        self._type_box.setCurrentIndex(list(self._type_names).index(kinds.pop()) if len(kinds) == 1 else -1)
        self._hint.setText(self._hint_text())
        self._view.viewport().update()

    def _set_type(self, kind: Region) -> None:
        if self._tool.mode is Mode.REGION:
            self._tool.kind_to_draw = kind
            self._show_selection()
        else:
            self._commands.set_type(kind)
