"""Bring pages into a project. Importing again adds what changed, and never overrides a person."""

import shutil
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import chain, count
from pathlib import Path

from athar.domain import LineRecord, Page, PageRecord
from athar.formats.layout import Layout, scale_to
from athar.store import changes, records
from athar.store.records import StoredPage
from athar.workflows import preferences
from athar.workflows.finding import caseless
from athar.workflows.inputs import PageInput, page_inputs, writable
from athar.workflows.library import library_sources
from athar.workflows.page_update import PageUpdate
from athar.workflows.project import Project, file_digest
from athar.workflows.report import Report
from athar.workflows.review import signature


@dataclass
class Imported:
    new_pages: int = 0
    known_pages: int = 0
    new_lines: int = 0
    new_texts: int = 0
    decided: int = 0
    conflicts: int = 0

    def __str__(self) -> str:
        return (
            f"New pages: {self.new_pages}. Already there: {self.known_pages}. New lines: {self.new_lines}. "
            f"New texts: {self.new_texts}. Recorded as decided: {self.decided}. Conflicts: {self.conflicts}."
        )


def _lines_on(page: Page, record: PageRecord) -> tuple[LineRecord, ...] | None:
    """The record's lines at the size of `page`, or None if the proportions differ."""
    scaled = scale_to(Layout("", (record.page.width, record.page.height), record.lines), page.width, page.height)
    return scaled.lines if scaled else None


class _Register:
    """The project's pages, for telling whether an input is one of them."""

    def __init__(self, project: Project) -> None:
        with project.database.reading() as connection:
            stored = records.stored_pages(connection)
        self._project, self._with_lines = project, set(project.tallies())
        self._names: set[str] = set()
        self._unclaimed: dict[str, StoredPage] = {}
        self._by_word: dict[str, list[str]] = defaultdict(list)
        for item in stored:
            self._names.add(caseless(item.page.name))
            self._unclaimed[item.page.id] = item
            for word in {item.page.name, item.stem, Path(item.page.image or item.stem).stem}:
                self._by_word[caseless(word)].append(item.page.id)

    def _called(self, *words: str) -> list[StoredPage]:
        ids = dict.fromkeys(page_id for word in words for page_id in self._by_word.get(caseless(word), ()))
        return [self._unclaimed[page_id] for page_id in ids if page_id in self._unclaimed]

    def _same(self, stored: StoredPage, record: PageRecord, digest: str | None) -> bool:
        """By the image or, where one side has none, by most outlines being exactly the same."""
        if digest and stored.image_file:
            return Path(stored.image_file).stem == digest
        present = {item.line.polygon for item in self._project.record(stored.page).lines}
        shared = sum(item.line.polygon in present for item in _lines_on(stored.page, record) or ())
        return 2 * shared >= len(record.lines) > 0

    def claim(self, item: PageInput, record: PageRecord, digest: str | None) -> StoredPage | None:
        found = [stored for stored in self._called(item.name, item.stem) if self._same(stored, record, digest)]
        if not found:
            # Its image may have come first, on its own and under its own name.
            stem = writable((item.image.path if item.image else Path(item.wanted_image)).stem)
            found = [s for s in self._called(stem) if s.image_file and s.page.id not in self._with_lines]
            if digest:
                found = [stored for stored in found if self._same(stored, record, digest)]
            elif len(found) > 1 or (found and _lines_on(found[0].page, record) is None):
                found = []
        return self._unclaimed.pop(found[0].page.id) if found else None

    def free_name(self, item: PageInput) -> str:
        longer = (name for name in item.names() if len(name) > len(item.name))
        options = chain([item.name], longer, (f"{item.name}-{number}" for number in count(2)))
        name = next(name for name in options if caseless(name) not in self._names)
        self._names.add(caseless(name))
        return name


def _import_page(
    project: Project, item: PageInput, register: _Register, approver: str | None, report: Report
) -> Counter[str]:
    record = item.load(report).record
    digest = file_digest(item.image.path) if item.image else None
    known = register.claim(item, record, digest)
    image_file = project.keep_image(item.image.path, digest) if item.image and digest else None
    page, lines = record.page, record.lines
    if known is None:
        stored = StoredPage(replace(page, name=register.free_name(item)), image_file, item.stem)
    elif image_file:
        page = replace(page, id=known.page.id, name=known.page.name, image=known.page.image or page.image)
        stored = StoredPage(page, image_file, known.stem)
    else:
        stored, lines = known, _lines_on(known.page, record) or ()
    with project.database.writing() as connection:
        changes.put_page(connection, stored)
        merging = PageUpdate(connection, stored.page, approver)
        if lines:
            merging.merge(lines)
    for warning in merging.warnings:
        report.warn(f"Page {stored.page.name}: {warning}.")
    if stored.image_file is None:
        report.fail(f"{str(item.missing_image()).removesuffix('.')} and import it again; its lines and text are kept.")
    return merging.counts + Counter(["known_pages" if known else "new_pages"])


def import_pages(
    project: Project,
    inputs: Iterable[Path],
    report: Report,
    *,
    lines: bool = False,
    approved: bool = False,
    reviewer: str | None = None,
) -> Imported:
    """Each page is imported whole or not at all. With `approved`, people's text is recorded as decided."""
    approver = signature(reviewer or preferences.reviewer()) if approved else None
    register = _Register(project)
    counts: Counter[str] = Counter()
    with page_inputs(inputs, report, lines=lines) as pages:
        for number, item in enumerate(pages):
            report.progress(number, len(pages), "Importing pages")
            with report.surviving():
                counts += _import_page(project, item, register, approver, report)
    return Imported(**counts)


class Destination:
    """A project that is created if need be, and taken away again if nothing could be imported into it."""

    def __init__(self, path: Path) -> None:
        self._is_new = not path.exists()
        self._project = Project.open_or_create(path)

    def __enter__(self) -> Project:
        return self._project

    def __exit__(self, *_: object) -> None:
        unused = self._is_new and not (self._project.pages() or library_sources(self._project))
        self._project.close()
        if unused:
            shutil.rmtree(self._project.path)
