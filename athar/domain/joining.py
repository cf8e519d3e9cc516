"""Joining two copies of a line's log. Whichever copy takes in the other, the entries that result are the same."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace

from athar.domain.lines import Action, Decision, Line, LineRecord, Status

_NO_LINE = Line("", ())
MERGER = "merge"
"""The reviewer of the entries that join two logs, which are no one's decisions."""


def derived_id(*parts: str) -> str:
    return hashlib.sha256(" ".join(parts).encode()).hexdigest()[:32]


def state(log: Sequence[Decision]) -> LineRecord:
    return LineRecord(_NO_LINE, log=tuple(log))


def joined(log: Sequence[Decision]) -> list[Decision]:
    """The log with whatever entries it needs to have one end again. Each entry has to come after those it follows."""
    log, followed = list(log), {earlier for entry in log for earlier in (entry.follows, entry.joins)}
    ends = sorted((entry for entry in log if entry.id not in followed), key=lambda entry: entry.id)
    for other in ends[1:]:
        ids, time = (ends[0].id, other.id), max(ends[0].time, other.time)
        entry = Decision(
            Action.MERGE, Status.UNREVIEWED, "", MERGER, ids[0], time=time, id=derived_id(*ids), joins=ids[1]
        )
        if decision := state([*log, entry]).decision:
            entry = replace(entry, status=decision.status, text=decision.text)
        log.append(entry)
        ends[0] = entry
    return log
