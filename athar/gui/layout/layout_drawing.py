"""This module draws a page's regions, lines and reading order over its image, and keeps off the writing."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import pairwise

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPen, QPolygonF

from athar.domain import Region
from athar.domain.regions.page_regions import PageRegion
from athar.gui.layout.label_places import FreeRoom, line_ends
from athar.gui.layout.selection import Selection
from athar.gui.pages.overlay_picture import OverlayPicture
from athar.gui.pages.page_image_loader import PageImageLoader, polygon
from athar.gui.pages.page_view import PageView, outline_pen
from athar.gui.project.project_state import ProjectState
from recognizer.geometry import bounds

# Each kind of region has a colour and a pattern of dashes and gaps.
_LOOKS: dict[Region, tuple[str, list[float]]] = {
    Region.BODY: ("#1658c4", []),
    Region.MARGIN: ("#0b7a3e", [4, 2]),
    Region.HEADER: ("#7b3fb0", [7, 2, 1, 2]),
    Region.FOOTNOTES: ("#8a5a00", [7, 2, 1, 2, 1, 2]),
    Region.CATCHWORD: ("#b3261e", [1, 1.5]),
    Region.OTHER: ("#555555", [2, 5]),
}
_PAPER = QColor(255, 255, 255, 200)
_FONT_PIXELS = 11


def _colour(kind: Region, alpha: int = 255) -> QColor:
    colour = QColor(_LOOKS[kind][0])
    colour.setAlpha(alpha)
    return colour


def _region_pen(kind: Region, width: float) -> QPen:
    pen = outline_pen(_colour(kind), width)
    _, dashes = _LOOKS[kind]
    if dashes:
        pen.setDashPattern(dashes)
        pen.setCapStyle(Qt.PenCapStyle.FlatCap)
    return pen


@dataclass(frozen=True)
class _ShownLine:
    """This is an outlined line as it is drawn."""

    number: int
    region: PageRegion
    shape: QPolygonF
    beginning: QPointF
    end: QPointF

    @property
    def outward(self) -> QPointF:
        """Return the unit vector that points away from the line at its beginning."""
        backward = self.beginning - self.end
        return backward / max(math.hypot(backward.x(), backward.y()), 1)


def _kinds(lines: Mapping[str, _ShownLine]) -> dict[str, Region]:
    return {line_id: line.region.kind for line_id, line in lines.items()}


def _crosses_writing(line: _ShownLine, following: _ShownLine) -> bool:
    """Say whether the way from one line's beginning to the next one's runs along the lines, and not down their edge."""
    step = following.beginning - line.beginning
    return abs(QPointF.dotProduct(step, line.outward)) > 0.6 * math.hypot(step.x(), step.y())


def _beside(line: _ShownLine, width: float, height: float, scale: float) -> Iterator[QPointF]:
    """Yield places for a line's number: before its beginning, and then behind its end."""
    outward = line.outward
    clearance = (abs(outward.x()) * width + abs(outward.y()) * height) / 2
    for tip, direction in ((line.beginning, outward), (line.end, -outward)):
        for gap in (4, 1, 9):
            yield tip + direction * (clearance + gap / scale)


@dataclass(frozen=True)
class Label:
    """A label is a line's number or a region's type, in a box that is measured in the page's pixels."""

    text: str
    box: QRectF
    region: PageRegion
    names_region: bool


