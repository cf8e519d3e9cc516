"""This module makes one set of region outlines for a page from those of two copies."""

from athar.domain.layout_log_and_turns import turned_outlines
from athar.domain.merging.page_copy_with_history import PageCopy
from athar.domain.regions.stored_outlines import Outlines, RegionOutline


def _last_changes(copy: PageCopy, other: PageCopy) -> dict[str, tuple[object, ...]]:
    """Return, by a region's name, the time and the id of the last edit of it that the other copy has not seen."""
    edits = sorted(copy.unseen_changes(other), key=lambda edit: edit.time)
    return {name: (edit.time, edit.id) for edit in edits for name in edit.changed_outlines}


def _by_name(copy: PageCopy, turns: int) -> dict[str, RegionOutline]:
    return {outline.name: outline for outline in turned_outlines(copy.outlines, copy.page, turns - copy.page.turns)}


def merged_outlines(first: PageCopy, second: PageCopy, turns: int) -> Outlines:
    """Return each region as the copy that changed or removed it last has it, on a page with these turns.

    If neither copy has edited a region, it stays, and the first copy's outline is taken if both have one.
    """
    of_first = _by_name(first, turns)
    of_second = _by_name(second, turns)
    first_changes = _last_changes(first, second)
    second_changes = _last_changes(second, first)
    merged = []
    for name in of_first | of_second:
        first_change = first_changes.get(name, ())
        second_change = second_changes.get(name, ())
        if first_change == second_change:
            outline = of_first.get(name) or of_second.get(name)
        else:
            outline = (of_first if first_change > second_change else of_second).get(name)
        if outline:
            merged.append(outline)
    return tuple(merged)
