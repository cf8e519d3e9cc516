"""This module defines the line finder's U-Nets once for both torch and ONNX Runtime, and the line network's outputs."""

from dataclasses import dataclass
from typing import Protocol, TypeVar

import cv2
import numpy as np

from recognizer.array_types import Floats, Pixels

Value = TypeVar("Value")

CELL = 4
"""The network gives its outputs for each square of this many pixels."""
MULTIPLE = 32
"""The sides of the network's input must be multiples of this."""

CORES = slice(0, 4)
"""These outputs give, for each quarter of a cell, the log-odds that it lies in a line's core, or central strip."""
THICKNESS = slice(4, 5)
"""This output is the logarithm of the line's thickness divided by `USUAL_THICKNESS`."""
AXIS = slice(5, 7)
"""These outputs are the cosine and sine of twice the line's angle, which are the same whichever way up it stands."""
WAY = slice(7, 9)
"""These outputs are the cosine and sine of the line's angle itself, which tell which way up it stands."""
USUAL_THICKNESS = 28.0

CORE_SHARE = 0.36
"""A core has this share of its line's thickness, so that the cores of crowded lines do not touch."""
CORE_INSET = 0.3
"""A core stops this share of the thickness short of each end of its line."""


@dataclass(frozen=True)
class Design:
    """A design gives the sizes of a U-Net."""

    inputs: int
    levels: tuple[tuple[int, int], ...]
    """Each level halves the image, and has this number of channels and this number of residual convolutions."""
    last_level: int
    """The way back up stops at this level, counted from 0."""
    outputs: int
    first_kernel: int = 3


LINE_NETWORK = Design(1, ((16, 0), (32, 1), (48, 2), (64, 2), (96, 2)), last_level=1, outputs=9, first_kernel=5)


class Layers(Protocol[Value]):
    """The network is made of these operations. `channels` always holds the numbers of inputs and of outputs."""

    def convolve(
        self, name: str, x: Value, channels: tuple[int, int], kernel: int, stride: int, is_rectified: bool
    ) -> Value:
        """Apply a convolution and its batch normalisation, and a ReLU if it `is_rectified`."""

    def add_and_rectify(self, name: str, x: Value, y: Value) -> Value:
        """Add two tensors, and apply a ReLU."""

    def enlarge(self, x: Value) -> Value:
        """Double the height and the width, by linear interpolation."""

    def output(self, x: Value, channels: tuple[int, int]) -> Value:
        """Apply the last convolution, which has no normalisation."""


def wire(design: Design, layers: Layers[Value], x: Value) -> Value:
    """Pass the input `x` through the whole network, using the operations of `layers`, and return the output."""

    def residual(name: str, x: Value, channels: int) -> Value:
        change = layers.convolve(name, x, (channels, channels), 3, 1, is_rectified=False)
        return layers.add_and_rectify(f"{name}_sum", x, change)

    skips = []
    input_channels = design.inputs
    for level, (channels, repeats) in enumerate(design.levels):
        kernel = design.first_kernel if level == 0 else 3
        x = layers.convolve(f"down{level}", x, (input_channels, channels), kernel, 2, is_rectified=True)
        for repeat in range(repeats):
            x = residual(f"level{level}_{repeat}", x, channels)
        skips.append(x)
        input_channels = channels
    for level in range(len(design.levels) - 2, design.last_level - 1, -1):
        channels, _ = design.levels[level]
        x = layers.convolve(f"up{level}", x, (input_channels, channels), 1, 1, is_rectified=False)
        x = layers.add_and_rectify(f"up{level}_sum", skips[level], layers.enlarge(x))
        x = residual(f"merge{level}", x, channels)
        input_channels = channels
    return layers.output(x, (input_channels, design.outputs))


def prepare(grey: Pixels) -> Floats:
    """Return how much darker each pixel is than its surroundings, so that brown papyrus and white paper look alike."""
    surroundings = cv2.boxFilter(grey, cv2.CV_32F, (65, 65))
    difference = cv2.subtract(surroundings, grey, dtype=cv2.CV_32F)
    darkness = cv2.divide(difference, surroundings + 24, scale=4)
    return np.asarray(np.clip(darkness, -3, 3, out=darkness))
