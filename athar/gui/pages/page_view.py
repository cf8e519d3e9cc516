"""This module shows the page with its lines. The scholar can zoom, pan, and click a line to review it."""

from typing import Protocol

import numpy as np
from PySide6.QtCore import QEvent, QPoint, QPointF, QRect, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPen, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QGraphicsScene, QGraphicsView, QHBoxLayout, QSlider, QVBoxLayout, QWidget

from athar.domain import Status
from athar.gui import theme
from athar.gui.actions_with_shortcuts import action, tool_button
from athar.gui.icons import IconLabel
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
WORD_HIGHLIGHT = QColor(255, 190, 30, 70)
_ZOOM_STEP = 1.25


def outline_pen(colour: QColor, width: float, style: Qt.PenStyle = Qt.PenStyle.SolidLine) -> QPen:
    """Return a pen whose width is in screen pixels, whatever the zoom."""
    pen = QPen(colour, width, style)
    pen.setCosmetic(True)
    return pen


class Tool(Protocol):
    """A tool takes over the mouse on the page, and draws over the page. Points are in page coordinates."""

    def press(self, point: QPointF, modifiers: Qt.KeyboardModifier) -> None:
        """Begin a click or a drag with the left button. The other buttons pan the page."""

    def hover(self, point: QPointF) -> None:
        """Follow the mouse, whether or not a button is down."""

    def release(self, point: QPointF, *, dragged: bool) -> None:
        """Finish a click or a drag."""

    def paint(self, painter: QPainter) -> None:
        """Draw over the page, instead of the view's own outlines."""


class PageView(QGraphicsView):
    """This view draws the page's image, and outlines each line in the style of its status."""

    line_clicked = Signal(int)
    """This gives the line's index on the page."""

    def __init__(self, project_state: ProjectState, image_loader: PageImageLoader) -> None:
        super().__init__()
        self._project_state = project_state
        self._image_loader = image_loader
        self._word_outline: Points = ()
        self._fitted = True
        self._pressed_at = QPoint()
        self._tool: Tool | None = None
        self._panned_from: QPoint | None = None
        self.setMouseTracking(True)
        self.setScene(QGraphicsScene(self))
        self.setDragMode(QGraphicsView.DragMode.ScrollHandDrag)
        self.setViewportUpdateMode(QGraphicsView.ViewportUpdateMode.FullViewportUpdate)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setAcceptDrops(False)
        self.setAccessibleName(self.tr("Page image"))
        self.setFrameShape(QGraphicsView.Shape.NoFrame)
        image_loader.changed.connect(self._redraw_picture)
        project_state.page_changed.connect(self._show_page)
        project_state.line_changed.connect(self._follow_line)
        project_state.progress_changed.connect(self.viewport().update)

    def set_tool(self, tool: Tool | None) -> None:
        """Hand the left button and the drawing of outlines to a tool, or take them back."""
        self._tool = tool
        self.setDragMode(QGraphicsView.DragMode.NoDrag if tool else QGraphicsView.DragMode.ScrollHandDrag)
        self.viewport().update()

    def _redraw_picture(self) -> None:
        self.resetCachedContent()
        self.viewport().update()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() in (QEvent.Type.PaletteChange, QEvent.Type.StyleChange):
            self._redraw_picture()

    def _show_page(self) -> None:
        page = self._project_state.page
        if page:
            self.setSceneRect(0, 0, page.width, page.height)
            if self._fitted:
                self.fit()

    def _follow_line(self) -> None:
        record = self._project_state.line
        if record and record.line.polygon and not self._fitted:
            area = polygon(record.line.polygon).boundingRect()
            shown = self.mapToScene(self.viewport().rect()).boundingRect()
            # If the line is wider than the view, show its right end, where Arabic begins.
            area.setLeft(max(area.left(), area.right() - 0.9 * shown.width()))
            self.ensureVisible(area, 10, 60)
        self.viewport().update()

    def highlight_word(self, outline: Points) -> None:
        """Highlight the word that has this outline on the page. An empty outline highlights nothing."""
        self._word_outline = outline
        self.viewport().update()

    def _scale_that_fits(self) -> float:
        viewport = self.maximumViewportSize()
        page = self.sceneRect()
        for_width = (viewport.width() - 8) / max(page.width(), 1)
        for_height = (viewport.height() - 8) / max(page.height(), 1)
        return max(min(for_width, for_height), 1e-3)

    def fit(self) -> None:
        """Show the whole page, and go on doing so when the view is resized or another page is opened."""
        self._fitted = True
        # A page that cannot scroll is kept as it was drawn, since going to another line changes only the outlines.
        self.setCacheMode(QGraphicsView.CacheModeFlag.CacheBackground)
        self.resetTransform()
        self.scale(self._scale_that_fits(), self._scale_that_fits())

    def zoom(
        self, factor: float, anchor: QGraphicsView.ViewportAnchor = QGraphicsView.ViewportAnchor.AnchorViewCenter
    ) -> None:
        """Zoom by a factor, but not beyond the largest zoom. The page never gets smaller than fits the view."""
        new_scale = self.transform().m11() * factor
        smallest = self._scale_that_fits()
        largest = max(8, 4 * smallest)
        if new_scale <= smallest:
            self.fit()
        elif new_scale <= largest:
            self._fitted = False
            self.setCacheMode(QGraphicsView.CacheModeFlag.CacheNone)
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
        """Return the index of the line at a point of the page. Where outlines overlap, return the nearest line's."""
        lines = self._project_state.lines
        shapes = [polygon(record.line.polygon) for record in lines]
        hits = [index for index, shape in enumerate(shapes) if shape.containsPoint(point, Qt.FillRule.WindingFill)]
        place = np.array(point.toTuple())
        return min(hits, key=lambda index: band_of(lines[index]).distance_to(place), default=None)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        place = event.position().toPoint()
        if self._tool and event.button() is not Qt.MouseButton.LeftButton:
            self._panned_from = place
            return
        self._pressed_at = place
        if self._tool:
            self._tool.press(self.mapToScene(place), event.modifiers())
        else:
            super().mousePressEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        place = event.position().toPoint()
        if self._panned_from is not None:
            by = place - self._panned_from
            self._panned_from = place
            sideways = self.horizontalScrollBar()
            sideways.setValue(sideways.value() + (by.x() if self.isRightToLeft() else -by.x()))
            self.verticalScrollBar().setValue(self.verticalScrollBar().value() - by.y())
        if self._tool:
            self._tool.hover(self.mapToScene(place))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        place = event.position().toPoint()
        dragged = (place - self._pressed_at).manhattanLength() > 4
        self._panned_from = None
        if self._tool:
            if event.button() is Qt.MouseButton.LeftButton:
                self._tool.release(self.mapToScene(place), dragged=dragged)
            return
        super().mouseReleaseEvent(event)
        if dragged:
            return
        index = self.line_at(self.mapToScene(self._pressed_at))
        if index is not None:
            self.line_clicked.emit(index)

    def drawBackground(self, painter: QPainter, rect: QRectF | QRect) -> None:
        painter.fillRect(rect, QColor(theme.colours().hover))
        if self._project_state.page:
            painter.fillRect(self.sceneRect(), QColor(theme.LIGHT.base))
            self._image_loader.paint(painter, QRectF(rect))

    def drawForeground(self, painter: QPainter, rect: QRectF | QRect) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if self._tool:
            self._tool.paint(painter)
            return
        # The outlines take the light theme's colours, because paper is light in either theme.
        for record in self._project_state.lines:
            status = theme.shown_status(record)
            painter.setPen(outline_pen(theme.LIGHT.of(status), 1, _STROKES[status]))
            painter.drawPolygon(polygon(record.line.polygon))
        current = self._project_state.line
        if current:
            painter.setPen(outline_pen(QColor(theme.LIGHT.accent), 2.5))
            painter.drawPolygon(polygon(current.line.polygon))
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(WORD_HIGHLIGHT)
            painter.drawPolygon(polygon(self._word_outline))


