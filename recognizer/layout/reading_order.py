"""This module puts a manuscript's lines in reading order: the running text, the catchword, the margins and the rest."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from recognizer.array_types import Floats
from recognizer.columns.gutters import Gutter
from recognizer.columns.rows import Placed
from recognizer.columns.running_text import RunningText
from recognizer.direction import Direction
from recognizer.layout.blocks import blocks, prominence
from recognizer.layout.line_band import Band
from recognizer.layout.region_kinds import Region


@dataclass(frozen=True)
class LineBlock:
    """A block holds lines of one region that are read one after another."""

    region: Region
    bands: Sequence[Band]


def _catchword(body: Sequence[Placed], margin: Sequence[Placed]) -> Placed | None:
    """Return a page's catchword, if any. It is a word or two alone under the end of the last line."""
    if not body:
        return None
    longest = max(line.width for line in body)
    full_lines = [line for line in body if line.width >= 0.4 * longest]
    thickness = float(np.median([line.thickness for line in full_lines]))
    text_left = float(np.quantile([line.left for line in full_lines], 0.1))
    text_width = float(np.quantile([line.right for line in full_lines], 0.9)) - text_left
    largest_indent = min(2.6 * thickness + 0.08 * text_width, 0.4 * text_width)

    def could_be(line: Placed) -> bool:
        is_short = line.band.length < min(3.8 * thickness, 0.5 * text_width)
        return is_short and -1.05 < line.slant < 0.35 and -2 * thickness < line.x - text_left < largest_indent

    text = [line for line in body if not could_be(line)]

    def is_under_text(line: Placed) -> bool:
        last_y = max((each.y_at(line.x) for each in text), default=np.inf)
        return 0.45 * thickness < line.y - last_y < 4.5 * thickness

    candidates = [line for line in (*body, *margin) if could_be(line) and is_under_text(line)]
    # A line that forms a block with others is part of a note instead.
    outside_text = dict.fromkeys(line.band for line in (*margin, *candidates))
    alone = {block[0] for block in blocks(list(outside_text)) if len(block) == 1}
    return max((line for line in candidates if line.band in alone), key=lambda line: line.thickness, default=None)


class ManuscriptLayout:
    """This class orders the lines of a handwritten page, or of an opening. It trusts the regions that it is given."""

    def __init__(self, regions: Mapping[Band, Region], darkness: Floats, direction: Direction = Direction.RTL) -> None:
        """The bands are measured in the pixels of `darkness`, which is the line finder's input."""
        body = [band for band, region in regions.items() if region is Region.BODY]
        margin = [band for band, region in regions.items() if region is Region.MARGIN]
        if not body:
            # A page that has only scattered notes still needs a running text.
            body = max(blocks(margin), key=lambda block: sum(map(prominence, block)), default=[])
        self.text = RunningText(body, darkness, direction)
        self._margin = [self.text.placed(band) for band in margin if band not in body]
        self._other = [band for band, region in regions.items() if region is Region.OTHER]

    def blocks(self, down: Sequence[Gutter]) -> list[LineBlock]:
        """Return the text of each page, then each one's catchword and margins, and then what is not the manuscript's.

        The text is read `down` the two sides of these gutters, and across the rest.
        """
        in_text = []
        beside_text = []
        for body, margin in zip(self.text.pages(down), self.text.by_page(self._margin, down), strict=True):
            catchword = _catchword(body, margin)
            for passage in self.text.passages([line for line in body if line is not catchword], down):
                in_text.append(LineBlock(Region.BODY, passage.lines))
            if catchword:
                beside_text.append(LineBlock(Region.CATCHWORD, [catchword.band]))
            notes = blocks([line.band for line in margin if line is not catchword])
            beside_text += [LineBlock(Region.MARGIN, note) for note in notes]
        return [*in_text, *beside_text, *(LineBlock(Region.OTHER, block) for block in blocks(self._other))]
