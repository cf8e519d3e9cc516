"""Measure how often a page is flagged with its true lines, and with one fault planted among them.

    python -m benchmarks.layout.doubtful_pages FOLDER... [--seed 0]

Each folder has pages with PAGE or ALTO files. A planted fault counts as found only if it raises a doubt that the
intact page lacks. Some sets leave their margins unmarked or have no reading order, so that their intact pages are
rightly flagged; the reasons are therefore counted apart.
"""

import json
import random
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from athar.domain import LineRecord, Region
from athar.evidence.layout_doubts.doubt_types import Doubt
from athar.evidence.layout_doubts.judge_page import judge_page
from athar.workflows.report import Report
from athar.workflows.training.cut_real_training_lines import marked_pages
from athar.workflows.training.train_recogniser import LineSet
from recognizer.array_types import Pixels
from recognizer.geometry import Points, Track, area, axes, same_ink
from recognizer.layout.line_band import Band

Lines = Sequence[LineRecord]


def _changed(lines: Lines, indices: Sequence[int], **changes: Any) -> Lines:
    return [LineRecord(replace(each.line, **changes)) if index in indices else each for index, each in enumerate(lines)]


def _first_half(record: LineRecord) -> Points:
    angle = record.angles[0]
    along = record.line.polygon @ axes(angle)[0]
    return Track(angle, along.min(), along.max() - along.min()).outline(record.line.polygon, 0.5, 1)


def with_faults(lines: Lines, chance: random.Random) -> Iterator[tuple[str, Lines]]:
    """Yield each fault's name with the lines that have it. Faults are planted in body lines of a usual size."""
    body = [index for index, record in enumerate(lines) if record.line.region is Region.BODY]
    if len(body) >= 4:
        by_size = sorted(body, key=lambda index: area(lines[index].line.polygon))
        chosen = chance.choice(by_size[len(body) // 4 :])
        yield "line removed", [*lines[:chosen], *lines[chosen + 1 :]]
        yield "line halved", _changed(lines, [chosen], polygon=_first_half(lines[chosen]), baseline=())
        place = chance.randrange(len(body) - 2)
        first, second = body[place : place + 2]
        swapped = list(lines)
        swapped[first], swapped[second] = lines[second], lines[first]
        yield "lines swapped", swapped
        yield "body called margin", _changed(lines, body[place : place + 3], region=Region.MARGIN)
    margin = [record for record in lines if record.line.region is Region.MARGIN]
    if margin:
        start = Band.within(chance.choice(margin).line.polygon)
        nearest = sorted(margin, key=lambda record: start.distance_to(Band.within(record.line.polygon).centre))
        yield "gloss removed", [record for record in lines if record not in nearest[:4]]


def _has_new_doubt(doubts: Sequence[Doubt], intact: Sequence[Doubt]) -> bool:
    """Say whether any place is doubted that the intact page has no doubt about for the same reason."""
    known = {doubt.reason: doubt.outlines for doubt in intact}
    for doubt in doubts:
        for outline in doubt.outlines:
            if not any(same_ink(outline, other) for other in known.get(doubt.reason, ())):
                return True
    return False


def measure(pages: Sequence[tuple[Pixels, Lines]], seed: int) -> dict[str, object]:
    """Return how many pages are flagged, as `flagged/tried`, and the processor time for one page."""
    chance = random.Random(seed)
    tried = Counter[str]()
    flagged = Counter[str]()
    reasons = Counter[str]()
    seconds = 0.0
    for grey, lines in pages:
        started = time.process_time()
        intact = judge_page(grey, lines)
        seconds += time.process_time() - started
        tried["intact"] += 1
        flagged["intact"] += bool(intact)
        reasons.update(doubt.reason.value for doubt in intact)
        for fault, faulty_lines in with_faults(lines, chance):
            tried[fault] += 1
            flagged[fault] += _has_new_doubt(judge_page(grey, faulty_lines), intact)
    shares = {name: f"{flagged[name]}/{count}" for name, count in tried.items()}
    return {**shares, "reasons when intact": reasons, "milliseconds": round(1000 * seconds / len(pages))}


@click.command()
@click.argument("folders", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--seed", default=0)
def main(folders: tuple[Path, ...], seed: int) -> None:
    for folder in folders:
        marked = marked_pages(LineSet((folder,)), Report())
        pages = [(grey, [record for record in page.lines if record.line.polygon]) for grey, page, _ in marked]
        click.echo(json.dumps({"folder": str(folder), **measure(pages, seed)}))


if __name__ == "__main__":
    main()
