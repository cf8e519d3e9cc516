"""Reading text files, and writing any file so that it is either whole or absent."""

import hashlib
import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from athar.errors import InputError


def decode(data: bytes, name: str) -> str:
    """By the byte-order mark, or as UTF-8, or as Windows-1256. Statistical guessing misreads short lines."""
    from bs4.dammit import UnicodeDammit

    decoded = UnicodeDammit(data, user_encodings=["utf-8", "windows-1256"])
    if (text := decoded.unicode_markup) is None or "\0" in text:
        raise InputError(f"{name} is not text in UTF-8, Windows-1256, or UTF-16 with a byte-order mark.")
    # Arabic in UTF-8 with one bad byte falls through to Windows-1256, where every other letter is then ط or ظ.
    if decoded.original_encoding != "utf-8" and text.count("ط") + text.count("ظ") > max(2, 0.2 * len(text)):
        raise InputError(f"{name} is damaged or cut short; copy or download it again.")
    return text


def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A temporary path that takes the place of `path` once the block has written it without error."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{uuid.uuid4().hex}.partial")
    try:
        yield partial
        with partial.open("rb+") as file:
            os.fsync(file.fileno())
        partial.replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error
    finally:
        partial.unlink(missing_ok=True)


def write_atomically(path: Path, data: bytes) -> None:
    with replacing(path) as partial:
        partial.write_bytes(data)
