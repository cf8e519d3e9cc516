"""This module reads all of a project's lines and logs at once, and adds what another copy has."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, Row, bindparam, insert, select, update

from athar.domain import Decision, Line, Transcript
from athar.domain.layout_log_and_turns import LayoutEdit
from athar.store.records import StoredPage, build, stored_pages
from athar.store.tables import decisions, layout_edits, lineage, lines, readings, runs, transcripts
from recognizer.geometry import Track

_AT_ONCE = 500


@dataclass(frozen=True)
class StoredLine:
    """This is a line as its table holds it, whether it is on its page or retired."""

    line: Line
    page_id: str
    retired: bool
    second_look: bool
    reading: int | None
    """This is the number of the line's latest reading."""


@dataclass(frozen=True)
class ProjectContents:
    """This holds all that a merge compares. Logs and transcripts are keyed by line, and edits by page."""

    pages: dict[str, StoredPage]
    lines: dict[str, StoredLine]
    """The lines of each page are in reading order."""
    logs: dict[str, list[Decision]]
    transcripts: dict[str, list[Transcript]]
    lineage: list[tuple[str, str]]
    """Each pair is the id of a line and the id of a line whose place it took."""
    edits: dict[str, list[LayoutEdit]]


def _checked(rows: Iterable[Row[Any]], stop_if_cancelled: Callable[[], None]) -> Iterator[Row[Any]]:
    for row in rows:
        stop_if_cancelled()
        yield row


def project_contents(connection: Connection, stop_if_cancelled: Callable[[], None]) -> ProjectContents:
    """Read every page, line, log, imported text and layout edit."""
    logs = defaultdict(list)
    texts = defaultdict(list)
    edits = defaultdict(list)
    for row in _checked(connection.execute(select(decisions).order_by(decisions.c.number)), stop_if_cancelled):
        logs[row.line_id].append(build(Decision, row))
    for row in _checked(connection.execute(select(transcripts).order_by(transcripts.c.number)), stop_if_cancelled):
        texts[row.line_id].append(build(Transcript, row))
    for row in connection.execute(select(layout_edits).order_by(layout_edits.c.number)):
        edits[row.page_id].append(build(LayoutEdit, row))
    rows = _checked(connection.execute(select(lines).order_by(lines.c.position)), stop_if_cancelled)
    held = {r.id: StoredLine(build(Line, r), r.page_id, r.retired, r.second_look, r.reading) for r in rows}
    links = [(row.line_id, row.parent_id) for row in connection.execute(select(lineage).order_by(lineage.c.number))]
    return ProjectContents(
        {stored.page.id: stored for stored in stored_pages(connection)}, held, logs, texts, links, edits
    )


def add_retired(connection: Connection, new: Iterable[StoredLine]) -> None:
    """Add lines without putting them on their pages."""
    rows = [vars(held.line) | {"page_id": held.page_id, "position": 0, "retired": True} for held in new]
    if rows:
        connection.execute(insert(lines), rows)


def add_entries(
    connection: Connection, by_line: Mapping[str, Sequence[Decision]], stop_if_cancelled: Callable[[], None]
) -> None:
    """Add the entries as they are, whichever entries they follow."""
    rows = [vars(entry) | {"line_id": line_id} for line_id, entries in by_line.items() for entry in entries]
    for start in range(0, len(rows), _AT_ONCE):
        stop_if_cancelled()
        connection.execute(insert(decisions), rows[start : start + _AT_ONCE])


def copy_readings(
    source: Connection, target: Connection, numbers: Sequence[int], stop_if_cancelled: Callable[[], None]
) -> None:
    """Copy these readings, each into a run with the same weights and calibration as its own."""
    known = {(run.digest, run.alphabet, repr(run.calibration)): run.number for run in target.execute(select(runs))}
    their_runs = {run.number: run for run in source.execute(select(runs))}
    for start in range(0, len(numbers), _AT_ONCE):
        stop_if_cancelled()
        copies = []
        for row in source.execute(select(readings).where(readings.c.number.in_(numbers[start : start + _AT_ONCE]))):
            run = their_runs[row.run]
            key = (run.digest, run.alphabet, repr(run.calibration))
            if key not in known:
                known[key] = target.execute(insert(runs), run._asdict() | {"number": None}).lastrowid
            copies.append(row._asdict() | {"number": None, "run": known[key]})
        target.execute(insert(readings), copies)


def copy_latest_reading(connection: Connection, line_id: str, other_id: str, track: Track) -> None:
    """Give the other line this line's reading, with its frames lying along `track`."""
    latest = select(readings).join(lines, lines.c.reading == readings.c.number).where(lines.c.id == line_id)
    row = connection.execute(latest).one()
    connection.execute(insert(readings), row._asdict() | vars(track) | {"number": None, "line_id": other_id})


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


def set_second_looks(connection: Connection, by_line: Mapping[str, bool]) -> None:
    """Set, for each line, whether it needs a second look."""
    if by_line:
        rows = [{"line": line_id, "second_look": value} for line_id, value in by_line.items()]
        connection.execute(update(lines).where(lines.c.id == bindparam("line")), rows)


def last_position(connection: Connection, line_id: str) -> int:
    """Return the line's place on its page, or the place that it had when it was removed."""
    return int(connection.execute(select(lines.c.position).where(lines.c.id == line_id)).scalar_one())
