"""This module turns a page into the grey image in which lines are found and read."""

import cv2
import numpy as np
from PIL import Image

from recognizer.array_types import Pixels
from recognizer.faded_red_ink import with_faded_red_darkened
from recognizer.negative_images import is_negative, positive


def grey_for_reading(picture: Image.Image | Pixels) -> Pixels:
    """Return a grey or RGB image as it is read: dark writing on a light ground, with faded red ink darkened."""
    image = picture if isinstance(picture, Image.Image) else Image.fromarray(picture)
    if image.mode == "L":
        return positive(np.asarray(image))
    grey = np.asarray(image.convert("L"))
    return cv2.bitwise_not(grey) if is_negative(grey) else with_faded_red_darkened(grey, image)
