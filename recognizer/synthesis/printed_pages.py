"""This module typesets pages of a book with their exact text, in the measurements of SARD (Nacar et al.)."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import cv2
import numpy as np
from numpy.random import Generator

from recognizer.array_types import Pixels
from recognizer.direction import Direction
from recognizer.geometry import Points, box
from recognizer.layout.region_kinds import Region
from recognizer.synthesis.render_type import TypeRenderer

DPI = 300
WIDTH = 2481
HEIGHT = 3507
_SIDE_MARGIN = 270
_GUTTER = 60
_TOP_MARGIN = 300
_LINE_SPACING = 1.15
_SMALL_TYPE_SCALE = 0.82
_DIGITS = str.maketrans("0123456789", "٠١٢٣٤٥٦٧٨٩")


@dataclass(frozen=True)
class PrintedLine:
    """A printed line has its exact text, its region and its place on the page."""

    text: str
    region: Region
    polygon: Points
    baseline: Points


@dataclass(frozen=True)
class PrintedPage:
    """A printed page is an image together with the lines that it shows."""

    pixels: Pixels
    lines: tuple[PrintedLine, ...]


class _Page:
    """This class collects the ink and the lines of a page while it is being typeset."""

    def __init__(self, renderer: TypeRenderer, direction: Direction, size: int, number: int) -> None:
        self._renderer = renderer
        self._right_to_left = direction is Direction.RTL
        self.size = size
        self.left = _SIDE_MARGIN
        self.right = WIDTH - _SIDE_MARGIN
        is_bound_on_left = (number % 2 == 0) == self._right_to_left
        if is_bound_on_left:
            self.left += _GUTTER
        else:
            self.right -= _GUTTER
        self.ink = np.zeros((HEIGHT, WIDTH), np.uint8)
        self.lines: list[PrintedLine] = []

    def pitch(self, size: int) -> int:
        """Return the distance in pixels from one baseline to the next, for type of this size."""
        return round(_LINE_SPACING * size * self._renderer.font.leading)

    def numeral(self, number: int) -> str:
        """Return the number in digits that the font can draw, or an empty string if it has none.

        A right-to-left page prefers Arabic-Indic digits to European ones.
        """
        forms = [str(number)]
        if self._right_to_left:
            forms.insert(0, str(number).translate(_DIGITS))
        return next((form for form in forms if self._renderer.font.draws(form)), "")

    def rows(self, words: Sequence[str], size: int) -> Iterator[str]:
        """Break the words into lines that fit between the margins. A word that is too wide is left out."""
        row: list[str] = []
        width = 0.0
        space = self._renderer.width(" ", size)
        for word in words:
            word_width = self._renderer.width(word, size)
            if word_width > self.right - self.left:
                continue
            if row and width + word_width > self.right - self.left:
                yield " ".join(row)
                row = []
                width = 0.0
            row.append(word)
            width += word_width + space
        if row:
            yield " ".join(row)

    def put(self, text: str, region: Region, size: int, row: int, place: float = 0.0) -> None:
        """Print a line with its baseline at `row`. `place` runs from 0, where lines begin, to 1, where they end."""
        ink, baseline = self._renderer.set(text, size)
        height, width = ink.shape
        share = 1 - place if self._right_to_left else place
        left = max(0, round(self.left + share * (self.right - self.left - width)))
        top = max(0, row - baseline)
        area = self.ink[top : top + height, left : left + width]
        np.maximum(area, ink[: len(area), : area.shape[1]], out=area)
        ends = ((left, row), (left + width, row))
        self.lines.append(PrintedLine(text, region, box(left, top, left + width, top + height), ends))

    def rule(self, row: int, share: float) -> None:
        """Draw a horizontal rule across this share of the text's width, from the side where lines begin."""
        length = round(share * (self.right - self.left))
        left = self.right - length if self._right_to_left else self.left
        cv2.rectangle(self.ink, (left, row), (left + length, row + 2), (255,), -1)


def _passage(words: Sequence[str], count: int, rng: Generator) -> list[str]:
    """Return `count` consecutive words from a random place. A text that is too short is repeated."""
    start = int(rng.integers(max(1, len(words) - count)))
    return [words[(start + offset) % len(words)] for offset in range(count)]


def _print_header(page: _Page, words: Sequence[str], page_number: str, size: int, rng: Generator) -> None:
    """Print a running head, the page number unless it is empty, and sometimes a rule under them."""
    row = _TOP_MARGIN - 105
    title_rows = list(page.rows(_passage(words, int(rng.integers(2, 5)), rng), size))
    if title_rows:
        page.put(title_rows[0], Region.HEADER, size, row, float(rng.choice([0, 0.5])))
    if page_number:
        page.put(page_number, Region.HEADER, size, row, 1)
    if rng.random() < 0.5:
        page.rule(row + 45, 1)


def _print_body(page: _Page, words: Sequence[str], calls: Sequence[str], bottom: int, rng: Generator) -> None:
    """Print paragraphs down to the row `bottom` at most, with the footnote calls among their first 50 words."""
    text = _passage(words, int(rng.integers(50, 420)), rng)
    for call, place in zip(calls, sorted(rng.choice(50, len(calls), replace=False)), strict=True):
        text[place] += call
    paragraph_breaks = sorted(rng.choice(len(text), len(text) // 70, replace=False))
    rows: list[str] = []
    for start, end in pairwise([0, *paragraph_breaks, len(text)]):
        rows += page.rows(text[start:end], page.size)
    pitch = page.pitch(page.size)
    most_rows = max(1, (bottom - _TOP_MARGIN) // pitch)
    for index, line in enumerate(rows[:most_rows]):
        page.put(line, Region.BODY, page.size, _TOP_MARGIN + round((index + 0.65) * pitch))


def print_page(
    renderer: TypeRenderer,
    direction: Direction,
    words: Sequence[str],
    points: float,
    number: int,
    plain: bool,
    rng: Generator,
) -> PrintedPage:
    """Return page `number` of a book, filled with a random passage of `words` in type of `points` points.

    The font must be able to draw all the words. A `plain` page has no running head, page number or footnotes.
    """
    page = _Page(renderer, direction, round(points * DPI / 72), number)
    small = round(_SMALL_TYPE_SCALE * page.size)
    small_pitch = page.pitch(small)
    page_number = page.numeral(number)
    is_numbered_at_foot = rng.random() < 0.35
    calls: list[str] = []
    if not plain:
        _print_header(page, words, "" if is_numbered_at_foot else page_number, small, rng)
        if page.numeral(1) and renderer.font.draws("()"):
            calls = [f"({page.numeral(index + 1)})" for index in range(rng.choice([0, 1, 2, 3, 5]))]
    notes: list[str] = []
    for call in calls:
        note = _passage(words, int(rng.integers(3, 30)), rng)
        notes += page.rows([call, *note], small)
    notes = notes[: HEIGHT // 2 // small_pitch]
    body_bottom = HEIGHT - _TOP_MARGIN
    if notes:
        body_bottom -= (len(notes) + 1) * small_pitch
    _print_body(page, words, calls, body_bottom, rng)
    if notes and rng.random() < 0.85:
        page.rule(body_bottom + small_pitch * 2 // 3, float(rng.choice([0.3, 0.3, 1])))
    for index, line in enumerate(notes):
        page.put(line, Region.FOOTNOTES, small, body_bottom + round((index + 1.65) * small_pitch))
    if page_number and is_numbered_at_foot and not plain:
        page.put(page_number, Region.HEADER, small, HEIGHT - _TOP_MARGIN + 130, 0.5)
    return PrintedPage(cv2.bitwise_not(page.ink), tuple(page.lines))
