"""Lines of type: a font's own outlines, set exactly and filled."""

import re
from dataclasses import dataclass
from itertools import groupby

import cv2
import numpy as np

from recognizer.array_types import Pixels
from recognizer.direction import Direction, runs_against
from recognizer.synthesis.fonts import Blot, Font

_FINE = 4
_CALL = re.compile(r"(?<=\S)\(\d{1,2}\)(?!\w)")
_CALL_SIZE, _CALL_RISE = 0.65, 0.35


@dataclass(frozen=True)
class TypesetWord:
    """A glyph's picture, and where its corner is from the start of the line's baseline."""

    ink: Pixels
    left: int
    top: int


class TypeRenderer:
    """For one font. It keeps the picture of each glyph at each size that it has set."""

    def __init__(self, font: Font, direction: Direction) -> None:
        self.font, self._direction = font, direction
        self._sorts: dict[tuple[int, int], TypesetWord] = {}

    def _cast(self, blots: tuple[Blot, ...], size: int) -> TypesetWord:
        if (key := (id(blots), size)) not in self._sorts:
            scale = size / self.font.em
            points = np.vstack([blot.points for blot in blots]) * scale
            corner = np.floor(points.min(0)).astype(int) - 1
            width, height = (np.ceil(points.max(0)).astype(int) + 1 - corner).tolist()
            fine = np.zeros((_FINE * height, _FINE * width), np.uint8)
            for blot in blots:
                blot.fill(fine, _FINE * (blot.points * scale - corner) - 0.5)
            ink = cv2.resize(fine, (width, height), interpolation=cv2.INTER_AREA)
            self._sorts[key] = TypesetWord(ink, *corner.tolist())
        return self._sorts[key]

    def width(self, text: str, size: int) -> float:
        return self.font.advance(text, self._direction) * size / self.font.em

    def set(self, text: str, size: int, space: float = 0.0) -> tuple[Pixels, int]:
        """Ink from 0 to 255, cut close, and the row of its baseline.

        `size` is the em in pixels, and `space` is added to each space. A number in brackets that follows a word
        directly is a footnote's call, and is raised.
        """
        raised = {index for found in _CALL.finditer(text) for index in range(*found.span())}
        flags = runs_against(text, self._direction)
        runs = [
            (key, "".join(text[index] for index in indices))
            for key, indices in groupby(range(len(text)), lambda index: (flags[index], index in raised))
        ]
        leftward, pen, sorts = self._direction is Direction.RTL, 0.0, list[TypesetWord]()
        for (against, is_call), run in runs[:: -1 if leftward else 1]:
            way, own = Direction.RTL if leftward != against else Direction.LTR, round(size * _CALL_SIZE**is_call)
            scale, rise = own / self.font.em, size * _CALL_RISE * is_call
            for glyph in self.font.shape(run, way):
                pen += space * (run[glyph.character] == " " and not glyph.blots)
                if glyph.blots:
                    sort = self._cast(glyph.blots, own)
                    x, y = round(pen + glyph.x * scale), round(glyph.y * scale - rise)
                    sorts.append(TypesetWord(sort.ink, sort.left + x, sort.top + y))
            pen += self.font.advance(run, way) * scale
        left, top = min(sort.left for sort in sorts), min(sort.top for sort in sorts)
        right, bottom = max(s.left + s.ink.shape[1] for s in sorts), max(s.top + len(s.ink) for s in sorts)
        ink = np.zeros((bottom - top, right - left), np.uint8)
        for sort in sorts:
            area = ink[sort.top - top :, sort.left - left :][: len(sort.ink), : sort.ink.shape[1]]
            cv2.add(area, sort.ink, area)
        return ink, -top
