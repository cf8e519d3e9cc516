"""This module gives a region an outline that a person drew, and makes the writing inside it the region's lines."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import chain

import numpy as np

from athar.domain import LineRecord, Region
from athar.domain.regions.outline_around_lines import encloses, holds
from athar.domain.regions.page_regions import page_regions
from athar.domain.regions.stored_outlines import PAGE_TYPES, TEXT_REGION, RegionOutline
from athar.errors import InputError
from athar.workflows.layout.cut_lines import cut_along
from athar.workflows.layout.find_lines_again import add_found_lines, found_inside
from athar.workflows.layout.line_geometry import are_parallel, band_of
from athar.workflows.layout.new_lines import THINNEST, LineMaker, on_page
from athar.workflows.layout.order_lines import rows
from athar.workflows.layout.planned_layout import PlannedLayout, ids_of, new_region_name
from athar.workflows.layout.set_line_types import place_together
from recognizer.geometry import Points, area
from recognizer.layout.blocks import blocks
from recognizer.messages import Message


def _crosses_itself(polygon: Points) -> bool:
    """Say whether two edges of a polygon cross. Edges that only touch do not."""
    starts = np.reshape(polygon, (-1, 2)).astype(float)
    ends = np.roll(starts, -1, axis=0)
    normals = (ends - starts)[:, ::-1] * (1, -1)
    offsets = (normals * starts).sum(1, keepdims=True)
    # This says, for each pair of edges, whether the second one's ends lie on different sides of the first.
    straddles = (normals @ starts.T - offsets) * (normals @ ends.T - offsets) < 0
    return bool((straddles & straddles.T).any())


def _checked(polygon: Points, plan: PlannedLayout, earlier: Points = ()) -> Points:
    """Return a usable outline, clipped to the page. It may cross itself only if the earlier outline did so too."""
    clipped = on_page(polygon, plan.page)
    if _crosses_itself(clipped) and not _crosses_itself(earlier):
        raise InputError(Message("A region's outline must not cross itself."))
    if area(clipped) < (2 * THINNEST) ** 2:
        raise InputError(Message("That region is too small, or off the page."))
    return clipped


def _lies_in(record: LineRecord, polygon: Points) -> bool:
    return bool(record.line.polygon) and holds(polygon, band_of(record).centre)


def _from_the_top(lines: Sequence[LineRecord]) -> list[str]:
    """Return the ids of a region's lines in reading order: row by row, or block by block if their slants differ."""
    by_band = {replace(band_of(record)): record for record in lines}
    if not by_band:
        return []
    longest = max(by_band, key=lambda band: band.length)
    if all(are_parallel(band, longest) or band.length < 3 * band.thickness for band in by_band):
        return ids_of(chain.from_iterable(rows(lines)))
    return ids_of(by_band[band] for band in chain.from_iterable(blocks(list(by_band))))


def _cut_at_edge(plan: PlannedLayout, maker: LineMaker, polygon: Points, spared: Collection[str]) -> list[LineRecord]:
    """Cut the lines that cross a polygon's edge, except the spared ones, and return the lines that then lie inside."""
    cut_along(plan, maker, (*polygon, polygon[0]), [record for record in plan.lines if record.line.id not in spared])
    return [record for record in plan.lines if record.line.id not in spared and _lies_in(record, polygon)]


def draw_region(plan: PlannedLayout, maker: LineMaker, polygon: Points, kind: Region) -> str:
    """Add a region, find its lines again, and return its name. Stored regions of other kinds inside it stay."""
    polygon = _checked(polygon, plan)
    outline = RegionOutline(new_region_name(), kind, polygon, PAGE_TYPES[kind], drawn=True)
    inner = {
        name
        for name, other in plan.outlines.items()
        if other.kind is not kind and encloses(polygon, other.polygon) and 2 * area(other.polygon) < area(polygon)
    }
    spared = {record.line.id for record in plan.lines if record.line.block in inner}
    inside = _cut_at_edge(plan, maker, polygon, spared)
    pieces = [record for record in inside if record.line.id in plan.parents]
    whole = [record for record in inside if record.line.id not in plan.parents]
    line_ids = [*ids_of(pieces), *add_found_lines(plan, found_inside(maker, polygon), whole)]
    plan.outlines[outline.name] = outline
    place_together(plan, _from_the_top(plan.chosen(line_ids)), outline.name, kind)
    return outline.name


def reshape_region(plan: PlannedLayout, maker: LineMaker, name: str, polygon: Points) -> str:
    """Give a region another outline, and return its name. Only the lines at the edges that have moved are changed."""
    region = plan.region(name)
    shown = next(each.polygon for each in page_regions(plan.present) if each.name == name)
    earlier = region.polygon or shown
    polygon = _checked(polygon, plan, earlier)
    outline = region.stored or RegionOutline(new_region_name(), region.kind, (), PAGE_TYPES[region.kind])
    plan.outlines[outline.name] = replace(outline, polygon=polygon, drawn=True)
    if outline.element != TEXT_REGION:
        return outline.name

    def is_unaffected(record: LineRecord) -> bool:
        points = band_of(record).resampled(12).spine if record.line.polygon else ()
        return all(holds(earlier, point) == holds(polygon, point) for point in points)

    own_ids = set(ids_of(region.lines))
    spared = {record.line.id for record in plan.lines if is_unaffected(record)}
    inside_ids = ids_of(_cut_at_edge(plan, maker, polygon, spared))
    found = [record for record in found_inside(maker, polygon) if not _lies_in(record, earlier)]
    line_ids = {*inside_ids, *(own_ids & spared), *add_found_lines(plan, found, ())}
    origins = {line_id: plan.parents.get(line_id, (line_id,))[0] for line_id in ids_of(plan.lines)}
    leaving = [line_id for line_id, origin in origins.items() if origin in own_ids and line_id not in line_ids]
    plan.put_in_region(leaving, new_region_name())
    lines = plan.chosen(line_ids)
    ordered = ids_of(lines)
    if any(origins[line_id] not in own_ids for line_id in line_ids):
        without_outline = [record for record in lines if not record.line.polygon]
        ordered = _from_the_top([record for record in lines if record.line.polygon]) + ids_of(without_outline)
    if leaving or set(ordered) != own_ids:
        place_together(plan, ordered, outline.name, region.kind)
    else:
        plan.put_in_region(ordered, outline.name)
    return outline.name
