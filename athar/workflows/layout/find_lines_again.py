"""This module runs the line finder again, on a whole page or inside one region."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from itertools import chain

import cv2
import numpy as np

from athar.domain import Line, LineRecord, Region
from athar.domain.regions.outline_around_lines import holds
from athar.domain.regions.page_regions import in_stored_region
from athar.workflows.layout.new_lines import THINNEST, LineMaker
from athar.workflows.layout.planned_layout import PlannedLayout, ids_of
from athar.workflows.lines.combine_found_and_edited_lines import fit_found_lines
from athar.workflows.models.installed import layout_model
from recognizer.geometry import Points, area, bounds, overlap, rounded, same_ink
from recognizer.layout.finder import LineFinder

_BORDER = 0.08
"""A region is shown to the line finder with a border of this share of its longer side."""
_READS_WELL = 0.7
"""If a region's lines have less confidence than this, they are looked for at the scale of the whole page too."""


@cache
def _finder() -> LineFinder:
    return LineFinder(layout_model())


def _found_in_window(maker: LineMaker, polygon: Points, window: tuple[int, int, int, int]) -> list[LineRecord]:
    """Find and read the lines in a rectangle of the page, in which all outside the polygon is made blank paper."""
    left, top, right, bottom = window
    pixels = maker.pixels[top:bottom, left:right].copy()
    inside = np.zeros(pixels.shape, np.uint8)
    cv2.fillPoly(inside, [np.subtract(polygon, (left, top)).astype(np.int32)], (1,))
    pixels[inside == 0] = np.median(pixels[inside == 1])
    survey = _finder().survey(pixels)
    direction = maker.reader.model.codec.direction
    records = []
    for found in survey.outlined([(band, Region.BODY, 0) for band in survey.bands]):
        outline = rounded(np.add(found.polygon, (left, top)))
        baseline = rounded(np.add(found.baseline, (left, top)))
        if area(outline) >= THINNEST**2 and holds(polygon, np.mean(baseline, axis=0)):
            line = Line("", outline, baseline, direction=direction, oriented=True, found=True)
            records.append(LineRecord(line, maker.reader.read(maker.pixels, line)))
    return [record for record in records if record.text]


def _letters_read_right(lines: Sequence[LineRecord]) -> float:
    return sum(len(record.text) * record.reading.confidence for record in lines if record.reading)


def found_inside(maker: LineMaker, polygon: Points) -> list[LineRecord]:
    """Find and read the lines inside a polygon, at the scale that suits the writing there. They have no names yet."""
    height, width = maker.pixels.shape
    left, top, right, bottom = bounds(polygon)
    border = round(_BORDER * max(right - left, bottom - top))
    window = (max(left - border, 0), max(top - border, 0), min(right + border, width), min(bottom + border, height))
    close_up = _found_in_window(maker, polygon, window)
    if _letters_read_right(close_up) > _READS_WELL * sum(len(record.text) for record in close_up):
        return close_up
    # A small region is enlarged, which may be too much for large writing.
    return max(close_up, _found_in_window(maker, polygon, (0, 0, width, height)), key=_letters_read_right)


def _link_to_replacements(plan: PlannedLayout, old: Sequence[LineRecord], fitted: Sequence[LineRecord]) -> None:
    """Make each old line that goes, and holds no work, a parent of the found line that covers most of it."""
    accounted = {*ids_of(fitted), *chain.from_iterable(plan.parents.values())}
    without_past = [new for new in fitted if new.line.id not in {*ids_of(old), *plan.parents}]
    for record in old:
        shares = {new.line.id: overlap(record.line.polygon, new.line.polygon) for new in without_past}
        if record.line.id not in accounted and any(shares.values()):
            heir_id = max(shares, key=shares.__getitem__)
            plan.parents[heir_id] = (*plan.parents.get(heir_id, ()), record.line.id)


def add_found_lines(plan: PlannedLayout, found: Sequence[LineRecord], replaceable: Sequence[LineRecord]) -> list[str]:
    """Add found lines where the page has none, or has only `replaceable` ones. Work on those is kept as ever.

    Return the ids of the found lines that were added, and of the replaceable lines that stay.
    """
    replaceable_ids = set(ids_of(replaceable))
    fixed = [record for record in plan.lines if record.line.id not in replaceable_ids]
    usable = [new for new in found if not any(same_ink(new.line.polygon, old.line.polygon) for old in fixed)]
    covered = [old for old in replaceable if any(same_ink(old.line.polygon, new.line.polygon) for new in usable)]
    covered_ids = set(ids_of(covered))
    fitted = []
    for item in fit_found_lines(covered, usable):
        record = item.record
        if item.parents:
            plan.parents[record.line.id] = item.parents
        elif record.line.id not in covered_ids:
            record = replace(record, line=replace(record.line, name=plan.free_name()))
        fitted.append(record)
    _link_to_replacements(plan, covered, fitted)
    position = plan.take_out(covered_ids)
    plan.lines[position:position] = fitted
    return [*(line_id for line_id in ids_of(replaceable) if line_id not in covered_ids), *ids_of(fitted)]


def find_on_page(plan: PlannedLayout, maker: LineMaker) -> None:
    """Find the page's lines afresh. Those of a drawn region stay, and new ones join the regions that they lie in."""
    outlines = list(plan.outlines.values())
    drawn = {outline.name for outline in outlines if outline.drawn}
    found = [replace(each, line=in_stored_region(each.line, outlines)) for each in maker.reader.find(maker.pixels)]
    staying = {record.line.id for record in plan.lines if record.line.block in drawn}
    later = fit_found_lines(plan.lines, found, staying)
    plan.lines = [item.record for item in later]
    plan.parents = {item.record.line.id: item.parents for item in later if item.parents}
