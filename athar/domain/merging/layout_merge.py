"""This module makes one layout for a page from those of two copies. It decides on outlines and order, never on text.

Lines that stand for the same ink form a group, and each group takes the outlines of the copy that changed it last.
The result does not depend on which copy takes in the other, except that a line stays for the sake of a draft.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from athar.domain.join_decision_logs import derived_id
from athar.domain.layout_log_and_turns import LayoutEdit, turned
from athar.domain.lines import Line, LineRecord
from athar.domain.merging.page_copy_with_history import PageCopy
from athar.domain.merging.region_merge import merged_outlines, with_drawn_regions_together, with_merged_types
from recognizer.geometry import same_ink

Change = tuple[datetime, str] | tuple[()]
"""A change is the time and the id of a layout edit. The empty tuple stands for no edit, and sorts first."""


@dataclass(frozen=True)
class Group:
    """A group holds lines of one copy that stay, and the other copy's lines that they replace. Either may be empty."""

    winner: PageCopy
    loser: PageCopy
    kept: Sequence[LineRecord]
    replaced: Sequence[LineRecord]
    turns: int = 0
    """The winner's page is turned by this many quarters to give the joint page."""

    @property
    def lines(self) -> list[Line]:
        """Return the kept lines as they lie on the joint page. An outline never changes, so a turned line is new."""
        return [self._on_joint_page(record.line) for record in self.kept]

    def _on_joint_page(self, line: Line) -> Line:
        if not (self.turns and line.polygon):
            return line
        return replace(turned(line, self.winner.page, self.turns), id=derived_id(line.id, str(self.turns)))


def _ids(lines: Sequence[LineRecord]) -> set[str]:
    return {record.line.id for record in lines}


def _last_change(copy: PageCopy, other: PageCopy, counts: Callable[[LayoutEdit], bool]) -> Change:
    return max(((edit.time, edit.id) for edit in copy.unseen_changes(other) if counts(edit)), default=())


def _rank(copy: PageCopy, other: PageCopy) -> tuple[object, ...]:
    """Order the copies by their last change. The rest only settles a tie, in the same way in both copies."""
    has_new_lines = not all(other.knows(record.line.id) for record in copy.lines)
    places = [(record.line.id, record.line.name, record.line.region, record.line.block) for record in copy.lines]
    last_edit = max(((edit.time, edit.id) for edit in copy.unseen_edits(other)), default=())
    return last_edit, has_new_lines, places, repr(copy.outlines)


