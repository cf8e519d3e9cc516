"""A project's approved lines as training material for any recogniser."""

import re
from collections.abc import Iterable
from pathlib import Path

from athar.domain import PageRecord
from athar.domain.lessons import GAP
from athar.errors import InputError
from athar.formats import line_images
from athar.formats.files import write_atomically
from athar.workflows.project import Project
from athar.workflows.report import Report
from recognizer.geometry import likely_angles

_UNPORTABLE = re.compile(r'[\\/:*?"<>|]')


def export_lines(project: Project, pages: Iterable[PageRecord], folder: Path, report: Report) -> int:
    """An image and a .gt.txt for each approved line.

    Of this project's earlier export, what is approved no more goes.
    """
    listing = folder / f".athar-lines-{_UNPORTABLE.sub('_', project.setting('id') or '')}"
    earlier = set(listing.read_text("utf-8").splitlines()) if listing.is_file() else set()
    names: list[str] = []
    for record in pages:
        with report.surviving():
            lines = [item for item in record.lines if item.is_ground_truth and not GAP.search(item.text)]
            pixels = project.image(record.page) if lines else None
            for item in lines:
                line, stem = item.line, f"{record.page.name}_{item.line.name}"
                stem = _UNPORTABLE.sub("_", stem) + (f"_{len(names)}" if _UNPORTABLE.search(stem) else "")
                angle = (
                    item.reading.track.angle
                    if item.reading
                    else likely_angles(line.polygon, line.baseline, line.oriented)[0]
                )
                assert pixels is not None
                for name, data in (
                    (f"{stem}.png", line_images.write(pixels, line.polygon, angle)),
                    (f"{stem}.gt.txt", f"{item.text}\n".encode()),
                ):
                    if (folder / name).exists() and name not in earlier:
                        raise InputError(
                            f"{folder / name} is from elsewhere and is left as it is; export to an empty folder."
                        )
                    names.append(name)
                    folder.mkdir(parents=True, exist_ok=True)
                    with listing.open("a", encoding="utf-8") as file:
                        file.write(f"{name}\n")
                    write_atomically(folder / name, data)
    for name in earlier.difference(names):
        (folder / Path(name).name).unlink(missing_ok=True)
    if names or earlier:
        write_atomically(listing, "".join(f"{name}\n" for name in names).encode())
    return len(names) // 2
