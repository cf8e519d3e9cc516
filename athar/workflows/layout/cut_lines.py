"""This module cuts all the lines that a stroke, or the edge of a region, crosses."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from athar.domain import LineRecord, Region
from athar.errors import InputError
from athar.workflows.layout.line_geometry import band_of, crossings, extent, reading_axes
from athar.workflows.layout.new_lines import THINNEST, LineMaker
from athar.workflows.layout.order_lines import put_in_columns
from athar.workflows.layout.planned_layout import PlannedLayout, ids_of
from athar.workflows.layout.trim_cut_ends import trimmed, writing_along
from recognizer.array_types import Floats, Pixels
from recognizer.direction import Direction
from recognizer.geometry import Point, Points
from recognizer.layout.line_band import Band
from recognizer.messages import Message

_SHORTEST_PIECE = 0.7
"""A line is not cut where that would leave a piece of fewer thicknesses than this, which would hold no word."""


def _pieces(pixels: Pixels, band: Band, path: Points) -> list[Band]:
    """Return the pieces into which a path divides a band, from left to right."""
    shortest = _SHORTEST_PIECE * band.thickness
    cuts = [0.0]
    for distance in crossings(band, path):
        if cuts[-1] + shortest < distance < band.length - shortest:
            cuts.append(distance)
    if len(cuts) == 1:
        return [band]
    writing = writing_along(pixels, band)
    stretches = [trimmed(band, start, end, writing) for start, end in pairwise([*cuts, band.length])]
    return [Band(band.at(np.linspace(start, end, 7)), band.thickness) for start, end in stretches]


def cut_along(plan: PlannedLayout, maker: LineMaker, path: Points, lines: Sequence[LineRecord]) -> list[LineRecord]:
    """Divide those of these lines that a path crosses, and return the new lines."""
    made = []
    for record in lines:
        if not record.line.polygon or band_of(record).thickness < THINNEST:
            continue
        bands = _pieces(maker.pixels, band_of(record), path)
        if len(bands) == 1:
            continue
        first, *others = bands[::-1] if record.direction is Direction.RTL else bands
        pieces = [maker.read_band(first, record.line)]
        pieces += [maker.read_band(band, replace(record.line, name=plan.free_name())) for band in others]
        plan.substitute([record.line.id], pieces)
        made += pieces
    return made


def _lines_beside(plan: PlannedLayout, ends: Floats, pieces: Sequence[LineRecord]) -> list[LineRecord]:
    """Return the pieces together with the lines of the same columns that the stroke has passed without cutting."""
    body = [record for record in plan.lines if record.line.polygon and record.line.region is Region.BODY]
    body_pieces = [record for record in pieces if record.line.region is Region.BODY]
    if pieces and not body_pieces:
        blocks = {record.line.block for record in pieces}
        candidates = [record for record in plan.lines if record.line.polygon and record.line.block in blocks]
    else:
        candidates = body
    if not candidates:
        return []
    model = body_pieces or pieces
    onward, downward = reading_axes(model or candidates)
    top, bottom = sorted(ends @ downward)
    reach = np.array([extent(record, onward) for record in model or candidates])
    piece_ids = set(ids_of(pieces))

    def is_passed(record: LineRecord) -> bool:
        centre = band_of(record).centre
        return bool(top <= centre @ downward <= bottom and reach.min() <= centre @ onward <= reach.max())

    return [record for record in candidates if record.line.id in piece_ids or is_passed(record)]


def cut_with_stroke(plan: PlannedLayout, maker: LineMaker, start: Point, end: Point) -> list[str]:
    """Cut the lines that a stroke crosses, and read those on its one side before those on the other.

    Return the ids of the lines on the side that is read second.
    """
    ends = np.array([start, end], float)
    pieces = cut_along(plan, maker, (start, end), list(plan.lines))
    lines = _lines_beside(plan, ends, pieces)
    sides: tuple[list[LineRecord], list[LineRecord]] = ([], [])
    if lines:
        onward, _ = reading_axes(lines)
        normal = (ends[1] - ends[0])[::-1] * (-1, 1)
        normal *= np.sign(normal @ onward)
        for record in lines:
            sides[bool((band_of(record).centre - ends[0]) @ normal > 0)].append(record)
    if not all(sides) and not pieces:
        raise InputError(Message("That stroke neither crosses a line nor runs between two columns."))
    if len(lines) > 2:
        put_in_columns(plan, sides)
    return ids_of(sides[1])