class PagePanel(QWidget):
    """This panel has the page view and, below it, the controls for zoom, brightness and contrast."""

    def __init__(self, project_state: ProjectState, image_loader: PageImageLoader) -> None:
        super().__init__()
        self.view = PageView(project_state, image_loader)
        self.brightness = QSlider(Qt.Orientation.Horizontal)
        self.contrast = QSlider(Qt.Orientation.Horizontal)
        zooming = [
            action(self, self.tr("Zoom &out"), lambda: self.view.zoom(1 / _ZOOM_STEP), "Ctrl+-"),
            action(self, self.tr("Zoom &in"), lambda: self.view.zoom(_ZOOM_STEP), "Ctrl++", "Ctrl+="),
            action(self, self.tr("&Fit the page"), self.view.fit, "Ctrl+0"),
        ]
        action(self, self.tr("Less contrast"), lambda: self.contrast.setValue(self.contrast.value() - 20), "Shift+F7")
        action(self, self.tr("More contrast"), lambda: self.contrast.setValue(self.contrast.value() + 20), "F7")
        action(self, self.tr("Darker"), lambda: self.brightness.setValue(self.brightness.value() - 15), "Shift+F8")
        action(self, self.tr("Brighter"), lambda: self.brightness.setValue(self.brightness.value() + 15), "F8")
        action(self, self.tr("Light as photographed"), self._reset_sliders, "F9")
        controls = QHBoxLayout()
        controls.setContentsMargins(4, 0, 8, 0)
        controls.setSpacing(2)
        for source, icon_name in zip(zooming, ("zoom-out", "zoom-in", "maximize"), strict=True):
            controls.addWidget(tool_button(source, icon_name))
        controls.addStretch()
        sliders = ((self.brightness, self.tr("Brightness"), "sun"), (self.contrast, self.tr("Contrast"), "contrast"))
        for slider, name, icon_name in sliders:
            slider.setMaximumWidth(120)
            slider.setToolTip(name)
            slider.setRange(-100, 100)
            slider.setAccessibleName(name)
            slider.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            slider.valueChanged.connect(
                lambda: image_loader.adjust(self.brightness.value() / 100, self.contrast.value() / 100)
            )
            controls.addSpacing(6)
            controls.addWidget(IconLabel(icon_name, side=16))
            controls.addSpacing(2)
            controls.addWidget(slider, 1)
        self.column = QVBoxLayout(self)
        self.column.setContentsMargins(0, 0, 0, 4)
        self.column.setSpacing(4)
        self.column.addWidget(self.view, 1)
        self.column.addLayout(controls)

    def _reset_sliders(self) -> None:
        self.brightness.setValue(0)
        self.contrast.setValue(0)
