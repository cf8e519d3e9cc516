"""This module plots the Oracle@K curve beside the error rates of the real decoders, as SVG.

Oracle@K is the error rate that would be left if the best of each line's first K alternatives were always picked.
"""

import math
from collections.abc import Mapping
from typing import NamedTuple

from lxml import etree

from athar.formats.xml import add, serialise

_NAMESPACE = "http://www.w3.org/2000/svg"
# These are the edges of the plotting area, in pixels.
_LEFT = 60
_RIGHT = 480
_TOP = 40
_BOTTOM = 360
_LABEL_HEIGHT = 15
_ORACLE_COLOUR = "#1c5d63"
_DECODER_COLOURS = ("#655f55", "#a3520a", "#7a4fa3", "#a52a2a", "#256b35")


class _Label(NamedTuple):
    rate: float
    name: str
    colour: str


def write(oracle: Mapping[int, float], decoders: Mapping[str, float]) -> bytes:
    """Return the plot as an SVG file.

    `oracle` has a rate for each K from 1 upwards, and `decoders` has one for each of five decoders, all in percent.
    """
    rates = [*oracle.values(), *decoders.values()]
    low = math.floor(min(rates))
    high = math.floor(max(rates)) + 1
    largest_k = len(oracle)

    def x(k: int) -> float:
        return round(_LEFT + (_RIGHT - _LEFT) * (k - 1) / (largest_k - 1), 1)

    def y(rate: float) -> float:
        return round(_BOTTOM - (_BOTTOM - _TOP) * (rate - low) / (high - low), 1)

    svg = etree.Element(
        f"{{{_NAMESPACE}}}svg", nsmap={None: _NAMESPACE}, width="680", height="410", style="font: 13px sans-serif"
    )
    add(svg, "rect", width="100%", height="100%", fill="white")
    add(svg, "text", "Character error rate, letters only (%)", x=_LEFT, y=22)
    add(svg, "text", "K, the number of alternatives that the oracle picks from", x=_LEFT, y=400)
    tick_step = math.ceil((high - low) / 10)
    for tick in range(low, high + 1, tick_step):
        add(svg, "line", x1=_LEFT, x2=_RIGHT, y1=y(tick), y2=y(tick), stroke="#e4e0d6")
        add(svg, "text", str(tick), x=_LEFT - 28, y=y(tick) + 4)
    for k in (1, *range(5, largest_k + 1, 5)):
        add(svg, "text", str(k), x=x(k) - 5, y=_BOTTOM + 18)

    curve = " ".join(f"{x(k)},{y(rate)}" for k, rate in oracle.items())
    add(svg, "polyline", points=curve, fill="none", stroke=_ORACLE_COLOUR, style="stroke-width: 2.5")
    labels = [_Label(oracle[largest_k], f"oracle@{largest_k}", _ORACLE_COLOUR)]
    for (name, rate), colour in zip(decoders.items(), _DECODER_COLOURS, strict=True):
        add(svg, "line", x1=_LEFT, x2=_RIGHT, y1=y(rate), y2=y(rate), stroke=colour, style="stroke-dasharray: 5 4")
        labels.append(_Label(rate, name.replace("_", " "), colour))

    # Each label stands beside its line, or lower if it would overlap the label above it.
    label_y = 0.0
    for label in sorted(labels, reverse=True):
        label_y = max(y(label.rate) + 4, label_y + _LABEL_HEIGHT)
        add(svg, "text", f"{label.name} {label.rate:.2f}", x=_RIGHT + 8, y=label_y, fill=label.colour)
    return serialise(svg)
