"""All of a project's lines and logs at once, and adding what another copy has."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass

from sqlalchemy import Connection, bindparam, insert, select, update

from athar.domain import Decision, Line, Transcript
from athar.domain.layout import LayoutEdit
from athar.store.records import StoredPage, build, stored_pages
from athar.store.tables import decisions, layout_edits, lineage, lines, readings, runs, transcripts

_AT_ONCE = 500


@dataclass(frozen=True)
class HeldLine:
    line: Line
    page_id: str
    retired: bool
    second_look: bool
    reading: int | None


@dataclass(frozen=True)
class Holdings:
    pages: dict[str, StoredPage]
    lines: dict[str, HeldLine]
    """In reading order on each page."""
    logs: dict[str, list[Decision]]
    transcripts: dict[str, list[Transcript]]
    lineage: list[tuple[str, str]]
    edits: dict[str, list[LayoutEdit]]


def holdings(connection: Connection) -> Holdings:
    logs, texts, edits = defaultdict(list), defaultdict(list), defaultdict(list)
    for row in connection.execute(select(decisions).order_by(decisions.c.number)):
        logs[row.line_id].append(build(Decision, row))
    for row in connection.execute(select(transcripts).order_by(transcripts.c.number)):
        texts[row.line_id].append(build(Transcript, row))
    for row in connection.execute(select(layout_edits).order_by(layout_edits.c.number)):
        edits[row.page_id].append(build(LayoutEdit, row))
    rows = connection.execute(select(lines).order_by(lines.c.position))
    held = {r.id: HeldLine(build(Line, r), r.page_id, r.retired, r.second_look, r.reading) for r in rows}
    links = [(row.line_id, row.parent_id) for row in connection.execute(select(lineage).order_by(lineage.c.number))]
    return Holdings({stored.page.id: stored for stored in stored_pages(connection)}, held, logs, texts, links, edits)


def add_retired(connection: Connection, new: Iterable[HeldLine]) -> None:
    if rows := [vars(held.line) | {"page_id": held.page_id, "position": 0, "retired": True} for held in new]:
        connection.execute(insert(lines), rows)


def add_entries(connection: Connection, by_line: Mapping[str, Sequence[Decision]]) -> None:
    """As they are, whichever entries they follow."""
    if rows := [vars(entry) | {"line_id": line_id} for line_id, entries in by_line.items() for entry in entries]:
        connection.execute(insert(decisions), rows)


def copy_readings(source: Connection, target: Connection, numbers: Sequence[int]) -> None:
    known = {run.digest: run.number for run in target.execute(select(runs))}
    theirs = {run.number: run._asdict() for run in source.execute(select(runs))}
    for start in range(0, len(numbers), _AT_ONCE):
        rows = source.execute(select(readings).where(readings.c.number.in_(numbers[start : start + _AT_ONCE]))).all()
        for run in (theirs[row.run] for row in rows):
            if run["digest"] not in known:
                known[run["digest"]] = target.execute(insert(runs), run | {"number": None}).lastrowid
        target.execute(
            insert(readings), [r._asdict() | {"number": None, "run": known[theirs[r.run]["digest"]]} for r in rows]
        )


def lay_out(connection: Connection, page_id: str, current: Sequence[Line]) -> None:
    """Make these the page's lines, and retire the rest."""
    connection.execute(update(lines).where(lines.c.page_id == page_id), {"retired": True})
    rows = [
        {
            "line": line.id,
            "name": line.name,
            "region": line.region,
            "block": line.block,
            "position": n,
            "retired": False,
        }
        for n, line in enumerate(current)
    ]
    if rows:
        connection.execute(update(lines).where(lines.c.id == bindparam("line")), rows)


def set_second_look(connection: Connection, line_ids: Collection[str], value: bool) -> None:
    if line_ids:
        rows = [{"line": line_id, "second_look": value} for line_id in line_ids]
        connection.execute(update(lines).where(lines.c.id == bindparam("line")), rows)
