"""This module puts an XML file's lines on their ink when an EXIF tag turns or mirrors the image.

Some programs obey the tag and others ignore it, and neither PAGE nor ALTO records which. The page's stated proportions
often tell. Where they do not, a few lines are read in each placement, and the ink under the lines is measured.
"""

import math
from dataclasses import dataclass, replace
from functools import cache
from statistics import fmean

import cv2
import numpy as np
from rapidfuzz.distance import Levenshtein

from athar.domain import LineRecord
from athar.formats.images.exif_orientation import AS_STORED, Orientation
from athar.formats.layout_xml.shared_by_alto_and_page_xml import Layout, completed, scale_to
from athar.workflows.models.installed import load_model
from recognizer.array_types import Pixels
from recognizer.geometry import bounds
from recognizer.read_lines_with_onnx import Recognizer
from recognizer.text import fold

_SAMPLE_LINES = 8
_CLEAR_LEAD = 0.12
"""One placement reads clearly better than another if its share of letters read right is higher by this much."""
_READ_WELL = 0.6
"""Lines that agree this well with their text lie on their ink. On a mirrored page, two placements can both do so."""
_CLEARLY_MORE_INK = 1.1
"""One placement has clearly more ink under its lines than another if it has this many times as much."""


@dataclass(frozen=True)
class OrientedPage:
    """This is one placement of the lines: a layout, and the grey pixels that its coordinates refer to."""

    layout: Layout
    pixels: Pixels
    ignores_tag: bool = False
    """The pixels are the stored ones, because the writing stands upright in them and the tag is out of date."""
    is_certain: bool = True
    """This is false if another placement fits the ink about as well."""


@cache
def _recognizer() -> Recognizer:
    return Recognizer(load_model(), alternatives=False)


def _share_read_right(record: LineRecord, pixels: Pixels) -> float:
    """Read the line as if it stood upright, and return how well that agrees with the file's text, from 0 to 1.

    A line without text gets the reading's confidence. A line that is taller than it is wide gets 0.
    """
    left, top, right, bottom = bounds(record.line.polygon)
    if bottom - top > right - left:
        return 0
    recognizer = _recognizer()
    strip = recognizer.model.cut(pixels, record.line.polygon, (), 0)
    reading = recognizer.read_strip(strip.pixels)
    if not fold(record.text):
        return reading.confidence
    return Levenshtein.normalized_similarity(fold(record.text), fold(reading.visual))


def _outlined_lines(placement: OrientedPage) -> list[LineRecord]:
    height, width = placement.pixels.shape
    return [record for record in completed(placement.layout, width, height).lines if record.line.polygon]


def _reading_score(placement: OrientedPage) -> float:
    """Return how well a sample of lines from all over the page reads. If some lines have text, only those count."""
    lines = _outlined_lines(placement)
    lines = [record for record in lines if fold(record.text)] or lines
    if not lines:
        return 0
    step = math.ceil(len(lines) / _SAMPLE_LINES)
    return fmean(_share_read_right(record, placement.pixels) for record in lines[::step])


def _ink_score(placement: OrientedPage) -> float:
    """Measure the mean contrast inside the outlines, which is highest when they lie on writing."""
    contrast = cv2.morphologyEx(placement.pixels, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
    inside = np.zeros_like(placement.pixels)
    for record in _outlined_lines(placement):
        cv2.fillPoly(inside, [np.array(record.line.polygon, np.int32)], (1,))
    return float(cv2.mean(contrast, inside)[0])


def _better(as_given: OrientedPage, from_stored: OrientedPage, stored_reading: float) -> OrientedPage:
    """Return the better of two placements, of which the second has the reading score `stored_reading`.

    The file's text decides if the model can read it. Otherwise the amount of ink under the lines decides.
    """
    if any(fold(record.text) for record in as_given.layout.lines):
        given_reading = _reading_score(as_given)
        one_leads = abs(stored_reading - given_reading) > _CLEAR_LEAD
        one_reads_well = max(stored_reading, given_reading) > _READ_WELL
        if one_leads or one_reads_well:
            return from_stored if stored_reading > given_reading else as_given
    given_ink = _ink_score(as_given)
    stored_ink = _ink_score(from_stored)
    is_certain = max(given_ink, stored_ink) > _CLEARLY_MORE_INK * min(given_ink, stored_ink)
    return replace(from_stored if stored_ink > given_ink else as_given, is_certain=is_certain)


def place(layout: Layout, displayed: Pixels, orientation: Orientation, *, may_ignore_tag: bool) -> OrientedPage | None:
    """Return the placement in which the layout's lines lie best on the ink.

    `displayed` is the image after its EXIF tag has been applied. Without `may_ignore_tag`, the lines always end on
    those pixels. The result is None if the layout has the proportions of neither the displayed nor the stored image.
    """
    height, width = displayed.shape
    on_displayed = scale_to(layout, width, height)
    as_given = OrientedPage(on_displayed, displayed) if on_displayed else None
    if orientation == AS_STORED:
        return as_given
    stored = orientation.stored_pixels(displayed)
    stored_height, stored_width = stored.shape
    on_stored = scale_to(layout, stored_width, stored_height)
    if on_stored is None:
        return as_given
    turned = OrientedPage(orientation.displayed_layout(on_stored, width, height), displayed)
    untagged = OrientedPage(on_stored, stored, ignores_tag=True)
    if not _outlined_lines(untagged):
        return as_given or turned
    turned_reading = _reading_score(turned)
    untagged_reading = _reading_score(untagged)
    tag_is_wrong = untagged_reading > turned_reading + _CLEAR_LEAD
    from_stored = untagged if tag_is_wrong and may_ignore_tag else turned
    if as_given is None:
        return from_stored
    return _better(as_given, from_stored, max(turned_reading, untagged_reading))
