"""Every line's text at once, with none of its history: what a search reads."""

from collections.abc import Collection, Sequence
from typing import Any

from sqlalchemy import Connection, select

from athar.store.tables import readings, runs
from recognizer.codec import Codec
from recognizer.posteriors import Posteriors

# Written out, and read as plain tuples, because building a hundred thousand typed rows takes longer than the search.
_WORKING = """
SELECT lines.id, pages.id, pages.name, pages.folio, lines.name, lines.region, lines.status, lines.reading, coalesce(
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


def working_texts(connection: Connection) -> Sequence[Sequence[Any]]:
    """In reading order: line id, page id, page name, folio, line name, region, status, reading number and text."""
    return connection.exec_driver_sql(_WORKING).all()


def once_broken(connection: Connection) -> set[str]:
    """The lines that have, or once had, a word marked as broken."""
    return set(connection.exec_driver_sql(_ONCE_BROKEN).scalars())


def posteriors(connection: Connection, numbers: Collection[int]) -> dict[int, Posteriors]:
    codecs = {run.number: Codec(run.alphabet, run.direction) for run in connection.execute(select(runs))}
    query = select(*readings.c["number", "run", "posteriors"]).where(readings.c.number.in_(numbers))
    return {number: Posteriors(codecs[run], packed) for number, run, packed in connection.execute(query)}
