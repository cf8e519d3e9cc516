"""A printed page's rows. Type is clean enough to account for every blot: a full stop, a page number, a rule."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from recognizer.array_types import Floats
from recognizer.geometry import axes
from recognizer.layout.line_band import Band
from recognizer.layout.reading_order import sides

_INK = 0.55
# In thicknesses of a line.
_WORD_GAP, _JOINED_GAP = 0.9, 2.4
_SHORTEST_RULE = 3.5


@dataclass(frozen=True)
class TypeArea:
    """One page. Heights are measured down from its top, as shares of the photograph's."""

    rows: Sequence[Sequence[Band]]
    """From the top down, each with its pieces from right to left."""
    heights: Sequence[float]
    rules: Sequence[float]


def _blots(darkness: Floats, frame: Floats, thickness: float) -> tuple[Floats, Floats]:
    """The centres and sizes, along and across the lines, of what could be letters; and the centres of rules."""
    contours = cv2.findContours((darkness > _INK).astype(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]
    blots, rules = [], []
    for contour in contours:
        points = contour[:, 0] @ frame.T
        low, high = points.min(0), points.max(0)
        if high[0] - low[0] > _SHORTEST_RULE * thickness and min(cv2.minAreaRect(contour)[1]) < 0.2 * thickness:
            rules.append((low + high) / 2)
        elif high[0] - low[0] < 3 * thickness and high[1] - low[1] < thickness:
            blots.append([*(low + high) / 2, *(high - low + 1)])
    return np.reshape(blots, (-1, 4)), np.reshape(rules, (-1, 2))


def _drawn_out(band: Band, blots: Floats, frame: Floats) -> tuple[Band, Floats]:
    """The band from its first blot to its last, and which blots lie near it."""
    spine, size = band.spine @ frame.T, band.thickness
    drop = np.abs(blots[:, 1] - np.interp(blots[:, 0], *spine.T))
    own = blots[drop < 0.3 * size]
    left, right = spine[0, 0] + 0.2 * size, spine[-1, 0] - 0.2 * size
    for start, end in sorted(zip(own[:, 0] - own[:, 2] / 2, own[:, 0] + own[:, 2] / 2, strict=True)):
        right = max(right, end) if start < right + _WORD_GAP * size else right
    for end, start in sorted(zip(own[:, 0] + own[:, 2] / 2, own[:, 0] - own[:, 2] / 2, strict=True), reverse=True):
        left = min(left, start) if end > left - _WORD_GAP * size else left
    xs = np.linspace(left - 0.25 * size, right + 0.25 * size, len(spine))
    near = (drop < 0.8 * size) & (blots[:, 0] > xs[0] - 0.3 * size) & (blots[:, 0] < xs[-1] + 0.3 * size)
    return Band(np.column_stack([xs, np.interp(xs, *spine.T)]) @ frame, size), near


def _strays(blots: Floats, frame: Floats, size: float) -> list[Band]:
    """Lines too short for the network to have taken for one."""
    found = []
    while len(blots) and blots[tallest := blots[:, 3].argmax(), 3] > 0.2 * size:
        x, y, _, height = blots[tallest]
        band, near = _drawn_out(Band(np.array([(x - size / 4, y), (x + size / 4, y)]) @ frame, size), blots, frame)
        found += [band] * bool(height < 0.8 * size)
        blots = blots[~near & (np.arange(len(blots)) != tallest)]
    return found if len(found) < 8 else []


def _rows(bands: Sequence[Band], frame: Floats) -> list[list[Band]]:
    rows: list[list[Band]] = []
    for band in sorted(bands, key=lambda band: -(band.spine[-1] @ frame[0])):
        steps = [frame @ (row[-1].spine[0] - band.spine[-1]) / band.thickness for row in rows]
        fitting = [(abs(drop), gap, n) for n, (gap, drop) in enumerate(steps) if abs(drop) < 0.4]
        if not fitting:
            rows.append([band])
        elif (best := min(fitting))[1] >= _JOINED_GAP:
            rows[best[2]].append(band)
        elif (last := rows[best[2]][-1]).spine[0] @ frame[0] > band.spine[0] @ frame[0] + 1:
            rows[best[2]][-1] = last.joined(band)
    return sorted(rows, key=lambda row: row[0].spine[-1] @ frame[1])


def type_areas(bands: Sequence[Band], darkness: Floats) -> list[TypeArea]:
    """For bands in the pixels of `darkness`: the one page, or the right page of an opening and then the left."""
    chief = sorted(bands, key=lambda band: -band.length)[: len(bands) // 2 + 1]
    way = np.median([axes(band.angle)[0] for band in chief], axis=0)
    frame, size = axes(float(np.arctan2(way[1], way[0]))), float(np.median([band.thickness for band in chief]))
    blots, rules = _blots(darkness, frame, size)
    level, claimed = list[Band](), np.zeros(len(blots), bool)
    for band in bands:
        along = axes(band.angle)[0] @ frame[0]
        # Whatever slants is a mark of the paper's or a reader's, or a short word that is found again below.
        if abs(along) > 0.97:
            band, near = _drawn_out(band if along > 0 else band.flipped(), blots, frame)
            level.append(band)
            claimed |= near
    if not level:
        return []
    reach = np.vstack([band.spine for band in level]) @ frame[0]
    middle = (reach.min() + reach.max()) / 2
    corners = np.array([(0, 0), darkness.shape[::-1], (0, len(darkness)), (darkness.shape[1], 0)]) @ frame.T
    (_, top), (width, height) = corners.min(0), np.ptp(corners, axis=0)
    inside = np.abs(blots[:, 0] - middle) < max(np.ptp(reach) / 2 + size, 0.3 * width)
    inside &= np.abs(blots[:, 1] - top - height / 2) < 0.47 * height
    areas = []
    for side in sides([*level, *_strays(blots[inside & ~claimed], frame, size)], *darkness.shape[::-1]):
        rows, xs = _rows(side, frame), np.vstack([band.spine for band in side]) @ frame[0]
        heights = [float(row[0].centre @ frame[1] - top) / height for row in rows]
        own = rules[(rules[:, 0] > xs.min() - 0.3 * width) & (rules[:, 0] < xs.max())]
        areas.append(TypeArea(rows, heights, sorted(((own[:, 1] - top) / height).tolist())))
    return areas
