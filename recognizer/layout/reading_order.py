"""This module divides a manuscript's lines into main text, catchword and margins, and puts them in reading order."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from recognizer.array_types import Floats
from recognizer.geometry import axes
from recognizer.layout.blocks import blocks, prominence, quarter_turns
from recognizer.layout.line_band import Band
from recognizer.layout.region_kinds import Region

# Two lines count as parallel if their angles differ by less than this.
_PARALLEL = math.radians(16)
# Pieces of one row, such as the halves of a verse, are one line if they are less than this many thicknesses apart.
_JOINED_GAP = 2.4


@dataclass(frozen=True)
class LineBlock:
    """A block holds lines of one region that are read one after another."""

    region: Region
    bands: Sequence[Band]


def _angle_difference(angles: Floats | float, origin: Floats | float) -> Floats:
    """Return how far the angles are turned from `origin`, between -π and π."""
    return np.asarray((np.subtract(angles, origin) + math.pi) % math.tau - math.pi)


def sides(bands: Sequence[Band], width: int, height: int) -> list[list[Band]]:
    """Return the lines of an opening's right page and then those of its left page, or those of a single page.

    The image, whose `width` and `height` are given, may be turned by any number of quarter turns.
    """
    turns = quarter_turns(bands)
    forward, _ = axes(turns * math.pi / 2)
    middle = np.array([width, height]) / 2
    if turns % 2:
        width, height = height, width
    if width < 0.95 * height:
        return [list(bands)]

    # The fold is the place nearest to the middle at which about the least writing crosses from one side to the other.
    shifts = np.array(sorted(np.linspace(-0.12, 0.12, 49), key=abs))
    candidates = middle @ forward + width * shifts
    lefts, rights = np.sort([band.spine[[0, -1]] @ forward for band in bands]).T
    lengths = np.array([band.length for band in bands])
    slack = np.median([band.thickness for band in bands]) / 2
    crosses = (lefts - slack < candidates[:, None]) & (rights + slack > candidates[:, None])
    crossing_length = crosses @ lengths
    if crossing_length.min() > 0.2 * lengths.sum():
        return [list(bands)]
    is_clear = crossing_length <= crossing_length.min() + 0.015 * lengths.sum()
    fold = candidates[np.argmax(is_clear)]

    parts: list[Band] = []
    for band, shorter_reach in zip(bands, np.minimum(fold - lefts, rights - fold), strict=True):
        # Where the inner margins are narrow, a line may have been traced on into the facing one.
        if shorter_reach > 0.2 * width:
            on_fold = band.centre + forward * (fold - band.centre @ forward)
            parts.extend(band.divided(on_fold))
        else:
            parts.append(band)
    right_page = [part for part in parts if part.centre @ forward >= fold]
    left_page = [part for part in parts if part.centre @ forward < fold]
    return [page for page in (right_page, left_page) if page]


def _main_angle(angles: Floats, prominences: Floats) -> float:
    """Return the mean angle of the most prominent set of parallel lines. Upright lines are favoured."""
    parallel = np.abs(_angle_difference(angles, angles[:, None])) < _PARALLEL
    support = parallel @ prominences * (2 + np.cos(angles))
    best = int(support.argmax())
    differences = _angle_difference(angles, angles[best])
    return float(angles[best] + np.average(differences, weights=prominences * parallel[best]))


class _Page:
    """This class measures one page's lines along and across its main text. Each array has an entry for each line."""

    def __init__(self, bands: Sequence[Band]) -> None:
        self._bands = bands
        self._lengths = np.array([band.length for band in bands])
        self._thicknesses = np.array([band.thickness for band in bands])
        self._prominences = np.array([prominence(band) for band in bands])
        angles = np.array([band.angle for band in bands])
        angle = _main_angle(angles, self._prominences)
        text_axes = axes(angle)
        self._slants = _angle_difference(angles, angle)
        self._is_level = np.abs(self._slants) < _PARALLEL
        self._ends = np.array([band.spine[[0, -1]] for band in bands]) @ text_axes.T
        self._lefts = self._ends[..., 0].min(1)
        self._rights = self._ends[..., 0].max(1)
        self._ys = np.array([band.centre for band in bands]) @ text_axes[1]

        self._is_main, self._text_thickness = self._find_main_lines()
        self._text_left = np.quantile(self._lefts[self._is_main], 0.1)
        self._text_right = np.quantile(self._rights[self._is_main], 0.9)
        self._text_width = self._text_right - self._text_left
        self._text_top = self._ys[self._is_main].min()
        self._text_bottom = self._ys[self._is_main].max()

    def _find_main_lines(self) -> tuple[Floats, float]:
        """Return a mask of the lines that certainly belong to the main text, and their usual thickness."""
        lefts = self._lefts
        rights = self._rights
        # The search starts from the most prominent set of level lines that have the same size and the same extent.
        shared = np.minimum(rights, rights[:, None]) - np.maximum(lefts, lefts[:, None])
        spanned = np.maximum(rights, rights[:, None]) - np.minimum(lefts, lefts[:, None])
        log_thicknesses = np.log(self._thicknesses)
        same_size = np.abs(log_thicknesses - log_thicknesses[:, None]) < 0.17
        both_level = self._is_level & self._is_level[:, None]
        alike = (shared > 0.7 * spanned) & same_size & both_level
        main = alike[(alike @ self._prominences).argmax()]
        thickness = float(np.median(self._thicknesses[main]))

        # Other columns are added if they share its rows, as the halves of verses do.
        large = self._is_level & (self._thicknesses > 0.86 * thickness)
        same_row = np.abs(self._ys[:, None] - self._ys[main]) < 0.3 * thickness
        beside = (same_row & (shared[:, main] <= 0)).any(1)
        long_enough = self._lengths > 0.7 * np.median(self._lengths[main])
        other_columns = large & beside & long_enough
        if other_columns.sum() >= 0.5 * main.sum():
            main = main | other_columns

        # Any large line is added if it spans most of a line that is already included.
        spans_main_line = (shared[:, main] > 0.8 * self._lengths[main]).any(1)
        return main | (large & spans_main_line), thickness

    def _body(self) -> list[int]:
        """Return the indices of all lines of the main text, including short lines and headings."""
        thickness = self._text_thickness
        length_within = np.minimum(self._rights, self._text_right) - np.maximum(self._lefts, self._text_left)
        in_column = self._is_level & (length_within > 0.7 * self._lengths)
        among_text = (self._ys > self._text_top - 0.5 * thickness) & (self._ys < self._text_bottom + 0.5 * thickness)
        large_enough = self._thicknesses > np.where(among_text, 0.74, 0.86) * thickness
        # Above and below the text, a heading or a colophon is centred, begins where the lines do, or is long.
        centred = np.abs(self._lefts + self._rights - self._text_left - self._text_right) < 0.16 * self._text_width
        flush_right = np.abs(self._rights - self._text_right) < 0.7 * thickness
        long = self._lengths > 0.45 * self._text_width
        well_placed = among_text | centred | flush_right | long
        body = (in_column & large_enough & well_placed) | self._is_main
        # The first word of a basmala stands alone at the far end of a long stroke, and may be slanted.
        in_body_row = (np.abs(self._ys[:, None] - self._ys[body]) < 0.3 * thickness).any(1)
        roughly_level = np.abs(self._slants) < 3 * _PARALLEL
        body |= in_body_row & (length_within > 0.9 * self._lengths) & large_enough & roughly_level
        return [int(index) for index in np.flatnonzero(body)]

    def _catchword(self, body: Sequence[int]) -> int | None:
        """Return the index of the catchword, if any. It is a word or two alone under the end of the last line."""
        thickness = self._text_thickness
        short = self._lengths < min(3.8 * thickness, 0.5 * self._text_width)
        usual_slant = (self._slants > -1.05) & (self._slants < 0.35)
        indent = (self._lefts + self._rights) / 2 - self._text_left
        largest_indent = min(2.6 * thickness + 0.08 * self._text_width, 0.4 * self._text_width)
        possible = short & usual_slant & (indent > -2 * thickness) & (indent < largest_indent)
        last_y = max((self._ys[index] for index in body if not possible[index]), default=math.inf)
        possible &= (self._ys > last_y + 0.45 * thickness) & (self._ys < last_y + 4.5 * thickness)
        # A line that forms a block with others is part of a note instead.
        outside_body = [band for index, band in enumerate(self._bands) if index not in body or possible[index]]
        alone = {block[0] for block in blocks(outside_body) if len(block) == 1}
        candidates = [index for index, band in enumerate(self._bands) if possible[index] and band in alone]
        return max(candidates, key=lambda index: self._thicknesses[index], default=None)

    def _rows(self, body: Sequence[int]) -> list[list[int]]:
        """Return the given lines in rows from the top down, each with its pieces from right to left."""
        thickness = self._text_thickness
        rows: list[list[int]] = []
        for index in sorted(body, key=lambda index: -self._rights[index]):
            _, right_end = self._ends[index]
            candidates = []
            for number, row in enumerate(rows):
                row_left_end = self._ends[row[-1], 0]
                gap, drop = row_left_end - right_end
                if gap > -thickness and abs(drop) < 0.45 * thickness:
                    candidates.append((abs(drop), number))
            if candidates:
                _, number = min(candidates)
                rows[number].append(index)
            else:
                rows.append([index])
        return sorted(rows, key=lambda row: np.average(self._ys[row], weights=self._lengths[row]))

    def _joined_lines(self, body: Sequence[int]) -> Iterator[Band]:
        """Yield the given lines in reading order, joining the pieces of a row that are close together."""
        for row in self._rows(body):
            line = self._bands[row[0]]
            for previous, index in pairwise(row):
                gap = self._lefts[previous] - self._rights[index]
                if gap < _JOINED_GAP * self._text_thickness:
                    line = line.joined(self._bands[index])
                else:
                    yield line
                    line = self._bands[index]
            yield line

    def blocks(self) -> Iterator[LineBlock]:
        """Yield the main text, then the catchword if there is one, and then each block in the margins."""
        body = self._body()
        catchword = self._catchword(body)
        main_text = [index for index in body if index != catchword]
        yield LineBlock(Region.BODY, list(self._joined_lines(main_text)))
        if catchword is not None:
            yield LineBlock(Region.CATCHWORD, [self._bands[catchword]])
        taken = {*body, catchword}
        marginal = [band for index, band in enumerate(self._bands) if index not in taken]
        for block in blocks(marginal):
            yield LineBlock(Region.MARGIN, block)


def in_reading_order(bands: Sequence[Band], width: int, height: int) -> list[LineBlock]:
    """Return the main text of each page in the image, and after those each page's catchword and margins."""
    if not bands:
        return []
    found: list[LineBlock] = []
    for side in sides(bands, width, height):
        found.extend(_Page(side).blocks())
    return sorted(found, key=lambda block: block.region is not Region.BODY)
