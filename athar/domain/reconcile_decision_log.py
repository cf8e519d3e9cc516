"""This module adds the log entries that give a line other decisions and remarks. Earlier entries stay in the log."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import replace

from athar.domain.join_decision_logs import MERGER, derived_id, joined, state
from athar.domain.lines import Action, Decision, LineRecord, Status


def claims(record: LineRecord) -> tuple[Decision, ...]:
    """Return the decisions in force on a line: none, one, or the rivals of a conflict."""
    return (record.decision,) if record.decision else record.rivals


def wordings(decisions: Iterable[Decision]) -> dict[tuple[Status, str], Decision]:
    """Return the latest decision for each status and text. Decisions that say the same are no conflict."""
    in_order = sorted(decisions, key=lambda entry: (entry.time, entry.reviewer))
    return {(entry.status, entry.text): entry for entry in in_order}


def remark_key(entry: Decision) -> Hashable:
    """Return what identifies a mark or a proposal on every line that it has been copied to."""
    if entry.mark:
        return entry.mark.id
    proposal = entry.proposal and replace(entry.proposal, lemma=None)
    return entry.action, proposal, entry.reviewer, entry.time


def _following(head: str | None, entry: Decision, line_id: str) -> Decision:
    """Return a copy of the entry that follows `head`. Two copies of a project give it the same id."""
    copy = replace(entry, follows=head, draft=None, batch=None, joins=None, id="")
    return replace(copy, id=derived_id(line_id, repr(copy)))


def with_remarks(line_id: str, log: Sequence[Decision], remarks: Sequence[Decision]) -> list[Decision]:
    """Return the log with entries that withdraw each remark which is not among `remarks`, and add the missing ones."""
    record = state(log)
    wanted = set(map(remark_key, remarks))
    present = set(map(remark_key, record.remarks))
    withdrawn = [entry for entry in record.remarks if remark_key(entry) not in wanted]
    # The removal of a mark would hide it again as soon as it was added.
    withdrawn += [entry for entry in record.standing if entry.action is Action.UNMARK and remark_key(entry) in wanted]
    entries = [replace(entry, action=Action.UNDO, proposal=None, mark=None, undoes=entry.id) for entry in withdrawn]
    entries += [entry for entry in remarks if remark_key(entry) not in present]
    text = record.decision.text if record.decision else ""
    longer = list(log)
    for entry in entries:
        head = longer[-1].id if longer else None
        longer.append(_following(head, replace(entry, status=record.status, text=text), line_id))
    return longer


def with_claims(line_id: str, log: Sequence[Decision], decisions: Iterable[Decision]) -> list[Decision]:
    """Return the log with entries after which exactly these decisions are in force. Several make a conflict."""
    wanted = list(wordings(decisions).values())
    if not wanted and log:
        wanted = [Decision(Action.INHERIT, Status.UNREVIEWED, "", MERGER, None, time=log[-1].time)]
    head = log[-1].id if log else None
    entries = [_following(head, replace(entry, action=Action.INHERIT), line_id) for entry in wanted]
    return joined([*log, *sorted(entries, key=lambda entry: entry.id)])
