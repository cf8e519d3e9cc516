"""Every line's text at once, with none of its history: what a search reads."""

from collections.abc import Collection
from typing import NamedTuple

from sqlalchemy import Connection, select

from athar.store.tables import readings, runs
from recognizer.codec import Codec
from recognizer.posteriors import Posteriors

# Written out, because SQLAlchemy's conversion of a hundred thousand rows takes longer than the search.
_WORKING = """
SELECT lines.id, pages.name, pages.folio, lines.name, lines.region, lines.status, lines.reading, coalesce(
    (SELECT text FROM drafts WHERE line_id = lines.id),
    CASE WHEN lines.status != 'unreviewed'
        THEN (SELECT text FROM decisions WHERE line_id = lines.id ORDER BY number DESC LIMIT 1) END,
    (SELECT visual FROM readings INDEXED BY readings_text WHERE number = lines.reading),
    (SELECT text FROM transcripts WHERE line_id = lines.id ORDER BY number DESC LIMIT 1),
    ''
)
FROM pages CROSS JOIN lines ON lines.page_id = pages.id
WHERE lines.retired = 0 AND NOT pages.aside ORDER BY pages.position, lines.position
"""
_ONCE_BROKEN = """
SELECT DISTINCT line_id FROM decisions INDEXED BY decisions_by_mark
WHERE mark IS NOT NULL AND json_extract(mark, '$.kind') = 'broken-word'
"""


class LineText(NamedTuple):
    line_id: str
    page: str
    folio: str
    line: str
    region: str
    status: str
    reading: int | None
    """The number of the line's latest reading."""
    text: str


def working_texts(connection: Connection) -> list[LineText]:
    """List the lines in reading order, each with its draft, or else its decided text, or else its reading."""
    return list(map(LineText._make, connection.exec_driver_sql(_WORKING).all()))


def once_broken(connection: Connection) -> set[str]:
    """The lines that have, or once had, a word marked as broken."""
    return set(connection.exec_driver_sql(_ONCE_BROKEN).scalars())


def posteriors(connection: Connection, numbers: Collection[int]) -> dict[int, Posteriors]:
    codecs = {run.number: Codec(run.alphabet, run.direction) for run in connection.execute(select(runs))}
    query = select(*readings.c["number", "run", "posteriors"]).where(readings.c.number.in_(numbers))
    return {number: Posteriors(codecs[run], packed) for number, run, packed in connection.execute(query)}
