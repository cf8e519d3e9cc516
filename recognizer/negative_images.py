"""This module inverts images that show light writing on a dark background."""

import cv2
import numpy as np

from recognizer.array_types import Pixels

_SAMPLE_PIXELS = 250_000
# In a negative, the pixels lighter than the background outweigh the darker ones by more than this factor.
_LEAST_RATIO = 2.5


def positive(grey: Pixels) -> Pixels:
    """Return a grey image with dark writing on a light background, inverting it if it is a negative.

    Writing differs from the median of its surroundings in one direction only. Noise and edges differ in both
    directions or in neither.
    """
    step = max(1, round((grey.size / _SAMPLE_PIXELS) ** 0.5))
    sample = np.ascontiguousarray(grey[::step, ::step])
    odd_window = min(21, min(sample.shape) | 1)
    background = cv2.medianBlur(sample, odd_window)
    lighter = cv2.norm(cv2.subtract(sample, background), cv2.NORM_L2SQR)
    darker = cv2.norm(cv2.subtract(background, sample), cv2.NORM_L2SQR)
    is_negative = lighter > _LEAST_RATIO * darker and np.median(background) < 150
    return cv2.bitwise_not(grey) if is_negative else grey
