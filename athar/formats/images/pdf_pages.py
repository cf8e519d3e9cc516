"""The pages of a PDF as images: a scan at its own resolution, and where it is a plain JPEG, that very file."""

import math
import threading
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path

import numpy as np
import pypdfium2 as pdfium
from PIL import ExifTags, Image

from athar.errors import InputError
from athar.formats.images.page_images import MOST_PIXELS, encode, too_large
from recognizer.messages import Message

SUFFIX = ".pdf"

_TYPESET_SCALE = 300 / 72
# An image that covers less of the page than this is an illustration or a logo, and does not set the resolution.
_SCAN_SHARE = 0.25
_GLANCE = 128
_COARSE = 1_500_000
_MOST_PAGES_HELD = 500
_MOST_BYTES_HELD = 30_000_000
# PDFium may be called from one thread at a time, even for different files.
_LOCK = threading.Lock()


@dataclass(frozen=True)
class _Rendered:
    image: Image.Image
    photographed: bool
    """Its scan is stored with loss already, so a lossless copy would only be larger."""


def _check_whole(path: Path, name: str) -> None:
    """PDFium would mend a file that was cut short, and give its lost pages as blank ones."""
    with path.open("rb") as file:
        is_pdf = b"%PDF" in file.read(1024)
        file.seek(max(0, path.stat().st_size - 2**16))
        if is_pdf and b"%%EOF" not in file.read().rstrip(b"\0\t\n\r ")[-1024:]:
            raise InputError(Message("{0} is cut short; copy or download it again.", name))


@contextmanager
def _telling_damage(name: str) -> Iterator[None]:
    try:
        yield
    except (OSError, SyntaxError, ValueError, zlib.error) as error:
        raise InputError(Message("The scan on {0} is damaged; copy or download the file again.", name)) from error


def _placed(image: pdfium.PdfImage) -> tuple[float, float]:
    """The lengths of its two sides on the page, in points."""
    matrix, holder = image.get_matrix(), image.container
    while holder is not None:
        matrix, holder = matrix.multiply(holder.get_matrix()), holder.container
    return math.hypot(matrix.a, matrix.b), math.hypot(matrix.c, matrix.d)


def _render(page: pdfium.PdfPage, scale: float) -> Image.Image:
    # A side is rounded up, so a hair too much would add a pixel and blur the whole scan.
    bitmap = page.render(scale * (1 - 2e-5), rev_byteorder=True)
    image: Image.Image = bitmap.to_pil().convert("RGB")
    bitmap.close()
    return image


def _is_hidden(item: pdfium.PdfObject) -> bool:
    """Such as the text that an OCR program has laid over a scan."""
    hidden = pdfium.raw.FPDF_TEXTRENDERMODE_INVISIBLE
    return bool(item.type == pdfium.raw.FPDF_PAGEOBJ_TEXT and pdfium.raw.FPDFTextObj_GetTextRenderMode(item) == hidden)


def _as_embedded(page: pdfium.PdfPage, scan: pdfium.PdfImage) -> bytes | None:
    """The scan's JPEG, if that looks just as the page does: not turned, cropped, stretched or inverted."""
    matrix, size = scan.get_matrix(), np.array(page.get_size())
    square = not page.get_rotation() and scan.container is None and matrix.a > 0 < matrix.d
    fills = np.abs(np.subtract(scan.get_bounds(), page.get_bbox())).max() < 0.005 * size.max()
    if not (square and fills) or scan.get_filters(skip_simple=True) != ["DCTDecode"]:
        return None
    data = bytes(scan.get_data(decode_simple=True))
    with Image.open(BytesIO(data), formats=["JPEG"]) as image:
        if np.ptp(np.log(image.size / size)) > 0.01 or image.getexif().get(ExifTags.Base.Orientation, 1) > 1:
            return None
        image.draft("L", (_GLANCE, _GLANCE))
        # PDFium does not tell of masks and inverted colours, but they show in the page's tone.
        pictures = (image, _render(page, _GLANCE / size.max()))
        own, shown = (np.asarray(each.convert("L").resize((8, 8), Image.Resampling.BOX), int) for each in pictures)
    return data if np.abs(own - shown).mean() < 5 else None


