"""This module draws, moves, flips, splits and merges single lines. Each function returns the resulting line's id."""

from dataclasses import replace

import numpy as np

from athar.domain import Line, LineRecord, Region, Status
from athar.domain.regions.page_regions import in_stored_region
from athar.errors import InputError
from athar.workflows.layout.line_geometry import are_parallel, band_of, comes_after, distance_across
from athar.workflows.layout.new_lines import LineMaker
from athar.workflows.layout.planned_layout import PlannedLayout, ids_of, new_region_name
from recognizer.direction import Direction
from recognizer.geometry import Point, axes, rounded
from recognizer.layout.line_band import Band
from recognizer.messages import Message


def _replace(plan: PlannedLayout, line_id: str, *new: LineRecord) -> str:
    plan.substitute([line_id], new)
    return new[0].line.id


def draw(plan: PlannedLayout, maker: LineMaker, start: Point, end: Point) -> str:
    """Add a line between two points, as thick as its nearest neighbour and the way up that reads better."""
    ends = np.array(sorted((start, end), reverse=True), float)
    drawn = Band(ends, max(plan.page.width, plan.page.height) / 30)
    region = Region.MARGIN if plan.lines else Region.BODY
    direction = maker.reader.model.codec.direction
    alone = Line(plan.free_name(), (start, end), region=region, block=new_region_name(), direction=direction)
    template = in_stored_region(alone, list(plan.outlines.values()))
    position = len(plan.lines)

    bands = {index: band_of(record) for index, record in enumerate(plan.lines) if record.line.polygon}
    in_region = {index: band for index, band in bands.items() if plan.lines[index].line.block == template.block}
    parallel = {index: band for index, band in bands.items() if are_parallel(band, drawn)}
    candidates = in_region or parallel or bands
    if candidates:
        nearest = min(candidates, key=lambda index: candidates[index].distance_to(drawn.centre))
        neighbour = candidates[nearest]
        drawn = Band(ends, neighbour.thickness)
        is_close = neighbour.distance_to(drawn.centre) < 2.5 * neighbour.thickness + drawn.length / 2
        if in_region or (parallel and is_close and template == alone):
            template = replace(plan.lines[nearest].line, name=alone.name)
            position = nearest + 1 if comes_after(drawn.centre, neighbour, plan.lines[nearest].direction) else nearest

    record = maker.read_band(maker.upright(drawn, ends, template), template)
    plan.lines.insert(position, record)
    return record.line.id


def move(plan: PlannedLayout, maker: LineMaker, line_id: str, by: Point) -> str:
    """Move a line by (x, y) pixels."""
    record = plan.line(line_id)
    baseline = rounded(np.add(band_of(record).baseline, by))
    polygon = rounded(np.add(record.line.polygon, by))
    moved = maker.read(replace(record.line, polygon=polygon, baseline=baseline, oriented=True))
    return _replace(plan, line_id, moved)


def reshape(plan: PlannedLayout, maker: LineMaker, line_id: str, band: Band) -> str:
    """Give a line the shape of a band."""
    return _replace(plan, line_id, maker.read_band(band, plan.line(line_id).line))


def flip(plan: PlannedLayout, maker: LineMaker, line_id: str) -> str:
    """Read a line the other way up."""
    record = plan.line(line_id)
    baseline = band_of(record).flipped().baseline
    return _replace(plan, line_id, maker.read(replace(record.line, baseline=baseline, oriented=True)))


def split(plan: PlannedLayout, maker: LineMaker, line_id: str, at: Point) -> str:
    """Split a line in two at the place that is nearest to a point."""
    record = plan.line(line_id)
    parts = band_of(record).divided(np.array(at, float))
    first_band, second_band = parts[::-1] if record.direction is Direction.RTL else parts
    first = maker.read_band(first_band, record.line)
    second = maker.read_band(second_band, replace(record.line, name=plan.free_name()))
    return _replace(plan, line_id, first, second)


def merge(plan: PlannedLayout, maker: LineMaker, line_id: str, other_id: str) -> str:
    """Merge two pieces of one line."""
    pair = [plan.line(line_id), plan.line(other_id)]
    longer, shorter = sorted(map(band_of, pair), key=lambda band: -band.length)
    thickness = max(longer.thickness, shorter.thickness)
    if line_id == other_id or distance_across(longer, shorter) > 0.75 * thickness:
        raise InputError(Message("Only two pieces of one line can be merged, and these lie one above the other."))
    decided_statuses = {record.status for record in pair} - {Status.UNREVIEWED}
    if Status.ILLEGIBLE in decided_statuses and len(decided_statuses) > 1:
        raise InputError(Message("One piece is marked illegible and the other is not, and a line has only one status."))
    along, _ = axes(longer.angle)
    is_right_to_left = pair[0].direction is Direction.RTL
    pair.sort(key=lambda record: band_of(record).centre @ along, reverse=is_right_to_left)
    earlier = plan.chosen([line_id, other_id])[0]
    merged = maker.read_band(longer.joined(shorter), earlier.line)
    plan.substitute(ids_of(pair), [merged])
    return merged.line.id
