"""This module changes the reading order of many lines at once: by steps, by rows or by columns."""

from collections.abc import Collection, Sequence
from itertools import chain

import numpy as np

from athar.domain import LineRecord, Region
from athar.workflows.layout.line_geometry import band_of, distance_across, extent, reading_axes
from athar.workflows.layout.planned_layout import PlannedLayout, ids_of, new_region_name
from recognizer.array_types import Floats

_MOST_ACROSS_GUTTER = 0.25
"""At most this share of the lines, such as headings, may run across the gutter between two columns."""


def step(plan: PlannedLayout, line_ids: Collection[str], *, later: bool) -> None:
    """Move each of these lines past one other line. Lines that are first, or last, stay so."""
    lines = plan.lines[::-1] if later else plan.lines
    for index in range(1, len(lines)):
        if lines[index].line.id in line_ids and lines[index - 1].line.id not in line_ids:
            lines.insert(index - 1, lines.pop(index))
    plan.lines = lines[::-1] if later else lines


def rows(lines: Sequence[LineRecord]) -> list[list[LineRecord]]:
    """Group lines that stand side by side. The rows come from the top, and each is in reading direction."""
    onward, downward = reading_axes(lines)

    def is_beside(record: LineRecord, row: Sequence[LineRecord]) -> bool:
        band = band_of(record)
        nearest = min(map(band_of, row), key=lambda other: other.distance_to(band.centre))
        return distance_across(nearest, band) < (band.thickness + nearest.thickness) / 4

    found: list[list[LineRecord]] = []
    for record in sorted(lines, key=lambda record: band_of(record).centre @ downward):
        if found and is_beside(record, found[-1]):
            found[-1].append(record)
        else:
            found.append([record])
    return [sorted(row, key=lambda record: band_of(record).centre @ onward) for row in found]


def _gutter(lines: Sequence[LineRecord], onward: Floats) -> float | None:
    """Return the place along the lines that has most lines wholly on each side and fewest across it, if any has."""
    starts, ends = np.array([extent(record, onward) for record in lines]).T
    # The ends of lines may reach a little way into the next column.
    slack = np.minimum([band_of(record).thickness / 2 for record in lines], (ends - starts) / 4)
    places = ends - slack
    before = (places <= places[:, None]).sum(1)
    after = (starts + slack > places[:, None]).sum(1)
    across = len(lines) - before - after
    is_gutter = (after > 0) & (across <= _MOST_ACROSS_GUTTER * len(lines))
    if not is_gutter.any():
        return None
    scores = np.where(is_gutter, np.minimum(before, after) - len(lines) * across, -np.inf)
    best = scores.argmax()
    next_start = (starts + slack)[starts + slack > places[best]].min()
    return float(places[best] + next_start) / 2


def columns(lines: Sequence[LineRecord]) -> list[list[LineRecord]]:
    """Group lines into columns, in reading direction. A line across the columns stands between two sets of them."""
    by_rows = rows(lines)
    if all(len(row) == 1 for row in by_rows) and len(lines) < 4:
        return [list(chain.from_iterable(by_rows))]
    onward, _ = reading_axes(lines)
    # Where several rows have lines side by side, those show the gutter, however many other lines run across it.
    divided = [row for row in by_rows if len(row) > 1]
    gutter = _gutter(list(chain.from_iterable(divided)) if len(divided) > 1 else lines, onward)
    if gutter is None:
        return [list(chain.from_iterable(by_rows))]
    found: list[list[LineRecord]] = []
    sides: tuple[list[LineRecord], list[LineRecord]] = ([], [])

    def end_columns() -> None:
        for side in sides:
            found.extend(columns(side) if side else [])
            side.clear()

    for record in chain.from_iterable(by_rows):
        start, end = extent(record, onward)
        if min(gutter - start, end - gutter) > band_of(record).thickness / 2:
            is_continued = bool(found) and not any(sides)
            end_columns()
            if not is_continued:
                found.append([])
            found[-1].append(record)
        else:
            sides[start + end > 2 * gutter].append(record)
    end_columns()
    return found


def put_in_columns(plan: PlannedLayout, groups: Sequence[Sequence[LineRecord]]) -> None:
    """Read these groups of lines one after another, each as a region of its own unless a stored region holds it."""
    plan.reorder(ids_of(chain.from_iterable(groups)))
    used: set[str] = set()
    for group in groups:
        free = [record for record in group if record.line.block not in plan.outlines]
        if free:
            name = new_region_name() if free[0].line.block in used else free[0].line.block
            used.add(name)
            plan.put_in_region(ids_of(free), name)


def _lines_to_order(chosen: Sequence[LineRecord]) -> list[LineRecord]:
    """Return the chosen lines that have outlines. If some are running text, the others are left as they are."""
    outlined = [record for record in chosen if record.line.polygon]
    return [record for record in outlined if record.line.region is Region.BODY] or outlined


def order_by_columns(plan: PlannedLayout, chosen: Sequence[LineRecord]) -> None:
    """Read the chosen lines down one column and then down the next."""
    lines = _lines_to_order(chosen)
    if lines:
        put_in_columns(plan, columns(lines))


def order_by_rows(plan: PlannedLayout, chosen: Sequence[LineRecord]) -> None:
    """Read the chosen lines across, one row after another. Regions that stand side by side become one."""
    lines = _lines_to_order(chosen)
    if not lines:
        return
    by_rows = rows(lines)
    plan.reorder(ids_of(chain.from_iterable(by_rows)))
    for row in by_rows:
        first = plan.line(row[0].line.id).line
        beside = {plan.line(record.line.id).line.block for record in row[1:]} - {first.block}
        joining = [record for record in lines if record.line.block in beside and record.line.region is first.region]
        plan.put_in_region(ids_of(joining), first.block)
