"""One scribe's own way through the letterforms: which variants they favour, and how they have bent each."""

import re
import unicodedata
from functools import cache

import numpy as np
from numpy.random import Generator

from recognizer.array_types import Floats
from recognizer.synthesis.fonts import Blot, Glyph
from recognizer.synthesis.letterforms import DOTS, FORMS, LETTERS, SIGNS, SIGNS_BELOW

_SIGN = f"[{''.join(SIGNS)}]"
_LETTER = re.compile(f"(ل{_SIGN}*ـ*ا|[^ـ])({_SIGN}*)(ـ*)")
_BETWEEN = np.linspace(0, 1, 4, endpoint=False)[:, None] ** np.arange(4) @ (
    np.array([[0, 2, 0, 0], [-1, 0, 1, 0], [2, -5, 4, -1], [-1, 3, -3, 1]]) / 2
)


@cache
def _strokes(path: str) -> list[Floats]:
    return [np.array([point.split(",") for point in part.split()], float).reshape(-1, 2) for part in path.split("|")]


def _blot(points: Floats, small: bool) -> Blot:
    """A Catmull-Rom curve through the points, with x and y turned to run as a font's do."""
    padded = -points[np.clip(np.arange(len(points))[:, None] + np.arange(-1, 3), 0, len(points) - 1)]
    return Blot((_BETWEEN @ padded).reshape(-1, 2), (), -points.mean(0), small)


class LetterformChoice:
    def __init__(self, rng: Generator) -> None:
        self._habits: dict[tuple[str, ...], tuple[Floats, dict[int, list[Floats]]]] = {}
        self._freedom = rng.uniform(0.5, 1.3)
        self._body = float(np.exp(rng.normal(0.17, 0.15)))
        self._dot_distance = rng.uniform(0.2, 0.36)
        self._dot_drift = rng.normal(0.02, 0.04)

    @staticmethod
    def draws(text: str) -> bool:
        letters = unicodedata.normalize("NFD", text)
        return letters[0] in LETTERS and all(char in LETTERS or char in SIGNS or char == "ـ" for char in letters)

    def _varied(self, strokes: list[Floats], strength: float, rng: Generator) -> list[Floats]:
        matrix = np.eye(2) + rng.normal(0, strength * self._freedom, (2, 2)) * ((0.15, 0.06), (0.1, 0.11))
        return [s @ matrix + rng.normal(0, 0.016 * strength * self._freedom, s.shape) for s in strokes]

    def _choose(self, variants: tuple[str, ...], rng: Generator) -> list[Floats]:
        if variants not in self._habits:
            self._habits[variants] = (rng.dirichlet([0.5] * len(variants)).cumsum(), {})
        shares, bent = self._habits[variants]
        index = int(shares[:-1].searchsorted(rng.random()))
        if index not in bent:
            bent[index] = self._varied(_strokes(variants[index]), 1, rng)
        return self._varied(bent[index], 0.55, rng)

    def _signs(self, dots: int, signs: str, middle: float, top: float, bottom: float, rng: Generator) -> list[Floats]:
        """Dots nearest the letter, then hamza and shadda, then the vowel."""
        ordered = sorted(signs, key=lambda sign: sign not in "\u0651\u0654\u0655")
        marks = [(DOTS[abs(dots)], dots < 0)] if dots else []
        marks += [(SIGNS[sign], sign in SIGNS_BELOW) for sign in ordered]
        strokes = []
        for variants, below in marks:
            if below:
                row = bottom = bottom - self._dot_distance
            else:
                row = top = top + self._dot_distance
            strokes += [stroke + np.array([middle + self._dot_drift, row]) for stroke in self._choose(variants, rng)]
        return strokes

    def shape(self, piece: str, rng: Generator) -> list[Glyph]:
        """A piece of a word, as one path and what is added to it. Its last letter stands on the baseline."""
        letters = _LETTER.findall(unicodedata.normalize("NFD", piece))
        path: list[Floats] = []
        added: list[tuple[list[Floats], list[Floats]]] = []
        shift = np.zeros(2)
        for index, (letter, signs, kashidas) in enumerate(letters):
            if len(letter) > 1:
                within, ending, dots, signs = "ﻻ", "ﻻ", 0, re.sub("[لاـ]", "", letter) + signs
            else:
                within, ending, dots = LETTERS[letter]
            dots *= not (letter == "ي" and "\u0654" in signs)
            last = index == len(letters) - 1
            form = FORMS[ending if last else within]
            body, *lifted = self._choose(form.joined if index and form.joined else form.first, rng)
            end = self._choose(form.last if last or not form.onward else form.onward, rng)[0]
            end = end + np.array([body[-1, 0], 0])
            whole = np.vstack([body, end, *([end[-1:] + np.array([0.3 * len(kashidas), 0])] if kashidas else [])])
            dotted = whole if last and within == "ٮ" else body
            top = min(body[:, 1].max(), 0.2) if ending == "ں" else body[:, 1].max()
            marks = self._signs(dots, signs, dotted[:, 0].mean(), top, min(dotted[:, 1].min(), 0), rng)
            for stroke in (whole, *lifted, *marks):
                # The bodies of letters grow or shrink, and the stems keep their height.
                stroke[:, 1] += (self._body - 1) * np.clip(stroke[:, 1], 0, 0.3)
            shift = path[-1][-1] - whole[0] if path else shift
            path.append((whole + shift)[bool(path) :])
            added.append(([stroke + shift for stroke in lifted], [stroke + shift for stroke in marks]))
        # A stack of letters sinks a little below the line rather than tower above it.
        rise = np.array([0, -0.75 * shift[1]])
        glyphs = [Glyph((_blot(np.vstack(path) + rise, False),), 0, 0, 0)]
        for lifted, marks in added:
            blots = [_blot(s + rise, False) for s in lifted] + [_blot(s + rise, True) for s in marks]
            glyphs.append(Glyph(tuple(blots), 0, 0, 0))
        return glyphs
