"""This module decides which rows of a printed page are its running head, its body and its footnotes."""

import re
import statistics
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from recognizer.layout.line_band import Band
from recognizer.layout.region_kinds import Region
from recognizer.text import unvowelled

# A footnote begins with a marker such as "(1)", "[*]" or "1-", or with "=" if it continues from the page before.
_NOTE_MARKER = re.compile(r"[(\[]\s?(\d{1,3}|\*+|\w)\s?[)\]]|\d{1,3}\s?[-)]|=")
# A page number is read as up to four digits or up to two letters, with any punctuation around them.
_PAGE_NUMBER = re.compile(r"\W*(\d{1,4}|\w{0,2})\W*")


@dataclass(frozen=True)
class TypeArea:
    """A type area holds the rows of a printed page or column. Heights are shares of the image's, from its top down."""

    rows: Sequence[Sequence[Band]]
    """The rows run from the top down."""
    heights: Sequence[float]
    """These are the heights at which the rows lie."""
    rules: Sequence[float]
    """These are the heights at which horizontal rules lie."""


class _Rows:
    """This class measures the rows of one printed page. Ranges of rows include their start but not their end."""

    def __init__(self, area: TypeArea, texts: Sequence[str]) -> None:
        self._area = area
        self._heights = area.heights
        self._texts = [unvowelled(text) for text in texts]
        self._gaps = [below - above for above, below in pairwise(area.heights)]
        self._usual_gap = statistics.median_low(self._gaps) if len(self._gaps) > 2 else 0.025
        self._wide_gap = 1.25 * self._usual_gap

    def _letter_width(self, start: int, end: int) -> float:
        """Return the mean width of a character in some rows, which shows the size of their type."""
        bands = [band for row in self._area.rows[start:end] for band in row]
        length = sum(band.length - 0.5 * band.thickness for band in bands)
        characters = sum(map(len, self._texts[start:end]))
        return length / max(1, characters)

    def _gap_above(self, row: int) -> float:
        return self._gaps[row - 1]

    def _has_rule_above(self, row: int) -> bool:
        return any(self._heights[row - 1] < rule < self._heights[row] for rule in self._area.rules)

    def ends_with_page_number(self) -> bool:
        """Say whether the last of several rows is a page number."""
        text = self._texts[-1]
        height = self._heights[-1]
        if not (height > 0.8 and _PAGE_NUMBER.fullmatch(text)):
            return False
        stands_apart = self._gaps[-1] > self._wide_gap
        return stands_apart or (text.strip("-() ").isdigit() and height > 0.88)

    def starts_with_running_head(self, end: int) -> bool:
        """Say whether the first of several rows is a running head or a page number, judging by the rows up to `end`."""
        text = self._texts[0]
        height = self._heights[0]
        if height >= 0.2:
            return False
        if self._has_rule_above(1) or text.isdigit():
            return True
        words = text.split()
        is_numbered = any(word.strip("-()").isdigit() for word in words[:1] + words[-1:])
        is_smaller = self._letter_width(0, 1) < 0.95 * self._letter_width(1, min(end, 6))
        stands_apart = self._gap_above(1) > self._wide_gap
        # A chapter heading stands apart too, so one more sign is needed.
        return stands_apart and (height < 0.075 or is_numbered or is_smaller)

    def _could_begin_notes(self, row: int, start: int, end: int) -> bool:
        relative_size = self._letter_width(row, end) / self._letter_width(start, row)
        has_marker = bool(_NOTE_MARKER.match(self._texts[row]))
        if self._has_rule_above(row):
            return has_marker or relative_size < 0.95
        gap = self._gap_above(row)
        if has_marker and gap > self._wide_gap:
            return relative_size < 0.97
        return (has_marker or gap > 1.7 * self._usual_gap) and relative_size < 0.87

    def first_footnote(self, start: int, end: int) -> int:
        """Return the row at which the footnotes begin, or `end` if there are none.

        A row under a rule is preferred, then a row after a wide gap, and then the highest row.
        """
        candidates = [row for row in range(start + 1, end) if self._could_begin_notes(row, start, end)]
        return min(
            candidates,
            key=lambda row: (not self._has_rule_above(row), self._gap_above(row) < self._wide_gap),
            default=end,
        )


def sections_of_column(area: TypeArea, texts: Sequence[str]) -> list[Region]:
    """Return the region of each row of one column, which may have footnotes of its own but no running head."""
    notes_start = _Rows(area, texts).first_footnote(0, len(texts))
    return [Region.BODY] * notes_start + [Region.FOOTNOTES] * (len(texts) - notes_start)


def sections(area: TypeArea, texts: Sequence[str]) -> list[Region]:
    """Return the region of each row, given its text. A page number counts as a running head, even at the foot."""
    rows = _Rows(area, texts)
    end = len(texts)
    if end > 1 and rows.ends_with_page_number():
        end -= 1
    body_start = 1 if end > 1 and rows.starts_with_running_head(end) else 0
    notes_start = rows.first_footnote(body_start, end)
    regions = [Region.HEADER] * body_start
    regions += [Region.BODY] * (notes_start - body_start)
    regions += [Region.FOOTNOTES] * (end - notes_start)
    regions += [Region.HEADER] * (len(texts) - end)
    return regions
