"""Page images for the screen: loaded in the background, and drawn at a cost that ignores their size."""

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
from athar.workflows.project import Project
from athar.workflows.report import Report
from recognizer.array_types import Pixels
from recognizer.geometry import Points
from recognizer.negative_images import positive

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


@dataclass(frozen=True)
class _Loaded:
    picture: Picture | None
    trouble: str = ""


def _load(project: Project, page: Page, report: Report) -> _Loaded:
    try:
        return _Loaded(Picture(project.image(page, colour=True)))
    except (UserError, OSError) as error:
        return _Loaded(None, explain(error))


class PageImageLoader(QObject):
    """The current page's picture and how it is lit, shared by the page view and the line view."""

    changed = Signal()

    def __init__(self, project: Project, background: Background, parent: QObject) -> None:
        super().__init__(parent)
        self._project = project
        self._background = background
        self._loading: dict[Page, Job[_Loaded]] = {}
        self._pictures: dict[Page, Picture] = {}
        self._page: Page | None = None
        self.picture: Picture | None = None
        self.trouble = ""
        """Why the page has no picture."""
        self._brightness = 0.0
        self._contrast = 0.0

    def show(self, page: Page, upcoming: Page | None) -> None:
        """Show this page, and load the upcoming one in advance."""
        self._page = _as_pictured(page)
        wanted = [_as_pictured(each) for each in (page, upcoming) if each]
        self._pictures = {each: picture for each, picture in self._pictures.items() if each in wanted}
        for each, job in list(self._loading.items()):
            if each not in wanted:
                self._background.cancel(job)
        for each in wanted:
            if each not in self._pictures and each not in self._loading:
                work = partial(_load, self._project, each)
                stopped = partial(self._loading.pop, each)
                job = Job(Lane.PICTURES, self, work, partial(self._take, each), stopped, expendable=True)
                self._loading[each] = self._background.start(job)
        self.picture = self._pictures.get(self._page)
        self.trouble = ""
        self.changed.emit()

    def _take(self, page: Page, loaded: _Loaded) -> None:
        del self._loading[page]
        if loaded.picture:
            self._pictures[page] = loaded.picture
        if page == self._page:
            self.picture = loaded.picture
            self.trouble = loaded.trouble
            self.changed.emit()

    def adjust(self, brightness: float, contrast: float) -> None:
        self._brightness, self._contrast = brightness, contrast
        self.changed.emit()

    def paint(self, painter: QPainter, area: QRectF) -> None:
        if self.picture:
            self.picture.paint(painter, area, self._brightness, self._contrast)
