"""Read the lines of a project, or of loose files."""

import os
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from athar.domain import Page, PageRecord
from athar.errors import InputError
from athar.formats.files import write_atomically
from athar.store import changes, records
from athar.workflows.inputs import PageInput
from athar.workflows.models import installed_models, load_model
from athar.workflows.project import Project
from athar.workflows.report import Report
from recognizer.model import SUFFIX, Model
from recognizer.reading import Reading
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
            report.progress(number, len(items), "Reading pages")
            started.extend(pool.submit(work, ahead) for ahead in items[number + len(started) : number + 2 * threads])
            with report.surviving():
                yield item, started.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)


def read_inputs(
    pages: Sequence[PageInput], model: Model, report: Report, threads: int | None = None
) -> Iterator[tuple[PageInput, PageRecord]]:
    """Each page with a reading for every line that has an outline."""
    recognizer = Recognizer(model)

    def read(item: PageInput) -> PageRecord:
        loaded = item.load(report)
        if (pixels := loaded.pixels) is None:
            raise item.missing_image()
        if item.file == item.image and not item.is_line:
            raise InputError(
                f"{item.file.shown} has no lines marked: give its PAGE or ALTO file, or --lines if it is one line."
            )
        lines = tuple(
            replace(r, reading=recognizer.read(pixels, r.line.polygon, r.line.baseline)) if r.line.polygon else r
            for r in loaded.record.lines
        )
        return replace(loaded.record, lines=lines)

    return _in_parallel(read, pages, threads, report)


def project_model(project: Project) -> Model:
    """The model that the project reads with."""
    name = project.setting("model") or ""
    return load_model(project.path / "models" / Path(name).name if name.endswith(SUFFIX) else name)


def use_model(project: Project, name: str | Path) -> None:
    """Read with this model from now on. A model from a file is copied into the project."""
    model = load_model(name)
    if str(name) not in installed_models():
        name = model.digest + SUFFIX
        write_atomically(project.path / "models" / name, model.to_bytes())
    project.put_setting("model", str(name))


def recognise(
    project: Project,
    report: Report,
    *,
    threads: int | None = None,
    page_done: Callable[[Page], None] = lambda page: None,
) -> int:
    """Read every line that the project's model has not, page by page, and say how many there were."""
    model = project_model(project)
    with project.database.reading() as connection:
        unread = records.unread_lines(connection, model.digest)
    pages, tallies = project.pages(), project.tallies()
    if bare := [page.name for page in pages if page.id not in tallies]:
        names = ", ".join(bare[:10]) + (f" and {len(bare) - 10} more" if bare[10:] else "")
        report.warn(f"These pages have no lines marked, so add their PAGE or ALTO files: {names}.")
    if not unread:
        return 0
    recognizer = Recognizer(model)

    def read(page: Page) -> dict[str, Reading]:
        pixels = project.image(page)
        lines = (item.line for item in project.record(page).lines if item.line.id in unread[page.id])
        return {line.id: recognizer.read(pixels, line.polygon, line.baseline) for line in lines}

    run, total = None, 0
    for page, readings in _in_parallel(read, [page for page in pages if page.id in unread], threads, report):
        if readings:
            with project.database.writing() as connection:
                run = run or changes.add_run(connection, model)
                changes.add_readings(connection, run, readings)
        total += len(readings)
        page_done(page)
    return total
