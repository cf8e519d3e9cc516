"""What `transcribe` has written to a folder, so that a second run does not read a finished page again."""

import hashlib
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from athar import __version__
from athar.formats.files import file_digest
from athar.workflows.inputs.page_input import PageInput
from athar.workflows.local_files import preferences


def _digest(value: object) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()[:32]


def fingerprint(paths: Iterable[Path]) -> list[object]:
    """Changes when a file among or under these does."""
    files = (file for path in paths for file in (path, *sorted(path.rglob("*"))) if file.is_file())
    return [
        (str(file), (facts := file.stat()).st_size, facts.st_mtime_ns)
        for file in files
        if not file.name.endswith(("-shm", "-wal"))
    ]


class ResumeLog:
    """It is kept with the user's data, and the output folder holds nothing but output."""

    def __init__(self, folder: Path, settings: object) -> None:
        self._path = preferences.data_folder() / "transcribed" / _digest(folder.resolve())
        self._settings = _digest((__version__, settings))
        rows = self._path.read_text("ascii", "replace").splitlines() if self._path.is_file() else ()
        self._written = {parts[0]: parts[1:] for parts in map(str.split, rows) if len(parts) == 3}

    def _task(self, item: PageInput) -> str:
        files = () if item.part else (file.path for file in (item.file, item.image) if file)
        return _digest(
            (self._settings, item.part and item.part.source, [f.is_file() and file_digest(f) for f in files])
        )

    def has(self, item: PageInput, target: Path) -> bool:
        """Say whether the target is still what was written for this input with these settings."""
        entry = self._written.get(_digest(target.name))
        return bool(entry and target.is_file() and entry == [self._task(item), file_digest(target)])

    def add(self, item: PageInput, target: Path, data: bytes) -> None:
        with suppress(OSError):
            self._path.parent.mkdir(parents=True, exist_ok=True)
            with self._path.open("a", encoding="ascii") as file:
                file.write(f"{_digest(target.name)} {self._task(item)} {hashlib.sha256(data).hexdigest()}\n")
