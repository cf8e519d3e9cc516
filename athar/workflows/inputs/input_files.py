"""The files that a user offered, with folders searched and zips unpacked."""

import gzip
import lzma
import os
import re
import tarfile
import tempfile
import unicodedata
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from athar.errors import InputError
from athar.formats import tar_headers
from athar.workflows.local_files.path_arguments import Paths, as_paths
from athar.workflows.report import Report
from recognizer.messages import Message

LARGEST_ZIP = 30 * 10**9
MOST_IN_ZIP = 200_000
GREATEST_EXPANSION = 200
# Blank images and XML compress far more than the limit allows, but only a bomb is also large.
_HARMLESS_SIZE = 500 * 10**6
_ARCHIVE = re.compile(r"\.(zip|tgz|tar(\.(gz|xz|bz2))?)$", re.IGNORECASE)


@dataclass(frozen=True)
class InputFile:
    path: Path
    shown: Path
    """The path as the user knows it, which for a file from a zip leads through the zip."""
    named: bool
    """The user named this very file, rather than something around it."""


def caseless(name: str) -> str:
    """Equal for names that Windows or macOS would take for the same file."""
    return unicodedata.normalize("NFC", name).casefold()


def natural(name: str) -> list[str | int]:
    """A sort key that puts 2 before 10, in any script's digits."""
    return [int(part) if index % 2 else part for index, part in enumerate(re.split(r"(\d+)", caseless(name)))]


class _Limits:
    """Counts an archive's members and their bytes, and refuses the archive as soon as it has too many of either."""

    def __init__(self, item: InputFile) -> None:
        self._name = item.shown
        self._members_left = MOST_IN_ZIP
        self._bytes_left = min(LARGEST_ZIP, max(_HARMLESS_SIZE, GREATEST_EXPANSION * item.path.stat().st_size))

    def count(self, size: int) -> None:
        self._members_left -= 1
        self._bytes_left -= size
        if self._members_left < 0 or self._bytes_left < 0:
            raise InputError(
                Message("{0} unpacks to more than Athar takes from an archive; unpack it first.", self._name)
            )


def _untar(item: InputFile, folder: Path, report: Report) -> None:
    try:
        listed = _Limits(item)
        for size in tar_headers.member_sizes(item.path):
            report.stop_if_cancelled()
            listed.count(size)
        unpacked = _Limits(item)
        with tarfile.open(item.path, "r|*") as archive:
            for member in archive:
                report.stop_if_cancelled()
                unpacked.count(member.size)
                if member.isfile():
                    archive.extract(member, folder, set_attrs=False, filter="data")
    except (tarfile.TarError, EOFError, zlib.error, lzma.LZMAError, gzip.BadGzipFile) as error:
        raise InputError(Message("{0} is damaged, or holds paths that lead outside it.", item.shown)) from error


def _unzip(item: InputFile, folder: Path, report: Report) -> None:
    try:
        with zipfile.ZipFile(item.path, metadata_encoding="utf-8") as archive:
            limits = _Limits(item)
            for member in archive.infolist():
                limits.count(member.file_size)
            for member in archive.infolist():
                report.stop_if_cancelled()
                # zipfile keeps every member inside the folder, and makes no links.
                archive.extract(member, folder)
    except UnicodeDecodeError as error:
        raise InputError(Message("The file names in {0} are not in UTF-8; unpack it first.", item.shown)) from error
    except (zipfile.BadZipFile, zlib.error, EOFError) as error:
        raise InputError(Message("{0} is damaged, or is not a zip file.", item.shown)) from error
    except RuntimeError as error:
        raise InputError(
            Message("{0} is encrypted or compressed in a rare way; unpack it first.", item.shown)
        ) from error


def _search(folder: Path, shown: Path, report: Report) -> Iterator[InputFile]:
    def unreadable(error: OSError) -> None:
        with report.surviving():
            raise error

    for root, folders, files in os.walk(folder, onerror=unreadable):
        folders[:] = sorted(
            (name for name in folders if not name.startswith((".", "__MACOSX")) and not name.endswith(".athar")),
            key=natural,
        )
        shown_root = shown / Path(root).relative_to(folder)
        for name in sorted(files, key=lambda name: (natural(Path(name).stem), name)):
            if not name.startswith(".") and Path(root, name).is_file():
                yield InputFile(Path(root, name), shown_root / name, named=False)


@contextmanager
def offered_files(inputs: Paths, report: Report) -> Iterator[list[InputFile]]:
    """Each file once, in the order given and then in natural order. Those from zips last for the block."""
    found: dict[Path, InputFile] = {}
    for shown in as_paths(inputs):
        path = Path(os.path.abspath(shown))  # noqa: PTH100 - a link keeps its own name and neighbours
        if path.is_dir():
            found |= {item.path: item for item in _search(path, shown, report)}
        elif path.is_file():
            found[path] = InputFile(path, shown, named=True)
        else:
            report.fail(Message("{0} does not exist.", shown))
    with tempfile.TemporaryDirectory(prefix="athar-") as scratch:
        files = []
        for number, item in enumerate(found.values()):
            if not (archive := _ARCHIVE.search(item.path.name)):
                files.append(item)
                continue
            report.progress(0, 0, Message("Unpacking {0}", item.path.name))
            folder = Path(scratch, str(number), item.path.name[: archive.start()].strip(".") or "_")
            with report.surviving():
                folder.mkdir(parents=True)
                (_unzip if archive[1].lower() == "zip" else _untar)(item, folder, report)
                files += _search(folder, item.shown, report)
        yield files
