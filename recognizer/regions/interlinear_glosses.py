"""This module finds the glosses between the lines of the main text, which are too fine for the region network."""

from collections.abc import Callable, Sequence

import numpy as np

from recognizer.array_types import Floats
from recognizer.layout.line_band import Band

# A line is small if it has less than this share of the usual thickness, and pale if less than this of the usual ink.
_SMALL = 0.75
_PALE = 0.65
# A small line is a gloss within this many usual thicknesses of a full one.
_BESIDE = 0.9
# A pale or short line is a gloss within this share of the usual distance between lines.
_SQUEEZED = 0.62


def _distances_to_middles(body: Sequence[Band], full: Sequence[Band], thickness: float) -> Floats:
    """Return the distance from each line's centre to the nearest of the full lines that passes above or below it."""
    centres = np.array([band.centre for band in body])
    least = np.full(len(body), np.inf)
    for line in full:
        spine = line.resampled(3 + int(4 * line.length / thickness)).spine
        distances = np.linalg.norm(centres[:, None] - spine, axis=2)
        # A line's ends do not count, because its last word may stand beside or above them.
        nearest = distances.argmin(1)
        passes = (nearest >= 4) & (nearest < len(spine) - 4) & [band is not line for band in body]
        least = np.where(passes, np.minimum(least, distances.min(1)), least)
    return least


def interlinear_glosses(body: Sequence[Band], ink_of: Callable[[Band], float]) -> list[Band]:
    """Return the lines that are squeezed against a full line of the main text, and are lesser than it."""
    if len(body) < 3:
        return []
    lengths = np.array([band.length for band in body])
    thicknesses = np.array([band.thickness for band in body])
    inks = np.array([ink_of(band) for band in body])
    is_long = lengths > 0.6 * np.quantile(lengths, 0.8)
    usual_thickness = float(np.median(thicknesses[is_long]))
    is_small = thicknesses < _SMALL * usual_thickness
    is_pale = inks < _PALE * np.median(inks[is_long])
    is_full = is_long & ~is_small & ~is_pale
    full = [body[index] for index in np.flatnonzero(is_full).tolist()]
    if len(full) < 2:
        return []
    distances = _distances_to_middles(body, full, usual_thickness)
    spacing = min(np.median(distances[is_full]), 2 * usual_thickness)
    is_beside = is_small & ~is_long & (distances < _BESIDE * usual_thickness)
    is_squeezed = ~is_full & (distances < _SQUEEZED * spacing)
    return [body[index] for index in np.flatnonzero(is_beside | is_squeezed).tolist()]
