"""Light writing on a dark ground, made dark on light."""

import cv2
import numpy as np

from recognizer.array_types import Pixels

_PIXELS = 250_000
_CLEARLY = 2.5


def positive(grey: Pixels) -> Pixels:
    """Writing departs from its surroundings' median in one direction only, and noise and edges in both or neither."""
    step = max(1, round((grey.size / _PIXELS) ** 0.5))
    sample = np.ascontiguousarray(grey[::step, ::step])
    ground = cv2.medianBlur(sample, min(21, min(sample.shape) | 1))
    lighter, darker = (cv2.norm(cv2.subtract(*pair), cv2.NORM_L2SQR) for pair in ((sample, ground), (ground, sample)))
    return cv2.bitwise_not(grey) if lighter > _CLEARLY * darker and np.median(ground) < 150 else grey