def _check(scan: pdfium.PdfImage, picture: Image.Image) -> None:
    """PDFium draws what it can of a damaged scan, and says nothing."""
    filters = scan.get_filters()
    if filters[:1] == ["FlateDecode"]:
        stream, data = zlib.decompressobj(), bytes(scan.get_data())
        while stream.decompress(data, 2**22) and not stream.eof:
            data = stream.unconsumed_tail
        if not stream.eof:
            raise OSError
    elif filters[-1:] == ["DCTDecode"] or (
        filters[-1:] == ["JPXDecode"] and np.ptp(picture.convert("L").getextrema()) == 0
    ):
        with Image.open(BytesIO(bytes(scan.get_data(decode_simple=True))), formats=["JPEG", "JPEG2000"]) as image:
            image.draft("L", (_GLANCE, _GLANCE))
            image.load()


def _picture(page: pdfium.PdfPage, name: str) -> bytes | _Rendered:
    """Give the page's own JPEG where that will do, and otherwise render the page."""
    area = math.prod(page.get_size())
    visible = [
        item for item in page.get_objects() if item.type != pdfium.raw.FPDF_PAGEOBJ_FORM and not _is_hidden(item)
    ]
    images = [item for item in visible if item.type == pdfium.raw.FPDF_PAGEOBJ_IMAGE]
    if any(math.prod(image.get_px_size()) > MOST_PIXELS for image in images):
        raise too_large(name)
    covered = sum(math.prod(_placed(image)) for image in images)
    # Some scanners cut a page into strips, and others lay sharp ink over blurred paper.
    scans = [i for i in images if covered > _SCAN_SHARE * area and math.prod(_placed(i)) > 0.02 * covered]
    with _telling_damage(name):
        if len(visible) == len(scans) == 1 and (embedded := _as_embedded(page, scans[0])):
            return embedded
    largest = max((math.prod(_placed(scan)) for scan in scans), default=0)
    main = [scan for scan in scans if math.prod(_placed(scan)) > 0.2 * largest]
    scales = [pixels / side for i in main for pixels, side in zip(i.get_px_size(), _placed(i), strict=True)]
    scale = max(scales, default=_TYPESET_SCALE)
    # A coarse picture behind typeset text must not make that text coarse too.
    if area * scale**2 < _COARSE and any(item.type == pdfium.raw.FPDF_PAGEOBJ_TEXT for item in visible):
        scale = max(scale, min(_TYPESET_SCALE, (9 * _COARSE / area) ** 0.5))
    if area * scale**2 > MOST_PIXELS:
        raise too_large(name)
    photographed = any({"DCTDecode", "JPXDecode"} & set(scan.get_filters()) for scan in scans)
    image = _render(page, scale)
    with _telling_damage(name):
        for scan in main:
            _check(scan, image)
    return _Rendered(image, photographed)


class PdfReader:
    """Reads pages from any number of PDFs. It is safe to share between threads, and has to be closed.

    Opening a PDF takes time that grows with its pages, so the latest one stays open. PDFium keeps all that it has
    parsed until the file is closed, so the file is opened afresh now and then.
    """

    def __init__(self) -> None:
        self._path: Path | None = None
        self._document: pdfium.PdfDocument | None = None
        self._uses_left = 0

    def _close_document(self) -> None:
        if self._document is not None:
            self._document.close()
        self._document = None
        self._path = None

    def _open_document(self, path: Path, name: str) -> None:
        self._close_document()
        _check_whole(path, name)
        self._document = pdfium.PdfDocument(path)
        self._path = path
        bytes_per_page = path.stat().st_size / max(1, len(self._document))
        self._uses_left = min(_MOST_PAGES_HELD, math.ceil(_MOST_BYTES_HELD / bytes_per_page))

    @contextmanager
    def _opened(self, path: Path, name: str) -> Iterator[pdfium.PdfDocument]:
        with _LOCK:
            try:
                if path != self._path or self._uses_left == 0:
                    self._open_document(path, name)
                self._uses_left -= 1
                yield self._document
            except pdfium.PdfiumError as error:
                if error.err_code in (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY):
                    message = f"{name} is encrypted; open it with its password and save a copy without."
                    raise InputError(message) from error
                raise InputError(Message("{0} is damaged, or is not a PDF.", name)) from error

    def page_count(self, path: Path, name: str) -> int:
        with self._opened(path, name) as document:
            return len(document)

    def page_image(self, path: Path, index: int, name: str) -> bytes:
        """Give a page, counted from 0, as an image file."""
        with self._opened(path, name) as document, closing(document[index]) as page:
            picture = _picture(page, name)
        if isinstance(picture, bytes):
            return picture
        red, green, blue = picture.image.split()
        return encode(red if red == green == blue else picture.image, lossless=not picture.photographed)

    def close(self) -> None:
        with _LOCK:
            self._close_document()
