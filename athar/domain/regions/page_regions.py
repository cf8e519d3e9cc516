"""This module divides a page into its regions, each with a type, an outline and its lines."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import count, groupby

import numpy as np

from athar.domain.lines import Line, LineRecord, Page, PageRecord, Region
from athar.domain.regions.outline_around_lines import encloses, holds, outline_around
from athar.domain.regions.stored_outlines import TEXT_REGION, RegionOutline
from recognizer.geometry import Points, area, bounds


@dataclass(frozen=True)
class PageRegion:
    """A page region is a part of a page whose lines are of one kind and are read one after another."""

    name: str
    """No other region of the page has this name."""
    kind: Region
    polygon: Points = field(repr=False)
    """This is the stored outline, widened for lines that have left it, or else an outline around the lines."""
    lines: tuple[LineRecord, ...] = field(repr=False)
    stored: RegionOutline | None = field(default=None, repr=False)
    """This is what a file or a person said of the region. It is None if the region follows from its lines alone."""


def widened(outline: Points, lines: Sequence[Line], page: Page) -> Points:
    """Return an outline that holds these lines too. It is unchanged if it does so already."""
    outside = [line.polygon for line in lines if not encloses(outline, line.polygon)]
    return outline_around((outline, *outside), (), (page.width, page.height))


def _has_middle_in(line: Line, outline: RegionOutline) -> bool:
    return bool(line.polygon) and holds(outline.polygon, np.mean(line.polygon, axis=0))


def in_stored_region(line: Line, outlines: Sequence[RegionOutline]) -> Line:
    """Return a newly found line as a line of the smallest stored text region that it lies in, if there is one."""
    around = [outline for outline in outlines if outline.element == TEXT_REGION and _has_middle_in(line, outline)]
    if around:
        smallest = min(around, key=lambda outline: area(outline.polygon))
        return replace(line, block=smallest.name, region=smallest.kind)
    if any(outline.name == line.block for outline in outlines):
        return replace(line, block=f"{line.block}-found")
    return line


def _belongs_to(run: Sequence[LineRecord], outline: RegionOutline) -> bool:
    first = run[0].line
    if (first.block, first.region, TEXT_REGION) != (outline.name, outline.kind, outline.element):
        return False
    # The line finder numbers its blocks, and a file may have used the same name for something else.
    return any(not record.line.found or _has_middle_in(record.line, outline) for record in run)


def _free_name(name: str, taken: set[str]) -> str:
    candidates = (name if number == 1 else f"{name}_{number}" for number in count(1))
    return next(candidate for candidate in candidates if candidate not in taken)


def _with_empty_regions(regions: list[PageRegion], outlines: Sequence[RegionOutline]) -> list[PageRegion]:
    """Add the stored regions that have no lines, each behind the one that it was stored behind. Pictures go last."""
    position = 0
    for outline in sorted(outlines, key=lambda outline: outline.element != TEXT_REGION):
        names = [region.name for region in regions]
        if outline.element != TEXT_REGION:
            position = len(regions)
        if outline.name in names:
            position = names.index(outline.name)
        else:
            regions.insert(position, PageRegion(outline.name, outline.kind, outline.polygon, (), outline))
        position += 1
    return regions


def regions_without_outlines(record: PageRecord) -> list[PageRegion]:
    """Return the page's regions as `page_regions` does, but quickly, with no outline made from lines."""
    runs = [tuple(run) for _, run in groupby(record.lines, lambda item: (item.line.block, item.line.region))]
    # Where other lines interrupt a stored region, its longest run of lines keeps the outline and the name.
    outline_of_run = {}
    for outline in record.outlines:
        own = [index for index, run in enumerate(runs) if _belongs_to(run, outline)]
        if own:
            outline_of_run[max(own, key=lambda index: len(runs[index]))] = outline
    taken = {outline.name for outline in record.outlines}
    regions = []
    for index, run in enumerate(runs):
        stored = outline_of_run.get(index)
        name = stored.name if stored else _free_name(run[0].line.block or "region", taken)
        taken.add(name)
        regions.append(PageRegion(name, run[0].line.region, stored.polygon if stored else (), run, stored))
    return _with_empty_regions(regions, record.outlines)


def page_regions(record: PageRecord) -> list[PageRegion]:
    """Return the page's regions in reading order. Between them they hold all its lines, in their order."""
    outlined = [item.line for item in record.lines if item.line.polygon]
    boxes = np.reshape([bounds(line.polygon) for line in outlined], (-1, 4))
    regions = []
    for region in regions_without_outlines(record):
        lines = [item.line for item in region.lines if item.line.polygon]
        polygon = region.polygon
        if polygon:
            # A line that is still as its file gave it is not oriented, and may stick out as it did there.
            polygon = widened(polygon, [line for line in lines if line.oriented], record.page)
        elif lines:
            own_ids = {line.id for line in lines}
            left, top, right, bottom = bounds([point for line in lines for point in line.polygon])
            is_near = (boxes[:, :2] < (right, bottom)).all(1) & (boxes[:, 2:] > (left, top)).all(1)
            near = [outlined[index] for index in np.flatnonzero(is_near)]
            avoided = tuple(sorted(line.polygon for line in near if line.id not in own_ids))
            size = (record.page.width, record.page.height)
            # The shapes are sorted so that the outline is still known after a change of reading order.
            polygon = outline_around(tuple(sorted(line.polygon for line in lines)), avoided, size)
        regions.append(replace(region, polygon=polygon))
    return regions
