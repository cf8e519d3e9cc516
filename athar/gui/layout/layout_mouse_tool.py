"""This module turns clicks and drags on the page into selections and changes, while the layout is being edited."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QPainter

from athar.domain import Region
from athar.domain.regions.page_regions import PageRegion
from athar.gui.layout import drag_handles
from athar.gui.layout.layout_changes import LayoutChanges
from athar.gui.layout.layout_drawing import LayoutDrawing
from athar.gui.layout.select_with_mouse import MouseSelector
from athar.gui.layout.selection import Selection
from athar.gui.pages.page_image_loader import polygon
from athar.gui.pages.page_view import PageView, outline_pen
from athar.gui.project.project_state import ProjectState
from athar.workflows.layout import band_of
from recognizer.geometry import Point, Points, bounds, box, rounded

# These distances are in screen pixels.
_HANDLE_RADIUS = 5
_CORNER_RADIUS = 3


class Mode(Enum):
    """The mode decides what a click or a drag on the page does."""

    SELECT = auto()
    DRAW = auto()
    SPLIT = auto()
    MERGE = auto()
    REGION = auto()


@dataclass(frozen=True)
class _Drag:
    """A drag has begun. Both functions take the point that the mouse has reached."""

    shape: Callable[[Point], Points]
    """This gives the outline to show meanwhile."""
    finish: Callable[[Point], object]


def _whole_pixels(point: QPointF) -> Point:
    return round(point.x()), round(point.y())


def _rectangle(start: Point, end: Point) -> Points:
    return box(*bounds([start, end]))


def _editable_outline(region: PageRegion) -> Points:
    """Return the stored outline, which the shown one may be wider than, or else the shown one."""
    return region.stored.polygon if region.stored and region.stored.polygon else region.polygon


class LayoutTool:
    """This tool for the page view selects lines and regions, and passes changes to `changes`."""

    def __init__(
        self,
        project_state: ProjectState,
        view: PageView,
        selection: Selection,
        drawing: LayoutDrawing,
        changes: LayoutChanges,
    ) -> None:
        self._project_state = project_state
        self._view = view
        self._selection = selection
        self._drawing = drawing
        self._changes = changes
        self._selector = MouseSelector(project_state, view, selection, drawing)
        self.mode = Mode.SELECT
        self.kind_to_draw = Region.BODY
        self._clicked: list[Point] = []
        """These are the first end of a new line, or the corners of a new region so far."""
        self._drag: _Drag | None = None
        self._mouse: Point = (0, 0)
        self._modifiers = Qt.KeyboardModifier.NoModifier

    def cancel_gesture(self) -> bool:
        """Drop what is half drawn or dragged, and say whether there was any."""
        had_begun = bool(self._clicked or self._drag)
        self._clicked = []
        self._drag = None
        self._view.viewport().update()
        return had_begun

    @property
    def _scale(self) -> float:
        return self._view.transform().m11()

    def _drag_of_region(self, start: Point) -> _Drag | None:
        """Return the drag of the selected region's corner or edge at this point, if there is one."""
        region = self._selection.region
        if region is None or not region.polygon:
            return None
        outline = _editable_outline(region)
        corner = drag_handles.point_in_reach(outline, start, self._scale)
        edge = drag_handles.edge_in_reach(outline, start, self._scale)
        if edge is None:
            return None

        def shape(end: Point) -> Points:
            if corner is None:
                return drag_handles.dragged_edge(outline, edge, np.subtract(end, start))
            return drag_handles.dragged_corner(outline, corner, np.subtract(end, start))

        return _Drag(shape, lambda end: self._changes.reshape_region(region.name, shape(end)))

    def _drag_of_line(self, start: Point) -> _Drag | None:
        """Return the drag of the current line or of one of its handles, if it is at this point and selected alone."""
        record = self._project_state.line
        if not (record and record.line.polygon and self._selection.is_one_line):
            return None
        band = band_of(record)
        handle = drag_handles.point_in_reach(drag_handles.line_handles(band), start, self._scale)
        if handle is None and self._view.line_at(QPointF(*start)) != self._project_state.line_index:
            return None
        dragged = partial(drag_handles.dragged_line, band, handle)

        def finish(end: Point) -> None:
            by = (end[0] - start[0], end[1] - start[1])
            if handle is None:
                self._changes.make(lambda editor: editor.move(record.line.id, by))
            else:
                self._changes.make(lambda editor: editor.reshape(record.line.id, dragged(np.array(by))))

        return _Drag(lambda end: rounded(dragged(np.subtract(end, start)).ring()), finish)

    def _drag_from(self, start: Point) -> _Drag | None:
        rectangle = partial(_rectangle, start)
        if self.mode is Mode.SELECT:
            of_shape = None if self._modifiers else self._drag_of_region(start) or self._drag_of_line(start)
            return of_shape or _Drag(rectangle, partial(self._selector.drag, self._modifiers, start))
        if self.mode is Mode.SPLIT:
            return _Drag(lambda end: (start, end), partial(self._changes.cut, start))
        if self.mode is Mode.DRAW and not self._clicked:
            return _Drag(lambda end: (start, end), partial(self._draw_line, start))
        if self.mode is Mode.REGION and not self._clicked:
            return _Drag(rectangle, lambda end: self._changes.draw_region(rectangle(end), self.kind_to_draw))
        return None

    def press(self, point: QPointF, modifiers: Qt.KeyboardModifier) -> None:
        """Begin what a drag from this point would do."""
        self._mouse = _whole_pixels(point)
        self._modifiers = modifiers
        self._drag = self._drag_from(self._mouse)

    def hover(self, point: QPointF) -> None:
        """Let what is being drawn or dragged follow the mouse."""
        self._mouse = _whole_pixels(point)
        if self._drag or self._clicked:
            self._view.viewport().update()

    def release(self, point: QPointF, *, dragged: bool) -> None:
        """Make the selection or the change that this click or drag asks for."""
        drag = self._drag
        self._drag = None
        self._view.viewport().update()
        if dragged and drag:
            drag.finish(_whole_pixels(point))
        elif not dragged or self._clicked:
            self._click(point)

    def _draw_line(self, start: Point, end: Point) -> None:
        self._changes.make(lambda editor: editor.draw(start, end))

    def close_polygon(self) -> None:
        """Make a region of the corners that have been clicked, if there are at least three."""
        corners = tuple(self._clicked)
        if self.mode is Mode.REGION and len(corners) > 2:
            self.cancel_gesture()
            self._changes.draw_region(corners, self.kind_to_draw)

    def _click(self, point: QPointF) -> None:
        place = _whole_pixels(point)
        if self.mode is Mode.SELECT:
            self._selector.click(self._modifiers, place)
        elif self.mode is Mode.DRAW and self._clicked:
            self._draw_line(self._clicked.pop(), place)
        elif self._is_at_first_or_last_corner(place):
            self.close_polygon()
        elif self.mode in (Mode.DRAW, Mode.REGION):
            self._clicked.append(place)
        else:
            self._split_or_merge(place)

    def _is_at_first_or_last_corner(self, place: Point) -> bool:
        ends = (*self._clicked[:1], *self._clicked[-1:])
        return bool(ends) and drag_handles.point_in_reach(ends, place, self._scale) is not None

    def _split_or_merge(self, place: Point) -> None:
        current = self._project_state.line
        under = self._view.line_at(QPointF(*place))
        if current is None or under is None:
            return
        clicked_id = self._project_state.lines[under].line.id
        if self.mode is Mode.SPLIT:
            self._changes.make(lambda editor: editor.split(clicked_id, place))
        elif clicked_id != current.line.id:
            self._changes.make(lambda editor: editor.merge(current.line.id, clicked_id))

    def _paint_handles(self, painter: QPainter) -> None:
        region = self._selection.region
        record = self._project_state.line
        if region:
            points = _editable_outline(region)
        elif record and record.line.polygon and self._selection.is_one_line:
            points = rounded(drag_handles.line_handles(band_of(record)))
        else:
            return
        radius = (_HANDLE_RADIUS if len(points) < 9 else _CORNER_RADIUS) / painter.transform().m11()
        painter.setPen(outline_pen(QColor("black"), 1))
        painter.setBrush(QColor("white"))
        for x, y in points:
            painter.drawEllipse(QPointF(x, y), radius, radius)

    def paint(self, painter: QPainter) -> None:
        """Draw the layout, and then what is being drawn or dragged, or else the selection's handles."""
        self._drawing.paint(painter)
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.setPen(outline_pen(QColor("#d9480f"), 2, Qt.PenStyle.DashLine))
        shape = self._drag.shape(self._mouse) if self._drag else (*self._clicked, self._mouse)
        if len(shape) > 2:
            painter.drawPolygon(polygon(shape))
        elif len(shape) == 2:
            painter.drawPolyline(polygon(shape))
        elif self.mode is Mode.SELECT:
            self._paint_handles(painter)
