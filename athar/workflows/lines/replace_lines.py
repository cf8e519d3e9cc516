"""This module replaces a page's lines, and carries people's work over to the new ones."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import chain

from athar.domain import LineRecord
from athar.domain.carry_work_to_new_lines import CarriedWork, shares
from athar.domain.layout_log_and_turns import LayoutEdit, Place, turned_page
from athar.domain.line_names import LineName
from athar.domain.reconcile_decision_log import claims, with_claims, with_remarks, wordings
from athar.errors import ProjectError, StaleDecisionError
from athar.store import changes, merge_reads_and_writes, page_outlines, recognition_runs, records
from athar.store.database import Connection
from recognizer.messages import Message
from recognizer.model import Model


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


def put_work(connection: Connection, record: LineRecord, work: CarriedWork) -> None:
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
    put_work(connection, heir, work)


def refuse_loss(connection: Connection, record: LineRecord) -> None:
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


def retire_others(connection: Connection, present: Iterable[LineRecord], staying: set[str]) -> None:
    """Take every line that is not staying off its page. Raise if one of them is in conflict."""
    for number, record in enumerate(present, 1):
        if record.line.id in staying:
            continue
        if record.rivals:
            name = LineName.of(record.line.name, number=number)
            raise ProjectError(Message("Line {0} is in conflict; decide it before its outline is changed.", name))
        changes.retire_line(connection, record.line.id)


def log_edit(connection: Connection, page_id: str, edit: LayoutEdit) -> None:
    """Log an edit whose lines are in place. Give the page the edit's later outlines, and turn it if the edit does."""
    stored = records.stored_pages(connection, page_id)[0]
    # A page that is turned while it has no lines is searched for lines again.
    searched = bool(edit.later or edit.earlier or (stored.searched and not edit.turns))
    changes.put_page(connection, replace(stored, page=turned_page(stored.page, edit.turns), searched=searched))
    earlier_outlines = page_outlines.outlines_of(connection, page_id)
    page_outlines.put_outlines(connection, page_id, edit.later_outlines)
    changes.add_layout_edit(connection, page_id, replace(edit, earlier_outlines=earlier_outlines))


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
    model: Model | None,
) -> None:
    """Make `later` the page's lines, save the new lines' readings by `model`, and log the change as `edit`.

    This raises `StaleDecisionError` if the page's lines are no longer the ones in `seen`, or its outlines no longer the
    edit's earlier ones. It raises `ProjectError` if work would be lost.
    """
    present = {record.line.id: record for record in records.page_lines(connection, page_id)}
    has_same_lines = [record.line for record in present.values()] == [record.line for record in seen]
    if not has_same_lines or page_outlines.outlines_of(connection, page_id) != edit.earlier_outlines:
        raise StaleDecisionError(
            Message("This page's lines were changed by another window or command; look at them again.")
        )
    staying = {item.record.line.id for item in later}
    replaced = set(chain.from_iterable(item.parents for item in later))
    for line_id in present.keys() - staying - replaced:
        refuse_loss(connection, present[line_id])
    retire_others(connection, present.values(), staying)
    new = [item for item in later if item.record.line.id not in present]
    kept = {position: item.record.line for position, item in enumerate(later) if item.record.line.id in present}
    changes.place_lines(connection, kept)
    for position, item in enumerate(later):
        if position in kept:
            continue
        line = item.record.line
        work = _inherited_work(item, new, present)
        changes.add_line(connection, page_id, line, position, second_look=work.worked_on)
        carry_work_over(connection, LineRecord(line), work, item.parents)
    store_readings(connection, [model] if model else [], [item.record for item in new])
    earlier = tuple(map(Place.of, present.values()))
    places = tuple(Place.of(item.record, item.parents) for item in later)
    log_edit(connection, page_id, replace(edit, earlier=earlier, later=places))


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
