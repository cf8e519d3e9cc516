"""This module puts the lines of a printed page in reading order, and divides them into header, body and footnotes."""

from collections.abc import Mapping, Sequence

import numpy as np

from recognizer.array_types import Floats
from recognizer.columns.gutters import Gutter, image_corners
from recognizer.columns.rows import in_rows
from recognizer.columns.running_text import Passage, RunningText
from recognizer.direction import Direction
from recognizer.geometry import axes
from recognizer.layout.blocks import blocks
from recognizer.layout.line_band import Band
from recognizer.layout.print_rows import lines_and_rules
from recognizer.layout.reading_order import LineBlock
from recognizer.layout.region_kinds import Region
from recognizer.layout.running_head_and_footnotes import TypeArea, sections, sections_of_column

_SECTIONS = (Region.HEADER, Region.BODY, Region.FOOTNOTES)


class PrintLayout:
    """This class orders the lines of a printed page, or of an opening. Of the regions, it heeds only `OTHER`."""

    def __init__(self, regions: Mapping[Band, Region], darkness: Floats, direction: Direction = Direction.RTL) -> None:
        """The bands are measured in the pixels of `darkness`, which is the line finder's input."""
        self._other = [band for band, region in regions.items() if region is Region.OTHER]
        own = [band for band, region in regions.items() if region is not Region.OTHER]
        lines, rules = lines_and_rules(own, self._other, darkness)
        self.text = RunningText(lines, darkness, direction)
        self._rules = rules @ axes(self.text.angle).T
        height, width = darkness.shape
        self._corners = image_corners(width, height, self.text.angle)
        self._pages: dict[tuple[Gutter, ...], list[list[Passage]]] = {}

    def _passages_by_page(self, down: Sequence[Gutter]) -> list[list[Passage]]:
        """Return the passages of each page. They are kept, because their texts are looked up by their bands."""
        key = tuple(down)
        if key not in self._pages:
            self._pages[key] = [self.text.passages(page, down) for page in self.text.pages(down) if page]
        return self._pages[key]

    def _other_blocks(self) -> list[LineBlock]:
        return [LineBlock(Region.OTHER, block) for block in blocks(self._other)]

    def blocks(self, down: Sequence[Gutter]) -> list[LineBlock]:
        """Return the lines as they stand before they are read, with all of the book's own as body."""
        passages = [passage for page in self._passages_by_page(down) for passage in page]
        return [*(LineBlock(Region.BODY, passage.lines) for passage in passages), *self._other_blocks()]

    def _type_area(self, rows: Sequence[Sequence[Band]], reach: float) -> TypeArea:
        """Return these rows with the rules among them, and those up to this share of the image to their left."""
        width, height = np.ptp(self._corners, axis=0)
        top = self._corners[:, 1].min()
        placed = [[self.text.placed(band) for band in row] for row in rows]
        left = min(line.left for row in placed for line in row)
        right = max(line.right for row in placed for line in row)
        rule_heights = [(y - top) / height for x, y in self._rules if left - reach * width < x < right]
        return TypeArea(rows, [(row[0].y - top) / height for row in placed], sorted(rule_heights))

    def _regions(self, page: Sequence[Passage], texts: Mapping[Band, str]) -> dict[Band, Region]:
        """Return the section of each line of a page. The header is found across the page, and notes in each column."""

        def text_of(row: Sequence[Band]) -> str:
            return " ".join(texts[band] for band in row)

        rows: Sequence[Sequence[Band]] = page[0].rows
        if len(page) > 1:
            lines = [self.text.placed(band) for passage in page for band in passage.lines]
            rows = [[line.band for line in row] for row in in_rows(lines)]
        found = sections(self._type_area(rows, 0.3), [text_of(row) for row in rows])
        regions = {band: region for row, region in zip(rows, found, strict=True) for band in row}
        for passage in page:
            rows = [row for row in passage.rows if regions[row[0]] is not Region.HEADER]
            if passage.is_column and rows:
                found = sections_of_column(self._type_area(rows, 0), [text_of(row) for row in rows])
                regions |= {band: region for row, region in zip(rows, found, strict=True) for band in row}
        return regions

    def sections(self, down: Sequence[Gutter], texts: Mapping[Band, str]) -> list[LineBlock]:
        """Return the header, body and footnotes of each page, given the text of each band of `blocks`."""
        found = []
        for page in self._passages_by_page(down):
            regions = self._regions(page, texts)
            for section in _SECTIONS:
                for passage in page:
                    found.append(LineBlock(section, [band for band in passage.lines if regions[band] is section]))
        return [block for block in found if block.bands] + self._other_blocks()
