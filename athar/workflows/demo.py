"""The sample project: three pages of Ibn Khaldun's Muqaddima, rendered here and then read for real.

Its library has a sample text of the first two pages, with a few other readings to note.
"""

import tempfile
from pathlib import Path

import numpy as np
from PIL import Image

from athar.domain import Line, LineRecord, Page, PageRecord
from athar.formats.layout_xml import page_xml
from athar.workflows.importing import import_pages
from athar.workflows.library.known_texts import add_to_library
from athar.workflows.local_files import preferences
from athar.workflows.models.installed import RESOURCES, naskh_font
from athar.workflows.project import DATABASE, SUFFIX, Project
from athar.workflows.recognition import recognise
from athar.workflows.report import Report
from recognizer.messages import Message
from recognizer.synthesis.fonts import Font
from recognizer.synthesis.handwriting import Hand
from recognizer.synthesis.ruled_pages import write_page

_NAME = f"Muqaddima{SUFFIX}"


def demo_text() -> list[list[str]]:
    """What each line of each page truly says."""
    return [page.splitlines() for page in (RESOURCES / "demo" / "muqaddima.txt").read_text("utf-8").split("\n\n")]


def write_demo_pages(folder: Path) -> None:
    """Images, and PAGE files with the lines marked but no text."""
    # Hurried enough to leave the scholar something to correct.
    hand = Hand((Font(naskh_font()),), stretch=1.2, tilt=0.07, word_gap=0.14, unsteadiness=1.2, nib=0.125, spread=0.5)
    for number, (name, texts) in enumerate(zip(("1r", "1v", "2r"), demo_text(), strict=True)):
        drawn = write_page(texts, hand, 0.3, np.random.default_rng(number))
        image = Image.fromarray(drawn.pixels)
        image.save(folder / f"{name}.jpg", quality=88)
        shapes = enumerate(zip(drawn.polygons, drawn.baselines, strict=True), 1)
        lines = tuple(LineRecord(Line(f"l{index}", *shape, block="body")) for index, shape in shapes)
        record = PageRecord(Page(name, *image.size, f"{name}.jpg"), lines)
        (folder / f"{name}.xml").write_bytes(page_xml.write(record, f"{name}.jpg", "A synthetic page."))


def prepare_demo(folder: Path | None, report: Report) -> Path:
    """Create the demo at `folder`, or in it if it holds other things. One that exists is left as it is."""
    path = folder or preferences.data_folder() / _NAME
    if path.is_dir() and any(path.iterdir()) and not (path / DATABASE).exists():
        path /= _NAME
    with Project.open_or_create(path) as project:
        if not project.pages():
            report.progress(0, 0, Message("Writing the sample pages"))
            with tempfile.TemporaryDirectory(prefix="athar-") as scratch:
                write_demo_pages(Path(scratch))
                import_pages(project, [Path(scratch)], report)
            add_to_library(project, [RESOURCES / "demo" / "edition.txt"], report)
            recognise(project, report)
    return path
