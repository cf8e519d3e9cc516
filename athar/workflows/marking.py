"""Adding, changing and removing markup. Each is logged on every line that it touches, and undone as one."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace

from athar.domain import Action, LineRecord, Region, new_id, storable
from athar.domain.markup import NEEDS_VALUE, POINTS, REMARKS, Kind, Mark
from athar.domain.text_spans import followed
from athar.errors import InputError
from athar.store import changes, records
from athar.store.database import Connection
from athar.workflows.project import Project
from athar.workflows.review import Review
from recognizer.messages import Message


@dataclass(frozen=True)
class Selected:
    """A stretch or a point in the working text of a line as the caller saw it."""

    record: LineRecord
    start: int
    end: int


def _trimmed(part: Selected) -> Selected:
    """Without spaces at its ends, and never between a letter and its vowels."""
    text, start, end = part.record.working_text, part.start, part.end
    if not 0 <= start <= end <= len(text):
        raise InputError(Message("The selection lies outside the line's text."))
    while start < end and text[start].isspace():
        start += 1
    while start < end and text[end - 1].isspace():
        end -= 1
    while 0 < start < len(text) and unicodedata.combining(text[start]):
        start += 1
    while 0 < end < len(text) and unicodedata.combining(text[end]):
        end += 1
    return Selected(part.record, start, max(start, end))


def checked(kind: Kind, value: str, detail: str) -> tuple[str, str]:
    value, detail = storable(value), storable(detail)
    if kind in NEEDS_VALUE and not value:
        raise InputError(Message("This kind of mark needs your own words."))
    return value, detail


def pieces(kind: Kind, parts: Sequence[Selected], value: str = "", detail: str = "") -> list[tuple[LineRecord, Mark]]:
    """A new mark's piece for each line. A point stands at the selection's end, and a paragraph at its start."""
    (value, detail), mark_id, parts = checked(kind, value, detail), new_id(), list(map(_trimmed, parts))
    worded = [part for part in parts if part.start < part.end]
    if not parts or kind in (Kind.ANCHOR, Kind.ANCHORED) or not (worded or kind in POINTS | REMARKS):
        raise InputError(Message("Select the words to mark first."))
    if kind is Kind.VARIANT and not (detail and (value or worded)):
        raise InputError(
            Message("A variant needs its witness, and either words of this manuscript or the other's reading.")
        )
    if kind is Kind.PARAGRAPH:
        worded = [replace(first := (worded or parts)[0], end=first.start)]
    elif kind in POINTS or not worded:
        worded = [replace(last := (worded or parts)[-1], start=last.end)]
    return [(p.record, Mark(kind, mark_id, p.record.working_text, p.start, p.end, value, detail)) for p in worded]


def stretch_between(project: Project, one: Selected, other: Selected) -> list[Selected]:
    """From one place to another on any page, through the lines of the same kind of region."""
    if not all(pages := {project.page_of(part.record.line.id) for part in (one, other)}):
        raise InputError(Message("The line where the selection began has been replaced; begin it again."))
    every = project.pages()
    numbers = [number for number, page in enumerate(every) if page.id in pages]
    lines = [r for page in every[numbers[0] : numbers[-1] + 1] if not page.aside for r in project.record(page).lines]
    places = {record.line.id: number for number, record in enumerate(lines)}
    if not places.keys() >= {one.record.line.id, other.record.line.id}:
        raise InputError(Message("A selection cannot reach into a page that is set aside."))
    point = followed(one.record.working_text, (one.start, one.start), lines[places[one.record.line.id]].working_text)[0]
    first, last = sorted([(places[one.record.line.id], point), (places[other.record.line.id], other.end)])
    return [
        Selected(record, first[1] * (number == first[0]), last[1] if number == last[0] else len(record.working_text))
        for number, record in enumerate(lines[first[0] : last[0] + 1], first[0])
        if record.line.region is one.record.line.region
    ]


class Marking:
    """Like `Review`, it raises `StaleDecisionError` and changes nothing if a line's log has grown meanwhile."""

    def __init__(self, review: Review) -> None:
        self._review, self._database = review, review.project.database

    def _log(self, connection: Connection, steps: Sequence[tuple[LineRecord, Action, Mark]]) -> None:
        batch, heads = new_id(), dict[str, str | None]()
        for seen, action, mark in steps:
            if seen.line.id not in heads:
                records.line_record(connection, seen.line.id)
            entry = self._review.remark(seen, action)
            entry = replace(entry, mark=mark, batch=batch, follows=heads.get(seen.line.id, seen.head))
            changes.append(connection, seen.line.id, entry)
            heads[seen.line.id] = entry.id

    def add_all(self, marks: Sequence[tuple[LineRecord, Mark]]) -> None:
        with self._database.writing() as connection:
            self._log(connection, [(record, Action.MARK, mark) for record, mark in marks])

    def add(self, kind: Kind, parts: Sequence[Selected], value: str = "", detail: str = "") -> str:
        """Gives the mark's id."""
        self.add_all(marks := pieces(kind, parts, value, detail))
        return marks[0][1].id

    def anchor(self, place: Selected, lines: Sequence[LineRecord]) -> str:
        """Have marginal lines read at a point in the running text."""
        if place.record.line.region is not Region.BODY or {r.line.region for r in lines} & {Region.BODY} or not lines:
            raise InputError(Message("Put the cursor in the running text, and choose lines that lie outside it."))
        end, mark_id = _trimmed(place).end, new_id()
        with self._database.writing() as connection:
            steps = [
                (r, Action.UNMARK, m) for r in lines for m in r.marks_with_repeats(r.text) if m.kind is Kind.ANCHORED
            ]
            steps.append((place.record, Action.MARK, Mark(Kind.ANCHOR, mark_id, place.record.working_text, end, end)))
            self._log(connection, steps + [(r, Action.MARK, Mark(Kind.ANCHORED, mark_id, "", 0, 0)) for r in lines])
        return mark_id

    def _found(self, connection: Connection, seen: LineRecord, mark_id: str) -> list[tuple[LineRecord, Mark]]:
        others = records.lines_with_mark(connection, mark_id) - {seen.line.id}
        lines = [seen, *(records.line_record(connection, line_id) for line_id in sorted(others))]
        return [
            (record, mark)
            for record in lines
            for mark in record.marks_with_repeats(record.working_text)
            if mark.id == mark_id
        ]

    def _with_repeats(self, connection: Connection, seen: LineRecord, mark_id: str) -> list[tuple[LineRecord, Mark]]:
        """Return the pieces of a mark, and those of each mark that is identical to it on every line."""
        own = self._found(connection, seen, mark_id)
        contents = {(record.line.id, mark.content) for record, mark in own}
        found = list(own)
        for other in seen.marks_with_repeats(seen.working_text):
            if other.id != mark_id and (seen.line.id, other.content) in contents:
                repeat = self._found(connection, seen, other.id)
                if {(record.line.id, mark.content) for record, mark in repeat} == contents:
                    found += repeat
        return found

    def remove(self, seen: LineRecord, mark_id: str) -> None:
        """From this line and from any other that it reaches."""
        with self._database.writing() as connection:
            found = self._with_repeats(connection, seen, mark_id)
            self._log(connection, [(record, Action.UNMARK, mark) for record, mark in found])

    def change(self, seen: LineRecord, mark_id: str, value: str, detail: str) -> None:
        with self._database.writing() as connection:
            changed = new_id()
            steps = [(record, Action.UNMARK, mark) for record, mark in self._with_repeats(connection, seen, mark_id)]
            for record, mark in self._found(connection, seen, mark_id):
                value, detail = checked(mark.kind, value, detail)
                new = replace(mark, id=changed, value=value, detail=detail)
                steps.append((record, Action.MARK, new))
            self._log(connection, steps)
