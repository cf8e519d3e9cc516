"""This module holds what the line finder saw on a page, and turns that into outlined lines."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from recognizer.array_types import Floats
from recognizer.columns.habits import Habits
from recognizer.geometry import Points
from recognizer.layout.line_band import Band
from recognizer.layout.line_polygons import outlines
from recognizer.layout.reading_order import LineBlock, ManuscriptLayout
from recognizer.layout.region_kinds import Region


@dataclass(frozen=True)
class FoundLine:
    """A found line has its outline in the page's pixels, its region, and the number of its block."""

    polygon: Points
    baseline: Points
    """The baseline runs from left to right when the line stands upright."""
    region: Region
    block: int


@dataclass(frozen=True)
class Survey:
    """A survey holds the lines that the network found on a page, before they have an order or outlines."""

    bands: Sequence[Band]
    """The bands are measured in the pixels of `darkness`."""
    regions: Mapping[Band, Region]
    """Each band is in the body, in the margin, or `OTHER` if it is not the manuscript's."""
    darkness: Floats
    """This is the network's input, which shows the page at `scale` times its size."""
    scale: float
    size: tuple[int, int]
    """These are the width and the height of the page itself."""

    def outlined(self, placed: Sequence[tuple[Band, Region, int]]) -> list[FoundLine]:
        """Return lines in the page's pixels, for bands that each come with a region and a block number."""
        # The shift keeps the centres of the pixels aligned.
        shift = 0.5 - 0.5 * self.scale
        to_page = np.array([[1, 0, shift], [0, 1, shift]]) / self.scale
        bands = [band.transformed(to_page) for band, _, _ in placed]
        polygons = outlines(bands, self.darkness, self.scale)
        lines = []
        for band, polygon, (_, region, block) in zip(bands, polygons, placed, strict=True):
            baseline = tuple((x, y) for x, y in np.clip(band.baseline, 0, self.size).tolist())
            lines.append(FoundLine(polygon, baseline, region, block))
        return lines

    def outlined_blocks(self, blocks: Sequence[LineBlock]) -> list[FoundLine]:
        """Return the lines of these blocks in the page's pixels. The blocks are numbered from 1."""
        numbered = enumerate(blocks, 1)
        return self.outlined([(band, block.region, number) for number, block in numbered for band in block.bands])

    def as_manuscript(self) -> list[FoundLine]:
        """Return a manuscript's lines in the order that their shapes suggest. `PageReader.find` asks the text too."""
        layout = ManuscriptLayout(self.regions, self.darkness)
        return self.outlined_blocks(layout.blocks(layout.text.guess(Habits())))
