"""Find and read the lines of a project, or of loose files."""

import os
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from athar.domain import LineRecord, Page
from athar.formats.files import write_atomically
from athar.store import changes, recognition_runs, records
from athar.store.database import Connection
from athar.workflows.inputs.page_input import LoadedPage, PageInput
from athar.workflows.lines.replace_lines import store_readings
from athar.workflows.models.installed import PRINT, load_model, shipped_models
from athar.workflows.models.page_reader import AnyPageReader, PageReader
from athar.workflows.project import Project
from athar.workflows.report import Report
from recognizer.array_types import Pixels
from recognizer.layout.detect_writing import has_writing
from recognizer.messages import Message
from recognizer.model import SUFFIX, Model
from recognizer.runtime import Recognizer

Item = TypeVar("Item")
Result = TypeVar("Result")

# Beyond this, the Python part of decoding keeps more threads waiting.
_MOST_THREADS = 4


def _in_parallel(
    work: Callable[[Item], Result], items: Sequence[Item], threads: int | None, report: Report
) -> Iterator[tuple[Item, Result]]:
    """Results in order, with only a few pages in memory. An item that fails is reported and passed over."""
    threads = threads or min(_MOST_THREADS, os.cpu_count() or 1)
    pool = ThreadPoolExecutor(threads)
    started: deque[Future[Result]] = deque()
    try:
        for number, item in enumerate(items):
            report.progress(number, len(items), Message("Reading pages"))
            started.extend(pool.submit(work, ahead) for ahead in items[number + len(started) : number + 2 * threads])
            with report.surviving():
                yield item, started.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)


def _find_lines(reader: AnyPageReader, pixels: Pixels, page_name: str, report: Report) -> tuple[LineRecord, ...]:
    """Find and read a page's lines. Warn if that gives no text, unless the page is blank."""
    lines = tuple(reader.find(pixels))
    if not any(record.text for record in lines) and has_writing(pixels):
        report.warn(
            Message(
                "Page {0} seems to have writing, but no line of it could be read; draw its lines in the window, "
                "or use a clearer image.",
                page_name,
            )
        )
    return lines


def read_input(item: PageInput, reader: AnyPageReader, report: Report) -> LoadedPage:
    """Give the page with a reading for every line that has an outline. A page with no lines has them found first."""
    loaded = item.load(report)
    pixels = loaded.pixels
    if pixels is None:
        raise item.missing_image()
    if not loaded.record.lines:
        lines = _find_lines(reader, pixels, item.name, report)
    else:
        read = iter(reader.read_all(pixels, [record.line for record in loaded.record.lines if record.line.polygon]))
        lines = tuple(replace(r, reading=next(read).reading) if r.line.polygon else r for r in loaded.record.lines)
    return replace(loaded, record=replace(loaded.record, lines=lines), pixels=None)


def read_inputs(
    pages: Sequence[PageInput], reader: AnyPageReader, report: Report, threads: int | None = None
) -> Iterator[tuple[PageInput, LoadedPage]]:
    return _in_parallel(lambda item: read_input(item, reader, report), pages, threads, report)


def project_model(project: Project) -> Model:
    """The model that the project reads with. Until one is chosen, the shipped one that has read most of it."""
    with project.database.reading() as connection:
        name = records.setting(connection, "model") or (PRINT if records.commonest_model(connection) == PRINT else "")
    return load_model(project.path / "models" / Path(name).name if name.endswith(SUFFIX) else name)


def _keep(project: Project, model: Model, stem: str) -> None:
    """Copy a model into the project, provided that it can be run."""
    Recognizer(model)
    write_atomically(project.path / "models" / (stem + SUFFIX), model.to_bytes())


def use_model(project: Project, name: str | Path) -> None:
    """Read with this model from now on. Unless it comes with Athar, it is copied into the project."""
    if str(name) in shipped_models():
        project.put_setting("model", str(name))
        return
    model = load_model(name)
    _keep(project, model, model.fingerprint)
    project.put_setting("model", model.fingerprint + SUFFIX)


def second_model(project: Project) -> Model | None:
    digest = project.setting(records.SECOND_MODEL)
    return Model.load(project.path / "models" / Path(digest + SUFFIX).name) if digest else None


