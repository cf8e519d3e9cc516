"""This module holds a page's lines and regions while a change to them is worked out, before it is saved."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from itertools import count

from athar.domain import Line, LineRecord, PageRecord, Region, new_id
from athar.domain.regions.page_regions import PageRegion, regions_without_outlines, widened
from athar.domain.regions.stored_outlines import Outlines
from athar.errors import StaleDecisionError
from athar.workflows.lines.replace_lines import NextLine
from recognizer.messages import Message


def new_region_name() -> str:
    """Return a name that no region has, even in a colleague's copy."""
    return f"r-{new_id()[:8]}"


def ids_of(lines: Iterable[LineRecord]) -> list[str]:
    """Return the ids of these lines."""
    return [record.line.id for record in lines]


class PlannedLayout:
    """A planned layout begins as a page's present layout. The editing functions change it in place."""

    def __init__(self, present: PageRecord) -> None:
        self.present = present
        self.page = present.page
        self.lines = list(present.lines)
        """The lines are in reading order."""
        self.outlines = {outline.name: outline for outline in present.outlines}
        self.parents: dict[str, tuple[str, ...]] = {}
        """This gives, by a new line's id, the ids of the lines that it replaces."""
        self._names = {record.line.name for record in present.lines}

    def index(self, line_id: str) -> int:
        """Return a line's place in the reading order, or raise `StaleDecisionError` if the page lacks it."""
        for index, record in enumerate(self.lines):
            if record.line.id == line_id:
                return index
        raise StaleDecisionError(Message("That line has been replaced by a newer outline; look at the page again."))

    def line(self, line_id: str) -> LineRecord:
        """Return the line with this id."""
        return self.lines[self.index(line_id)]

    def chosen(self, line_ids: str | Collection[str]) -> list[LineRecord]:
        """Return the lines with one or several ids, in reading order."""
        wanted = {line_ids} if isinstance(line_ids, str) else set(line_ids)
        return [self.lines[index] for index in sorted(map(self.index, wanted))]

    def region(self, name: str) -> PageRegion:
        """Return the region of this name as it was before the change."""
        for region in regions_without_outlines(self.present):
            if region.name == name:
                return region
        raise StaleDecisionError(Message("That region is no longer on the page; look at the page again."))

    def free_name(self) -> str:
        """Return a name that no line of the page has, and count it as taken."""
        names = (f"l{number}" for number in count(len(self.present.lines) + 1))
        name = next(name for name in names if name not in self._names)
        self._names.add(name)
        return name

    def take_out(self, line_ids: Collection[str]) -> int:
        """Remove lines, and return the place that the first of them had."""
        position = min(map(self.index, line_ids), default=len(self.lines))
        self.lines = [record for record in self.lines if record.line.id not in line_ids]
        return position

    def substitute(self, old_ids: Sequence[str], new: Sequence[LineRecord]) -> None:
        """Put new lines in the place of old ones, whose work they take over in the order given."""
        position = self.take_out(old_ids)
        self.lines[position:position] = new
        self.parents |= dict.fromkeys(ids_of(new), tuple(old_ids))

    def put_in_region(self, line_ids: Collection[str], name: str, kind: Region | None = None) -> None:
        """Make lines those of a region, and leave their order. Without `kind` each line keeps its own."""
        for index, record in enumerate(self.lines):
            if record.line.id in line_ids:
                line = replace(record.line, block=name, region=kind or record.line.region)
                self.lines[index] = replace(record, line=line)

    def reorder(self, ordered_ids: Sequence[str]) -> None:
        """Put these lines in this order, in the places that they have between them."""
        records = [self.line(line_id) for line_id in ordered_ids]
        for position, record in zip(sorted(map(self.index, ordered_ids)), records, strict=True):
            self.lines[position] = record

    def next_lines(self) -> list[NextLine]:
        """Return the lines as they are to be saved."""
        return [NextLine(record, self.parents.get(record.line.id, ())) for record in self.lines]

    def next_outlines(self) -> Outlines:
        """Return the outlines as they are to be saved.

        A region whose lines have gone to other regions is left out. One that has taken in a file's lines is widened.
        """
        earlier_blocks = {record.line.id: record.line.block for record in self.present.lines}
        joined: dict[str, list[Line]] = {record.line.block: [] for record in self.lines}
        left: set[str] = set()
        for record in self.lines:
            line = record.line
            origin_id = self.parents.get(line.id, (line.id,))[0]
            earlier_block = earlier_blocks.get(origin_id, line.block)
            if earlier_block != line.block:
                left.add(earlier_block)
                if line.polygon and not line.oriented:
                    joined[line.block].append(line)
        outlines = []
        for name, outline in self.outlines.items():
            if outline.polygon and joined.get(name):
                outlines.append(replace(outline, polygon=widened(outline.polygon, joined[name], self.page)))
            elif name in joined or name not in left or outline not in self.present.outlines:
                outlines.append(outline)
        return tuple(outlines)
