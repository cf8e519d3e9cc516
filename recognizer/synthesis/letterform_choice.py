"""This module gives an imaginary scribe their own letters, by choosing among the variants and distorting each."""

import re
import unicodedata
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.random import Generator

from recognizer.array_types import Floats
from recognizer.synthesis.letterforms import DOTS, FORMS, HOOKED_BOWL, LETTERS, SIGNS, SIGNS_BELOW
from recognizer.synthesis.shape_text_to_outlines import Blot, Glyph

_SIGN = f"[{''.join(SIGNS)}]"
# This matches a letter or a lam-alif, then its signs, and then the kashidas that follow it.
_LETTER = re.compile(f"(ل{_SIGN}*ـ*ا|[^ـ])({_SIGN}*)(ـ*)")
# These weights give four points of a smooth curve between the middle two of four control points.
_CATMULL_ROM = np.linspace(0, 1, 4, endpoint=False)[:, None] ** np.arange(4) @ (
    np.array([[0, 2, 0, 0], [-1, 0, 1, 0], [2, -5, 4, -1], [-1, 3, -3, 1]]) / 2
)


@cache
def _parse_path(path: str) -> list[Floats]:
    """Return the points of each stroke of a path that is written in the notation of `letterforms`."""
    strokes = []
    for stroke in path.split("|"):
        points = [point.split(",") for point in stroke.split()]
        strokes.append(np.array(points, float).reshape(-1, 2))
    return strokes


def _smooth_blot(points: Floats, small: bool) -> Blot:
    """Return a Catmull-Rom curve through the points, with x and y reversed to run as they do in a `Blot`."""
    neighbours = np.clip(np.arange(len(points))[:, None] + np.arange(-1, 3), 0, len(points) - 1)
    controls = -points[neighbours]
    return Blot((_CATMULL_ROM @ controls).reshape(-1, 2), (), -points.mean(0), small)


@dataclass(frozen=True)
class _Habit:
    """A habit is how one scribe writes one part of a letter."""

    cumulative_shares: Floats
    """These say how often the scribe uses each variant."""
    shapes: dict[int, list[Floats]]
    """These are the scribe's own shapes of the variants used so far, by the variant's index."""