class PageMerge:
    """This class merges the layouts of two copies of a page.

    After construction `groups` covers every line of both copies, and `lines` and `outlines` are the joint layout.
    """

    def __init__(self, one: PageCopy, other: PageCopy) -> None:
        self._copies = (one, other) if _rank(one, other) >= _rank(other, one) else (other, one)
        self._upright, _ = self._by_last_change(lambda edit: edit.turns % 4 != 0)
        self.turns = self._upright.page.turns
        self.overruled: list[Line] = []
        """Both copies changed these lines, and the earlier change gave way."""
        self.groups = [self._chosen(*pair) for pair in self._same_ink()]
        self.outlines = merged_outlines(*self._copies, self.turns)
        typed = with_merged_types(self._ordered(), self._copies, self.outlines)
        self.lines = _with_unique_names(with_drawn_regions_together(typed, self._copies, self.outlines))
        self.has_overruled_type = any(map(_overrules_type, self.groups))
        """Both copies moved some line to another region, and the two regions differ in type."""

    def _by_last_change(self, counts: Callable[[LayoutEdit], bool]) -> tuple[PageCopy, PageCopy]:
        """Return both copies, starting with the one that last made such an edit."""
        first, second = self._copies
        if _last_change(second, first, counts) > _last_change(first, second, counts):
            return second, first
        return first, second

    def _turned_upright(self, line: Line, copy: PageCopy) -> Line:
        return turned(line, copy.page, self.turns - copy.page.turns)

    def _same_ink(self) -> Iterator[tuple[list[LineRecord], list[LineRecord]]]:
        """Yield the lines of the first and of the second copy, in groups that stand for the same ink."""
        first, second = self._copies
        in_second = {record.line.id: record for record in second.lines}
        shared = _ids(first.lines) & in_second.keys()
        for record in first.lines:
            if record.line.id in shared:
                yield [record], [in_second[record.line.id]]
        only_first = [record for record in first.lines if record.line.id not in shared]
        only_second = [record for record in second.lines if record.line.id not in shared]
        group_of = {line_id: {line_id} for line_id in _ids(only_first) | _ids(only_second)}
        for one, other in self._links(only_first, only_second):
            together = group_of[one] | group_of[other]
            group_of.update(dict.fromkeys(together, together))
        for group in sorted({tuple(sorted(group)) for group in group_of.values()}):
            yield [r for r in only_first if r.line.id in group], [r for r in only_second if r.line.id in group]

    def _links(self, of_first: Sequence[LineRecord], of_second: Sequence[LineRecord]) -> Iterator[tuple[str, str]]:
        """Yield the pairs of lines that have an origin in common, descend from each other, or lie on each other."""
        first, second = self._copies
        others = [
            (
                record.line.id,
                second.ancestry(record.line.id),
                second.origins(record.line.id, first),
                self._turned_upright(record.line, second).polygon,
            )
            for record in of_second
        ]
        for record in of_first:
            line_id = record.line.id
            ancestry = first.ancestry(line_id)
            origins = first.origins(line_id, second)
            polygon = self._turned_upright(record.line, first).polygon
            for other_id, other_ancestry, other_origins, other_polygon in others:
                if origins & other_ancestry or other_origins & ancestry or same_ink(polygon, other_polygon):
                    yield line_id, other_id

    def _group(self, winner: PageCopy, kept: list[LineRecord], replaced: list[LineRecord]) -> Group:
        first, second = self._copies
        loser = second if winner is first else first
        return Group(winner, loser, kept, replaced, (self.turns - winner.page.turns) % 4)

    def _chosen(self, of_first: list[LineRecord], of_second: list[LineRecord]) -> Group:
        first, second = self._copies
        as_first = self._group(first, of_first, of_second)
        as_second = self._group(second, of_second, of_first)
        if _ids(of_first) == _ids(of_second):
            return as_first
        if not (of_first and of_second):
            return self._alone(as_first if of_first else as_second)
        first_change, second_change = _outline_changes(as_first)
        if first_change == second_change:
            return as_first if self._upright is first else as_second
        group = as_first if first_change > second_change else as_second
        if first_change and second_change:
            self.overruled += group.lines
        return group

    def _alone(self, group: Group) -> Group:
        """Decide on a line that only one copy has. It goes only if the other removed it with all that it holds."""
        copy, other = group.winner, group.loser
        (record,) = group.kept
        line_id = record.line.id
        own_change, other_change = _outline_changes(group)
        was_removed = other_change > own_change or (other.knows(line_id) and not own_change)
        has_new_remarks = any(e.mark or e.proposal for e in copy.unseen_entries(copy.ancestry(line_id), other))
        has_work = record.draft is not None or has_new_remarks or copy.has_decided_since(line_id, other)
        return self._group(other, [], [record]) if was_removed and not has_work else group

    def _ordered(self) -> list[Line]:
        """Return the lines in the order of the copy that reordered last. The others follow their predecessors."""
        leading, following = self._by_last_change(lambda edit: edit.reorders)
        standing_for: dict[str, list[Line]] = {}
        for group in self.groups:
            lines = _in_chosen_region(group)
            standing_for |= {record.line.id: lines for record in group.replaced}
            standing_for |= {record.line.id: [line] for record, line in zip(group.kept, lines, strict=True)}

        def joint_lines(copy: PageCopy) -> list[Line]:
            return list(dict.fromkeys(line for record in copy.lines for line in standing_for[record.line.id]))

        order = joint_lines(leading)
        place = 0
        for line in joint_lines(following):
            if line not in order:
                order.insert(place, line)
            place = order.index(line) + 1
        return order


def _recent_lines(group: Group) -> set[str]:
    """Return the group's lines, and the lines that they were made from since the copies last met."""
    found: set[str] = set()
    for record in group.kept:
        found |= group.winner.recent_ancestry(record.line.id, group.loser)
    for record in group.replaced:
        found |= group.loser.recent_ancestry(record.line.id, group.winner)
    return found


def _outline_changes(group: Group) -> tuple[Change, Change]:
    """Return the winner's and the loser's last change to the group's outlines. Turning the page is none."""
    line_ids = _recent_lines(group)

    def counts(edit: LayoutEdit) -> bool:
        return not edit.turns and not line_ids.isdisjoint(edit.added_or_removed)

    return _last_change(group.winner, group.loser, counts), _last_change(group.loser, group.winner, counts)


def _region_changes(group: Group) -> tuple[Change, Change]:
    """Return when the winner and the loser last moved the group's lines to another region."""
    line_ids = _recent_lines(group)

    def counts(edit: LayoutEdit) -> bool:
        return not line_ids.isdisjoint(edit.moved_to_another_region)

    return _last_change(group.winner, group.loser, counts), _last_change(group.loser, group.winner, counts)


def _overrules_type(group: Group) -> bool:
    kinds = {record.line.region for record in (*group.kept, *group.replaced)}
    return len(kinds) > 1 and all(_region_changes(group))


def _in_chosen_region(group: Group) -> list[Line]:
    """Return the group's lines, in the region that was chosen last."""
    of_winner, of_loser = _region_changes(group)
    if group.replaced and of_loser > of_winner:
        chosen = group.replaced[0].line
        return [replace(line, region=chosen.region, block=chosen.block) for line in group.lines]
    return group.lines


def _with_unique_names(lines: Sequence[Line]) -> list[Line]:
    named: dict[str, Line] = {}
    for line in lines:
        name = f"{line.name}-{line.id[:6]}" if line.name in named else line.name
        named[name] = replace(line, name=name)
    return list(named.values())
