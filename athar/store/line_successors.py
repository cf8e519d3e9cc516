"""This module follows a replaced line to the lines that stand for it now."""

from sqlalchemy import Connection, select

from athar.domain import LineRecord
from athar.domain.typing_on_replaced_lines import Replacement
from athar.store import records
from athar.store.tables import lineage, lines

# An undo links the lines the other way round, which cancels the link that it takes back.
_REVERSE = lineage.alias()
_IN_FORCE = ~(
    select(_REVERSE)
    .where(
        _REVERSE.c.line_id == lineage.c.parent_id,
        _REVERSE.c.parent_id == lineage.c.line_id,
        _REVERSE.c.number > lineage.c.number,
    )
    .exists()
)


def _children(connection: Connection, line_id: str) -> list[str]:
    if records.page_of(connection, line_id):
        return []
    query = select(lineage.c.line_id).where(lineage.c.parent_id == line_id, _IN_FORCE)
    return list(connection.scalars(query.order_by(lineage.c.number)))


def _parents(connection: Connection, line_id: str) -> list[str]:
    query = select(lineage.c.parent_id).where(lineage.c.line_id == line_id, _IN_FORCE)
    return list(connection.scalars(query.order_by(lineage.c.number)))


def _descendants(connection: Connection, line_id: str) -> tuple[list[str], list[str]]:
    """Return the line with all that descend from it, and those of them that nothing has replaced."""
    family: list[str] = []
    heirs: list[str] = []
    waiting = [line_id]
    while waiting:
        member = waiting.pop()
        if member in family:
            continue
        family.append(member)
        children = _children(connection, member)
        waiting += reversed(children)
        if not children:
            heirs.append(member)
    if len(heirs) > 1 and all(records.page_of(connection, heir_id) for heir_id in heirs):
        heirs = list(connection.scalars(select(lines.c.id).where(lines.c.id.in_(heirs)).order_by(lines.c.position)))
    return family, heirs or [line_id]


def heir(connection: Connection, line_id: str) -> str:
    """Return the line itself or, if it has been replaced, the last of the lines that now stand for it."""
    _, heirs = _descendants(connection, line_id)
    return next((heir_id for heir_id in reversed(heirs) if records.page_of(connection, heir_id)), heirs[-1])


def _record(connection: Connection, line_id: str) -> LineRecord:
    read = records.line_record if records.page_of(connection, line_id) else records.retired_record
    return read(connection, line_id)


def replacement(connection: Connection, seen: LineRecord) -> Replacement:
    """Say what has become of a line. One that nothing replaced is its own heir, and an heir may have been deleted."""
    family, heirs = _descendants(connection, seen.line.id)
    before: list[str] = []
    after: list[str] = []
    for member in family[1:]:
        parents = _parents(connection, member)
        own = next(index for index, parent in enumerate(parents) if parent in family)
        known = {*family, *before, *after}
        before[:0] = [parent for parent in parents[:own] if parent not in known]
        after += [parent for parent in parents[own:] if parent not in known]
    return Replacement(
        seen.working_text,
        [_record(connection, line_id) for line_id in heirs],
        [_record(connection, line_id).working_text for line_id in before],
        [_record(connection, line_id).working_text for line_id in after],
    )
