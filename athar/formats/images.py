"""Page images. Everything that shows or reads a page decodes it here, so all agree on its geometry."""

import warnings
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError

from athar.errors import InputError
from recognizer.arrays import Pixels

SUFFIXES = frozenset({".jpg", ".jpeg", ".png", ".tif", ".tiff", ".jp2", ".webp", ".bmp"})
MOST_PIXELS = 170_000_000

_FORMATS = ("JPEG", "PNG", "TIFF", "JPEG2000", "WEBP", "BMP")

# MOST_PIXELS is the limit, and it is refused with a message of its own.
warnings.simplefilter("ignore", Image.DecompressionBombWarning)


def _eight_bits(image: Image.Image, mode: str) -> Image.Image:
    if image.mode.startswith(("I", "F")):
        deep = np.asarray(image, np.float32)
        image = Image.fromarray(cv2.convertScaleAbs(deep, alpha=255 / max(float(deep.max()), 1e-6)))
    elif image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return image if image.mode == mode else image.convert(mode)


def read_image(path: Path, name: str | None = None, *, colour: bool = False) -> Pixels:
    """8-bit grey or RGB pixels, turned as the camera's EXIF tag says."""
    name = name or str(path)
    mode = "RGB" if colour else "L"
    too_large = InputError(f"{name} has more than the {MOST_PIXELS:,} pixels that a page may have.")
    with path.open("rb") as file:
        try:
            with Image.open(file, formats=_FORMATS) as image:
                if image.width * image.height > MOST_PIXELS:
                    raise too_large
                if image.format == "TIFF" and getattr(image, "n_frames", 1) > 1:
                    raise InputError(f"{name} holds several pages; save each as an image of its own.")
                # A JPEG can be decoded straight to grey, which is much quicker.
                image.draft(mode, None)
                ImageOps.exif_transpose(image, in_place=True)
                return np.asarray(_eight_bits(image, mode))
        except Image.DecompressionBombError as error:
            raise too_large from error
        except UnidentifiedImageError as error:
            raise InputError(f"{name} is damaged, or is not a kind of image that Athar reads.") from error
        except (OSError, SyntaxError, ValueError, EOFError) as error:
            raise InputError(f"{name} is damaged or cut short; copy or download it again.") from error
