"""This module finds the gutters of a text from its ink, whether or not its lines were traced across them."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from recognizer.array_types import Floats
from recognizer.columns.gutters import Gutter, fold_likeness, image_corners
from recognizer.columns.ink_along_lines import InkedLine, ink_along
from recognizer.columns.rows import PARALLEL, Placed
from recognizer.layout.line_band import Band

# A gutter may lean by these slopes, as it does in a photograph taken at an angle.
_SLOPES = np.linspace(-0.21, 0.21, 29)[:, None]
# The following lengths are in thicknesses of a line. A gutter keeps at least this far from the writing.
_LEAST_CLEARANCE = 0.18
# Only writing of this length beside a channel shows it to be a gutter.
_SHORTEST_CELL = 2.5
# Each row adds its clearance to a channel's score, less the first of these and up to the second. A rule adds the third.
_USUAL_CLEARANCE = 0.1
_MOST_FOR_A_ROW = 0.7
_FOR_A_RULE = 0.25
# A gutter needs this score, which takes two rows if it is wide and a dozen if it is very narrow.
_LEAST_SCORE = 1.15
# A text seldom has more gutters than this. The limit saves time on tables.
_MOST_GUTTERS = 16


def _best_channel(lines: Sequence[InkedLine]) -> Gutter | None:
    """Return the straight channel that has the most writing on both sides of it, if any has enough."""
    thickness = float(np.median([each.line.thickness for each in lines]))
    left = min(each.xs[0] for each in lines)
    right = max(each.xs[-1] for each in lines)
    if right - left <= 2 * _SHORTEST_CELL * thickness:
        return None
    step = max(1, thickness / 8)
    places = np.arange(left, right, step)
    lines = sorted(lines, key=lambda each: each.line.y)
    middle = (lines[0].line.y + lines[-1].line.y) / 2
    # Every slope and place has a run of lines that leave it clear. These tables hold the state of each run.
    on_right, on_left, tops = np.zeros((3, len(_SLOPES), len(places)), np.float32)
    tops[:] = lines[0].line.y
    best_score = _LEAST_SCORE
    best = None
    for each in lines:
        size = each.line.thickness
        clearances = each.clearances(places) / size
        # The square root draws the channel to the middle of a wide gap.
        gains = np.minimum(clearances - _USUAL_CLEARANCE, _MOST_FOR_A_ROW) + 0.01 * np.sqrt(np.minimum(clearances, 6))
        gains += _FOR_A_RULE * np.isin(np.rint(places), each.rule_xs)
        right_gains = gains * (each.xs[-1] - np.maximum(places, each.xs[0]) > _SHORTEST_CELL * size)
        left_gains = gains * (np.minimum(places, each.xs[-1]) - each.xs[0] > _SHORTEST_CELL * size)
        shifts = np.rint(_SLOPES * (each.line.y - middle) / step).astype(int)
        reached = np.clip(np.arange(len(places)) + shifts, 0, len(places) - 1)
        is_clear = (clearances >= _LEAST_CLEARANCE)[reached]
        on_right = (on_right + right_gains[reached]) * is_clear
        on_left = (on_left + left_gains[reached]) * is_clear
        tops = np.where(is_clear, tops, each.line.y + 1)
        fewer = np.minimum(on_right, on_left)
        scores = (fewer + 0.05 * np.maximum(on_right, on_left)) * (fewer > 0.6) * (1 - np.abs(_SLOPES))
        row, column = np.unravel_index(scores.argmax(), scores.shape)
        if scores[row, column] > best_score:
            best_score = scores[row, column]
            slope = float(_SLOPES[row, 0])
            x = float(places[column] - slope * middle)
            best = Gutter(x, slope, float(tops[row, column]), each.line.y, thickness)
    return best


class _Sides:
    """This class sorts lines to the sides of a channel, and follows the channel as far up and down as it goes."""

    def __init__(self, channel: Gutter, lines: Sequence[InkedLine], corners: Floats, text_width: float) -> None:
        """The `corners` are those of the image, and `text_width` is that of all its text."""
        self._channel = channel
        inside = [each for each in lines if channel.top - 1 <= each.line.y <= channel.bottom + 1]
        offsets = [each.xs - self._x_beside(each) for each in inside]
        # Lines of other columns stand further off, so the nearer lines give the gutter's edges.
        self._right_edge = float(np.quantile([xs[xs > 0][0] for xs in offsets if xs[-1] > 0] or [0], 0.3))
        self._left_edge = float(np.quantile([xs[xs < 0][-1] for xs in offsets if xs[0] < 0] or [0], 0.7))
        self._text_width = text_width
        middle = (channel.top + channel.bottom) / 2
        self._fold_likeness = fold_likeness(channel.x_at(middle), self._text_width, corners)

        self._gaps: dict[Band, tuple[float, float]] = {}
        spanning = [each for each in lines if not self._lets_pass(each)]
        if self._fold_likeness and len(spanning) < len(lines) / 4:
            spanning = [each for each in spanning if not self._cut_at_fold(each)]
        heights = [channel.height_of(each.line) for each in spanning] + self._centred_headings(inside)
        self._top = max((y + 0.45 * channel.thickness for y in heights if y < middle), default=-math.inf)
        self._bottom = min((y - 0.45 * channel.thickness for y in heights if y >= middle), default=math.inf)
        self.above: list[InkedLine] = []
        self.right: list[InkedLine] = []
        self.left: list[InkedLine] = []
        self.below: list[InkedLine] = []
        for each in lines:
            self._sort(each)

    def _x_beside(self, each: InkedLine) -> float:
        return self._channel.x_at(self._channel.height_of(each.line))

    def _lets_pass(self, each: InkedLine) -> bool:
        """Say whether a line keeps to one side or has a gap for the gutter. A last word may reach into the gutter."""
        x = self._x_beside(each)
        size = each.line.thickness
        gap_left, gap_right = each.widest_gap(x + self._left_edge, x + self._right_edge)
        if gap_right - gap_left >= max(2 * _LEAST_CLEARANCE * size, 0.35 * (self._right_edge - self._left_edge)):
            self._gaps[each.line.band] = gap_left, gap_right
            return True
        shorter, longer = sorted([x - each.xs[0], each.xs[-1] - x])
        return bool(shorter < min(0.2 * longer, self._right_edge - self._left_edge + size))

    def _centred_headings(self, lines: Sequence[InkedLine]) -> list[float]:
        """Return the heights of rows that have only a little writing close to each side of the channel.

        Such a row is a heading over both columns, in which a space happens to fall on the channel.
        """
        thickness = self._channel.thickness
        short_lines = []
        for sign, edge in ((1, self._right_edge), (-1, -self._left_edge)):
            offsets = {each: sign * (each.xs - self._x_beside(each)) for each in lines}
            on_side = {each: xs[xs > 0] for each, xs in offsets.items() if xs.max() > 0}
            usual = np.quantile([xs.max() for xs in on_side.values() if xs.min() < edge + thickness] or [0], 0.35)
            short = [each for each, xs in on_side.items() if xs.max() < 0.6 * usual]
            short_lines.append([self._channel.height_of(each.line) for each in short])
        right, left = short_lines
        return [y for y in right if any(abs(y - other) < 0.4 * thickness for other in left)]

    def _cut_at_fold(self, each: InkedLine) -> bool:
        """Divide a line that runs through both pages, as where a stain fills the fold, and say whether it does so."""
        x = self._x_beside(each)
        if min(x - each.xs[0], each.xs[-1] - x) < 0.35 * self._text_width:
            return False
        self._gaps[each.line.band] = x, x
        return True

    def _sort(self, each: InkedLine) -> None:
        y = self._channel.height_of(each.line)
        if not self._top <= y <= self._bottom:
            self._gaps.pop(each.line.band, None)
            (self.above if y < self._top else self.below).append(each)
        elif each.line.band in self._gaps:
            right, left = each.divided(sum(self._gaps[each.line.band]) / 2)
            self.right.append(right)
            self.left.append(left)
        elif (each.xs[0] + each.xs[-1]) / 2 >= self._x_beside(each):
            self.right.append(each)
        else:
            self.left.append(each)

    def _nearest(self, side: Sequence[InkedLine]) -> list[InkedLine]:
        """Return the lines of one side that are long enough to count, and have no other between them and the gutter."""
        nearest: list[InkedLine] = []
        for each in sorted(side, key=lambda each: np.abs(each.xs[[0, -1]] - self._x_beside(each)).min()):
            y = self._channel.height_of(each.line)
            size = each.line.thickness
            is_hidden = any(abs(self._channel.height_of(other.line) - y) < 0.6 * size for other in nearest)
            if np.ptp(each.xs) > _SHORTEST_CELL * size and not is_hidden:
                nearest.append(each)
        return nearest

    def _has_rule(self, each: InkedLine) -> bool:
        offsets = each.rule_xs - self._x_beside(each)
        return bool(((offsets > self._left_edge) & (offsets < self._right_edge)).any())

    def _step_and_unmatched(self, right: Sequence[InkedLine], left: Sequence[InkedLine]) -> tuple[float, float]:
        thickness = self._channel.thickness
        right_ys = np.sort([self._channel.height_of(each.line) for each in right])
        left_ys = np.sort([self._channel.height_of(each.line) for each in left])
        drops = left_ys - right_ys[:, None]
        step = float(np.median(drops[np.arange(len(right)), np.abs(drops).argmin(1)]))
        if len(right) == len(left) and abs(np.median(drops.diagonal())) < 0.7 * thickness:
            step = float(np.median(drops.diagonal()))
        if abs(step) > thickness:
            return 0.0, 1.0
        is_level = np.abs(drops - step) < 0.35 * thickness
        matched = is_level.any(0).sum() + is_level.any(1).sum()
        return step, float(1 - matched / (len(right) + len(left)))

    def gutter(self) -> Gutter | None:
        """Return the channel with its measurements, or None if one of its sides turns out to be empty."""
        right = self._nearest(self.right)
        left = self._nearest(self.left)
        if not (right and left):
            return None
        step, unmatched = self._step_and_unmatched(right, left)
        runs_through = len(self.right) + len(self.left) > 3 * (len(self.above) + len(self.below))
        return replace(
            self._channel,
            top=self._top,
            bottom=self._bottom,
            width=(self._right_edge - self._left_edge) / self._channel.thickness,
            is_ruled=bool(np.mean([self._has_rule(each) for each in right + left]) > 0.7),
            row_count=min(len(right), len(left)),
            step=step,
            unmatched=unmatched,
            fold_likeness=self._fold_likeness * runs_through,
            gaps=self._gaps,
        )


def find_gutters(lines: Sequence[Placed], darkness: Floats, text_angle: float) -> list[Gutter]:
    """Return the gutters among the lines of a text. Each comes before those in the parts that it leaves."""
    level = [line for line in lines if abs(line.slant) < 1.5 * PARALLEL]
    if len(level) < 2:
        return []
    height, width = darkness.shape
    corners = image_corners(width, height, text_angle)
    text_width = max(line.right for line in level) - min(line.left for line in level)
    gutters: list[Gutter] = []
    parts = [(ink_along(level, darkness, text_angle), -math.inf, math.inf)]
    while parts and len(gutters) < _MOST_GUTTERS:
        part, top, bottom = parts.pop(0)
        channel = _best_channel(part) if len(part) > 1 else None
        if channel is None:
            continue
        sides = _Sides(channel, part, corners, text_width)
        gutter = sides.gutter()
        if gutter:
            gutter = replace(gutter, top=max(top, gutter.top), bottom=min(bottom, gutter.bottom))
            gutters.append(gutter)
            parts += [(sides.right, gutter.top, gutter.bottom), (sides.left, gutter.top, gutter.bottom)]
            parts += [(sides.above, top, gutter.top), (sides.below, gutter.bottom, bottom)]
    return gutters
