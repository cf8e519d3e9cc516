"""This module gives its true proportions to a scan whose resolution is not the same across as down, such as a fax."""

import math

from PIL import ExifTags, Image

Size = tuple[int, int]
"""A size is a width and a height in pixels."""

# Resolutions that differ by less than this factor do not harm reading. A fine fax has 204 × 196 dots per inch.
_LEAST_RATIO = 1.08
# No scanner's resolutions differ by more than this factor.
_MOST_RATIO = 4.2
# Leaves and openings are seldom longer than this many times their width.
_LONGEST_PAGE = 2.3


def _stated_resolutions(image: Image.Image) -> list[tuple[object, object]]:
    """Return each pair of resolutions, across and down, that the file states. Their unit does not matter."""
    tags = image.getexif()
    pairs = [image.info[key] for key in ("jfif_density", "aspect", "dpi", "resolution") if key in image.info]
    pairs.append((tags.get(ExifTags.Base.XResolution), tags.get(ExifTags.Base.YResolution)))
    return [pair for pair in pairs if isinstance(pair, tuple) and len(pair) == 2]


def pixel_height(image: Image.Image) -> float:
    """Return how many times as high as wide a stored pixel is. This is 1 if the file says nothing believable."""
    for across, down in _stated_resolutions(image):
        try:
            ratio = float(str(across)) / float(str(down))
        except (ValueError, ZeroDivisionError):
            continue
        # Some programs write the image's size in the place of its resolution.
        is_size = (across, down) == image.size
        if ratio > 0 and _LEAST_RATIO < max(ratio, 1 / ratio) < _MOST_RATIO and not is_size:
            return ratio
    return 1.0


def _elongation(width: float, height: float) -> float:
    return max(width / height, height / width)


def true_size(size: Size, height_of_pixel: float, most_pixels: int) -> Size:
    """Return the size at which an image has square pixels. The coarser direction is enlarged, within `most_pixels`."""
    width = size[0] * max(1, 1 / height_of_pixel)
    height = size[1] * max(1, height_of_pixel)
    # A program that corrects the proportions may leave the old resolutions in the file.
    is_corrected_already = _elongation(*size) < 1.7 and _elongation(width, height) > _LONGEST_PAGE
    if is_corrected_already:
        return size
    if width * height <= most_pixels:
        return round(width), round(height)
    reduction = math.sqrt(most_pixels / (width * height))
    return max(1, int(width * reduction)), max(1, int(height * reduction))
