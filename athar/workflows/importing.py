"""Bring pages into a project. Importing again adds what changed, and never overrides a person."""

import hashlib
import shutil
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import chain, count
from pathlib import Path

from athar.domain import Action, Decision, Line, LineRecord, Page, PageRecord, Status, Transcript, new_id, now
from athar.formats.layout import Layout, scale_to
from athar.store import changes, records
from athar.store.database import Connection
from athar.store.records import StoredPage
from athar.workflows import preferences
from athar.workflows.finding import caseless
from athar.workflows.inputs import PageInput, page_inputs, writable
from athar.workflows.library import library_sources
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


def _layout_digest(record: PageRecord) -> str | None:
    shapes = [(item.line.name, item.line.polygon) for item in record.lines]
    return hashlib.sha256(repr(shapes).encode()).hexdigest() if shapes else None


class _Register:
    """The project's pages, for telling whether an input is one of them."""

    def __init__(self, stored: Iterable[StoredPage]) -> None:
        self._names: set[str] = set()
        self._unclaimed: dict[str, StoredPage] = {}
        self._by_word: dict[str, list[str]] = defaultdict(list)
        for item in stored:
            self._names.add(caseless(item.page.name))
            self._unclaimed[item.page.id] = item
            for word in {item.page.name, item.stem, Path(item.page.image or item.stem).stem}:
                self._by_word[caseless(word)].append(item.page.id)

    def claim(self, item: PageInput, digest: str | None, layout: str | None) -> StoredPage | None:
        """The page with this input's name and image or, where an image is lacking, its name and lines."""

        def called(*words: str) -> list[StoredPage]:
            ids = dict.fromkeys(page_id for word in words for page_id in self._by_word.get(caseless(word), ()))
            return [self._unclaimed[page_id] for page_id in ids if page_id in self._unclaimed]

        def same(stored: StoredPage) -> bool:
            if digest and stored.image_file:
                return Path(stored.image_file).stem == digest
            return layout is not None and stored.layout_digest == layout

        found = [stored for stored in called(item.name, item.stem) if same(stored)]
        if not found and item.image:
            # Its image came first, on its own and under its own name.
            found = [s for s in called(writable(item.image.path.stem)) if same(s) and not s.layout_digest]
        elif not found:
            bare = [stored for stored in called(item.stem) if not stored.layout_digest]
            found = bare if len(bare) == 1 else []
        return self._unclaimed.pop(found[0].page.id) if found else None

    def free_name(self, item: PageInput) -> str:
        longer = (name for name in item.names() if len(name) > len(item.name))
        options = chain([item.name], longer, (f"{item.name}-{number}" for number in count(2)))
        name = next(name for name in options if caseless(name) not in self._names)
        self._names.add(caseless(name))
        return name


