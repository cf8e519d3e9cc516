"""This module finds the words of a page that are written in red ink.

Colours are measured as optical densities: how much of the nearby paper's red, green and blue light a pixel absorbs.
That takes out the paper's colour, stains and the light's cast. Red ink absorbs much green and little red.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

import cv2
import numpy as np

from athar.domain import LineRecord
from athar.domain.word_boxes import word_frames
from recognizer.array_types import Floats, Pixels
from recognizer.geometry import Points, axes
from recognizer.reading import Reading

_STRIP_HEIGHT = 48
"""A line that is higher than this many pixels is scaled down to it."""
_WIDEST_STRIP = 4000
_LEAST_COLOUR = 6
"""An image is grey unless red and green differ by this much somewhere."""
_GLARE = 16
"""This is added to every tone, so that noise in the blackest ink does not look like colour."""
_LEAST_DENSITY = 0.12
"""Anything fainter is the paper's grain."""
_REDDEST_MAIN_INK = 0.3
"""No brown is redder than this. If most of a page's ink is, the page is written in red."""
_CLEAR_RED = 0.35
_CLEAR_EXCESS = 0.25
"""Ink of any hue is red if its redness reaches `_CLEAR_RED`, and is this far above the main ink's."""
_DARK_RED = 0.2
_DARK_EXCESS = 0.14
"""These lower limits are for ink whose hue is not brown."""
_BROWN_HUE = 0.8
"""Brown ink's yellowness is at least this share of its redness."""
_FAINTEST_RED = 0.2
_FAINTEST_OTHER = 0.35
"""These are shares of the main ink's darkness. Fainter strokes are offset, or show through from the leaf's back."""
_HALF_BODY = 0.16
"""The band in which letters join reaches this share of the line's height to each side of its middle."""
_LEAST_RED_SHARE = 0.6
"""A word is red if this share of its writing is."""
_LEAST_RED_LENGTH = 0.1
"""The red must also cover this share of the word's place, so that a speck on blank paper is not enough."""
_STOP = re.compile(r"[\W_\u0647\u0629\u0621\u0660\u0665\u06f0\u06f50]+")
"""This matches what a dot, a ring or a rosette is read as: punctuation, a zero, a five, a ha or a hamza."""


@dataclass(frozen=True)
class LineColours:
    """This record says where along a line its letters are red, and where they are in another ink."""

    positions: Floats
    """These are evenly spaced places along the line's axis, in the page's pixels."""
    red: Floats
    """For each position, this is the length of red writing that comes before it."""
    other: Floats
    """For each position, this is the length of other writing that comes before it."""

    def are_red(self, starts: Floats, ends: Floats) -> list[bool]:
        """Say for each stretch between two positions whether most of its writing is red."""
        red = np.abs(np.interp(ends, self.positions, self.red) - np.interp(starts, self.positions, self.red))
        other = np.abs(np.interp(ends, self.positions, self.other) - np.interp(starts, self.positions, self.other))
        least_red = np.maximum(_LEAST_RED_SHARE * (red + other), _LEAST_RED_LENGTH * np.abs(ends - starts))
        return [bool(is_red) for is_red in red > least_red]


def has_colour(image: Pixels) -> bool:
    """Say whether an RGB image is more than grey."""
    sample = image[::3, ::3]
    return bool(cv2.absdiff(sample[..., 0], sample[..., 1]).max() >= _LEAST_COLOUR)


@dataclass(frozen=True)
class _Strip:
    """A strip is one line's ink, upright and small."""

    positions: Floats
    """These are the places of the columns along the line's axis, in the page's pixels."""
    ink: Floats
    """This is true for the pixels of strokes within the line's outline."""
    darkness: Floats
    """This is each pixel's density in green light."""
    redness: Floats
    """This is 0 for a grey pixel, and 1 for one that absorbs no red light at all."""
    yellowness: Floats
    """This says in the same way how much more blue light than green a pixel absorbs."""


def _cut(image: Pixels, polygon: Points, angle: float) -> tuple[Pixels, Pixels, Floats]:
    """Return the line's upright picture, the mask of its outline, and the positions of its columns."""
    rotation = axes(angle)
    corners = np.array(polygon, float) @ rotation.T
    origin = corners.min(axis=0)
    extent = corners.max(axis=0) - origin + 1
    scale = min(1, _STRIP_HEIGHT / extent[1], _WIDEST_STRIP / extent[0])
    size = np.ceil(extent * scale).astype(int)
    # Warping samples single points, which loses thin strokes. So it is done large, and then averaged down.
    oversampling = min(3, round(1 / scale))
    transform = scale * oversampling * np.column_stack([rotation, -origin])
    large = cv2.warpAffine(image, transform, (size * oversampling).tolist(), borderMode=cv2.BORDER_REPLICATE)
    picture = cv2.resize(large, size.tolist(), interpolation=cv2.INTER_AREA)
    mask = np.zeros(picture.shape[:2], np.uint8)
    cv2.fillPoly(mask, [np.round((corners - origin) * scale).astype(np.int32)], 1)
    return picture, mask, origin[0] + np.arange(size[0]) / scale


