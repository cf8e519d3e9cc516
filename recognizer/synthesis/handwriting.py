"""This module imitates handwriting: it places, distorts and inks the letters of a font or of `letterforms`."""

import re
from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np
from numpy.random import Generator

from recognizer.array_types import Floats, Pixels
from recognizer.direction import Direction, permutation
from recognizer.synthesis.letterform_choice import LetterformChoice
from recognizer.synthesis.shape_text_to_outlines import Blot, Font

MARKS = "\u064b-\u065f\u0670"
# An Arabic word falls into pieces, each written without lifting the pen.
_PIECE = re.compile(f"[^ اأإآٱدذرزژوؤةۀء]*(?:[اأإآٱدذرزژوؤةۀء][{MARKS}]*)?")
_FEATURES = ("dlig", "salt", "swsh", "jalt")


@dataclass(frozen=True)
class Hand:
    """A hand holds the habits of one imaginary scribe. Lengths are in alifs, and angles are in radians."""

    fonts: tuple[Font, ...]
    """The first font gives the usual letter shapes, and the scribe uses the others now and then."""
    features: tuple[str, ...] = ()
    """These OpenType features are turned on."""
    stretch: float = 1.0
    slant: float = 0.0
    tilt: float = 0.0
    """Each piece of a word slopes down towards its end by this much."""
    word_gap: float = 0.3
    piece_gap: float = 0.08
    ascent: float = 1.0
    descent: float = 1.0
    unsteadiness: float = 0.4
    dot_size: float = 1.0
    joins_dots: bool = False
    """Two dots become a dash, and three a wedge."""
    nib: float | None = None
    """This is the width of the pen that retraces the letters. With None, they keep the font's strokes."""
    nib_angle: float = 0.9
    nib_flatness: float = 0.5
    spread: float = 0.0
    """This says how far the ink runs beyond the stroke, from -1 (dry) to 1 (wet)."""
    letterforms: LetterformChoice | None = None
    """These are the scribe's own letters. The fonts then draw only what they lack, such as digits."""
    runs_on: float = 0.0
    """This is the probability that the pen stays on the paper between two pieces of a word."""
    stacks: float = 0.0
    """This is the probability that a word begins above the end of the one before it, as in nastaliq."""
    writes_heading: bool = False
    """A few words of each line are larger, as a heading or a lemma is."""

    @staticmethod
    def random(fonts: tuple[Font, ...], rng: Generator, penned: bool = False) -> "Hand":
        """Return a hand with random habits. A `penned` hand has its own letterforms in place of a font's."""
        piece_gap = rng.uniform(-0.06, 0.15)
        if penned:
            piece_gap += 0.11
        log_stretch = -0.24 + 0.3 if penned else -0.24
        return Hand(
            fonts=fonts,
            features=tuple(feature for feature in _FEATURES if rng.random() < 0.25),
            stretch=float(np.exp(rng.normal(log_stretch, 0.16))),
            slant=rng.normal(0, 0.14),
            tilt=abs(rng.normal(0, 0.09)) - 0.02,
            # Most scribes leave no more room between words than within them.
            word_gap=piece_gap + (rng.uniform(0, 0.12) if rng.random() < 0.6 else rng.uniform(0.1, 0.5)),
            piece_gap=piece_gap,
            ascent=float(np.exp(rng.normal(0.05, 0.23))),
            descent=float(np.exp(rng.normal(-0.05, 0.22))),
            unsteadiness=rng.uniform(0.3, 1.1),
            dot_size=rng.uniform(0.65, 1.05),
            joins_dots=rng.random() < 0.35,
            nib=rng.uniform(0.085, 0.17) if penned or rng.random() < 0.65 else None,
            nib_angle=rng.uniform(0.3, 1.5),
            nib_flatness=rng.uniform(0.45, 1.0),
            spread=rng.uniform(-0.15, 0.8),
            letterforms=LetterformChoice(rng) if penned else None,
            runs_on=rng.uniform(0, 0.4) if rng.random() < 0.35 else 0,
            stacks=rng.uniform(0.1, 0.6) if rng.random() < 0.15 else 0,
            writes_heading=rng.random() < 0.08,
        )


Stroke = tuple[Floats, Blot]
"""A stroke is a blot's points where they lie in the line, together with the blot."""
_HAIRLINE = Blot(np.zeros((2, 2)), (), np.zeros(2), small=True)


def _split_into_pieces(word: str, direction: Direction) -> list[tuple[str, Direction]]:
    """Return the word's pieces in the order in which the pen meets them, each with its direction."""
    order = permutation(word, direction)
    if order == list(range(len(word))):
        return [(piece, direction) for piece in _PIECE.findall(word) if piece]
    # A number is set digit by digit, since its digits do not join.
    return [(word[index], direction) for index in order]


