"""This module wears a printed page as a scan would, and colours it.

The four colourings are those that the Arabic Nougat books model was trained with.
"""

from dataclasses import replace

import cv2
import numpy as np
from numpy.random import Generator

from recognizer.array_types import Floats, Pixels
from recognizer.geometry import bounds, rounded
from recognizer.synthesis.photograph_ink import clouds, photograph
from recognizer.synthesis.printed_pages import PrintedPage

COLOURINGS = ("tinted", "coloured", "dark", "photo")
_PAPERS = ((236, 220, 176), (208, 208, 204), (222, 234, 246), (246, 224, 226), (224, 240, 218))
_INKS = ((168, 22, 22), (20, 56, 160), (18, 104, 48), (112, 34, 128), (128, 72, 16))
_DARKS = ((18, 18, 22), (16, 32, 78), (84, 14, 24), (14, 62, 40))


def _warped(page: PrintedPage, matrix: Floats, beyond: tuple[float, ...]) -> PrintedPage:
    """Return the page and its lines under a perspective transform, on a background of the colour `beyond`."""

    def follow(points: tuple[tuple[int, int], ...]) -> tuple[tuple[int, int], ...]:
        return rounded(np.maximum(cv2.perspectiveTransform(np.array([points], np.float32), matrix)[0], 0))

    pixels = cv2.warpPerspective(page.pixels, matrix, page.pixels.shape[1::-1], borderValue=beyond)
    lines = tuple(replace(line, polygon=follow(line.polygon), baseline=follow(line.baseline)) for line in page.lines)
    return PrintedPage(pixels, lines)


def worn(page: PrintedPage, wear: float, rng: Generator) -> PrintedPage:
    """Return the page stained, blurred and skewed. `wear` runs from 0, which is clean, to 1."""
    grey = photograph(1 - page.pixels / np.float32(255), 34, wear, rng)
    turn = cv2.getRotationMatrix2D((grey.shape[1] / 2, len(grey) / 2), rng.uniform(-1.5, 1.5) * wear, 1)
    paper_tone = float(np.median(grey[::9, ::9]))
    return _warped(replace(page, pixels=grey), np.vstack([turn, (0, 0, 1)]), (paper_tone,))


def _recoloured(grey: Pixels, ink: Floats, paper: Floats) -> Pixels:
    """Return a grey image in RGB, with black turned into the colour `ink` and white into the colour `paper`."""
    tones = np.linspace(ink, paper, 256).clip(0, 255).astype(np.uint8)
    return cv2.LUT(cv2.cvtColor(grey, cv2.COLOR_GRAY2RGB), tones[None])


def _lit(pixels: Pixels, light: Floats) -> Pixels:
    """Return the image darkened by `light`, a small map of brightness that is stretched over the whole page."""
    spread = cv2.resize(cv2.convertScaleAbs(np.clip(light, 0, 1), alpha=255), pixels.shape[1::-1])
    return cv2.multiply(pixels, cv2.cvtColor(spread, cv2.COLOR_GRAY2RGB), scale=1 / 255)


def _pick(colours: tuple[tuple[int, int, int], ...], rng: Generator) -> Floats:
    """Return one of the colours, slightly varied."""
    return np.asarray(colours[rng.integers(len(colours))] + rng.normal(0, 6, 3))


def _light_map_shape(grey: Pixels) -> tuple[int, int]:
    height, width = grey.shape
    return height // 16, width // 16


def _tinted(page: PrintedPage, rng: Generator) -> PrintedPage:
    """Return the page in dark ink on tinted, stained paper."""
    shape = _light_map_shape(page.pixels)
    stains = np.maximum(clouds(shape, 14, rng) - 1.1, 0)
    pixels = _recoloured(page.pixels, 0.35 * _pick(_INKS, rng), _pick(_PAPERS, rng))
    light = 0.95 + 0.04 * clouds(shape, 70, rng) - 0.2 * stains
    return replace(page, pixels=_lit(pixels, light))


def _with_coloured_lines(page: PrintedPage, rng: Generator) -> PrintedPage:
    """Return the page with many of its lines in colour, inside a coloured frame."""
    grey = page.pixels
    height, width = grey.shape
    pixels = cv2.cvtColor(grey, cv2.COLOR_GRAY2RGB)
    for line in page.lines:
        if rng.random() < 0.6:
            left, top, right, bottom = bounds(line.polygon)
            background = _pick(_PAPERS, rng) if rng.random() < 0.3 else np.full(3, 255)
            pixels[top:bottom, left:right] = _recoloured(grey[top:bottom, left:right], _pick(_INKS, rng), background)
    frame_colour = _pick(_INKS, rng).tolist()
    cv2.rectangle(pixels, (90, 60), (width - 90, height - 60), frame_colour, int(rng.integers(4, 16)))
    return replace(page, pixels=pixels)


def _dark(page: PrintedPage, rng: Generator) -> PrintedPage:
    """Return the page in light ink on dark paper, with one panel in another shade."""
    grey = page.pixels
    paper = _pick(_DARKS, rng)
    pixels = _recoloured(grey, _pick(_PAPERS, rng), paper)
    top = int(rng.integers(len(grey) - 600))
    panel = np.s_[top : top + 600, 150:-150]
    pixels[panel] = _recoloured(grey[panel], _pick(_PAPERS, rng), paper + 0.3 * _pick(_INKS, rng))
    return replace(page, pixels=pixels)


def _photographed(page: PrintedPage, rng: Generator) -> PrintedPage:
    """Return the page as a camera sees it on a table: in perspective, unevenly lit, blurred and noisy."""
    grey = page.pixels
    height, width = grey.shape
    corners = np.array([(0, 0), (width, 0), (width, height), (0, height)], np.float32)
    inwards = np.sign((width / 2, height / 2) - corners)
    seen = corners + inwards * rng.uniform(0.01, 0.06, (4, 2)) * (width, height)
    page = replace(page, pixels=_recoloured(grey, np.full(3, 35), 238 + rng.normal(0, 9, 3)))
    page = _warped(page, cv2.getPerspectiveTransform(corners, seen.astype(np.float32)), (120, 84, 56))
    rows, columns = _light_map_shape(grey)
    ys, xs = np.meshgrid(np.linspace(-1, 1, rows), np.linspace(-1, 1, columns), indexing="ij")
    shadow = 1 / (1 + np.exp(-8 * (xs * rng.normal() + ys * rng.normal() - 0.4)))
    light = 1 - 0.14 * (xs**2 + ys**2) - 0.3 * shadow
    pixels = _lit(cv2.GaussianBlur(page.pixels, (0, 0), 0.9), light)
    noise = rng.integers(-9, 10, pixels.shape, np.int8)
    return replace(page, pixels=cv2.add(pixels, noise, dtype=cv2.CV_8U))


def coloured(page: PrintedPage, recipe: str, rng: Generator) -> PrintedPage:
    """Return a grey page in RGB, coloured in the way that `recipe` names. It is one of `COLOURINGS`."""
    if recipe == "tinted":
        return _tinted(page, rng)
    if recipe == "coloured":
        return _with_coloured_lines(page, rng)
    if recipe == "dark":
        return _dark(page, rng)
    return _photographed(page, rng)
