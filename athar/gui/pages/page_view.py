"""The page with its lines: zoom, pan, and click a line to review it."""

from typing import Protocol

import numpy as np
from PySide6.QtCore import QPoint, QPointF, QRect, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPen, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QGraphicsScene, QGraphicsView, QHBoxLayout, QSlider, QToolButton, QVBoxLayout, QWidget

from athar.domain import Status
from athar.gui import theme
from athar.gui.keyboard_shortcuts import action
from athar.gui.pages.page_image_loader import PageImageLoader, polygon
from athar.gui.project.project_state import ProjectState
from athar.workflows.layout import band_of
from recognizer.geometry import Points

_STROKES = {
    Status.UNREVIEWED: Qt.PenStyle.DotLine,
    Status.APPROVED: Qt.PenStyle.SolidLine,
    Status.DOUBTFUL: Qt.PenStyle.DashLine,
    Status.ILLEGIBLE: Qt.PenStyle.DashDotLine,
}
WORD_LIGHT = QColor(255, 190, 30, 70)
_ZOOM_STEP = 1.25


def outline_pen(colour: QColor, width: float, style: Qt.PenStyle = Qt.PenStyle.SolidLine) -> QPen:
    pen = QPen(colour, width, style)
    pen.setCosmetic(True)
    return pen


class Tool(Protocol):
    """Takes over the mouse on the page, and draws over it. Points are in page coordinates."""

    def press(self, point: QPointF) -> bool:
        """Whether it takes this press and the drag that follows, which otherwise pans the page."""

    def hover(self, point: QPointF) -> None: ...

    def release(self, point: QPointF, *, dragged: bool) -> None: ...

    def paint(self, painter: QPainter) -> None: ...


class PageView(QGraphicsView):
    line_clicked = Signal(int)

    def __init__(self, project_state: ProjectState, lightbox: PageImageLoader) -> None:
        super().__init__()
        self._project_state, self._lightbox = project_state, lightbox
        self._word: Points = ()
        self._fitted = True
        self._pressed = QPoint()
        self.tool: Tool | None = None
        self._tool_has_mouse = False
        self.setMouseTracking(True)
        self.setScene(QGraphicsScene(self))
        self.setDragMode(QGraphicsView.DragMode.ScrollHandDrag)
        self.setViewportUpdateMode(QGraphicsView.ViewportUpdateMode.FullViewportUpdate)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setAcceptDrops(False)
        self.setAccessibleName(self.tr("Page image"))
        lightbox.changed.connect(self.viewport().update)
        project_state.page_changed.connect(self._show_page)
        project_state.line_changed.connect(self._follow_line)
        project_state.progress_changed.connect(self.viewport().update)

    def _show_page(self) -> None:
        if page := self._project_state.page:
            self.setSceneRect(0, 0, page.width, page.height)
            if self._fitted:
                self.fit()

    def _follow_line(self) -> None:
        if self._project_state.line and self._project_state.line.line.polygon and not self._fitted:
            area = polygon(self._project_state.line.line.polygon).boundingRect()
            shown = self.mapToScene(self.viewport().rect()).boundingRect()
            # Of a line wider than the view, show the end at which Arabic begins.
            area.setLeft(max(area.left(), area.right() - 0.9 * shown.width()))
            self.ensureVisible(area, 10, 60)
        self.viewport().update()

    def light_word(self, outline: Points) -> None:
        self._word = outline
        self.viewport().update()

    def _scale_that_fits(self) -> float:
        room, page = self.maximumViewportSize(), self.sceneRect()
        return max(min((room.width() - 8) / max(page.width(), 1), (room.height() - 8) / max(page.height(), 1)), 1e-3)

    def fit(self) -> None:
        self._fitted = True
        self.resetTransform()
        self.scale(self._scale_that_fits(), self._scale_that_fits())

    def zoom(
        self, factor: float, anchor: QGraphicsView.ViewportAnchor = QGraphicsView.ViewportAnchor.AnchorViewCenter
    ) -> None:
        scale = self.transform().m11()
        if scale * factor <= self._scale_that_fits():
            self.fit()
        elif scale * factor <= max(8, 4 * self._scale_that_fits()):
            self._fitted = False
            self.setTransformationAnchor(anchor)
            self.scale(factor, factor)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self._fitted:
            self.fit()

    def wheelEvent(self, event: QWheelEvent) -> None:
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier or self._fitted:
            self.zoom(_ZOOM_STEP ** (event.angleDelta().y() / 120), QGraphicsView.ViewportAnchor.AnchorUnderMouse)
        else:
            super().wheelEvent(event)

    def line_at(self, point: QPointF) -> int | None:
        shapes = [polygon(record.line.polygon) for record in self._project_state.lines]
        hits = [i for i, shape in enumerate(shapes) if shape.containsPoint(point, Qt.FillRule.WindingFill)]
        return min(
            hits,
            key=lambda i: band_of(self._project_state.lines[i]).distance_to(np.array(point.toTuple())),
            default=None,
        )

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed = event.position().toPoint()
        left = event.button() is Qt.MouseButton.LeftButton
        self._tool_has_mouse = bool(self.tool and left and self.tool.press(self.mapToScene(self._pressed)))
        if not self._tool_has_mouse:
            super().mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        if self.tool:
            self.tool.hover(self.mapToScene(event.position().toPoint()))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        place = event.position().toPoint()
        dragged = (place - self._pressed).manhattanLength() > 4
        if self.tool and self._tool_has_mouse:
            self._tool_has_mouse = False
            self.tool.release(self.mapToScene(place), dragged=dragged)
            return
        super().mouseReleaseEvent(event)
        if not dragged and (index := self.line_at(self.mapToScene(self._pressed))) is not None:
            self.line_clicked.emit(index)

    def drawBackground(self, painter: QPainter, rect: QRectF | QRect) -> None:
        painter.fillRect(rect, QColor(theme.colours().rule))
        if self._project_state.page:
            painter.fillRect(self.sceneRect(), QColor(theme.LIGHT.base))
            self._lightbox.paint(painter, QRectF(rect))

    def drawForeground(self, painter: QPainter, rect: QRectF | QRect) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if self.tool:
            self.tool.paint(painter)
            return
        # Paper is light in either theme.
        for record in self._project_state.lines:
            status = theme.shown_status(record)
            painter.setPen(outline_pen(theme.LIGHT.of(status), 1, _STROKES[status]))
            painter.drawPolygon(polygon(record.line.polygon))
        if current := self._project_state.line:
            painter.setPen(outline_pen(QColor(theme.LIGHT.accent), 2.5))
            painter.drawPolygon(polygon(current.line.polygon))
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(WORD_LIGHT)
            painter.drawPolygon(polygon(self._word))


