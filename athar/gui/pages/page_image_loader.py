"""This module loads page images in the background, and draws them about as quickly whatever their size."""

import math
from dataclasses import dataclass, replace
from functools import partial

import cv2
import numpy as np
from PySide6.QtCore import QObject, QPointF, QRectF, Signal
from PySide6.QtGui import QImage, QPainter, QPolygonF

from athar.domain import Page
from athar.errors import UserError, explain
from athar.gui.jobs.background_threads import Background, Job, Lane
from athar.gui.translation import translated
from athar.workflows.project import Project
from athar.workflows.report import Report
from recognizer.array_types import Pixels
from recognizer.geometry import Points
from recognizer.messages import Message
from recognizer.page_in_grey import grey_for_reading

_SMALLEST_LEVEL = 400
"""An image is halved until its longer side has at most this many pixels."""


def polygon(points: Points) -> QPolygonF:
    """Return the points as a Qt polygon."""
    return QPolygonF([QPointF(x, y) for x, y in points])


def _can_be_halved(pixels: Pixels) -> bool:
    height, width = pixels.shape[:2]
    return bool(min(height, width) > 16 and max(height, width) > _SMALLEST_LEVEL)


class Picture:
    """This is an image pyramid: the page at full size, at half size, at a quarter, and so on."""

    def __init__(self, pixels: Pixels) -> None:
        self._levels = [pixels]
        self.grey = grey_for_reading(pixels)
        """This is the full image in grey, with dark ink on light paper, for the layout editor."""
        while _can_be_halved(self._levels[-1]):
            self._levels.append(cv2.resize(self._levels[-1], None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA))
        self._paper_shade = float(np.median(self._levels[-1]))

    def paint(self, painter: QPainter, area: QRectF, brightness: float, contrast: float) -> None:
        """Draw `area`, with the painter in page coordinates. Both adjustments run from -1 to 1."""
        transform = painter.deviceTransform()
        scale = math.hypot(transform.m11(), transform.m12())
        # Use the smallest level that has at least one pixel for each pixel of the screen.
        level = min(max(int(-math.log2(scale)), 0), len(self._levels) - 1)
        unit = 2**level
        left = max(int(area.left() / unit) - 1, 0)
        top = max(int(area.top() / unit) - 1, 0)
        right = max(int(area.right() / unit) + 2, 0)
        bottom = max(int(area.bottom() / unit) + 2, 0)
        part = self._levels[level][top:bottom, left:right]
        if not part.size:
            return
        # Contrast scales each tone's distance from the paper's shade, so faint ink darkens and the paper does not.
        tones = (np.arange(256) - self._paper_shade) * 4**contrast + self._paper_shade + 110 * brightness
        part = cv2.LUT(part, np.clip(tones, 0, 255).astype(np.uint8))
        height, width = part.shape[:2]
        image = QImage(part.data, width, height, 3 * width, QImage.Format.Format_RGB888)
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        painter.drawImage(QRectF(left * unit, top * unit, width * unit, height * unit), image)


def _cache_key(page: Page) -> Page:
    """Return the page without the fields that can change while its picture stays the same."""
    return replace(page, folio="", aside=False)


@dataclass(frozen=True)
class _Loaded:
    """This is the result of loading a page: its picture, or else the reason why it has none."""

    picture: Picture | None
    trouble: Message | None = None


def _load(project: Project, page: Page, report: Report) -> _Loaded:
    try:
        return _Loaded(Picture(project.image(page, colour=True)))
    except (UserError, OSError) as error:
        return _Loaded(None, explain(error))


class PageImageLoader(QObject):
    """This object holds the current page's picture, brightness and contrast for the page view and the line view."""

    changed = Signal()
    """This is emitted when the views have to be drawn again."""

    def __init__(self, project: Project, background: Background, parent: QObject) -> None:
        super().__init__(parent)
        self._project = project
        self._background = background
        self._loading: dict[Page, Job[_Loaded]] = {}
        self._pictures: dict[Page, Picture] = {}
        self._page: Page | None = None
        self.picture: Picture | None = None
        self.trouble = ""
        """This says, in the window's language, why the page's picture could not be loaded."""
        self._brightness = 0.0
        self._contrast = 0.0

    def show(self, page: Page, upcoming: Page | None) -> None:
        """Show this page, and load the upcoming one in advance."""
        self._page = _cache_key(page)
        wanted = [_cache_key(each) for each in (page, upcoming) if each]
        self._pictures = {each: picture for each, picture in self._pictures.items() if each in wanted}
        for each, job in list(self._loading.items()):
            if each not in wanted:
                self._background.cancel(job)
        for each in wanted:
            if each not in self._pictures and each not in self._loading:
                work = partial(_load, self._project, each)
                stopped = partial(self._loading.pop, each)
                job = Job(Lane.PAGE_IMAGES, self, work, partial(self._keep_loaded, each), stopped, expendable=True)
                start = self._background.start if each == self._page else self._background.start_after_drawing
                self._loading[each] = start(job)
        self.picture = self._pictures.get(self._page)
        self.trouble = ""
        self.changed.emit()

    def _keep_loaded(self, page: Page, loaded: _Loaded) -> None:
        del self._loading[page]
        if loaded.picture:
            self._pictures[page] = loaded.picture
        if page == self._page:
            self.picture = loaded.picture
            self.trouble = translated(loaded.trouble) if loaded.trouble else ""
            self.changed.emit()

    def adjust(self, brightness: float, contrast: float) -> None:
        """Set the brightness and the contrast, each from -1 to 1. At 0 the page is shown as photographed."""
        self._brightness = brightness
        self._contrast = contrast
        self.changed.emit()

    def paint(self, painter: QPainter, area: QRectF) -> None:
        """Draw an area of the current page, if its picture is loaded. The painter is in page coordinates."""
        if self.picture:
            self.picture.paint(painter, area, self._brightness, self._contrast)
