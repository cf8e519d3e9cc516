"""This module shows the ink of the line under review, turned upright and enlarged."""

import math

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPainterPath, QPaintEvent, QTransform
from PySide6.QtWidgets import QWidget

from athar.domain import LineRecord
from athar.gui import theme
from athar.gui.pages.page_image_loader import PageImageLoader, polygon
from athar.gui.pages.page_view import WORD_HIGHLIGHT, outline_pen
from athar.gui.project.project_state import ProjectState
from recognizer.geometry import Points


class LineView(QWidget):
    """This widget draws the current line's part of the page image, or says why it cannot."""

    clicked = Signal(QPointF)
    """This gives the point that was clicked, in page coordinates."""

    def __init__(self, project_state: ProjectState, image_loader: PageImageLoader) -> None:
        super().__init__()
        self._project_state = project_state
        self._image_loader = image_loader
        self._word_outline: Points = ()
        self._to_screen = QTransform()
        self.setFixedHeight(150 if self.screen().availableSize().height() >= 850 else 100)
        self.setAccessibleName(self.tr("The line's ink"))
        image_loader.changed.connect(self.update)
        project_state.line_changed.connect(self.update)

    def highlight_word(self, outline: Points) -> None:
        """Highlight the word that has this outline on the page. An empty outline highlights nothing."""
        self._word_outline = outline
        self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        to_page, _ = self._to_screen.inverted()
        self.clicked.emit(to_page.map(event.position()))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme.colours().base))
            record = self._project_state.line
            trouble = self._image_loader.trouble
            if record and not record.line.polygon:
                trouble = self.tr("This line came without an outline, so its ink cannot be shown.")
            if record and not trouble:
                self._paint_line(painter, record)
            else:
                painter.setPen(QColor(theme.colours().muted))
                painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap, trouble)

    def _fitting_transform(self, record: LineRecord) -> QTransform:
        """Return the transform from the page that turns the line upright and fits it against the right edge."""
        upright = QTransform().rotate(-math.degrees(record.angles[0]))
        box = upright.map(polygon(record.line.polygon)).boundingRect()
        scale = min((self.width() - 24) / max(box.width(), 1), (self.height() - 16) / max(box.height(), 1))
        placed = QTransform().translate(self.width() - 12, self.height() / 2).scale(scale, scale)
        return upright * placed.translate(-box.right(), -box.center().y())

    def _paint_line(self, painter: QPainter, record: LineRecord) -> None:
        self._to_screen = self._fitting_transform(record)
        painter.setTransform(self._to_screen)
        to_page, _ = self._to_screen.inverted()
        visible = to_page.mapRect(QRectF(self.rect()))
        self._image_loader.paint(painter, visible)
        # The surroundings are faded and not hidden, because a dot or a tail often lies outside the outline.
        surroundings = QPainterPath()
        surroundings.addRect(visible)
        surroundings.addPolygon(polygon(record.line.polygon))
        translucent = QColor(theme.colours().base)
        translucent.setAlpha(120)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.fillPath(surroundings, translucent)
        painter.setPen(outline_pen(QColor(theme.LIGHT.doubtful), 1))
        painter.setBrush(WORD_HIGHLIGHT)
        painter.drawPolygon(polygon(self._word_outline))
