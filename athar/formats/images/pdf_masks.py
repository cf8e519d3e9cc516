"""This module finds the sizes of the masks on a page of a PDF, which PDFium applies but does not report.

A layered scan often keeps the shapes of its ink in a fine mask, and only their colour in a coarse image.
"""

from contextlib import closing
from io import BytesIO

import pypdfium2 as pdfium

from athar.formats.images.unequal_resolution import Size


def is_masked(image: pdfium.PdfImage) -> bool:
    """Return whether an image lets anything that lies under it show through."""
    if pdfium.raw.FPDFPageObj_HasTransparency(image):
        return True
    try:
        bitmap = image.get_bitmap(render=True)
    except pdfium.PdfiumError:
        return False
    return bitmap.mode == "BGRA" and bool(bitmap.to_numpy()[1:-1, 1:-1, 3].min(initial=255) < 255)


def _page_as_file(document: pdfium.PdfDocument, index: int) -> BytesIO:
    """Return a PDF of this page alone. PDFium decrypts and repairs what it copies."""
    file = BytesIO()
    with closing(pdfium.PdfDocument.new()) as copy:
        copy.import_pages(document, [index])
        copy.save(file)
    return file


def mask_sizes(document: pdfium.PdfDocument, index: int) -> dict[Size | None, Size]:
    """Return the size of the largest mask of a page's images, by the image's own size.

    Under None is the largest image in a mask of the graphics state, which applies to whatever is drawn through it.
    """
    # pypdf takes a tenth of a second to load, and few files need it.
    import pypdf
    from pypdf.generic import DictionaryObject

    def entry(holder: object, *keys: str) -> DictionaryObject:
        for key in keys:
            holder = holder[key] if isinstance(holder, DictionaryObject) and key in holder else None
        return holder if isinstance(holder, DictionaryObject) else DictionaryObject()

    def size(image: DictionaryObject) -> Size:
        width, height = (image[key] if key in image else 0 for key in ("/Width", "/Height"))  # noqa: SIM401
        return (int(width), int(height)) if isinstance(width, int) and isinstance(height, int) else (0, 0)

    sizes: dict[Size | None, Size] = {}

    def note(masked: Size | None, mask: DictionaryObject) -> None:
        if min(size(mask)) > 0:
            sizes[masked] = max(size(mask), sizes.get(masked, (0, 0)))

    reader = pypdf.PdfReader(_page_as_file(document, index))
    for number in reader.xref[0]:
        item = entry(reader.get_object(number))
        for key in ("/Mask", "/SMask"):
            note(size(item), entry(item, key))
        is_mask_group = entry(item, "/Group").get("/S") == "/Transparency"
        drawn = entry(item, "/Resources", "/XObject") if is_mask_group else DictionaryObject()
        for name in drawn:
            note(None, entry(drawn, name))
    return sizes
