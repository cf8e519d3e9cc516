"""This module fills a synthetic manuscript page with its main text, as prose, verse or columns, and a catchword."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from recognizer.array_types import Floats, Pixels
from recognizer.geometry import axes
from recognizer.layout.line_band import Band
from recognizer.layout.region_kinds import Region
from recognizer.synthesis.filler_writing import InkSupply


@dataclass(frozen=True)
class WrittenLine:
    """This record says where a line was written on the page, and to which region and block it belongs."""

    band: Band
    region: Region
    block: int
    """Lines of one block follow each other in the order in which they were written."""


def stamp(ink: Pixels, strip: Pixels, centre: Floats, angle: float) -> None:
    """Add a strip to `ink` in place, with its centre at `centre` and rotated by `angle` radians."""
    frame = axes(angle)
    half = np.array(strip.shape[::-1]) / 2
    reach = half @ np.abs(frame) + 1
    near = np.clip(centre - reach, 0, ink.shape[::-1]).astype(int)
    far = np.clip(centre + reach, 0, ink.shape[::-1]).astype(int)
    area = ink[near[1] : far[1], near[0] : far[0]]
    if area.size:
        matrix = np.column_stack([frame.T, centre - near - half @ frame])
        np.maximum(area, cv2.warpAffine(strip, matrix, area.shape[::-1]), out=area)


def _with_long_stroke(strip: Pixels, rng: Generator) -> Pixels:
    """Return a strip of the same length, with one stroke near its beginning drawn out as in a basmala."""
    size, length = strip.shape
    first = max(0, length - 2 * size)
    run = round(length * rng.uniform(0.15, 0.6))
    start = strip[:, first : length - size // 3]
    has_ink = start[size // 3 : -size // 4].max(0, initial=0) > 0.5
    thin = np.flatnonzero(has_ink & (start.sum(0) < 0.16 * size))
    if not len(thin):
        return strip
    column = first + int(rng.choice(thin))
    long_stroke = np.repeat(strip[:, column : column + 1], run, 1)
    return np.hstack([strip[:, :column], long_stroke, strip[:, column:]])[:, run:]


class Leaf:
    """A leaf is one side of a folio that is being filled with writing. It keeps the ink and the place of every line.

    All lengths are in pixels. `left`, `right`, `top` and `bottom` bound the main text, `pitch` is the distance from one
    of its lines to the next, and `size` is the height of its writing.
    """

    def __init__(self, height: int, width: int, supplies: Sequence[InkSupply], rng: Generator) -> None:
        self.ink = np.zeros((height, width), np.float32)
        self.lines: list[WrittenLine] = []
        self._taken = np.pad(np.zeros((height - 16, width - 16), np.uint8), 8, constant_values=1)
        self._supplies = supplies
        self._rng = rng
        self.supply = self.any_supply()
        inner, outer = rng.permutation([rng.uniform(0.02, 0.18), rng.uniform(0.05, 0.36)])
        self.left = width * inner
        self.right = width * (1 - outer)
        self.top = height * rng.uniform(0.05, 0.22)
        self.bottom = height * rng.uniform(0.76, 0.93)
        self.rows = round(math.exp(rng.uniform(math.log(7), math.log(36))))
        self.pitch = (self.bottom - self.top) / self.rows
        spacing = rng.uniform(0.72, 1.3) if rng.random() < 0.88 else rng.uniform(1.4, 2.2)
        self.size = float(np.clip(self.pitch / spacing, 17, (self.right - self.left) / 6))
        self.gutters: list[float] = []
        self.panels: list[Floats] = []
        """Each panel is the left, top, right and bottom of a row that holds a heading."""
        self._is_ruled = False

    def any_supply(self) -> InkSupply:
        """Return the writing of a random hand."""
        return self._supplies[int(self._rng.integers(len(self._supplies)))]

    def write(
        self, strip: Pixels, centre: Floats, angle: float, pitch: float, region: Region, block: int, sag: float = 0.0
    ) -> None:
        """Add a strip to the page, bent into a parabola by `sag` pixels, and record it as a line."""
        size, length = strip.shape
        dip = sag * (np.linspace(-1, 1, length, dtype=np.float32) ** 2 - 0.4)
        margin = math.ceil(abs(sag)) + 1
        rows = np.arange(-margin, size + margin, dtype=np.float32)[:, None] - dip.astype(np.float32)
        columns = np.tile(np.arange(length, dtype=np.float32), (len(rows), 1))
        stamp(self.ink, cv2.remap(strip, columns, rows, cv2.INTER_LINEAR), centre, angle)
        along = np.linspace(-1, 1, 7)
        spine = np.column_stack([along * (length / 2 + 0.1 * size), sag * (along**2 - 0.4)]) @ axes(angle) + centre
        thickness = float(np.clip(1.05 * pitch, 0.85 * size, 1.15 * size))
        self.lines.append(WrittenLine(Band(spine, thickness), region, block))

    def reserve(self, lines: Sequence[WrittenLine], gap: float) -> None:
        """Keep later glosses at least `gap` pixels away from these lines."""
        for line in lines:
            ring = line.band.lengthened(gap).ring(0.9 + 2 * gap / line.band.thickness)
            cv2.fillPoly(self._taken, [ring.astype(np.int32)], (1,))

    def is_taken(self, points: Floats) -> Floats:
        """Say for each point whether it is too near to some writing, or to the leaf's edge, for a gloss."""
        inside = np.clip(points, 0, np.array(self._taken.shape[::-1]) - 1).astype(int)
        return np.asarray(self._taken[inside[..., 1], inside[..., 0]] > 0)

    def _row_strips(self, kind: str, taper: float, gutter: float) -> list[tuple[Pixels, float]]:
        """Return the strips of one row from right to left, each with the x of its centre.

        Verse and colophons fill the share `taper` of the text's width, and the halves of a verse are `gutter` apart.
        """
        rng = self._rng
        size = self.size
        measure = self.right - self.left
        middle = (self.left + self.right) / 2
        if kind == "verse":
            half = (measure * taper - gutter) / 2
            right = self.supply.cut(half, size, rng)
            left = self.supply.cut(half, size, rng)
            # Editors mark the halves of a verse as one line if they stand close, and as two if they are far apart.
            if gutter > 3 * size or self._is_ruled:
                return [(right, middle + (half + gutter) / 2), (left, middle - (half + gutter) / 2)]
            return [(np.hstack([left, np.zeros((len(left), round(gutter)), np.float32), right]), middle)]
        if kind == "heading":
            heading_size = max(size, min(size * rng.uniform(1, 1.6), 1.2 * self.pitch))
            supply = self.supply if rng.random() < 0.6 else self.any_supply()
            strip = supply.cut(max(1.5 * size, measure * rng.uniform(0.15, 0.8)), heading_size, rng)
            if rng.random() < 0.4:
                strip = _with_long_stroke(strip, rng)
            return [(strip * rng.uniform(0.4, 1), middle)]
        if kind == "colophon":
            return [(self.supply.cut(max(1.2 * size, measure * taper), size, rng), middle)]
        length = measure * (rng.uniform(0.15, 0.9) if rng.random() < 0.06 else 1 + rng.normal(0, 0.015))
        strip = self.supply.cut(max(length, size), size, rng)
        if rng.random() < 0.07:
            strip = _with_long_stroke(strip, rng)
        if rng.random() < 0.3:
            # This imitates a rubric, whose red ink is pale in a grey image, or the space that was left for one.
            start = rng.integers(strip.shape[1])
            if rng.random() < 0.85:
                strip[:, start : start + round(size * rng.uniform(1, 6))] *= rng.uniform(0.3, 0.7)
            elif size < start < strip.shape[1] - 3 * size:
                strip[:, start : start + round(size * rng.uniform(0.5, 1.6))] = 0
        return [(strip, self.right - strip.shape[1] / 2 + rng.normal(0, 0.04 * size))]

    def _place_colophon(self, rows: int) -> range:
        """Return the rows that taper, if any. They end the page, or another text follows them."""
        rng = self._rng
        if rows <= 10 or rng.random() >= 0.18:
            return range(0)
        count = int(rng.integers(3, 9))
        end = rows if rng.random() < 0.55 else int(rng.integers(count + 1, rows))
        return range(end - count, end)

    def _place_figure(self, rows: int) -> tuple[range, Floats]:
        """Return the rows that a figure or a blank space interrupts, if any, and its left and right edges."""
        rng = self._rng
        count = int(rng.integers(1, 2 + rows // 2)) if rng.random() < 0.22 else 0
        first = int(rng.integers(1, rows))
        shares = [(0, 1), (0, rng.uniform(0.3, 0.75)), (rng.uniform(0.25, 0.7), 1), (0.3, 0.7)][rng.integers(4)]
        return range(first, first + count), self.left + np.array(shares) * (self.right - self.left)

    def _beside_figure(self, figure_left: float, figure_right: float) -> list[tuple[Pixels, float]]:
        """Return the strips that fill a row to the right and to the left of a figure, as `_row_strips` does."""
        spaces = [(figure_right, self.right), (self.left, figure_left)]
        usable = [(left, right) for left, right in spaces if right - left > 1.5 * self.size]
        return [(self.supply.cut(right - left, self.size, self._rng), (left + right) / 2) for left, right in usable]

    def write_body(self) -> None:
        """Write the main text as prose, verse or a mixture of them, sometimes with headings and a colophon."""
        rng = self._rng
        measure = self.right - self.left
        is_narrow = rng.random() < 0.7 or measure < 13 * self.size
        gutter = self.size * (rng.uniform(0.4, 2) if is_narrow else rng.uniform(3, 5))
        # With 0 the page is all prose, with 1 it is all verse, and with 0.25 it changes between the two.
        verse = rng.choice([0, 0.25, 1], p=[0.6, 0.2, 0.2])
        # Two columns with a rule between them are two sets of lines, whether they hold verse or prose.
        self._is_ruled = verse == 1 and rng.random() < 0.4
        if self._is_ruled:
            offsets = np.array([-0.25, 0.25]) * gutter * rng.integers(2)
            self.gutters = ((self.left + self.right) / 2 + offsets).tolist()
        rows = self.rows if rng.random() < 0.85 else int(rng.integers(max(4, self.rows // 3), self.rows + 1))
        colophon_rows = self._place_colophon(rows)
        looseness = rng.random() ** 2 * min(1, self.pitch / self.size)
        sag = rng.normal(0, 0.25 * looseness) * self.size
        fan = rng.normal(0, 0.05 * looseness)
        kind = "verse" if verse == 1 else "prose"
        inset = rng.uniform(0.8, 1) if verse < 1 else 1
        figure_rows, figure_edges = self._place_figure(rows)
        for row in range(rows):
            if verse == 0.25 and rng.random() < 0.25:
                kind = "verse" if kind == "prose" else "prose"
            if row in colophon_rows:
                taper = 1 - (colophon_rows.index(row) + 1) / (len(colophon_rows) + 0.7)
                strips = self._row_strips("colophon", taper, gutter)
            elif rng.random() < (0.15 if row < 2 else 0.04):
                strips = self._row_strips("heading", inset, gutter)
                row_top = self.top + row * self.pitch
                self.panels.append(np.array([self.left, row_top, self.right, row_top + self.pitch]))
            else:
                strips = self._row_strips(kind, inset, gutter)
            if row in figure_rows:
                strips = self._beside_figure(*figure_edges)
            slope = fan * (row / rows - 0.3) + rng.normal(0, 0.2 * looseness * self.pitch / measure)
            y = self.top + (row + 0.5 + rng.normal(0, 0.05 * looseness)) * self.pitch
            for strip, x in strips:
                centre = np.array([x, y + slope * (x - (self.left + self.right) / 2)])
                bend = (sag + rng.normal(0, 0.06 * looseness * self.size)) * (strip.shape[1] / measure) ** 2
                self.write(strip, centre, slope, self.pitch, Region.BODY, 0, bend)
        self.bottom = self.top + rows * self.pitch
        gap = self.size * rng.uniform(0.05, 0.7)
        self.reserve(self.lines, 0.1 * self.size)
        # Notes are often written in the corners that a colophon leaves empty.
        clear_rows = colophon_rows.start if colophon_rows and rng.random() < 0.5 else rows
        clear_bottom = self.top + clear_rows * self.pitch
        self.keep_clear(self.left - gap, self.top - gap / 2, self.right + gap, clear_bottom + gap / 2)

    def keep_clear(self, left: float, top: float, right: float, bottom: float) -> None:
        """Keep later glosses out of this rectangle."""
        cv2.rectangle(self._taken, (int(left), int(top)), (int(right), int(bottom)), (1,), -1)

    def write_catchword(self) -> None:
        """Write a catchword under the left end of the main text, if it fits on the page."""
        rng = self._rng
        size = self.size * rng.uniform(0.7, 1)
        length = size * rng.uniform(1, 2.6)
        angle = -rng.uniform(0, 0.75)
        if rng.random() >= 0.6:
            angle = 0.0
        drop = size * rng.uniform(0.55, 1.6) + length / 2 * math.sin(-angle)
        centre = np.array([max(self.left + length * rng.uniform(-0.3, 0.7), length * 0.6), self.bottom + drop])
        if centre[1] + size < len(self.ink):
            self.write(self.supply.cut(length, size, rng), centre, angle, size, Region.CATCHWORD, -1)
            self.reserve(self.lines[-1:], size)
