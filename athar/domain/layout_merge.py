"""One layout for a page from those of two copies. It decides on outlines and order, and never on text.

Lines that stand for the same ink form a group, and each group takes the outlines of the copy that changed it last.
The result does not depend on which copy takes in the other, except that a line stays for the sake of a draft.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from athar.domain.joining import derived_id
from athar.domain.layout import LayoutEdit, turned
from athar.domain.lines import Line, LineRecord
from athar.domain.page_copy import PageCopy
from recognizer.geometry import same_ink

Change = tuple[datetime, str] | tuple[()]
"""The time and the id of a layout edit. The empty tuple stands for no edit, and sorts before any other."""


@dataclass(frozen=True)
class Group:
    """Lines of one copy that stay, and the lines of the other copy that they stand for. Either may be empty."""

    winner: PageCopy
    loser: PageCopy
    kept: Sequence[LineRecord]
    replaced: Sequence[LineRecord]


def _ids(lines: Sequence[LineRecord]) -> set[str]:
    return {record.line.id for record in lines}


def _last_change(copy: PageCopy, other: PageCopy, counts: Callable[[LayoutEdit], bool]) -> Change:
    return max(((edit.time, edit.id) for edit in copy.unseen_edits(other) if counts(edit)), default=())


def _rank(copy: PageCopy, other: PageCopy) -> tuple[object, ...]:
    """Order the copies by their last change. The rest only settles a tie, in the same way in both copies."""
    has_new_lines = not all(other.knows(record.line.id) for record in copy.lines)
    places = [(record.line.id, record.line.name, record.line.region, record.line.block) for record in copy.lines]
    return _last_change(copy, other, lambda _: True), has_new_lines, places


class PageMerge:
    """After construction `groups` covers every line of both copies, and `lines` is the page's joint layout."""

    def __init__(self, one: PageCopy, other: PageCopy) -> None:
        self._copies = (one, other) if _rank(one, other) >= _rank(other, one) else (other, one)
        self._upright, _ = self._by_last_change(lambda edit: edit.turns % 4 != 0)
        self.turns = self._upright.page.turns
        self.overruled = False
        """Both copies changed the same lines, and the earlier change gave way."""
        self.groups = [self._chosen(*pair) for pair in self._same_ink()]
        self.lines = _with_unique_names(self._ordered())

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

    def _chosen(self, of_first: list[LineRecord], of_second: list[LineRecord]) -> Group:
        first, second = self._copies
        if _ids(of_first) == _ids(of_second):
            return Group(first, second, of_first, of_second)
        line_ids = _ids(of_first) | _ids(of_second)

        def changes_group(edit: LayoutEdit) -> bool:
            return not line_ids.isdisjoint(edit.added_or_removed)

        as_first = Group(first, second, of_first, of_second)
        as_second = Group(second, first, of_second, of_first)
        if not (of_first and of_second):
            return self._alone(as_first if of_first else as_second, changes_group)
        winner = self._upright if first.page.turns != second.page.turns else self._by_last_change(changes_group)[0]
        group = as_first if winner is first else as_second
        has_changed = _last_change(group.loser, winner, lambda edit: changes_group(edit) and not edit.turns)
        self.overruled |= bool(has_changed)
        return group

    def _alone(self, group: Group, changes_group: Callable[[LayoutEdit], bool]) -> Group:
        """Decide on a line that only one copy has. It goes only if the other removed it with all that it holds."""
        copy, other = group.winner, group.loser
        (record,) = group.kept
        line_id = record.line.id
        was_restored = _last_change(copy, other, changes_group) > _last_change(other, copy, changes_group)
        has_work = record.draft is not None or bool(copy.unseen_entries(copy.ancestry(line_id), other))
        if other.knows(line_id) and not was_restored and not has_work:
            return Group(other, copy, [], [record])
        if copy.page.turns == self.turns or not record.line.polygon:
            return group
        # A line's outline never changes, so a new line takes its place on the turned page.
        line = replace(self._turned_upright(record.line, copy), id=derived_id(line_id, str(self.turns)))
        return Group(other, copy, [LineRecord(line)], [record])

    def _placed(self, group: Group) -> list[Line]:
        """Return the group's lines, in the region that was chosen last."""
        lines = [record.line for record in group.kept]
        line_ids = _ids(group.kept) | _ids(group.replaced)

        def changes_region(edit: LayoutEdit) -> bool:
            return not line_ids.isdisjoint(edit.moved_to_another_region)

        winner, loser = group.winner, group.loser
        if group.replaced and _last_change(loser, winner, changes_region) > _last_change(winner, loser, changes_region):
            chosen = group.replaced[0].line
            return [replace(line, region=chosen.region, block=chosen.block) for line in lines]
        return lines

    def _ordered(self) -> list[Line]:
        """Return the lines in the order of the copy that reordered last. The others follow their predecessors."""
        leading, following = self._by_last_change(lambda edit: edit.reorders)
        final = {line.id: line for group in self.groups for line in self._placed(group)}
        heirs = {record.line.id: group.kept for group in self.groups for record in group.replaced}

        def in_final_lines(copy: PageCopy) -> list[str]:
            records = (heir for record in copy.lines for heir in heirs.get(record.line.id, [record]))
            return list(dict.fromkeys(record.line.id for record in records))

        order = in_final_lines(leading)
        place = 0
        for line_id in in_final_lines(following):
            if line_id not in order:
                order.insert(place, line_id)
            place = order.index(line_id) + 1
        return [final[line_id] for line_id in order]


def _with_unique_names(lines: Sequence[Line]) -> list[Line]:
    named: dict[str, Line] = {}
    for line in lines:
        name = f"{line.name}-{line.id[:6]}" if line.name in named else line.name
        named[name] = replace(line, name=name)
    return list(named.values())
