"""Bring pages into a project. Importing again adds what changed, and never overrides a person."""

import hashlib
import json
import shutil
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain, count
from pathlib import Path

from athar.domain import LineRecord, Page, PageRecord, storable_name
from athar.domain.layout_edits import turned
from athar.errors import UserError
from athar.formats.files import file_digest
from athar.formats.images import page_images
from athar.formats.layout_xml.page_layout import Layout, scale_to
from athar.store import changes, records
from athar.store.records import StoredPage
from athar.workflows.importing.update_page import PageUpdate
from athar.workflows.inputs.input_files import InputFile, caseless
from athar.workflows.inputs.list_pages import page_inputs
from athar.workflows.inputs.many_page_files import Part
from athar.workflows.inputs.page_input import LoadedPage, PageInput
from athar.workflows.library.known_texts import library_sources
from athar.workflows.local_files import preferences
from athar.workflows.local_files.path_arguments import AnyPath, Paths, as_path
from athar.workflows.project import Project
from athar.workflows.report import Report
from athar.workflows.review import signature
from recognizer.messages import Message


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


def _lines_on(page: Page, record: PageRecord, *, as_photographed: bool = False) -> tuple[LineRecord, ...] | None:
    """The record's lines at the size of `page` and turned as it is, or None if the proportions differ."""
    size, lines = (record.page.width, record.page.height), record.lines
    if as_photographed:
        lines = tuple(replace(item, line=turned(item.line, record.page, page.turns)) for item in lines)
        size = size[::-1] if page.turns % 2 else size
    scaled = scale_to(Layout("", size, lines), page.width, page.height)
    return scaled.lines if scaled else None


def _is_other_page(stored: StoredPage, part: Part) -> bool:
    volume, _, identity = json.loads(stored.source or "[0, 0, 0]")
    return bool(volume == part.volume and identity != part.identity)


class _Register:
    """The project's pages, for telling whether an input is one of them."""

    def __init__(self, project: Project) -> None:
        with project.database.reading() as connection:
            stored = records.stored_pages(connection)
        self._project = project
        self.image_digests = {Path(item.image_file).stem for item in stored if item.image_file}
        self._with_lines = set(project.tallies()) - {item.page.id for item in stored if item.searched}
        self._by_source = {json.loads(item.source)[2]: item for item in stored if item.source}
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
            return Path(stored.image_file).stem == digest or self._is_exported(stored.page, record, digest)
        present = {item.line.polygon for item in self._project.record(stored.page).lines}
        shared = sum(item.line.polygon in present for item in _lines_on(stored.page, record) or ())
        return 2 * shared >= len(record.lines) > 0

    def _is_exported(self, page: Page, record: PageRecord, digest: str) -> bool:
        """Whether this is the upright copy of the page's image that an export holds."""
        with suppress(UserError):
            if (page.width, page.height) == (record.page.width, record.page.height):
                return hashlib.sha256(self._project.upright_image(page) or b"").hexdigest() == digest
        return False

    def whole(self, item: PageInput) -> Page | None:
        """This page of a volume if it came in before, so that fetching it again would bring nothing."""
        if stored := self._by_source.get(item.part.identity) if item.part else None:
            copy = self._project.path / "images" / Path(stored.image_file or "_").name
            return stored.page if copy.is_file() and file_digest(copy) == copy.stem else None
        return None

    def claim(self, item: PageInput, record: PageRecord, digest: str | None) -> StoredPage | None:
        found = [stored for stored in self._called(item.name, item.stem) if self._same(stored, record, digest)]
        # Another page of the same volume may well have the same picture: that of a blank leaf.
        found = [stored for stored in found if not (item.part and _is_other_page(stored, item.part))]
        if not found and not item.part:
            # Its image may have come first, on its own and under its own name.
            stem = storable_name((item.image.path if item.image else Path(item.wanted_image)).stem)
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


def _on_stored_image(
    project: Project, stored: StoredPage, item: PageInput, loaded: LoadedPage, report: Report
) -> LoadedPage:
    """Lay the lines of an XML file that came without its image on the project's copy, if an EXIF tag turns that."""
    copy = project.path / "images" / Path(stored.image_file or "_").name
    if stored.page.turns or not copy.is_file() or not page_images.is_turned_by_tag(copy, stored.page.name):
        return loaded
    with_image = replace(item, image=InputFile(copy, copy, named=False))
    return with_image.load(report, may_ignore_tag=False)


