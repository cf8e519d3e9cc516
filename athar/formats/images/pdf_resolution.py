"""This module chooses the resolution at which a page of a PDF is rendered: that of the finest layer of its scan.

Some scanners cut a page into strips or tiles, and others lay sharp ink over blurred paper. A scale is a number of
pixels for each point.
"""

import math
from collections import defaultdict
from dataclasses import dataclass

import pypdfium2 as pdfium

from athar.formats.images.decode_and_encode_pages import MOST_PIXELS
from athar.formats.images.pdf_masks import is_masked, mask_sizes
from athar.formats.images.unequal_resolution import Size

# A page without a scan is rendered at 300 dots per inch.
_TYPESET_SCALE = 300 / 72
# Images that together cover less of the page than this are illustrations, logos or a few pieces of ink.
SCAN_SHARE = 0.25
# A layer counts if it covers this share of the scan. A layer of ink may cover less, since a page may have few words.
_LAYER_SHARE = 0.15
_INK_LAYER_SHARE = 0.01
# A layer that covers little may be a stamp, so it raises a page to no more than this many pixels.
_MOST_PIXELS_FOR_SMALL_LAYER = 36_000_000
# A page with fewer pixels than this is too coarse for typeset text.
_COARSE_PAGE_PIXELS = 1_500_000
# No mask is looked for if the images alone give a page this many pixels.
_FINE_PAGE_PIXELS = 8_000_000


@dataclass(frozen=True)
class Piece:
    """A piece is one image as it lies on the page."""

    image: pdfium.PdfImage
    points: tuple[float, float]
    """These are the lengths of its two sides on the page."""
    pixels: Size
    """This is its size, or that of its mask if that is larger."""
    is_ink: bool
    """It has only two tones, or is drawn through a mask."""

    @property
    def area(self) -> float:
        """Return its area on the page."""
        return math.prod(self.points)

    @property
    def scale(self) -> float:
        """Return the scale of its finer direction."""
        return max(pixels / points for pixels, points in zip(self.pixels, self.points, strict=True))


def _size_on_page(image: pdfium.PdfImage) -> tuple[float, float]:
    matrix = image.get_matrix()
    container = image.container
    while container is not None:
        matrix = matrix.multiply(container.get_matrix())
        container = container.container
    return math.hypot(matrix.a, matrix.b), math.hypot(matrix.c, matrix.d)


def pieces_of(images: list[pdfium.PdfImage]) -> list[Piece]:
    """Return the images that take up room on the page, without regard to their masks."""
    pieces = [Piece(image, _size_on_page(image), image.get_px_size(), is_ink=False) for image in images]
    return [piece for piece in pieces if piece.area > 0 and min(piece.pixels) > 0]


def _layers(pieces: list[Piece]) -> list[list[Piece]]:
    """Group the pieces that have about the same scale."""
    layers = defaultdict(list)
    for piece in pieces:
        layers[round(4 * math.log2(piece.scale))].append(piece)
    return list(layers.values())


def with_masks(pieces: list[Piece], document: pdfium.PdfDocument, index: int) -> list[Piece]:
    """Return the pieces of a page, with the sizes of their masks and with those that hold ink marked as such."""
    largest = max(pieces, key=lambda piece: piece.area, default=None)
    if largest is None or math.prod(largest.pixels) > _FINE_PAGE_PIXELS:
        return pieces
    bilevel = [piece.image.get_metadata().bits_per_pixel == 1 for piece in pieces]
    masked = [not is_bilevel and is_masked(piece.image) for piece, is_bilevel in zip(pieces, bilevel, strict=True)]
    sizes = mask_sizes(document, index) if any(masked) else {}
    result = []
    for piece, is_bilevel, has_mask in zip(pieces, bilevel, masked, strict=True):
        pixels = piece.pixels
        if has_mask:
            mask = sizes.get(pixels, pixels)
            if pdfium.raw.FPDFPageObj_HasTransparency(piece.image):
                mask = max(mask, sizes.get(None, mask))
            pixels = max(pixels, mask, key=math.prod)
        result.append(Piece(piece.image, piece.points, pixels, is_ink=has_mask or is_bilevel))
    return result


def _layer_scale(layer: list[Piece], scan_area: float, page_area: float) -> float:
    """Return the scale that a layer asks for, or 0 if it covers too little to count."""
    share = sum(piece.area for piece in layer) / scan_area
    scale = max(layer, key=lambda piece: piece.area).scale
    if share > _LAYER_SHARE:
        return scale
    if share > _INK_LAYER_SHARE and all(piece.is_ink for piece in layer):
        return min(scale, math.sqrt(_MOST_PIXELS_FOR_SMALL_LAYER / page_area))
    return 0


def scale_for(pieces: list[Piece], page_area: float, *, has_text: bool) -> float:
    """Return the scale at which to render a page. It is too large for `MOST_PIXELS` only if every layer is."""
    covered = sum(piece.area for piece in pieces)
    scan_area = min(covered, page_area)
    is_scan = covered > SCAN_SHARE * page_area
    if not is_scan:
        ink_layers = [] if has_text else _layers([piece for piece in pieces if piece.is_ink])
        scales = [_layer_scale(layer, page_area, page_area) for layer in ink_layers]
        return max([_TYPESET_SCALE, *scales])
    scales = [_layer_scale(layer, scan_area, page_area) for layer in _layers(pieces)]
    scales = [scale for scale in scales if scale] or [_TYPESET_SCALE]
    # A margin keeps the sides from passing the limit when they are rounded up.
    finest_allowed = 0.999 * math.sqrt(MOST_PIXELS / page_area)
    scale = max(min(scales), min(max(scales), finest_allowed))
    # A coarse picture behind typeset text must not make that text coarse too.
    if has_text and page_area * scale**2 < _COARSE_PAGE_PIXELS:
        text_scale = min(_TYPESET_SCALE, (9 * _COARSE_PAGE_PIXELS / page_area) ** 0.5)
        scale = max(scale, text_scale)
    return scale
