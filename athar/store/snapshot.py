"""This module copies a SQLite database, with the commits in its -wal file, and changes none of its files."""

import errno
import os
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

_ATTEMPTS = 5
# A backup only reads its source, so these results are about its target.
_TARGET_ERRORS = {
    sqlite3.SQLITE_FULL: errno.ENOSPC,
    sqlite3.SQLITE_CANTOPEN: errno.EACCES,
    sqlite3.SQLITE_READONLY: errno.EACCES,
    sqlite3.SQLITE_IOERR_WRITE: errno.EIO,
    sqlite3.SQLITE_IOERR_FSYNC: errno.EIO,
    sqlite3.SQLITE_IOERR_TRUNCATE: errno.EIO,
}


def wal_file(database: Path) -> Path:
    """Return the write-ahead log, in which SQLite keeps the latest commits until a checkpoint."""
    return database.with_name(f"{database.name}-wal")


def shm_file(database: Path) -> Path:
    """Return the shared-memory file, which exists while any program has the database open."""
    return database.with_name(f"{database.name}-shm")


def wal_has_content(database: Path) -> bool:
    """Say whether some commits may lie only in the -wal file."""
    try:
        return wal_file(database).stat().st_size > 0
    except FileNotFoundError:
        return False


def _file_states(database: Path) -> list[tuple[int, int] | None]:
    """Return the size and time of the database and of its -wal file. A missing file gives None."""
    states: list[tuple[int, int] | None] = []
    for path in (database, wal_file(database)):
        try:
            facts = path.stat()
            states.append((facts.st_size, facts.st_mtime_ns))
        except FileNotFoundError:
            states.append(None)
    return states


def write_copy(source: sqlite3.Connection, target: Path, *, flush: bool = True) -> None:
    """Copy an open database. A target that cannot be written raises `OSError`."""
    # Reading first makes a locked source an error. The backup call alone would wait for ever.
    source.execute("BEGIN")
    source.execute("PRAGMA schema_version")
    try:
        with closing(sqlite3.connect(target)) as copy:
            copy.execute(f"PRAGMA synchronous = {'FULL' if flush else 'OFF'}")
            source.backup(copy)
    except sqlite3.Error as error:
        number = _TARGET_ERRORS.get(getattr(error, "sqlite_errorcode", 0))
        if number is None:
            raise
        raise OSError(number, os.strerror(number), str(target)) from error


def _copy_with_sqlite(database: Path, options: str, target: Path) -> None:
    address = f"{database.absolute().as_uri()}?mode=ro&{options}"
    with closing(sqlite3.connect(address, uri=True, isolation_level=None)) as source:
        write_copy(source, target, flush=False)


def _try_to_copy(database: Path, target: Path) -> bool:
    """Copy once, and say whether the copy is consistent."""
    before = _file_states(database)
    try:
        if not wal_has_content(database):
            _copy_with_sqlite(database, "immutable=1", target)
        elif shm_file(database).exists():
            # SQLite's locks protect this copy from a program that is writing.
            _copy_with_sqlite(database, "readonly_shm=1", target)
            return True
        else:
            # SQLite would create a -shm file. Without one, nobody has the database open, so a plain copy is safe.
            shutil.copyfile(database, target)
            shutil.copyfile(wal_file(database), wal_file(target))
    except (sqlite3.Error, FileNotFoundError):
        if _file_states(database) == before:
            raise
    return _file_states(database) == before


def take_snapshot(database: Path, target: Path) -> bool:
    """Write a consistent copy at `target`. The result is False if the database changed during every attempt."""
    for _ in range(_ATTEMPTS):
        if _try_to_copy(database, target):
            return True
        target.unlink(missing_ok=True)
        wal_file(target).unlink(missing_ok=True)
    return False
