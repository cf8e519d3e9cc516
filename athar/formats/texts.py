"""Running text, from files, folders and archives."""

import tarfile
from collections.abc import Iterator
from pathlib import Path

from athar.formats import markdown
from athar.formats.files import decode


def _plain(data: bytes, name: str) -> str:
    text = decode(data, name)
    return markdown.plain(text) if text.startswith(markdown.MAGIC) else text


def read_texts(path: Path) -> Iterator[str]:
    if path.is_dir():
        for child in sorted(path.iterdir()):
            yield from read_texts(child)
    elif ".tar" in path.suffixes:
        with tarfile.open(path) as archive:
            for member in archive:
                if file := archive.extractfile(member):
                    yield _plain(file.read(), f"{path}/{member.name}")
    else:
        yield _plain(path.read_bytes(), str(path))
