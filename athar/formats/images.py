"""Page images. Everything that shows or reads a page decodes it here, so all agree on its geometry."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path

import cv2
import numpy as np
import pi_heif
from PIL import ExifTags, Image, ImageOps, ImageSequence, UnidentifiedImageError

from athar.errors import InputError
from recognizer.arrays import Pixels
from recognizer.polarity import positive

SUFFIXES = frozenset({".jpg", ".jpeg", ".png", ".tif", ".tiff", ".jp2", ".j2k", ".jpx", ".jpf", ".webp", ".bmp"})
SUFFIXES |= {".heic", ".heif"}
MOST_PIXELS = 170_000_000

_FORMATS = {"JPEG": ".jpg", "PNG": ".png", "TIFF": ".tif", "JPEG2000": ".jp2", "WEBP": ".webp", "BMP": ".bmp"}
_FORMATS["HEIF"] = ".heic"
_THUMBNAIL = 1

pi_heif.register_heif_opener(thumbnails=False)
# MOST_PIXELS is the limit, and it is refused with a message of its own.
warnings.simplefilter("ignore", Image.DecompressionBombWarning)
# Pillow warns of damaged tags before it either fails or reads the picture all the same.
warnings.filterwarnings("ignore", category=UserWarning, module="PIL")


def too_large(name: str) -> InputError:
    return InputError(f"{name} has more than the {MOST_PIXELS:,} pixels that a page may have.")


def _pages(image: Image.Image) -> list[int]:
    """The frames of a TIFF, without its thumbnails and reduced copies."""
    if image.format != "TIFF":
        return [image.tell()]
    kinds = [frame.getexif().get(ExifTags.Base.NewSubfileType, 0) for frame in ImageSequence.Iterator(image)]
    return [index for index, kind in enumerate(kinds) if not kind & _THUMBNAIL] or [0]


@contextmanager
def _opened(source: Path | bytes, name: str, frame: int | None = None) -> Iterator[Image.Image]:
    with BytesIO(source) if isinstance(source, bytes) else source.open("rb") as file:
        try:
            with Image.open(file, formats=list(_FORMATS)) as image:
                image.seek(_pages(image)[0] if frame is None else frame)
                if image.width * image.height > MOST_PIXELS:
                    raise too_large(name)
                yield image
        except Image.DecompressionBombError as error:
            raise too_large(name) from error
        except UnidentifiedImageError as error:
            raise InputError(f"{name} is damaged, or is not a kind of image that Athar reads.") from error
        except (OSError, SyntaxError, ValueError, EOFError, TypeError, RuntimeError) as error:
            raise InputError(f"{name} is damaged or cut short; copy or download it again.") from error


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


def read_image(source: Path | bytes, name: str | None = None, *, colour: bool = False, turns: int = 0) -> Pixels:
    """8-bit grey or RGB pixels, turned as the camera's EXIF tag says and then by `turns` quarters clockwise.

    Grey is for reading, and has dark writing on a light ground whichever the picture has.
    """
    mode = "RGB" if colour else "L"
    with _opened(source, name or str(source)) as image:
        # A JPEG can be decoded straight to grey, which is much quicker.
        image.draft(mode, None)
        ImageOps.exif_transpose(image, in_place=True)
        pixels = np.asarray(_eight_bits(image, mode))
    pixels = pixels if colour else positive(pixels)
    ways = (cv2.ROTATE_90_CLOCKWISE, cv2.ROTATE_180, cv2.ROTATE_90_COUNTERCLOCKWISE)
    return cv2.rotate(pixels, ways[turns % 4 - 1]) if turns % 4 else pixels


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


def frames(path: Path, name: str) -> list[int]:
    """The frames of the file that are pages."""
    with _opened(path, name) as image:
        return _pages(image)


def frame_image(path: Path, frame: int, name: str) -> bytes:
    """One page of a TIFF as a file of its own."""
    with _opened(path, name, frame) as image:
        ImageOps.exif_transpose(image, in_place=True)
        kept = image.mode in ("1", "L", "RGB")
        return encode(image if kept else _eight_bits(image, "L" if image.mode[0] in "IF" else "RGB"), lossless=True)


def upright_copy(path: Path, name: str, turns: int) -> bytes | None:
    """The picture as Athar sees it, where another program might see the file itself otherwise or not at all."""
    with _opened(path, name) as image:
        if not turns and image.format != "HEIF" and image.getexif().get(ExifTags.Base.Orientation, 1) < 2:
            return None
        colour, lossless = Image.getmodebase(image.mode) != "L", image.format in ("PNG", "TIFF", "BMP")
    return encode(Image.fromarray(read_image(path, name, colour=colour, turns=turns)), lossless=lossless)
