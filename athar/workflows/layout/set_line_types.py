"""This module moves lines to another kind of region, and finds their place in the reading order."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from athar.domain import LineRecord, Region
from athar.domain.regions.page_regions import PageRegion, regions_without_outlines
from athar.workflows.layout.line_geometry import band_of, comes_after, extent, reading_axes
from athar.workflows.layout.planned_layout import PlannedLayout, ids_of, new_region_name


def _body_indices(plan: PlannedLayout) -> list[int]:
    return [index for index, record in enumerate(plan.lines) if record.line.region is Region.BODY]


def _place_in_body(plan: PlannedLayout, lines: Sequence[LineRecord], body: Sequence[int]) -> int:
    """Return the place for a column of running text: behind the lines above it, and the columns before it."""
    onward, downward = reading_axes(lines)
    start = min(extent(record, onward)[0] for record in lines)
    end = max(extent(record, onward)[1] for record in lines)
    top = min(band_of(record).centre @ downward for record in lines)
    position = body[0]
    for index in body:
        other = plan.lines[index]
        if not other.line.polygon:
            continue
        band = band_of(other)
        other_start, other_end = extent(other, onward)
        slack = min(band.thickness, band.length / 2)
        is_in_line = other_end - slack > start and other_start + slack < end
        if is_in_line and band.centre @ downward > top:
            break
        if is_in_line or other_end - slack <= start:
            position = index + 1
    return position


def _place_outside_body(plan: PlannedLayout, earliest: int) -> int:
    """Return the first place from this one on that does not divide a region."""
    position = earliest
    while 0 < position < len(plan.lines) and plan.lines[position].line.block == plan.lines[position - 1].line.block:
        position += 1
    return position


def place_together(plan: PlannedLayout, ordered_ids: Sequence[str], name: str, kind: Region) -> None:
    """Make these lines a region, read in this order, at the place in the page's order that suits its kind."""
    plan.put_in_region(ordered_ids, name, kind)
    lines = [plan.line(line_id) for line_id in ordered_ids]
    position = plan.take_out(ordered_ids)
    body = _body_indices(plan)
    outlined = [record for record in lines if record.line.polygon]
    if body and kind is Region.HEADER:
        position = body[0]
    elif body and kind is not Region.BODY:
        position = _place_outside_body(plan, max(position, body[-1] + 1))
    elif body and outlined:
        position = _place_in_body(plan, outlined, body)
    elif kind is Region.BODY and not body:
        position = sum(record.line.region is Region.HEADER for record in plan.lines[:position])
    plan.lines[position:position] = lines


def retype_region(plan: PlannedLayout, region: PageRegion, kind: Region) -> None:
    """Give a region another type. It keeps its outline, and its lines stay together."""
    if region.kind is kind:
        return
    if region.stored:
        plan.outlines[region.name] = region.stored.retyped(kind)
    place_together(plan, ids_of(region.lines), region.name if region.stored else new_region_name(), kind)


def _join_body(plan: PlannedLayout, lines: Sequence[LineRecord], body: Sequence[LineRecord]) -> None:
    """Put each line into the region of the nearest of these body lines, and next to that line in the order."""
    before: dict[str, list[LineRecord]] = defaultdict(list)
    after: dict[str, list[LineRecord]] = defaultdict(list)
    for record in lines:
        centre = band_of(record).centre
        nearest = min(body, key=lambda other: band_of(other).distance_to(centre))
        side = after if comes_after(centre, band_of(nearest), nearest.direction) else before
        line = replace(record.line, region=Region.BODY, block=nearest.line.block)
        side[nearest.line.id].append(replace(record, line=line))
    plan.take_out(ids_of(lines))
    plan.lines = [each for record in plan.lines for each in (*before[record.line.id], record, *after[record.line.id])]


def set_line_types(plan: PlannedLayout, chosen: Sequence[LineRecord], kind: Region) -> None:
    """Move lines to another kind of region. A stored region that has no other lines changes its type with them."""
    moving = {record.line.id: record for record in chosen if record.line.region is not kind}
    for region in regions_without_outlines(plan.present):
        if region.stored and region.lines and moving.keys() >= set(ids_of(region.lines)):
            retype_region(plan, region, kind)
            for line_id in ids_of(region.lines):
                del moving[line_id]
    body = [record for record in plan.lines if record.line.region is Region.BODY and record.line.polygon]
    if kind is Region.BODY and body:
        outlined = [record for record in moving.values() if record.line.polygon]
        _join_body(plan, outlined, body)
        moving = {line_id: record for line_id, record in moving.items() if not record.line.polygon}
    by_block: dict[str, list[str]] = defaultdict(list)
    for line_id, record in moving.items():
        by_block[record.line.block].append(line_id)
    for line_ids in by_block.values():
        place_together(plan, line_ids, new_region_name(), kind)
