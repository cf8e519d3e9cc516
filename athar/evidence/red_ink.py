"""This module finds the words of a page that are written in red ink.

Colours are measured as optical densities: how much of the nearby paper's red, green and blue light a pixel absorbs.
That takes out the paper's colour, stains and the light's cast. Red ink absorbs much green and little red.
"""

from collections.abc import Sequence
from dataclasses import dataclass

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
_HALF_BODY = 0.16
_FAINTEST_RED = 0.2
_FAINTEST_OTHER = 0.35
_LEAST_DENSITY = 0.12
_REDDEST_MAIN_INK = 0.3
_LEAST_REDNESS = 0.35
_LEAST_EXCESS = 0.25
_LEAST_RED_SHARE = 0.6


@dataclass(frozen=True)
class LineColours:
    """This record says where along a line its letters are red, and where they are in another ink."""

    positions: Floats
    """These are evenly spaced places along the line's axis, in the page's pixels."""
    red: Floats
    """For each position, this is the length of red writing that comes before it."""
    other: Floats
    """For each position, this is the length of other writing that comes before it."""

    def is_red(self, one_end: float, other_end: float) -> bool:
        """Say whether most of the writing between two positions is red."""
        ends = sorted((one_end, other_end))
        red = np.ptp(np.interp(ends, self.positions, self.red))
        other = np.ptp(np.interp(ends, self.positions, self.other))
        return bool(red > _LEAST_RED_SHARE * (red + other))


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
    red, green, _ = cv2.split(cv2.blur(density, (3, 3)))
    redness = (green - red) / np.maximum(green, _LEAST_DENSITY)
    darkest_nearby = cv2.dilate(darkness, np.ones((5, 5), np.uint8))
    is_stroke = darkness > np.maximum(_LEAST_DENSITY, darkest_nearby / 2)
    return _Strip(positions, is_stroke & (mask > 0), darkness, redness)


def _main_ink(strips: Sequence[_Strip]) -> tuple[float, float]:
    """Return the darkness and the redness of the page's main ink."""
    darkness = np.concatenate([strip.darkness[strip.ink] for strip in strips])
    redness = np.concatenate([strip.redness[strip.ink] for strip in strips])
    typical_darkness = float(np.percentile(darkness, 70))
    typical_redness = float(np.percentile(redness[darkness >= typical_darkness / 2], 30))
    return typical_darkness, min(typical_redness, _REDDEST_MAIN_INK)


def _body_of_letters(ink: Floats) -> Floats:
    """Return a mask of the band in which the letters join. It follows a line that bends or slopes."""
    height = len(ink)
    nearby_ink = cv2.blur(ink.astype(np.float32), (4 * height, max(3, height // 5)))
    middle = nearby_ink.argmax(axis=0)
    return np.abs(np.arange(height)[:, None] - middle) <= height * _HALF_BODY


def _colours_of(strip: _Strip, main_darkness: float, main_redness: float) -> LineColours:
    is_red = strip.redness > max(_LEAST_REDNESS, main_redness + _LEAST_EXCESS)
    red_ink = strip.ink & is_red & (strip.darkness > main_darkness * _FAINTEST_RED)
    other_ink = strip.ink & ~is_red & (strip.darkness > main_darkness * _FAINTEST_OTHER)
    body = _body_of_letters(red_ink | other_ink)
    red_depth = (red_ink & body).sum(axis=0)
    other_depth = (other_ink & body).sum(axis=0)
    is_red_column = red_depth > 2 * other_depth
    is_other_column = (other_depth > 0) & ~is_red_column
    return LineColours(strip.positions, np.cumsum(is_red_column), np.cumsum(is_other_column))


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
    """Say for each word of a wording of the line whether it is written in red."""
    track = reading.track
    frames = word_frames(reading, text)
    return [colours.is_red(track.start + first * track.step, track.start + end * track.step) for first, end in frames]
