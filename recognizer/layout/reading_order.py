"""Which lines are the running text, which the catchword and which the margins, and their reading order."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from recognizer.array_types import Floats
from recognizer.geometry import axes
from recognizer.layout.blocks import blocks
from recognizer.layout.line_band import Band
from recognizer.layout.region import Region

_PARALLEL = math.radians(16)
# Pieces of one row that are no more thicknesses apart than this are one line, as the halves of a verse are.
_JOINED_GAP = 2.4


@dataclass(frozen=True)
class LineBlock:
    region: Region
    bands: Sequence[Band]


def _turn(angles: Floats | float, origin: Floats | float) -> Floats:
    return np.asarray((np.subtract(angles, origin) + math.pi) % math.tau - math.pi)


def _mass(band: Band) -> float:
    """Glosses may hold more words than the text, but they are smaller and shorter."""
    return float(band.length**1.3 * band.thickness**2)


def sides(bands: Sequence[Band], width: int, height: int) -> list[list[Band]]:
    """The right page of an opening and then the left, or the one page. The photograph may lie on any side."""
    quarters = [round(band.angle / (math.pi / 2)) % 4 for band in bands]
    quarter = int((np.bincount(quarters, list(map(_mass, bands)), 4) * (3, 1, 1, 1)).argmax())
    forward, middle = axes(quarter * math.pi / 2)[0], np.array([width, height]) / 2
    width, height = (height, width) if quarter % 2 else (width, height)
    if width < 0.95 * height:
        return [list(bands)]
    folds = middle @ forward + width * np.array(sorted(np.linspace(-0.12, 0.12, 49), key=abs))
    lefts, rights = np.sort([band.spine[[0, -1]] @ forward for band in bands]).T
    lengths, slack = np.array([band.length for band in bands]), np.median([band.thickness for band in bands]) / 2
    crossing = ((lefts - slack < folds[:, None]) & (rights + slack > folds[:, None])) @ lengths
    if crossing.min() > 0.2 * lengths.sum():
        return [list(bands)]
    fold = folds[np.argmax(crossing <= crossing.min() + 0.015 * lengths.sum())]
    parts: list[Band] = []
    for band, reach in zip(bands, np.minimum(fold - lefts, rights - fold), strict=True):
        # Where the inner margins are narrow, a line may have been traced on into the facing one.
        parts += band.divided(band.centre + forward * (fold - band.centre @ forward)) if reach > 0.2 * width else [band]
    sides = [[part for part in parts if (part.centre @ forward >= fold) == right] for right in (True, False)]
    return [side for side in sides if side]


class _Side:
    """One page, measured along and across its main text."""

    def __init__(self, bands: Sequence[Band]) -> None:
        self._bands = bands
        angles, self._lengths, self._thicknesses = np.array([(b.angle, b.length, b.thickness) for b in bands]).T
        self._masses = np.array(list(map(_mass, bands)))
        alike = np.abs(_turn(angles, angles[:, None])) < _PARALLEL
        chief = int((alike @ self._masses * (2 + np.cos(angles))).argmax())
        angle = angles[chief] + np.average(_turn(angles, angles[chief]), weights=self._masses * alike[chief])
        self._frame, self._turns = axes(float(angle)), _turn(angles, angle)
        self._ends = np.array([band.spine[[0, -1]] for band in bands]) @ self._frame.T
        self._lefts, self._rights = self._ends[..., 0].min(1), self._ends[..., 0].max(1)
        self._rows = np.array([band.centre for band in bands]) @ self._frame[1]
        self._level = np.abs(self._turns) < _PARALLEL
        self._measure()

    def _measure(self) -> None:
        """Find the largest family of lines of one size and measure, and any columns that share its rows."""
        lefts, rights, sizes = self._lefts, self._rights, np.log(self._thicknesses)
        shared = np.minimum(rights, rights[:, None]) - np.maximum(lefts, lefts[:, None])
        spanned = np.maximum(rights, rights[:, None]) - np.minimum(lefts, lefts[:, None])
        kin = (shared > 0.7 * spanned) & (np.abs(sizes - sizes[:, None]) < 0.17) & self._level & self._level[:, None]
        family = kin[(kin @ self._masses).argmax()]
        self._thickness = float(np.median(self._thicknesses[family]))
        large = self._level & (self._thicknesses > 0.86 * self._thickness)
        beside = (np.abs(self._rows[:, None] - self._rows[family]) < 0.3 * self._thickness) & (shared[:, family] <= 0)
        partners = large & beside.any(1) & (self._lengths > 0.7 * np.median(self._lengths[family]))
        if partners.sum() >= 0.5 * family.sum():
            family = family | partners
        family = family | (large & (shared[:, family] > 0.8 * self._lengths[family]).any(1))
        self._left, self._right = np.quantile(lefts[family], 0.1), np.quantile(rights[family], 0.9)
        self._top, self._bottom = self._rows[family].min(), self._rows[family].max()
        self._family = family

    def _body(self) -> list[int]:
        size = self._thickness
        within = np.minimum(self._rights, self._right) - np.maximum(self._lefts, self._left)
        placed = self._level & (within > 0.7 * self._lengths)
        among = (self._rows > self._top - 0.5 * size) & (self._rows < self._bottom + 0.5 * size)
        sized = self._thicknesses > np.where(among, 0.74, 0.86) * size
        # Above and below the text, a heading or a colophon is long, centred, or begins where the lines do.
        measure = self._right - self._left
        centred = np.abs(self._lefts + self._rights - self._left - self._right) < 0.16 * measure
        aligned = among | centred | (np.abs(self._rights - self._right) < 0.7 * size) | (self._lengths > 0.45 * measure)
        body = (placed & sized & aligned) | self._family
        # The first word of a basmala stands alone, at the far end of a long stroke.
        rows = np.abs(self._rows[:, None] - self._rows[body]) < 0.3 * size
        body |= rows.any(1) & (within > 0.9 * self._lengths) & sized & (np.abs(self._turns) < 3 * _PARALLEL)
        return [int(index) for index in np.flatnonzero(body)]

    def _catchword(self, body: Sequence[int]) -> int | None:
        """A word or two on their own, under the end of the last line."""
        size, measure = self._thickness, self._right - self._left
        fits = (self._lengths < min(3.8 * size, 0.5 * measure)) & (self._turns > -1.05) & (self._turns < 0.35)
        inward = (self._lefts + self._rights) / 2 - self._left
        fits &= (inward > -2 * size) & (inward < min(2.6 * size + 0.08 * measure, 0.4 * measure))
        last = max((self._rows[index] for index in body if not fits[index]), default=math.inf)
        fits &= (self._rows > last + 0.45 * size) & (self._rows < last + 4.5 * size)
        rest = [band for index, band in enumerate(self._bands) if index not in body or fits[index]]
        alone = {block[0] for block in blocks(rest) if len(block) == 1}
        found = [int(index) for index in np.flatnonzero(fits) if self._bands[int(index)] in alone]
        return max(found, key=lambda index: self._thicknesses[index], default=None)

    def _in_rows(self, body: Sequence[int]) -> Iterator[Band]:
        size = self._thickness
        rows: list[list[int]] = []
        for index in sorted(body, key=lambda index: -self._rights[index]):
            gaps = [self._ends[row[-1], 0] - self._ends[index, 1] for row in rows]
            fitting = [(abs(drop), n) for n, (gap, drop) in enumerate(gaps) if gap > -size and abs(drop) < 0.45 * size]
            if fitting:
                rows[min(fitting)[1]].append(index)
            else:
                rows.append([index])
        for row in sorted(rows, key=lambda row: np.average(self._rows[row], weights=self._lengths[row])):
            line = self._bands[row[0]]
            for before, index in pairwise(row):
                if self._lefts[before] - self._rights[index] < _JOINED_GAP * size:
                    line = line.joined(self._bands[index])
                else:
                    yield line
                    line = self._bands[index]
            yield line

    def blocks(self) -> Iterator[LineBlock]:
        body = self._body()
        catchword = self._catchword(body)
        yield LineBlock(Region.BODY, list(self._in_rows([index for index in body if index != catchword])))
        if catchword is not None:
            yield LineBlock(Region.CATCHWORD, [self._bands[catchword]])
        taken = {*body, catchword}
        for block in blocks([band for index, band in enumerate(self._bands) if index not in taken]):
            yield LineBlock(Region.MARGIN, block)


def in_reading_order(bands: Sequence[Band], width: int, height: int) -> list[LineBlock]:
    """The running text of each page in the picture, and then each one's catchword and margins."""
    found = [block for side in sides(bands, width, height) for block in _Side(side).blocks()] if bands else []
    return sorted(found, key=lambda block: block.region is not Region.BODY)
