"""Opening, migrating, copying and checking the database file."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from sqlalchemy import Connection, QueuePool, create_engine
from sqlalchemy.exc import DBAPIError

from athar.errors import ProjectError

__all__ = ["LIBRARY", "PROJECT", "Connection", "Database", "Holder"]

_MIGRATIONS = Path(__file__).with_name("migrations")
_PATIENCE_SECONDS = 15

_CAUSES = {
    sqlite3.SQLITE_BUSY: "{0} is being written by another program; try again in a moment.",
    sqlite3.SQLITE_FULL: "{0} cannot be written because the disk is full; free some space and try again.",
    sqlite3.SQLITE_READONLY: "{0} is read-only; copy it to a folder that you can write to.",
    sqlite3.SQLITE_CANTOPEN: "{0} cannot be opened; check that it is still there and that you can write to its folder.",
    sqlite3.SQLITE_IOERR: "{0} cannot be read or written; check that its disk is connected and not full.",
    sqlite3.SQLITE_CORRUPT: "{0} is damaged; restore a backup or a saved copy.",
    sqlite3.SQLITE_NOTADB: "{0} is not an Athar {1}, or its database is damaged.",
}


@dataclass(frozen=True)
class Kind:
    noun: str
    application_id: int
    versions: Path
    revision: str


PROJECT = Kind("project", int.from_bytes(b"Athr"), _MIGRATIONS / "project", "0003")
LIBRARY = Kind("library", int.from_bytes(b"AthL"), _MIGRATIONS / "library", "0001")


class Database:
    def __init__(self, path: Path, kind: Kind, *, create: bool = False) -> None:
        self.path, self._kind = path, kind
        self._address = f"{path.absolute().as_uri()}?mode={'rwc' if create else 'rw'}"
        self._engine = create_engine("sqlite://", creator=self._connect, poolclass=QueuePool)
        try:
            if create:
                with self._connection() as connection:
                    connection.exec_driver_sql(f"PRAGMA application_id = {self._kind.application_id}")
                    connection.exec_driver_sql("PRAGMA journal_mode = WAL")
                self._migrate()
            else:
                self._bring_up_to_date()
        except BaseException:
            self.close()
            raise

    def _connect(self) -> sqlite3.Connection:
        # Transactions are begun by hand: the driver's own leave out reads and changes of schema.
        connection = sqlite3.connect(
            self._address, _PATIENCE_SECONDS, uri=True, isolation_level=None, check_same_thread=False
        )
        try:
            # FULL flushes the log at each commit, so that an acknowledged decision outlasts a power cut.
            connection.executescript("PRAGMA foreign_keys = ON; PRAGMA synchronous = FULL; PRAGMA fullfsync = ON")
        except sqlite3.Error:
            connection.close()
            raise
        return connection

    @contextmanager
    def _connection(self) -> Iterator[Connection]:
        try:
            with self._engine.begin() as connection:
                yield connection
        except (DBAPIError, sqlite3.Error) as error:
            code = getattr(getattr(error, "orig", error), "sqlite_errorcode", 0) & 0xFF
            if code not in _CAUSES:
                raise
            raise ProjectError(_CAUSES[code].format(self.path.parent, self._kind.noun)) from error

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        """A consistent view, whatever is written meanwhile."""
        with self._connection() as connection:
            connection.exec_driver_sql("BEGIN")
            yield connection

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        """All or nothing, with no other writer between the block's reads and its writes."""
        with self._connection() as connection:
            connection.exec_driver_sql("BEGIN IMMEDIATE")
            yield connection

    def _bring_up_to_date(self) -> None:
        with self.reading() as connection:
            if connection.exec_driver_sql("PRAGMA application_id").scalar() != self._kind.application_id:
                raise ProjectError(f"{self.path.parent} is not an Athar {self._kind.noun}.")
            revision = connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalar_one()
        if revision == self._kind.revision:
            return
        if not (revision.isdigit() and revision < self._kind.revision):
            raise ProjectError(f"{self.path.parent} was made by a newer version of Athar; update Athar to open it.")
        backup = self.path.parent / "backups" / f"before-upgrade-from-{revision}.sqlite"
        backup.parent.mkdir(exist_ok=True)
        self.copy_to(backup)
        self._migrate()

    def _migrate(self) -> None:
        # Importing Alembic takes longer than opening a project, and is seldom needed.
        from alembic import command
        from alembic.config import Config

        config = Config()
        options = {
            "script_location": _MIGRATIONS,
            "version_locations": self._kind.versions,
            "path_separator": "newline",
        }
        for name, value in options.items():
            config.set_main_option(name, str(value).replace("%", "%%"))
        with self.writing() as connection:
            config.attributes["connection"] = connection
            command.upgrade(config, self._kind.revision)

    def copy_to(self, path: Path) -> bool:
        """A consistent copy, even while other connections write. Says whether it is sound."""
        with self._connection(), closing(self._connect()) as source, closing(sqlite3.connect(path)) as copy:
            source.backup(copy)
            return bool(copy.execute("PRAGMA quick_check(1)").fetchone()[0] == "ok")

    def faults(self) -> list[str]:
        with self.reading() as connection:
            found = [str(row[0]) for row in connection.exec_driver_sql("PRAGMA integrity_check") if row[0] != "ok"]
            orphans = connection.exec_driver_sql("PRAGMA foreign_key_check")
            found += [f"a row of {row[0]} refers to a row of {row[2]} that is gone" for row in orphans]
        return found

    def close(self) -> None:
        self._engine.dispose()


class Holder:
    """Owns a database. Use it in a `with` block, or close it."""

    database: Database

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.database.close()
