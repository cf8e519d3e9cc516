"""This module cuts lines out of the page image, upright and at a common scale, and says where their words begin."""

import math
import statistics
from dataclasses import dataclass, field

from PySide6.QtCore import QObject, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPixmap, QTransform

from athar.domain import LineRecord, Region
from athar.domain.word_boxes import word_frames
from athar.domain.word_correspondence import Span
from athar.gui import theme
from athar.gui.pages.page_image_loader import PageImageLoader, polygon
from athar.gui.project.project_state import ProjectState
from recognizer.direction import Direction
from recognizer.text import unvowelled

MARGIN = 12
"""This many pixels are left at each end of a line."""
# A line is not shrunk below this height to make it fit. It runs on beyond the view instead.
_LEAST_INK_HEIGHT = 22
# An outline may be this many times as high as the view, since the corners of a tall one seldom hold its own ink.
_MOST_OVERHANG = 1.1
_SMALLEST_FONT = 16
_LARGEST_FONT = 38
# A character of the text, with the room that it needs to stand under its ink, is this wide for each pixel of the font.
_CHARACTER_WIDTH = 0.41
# The tallest letters of the font need a row this many times as high as its size.
_ROW_HEIGHTS = 1.75
_MOST_PIXMAPS = 16
# A panel that is wider than this many times its height shows its lines no larger, or their neighbours would not fit.
_WIDEST_SHAPE = 1.16
BASELINE = 0.58
"""A row of text has its baseline this share of its height below its top."""


def row_height(font_size: int) -> int:
    """Return the height of a row of text in this size, after the user's own scaling."""
    return round(_ROW_HEIGHTS * font_size * theme.face.percent / 100) + 6


@dataclass(frozen=True)
class Strip:
    """A strip says how one line's ink is placed in a view.

    A distance is measured in pixels from the edge at which reading starts, which is the right one for Arabic.
    """

    line_id: str
    direction: Direction
    angle: float
    scale: float
    start: float
    """The line begins at this position along its own axis, in the page's pixels."""
    middle: float
    """The line's middle lies at this position across its axis."""
    length: int
    """This is the strip's width, which is the view's unless the line is too long for that."""
    height: int
    font_size: int = field(compare=False)
    """This size includes the user's own scaling."""

    def distance(self, along: float) -> float:
        """Return how far into the strip a position along the line's axis lies."""
        travelled = self.start - along if self.direction is Direction.RTL else along - self.start
        return MARGIN + self.scale * travelled

    def transform(self) -> QTransform:
        """Return the transform from the page to the strip's picture."""
        edge = self.length - MARGIN if self.direction is Direction.RTL else MARGIN
        placed = QTransform().translate(edge, self.height / 2).scale(self.scale, self.scale)
        return QTransform().rotate(-math.degrees(self.angle)) * placed.translate(-self.start, -self.middle)

    def word_extents(self, record: LineRecord, text: str) -> list[Span]:
        """Return the distances at which the ink of each word of the text begins and ends. An unread line has none."""
        reading = record.reading
        if reading is None or not reading.visual or not record.line.polygon:
            return []
        track = reading.track
        extents = []
        for frames in word_frames(reading, text):
            first, last = sorted(round(self.distance(track.start + frame * track.step)) for frame in frames)
            extents.append((first, last))
        return extents


