"""This module makes one set of region outlines for a page from those of two copies, and fits the lines to them."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import groupby
from operator import attrgetter

from athar.domain.layout_log_and_turns import turned_outlines
from athar.domain.lines import Line, Region
from athar.domain.merging.page_copy_with_history import PageCopy
from athar.domain.regions.stored_outlines import Outlines, RegionOutline

_SHAPE = attrgetter("polygon")
_TYPE = attrgetter("kind", "page_type", "label", "element")


def _last_change(
    copy: PageCopy, other: PageCopy, name: str, aspect: Callable[[RegionOutline], object]
) -> tuple[object, ...]:
    """Return the time and the id of the last edit of this aspect of a region that the other copy has not seen."""

    def aspect_in(outlines: Outlines) -> list[object]:
        return [aspect(outline) for outline in outlines if outline.name == name]

    edits = [edit for edit in copy.unseen_changes(other) if name in edit.changed_outlines]
    changing = [edit for edit in edits if aspect_in(edit.earlier_outlines) != aspect_in(edit.later_outlines)]
    return max(((edit.time, edit.id) for edit in changing), default=())


def _by_name(copy: PageCopy, turns: int) -> dict[str, RegionOutline]:
    return {outline.name: outline for outline in turned_outlines(copy.outlines, copy.page, turns - copy.page.turns)}


def merged_outlines(first: PageCopy, second: PageCopy, turns: int) -> Outlines:
    """Return each region with the shape that it was given last and the type that it was given last, after these turns.

    A region goes if its last change was its removal. If neither copy has edited a region, it stays, and the first
    copy's outline is taken if both have one.
    """
    of_first = _by_name(first, turns)
    of_second = _by_name(second, turns)

    def latest(name: str, aspect: Callable[[RegionOutline], object]) -> RegionOutline | None:
        first_change = _last_change(first, second, name, aspect)
        second_change = _last_change(second, first, name, aspect)
        if first_change == second_change:
            return of_first.get(name) or of_second.get(name)
        return (of_first if first_change > second_change else of_second).get(name)

    merged = []
    for name in of_first | of_second:
        outline = latest(name, lambda whole: whole)
        if outline:
            shaped = latest(name, _SHAPE) or outline
            typed = latest(name, _TYPE) or outline
            merged.append(replace(typed, polygon=shaped.polygon, drawn=shaped.drawn or outline.drawn))
    return tuple(merged)


def with_merged_types(lines: Sequence[Line], copies: Sequence[PageCopy], merged: Outlines) -> list[Line]:
    """Return the lines, with those that joined a region in one copy having the type that it got in the other."""
    kinds = {outline.name: outline.kind for outline in merged}
    had = {(outline.name, outline.kind) for copy in copies for outline in copy.outlines if outline.name in kinds}
    return [replace(line, region=kinds[line.block]) if (line.block, line.region) in had else line for line in lines]


def _is_interrupted(lines: Iterable[Line], name: str) -> bool:
    return sum(block == name for block, _ in groupby(line.block for line in lines)) > 1


def with_drawn_regions_together(lines: Sequence[Line], copies: Sequence[PageCopy], merged: Outlines) -> list[Line]:
    """Return the lines in an order in which only a person's own reordering interrupts a drawn region."""
    ordered = list(lines)
    for outline in merged:
        name = outline.name
        was_interrupted = any(_is_interrupted((record.line for record in copy.lines), name) for copy in copies)
        if outline.drawn and not was_interrupted and _is_interrupted(ordered, name):
            places = [index for index, line in enumerate(ordered) if line.block == name]
            own = [ordered[index] for index in places]
            ordered = [line for line in ordered if line.block != name]
            comes_early = outline.kind in (Region.HEADER, Region.BODY)
            position = places[0] if comes_early else places[-1] + 1 - len(own)
            ordered[position:position] = own
    return ordered
