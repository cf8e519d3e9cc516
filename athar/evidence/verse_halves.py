"""This module finds the verses among a page's stored lines, from their gutters, their order and their readings."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from athar.domain import LineRecord, Region
from recognizer.array_types import Pixels
from recognizer.columns.cells import Cell, Cells
from recognizer.columns.gutters import Gutter
from recognizer.columns.habits import Habits
from recognizer.columns.running_text import RunningText
from recognizer.columns.verse_or_columns import LONGEST_HALF_VERSE, odds_of_reading_down, rhyme
from recognizer.geometry import area
from recognizer.language.ngram import NgramModel
from recognizer.layout.line_band import Band
from recognizer.layout.network import prepare
from recognizer.reading import Reading

# The page is measured at a size at which its lines are at most this many pixels thick.
_THICKNESS = 32
# An outline of fewer pixels than this cannot be measured.
_SMALLEST_LINE = 100
# A half has at least this many characters, and neither half has more than this many times as many as the other.
_SHORTEST_HALF = 8
_MOST_UNEQUAL = 1.9
# Rows are verse if the log-odds of their rhyme are this high.
_CLEAR_RHYME = 2.5
# Without rhyme, the gutter must be this many thicknesses wide, and the log-odds of its parting columns this low.
_WIDE = 1.0
_SURELY_ACROSS = -3.0


@dataclass(frozen=True)
class Half:
    """This is half a verse, as a run of words in the reading of one line."""

    line_id: str
    words: range


Verse = tuple[Half, Half]


class _StoredText:
    """This class holds the lines of a page's body, at the size at which they are measured."""

    def __init__(self, lines: Sequence[tuple[LineRecord, Reading]], page: Pixels) -> None:
        bands = [_band_of(record, reading) for record, reading in lines]
        thickness = float(np.median([band.thickness for band in bands]))
        scale = max(min(1, _THICKNESS / max(thickness, 1)), 1 / min(page.shape))
        bands = [band.transformed(scale * np.eye(2, 3)) for band in bands]
        darkness = prepare(cv2.resize(page, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA))
        self._line_ids = {band: record.line.id for band, (record, _) in zip(bands, lines, strict=True)}
        self._places = {record.line.id: place for place, (record, _) in enumerate(lines)}
        readings = [(band, reading) for band, (_, reading) in zip(bands, lines, strict=True)]
        self.cells = RunningText(bands, darkness).cells(readings, scale)

    def _half(self, cell: Cell) -> Half | None:
        (line, *others) = cell.lines
        middles = np.array([(word.first_frame + word.end_frame) / 2 for word in line.reading.words])
        xs = line.xs_of(middles)
        inside = np.flatnonzero((xs > cell.left) & (xs <= cell.right))
        if others or not len(inside):
            return None
        return Half(self._line_ids[line.line.band], range(inside[0], inside[-1] + 1))

    def verse(self, right: Cell, left: Cell) -> Verse | None:
        """Return a row as a verse, provided that its halves are alike in length and are stored one after the other."""
        shorter, longer = sorted([len(right.text), len(left.text)])
        first = self._half(right)
        second = self._half(left)
        if not (first and second) or shorter < _SHORTEST_HALF or longer > _MOST_UNEQUAL * shorter:
            return None
        return (first, second) if self._places[second.line_id] - self._places[first.line_id] in (0, 1) else None


def _band_of(record: LineRecord, reading: Reading) -> Band:
    """Return a line's band, the way up that it was read."""
    band = Band.within(record.line.polygon, record.line.baseline)
    return band if np.cos(band.angle - reading.track.angle) >= 0 else band.flipped()


def _parts_verses(gutter: Gutter, cells: Cells, odds_of_columns: float) -> bool:
    """Say whether a gutter lies between the halves of verses, and is not a river, a fold or the gutter of prose."""
    if odds_of_columns > 0 or len(cells.rows) < 2:
        return False
    if rhyme(cells) >= _CLEAR_RHYME:
        return True
    is_short = np.median([len(cell.text) for cell in cells.right]) <= 1.2 * LONGEST_HALF_VERSE
    return bool(is_short) and odds_of_columns < _SURELY_ACROSS and (gutter.is_ruled or gutter.width >= _WIDE)


def _overlap(one: Half, other: Half) -> bool:
    return one.line_id == other.line_id and bool(set(one.words) & set(other.words))


def find_verses(records: Sequence[LineRecord], page: Pixels, model: NgramModel) -> list[Verse]:
    """Return the verses of a grey page, whose lines are given in reading order. Only the body can have any."""
    body = [record for record in records if record.line.region is Region.BODY and record.text]
    outlined = [record for record in body if area(record.line.polygon) >= _SMALLEST_LINE]
    lines = [(record, record.reading) for record in outlined if record.reading]
    if len(lines) < 2:
        return []
    text = _StoredText(lines, page)
    odds = odds_of_reading_down(text.cells, model, Habits())
    verses: list[Verse] = []
    # Going from right to left pairs the four halves of a row as the first with the second and the third with the last.
    for gutter in sorted(text.cells, key=lambda gutter: -gutter.x):
        cells = text.cells[gutter]
        rows = list(filter(None, (text.verse(right, left) for right, left in cells.rows)))
        if 2 * len(rows) > len(cells.rows) and _parts_verses(gutter, cells, odds[gutter]):
            verses += [row for row in rows if not any(_overlap(row[0], second) for _, second in verses)]
    return verses
