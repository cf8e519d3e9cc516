"""This module finds room on a page for numbers and labels, where they cover neither writing nor each other."""

from collections.abc import Iterable
from functools import lru_cache

import cv2
import numpy as np
from PySide6.QtCore import QPointF, QRectF

from athar.domain import LineRecord, Page
from recognizer.array_types import Pixels
from recognizer.direction import Direction
from recognizer.geometry import Points, axes

_LONGEST_SIDE = 1000
"""Room is measured on a copy of the page that has this many pixels on its longer side."""
_BORDER = 80
"""Labels may stand beside the page too, as far as this many of those pixels."""
_INK_CONTRAST = 60
"""Grey values that differ by more than this within a few pixels show ink."""


@lru_cache(maxsize=2048)
def line_ends(outline: Points, angle: float, direction: Direction) -> tuple[QPointF, QPointF]:
    """Return the points at which a line at this angle begins and ends. This is much quicker than fitting a band."""
    line_axes = axes(angle)
    corners = np.array(outline) @ line_axes.T
    along, across = corners.T
    reach = max(0.15 * np.ptp(along), 1)
    ends = []
    for extreme in (along.min(), along.max()):
        heights = across[np.abs(along - extreme) <= reach]
        ends.append(np.array([extreme, (heights.min() + heights.max()) / 2]) @ line_axes)
    left, right = (QPointF(x, y) for x, y in ends)
    return (right, left) if direction is Direction.RTL else (left, right)


class FreeRoom:
    """This holds which parts of a page are covered by lines, by other ink and by the labels placed so far."""

    def __init__(self, page: Page, lines: Iterable[LineRecord], grey: Pixels | None) -> None:
        self._scale = _LONGEST_SIDE / max(page.width, page.height)
        size = (round(page.width * self._scale) + 1, round(page.height * self._scale) + 1)
        self._lines = np.zeros(size[::-1], np.uint8)
        for record in lines:
            if record.line.polygon:
                corners = np.rint(np.multiply(record.line.polygon, self._scale)).astype(np.int32)
                cv2.fillPoly(self._lines, [corners], (1,))
        self._writing = self._lines.copy()
        if grey is not None:
            small = cv2.resize(grey, size, interpolation=cv2.INTER_LINEAR)
            contrast = cv2.morphologyEx(small, cv2.MORPH_GRADIENT, np.ones((2, 2), np.uint8))
            self._writing[contrast > _INK_CONTRAST] = 1
        self._writing = np.pad(self._writing, _BORDER)
        self._labels = np.zeros_like(self._writing)

    def forget_labels(self) -> None:
        """Make the room of all labels free again."""
        self._labels[:] = 0

    def _is_on_line(self, point: QPointF) -> bool:
        """Say whether a point lies in a line. On a crowded page this quick test rules out most places."""
        row = int(point.y() * self._scale)
        column = int(point.x() * self._scale)
        rows, columns = self._lines.shape
        return 0 <= row < rows and 0 <= column < columns and bool(self._lines[row, column])

    def take(self, centres: Iterable[QPointF], width: float, height: float, shown: QRectF) -> QRectF | None:
        """Take the first free box of this size that is around one of these points and within `shown`, if any is."""
        for centre in centres:
            if self._is_on_line(centre):
                continue
            x = centre.x() - width / 2
            y = centre.y() - height / 2
            left, top, right, bottom = (round(side * self._scale) + _BORDER for side in (x, y, x + width, y + height))
            box = QRectF(x, y, width, height)
            if min(left, top) < 0 or not shown.contains(box):
                continue
            place = np.s_[top:bottom, left:right]
            writing = self._writing[place]
            # A few specks, or the corner of an outline, hide nothing.
            if np.count_nonzero(writing) <= 0.06 * writing.size and not np.count_nonzero(self._labels[place]):
                self._labels[place] = 1
                return box
        return None