class _PageImport:
    """One page's transaction."""

    def __init__(self, connection: Connection, page: Page, approver: str | None) -> None:
        self._connection, self._page, self._approver = connection, page, approver
        self.counts: Counter[str] = Counter()
        self.warnings: list[str] = []

    def _succeed(self, old: LineRecord, line: Line, position: int) -> LineRecord:
        """A new line in place of `old`, with its texts, decision and draft but not its readings."""
        worked_on = old.decision is not None or old.draft is not None
        changes.retire_line(self._connection, old.line.id)
        changes.add_line(self._connection, self._page.id, line, position, second_look=worked_on)
        changes.add_lineage(self._connection, line.id, old.line.id)
        changes.add_transcripts(self._connection, line.id, old.transcripts)
        changes.put_draft(self._connection, line.id, old.draft)
        head = None
        # Sources, variants and rejections go with the text, in their order, and then the decision itself.
        for entry in (*(e for e in old.standing if e.proposal), *filter(None, [old.decision])):
            text = entry.text if entry.settles else ""
            action, status = (Action.INHERIT, entry.status) if entry.settles else (entry.action, Status.UNREVIEWED)
            heir = replace(entry, action=action, status=status, text=text, follows=head, draft=None, id=new_id())
            changes.append(self._connection, line.id, heir)
            head = heir.id
        if worked_on:
            self.warnings.append(f"line {line.name} has a new outline; its text is kept and needs a second look")
        return records.line_record(self._connection, line.id)

    def _place(self, line: Line, old: LineRecord | None, position: int) -> LineRecord:
        if old is None:
            changes.add_line(self._connection, self._page.id, line, position)
            self.counts["new_lines"] += 1
            return LineRecord(line)
        if line.polygon and (line.polygon, line.baseline) != (old.line.polygon, old.line.baseline):
            return self._succeed(old, line, position)
        changes.place_line(self._connection, replace(line, id=old.line.id), position)
        return old

    def _add_texts(self, record: LineRecord, texts: tuple[Transcript, ...]) -> None:
        *earlier, main = texts
        # A project's own export, coming back, brings nothing new.
        own = {record.reading and record.reading.visual, record.decision and record.decision.text}
        known = own | {transcript.text for transcript in record.transcripts}
        new = [transcript for transcript in earlier if transcript.text not in known]
        latest = [(t.text, t.by_machine) for t in (*record.transcripts, *new)][-1:]
        echo = main.text in own and (main.by_machine or main.reviewer)
        if latest != [(main.text, main.by_machine)] and not echo:
            new.append(main)
        changes.add_transcripts(self._connection, record.line.id, new)
        self.counts["new_texts"] += len(new)
        if record.decision:
            if not main.by_machine and main.text != record.text:
                self.counts["conflicts"] += 1
                self.warnings.append(
                    f"line {record.line.name} stays as decided, “{record.text}”; the file has “{main.text}”"
                )
        elif self._approver and main.by_machine:
            self.counts["by_machine"] += 1
        elif self._approver:
            status = Status.APPROVED if main.status is Status.UNREVIEWED else main.status
            reviewer, time = main.reviewer or self._approver, main.time or now()
            entry = Decision(Action.IMPORT, status, main.text, reviewer, record.head, time=time)
            changes.append(self._connection, record.line.id, entry)
            self.counts["decided"] += 1

    def merge(self, incoming: tuple[LineRecord, ...]) -> None:
        present = {record.line.name: record for record in records.page_lines(self._connection, self._page.id)}
        named = {item.line.name for item in incoming}
        # A line that the file lacks stays behind the line that it followed.
        following: dict[str | None, list[Line]] = defaultdict(list)
        last = None
        for name, record in present.items():
            if name in named:
                last = name
            else:
                following[last].append(record.line)
                self.warnings.append(f"line {name} is no longer in the file, and stays in the project")
        positions = count()
        for item in (None, *incoming):
            if item:
                record = self._place(item.line, present.get(item.line.name), next(positions))
                if item.transcripts:
                    self._add_texts(record, item.transcripts)
            for line in following[item.line.name if item else None]:
                changes.place_line(self._connection, line, next(positions))
        if machine := self.counts.pop("by_machine", 0):
            self.warnings.append(f"the file marks {machine} of its texts as a machine's, so they are not approved")


def _import_page(
    project: Project, item: PageInput, register: _Register, approver: str | None, report: Report
) -> Counter[str]:
    record = item.load(report).record
    digest, layout = file_digest(item.image.path) if item.image else None, _layout_digest(record)
    known = register.claim(item, digest, layout)
    image_file = project.keep_image(item.image.path, digest) if item.image and digest else None
    page, lines = record.page, record.lines
    if known is None:
        stored = StoredPage(replace(page, name=register.free_name(item)), image_file, item.stem, layout)
    elif image_file:
        page = replace(page, id=known.page.id, name=known.page.name, image=known.page.image or page.image)
        stored = StoredPage(page, image_file, known.stem, layout or known.layout_digest)
    else:
        scaled = scale_to(Layout("", (page.width, page.height), lines), known.page.width, known.page.height)
        if scaled is None:
            raise item.missing_image()
        stored, lines = replace(known, layout_digest=layout), scaled.lines
    with project.database.writing() as connection:
        changes.put_page(connection, stored)
        merging = _PageImport(connection, stored.page, approver)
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
    with project.database.reading() as connection:
        register = _Register(records.stored_pages(connection))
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
