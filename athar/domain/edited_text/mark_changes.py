"""This module defines one step's changes to the markup, and shows them on pages before they are saved."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from athar.domain.lines import Action, Decision, LineRecord, PageRecord
from athar.domain.markup import Mark


@dataclass
class MarkChanges:
    """These marks are added and removed in one step, which is also undone as one."""

    added: list[tuple[LineRecord, Mark]] = field(default_factory=list)
    """Each piece of a new mark is given with its line."""
    removed: set[str] = field(default_factory=set)
    """These are the ids of marks. A mark that is identical to one of them goes with it."""

    def __bool__(self) -> bool:
        return bool(self.added or self.removed)

    def actions_for(self, mark: Mark) -> tuple[Action, ...]:
        """Return what is logged for one of the added marks. A later part of the same step may have removed it again."""
        return (Action.MARK, Action.UNMARK) if mark.id in self.removed else (Action.MARK,)

    def __add__(self, other: "MarkChanges") -> "MarkChanges":
        return MarkChanges(self.added + other.added, self.removed | other.removed)


def removed_from(record: LineRecord, mark_ids: set[str]) -> list[Mark]:
    """Return the line's pieces of these marks, and the marks that colleagues made separately but alike."""
    if not any((entry.mark or entry).id in mark_ids for entry in record.remarks):
        return []
    marks = record.marks_with_repeats(record.text)
    contents = {mark.content for mark in marks if mark.id in mark_ids}
    return [mark for mark in marks if mark.content in contents]


def _with_entries(record: LineRecord, steps: Iterable[tuple[Action, Mark]]) -> LineRecord:
    text = record.decision.text if record.decision else ""
    log = list(record.log)
    for action, mark in steps:
        log.append(Decision(action, record.status, text, "", log[-1].id if log else None, mark=mark))
    return replace(record, log=tuple(log)) if len(log) > len(record.log) else record


def with_changes(pages: Iterable[PageRecord], changes: MarkChanges) -> list[PageRecord]:
    """Return the pages as they will be once the changes are saved. An unchanged line stays the same object."""
    added: dict[str, list[tuple[Action, Mark]]] = defaultdict(list)
    for record, mark in changes.added:
        added[record.line.id] += [(action, mark) for action in changes.actions_for(mark)]

    def changed(record: LineRecord) -> LineRecord:
        removals = [(Action.UNMARK, mark) for mark in removed_from(record, changes.removed)]
        return _with_entries(record, removals + added[record.line.id])

    return [replace(page, lines=tuple(map(changed, page.lines))) for page in pages]
