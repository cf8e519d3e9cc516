"""This module darkens faded red writing in the grey image that is read.

A line's contrast is set by its darkest ink, so pale words beside dark ones would pass for grain. Colour only says where
such words are. Their strokes come from the grey image, because files store colour at a lower resolution. Stains are
yellow or brown, and overlines and vowel signs stand close to dark ink, so all those stay as they are. Pale blue or
purple stays too, because it is usually the writing on the other side of the leaf.

A "loss" is the share of the paper's light that a pixel lacks, from 0 to 255.
"""

import cv2
import numpy as np
from PIL import Image

from recognizer.array_types import Floats, Pixels

# Colour is judged in a reduced copy with about this many pixels. The windows below are measured in that copy.
_SAMPLE_PIXELS = 300_000
_PAPER_WINDOW = np.ones((9, 9), np.uint8)
_WORD_WINDOW = (11, 11)
_SURROUNDINGS = (15, 15)
# A loss that passes the paper's grain by less than this is no ink.
_FAINTEST_INK = 7
# The darkest stroke of a word has at least this loss. Ink that shows through from the other side of the leaf has less.
_FAINTEST_WORD = 14
# Red ink lets red light through: its loss there is less than this share of its loss in green.
_MOST_LOSS_IN_OWN_COLOUR = 0.65
# Ink is pale if its loss is less than this share of the dark ink's.
_PALE_SHARE = 0.5
# A word whose loss is this share of the dark ink's reads well as it is.
_LEGIBLE_SHARE = 0.38
# Writing covers at least this share of its surroundings.
_LEAST_COVER = 0.08
# A straight stroke of this length is a rule.
_RULE_LENGTH = 41
_MOST_GAIN = 8


def _paper(pixels: Pixels) -> Pixels:
    """Return the image with its strokes removed."""
    return cv2.blur(cv2.morphologyEx(pixels, cv2.MORPH_CLOSE, _PAPER_WINDOW), (5, 5))


def _loss(pixels: Pixels, paper: Pixels) -> Pixels:
    return cv2.divide(cv2.subtract(paper, pixels), paper, scale=255)


def _is_red(losses: Pixels) -> Pixels:
    """Say for each pixel of RGB losses whether its ink is red."""
    red, green, blue = cv2.split(losses)
    is_vivid = red < np.float32(_MOST_LOSS_IN_OWN_COLOUR) * green
    is_purple = blue < red
    # Red takes about as much green light as blue, and a stain takes much more blue.
    is_yellow_or_brown = cv2.subtract(blue, green) > np.float32(0.6) * cv2.subtract(green, red)
    return np.asarray(is_vivid & ~is_purple & ~is_yellow_or_brown)


def _without_rules(mask: Pixels) -> Pixels:
    for shape in ((1, _RULE_LENGTH), (_RULE_LENGTH, 1)):
        rules = cv2.morphologyEx(mask, cv2.MORPH_OPEN, np.ones(shape, np.uint8))
        mask = cv2.subtract(mask, cv2.dilate(rules, np.ones((3, 3), np.uint8)))
    return mask


