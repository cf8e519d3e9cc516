"""Measure a recogniser on the hands and the pages that its recipes leave out.

    python -m benchmarks.held_out hands PAGES FOLDER
    python -m benchmarks.held_out quran PAGES QURAN [--model MODEL]

PAGES is the folder of untranscribed manuscripts. `hands` writes the held-out hands' lines to FOLDER with their
transcripts, for `athar evaluate` and `athar calibrate`. `quran` prints the letter error rate on the last ten pages of
the Maghribi Qur'an, against a Tanzil text.
"""

import re
from pathlib import Path

import click

from athar.evidence.training_labels.from_transcript import UNREAD
from athar.formats.images import cut_line_as_png
from athar.formats.images.decode_and_encode_pages import read_image
from athar.workflows.models.find_and_read_page_lines import PageReader
from athar.workflows.models.installed import load_model
from athar.workflows.training.self_labelling import transcripts_by_line
from recognizer.scoring.error_rates import error_rate
from recognizer.text import fold

HANDS = ("bl_add_ms_23494", "bl_delhi_arabic_1901", "hadith", "sample_opening", "sbb_or_oct_164", "scholarly_cursive")
TRANSCRIPTS = Path(__file__).parents[1] / "recipes" / "transcripts"
# The last ten pages hold these verses of the second sura, and begin at this word of the first of them.
VERSES = range(105, 142)
FIRST_WORD = "ينزل"
_PATH = click.Path(exists=True, path_type=Path)


@click.group()
def main() -> None:
    """Measure a recogniser on what its recipes leave out."""


@main.command()
@click.argument("pages", type=_PATH)
@click.argument("folder", type=click.Path(path_type=Path))
def hands(pages: Path, folder: Path) -> None:
    """Write an image and a text for each line of the held-out hands that is transcribed in full."""
    reader = PageReader(load_model(), alternatives=False)
    for hand in HANDS:
        (folder / hand).mkdir(parents=True)
        images = [read_image(path) for path in sorted((pages / hand).iterdir())]
        lines = [(pixels, record) for pixels in images for record in reader.find(pixels)]
        transcripts = (TRANSCRIPTS / f"{hand}.txt").read_text("utf-8").splitlines()
        texts = transcripts_by_line([record for _, record in lines], transcripts)
        for number, (pixels, record) in enumerate(lines):
            text = texts.get(record.line.id, UNREAD)
            if UNREAD not in text:
                picture = cut_line_as_png.write(pixels, record.line.polygon, record.angles[0])
                (folder / hand / f"{hand}-{number}.png").write_bytes(picture)
                (folder / hand / f"{hand}-{number}.gt.txt").write_text(text, "utf-8")


@main.command()
@click.argument("pages", type=_PATH)
@click.argument("text", type=_PATH)
@click.option("--model")
def quran(pages: Path, text: Path, model: str | None) -> None:
    """Print the error rate of the pages' running text. Verse numbers do not count."""
    rows = [row.split("|") for row in text.read_text("utf-8").splitlines() if row.startswith("2|")]
    verses = fold(" ".join(words for _, verse, words in rows if int(verse) in VERSES))
    truth = verses[verses.index(FIRST_WORD) :]
    reader = PageReader(load_model(model), alternatives=False)
    images = sorted((pages / "maghribi_quran").iterdir())[-10:]
    read = " ".join(record.text for path in images for record in reader.find(read_image(path)))
    click.echo(error_rate([(truth, re.sub(r"\d", " ", read))], fold))


if __name__ == "__main__":
    main()
