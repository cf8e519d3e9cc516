"""This module edits a page's lines: it draws, moves, splits, merges, deletes and reorders them."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from itertools import count, product

import numpy as np

from athar.domain import Line, LineRecord, Page, Region, Status, new_id
from athar.domain.layout_log_and_turns import LayoutEdit, turned, turned_page
from athar.domain.line_names import LineName
from athar.errors import InputError, StaleDecisionError
from athar.store import records
from athar.workflows.lines.combine_found_and_edited_lines import fit_found_lines
from athar.workflows.lines.replace_lines import NextLine, rearrange, undo_layout
from athar.workflows.models.find_and_read_page_lines import PageReader
from athar.workflows.models.project_models import reader_for_page
from athar.workflows.review import Review
from recognizer.array_types import Floats, Pixels
from recognizer.direction import Direction
from recognizer.geometry import Point, Points, area, axes, rounded
from recognizer.layout.finder import outline_on
from recognizer.layout.line_band import Band
from recognizer.messages import Message

_THINNEST = 6
"""A line must be at least this many pixels thick."""
_PARALLEL_COSINE = 0.95
"""Two lines count as parallel if the cosine of the angle between them is above this."""


def band_of(record: LineRecord) -> Band:
    """Return the band that a line covers, turned the way up in which the line was read or is likeliest to be read.

    Raises:
        InputError: The line has no outline.
    """
    line = record.line
    if not line.polygon:
        raise InputError(Message("Line {0} has no outline to change.", LineName.of(line.name)))
    band = Band.within(line.polygon, line.baseline)
    return band if math.cos(band.angle - record.angles[0]) > 0 else band.flipped()


def _comes_after(point: Floats, band: Band, direction: Direction) -> bool:
    """Say whether a point comes after a line in reading order: below it, or level with it and further on."""
    rightward, downward = axes(band.angle) @ (point - band.centre)
    if abs(downward) > band.thickness / 2:
        return bool(downward > 0)
    return bool(rightward < 0 if direction is Direction.RTL else rightward > 0)


def _distance_across(longer: Band, shorter: Band) -> float:
    """Return how far one band lies above or below the other, measured where they are closest along the line."""
    along, across = axes(longer.angle)
    steps = [one - other for one, other in product(longer.spine, shorter.spine)]
    nearest = min(steps, key=lambda step: abs(step @ along))
    return float(abs(nearest @ across))


class LayoutEditor:
    """This class changes the lines of one page. Each change is on disk, with its new lines read, when it returns.

    Lines are given by id, and points as (x, y) in the page's pixels. A line with a new outline is a new line with a
    new id. No change loses a decision or a draft: the new lines take them over, and are marked for a second look.

    The methods raise `StaleDecisionError` if the page has no line with a given id, or was changed elsewhere. They
    raise `ProjectError` rather than replace or delete a line that is in conflict.

    Args:
        review: Names the project and the reviewer.
        page: The page to edit.
        pixels: The page's grey image, if the caller has loaded it already.
        reader: The reader for new lines. The default uses the project's model.

    Raises:
        InputError: The page is not one of the project's.

    Example:
        >>> editor = LayoutEditor(Review(project, "editor"), project.find_page("1r"))
        >>> new_line_id = editor.move(project.find_line("1r", "l1").line.id, (0, 5))
        >>> editor.undo()
        True
    """

    def __init__(
        self, review: Review, page: Page, pixels: Pixels | None = None, reader: PageReader | None = None
    ) -> None:
        self._review = review
        self._project = review.project
        self._page = page
        self._given_pixels = pixels
        self._given_reader = reader
        with self._project.database.reading() as connection:
            if not records.stored_pages(connection, page.id):
                raise InputError(Message("{0} has no page with the id {1}.", self._project.title, page.id))
        self._lines = list(self._project.record(page).lines)

    @cached_property
    def _pixels(self) -> Pixels:
        return self._project.image(self._page) if self._given_pixels is None else self._given_pixels

    @cached_property
    def _reader(self) -> PageReader:
        return self._given_reader or reader_for_page(self._project, self._lines)

    def _index(self, line_id: str) -> int:
        for index, record in enumerate(self._lines):
            if record.line.id == line_id:
                return index
        raise StaleDecisionError(Message("That line has been replaced by a newer outline; look at the page again."))

    def _line(self, line_id: str) -> LineRecord:
        return self._lines[self._index(line_id)]

    def _free_name(self) -> str:
        """Return a name that no line of the page has."""
        taken = {record.line.name for record in self._lines}
        names = (f"l{number}" for number in count(len(taken) + 1))
        return next(name for name in names if name not in taken)

    def _clipped(self, points: Points) -> Points:
        """Return the points, with any that lie off the page moved to its edge."""
        size = (self._page.width, self._page.height)
        return rounded(np.clip(np.reshape(points, (-1, 2)), 0, size))

    def _read(self, line: Line) -> LineRecord:
        """Clip a line to the page, give it a new id and read it. Nothing is saved yet."""
        polygon = self._clipped(line.polygon)
        baseline = self._clipped(line.baseline)
        if area(polygon) < _THINNEST**2:
            raise InputError(Message("That would leave a line too small to read, or off the page."))
        line = replace(line, polygon=polygon, baseline=baseline, id=new_id(), found=False)
        return LineRecord(line, self._reader.read(self._pixels, line))

    def _read_band(self, band: Band, template: Line) -> LineRecord:
        """Outline the ink in a band and read it. The new line takes its name, region and direction from `template`."""
        if band.length < 0.3 * band.thickness or band.thickness < _THINNEST:
            raise InputError(Message("That would leave a line too small to read."))
        polygon = outline_on(self._pixels, band)
        return self._read(replace(template, polygon=polygon, baseline=band.baseline, oriented=True))

    def _commit(self, kind: str, later: Sequence[NextLine], turns: int = 0) -> None:
        """Save `later` as the page's lines, and log the change so that it can be undone."""
        model = self._reader.model
        edit = LayoutEdit(kind, self._review.reviewer, (), (), turns)
        with self._project.database.writing() as connection:
            if records.stored_pages(connection, self._page.id)[0].page.turns != self._page.turns:
                raise StaleDecisionError(Message("This page has been turned meanwhile; look at it again."))
            rearrange(connection, self._page.id, self._lines, later, edit, model)
        self._lines = list(self._project.record(self._page).lines)

    def _replace(self, kind: str, old: Sequence[str], new: Sequence[LineRecord]) -> str:
        """Put new lines in the place of those with the ids in `old`, and return the first new line's id."""
        later = [NextLine(record) for record in self._lines if record.line.id not in old]
        place = min(map(self._index, old))
        later[place:place] = [NextLine(record, tuple(old)) for record in new]
        self._commit(kind, later)
        return new[0].line.id if new else ""

    def _upright(self, band: Band, ends: Floats, template: Line) -> Band:
        """Return a drawn band the way up in which it reads better."""
        # A drawn baseline always runs leftwards. It is not marked as oriented, so the reader tries both ways up.
        line = replace(template, polygon=rounded(band.ring()), baseline=rounded(ends), oriented=False)
        trial = self._reader.read(self._pixels, line)
        return band if math.cos(trial.track.angle - band.angle) > 0 else band.flipped()

    def draw(self, start: Point, end: Point) -> str:
        """Add a line between two points, as thick as its nearest neighbour and the way up that reads better.

        A line that is drawn close and parallel to another joins that line's region, and goes next to it in the
        reading order. Any other goes last, as a marginal line unless it is the page's first.

        Args:
            start: One end of the line.
            end: The other end.

        Returns:
            The new line's id.

        Raises:
            InputError: The line would be too small, or off the page.
        """
        ends = np.array(sorted((start, end), reverse=True), float)
        drawn = Band(ends, max(self._page.width, self._page.height) / 30)
        name = self._free_name()
        region = Region.MARGIN if self._lines else Region.BODY
        template = Line(name, (), region=region, block=f"r-{name}", direction=self._reader.model.codec.direction)
        position = len(self._lines)

        bands = {index: band_of(record) for index, record in enumerate(self._lines) if record.line.polygon}
        parallel = {
            index: band for index, band in bands.items() if abs(math.cos(band.angle - drawn.angle)) > _PARALLEL_COSINE
        }
        candidates = parallel or bands
        if candidates:
            nearest = min(candidates, key=lambda index: candidates[index].distance_to(drawn.centre))
            neighbour = candidates[nearest]
            drawn = Band(ends, neighbour.thickness)
            is_close = neighbour.distance_to(drawn.centre) < 2.5 * neighbour.thickness + drawn.length / 2
            if parallel and is_close:
                template = replace(self._lines[nearest].line, name=name)
                position = nearest + 1 if _comes_after(drawn.centre, neighbour, template.direction) else nearest

        record = self._read_band(self._upright(drawn, ends, template), template)
        later = [NextLine(other) for other in self._lines]
        later.insert(position, NextLine(record))
        self._commit("draw", later)
        return record.line.id

    def move(self, line_id: str, by: Point) -> str:
        """Move a line by (x, y) pixels, and return the id of the line that replaces it."""
        record = self._line(line_id)
        band = band_of(record)
        polygon = rounded(np.add(record.line.polygon, by))
        baseline = rounded(np.add(band.baseline, by))
        moved = self._read(replace(record.line, polygon=polygon, baseline=baseline, oriented=True))
        return self._replace("move", [line_id], [moved])

    def reshape(self, line_id: str, band: Band) -> str:
        """Give a line the shape of a band, and return the id of the line that replaces it."""
        reshaped = self._read_band(band, self._line(line_id).line)
        return self._replace("reshape", [line_id], [reshaped])

    def flip(self, line_id: str) -> str:
        """Read a line the other way up, and return the id of the line that replaces it."""
        record = self._line(line_id)
        baseline = band_of(record).flipped().baseline
        flipped = self._read(replace(record.line, baseline=baseline, oriented=True))
        return self._replace("flip", [line_id], [flipped])

    def split(self, line_id: str, at: Point) -> str:
        """Split a line in two, and divide its text between the parts.

        Args:
            line_id: The line's id.
            at: The point at which to split it.

        Returns:
            The id of the part that is read first.

        Raises:
            InputError: The line has no outline, or a part would be too small.
        """
        record = self._line(line_id)
        parts = band_of(record).divided(np.array(at, float))
        first_band, second_band = parts[::-1] if record.direction is Direction.RTL else parts
        first = self._read_band(first_band, record.line)
        second = self._read_band(second_band, replace(record.line, name=self._free_name()))
        return self._replace("split", [line_id], [first, second])

    def merge(self, line_id: str, other_id: str) -> str:
        """Merge two pieces of one line. Their texts are joined in the order of their ink.

        Args:
            line_id: The id of one piece.
            other_id: The id of the other piece.

        Returns:
            The merged line's id.

        Raises:
            InputError: The pieces lie one above the other, or one is illegible and the other is decided otherwise.
        """
        pair = [self._line(line_id), self._line(other_id)]
        longer, shorter = sorted(map(band_of, pair), key=lambda band: -band.length)
        thickness = max(longer.thickness, shorter.thickness)
        if line_id == other_id or _distance_across(longer, shorter) > 0.75 * thickness:
            raise InputError(Message("Only two pieces of one line can be merged, and these lie one above the other."))
        decided_statuses = {record.status for record in pair} - {Status.UNREVIEWED}
        if Status.ILLEGIBLE in decided_statuses and len(decided_statuses) > 1:
            raise InputError(
                Message("One piece is marked illegible and the other is not, and a line has only one status.")
            )
        along, _ = axes(longer.angle)
        is_right_to_left = pair[0].direction is Direction.RTL
        pair.sort(key=lambda record: band_of(record).centre @ along, reverse=is_right_to_left)
        earlier_index = min(self._index(line_id), self._index(other_id))
        merged = self._read_band(longer.joined(shorter), self._lines[earlier_index].line)
        return self._replace("merge", [record.line.id for record in pair], [merged])

    def delete(self, line_id: str) -> str:
        """Delete a line that holds no work.

        Args:
            line_id: The line's id.

        Returns:
            The id of the next line, or of the last line if there is no next one. It is empty if no line is left.

        Raises:
            ProjectError: The line has decided text, typed text or markup, or is in conflict.
        """
        index = self._index(line_id)
        self._commit("delete", [NextLine(record) for record in self._lines if record.line.id != line_id])
        return self._lines[min(index, len(self._lines) - 1)].line.id if self._lines else ""

    def reorder(self, line_id: str, position: int) -> str:
        """Move a line to this position in the reading order, counted from 0, and return its unchanged id."""
        later = [NextLine(record) for record in self._lines]
        index = self._index(line_id)
        position = max(0, min(position, len(later) - 1))
        if position != index:
            later.insert(position, later.pop(index))
            self._commit("reorder", later)
        return line_id

    def set_region(self, line_id: str, region: Region) -> str:
        """Move a line to another kind of region, and return its unchanged id.

        A line that enters the body goes next to the nearest body line in the reading order. A header goes before the
        body, and any other line goes after it.
        """
        lines = list(self._lines)
        position = self._index(line_id)
        record = lines.pop(position)
        if record.line.region is region:
            return line_id
        block = f"r-{record.line.name}"
        body = [index for index, other in enumerate(lines) if other.line.region is Region.BODY]
        outlined_body = [index for index in body if lines[index].line.polygon]
        if region is Region.BODY:
            if record.line.polygon and outlined_body:
                centre = band_of(record).centre
                nearest = min(outlined_body, key=lambda index: band_of(lines[index]).distance_to(centre))
                neighbour = lines[nearest]
                block = neighbour.line.block
                position = nearest + 1 if _comes_after(centre, band_of(neighbour), Direction.RTL) else nearest
        elif body:
            position = body[0] if region is Region.HEADER else max(position, body[-1] + 1)
        line = replace(record.line, region=region, block=block)
        lines.insert(position, replace(record, line=line))
        self._commit("region", [NextLine(other) for other in lines])
        return line_id

    def turn(self, quarters: int) -> None:
        """Turn the page and its lines clockwise by this many quarter turns, and read the lines again."""
        page = turned_page(self._page, quarters)
        pixels = self._project.image(page)
        later = []
        for record in self._lines:
            if record.line.polygon:
                line = replace(turned(record.line, self._page, quarters), id=new_id())
                reading = self._reader.read(pixels, line)
                later.append(NextLine(LineRecord(line, reading), parents=(record.line.id,)))
            else:
                later.append(NextLine(record))
        self._commit("turn", later, quarters)
        self._page = page
        self._pixels = pixels

    def find_again(self) -> None:
        """Find the page's lines afresh. Lines that a person shaped stay, and no work on the others is lost."""
        found = self._reader.find(self._pixels)
        self._commit("find", fit_found_lines(self._lines, found))

    def undo(self) -> bool:
        """Undo the page's last change of layout, and say whether there was one."""
        with self._project.database.writing() as connection:
            undone = undo_layout(connection, self._page.id, self._review.reviewer)
        page = self._project.page(self._page.id)
        if page.turns != self._page.turns:
            self._pixels = self._project.image(page)
            self._page = page
        self._lines = list(self._project.record(page).lines)
        return undone
