"""Page images for the screen: loaded in the background, and drawn at a cost that ignores their size."""

import math
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace

import cv2
import numpy as np
from PySide6.QtCore import QObject, QPointF, QRectF, Signal
from PySide6.QtGui import QImage, QPainter, QPolygonF

from athar.domain import Page
from athar.errors import UserError, explain
from athar.workflows.project import Project
from recognizer.arrays import Pixels
from recognizer.geometry import Points
from recognizer.polarity import positive

_SMALLEST = 400


def polygon(points: Points) -> QPolygonF:
    return QPolygonF([QPointF(x, y) for x, y in points])


class Picture:
    """The image at full size, and halved again and again."""

    def __init__(self, pixels: Pixels) -> None:
        self._levels = [pixels]
        self.grey = positive(cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY))
        while min(self._levels[-1].shape[:2]) > 16 and max(self._levels[-1].shape) > _SMALLEST:
            self._levels.append(cv2.resize(self._levels[-1], None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA))
        self._paper = float(np.median(self._levels[-1]))

    def paint(self, painter: QPainter, area: QRectF, brightness: float, contrast: float) -> None:
        """Draw `area`, with the painter in page coordinates. Both adjustments run from -1 to 1."""
        transform = painter.deviceTransform()
        scale = math.hypot(transform.m11(), transform.m12())
        level = min(max(int(-math.log2(scale)), 0), len(self._levels) - 1)
        unit = 2**level
        left, top = max(int(area.left() / unit) - 1, 0), max(int(area.top() / unit) - 1, 0)
        right, bottom = max(int(area.right() / unit) + 2, 0), max(int(area.bottom() / unit) + 2, 0)
        part = self._levels[level][top:bottom, left:right]
        if not part.size:
            return
        # Contrast turns about the paper's own shade, so that faint ink darkens and the paper stays.
        tones = (np.arange(256) - self._paper) * 4**contrast + self._paper + 110 * brightness
        part = cv2.LUT(part, np.clip(tones, 0, 255).astype(np.uint8))
        height, width = part.shape[:2]
        image = QImage(part.data, width, height, 3 * width, QImage.Format.Format_RGB888)
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        painter.drawImage(QRectF(left * unit, top * unit, width * unit, height * unit), image)


def _as_pictured(page: Page) -> Page:
    """Without what can change while the picture stays the same."""
    return replace(page, folio="", aside=False)


class Lightbox(QObject):
    """The current page's picture and how it is lit, shared by the page view and the line view."""

    changed = Signal()
    _loaded = Signal()

    def __init__(self, project: Project, parent: QObject) -> None:
        super().__init__(parent)
        self._project = project
        self._loader = ThreadPoolExecutor(1)
        self._pictures: dict[Page, Future[Picture]] = {}
        self._page: Page | None = None
        self.picture: Picture | None = None
        self.trouble = ""
        """Why the page has no picture."""
        self._brightness = self._contrast = 0.0
        self._loaded.connect(self._take)

    def show(self, page: Page, upcoming: Page | None) -> None:
        self._page, self.picture, self.trouble = _as_pictured(page), None, ""
        wanted = [_as_pictured(each) for each in (page, upcoming) if each]
        for each, future in list(self._pictures.items()):
            if each not in wanted or (future.done() and future.exception()):
                self._pictures.pop(each).cancel()
        for each in wanted:
            if each not in self._pictures:
                self._pictures[each] = self._loader.submit(self._load, each)
                self._pictures[each].add_done_callback(self._announce)
        self._take()

    def _load(self, page: Page) -> Picture:
        return Picture(self._project.image(page, colour=True))

    def _announce(self, future: Future[Picture]) -> None:
        # The window may have gone while the image was being decoded.
        with suppress(RuntimeError):
            if not future.cancelled():
                self._loaded.emit()

    def _take(self) -> None:
        if self._page in self._pictures and self._pictures[self._page].done():
            try:
                self.picture = self._pictures[self._page].result()
            except (UserError, OSError) as error:
                self.trouble = explain(error)
        self.changed.emit()

    def adjust(self, brightness: float, contrast: float) -> None:
        self._brightness, self._contrast = brightness, contrast
        self.changed.emit()

    def paint(self, painter: QPainter, area: QRectF) -> None:
        if self.picture:
            self.picture.paint(painter, area, self._brightness, self._contrast)

    def close(self) -> None:
        self._loader.shutdown(cancel_futures=True)
        self._pictures.clear()
