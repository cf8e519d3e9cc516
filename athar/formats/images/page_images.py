"""Page images. Everything that shows or reads a page decodes it here, so all agree on its geometry."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from itertools import islice
from pathlib import Path
from typing import BinaryIO, cast

import cv2
import numpy as np
import pi_heif
from PIL import ExifTags, Image, ImageOps, UnidentifiedImageError

from athar.errors import InputError
from athar.formats.images import tiff_pages as tiff
from athar.formats.images.exif_orientation import AS_STORED, Orientation
from recognizer.array_types import Pixels
from recognizer.messages import Message
from recognizer.negative_images import positive

SUFFIXES = frozenset({".jpg", ".jpeg", ".png", ".tif", ".tiff", ".jp2", ".j2k", ".jpx", ".jpf", ".webp", ".bmp"})
SUFFIXES |= {".heic", ".heif"}
MOST_PIXELS = 170_000_000

_FORMATS = {"JPEG": ".jpg", "PNG": ".png", "TIFF": ".tif", "JPEG2000": ".jp2", "WEBP": ".webp", "BMP": ".bmp"}
_FORMATS["HEIF"] = ".heic"

pi_heif.register_heif_opener(thumbnails=False)
# MOST_PIXELS is the limit, and it is refused with a message of its own.
warnings.simplefilter("ignore", Image.DecompressionBombWarning)
# Pillow warns of damaged tags before it either fails or reads the picture all the same.
warnings.filterwarnings("ignore", category=UserWarning, module="PIL")


def too_large(name: str) -> InputError:
    return InputError(Message("{0} has more than the {1} pixels that a page may have.", name, f"{MOST_PIXELS:,}"))


@contextmanager
def _explaining_errors(name: str) -> Iterator[None]:
    try:
        yield
    except Image.DecompressionBombError as error:
        raise too_large(name) from error
    except UnidentifiedImageError as error:
        raise InputError(Message("{0} is damaged, or is not a kind of image that Athar reads.", name)) from error
    except (OSError, SyntaxError, ValueError, EOFError, TypeError, RuntimeError) as error:
        raise InputError(Message("{0} is damaged or cut short; copy or download it again.", name)) from error


@contextmanager
def _opened(source: Path | bytes, name: str, page_offset: int | None = None) -> Iterator[Image.Image]:
    """Open an image. Of a TIFF, open the page at `page_offset`, or else the first one that is no thumbnail."""
    with BytesIO(source) if isinstance(source, bytes) else source.open("rb") as file, _explaining_errors(name):
        if page_offset is None and tiff.is_tiff(file.read(4)):
            page_offset = next(tiff.page_offsets(file), None)
        stream = file if page_offset is None else cast(BinaryIO, tiff.StartingAtPage(file, page_offset))
        with Image.open(stream, formats=list(_FORMATS)) as image:
            if image.width * image.height > MOST_PIXELS:
                raise too_large(name)
            yield image


def _eight_bits(image: Image.Image, mode: str) -> Image.Image:
    if image.mode.startswith(("I", "F")):
        deep = np.asarray(image)
        deep = deep.astype(np.uint16 if image.mode.startswith("I;16") else np.float32, copy=False)
        # Pillow inverts a TIFF in which white is zero only if it has eight bits or fewer.
        if image.getexif().get(ExifTags.Base.PhotometricInterpretation) == 0:
            deep = (65535 if deep.dtype == np.uint16 else deep.max()) - deep
        image = Image.fromarray(cv2.convertScaleAbs(deep, alpha=255 / max(float(deep.max()), 1e-6)))
    elif image.mode == "LAB":
        image = image.convert("RGB")
    elif image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return image if image.mode == mode else image.convert(mode)


def _orientation(image: Image.Image) -> Orientation:
    return Orientation.of_tag(image.getexif().get(ExifTags.Base.Orientation))


def read_with_orientation(source: Path | bytes, name: str, *, colour: bool = False) -> tuple[Pixels, Orientation]:
    """Give 8-bit grey or RGB pixels, turned as the camera's EXIF tag says, and say how they were turned.

    Grey is for reading, and has dark writing on a light ground whichever the picture has.
    """
    mode = "RGB" if colour else "L"
    with _opened(source, name) as image:
        # A JPEG can be decoded straight to grey, which is much quicker.
        image.draft(mode, None)
        orientation = _orientation(image)
        ImageOps.exif_transpose(image, in_place=True)
        pixels = np.asarray(_eight_bits(image, mode))
    return pixels if colour else positive(pixels), orientation


def read_image(source: Path | bytes, name: str | None = None, *, colour: bool = False, turns: int = 0) -> Pixels:
    """Give the pixels as `read_with_orientation` does, turned further by `turns` quarters clockwise."""
    pixels, _ = read_with_orientation(source, name or str(source), colour=colour)
    ways = (cv2.ROTATE_90_CLOCKWISE, cv2.ROTATE_180, cv2.ROTATE_90_COUNTERCLOCKWISE)
    return cv2.rotate(pixels, ways[turns % 4 - 1]) if turns % 4 else pixels


def is_turned_by_tag(path: Path, name: str) -> bool:
    with _opened(path, name) as image:
        return _orientation(image) != AS_STORED


def suffix_of(data: bytes, name: str) -> str:
    with _opened(data, name) as image:
        return _FORMATS.get(image.format or "", ".jpg")


def encode(image: Image.Image, *, lossless: bool) -> bytes:
    """As PNG, or as a JPEG of the best quality that is worth its size."""
    if lossless:
        image.save(file := BytesIO(), "PNG", compress_level=2)
    else:
        image.save(file := BytesIO(), "JPEG", quality=95, subsampling=0)
    return file.getvalue()


def tiff_pages(path: Path, name: str, most: int) -> list[int]:
    """List the offsets of a TIFF's pages, up to `most` of them. A file that is not a TIFF has none."""
    with path.open("rb") as file, _explaining_errors(name):
        return list(islice(tiff.page_offsets(file), most)) if tiff.is_tiff(file.read(4)) else []


def tiff_page_image(path: Path, page_offset: int, name: str) -> bytes:
    """Give one page of a TIFF as a file of its own."""
    with _opened(path, name, page_offset) as image:
        ImageOps.exif_transpose(image, in_place=True)
        kept = image.mode in ("1", "L", "RGB")
        return encode(image if kept else _eight_bits(image, "L" if image.mode[0] in "IF" else "RGB"), lossless=True)


def _has_colour(image: Image.Image) -> bool:
    return Image.getmodebase(image.mode) != "L"


def _is_lossless(image: Image.Image) -> bool:
    return image.format in ("PNG", "TIFF", "BMP")


def upright_copy(path: Path, name: str, turns: int) -> bytes | None:
    """The picture as Athar sees it, where another program might see the file itself otherwise or not at all."""
    with _opened(path, name) as image:
        if not turns and image.format != "HEIF" and _orientation(image) == AS_STORED:
            return None
        colour = _has_colour(image)
        lossless = _is_lossless(image)
    return encode(Image.fromarray(read_image(path, name, colour=colour, turns=turns)), lossless=lossless)


def untagged_copy(path: Path, name: str) -> bytes:
    """Give the pixels as the file stores them, in a file that has no EXIF tag to turn them."""
    with _opened(path, name) as image:
        colour = _has_colour(image)
        lossless = _is_lossless(image)
    displayed, orientation = read_with_orientation(path, name, colour=colour)
    return encode(Image.fromarray(orientation.stored_pixels(displayed)), lossless=lossless)
