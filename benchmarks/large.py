"""The window under large inputs, drawn off screen.

python -m benchmarks.large pdf FOLDER [--pages 600]   import a PDF made of the folder's JPEGs, over and over
python -m benchmarks.large page IMAGE                 pan, zoom and edit that image at 100 megapixels
"""

import json
import multiprocessing
import os
import resource
import tempfile
import time
from collections.abc import Callable
from itertools import cycle, islice
from pathlib import Path

import click
import numpy as np
import pypdfium2 as pdfium
from PIL import Image
from PySide6.QtWidgets import QApplication

from athar.gui.application import prepare
from benchmarks.scratch import idle_window


def write_pdf(folder: Path, pages: int, path: Path) -> None:
    with pdfium.PdfDocument.new() as document:
        for number, source in enumerate(islice(cycle(sorted(folder.rglob("*.jpg"))), pages)):
            # Bytes after a JPEG's end change nothing in it, and keep the project from storing equal pages once.
            (own := path.with_suffix(".jpg")).write_bytes(source.read_bytes() + str(number).encode())
            image = pdfium.PdfImage.new(document)
            image.load_jpeg(own, inline=True)
            size = [side * 72 / 300 for side in image.get_px_size()]
            image.set_matrix(pdfium.PdfMatrix().scale(*size))
            page = document.new_page(*size)
            page.insert_obj(image)
            page.gen_content()
        document.save(path)


def write_page(source: Path, path: Path) -> None:
    with Image.open(source) as image:
        scale = (1e8 / image.width / image.height) ** 0.5
        image.convert("RGB").resize((round(image.width * scale), round(image.height * scale))).save(path)


def timed(step: Callable[[], object]) -> float:
    start = time.perf_counter()
    step()
    QApplication.processEvents()
    return 1000 * (time.perf_counter() - start)


def pauses(busy: Callable[[], object]) -> list[float]:
    """How late the window is for an event every 10 ms."""
    found = []
    while busy():
        found.append(timed(lambda: time.sleep(0.01)) - 10)
    return found


def spread(milliseconds: list[float]) -> dict[str, int]:
    return {"p95_ms": round(np.quantile(milliseconds, 0.95)), "most_ms": round(max(milliseconds))}


@click.command()
@click.argument("kind", type=click.Choice(["pdf", "page"]))
@click.argument("source", type=Path)
@click.option("--pages", default=600)
def main(kind: str, source: Path, pages: int) -> None:
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    with tempfile.TemporaryDirectory() as scratch:
        os.environ |= dict.fromkeys(("XDG_CONFIG_HOME", "XDG_DATA_HOME"), scratch)
        path = Path(scratch, "book.pdf" if kind == "pdf" else "page.jpg")
        # In a process of its own, whose memory does not count.
        maker = multiprocessing.Process(
            target=lambda: write_pdf(source, pages, path) if kind == "pdf" else write_page(source, path)
        )
        maker.start()
        maker.join()
        prepare(QApplication([]))
        (window := idle_window()).resize(1440, 900)
        window.show()
        window.open_project(Path(scratch, "P.athar"), create=True)
        assert window.opened
        manuscript, project_state, start = window.opened.manuscript, window.opened.project_state, time.perf_counter()
        project_state.jobs.add_pages([path])
        late = pauses(lambda: not project_state.line)
        result: dict[str, object] = {
            "megabytes": path.stat().st_size // 10**6,
            "first_line_s": round(time.perf_counter() - start, 1),
        }
        late += pauses(
            lambda: (
                len(project_state.pages) < pages
                if kind == "pdf"
                else window.background.jobs() or not manuscript.image_loader.picture
            )
        )
        result |= {"seconds": round(time.perf_counter() - start), "window": spread(late)}
        if kind == "page":
            view = manuscript.page.view
            result["zoom"] = spread([timed(lambda: view.zoom(1.15)) for _ in range(25)])
            bar = view.verticalScrollBar()
            result["pan"] = spread([timed(lambda: bar.setValue(bar.value() + 40)) for _ in range(40)])
        window.background.abandon_all()
        manuscript.lines.switch.setChecked(True)
        flip = manuscript.lines.groups[1][3]
        result["flip_a_line"] = spread([timed(flip.trigger) for _ in range(21)][1:])
        result["peak_megabytes"] = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
        window.close()
        window.finish()
    click.echo(json.dumps(result))


if __name__ == "__main__":
    main()
