"""The line under review, upright and large."""

import math

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPainterPath, QPaintEvent, QTransform
from PySide6.QtWidgets import QWidget

from athar.gui import theme
from athar.gui.pages.page_image_loader import PageImageLoader, polygon
from athar.gui.pages.page_view import WORD_LIGHT, outline_pen
from athar.gui.project.project_state import ProjectState
from athar.gui.translation import translated
from recognizer.geometry import Points


class LineView(QWidget):
    clicked = Signal(QPointF)
    """In page coordinates."""

    def __init__(self, project_state: ProjectState, lightbox: PageImageLoader) -> None:
        super().__init__()
        self._project_state, self._lightbox = project_state, lightbox
        self._word: Points = ()
        self._to_screen = QTransform()
        self.setFixedHeight(150 if self.screen().availableSize().height() >= 850 else 100)
        self.setAccessibleName(self.tr("The line's ink"))
        lightbox.changed.connect(self.update)
        project_state.line_changed.connect(self.update)

    def light_word(self, outline: Points) -> None:
        self._word = outline
        self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.clicked.emit(self._to_screen.inverted()[0].map(event.position()))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme.colours().base))
            record = self._project_state.line
            trouble = translated(self._lightbox.trouble)
            if record and not record.line.polygon:
                trouble = self.tr("This line came without an outline, so its ink cannot be shown.")
            if trouble or not record:
                painter.setPen(QColor(theme.colours().muted))
                painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap, trouble)
                return
            line = record.line
            angle = record.angles[0]
            upright = QTransform().rotate(-math.degrees(angle))
            shape = polygon(line.polygon)
            box = upright.map(shape).boundingRect()
            scale = min((self.width() - 24) / max(box.width(), 1), (self.height() - 16) / max(box.height(), 1))
            placed = QTransform().translate(self.width() - 12, self.height() / 2).scale(scale, scale)
            self._to_screen = upright * placed.translate(-box.right(), -box.center().y())
            painter.setTransform(self._to_screen)
            visible = self._to_screen.inverted()[0].mapRect(QRectF(self.rect()))
            self._lightbox.paint(painter, visible)
            # The neighbours stay faintly in view: a dot or a tail often lies outside the outline.
            around = QPainterPath()
            around.addRect(visible)
            around.addPolygon(shape)
            veil = QColor(theme.colours().base)
            veil.setAlpha(120)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.fillPath(around, veil)
            painter.setPen(outline_pen(QColor(theme.LIGHT.doubtful), 1))
            painter.setBrush(WORD_LIGHT)
            painter.drawPolygon(polygon(self._word))
