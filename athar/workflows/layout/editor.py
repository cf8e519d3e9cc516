"""This module has the layout editor, which saves each change to a page's lines and regions as one step."""

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property

from athar.domain import LineRecord, Page, PageRecord, Region, new_id
from athar.domain.layout_log_and_turns import LayoutEdit, turned, turned_outlines, turned_page
from athar.errors import InputError, StaleDecisionError
from athar.store import records
from athar.store.database import Connection
from athar.workflows.layout import cut_lines, draw_regions, order_lines, set_line_types, shape_one_line
from athar.workflows.layout.find_lines_again import find_on_page
from athar.workflows.layout.new_lines import LineMaker
from athar.workflows.layout.planned_layout import PlannedLayout, ids_of
from athar.workflows.lines.replace_lines import rearrange
from athar.workflows.lines.undo_and_redo_layout import redo_layout, undo_layout
from athar.workflows.models.find_and_read_page_lines import PageReader
from athar.workflows.models.project_models import reader_for_page
from athar.workflows.review import Review
from recognizer.array_types import Pixels
from recognizer.geometry import Point, Points
from recognizer.layout.line_band import Band
from recognizer.messages import Message

LineIds = str | Collection[str]
"""This is the id of one line, or the ids of several."""


class LayoutEditor:
    """This class changes the lines and regions of one page. Each change is one step, and is on disk when it returns.

    Lines are given by id, regions by name, and points as (x, y) in the page's pixels. A line with a new outline is a
    new line with a new id, and is read at once. No change loses a decision or a draft: the new lines take them over,
    and are marked for a second look.

    The methods raise `StaleDecisionError` if the page has no such line or region, or was changed elsewhere. They raise
    `ProjectError` rather than replace or delete a line that is in conflict, and `InputError` for an unusable shape.

    Args:
        review: Names the project and the reviewer.
        page: The page to edit.
        pixels: The page's grey image, if the caller has loaded it already.
        reader: The reader for new lines, or a function that makes it if it is needed. The default has the
            project's model.

    Raises:
        InputError: The page is not one of the project's.

    Example:
        >>> editor = LayoutEditor(Review(project, "editor"), project.find_page("1r"))
        >>> new_line_id = editor.move(project.find_line("1r", "l1").line.id, (0, 5))
        >>> editor.undo()
        True
    """

    def __init__(
        self,
        review: Review,
        page: Page,
        pixels: Pixels | None = None,
        reader: PageReader | Callable[[], PageReader] | None = None,
    ) -> None:
        self._review = review
        self._project = review.project
        self._pixels = pixels
        self._given_reader = reader
        with self._project.database.reading() as connection:
            if not records.stored_pages(connection, page.id):
                raise InputError(Message("{0} has no page with the id {1}.", self._project.title, page.id))
        self._page = page
        self._loaded: PageRecord | None = self._project.record(page)

    @property
    def _record(self) -> PageRecord:
        """Return the page with its lines. After a change they are loaded again only when they are needed."""
        if self._loaded is None:
            self._loaded = self._project.record(self._page)
        return self._loaded

    @cached_property
    def _reader(self) -> PageReader:
        if callable(self._given_reader):
            return self._given_reader()
        return self._given_reader or reader_for_page(self._project, self._record.lines)

    @property
    def _maker(self) -> LineMaker:
        if self._pixels is None:
            self._pixels = self._project.image(self._page)
        return LineMaker(self._page, self._pixels, self._reader)

    @contextmanager
    def _change(self, kind: str, turns: int = 0) -> Iterator[PlannedLayout]:
        """Give a plan of the page's layout. If the block changes it, save it and log the change for undoing."""
        present = self._record
        plan = PlannedLayout(present)
        yield plan
        outlines = plan.next_outlines()
        has_same_lines = [record.line for record in plan.lines] == [record.line for record in present.lines]
        if has_same_lines and outlines == present.outlines and not turns:
            return
        reviewer = self._review.reviewer
        edit = LayoutEdit(kind, reviewer, (), (), turns, earlier_outlines=present.outlines, later_outlines=outlines)
        # Loading a model is slow, and only new lines need one.
        has_new_lines = not set(ids_of(plan.lines)) <= set(ids_of(present.lines))
        model = self._reader.model if has_new_lines else None
        with self._project.database.writing() as connection:
            if records.stored_pages(connection, present.page.id)[0].page.turns != present.page.turns:
                raise StaleDecisionError(Message("This page has been turned meanwhile; look at it again."))
            rearrange(connection, present.page.id, present.lines, plan.next_lines(), edit, model)
        self._reload()

    def _reload(self) -> None:
        page = self._project.page(self._page.id)
        if page.turns != self._page.turns:
            self._pixels = None
        self._page = page
        self._loaded = None

    def draw(self, start: Point, end: Point) -> str:
        """Add a line between its two ends, and return its id.

        A line that is drawn in a stored region, or close and parallel to another line, joins that region and goes next
        to its neighbour in the reading order. Any other goes last, as a marginal line unless it is the page's first.
        """
        with self._change("draw") as plan:
            return shape_one_line.draw(plan, self._maker, start, end)

    def move(self, line_id: str, by: Point) -> str:
        """Move a line by (x, y) pixels, and return the id of the line that replaces it."""
        with self._change("move") as plan:
            return shape_one_line.move(plan, self._maker, line_id, by)

    def reshape(self, line_id: str, band: Band) -> str:
        """Give a line the shape of a band, and return the id of the line that replaces it."""
        with self._change("reshape") as plan:
            return shape_one_line.reshape(plan, self._maker, line_id, band)

    def flip(self, line_id: str) -> str:
        """Read a line the other way up, and return the id of the line that replaces it."""
        with self._change("flip") as plan:
            return shape_one_line.flip(plan, self._maker, line_id)

    def flip_lines(self, line_ids: LineIds) -> list[str]:
        """Read lines the other way up, and return the ids of their replacements. Those with no outline stay."""
        with self._change("flip") as plan:
            outlined = [record for record in plan.chosen(line_ids) if record.line.polygon]
            return [shape_one_line.flip(plan, self._maker, line_id) for line_id in ids_of(outlined)]

    def split(self, line_id: str, at: Point) -> str:
        """Split a line at a point, divide its text between the parts, and return the id of the first part."""
        with self._change("split") as plan:
            return shape_one_line.split(plan, self._maker, line_id, at)

    def merge(self, line_id: str, other_id: str) -> str:
        """Merge two pieces of one line, join their texts in the order of their ink, and return the new line's id.

        Raises:
            InputError: The pieces lie one above the other, or one is illegible and the other is decided otherwise.
        """
        with self._change("merge") as plan:
            return shape_one_line.merge(plan, self._maker, line_id, other_id)

    def cut(self, start: Point, end: Point) -> list[str]:
        """Split every line that a straight stroke crosses, and read the lines on its two sides as two columns.

        Returns:
            The ids of the lines of the second column.
        """
        with self._change("cut") as plan:
            return cut_lines.cut_with_stroke(plan, self._maker, start, end)

    def delete(self, line_id: str) -> str:
        """Delete one line as `delete_lines` does."""
        return self.delete_lines([line_id])

    def delete_lines(self, line_ids: LineIds) -> str:
        """Delete lines that hold no work, and return the id of the next line, or else of the last, or else nothing.

        Raises:
            ProjectError: One of them has decided text, typed text or markup, or is in conflict. None is deleted then.
        """
        with self._change("delete") as plan:
            position = plan.take_out(ids_of(plan.chosen(line_ids)))
            return plan.lines[min(position, len(plan.lines) - 1)].line.id if plan.lines else ""

    def reorder(self, line_id: str, position: int) -> str:
        """Move a line to this position in the reading order, counted from 0, and return its unchanged id."""
        self.reorder_lines([line_id], position)
        return line_id

    def reorder_lines(self, line_ids: LineIds, position: int) -> None:
        """Move lines together to this position among the other lines, counted from 0."""
        with self._change("reorder") as plan:
            chosen = plan.chosen(line_ids)
            plan.take_out(ids_of(chosen))
            position = max(position, 0)
            plan.lines[position:position] = chosen

    def step(self, line_ids: LineIds, *, later: bool) -> None:
        """Move lines one place later in the reading order, or one place earlier."""
        with self._change("reorder") as plan:
            order_lines.step(plan, set(ids_of(plan.chosen(line_ids))), later=later)

    def order_by_columns(self, line_ids: LineIds) -> None:
        """Read these lines down one column and then down the next. If some are running text, only those move."""
        with self._change("reorder") as plan:
            order_lines.order_by_columns(plan, plan.chosen(line_ids))

    def order_by_rows(self, line_ids: LineIds) -> None:
        """Read these lines across, as the halves of verses are read. If some are running text, only those move."""
        with self._change("reorder") as plan:
            order_lines.order_by_rows(plan, plan.chosen(line_ids))

    def set_region(self, line_id: str, region: Region) -> str:
        """Move a line to another kind of region as `retype_lines` does, and return its unchanged id."""
        self.retype_lines([line_id], region)
        return line_id

    def retype_lines(self, line_ids: LineIds, region: Region) -> None:
        """Move lines to another kind of region.

        A line that enters the body goes next to the nearest body line in the reading order. A header goes before the
        body, and any other line goes after it.
        """
        with self._change("region") as plan:
            set_line_types.set_line_types(plan, plan.chosen(line_ids), Region(region))

    def draw_region(self, polygon: Points, kind: Region) -> str:
        """Add a region, and return its name.

        Lines that cross its edge are split there. The lines inside are found again, and are read together from the top.
        """
        with self._change("draw region") as plan:
            return draw_regions.draw_region(plan, self._maker, polygon, Region(kind))

    def reshape_region(self, name: str, polygon: Points) -> str:
        """Give a region another outline, with the lines that then lie in it, and return the name that it has now."""
        with self._change("reshape region") as plan:
            return draw_regions.reshape_region(plan, self._maker, name, polygon)

    def retype_region(self, name: str, kind: Region) -> None:
        """Give a region and its lines another type. The lines stay together in the reading order."""
        with self._change("region") as plan:
            set_line_types.retype_region(plan, plan.region(name), Region(kind))

    def remove_region(self, name: str) -> None:
        """Remove a region's stored outline and the type that came with it. Its lines stay as they are."""
        with self._change("remove region") as plan:
            plan.outlines.pop(plan.region(name).name, None)

    def turn(self, quarters: int) -> None:
        """Turn the page with its lines and regions clockwise by this many quarter turns, and read the lines again."""
        page = self._page
        pixels = self._project.image(turned_page(page, quarters))
        with self._change("turn", quarters) as plan:
            for record in self._record.lines:
                if record.line.polygon:
                    line = replace(turned(record.line, page, quarters), id=new_id())
                    plan.substitute([record.line.id], [LineRecord(line, self._reader.read(pixels, line))])
            plan.outlines = {each.name: each for each in turned_outlines(self._record.outlines, page, quarters)}
        self._pixels = pixels

    def find_again(self) -> None:
        """Find the page's lines afresh. Lines and regions that a person shaped stay, and no work is lost."""
        with self._change("find") as plan:
            find_on_page(plan, self._maker)

    def _replay(self, replay: Callable[[Connection, str, str], bool]) -> bool:
        with self._project.database.writing() as connection:
            was_done = replay(connection, self._page.id, self._review.reviewer)
        self._reload()
        return was_done

    def undo(self) -> bool:
        """Undo the page's last change of layout, and say whether there was one."""
        return self._replay(undo_layout)

    def redo(self) -> bool:
        """Make the page's last undone change again, unless another was made since, and say whether there was one."""
        return self._replay(redo_layout)
