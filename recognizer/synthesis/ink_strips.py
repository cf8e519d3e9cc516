"""Strips of ink in one hand, from which lines of any length are cut. What they say does not matter to layout."""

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
    return cut_line(page, polygon, angle, HEIGHT, Direction.LTR).pixels


class InkSupply:
    def __init__(self, strips: Sequence[Pixels]) -> None:
        self._ink = np.hstack([strip[:, HEIGHT // 8 : -HEIGHT // 8] for strip in strips])
        # A hairline hand would vanish from a reduced page, and teach the network to find lines on blank paper.
        if self._ink.mean() < 22:
            self._ink = cv2.dilate(self._ink, np.ones((2, 2), np.uint8))
        load = self._ink.sum(0, dtype=np.float32)
        inked = load > 0.22 * load.mean()
        self._starts = np.flatnonzero(inked[1:] & ~inked[:-1])
        self._ends = np.flatnonzero(inked[:-1] & ~inked[1:]) + 2

    def cut(self, length: float, size: float, rng: Generator) -> Pixels:
        """Whole words, fitted to `length` pixels in a strip `size` high."""
        wanted = round(length * HEIGHT / size)
        pieces: list[Pixels] = []
        while wanted > HEIGHT // 4 or not pieces:
            start = self._starts[rng.integers(max(1, len(self._starts) * 2 // 3))]
            ends = self._ends[self._ends > start]
            pieces.append(self._ink[:, start : ends[np.abs(ends - start - wanted).argmin()]])
            wanted -= pieces[-1].shape[1]
            if wanted < 2 * HEIGHT:
                break
        shape = (max(2, round(length)), max(2, round(size)))
        return cv2.resize(np.hstack(pieces), shape, interpolation=cv2.INTER_AREA).astype(np.float32) / 255
