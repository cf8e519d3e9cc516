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
from recognizer.array_types import Floats
from recognizer.direction import Direction
from recognizer.geometry import Point, Points
from recognizer.layout.line_band import Band
from recognizer.messages import Message

_SHORTEST_PIECE = 0.7
"""A line is not cut where that would leave a piece of fewer thicknesses than this, which would hold no word."""


def _pieces(maker: LineMaker, record: LineRecord, path: Points) -> list[LineRecord]:
    """Return the pieces into which a path divides a line, in its direction, or none if it does not divide it.

    A piece of blank paper is left out, so a line that only reached into the gutter is shortened.
    """
    band = band_of(record)
    shortest = _SHORTEST_PIECE * band.thickness
    cuts = [0.0]
    for distance in crossings(band, path):
        if cuts[-1] + shortest < distance < band.length - shortest:
            cuts.append(distance)
    if len(cuts) == 1:
        return []
    writing = writing_along(maker.pixels, band)
    pieces = []
    written = []
    for start, end in pairwise([*cuts, band.length]):
        spine = band.at(np.linspace(*trimmed(band, start, end, writing), 7))
        piece = maker.read_band(Band(spine, band.thickness), record.line)
        pieces.append(piece)
        # The reader may make out writing that is too faint to measure, but it also takes a rule for a letter.
        if np.any((writing >= start) & (writing <= end)) or len(piece.text) > 1:
            written.append(piece)
    kept = written or pieces
    return kept[::-1] if record.direction is Direction.RTL else kept


def cut_along(plan: PlannedLayout, maker: LineMaker, path: Points, lines: Sequence[LineRecord]) -> list[LineRecord]:
    """Cut those of these lines that a path crosses, and return the pieces of those that have become several."""
    made = []
    for record in lines:
        if not record.line.polygon or band_of(record).thickness < THINNEST:
            continue
        pieces = _pieces(maker, record, path)
        pieces[1:] = [replace(piece, line=replace(piece.line, name=plan.free_name())) for piece in pieces[1:]]
        if pieces:
            plan.substitute([record.line.id], pieces)
        if len(pieces) > 1:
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
    if not all(sides) and not plan.parents:
        raise InputError(Message("That stroke neither crosses a line nor runs between two columns."))
    if len(lines) > 2:
        put_in_columns(plan, sides)
    return ids_of(sides[1])
