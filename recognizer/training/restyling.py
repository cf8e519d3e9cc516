"""This module changes the writing of a whole batch at random, on the device that trains.

A GPU learns several times as fast as processors can draw samples. It therefore learns each sample several times, and
these changes make it look like another scribe's each time. Lengths are in line heights.
"""

import math

import torch
from torch import Tensor
from torch.nn import functional

# A GPU prepares a plan for each width of batch, so there are only a few widths.
WIDTH_STEP = 64


def _normal(like: Tensor, deviation: float) -> Tensor:
    """Return one normally distributed number for each line."""
    return deviation * torch.randn(len(like), 1, 1, 1, device=like.device)


def _uniform(like: Tensor, most: float, share: float = 1.0) -> Tensor:
    """Return a number up to `most` for about the share `share` of the lines, and 0 for the others."""
    chance = torch.rand(len(like), 1, 1, 1, device=like.device)
    return most * (1 - chance / share).clamp(min=0)


def _clouds(like: Tensor, height: int, width: int, grain: float) -> Tensor:
    """Return smooth noise of about unit strength for each line, whose features are `grain` pixels across."""
    coarse = torch.randn(len(like), 1, int(height / grain) + 2, int(width / grain) + 2, device=like.device)
    return functional.interpolate(coarse, (height, width), mode="bilinear", align_corners=True)


def _reshape_letters(ink: Tensor, strengths: Tensor, widening: float) -> Tensor:
    """Return the lines with other proportions, another slant and uneven letters. None is widened by more."""
    _, _, height, old_width = ink.shape
    width = math.ceil(old_width * widening / WIDTH_STEP) * WIDTH_STEP
    # Some stretches of a line become wider and others narrower, while the whole keeps its length.
    pace = torch.exp(0.22 * strengths * _clouds(ink, 1, width, 0.4 * height))
    pace = pace / pace.mean(3, keepdim=True) * torch.exp(_uniform(ink, 0.2) * strengths) / widening
    rows = torch.arange(height, device=ink.device)[:, None] + 0.5 - height / 2
    slant = _normal(ink, 0.12) + 0.07 * _clouds(ink, 1, width, 0.6 * height)
    xs = pace.cumsum(3) - pace / 2 + rows * slant * strengths
    # Ascenders and descenders grow or shrink separately, and the size and the baseline waver along the line.
    growth = torch.where(rows < 0, _normal(ink, 0.11), _normal(ink, 0.11)) + _normal(ink, 0.05)
    growth = growth + 0.07 * _clouds(ink, 1, width, 0.6 * height)
    lift = _normal(ink, 0.02) + 0.025 * _clouds(ink, 1, width, 0.7 * height)
    ys = rows * torch.exp(growth * strengths) + height * (0.5 + lift * strengths)
    for grain, reach in ((0.3, 0.02), (0.12, 0.008)):
        xs = xs + reach * height * strengths * _clouds(ink, height, width, grain * height)
        ys = ys + reach * height * strengths * _clouds(ink, height, width, grain * height)
    grid = torch.stack([xs[:, 0] * (2 / old_width) - 1, ys[:, 0] * (2 / height) - 1], 3)
    return functional.grid_sample(ink, grid, "bicubic", align_corners=False).clamp(0, 1)


def _change_pen(ink: Tensor, strengths: Tensor) -> Tensor:
    """Return the lines with strokes that swell and thin, differently across and down, as a broad nib's do."""
    _, _, height, width = ink.shape
    pressure = 0.2 * _clouds(ink, height, width, 0.25 * height)
    for kernel, padding in (((1, 3), (0, 1)), ((3, 1), (1, 0))):
        change = (_normal(ink, 0.3) + pressure) * strengths
        thicker = functional.max_pool2d(ink, kernel, 1, padding)
        thinner = -functional.max_pool2d(-ink, kernel, 1, padding)
        # Thinning is kept slight, because it takes the whole of a hairline away.
        ink = torch.where(
            change > 0, ink.lerp(thicker, change.clamp(0, 0.9)), ink.lerp(thinner, change.neg().clamp(0, 0.4))
        )
    return ink


def _add_other_ink(ink: Tensor, strengths: Tensor) -> Tensor:
    """Return the lines with the tips of neighbouring lines, and with writing that shows through the page."""
    _, _, height, _ = ink.shape
    overlap = round(0.27 * height)
    above = functional.pad(ink.roll(1, 0)[:, :, -overlap:], (0, 0, 0, height - overlap))
    below = functional.pad(ink.roll(2, 0)[:, :, :overlap], (0, 0, height - overlap, 0))
    is_crowded = _uniform(ink, 1, 0.3) * strengths > 0.2
    ink = torch.maximum(ink, torch.maximum(above, below) * is_crowded)
    verso = functional.avg_pool2d(ink.roll(3, 0).flip(3), 3, 1, 1)
    # Darker show-through would look like words in faded red ink, which must be read.
    return torch.maximum(ink, verso * (_uniform(ink, 0.3, 0.2) * strengths).clamp(max=0.25))


def _wear(ink: Tensor, strengths: Tensor) -> Tensor:
    """Return the lines flaked, faded, blurred or sharpened, and with grain."""
    _, _, height, width = ink.shape
    flakes = (2 * _clouds(ink, height, width, 0.12 * height) - 1.6).clamp(0, 1)
    ink = ink * (1 - flakes * (_uniform(ink, 1.5, 0.5) * strengths).clamp(max=1))
    ink = ink * (1 + _uniform(ink, 0.25) * strengths * _clouds(ink, height, width, 0.5 * height)).clamp(min=0.3)
    blur = (_uniform(ink, 0.9, 0.3) - _uniform(ink, 0.9, 0.3)) * strengths
    ink = ink.lerp(functional.avg_pool2d(ink, 3, 1, 1), blur.clamp(max=1))
    ink = ink + _uniform(ink, 0.08, 0.3) * strengths * _clouds(ink, height, width, 0.04 * height)
    return ink.clamp(0, 1) ** torch.exp(_normal(ink, 0.2) * strengths)


def restyled(ink: Tensor, strength: float) -> Tensor:
    """Return a random variation of a batch of the shape (lines, 1, rows, columns), with values from 0 to 1.

    Each line is changed by its own amount, from hardly at all to twice `strength`. The width of the batch changes too.
    """
    strengths = _uniform(ink, 2 * strength)
    widening = math.exp(strength * (0.35 * torch.rand(1).item() - 0.03))
    ink = _add_other_ink(ink, strengths)
    ink = _reshape_letters(ink, strengths, widening)
    ink = _change_pen(ink, strengths)
    return _wear(ink, strengths)