def _gains(colour: Pixels, loss: Pixels, dark_loss: int, grain: int) -> Floats | None:
    """Return the factor by which to raise each pixel's loss, or None if the page has no faded red words."""
    is_dark = (loss > _PALE_SHARE * dark_loss).astype(np.uint8)
    is_clear_of_dark_ink = cv2.dilate(is_dark, np.ones((3, 3), np.uint8)) == 0
    is_far_from_dark_ink = cv2.dilate(is_dark, np.ones((5, 5), np.uint8)) == 0
    pale_ink = _without_rules((is_far_from_dark_ink & (loss > _FAINTEST_INK + grain // 2)).astype(np.uint8))
    # Colour is noisy, so it is summed over the pale ink of a word.
    paper = _paper(colour)
    # Where yellow paper is overexposed, its grain takes no red light, and so would seem to be red ink.
    is_overexposed = cv2.inRange(paper, np.array([253, 0, 0]), np.array([255, 255, 215]))
    pale_ink = cv2.subtract(pale_ink, is_overexposed)
    losses = cv2.subtract(_loss(colour, paper), np.full_like(colour, grain // 2))
    losses = cv2.bitwise_and(losses, losses, mask=pale_ink)
    red_ink = pale_ink * _is_red(cv2.blur(losses.astype(np.uint16) * 16, _WORD_WINDOW))
    # An overline or a vowel sign has more dark ink around it than ink of its own kind.
    cover = cv2.blur(red_ink * np.uint8(255), _SURROUNDINGS)
    dark_cover = cv2.blur(is_dark * np.uint8(255), _SURROUNDINGS)
    in_words = (cover > 255 * _LEAST_COVER) & (cover > dark_cover)
    word_loss = cv2.dilate(loss * red_ink * in_words, np.ones(_WORD_WINDOW, np.uint8))
    is_pale_word = (word_loss > _FAINTEST_WORD + grain // 2) & (word_loss < _LEGIBLE_SHARE * dark_loss)
    is_raised = is_pale_word & is_clear_of_dark_ink
    if not is_raised.any():
        return None
    gains = np.minimum(np.float32(dark_loss) / np.maximum(word_loss, 1), _MOST_GAIN)
    return cv2.blur(np.where(is_raised, gains, np.float32(1)), (3, 3))


def _quantile(values: Pixels, share: float, least: int = 0) -> int:
    """Return a quantile of the 8-bit values that are at least `least`."""
    counts = cv2.calcHist([values], [0], None, [256], [0, 256]).ravel()[least:].cumsum()
    return least + int(np.searchsorted(counts, share * counts[-1]))


def _darkened(grey: Pixels, paper: Pixels, gains: Floats, dark_loss: int) -> Pixels:
    """Multiply each pixel's loss by its gain, up to the dark ink's loss. `paper` and `gains` are reduced copies."""
    size = grey.shape[::-1]
    dark_ink = cv2.resize(cv2.convertScaleAbs(paper, alpha=1 - dark_loss / 255), size)
    sixteenths = cv2.resize(cv2.convertScaleAbs(gains - 1, alpha=16), size)
    depth = cv2.subtract(cv2.resize(paper, size), grey)
    added = cv2.multiply(depth, sixteenths, scale=1 / 16)
    return cv2.min(grey, cv2.max(cv2.subtract(grey, added), dark_ink))


def with_faded_red_darkened(grey: Pixels, colour: Image.Image) -> Pixels:
    """Return the grey image with its faded red words as dark as its other ink. `colour` is the same in RGB."""
    height, width = grey.shape
    reduction = max(1.0, (grey.size / _SAMPLE_PIXELS) ** 0.5)
    sample_size = (max(1, round(width / reduction)), max(1, round(height / reduction)))
    # Each pixel of the sample is the mean of only four, because averaging them all would take several times as long.
    picked = colour.resize((2 * sample_size[0], 2 * sample_size[1]), Image.Resampling.NEAREST)
    sample = np.asarray(picked.reduce(2))
    grey_sample = cv2.cvtColor(sample, cv2.COLOR_RGB2GRAY)
    # Removing the strokes leaves the lightest of the grain, so the paper itself is a little darker than that.
    lightest = _paper(grey_sample)
    grain = _quantile(_loss(grey_sample, lightest), 0.5)
    paper = cv2.convertScaleAbs(lightest, alpha=1 - grain / 255)
    loss = _loss(grey_sample, paper)
    dark_loss = _quantile(loss, 0.9, least=2 * _FAINTEST_WORD + grain)
    gains = _gains(sample, loss, dark_loss, grain)
    if gains is None:
        return grey

    # Only the part of the page that has pale words is worked on at full size.
    left, top, columns, rows = cv2.boundingRect((gains > 1.05).astype(np.uint8))
    in_sample = np.s_[top : top + rows, left : left + columns]
    x_scale = width / sample_size[0]
    y_scale = height / sample_size[1]
    in_page = np.s_[
        round(top * y_scale) : round((top + rows) * y_scale), round(left * x_scale) : round((left + columns) * x_scale)
    ]
    result = grey.copy()
    if rows:
        result[in_page] = _darkened(grey[in_page], paper[in_sample], gains[in_sample], dark_loss)
    return result
