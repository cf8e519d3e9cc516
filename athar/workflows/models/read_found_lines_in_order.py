"""This module reads the lines that were found on a page, and lets their text settle the order of columns."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from athar.domain import Line, LineRecord, Region
from athar.workflows.models.installed import shipped_language_model
from recognizer.columns.gutters import Gutter
from recognizer.columns.habits import Habits
from recognizer.direction import Direction
from recognizer.geometry import Points
from recognizer.layout.line_band import Band
from recognizer.layout.print_order import PrintLayout
from recognizer.layout.reading_order import LineBlock, ManuscriptLayout
from recognizer.layout.survey import FoundLine, Survey
from recognizer.reading import Reading

# A find outside the running text is a stain, a worm hole or a stamp if it is unsure and has hardly any letters.
_MOST_LETTERS_OF_STAIN = 4
_UNSURE = 0.5
# Any blot looks somewhat like some one letter.
_LEAST_CONFIDENCE_OF_ONE_SIGN = 0.8
# So is one that is illegible, and stands alone or is no longer than this many thicknesses.
_LONGEST_STAIN = 4
_ILLEGIBLE = 0.3
# What is not the manuscript's is kept only if it can be read, as a notice can and a book's dirty edge cannot.
_LEAST_CONFIDENCE_OF_OTHER = 0.6


def _is_stain(band: Band, reading: Reading, block: LineBlock) -> bool:
    if block.region is Region.BODY:
        return False
    if block.region is Region.OTHER:
        return reading.confidence < _LEAST_CONFIDENCE_OF_OTHER
    if len(reading.visual) <= 1:
        return reading.confidence < _LEAST_CONFIDENCE_OF_ONE_SIGN
    has_few_letters = sum(map(str.isalpha, reading.visual)) <= _MOST_LETTERS_OF_STAIN
    if has_few_letters and block.region is not Region.CATCHWORD:
        return reading.confidence < _UNSURE
    is_short_or_alone = band.length < _LONGEST_STAIN * band.thickness or len(block.bands) == 1
    return is_short_or_alone and reading.confidence < _ILLEGIBLE


def _without_stains(block: LineBlock, readings: Mapping[Band, Reading]) -> LineBlock:
    return replace(block, bands=[band for band in block.bands if not _is_stain(band, readings[band], block)])


def _bands_of(blocks: Sequence[LineBlock]) -> list[Band]:
    return [band for block in blocks for band in block.bands]


class FoundPage:
    """This class turns one page's survey into lines. A line is outlined and read once, in however many orders."""

    def __init__(self, survey: Survey, direction: Direction, habits: Callable[[], Habits]) -> None:
        self._survey = survey
        self._direction = direction
        self._habits = habits
        self._outlined: dict[bytes, FoundLine] = {}
        """The key is the band's spine, because a band that is cut or joined is made anew for each order."""

    def guess(self, layout: ManuscriptLayout | PrintLayout) -> list[Gutter]:
        """Return the gutters that look as if they were read down."""
        return layout.text.guess(self._habits()) if layout.text.gutters else []

    def lines(self, blocks: Sequence[LineBlock]) -> list[Line]:
        """Return the lines of these blocks, named in order."""
        new = [band for band in _bands_of(blocks) if band.spine.tobytes() not in self._outlined]
        for band, found in zip(new, self._survey.outlined([(band, Region.BODY, 0) for band in new]), strict=True):
            self._outlined[band.spine.tobytes()] = found
        lines: list[Line] = []
        for number, block in enumerate(blocks, 1):
            for band in block.bands:
                found = self._outlined[band.spine.tobytes()]
                line = Line(f"l{len(lines) + 1}", found.polygon, found.baseline, block.region, f"r{number}")
                lines.append(replace(line, direction=self._direction, oriented=True, found=True))
        return lines

    def read_in_order(
        self,
        layout: ManuscriptLayout | PrintLayout,
        read: Callable[[Line], Reading],
        already_read: Mapping[Points, Reading],
    ) -> list[LineRecord]:
        """Return the page's lines in reading order, each with its reading. Finds that are not writing are left out.

        The lines are first read in the order that their shapes suggest. If the text then speaks for another order,
        only the lines that this cuts or joins differently are read again.
        """
        readings = dict(already_read)

        def readings_of(blocks: Sequence[LineBlock]) -> dict[Band, Reading]:
            by_band = {}
            for band, line in zip(_bands_of(blocks), self.lines(blocks), strict=True):
                if line.polygon not in readings:
                    readings[line.polygon] = read(line)
                by_band[band] = readings[line.polygon]
            return by_band

        down = self.guess(layout)
        if layout.text.gutters:
            body = readings_of([block for block in layout.blocks(down) if block.region is Region.BODY])
            down = layout.text.judge(list(body.items()), self._survey.scale, shipped_language_model(), self._habits())
        blocks = layout.blocks(down)
        by_band = readings_of(blocks)
        if isinstance(layout, PrintLayout):
            texts = {band: reading.visual for band, reading in by_band.items()}
            sections = layout.sections(down, texts)
            blocks = [replace(block, bands=[band for band in block.bands if texts[band]]) for block in sections]
        else:
            blocks = [_without_stains(block, by_band) for block in blocks]
        return [LineRecord(line, readings[line.polygon]) for line in self.lines(blocks)]
