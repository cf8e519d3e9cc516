"""The share of pages that are read in the right order, for columns of prose, verse, openings and plain pages.

    python -m benchmarks.layout.reading_order FOLDER... --verse TEXT --font FONT [--pages 10] [--seed 0]

Handwritten prose is composed of the consecutive real lines in the folders. Its words are also set in type. Verse comes
from mARkdown texts, with %~% between the halves, and is set in type and in synthetic hands. A page is right if all of
its lines are found, are body, and come in order. With --all-body, the regions that the line finder gives are ignored.
`verses_proposed` counts the verses that would be proposed as markup, beside the number that the pages have.
"""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

import click
import cv2
import numpy as np

from athar.domain import LineRecord, Region
from athar.evidence.verse_halves import find_verses
from athar.workflows.models.find_and_read_page_lines import PageReader
from athar.workflows.models.installed import PRINT, layout_model, load_model, shipped_language_model
from athar.workflows.report import Report
from athar.workflows.training.cut_real_training_lines import marked_pages
from athar.workflows.training.train_recogniser import LineSet
from benchmarks.layout.column_pages import ComposedPage, Sheet, photographed
from recognizer.array_types import Floats, Pixels
from recognizer.direction import Direction
from recognizer.layout.finder import LineFinder
from recognizer.layout.survey import Survey
from recognizer.line_image import cut_line
from recognizer.synthesis.handwriting import Hand, write
from recognizer.synthesis.shape_text_to_outlines import Font

ROW = 52
PROSE_KINDS = ("plain", "two columns", "three columns", "columns under headings", "opening", "prose set as verse")
VERSE_KINDS = ("verse", "verse in landscape", "four halves", "verse in prose", "opening of verse")
Writer = Callable[[str], Floats]


class AllBodyFinder(LineFinder):
    def survey(self, page: Pixels) -> Survey:
        survey = super().survey(page)
        return replace(survey, regions=dict.fromkeys(survey.bands, Region.BODY))


class AllBodyReader(PageReader):
    @cached_property
    def _finder(self) -> LineFinder:
        return AllBodyFinder(layout_model())