def _draw_piece(text: str, direction: Direction, hand: Hand, rng: Generator) -> list[Stroke]:
    """Return the strokes of one piece of a word, with a random size, slant and tilt."""
    font = hand.fonts[rng.integers(len(hand.fonts))] if rng.random() < 0.4 else hand.fonts[0]
    if not font.draws(text):
        font = hand.fonts[0]
    unsteadiness = hand.unsteadiness
    tilt = hand.tilt + rng.normal(0, 0.05 * unsteadiness)
    size = np.exp(rng.normal(0, 0.09 * unsteadiness, 2)) * (hand.stretch, 1)
    matrix = np.array([[size[0], -tilt], [-hand.slant + rng.normal(0, 0.07 * unsteadiness), size[1]]])
    strokes = []
    glyphs = None
    if hand.letterforms and hand.letterforms.draws(text):
        glyphs = hand.letterforms.shape(text, rng)
    for glyph in glyphs or font.shape(text, direction, hand.features):
        drift = rng.normal(0, 0.05 * unsteadiness, 2) * (1.7, 0.9)
        for blot in glyph.blots:
            points = blot.points
            if blot.small and abs(blot.centre[1] + glyph.y) > 0.2:
                points = (points - blot.centre) * hand.dot_size + blot.centre + drift
            strokes.append(((points + np.array([glyph.x, glyph.y])) @ matrix, blot))
    return strokes


def _choose_heading(words: int, rng: Generator) -> tuple[range, tuple[float, float]]:
    """Choose which words of a line, counted from 1, are written larger, and how much wider and taller they are."""
    first = int(rng.integers(words)) + 1
    taller = rng.uniform(1.15, 1.6)
    wider = taller * rng.uniform(1, 1.5)
    return range(first, first + int(rng.integers(1, 4))), (wider, taller)


def _word_offset(number: int, word_count: int, hand: Hand, rng: Generator) -> tuple[float, float]:
    """Return how far word `number`, counted from 1, is moved down from the baseline and back along it."""
    drop = rng.normal(0, 0.06 * hand.unsteadiness)
    overlap = 0.0
    ends_long_line = number == word_count and word_count > 3
    if ends_long_line and rng.random() < 0.15 * hand.unsteadiness:
        # A scribe who is short of room stacks the last word on the one before it.
        drop -= rng.uniform(0.3, 0.6)
        overlap = rng.uniform(0.2, 0.6)
    elif number > 1 and hand.stacks and rng.random() < hand.stacks:
        drop -= rng.uniform(0.15, 0.4)
        overlap = rng.uniform(0.1, 0.4)
    return drop, overlap


def _lay_out(text: str, direction: Direction, hand: Hand, rng: Generator) -> list[Stroke]:
    """Return the strokes of a whole line, with its pieces placed one after another along the baseline."""
    forward = -1 if direction is Direction.RTL else 1
    strokes: list[Stroke] = []
    pen = 0.0
    previous_end = None
    words = text.split()
    heading, heading_size = _choose_heading(len(words), rng) if hand.writes_heading else (range(0), (1, 1))
    for number, word in enumerate(words, 1):
        drop, overlap = _word_offset(number, len(words), hand, rng)
        pen -= overlap
        size = heading_size if number in heading else (1, 1)
        for piece, piece_direction in _split_into_pieces(word, direction):
            drawn = [(points * size, blot) for points, blot in _draw_piece(piece, piece_direction, hand, rng)]
            if not drawn:
                continue
            points = np.vstack([points for points, _ in drawn])
            # Tails pass under the next piece and a kaf's arm over the previous one, so only the body takes room.
            body = points[(points[:, 1] < 0.12) & (points[:, 1] > -0.7)]
            reach = (body if len(body) else points)[:, 0] * forward
            shift = np.array([(pen - reach.min()) * forward, drop + rng.normal(0, 0.04 * hand.unsteadiness)])
            strokes += [(points + shift, blot) for points, blot in drawn]
            path, blot = strokes[-len(drawn)]
            if previous_end is not None and not blot.ends and rng.random() < hand.runs_on:
                strokes.append((np.array([previous_end, path[0]]), _HAIRLINE))
            previous_end = None if blot.ends else path[-1]
            pen += np.ptp(reach) + max(hand.piece_gap, 0 if len(piece) > 1 else 0.06)
            pen += abs(rng.normal(0, 0.08 * hand.unsteadiness))
        previous_end = None
        pen += (hand.word_gap - hand.piece_gap) * rng.uniform(0.4, 1.6)
        if rng.random() < 0.01:
            pen += rng.uniform(0.5, 2.5)
    return strokes


