"""Bringing one page up to date with an imported file, without losing or overriding anyone's work."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import count

from athar.domain import Action, Decision, Line, LineRecord, Page, Status, Transcript, now
from athar.domain.carried_work import CarriedWork
from athar.store import changes, records
from athar.store.database import Connection
from athar.workflows.lines.replace_lines import carry_work_over
from recognizer.geometry import overlap, same_ink

_SAME_INK = 0.5


def _counterparts(incoming: Sequence[Line], present: Sequence[LineRecord]) -> dict[str, LineRecord]:
    """By the incoming line's id. The ink decides before the id does, since other programs renumber lines."""
    by_name = {record.line.name: record for record in present}
    found = {
        line.name: old for line in incoming if (old := by_name.get(line.name)) and old.line.polygon == line.polygon
    }
    free = {name: record for name, record in by_name.items() if name not in found}
    shares = [
        (share + (line.name == name), line.name, name)
        for line in incoming
        if line.name not in found
        for name, old in free.items()
        if (share := overlap(line.polygon, old.line.polygon)) >= _SAME_INK
    ]
    by_id_alone = [
        (0.0, line.name, line.name) for line in incoming if line.name in free and not free[line.name].line.found
    ]
    for _, new, name in (*sorted(shares, reverse=True), *by_id_alone):
        if new not in found and name in free:
            found[new] = free.pop(name)
    return found


