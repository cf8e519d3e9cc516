"""This module joins two copies of a line's log. The same entries result, whichever copy takes in the other."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace

from athar.domain.lines import Action, Decision, Line, LineRecord, Status

_NO_LINE = Line("", ())
MERGER = "merge"
"""This name stands as the reviewer of the entries that join two logs, which are no one's decisions."""


def derived_id(*parts: str) -> str:
    """Return an id that depends only on the parts, so that every copy of a project makes the same one."""
    return hashlib.sha256(" ".join(parts).encode()).hexdigest()[:32]


def state(log: Sequence[Decision]) -> LineRecord:
    """Return a record that has only this log, from which its status, decision and remarks can be read."""
    return LineRecord(_NO_LINE, log=tuple(log))


def joined(log: Sequence[Decision]) -> list[Decision]:
    """Return the log with whatever entries it needs to have one end again.

    Each entry has to come after those that it follows.
    """
    followed = {earlier for entry in log for earlier in (entry.follows, entry.joins)}
    ends = sorted((entry for entry in log if entry.id not in followed), key=lambda entry: entry.id)
    longer = list(log)
    for other in ends[1:]:
        end = ends[0]
        time = max(end.time, other.time)
        name = derived_id(end.id, other.id)
        entry = Decision(Action.MERGE, Status.UNREVIEWED, "", MERGER, end.id, time=time, id=name, joins=other.id)
        decision = state([*longer, entry]).decision
        if decision:
            entry = replace(entry, status=decision.status, text=decision.text)
        longer.append(entry)
        ends[0] = entry
    return longer


def united(one: Sequence[Decision], other: Sequence[Decision]) -> list[Decision]:
    """Return a log with the entries of `one`, then those that only `other` has, and then one end."""
    known = {entry.id for entry in one}
    new = [entry for entry in other if entry.id not in known]
    return joined([*one, *new]) if new else list(one)
