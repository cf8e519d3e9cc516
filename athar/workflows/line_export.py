"""A project's approved lines as training material for any recogniser."""

import re
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path

from athar.domain import PageRecord
from athar.domain.lessons import teachable_key
from athar.errors import InputError
from athar.formats import line_images
from athar.formats.files import write_atomically
from athar.workflows.project import Project
from athar.workflows.report import Report

_UNPORTABLE = re.compile(r'[\\/:*?"<>|]')


def _files(project: Project, record: PageRecord) -> Iterator[tuple[str, bytes]]:
    if not (lines := [item for item in record.lines if teachable_key(record.page, item)]):
        return
    pixels = project.image(record.page)
    for item in lines:
        line, stem = item.line, f"{record.page.name}_{item.line.name}"
        stem = f"{_UNPORTABLE.sub('_', stem)}_{line.id[:6]}" if _UNPORTABLE.search(stem) else stem
        angle = item.angles[0]
        yield f"{stem}.png", line_images.write(pixels, line.polygon, angle)
        yield f"{stem}.gt.txt", f"{item.text}\n".encode()


def export_lines(project: Project, pages: Iterable[PageRecord], folder: Path, report: Report) -> int:
    """An image and a .gt.txt for each approved line.

    Of this project's earlier export, what is approved no more goes. A file that anyone else wrote or changed stays.
    """
    listing = folder / f".athar-lines-{_UNPORTABLE.sub('_', project.setting('id') or '')}"
    earlier = set(listing.read_text("utf-8").splitlines()) if listing.is_file() else set()
    written, failures = set[str](), len(report.failures)

    def is_own(path: Path) -> bool:
        return f"{zlib.crc32(path.read_bytes())} {path.name}" in earlier

    for record in pages:
        with report.surviving():
            for name, data in _files(project, record):
                if (path := folder / name).exists() and not is_own(path):
                    raise InputError(
                        f"{path} is not as Athar wrote it, and is left as it is; export to an empty folder."
                    )
                folder.mkdir(parents=True, exist_ok=True)
                with listing.open("a", encoding="utf-8") as file:
                    file.write(f"{zlib.crc32(data)} {name}\n")
                write_atomically(path, data)
                written.add(name)
    if len(report.failures) == failures:
        for name in {entry.partition(" ")[2] for entry in earlier} - written:
            if (path := folder / Path(name).name).is_file() and is_own(path):
                path.unlink()
    return len(written) // 2
