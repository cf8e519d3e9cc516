"""This module stores a library's catalogue and texts in SQLite, and its index as arrays in files beside them."""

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
class IndexedSource:
    """This is a source, with the segment of the index that holds its letters and their start in it."""

    source: LibrarySource
    segment: str
    start: int


def catalogue(connection: Connection) -> list[IndexedSource]:
    """Return all sources in the order in which they were added."""
    rows = connection.execute(select(_sources).order_by(_sources.c.number))
    names = [item.name for item in fields(LibrarySource)]
    return [
        IndexedSource(LibrarySource(*(row._mapping[name] for name in names)), row.segment, row.start) for row in rows
    ]


def add_source(connection: Connection, source: LibrarySource, passages: Iterable[Passage]) -> int:
    """Store a source and its text, and return its number. It is not in the index yet."""
    values = vars(source) | {"number": None, "segment": "", "start": 0}
    number = int(connection.execute(insert(_sources), values).lastrowid)
    connection.execute(insert(_passages), [vars(passage) | {"source": number} for passage in passages])
    return number


def place_in_index(connection: Connection, number: int, segment: str, start: int) -> None:
    """Record where a source's letters lie in the index."""
    connection.execute(update(_sources).where(_sources.c.number == number), {"segment": segment, "start": start})


def remove_source(connection: Connection, number: int) -> None:
    connection.execute(delete(_sources).where(_sources.c.number == number))


def passages(connection: Connection, number: int, start: int, end: int) -> list[Passage]:
    """Return the passages that hold a source's letters from `start` to `end`."""
    in_source = _passages.c.source == number
    offset = _passages.c.start
    first = select(func.max(offset)).where(in_source, offset <= max(start, 0)).scalar_subquery()
    rows = connection.execute(select(_passages).where(in_source, offset >= first, offset <= end).order_by(offset))
    return [Passage(row.start, row.text, tuple(map(tuple, row.places))) for row in rows]


def segment_path(folder: Path, segment: str, array: str) -> Path:
    return folder / "index" / f"{Path(segment).name}.{array}.npy"


def save_segment(folder: Path, arrays: Mapping[str, Floats]) -> str:
    """Write a segment of the index to disk under a new name, and return that name."""
    segment = uuid.uuid4().hex
    (folder / "index").mkdir(exist_ok=True)
    for name, values in arrays.items():
        with segment_path(folder, segment, name).open("wb") as file:
            np.save(file, values)
            file.flush()
            os.fsync(file.fileno())
    return segment


def load_segment(folder: Path, segment: str, names: Sequence[str]) -> list[Floats] | None:
    """Map a segment's arrays into memory without reading them. Return None if a file is missing or cut short."""
    try:
        return [np.asarray(np.load(segment_path(folder, segment, name), mmap_mode="r")) for name in names]
    except (OSError, ValueError, EOFError):
        return None


def delete_unused_segments(connection: Connection, folder: Path) -> None:
    """Delete the index files that no source is in. The connection must be the library's writer."""
    used = set(connection.scalars(select(_sources.c.segment)))
    for path in folder.glob("index/*.npy"):
        # Windows keeps a file that another window has mapped; a later call deletes it.
        with suppress(OSError):
            if path.name.partition(".")[0] not in used:
                path.unlink()
