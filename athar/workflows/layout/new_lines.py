"""This module makes new lines on a page's image, and reads them. It saves nothing."""

import math
from dataclasses import dataclass, replace

import numpy as np

from athar.domain import Line, LineRecord, Page, new_id
from athar.errors import InputError
from athar.workflows.models.find_and_read_page_lines import PageReader
from recognizer.array_types import Floats, Pixels
from recognizer.geometry import Points, area, rounded
from recognizer.layout.finder import outline_on
from recognizer.layout.line_band import Band
from recognizer.messages import Message

THINNEST = 6
"""A line must be at least this many pixels thick."""


def on_page(points: Points, page: Page) -> Points:
    """Return the points, with any that lie off the page moved to its edge."""
    return rounded(np.clip(np.reshape(points, (-1, 2)), 0, (page.width, page.height)))


@dataclass(frozen=True)
class LineMaker:
    """A line maker has a page with its grey image, and the reader for the page's new lines."""

    page: Page
    pixels: Pixels
    reader: PageReader

    def read(self, line: Line) -> LineRecord:
        """Clip a line to the page, give it a new id and read it."""
        polygon = on_page(line.polygon, self.page)
        baseline = on_page(line.baseline, self.page)
        if area(polygon) < THINNEST**2:
            raise InputError(Message("That would leave a line too small to read, or off the page."))
        line = replace(line, polygon=polygon, baseline=baseline, id=new_id(), found=False)
        return LineRecord(line, self.reader.read(self.pixels, line))

    def read_band(self, band: Band, template: Line) -> LineRecord:
        """Outline the ink in a band and read it. The new line takes its name, region and direction from `template`."""
        if band.length < 0.3 * band.thickness or band.thickness < THINNEST:
            raise InputError(Message("That would leave a line too small to read."))
        polygon = outline_on(self.pixels, band)
        return self.read(replace(template, polygon=polygon, baseline=band.baseline, oriented=True))

    def upright(self, band: Band, ends: Floats, template: Line) -> Band:
        """Return a drawn band the way up in which it reads better."""
        # A drawn baseline always runs leftwards. It is not marked as oriented, so the reader tries both ways up.
        line = replace(template, polygon=rounded(band.ring()), baseline=rounded(ends), oriented=False)
        trial = self.reader.read(self.pixels, line)
        return band if math.cos(trial.track.angle - band.angle) > 0 else band.flipped()