class LayoutDrawing:
    """This class paints the layout. All but the selection is kept as pictures until the page or the view changes."""

    def __init__(
        self,
        project_state: ProjectState,
        selection: Selection,
        view: PageView,
        image_loader: PageImageLoader,
        type_names: Mapping[Region, str],
    ) -> None:
        self._project_state = project_state
        self._selection = selection
        self._view = view
        self._image_loader = image_loader
        self._type_names = type_names
        self._font = QFont(view.font())
        self._font.setPixelSize(_FONT_PIXELS)
        self._regions: list[PageRegion] | None = None
        self._lines: dict[str, _ShownLine] = {}
        self._room: FreeRoom | None = None
        self._room_has_ink = False
        self.labels: list[Label] = []
        self._scale_of_labels = 0.0
        self._line_picture = OverlayPicture(view, self._paint_lines)
        self._order_picture = OverlayPicture(view, self._paint_regions_and_order)

    def _take_in_page(self) -> None:
        """Measure the page's lines again if they have changed, or if the page's image has come."""
        picture = self._image_loader.picture
        page = self._project_state.page
        if page is None or (self._regions is self._selection.regions and self._room_has_ink == bool(picture)):
            return
        self._regions = self._selection.regions
        earlier = self._lines
        self._lines = {}
        in_order = ((region, record) for region in self._regions for record in region.lines)
        for number, (region, record) in enumerate(in_order, 1):
            line = record.line
            if line.polygon:
                beginning, end = line_ends(line.polygon, record.angles[0], record.direction)
                # A line's outline never changes.
                shape = earlier[line.id].shape if line.id in earlier else polygon(line.polygon)
                self._lines[line.id] = _ShownLine(number, region, shape, beginning, end)
        if _kinds(self._lines) != _kinds(earlier):
            self._line_picture.forget()
        if not self._lines or self._lines.keys() != earlier.keys() or self._room_has_ink != bool(picture):
            self._room = FreeRoom(page, self._project_state.lines, picture.grey if picture else None)
        self._room_has_ink = bool(picture)
        self._scale_of_labels = 0.0

    def _place_labels(self, scale: float) -> None:
        """Give each line its number and each region its label, if there is room at this zoom."""
        room = self._room
        if room is None:
            return
        metrics = QFontMetricsF(self._font)
        room.forget_labels()
        self.labels = []
        self._scale_of_labels = scale
        self._order_picture.forget()
        height = (_FONT_PIXELS - 1) / scale
        reachable = self._view.sceneRect() | self._view.mapToScene(self._view.viewport().rect()).boundingRect()
        # The running text has the first choice of room.
        for line in sorted(self._lines.values(), key=lambda line: line.region.kind is not Region.BODY):
            width = (metrics.horizontalAdvance(str(line.number)) + 1) / scale
            box = room.take(_beside(line, width, height, scale), width, height, reachable)
            if box:
                self.labels.append(Label(str(line.number), box, line.region, names_region=False))
        for region in self._regions or ():
            # A gloss of a line or two is told by its dashes, and its label would only crowd the page.
            if region.polygon and (region.stored or region.kind is not Region.MARGIN or len(region.lines) > 2):
                text = self._type_names[region.kind]
                width = (metrics.horizontalAdvance(text) + 8) / scale
                height = (_FONT_PIXELS + 4) / scale
                box = room.take(_around(region, width, height), width, height, reachable)
                if box:
                    self.labels.append(Label(text, box, region, names_region=True))

    def _paint_lines(self, painter: QPainter, shown: QRectF) -> None:
        pens = {kind: outline_pen(_colour(kind, 110), 1) for kind in Region}
        for line in self._lines.values():
            if shown.intersects(line.shape.boundingRect()):
                painter.setPen(pens[line.region.kind])
                painter.drawPolygon(line.shape)

    def _paint_regions_and_order(self, painter: QPainter, shown: QRectF) -> None:
        for region in self._regions or ():
            painter.setPen(_region_pen(region.kind, 1.5 if region.kind is Region.BODY else 1))
            painter.drawPolygon(polygon(region.polygon))
        for line, following in pairwise(self._lines.values()):
            is_in_body = line.region.kind is Region.BODY and following.region.kind is Region.BODY
            if is_in_body or (line.region is following.region and not _crosses_writing(line, following)):
                self._paint_step(painter, line, following)
        self._paint_labels(painter)

    def _paint_step(self, painter: QPainter, line: _ShownLine, following: _ShownLine) -> None:
        """Draw the way from one line's beginning to the next one's. It is faint where it crosses the writing."""
        painter.setPen(outline_pen(QColor(217, 72, 15, 110 if _crosses_writing(line, following) else 230), 1))
        painter.drawLine(line.beginning, following.beginning)
        radius = 1.5 / self._scale_of_labels
        for end in (line, following):
            painter.drawEllipse(end.beginning, radius, radius)

    def _paint_labels(self, painter: QPainter) -> None:
        to_screen = painter.transform()
        painter.resetTransform()
        painter.setFont(self._font)
        for label in self.labels:
            box = to_screen.mapRect(label.box)
            painter.setPen(_region_pen(label.region.kind, 1) if label.names_region else Qt.PenStyle.NoPen)
            painter.setBrush(_PAPER)
            painter.drawRoundedRect(box, 2, 2)
            painter.setPen(_colour(label.region.kind))
            painter.drawText(box, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip, label.text)

    def _update(self) -> None:
        self._take_in_page()
        scale = self._view.viewportTransform().m11()
        if self._scale_of_labels != scale:
            self._place_labels(scale)

    def paint(self, painter: QPainter) -> None:
        """Draw the layout, and then the selection with the ways that lead to the current line and on from it."""
        self._update()
        self._line_picture.paint(painter)
        self._order_picture.paint(painter)
        selected = [self._lines[line_id] for line_id in self._selection.line_ids if line_id in self._lines]
        for line in selected:
            painter.setPen(outline_pen(_colour(line.region.kind), 2 if len(selected) == 1 else 1))
            painter.setBrush(_colour(line.region.kind, 50))
            painter.drawPolygon(line.shape)
        painter.setBrush(Qt.BrushStyle.NoBrush)
        region = self._selection.region
        if region:
            painter.setPen(_region_pen(region.kind, 2.5))
            painter.drawPolygon(polygon(region.polygon))
        for line, following in pairwise(self._lines.values()):
            if self._project_state.line_index + 1 in (line.number, following.number):
                self._paint_step(painter, line, following)

    def lines_touching(self, area: QRectF) -> list[str]:
        """Return the ids of the lines that lie at least partly in a rectangle of the page."""
        self._update()
        return [line_id for line_id, line in self._lines.items() if line.shape.intersects(QPolygonF(area))]

    def region_labelled_at(self, point: QPointF) -> PageRegion | None:
        """Return the region whose label is at this point of the page."""
        self._update()
        return next((label.region for label in self.labels if label.names_region and label.box.contains(point)), None)


def _around(region: PageRegion, width: float, height: float) -> Iterator[QPointF]:
    """Yield places for a region's label: above its top, below its bottom, and then beside those."""
    left, _, right, _ = bounds(region.polygon)
    top_x, top = min(region.polygon, key=lambda point: point[1])
    bottom_x, bottom = max(region.polygon, key=lambda point: point[1])
    middle = (left + right) / 2
    for x, y in ((top_x, top - 0.6 * height), (bottom_x, bottom + 0.6 * height)):
        for place in (middle, x, x - width / 2, x + width / 2):
            yield QPointF(place, y)
