"""This module generates pages of a printed book, each with its exact text as PAGE-XML."""

import multiprocessing
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from athar.domain import Line, LineRecord, Page, PageRecord, Transcript, storable_name
from athar.errors import InputError, explain
from athar.formats.layout_xml import page_xml
from athar.workflows.inputs.text_files import read_works
from athar.workflows.local_files.output_files import OutputFiles
from athar.workflows.local_files.path_arguments import AnyPath, Paths, as_path, as_paths
from athar.workflows.models.installed import naskh_font
from athar.workflows.report import Report
from recognizer.direction import Direction
from recognizer.messages import Message
from recognizer.synthesis.printed_pages import print_page
from recognizer.synthesis.render_type import TypeRenderer
from recognizer.synthesis.shape_text_to_outlines import Font
from recognizer.synthesis.wear_and_colour_printed_page import COLOURINGS, coloured, worn
from recognizer.text import tidy

# The SARD data set has these fonts at 14 points, and the others at 12.
_SMALL_FACES = ("lateef", "majalla")
_PNG = (cv2.IMWRITE_PNG_COMPRESSION, 1, cv2.IMWRITE_PNG_STRATEGY, cv2.IMWRITE_PNG_STRATEGY_RLE)


@dataclass(frozen=True)
class Printing:
    """These settings say how many pages to generate, and how they look."""

    pages: int = 10
    """This many pages are generated for each font."""
    fonts: Paths = ()
    """If no font is given, Amiri is used."""
    points: float | None = None
    plain: bool = False
    """Plain pages have no running heads, page numbers or footnotes."""
    wear: float = 0.0
    """The wear runs from 0, which is clean, to 1."""
    colour: str | None = None
    direction: Direction = Direction.RTL
    seed: int = 0


class _Printer:
    """A printer generates the files of single pages. `words` holds the words that each font can draw."""

    def __init__(self, printing: Printing, fonts: dict[str, Path], words: Sequence[str], folder: Path) -> None:
        self._printing = printing
        self._folder = folder
        self._renderers = {name: TypeRenderer(Font(path), printing.direction) for name, path in fonts.items()}
        distinct = set(words)
        self.words: dict[str, list[str]] = {}
        for name, renderer in self._renderers.items():
            drawable = set(filter(renderer.font.draws, distinct))
            self.words[name] = [word for word in words if word in drawable]

    def print(self, font: str, number: int) -> dict[Path, bytes]:
        """Return a page's image and then its PAGE file. They depend on the seed, the font and its number alone."""
        printing = self._printing
        name = f"{font}-{number:05}"
        rng = np.random.default_rng([printing.seed, number])
        points = printing.points or (14 if any(face in font.lower() for face in _SMALL_FACES) else 12)
        page = print_page(
            self._renderers[font], printing.direction, self.words[font], points, number, printing.plain, rng
        )
        if printing.wear:
            page = worn(page, printing.wear, rng)
        pixels = page.pixels
        if printing.colour:
            page = coloured(page, printing.colour, rng)
            # OpenCV encodes colours in the order blue, green, red.
            pixels = page.pixels[..., ::-1]
        grainy = printing.wear or printing.colour == "photo"
        image = self._folder / font / (name + (".jpg" if grainy else ".png"))
        encoded = cv2.imencode(image.suffix, pixels, () if grainy else _PNG)[1].tobytes()
        lines = tuple(
            LineRecord(
                Line(f"l{index}", line.polygon, line.baseline, line.region, line.region, printing.direction),
                transcripts=(Transcript(line.text, "athar synth"),),
            )
            for index, line in enumerate(page.lines, 1)
        )
        record = PageRecord(Page(name, pixels.shape[1], len(pixels), image.name), lines)
        layout = page_xml.write(record, image.name, f"A synthetic page in {font}.")
        return {image: encoded, image.with_suffix(".xml"): layout}


# Each worker process keeps its one printer here, so that the words are sent to it only once.
_printer_of_process: list[_Printer] = []


def _start_process(printing: Printing, fonts: dict[str, Path], words: Sequence[str], folder: Path) -> None:
    cv2.setNumThreads(1)
    _printer_of_process.append(_Printer(printing, fonts, words, folder))


def _print_in_process(task: tuple[str, int]) -> dict[Path, bytes]:
    return _printer_of_process[0].print(*task)


def _check_fonts_cover_text(printer: _Printer, fonts: dict[str, Path], word_count: int, report: Report) -> None:
    """Warn of the words that a font cannot draw, and raise `InputError` if they are more than half of the text."""
    for font, drawable in printer.words.items():
        if len(drawable) < 0.5 * word_count:
            raise InputError(Message("The font {0} has no letters for most of the text.", fonts[font]))
        left_out = word_count - len(drawable)
        if left_out:
            report.warn(Message("Words left out because {0} cannot draw them: {1} of {2}.", font, left_out, word_count))


def synthesise(texts: Paths, folder: AnyPath, printing: Printing, report: Report, *, jobs: int = 1) -> list[Path]:
    """Write the pages into a subfolder of `folder` for each font, and return the paths of their images."""
    if printing.colour not in (None, *COLOURINGS):
        raise InputError(
            Message("There is no colouring called {0}; choose one of {1}.", printing.colour, ", ".join(COLOURINGS))
        )
    folder = as_path(folder)
    font_files = as_paths(printing.fonts) or [naskh_font()]
    fonts = {storable_name(path.stem): path for path in font_files}
    if len(fonts) < len(set(font_files)):
        raise InputError(Message("Two of the fonts have the same file name, and their pages would replace each other."))
    for path in fonts.values():
        # Opening each font reports a bad one before the texts are read.
        Font(path)
    words: list[str] = []
    for _, work in read_works(texts, report):
        words += tidy(work.text.replace("ـ", "")).split()
    if not words:
        raise InputError(Message("There is no text to print."))
    printer = _Printer(printing, fonts, words, folder)
    _check_fonts_cover_text(printer, fonts, len(words), report)
    tasks = [(font, number + 1) for font in fonts for number in range(printing.pages)]
    outputs = OutputFiles(report)
    written: list[Path] = []
    pool = ProcessPoolExecutor(
        jobs, multiprocessing.get_context("spawn"), _start_process, (printing, fonts, words, folder)
    )
    try:
        pages = pool.map(_print_in_process, tasks) if jobs > 1 else (printer.print(*task) for task in tasks)
        for done, files in enumerate(pages, 1):
            try:
                outputs.write_together(files)
                written.append(next(iter(files)))
            except InputError as error:
                report.fail(explain(error))
            report.progress(done, len(tasks), Message("Printing pages"))
    finally:
        pool.shutdown(cancel_futures=True)
    return written
