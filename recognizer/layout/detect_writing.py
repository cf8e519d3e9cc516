"""This module judges whether a page has writing, without the line finder, so that a missed page can be reported."""

import cv2
import numpy as np

from recognizer.array_types import Pixels

# A larger page is reduced to this many pixels. The lengths below are in pixels of the reduced page.
_PIXELS = 1_000_000
_BACKGROUND_WINDOW = 21
_SHORTEST_STROKE = 8
_LONGEST_STROKE = 200
# A stroke is at least this many times as long as it is thick, which a stain or a wormhole is not.
_SLENDERNESS = 4
# Ink differs from the paper by at least this many grey levels. Writing that shows through from the back differs less.
_LEAST_CONTRAST = 24
# Ink also differs from the paper by at least this many times the paper's own grain.
_TIMES_THE_GRAIN = 6
_FEWEST_STROKES = 12
# The tooling of a cover resembles its mirror image by a correlation of more than this, and writing by far less.
_MOST_SYMMETRY = 0.3


def _count_strokes(ink: Pixels) -> int:
    """Count the marks that are thin, bent and of the size of letters. Ruling and the leaf's edges are straight."""
    strokes = 0
    for outline in cv2.findContours(ink, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]:
        if len(outline) < _SHORTEST_STROKE:
            continue
        width, length = sorted(cv2.minAreaRect(outline)[1])
        half_perimeter = cv2.arcLength(outline, closed=True) / 2
        thickness = 1 + cv2.contourArea(outline) / half_perimeter
        is_letter_sized = _SHORTEST_STROKE <= length <= _LONGEST_STROKE
        is_thin = half_perimeter >= _SLENDERNESS * thickness
        is_bent = width >= 2 * thickness and width >= length / 10
        if is_letter_sized and is_thin and is_bent:
            strokes += 1
    return strokes


def _symmetry(page: Pixels) -> float:
    """Return how well the page's detail matches its mirror image, about the best upright axis near its middle."""
    detail = cv2.resize(page, (180, 240), interpolation=cv2.INTER_AREA).astype(np.float32)
    cv2.GaussianBlur(detail, (0, 0), 1, dst=detail)
    # Rows of writing and the sides of a frame are symmetric too, so all that is level or upright is taken away.
    detail -= cv2.blur(detail, (15, 1))
    detail -= cv2.blur(detail, (1, 15))
    mirrored_middle = cv2.flip(detail[30:-30, 30:-30], 1)
    return float(cv2.matchTemplate(detail[27:-27], mirrored_middle, cv2.TM_CCOEFF_NORMED).max())


def has_writing(page: Pixels) -> bool:
    """Say whether a grey page has a few words' worth of pen strokes, dark on light or light on dark."""
    scale = min(1, (_PIXELS / page.size) ** 0.5)
    size = [max(1, round(side * scale)) for side in page.shape[::-1]]
    small = cv2.resize(page, size, interpolation=cv2.INTER_AREA)
    contrast = small.astype(np.int16) - cv2.medianBlur(small, _BACKGROUND_WINDOW)
    grain = float(np.median(np.abs(contrast)))
    threshold = max(_LEAST_CONTRAST, _TIMES_THE_GRAIN * grain)
    darker = (contrast < -threshold).astype(np.uint8)
    lighter = (contrast > threshold).astype(np.uint8)
    has_strokes = max(_count_strokes(darker), _count_strokes(lighter)) >= _FEWEST_STROKES
    return has_strokes and _symmetry(small) <= _MOST_SYMMETRY
