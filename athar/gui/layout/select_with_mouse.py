"""This module selects the lines or the region that the scholar clicks or drags around."""

from PySide6.QtCore import QPointF, QRectF, Qt

from athar.domain.regions.page_regions import PageRegion
from athar.gui.layout import drag_handles
from athar.gui.layout.layout_drawing import LayoutDrawing
from athar.gui.layout.selection import Selection
from athar.gui.pages.page_view import PageView
from athar.gui.project.project_state import ProjectState
from recognizer.geometry import Point

_CONTROL = Qt.KeyboardModifier.ControlModifier
_SHIFT = Qt.KeyboardModifier.ShiftModifier


class MouseSelector:
    """This class changes the selection. With Ctrl or Shift held down, it adds to what is selected."""

    def __init__(
        self, project_state: ProjectState, view: PageView, selection: Selection, drawing: LayoutDrawing
    ) -> None:
        self._project_state = project_state
        self._view = view
        self._selection = selection
        self._drawing = drawing

    def drag(self, modifiers: Qt.KeyboardModifier, start: Point, end: Point) -> None:
        """Select the lines that touch the rectangle with these corners."""
        touched = self._drawing.lines_touching(QRectF(QPointF(*start), QPointF(*end)).normalized())
        kept = self._selection.line_ids if modifiers & (_CONTROL | _SHIFT) else []
        self._selection.select([*kept, *touched])

    def _region_outlined_at(self, place: Point) -> PageRegion | None:
        scale = self._view.transform().m11()
        for region in self._selection.regions:
            if region.polygon and drag_handles.edge_in_reach(region.polygon, place, scale) is not None:
                return region
        return None

    def click(self, modifiers: Qt.KeyboardModifier, place: Point) -> None:
        """Select the region whose label is at this place, or else the line, or else the region whose outline is."""
        selection = self._selection
        under = self._view.line_at(QPointF(*place))
        region = self._drawing.region_labelled_at(QPointF(*place))
        if region is None and under is None:
            region = self._region_outlined_at(place)
        if region and modifiers & (_CONTROL | _SHIFT):
            selection.select([*selection.line_ids, *(record.line.id for record in region.lines)])
        elif region:
            selection.select_region(region.name)
        elif under is None:
            selection.select(selection.line_ids if modifiers else ())
        elif modifiers & _CONTROL:
            selection.toggle(under)
        elif modifiers & _SHIFT:
            selection.extend_to(under)
        else:
            selection.select([self._project_state.lines[under].line.id])
