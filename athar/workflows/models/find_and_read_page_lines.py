"""This module finds and reads the lines of a page, with the line finder and the recogniser that suits the page."""

import math
import statistics
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import NamedTuple, Protocol

from athar.domain import Line, LineRecord, Region
from athar.evidence.suggestions.language_fit import is_other_language
from athar.workflows.models.installed import PRINT, layout_model, load_model, shipped_language_model
from athar.workflows.report import Report
from recognizer.array_types import Pixels
from recognizer.ctc.decoding import mean_peak
from recognizer.direction import Direction
from recognizer.geometry import area
from recognizer.language.model_mixture import Mixture
from recognizer.layout.finder import LineFinder
from recognizer.layout.running_head_and_footnotes import sections
from recognizer.layout.survey import FoundLine, Survey
from recognizer.model import Model
from recognizer.read_lines_with_onnx import Recognizer
from recognizer.reading import Reading

_SAMPLE_LINES = 3
"""This many lines of a page are read to tell whether it is printed."""

# A model's doubt is 1 minus the mean peak probability of its readings of the sample lines.
_SURELY_PRINT = 0.012
"""If the print model's doubt is below this, the page is print, and the manuscript model is not tried."""
_COULD_BE_PRINT = 0.13
"""If the print model's doubt is not below this, the page is not print."""
_USUAL_FOR_PRINT = 0.04
"""This stricter limit holds for a sample of one or two lines, on which the print model can be surer by chance."""
_PLAINLY_SURER = 0.65
"""Within those limits, a page is print if the print model's doubt is below this share of the manuscript model's."""


class AnyPageReader(Protocol):
    """This is what reads pages, whether in this process or in others."""

    def find(self, pixels: Pixels) -> Sequence[LineRecord]:
        """Find and read the lines of a grey page."""

    def read_all(self, pixels: Pixels, lines: Sequence[Line]) -> Sequence[LineRecord]:
        """Read these lines of a grey page."""


class _SampleReadings(NamedTuple):
    """This holds what one recogniser has read of a page's sample lines."""

    recognizer: Recognizer
    by_line_id: Mapping[str, Reading]

    def doubt(self) -> float:
        """Return 1 minus the mean peak probability of the readings."""
        return 1 - statistics.fmean(mean_peak(reading.posteriors) for reading in self.by_line_id.values())


