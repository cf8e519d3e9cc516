"""Rows of shaped text on a PDF page.

Viewers turn shaped Arabic back into text each in their own way, and most get ligatures and vowels wrong. So the letters
are drawn as outlines, and over each word lies an invisible copy with one glyph for each character.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby
from pathlib import Path

import uharfbuzz as hb
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.pdfgen.canvas import Canvas

from athar.domain.edition.typesetting import Style
from recognizer.direction import Direction, runs_against

_RED, _GREY, _BLACK = "0.69 0.09 0.09", "0.33 0.33 0.33", "0 0 0"
_WAVE = 2.0


@dataclass(frozen=True)
class Letter:
    char: str
    style: Style = Style.PLAIN
    raised: bool = False

    @property
    def scale(self) -> float:
        return 0.6 if self.raised else 0.7 if Style.FOLIO in self.style else 1


class PdfFont:
    def __init__(self, canvas: Canvas, font: Path, direction: Direction) -> None:
        self._canvas, self.direction = canvas, direction
        self._font = hb.Font(face := hb.Face(hb.Blob.from_file_path(str(font))))
        self._em, self._used = face.upem, set[int]()
        pdfmetrics.registerFont(TTFont("text", str(font)))
        self._shape = lru_cache(50_000)(self._shaped)
        self.missing: set[str] = set()

    def _shaped(self, text: str, leftward: bool) -> tuple[float, list[tuple[int, int, int, int]]]:
        """The width in ems, and each glyph with its place and its character's index."""
        buffer = hb.Buffer()
        buffer.add_codepoints(list(map(ord, text)))
        buffer.guess_segment_properties()
        buffer.direction = "rtl" if leftward else "ltr"
        hb.shape(self._font, buffer)
        glyphs, x = [], 0
        for info, place in zip(buffer.glyph_infos, buffer.glyph_positions, strict=True):
            glyphs.append((info.codepoint, x + place.x_offset, place.y_offset, info.cluster))
            x += place.x_advance
            if not info.codepoint:
                self.missing.add(text[info.cluster])
        return x / self._em, glyphs

    def _parts(self, letters: Sequence[Letter], direction: Direction) -> Iterator[tuple[list[Letter], str, bool]]:
        """What is shaped as one, from the line's beginning, each with its text and whether it runs leftwards."""
        flags = runs_against("".join(letter.char for letter in letters), direction)
        for against, stretch in groupby(zip(flags, letters, strict=True), lambda pair: pair[0]):
            groups = groupby((letter for _, letter in stretch), lambda letter: (letter.char == " ", letter.scale))
            for part in [list(group) for _, group in groups][:: -1 if against else 1]:
                yield part, "".join(letter.char for letter in part), against != (direction is Direction.RTL)

    def width(self, letters: Sequence[Letter], direction: Direction) -> float:
        """In ems."""
        return sum(self._shape(text, way)[0] * part[0].scale for part, text, way in self._parts(letters, direction))

    def _rule(self, style: Style, left: float, right: float, y: float, size: float) -> None:
        if Style.STRUCK in style:
            self._canvas.addLiteral(f"{left:.2f} {y + 0.25 * size:.2f} m {right:.2f} {y + 0.25 * size:.2f} l S")
        y -= 0.5 * size
        if Style.UNREVIEWED in style:
            self._canvas.addLiteral(f"q [0.6 1.6] {left:.2f} d {left:.2f} {y:.2f} m {right:.2f} {y:.2f} l S Q")
        elif Style.UNCLEAR in style:
            steps = range(round(left / _WAVE), round(right / _WAVE) + 1)
            points = (f"{n * _WAVE:.2f} {y + n % 2 * 1.3:.2f} {'l' if n > steps[0] else 'm'}" for n in steps)
            self._canvas.addLiteral(" ".join(points) + " S")

    def _draw_part(self, part: list[Letter], text: str, leftward: bool, left: float, y: float, size: float) -> None:
        canvas, glyphs, unit = self._canvas, self._shape(text, leftward)[1], size / self._em
        canvas.addLiteral(f"q {unit:.5f} 0 0 {unit:.5f} {left:.2f} {y:.2f} cm")
        at, colour = (0, 0), _BLACK
        for glyph, x, rise, index in glyphs:
            style = part[index].style
            wanted = _RED if Style.RED in style else _GREY if style & (Style.UNREVIEWED | Style.FOLIO) else _BLACK
            canvas.addLiteral(f"1 0 0 1 {x - at[0]} {rise - at[1]} cm" + f" {wanted} rg" * (wanted != colour))
            canvas.doForm(f"g{glyph}")
            at, colour = (x, rise), wanted
            self._used.add(glyph)
        canvas.addLiteral("Q")

    def draw(
        self, letters: Sequence[Letter], direction: Direction, start: float, y: float, size: float, slack: float = 0
    ) -> None:
        """From `start`, in the line's direction, with each space `slack` wider than it would be."""
        placed, pen = [], start
        for part, text, leftward in self._parts(letters, direction):
            width = self._shape(text, leftward)[0] * size * part[0].scale + slack * text.count(" ")
            left, pen = (pen - width,) * 2 if direction is Direction.RTL else (pen, pen + width)
            placed.append((left, width, part, text, leftward))
        copies = []
        for left, width, part, text, leftward in sorted(placed, key=lambda each: each[0]):
            if text.strip():
                self._draw_part(part, text, leftward, left, y + 0.4 * size * part[0].raised, size * part[0].scale)
            position = left
            for style, run in groupby(letter.style for letter in (part[::-1] if leftward else part)):
                reach = width * len(list(run)) / len(part)
                self._rule(style, position, position + reach, y, size)
                position += reach
            copies.append((text[::-1] if leftward else text, left, width))
        self.hide(copies, y, size)

    def hide(self, texts: Sequence[tuple[str, float, float]], y: float, size: float) -> None:
        """Invisible texts in display order, each with its left edge and the width that it is stretched to."""
        copy = self._canvas.beginText()
        copy.setTextRenderMode(3)
        copy.setFont("text", size)
        for text, left, width in texts:
            if natural := pdfmetrics.stringWidth(text, "text", size):
                copy.setTextTransform(width / natural, 0, 0, 1, left, y)
                copy.textOut(text)
        self._canvas.saveState()
        self._canvas.drawText(copy)
        self._canvas.restoreState()

    def define_glyphs(self) -> None:
        """Once, when all has been drawn."""
        pen = hb.DrawFuncs()
        pen.set_move_to_func(lambda x, y, path: path.moveTo(x, y))
        pen.set_line_to_func(lambda x, y, path: path.lineTo(x, y))
        pen.set_cubic_to_func(lambda *given: given[-1].curveTo(*given[:-1]))
        pen.set_close_path_func(lambda path: path.close())
        for glyph in sorted(self._used):
            self._canvas.beginForm(f"g{glyph}", -4 * self._em, -4 * self._em, 16 * self._em, 4 * self._em)
            self._font.draw_glyph(glyph, pen, path := self._canvas.beginPath())
            if path.getCode():
                self._canvas.drawPath(path, stroke=0, fill=1, fillMode=1)
            self._canvas.endForm()
