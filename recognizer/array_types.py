"""This module names the kinds of NumPy array that pass between modules."""

from typing import Any

from numpy.typing import NDArray

# OpenCV's annotations do not track element types, so neither do these.
Pixels = NDArray[Any]
"""An image is an array of rows by columns, with a third axis if it has colour."""

Floats = NDArray[Any]
"""This type stands for any other array of numbers, including arrays of integers and of booleans."""
