"""This module finds damage in a database: a file that is cut short, a broken structure, or an unreadable value."""

import sqlite3
import struct
import zlib
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from sqlalchemy import Connection, MetaData, Table, select
from sqlalchemy.exc import OperationalError

from athar.store.snapshot import wal_file
from recognizer.messages import Message

# These sizes are from SQLite's description of its file format.
_WAL_HEADER_BYTES = 32
_FRAME_HEADER_BYTES = 24
# A draft is kept exactly as typed, so it may hold any character.
_TYPED_COLUMNS = ("drafts.text", "decisions.draft")
_COMPRESSED_COLUMN = "readings.posteriors"


def _pages_in_wal(database: Path, page_size: int) -> set[int]:
    pages = set()
    try:
        with wal_file(database).open("rb") as file:
            file.seek(_WAL_HEADER_BYTES)
            for frame in iter(lambda: file.read(_FRAME_HEADER_BYTES + page_size), b""):
                if len(frame) > _FRAME_HEADER_BYTES:
                    pages.add(struct.unpack_from(">I", frame)[0])
    except FileNotFoundError:
        pass
    return pages


def is_cut_short(database: Path) -> bool:
    """Say whether the file ends within a page. SQLite would fill that page up with zeros and report nothing."""
    with closing(sqlite3.connect(f"{database.absolute().as_uri()}?immutable=1&mode=ro", uri=True)) as connection:
        page_size = connection.execute("PRAGMA page_size").fetchone()[0]
    size = database.stat().st_size
    whole_pages, remainder = divmod(size, page_size)
    if remainder == 0:
        return False
    # A checkpoint that is under way, or was interrupted, still has the whole page in the -wal file.
    if whole_pages + 1 in _pages_in_wal(database, page_size):
        return False
    return database.stat().st_size == size


def _is_readable(connection: Connection, table: Table, stop_if_cancelled: Callable[[], None]) -> bool:
    """Decode every value of the table, as an export would."""
    names = [str(column) for column in table.columns]
    try:
        with connection.execute(select(table)) as rows:
            for row in rows:
                stop_if_cancelled()
                for name, value in zip(names, row, strict=True):
                    if name == _COMPRESSED_COLUMN:
                        zlib.decompress(value)
                    elif isinstance(value, str) and value.endswith("\0") and name not in _TYPED_COLUMNS:
                        return False
    except (zlib.error, ValueError, TypeError, KeyError):
        return False
    except OperationalError as error:
        # The driver reports text that is not UTF-8 in this way, with no result code from SQLite.
        if hasattr(error.orig, "sqlite_errorcode"):
            raise
        return False
    return True


def faults(connection: Connection, tables: MetaData, stop_if_cancelled: Callable[[], None]) -> list[Message]:
    """Describe each fault in the database's structure and values."""
    results = connection.exec_driver_sql("PRAGMA integrity_check").scalars()
    found = [Message.verbatim(result) for result in results if result != "ok"]
    for orphan in connection.exec_driver_sql("PRAGMA foreign_key_check"):
        found.append(Message("a row of {0} refers to a row of {1} that is gone", orphan.table, orphan.parent))
    for table in tables.tables.values():
        if not _is_readable(connection, table, stop_if_cancelled):
            found.append(Message("a row of {0} cannot be read", table.name))
    return found
