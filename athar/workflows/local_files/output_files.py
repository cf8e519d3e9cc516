"""This module writes output files where the user asked for them, without overwriting the user's own files.

Athar replaces a file only if it wrote that file itself and nobody has changed it since. Any other is left as it is.
"""

import hashlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from athar.domain import now
from athar.errors import InputError
from athar.formats.files import file_digest, naming_errors, put_in_place
from athar.workflows.local_files import partial_files, preferences
from athar.workflows.report import Report
from recognizer.messages import Message

_KEPT_FOLDER = ".replaced"


def _short_digest(*values: str) -> str:
    return hashlib.sha256(ascii(values).encode()).hexdigest()[:24]


def _register_file(name: str) -> Path:
    """Return the part of the register that lists the files written under this name.

    The register lies in the data folder, so an output folder holds only output. Each row is a file's key and a digest
    of its source.
    """
    return preferences.data_folder() / "written" / _short_digest(name)[:2]


def _keys(path: Path, content: Path) -> tuple[str, str]:
    """Return the two keys under which a file at `path` is registered, if it has the bytes of the file `content`.

    One key depends on the whole path. The other depends on the name and the modification time, so it survives a move
    of the folder. Name and bytes alone are not enough, since the user's original image has those of its exported copy.
    """
    digest = file_digest(content)
    by_place = _short_digest(digest, str(path.resolve()))
    by_time = _short_digest(digest, path.name, str(content.stat().st_mtime_ns))
    return by_place, by_time


def _register(path: Path, partial: Path, source: str) -> None:
    """Record that Athar is about to put the temporary file `partial` at `path`."""
    register = _register_file(path.name)
    rows = "".join(f"\n{key} {_short_digest(source)}" for key in _keys(path, partial))
    # If the data folder cannot be written, the output is still made. It then counts as the user's file.
    with suppress(OSError):
        register.parent.mkdir(parents=True, exist_ok=True)
        with register.open("a", encoding="ascii") as file:
            file.write(rows)


def _registered_sources(path: Path) -> set[str]:
    """Return the digests of the sources from which Athar wrote the file as it now is."""
    try:
        rows = _register_file(path.name).read_text("ascii", "replace").splitlines()
    except OSError:
        return set()
    keys = _keys(path, path)
    return {row.partition(" ")[2] for row in rows if row.startswith(keys)}


def is_unchanged_output(path: Path, source: str = "") -> bool:
    """Say whether Athar wrote this file from this source, and nobody has changed it since."""
    return path.is_file() and _short_digest(source) in _registered_sources(path)


def _followed(path: Path) -> Path:
    """Return the file that a symbolic link leads to, so that writing keeps the link. Other paths are unchanged."""
    return path.resolve() if path.is_symlink() else path


class OutputFiles:
    """This class writes the files of one command, each of them whole or not at all.

    A file that the user made or changed raises `InputError`. With `replace`, it is moved into `.replaced/` beside it
    instead, and the report gets a warning.

    A `source` tells apart outputs that share a name, such as `001.jpg` of two manuscripts. A file that was written with
    a source is replaced only by a newer output of the same source.
    """

    def __init__(self, report: Report | None = None, *, replace: bool = False) -> None:
        self._report = report or Report()
        self._replace = replace
        self._kept_name = now().strftime("%Y%m%d-%H%M%S-%f")
        partial_files.remove_abandoned()

    def check(self, path: Path, source: str = "") -> None:
        """Raise now if writing new content at `path` would be refused. Call this before a long computation."""
        self._must_keep(_followed(path), source)

    def write(self, path: Path, data: bytes, source: str = "") -> None:
        """Write one file."""
        with self.writing(path, source) as partial:
            partial.write_bytes(data)

    def write_together(self, files: Mapping[Path, bytes], source: str = "") -> None:
        """Write files that belong together, such as an image and its text. If one is refused, none is written."""
        for path, data in files.items():
            if not path.is_file() or path.read_bytes() != data:
                self.check(path, source)
        for path, data in files.items():
            self.write(path, data, source)

    @contextmanager
    def writing(self, path: Path, source: str = "") -> Iterator[Path]:
        """Yield a temporary path, which becomes `path` once the block has written it without error."""
        path = _followed(path)
        with naming_errors(path), partial_files.partial_beside(path) as partial:
            yield partial
            if path.is_file() and file_digest(path) == file_digest(partial):
                # It is not registered, because it may be the user's original, such as a page's image.
                self._report.outputs += 1
                return
            if self._must_keep(path, source):
                self._move_aside(path)
            # Registering comes first, so that the file is known to be Athar's even if the process is killed here.
            _register(path, partial, source)
            put_in_place(partial, path)
            self._report.outputs += 1

    def _must_keep(self, path: Path, source: str) -> bool:
        """Say whether a file at `path` has to be moved aside first. Raise if that was not asked for."""
        if not path.exists():
            return False
        if not path.is_file():
            raise InputError(Message("{0} is not an ordinary file, and is left as it is; choose another name.", path))
        sources = _registered_sources(path)
        if path.stat().st_size == 0 or _short_digest(source) in sources or _short_digest("") in sources:
            return False
        if self._replace:
            return True
        if sources:
            raise InputError(
                Message("{0} belongs to another export, and is left as it is; choose another folder.", path)
            )
        raise InputError(
            Message(
                "{0} was not written by Athar on this computer or has been edited since, and is left as it is; "
                "move it away or choose another place.",
                path,
            )
        )

    def _move_aside(self, path: Path) -> None:
        folder = path.parent / _KEPT_FOLDER / self._kept_name
        if not folder.exists():
            folder.mkdir(parents=True)
            self._report.warn(Message("Files that had the outputs' names are now in {0}.", folder))
        path.rename(folder / path.name)
