"""Single lines of print with their true text, as a scan or a clean page shows them."""

import re
from collections.abc import Sequence

import cv2
import numpy as np
from numpy.random import Generator

from recognizer.array_types import Pixels
from recognizer.codec import Codec
from recognizer.errors import TrainingError
from recognizer.geometry import Points, box
from recognizer.messages import Message
from recognizer.synthesis.fonts import Font
from recognizer.synthesis.handwritten_lines import SyntheticLine, shares
from recognizer.synthesis.paper_texture import clouds, photograph
from recognizer.synthesis.printed_text import TypeRenderer
from recognizer.synthesis.spelling_variation import as_printed, with_kashidas

_SIZES = (30, 38, 50)
_ATTEMPTS = 200


def _outline(ink: Pixels, baseline: int, pitch: int, rng: Generator) -> Points:
    """Close round the ink, or the band that the line finder would give it."""
    rows = np.flatnonzero(ink.any(1))
    top, bottom = rows[0] - rng.integers(5), rows[-1] + rng.integers(5)
    if rng.random() < 0.65:
        band = min(pitch, 1.5 * (rows[-1] - rows[0])) * rng.uniform(0.9, 1.15)
        top, bottom = min(top + 1, round(baseline - 0.62 * band)), max(bottom - 1, round(baseline + 0.42 * band))
    return box(0, int(top), ink.shape[1], int(bottom))


class PrintGenerator:
    """Sets random passages of weighted texts in weighted fonts."""

    def __init__(self, fonts: Sequence[tuple[Font, float]], texts: Sequence[tuple[str, float]], codec: Codec) -> None:
        self._presses, self._font_shares = (
            [TypeRenderer(f, codec.direction) for f, _ in fonts],
            shares([w for _, w in fonts]),
        )
        self._texts, self._text_shares = [t for t, _ in texts], shares([w for _, w in texts])
        self._codec = codec

    def _commission(self, words: int, rng: Generator) -> tuple[str, TypeRenderer]:
        for _ in range(_ATTEMPTS):
            press = self._presses[rng.choice(len(self._presses), p=self._font_shares)]
            text = self._texts[rng.choice(len(self._texts), p=self._text_shares)]
            start = text.rfind(" ", 0, rng.integers(len(text))) + 1
            passage = as_printed(" ".join(text[start : start + 30 * words].split()[:words]), rng).split()
            if kept := [word for word in passage if self._codec.covers(word) and press.font.draws(word)]:
                return " ".join(kept), press
        raise TrainingError(Message("No font can draw the given texts with the letters of the alphabet."))

    def line(self, words: int, rng: Generator) -> SyntheticLine:
        (text, press), size = self._commission(words, rng), int(rng.choice(_SIZES))
        drawn = with_kashidas(text, 0.08, rng) if rng.random() < 0.12 and press.font.draws("ـ") else text
        own, baseline = press.set(drawn, size, size * max(-0.03, rng.normal(0, 0.12)) * (rng.random() < 0.4))
        pitch = round(max(size * press.font.leading * rng.uniform(0.8, 1.2), 0.85 * len(own)))
        margin = int(rng.integers(3, size // 2))
        ink, baseline = np.pad(own, ((pitch // 2, pitch // 2), (margin, margin))), baseline + pitch // 2
        polygon = _outline(ink, baseline, pitch, rng)
        if rng.random() < 0.7 and re.search(r"\w\w", text):
            above, below = (np.roll(ink, rng.integers(ink.shape[1]), axis=1) for _ in range(2))
            ink[:-pitch], ink[pitch:] = np.maximum(ink[:-pitch], above[pitch:]), np.maximum(ink[pitch:], below[:-pitch])
        shade, kind = ink / np.float32(255), rng.random()
        if kind < 0.3:
            # A bilevel scan: the ink spreads or starves, and its edges are rough.
            soft = cv2.GaussianBlur(shade, (0, 0), size * rng.uniform(0.008, 0.022))
            soft += 0.1 * rng.random() * clouds(ink.shape, rng.uniform(1, 3), rng) * (soft > 0.05)
            page = np.where(soft > rng.uniform(0.22, 0.5), 0, 255).astype(np.uint8)
        elif kind < 0.65:
            page = photograph(shade, 0.6 * size, rng.uniform(0, 0.6), rng)
        else:
            page = cv2.convertScaleAbs(1 - shade ** np.float32(rng.uniform(0.7, 1.6)), alpha=255)
        return SyntheticLine(page, polygon, text)
