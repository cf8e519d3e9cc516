"""This module says what the layout editor's commands do to the selected lines or region."""

from collections.abc import Callable
from functools import partial

from athar.domain import Region
from athar.gui.layout.layout_changes import LayoutChanges
from athar.gui.layout.selection import Selection
from athar.gui.project.project_state import ProjectState
from athar.workflows.layout import LayoutEditor

LinesChange = Callable[[LayoutEditor, list[str]], object]
"""This is a function that changes the lines with these ids."""


class SelectionCommands:
    """Each method makes one change to what is selected. A selected region that has no lines changes no line."""

    def __init__(self, project_state: ProjectState, selection: Selection, changes: LayoutChanges) -> None:
        self._project_state = project_state
        self._selection = selection
        self._changes = changes

    def _change_lines(self, change: LinesChange) -> None:
        line_ids = self._selection.line_ids
        if line_ids:
            self._changes.make(lambda editor: change(editor, line_ids))

    def step(self, *, later: bool) -> None:
        """Move the lines one place later in the reading order, or one place earlier."""
        self._change_lines(partial(LayoutEditor.step, later=later))

    def move_first(self) -> None:
        """Move the lines to the beginning of the reading order."""
        self._change_lines(partial(LayoutEditor.reorder_lines, position=0))

    def move_last(self) -> None:
        """Move the lines to the end of the reading order."""
        self._change_lines(partial(LayoutEditor.reorder_lines, position=len(self._project_state.lines)))

    def order(self, change: LinesChange) -> None:
        """Order the selected lines or, if only the current line is selected, all the running text."""
        if self._selection.is_one_line:
            body_ids = [record.line.id for record in self._project_state.lines if record.line.region is Region.BODY]
            self._changes.make(lambda editor: change(editor, body_ids))
        else:
            self._change_lines(change)

    def flip(self) -> None:
        """Read the lines the other way up."""
        line_ids = self._selection.line_ids
        if len(line_ids) == 1:
            self._changes.make(lambda editor: editor.flip(line_ids[0]))
        elif line_ids:
            self._changes.flip_lines(line_ids)

    def set_type(self, kind: Region) -> None:
        """Give the region, or else the lines, another type."""
        region = self._selection.region
        if region:
            self._changes.make(lambda editor: editor.retype_region(region.name, kind))
        else:
            self._change_lines(partial(LayoutEditor.retype_lines, region=kind))

    def delete(self) -> None:
        """Remove the region's own outline if it has one, and otherwise the lines."""
        region = self._selection.region
        if region and region.stored:
            self._changes.make(lambda editor: editor.remove_region(region.name))
        else:
            self._change_lines(LayoutEditor.delete_lines)
