"""This module finds a quantile of a few numbers. NumPy's function spends ten times as long on its many options."""

import numpy as np

from recognizer.array_types import Floats


def quantile(values: Floats, share: float) -> float:
    """Return the number below which this share of the values lies, interpolated as by `numpy.quantile`."""
    ordered = np.sort(values, axis=None)
    position = share * (len(ordered) - 1)
    index = int(position)
    lower = float(ordered[index])
    upper = float(ordered[min(index + 1, len(ordered) - 1)])
    return lower + (upper - lower) * (position - index)
