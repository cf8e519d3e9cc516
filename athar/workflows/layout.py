"""Changing a page's lines. Each change is on disk, with its new lines read, when its method returns."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import count

import numpy as np

from athar.domain import Line, LineRecord, Page, Region, Status, new_id
from athar.domain.layout_edits import LayoutEdit, turned, turned_page
from athar.errors import InputError, StaleDecisionError
from athar.store import records
from athar.workflows.lines.find_lines_again import refound
from athar.workflows.lines.replace_lines import NextLine, rearrange, undo_layout
from athar.workflows.models.page_reader import PageReader
from athar.workflows.recognition import project_model
from athar.workflows.review import Review
from recognizer.array_types import Pixels
from recognizer.direction import Direction
from recognizer.geometry import Point, area, axes, rounded
from recognizer.layout.finder import outline_on
from recognizer.layout.line_band import Band
from recognizer.messages import Message

_THINNEST = 6


def band_of(record: LineRecord) -> Band:
    """The line as it stands upright: as it was read, if it has been."""
    line = record.line
    if not line.polygon:
        raise InputError(Message("Line {0} has no outline to change.", line.name))
    band = Band.within(line.polygon, line.baseline)
    return band if math.cos(band.angle - record.angles[0]) > 0 else band.flipped()


class LayoutEditor:
    """For one page. Lines are given by id, and a method gives the id of the line that it made.

    No change loses a decision or a draft: new lines take them over, marked for a second look.
    """

    def __init__(
        self, review: Review, page: Page, pixels: Pixels | None = None, reader: PageReader | None = None
    ) -> None:
        """`pixels`, the grey page, and `reader` save loading them again."""
        self._review, self._project, self._page, self._given = review, review.project, page, (pixels, reader)
        self._lines = list(self._project.record(page).lines)

    @cached_property
    def _pixels(self) -> Pixels:
        return self._project.image(self._page) if self._given[0] is None else self._given[0]

    @cached_property
    def _reader(self) -> PageReader:
        return self._given[1] or PageReader(project_model(self._project))

    def _index(self, line_id: str) -> int:
        for index, record in enumerate(self._lines):
            if record.line.id == line_id:
                return index
        raise StaleDecisionError(Message("That line has been replaced by a newer outline; look at the page again."))

    def _free_names(self) -> Iterator[str]:
        taken = {record.line.name for record in self._lines}
        return (name for number in count(len(taken) + 1) if (name := f"l{number}") not in taken)

    def _read(self, line: Line) -> LineRecord:
        limit = (self._page.width, self._page.height)
        polygon, baseline = (rounded(np.clip(np.reshape(p, (-1, 2)), 0, limit)) for p in (line.polygon, line.baseline))
        if area(polygon) < _THINNEST**2:
            raise InputError(Message("That would leave a line too small to read, or off the page."))
        line = replace(line, polygon=polygon, baseline=baseline, id=new_id(), found=False)
        return LineRecord(line, self._reader.read(self._pixels, line))

    def _along(self, band: Band, like: Line) -> LineRecord:
        if band.length < 0.3 * band.thickness or band.thickness < _THINNEST:
            raise InputError(Message("That would leave a line too small to read."))
        return self._read(replace(like, polygon=outline_on(self._pixels, band), baseline=band.baseline, oriented=True))

    def _commit(self, kind: str, later: Sequence[NextLine], turns: int = 0) -> None:
        model, edit = self._reader.model, LayoutEdit(kind, self._review.reviewer, (), (), turns)
        with self._project.database.writing() as connection:
            if records.stored_pages(connection, self._page.id)[0].page.turns != self._page.turns:
                raise StaleDecisionError(Message("This page has been turned meanwhile; look at it again."))
            rearrange(connection, self._page.id, self._lines, later, edit, model)
        self._lines = list(self._project.record(self._page).lines)

    def _replace(self, kind: str, old: Sequence[str], new: Sequence[LineRecord]) -> str:
        later = [NextLine(record) for record in self._lines if record.line.id not in old]
        place = min(map(self._index, old))
        later[place:place] = [NextLine(record, tuple(old)) for record in new]
        self._commit(kind, later)
        return new[0].line.id if new else ""

    def draw(self, start: Point, end: Point) -> str:
        """A new line between two points, as thick as its nearest neighbour and the way up that reads better."""
        ends = np.array(sorted((start, end), reverse=True), float)
        drawn = Band(ends, max(self._page.width, self._page.height) / 30)
        like = Line(next(self._free_names()), (), region=Region.MARGIN if self._lines else Region.BODY)
        like, place = (
            replace(like, block=f"r-{like.name}", direction=self._reader.model.codec.direction),
            len(self._lines),
        )
        bands = {index: band_of(record) for index, record in enumerate(self._lines) if record.line.polygon}
        parallel = {index: band for index, band in bands.items() if abs(math.cos(band.angle - drawn.angle)) > 0.95}
        if near := parallel or bands:
            index = min(near, key=lambda index: near[index].distance_to(drawn.centre))
            band = near[index]
            drawn = Band(ends, band.thickness)
            ahead, below = axes(band.angle) @ (drawn.centre - band.centre)
            if parallel and band.distance_to(drawn.centre) < 2.5 * band.thickness + drawn.length / 2:
                like = replace(self._lines[index].line, name=like.name)
                onward = (
                    below if abs(below) > band.thickness / 2 else ahead * (-1 if like.direction is Direction.RTL else 1)
                )
                place = index + bool(onward > 0)
        # Its baseline runs leftwards and says nothing yet, so it is tried both ways up.
        trial = self._reader.read(
            self._pixels, replace(like, polygon=rounded(drawn.ring()), baseline=rounded(ends), oriented=False)
        )
        record = self._along(drawn if math.cos(trial.track.angle - drawn.angle) > 0 else drawn.flipped(), like)
        later = list(map(NextLine, self._lines))
        self._commit("draw", [*later[:place], NextLine(record), *later[place:]])
        return record.line.id

    def move(self, line_id: str, by: Point) -> str:
        record = self._lines[self._index(line_id)]
        polygon, baseline = (rounded(np.add(shape, by)) for shape in (record.line.polygon, band_of(record).baseline))
        moved = self._read(replace(record.line, polygon=polygon, baseline=baseline, oriented=True))
        return self._replace("move", [line_id], [moved])

    def reshape(self, line_id: str, band: Band) -> str:
        return self._replace("reshape", [line_id], [self._along(band, self._lines[self._index(line_id)].line)])

    def flip(self, line_id: str) -> str:
        record = self._lines[self._index(line_id)]
        flipped = self._read(replace(record.line, baseline=band_of(record).flipped().baseline, oriented=True))
        return self._replace("flip", [line_id], [flipped])

    def split(self, line_id: str, at: Point) -> str:
        record = self._lines[self._index(line_id)]
        parts = band_of(record).divided(np.array(at, float))
        first, second = parts[::-1] if record.direction is Direction.RTL else parts
        halves = [
            self._along(first, record.line),
            self._along(second, replace(record.line, name=next(self._free_names()))),
        ]
        return self._replace("split", [line_id], halves)

    def merge(self, line_id: str, other_id: str) -> str:
        """Two pieces of one line. Their texts join in the order of their ink."""
        pair = [self._lines[self._index(each)] for each in (line_id, other_id)]
        longer, shorter = sorted(map(band_of, pair), key=lambda band: -band.length)
        along, across = axes(longer.angle)
        nearest = min(((a - b) for a in longer.spine for b in shorter.spine), key=lambda step: abs(step @ along))
        if line_id == other_id or abs(nearest @ across) > 0.75 * max(longer.thickness, shorter.thickness):
            raise InputError(Message("Only two pieces of one line can be merged, and these lie one above the other."))
        if Status.ILLEGIBLE in (statuses := {record.status for record in pair}) and statuses - {
            Status.ILLEGIBLE,
            Status.UNREVIEWED,
        }:
            raise InputError(
                Message("One piece is marked illegible and the other is not, and a line has only one status.")
            )
        pair.sort(key=lambda record: band_of(record).centre @ along, reverse=pair[0].direction is Direction.RTL)
        like = self._lines[min(self._index(line_id), self._index(other_id))].line
        return self._replace("merge", [record.line.id for record in pair], [self._along(longer.joined(shorter), like)])

    def delete(self, line_id: str) -> str:
        """Refused while the line has decided or typed text."""
        index = self._index(line_id)
        self._commit("delete", [NextLine(record) for record in self._lines if record.line.id != line_id])
        return self._lines[min(index, len(self._lines) - 1)].line.id if self._lines else ""

    def reorder(self, line_id: str, position: int) -> str:
        """Give the line this place in the reading order, counted from 0."""
        later = list(map(NextLine, self._lines))
        index, position = self._index(line_id), max(0, min(position, len(later) - 1))
        if position != index:
            later.insert(position, later.pop(index))
            self._commit("reorder", later)
        return line_id

    def set_region(self, line_id: str, region: Region) -> str:
        """A line that leaves the running text goes after it, and one that enters it goes where it lies."""
        lines = list(self._lines)
        record = lines.pop(place := self._index(line_id))
        if record.line.region is region:
            return line_id
        block = f"r-{record.line.name}"
        if body := [index for index, other in enumerate(lines) if other.line.region is Region.BODY]:
            if region is Region.BODY and record.line.polygon:
                centre, outlined = band_of(record).centre, [index for index in body if lines[index].line.polygon]
                if outlined:
                    index = min(outlined, key=lambda index: band_of(lines[index]).distance_to(centre))
                    band, block = band_of(lines[index]), lines[index].line.block
                    ahead, below = axes(band.angle) @ (centre - band.centre)
                    place = index + bool(below > 0 if abs(below) > band.thickness / 2 else ahead < 0)
            elif region is not Region.BODY:
                place = body[0] if region is Region.HEADER else max(place, body[-1] + 1)
        lines.insert(place, replace(record, line=replace(record.line, region=region, block=block)))
        self._commit("region", list(map(NextLine, lines)))
        return line_id

    def turn(self, quarters: int) -> None:
        """Turn the page clockwise, and its lines with it."""
        page = turned_page(self._page, quarters)
        pixels = self._project.image(page)
        later = []
        for record in self._lines:
            if record.line.polygon:
                line = replace(turned(record.line, self._page, quarters), id=new_id())
                later.append(NextLine(LineRecord(line, self._reader.read(pixels, line)), (record.line.id,)))
            else:
                later.append(NextLine(record))
        self._commit("turn", later, quarters)
        self._page, self._pixels = page, pixels

    def find_again(self) -> None:
        self._commit("find", refound(self._lines, self._reader.find(self._pixels)))

    def undo(self) -> bool:
        """Take back the page's last change of layout, and say whether there was one."""
        with self._project.database.writing() as connection:
            undone = undo_layout(connection, self._page.id, self._review.reviewer)
        if (page := self._project.page(self._page.id)).turns != self._page.turns:
            self._page, self._pixels = page, self._project.image(page)
        self._lines = list(self._project.record(page).lines)
        return undone
