"""Every feature on a long project, through the API, the command line and the window, and again at ten times the size.

python -m benchmarks.scale PAGES [--lines 8000] [--keep FOLDER]

PAGES is a folder of transcribed pages. Each size gives a line of JSON, and the last line has their ratios.
Times are in seconds unless they say otherwise. The window is drawn off screen.
"""

import json
import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import click

from athar.workflows import aligning, backups, checking, collating, exporting, merging
from athar.workflows.project import DATABASE, Project
from athar.workflows.recognition import recognise
from athar.workflows.report import Report
from athar.workflows.review import Review
from athar.workflows.searching import Searcher
from benchmarks.long_project import build

_QUERY = "الفلاسفة"


def seconds(step: Callable[..., object], *arguments: object, **options: object) -> float:
    start = time.perf_counter()
    step(*arguments, **options)
    return round(time.perf_counter() - start, 3)


def _witness(truth: list[str], path: Path) -> collating.Witness:
    """With one word in fifty left out, and one doubled."""
    rng = random.Random(path.stem)
    words = (word for line in truth for word in line.split())
    path.write_text(" ".join(w for word in words for w in [word] * rng.choices((0, 1, 2), (1, 48, 1))[0]), "utf-8")
    return collating.Witness(path.stem, str(path))


def _api(path: Path, truth: list[str], folder: Path) -> dict[str, float]:
    with Project(path) as project:
        found = {"read_the_last_copy": seconds(recognise, project, Report())}
        found["lines"] = lines = sum(tally.lines for tally in project.tallies().values())
        found["kilobytes_a_line"] = round((path / DATABASE).stat().st_size / lines / 1000, 2)
        searcher = Searcher(project)
        found["text_search"] = seconds(searcher.search, _QUERY, ink=False)
        found |= {name: seconds(searcher.search, _QUERY) for name in ("first_ink_search", "ink_search")}
        for kind in ("text", "tei", "docx"):
            found[f"export_{kind}"] = seconds(exporting.export, project, kind, folder / f"out.{kind}", Report())
        found["check"] = seconds(checking.check, project, Report())
        found["back_up"] = seconds(backups.back_up, project)
        (typed := folder / "typed.txt").write_text(" ".join(truth), "utf-8")
        project.save_copy(folder / "Colleague.athar", Report())
        with Project(folder / "Colleague.athar") as other:
            found["align"] = seconds(aligning.align, other, typed, Report())
            review = Review(other, "colleague")
            for page in other.pages():
                aligning.approve_imported(review, aligning.awaiting(other, page))
            witnesses = [_witness(truth, folder / f"{siglum}.txt") for siglum in "BCD"]
            found["collate_three"] = seconds(collating.collate, other, witnesses, Report())
        project.save_copy(folder / "Merged.athar", Report())
    with Project(folder / "Merged.athar") as merged:
        found["merge_every_line"] = seconds(merging.merge, merged, other.path, Report())
    return found


def _command_line(path: Path) -> dict[str, float]:
    with Project(path) as project:
        page = project.pages()[-1]
        line = project.record(page).lines[0].line.name
    commands: dict[str, list[str | Path]] = {
        "help": ["--help"],
        "decide": ["decide", path, page.name, line, "--text", _QUERY],
        "search": ["search", path, _QUERY, "--no-ink"],
    }
    run = partial(subprocess.run, check=True, capture_output=True)
    return {name: seconds(run, [sys.executable, "-m", "athar", *rest]) for name, rest in commands.items()}


def _measure(pages: Path, count: int, folder: Path) -> dict[str, Any]:
    os.environ |= dict.fromkeys(("XDG_CONFIG_HOME", "XDG_DATA_HOME"), str(folder)) | {"QT_QPA_PLATFORM": "offscreen"}
    path, truth, importing = build(pages, count, folder)
    result = {"api": {"import": round(importing, 1), **_api(path, truth, folder)}, "command_line": _command_line(path)}
    # Half the lines are decided, as in the middle of the work.
    with Project(path) as project:
        review = Review(project, "editor")
        for page in (every := project.pages())[len(every) // 2 :]:
            aligning.approve_imported(review, aligning.awaiting(project, page))
    command = [sys.executable, "-m", "benchmarks.scale_window", str(path), str(time.time())]
    return result | {"window": json.loads(subprocess.check_output(command))}


@click.command()
@click.argument("source", type=Path)
@click.option("--lines", default=8000)
@click.option("--sizes", default="1,10", help="Multiples of that many lines.")
@click.option("--keep", type=Path, help="A new folder to leave the projects in, for profiling.")
def main(source: Path, lines: int, sizes: str, keep: Path | None) -> None:
    results, home = [], keep or Path(tempfile.mkdtemp(prefix="athar-"))
    try:
        for size in map(int, sizes.split(",")):
            (home / str(size)).mkdir(parents=True)
            results.append(_measure(source, size * lines, home / str(size)))
            click.echo(json.dumps(results[-1]))
    finally:
        if not keep:
            shutil.rmtree(home)
    click.echo(
        json.dumps({name: round(results[-1]["api"][name] / each, 1) for name, each in results[0]["api"].items()})
    )


if __name__ == "__main__":
    main()
