"""This module shapes text with HarfBuzz, and returns the glyphs as outlines that can be distorted and filled."""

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

_CURVE_STEPS = np.linspace(0, 1, 5)[1:, None]
_JOINER = "\u200d"
# Many fonts have these only as isolated letters, which would break the word that they stand in.
_RARELY_JOINED = "ٮڡٯڢڧڭڠݢڽڤپچگک"


@dataclass(frozen=True)
class Blot:
    """A blot is one connected piece of a glyph. Its points are measured in alifs, and y runs downwards."""

    points: Floats
    ends: tuple[int, ...]
    """These are the indices in `points` at which the outer contour and then each hole ends.

    If there are none, the points are the path of a pen and not an outline.
    """
    centre: Floats
    small: bool
    """This is true of a dot, a vowel or another small stroke that is added to a letter afterwards."""

    def fill(self, sheet: Pixels, points: Floats) -> None:
        """Fill the blot's outline on `sheet`. `points` are the blot's points in the sheet's pixels."""
        eighths = np.rint(points * 8).astype(np.int32)
        contours = [eighths[start:end] for start, end in pairwise((0, *self.ends))]
        cv2.fillPoly(sheet, contours, (255,), shift=3)


@dataclass(frozen=True)
class Glyph:
    """A glyph is a shape of the font, placed at `x` and `y` alifs from the left end of the text's baseline."""

    blots: tuple[Blot, ...]
    x: float
    y: float
    character: int
    """This is the index in the text of the first character that the glyph draws."""


class _FlatteningPen:
    """This pen turns curves into short straight segments. HarfBuzz dictates the names of its methods."""

    def __init__(self) -> None:
        self.contours: list[list[Floats]] = []

    def moveTo(self, point: tuple[float, float]) -> None:
        self.contours.append([np.array([point])])

    def lineTo(self, point: tuple[float, float]) -> None:
        self.curveTo(point)

    def curveTo(self, *points: tuple[float, float]) -> None:
        controls = [self.contours[-1][-1][-1], *map(np.array, points)]
        while len(controls) > 1:
            controls = [a + (b - a) * _CURVE_STEPS for a, b in pairwise(controls)]
        self.contours[-1].append(controls[0])

    qCurveTo = curveTo

    def closePath(self) -> None:
        pass


class Font:
    """A TrueType or OpenType font shapes text into glyphs, and measures them in heights of its own alif."""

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
        alif_heights = [abs(self._font.get_glyph_extents(glyph).height) for glyph in self._glyphs("ا") if glyph]
        self._unit = max(alif_heights, default=0) or 0.7 * face.upem
        self.em: float = face.upem / self._unit
        """This is the size of the em, in alifs."""
        extents = self._font.get_font_extents("ltr")
        line_height = extents.ascender - extents.descender + extents.line_gap
        self.leading: float = min(max(line_height / face.upem, 1.3), 2.6)
        """This is the distance from one baseline to the next in single spacing, in ems."""

    def __reduce__(self) -> tuple[type["Font"], tuple[Path]]:
        """Make another process open the font's file again, because HarfBuzz's objects cannot be pickled."""
        return Font, (self.path,)

    def draws(self, text: str) -> bool:
        """Return whether the font can draw every character of the text."""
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
        """Return the blots of a glyph, which are worked out once and then cached."""
        if glyph not in self._blots:
            pen = _FlatteningPen()
            self._font.draw_glyph_with_pen(glyph, pen)
            flip = np.array([1, -1]) / self._unit
            contours = [(np.vstack(parts) * flip).astype(np.float32) for parts in pen.contours]
            self._blots[glyph] = tuple(map(_blot_from_contours, _group_contours(contours)))
        return self._blots[glyph]

    def advance(self, text: str, direction: Direction) -> float:
        """Return the width of the text, in alifs."""
        positions = self._shape(text, direction, ()).glyph_positions
        return float(sum(position.x_advance for position in positions) / self._unit)

    def shape(self, text: str, direction: Direction, features: tuple[str, ...] = ()) -> list[Glyph]:
        """Return the glyphs of a text that runs in one direction only, ordered from left to right."""
        buffer = self._shape(text, direction, features)
        glyphs = []
        x = 0.0
        for info, place in zip(buffer.glyph_infos, buffer.glyph_positions, strict=True):
            left = (x + place.x_offset) / self._unit
            top = -place.y_offset / self._unit
            glyphs.append(Glyph(self._outline(info.codepoint), left, top, info.cluster))
            x += place.x_advance
        return glyphs


def _group_contours(contours: list[Floats]) -> list[list[Floats]]:
    """Return each outer contour followed by its holes. A hole winds the opposite way to the largest contour."""
    areas = [cv2.contourArea(contour, oriented=True) for contour in contours]
    largest = max(areas, key=abs, default=0)
    holes = [contour for contour, area in zip(contours, areas, strict=True) if area * largest < 0]
    groups = [[contour] for contour, area in zip(contours, areas, strict=True) if area * largest > 0]
    for hole in holes:
        for group in groups:
            if cv2.pointPolygonTest(group[0], hole[0].tolist(), False) > 0:
                group.append(hole)
                break
        else:
            # A contour that winds the wrong way but lies inside no other is ink, and not a hole.
            groups.append([hole])
    return groups


def _blot_from_contours(contours: list[Floats]) -> Blot:
    low = contours[0].min(0)
    high = contours[0].max(0)
    small = bool((high - low).max() < 0.3 and len(contours) == 1)
    ends = tuple(np.cumsum([len(contour) for contour in contours]).tolist())
    return Blot(np.vstack(contours), ends, (low + high) / 2, small)