class LetterformChoice:
    """This class remembers which variants of each letter one scribe favours, and how they shape them."""

    def __init__(self, rng: Generator) -> None:
        self._habits: dict[tuple[str, ...], _Habit] = {}
        self._freedom = rng.uniform(0.5, 1.3)
        self._body_height = float(np.exp(rng.normal(0.17, 0.15)))
        self._dot_distance = rng.uniform(0.2, 0.36)
        self._dot_drift = rng.normal(0.02, 0.04)
        self._dot_scatter = 0.13 * rng.random() ** 2
        self._hooked_share = rng.uniform(0.3, 1) if rng.random() < 0.25 else 0

    @staticmethod
    def draws(text: str) -> bool:
        """Return whether the text begins with a letter, and all its characters have letterforms."""
        letters = unicodedata.normalize("NFD", text)
        return letters[0] in LETTERS and all(char in LETTERS or char in SIGNS or char == "ـ" for char in letters)

    def _distorted(self, strokes: list[Floats], strength: float, rng: Generator) -> list[Floats]:
        matrix = np.eye(2) + rng.normal(0, strength * self._freedom, (2, 2)) * ((0.15, 0.06), (0.1, 0.11))
        jitter = 0.016 * strength * self._freedom
        return [stroke @ matrix + rng.normal(0, jitter, stroke.shape) for stroke in strokes]

    def _choose(self, variants: tuple[str, ...], rng: Generator) -> list[Floats]:
        """Return the strokes of one of the variants in the scribe's own shape, slightly varied each time."""
        if variants not in self._habits:
            self._habits[variants] = _Habit(rng.dirichlet([0.5] * len(variants)).cumsum(), {})
        habit = self._habits[variants]
        index = int(habit.cumulative_shares[:-1].searchsorted(rng.random()))
        if index not in habit.shapes:
            habit.shapes[index] = self._distorted(_parse_path(variants[index]), 1, rng)
        return self._distorted(habit.shapes[index], 0.55, rng)

    def _place_marks(
        self, dots: int, signs: str, middle: float, top: float, bottom: float, rng: Generator
    ) -> list[Floats]:
        """Return the strokes of a letter's marks: dots nearest to it, then hamza and shadda, then the vowel."""
        ordered = sorted(signs, key=lambda sign: sign not in "\u0651\u0654\u0655")
        marks = [(DOTS[abs(dots)], dots < 0)] if dots else []
        marks += [(SIGNS[sign], sign in SIGNS_BELOW) for sign in ordered]
        strokes = []
        for variants, below in marks:
            if below:
                bottom = bottom - self._dot_distance
                row = bottom
            else:
                top = top + self._dot_distance
                row = top
            column = middle + rng.normal(self._dot_drift, self._dot_scatter)
            strokes += [stroke + np.array([column, row]) for stroke in self._choose(variants, rng)]
        return strokes

    def shape(self, piece: str, rng: Generator) -> list[Glyph]:
        """Return the glyphs of a piece of a word, placed so that its last letter stands on the baseline.

        The first glyph is the pen's unbroken path. Each of the others holds the strokes and marks added to one letter.
        """
        letters = _LETTER.findall(unicodedata.normalize("NFD", piece))
        path: list[Floats] = []
        added: list[tuple[list[Floats], list[Floats]]] = []
        shift = np.zeros(2)
        for index, (letter, signs, kashidas) in enumerate(letters):
            if len(letter) > 1:
                # Lam and alif make one shape, which takes the signs of both.
                within = ending = "ﻻ"
                dots = 0
                signs = re.sub("[لاـ]", "", letter) + signs
            else:
                within, ending, dots = LETTERS[letter]
            if letter == "ي" and "\u0654" in signs:
                # A yeh that carries a hamza has no dots.
                dots = 0
            last = index == len(letters) - 1
            form = FORMS[ending if last else within]
            body, *lifted = self._choose(form.joined if index and form.joined else form.first, rng)
            endings = form.last if last or not form.onward else form.onward
            if last and letter in "نقشض" and rng.random() < self._hooked_share:
                endings = HOOKED_BOWL
                dots = 0
            end = self._choose(endings, rng)[0]
            end = end + np.array([body[-1, 0], 0])
            parts = [body, end]
            if kashidas:
                parts.append(end[-1:] + np.array([0.3 * len(kashidas), 0]))
            whole = np.vstack(parts)
            dotted = whole if last and within == "ٮ" else body
            top = min(body[:, 1].max(), 0.2) if ending == "ں" else body[:, 1].max()
            marks = self._place_marks(dots, signs, dotted[:, 0].mean(), top, min(dotted[:, 1].min(), 0), rng)
            for stroke in (whole, *lifted, *marks):
                # The bodies of letters grow or shrink, and the stems keep their height.
                stroke[:, 1] += (self._body_height - 1) * np.clip(stroke[:, 1], 0, 0.3)
            if path:
                # The letter starts where the one before it ended, and that point is not repeated.
                shift = path[-1][-1] - whole[0]
                whole = whole[1:]
            path.append(whole + shift)
            added.append(([stroke + shift for stroke in lifted], [stroke + shift for stroke in marks]))
        # Stacked letters are lowered a little below the baseline, so that they do not stand too high.
        rise = np.array([0, -0.75 * shift[1]])
        glyphs = [Glyph((_smooth_blot(np.vstack(path) + rise, False),), 0, 0, 0)]
        for lifted, marks in added:
            blots = [_smooth_blot(stroke + rise, small=False) for stroke in lifted]
            blots += [_smooth_blot(stroke + rise, small=True) for stroke in marks]
            glyphs.append(Glyph(tuple(blots), 0, 0, 0))
        return glyphs
