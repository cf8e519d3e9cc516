"""This module creates the sample project: three pages of Ibn Khaldun's Muqaddima, which it renders and then reads.

The project's library has an edition of the first two pages, with a few variants for the user to note.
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
from recognizer.synthesis.handwriting import Hand
from recognizer.synthesis.handwritten_demo_pages import write_page
from recognizer.synthesis.shape_text_to_outlines import Font

_NAME = f"Muqaddima{SUFFIX}"


def demo_text() -> list[list[str]]:
    """Return the true text of the sample pages, as a list of lines for each page."""
    text = (RESOURCES / "demo" / "muqaddima.txt").read_text("utf-8")
    return [page.splitlines() for page in text.split("\n\n")]


def write_demo_pages(folder: Path) -> None:
    """Write each sample page into the folder as an image and a PAGE file, which has lines but no text."""
    # The handwriting is untidy enough to leave the user some errors to correct.
    hand = Hand((Font(naskh_font()),), stretch=1.2, tilt=0.07, word_gap=0.14, unsteadiness=1.2, nib=0.125, spread=0.5)
    for number, (name, texts) in enumerate(zip(("1r", "1v", "2r"), demo_text(), strict=True)):
        drawn = write_page(texts, hand, 0.3, np.random.default_rng(number))
        image = Image.fromarray(drawn.pixels)
        image.save(folder / f"{name}.jpg", quality=88)
        lines = []
        for index, (polygon, baseline) in enumerate(zip(drawn.polygons, drawn.baselines, strict=True), 1):
            lines.append(LineRecord(Line(f"l{index}", polygon, baseline, block="body")))
        record = PageRecord(Page(name, image.width, image.height, f"{name}.jpg"), tuple(lines))
        (folder / f"{name}.xml").write_bytes(page_xml.write(record, f"{name}.jpg", "A synthetic page."))


def prepare_demo(folder: Path | None, report: Report) -> Path:
    """Create the sample project and return its path. A project that already has pages is left as it is.

    The project is made at `folder`, or inside it if it holds other things. With None it goes in Athar's data folder.
    """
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
