"""Inputs that hold many pages: PDFs, TIFFs and IIIF manifests."""

import hashlib
import json
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import parse_qs, unquote

from athar.errors import InputError, PassingError
from athar.formats.files import file_digest
from athar.formats.images import iiif_manifest, page_images, pdf_pages, tiff_pages
from athar.workflows.inputs.input_files import InputFile
from athar.workflows.report import Report
from recognizer.messages import Message

if TYPE_CHECKING:
    from athar.workflows.inputs.downloads import Downloads

MOST_PAGES = 20_000
_LARGEST_IMAGE = 500_000_000


@dataclass(frozen=True, eq=False)
class Part:
    """One page of a volume."""

    number: int
    shown: str
    volume: str
    identity: str
    """The same whenever this page is offered, and for no other, so that it need not be fetched twice."""
    fetch: Callable[[], bytes]
    """Gives the page as an image file."""
    label: str = ""
    width: int = 0
    """How wide the volume says that the image is."""

    @property
    def source(self) -> str:
        return json.dumps([self.volume, self.number, self.identity])


class PageRange:
    """Pages as a print dialog takes them: `3-10, 15, 40-`. An empty text means all."""

    def __init__(self, text: str = "") -> None:
        self._text, self._spans = text, []
        for piece in filter(
            None,
            re.split(r"[,;،؛\s]", re.sub(r" ?([-–]) ?", r"\1", " ".join(unicodedata.normalize("NFKC", text).split()))),
        ):
            found = re.fullmatch(r"(\d{0,9})([-–]?)(\d{0,9})", piece)
            first = int(found[1] or 1) if found else 0
            last = (int(found[3] or MOST_PAGES) if found[2] else first) if found else 0
            if not 1 <= first <= last:
                raise InputError(Message("“{0}” is not a range of pages; write it like 3-10, 15, 40-.", text))
            self._spans.append((first, last))

    def within(self, count: int, name: str) -> list[int]:
        if count > MOST_PAGES:
            raise InputError(
                Message("{0} has more than the {1} pages that a volume may have.", name, f"{MOST_PAGES:,}")
            )
        if any(first > count for first, _ in self._spans):
            raise InputError(Message("{0} has only {1} pages, so it has no pages {2}.", name, count, self._text))
        return sorted({n for first, last in self._spans or [(1, count)] for n in range(first, min(last, count) + 1)})


def is_link(given: object) -> bool:
    return isinstance(given, str) and given.lower().startswith(("http://", "https://"))


def manifest_in(link: str) -> str:
    """A IIIF logo, or a viewer, links to a page whose address holds that of the manifest."""
    query = parse_qs(link.partition("?")[2])
    return next(filter(is_link, (*query.get("manifest", ()), *query.get("iiif-content", ()))), link)


def linked(address: str) -> InputFile:
    """A manifest on the web as if it were a file, from which its pages take their names."""
    parts = [unquote(part) for part in re.split("[?#]", address)[0].split("/")[2:]]
    path = Path("/", *(re.sub(r'[\\/:*?"<>|]', "_", part) for part in parts if part.strip(".")))
    return InputFile(path if path.name else path / "manifest", path, named=True)


def _download(canvas: iiif_manifest.Canvas, downloads: "Downloads", shown: str) -> bytes:
    failures = []
    for address in canvas.addresses:
        try:
            page_images.suffix_of(data := downloads.get(address, _LARGEST_IMAGE), address)
        except InputError as error:
            failures.append(error)
            # The next address may give a mere thumbnail, which would then stay.
            if isinstance(error, PassingError):
                break
        else:
            return data
    raise InputError(
        Message("{0}{1} is missing: {2}", shown[0].upper(), shown[1:], failures[0] if failures else "it has no image.")
    )


def manifest_parts(given: InputFile | str, pages: PageRange, report: Report, stack: ExitStack) -> Iterator[Part]:
    """The pages of a manifest at an address or in a file. They can be fetched until `stack` closes."""
    from athar.workflows.inputs.downloads import Downloads

    downloads = stack.enter_context(closing(Downloads(given if isinstance(given, str) else "", report)))
    if isinstance(given, str):
        report.progress(0, 0, Message("Downloading the manifest"))
        name, data = given, downloads.get(given, iiif_manifest.LARGEST)
    else:
        with given.path.open("rb") as file:
            name, data = str(given.shown), file.read(iiif_manifest.LARGEST + 1)
    canvases = iiif_manifest.read(data, name)
    # A library may add canvases to a manifest, and may show one image of a blank leaf many times.
    times, volume, identities = Counter[str](), hashlib.sha256(name.encode(errors="replace")).hexdigest(), []
    for address in (canvas.addresses[0] if canvas.addresses else "" for canvas in canvases):
        times[address] += 1
        identities.append(f"{address}#{times[address]}")
    for number in pages.within(len(canvases), name):
        canvas, shown = canvases[number - 1], f"page {number} of {name}"
        yield Part(
            number,
            shown,
            volume,
            identities[number - 1],
            partial(_download, canvas, downloads, shown),
            canvas.label,
            canvas.width,
        )


def file_parts(file: InputFile, pages: PageRange, pdf_reader: pdf_pages.PdfReader) -> list[Part]:
    """List the pages of a PDF, or of a TIFF that has several. Any other image has none."""
    name = str(file.shown)
    suffix = file.path.suffix.lower()
    fetch: Callable[[Path, int, str], bytes]
    places: Sequence[int]
    if suffix == pdf_pages.SUFFIX:
        fetch = pdf_reader.page_image
        places = range(pdf_reader.page_count(file.path, name))
    elif suffix in tiff_pages.SUFFIXES:
        fetch = page_images.tiff_page_image
        places = page_images.tiff_pages(file.path, name, MOST_PAGES + 1)
        if len(places) < 2:
            return []
    else:
        return []
    numbers = pages.within(len(places), name)
    digest = file_digest(file.path)
    parts = []
    for number in numbers:
        shown = f"page {number} of {name}"
        fetch_page = partial(fetch, file.path, places[number - 1], shown)
        parts.append(Part(number, shown, digest, f"{digest}#{number}", fetch_page))
    return parts
