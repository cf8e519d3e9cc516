"""Putting new lines in the place of old ones, so that what people did passes on and the change can be undone."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from athar.domain import Action, Decision, LineRecord, Status, new_id
from athar.domain.heritage import Heritage, shares
from athar.domain.layout import LayoutEdit, Place, turned_page, work_mark
from athar.errors import ProjectError, StaleDecisionError
from athar.store import changes, records
from athar.store.database import Connection
from recognizer.model import Model


@dataclass(frozen=True)
class Successor:
    """A line of the page after a change: one that stays, or a new one with its reading."""

    record: LineRecord
    parents: tuple[str, ...] = ()
    """The ids of the lines that it replaces, in the order in which their texts join."""


def store_readings(connection: Connection, models: Iterable[Model], read: Sequence[LineRecord]) -> None:
    for model in models:
        if readings := {r.line.id: r.reading for r in read if r.reading and r.reading.model == model.name}:
            run = records.run_of(connection, model.digest) or changes.add_run(connection, model)
            changes.add_readings(connection, run, readings)


def bequeath(connection: Connection, heir: LineRecord, heritage: Heritage, parents: Iterable[str]) -> None:
    """The heritage becomes the line's state. If the line has a past of its own, that stays in its log."""
    line_id, head = heir.line.id, heir.head
    for parent in parents:
        changes.add_lineage(connection, line_id, parent)
    changes.add_transcripts(connection, line_id, [t for t in heritage.transcripts if t not in heir.transcripts])
    changes.put_draft(connection, line_id, heritage.draft)
    withdrawn = [
        Decision(Action.UNDO, Status.UNREVIEWED, "", entry.reviewer, None, undoes=entry.id)
        for entry in Heritage.of(heir).remarks
    ]
    entries = [*withdrawn, *(replace(entry, status=Status.UNREVIEWED, text="") for entry in heritage.remarks)]
    # The last entry gives the line its status, and marks all before it as not to be undone on this line.
    if last := heritage.decision or (entries[-1] if entries else heir.decision):
        last = last if heritage.decision else replace(last, status=Status.UNREVIEWED, text="")
        entries.append(replace(last, action=Action.INHERIT, proposal=None, mark=None, undoes=None))
    for entry in entries:
        changes.append(
            connection, line_id, added := replace(entry, follows=head, draft=None, batch=None, joins=None, id=new_id())
        )
        head = added.id


def _refuse_loss(record: LineRecord) -> None:
    if (
        (record.decision and record.decision.text)
        or (record.draft or "").strip()
        or record.marks(record.text)
        or record.rivals
    ):
        raise ProjectError(
            f"Line {record.line.name} holds your work, which would be lost. Merge it with another line,"
            " or first remove its markup, clear its text and approve that."
        )


def _clear(connection: Connection, present: Sequence[LineRecord], staying: set[str]) -> None:
    for record in present:
        if record.line.id not in staying and record.rivals:
            raise ProjectError(f"Line {record.line.name} is in conflict; decide it before its outline is changed.")
        if record.line.id not in staying:
            changes.retire_line(connection, record.line.id)


def _log(
    connection: Connection, page_id: str, edit: LayoutEdit, parents: dict[str, tuple[str, ...]] | None = None
) -> None:
    stored = records.stored_pages(connection, page_id)[0]
    later = tuple(Place.of(r, (parents or {}).get(r.line.id, ())) for r in records.page_lines(connection, page_id))
    searched = bool(later or edit.earlier or (stored.searched and not edit.turns))
    changes.put_page(connection, replace(stored, page=turned_page(stored.page, edit.turns), searched=searched))
    changes.add_layout_edit(connection, page_id, replace(edit, later=later))


