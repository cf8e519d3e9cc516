"""Measure whether a lesson keeps a scribe's misspellings.

    python -m benchmarks.teaching.misspellings TEXT -o OUT [--hand 5] [--minutes 5]

A long manuscript is drawn from TEXT in a synthetic pen's hand, with one word in twenty misspelt by one letter. The
figures count the misspellings that the visual reading has, before and after a lesson.
"""

import json
import re
from collections.abc import Sequence
from pathlib import Path

import click
import numpy as np
from numpy.random import Generator
from PIL import Image

from athar.workflows import teaching
from athar.workflows.importing import import_pages
from athar.workflows.inputs.text_files import read_works
from athar.workflows.models.installed import naskh_font
from athar.workflows.models.project_models import use_model
from athar.workflows.project import Project
from athar.workflows.recognition import recognise
from athar.workflows.report import Report
from recognizer.scoring.error_rates import error_rate
from recognizer.synthesis.handwriting import Hand
from recognizer.synthesis.handwritten_demo_pages import write_page
from recognizer.synthesis.shape_text_to_outlines import Font
from recognizer.text import fold

PAGES = 24
LINES_A_PAGE = 13
WORDS_A_LINE = 9
LETTERS = "بتثجحخدذرزسشصضطظعغفقكلمنهوي"


def misspelt(word: str, rng: Generator) -> str:
    """Return the word with one letter replaced by another."""
    place = int(rng.integers(len(word)))
    letter = rng.choice([letter for letter in LETTERS if letter != fold(word[place])])
    return f"{word[:place]}{letter}{word[place + 1 :]}"


def write_manuscript(words: Sequence[str], hand_number: int, folder: Path) -> list[tuple[str, list[str]]]:
    """Write the pages into the folder, and return the text of each with its folded misspellings."""
    rng = np.random.default_rng(hand_number)
    hand = Hand.random((Font(naskh_font()),), rng, penned=True)
    folder.mkdir(parents=True)
    page_length = LINES_A_PAGE * WORDS_A_LINE
    pages = []
    for number in range(PAGES):
        written = list(words[number * page_length : (number + 1) * page_length])
        long_words = [place for place, word in enumerate(written) if len(word) > 3]
        places = rng.choice(long_words, round(page_length / 20), replace=False)
        for place in places:
            written[place] = misspelt(written[place], rng)
        lines = [" ".join(written[start : start + WORDS_A_LINE]) for start in range(0, page_length, WORDS_A_LINE)]
        Image.fromarray(write_page(lines, hand, 0.4, rng).pixels).save(folder / f"{number:02}.jpg", quality=90)
        pages.append((" ".join(written), [fold(written[place]) for place in places]))
    return pages


def figures(project: Project, pages: Sequence[tuple[str, list[str]]]) -> dict[str, float]:
    """Read the pages, and return their letter error rate and the number of misspellings that were kept."""
    recognise(project, Report())
    readings = [" ".join(record.text for record in project.record(page).lines) for page in project.pages()]
    kept = 0
    for reading, (_, misspellings) in zip(readings, pages, strict=True):
        kept += sum(word in fold(reading).split() for word in misspellings)
    pairs = [(truth, reading) for reading, (truth, _) in zip(readings, pages, strict=True)]
    return {"cer_letters": error_rate(pairs, fold), "misspellings_kept": kept}


@click.command()
@click.argument("text", type=Path)
@click.option("-o", "--out", required=True, type=Path)
@click.option("--hand", default=5, help="The seed of the hand's habits.")
@click.option("--minutes", default=5.0)
@click.option("--model")
def main(text: Path, out: Path, hand: int, minutes: float, model: str | None) -> None:
    """Print the figures as JSON."""
    whole = " ".join(work.text for _, work in read_works([text], Report()))
    words = re.findall("[ء-غف-ي]+", re.sub("[\u0640\u064b-\u0652]", "", whole))
    pages = write_manuscript(words[len(words) // 3 :], hand, out / "pages")
    with Project.create(out / "Misspelt.athar") as project:
        import_pages(project, [out / "pages"], Report())
        if model:
            use_model(project, model)
        before = figures(project, pages)
        lesson = teaching.teach(project, Report(), teaching.Plan(minutes))
        after = figures(project, pages)
    written = sum(len(misspellings) for _, misspellings in pages)
    click.echo(json.dumps({"outcome": lesson.outcome.name, "misspellings": written, "before": before, "after": after}))


if __name__ == "__main__":
    main()
