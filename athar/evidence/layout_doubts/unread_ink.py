"""This module finds writing that no line covers.

The writing inside the lines shows what the page's ink is like. Outside them, only strokes of that kind count, and only
where several lie together on the same paper.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from recognizer.array_types import Floats, Pixels
from recognizer.geometry import Points, rounded

# The page is reduced until its lines are this many pixels thick. The lengths below are in pixels of the reduced page.
_LINE_THICKNESS = 28
_MOST_PIXELS = 1_200_000
# Anything dark that is wider than this is a stain, a hole or the surround, and not a pen stroke.
_WIDEST_STROKE = 11
# A straight run of ink that is this long belongs to a frame, to ruling or to the leaf's edge.
_SHORTEST_RULE = 85
# Ink this near to a line's outline belongs to that line.
_LINE_SLACK = 1
_SHORTEST_STROKE = 7
_LONGEST_STROKE = 150
# A stroke's darkest point has at least this share of the contrast of the lines' ink, which show-through has not.
_LEAST_CONTRAST = 0.6
# The paper under a stroke has a brightness between these shares of the paper's under the lines.
_PAPER_RANGE = (0.7, 1.35)
# Strokes that are this near to each other form a patch. Words stand farther apart along a line than across it.
_PATCH_GAP = 15
_WORD_GAP = 35
# A patch of writing has this many strokes of this length in all, which is more than a folio number has.
_FEWEST_STROKES = 4
_LEAST_STROKE_LENGTH = 160
# Strokes make at least this share of the ink in a patch of writing. Ornament and dirt have other marks among them.
_LEAST_STROKE_SHARE = 0.6
# The sizes of handwritten strokes deviate by a share of their mean that lies in this range. Printed letters and the
# links of a border are more alike, and the parts of a diagram less so.
_VARIETY_RANGE = (0.2, 0.9)
# Compared with the lines, a patch of writing is at least this bright and at most this full of ink. A headpiece is not.
_LEAST_BRIGHTNESS = 0.88
_MOST_DENSITY = 1.45
# A ring whose width and height are in this range is a seal, and what it holds is not the manuscript's.
_SEAL_RANGE = (45, 280)
# A patch is left out if most of it lies within this share of the image's side from its edge, as a banner does.
_EDGE_SHARE = 0.04


@dataclass(frozen=True)
class _Stroke:
    """A stroke is a connected piece of ink that is thin and bent, as a letter or a few joined letters are."""

    outline: Floats
    extent: float
    """This is the longer side of the smallest rectangle around the stroke."""
    length: float
    """This is how far the pen has travelled."""


@dataclass(frozen=True)
class _Layers:
    """These are the reduced page and its masks, in which 1 means yes."""

    grey: Pixels
    ink: Pixels
    strokes: Pixels
    """These are the strokes outside the lines."""
    other_marks: Pixels
    """This is all else outside the lines that is not clean paper."""
    line_brightness: float
    line_density: float
    """This share of the area of the lines is ink."""


def _square(side: int) -> Pixels:
    return np.ones((side, side), np.uint8)


def _typical_thickness(polygons: Sequence[Points]) -> float:
    """Return the thickness that half of the area of all lines reaches."""
    outlines = [np.array(polygon, np.float32) for polygon in polygons]
    areas = np.array([cv2.contourArea(outline) for outline in outlines])
    lengths = np.array([max(*cv2.minAreaRect(outline)[1], 1) for outline in outlines])
    thicknesses = areas / lengths
    order = thicknesses.argsort()
    middle = np.searchsorted(areas[order].cumsum(), areas.sum() / 2)
    return max(float(thicknesses[order][middle]), 1)


def _without_rules(ink: Pixels) -> Pixels:
    """Remove long straight runs of ink, even if they lean a little."""
    thickened = cv2.dilate(ink, _square(2))
    level = cv2.morphologyEx(thickened, cv2.MORPH_OPEN, np.ones((1, _SHORTEST_RULE), np.uint8))
    upright = cv2.morphologyEx(thickened, cv2.MORPH_OPEN, np.ones((_SHORTEST_RULE, 1), np.uint8))
    return cv2.subtract(ink, cv2.dilate(cv2.bitwise_or(level, upright), _square(3)))


def _without_seals(ink: Pixels) -> Pixels:
    """Remove each round or oval ring, even a broken one, with all that it holds."""
    smallest, largest = _SEAL_RANGE
    cleared = ink.copy()
    for outline in cv2.findContours(ink, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]:
        left, top, width, height = cv2.boundingRect(outline)
        if min(width, height) < smallest or max(width, height) > largest:
            continue
        # These are 1 for a point on the oval that fills the box.
        radii = np.linalg.norm(2 * (outline[:, 0] - (left, top)) / (width, height) - 1, axis=1)
        if np.mean(np.abs(radii - 1) < 0.15) > 0.7:
            cv2.fillConvexPoly(cleared, cv2.convexHull(outline), (0,))
    return cleared


def _strokes(ink: Pixels, is_dark_enough: Pixels) -> tuple[list[_Stroke], Pixels]:
    """Return the strokes among the ink, and a mask of them."""
    strokes = []
    mask = np.zeros_like(ink)
    outlines, hierarchy = cv2.findContours(ink, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    for index, outline in enumerate(outlines):
        _, _, _, parent = hierarchy[0, index]
        is_hole = parent >= 0
        if is_hole or len(outline) < 6:
            continue
        width, extent = sorted(cv2.minAreaRect(outline)[1])
        if not _SHORTEST_STROKE <= extent <= _LONGEST_STROKE:
            continue
        left, top, box_width, box_height = cv2.boundingRect(outline)
        box = np.s_[top : top + box_height, left : left + box_width]
        own = np.zeros((box_height, box_width), np.uint8)
        cv2.drawContours(own, [outline], 0, (1,), cv2.FILLED, offset=(-left, -top))
        own &= ink[box]
        area = cv2.countNonZero(own)
        length = cv2.arcLength(outline, closed=True) / 2
        thickness = area / length
        is_thin = length >= 3.5 * thickness
        is_bent = width >= 1.5 * thickness and width >= extent / 8
        if is_thin and is_bent and cv2.countNonZero(own & is_dark_enough[box]) >= 0.1 * area:
            strokes.append(_Stroke(outline[:, 0], extent, length))
            mask[box] |= own
    return strokes, mask


def _patches(strokes: Sequence[_Stroke], mask: Pixels) -> list[list[_Stroke]]:
    """Group the strokes that lie near each other."""
    _, labels = cv2.connectedComponents(cv2.dilate(mask, np.ones((_PATCH_GAP, _WORD_GAP), np.uint8)))
    groups: dict[int, list[_Stroke]] = {}
    for stroke in strokes:
        x, y = stroke.outline[0]
        groups.setdefault(labels[y, x], []).append(stroke)
    return list(groups.values())


def _hull(patch: Sequence[_Stroke]) -> Floats:
    return cv2.convexHull(np.vstack([stroke.outline for stroke in patch]))[:, 0]


def _is_writing(patch: Sequence[_Stroke], page: _Layers) -> bool:
    if len(patch) < _FEWEST_STROKES or sum(stroke.length for stroke in patch) < _LEAST_STROKE_LENGTH:
        return False
    extents = np.array([stroke.extent for stroke in patch])
    least_variety, most_variety = _VARIETY_RANGE
    if not least_variety <= extents.std() / extents.mean() <= most_variety:
        return False
    places = np.array([stroke.outline.mean(0) for stroke in patch]) / page.grey.shape[::-1]
    is_at_edge = (np.minimum(places, 1 - places) < _EDGE_SHARE).any(axis=1)
    if is_at_edge.mean() > 0.6:
        return False
    inside = np.zeros_like(page.grey)
    cv2.fillPoly(inside, [stroke.outline for stroke in patch], (1,))
    inside = cv2.dilate(inside, _square(_PATCH_GAP))
    stroke_ink = cv2.countNonZero(inside & page.strokes)
    is_clean = stroke_ink >= _LEAST_STROKE_SHARE * (stroke_ink + cv2.countNonZero(inside & page.other_marks))
    is_bright = np.median(page.grey[inside > 0]) >= _LEAST_BRIGHTNESS * page.line_brightness
    is_sparse = cv2.mean(page.ink, inside)[0] <= _MOST_DENSITY * page.line_density
    return bool(is_clean and is_bright and is_sparse)


def unread_ink(grey: Pixels, polygons: Sequence[Points]) -> tuple[Points, ...]:
    """Return an outline around each patch of writing outside the polygons, on a page that is dark on light."""
    scale = min(_LINE_THICKNESS / _typical_thickness(polygons), (_MOST_PIXELS / grey.size) ** 0.5, 2)
    size = [max(1, round(side * scale)) for side in grey.shape[::-1]]
    small = cv2.resize(grey, size, interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_LINEAR)
    covered = np.zeros_like(small)
    for polygon in polygons:
        cv2.fillPoly(covered, [np.rint(np.array(polygon) * scale).astype(np.int32)], (1,))
    if not covered.any():
        return ()
    paper = cv2.morphologyEx(small, cv2.MORPH_CLOSE, _square(_WIDEST_STROKE))
    contrast = cv2.bitwise_not(cv2.divide(small, cv2.max(paper, 1), scale=255))
    in_lines = contrast[covered > 0]
    threshold, _ = cv2.threshold(in_lines, 0, 1, cv2.THRESH_OTSU)
    if in_lines.max() <= threshold:
        return ()
    ink_contrast = np.quantile(in_lines[in_lines > threshold], 0.75)
    paper_level = float(np.median(paper[covered > 0]))
    darkest, lightest = (share * paper_level for share in _PAPER_RANGE)
    off_paper = cv2.dilate(((paper < darkest) | (paper > lightest)).astype(np.uint8), _square(5))
    ink = (contrast > threshold).astype(np.uint8)
    uncovered = 1 - cv2.dilate(covered, _square(2 * _LINE_SLACK + 1))
    loose_ink = _without_seals(_without_rules(ink) & uncovered)
    is_dark_enough = (contrast >= _LEAST_CONTRAST * ink_contrast).astype(np.uint8) & (1 - off_paper)
    strokes, stroke_mask = _strokes(loose_ink, is_dark_enough)
    other_marks = (loose_ink | off_paper) & uncovered & (1 - stroke_mask)
    line_brightness = float(np.median(small[covered > 0]))
    layers = _Layers(small, ink, stroke_mask, other_marks, line_brightness, cv2.mean(ink, covered)[0])
    patches = [patch for patch in _patches(strokes, stroke_mask) if _is_writing(patch, layers)]
    return tuple(rounded(_hull(patch) / scale) for patch in patches)
