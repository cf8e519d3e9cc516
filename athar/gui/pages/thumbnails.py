"""This module loads small pictures of pages in the background, and draws the parts of a row that shows one."""

from collections import OrderedDict
from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import QObject, QRect, QSize, Qt, Signal
from PySide6.QtGui import QColor, QImage, QPainter
from PySide6.QtWidgets import QApplication, QStyle

from athar.domain import Page
from athar.errors import UserError
from athar.gui import theme
from athar.gui.icons import icon
from athar.gui.jobs.background_threads import Background, Job, Lane
from athar.workflows.project import Project
from athar.workflows.report import Report
from recognizer.array_types import Pixels

MOST_KEPT = 300
"""This many thumbnails stay in memory. Each takes about 40 kB on a screen with doubled pixels."""


def as_image(pixels: Pixels) -> QImage:
    """Return a Qt image that has its own copy of these RGB pixels."""
    height, width = pixels.shape[:2]
    packed = np.ascontiguousarray(pixels)
    return QImage(packed.data, width, height, 3 * width, QImage.Format.Format_RGB888).copy()


def paint_thumbnail(painter: QPainter, area: QRect, image: QImage | None, stand_in: str) -> None:
    """Draw the image in the middle of the area or, if there is none, the icon that `stand_in` names."""
    size = QSize(22, 22) if image is None else image.size().scaled(area.size(), Qt.AspectRatioMode.KeepAspectRatio)
    target = QStyle.alignedRect(Qt.LayoutDirection.LeftToRight, Qt.AlignmentFlag.AlignCenter, size, area)
    if image is None:
        painter.fillRect(area, QColor(theme.colours().hover))
        icon(stand_in, "muted").paint(painter, target)
    else:
        painter.fillRect(target.adjusted(-1, -1, 1, 1), QColor(theme.colours().border))
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        painter.drawImage(target, image)


def paint_text(
    painter: QPainter,
    area: QRect,
    text: str,
    colour: str,
    side: Qt.AlignmentFlag = Qt.AlignmentFlag.AlignLeading,
    elide: Qt.TextElideMode = Qt.TextElideMode.ElideRight,
) -> None:
    """Draw one row of text at a side of the area, shortened to fit it."""
    alignment = QStyle.visualAlignment(QApplication.layoutDirection(), side) | Qt.AlignmentFlag.AlignVCenter
    painter.setPen(QColor(colour))
    painter.drawText(area, alignment, painter.fontMetrics().elidedText(text, elide, area.width()))


def paint_progress_bar(painter: QPainter, area: QRect, share: float) -> None:
    """Draw a thin bar along the bottom of the area, with this share of it filled."""
    colours = theme.colours()
    bar = QRect(area.left(), area.bottom() - 2, area.width(), 3)
    filled = QRect(bar.left(), bar.top(), round(share * bar.width()), bar.height())
    painter.fillRect(bar, QColor(colours.rule))
    painter.fillRect(QStyle.visualRect(QApplication.layoutDirection(), bar, filled), QColor(colours.approved))


def _key(page: Page) -> tuple[str, str | None, int, int, int]:
    """Return those facts about a page that decide how its picture looks."""
    return page.id, page.image, page.turns, page.width, page.height


def _load(project: Project, page: Page, side: int, report: Report) -> QImage | None:
    try:
        return as_image(project.thumbnail(page, side))
    except (UserError, OSError):
        # The row is shown without a picture. The page says why when it is opened.
        return None


class ThumbnailLoader(QObject):
    """This object loads one thumbnail at a time, always of a page that is in view when its turn comes."""

    arrived = Signal(str)
    """This gives the id of a page whose thumbnail has been loaded."""

    def __init__(
        self, project: Project, background: Background, in_view: Callable[[], list[Page]], side: int, parent: QObject
    ) -> None:
        super().__init__(parent)
        self._project = project
        self._background = background
        self._in_view = in_view
        self._side = side
        self._is_loading = False
        self.images: OrderedDict[object, QImage | None] = OrderedDict()
        """A page has None here if its image cannot be read. The page that was shown longest ago comes first."""

    def image(self, page: Page) -> QImage | None:
        """Return the page's thumbnail. If it has not been loaded, return None and start loading those in view."""
        key = _key(page)
        if key not in self.images:
            self._load_next(self._background.start_after_drawing)
            return None
        self.images.move_to_end(key)
        return self.images[key]

    def _load_next(self, start: Callable[[Job[QImage | None]], object]) -> None:
        if self._is_loading:
            return
        page = next((page for page in self._in_view() if _key(page) not in self.images), None)
        if page is None:
            return
        self._is_loading = True
        work = partial(_load, self._project, page, self._side)

        def stopped() -> None:
            # No job follows a cancelled one, since the project may be closing. One that has failed is not tried again.
            self._is_loading = False
            if not job.report.cancelled:
                self._keep(page, None)

        job = Job(Lane.THUMBNAILS, self, work, partial(self._keep, page), stopped, expendable=True, quiet=True)
        start(job)

    def _keep(self, page: Page, image: QImage | None) -> None:
        self._is_loading = False
        self.images[_key(page)] = image
        while len(self.images) > MOST_KEPT:
            self.images.popitem(last=False)
        self.arrived.emit(page.id)
        self._load_next(self._background.start)
