"""This module reads one page from a file or from memory, and saves it in any format."""

import os
import tempfile
from dataclasses import replace
from functools import cache
from io import BytesIO
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

from athar.domain import PageRecord
from athar.errors import InputError
from athar.formats.images import cut_line_as_png
from athar.formats.images.decode_and_encode_pages import read_image
from athar.formats.images.unequal_resolution import pixel_height
from athar.workflows.counsel import Counsel
from athar.workflows.inputs.list_pages import page_inputs
from athar.workflows.inputs.page_input import LoadedPage
from athar.workflows.local_files.output_files import OutputFiles
from athar.workflows.local_files.path_arguments import AnyPath, as_path
from athar.workflows.models.build_and_choose_language_model import load_language_model
from athar.workflows.models.find_and_read_page_lines import PageReader
from athar.workflows.recognition import read_input
from athar.workflows.report import Report
from athar.workflows.transcription.page_output import check_format, write_page
from recognizer.array_types import Pixels
from recognizer.messages import Message

PageSource = AnyPath | Image.Image | Pixels
"""A page is given as the path of a file, as a PIL image, or as an array."""


@cache
def _default_reader() -> PageReader:
    """Return the reader with the shipped models. It is kept, because loading them takes longer than reading a page."""
    return PageReader.of(None)


def _as_tiff(source: Image.Image | Pixels) -> bytes:
    """Return the image as a TIFF file, which can hold every kind of pixel."""
    file = BytesIO()
    try:
        image = source if isinstance(source, Image.Image) else Image.fromarray(np.asarray(source))
        upright = ImageOps.exif_transpose(image)
        height_of_pixel = pixel_height(image) if upright.size == image.size else 1 / pixel_height(image)
        upright.save(file, "TIFF", compression="raw", dpi=(300 * height_of_pixel, 300))
    except (TypeError, ValueError, IndexError, OSError, SystemError) as error:
        raise InputError(Message("Give a page as a path, a PIL image, or an array of rows of pixels.")) from error
    return file.getvalue()


def _read_file(
    path: AnyPath, reader: PageReader, pages: str, is_line: bool, report: Report
) -> tuple[LoadedPage, bytes]:
    listing = Report()
    with page_inputs(path, listing, lines=is_line, pages=pages) as items:
        if listing.failures:
            raise InputError(Message.joined(listing.failures))
        if len(items) != 1:
            raise InputError(
                Message("{0} has {1} pages; choose one with `page`, or use `athar.transcribe`.", path, len(items))
            )
        for warning in listing.warnings:
            report.warn(warning)
        (item,) = items
        loaded = read_input(item, reader, report)
        return loaded, loaded.encoded or (item.image or item.file).path.read_bytes()


def read_page(
    source: PageSource, report: Report, *, model: str | Path | None, page: int | None, is_line: bool
) -> tuple[LoadedPage, bytes]:
    """Return the one page that the source holds, with its lines read, and the content of its image file."""
    reader = PageReader.of(model) if model else _default_reader()
    pages = "" if page is None else str(page)
    if isinstance(source, str | os.PathLike):
        return _read_file(source, reader, pages, is_line, report)
    with tempfile.TemporaryDirectory(prefix="athar-") as folder:
        path = Path(folder, "page.tif")
        path.write_bytes(_as_tiff(source))
        loaded, image = _read_file(path, reader, pages, is_line, report)
    return replace(loaded, encoded=image), image


def line_pictures(page: PageRecord, image: bytes) -> dict[str, bytes]:
    """Return an upright PNG of each line that has an outline, by the line's id. `image` is what `read_page` gave."""
    pixels = read_image(image, page.page.name)
    outlined = [record for record in page.lines if record.line.polygon]
    return {record.line.id: cut_line_as_png.write(pixels, record.line.polygon, record.angles[0]) for record in outlined}


def save_page(page: LoadedPage, kind: str, path: AnyPath) -> None:
    """Write a page that `read_page` gave, in one of the formats of `transcribe`."""
    check_format(kind)
    if kind == "jsonl":
        counsel = Counsel(load_language_model(None))
        page = replace(page, record=counsel.advised_page(page.record))
    write_page(kind, page, as_path(path), OutputFiles())
