"""Pages of a printed book, with the measurements of SARD (Nacar et al.), and their exact text."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import cv2
import numpy as np
from numpy.random import Generator

from recognizer.array_types import Pixels
from recognizer.direction import Direction
from recognizer.geometry import Points, box
from recognizer.layout.region import Region
from recognizer.synthesis.printed_text import TypeRenderer

DPI = 300
WIDTH, HEIGHT = 2481, 3507
_SIDE, _GUTTER, _TOP = 270, 60, 300
_SPACING = 1.15
_SMALL = 0.82
_DIGITS = str.maketrans("0123456789", "٠١٢٣٤٥٦٧٨٩")


@dataclass(frozen=True)
class PrintedLine:
    text: str
    region: Region
    polygon: Points
    baseline: Points


@dataclass(frozen=True)
class PrintedPage:
    pixels: Pixels
    lines: tuple[PrintedLine, ...]


class _Page:
    def __init__(self, press: TypeRenderer, direction: Direction, size: int, number: int) -> None:
        self._press, self._leftward, self.size = press, direction is Direction.RTL, size
        gutter_left = (number % 2 == 0) == self._leftward
        self.left, self.right = _SIDE + _GUTTER * gutter_left, WIDTH - _SIDE - _GUTTER * (not gutter_left)
        self.ink, self.lines = np.zeros((HEIGHT, WIDTH), np.uint8), list[PrintedLine]()

    def pitch(self, size: int) -> int:
        return round(_SPACING * size * self._press.font.leading)

    def figure(self, number: int) -> str:
        """In the script's own digits if the font has them, in European ones if it has those, or not at all."""
        forms = [str(number).translate(_DIGITS)] * self._leftward + [str(number)]
        return next((form for form in forms if self._press.font.draws(form)), "")

    def rows(self, words: Sequence[str], size: int) -> Iterator[str]:
        row, width, space = list[str](), 0.0, self._press.width(" ", size)
        for word in words:
            if (own := self._press.width(word, size)) > self.right - self.left:
                continue
            if row and width + own > self.right - self.left:
                yield " ".join(row)
                row, width = [], 0.0
            row.append(word)
            width += own + space
        yield from [" ".join(row)] if row else []

    def put(self, text: str, region: Region, size: int, row: int, place: float = 0.0) -> None:
        """`place` runs from 0, where lines begin, to 1, where they end."""
        ink, baseline = self._press.set(text, size)
        height, width = ink.shape
        share = 1 - place if self._leftward else place
        left, top = max(0, round(self.left + share * (self.right - self.left - width))), max(0, row - baseline)
        area = self.ink[top : top + height, left : left + width]
        np.maximum(area, ink[: len(area), : area.shape[1]], out=area)
        ends = ((left, row), (left + width, row))
        self.lines.append(PrintedLine(text, region, box(left, top, left + width, top + height), ends))

    def rule(self, row: int, share: float) -> None:
        length = round(share * (self.right - self.left))
        left = self.right - length if self._leftward else self.left
        cv2.rectangle(self.ink, (left, row), (left + length, row + 2), (255,), -1)


def print_page(
    press: TypeRenderer,
    direction: Direction,
    words: Sequence[str],
    points: float,
    number: int,
    plain: bool,
    rng: Generator,
) -> PrintedPage:
    """A passage from anywhere in `words`, all of which the font has to draw. A `plain` page has a body alone."""
    page = _Page(press, direction, round(points * DPI / 72), number)
    size, small = page.size, round(_SMALL * page.size)

    def passage(count: int) -> list[str]:
        start = int(rng.integers(max(1, len(words) - count)))
        return [words[(start + offset) % len(words)] for offset in range(count)]

    folio, at_foot, calls = page.figure(number), rng.random() < 0.35, list[str]()
    if not plain:
        row = _TOP - 105
        for title in list(page.rows(passage(int(rng.integers(2, 5))), small))[:1]:
            page.put(title, Region.HEADER, small, row, float(rng.choice([0, 0.5])))
        if folio and not at_foot:
            page.put(folio, Region.HEADER, small, row, 1)
        if rng.random() < 0.5:
            page.rule(row + 45, 1)
        if page.figure(1) and press.font.draws("()"):
            calls = [f"({page.figure(n + 1)})" for n in range(rng.choice([0, 1, 2, 3, 5]))]
    notes = [row for call in calls for row in page.rows([call, *passage(int(rng.integers(3, 30)))], small)]
    notes = notes[: HEIGHT // 2 // page.pitch(small)]
    foot = HEIGHT - _TOP - (len(notes) + 1) * page.pitch(small) * bool(notes)
    text = passage(int(rng.integers(50, 420)))
    for call, place in zip(calls, sorted(rng.choice(50, len(calls), replace=False)), strict=True):
        text[place] += call
    ends = [0, *sorted(rng.choice(len(text), len(text) // 70, replace=False)), len(text)]
    rows = [row for start, end in pairwise(ends) for row in page.rows(text[start:end], size)]
    for index, line in enumerate(rows[: max(1, (foot - _TOP) // page.pitch(size))]):
        page.put(line, Region.BODY, size, _TOP + round((index + 0.65) * page.pitch(size)))
    if notes and rng.random() < 0.85:
        page.rule(foot + page.pitch(small) * 2 // 3, float(rng.choice([0.3, 0.3, 1])))
    for index, line in enumerate(notes):
        page.put(line, Region.FOOTNOTES, small, foot + round((index + 1.65) * page.pitch(small)))
    if folio and at_foot and not plain:
        page.put(folio, Region.HEADER, small, HEIGHT - _TOP + 130, 0.5)
    return PrintedPage(cv2.bitwise_not(page.ink), tuple(page.lines))
