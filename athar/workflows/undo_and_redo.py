"""This module takes back a reviewer's last step in the lines' logs, and makes it again. Both only add entries."""

from dataclasses import dataclass, replace

from athar.domain import Action, Decision, LineRecord, Status, new_id, now
from athar.errors import ProjectError
from athar.store import changes, records
from athar.store.database import Connection
from recognizer.messages import Message


@dataclass(frozen=True)
class UndoneLine:
    """This is what undoing a step did to one line."""

    before: LineRecord
    after: LineRecord
    entries: tuple[Decision, ...]
    """These entries were taken back. The oldest comes first."""


UndoneStep = tuple[UndoneLine, ...]
"""An undone step has one item for each line that the step had changed, in the order in which it changed them."""


def _sets_draft(entry: Decision) -> bool:
    """Say whether the entry was made together with a change to the line's unapproved text."""
    restores_a_word = entry.action is Action.REJECT and entry.proposal is not None and entry.proposal.lemma is not None
    return restores_a_word or entry.action in (Action.ACCEPT, Action.EDIT)


def _undo_entry(connection: Connection, reviewer: str, line_id: str, entry_id: str) -> Decision:
    """Add an entry that undoes the given one, which must be the line's latest entry in force, and return that one."""
    record = records.line_record(connection, line_id)
    undone = record.standing[-1]
    if undone.id != entry_id:
        raise ProjectError(
            Message("Your last decision cannot be undone: {0} has changed that line since.", undone.reviewer)
        )
    entry = Decision(Action.UNDO, Status.UNREVIEWED, "", reviewer, record.head, undoes=entry_id, draft=record.draft)
    restored = replace(record, log=(*record.log, entry)).decision
    if restored:
        entry = replace(entry, status=restored.status, text=restored.text)
    changes.append(connection, line_id, entry)
    comes_with_decision = undone.batch is not None and undone.proposal is not None
    if (_sets_draft(undone) and not comes_with_decision) or (undone.settles and record.draft is None):
        changes.put_draft(connection, line_id, undone.draft)
    return undone


def undo_last_step(connection: Connection, reviewer: str) -> UndoneStep:
    """Undo the reviewer's latest step. The result is empty if there is none."""
    last = changes.last_undoable(connection, reviewer)
    if last is None:
        return ()
    last_line_id, last_entry_id = last
    log = records.line_record(connection, last_line_id).log
    batch = next(entry.batch for entry in log if entry.id == last_entry_id)
    latest_first = records.batch(connection, batch) if batch else [last]
    before = {line_id: records.line_record(connection, line_id) for line_id, _ in reversed(latest_first)}
    entries: dict[str, list[Decision]] = {line_id: [] for line_id in before}
    for line_id, entry_id in latest_first:
        entries[line_id].insert(0, _undo_entry(connection, reviewer, line_id, entry_id))
    return tuple(
        UndoneLine(record, records.line_record(connection, line_id), tuple(entries[line_id]))
        for line_id, record in before.items()
    )


def _work_on(record: LineRecord) -> object:
    """Return what has been decided, marked and typed on a line, without the ids and times of the log's entries."""
    entries = [
        (entry.action, entry.status, entry.text, entry.proposal, entry.mark and entry.mark.content)
        for entry in record.standing
    ]
    return entries, record.draft


def _with_present_mark(entry: Decision, record: LineRecord) -> Decision:
    """Return the removal of a mark under the id that the mark has now. A variant that was noted again has a new one."""
    if entry.action is not Action.UNMARK or entry.mark is None:
        return entry
    same = [mark for mark in record.marks_with_repeats(entry.mark.wording) if mark.content == entry.mark.content]
    if not same or entry.mark.id in {mark.id for mark in same}:
        return entry
    return replace(entry, mark=same[0])


def redo_step(connection: Connection, step: UndoneStep) -> LineRecord:
    """Make an undone step again, and return its first line. Raise `ProjectError` if a line has changed since."""
    batch = new_id() if step[0].entries[0].batch else None
    for undone in step:
        line_id = undone.after.line.id
        record = records.line_record(connection, line_id)
        if _work_on(record) != _work_on(undone.after):
            raise ProjectError(Message("That step cannot be redone, because its line has changed since."))
        head = record.head
        for entry in undone.entries:
            again = replace(_with_present_mark(entry, record), id=new_id(), time=now(), follows=head, batch=batch)
            changes.append(connection, line_id, again)
            head = again.id
        changes.put_draft(connection, line_id, undone.before.draft)
    return records.line_record(connection, step[0].after.line.id)
