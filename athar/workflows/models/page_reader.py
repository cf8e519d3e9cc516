"""The line finder and the recognisers together, in the terms of a project."""

import statistics
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Protocol

from athar.domain import Line, LineRecord, Region
from athar.workflows.models.installed import PRINT, layout_model, load_model
from athar.workflows.report import Report
from recognizer.array_types import Pixels
from recognizer.ctc.decoding import mean_peak
from recognizer.direction import Direction
from recognizer.geometry import area
from recognizer.layout.finder import FoundLine, LineFinder, Survey
from recognizer.layout.print_sections import sections
from recognizer.model import Model
from recognizer.reading import Reading
from recognizer.runtime import Recognizer

_SAMPLES = 3
# Of the print model's doubt. On a line or two it can be the surer by chance, so there it has to be as sure as usual.
_SURELY_PRINT, _USUAL_FOR_PRINT, _COULD_BE_PRINT = 0.012, 0.04, 0.13
# Its doubt as a share of the manuscript model's.
_PLAINLY_SURER = 0.65


class AnyPageReader(Protocol):
    def find(self, pixels: Pixels) -> Sequence[LineRecord]: ...

    def read_all(self, pixels: Pixels, lines: Sequence[Line]) -> Sequence[LineRecord]: ...


class PageReader:
    """Safe to share between threads."""

    def __init__(
        self,
        model: Model,
        for_print: Model | None = None,
        *,
        alternatives: bool = True,
        printed: bool = False,
        report: Report | None = None,
    ) -> None:
        """A page that `for_print` is much surer of goes to it. With `printed`, every page is laid out as print.

        Cancelling `report` stops the reading before the next line.
        """
        self.model = model
        self.models = [model, for_print] if for_print else [model]
        self.options = {"alternatives": alternatives, "printed": printed}
        self._alternatives = alternatives
        self._report = report or Report()
        self._recognizer = Recognizer(model, alternatives=alternatives)
        self._printed = printed or model.teaching.origin == PRINT

    @staticmethod
    def of(
        name: str | Path | None, *, alternatives: bool = True, printed: bool = False, report: Report | None = None
    ) -> "PageReader":
        """With the model of that name; by default with whichever of the shipped ones suits each page."""
        for_print = None if name else load_model(PRINT)
        return PageReader(load_model(name), for_print, alternatives=alternatives, printed=printed, report=report)

    @cached_property
    def _finder(self) -> LineFinder:
        return LineFinder(layout_model())

    @cached_property
    def _for_print(self) -> Recognizer:
        return Recognizer(self.models[-1], alternatives=self._alternatives)

    def _read_by(self, recognizer: Recognizer, pixels: Pixels, line: Line) -> Reading:
        self._report.stop_if_cancelled()
        return recognizer.read(pixels, line.polygon, line.baseline, line.oriented)

    def read(self, pixels: Pixels, line: Line) -> Reading:
        return self._read_by(self._recognizer, pixels, line)

    def _begin(self, pixels: Pixels, lines: Sequence[Line]) -> tuple[Recognizer, dict[str, Reading]]:
        """The recogniser for these lines, and what it has read of them while that was being decided."""
        if len(self.models) == 1 or not lines:
            return self._recognizer, {}
        longer = sorted(lines, key=lambda line: -area(line.polygon))[: len(lines) // 2 + 1]
        samples = longer[:: -(-len(longer) // _SAMPLES)]

        def tried(by: Recognizer) -> tuple[float, dict[str, Reading]]:
            read = {line.id: self._read_by(by, pixels, line) for line in samples}
            return 1 - statistics.fmean(mean_peak(reading.posteriors) for reading in read.values()), read

        its, other = tried(self._for_print)
        if its < _SURELY_PRINT:
            return self._for_print, other
        doubt, own = tried(self._recognizer)
        surer = its < _PLAINLY_SURER * doubt and its < (
            _COULD_BE_PRINT if len(samples) == _SAMPLES else _USUAL_FOR_PRINT
        )
        return (self._for_print, other) if surer else (self._recognizer, own)

    def _finish(
        self, pixels: Pixels, lines: Sequence[Line], by: Recognizer, done: dict[str, Reading]
    ) -> list[LineRecord]:
        return [LineRecord(line, done.get(line.id) or self._read_by(by, pixels, line)) for line in lines]

    def read_all(self, pixels: Pixels, lines: Sequence[Line]) -> list[LineRecord]:
        """Lines of one page, all of which have outlines."""
        return self._finish(pixels, lines, *self._begin(pixels, lines))

    def _lines(self, found: Sequence[FoundLine], before: int = 0) -> list[Line]:
        direction = self.model.codec.direction
        return [
            Line(f"l{number}", f.polygon, f.baseline, f.region, f"r{f.block}", direction, oriented=True, found=True)
            for number, f in enumerate(found, before + 1)
        ]

    def _in_print(self, pixels: Pixels, survey: Survey, by: Recognizer) -> Iterator[LineRecord]:
        count = 0
        for side, page in enumerate(survey.type_areas(), 1):
            lines = self._lines(survey.outlined([(band, Region.BODY, 0) for row in page.rows for band in row]), count)
            read, count = iter(self._finish(pixels, lines, by, {})), count + len(lines)
            rows = [
                [next(read) for _ in row][:: 1 if self.model.codec.direction is Direction.RTL else -1]
                for row in page.rows
            ]
            regions = sections(page, [" ".join(record.text for record in row) for row in rows])
            for region, row in sorted(zip(regions, rows, strict=True), key=lambda pair: pair[0] is not Region.HEADER):
                yield from (
                    replace(r, line=replace(r.line, region=region, block=f"{region}{side}")) for r in row if r.text
                )

    def find(self, pixels: Pixels) -> tuple[LineRecord, ...]:
        """The lines of a grey page in reading order, each with its reading."""
        survey = self._finder.survey(pixels)
        by, done = self._begin(pixels, lines := self._lines(survey.as_manuscript()))
        if lines and (self._printed or by is not self._recognizer):
            return tuple(self._in_print(pixels, survey, by))
        return tuple(self._finish(pixels, lines, by, done))
