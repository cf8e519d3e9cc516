"""This module keeps what is drawn over the page as a picture, so that a repaint need not draw it again."""

from collections.abc import Callable

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPixmap
from PySide6.QtWidgets import QGraphicsView


class OverlayPicture:
    """This picture is as large as a view's viewport, and is drawn again when the view is zoomed, scrolled or resized.

    Args:
        view: The view that shows the page.
        draw: Draws in page coordinates. It is given the part of the page that is in view.
    """

    def __init__(self, view: QGraphicsView, draw: Callable[[QPainter, QRectF], None]) -> None:
        self._view = view
        self._draw = draw
        self._picture = QPixmap()
        self._drawn_for: object = None

    def forget(self) -> None:
        """Have the picture drawn again when it is next needed."""
        self._drawn_for = None

    def _update(self) -> None:
        viewport = self._view.viewport()
        to_screen = self._view.viewportTransform()
        ratio = viewport.devicePixelRatioF()
        if self._drawn_for == (to_screen, viewport.size(), ratio):
            return
        self._drawn_for = (to_screen, viewport.size(), ratio)
        self._picture = QPixmap(viewport.size() * ratio)
        self._picture.setDevicePixelRatio(ratio)
        self._picture.fill(Qt.GlobalColor.transparent)
        with QPainter(self._picture) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setTransform(to_screen)
            self._draw(painter, self._view.mapToScene(viewport.rect()).boundingRect())

    def paint(self, painter: QPainter) -> None:
        """Lay the picture over the viewport, whatever the painter's transform is."""
        self._update()
        painter.save()
        painter.resetTransform()
        painter.drawPixmap(0, 0, self._picture)
        painter.restore()
