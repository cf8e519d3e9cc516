"""This module cuts one line out of a page as an image of its own, in the form that training tools take."""

import cv2
import numpy as np
from PIL import Image

from athar.formats.images.decode_and_encode_pages import encode
from recognizer.array_types import Pixels
from recognizer.geometry import Points, axes

# Most of a line's pixels are paper, which is lighter than ink, so this quantile is the paper's tone.
_PAPER_QUANTILE = 0.7


def write(page: Pixels, polygon: Points, angle: float) -> bytes:
    """Return a PNG of the line, turned upright from `angle` in radians, with blank paper outside its polygon."""
    rotation = axes(angle)
    upright_polygon = np.array(polygon, float) @ rotation.T
    top_left = np.floor(upright_polygon.min(0))
    extent = np.ceil(upright_polygon.max(0) - top_left)
    size = np.maximum(extent, 1).astype(int).tolist()
    transform = np.column_stack([rotation, -top_left])
    line = cv2.warpAffine(page, transform, size, flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)

    inside = np.zeros_like(line)
    cv2.fillPoly(inside, [np.rint(upright_polygon - top_left).astype(np.int32)], (1,))
    own_pixels = line[inside > 0] if inside.any() else line
    line[inside == 0] = np.quantile(own_pixels, _PAPER_QUANTILE)
    return encode(Image.fromarray(line), lossless=True)
