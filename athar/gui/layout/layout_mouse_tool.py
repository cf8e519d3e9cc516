"""This module handles the mouse on the page while lines are being edited, and draws the lines meanwhile."""

from collections.abc import Callable
from enum import Enum, IntEnum, auto

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPolygonF

from athar.domain import Region
from athar.gui.pages.page_image_loader import polygon
from athar.gui.pages.page_view import PageView, outline_pen
from athar.gui.project.project_state import ProjectState
from athar.workflows.layout import LayoutEditor, band_of
from recognizer.array_types import Floats
from recognizer.geometry import Point, rounded
from recognizer.layout.line_band import Band

_COLOURS = {Region.BODY: "#1658c4", Region.MARGIN: "#0b7a3e", Region.CATCHWORD: "#b3261e"}
_OTHER_COLOUR = "#7b3fb0"
_HANDLE_RADIUS = 5
"""This radius is in screen pixels."""

Change = Callable[[LayoutEditor], object]
"""A change is a function that edits one page's lines with the editor that it is given."""


class Mode(Enum):
    """The mode decides what a click on the page does."""

    SELECT = auto()
    DRAW = auto()
    SPLIT = auto()
    MERGE = auto()


class _Handle(IntEnum):
    """These points of the chosen line can be dragged. They are named as they are when the line stands upright."""

    LEFT = 0
    RIGHT = 1
    TOP = 2
    BOTTOM = 3


def _handle_points(band: Band) -> Floats:
    """Return the two ends and the middles of the top and bottom edges, in the order of `_Handle`."""
    three_points = band.resampled(3)
    top = three_points.edge(-0.5)[1]
    bottom = three_points.edge(0.5)[1]
    return np.array([band.spine[0], band.spine[-1], top, bottom])


def _whole_pixels(point: Floats) -> Point:
    return rounded(point[None])[0]


def _qt_polygon(points: Floats) -> QPolygonF:
    return QPolygonF([QPointF(x, y) for x, y in points.tolist()])


