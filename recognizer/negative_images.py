"""This module tells which images show light writing on a dark background, and inverts them."""

import cv2
import numpy as np

from recognizer.array_types import Floats, Pixels

_SAMPLE_PIXELS = 250_000
# The sample is judged in square patches with this many pixels on a side, which hold a word or two.
_PATCH_SIDE = 20
# In a patch of writing, the pixels on one side of the background outweigh those on the other by more than this factor.
_LEAST_RATIO = 2.5
# A patch is blank unless its pixels differ from the background by this many grey levels, as a root mean square.
_FAINTEST_WRITING = 4
# No writing is lighter than a background of this grey level.
_LIGHTEST_FILM = 200
# A negative has more than this many times as much light writing as dark writing.
_LEAST_MAJORITY = 1.5


def _patch_means(values: Floats) -> Floats:
    grid = [max(1, side // _PATCH_SIDE) for side in values.shape[::-1]]
    return cv2.resize(values, grid, interpolation=cv2.INTER_AREA)


def _amount_of_writing(is_written: Floats) -> float:
    """Return a weighted count of the patches that have writing.

    A patch counts for more if its neighbours have writing too, as in a block of text and not along a frame or a row
    of sprocket holes. It counts for less near the image's edge, where captions and rulers lie.
    """
    written = is_written.astype(np.float32)
    neighbours = cv2.blur(written, (3, 3))
    rows, columns = (np.hanning(side + 2)[1:-1] + 0.1 for side in written.shape)
    return float(rows @ (written * neighbours**2) @ columns)


def is_negative(grey: Pixels) -> bool:
    """Return whether most of an image's writing is lighter than its background, whatever surrounds the page.

    Writing differs from the median of its surroundings in one direction only. Noise and edges differ in both
    directions or in neither.
    """
    step = max(1, round((grey.size / _SAMPLE_PIXELS) ** 0.5))
    sample = np.ascontiguousarray(grey[::step, ::step])
    odd_window = min(21, min(sample.shape) | 1)
    background = cv2.medianBlur(sample, odd_window)
    lighter = _patch_means(np.square(cv2.subtract(sample, background), dtype=np.float32))
    darker = _patch_means(np.square(cv2.subtract(background, sample), dtype=np.float32))
    is_on_dark = _patch_means(background) < _LIGHTEST_FILM
    has_light_writing = (lighter > _LEAST_RATIO * darker + _FAINTEST_WRITING**2) & is_on_dark
    has_dark_writing = darker > _LEAST_RATIO * lighter + _FAINTEST_WRITING**2
    return _amount_of_writing(has_light_writing) > _LEAST_MAJORITY * _amount_of_writing(has_dark_writing) + 1


def positive(grey: Pixels) -> Pixels:
    """Return a grey image with dark writing on a light background, inverting it if it is a negative."""
    return cv2.bitwise_not(grey) if is_negative(grey) else grey