def use_second_model(project: Project, name: str | Path | None) -> None:
    """Have `recognise` add this model's reading to each line's evidence, or with None stop showing one."""
    if not name:
        project.put_setting(records.SECOND_MODEL, "")
        return
    model = load_model(name)
    _keep(project, model, model.digest)
    project.put_setting(records.SECOND_MODEL, model.digest)


def _read_second(
    project: Project, model: Model, report: Report, threads: int | None, only: Page | None
) -> Iterator[Page]:
    with project.database.reading() as connection:
        unread = records.without_second_reading(connection, model.digest)
    pages = [p for p in project.pages() if p.id in unread and p.image and not p.aside and p.id == (only or p).id]
    reader = PageReader(model, alternatives=False, report=report)

    def read(page: Page) -> dict[str, str]:
        pixels, lines = project.image(page), (record.line for record in project.record(page).lines)
        return {line.id: reader.read(pixels, line).visual for line in lines if line.id in unread[page.id]}

    for page, texts in _in_parallel(read, pages, threads, report):
        if texts:
            with project.database.writing() as connection:
                changes.add_second_readings(connection, model, texts)
            yield page


def _to_do(project: Project, models: Sequence[Model], decided: bool = True) -> dict[Page, set[str] | None]:
    """Each page's lines that none of these models has read, or no model at all; None where they are yet to be found."""
    with project.database.reading() as connection:
        unread = recognition_runs.unread_lines(connection, models, decided=decided)
        tallies = records.tallies(connection)
        return {
            stored.page: unread.get(stored.page.id)
            for stored in records.stored_pages(connection)
            if not stored.page.aside
            and stored.image_file
            and (stored.page.id in unread or not (stored.searched or stored.page.id in tallies))
        }


def is_unfinished(project: Project) -> bool:
    """Whether some page has yet to have its lines found, as after a run that was stopped."""
    with project.database.reading() as connection:
        return records.has_unsearched_page(connection)


def read_unread(project: Project, report: Report) -> None:
    """Recognise, if some page or line has never been read."""
    if _to_do(project, ()):
        recognise(project, report, decided=False)


def _store_found(connection: Connection, page: Page, found: Sequence[LineRecord]) -> bool:
    """Unless the page has been turned or given lines meanwhile."""
    stored = records.stored_pages(connection, page.id)[0]
    if stored.searched or stored.page.turns != page.turns or records.tallies(connection, page.id):
        return False
    changes.put_page(connection, replace(stored, searched=True))
    for position, record in enumerate(found):
        changes.add_line(connection, page.id, record.line, position)
    return True


def recognise(
    project: Project,
    report: Report,
    *,
    threads: int | None = None,
    only: Page | None = None,
    decided: bool = True,
    page_done: Callable[[Page], None] = lambda page: None,
) -> int:
    """Find the lines of pages that have none, and read every line that the project's model has not.

    Each page is stored as it is finished, so a run that was stopped goes on from there. Gives the lines read.
    Without `decided`, a line that has a decision keeps the reading that it has.
    """
    if project.setting("model"):
        reader = PageReader(project_model(project), report=report)
    else:
        reader = PageReader.of(None, report=report)
    # A taught model has seen the decided text, and its reading would be no evidence for it.
    decided = decided and not reader.model.teaching.lessons
    to_do = {
        page: lines for page, lines in _to_do(project, reader.models, decided).items() if not only or page.id == only.id
    }

    def read(page: Page) -> Sequence[LineRecord]:
        pixels = project.image(page)
        unread = to_do[page]
        if unread is None:
            return _find_lines(reader, pixels, page.name, report)
        return reader.read_all(pixels, [item.line for item in project.record(page).lines if item.line.id in unread])

    total = 0
    for page, read_lines in _in_parallel(read, list(to_do), threads, report):
        with project.database.writing() as connection:
            if to_do[page] is not None or _store_found(connection, page, read_lines):
                store_readings(connection, reader.models, read_lines)
                total += len(read_lines)
        page_done(page)
    if second := second_model(project):
        for page in _read_second(project, second, report, threads, only):
            page_done(page)
    return total