class LayoutTool:
    """This tool for the page view turns clicks and drags into changes to the lines, and passes them to `apply`."""

    def __init__(self, project_state: ProjectState, view: PageView, apply: Callable[[Change], None]) -> None:
        self._project_state = project_state
        self._view = view
        self._apply = apply
        self.mode = Mode.SELECT
        self._start: Floats | None = None
        """A drag began here, or a new line's first end is here."""
        self._mouse: Floats = np.zeros(2)
        self._handle: _Handle | None = None
        """This handle is being dragged. Without one, a drag moves the whole line."""
        self._bands: dict[str, Band] = {}

    def cancel_gesture(self) -> bool:
        """Drop a line that is half drawn or dragged, and say whether there was one."""
        had_begun = self._start is not None
        self._start = None
        self._view.viewport().update()
        return had_begun

    def _band(self, index: int) -> Band | None:
        """Return the band of the line at this index, or None if there is no such line or it has no outline."""
        if index >= len(self._project_state.lines):
            return None
        record = self._project_state.lines[index]
        if not record.line.polygon:
            return None
        if record.line.id not in self._bands:
            self._bands[record.line.id] = band_of(record)
        return self._bands[record.line.id]

    def _dragged(self, band: Band, by: Floats) -> Band:
        """Return the band as it is after the handle, or the whole line, has been dragged by this vector."""
        if self._handle is None:
            return Band(band.spine + by, band.thickness)
        if self._handle in (_Handle.LEFT, _Handle.RIGHT):
            return band.with_end_moved(self._handle is _Handle.RIGHT, by)
        down = band.resampled(3).downs[1]
        outward = 1 if self._handle is _Handle.BOTTOM else -1
        growth = max(float(by @ down) * outward, -0.8 * band.thickness)
        # The spine moves half as far as the dragged edge, so that the other edge stays where it is.
        return Band(band.spine + down * growth / 2 * outward, band.thickness + growth)

    def _handle_at(self, band: Band, place: Floats) -> _Handle | None:
        offsets = _handle_points(band) - place
        screen_distances = np.hypot(*offsets.T) * self._view.transform().m11()
        if screen_distances.min() < 1.6 * _HANDLE_RADIUS:
            return _Handle(int(screen_distances.argmin()))
        return None

    def press(self, point: QPointF) -> bool:
        """Say whether the tool takes this press. In the select mode it takes only one on the chosen line."""
        place = np.array([point.x(), point.y()])
        self._mouse = place
        if self.mode is not Mode.SELECT:
            return True
        band = self._band(self._project_state.line_index)
        if band is None:
            return False
        self._handle = self._handle_at(band, place)
        if self._handle is not None or self._view.line_at(point) == self._project_state.line_index:
            self._start = place
        return self._start is not None

    def hover(self, point: QPointF) -> None:
        """Let the line that is being drawn or dragged follow the mouse."""
        self._mouse = np.array([point.x(), point.y()])
        if self._start is not None:
            self._view.viewport().update()

    def release(self, point: QPointF, *, dragged: bool) -> None:
        """Make the change that this click or drag asks for. Drawing a line takes two clicks."""
        place = np.array([point.x(), point.y()])
        start = self._start
        current = self._project_state.line
        under = self._view.line_at(point)
        self.cancel_gesture()
        if self.mode is Mode.DRAW:
            if start is None:
                self._start = self._mouse
            else:
                self._apply(lambda editor: editor.draw(_whole_pixels(start), _whole_pixels(place)))
        elif self.mode is Mode.SPLIT and under is not None:
            clicked = self._project_state.lines[under].line.id
            self._apply(lambda editor: editor.split(clicked, _whole_pixels(place)))
        elif self.mode is Mode.MERGE and current and under is not None and under != self._project_state.line_index:
            clicked = self._project_state.lines[under].line.id
            self._apply(lambda editor: editor.merge(current.line.id, clicked))
        elif dragged and start is not None and current:
            self._finish_drag(current.line.id, place - start)

    def _finish_drag(self, line_id: str, by: Floats) -> None:
        band = self._band(self._project_state.line_index)
        if band is None:
            return
        if self._handle is None:
            self._apply(lambda editor: editor.move(line_id, _whole_pixels(by)))
        else:
            reshaped = self._dragged(band, by)
            self._apply(lambda editor: editor.reshape(line_id, reshaped))

    def _paint_number(self, painter: QPainter, index: int, band: Band, colour: QColor) -> None:
        """Draw the line's number at its beginning, in the same size whatever the zoom.

        Outside the running text the region's initial is added, so that regions differ by more than their colour.
        """
        line = self._project_state.lines[index].line
        text = str(index + 1)
        if line.region is not Region.BODY:
            text += f" {line.region[0].upper()}"
        to_screen = painter.transform()
        spine = band.lengthened(17 / to_screen.m11()).spine
        beginning = spine[-1] if line.direction == "rtl" else spine[0]
        box = QRectF(0, 0, painter.fontMetrics().horizontalAdvance(text) + 6, painter.fontMetrics().ascent() + 2)
        box.moveCenter(to_screen.map(QPointF(*beginning.tolist())))
        painter.resetTransform()
        painter.fillRect(box, colour)
        painter.setPen(QColor("white"))
        painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)
        painter.setTransform(to_screen)

    def _paint_lines(self, painter: QPainter) -> None:
        font = painter.font()
        font.setPixelSize(11)
        painter.setFont(font)
        for index, record in enumerate(self._project_state.lines):
            band = self._band(index)
            if band is None:
                continue
            colour = QColor(_COLOURS.get(record.line.region, _OTHER_COLOUR))
            chosen = index == self._project_state.line_index
            painter.setPen(outline_pen(colour, 2.2 if chosen else 1))
            painter.setBrush(QColor(colour.red(), colour.green(), colour.blue(), 45 if chosen else 12))
            painter.drawPolygon(polygon(record.line.polygon))
            self._paint_number(painter, index, band, colour)

    def paint(self, painter: QPainter) -> None:
        """Draw every line, and then the line that is being drawn or dragged, or else the chosen line's handles."""
        self._paint_lines(painter)
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.setPen(outline_pen(QColor("#d9480f"), 2, Qt.PenStyle.DashLine))
        band = self._band(self._project_state.line_index)
        if self._start is not None and self.mode is Mode.DRAW:
            painter.drawPolyline(_qt_polygon(np.array([self._start, self._mouse])))
        elif self._start is not None and band:
            dragged = self._dragged(band, self._mouse - self._start)
            painter.drawPolygon(_qt_polygon(dragged.ring()))
        elif band and self.mode is Mode.SELECT:
            radius = _HANDLE_RADIUS / painter.transform().m11()
            painter.setPen(outline_pen(QColor("black"), 1))
            painter.setBrush(QColor("white"))
            for x, y in _handle_points(band).tolist():
                painter.drawEllipse(QPointF(x, y), radius, radius)
