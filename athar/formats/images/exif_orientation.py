"""This module handles the eight ways in which an EXIF tag can turn and mirror the pixels that a file stores."""

from dataclasses import dataclass, replace

import numpy as np

from athar.domain import Line
from athar.domain.regions.stored_outlines import moved_outlines
from athar.formats.layout_xml.shared_by_alto_and_page_xml import Layout
from recognizer.array_types import Pixels
from recognizer.geometry import Points


@dataclass(frozen=True)
class Orientation:
    """An orientation lists the steps from the stored pixels to the displayed ones, in the order of its fields."""

    swaps_axes: bool = False
    reverses_x: bool = False
    reverses_y: bool = False

    @staticmethod
    def of_tag(value: object) -> "Orientation":
        """Return the orientation for a value of the tag. A value that EXIF does not define changes nothing."""
        return Orientation(
            swaps_axes=value in (5, 6, 7, 8), reverses_x=value in (2, 3, 6, 7), reverses_y=value in (3, 4, 7, 8)
        )

    def stored_pixels(self, displayed: Pixels) -> Pixels:
        """Undo the steps, and return the pixels as the file stores them."""
        pixels = displayed
        if self.reverses_y:
            pixels = pixels[::-1]
        if self.reverses_x:
            pixels = pixels[:, ::-1]
        if self.swaps_axes:
            pixels = pixels.swapaxes(0, 1)
        return np.ascontiguousarray(pixels)

    def displayed_layout(self, stored: Layout, width: int, height: int) -> Layout:
        """Move a layout that lies on the stored pixels on to the displayed image, which has this width and height."""

        def moved(points: Points) -> Points:
            if self.swaps_axes:
                points = tuple((y, x) for x, y in points)
            if self.reverses_x:
                points = tuple((width - x, y) for x, y in points)
            if self.reverses_y:
                points = tuple((x, height - y) for x, y in points)
            return points

        def moved_line(line: Line) -> Line:
            return replace(line, polygon=moved(line.polygon), baseline=moved(line.baseline))

        lines = tuple(replace(record, line=moved_line(record.line)) for record in stored.lines)
        return replace(stored, size=(width, height), lines=lines, outlines=moved_outlines(stored.outlines, moved))


AS_STORED = Orientation()
"""This orientation neither turns nor mirrors the pixels."""
