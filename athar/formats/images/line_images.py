"""One line as an image of its own, upright and with its neighbours blanked, as training tools take it."""

import cv2
import numpy as np
from PIL import Image

from athar.formats.images.page_images import encode
from recognizer.array_types import Pixels
from recognizer.geometry import Points, axes


def write(page: Pixels, polygon: Points, angle: float) -> bytes:
    frame = axes(angle)
    turned = np.array(polygon, float) @ frame.T
    low = np.floor(turned.min(0))
    size = np.maximum(np.ceil(turned.max(0) - low), 1).astype(int).tolist()
    line = cv2.warpAffine(
        page, np.column_stack([frame, -low]), size, flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE
    )
    inside = np.zeros_like(line)
    cv2.fillPoly(inside, [np.rint(turned - low).astype(np.int32)], (1,))
    line[inside == 0] = np.quantile(line[inside > 0] if inside.any() else line, 0.7)
    return encode(Image.fromarray(line), lossless=True)
