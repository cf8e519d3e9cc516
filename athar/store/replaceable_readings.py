"""This module removes the readings that lessons have made obsolete, so that a project does not grow with each lesson.

Triggers keep a list of replaceable readings. A reading joins it when a taught model reads a line that was read before,
and leaves it for ever when someone works on the line. The database refuses to delete any reading that is not listed,
and any line's latest. The newest reading of all is some line's latest, so no reading's number is ever used again.
"""

from collections.abc import Collection

from sqlalchemy import Connection, delete, select

from athar.store.tables import lines, readings, replaceable_readings, runs


def keep_latest(connection: Connection, line_id: str) -> None:
    """Keep the line's latest reading for ever, because someone has acted on it."""
    latest = select(lines.c.reading).where(lines.c.id == line_id)
    connection.execute(delete(replaceable_readings).where(replaceable_readings.c.number.in_(latest)))


def remove_replaced(connection: Connection, line_ids: Collection[str]) -> None:
    """Remove these lines' replaceable readings that are no longer the latest, and any run that this leaves empty."""
    is_listed = select(replaceable_readings).where(replaceable_readings.c.number == readings.c.number).exists()
    latest = select(lines.c.reading).where(lines.c.id == readings.c.line_id).scalar_subquery()
    is_replaced = readings.c.line_id.in_(line_ids) & is_listed & (readings.c.number != latest)
    affected_runs = set(connection.scalars(select(readings.c.run).where(is_replaced)))
    if not affected_runs:
        return
    connection.execute(delete(readings).where(is_replaced))
    has_readings = select(readings.c.run).where(readings.c.run == runs.c.number).exists()
    connection.execute(delete(runs).where(runs.c.number.in_(affected_runs), ~has_readings))
