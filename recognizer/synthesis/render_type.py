"""This module renders a line of type from a font's outlines, without any distortion."""

import re
from dataclasses import dataclass
from itertools import groupby

import cv2
import numpy as np

from recognizer.array_types import Pixels
from recognizer.direction import Direction, runs_against
from recognizer.synthesis.shape_text_to_outlines import Blot, Font

_SUPERSAMPLING = 4
# A footnote call is a number in brackets that follows a word directly.
_CALL = re.compile(r"(?<=\S)\(\d{1,2}\)(?!\w)")
# A call's size, and its height above the baseline, are these shares of the em.
_CALL_SIZE = 0.65
_CALL_RISE = 0.35


@dataclass(frozen=True)
class _GlyphImage:
    """This is a glyph's image, with the offset of its top left corner from a point on the baseline."""

    ink: Pixels
    left: int
    top: int


def _combine(images: list[_GlyphImage]) -> tuple[Pixels, int]:
    """Return the glyphs added together in one tightly cropped image, and the row of its baseline."""
    left = min(image.left for image in images)
    top = min(image.top for image in images)
    right = max(image.left + image.ink.shape[1] for image in images)
    bottom = max(image.top + len(image.ink) for image in images)
    ink = np.zeros((bottom - top, right - left), np.uint8)
    for image in images:
        height, width = image.ink.shape
        row = image.top - top
        column = image.left - left
        area = ink[row : row + height, column : column + width]
        cv2.add(area, image.ink, area)
    return ink, -top


class TypeRenderer:
    """A renderer sets text in one font. It caches the image of each glyph at each size."""

    def __init__(self, font: Font, direction: Direction) -> None:
        self.font = font
        self._direction = direction
        self._glyph_images: dict[tuple[int, int], _GlyphImage] = {}

    def _render_glyph(self, blots: tuple[Blot, ...], size: int) -> _GlyphImage:
        key = (id(blots), size)
        if key not in self._glyph_images:
            scale = size / self.font.em
            points = np.vstack([blot.points for blot in blots]) * scale
            corner = np.floor(points.min(0)).astype(int) - 1
            width, height = (np.ceil(points.max(0)).astype(int) + 1 - corner).tolist()
            fine = np.zeros((_SUPERSAMPLING * height, _SUPERSAMPLING * width), np.uint8)
            for blot in blots:
                blot.fill(fine, _SUPERSAMPLING * (blot.points * scale - corner) - 0.5)
            ink = cv2.resize(fine, (width, height), interpolation=cv2.INTER_AREA)
            self._glyph_images[key] = _GlyphImage(ink, *corner.tolist())
        return self._glyph_images[key]

    def width(self, text: str, size: int) -> float:
        """Return the width of the text in pixels, when the em is `size` pixels."""
        return self.font.advance(text, self._direction) * size / self.font.em

    def _runs(self, text: str) -> list[tuple[str, Direction, bool]]:
        """Split the text into runs, from left to right. Each comes with its direction and whether it is a call."""
        in_calls: set[int] = set()
        for call in _CALL.finditer(text):
            in_calls.update(range(*call.span()))
        against = runs_against(text, self._direction)
        right_to_left = self._direction is Direction.RTL
        runs = []
        for (is_against, is_call), indices in groupby(range(len(text)), lambda i: (against[i], i in in_calls)):
            direction = Direction.RTL if right_to_left != is_against else Direction.LTR
            runs.append(("".join(text[index] for index in indices), direction, is_call))
        return runs[::-1] if right_to_left else runs

    def set(self, text: str, size: int, space: float = 0.0) -> tuple[Pixels, int]:
        """Return a tightly cropped image of the text's ink, from 0 to 255, and the row of its baseline.

        `size` is the em in pixels, and `space` pixels are added to each space. Footnote calls are small and raised.
        """
        images = []
        pen = 0.0
        for run, direction, is_call in self._runs(text):
            run_size = round(size * _CALL_SIZE) if is_call else size
            rise = size * _CALL_RISE if is_call else 0.0
            scale = run_size / self.font.em
            for glyph in self.font.shape(run, direction):
                if glyph.blots:
                    image = self._render_glyph(glyph.blots, run_size)
                    x = round(pen + glyph.x * scale)
                    y = round(glyph.y * scale - rise)
                    images.append(_GlyphImage(image.ink, image.left + x, image.top + y))
                elif run[glyph.character] == " ":
                    pen += space
            pen += self.font.advance(run, direction) * scale
        return _combine(images)