def _strip(image: Pixels, polygon: Points, angle: float) -> _Strip:
    picture, mask, positions = _cut(image, polygon, angle)
    window = max(9, len(picture) // 2) | 1
    # Closing wipes out whatever is thinner than the window, and leaves the paper with its stains.
    paper = cv2.morphologyEx(cv2.blur(picture, (3, 3)), cv2.MORPH_CLOSE, np.ones((window, window), np.uint8))
    paper = cv2.blur(paper, (window, window))
    density = np.log((paper.astype(np.float32) + _GLARE) / (picture.astype(np.float32) + _GLARE))
    darkness = density[..., 1]
    # JPEG keeps colour more coarsely than shape, so colour is judged over a few pixels.
    red, green, blue = cv2.split(cv2.blur(density, (3, 3)))
    redness = (green - red) / np.maximum(green, _LEAST_DENSITY)
    yellowness = (blue - green) / np.maximum(green, _LEAST_DENSITY)
    darkest_nearby = cv2.dilate(darkness, np.ones((5, 5), np.uint8))
    is_stroke = darkness > np.maximum(_LEAST_DENSITY, darkest_nearby / 2)
    return _Strip(positions, is_stroke & (mask > 0), darkness, redness, yellowness)


def _main_ink(strips: Sequence[_Strip]) -> tuple[float, float]:
    """Return the darkness and the redness of the page's main ink."""
    darkness = np.concatenate([strip.darkness[strip.ink] for strip in strips])
    redness = np.concatenate([strip.redness[strip.ink] for strip in strips])
    typical_darkness = float(np.percentile(darkness, 70))
    typical_redness = float(np.percentile(redness[darkness >= typical_darkness / 2], 30))
    return typical_darkness, min(typical_redness, _REDDEST_MAIN_INK)


def _without_rules(ink: Floats) -> Floats:
    """Return the ink without its long level strokes, which are frames, rulings and overlines."""
    thickened = cv2.dilate(ink.astype(np.uint8), np.ones((3, 1), np.uint8))
    rules = cv2.morphologyEx(thickened, cv2.MORPH_OPEN, np.ones((1, 2 * len(ink) + 1), np.uint8))
    near_rules = cv2.dilate(rules, np.ones((3, len(ink)), np.uint8))
    return np.where(near_rules, False, ink)


def _body_of_letters(red_ink: Floats, other_ink: Floats) -> Floats:
    """Return a mask of the band in which the letters join. It follows a line that bends or slopes."""
    height = len(red_ink)
    # Red counts for less, so that the band stays on black words that have something red above them.
    weights = (other_ink + _without_rules(red_ink) / 2).astype(np.float32)
    nearby_ink = cv2.blur(weights, (4 * height, max(3, height // 5)))
    middle = nearby_ink.argmax(axis=0)
    distances: Floats = np.abs(np.arange(height)[:, None] - middle)
    return distances <= height * _HALF_BODY


def _colours_of(strip: _Strip, main_darkness: float, main_redness: float) -> LineColours:
    is_clear_red = strip.redness > max(_CLEAR_RED, main_redness + _CLEAR_EXCESS)
    is_brown = strip.yellowness >= _BROWN_HUE * strip.redness
    is_dark_red = (strip.redness > max(_DARK_RED, main_redness + _DARK_EXCESS)) & ~is_brown
    is_red = is_clear_red | is_dark_red
    red_ink = strip.ink & is_red & (strip.darkness > main_darkness * _FAINTEST_RED)
    other_ink = strip.ink & ~is_red & (strip.darkness > main_darkness * _FAINTEST_OTHER)
    body = _body_of_letters(red_ink, other_ink)
    red_depth = (red_ink & body).sum(axis=0)
    other_depth = (other_ink & body).sum(axis=0)
    is_red_column = red_depth > 2 * other_depth
    is_other_column = (other_depth > 0) & ~is_red_column
    column_widths = np.diff(strip.positions, prepend=strip.positions[0])
    red = np.cumsum(is_red_column * column_widths)
    other = np.cumsum(is_other_column * column_widths)
    return LineColours(strip.positions, red, other)


def line_colours(image: Pixels, records: Sequence[LineRecord]) -> dict[str, LineColours]:
    """Return the colours of each of a page's lines that has anything red, by the line's id. The image is RGB."""
    outlined = [record for record in records if record.line.polygon]
    strips = {record.line.id: _strip(image, record.line.polygon, record.angles[0]) for record in outlined}
    if not any(strip.ink.any() for strip in strips.values()):
        return {}
    darkness, redness = _main_ink(list(strips.values()))
    colours = {line_id: _colours_of(strip, darkness, redness) for line_id, strip in strips.items()}
    return {line_id: found for line_id, found in colours.items() if found.red[-1]}


def red_words(colours: LineColours, reading: Reading, text: str) -> list[bool]:
    """Say for each word of a wording of the line whether it is written in red.

    A red stop counts only beside a red word, since it makes no rubric by itself.
    """
    positions = reading.track.start + reading.track.step * np.array(word_frames(reading, text))
    is_red = colours.are_red(positions[:, 0], positions[:, 1])
    words = zip(text.split(), is_red, strict=True)
    found = []
    for run_is_red, run in groupby(words, key=lambda pair: pair[1]):
        is_stop = [bool(_STOP.fullmatch(word)) for word, _ in run]
        found += [run_is_red and not all(is_stop)] * len(is_stop)
    return found
