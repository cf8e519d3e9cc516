"""This module replaces a page's lines, carries people's work over to the new ones, and undoes such changes."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import chain, product

from athar.domain import LineRecord
from athar.domain.carry_work_to_new_lines import CarriedWork, shares
from athar.domain.layout_log_and_turns import LayoutEdit, Place, turned_page
from athar.domain.line_names import LineName
from athar.domain.reconcile_decision_log import claims, remark_key, with_claims, with_remarks, wordings
from athar.errors import ProjectError, StaleDecisionError
from athar.store import changes, merge_reads_and_writes, recognition_runs, records
from athar.store.database import Connection
from recognizer.messages import Message
from recognizer.model import Model
from recognizer.text import tidy


@dataclass(frozen=True)
class NextLine:
    """This is a line of the page after a change: either one that stays, or a new one with its reading."""

    record: LineRecord
    parents: tuple[str, ...] = ()
    """These are the ids of the lines that it replaces, in the order in which their texts are joined."""


def store_readings(connection: Connection, models: Iterable[Model], read: Sequence[LineRecord]) -> None:
    """Save the readings of these lines, each under a run of the model that made it."""
    for model in models:
        readings = {}
        for record in read:
            if record.reading and record.reading.model == model.name:
                readings[record.line.id] = record.reading
        if readings:
            changes.add_readings(connection, recognition_runs.run_for(connection, model), readings)


def _put_work(connection: Connection, record: LineRecord, work: CarriedWork) -> None:
    """Give the line this decision, these remarks and this draft. What it held before stays in its log."""
    line_id = record.line.id
    new_transcripts = [text for text in work.transcripts if text not in record.transcripts]
    changes.add_transcripts(connection, line_id, new_transcripts)
    changes.put_draft(connection, line_id, work.draft)
    log = with_remarks(line_id, record.log, work.remarks)
    wanted = [work.decision] if work.decision else []
    # The last entry gives the line its status, and marks all before it as not to be undone on this line.
    if len(log) > len(record.log) or wordings(wanted).keys() != wordings(claims(record)).keys():
        log = with_claims(line_id, log, wanted)
    for entry in log[len(record.log) :]:
        changes.append(connection, line_id, entry)


def carry_work_over(connection: Connection, heir: LineRecord, work: CarriedWork, parents: Iterable[str]) -> None:
    """Copy the decision, the draft and the remarks of the parents to a new line."""
    for parent in parents:
        changes.add_lineage(connection, heir.line.id, parent)
    _put_work(connection, heir, work)


def _refuse_loss(connection: Connection, record: LineRecord) -> None:
    """Raise if removing the line would lose decided text, typed text, markup or rival decisions."""
    decided_text = record.decision.text if record.decision else ""
    typed_text = (record.draft or "").strip()
    if decided_text or typed_text or record.marks(record.text) or record.rivals:
        raise ProjectError(
            Message(
                "Line {0} holds your work, which would be lost. Merge it with another line, or first remove its "
                "markup, clear its text and approve that.",
                LineName.of(record.line.name, number=records.line_number(connection, record.line.id)),
            )
        )


def _retire_others(connection: Connection, present: Iterable[LineRecord], staying: set[str]) -> None:
    """Take every line that is not staying off its page. Raise if one of them is in conflict."""
    for number, record in enumerate(present, 1):
        if record.line.id in staying:
            continue
        if record.rivals:
            name = LineName.of(record.line.name, number=number)
            raise ProjectError(Message("Line {0} is in conflict; decide it before its outline is changed.", name))
        changes.retire_line(connection, record.line.id)


def _log_edit(connection: Connection, page_id: str, edit: LayoutEdit, parents: dict[str, tuple[str, ...]]) -> None:
    """Log an edit with the page's lines as they now are, and turn the page if the edit does so.

    `parents` gives, for the id of each new line, the ids of the lines that it replaces.
    """
    stored = records.stored_pages(connection, page_id)[0]
    lines = records.page_lines(connection, page_id)
    later = tuple(Place.of(record, parents.get(record.line.id, ())) for record in lines)
    # A page that is turned while it has no lines is searched for lines again.
    searched = bool(later or edit.earlier or (stored.searched and not edit.turns))
    changes.put_page(connection, replace(stored, page=turned_page(stored.page, edit.turns), searched=searched))
    changes.add_layout_edit(connection, page_id, replace(edit, later=later))


def _inherited_work(item: NextLine, new: Sequence[NextLine], present: dict[str, LineRecord]) -> CarriedWork:
    """Return a new line's share of its parents' work, which is divided among all the lines that replace them."""
    if not item.parents:
        return CarriedWork()
    heirs = [other.record for other in new if other.parents == item.parents]
    parents_work = [CarriedWork.of(present[parent_id]) for parent_id in item.parents]
    return shares(parents_work, heirs)[heirs.index(item.record)]


def rearrange(
    connection: Connection,
    page_id: str,
    seen: Sequence[LineRecord],
    later: Sequence[NextLine],
    edit: LayoutEdit,
    model: Model,
) -> None:
    """Make `later` the page's lines, save the new lines' readings by `model`, and log the change as `edit`.

    This raises `StaleDecisionError` if the page's lines are no longer the ones in `seen`, and `ProjectError` if work
    would be lost.
    """
    present = {record.line.id: record for record in records.page_lines(connection, page_id)}
    if [record.line for record in present.values()] != [record.line for record in seen]:
        raise StaleDecisionError(
            Message("This page's lines were changed by another window or command; look at them again.")
        )
    staying = {item.record.line.id for item in later}
    replaced = set(chain.from_iterable(item.parents for item in later))
    for line_id in present.keys() - staying - replaced:
        _refuse_loss(connection, present[line_id])
    _retire_others(connection, present.values(), staying)
    new = [item for item in later if item.record.line.id not in present]
    for position, item in enumerate(later):
        line = item.record.line
        if line.id in present:
            changes.place_line(connection, line, position)
            continue
        work = _inherited_work(item, new, present)
        changes.add_line(connection, page_id, line, position, second_look=work.worked_on)
        carry_work_over(connection, LineRecord(line), work, item.parents)
    store_readings(connection, [model], [item.record for item in new])
    earlier = tuple(map(Place.of, present.values()))
    parents = {item.record.line.id: item.parents for item in new}
    _log_edit(connection, page_id, replace(edit, earlier=earlier), parents)


def restore_deleted_line(connection: Connection, line_id: str) -> None:
    """Put a deleted line back where it stood on its page."""
    line = records.retired_record(connection, line_id).line
    page_id = records.page_of_any(connection, line_id)
    lines = [record.line for record in records.page_lines(connection, page_id)]
    if any(other.name == line.name for other in lines):
        line = replace(line, name=line.id)
    lines.insert(merge_reads_and_writes.last_position(connection, line_id), line)
    changes.restore_line(connection, line, 0, second_look=True)
    for position, other in enumerate(lines):
        changes.place_line(connection, other, position)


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
    has_draft = any(heir.draft is not None for heir in heirs)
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
        _put_work(connection, parent, share)
        if needs_second_look:
            second_looks.add(parent.line.id)
    return second_looks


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
    earlier = {place.line_id for place in edit.earlier}
    heirs_of: dict[tuple[str, ...], list[LineRecord]] = defaultdict(list)
    for place in edit.later:
        if place.parents:
            heirs_of[place.parents].append(present[place.line_id])
        elif place.line_id not in earlier:
            _refuse_loss(connection, present[place.line_id])
    gone = {line_id: records.retired_record(connection, line_id) for line_id in earlier - present.keys()}
    _retire_others(connection, present.values(), earlier)
    second_looks = {line_id for line_id, record in (present | gone).items() if record.second_look}
    for parent_ids, heirs in heirs_of.items():
        second_looks -= set(parent_ids)
        second_looks |= _restore_work(connection, [gone[line_id] for line_id in parent_ids], heirs)
        for parent_id, heir in product(parent_ids, heirs):
            changes.add_lineage(connection, parent_id, heir.line.id)
    for position, place in enumerate(edit.earlier):
        record = present.get(place.line_id) or gone[place.line_id]
        line = replace(record.line, name=place.name, region=place.region, block=place.block)
        changes.restore_line(connection, line, position, second_look=line.id in second_looks)
    before_undoing = tuple(map(Place.of, present.values()))
    undoing = LayoutEdit("undo", reviewer, before_undoing, (), turns=-edit.turns, undoes=edit.id)
    _log_edit(connection, page_id, undoing, parents={})
    return True
