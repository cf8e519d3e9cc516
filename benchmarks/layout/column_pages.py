"""This module composes pages of verse, columns and openings from pictures of lines, and knows their true order."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from recognizer.array_types import Floats, Pixels

Column = Sequence[Floats]
"""A column is given as the ink of each of its lines, from 0 to 1."""


@dataclass(frozen=True)
class ComposedPage:
    """This is a grey page, with the centre of each piece of writing in reading order."""

    pixels: Pixels
    centres: Floats


class Sheet:
    """Writing is put on a sheet from the top down. Lengths are in rows."""

    def __init__(self, row_height: int, column_width: int, column_count: int, gutter: float) -> None:
        self._row = row_height
        self._width = column_width
        self._step = column_width + round(gutter * row_height)
        self.text_width = self._step * (column_count - 1) + column_width
        self._right = self.text_width + 2 * row_height
        self._ink = np.zeros((60 * row_height, self._right + 2 * row_height), np.float32)
        self._y = 2.5 * row_height
        self._centres: list[tuple[float, float]] = []

    def _put(self, ink: Floats, right: float, y: float) -> tuple[float, float]:
        height, width = ink.shape
        top = round(y - height / 2)
        left = round(right) - width
        place = self._ink[top : top + height, left : left + width]
        np.maximum(place, ink, out=place)
        return left + width / 2, y

    def add_line(self, ink: Floats) -> None:
        """Add a centred line, such as a heading or a line of prose that spans the columns."""
        self._centres.append(self._put(ink, self._right - (self.text_width - ink.shape[1]) / 2, self._y))
        self._y += self._row

    def add_columns(self, columns: Sequence[Column], *, across: bool, ruled: bool = False, drop: float = 0) -> None:
        """Add columns from right to left, to be read `across` or down. Each begins `drop` lower than the one before."""
        places = []
        for number, column in enumerate(columns):
            for row, ink in enumerate(column):
                centre = self._put(ink, self._right - number * self._step, self._y + (row + number * drop) * self._row)
                places.append(((row, number) if across else (number, row), centre))
        self._centres += [centre for _, centre in sorted(places)]
        bottom = self._y + max(map(len, columns)) * self._row
        for number in range(1, len(columns) if ruled else 0):
            x = self._right - number * self._step + (self._step - self._width) // 2
            self._ink[round(self._y - 0.4 * self._row) : round(bottom - 0.6 * self._row), x - 1 : x + 1] = 0.8
        self._y = bottom

    def page(self, *, fold: bool = False, landscape: bool = False) -> ComposedPage:
        """Return the sheet as an upright page, as one in a wide dark frame, or as an opening with a shaded `fold`."""
        width = self._ink.shape[1]
        height = round(max(self._y + 2.5 * self._row, 0 if fold else 1.2 * width))
        ink = np.pad(self._ink, ((0, height), (0, 0)))[:height]
        paper = np.full(width, 228.0)
        if fold:
            paper -= 110 * np.exp(-(((np.arange(width) - width / 2) / (0.15 * self._row)) ** 2))
        pixels = (paper * (1 - 0.85 * ink)).astype(np.uint8)
        margin = (3 * height // 2 - width) // 2 if landscape else 0
        pixels = np.pad(pixels, ((0, 0), (margin, margin)), constant_values=60)
        return ComposedPage(pixels, np.add(self._centres, (margin, 0)))


def photographed(page: ComposedPage, rng: np.random.Generator, tilt: float = 0.04) -> ComposedPage:
    """Return the page as seen at an angle, with each corner moved by up to this share of its shorter side."""
    height, width = page.pixels.shape
    corners = np.array([(0, 0), (width, 0), (width, height), (0, height)], np.float32)
    moved = corners + rng.uniform(-tilt, tilt, (4, 2)).astype(np.float32) * min(width, height)
    matrix = cv2.getPerspectiveTransform(corners, moved)
    pixels = cv2.warpPerspective(page.pixels, matrix, (width, height), borderMode=cv2.BORDER_REPLICATE)
    return ComposedPage(pixels, cv2.perspectiveTransform(page.centres[None], matrix)[0])
