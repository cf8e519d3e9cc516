"""Measure a lesson on the very lines that it learns from. Each folder of transcribed pages becomes one project.

    python -m benchmarks.teaching.self_taught FOLDER... -o OUT --minutes 5 [--model MODEL] [--approve 4 --last 12]

The transcriptions are only scored against, unless pages are approved. OUT gets the projects, and their evidence as JSON
Lines in `before/` and `after/`. With `--common`, the true words that occur less than twice in those texts are counted.
"""

import json
import time
from collections import Counter
from collections.abc import Sequence, Set
from contextlib import closing
from pathlib import Path
from unicodedata import category

import click

from athar.domain import LineRecord
from athar.workflows import teaching
from athar.workflows.counsel import Counsel
from athar.workflows.exporting import export
from athar.workflows.importing import import_pages
from athar.workflows.inputs.text_files import read_works
from athar.workflows.models.project_models import use_model
from athar.workflows.project import Project
from athar.workflows.recognition import recognise
from athar.workflows.report import Report
from athar.workflows.review import Review
from recognizer.scoring.error_rates import error_rate
from recognizer.text import VOWELS, fold, tidy


def common_words(texts: Path) -> set[str]:
    """Return the folded words that occur at least twice in the texts."""
    written = Counter[str]()
    for _, work in read_works([texts], Report()):
        written.update(work.text.split())
    folded = Counter[str]()
    for word, count in written.items():
        folded.update(dict.fromkeys(fold(word).split(), count))
    return {word for word, count in folded.items() if count >= 2}


def advised_lines(project: Project, last_pages: int) -> list[LineRecord]:
    """Return the transcribed lines of the last pages, or of all for 0, each with its reading and its suggestion."""
    recognise(project, Report(), decided=False)
    with closing(Counsel.of(project, Report())) as counsel:
        counsel.catch_up()
        pages = [counsel.advised_page(project.record(page)) for page in project.pages()[-last_pages:]]
    return [record for page in pages for record in page.lines if record.reading and record.transcripts]


def figures(lines: Sequence[LineRecord], common: Set[str]) -> dict[str, float]:
    """Return the lines' error rates, and how many small signs and rare true words their visual readings have."""
    visual = [(record.transcripts[-1].text, record.reading.visual) for record in lines if record.reading]
    suggested = [(record.transcripts[-1].text, record.advice.text) for record in lines]
    found = {
        "visual": error_rate(visual, fold),
        "suggested": error_rate(suggested, fold),
        "raw": error_rate(visual, tidy),
    }
    found["vowels"] = sum(char in VOWELS for _, reading in visual for char in reading)
    found["digits_and_punctuation"] = sum(category(char)[0] in "NP" for _, reading in visual for char in reading)
    if common:
        found["rare_words"] = 0
        for truth, reading in visual:
            rare = Counter(word for word in fold(truth).split() if word not in common)
            found["rare_words"] += (rare & Counter(fold(reading).split())).total()
    return found


@click.command()
@click.argument("folders", nargs=-1, required=True, type=Path)
@click.option("-o", "--out", required=True, type=Path)
@click.option("--minutes", default=5.0)
@click.option("--model")
@click.option("--lines", is_flag=True, help="Each image is one line.")
@click.option("--approve", default=0, help="Approve this many pages, from the first.")
@click.option("--last", default=0, help="Score only this many pages, from the last.")
@click.option("--common", type=Path, help="The texts that say which words are rare.")
def main(
    folders: tuple[Path, ...],
    out: Path,
    minutes: float,
    model: str | None,
    lines: bool,
    approve: int,
    last: int,
    common: Path | None,
) -> None:
    """Print one JSON object for each folder."""
    words = common_words(common) if common else set()
    for folder in folders:
        with Project.create(out / f"{folder.name}.athar") as project:
            import_pages(project, [folder], Report(), lines=lines)
            if model:
                use_model(project, model)
            before = figures(advised_lines(project, last), words)
            export(project, "jsonl", out / "before" / f"{folder.name}.jsonl", Report())
            for page in project.pages()[:approve]:
                for record in project.record(page).lines:
                    Review(project, "benchmark").decide(record, record.transcripts[-1].text)
            start = time.perf_counter()
            lesson = teaching.teach(project, Report(), teaching.Plan(minutes))
            seconds = round(time.perf_counter() - start)
            after = figures(advised_lines(project, last), words)
            export(project, "jsonl", out / "after" / f"{folder.name}.jsonl", Report())
        trials = [(trial.letters.before, trial.letters.after) for trial in lesson.trials]
        result = {"outcome": lesson.outcome.name, "seconds": seconds, "steps": lesson.steps, "trials": trials}
        click.echo(json.dumps({"folder": folder.name} | result | {"before": before, "after": after}))


if __name__ == "__main__":
    main()