def rearrange(
    connection: Connection,
    page_id: str,
    seen: Sequence[LineRecord],
    later: Sequence[Successor],
    edit: LayoutEdit,
    model: Model,
) -> None:
    """Make `later` the page's lines, provided that those are still the ones `seen`."""
    present = {record.line.id: record for record in records.page_lines(connection, page_id)}
    if [record.line for record in present.values()] != [record.line for record in seen]:
        raise StaleDecisionError("This page's lines were changed by another window or command; look at them again.")
    staying = {item.record.line.id for item in later}
    for line_id in present.keys() - staying - {parent for item in later for parent in item.parents}:
        _refuse_loss(present[line_id])
    _clear(connection, list(present.values()), staying)
    new = [item for item in later if item.record.line.id not in present]
    for position, item in enumerate(later):
        line = item.record.line
        if line.id in present:
            changes.place_line(connection, line, position)
            continue
        heirs = [other.record for other in new if other.parents == item.parents]
        parents = [present[parent] for parent in item.parents]
        heritage = shares(list(map(Heritage.of, parents)), heirs)[heirs.index(item.record)] if parents else Heritage()
        changes.add_line(connection, page_id, line, position, second_look=heritage.worked_on)
        bequeath(connection, LineRecord(line), heritage, item.parents)
    store_readings(connection, [model], [item.record for item in new])
    earlier = tuple(map(Place.of, present.values()))
    _log(connection, page_id, replace(edit, earlier=earlier), {item.record.line.id: item.parents for item in new})


def revive(connection: Connection, line_id: str) -> None:
    """Put a deleted line back, last on its page."""
    line, page_id = records.retired_record(connection, line_id).line, records.page_of_any(connection, line_id)
    present = records.page_lines(connection, page_id)
    name = line.id if any(record.line.name == line.name for record in present) else line.name
    changes.restore_line(connection, replace(line, name=name), len(present), second_look=True)


def undo_layout(connection: Connection, page_id: str, reviewer: str) -> bool:
    """Bring back the lines from before the page's last change, with any work done since. False if there was none."""
    if (edit := records.last_layout_edit(connection, page_id)) is None:
        return False
    present = {record.line.id: record for record in records.page_lines(connection, page_id)}
    if present.keys() != {place.line_id for place in edit.later}:
        raise ProjectError("The last change of layout cannot be undone, because other lines have come in since.")
    earlier = {place.line_id for place in edit.earlier}
    for place in edit.later:
        if place.line_id not in earlier and not place.parents:
            _refuse_loss(present[place.line_id])
    gone = {line_id: records.retired_record(connection, line_id) for line_id in earlier - present.keys()}
    _clear(connection, list(present.values()), earlier)
    for position, place in enumerate(edit.earlier):
        record = present.get(place.line_id) or gone[place.line_id]
        line = replace(record.line, name=place.name, region=place.region, block=place.block)
        heirs = [heir for heir in edit.later if line.id in heir.parents]
        second_look = record.second_look
        marks = [(work_mark(present[heir.line_id]).split(), heir.work.split()) for heir in heirs]
        if any(now != then for now, then in marks):
            family, worked = heirs[0].parents, [present[heir.line_id] for heir in heirs]
            heritage = shares(list(map(Heritage.of, worked)), [gone[line_id] for line_id in family])[
                family.index(line.id)
            ]
            if all(now[0] == then[0] for now, then in marks):
                # No one has decided anything since, so the line's own decision, or its lack of one, still holds.
                draft = record.as_draft(heritage.text) if any(heir.draft is not None for heir in worked) else None
                heritage = replace(heritage, decision=record.decision, draft=draft)
            else:
                second_look = heritage.worked_on
            if heritage.remarks or replace(heritage, draft=record.draft, visual="") != replace(
                Heritage.of(record), visual=""
            ):
                bequeath(connection, record, heritage, [])
            changes.put_draft(connection, line.id, heritage.draft)
        changes.restore_line(connection, line, position, second_look=second_look)
        for heir in heirs:
            changes.add_lineage(connection, line.id, heir.line_id)
    undoing = LayoutEdit("undo", reviewer, tuple(map(Place.of, present.values())), (), -edit.turns, edit.id)
    _log(connection, page_id, undoing)
    return True
