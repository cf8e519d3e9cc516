"""The line finder and a recogniser together, in the terms of a project."""

from functools import cached_property

from athar.domain import Line, LineRecord
from athar.workflows.models import layout_model
from recognizer.arrays import Pixels
from recognizer.layout.finder import LineFinder
from recognizer.model import Model
from recognizer.reading import Reading
from recognizer.runtime import Recognizer


class PageReader:
    """Safe to share between threads."""

    def __init__(self, model: Model, *, alternatives: bool = True) -> None:
        self.model, self._recognizer = model, Recognizer(model, alternatives=alternatives)

    @cached_property
    def _finder(self) -> LineFinder:
        return LineFinder(layout_model())

    def read(self, pixels: Pixels, line: Line) -> Reading:
        return self._recognizer.read(pixels, line.polygon, line.baseline, line.oriented)

    def find(self, pixels: Pixels) -> tuple[LineRecord, ...]:
        """The lines of a grey page in reading order, each with its reading."""
        direction = self.model.codec.direction
        lines = (
            Line(f"l{number}", f.polygon, f.baseline, f.region, f"r{f.block}", direction, oriented=True, found=True)
            for number, f in enumerate(self._finder.find(pixels), 1)
        )
        return tuple(LineRecord(line, self.read(pixels, line)) for line in lines)
