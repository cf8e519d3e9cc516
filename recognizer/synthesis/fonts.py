"""Shaped text as outlines that can be bent before they are inked."""

from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import cv2
import numpy as np
import uharfbuzz as hb

from recognizer.array_types import Floats, Pixels
from recognizer.direction import Direction
from recognizer.errors import TrainingError
from recognizer.messages import Message

_STEPS = np.linspace(0, 1, 5)[1:, None]
_JOINER = "\u200d"
# Many fonts have these only as isolated letters, which would break the word that they stand in.
_RARELY_JOINED = "ٮڡٯڢڧڭڠݢڽڤپچگک"


@dataclass(frozen=True)
class Blot:
    """One connected piece of a glyph, in units of the font's alif, with y downwards."""

    points: Floats
    ends: tuple[int, ...]
    """Where each contour ends in `points`: the outer one, then its holes. With none, they are a pen's path."""
    centre: Floats
    small: bool
    """A dot, a vowel or another stroke that the pen adds afterwards."""

    def fill(self, sheet: Pixels, points: Floats) -> None:
        """Ink its outline, given where its points have come to lie on the sheet."""
        fixed = np.rint(points * 8).astype(np.int32)
        cv2.fillPoly(sheet, [fixed[start:end] for start, end in pairwise((0, *self.ends))], (255,), shift=3)


@dataclass(frozen=True)
class Glyph:
    blots: tuple[Blot, ...]
    x: float
    y: float
    character: int
    """The index of the first character that it draws."""


class _Flattener:
    """A pen for HarfBuzz that turns curves into short straight pieces. HarfBuzz names the methods."""

    def __init__(self) -> None:
        self.contours: list[list[Floats]] = []

    def moveTo(self, point: tuple[float, float]) -> None:
        self.contours.append([np.array([point])])

    def lineTo(self, point: tuple[float, float]) -> None:
        self.curveTo(point)

    def curveTo(self, *points: tuple[float, float]) -> None:
        controls = [self.contours[-1][-1][-1], *map(np.array, points)]
        while len(controls) > 1:
            controls = [a + (b - a) * _STEPS for a, b in pairwise(controls)]
        self.contours[-1].append(controls[0])

    qCurveTo = curveTo

    def closePath(self) -> None:
        pass


class Font:
    def __init__(self, path: Path) -> None:
        if not path.is_file():
            raise TrainingError(Message("The font {0} does not exist.", path))
        face = hb.Face(hb.Blob.from_file_path(str(path)))
        if not face.glyph_count:
            raise TrainingError(Message("{0} is not a TrueType or OpenType font.", path))
        self.path = path
        self._font = hb.Font(face)
        self._blots: dict[int, tuple[Blot, ...]] = {}
        self._drawable: dict[str, bool] = {}
        alif = [abs(self._font.get_glyph_extents(glyph).height) for glyph in self._glyphs("ا") if glyph]
        self._unit = max(alif, default=0) or 0.7 * face.upem
        self.em: float = face.upem / self._unit
        extents = self._font.get_font_extents("ltr")
        self.leading: float = min(max((extents.ascender - extents.descender + extents.line_gap) / face.upem, 1.3), 2.6)
        """From baseline to baseline in single spacing, in ems."""

    def __reduce__(self) -> tuple[type["Font"], tuple[Path]]:
        """Another process opens the font's file again, because HarfBuzz's objects cannot be sent to it."""
        return Font, (self.path,)

    def draws(self, text: str) -> bool:
        for char in set(text) - self._drawable.keys():
            alone = self._glyphs(char)
            drawable = char == " " or (0 not in alone and any(map(self._outline, alone)))
            if drawable and char in _RARELY_JOINED:
                drawable = not alone <= self._glyphs(_JOINER + char + _JOINER)
            self._drawable[char] = drawable
        return all(self._drawable[char] for char in text)

    def _glyphs(self, text: str) -> set[int]:
        return {info.codepoint for info in self._shape(text, Direction.RTL, ()).glyph_infos}

    def _shape(self, text: str, direction: Direction, features: tuple[str, ...]) -> hb.Buffer:
        buffer = hb.Buffer()
        buffer.add_codepoints([ord(char) for char in text])
        buffer.guess_segment_properties()
        buffer.direction = direction.value
        hb.shape(self._font, buffer, dict.fromkeys(features, True))
        return buffer

    def _outline(self, glyph: int) -> tuple[Blot, ...]:
        if glyph not in self._blots:
            pen = _Flattener()
            self._font.draw_glyph_with_pen(glyph, pen)
            flip = np.array([1, -1]) / self._unit
            contours = [(np.vstack(parts) * flip).astype(np.float32) for parts in pen.contours]
            areas = [cv2.contourArea(contour, oriented=True) for contour in contours]
            outward = max(areas, key=abs, default=0)
            holes = [c for c, area in zip(contours, areas, strict=True) if area * outward < 0]
            outers = [c for c, area in zip(contours, areas, strict=True) if area * outward > 0]
            groups = [[outer] for outer in outers]
            for hole in holes:
                around = (g for g in groups if cv2.pointPolygonTest(g[0], hole[0].tolist(), False) > 0)
                # A contour wound the wrong way, inside nothing, is ink all the same.
                if (group := next(around, None)) is None:
                    groups.append([hole])
                else:
                    group.append(hole)
            self._blots[glyph] = tuple(map(_blot, groups))
        return self._blots[glyph]

    def advance(self, text: str, direction: Direction) -> float:
        return float(sum(place.x_advance for place in self._shape(text, direction, ()).glyph_positions) / self._unit)

    def shape(self, text: str, direction: Direction, features: tuple[str, ...] = ()) -> list[Glyph]:
        """The glyphs of a stretch that runs one way, from left to right."""
        buffer = self._shape(text, direction, features)
        glyphs, x = [], 0.0
        for info, place in zip(buffer.glyph_infos, buffer.glyph_positions, strict=True):
            left, top = (x + place.x_offset) / self._unit, -place.y_offset / self._unit
            glyphs.append(Glyph(self._outline(info.codepoint), left, top, info.cluster))
            x += place.x_advance
        return glyphs


def _blot(contours: list[Floats]) -> Blot:
    low, high = contours[0].min(0), contours[0].max(0)
    small = bool((high - low).max() < 0.3 and len(contours) == 1)
    ends = tuple(np.cumsum([len(contour) for contour in contours]).tolist())
    return Blot(np.vstack(contours), ends, (low + high) / 2, small)
