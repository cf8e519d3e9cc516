"""A scanned book as a known text: its body alone, cited by page, and labelled as a machine's reading."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from athar.domain import Region, Work, storable_name
from athar.errors import InputError
from athar.formats.images import page_images, pdf_pages
from athar.formats.known_texts.work_builder import WorkBuilder
from athar.workflows.inputs.input_files import InputFile
from athar.workflows.inputs.list_pages import page_inputs
from athar.workflows.models.page_reader import PageReader
from athar.workflows.recognition import read_inputs
from athar.workflows.report import Report
from recognizer.messages import Message

LABEL = "[machine-read]"
_NEIGHBOURS = 3


def book_of(file: InputFile) -> Path | None:
    """A PDF is a book, and so are the images in one folder. None for any other file."""
    suffix = file.path.suffix.lower()
    return (
        file.shown
        if suffix == pdf_pages.SUFFIX
        else file.shown.absolute().parent
        if suffix in page_images.SUFFIXES
        else None
    )


def _places(numbers: Sequence[set[int]]) -> list[str]:
    """Given the figures in each page's head. A page's own is the one that runs on through its neighbours."""
    places = []
    for index in range(len(numbers)):
        near = range(max(0, index - _NEIGHBOURS), min(len(numbers), index + _NEIGHBOURS + 1))
        votes = Counter(number - other for other in near for number in numbers[other])
        own = {number - index for number in numbers[index]}
        offset = max((o for o in votes if votes[o] > 1), key=lambda o: (o in own, votes[o]), default=-index)
        places.append(f"p. {offset + index}" if offset + index > 0 else f"scan {index + 1}")
    return places


def read_book(book: Path, files: Sequence[InputFile], report: Report) -> Work:
    reader = PageReader.of(None, alternatives=False, printed=True)
    with page_inputs([file.path for file in files], report) as pages:
        order = {item: index for index, item in enumerate(pages)}
        bodies, numbers = [""] * len(pages), [set[int]() for _ in pages]
        for item, page in read_inputs(pages, reader, report):
            texts = {
                region: " ".join(r.text for r in page.record.lines if r.line.region is region) for region in Region
            }
            figures = (word.strip("-()[]") for word in texts[Region.HEADER].split())
            bodies[order[item]] = texts[Region.BODY]
            numbers[order[item]] = {int(figure) for figure in figures if figure.isdecimal() and len(figure) < 5}
    builder = WorkBuilder()
    for place, body in zip(_places(numbers), bodies, strict=True):
        builder.begin(place)
        builder.add(re.sub(r"\(\d{1,3}\)", "", body))
    if not (
        work := builder.finish(
            f"{LABEL} {storable_name(book.name.removesuffix(book.suffix) if book.is_file() else book.name)}"
        )
    ).text:
        raise InputError(Message("No text was found on the pages of {0}.", book))
    return work