class PagePanel(QWidget):
    """The page view above its controls."""

    def __init__(self, project_state: ProjectState, lightbox: PageImageLoader) -> None:
        super().__init__()
        self.view = PageView(project_state, lightbox)
        self.brightness, self.contrast = QSlider(Qt.Orientation.Horizontal), QSlider(Qt.Orientation.Horizontal)
        zooming = [
            action(self, self.tr("Zoom &out"), lambda: self.view.zoom(1 / _ZOOM_STEP), "Ctrl+-"),
            action(self, self.tr("Zoom &in"), lambda: self.view.zoom(_ZOOM_STEP), "Ctrl++", "Ctrl+="),
            action(self, self.tr("&Fit the page"), self.view.fit, "Ctrl+0"),
        ]
        action(self, self.tr("Less contrast"), lambda: self.contrast.setValue(self.contrast.value() - 20), "Shift+F7")
        action(self, self.tr("More contrast"), lambda: self.contrast.setValue(self.contrast.value() + 20), "F7")
        action(self, self.tr("Darker"), lambda: self.brightness.setValue(self.brightness.value() - 15), "Shift+F8")
        action(self, self.tr("Brighter"), lambda: self.brightness.setValue(self.brightness.value() + 15), "F8")
        action(self, self.tr("Light as photographed"), self._reset_light, "F9")
        controls = QHBoxLayout()
        for source, sign in zip(zooming, ("−", "+", self.tr("Fit")), strict=True):
            source.setIconText(sign)
            tool = QToolButton()
            tool.setDefaultAction(source)
            tool.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            controls.addWidget(tool)
        for slider, name in ((self.brightness, self.tr("Brightness")), (self.contrast, self.tr("Contrast"))):
            slider.setRange(-100, 100)
            slider.setAccessibleName(name)
            slider.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            slider.valueChanged.connect(
                lambda: lightbox.adjust(self.brightness.value() / 100, self.contrast.value() / 100)
            )
            controls.addSpacing(6)
            controls.addWidget(theme.label(name, "muted"))
            controls.addWidget(slider, 1)
        self.column = QVBoxLayout(self)
        self.column.setContentsMargins(0, 8, 0, 4)
        self.column.addWidget(self.view, 1)
        self.column.addLayout(controls)

    def _reset_light(self) -> None:
        self.brightness.setValue(0)
        self.contrast.setValue(0)
