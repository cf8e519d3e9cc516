"""This module decodes and encodes page images.

Everything that shows or reads a page decodes it here, so all agree on its size and orientation.
Wherever a function takes a `name`, that is what its errors call the file.
"""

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

SUFFIXES = frozenset(
    {".jpg", ".jpeg", ".png", ".tif", ".tiff", ".jp2", ".j2k", ".jpx", ".jpf", ".webp", ".bmp", ".heic", ".heif"}
)
MOST_PIXELS = 170_000_000

# Pillow may open only these formats. Each has the suffix that Athar gives to such a file.
_FORMATS = {
    "JPEG": ".jpg",
    "PNG": ".png",
    "TIFF": ".tif",
    "JPEG2000": ".jp2",
    "WEBP": ".webp",
    "BMP": ".bmp",
    "HEIF": ".heic",
}
_ROTATIONS = {1: cv2.ROTATE_90_CLOCKWISE, 2: cv2.ROTATE_180, 3: cv2.ROTATE_90_COUNTERCLOCKWISE}

pi_heif.register_heif_opener(thumbnails=False)
# Pillow's warning of large images is not needed, because one with more than MOST_PIXELS is refused with an error.
warnings.simplefilter("ignore", Image.DecompressionBombWarning)
# Pillow warns of damaged tags before it either fails or reads the picture all the same.
warnings.filterwarnings("ignore", category=UserWarning, module="PIL")


def too_large(name: str) -> InputError:
    """Return the error for an image that has more than `MOST_PIXELS`."""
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
    """Open an image. In a TIFF, open the page at `page_offset`, or else the first page that is not a thumbnail."""
    file = BytesIO(source) if isinstance(source, bytes) else source.open("rb")
    with file, _explaining_errors(name):
        if page_offset is None and tiff.is_tiff(file.read(4)):
            page_offset = next(tiff.page_offsets(file), None)
        stream = file if page_offset is None else cast(BinaryIO, tiff.StartingAtPage(file, page_offset))
        with Image.open(stream, formats=list(_FORMATS)) as image:
            if image.width * image.height > MOST_PIXELS:
                raise too_large(name)
            yield image


def _is_deep_grey(image: Image.Image) -> bool:
    """Return whether the image is grey, with more than eight bits for each pixel."""
    return image.mode.startswith(("I", "F"))


def _reduced_depth(image: Image.Image) -> Image.Image:
    """Reduce a deep grey image to eight bits, so that its lightest pixel becomes white."""
    is_16_bit = image.mode.startswith("I;16")
    pixels = np.asarray(image)
    pixels = pixels.astype(np.uint16 if is_16_bit else np.float32, copy=False)
    # Pillow inverts a TIFF in which white is zero only if it has eight bits or fewer.
    if image.getexif().get(ExifTags.Base.PhotometricInterpretation) == 0:
        black = 65535 if is_16_bit else pixels.max()
        pixels = black - pixels
    lightest = max(float(pixels.max()), 1e-6)
    return Image.fromarray(cv2.convertScaleAbs(pixels, alpha=255 / lightest))


def _eight_bits(image: Image.Image, mode: str) -> Image.Image:
    """Convert any image to Pillow's mode "L" (grey) or "RGB". Transparent parts become white."""
    if _is_deep_grey(image):
        image = _reduced_depth(image)
    elif image.mode == "LAB":
        image = image.convert("RGB")
    elif image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return image if image.mode == mode else image.convert(mode)


def _orientation(image: Image.Image) -> Orientation:
    return Orientation.of_tag(image.getexif().get(ExifTags.Base.Orientation))


def read_with_orientation(source: Path | bytes, name: str, *, colour: bool = False) -> tuple[Pixels, Orientation]:
    """Return 8-bit grey or RGB pixels, turned as the camera's EXIF tag says, and how they were turned.

    Grey pixels are for recognition, so a negative is inverted to give dark writing on a light ground.
    """
    mode = "RGB" if colour else "L"
    with _opened(source, name) as image:
        # A JPEG can be decoded straight to grey, which is much quicker.
        image.draft(mode, None)
        orientation = _orientation(image)
        ImageOps.exif_transpose(image, in_place=True)
        pixels = np.asarray(_eight_bits(image, mode))
    if not colour:
        pixels = positive(pixels)
    return pixels, orientation


