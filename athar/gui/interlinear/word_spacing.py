"""This module widens the spaces of a line's text so that each word stands under its own ink."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from PySide6.QtGui import QFont, QFontMetricsF, QTextCharFormat, QTextLayout

from athar.domain.word_correspondence import Span, word_spans
from athar.gui.interlinear.ink_strips import MARGIN
from athar.gui.widgets.text_direction_and_highlights import format_range

# A word that is narrower than its ink moves towards the middle of it, by at most this share of the font's size.
_MOST_CENTRING = 0.7


@dataclass(frozen=True)
class Spacing:
    """This is how a text is set under a strip of ink. Its distances are from the edge at which reading starts."""

    indent: float
    end: float
    formats: list[QTextLayout.FormatRange]
    """These widen the spaces."""


@lru_cache(4096)
def _width(text: str, font: QFont) -> float:
    return QFontMetricsF(font).horizontalAdvance(text)


def nearest_in_order(wanted: Sequence[float]) -> list[float]:
    """Return the numbers that are closest to the wanted ones and never fall. Neighbours in conflict share the error."""
    sums: list[float] = []
    counts: list[int] = []
    for value in wanted:
        sums.append(value)
        counts.append(1)
        while len(sums) > 1 and sums[-2] / counts[-2] > sums[-1] / counts[-1]:
            last_sum = sums.pop()
            last_count = counts.pop()
            sums[-1] += last_sum
            counts[-1] += last_count
    return [total / count for total, count in zip(sums, counts, strict=True) for _ in range(count)]


def spacing(text: str, extents: Sequence[Span], font: QFont, length: int) -> Spacing:
    """Return the spacing that brings each word as near to its extent of ink as its neighbours allow.

    The text stays within `length` if it can. Without extents, it is set as usual.
    """
    if not extents:
        return Spacing(MARGIN, MARGIN + _width(text, font), [])
    spans = word_spans(text)
    space = _width(" ", font)
    # Each word's shift is how much further on it stands than it would with ordinary spaces.
    wanted_shifts = []
    natural_place = 0.0
    previous_end = 0
    for (start, end), (ink_start, ink_end) in zip(spans, extents, strict=True):
        natural_place += space * (start - previous_end)
        width = _width(text[start:end], font)
        centring = min((ink_end - ink_start - width) / 2, _MOST_CENTRING * font.pixelSize())
        wanted_shifts.append(ink_start + centring - natural_place)
        natural_place += width
        previous_end = end
    natural_end = natural_place + space * (len(text) - previous_end)
    most = max(length - MARGIN - natural_end, MARGIN)
    shifts = [min(max(shift, MARGIN), most) for shift in nearest_in_order(wanted_shifts)]
    formats = []
    for (start, _), before, own in zip(spans[1:], shifts, shifts[1:], strict=False):
        wider = QTextCharFormat()
        wider.setFontLetterSpacingType(QFont.SpacingType.AbsoluteSpacing)
        wider.setFontLetterSpacing(own - before)
        formats.append(format_range(text, (start - 1, start), wider))
    return Spacing(shifts[0], natural_end + shifts[-1], formats)
