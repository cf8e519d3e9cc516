"""A printed page worn by scanning, and in the four colourings that the Arabic Nougat books model was trained with."""

from dataclasses import replace

import cv2
import numpy as np
from numpy.random import Generator

from recognizer.array_types import Floats, Pixels
from recognizer.geometry import bounds, rounded
from recognizer.synthesis.paper_texture import clouds, photograph
from recognizer.synthesis.printed_pages import PrintedPage

RECIPES = ("tinted", "coloured", "dark", "photo")
_PAPERS = ((236, 220, 176), (208, 208, 204), (222, 234, 246), (246, 224, 226), (224, 240, 218))
_INKS = ((168, 22, 22), (20, 56, 160), (18, 104, 48), (112, 34, 128), (128, 72, 16))
_DARKS = ((18, 18, 22), (16, 32, 78), (84, 14, 24), (14, 62, 40))


def _moved(page: PrintedPage, matrix: Floats, beyond: tuple[float, ...]) -> PrintedPage:
    def follow(points: tuple[tuple[int, int], ...]) -> tuple[tuple[int, int], ...]:
        return rounded(np.maximum(cv2.perspectiveTransform(np.array([points], np.float32), matrix)[0], 0))

    pixels = cv2.warpPerspective(page.pixels, matrix, page.pixels.shape[1::-1], borderValue=beyond)
    return PrintedPage(
        pixels, tuple(replace(n, polygon=follow(n.polygon), baseline=follow(n.baseline)) for n in page.lines)
    )


def worn(page: PrintedPage, wear: float, rng: Generator) -> PrintedPage:
    """`wear` runs from 0 to 1."""
    grey = photograph(1 - page.pixels / np.float32(255), 34, wear, rng)
    turn = cv2.getRotationMatrix2D((grey.shape[1] / 2, len(grey) / 2), rng.uniform(-1.5, 1.5) * wear, 1)
    return _moved(replace(page, pixels=grey), np.vstack([turn, (0, 0, 1)]), (float(np.median(grey[::9, ::9])),))


def _between(grey: Pixels, ink: Floats, paper: Floats) -> Pixels:
    tones = np.linspace(ink, paper, 256).clip(0, 255).astype(np.uint8)
    return cv2.LUT(cv2.cvtColor(grey, cv2.COLOR_GRAY2RGB), tones[None])


def _lit(pixels: Pixels, light: Floats) -> Pixels:
    """`light` is coarse, and is spread over the page."""
    spread = cv2.resize(cv2.convertScaleAbs(np.clip(light, 0, 1), alpha=255), pixels.shape[1::-1])
    return cv2.multiply(pixels, cv2.cvtColor(spread, cv2.COLOR_GRAY2RGB), scale=1 / 255)


def coloured(page: PrintedPage, recipe: str, rng: Generator) -> PrintedPage:
    """In RGB."""
    grey, coarse = page.pixels, (len(page.pixels) // 16, page.pixels.shape[1] // 16)
    height, width = grey.shape

    def pick(colours: tuple[tuple[int, int, int], ...]) -> Floats:
        return np.asarray(colours[rng.integers(len(colours))] + rng.normal(0, 6, 3))

    if recipe == "tinted":
        stains = np.maximum(clouds(coarse, 14, rng) - 1.1, 0)
        pixels = _lit(
            _between(grey, 0.35 * pick(_INKS), pick(_PAPERS)), 0.95 + 0.04 * clouds(coarse, 70, rng) - 0.2 * stains
        )
    elif recipe == "coloured":
        pixels = cv2.cvtColor(grey, cv2.COLOR_GRAY2RGB)
        for line in page.lines:
            if rng.random() < 0.6:
                left, top, right, bottom = bounds(line.polygon)
                band = pick(_PAPERS) if rng.random() < 0.3 else np.full(3, 255)
                pixels[top:bottom, left:right] = _between(grey[top:bottom, left:right], pick(_INKS), band)
        cv2.rectangle(pixels, (90, 60), (width - 90, height - 60), pick(_INKS).tolist(), int(rng.integers(4, 16)))
    elif recipe == "dark":
        paper = pick(_DARKS)
        pixels = _between(grey, pick(_PAPERS), paper)
        top = int(rng.integers(height - 600))
        pixels[top : top + 600, 150:-150] = _between(
            grey[top : top + 600, 150:-150], pick(_PAPERS), paper + 0.3 * pick(_INKS)
        )
    else:
        corners = np.array([(0, 0), (width, 0), (width, height), (0, height)], np.float32)
        seen = corners + np.sign((width / 2, height / 2) - corners) * rng.uniform(0.01, 0.06, (4, 2)) * (width, height)
        cast = replace(page, pixels=_between(grey, np.full(3, 35), 238 + rng.normal(0, 9, 3)))
        page = _moved(cast, cv2.getPerspectiveTransform(corners, seen.astype(np.float32)), (120, 84, 56))
        ys, xs = np.meshgrid(*(np.linspace(-1, 1, side) for side in coarse), indexing="ij")
        shadow = 1 / (1 + np.exp(-8 * (xs * rng.normal() + ys * rng.normal() - 0.4)))
        pixels = _lit(cv2.GaussianBlur(page.pixels, (0, 0), 0.9), 1 - 0.14 * (xs**2 + ys**2) - 0.3 * shadow)
        pixels = cv2.add(pixels, rng.integers(-9, 10, pixels.shape, np.int8), dtype=cv2.CV_8U)
    return replace(page, pixels=pixels)