def _import_page(
    project: Project, item: PageInput, register: _Register, approver: str | None, report: Report
) -> tuple[Page, Counter[str]]:
    image: Path | bytes | None = None
    digest = None
    image_file = None
    if item.image and not item.part:
        image = item.image.path
        digest = file_digest(image)
    # A page that has this very file already must not come a second time as a copy without its EXIF tag.
    loaded = item.load(report, may_ignore_tag=digest not in register.image_digests)
    if loaded.encoded:
        image = loaded.encoded
        digest = hashlib.sha256(image).hexdigest()
    known = register.claim(item, loaded.record, digest)
    if known and not image:
        loaded = _on_stored_image(project, known, item, loaded, report)
    record = loaded.record
    page = record.page
    lines = record.lines
    own_image = known is None or known.image_file is None or Path(known.image_file).stem == digest
    if image and digest and own_image:
        image_file = project.keep_image(image, digest, Path(page.image or "").suffix)
    with project.database.writing() as connection:
        if known is None:
            source = item.part.source if item.part else ""
            page = replace(page, name=register.free_name(item))
            stored = StoredPage(page, image_file, item.stem, source, folio_given=bool(page.folio))
        else:
            stored = records.stored_pages(connection, known.page.id)[0]
            if image_file and stored.image_file is None:
                stored = replace(
                    stored, page=replace(stored.page, width=page.width, height=page.height, image=page.image)
                )
            stored = replace(stored, image_file=image_file or stored.image_file)
            sideways = (page.width > page.height) != (stored.page.width > stored.page.height)
            lines = _lines_on(stored.page, record, as_photographed=bool(image_file) or sideways) or ()
        changes.put_page(connection, stored)
        merging = PageUpdate(connection, stored.page, approver if loaded.lies_on_ink else None)
        if lines:
            merging.merge(lines)
    for warning in merging.warnings:
        report.warn(Message("Page {0}: {1}.", stored.page.name, warning))
    if stored.image_file is None:
        report.fail(
            Message(
                "The image {0} for {1} was not found; put it beside that file and import it again; its lines and "
                "text are kept.",
                item.wanted_image,
                item.file.shown,
            )
        )
    return stored.page, merging.counts + Counter(["known_pages" if known else "new_pages"])


def _fill_gaps(project: Project, known: set[str], arrived: Sequence[tuple[PageInput, str]]) -> None:
    """Put new pages among the earlier ones of their volume or folder, as after an import that had failed for some."""
    with project.database.writing() as connection:
        stored = records.stored_pages(connection)
        order = [item.page.id for item in stored]
        numbers: dict[object, dict[str, int]] = defaultdict(dict)
        for earlier in stored:
            if earlier.source:
                volume, number, _ = json.loads(earlier.source)
                numbers[volume][earlier.page.id] = number
        for index, (item, page) in enumerate(arrived):
            numbers[item.part.volume if item.part else item.file.path.parent][page] = (
                item.part.number if item.part else index
            )
        for own in numbers.values():
            pages = sorted(own, key=own.__getitem__)
            if known.intersection(pages) and not known.issuperset(pages):
                order = [page for page in order if page in known or page not in own]
                place = min(order.index(page) for page in pages if page in known)
                for page in pages:
                    if page in known:
                        place = order.index(page)
                    else:
                        order.insert(place, page)
                    place += 1
        changes.order_pages(connection, order)


def import_pages(
    project: Project,
    inputs: Paths,
    report: Report,
    *,
    lines: bool = False,
    pages: str = "",
    approved: bool = False,
    reviewer: str | None = None,
    page_done: Callable[[Page], None] = lambda page: None,
) -> Imported:
    """Each page is imported whole or not at all. With `approved`, people's text is recorded as decided.

    `pages` is a range such as `3-10, 15` within each PDF, TIFF or manifest.
    """
    approver = signature(reviewer or preferences.reviewer()) if approved else None
    register, known = _Register(project), {page.id for page in project.pages()}
    counts: Counter[str] = Counter()
    arrived: list[tuple[PageInput, str]] = []
    with page_inputs(inputs, report, lines=lines, pages=pages) as items:
        try:
            for number, item in enumerate(items):
                report.progress(number, len(items), Message("Importing pages"))
                with report.surviving():
                    if page := register.whole(item):
                        counts["known_pages"] += 1
                    else:
                        page, added = _import_page(project, item, register, approver, report)
                        counts += added
                        page_done(page)
                    arrived.append((item, page.id))
        finally:
            if known and counts["new_pages"]:
                _fill_gaps(project, known, arrived)
    return Imported(**counts)


class Destination:
    """A project that is created if need be, and taken away again if nothing could be imported into it."""

    def __init__(self, path: AnyPath) -> None:
        path = as_path(path)
        self._is_new = not path.exists()
        self._project = Project.open_or_create(path)

    def __enter__(self) -> Project:
        return self._project

    def __exit__(self, *_: object) -> None:
        unused = self._is_new and not (self._project.pages() or library_sources(self._project))
        self._project.close()
        if unused:
            shutil.rmtree(self._project.path)
