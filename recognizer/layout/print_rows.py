"""This module arranges the lines of a printed page in rows.

Print is clean enough for every blot of ink to be accounted for, so it also finds what the network leaves out, such as
a full stop, a page number or a rule.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from recognizer.array_types import Floats
from recognizer.geometry import axes
from recognizer.layout.line_band import Band
from recognizer.layout.reading_order import sides

# A pixel is ink if its darkness is above this.
_INK = 0.55
# The following lengths are in thicknesses of a line. A line is extended to a blot across a gap narrower than this.
_WORD_GAP = 0.9
# Pieces of one row are joined into one line across a gap narrower than this.
_JOINED_GAP = 2.4
_SHORTEST_RULE = 3.5
# If this many lines or more are found outside the network's own, they are taken for dirt.
_TOO_MANY_MISSED_LINES = 8


@dataclass(frozen=True)
class TypeArea:
    """A type area holds the rows of one printed page. Heights are shares of the image's height, from its top down."""

    rows: Sequence[Sequence[Band]]
    """The rows run from the top down, and each has its pieces from right to left."""
    heights: Sequence[float]
    """These are the heights at which the rows lie."""
    rules: Sequence[float]
    """These are the heights at which horizontal rules lie."""


def _find_blots(darkness: Floats, text_axes: Floats, thickness: float) -> tuple[Floats, Floats]:
    """Return the blots that could be letters, and the centres of the horizontal rules.

    A blot is a row of four numbers: the x and y of its centre, its width and its height. All positions are measured
    along `text_axes`.
    """
    contours, _ = cv2.findContours((darkness > _INK).astype(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
    blots = []
    rules = []
    for contour in contours:
        points = contour[:, 0] @ text_axes.T
        low = points.min(0)
        high = points.max(0)
        centre = (low + high) / 2
        width, height = high - low
        if width > _SHORTEST_RULE * thickness and min(cv2.minAreaRect(contour)[1]) < 0.2 * thickness:
            rules.append(centre)
        elif width < 3 * thickness and height < thickness:
            blots.append([*centre, width + 1, height + 1])
    return np.reshape(blots, (-1, 4)), np.reshape(rules, (-1, 2))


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


def _group_into_rows(bands: Sequence[Band], text_axes: Floats) -> list[list[Band]]:
    """Return the rows from the top down, each with its pieces from right to left. Close pieces are joined."""
    forward, down = text_axes
    rows: list[list[Band]] = []
    for band in sorted(bands, key=lambda band: -(band.spine[-1] @ forward)):
        candidates = []
        for number, row in enumerate(rows):
            gap, drop = text_axes @ (row[-1].spine[0] - band.spine[-1]) / band.thickness
            if abs(drop) < 0.4:
                candidates.append((abs(drop), gap, number))
        if not candidates:
            rows.append([band])
            continue
        _, gap, number = min(candidates)
        row = rows[number]
        # A band that is close to the row's last piece, but reaches no further left, adds nothing and is dropped.
        if gap >= _JOINED_GAP:
            row.append(band)
        elif row[-1].spine[0] @ forward > band.spine[0] @ forward + 1:
            row[-1] = row[-1].joined(band)
    return sorted(rows, key=lambda row: row[0].spine[-1] @ down)


def _axes_and_thickness(bands: Sequence[Band]) -> tuple[Floats, float]:
    """Return the text's axes and its usual thickness, as medians over the longer half of the lines."""
    longest = sorted(bands, key=lambda band: -band.length)[: len(bands) // 2 + 1]
    x, y = np.median([axes(band.angle)[0] for band in longest], axis=0)
    thickness = float(np.median([band.thickness for band in longest]))
    return axes(float(np.arctan2(y, x))), thickness


def _level_lines(bands: Sequence[Band], blots: Floats, text_axes: Floats) -> tuple[list[Band], Floats]:
    """Return the bands that run along the text, upright and extended, and a mask of the blots that they account for."""
    lines = []
    used = np.zeros(len(blots), bool)
    for band in bands:
        cosine = axes(band.angle)[0] @ text_axes[0]
        # A slanted band is a mark on the paper, a reader's note, or a short word that `_missed_lines` finds again.
        if abs(cosine) > 0.97:
            upright = band if cosine > 0 else band.flipped()
            line, near = _extend_over_blots(upright, blots, text_axes)
            lines.append(line)
            used |= near
    return lines, used


def type_areas(bands: Sequence[Band], darkness: Floats) -> list[TypeArea]:
    """Return the type area of a single page, or those of an opening's right page and then its left page.

    The bands are measured in the pixels of `darkness`.
    """
    text_axes, thickness = _axes_and_thickness(bands)
    forward, down = text_axes
    blots, rules = _find_blots(darkness, text_axes, thickness)
    lines, used = _level_lines(bands, blots, text_axes)
    if not lines:
        return []
    image_height, image_width = darkness.shape
    corners = np.array([(0, 0), (image_width, image_height), (0, image_height), (image_width, 0)]) @ text_axes.T
    _, top = corners.min(0)
    width, height = np.ptp(corners, axis=0)

    # Missed lines are not looked for far to the side of the text, nor at the image's top and bottom edges.
    text_xs = np.vstack([line.spine for line in lines]) @ forward
    middle = (text_xs.min() + text_xs.max()) / 2
    blot_xs, blot_ys, _, _ = blots.T
    inside = np.abs(blot_xs - middle) < max(np.ptp(text_xs) / 2 + thickness, 0.3 * width)
    inside &= np.abs(blot_ys - top - height / 2) < 0.47 * height
    lines += _missed_lines(blots[inside & ~used], text_axes, thickness)

    rule_xs, rule_ys = rules.T
    areas = []
    for side in sides(lines, image_width, image_height):
        rows = _group_into_rows(side, text_axes)
        row_heights = [float(row[0].centre @ down - top) / height for row in rows]
        xs = np.vstack([band.spine for band in side]) @ forward
        on_this_side = (rule_xs > xs.min() - 0.3 * width) & (rule_xs < xs.max())
        rule_heights = (rule_ys[on_this_side] - top) / height
        areas.append(TypeArea(rows, row_heights, sorted(rule_heights.tolist())))
    return areas
