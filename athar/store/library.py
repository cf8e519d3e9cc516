"""A library's catalogue and texts in SQLite, and its index as arrays in files beside them."""

import os
import uuid
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, fields
from pathlib import Path

import numpy as np
from sqlalchemy import JSON, Column, Connection, Integer, MetaData, Table, Text, delete, func, insert, select, update

from athar.domain import LibrarySource, Passage
from recognizer.array_types import Floats

metadata = MetaData()
_sources = Table(
    "sources",
    metadata,
    Column("number", Integer, primary_key=True),
    *(Column(name, Text) for name in ("digest", "title", "author", "file", "origin", "work")),
    *(Column(name, Integer) for name in ("words", "letters")),
    Column("segment", Text),
    Column("start", Integer),
)
_passages = Table(
    "passages",
    metadata,
    Column("source", Integer),
    Column("start", Integer),
    Column("text", Text),
    Column("places", JSON),
)


@dataclass(frozen=True)
class Shelved:
    """A source, and where its letters lie in the index."""

    source: LibrarySource
    segment: str
    start: int


def catalogue(connection: Connection) -> list[Shelved]:
    rows = connection.execute(select(_sources).order_by(_sources.c.number))
    names = [item.name for item in fields(LibrarySource)]
    return [Shelved(LibrarySource(*(row._mapping[name] for name in names)), row.segment, row.start) for row in rows]


def add_source(connection: Connection, source: LibrarySource, passages: Iterable[Passage]) -> int:
    """It is in no segment until it is shelved."""
    values = vars(source) | {"number": None, "segment": "", "start": 0}
    number = int(connection.execute(insert(_sources), values).lastrowid)
    connection.execute(insert(_passages), [vars(passage) | {"source": number} for passage in passages])
    return number


def shelve(connection: Connection, number: int, segment: str, start: int) -> None:
    connection.execute(update(_sources).where(_sources.c.number == number), {"segment": segment, "start": start})


def remove_source(connection: Connection, number: int) -> None:
    connection.execute(delete(_sources).where(_sources.c.number == number))


def passages(connection: Connection, number: int, start: int, end: int) -> list[Passage]:
    """Those that hold a source's letters from `start` to `end`."""
    mine, at = _passages.c.source == number, _passages.c.start
    first = select(func.max(at)).where(mine, at <= max(start, 0)).scalar_subquery()
    rows = connection.execute(select(_passages).where(mine, at >= first, at <= end).order_by(at))
    return [Passage(row.start, row.text, tuple(map(tuple, row.places))) for row in rows]


def segment_path(folder: Path, segment: str, array: str) -> Path:
    return folder / "index" / f"{Path(segment).name}.{array}.npy"


def save_segment(folder: Path, arrays: Mapping[str, Floats]) -> str:
    """Under a new name, which the catalogue gives out only once the files are whole."""
    segment = uuid.uuid4().hex
    (folder / "index").mkdir(exist_ok=True)
    for name, values in arrays.items():
        with segment_path(folder, segment, name).open("wb") as file:
            np.save(file, values)
            file.flush()
            os.fsync(file.fileno())
    return segment


def load_segment(folder: Path, segment: str, names: Sequence[str]) -> list[Floats] | None:
    """Mapped, not read. None if a file is missing or cut short."""
    try:
        return [np.asarray(np.load(segment_path(folder, segment, name), mmap_mode="r")) for name in names]
    except (OSError, ValueError, EOFError):
        return None


def sweep(connection: Connection, folder: Path) -> None:
    """Delete the index files that no source is in. The connection must be the library's writer."""
    used = set(connection.scalars(select(_sources.c.segment)))
    for path in folder.glob("index/*.npy"):
        # Windows keeps a file that another window has mapped; a later sweep gets it.
        with suppress(OSError):
            if path.name.partition(".")[0] not in used:
                path.unlink()