class PageUpdate:
    """One page's transaction."""

    def __init__(self, connection: Connection, page: Page, approver: str | None) -> None:
        self._connection, self._page, self._approver = connection, page, approver
        self.counts: Counter[str] = Counter()
        self.warnings: list[str] = []

    def _succeed(self, old: LineRecord, line: Line, position: int) -> LineRecord:
        """A new line in place of `old`, with its texts, decision and draft but not its readings."""
        work = CarriedWork.of(old)
        changes.retire_line(self._connection, old.line.id)
        changes.add_line(self._connection, self._page.id, line, position, second_look=work.worked_on)
        carry_work_over(self._connection, LineRecord(line), work, [old.line.id])
        if work.worked_on:
            self.warnings.append(f"line {line.name} has a new outline; its text is kept and needs a second look")
        return records.line_record(self._connection, line.id)

    def _place(self, line: Line, old: LineRecord | None, position: int) -> LineRecord:
        if old is None:
            changes.add_line(self._connection, self._page.id, line, position)
            self.counts["new_lines"] += 1
            return LineRecord(line)
        if line.polygon and not old.rivals and (line.polygon, line.baseline) != (old.line.polygon, old.line.baseline):
            return self._succeed(old, line, position)
        changes.place_line(self._connection, replace(line, id=old.line.id), position)
        return replace(old, line=replace(old.line, name=line.name))

    def _add_texts(self, record: LineRecord, texts: tuple[Transcript, ...]) -> None:
        *earlier, main = texts
        # A project's own export, coming back, brings nothing new.
        own = {record.reading and record.reading.visual, record.decision and record.decision.text}
        known = own | {transcript.text for transcript in record.transcripts}
        new = [transcript for transcript in earlier if transcript.text not in known]
        latest = [(t.text, t.by_machine, t.status) for t in (*record.transcripts, *new)][-1:]
        other_status = main.status not in (Status.UNREVIEWED, record.status)
        echo = main.text in own and (main.by_machine or main.reviewer) and not other_status
        if latest != [(main.text, main.by_machine, main.status)] and not echo:
            new.append(main)
        changes.add_transcripts(self._connection, record.line.id, new)
        self.counts["new_texts"] += len(new)
        if record.decision:
            if not main.by_machine and (main.text != record.text or other_status):
                self.counts["conflicts"] += 1
                self.warnings.append(
                    f"line {record.line.name} stays {record.status}, “{record.text}”; the file has “{main.text}”"
                    + f" as {main.status}" * other_status
                )
        elif record.rivals:
            self.warnings.append(f"line {record.line.name} stays in conflict; the file has “{main.text}”")
        elif self._approver and main.by_machine:
            self.counts["by_machine"] += 1
        elif self._approver:
            status = Status.APPROVED if main.status is Status.UNREVIEWED else main.status
            reviewer, time = main.reviewer or self._approver, main.time or now()
            entry = Decision(Action.IMPORT, status, main.text, reviewer, record.head, time=time)
            changes.append(self._connection, record.line.id, entry)
            self.counts["decided"] += 1

    def _merge_into_edited(self, incoming: Sequence[LineRecord], present: Sequence[LineRecord]) -> None:
        """The scholar's layout stays. Text for an outline that it no longer has becomes evidence and no more."""
        retired = {record.line.polygon: record for record in records.retired_lines(self._connection, self._page.id)}
        order, place = [record.line for record in present], 0
        for item in incoming:
            polygon, name = item.line.polygon, item.line.name
            same = next((r for r in present if r.line.polygon == polygon and (polygon or r.line.name == name)), None)
            under = [r for r in present if same_ink(polygon, r.line.polygon)]
            record = same or max(under, key=lambda r: overlap(polygon, r.line.polygon), default=None)
            if record is None and polygon not in retired:
                line = (
                    replace(item.line, name=item.line.id) if any(other.name == name for other in order) else item.line
                )
                order.insert(place, line)
                record = same = self._place(line, None, place)
            place = order.index(record.line) + 1 if record else place
            if same and item.transcripts:
                self._add_texts(same, item.transcripts)
            elif item.transcripts:
                knowing = [*under, *filter(None, [retired.get(polygon)])]
                known = {
                    t
                    for r in knowing
                    for t in (r.text, r.reading and r.reading.visual, *(t.text for t in r.transcripts))
                }
                if (main := item.transcripts[-1]).text not in known:
                    if record:
                        changes.add_transcripts(self._connection, record.line.id, [main])
                        self.counts["new_texts"] += 1
                    fate = f"is evidence beside line {record.line.name}" if record else f"is left out: “{main.text}”"
                    self.warnings.append(f"line {name} is not as you have edited the page, so its text {fate}")
        for position, line in enumerate(order):
            changes.place_line(self._connection, line, position)
        self.warnings.append("you have edited this page's lines, so their outlines, regions and order stay as they are")

    def merge(self, incoming: tuple[LineRecord, ...]) -> None:
        present = records.page_lines(self._connection, self._page.id)
        if records.is_edited(self._connection, self._page.id):
            self._merge_into_edited(incoming, present)
        else:
            self._merge_layout(incoming, present)
        if machine := self.counts.pop("by_machine", 0):
            self.warnings.append(f"the file marks {machine} of its texts as a machine's, so they are not approved")

    def _merge_layout(self, incoming: Sequence[LineRecord], present: Sequence[LineRecord]) -> None:
        counterparts = _counterparts([item.line for item in incoming], present)
        kept = {old.line.id for old in counterparts.values()}
        # The file's layout takes the place of what Athar found, wherever no one has worked on that.
        spare = [r for r in present if r.line.found and r.line.id not in kept and CarriedWork.of(r).is_empty]
        for record in spare:
            changes.retire_line(self._connection, record.line.id)
        present = tuple(record for record in present if record not in spare)
        new_names = {old.line.id: name for name, old in counterparts.items()}
        named = {item.line.name for item in incoming}
        taken = named | {record.line.name for record in present}
        # A line that the file lacks stays behind the line that it followed.
        following: dict[str | None, list[Line]] = defaultdict(list)
        last = None
        for line in (record.line for record in present):
            if new_names.get(line.id) != line.name:
                # Its id may be passing to another line, so it goes by a unique one meanwhile.
                changes.place_line(self._connection, replace(line, name=line.id), 0)
            if line.id in new_names:
                last = new_names[line.id]
                continue
            spare_names = (name for number in count(2) if (name := f"{line.name}_{number}") not in taken)
            following[last].append(replace(line, name=next(spare_names)) if line.name in named else line)
            self.warnings.append(f"line {following[last][-1].name} is not in the file, and stays in the project")
        positions = count()
        for item in (None, *incoming):
            if item:
                record = self._place(item.line, counterparts.get(item.line.name), next(positions))
                if item.transcripts:
                    self._add_texts(record, item.transcripts)
            for line in following[item.line.name if item else None]:
                changes.place_line(self._connection, line, next(positions))
