"""The Oracle@K curve beside the real decoders, as SVG."""

import math
from collections.abc import Mapping

from lxml import etree

from athar.formats.xml import add, serialise

_LEFT, _RIGHT, _TOP, _BOTTOM = 60, 480, 40, 360
_COLOURS = ("#655f55", "#a3520a", "#7a4fa3", "#a52a2a", "#256b35")


def write(oracle: Mapping[int, float], decoders: Mapping[str, float]) -> bytes:
    rates = [*oracle.values(), *decoders.values()]
    low, high = math.floor(min(rates)), math.floor(max(rates)) + 1

    def x(k: int) -> float:
        return round(_LEFT + (_RIGHT - _LEFT) * (k - 1) / (len(oracle) - 1), 1)

    def y(rate: float) -> float:
        return round(_BOTTOM - (_BOTTOM - _TOP) * (rate - low) / (high - low), 1)

    namespace = "http://www.w3.org/2000/svg"
    svg = etree.Element(
        f"{{{namespace}}}svg", nsmap={None: namespace}, width="680", height="410", style="font: 13px sans-serif"
    )
    add(svg, "rect", width="100%", height="100%", fill="white")
    add(svg, "text", "Character error rate, letters only (%)", x=_LEFT, y=22)
    add(svg, "text", "K, the number of alternatives that the oracle picks from", x=_LEFT, y=400)
    for tick in range(low, high + 1, math.ceil((high - low) / 10)):
        add(svg, "line", x1=_LEFT, x2=_RIGHT, y1=y(tick), y2=y(tick), stroke="#e4e0d6")
        add(svg, "text", str(tick), x=_LEFT - 28, y=y(tick) + 4)
    for k in (1, *range(5, len(oracle) + 1, 5)):
        add(svg, "text", str(k), x=x(k) - 5, y=_BOTTOM + 18)
    add(
        svg,
        "polyline",
        points=" ".join(f"{x(k)},{y(rate)}" for k, rate in oracle.items()),
        fill="none",
        stroke="#1c5d63",
        style="stroke-width: 2.5",
    )
    labels = [(oracle[len(oracle)], f"oracle@{len(oracle)}", "#1c5d63")]
    for (name, rate), colour in zip(decoders.items(), _COLOURS, strict=True):
        add(svg, "line", x1=_LEFT, x2=_RIGHT, y1=y(rate), y2=y(rate), stroke=colour, style="stroke-dasharray: 5 4")
        labels.append((rate, name.replace("_", " "), colour))
    row = 0.0
    for rate, name, colour in sorted(labels, reverse=True):
        row = max(y(rate) + 4, row + 15)
        add(svg, "text", f"{name} {rate:.2f}", x=_RIGHT + 8, y=row, fill=colour)
    return serialise(svg)
