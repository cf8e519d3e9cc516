"""This module generates handwritten lines with their true text, parts of their neighbours, and an outline."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from recognizer.array_types import Floats, Pixels
from recognizer.codec import Codec
from recognizer.errors import TrainingError
from recognizer.geometry import Points, box, rounded
from recognizer.messages import Message
from recognizer.synthesis.filler_writing import InkSupply, strip_of
from recognizer.synthesis.handwriting import Hand, write
from recognizer.synthesis.photograph_ink import photograph
from recognizer.synthesis.shape_text_to_outlines import Font
from recognizer.synthesis.spelling_variation import as_copied, as_drawn

_ALIF = 34
_ATTEMPTS = 200


@dataclass(frozen=True)
class SyntheticLine:
    """A synthetic line is a grey image, the outline of the line in that image, and the line's true text."""

    page: Pixels
    polygon: Points
    text: str


def shares(weights: Sequence[float]) -> Floats:
    """Return the weights scaled so that they sum to 1."""
    return np.asarray(np.divide(weights, sum(weights)))


def _add_ruling(ink: Pixels, baseline: int, rng: Generator) -> None:
    """Add the pale lines of ruled or squared paper, in place."""
    ruling = np.zeros_like(ink)
    spacing = round(_ALIF * rng.uniform(0.8, 2.2))
    first_row = baseline + round(_ALIF * rng.normal(0.1, 0.2))
    ruling[first_row % spacing :: spacing] = 1
    if rng.random() < 0.5:
        ruling[:, rng.integers(spacing) :: spacing] = 1
    thickness = int(rng.integers(1, 4))
    ruling = cv2.dilate(ruling, np.ones((thickness, thickness), np.uint8))
    np.maximum(ink, ruling * rng.uniform(0.12, 0.5), out=ink)


