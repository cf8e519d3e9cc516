"""Regions, way up and reading order on synthetic pages in hands that the line finder has not seen.

    python -m benchmarks.layout.synthetic_pages FOLDER... [--pages 60] [--seed 0]

The pages are composed of the real lines in the folders, one hand to a subfolder. A true line is paired with the
found line that covers most of it, at an IoU of 0.5 or more; one without a pair counts as wrong in every figure.
"""

import json
import math
import time
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import groupby, pairwise
from pathlib import Path

import click
import numpy as np

from athar.workflows.models.installed import layout_model
from athar.workflows.report import Report
from athar.workflows.training.cut_real_training_lines import marked_pages
from athar.workflows.training.train_recogniser import LineSet
from recognizer.geometry import likely_angles, overlap, rounded
from recognizer.layout.finder import LineFinder
from recognizer.layout.line_band import Band
from recognizer.layout.region_kinds import Region
from recognizer.layout.survey import FoundLine
from recognizer.synthesis.filler_writing import InkSupply, strip_of
from recognizer.synthesis.manuscript_layout import WrittenLine
from recognizer.synthesis.manuscript_photographs import Photograph, photograph_page


def hands(folders: Sequence[Path]) -> list[InkSupply]:
    strips = defaultdict(list)
    for pixels, page, document in marked_pages(LineSet(tuple(folders)), Report()):
        for line in (record.line for record in page.lines if record.line.polygon):
            if (band := Band.within(line.polygon, line.baseline)).length > 5 * band.thickness:
                strips[document].append(strip_of(pixels, line.polygon, band.angle))
    return [InkSupply(hand) for hand in strips.values()]


def true_order(page: Photograph) -> list[WrittenLine]:
    """As the manual gives it: the running text of each page, then each one's catchword and its glosses from the top."""
    order = [line for leaf in page.leaves for line in leaf if line.region is Region.BODY]
    for leaf in page.leaves:
        glosses = groupby((line for line in leaf if line.region is Region.MARGIN), lambda line: line.block)
        blocks = sorted((list(lines) for _, lines in glosses), key=lambda lines: lines[0].band.centre[1])
        order += [line for line in leaf if line.region is Region.CATCHWORD] + [line for b in blocks for line in b]
    return order


def tally(page: Photograph, found: Sequence[FoundLine]) -> Counter[tuple[str, str]]:
    """By region and by what is right."""
    truth, counts = true_order(page), Counter[tuple[str, str]]()
    pairs = []
    for line in truth:
        shares = [overlap(rounded(line.band.ring()), other.polygon) for other in found]
        pairs.append(int(np.argmax(shares)) if max(shares, default=0) >= 0.5 else None)
    paired = sorted(pair for pair in pairs if pair is not None)
    successors = dict(pairwise([*paired, -1]))
    for index, (line, pair) in enumerate(zip(truth, pairs, strict=True)):
        right = {"lines": True}
        if pair is not None:
            angle = likely_angles((), found[pair].baseline, oriented=True)[0]
            following = next((other for other in pairs[index + 1 :] if other is not None), -1)
            right |= {"found": True, "region": found[pair].region is line.region}
            right |= {"way_up": math.cos(angle - line.band.angle) > 0.8, "successor": successors[pair] == following}
            right["all_three"] = all(right.values())
        counts.update((group, what) for group in ("all", line.region) for what in right if right[what])
    counts["all", "invented"] = len(found) - len(set(paired))
    return counts


def percentages(counts: Counter[tuple[str, str]]) -> dict[str, dict[str, float]]:
    table: dict[str, dict[str, float]] = defaultdict(dict)
    for (group, what), number in counts.items():
        table[group][what] = number if what == "lines" else round(100 * number / counts[group, "lines"], 1)
    return table


@click.command()
@click.argument("folders", nargs=-1, required=True, type=Path)
@click.option("--pages", default=60)
@click.option("--seed", default=0)
def main(folders: tuple[Path, ...], pages: int, seed: int) -> None:
    stocks, finder = hands(folders), LineFinder(layout_model())
    counts, seconds = Counter[tuple[str, str]](), 0.0
    for number in range(pages):
        page = photograph_page(stocks, np.random.default_rng([seed, number, 1]))
        start = time.perf_counter()
        found = finder.survey(page.pixels).as_manuscript()
        seconds += time.perf_counter() - start
        counts += tally(page, found)
    click.echo(json.dumps({**percentages(counts), "seconds_a_page": round(seconds / pages, 2)}))


if __name__ == "__main__":
    main()
