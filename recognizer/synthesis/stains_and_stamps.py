"""This module draws what a photograph of a manuscript shows besides its lines: frames, seals, stains and labels."""

import cv2
import numpy as np
from numpy.random import Generator
from PIL import Image, ImageDraw, ImageFont

from recognizer.array_types import Pixels
from recognizer.synthesis.manuscript_layout import Leaf, stamp
from recognizer.synthesis.photograph_ink import clouds

_LETTERS = list("eeeeeaaaiiiooonnnrrrtttsssllhhuubcdfgkmpvwyz")
_TYPEFACES = (cv2.FONT_HERSHEY_SIMPLEX, cv2.FONT_HERSHEY_COMPLEX, cv2.FONT_HERSHEY_DUPLEX, cv2.FONT_HERSHEY_TRIPLEX)


def _random_point(ink: Pixels, rng: Generator) -> Pixels:
    return rng.random(2) * ink.shape[::-1]


def _latin_word(rng: Generator) -> str:
    """Return a random string of Latin letters, or a number."""
    word = "".join(rng.choice(_LETTERS, rng.integers(2, 13)))
    return str(rng.choice([word, word, word.title(), word.upper(), str(rng.integers(10 ** rng.integers(1, 5)))]))


def _latin_strip(text: str, height: float, rng: Generator) -> Pixels:
    """Return the ink, from 0 to 1, of a Latin text in a random typeface and `height` pixels high."""
    if rng.random() < 0.6:
        font = ImageFont.load_default(30)
        image = Image.new("L", (int(font.getlength(text)) + 6, 44))
        ImageDraw.Draw(image).text((3, 3), text, 255, font, stroke_width=rng.choice([0, 0, 0.4, 1]))
        strip = np.asarray(image)
    else:
        face = int(rng.choice(_TYPEFACES))
        (width, rise), _ = cv2.getTextSize(text, face, 1, 2)
        strip = np.zeros((2 * rise, width + 4), np.uint8)
        cv2.putText(strip, text, (2, rise * 3 // 2), face, 1, (255,), int(rng.integers(1, 3)), cv2.LINE_AA)
    size = (max(2, round(strip.shape[1] * height / len(strip) * rng.uniform(0.85, 1.15))), round(height))
    return cv2.resize(strip, size, interpolation=cv2.INTER_AREA).astype(np.float32) / 255


def _ornament(height: int, width: int, rng: Generator) -> Pixels:
    """Return a mirrored, repeating pattern, as in a headpiece or a border."""
    side = int(rng.integers(8, 60))
    tile = np.clip(np.sin(clouds((side, side), rng.uniform(3, 12), rng) * rng.uniform(2, 5)) + rng.random(), 0, 1)
    pattern = np.pad(tile, ((0, height), (0, width)), "symmetric")[:height, :width]
    return np.asarray(pattern * rng.uniform(0.3, 0.9), np.float32)


def rule(leaf: Leaf, rng: Generator) -> None:
    """Draw a frame round the main text, its columns and its headings, and sometimes ruling or a headpiece."""
    tone = rng.uniform(0.3, 0.9)
    gap = leaf.size * rng.uniform(0.1, 0.4)
    for _ in range(rng.integers(1, 5)):
        near = (int(leaf.left - gap), int(leaf.top - gap))
        far = (int(leaf.right + gap), int(leaf.bottom + gap / 2))
        cv2.rectangle(leaf.ink, near, far, (tone * rng.uniform(0.6, 1),), int(rng.choice([1, 1, 2, 4])))
        gap += rng.uniform(2, 7)
    for x in leaf.gutters:
        cv2.line(leaf.ink, (int(x), near[1]), (int(x), far[1]), (tone,), int(rng.integers(1, 3)))
    for left, top, right, bottom in (panel.astype(int).tolist() for panel in leaf.panels):
        cv2.rectangle(leaf.ink, (left, top), (right, bottom), (tone,), int(rng.integers(1, 4)))
        side = (right - left) // 11
        for x in (left + side / 2, right - side / 2):
            stamp(leaf.ink, _ornament(bottom - top, side, rng), np.array([x, (top + bottom) / 2]), 0)
    if rng.random() < 0.15:
        for y in np.arange(leaf.top, leaf.bottom, leaf.pitch):
            cv2.line(leaf.ink, (near[0], int(y)), (far[0], int(y)), (tone * 0.6,), 1)
    if rng.random() < 0.3:
        height = int(max(8, leaf.top * rng.uniform(0.3, 0.9)))
        centre = np.array([(leaf.left + leaf.right) / 2, near[1] - height / 2])
        stamp(leaf.ink, _ornament(height, far[0] - near[0], rng), centre, 0)
        leaf.keep_clear(near[0], near[1] - height, far[0], near[1])


def _seal(leaf: Leaf, rng: Generator) -> Pixels:
    """Return the ink of an oval seal, with Arabic or Latin writing in it."""
    width = int(rng.integers(30, 160))
    height = round(width * rng.uniform(0.6, 1.1))
    inside = np.zeros((height, width), np.float32)
    oval = ((width / 2, height / 2), (width - 4, height - 4), 0)
    cv2.ellipse(inside, oval, (1,), -1)
    if rng.random() < 0.35:
        face = np.vstack([leaf.supply.cut(70, 24, rng)[4:20] for _ in range(4)])
        if rng.random() < 0.6:
            face = 1 - face
    else:
        rows = [_latin_strip(_latin_word(rng).upper(), 30, rng)[4:26] for _ in range(rng.integers(3, 5))]
        face = np.vstack([cv2.resize(row, (110, 22)) for row in rows])
    face = cv2.resize(face, (width, height)) * inside
    cv2.ellipse(face, oval, (1,), 2)
    return np.asarray(face * np.clip(rng.uniform(0.4, 0.9) + 0.2 * clouds(face.shape, 12, rng), 0, 1))


def _distances_from_ends(count: int) -> Pixels:
    """Return the distance of each of `count` positions from the nearer end."""
    positions = np.arange(count)
    return np.asarray(np.minimum(positions, positions[::-1]), np.float32)


def _missing_paper(shape: tuple[int, ...], rng: Generator) -> Pixels:
    """Return a mask that is 1 where worm holes and ragged edges have removed the paper."""
    gone = np.zeros(shape, np.float32)
    nests = rng.integers(1, 9) if rng.random() < 0.45 else 0
    for _ in range(nests):
        nest = rng.beta(0.5, 0.5, 2) * shape[::-1]
        width = int(rng.integers(1, 6))
        for _ in range(rng.integers(1, 14)):
            turns = rng.uniform(0, 7) + rng.normal(0, 0.7, rng.choice([2, 2, 4, 8, 20])).cumsum()
            trail = nest + rng.normal(0, 40, 2) + np.column_stack([np.cos(turns), np.sin(turns)]).cumsum(0) * 4
            cv2.polylines(gone, [trail.astype(np.int32)], False, (1,), width + int(rng.integers(2)))
    if rng.random() < 0.45:
        height, length = shape
        from_top_or_bottom = _distances_from_ends(height)[:, None]
        from_edge = np.minimum(from_top_or_bottom, _distances_from_ends(length))
        rag = clouds(shape, rng.uniform(40, 160), rng) + rng.uniform(0.1, 0.5) * clouds(shape, rng.uniform(5, 16), rng)
        gone = np.maximum(gone, np.clip(rag * rng.uniform(3, 20) - from_edge, 0, 1))
    return cv2.blur(gone, (2, 2))


def _banner(length: int, rng: Generator) -> Pixels:
    """Return the brightness of a strip with Latin text, such as a library adds to the edge of its images."""
    banner = np.zeros((int(rng.integers(24, 130)), length), np.float32)
    height = rng.uniform(13, 40)
    for y in np.arange(height * 0.6, len(banner) - height * 0.4, height):
        separator = str(rng.choice(list("    /.:-")))
        text = separator.join(_latin_word(rng) for _ in range(rng.integers(1, 9)))
        stamp(banner, _latin_strip(text, height, rng), np.array([length * rng.uniform(0.15, 0.85), y]), 0)
    if rng.random() < 0.2:
        banner[: len(banner) // 3, :: rng.integers(4, 10)] = 1
    if rng.random() < 0.2:
        return banner
    return np.asarray((1 - banner * rng.uniform(0.5, 1)) * rng.choice([1, 0.8]))


def mark(leaf: Leaf, rng: Generator) -> None:
    """Add seals, blots, stray strokes and a librarian's pencilled numbers to the leaf."""
    ink = leaf.ink
    for _ in range(rng.poisson(0.8)):
        stamp(ink, _seal(leaf, rng), _random_point(ink, rng), rng.uniform(-3, 3))
    for _ in range(rng.poisson(5)):
        centre = _random_point(ink, rng).tolist()
        blot = (centre, rng.uniform(1, rng.choice([4, 4, 14]), 2).tolist(), rng.uniform(0, 180))
        cv2.ellipse(ink, blot, (rng.uniform(0.2, 1),), -1)
    for _ in range(rng.poisson(0.5)):
        trail = _random_point(ink, rng) + rng.normal(rng.normal(0, 3, 2), 4, (rng.integers(4, 25), 2)).cumsum(0)
        cv2.polylines(ink, [trail.astype(np.int32)], False, (rng.uniform(0.15, 0.8),), int(rng.integers(1, 4)))
    for _ in range(rng.poisson(0.8)):
        corner = np.array([rng.choice([0.08, 0.9, rng.random()]), rng.choice([0.03, 0.03, 0.94])]) * ink.shape[::-1]
        text = str(rng.integers(1, 300)) if rng.random() < 0.7 else _latin_word(rng)
        number = _latin_strip(text, rng.uniform(20, 50), rng)
        rows, columns = np.indices(number.shape, np.float32)
        # Slanting and distorting the type makes it look handwritten.
        xs = columns + 0.3 * rows - 4 + 1.2 * clouds(number.shape, 7, rng)
        ys = rows + 1.2 * clouds(number.shape, 7, rng)
        stamp(ink, cv2.remap(number, xs, ys, cv2.INTER_LINEAR) * rng.uniform(0.2, 0.8), corner, rng.normal(0, 0.15))


def age(ink: Pixels, verso: Pixels, rng: Generator) -> Pixels:
    """Return the brightness, from 0 to 1, of stained paper with this ink. The ink of the `verso` may show through."""
    wear = rng.random()
    dark = ink * np.clip(rng.uniform(0.85, 1.25) + 0.25 * wear * clouds(ink.shape, rng.uniform(10, 150), rng), 0.3, 1)
    if rng.random() < 0.55:
        through = cv2.GaussianBlur(verso[:, ::-1], (0, 0), rng.uniform(0.7, 2.2))
        dark = np.maximum(dark, through * rng.uniform(0.05, 0.33))
    paper = 1 + wear * (0.05 * clouds(ink.shape, 200, rng) + 0.03 * rng.random() * clouds(ink.shape, 5, rng))
    if rng.random() < 0.4:
        damp = clouds(ink.shape, rng.uniform(60, 400), rng) + 0.1 * clouds(ink.shape, 14, rng) - rng.uniform(0.4, 1.3)
        paper *= 1 - rng.uniform(0.05, 0.3) * np.clip(damp * 12, 0, 1) * np.clip(1.3 - damp * 3, 0.5, 1)
    return np.asarray(paper * (1 - dark * rng.uniform(0.95 - 0.5 * wear, 1)) * rng.uniform(0.9 - 0.4 * wear, 0.97))


def mount(paper: Pixels, facing: Pixels, rng: Generator) -> tuple[Pixels, tuple[int, int]]:
    """Lay the paper on a table, sometimes with the book's edges, part of the facing page and a library's banner.

    Return the picture, and the position of the paper's top left corner in it.
    """
    margins = rng.integers(0, 90, 4)
    if rng.random() >= 0.8:
        margins[:] = 0
    top, bottom, left, right = margins.tolist()
    table = rng.choice([0.03, 0.08, 0.15, 0.3, 0.6, 1.0])
    gone = _missing_paper(paper.shape, rng)
    damaged = paper * (1 - gone) + gone * np.float32(table)
    picture = np.pad(damaged, ((top, bottom), (left, right)), constant_values=table)
    rows = slice(top, top + len(paper))
    if left > 5:
        picture[rows, left // 2 : left] = paper.mean() * rng.uniform(0.5, 1, left - left // 2)
    if right > 5 and rng.random() < 0.5:
        picture[rows, -right:] = facing[:, :right]
        shadow = np.arange(picture.shape[1]) - (picture.shape[1] - right)
        picture *= 1 - rng.uniform(0.2, 0.8) * np.exp(-np.abs(shadow) / rng.uniform(2, 14))
    side = rng.random()
    if side < 0.3:
        picture = np.vstack([picture, _banner(picture.shape[1], rng)])
    elif side < 0.5:
        picture = np.hstack([picture, np.rot90(_banner(len(picture), rng), rng.choice([1, 3]))])
    return picture, (left, top)