def read_image(source: Path | bytes, name: str | None = None, *, colour: bool = False, turns: int = 0) -> Pixels:
    """Return the pixels as `read_with_orientation` does, turned clockwise by a further `turns` quarter turns."""
    pixels, _ = read_with_orientation(source, name or str(source), colour=colour)
    if turns % 4 == 0:
        return pixels
    return cv2.rotate(pixels, _ROTATIONS[turns % 4])


def read_thumbnail(path: Path, side: int, turns: int = 0) -> Pixels:
    """Return RGB pixels, turned as `read_image` turns them, that measure at most `side` each way."""
    with _opened(path, path.name) as image:
        # A JPEG can be decoded at an eighth of its size, which is much quicker.
        image.draft("RGB", (2 * side, 2 * side))
        ImageOps.exif_transpose(image, in_place=True)
        small = _eight_bits(image, "RGB")
        small.thumbnail((side, side))
        pixels = np.asarray(small)
    return cv2.rotate(pixels, _ROTATIONS[turns % 4]) if turns % 4 else pixels


def is_turned_by_tag(path: Path, name: str) -> bool:
    """Return whether the image has an EXIF tag that turns or mirrors it."""
    with _opened(path, name) as image:
        return _orientation(image) != AS_STORED


def suffix_of(data: bytes, name: str) -> str:
    """Return the file suffix that suits an image's actual format."""
    with _opened(data, name) as image:
        return _FORMATS.get(image.format or "", ".jpg")


def encode(image: Image.Image, *, lossless: bool) -> bytes:
    """Return the image as a PNG if `lossless`, and otherwise as a JPEG of high quality."""
    file = BytesIO()
    if lossless:
        image.save(file, "PNG", compress_level=2)
    else:
        image.save(file, "JPEG", quality=95, subsampling=0)
    return file.getvalue()


def tiff_pages(path: Path, name: str, most: int) -> list[int]:
    """List the offsets of a TIFF's pages, up to `most` of them. A file that is not a TIFF has none."""
    with path.open("rb") as file, _explaining_errors(name):
        if not tiff.is_tiff(file.read(4)):
            return []
        return list(islice(tiff.page_offsets(file), most))


def tiff_page_image(path: Path, page_offset: int, name: str) -> bytes:
    """Return one page of a TIFF as a PNG file."""
    with _opened(path, name, page_offset) as image:
        ImageOps.exif_transpose(image, in_place=True)
        if image.mode in ("1", "L", "RGB"):
            return encode(image, lossless=True)
        mode = "L" if _is_deep_grey(image) else "RGB"
        return encode(_eight_bits(image, mode), lossless=True)


def _has_colour(image: Image.Image) -> bool:
    return Image.getmodebase(image.mode) != "L"


def _is_lossless(image: Image.Image) -> bool:
    return image.format in ("PNG", "TIFF", "BMP")


def upright_copy(path: Path, name: str, turns: int) -> bytes | None:
    """Return a file of the image as Athar shows it, or None if the original file will do for other programs.

    The original will not do if the user or an EXIF tag has turned it, or if it is HEIF, which few programs open.
    """
    with _opened(path, name) as image:
        if not turns and image.format != "HEIF" and _orientation(image) == AS_STORED:
            return None
        colour = _has_colour(image)
        lossless = _is_lossless(image)
    pixels = read_image(path, name, colour=colour, turns=turns)
    return encode(Image.fromarray(pixels), lossless=lossless)


def untagged_copy(path: Path, name: str) -> bytes:
    """Return the pixels as the file stores them, in a file that has no EXIF tag to turn them."""
    with _opened(path, name) as image:
        colour = _has_colour(image)
        lossless = _is_lossless(image)
    displayed, orientation = read_with_orientation(path, name, colour=colour)
    return encode(Image.fromarray(orientation.stored_pixels(displayed)), lossless=lossless)
