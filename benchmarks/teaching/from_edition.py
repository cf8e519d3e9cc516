"""What a lesson gains on the second half of a manuscript's pages, which it never sees.

    python -m benchmarks.teaching.from_edition PAGES --approve 4 --minutes 2
    python -m benchmarks.teaching.from_edition PAGES --edition FILE --minutes 5 [--plant]

With --plant, one word in twenty of the edition is first changed to a real word one letter away. `planted` counts
the changes that fall on a true word of the pages, and how many of them the visual readings then show.
"""

import json
import random
import tempfile
import time
from collections import Counter, defaultdict
from contextlib import closing
from pathlib import Path

import click
from rapidfuzz.distance import Levenshtein

from athar.domain import LineRecord, ParallelState
from athar.domain.word_correspondence import attach
from athar.evidence.parallels.check_parallel_against_ink import bare_words
from athar.workflows import arranging, teaching
from athar.workflows.counsel import Counsel
from athar.workflows.importing import import_pages
from athar.workflows.inputs.text_files import read_works
from athar.workflows.library.known_texts import add_to_library
from athar.workflows.project import Project
from athar.workflows.recognition import recognise
from athar.workflows.report import Report
from athar.workflows.review import Review
from recognizer.scoring.error_rates import error_rates
from recognizer.text import fold


def plant(words: list[str]) -> list[str]:
    """Every twentieth word, or the next that can be, becomes another of the text's words."""
    counts, rng = Counter(map(fold, words)), random.Random(0)
    near = defaultdict(set)
    for word in (word for word in counts if counts[word] > 1 and len(word) > 2):
        for index in range(len(word)):
            near[word[:index], word[index + 1 :]].add(word)
    changed, owed = list(words), 0
    for place, word in enumerate(map(fold, words)):
        owed += place % 20 == 0
        others = sorted({o for i in range(len(word)) for o in near.get((word[:i], word[i + 1 :]), ())} - {word})
        if owed and others:
            changed[place], owed = rng.choice(others), owed - 1
    return changed


def planted(lines: list[LineRecord], true: list[str], changed: list[str]) -> dict[str, int]:
    swaps = {(fold(true[n - 1]), fold(true[n])): fold(changed[n]) for n in range(1, len(true)) if true[n] != changed[n]}
    counts = Counter[str]()
    for record in lines:
        if record.reading and record.advice.parallel.state is ParallelState.UNIQUE:
            words, visual = fold(record.transcripts[-1].text).split(), fold(record.reading.visual)
            edition = fold(bare_words(record.advice.parallel.matches[0].text)).split()
            places = attach(words, visual)
            for edit in Levenshtein.editops(words, edition):
                if edit.tag == "replace":
                    before, word, new = ["", *words][edit.src_pos], words[edit.src_pos], edition[edit.dest_pos]
                    if swaps.get((before, word)) == new or (
                        not before and new in {n for (_, w), n in swaps.items() if w == word}
                    ):
                        counts.update(["planted", *["read"] * (new in visual[slice(*places[edit.src_pos])].split())])
    return {"planted": counts["planted"], "read": counts["read"]}


def advised(project: Project) -> list[list[LineRecord]]:
    recognise(project, Report(), decided=False)
    with closing(Counsel.of(project, Report())) as counsel:
        counsel.catch_up()
        return [list(counsel.advised_page(project.record(page)).lines) for page in project.pages()]


def figures(pages: list[list[LineRecord]]) -> dict[str, float]:
    lines = [(r.transcripts[-1].text, r.reading.visual, r.advice.text) for page in pages for r in page if r.reading]
    visual, suggested = (error_rates([(line[0], line[which]) for line in lines]) for which in (1, 2))
    return {
        "cer_letters": visual["cer_letters"],
        "cer_raw": visual["cer_raw"],
        "suggestion_cer_letters": suggested["cer_letters"],
    }


@click.command()
@click.argument("pages", type=Path)
@click.option("--approve", default=0, help="So many pages, from the first.")
@click.option("--edition", type=Path)
@click.option("--plant", "planting", is_flag=True)
@click.option("--minutes", default=2.0)
def main(pages: Path, approve: int, edition: Path | None, planting: bool, minutes: float) -> None:
    with tempfile.TemporaryDirectory() as scratch, Project.create(Path(scratch, "P.athar")) as project:
        import_pages(project, [pages], report := Report())
        true, changed = list[str](), list[str]()
        if edition and planting:
            true = bare_words(" ".join(work.text for _, work in read_works([edition], report))).split()
            (edition := Path(scratch, "changed.txt")).write_text(" ".join(changed := plant(true)), "utf-8")
        if edition:
            add_to_library(project, [edition], report)
        before, half = advised(project), len(project.pages()) // 2
        for record in (record for page in before[:approve] for record in page):
            Review(project, "benchmark").decide(record, record.transcripts[-1].text)
        unseen = {page.id for page in project.pages()[half:]}
        arranging.set_aside(project, unseen, True)
        start = time.perf_counter()
        click.echo(lesson := teaching.teach(project, report, teaching.Plan(minutes, edition is not None)), err=True)
        result: dict[str, object] = {"outcome": lesson.outcome.name, "seconds": round(time.perf_counter() - start)}
        arranging.set_aside(project, unseen, False)
        for name, state in (("before", before), ("after", advised(project))):
            result[name] = figures(state[half:])
            if planting:
                for part, chosen in (("taught", state[:half]), ("unseen", state[half:])):
                    result[f"{name}_{part}"] = planted([record for page in chosen for record in page], true, changed)
    click.echo(json.dumps(result))


if __name__ == "__main__":
    main()