def _add_interlinear_note(ink: Pixels, writing: Pixels, baseline: int, rng: Generator) -> None:
    """Add a small copy of a part of the writing above the line or below it, in place."""
    start = rng.integers(writing.shape[1])
    part = writing[:, max(0, start - 3 * _ALIF) : start + 3 * _ALIF]
    scale = rng.uniform(0.35, 0.55)
    note = cv2.resize(part, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    note_baseline = baseline + _ALIF * rng.choice([-1.15, -1.0, 0.9])
    top = round(note_baseline - scale * baseline)
    shift = np.array([[1, 0, rng.integers(ink.shape[1])], [0, 1, top]], np.float32)
    np.maximum(ink, cv2.warpAffine(note, shift, ink.shape[::-1]), out=ink)


def _add_surroundings(ink: Pixels, baseline: int, pitch: int, rng: Generator) -> Pixels:
    """Return the line between shifted copies of itself, with stray marks that no one transcribes."""
    crowded = ink.copy()
    if pitch < len(ink) and rng.random() < 0.75:
        above = np.roll(ink, rng.integers(ink.shape[1]), axis=1)
        below = np.roll(ink, rng.integers(ink.shape[1]), axis=1)
        crowded[:-pitch] = np.maximum(crowded[:-pitch], above[pitch:])
        crowded[pitch:] = np.maximum(crowded[pitch:], below[:-pitch])
    height, width = ink.shape
    if rng.random() < 0.12:
        # This imitates an overline.
        x = int(rng.integers(width))
        y = int(height * rng.uniform(0.12, 0.3))
        end = (x + int(rng.uniform(1, 4) * _ALIF), y + int(rng.integers(-4, 5)))
        cv2.line(crowded, (x, y), end, (rng.uniform(0.4, 1),), int(rng.integers(2, 5)))
    if rng.random() < 0.2:
        # Scribes add small signs above and below the letters, as ornament or to show that a letter has no dots.
        for _ in range(rng.integers(1, width // 50 + 2)):
            centre = np.array([rng.integers(width), baseline + _ALIF * rng.choice([-0.9, -0.7, 0.45])])
            tick = centre + np.array([(-4, -3), (0, 3), (5, -4)]) * rng.uniform(0.7, 1.3) + rng.normal(0, 1, (3, 2))
            cv2.polylines(crowded, [tick.astype(np.int32)], False, (rng.uniform(0.5, 1),), int(rng.integers(1, 3)))
    if rng.random() < 0.06:
        # This imitates the edge of a ruled frame.
        x = int(rng.choice([1, width - 2]))
        cv2.line(crowded, (x, 0), (x, height), (rng.uniform(0.4, 1),), int(rng.integers(2, 5)))
    if rng.random() < 0.06:
        _add_ruling(crowded, baseline, rng)
    if rng.random() < 0.06:
        _add_interlinear_note(crowded, ink, baseline, rng)
    return crowded


def _outline(ink: Pixels, baseline: int, pitch: int, rng: Generator) -> Points:
    """Return an outline as a person might draw it: a box, a convex hull, or a polygon that follows the ink."""
    height, width = ink.shape
    cells = cv2.dilate(ink, np.ones((1, 17), np.uint8))[:, ::12] > 0.5
    cells[np.clip([baseline - _ALIF // 2, baseline], 0, height - 1)] = True
    xs = np.linspace(0, width, cells.shape[1])
    top = cells.argmax(0)
    bottom = height - cells[::-1].argmax(0)
    kind = rng.random()
    if kind < 0.15:
        return box(0, top.min() - rng.integers(-2, 9), width, bottom.max() + rng.integers(-2, 9))
    if kind < 0.35:
        ring = np.column_stack([np.r_[xs, xs], np.r_[top - 1, bottom + 1]]).astype(np.float32)
        return rounded(cv2.convexHull(ring)[:, 0])
    slack = rng.uniform(0.85, 1.1) * pitch
    top = np.minimum(top - 1, baseline - 0.62 * slack) + rng.normal(0, 2.5, len(xs))
    bottom = np.maximum(bottom + 1, baseline + 0.3 * slack) + rng.normal(0, 2.5, len(xs))
    return rounded(np.column_stack([np.r_[xs, xs[::-1]], np.r_[top, bottom[::-1]]]))


class HandwritingGenerator:
    """This generator writes random passages in random hands. Texts and fonts are chosen by weight."""

    def __init__(
        self, fonts: Sequence[tuple[Font, float]], texts: Sequence[tuple[str, float]], codec: Codec, penned: float = 0.0
    ) -> None:
        """Keep the fonts and texts. The share `penned` of the hands use their own letterforms, not a font's."""
        self._penned = penned
        self._fonts = [font for font, _ in fonts]
        self._font_shares = shares([weight for _, weight in fonts])
        self._texts = [text for text, _ in texts]
        self._text_shares = shares([weight for _, weight in texts])
        self._codec = codec

    def _passage(self, words: int, rng: Generator) -> str:
        """Return a random passage in a scribe's spelling, without words that the alphabet cannot spell."""
        text = self._texts[rng.choice(len(self._texts), p=self._text_shares)]
        start = text.rfind(" ", 0, rng.integers(len(text))) + 1
        copied = as_copied(" ".join(text[start : start + 30 * words].split()[:words]), rng)
        return " ".join(word for word in copied.split() if self._codec.covers(word))

    def _passage_and_fonts(self, words: int, rng: Generator) -> tuple[str, tuple[Font, ...]]:
        """Return a random passage, and one to three fonts that can draw all of it."""
        for _ in range(_ATTEMPTS):
            text = self._passage(words, rng)
            chosen = [self._fonts[index] for index in rng.choice(len(self._fonts), 6, p=self._font_shares)]
            usable = [font for font in chosen if font.draws(text)]
            if text and usable:
                return text, tuple(usable[: rng.choice([1, 2, 3])])
        raise TrainingError(Message("No font can draw the given texts with the letters of the alphabet."))

    def ink_supply(self, lines: int, rng: Generator) -> InkSupply:
        """Return the ink of this many long lines in one new hand. One hand in eight is as steady as print."""
        _, fonts = self._passage_and_fonts(5, rng)
        hand = Hand.random(fonts, rng)
        if rng.random() < 1 / 8:
            hand = Hand(hand.fonts[:1], unsteadiness=0.0, word_gap=rng.uniform(0.25, 0.6))
        # A scribe's spelling is consistent, so all the lines come from one passage.
        words = [word for word in self._passage(14 * lines, rng).split() if hand.fonts[0].draws(word)]
        if len(words) < 3 * lines:
            return self.ink_supply(lines, rng)
        strips = []
        for first in range(lines):
            text = " ".join(words[first::lines])
            written = as_drawn(text, rng) if hand.fonts[0].draws("ـ") else text
            ink, _ = write(written, self._codec.direction, hand, _ALIF, rng)
            grey = cv2.convertScaleAbs(1 - ink, alpha=255)
            height, width = ink.shape
            strips.append(strip_of(grey, box(0, 0, width, height), 0))
        return InkSupply(strips)

    def line(self, words: int, rng: Generator) -> SyntheticLine:
        """Return a line of about this many words in a new random hand."""
        text, fonts = self._passage_and_fonts(words, rng)
        written = as_drawn(text, rng) if fonts[0].draws("ـ") else text
        is_penned = rng.random() < self._penned
        hand = Hand.random(fonts, rng, is_penned)
        ink, baseline = write(written, self._codec.direction, hand, _ALIF, rng)
        margin = _ALIF // 3
        ink = np.pad(ink, ((margin, margin), (0, 0)))
        baseline += margin
        pitch = round(max(_ALIF * rng.uniform(1.7, 2.7), 0.85 * (len(ink) - 2 * margin - _ALIF / 2)))
        polygon = _outline(ink, baseline, pitch, rng)
        crowded = _add_surroundings(ink, baseline, pitch, rng)
        wear = rng.uniform(0.15, 0.9)
        return SyntheticLine(photograph(crowded, _ALIF, wear, rng), polygon, text)
