"""This module measures where each line of a text has writing. Vertical rules and the shadow of a fold do not count."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from recognizer.array_types import Floats
from recognizer.columns.rows import Placed
from recognizer.geometry import axes
from recognizer.quantile import quantile

# A pixel is ink if it has this share of the darkness of the text's darkest strokes.
_INK = 0.3
# The following lengths are in thicknesses of a line. Writing is looked for this far above and below the spine.
_CORE = 0.3
# A vertical stroke of this height is a rule, and it takes up this much room on either side.
_SHORTEST_RULE = 2.8
_ROOM_OF_RULE = 0.16


@dataclass(frozen=True, eq=False)
class InkedLine:
    """This is a line, or a part of one, with the places along it that have writing."""

    line: Placed
    xs: Floats
    """These are the places that have writing, from left to right and a pixel apart. There is at least one."""
    rule_xs: Floats
    """These are the places at which a rule passes the line's height, whether through the line or beside it."""

    def clearances(self, xs: Floats) -> Floats:
        """Return how far each of these places is from the line's nearest writing."""
        after = np.searchsorted(self.xs, xs)
        to_next = np.abs(self.xs[np.minimum(after, len(self.xs) - 1)] - xs)
        to_previous = np.abs(xs - self.xs[np.maximum(after - 1, 0)])
        return np.asarray(np.minimum(to_next, to_previous))

    def widest_gap(self, left: float, right: float) -> tuple[float, float]:
        """Return the ends of that gap in the writing which covers most of the stretch between two places."""
        if len(self.xs) < 2:
            return left, left
        covered = np.minimum(self.xs[1:], right) - np.maximum(self.xs[:-1], left)
        best = int(covered.argmax())
        return (float(self.xs[best]), float(self.xs[best + 1])) if covered[best] > 0 else (left, left)

    def divided(self, x: float) -> tuple["InkedLine", "InkedLine"]:
        """Return the parts to the right and to the left of a place that has writing on both sides."""
        return replace(self, xs=self.xs[self.xs > x]), replace(self, xs=self.xs[self.xs <= x])


def _rules(ink: Floats, thickness: float) -> Floats:
    """Return a mask of the vertical rules. Widening the strokes first lets a rule lean a little."""
    widened = cv2.dilate(ink, np.ones((1, int(0.08 * thickness) | 1), np.uint8))
    tall = cv2.morphologyEx(widened, cv2.MORPH_OPEN, np.ones((int(_SHORTEST_RULE * thickness) | 1, 1), np.uint8))
    return cv2.dilate(tall, np.ones((1, int(2 * _ROOM_OF_RULE * thickness) | 1), np.uint8))


def ink_along(lines: Sequence[Placed], darkness: Floats, text_angle: float) -> list[InkedLine]:
    """Return those of the lines that have writing, with its places. `darkness` is the line finder's input."""
    thickness = float(np.median([line.thickness for line in lines]))
    text_axes = axes(text_angle)
    points = np.vstack([line.band.spine for line in lines]) @ text_axes.T
    origin = np.floor(points.min(0) - (1, 2 * thickness))
    width, height = np.ceil(np.add(points.max(0), (2, 2 * thickness)) - origin).astype(int).tolist()
    upright = cv2.warpAffine(darkness, np.column_stack([text_axes, -origin]), (width, height))

    all_columns = np.arange(width)
    cores = []
    for line in lines:
        columns = np.arange(int(line.left - origin[0]), int(line.right - origin[0]) + 1)
        offsets = np.linspace(-_CORE, _CORE, 13)[:, None] * line.thickness
        rows = line.ys_at(columns + origin[0]) - origin[1] + offsets
        cores.append((np.clip(rows.astype(int), 0, height - 1), columns))
    darkest = np.median([quantile(upright[core], 0.97) for core in cores])
    ink = (upright > max(_INK * darkest, 0.1)).astype(np.uint8)
    rules = _rules(ink, thickness)
    writing = ink > rules

    inked = []
    for line, core in zip(lines, cores, strict=True):
        _, columns = core
        xs = columns[writing[core].any(0)] + origin[0]
        spine_rows = np.clip((line.ys_at(all_columns + origin[0]) - origin[1]).astype(int), 0, height - 1)
        if len(xs):
            inked.append(InkedLine(line, xs, np.flatnonzero(rules[spine_rows, all_columns]) + origin[0]))
    return inked
