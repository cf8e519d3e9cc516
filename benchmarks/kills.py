"""Kill Athar at random moments of importing, reviewing, exporting and teaching, and look at what is left.

python -m benchmarks.kills PAGES [--kills 200]
"""

import json
import multiprocessing
import os
import random
import shutil
import signal
import tempfile
import time
import zipfile
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import click
from lxml import etree

from athar.workflows import aligning, teaching
from athar.workflows.checking import check
from athar.workflows.exporting import export
from athar.workflows.importing import import_pages
from athar.workflows.project import Project
from athar.workflows.recognition import recognise
from athar.workflows.report import Report
from athar.workflows.review import Review

_EXPORTS = {"tei": "edition.xml", "docx": "edition.docx", "page": "page"}


def _import(project: Project, pages: Path, folder: Path) -> None:
    import_pages(project, [pages], Report(), approved=True)


def _review(project: Project, pages: Path, folder: Path) -> None:
    review = Review(project, "editor")
    with (folder / "acknowledged").open("w", buffering=1) as file:
        for record in (record for page in project.pages()[:4] for record in project.record(page).lines):
            print(review.decide(record, f"{record.text} ١").head, file=file)


def _export(project: Project, pages: Path, folder: Path) -> None:
    for kind, name in _EXPORTS.items():
        export(project, kind, folder / name, Report())


def _teach(project: Project, pages: Path, folder: Path) -> None:
    teaching.teach(project, Report(), teaching.Plan(0.25))


Work = Callable[[Project, Path, Path], None]


def _run(work: Work, start: Path, pages: Path, folder: Path, seconds: float | None) -> bool:
    """On a copy of the project `start`. Says whether it was still at work when it was killed."""

    def child() -> None:
        os.setsid()
        with Project(folder / "P.athar") as project:
            work(project, pages, folder)

    shutil.rmtree(folder, ignore_errors=True)
    shutil.copytree(start, folder / "P.athar")
    (process := multiprocessing.get_context("fork").Process(target=child)).start()
    process.join(seconds)
    if process.pid and process.is_alive():
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.kill()
    process.join()
    assert process.exitcode in (0, -signal.SIGKILL)
    return process.exitcode != 0


def _decisions(project: Project) -> set[str]:
    return {entry.id for page in project.pages() for record in project.record(page).lines for entry in record.log}


def _faults(folder: Path, before: set[str]) -> list[str]:
    file = folder / "acknowledged"
    acknowledged = before | set(file.read_text().split("\n")[:-1] if file.exists() else ())
    with Project(folder / "P.athar") as project:
        check(project, report := Report())
        faults = [*report.failures, *(f"lost {each}" for each in acknowledged - _decisions(project))]
        faults += [f"{page.name} came in without its lines" for page in project.pages() if not project.tallies(page.id)]
    try:
        for path in folder.rglob("[!.]*.xml"):
            etree.parse(path)
        for path in folder.glob("[!.]*.docx"):
            zipfile.ZipFile(path).close()
    except (etree.XMLSyntaxError, zipfile.BadZipFile):
        faults.append(f"{path.name} is half written")
    return faults


def _prepare(pages: Path, home: Path) -> None:
    Project.create(home / "Empty.athar").close()
    with Project.create(home / "Read.athar") as project:
        import_pages(project, [pages], Report())
        recognise(project, Report())
        for page in project.pages()[:4]:
            aligning.approve_imported(Review(project, "editor"), aligning.awaiting(project, page))


@click.command()
@click.argument("pages", type=Path)
@click.option("--kills", default=200)
def main(pages: Path, kills: int) -> None:
    rng, done, faults = random.Random(0), Counter[str](), []
    with tempfile.TemporaryDirectory(prefix="athar-") as scratch:
        home, folder = Path(scratch), Path(scratch, "trial")
        os.environ |= dict.fromkeys(("XDG_CONFIG_HOME", "XDG_DATA_HOME", "TMPDIR"), scratch)
        # A process that has run threads cannot safely be forked.
        (preparing := multiprocessing.get_context("fork").Process(target=_prepare, args=(pages, home))).start()
        preparing.join()
        for work, share in ((_import, 0.3), (_review, 0.35), (_export, 0.3), (_teach, 0.05)):
            start, name = home / ("Empty.athar" if work is _import else "Read.athar"), work.__name__[1:]
            with Project(start) as project:
                before = _decisions(project)
            began = time.perf_counter()
            _run(work, start, pages, folder, None)
            whole = time.perf_counter() - began
            while done[name] < round(share * kills):
                done[name] += _run(work, start, pages, folder, rng.uniform(0, whole))
                faults += _faults(folder, before)
    click.echo(json.dumps({"kills": done, "faults": faults}))


if __name__ == "__main__":
    main()
