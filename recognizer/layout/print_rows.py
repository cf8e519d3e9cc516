"""This module completes the lines of a printed page, and finds its horizontal rules.

Print is clean enough for every blot of ink to be accounted for, so it also finds what the network leaves out, such as
a full stop, a page number or a rule.
"""

from collections.abc import Sequence

import cv2
import numpy as np

from recognizer.array_types import Floats
from recognizer.geometry import axes
from recognizer.layout.line_band import Band

# A pixel is ink if its darkness is above this.
_INK = 0.55
# The following lengths are in thicknesses of a line. A line is extended to a blot across a gap narrower than this.
_WORD_GAP = 0.9
_SHORTEST_RULE = 3.5
# If this many lines or more are found outside the network's own, they are taken for dirt.
_TOO_MANY_MISSED_LINES = 8


def _find_blots(darkness: Floats, text_axes: Floats, thickness: float) -> tuple[Floats, Floats]:
    """Return the blots that could be letters, and the centres of the horizontal rules.

    A blot is a row of four numbers: the x and y of its centre, its width and its height. All positions are measured
    along `text_axes`.
    """
    contours, _ = cv2.findContours((darkness > _INK).astype(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
    if not contours:
        return np.zeros((0, 4)), np.zeros((0, 2))
    # A page has thousands of blots, so the points of all are measured together.
    points = np.concatenate(contours)[:, 0] @ text_axes.T
    starts = np.cumsum([0, *map(len, contours[:-1])])
    lows = np.minimum.reduceat(points, starts)
    highs = np.maximum.reduceat(points, starts)
    centres = (lows + highs) / 2
    sizes = highs - lows
    widths, heights = sizes.T
    long_ones = np.flatnonzero(widths > _SHORTEST_RULE * thickness).tolist()
    rules = [index for index in long_ones if min(cv2.minAreaRect(contours[index])[1]) < 0.2 * thickness]
    could_be_letter = (widths < 3 * thickness) & (heights < thickness)
    return np.hstack([centres, sizes + 1])[could_be_letter], centres[rules]


def _extend_over_blots(band: Band, blots: Floats, text_axes: Floats) -> tuple[Band, Floats]:
    """Return the band extended from its first blot to its last, and a mask of the blots that lie near it."""
    spine_xs, spine_ys = (band.spine @ text_axes.T).T
    thickness = band.thickness
    blot_xs, blot_ys, blot_widths, _ = blots.T
    off_spine = np.abs(blot_ys - np.interp(blot_xs, spine_xs, spine_ys))
    on_line = off_spine < 0.3 * thickness
    starts = (blot_xs - blot_widths / 2)[on_line]
    ends = (blot_xs + blot_widths / 2)[on_line]

    right = spine_xs[-1] - 0.2 * thickness
    for start, end in sorted(zip(starts, ends, strict=True)):
        if start < right + _WORD_GAP * thickness:
            right = max(right, end)
    left = spine_xs[0] + 0.2 * thickness
    for end, start in sorted(zip(ends, starts, strict=True), reverse=True):
        if end > left - _WORD_GAP * thickness:
            left = min(left, start)

    xs = np.linspace(left - 0.25 * thickness, right + 0.25 * thickness, len(spine_xs))
    spine = np.column_stack([xs, np.interp(xs, spine_xs, spine_ys)]) @ text_axes
    between_ends = (blot_xs > xs[0] - 0.3 * thickness) & (blot_xs < xs[-1] + 0.3 * thickness)
    return Band(spine, thickness), between_ends & (off_spine < 0.8 * thickness)


def _missed_lines(blots: Floats, text_axes: Floats, thickness: float) -> list[Band]:
    """Return the lines that were too short for the network to find, each grown from the tallest blot that is left."""
    found = []
    while len(blots):
        _, _, _, heights = blots.T
        tallest = heights.argmax()
        x, y, _, height = blots[tallest]
        if height <= 0.2 * thickness:
            break
        spine = np.array([(x - thickness / 4, y), (x + thickness / 4, y)]) @ text_axes
        band, used = _extend_over_blots(Band(spine, thickness), blots, text_axes)
        if height < 0.8 * thickness:
            found.append(band)
        used[tallest] = True
        blots = blots[~used]
    return found if len(found) < _TOO_MANY_MISSED_LINES else []


def _axes_and_thickness(bands: Sequence[Band]) -> tuple[Floats, float]:
    """Return the text's axes and its usual thickness, as medians over the longer half of the lines."""
    longest = sorted(bands, key=lambda band: -band.length)[: len(bands) // 2 + 1]
    x, y = np.median([axes(band.angle)[0] for band in longest], axis=0)
    thickness = float(np.median([band.thickness for band in longest]))
    return axes(float(np.arctan2(y, x))), thickness


def _blots_on(band: Band, blots: Floats, text_axes: Floats, reach: float) -> Floats:
    """Return a mask of the blots between a band's ends that are within `reach` thicknesses of its spine."""
    line_axes = axes(band.angle)
    spine_xs, spine_ys = (band.spine @ line_axes.T).T
    xs, ys = (blots[:, :2] @ text_axes @ line_axes.T).T
    off_spine = np.abs(ys - np.interp(xs, spine_xs, spine_ys))
    return np.asarray((xs > spine_xs[0]) & (xs < spine_xs[-1]) & (off_spine < reach * band.thickness))


def _level_lines(bands: Sequence[Band], blots: Floats, text_axes: Floats) -> tuple[list[Band], Floats]:
    """Return the bands that run along the text, upright and extended, and a mask of the blots that they account for."""
    cosines = [axes(band.angle)[0] @ text_axes[0] for band in bands]
    # A slanted band is a mark on the paper, a reader's note, or a short word that `_missed_lines` finds again.
    level = [
        band if cosine > 0 else band.flipped()
        for band, cosine in zip(bands, cosines, strict=True)
        if abs(cosine) > 0.97
    ]
    own_blots = [_blots_on(band, blots, text_axes, 0.3) for band in level]
    taken = np.any(own_blots, axis=0)
    lines = []
    used = np.zeros(len(blots), bool)
    for band, own in zip(level, own_blots, strict=True):
        # A line does not grow over the letters of its neighbour, which may be in another column.
        free = own | ~taken
        line, near = _extend_over_blots(band, blots[free], text_axes)
        lines.append(line)
        used[free] |= near
    return lines, used | taken


def lines_and_rules(bands: Sequence[Band], other: Sequence[Band], darkness: Floats) -> tuple[list[Band], Floats]:
    """Return all the lines of a printed text, and the centres of its horizontal rules.

    `bands` are the lines that the network found, and `other` those that are not the book's. All are measured in the
    pixels of `darkness`.
    """
    if not bands:
        return [], np.zeros((0, 2))
    text_axes, thickness = _axes_and_thickness(bands)
    blots, rules = _find_blots(darkness, text_axes, thickness)
    for band in other:
        blots = blots[~_blots_on(band.lengthened(band.thickness), blots, text_axes, 0.8)]
    lines, used = _level_lines(bands, blots, text_axes)
    if not lines:
        return [], rules @ text_axes
    image_height, image_width = darkness.shape
    corners = np.array([(0, 0), (image_width, image_height), (0, image_height), (image_width, 0)]) @ text_axes.T
    _, top = corners.min(0)
    width, height = np.ptp(corners, axis=0)

    # Missed lines are not looked for far to the side of the text, nor at the image's top and bottom edges.
    text_xs = np.vstack([line.spine for line in lines]) @ text_axes[0]
    middle = (text_xs.min() + text_xs.max()) / 2
    blot_xs, blot_ys, _, _ = blots.T
    inside = np.abs(blot_xs - middle) < max(np.ptp(text_xs) / 2 + thickness, 0.3 * width)
    inside &= np.abs(blot_ys - top - height / 2) < 0.47 * height
    return lines + _missed_lines(blots[inside & ~used], text_axes, thickness), rules @ text_axes