def real_hands(folders: Sequence[Path]) -> list[list[tuple[Floats, str]]]:
    """Return each manuscript's full lines in order, as their ink and their text."""
    hands = defaultdict(list)
    for pixels, page, document in marked_pages(LineSet(tuple(folders)), Report()):
        for record in page.lines:
            if record.line.polygon and len(record.text) > 20:
                strip = cut_line(pixels, record.line.polygon, record.angles[0], ROW, Direction.LTR).pixels
                hands[document].append((strip[:, ROW // 6 : -ROW // 6] / np.float32(255), record.text))
    return [lines for lines in hands.values() if len(lines) >= 24]


def verses_of(paths: Sequence[Path]) -> list[tuple[str, str]]:
    text = "\n".join(path.read_text(encoding="utf-8") for path in paths)
    return re.findall(r"^# ([ء-ي ]{15,40}?) +%~% ([ء-ي ]{15,40}?) *$", text, re.MULTILINE)


def writer_of(font: Font, rng: np.random.Generator, *, in_type: bool) -> Writer:
    hand = Hand((font,), unsteadiness=0, word_gap=0.35) if in_type else Hand.random((font,), rng)

    def ink_of(text: str) -> Floats:
        ink, baseline = write(text, Direction.RTL, hand, 0.42 * ROW, rng)
        return np.pad(ink, ((2 * ROW, 2 * ROW), (0, 0)))[baseline + ROW - 6 : baseline + 3 * ROW - 6]

    return ink_of


def justified(inks: Sequence[Floats], width: int | None = None) -> list[Floats]:
    """Return the lines stretched towards one width, as far as a scribe could."""
    width = width or round(np.quantile([ink.shape[1] for ink in inks], 0.7))
    return [cv2.resize(ink, (min(width, round(1.3 * ink.shape[1])), len(ink))) for ink in inks]


def lines_of_words(words: Sequence[str], length: int) -> list[str]:
    lines = [""]
    for word in words:
        if len(lines[-1]) + len(word) > length:
            lines.append("")
        lines[-1] = f"{lines[-1]} {word}".strip()
    return lines[:-1]


def sheet_for(inks: Sequence[Floats], column_count: int, gutter: float) -> Sheet:
    return Sheet(ROW, max(ink.shape[1] for ink in inks), column_count, gutter)


def prose_page(kind: str, inks: Sequence[Floats], rng: np.random.Generator) -> ComposedPage:
    count = {"plain": 1, "three columns": 3}.get(kind, 2)
    rows = min(int(rng.integers(10, 18)), len(inks) // count)
    inks = justified(inks[: rows * count])
    sheet = sheet_for(inks, count, rng.uniform(0.7, 2.5))
    columns = [inks[number * rows : (number + 1) * rows] for number in range(count)]
    ruled = rng.random() < 0.5
    if kind == "opening":
        sheet.add_columns(columns, across=False, drop=rng.choice([0, rng.uniform(-0.5, 0.5)]))
        return sheet.page(fold=True)
    if kind == "columns under headings":
        half = rows // 2
        for part in (inks[: 2 * half], inks[2 * half :]):
            sheet.add_line(inks[0][:, -inks[0].shape[1] * 2 // 3 :])
            sheet.add_columns([part[: len(part) // 2], part[len(part) // 2 :]], across=False, ruled=ruled)
    elif kind == "prose set as verse":
        sheet.add_columns([inks[::2], inks[1::2]], across=True, ruled=ruled)
    else:
        sheet.add_columns(columns, across=False, ruled=ruled)
    return sheet.page()


def verse_page(
    kind: str, verses: Sequence[tuple[str, str]], words: Sequence[str], ink_of: Writer, rng: np.random.Generator
) -> tuple[ComposedPage, int]:
    """Return a page and the number of its verses."""
    count = 4 if kind in ("four halves", "opening of verse") else 2
    rows = int(rng.integers(3, 7) if kind == "verse in prose" else rng.integers(9, 16))
    halves = justified([ink_of(half) for verse in verses[: rows * count // 2] for half in verse])
    ruled = rng.random() < 0.4
    gutter = rng.uniform(0.7, 3)
    if kind == "opening of verse":
        pages = []
        for part in (halves[: 2 * rows], halves[2 * rows :]):
            sheet = sheet_for(halves, 2, gutter)
            sheet.add_columns([part[::2], part[1::2]], across=True, ruled=ruled)
            pages.append(sheet.page())
        right, left = pages
        centres = np.vstack([np.add(right.centres, (left.pixels.shape[1], 0)), left.centres])
        return ComposedPage(np.hstack([left.pixels, right.pixels]), centres), 2 * rows
    sheet = sheet_for(halves, count, gutter)
    length = round(sheet.text_width / halves[0].shape[1] * len(verses[0][0]))
    prose = lines_of_words(words, length)[:8] if kind == "verse in prose" else []
    prose_inks = justified([ink_of(line) for line in prose], sheet.text_width) if prose else []
    for ink in prose_inks[:4]:
        sheet.add_line(ink)
    sheet.add_columns([halves[number::count] for number in range(count)], across=True, ruled=ruled)
    for ink in prose_inks[4:]:
        sheet.add_line(ink)
    return sheet.page(landscape=kind == "verse in landscape"), len(halves) // 2


def is_in_order(page: ComposedPage, found: Sequence[LineRecord]) -> bool:
    outlines = [np.array(record.line.polygon, np.float32) for record in found]
    places = []
    for x, y in page.centres.tolist():
        depths = [cv2.pointPolygonTest(outline, (x, y), True) for outline in outlines]
        if max(depths, default=-ROW) < -ROW / 2 or found[int(np.argmax(depths))].line.region is not Region.BODY:
            return False
        places.append((np.argmax(depths), -x))
    return places == sorted(places)


@click.command()
@click.argument("folders", nargs=-1, required=True, type=Path)
@click.option("--verse", multiple=True, required=True, type=Path)
@click.option("--font", required=True, type=Path)
@click.option("--pages", default=10, help="Pages of each kind, in handwriting and in type together.")
@click.option("--seed", default=0)
@click.option("--kinds", default="", help="A pattern that chooses among the kinds of page.")
@click.option("--all-body", is_flag=True)
@click.option("--keep", type=Path, help="A folder for the pages that come out wrong.")
def main(
    folders: tuple[Path, ...],
    verse: tuple[Path, ...],
    font: Path,
    pages: int,
    seed: int,
    kinds: str,
    all_body: bool,
    keep: Path,
) -> None:
    hands = real_hands(folders)
    verses = verses_of(verse)
    words = [word for _, text in max(hands, key=len) for word in re.findall("[ء-ي]+", text)]
    reader = (AllBodyReader if all_body else PageReader)(load_model(), load_model(PRINT), alternatives=False)
    for kind_number, kind in enumerate((*PROSE_KINDS, *VERSE_KINDS)):
        if not re.search(kinds, kind):
            continue
        counts = Counter(pages=pages, in_order=0, verses=0, verses_proposed=0)
        for number in range(pages):
            rng = np.random.default_rng([seed, kind_number, number])
            in_type = number % 3 == 2
            ink_of = writer_of(Font(font), rng, in_type=in_type)
            some_words = words[rng.integers(len(words) - 500) :][:500]
            if kind in VERSE_KINDS:
                page, count = verse_page(kind, verses[rng.integers(len(verses) - 40) :], some_words, ink_of, rng)
                counts["verses"] += count
            elif in_type:
                page = prose_page(kind, [ink_of(line) for line in lines_of_words(some_words, 34)[:51]], rng)
            else:
                hand = hands[rng.integers(len(hands))]
                page = prose_page(kind, [ink for ink, _ in hand[rng.integers(max(1, len(hand) - 50)) :]], rng)
            page = photographed(page, rng, 0.005 if in_type else 0.03)
            found = reader.find(page.pixels)
            counts["verses_proposed"] += len(find_verses(found, page.pixels, shipped_language_model()))
            if is_in_order(page, found):
                counts["in_order"] += 1
            elif keep:
                cv2.imwrite(str(keep / f"{kind_number}-{number}.png"), page.pixels)
        click.echo(json.dumps({"kind": kind, **counts}))


if __name__ == "__main__":
    main()
