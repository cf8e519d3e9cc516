"""How well the running text of poor scans is read, beside that of the pages which they were made from.

    python -m benchmarks.layout.poor_scans FOLDER... [--pages 9] [--seed 0] [--kind faded_ink] [--keep FOLDER]

The folders hold transcribed pages. Each is spoilt in every way of `spoil_pages`, and read from its file alone.
`cer` is of the letters of the lines that came out as body, over whole pages. `cer_all_lines` takes every line, and so
leaves out errors of region. `body` is the share of the true lines whose middle lies in a body line, and `extra_body`
counts the body lines that hold no true line's middle.
"""

import json
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

import click
import cv2
import numpy as np
from rapidfuzz.distance import Levenshtein

from athar.domain import PageRecord, Region
from athar.formats.images.decode_and_encode_pages import read_image
from athar.workflows.inputs.list_pages import page_inputs
from athar.workflows.report import Report
from athar.workflows.transcription.read_and_save_one_page import read_page
from benchmarks.layout.spoil_pages import KINDS, Original, Spoilt
from recognizer.geometry import Points
from recognizer.text import fold


def originals(folders: Sequence[Path], count: int) -> Iterator[Original]:
    """Yield at most `count` transcribed pages, evenly spaced among all those in the folders."""
    report = Report()
    with page_inputs(folders, report) as items:
        marked = [item for item in items if item.image and not item.is_bare]
        for index in np.linspace(0, len(marked), min(count, len(marked)), endpoint=False).astype(int):
            item = marked[index]
            assert item.image
            lines = item.load(report).record.lines
            body = [each for each in lines if each.line.region is Region.BODY and each.line.polygon and each.text]
            pixels = read_image(item.image.path, colour=True)
            yield Original(pixels, [each.line.polygon for each in body], [each.text for each in body])


def _middle(outline: Points) -> tuple[float, float]:
    moments = cv2.moments(np.array(outline, np.float32))
    return moments["m10"] / moments["m00"], moments["m01"] / moments["m00"]


def tally(original: Original, spoilt: Spoilt, read: PageRecord) -> Counter[str]:
    truth = fold(" ".join(original.texts))
    body = [record for record in read.lines if record.line.region is Region.BODY]
    middles = np.array([[_middle(outline) for outline in original.outlines]])
    middles = cv2.perspectiveTransform(middles, spoilt.matrix)[0] * (read.page.width, read.page.height)
    holds = np.zeros((len(body), len(middles)), bool)
    for row, record in enumerate(body):
        hull = cv2.convexHull(np.array(record.line.polygon, np.float32))
        holds[row] = [cv2.pointPolygonTest(hull, tuple(middle), False) >= 0 for middle in middles]
    return Counter(
        letters=len(truth),
        errors=Levenshtein.distance(truth, fold(" ".join(record.text for record in body))),
        errors_of_all=Levenshtein.distance(truth, fold(" ".join(record.text for record in read.lines))),
        lines=len(middles),
        as_body=int(holds.any(0).sum()),
        extra_body=int((~holds.any(1)).sum()),
    )


@click.command()
@click.argument("folders", nargs=-1, required=True, type=Path)
@click.option("--pages", default=9)
@click.option("--seed", default=0)
@click.option("--kind", "kinds", multiple=True, type=click.Choice([kind.__name__ for kind in KINDS]))
@click.option("--keep", type=Path, help="Write the spoilt pages into this folder.")
def main(folders: tuple[Path, ...], pages: int, seed: int, kinds: tuple[str, ...], keep: Path | None) -> None:
    pages_to_spoil = list(originals(folders, pages))
    with tempfile.TemporaryDirectory() as scratch:
        folder = keep or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        for kind_number, spoil in enumerate(KINDS):
            if kinds and spoil.__name__ not in kinds:
                continue
            tallies = []
            for number, original in enumerate(pages_to_spoil):
                spoilt = spoil(original, np.random.default_rng([seed, kind_number, number]))
                path = folder / f"{spoil.__name__}-{number}{spoilt.suffix}"
                path.write_bytes(spoilt.data)
                loaded, _ = read_page(path, Report(), model=None, page=None, is_line=False)
                tallies.append(tally(original, spoilt, loaded.record))
            counts = sum(tallies, Counter[str]())
            figures = {
                "kind": spoil.__name__,
                "cer": round(100 * counts["errors"] / counts["letters"], 1),
                "cer_all_lines": round(100 * counts["errors_of_all"] / counts["letters"], 1),
                "body": round(100 * counts["as_body"] / counts["lines"], 1),
                "extra_body": counts["extra_body"],
                "cer_by_page": [round(100 * each["errors"] / each["letters"]) for each in tallies],
            }
            click.echo(json.dumps(figures))


if __name__ == "__main__":
    main()
