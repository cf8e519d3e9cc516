"""The line-finding network, a small U-Net. It is wired here once, for torch and for ONNX Runtime alike."""

from typing import Protocol, TypeVar

import cv2
import numpy as np

from recognizer.array_types import Floats, Pixels

Value = TypeVar("Value")

CELL = 4
"""The network gives its outputs for each square of this many pixels."""
MULTIPLE = 32
"""The sides of its input are multiples of this."""

CORES, THICKNESS, AXIS, WAY = slice(0, 4), slice(4, 5), slice(5, 7), slice(7, 9)
"""The outputs: for each quarter of the cell, the log-odds that it lies in a line's core; the log of the line's
thickness over `USUAL_THICKNESS`; the cosine and sine of twice its angle; and those of the angle itself."""
OUTPUTS = 9
USUAL_THICKNESS = 28.0

CORE_SHARE = 0.36
"""A core is this share of its line's thickness, so that those of crowded lines do not touch."""
CORE_INSET = 0.3
"""It stops this share of the thickness short of each end."""

# Channels and further convolutions, after each halving of the image.
_LEVELS = ((16, 0), (32, 1), (48, 2), (64, 2), (96, 2))


class Layers(Protocol[Value]):
    def convolve(self, name: str, x: Value, channels: tuple[int, int], kernel: int, stride: int) -> Value:
        """A convolution and its batch normalisation."""

    def add(self, x: Value, y: Value) -> Value: ...

    def rectify(self, x: Value) -> Value: ...

    def enlarge(self, x: Value) -> Value:
        """Twice as high and as wide, by linear interpolation."""

    def output(self, x: Value, channels: tuple[int, int]) -> Value: ...


def wire(layers: Layers[Value], x: Value) -> Value:
    def residual(name: str, x: Value, channels: int) -> Value:
        return layers.rectify(layers.add(x, layers.convolve(name, x, (channels, channels), 3, 1)))

    skips, before = [], 1
    for level, (channels, repeats) in enumerate(_LEVELS):
        x = layers.rectify(layers.convolve(f"down{level}", x, (before, channels), 3 if level else 5, 2))
        for repeat in range(repeats):
            x = residual(f"level{level}_{repeat}", x, channels)
        skips.append(x)
        before = channels
    for level in range(len(_LEVELS) - 2, 0, -1):
        channels = _LEVELS[level][0]
        x = layers.add(skips[level], layers.enlarge(layers.convolve(f"up{level}", x, (before, channels), 1, 1)))
        x = residual(f"merge{level}", layers.rectify(x), channels)
        before = channels
    return layers.output(x, (before, OUTPUTS))


def prepare(grey: Pixels) -> Floats:
    """Darkness against the surroundings, so that brown papyrus and white paper look alike."""
    page = grey.astype(np.float32)
    around = cv2.blur(page, (65, 65))
    return np.asarray(np.clip((around - page) / (around + 24) * 4, -3, 3))
