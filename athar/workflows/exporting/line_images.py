"""This module exports a project's approved lines as images and texts, on which any recogniser can be trained."""

import re
from collections.abc import Iterable
from pathlib import Path

from athar.domain import LineRecord, Page, PageRecord
from athar.domain.lesson_results import teachable_key
from athar.formats.images import cut_line_as_png
from athar.workflows.local_files.output_files import OutputFiles, is_unchanged_output
from athar.workflows.project import Project
from athar.workflows.report import Report

_UNPORTABLE = re.compile(r'[\\/:*?"<>|]')
_IMAGE_SUFFIX = ".png"
_TEXT_SUFFIX = ".gt.txt"


def _stem(page: Page, record: LineRecord) -> str:
    """Return the name of a line's files. If characters had to be replaced, part of the line's id keeps it unique."""
    stem = f"{page.name}_{record.line.name}"
    if _UNPORTABLE.search(stem):
        return f"{_UNPORTABLE.sub('_', stem)}_{record.line.id[:6]}"
    return stem


def _remove_withdrawn(folder: Path, approved: set[str], source: str) -> None:
    """Remove the earlier export's lines that are no longer approved. If the user changed either file, both stay."""
    for text in list(folder.glob(f"*{_TEXT_SUFFIX}")):
        stem = text.name.removesuffix(_TEXT_SUFFIX)
        if stem in approved:
            continue
        files = [path for path in (folder / (stem + _IMAGE_SUFFIX), text) if path.exists()]
        if all(is_unchanged_output(path, source) for path in files):
            for path in files:
                path.unlink()


def export_lines(
    project: Project, pages: Iterable[PageRecord], folder: Path, outputs: OutputFiles, report: Report
) -> int:
    """Write an image and a .gt.txt for each approved line, and return the number of lines written."""
    source = project.setting("id") or ""
    approved: set[str] = set()
    written = 0
    for page in pages:
        lines = {_stem(page.page, record): record for record in page.lines if teachable_key(page.page, record)}
        approved.update(lines)
        if not lines:
            continue
        with report.surviving():
            pixels = project.image(page.page)
            for stem, record in lines.items():
                files = {
                    folder / (stem + _IMAGE_SUFFIX): cut_line_as_png.write(
                        pixels, record.line.polygon, record.angles[0]
                    ),
                    folder / (stem + _TEXT_SUFFIX): f"{record.text}\n".encode(),
                }
                with report.surviving():
                    outputs.write_together(files, source)
                    written += 1
    _remove_withdrawn(folder, approved, source)
    return written
