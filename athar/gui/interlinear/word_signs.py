"""This module draws the two signs of a proposal: a wave under a doubtful word, and a ring under a changed one."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from PySide6.QtCore import QLineF, QPointF, QSizeF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPixmap, QPolygonF, QTextCharFormat, QTextLayout

from athar.domain.word_correspondence import Span
from athar.gui import theme
from athar.gui.widgets.text_direction_and_highlights import format_range, to_qt
from athar.workflows.line_evidence import LineWords

# These sizes are in pixels.
_WAVE_STEP = 3
_WAVE_HEIGHT = 1.4
_WAVE_ROOM = 3
_RING_RADIUS = 3.2
_LEAST_WIDTH = 12
# The signs stand this share of the row's descent below the baseline, which is clear of nearly all dots and tails.
_DEPTH = 0.85


@dataclass(frozen=True)
class WordSigns:
    """These are the spans of a line's text that are in doubt, and those that differ from the visual reading."""

    doubtful: Sequence[Span] = ()
    changed: Sequence[Span] = ()

    @staticmethod
    def of(words: LineWords) -> "WordSigns":
        """Return the signs of a line's present text."""
        return WordSigns(words.doubtful_spans(), words.changed_spans())

    def formats(self, text: str) -> list[QTextLayout.FormatRange]:
        """Return the formats that colour the changed words."""
        coloured = QTextCharFormat()
        coloured.setForeground(QColor(theme.colours().accent))
        return [format_range(text, span, coloured) for span in self.changed]

    def paint(self, painter: QPainter, layout: QTextLayout, text: str, origin: QPointF) -> None:
        """Draw the signs under a text whose layout is drawn at `origin`."""
        colours = theme.colours()
        painter.save()
        painter.translate(origin)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for underline in _underlines(layout, text, self.doubtful):
            wave = _wave(int(underline.dx() / _WAVE_STEP), colours.doubtful, painter.device().devicePixelRatioF())
            painter.drawPixmap(underline.p1() - QPointF(_WAVE_ROOM, _WAVE_ROOM), wave)
        painter.setPen(QPen(QColor(colours.accent), 1.5))
        painter.setBrush(QColor(colours.base))
        for underline in _underlines(layout, text, self.changed):
            painter.drawEllipse(underline.center(), _RING_RADIUS, _RING_RADIUS)
        painter.restore()


@lru_cache(256)
def _wave(steps: int, colour: str, pixel_ratio: float) -> QPixmap:
    """Return the picture of a wave, which is far quicker to draw again than its smoothed line."""
    size = QSizeF(steps * _WAVE_STEP + 2 * _WAVE_ROOM, 2 * _WAVE_ROOM)
    picture = QPixmap((size * pixel_ratio).toSize())
    picture.setDevicePixelRatio(pixel_ratio)
    picture.fill(Qt.GlobalColor.transparent)
    points = [QPointF(step * _WAVE_STEP, _WAVE_HEIGHT if step % 2 else -_WAVE_HEIGHT) for step in range(steps + 1)]
    with QPainter(picture) as painter:
        painter.translate(_WAVE_ROOM, _WAVE_ROOM)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(QColor(colour), 1.5, c=Qt.PenCapStyle.RoundCap, j=Qt.PenJoinStyle.RoundJoin))
        painter.drawPolyline(QPolygonF(points))
    return picture


def _underlines(layout: QTextLayout, text: str, spans: Sequence[Span]) -> Iterator[QLineF]:
    """Yield a line from left to right under each span, or under each part of it if the text wraps there."""
    for span in spans:
        start, end = (to_qt(text, offset) for offset in span)
        for number in range(layout.lineCount()):
            row = layout.lineAt(number)
            first = max(start, row.textStart())
            last = min(end, row.textStart() + row.textLength())
            if first > last or (first == last and start < end):
                continue
            # Qt gives each place together with the nearest valid position.
            left, right = sorted(row.cursorToX(position)[0] for position in (first, last))  # type: ignore[index]
            lacking = max(_LEAST_WIDTH - (right - left), 0) / 2
            y = row.y() + row.ascent() + _DEPTH * row.descent()
            yield QLineF(left - lacking, y, right + lacking, y)
