"""The mouse on the page while lines are being edited, and how lines look then."""

from collections.abc import Callable
from enum import Enum, auto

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
_OTHER = "#7b3fb0"
_HANDLE = 5

Change = Callable[[LayoutEditor], object]


class Mode(Enum):
    SELECT = auto()
    DRAW = auto()
    SPLIT = auto()
    MERGE = auto()


def _whole(point: Floats) -> Point:
    return rounded(point[None])[0]


def _path(points: Floats) -> QPolygonF:
    return QPolygonF([QPointF(x, y) for x, y in points.tolist()])


class LayoutTool:
    def __init__(self, project_state: ProjectState, view: PageView, apply: Callable[[Change], None]) -> None:
        self._project_state, self._view, self._apply = project_state, view, apply
        self.mode = Mode.SELECT
        self._start: Floats | None = None
        self._now: Floats = np.zeros(2)
        self._handle: int | None = None
        self._bands: dict[str, Band] = {}

    def forget(self) -> bool:
        """Drop a line that is half drawn or dragged, and say whether there was one."""
        begun, self._start = self._start is not None, None
        self._view.viewport().update()
        return begun

    def _band(self, index: int) -> Band | None:
        if index >= len(self._project_state.lines) or not (record := self._project_state.lines[index]).line.polygon:
            return None
        if record.line.id not in self._bands:
            self._bands[record.line.id] = band_of(record)
        return self._bands[record.line.id]

    @staticmethod
    def _handles(band: Band) -> Floats:
        """The two ends, and the middle of the top and the bottom edge."""
        middle = band.resampled(3)
        return np.array([band.spine[0], band.spine[-1], middle.edge(-0.5)[1], middle.edge(0.5)[1]])

    def _dragged(self, band: Band, by: Floats) -> Band:
        if self._handle is None:
            return Band(band.spine + by, band.thickness)
        if self._handle < 2:
            return band.with_end_moved(self._handle == 1, by)
        down = band.resampled(3).downs[1]
        growth = max(float(by @ down) * (1 if self._handle == 3 else -1), -0.8 * band.thickness)
        return Band(band.spine + down * growth / 2 * (1 if self._handle == 3 else -1), band.thickness + growth)

    def press(self, point: QPointF) -> bool:
        place = self._now = np.array([point.x(), point.y()])
        if self.mode is not Mode.SELECT:
            return True
        if (band := self._band(self._project_state.line_index)) is None:
            return False
        distances = np.hypot(*(self._handles(band) - place).T) * self._view.transform().m11()
        self._handle = int(distances.argmin()) if distances.min() < 1.6 * _HANDLE else None
        if self._handle is not None or self._view.line_at(point) == self._project_state.line_index:
            self._start = place
        return self._start is not None

    def hover(self, point: QPointF) -> None:
        self._now = np.array([point.x(), point.y()])
        if self._start is not None:
            self._view.viewport().update()

    def release(self, point: QPointF, *, dragged: bool) -> None:
        pressed, place, start = self._now, np.array([point.x(), point.y()]), self._start
        current, under = self._project_state.line, self._view.line_at(point)
        self.forget()
        if self.mode is Mode.DRAW:
            if start is None:
                self._start = pressed
            else:
                self._apply(lambda editor: editor.draw(_whole(start), _whole(place)))
        elif self.mode is Mode.SPLIT and under is not None:
            clicked = self._project_state.lines[under].line.id
            self._apply(lambda editor: editor.split(clicked, _whole(place)))
        elif self.mode is Mode.MERGE and current and under is not None and under != self._project_state.line_index:
            clicked = self._project_state.lines[under].line.id
            self._apply(lambda editor: editor.merge(current.line.id, clicked))
        elif dragged and start is not None and current and (band := self._band(self._project_state.line_index)):
            if self._handle is None:
                self._apply(lambda editor: editor.move(current.line.id, _whole(place - start)))
            else:
                reshaped = self._dragged(band, place - start)
                self._apply(lambda editor: editor.reshape(current.line.id, reshaped))

    def _paint_number(self, painter: QPainter, index: int, band: Band, colour: QColor) -> None:
        """At the line's beginning, in the size of the interface's text. Regions differ by a letter too."""
        line = self._project_state.lines[index].line
        text = f"{index + 1}{'' if line.region is Region.BODY else ' ' + line.region[0].upper()}"
        to_screen = painter.transform()
        end = band.lengthened(17 / to_screen.m11()).spine[-1 if line.direction == "rtl" else 0]
        box = QRectF(0, 0, painter.fontMetrics().horizontalAdvance(text) + 6, painter.fontMetrics().ascent() + 2)
        box.moveCenter(to_screen.map(QPointF(*end.tolist())))
        painter.resetTransform()
        painter.fillRect(box, colour)
        painter.setPen(QColor("white"))
        painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)
        painter.setTransform(to_screen)

    def paint(self, painter: QPainter) -> None:
        font = painter.font()
        font.setPixelSize(11)
        painter.setFont(font)
        for index, record in enumerate(self._project_state.lines):
            if band := self._band(index):
                colour = QColor(_COLOURS.get(record.line.region, _OTHER))
                chosen = index == self._project_state.line_index
                painter.setPen(outline_pen(colour, 2.2 if chosen else 1))
                painter.setBrush(QColor(colour.red(), colour.green(), colour.blue(), 45 if chosen else 12))
                painter.drawPolygon(polygon(record.line.polygon))
                self._paint_number(painter, index, band, colour)
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.setPen(outline_pen(QColor("#d9480f"), 2, Qt.PenStyle.DashLine))
        band = self._band(self._project_state.line_index)
        if self._start is not None and self.mode is Mode.DRAW:
            painter.drawPolyline(_path(np.array([self._start, self._now])))
        elif self._start is not None and band:
            painter.drawPolygon(_path(self._dragged(band, self._now - self._start).ring()))
        elif band and self.mode is Mode.SELECT:
            radius = _HANDLE / painter.transform().m11()
            painter.setPen(outline_pen(QColor("black"), 1))
            painter.setBrush(QColor("white"))
            for x, y in self._handles(band).tolist():
                painter.drawEllipse(QPointF(x, y), radius, radius)
