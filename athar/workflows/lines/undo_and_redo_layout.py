"""This module undoes a change of layout, or makes it again, and keeps the work that was done meanwhile."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import chain, product

from athar.domain import LineRecord
from athar.domain.carry_work_to_new_lines import CarriedWork, shares
from athar.domain.layout_log_and_turns import LayoutEdit, Place, turned_outlines
from athar.domain.reconcile_decision_log import remark_key
from athar.domain.regions.stored_outlines import Outlines, with_changes
from athar.errors import ProjectError
from athar.store import changes, page_outlines, records
from athar.store.database import Connection
from athar.workflows.lines.replace_lines import log_edit, put_work, refuse_loss, retire_others
from recognizer.messages import Message
from recognizer.text import tidy

LineIds = tuple[str, ...]


def _signed_wording(work: CarriedWork) -> object:
    """Return a value that is equal for two decisions only if they say the same, with the same reviewer and time."""
    decision = work.decision
    if decision is None:
        return None
    return decision.status, decision.text, decision.reviewer, decision.time


def _latest_transcript(work: CarriedWork) -> str | None:
    return work.transcripts[-1].text if work.transcripts else None


def _restore_work(connection: Connection, parents: Sequence[LineRecord], heirs: Sequence[LineRecord]) -> set[str]:
    """Give the parents what their heirs now hold, and return the ids of those that need a second look.

    A parent keeps its own decision, or its lack of one, if the heirs' decisions still say the same.
    """
    before = CarriedWork.joined([CarriedWork.of(parent) for parent in parents])
    after = CarriedWork.joined([CarriedWork.of(heir) for heir in heirs])
    is_decided_anew = _signed_wording(before) != _signed_wording(after) or any(parent.rivals for parent in parents)
    has_draft = after.draft is not None or any(heir.draft is not None for heir in heirs)
    has_same_draft = has_draft and tidy(before.text) == tidy(after.text)
    has_same_remarks = set(map(remark_key, before.remarks)) == set(map(remark_key, after.remarks))
    has_same_transcript = _latest_transcript(before) == _latest_transcript(after)
    taken = shares([CarriedWork.of(heir) for heir in heirs], parents)
    second_looks = set()
    for parent, share in zip(parents, taken, strict=True):
        if is_decided_anew:
            needs_second_look = share.worked_on
        else:
            needs_second_look = parent.second_look
            draft = parent.as_draft(share.text) if has_draft else None
            share = replace(share, decision=parent.decision, draft=parent.draft if has_same_draft else draft)
        if has_same_remarks:
            share = replace(share, remarks=parent.remarks)
        if has_same_transcript:
            share = replace(share, transcripts=())
        put_work(connection, parent, share)
        if needs_second_look:
            second_looks.add(parent.line.id)
    return second_looks


def _heirs_by_parents(edit: LayoutEdit) -> dict[LineIds, LineIds]:
    """Return the ids of the lines that the edit made, by the ids of the lines that they replaced."""
    heirs: dict[LineIds, LineIds] = defaultdict(tuple)
    for place in edit.later:
        if place.parents:
            heirs[place.parents] += (place.line_id,)
    return heirs


def _bring_back(
    connection: Connection, present: Mapping[str, LineRecord], places: Sequence[Place], sources: dict[LineIds, LineIds]
) -> None:
    """Make the lines of `places` the page's lines again.

    `sources` gives, for the ids of lines that come back, the ids of the present lines whose work they take over.
    """
    wanted = {place.line_id for place in places}
    for line_id in present.keys() - wanted - set(chain.from_iterable(sources.values())):
        refuse_loss(connection, present[line_id])
    gone = {line_id: records.retired_record(connection, line_id) for line_id in wanted - present.keys()}
    retire_others(connection, present.values(), wanted)
    known = {**present, **gone}
    second_looks = {line_id for line_id, record in known.items() if record.second_look}
    for returning_ids, leaving_ids in sources.items():
        returning = [gone[line_id] for line_id in returning_ids]
        leaving = [present[line_id] for line_id in leaving_ids]
        second_looks -= set(returning_ids)
        second_looks |= _restore_work(connection, returning, leaving)
        for returning_id, leaving_id in product(returning_ids, leaving_ids):
            changes.add_lineage(connection, returning_id, leaving_id)
    staying = {}
    for position, place in enumerate(places):
        line = replace(known[place.line_id].line, name=place.name, region=place.region, block=place.block)
        if line.id in gone:
            changes.restore_line(connection, line, position, second_look=line.id in second_looks)
        else:
            staying[position] = line
    changes.place_lines(connection, staying)


def _outlines_after(connection: Connection, page_id: str, old: Outlines, new: Outlines, turns: int) -> Outlines:
    """Return the page's outlines after a change from `old` to `new`. Any that have come in since are kept."""
    present = page_outlines.outlines_of(connection, page_id)
    if turns and present != old:
        return turned_outlines(present, records.stored_pages(connection, page_id)[0].page, turns)
    return with_changes(present, old, new)


def undo_layout(connection: Connection, page_id: str, reviewer: str) -> bool:
    """Undo the page's last change of layout, and say whether there was one.

    The earlier lines come back, and take over any work that was done on their replacements since.
    """
    edit = records.last_layout_edit(connection, page_id)
    if edit is None:
        return False
    present = {record.line.id: record for record in records.page_lines(connection, page_id)}
    if present.keys() != {place.line_id for place in edit.later}:
        raise ProjectError(
            Message("The last change of layout cannot be undone, because other lines have come in since.")
        )
    _bring_back(connection, present, edit.earlier, _heirs_by_parents(edit))
    outlines = _outlines_after(connection, page_id, edit.later_outlines, edit.earlier_outlines, -edit.turns)
    before = tuple(map(Place.of, present.values()))
    after = tuple(replace(place, parents=()) for place in edit.earlier)
    undoing = LayoutEdit("undo", reviewer, before, after, -edit.turns, undoes=edit.id, later_outlines=outlines)
    log_edit(connection, page_id, undoing)
    return True


def redo_layout(connection: Connection, page_id: str, reviewer: str) -> bool:
    """Make the page's last undone change of layout again, and say whether there was one."""
    edit = records.last_undone_layout_edit(connection, page_id)
    if edit is None:
        return False
    present = {record.line.id: record for record in records.page_lines(connection, page_id)}
    if present.keys() != {place.line_id for place in edit.earlier}:
        raise ProjectError(Message("That change of layout cannot be redone, because other lines have come in since."))
    parents_by_heirs = {heirs: parents for parents, heirs in _heirs_by_parents(edit).items()}
    _bring_back(connection, present, edit.later, parents_by_heirs)
    outlines = _outlines_after(connection, page_id, edit.earlier_outlines, edit.later_outlines, edit.turns)
    before = tuple(map(Place.of, present.values()))
    redoing = LayoutEdit(edit.kind, reviewer, before, edit.later, edit.turns, redoes=edit.id, later_outlines=outlines)
    log_edit(connection, page_id, redoing)
    return True
