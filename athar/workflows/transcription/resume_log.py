"""This module records what `transcribe` has written to a folder, so that a second run skips the finished pages."""

import hashlib
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from athar import __version__
from athar.formats.files import file_digest
from athar.workflows.inputs.page_input import PageInput
from athar.workflows.local_files import preferences


def _digest(value: object) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()[:32]


def fingerprint(paths: Iterable[Path]) -> list[object]:
    """Return a value that changes whenever one of these files, or a file in one of these folders, changes."""
    facts: list[object] = []
    for path in paths:
        for file in (path, *sorted(path.rglob("*"))):
            # SQLite's side files change even when a database is only read.
            if file.is_file() and not file.name.endswith(("-shm", "-wal")):
                status = file.stat()
                facts.append((str(file), status.st_size, status.st_mtime_ns))
    return facts


class _Entry(NamedTuple):
    """An entry says from what one output file was made, and what was written to it."""

    input_digest: str
    output_digest: str


class ResumeLog:
    """This is the log of one output folder. It lies in the user's data folder, so the output folder has only output.

    Each row holds three digests: of an output file's name, of its input with the settings, and of its content.
    """

    def __init__(self, folder: Path, settings: object) -> None:
        """Read the folder's log. The `repr` of `settings` must cover everything but the input that shapes an output."""
        self._path = preferences.data_folder() / "transcribed" / _digest(folder.resolve())
        self._settings = _digest((__version__, settings))
        self._entries: dict[str, _Entry] = {}
        rows = self._path.read_text("ascii", "replace").splitlines() if self._path.is_file() else []
        for row in rows:
            fields = row.split()
            if len(fields) == 3:
                name_digest, input_digest, output_digest = fields
                self._entries[name_digest] = _Entry(input_digest, output_digest)

    def _input_digest(self, item: PageInput) -> str:
        """Return a digest of the settings and of the page's input."""
        if item.part:
            return _digest((self._settings, item.part.source, []))
        paths = [file.path for file in (item.file, item.image) if file]
        contents = [file_digest(path) if path.is_file() else False for path in paths]
        return _digest((self._settings, None, contents))

    def has(self, item: PageInput, target: Path) -> bool:
        """Say whether `target` still holds what was written for this input with these settings."""
        entry = self._entries.get(_digest(target.name))
        if entry is None or not target.is_file():
            return False
        return entry == _Entry(self._input_digest(item), file_digest(target))

    def add(self, item: PageInput, target: Path, data: bytes) -> None:
        """Record that `data` was written to `target` for this input. Do nothing if the log cannot be written."""
        with suppress(OSError):
            self._path.parent.mkdir(parents=True, exist_ok=True)
            with self._path.open("a", encoding="ascii") as file:
                file.write(f"{_digest(target.name)} {self._input_digest(item)} {hashlib.sha256(data).hexdigest()}\n")
