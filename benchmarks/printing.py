"""Generated book pages, read from their images by Athar and by Tesseract in one run.

python -m benchmarks.printing TEXT... --font FILE... [--pages 2] [--colours] [--no-peer]

The texts should be ones that the model has not learnt from. Tesseract needs its `ara` model.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import click

from athar.workflows.inputs.list_pages import page_inputs
from athar.workflows.report import Report
from athar.workflows.training.evaluate_pages import evaluate_pages
from athar.workflows.training.generate_book_pages import Printing, synthesise
from recognizer.scoring.error_rates import all_figures
from recognizer.synthesis.wear_and_colour_printed_page import COLOURINGS

_CORES = len(os.sched_getaffinity(0))
_SHOWN = ("cer_raw", "wer_raw", "cer_letters", "right_section")


def _tesseract(image: Path) -> str:
    """One thread a page and a page a core, which is its fastest."""
    command = ["tesseract", str(image), "-", "-l", "ara", "--psm", "6"]
    done = subprocess.run(command, check=True, capture_output=True, env=os.environ | {"OMP_THREAD_LIMIT": "1"})
    return " ".join(done.stdout.decode().replace("\u200e", "").replace("\u200f", "").split())


def _beside_tesseract(images: list[Path], output: Path) -> dict[str, object]:
    start = time.perf_counter()
    with ThreadPoolExecutor(_CORES) as pool:
        readings = list(pool.map(_tesseract, images))
    middle = time.perf_counter()
    command = [sys.executable, "-m", "athar", "transcribe", *map(str, images), "--format", "text", "-o", str(output)]
    subprocess.run(command, check=True, capture_output=True)
    theirs, ours = middle - start, time.perf_counter() - middle
    with page_inputs([image.with_suffix(".xml") for image in images], Report()) as items:
        truths = {item.name: " ".join(r.text for r in item.load(Report()).record.lines) for item in items}
    figures = all_figures([(truths[image.stem], reading) for image, reading in zip(images, readings, strict=True)])
    seconds = {"tesseract": round(theirs, 1), "athar": round(ours, 1), "ratio": round(theirs / ours, 1)}
    return {"tesseract": {key: figures[key] for key in _SHOWN[:3]}, "seconds": seconds}


@click.command()
@click.argument("texts", nargs=-1, type=Path)
@click.option("--font", "fonts", multiple=True, type=Path)
@click.option("--pages", default=2, help="For each font and text.")
@click.option("--colours", is_flag=True)
@click.option("--peer/--no-peer", default=True)
def main(texts: tuple[Path, ...], fonts: tuple[Path, ...], pages: int, colours: bool, peer: bool) -> None:
    for text in texts:
        for colour in (None, *(COLOURINGS if colours else ())):
            with tempfile.TemporaryDirectory(prefix="athar-") as scratch:
                printing = Printing(pages, fonts, colour=colour, seed=77)
                images = synthesise([text], folder := Path(scratch, "pages"), printing, Report())
                figures = evaluate_pages([folder], Report())
                result = {"text": text.name, "colour": colour, **{key: figures[key] for key in _SHOWN}}
                result["fonts"] = {name: (own["cer_raw"], own["wer_raw"]) for name, own in figures["groups"].items()}
                result |= _beside_tesseract(images, Path(scratch, "read")) if peer and not colour else {}
                click.echo(json.dumps(result))


if __name__ == "__main__":
    main()