def _bend(points: Floats, hand: Hand, rng: Generator) -> Floats:
    """Return the points after one smooth distortion of the whole line, which keeps joined letters joined."""
    x, y = points.T
    ascenders = -0.4 + (y + 0.4) * hand.ascent
    descenders = 0.1 + (y - 0.1) * hand.descent
    y = np.where(y < -0.4, ascenders, np.where(y > 0.1, descenders, y))
    points = np.column_stack([x, y]).astype(np.float32)
    wavelengths = np.geomspace(0.55, 4, 10)
    turns = rng.uniform(0, np.pi, 10)
    waves = np.stack([np.cos(turns), np.sin(turns)]) * (2 * np.pi / wavelengths)
    pushes = rng.normal(0, 1, (10, 2)) * (0.017 * hand.unsteadiness * wavelengths**0.7)[:, None] * (1.2, 0.8)
    phases = (points @ waves + rng.uniform(0, 2 * np.pi, 10)).astype(np.float32)
    bent: Floats = points + np.sin(phases) @ pushes
    return bent


@cache
def _nib_kernel(length: int, breadth: int, degrees: int) -> Pixels:
    """Return a tilted ellipse, which is the mark that the nib leaves at one point."""
    side = (length + 2) | 1
    kernel = np.zeros((side, side), np.uint8)
    middle = len(kernel) // 2
    cv2.ellipse(kernel, ((middle, middle), (length, breadth), -degrees), (1,), -1)
    return kernel


def _trace_path(sheet: Pixels, path: Floats, blot: Blot, hand: Hand, alif: float, rng: Generator) -> None:
    """Draw a pen's path, given in eighths of a pixel, as parallel lines across the width of the nib."""
    width = (hand.nib or 0.1) * alif * (0.85 if blot.small else 1)
    if len(path) <= 4:
        dot = path[0].tolist()
        cv2.circle(sheet, dot, round(4 * max(width * hand.dot_size, 0.11 * alif)), (255,), -1, shift=3)
        return
    thickness = max(1, round(width * (0.2 if blot is _HAIRLINE else hand.nib_flatness * 0.7) - 0.5))
    pressure = 1 + 0.25 * np.sin(np.arange(len(path)) * 0.3 + rng.uniform(0, 6))
    if not blot.small:
        pressure[-8:] *= np.linspace(1, rng.random(), len(pressure[-8:]))
    across = pressure[:, None] * (np.cos(hand.nib_angle), np.sin(hand.nib_angle)) * 4 * max(width - thickness - 1, 0)
    offsets = (0,) if blot is _HAIRLINE else (-1, -0.33, 0.33, 1)
    lines = [(path + across * offset).astype(np.int32) for offset in offsets]
    cv2.polylines(sheet, lines, False, (255,), thickness, shift=3)


def _apply_ink(shapes: Pixels, dots: Pixels, hand: Hand, alif: float) -> Pixels:
    """Return the ink, from 0 to 1, that the hand's pen leaves for these filled shapes and dots."""
    if hand.joins_dots and not hand.letterforms:
        dots = cv2.morphologyEx(dots, cv2.MORPH_CLOSE, np.ones((1, round(0.17 * alif) | 1), np.uint8))
    if hand.nib is not None and not hand.letterforms:
        depth = cv2.distanceTransform(shapes, cv2.DIST_L2, 3)
        core = cv2.compare(depth, cv2.dilate(depth, np.ones((3, 3), np.uint8)) * 0.72, cv2.CMP_GT)
        length = max(1, round(hand.nib * alif) - 2)
        shapes = cv2.dilate(core, _nib_kernel(length, round(length * hand.nib_flatness), round(hand.nib_angle * 57)))
    # Retracing would shrink a dot to a speck.
    shapes = cv2.max(shapes, dots)
    # Blurring and then thresholding rounds the corners and closes small loops, as wet ink does.
    soft = cv2.GaussianBlur(shapes, (0, 0), alif * (0.022 + 0.018 * max(hand.spread, 0)))
    # A hairline is paler after blurring, so the threshold follows the mean darkness of the strokes.
    edge = (0.64 - 0.25 * hand.spread) * cv2.mean(soft, shapes)[0]
    return cv2.LUT(soft, np.clip((np.arange(256, dtype=np.float32) - edge) / 90 + 0.5, 0, 1))


def write(text: str, direction: Direction, hand: Hand, alif: float, rng: Generator) -> tuple[Pixels, int]:
    """Return an image of the text's ink, from 0 to 1, and the row of its baseline.

    An alif is about `alif` pixels tall. The hand's first font must be able to draw every character of `text`.
    """
    strokes = _lay_out(text, direction, hand, rng)
    points = _bend(np.vstack([points for points, _ in strokes]), hand, rng) * alif
    origin = np.floor(points.min(0) - 0.25 * alif)
    width, height = np.ceil(points.max(0) - origin + 0.25 * alif).astype(int)
    shapes, dots = np.zeros((2, height, width), np.uint8)
    start = 0
    for stroke, blot in strokes:
        placed = points[start : start + len(stroke)] - origin
        start += len(stroke)
        if blot.ends:
            blot.fill(shapes, placed)
            if blot.small:
                blot.fill(dots, placed)
        else:
            _trace_path(shapes, np.rint(placed * 8).astype(np.int32), blot, hand, alif, rng)
    return _apply_ink(shapes, dots, hand, alif), int(-origin[1])