def _sample_of(lines: Sequence[Line]) -> list[Line]:
    """Return a few lines, evenly spaced by size, from the larger half of a page's lines."""
    largest_first = sorted(lines, key=lambda line: -area(line.polygon))
    larger_half = largest_first[: len(lines) // 2 + 1]
    step = math.ceil(len(larger_half) / _SAMPLE_LINES)
    return larger_half[::step]


class PageReader:
    """This finds and reads the lines of pages. It is safe to share between threads."""

    def __init__(
        self,
        model: Model,
        for_print: Model | None = None,
        for_other_languages: Model | None = None,
        *,
        alternatives: bool = True,
        printed: bool = False,
        report: Report | None = None,
    ) -> None:
        """Prepare to read with `model`, or with `for_print` on the pages of which that model is much surer.

        A reader that has `for_print` may have `for_other_languages` too, which reads handwriting that is not Arabic.
        With `alternatives`, each reading has other likely texts too. With `printed`, every page is laid out as print.
        Cancelling `report` stops the reading before the next line.
        """
        self.model = model
        self.models = [each for each in (model, for_print, for_other_languages) if each]
        self.options = {"alternatives": alternatives, "printed": printed}
        self._alternatives = alternatives
        self._report = report or Report()
        self._recognizer = Recognizer(model, alternatives=alternatives)
        self._printed = printed or model.teaching.origin == PRINT

    @staticmethod
    def of(
        name: str | Path | None, *, alternatives: bool = True, printed: bool = False, report: Report | None = None
    ) -> "PageReader":
        """Return a reader with the model of that name or, for None, with the shipped model that suits each page."""
        for_print = None if name else load_model(PRINT)
        return PageReader(load_model(name), for_print, alternatives=alternatives, printed=printed, report=report)

    @staticmethod
    def with_taught(
        taught: Model, *, alternatives: bool = True, printed: bool = False, report: Report | None = None
    ) -> "PageReader":
        """Return a reader like `of(None)`, with a taught model in place of the shipped one that it was taught from.

        A model that has learnt only from Arabic leaves pages in other languages to the shipped one.
        """
        if taught.teaching.origin == PRINT:
            models = [load_model(), taught]
        elif taught.teaching.knows_other_language:
            models = [taught, load_model(PRINT)]
        else:
            # Its readings count as the lesson's, which tells them from those that have yet to be replaced.
            stand_in = load_model().with_teaching(taught.teaching)
            models = [taught, load_model(PRINT), stand_in]
        return PageReader(*models, alternatives=alternatives, printed=printed, report=report)

    @cached_property
    def _finder(self) -> LineFinder:
        return LineFinder(layout_model())

    @cached_property
    def _print_recognizer(self) -> Recognizer:
        return Recognizer(self.models[1], alternatives=self._alternatives)

    @cached_property
    def _other_languages_recognizer(self) -> Recognizer:
        return Recognizer(self.models[2], alternatives=self._alternatives)

    def _read_by(self, recognizer: Recognizer, pixels: Pixels, line: Line) -> Reading:
        self._report.stop_if_cancelled()
        return recognizer.read(pixels, line.polygon, line.baseline, line.oriented)

    def read(self, pixels: Pixels, line: Line) -> Reading:
        """Read one line with the main model."""
        return self._read_by(self._recognizer, pixels, line)

    def read_all(self, pixels: Pixels, lines: Sequence[Line]) -> list[LineRecord]:
        """Read lines of one page with the model that suits them. Every line must have an outline."""
        chosen = self._choose_recognizer(pixels, lines)
        return self._read_lines(pixels, lines, chosen.recognizer, chosen.by_line_id)

    def model_for(self, pixels: Pixels, lines: Sequence[Line]) -> Model:
        """Return the model that suits these lines of one page."""
        return self._choose_recognizer(pixels, lines).recognizer.model

    def find(self, pixels: Pixels) -> tuple[LineRecord, ...]:
        """Find the lines of a grey page, and return them in reading order, each with its reading."""
        survey = self._finder.survey(pixels)
        lines = self._named_lines(survey.as_manuscript())
        chosen = self._choose_recognizer(pixels, lines)
        is_print = self._printed or chosen.recognizer is not self._recognizer
        if lines and is_print:
            return tuple(self._read_as_print(pixels, survey, chosen.recognizer))
        return tuple(self._read_lines(pixels, lines, chosen.recognizer, chosen.by_line_id))

    def _read_sample(self, recognizer: Recognizer, pixels: Pixels, sample: Sequence[Line]) -> _SampleReadings:
        return _SampleReadings(recognizer, {line.id: self._read_by(recognizer, pixels, line) for line in sample})

    def _choose_recognizer(self, pixels: Pixels, lines: Sequence[Line]) -> _SampleReadings:
        """Return the recogniser that suits these lines, with the readings that it made while being chosen."""
        if len(self.models) == 1 or not lines:
            return _SampleReadings(self._recognizer, {})
        sample = _sample_of(lines)
        as_print = self._read_sample(self._print_recognizer, pixels, sample)
        print_doubt = as_print.doubt()
        if print_doubt < _SURELY_PRINT:
            return as_print
        as_manuscript = self._read_sample(self._recognizer, pixels, sample)
        limit = _COULD_BE_PRINT if len(sample) == _SAMPLE_LINES else _USUAL_FOR_PRINT
        if print_doubt < limit and print_doubt < _PLAINLY_SURER * as_manuscript.doubt():
            return as_print
        return as_manuscript

    def _read_lines(
        self, pixels: Pixels, lines: Sequence[Line], recognizer: Recognizer, already_read: Mapping[str, Reading]
    ) -> list[LineRecord]:
        """Return each line with its reading. A line whose id is in `already_read` is not read again."""
        readings = [already_read.get(line.id) or self._read_by(recognizer, pixels, line) for line in lines]
        may_hand_over = len(self.models) > 2 and recognizer is self._recognizer
        if may_hand_over and is_other_language(readings, Mixture(shipped_language_model())):
            readings = [self._read_by(self._other_languages_recognizer, pixels, line) for line in lines]
        return [LineRecord(line, reading) for line, reading in zip(lines, readings, strict=True)]

    def _named_lines(self, found: Sequence[FoundLine], lines_before: int = 0) -> list[Line]:
        """Turn the line finder's results into lines, whose names count on from `lines_before`."""
        direction = self.model.codec.direction
        lines = []
        for number, each in enumerate(found, lines_before + 1):
            name = f"l{number}"
            block = f"r{each.block}"
            lines.append(
                Line(name, each.polygon, each.baseline, each.region, block, direction, oriented=True, found=True)
            )
        return lines

    def _in_rows(self, records: Sequence[LineRecord], row_lengths: Sequence[int]) -> list[list[LineRecord]]:
        """Divide lines that run from right to left into rows of these lengths, each in the model's reading order."""
        rows = []
        start = 0
        for length in row_lengths:
            row = list(records[start : start + length])
            if self.model.codec.direction is not Direction.RTL:
                row.reverse()
            rows.append(row)
            start += length
        return rows

    def _read_as_print(self, pixels: Pixels, survey: Survey, recognizer: Recognizer) -> Iterator[LineRecord]:
        """Yield the lines that have text, each with its section as its region. The image may show two facing pages."""
        line_count = 0
        for side, type_area in enumerate(survey.type_areas(), 1):
            bands = chain.from_iterable(type_area.rows)
            found = survey.outlined([(band, Region.BODY, 0) for band in bands])
            lines = self._named_lines(found, line_count)
            line_count += len(lines)
            records = self._read_lines(pixels, lines, recognizer, {})
            rows = self._in_rows(records, [len(row) for row in type_area.rows])
            row_texts = [" ".join(record.text for record in row) for row in rows]
            regions = sections(type_area, row_texts)
            # The header comes first, and the other rows keep their order.
            for region, row in sorted(zip(regions, rows, strict=True), key=lambda pair: pair[0] is not Region.HEADER):
                for record in row:
                    if record.text:
                        yield replace(record, line=replace(record.line, region=region, block=f"{region}{side}"))
