"""This module cuts lines of any length out of sample writing. It serves line finding, which ignores the wording."""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.random import Generator

from recognizer.array_types import Pixels
from recognizer.direction import Direction
from recognizer.geometry import Points
from recognizer.line_image import cut_line

HEIGHT = 48


def strip_of(page: Pixels, polygon: Points, angle: float) -> Pixels:
    """Return the ink of the line within `polygon`, straightened and scaled to `HEIGHT` rows."""
    return cut_line(page, polygon, angle, HEIGHT, Direction.LTR).pixels


class InkSupply:
    """An ink supply joins strips of writing in one hand, so that runs of words can be cut from them."""

    def __init__(self, strips: Sequence[Pixels]) -> None:
        self._ink = np.hstack([strip[:, HEIGHT // 8 : -HEIGHT // 8] for strip in strips])
        # Very thin writing would vanish from a reduced page, and teach the network to find lines on blank paper.
        if self._ink.mean() < 22:
            self._ink = cv2.dilate(self._ink, np.ones((2, 2), np.uint8))
        ink_by_column = self._ink.sum(0, dtype=np.float32)
        inked = ink_by_column > 0.22 * ink_by_column.mean()
        self._starts = np.flatnonzero(inked[1:] & ~inked[:-1])
        self._ends = np.flatnonzero(inked[:-1] & ~inked[1:]) + 2

    def cut(self, length: float, size: float, rng: Generator) -> Pixels:
        """Return a strip of whole words that is `length` pixels long and `size` high, with ink from 0 to 1."""
        wanted = round(length * HEIGHT / size)
        pieces: list[Pixels] = []
        while wanted > HEIGHT // 4 or not pieces:
            start = self._starts[rng.integers(max(1, len(self._starts) * 2 // 3))]
            ends = self._ends[self._ends > start]
            end = ends[np.abs(ends - start - wanted).argmin()]
            pieces.append(self._ink[:, start:end])
            wanted -= pieces[-1].shape[1]
            if wanted < 2 * HEIGHT:
                break
        shape = (max(2, round(length)), max(2, round(size)))
        return cv2.resize(np.hstack(pieces), shape, interpolation=cv2.INTER_AREA).astype(np.float32) / 255
