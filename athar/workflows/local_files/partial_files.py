"""This module provides temporary files and folders beside a target, and removes those that a killed process left.

Each one has a note in Athar's data folder, which its process keeps locked. The system releases the lock when the
process ends, so an unlocked note names something that nobody will finish.
"""

import os
import re
import shutil
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from athar.formats.files import partial_path
from athar.workflows.local_files import preferences

_PARTIAL_NAME = re.compile(r"\.[0-9a-f]{32}\.partial(-wal|-shm|-journal)?")
_ABANDONED_AFTER_SECONDS = 24 * 60 * 60


def _notes_folder() -> Path:
    return preferences.data_folder() / "unfinished"


def _lock(file: BinaryIO) -> None:
    """Lock a file until it is closed. This raises `OSError` if it is locked already."""
    if sys.platform == "win32":
        import msvcrt

        msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
    else:
        import fcntl

        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)


def _remove(partial: Path) -> None:
    """Remove a temporary folder, or a temporary file with the side files that SQLite gives it."""
    if not _PARTIAL_NAME.fullmatch(partial.name):
        return
    if partial.is_dir():
        shutil.rmtree(partial)
    for suffix in ("", "-wal", "-shm", "-journal"):
        partial.with_name(partial.name + suffix).unlink(missing_ok=True)


@contextmanager
def partial_beside(target: Path) -> Iterator[Path]:
    """Yield a hidden, unused path in the target's folder. Whatever is left at that path afterwards is removed."""
    target.parent.mkdir(parents=True, exist_ok=True)
    partial = partial_path(target.absolute())
    note = _notes_folder() / partial.stem.lstrip(".")
    with ExitStack() as stack:
        # The work goes on without a note if the data folder cannot be written.
        with suppress(OSError):
            note.parent.mkdir(parents=True, exist_ok=True)
            file = stack.enter_context(note.open("xb", buffering=0))
            _lock(file)
            file.write(os.fsencode(partial))
        try:
            yield partial
        finally:
            stack.close()
            with suppress(OSError):
                _remove(partial)
                note.unlink()


def remove_abandoned() -> None:
    """Remove the temporary files and folders that killed processes left, wherever they are."""
    for note in _notes_folder().glob("*"):
        with suppress(OSError):
            # An empty note is about to be locked by the process that has just made it.
            if note.stat().st_size == 0:
                continue
            with note.open("r+b") as file:
                _lock(file)
                partial = Path(os.fsdecode(file.read()))
            _remove(partial)
            note.unlink()


def remove_old_partials(folder: Path) -> None:
    """Remove a folder's temporary files and folders that are a day old, even if no note names them."""
    for partial in folder.glob(".*.partial*"):
        with suppress(OSError):
            if time.time() - partial.stat().st_mtime > _ABANDONED_AFTER_SECONDS:
                _remove(partial)