class InkStrips(QObject):
    """This object makes the strips of the current page's lines, and keeps the latest of their pictures."""

    changed = Signal()
    """The pictures have to be drawn again."""
    resized = Signal()
    """`ink_height` or `largest_font` has changed."""

    def __init__(self, project_state: ProjectState, image_loader: PageImageLoader, parent: QObject) -> None:
        super().__init__(parent)
        self._project_state = project_state
        self.image_loader = image_loader
        self.ink_height = 64
        """This is the height of the current line's ink. It depends on the panel alone, so no line makes others move."""
        self.largest_font = _SMALLEST_FONT
        """This is the largest size of the current line's text, before the user's own scaling."""
        self._boxes: dict[tuple[str, float], QRectF] = {}
        self._usual_widths: dict[Region, float] = {}
        self._pixmaps: dict[tuple[Strip, float, str], QPixmap] = {}
        image_loader.changed.connect(self._forget)
        project_state.page_changed.connect(self._forget)

    def fit_panel(self, size: QSize) -> None:
        """Choose the sizes of ink and text for a review panel of this size."""
        width = min(size.width(), round(_WIDEST_SHAPE * size.height()))
        self.ink_height = min(max(width // 8, 64), 140) * max(theme.face.percent, 100) // 100
        self.largest_font = min(max(width // 24, _SMALLEST_FONT), _LARGEST_FONT)
        self.resized.emit()

    def _forget(self) -> None:
        self._boxes.clear()
        self._usual_widths.clear()
        self._pixmaps.clear()
        self.changed.emit()

    def _box(self, record: LineRecord) -> QRectF:
        """Return the box around the line once it is turned upright."""
        angle = record.angles[0] if record.line.polygon else 0.0
        key = (record.line.id, angle)
        if key not in self._boxes:
            upright = QTransform().rotate(-math.degrees(angle))
            self._boxes[key] = upright.map(polygon(record.line.polygon)).boundingRect()
        return self._boxes[key]

    def _usual_width(self, region: Region) -> float:
        """Return the usual width of the page's lines in a region, so that a short line is not blown up."""
        if region not in self._usual_widths:
            lines = [record for record in self._project_state.lines if record.line.region is region]
            self._usual_widths[region] = statistics.median([self._box(record).width() for record in lines] or [0])
        return self._usual_widths[region]

    def strip(self, record: LineRecord, view: QSize, largest: int, *, may_run_on: bool = False) -> Strip:
        """Return the line's strip for a view of this size, with a font size of at most `largest`.

        With `may_run_on`, a line that would be too small to read makes a strip that is longer than the view.
        """
        box = self._box(record)
        width = max(box.width(), 1)
        height = max(box.height(), 1)
        room = view.width() - 2 * MARGIN
        highest_scale = _MOST_OVERHANG * view.height() / height
        scale = min(room / max(width, self._usual_width(record.line.region)), highest_scale)
        characters = len(unvowelled(record.reading.visual)) if record.reading else 0
        text_width = _CHARACTER_WIDTH * characters
        enlargement = theme.face.percent / 100
        smallest = round(_SMALLEST_FONT * enlargement)
        font_size = round(largest * enlargement)
        length = view.width()
        if may_run_on:
            # A user who has asked for larger text gets larger ink with it, although the line then has to slide.
            wanted_scales = (scale * max(enlargement, 1), _LEAST_INK_HEIGHT / height, smallest * text_width / width)
            scale = min(max(wanted_scales), highest_scale)
            length = max(length, round(scale * width) + 2 * MARGIN)
        if characters and record.line.polygon:
            fitting = int(scale * width / text_width * min(enlargement, 1))
            font_size = min(max(fitting, smallest), font_size)
        direction = record.direction
        return Strip(
            line_id=record.line.id,
            direction=direction,
            angle=record.angles[0] if record.line.polygon else 0.0,
            scale=scale,
            start=box.right() if direction is Direction.RTL else box.left(),
            middle=box.center().y(),
            length=length,
            height=view.height(),
            font_size=font_size,
        )

    def picture(self, record: LineRecord, strip: Strip, pixel_ratio: float) -> QPixmap:
        """Return the picture of a strip, for a screen that has `pixel_ratio` real pixels to each logical one."""
        key = (strip, pixel_ratio, theme.colours().base)
        if key not in self._pixmaps:
            if len(self._pixmaps) >= _MOST_PIXMAPS:
                del self._pixmaps[next(iter(self._pixmaps))]
            self._pixmaps[key] = self._painted(record, strip, pixel_ratio)
        return self._pixmaps[key]

    def _painted(self, record: LineRecord, strip: Strip, pixel_ratio: float) -> QPixmap:
        pixmap = QPixmap(round(strip.length * pixel_ratio), round(strip.height * pixel_ratio))
        pixmap.setDevicePixelRatio(pixel_ratio)
        pixmap.fill(QColor(theme.colours().base))
        page = self._project_state.page
        if page is None or not record.line.polygon:
            return pixmap
        to_page, _ = strip.transform().inverted()
        visible = to_page.mapRect(QRectF(0, 0, strip.length, strip.height))
        # The surroundings are faded and not hidden, because a dot or a tail often lies outside the outline.
        surroundings = QPainterPath()
        surroundings.setFillRule(Qt.FillRule.OddEvenFill)
        surroundings.addRect(visible)
        surroundings.addPolygon(polygon(record.line.polygon))
        translucent = QColor(theme.LIGHT.window)
        translucent.setAlpha(100)
        with QPainter(pixmap) as painter:
            painter.setTransform(strip.transform())
            painter.setClipRect(0, 0, page.width, page.height)
            self.image_loader.paint(painter, visible)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.fillPath(surroundings, translucent)
        return pixmap
