"""This module lays out a line's text in its own direction, with shading that never breaks the joining of letters."""

from collections.abc import Iterable

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QTextCharFormat, QTextLayout, QTextOption
from PySide6.QtWidgets import QLineEdit

from athar.domain.word_correspondence import Span
from athar.gui import theme
from recognizer.direction import Direction


def to_qt(text: str, offset: int) -> int:
    """Convert an offset in code points, as Python counts, to a position in UTF-16 units, as Qt counts."""
    return len(text[:offset].encode("utf-16-le", "surrogatepass")) // 2


def from_qt(text: str, position: int) -> int:
    """Convert a position in UTF-16 units, as Qt counts, to an offset in code points, as Python counts."""
    encoded = text.encode("utf-16-le", "surrogatepass")
    before = encoded[: 2 * position].decode("utf-16-le", "surrogatepass")
    return len(before)


def text_option(direction: Direction) -> QTextOption:
    """Return the options that align, order and wrap text of this direction, whatever the window's direction is."""
    is_rtl = direction is Direction.RTL
    side = Qt.AlignmentFlag.AlignRight if is_rtl else Qt.AlignmentFlag.AlignLeft
    option = QTextOption(side | Qt.AlignmentFlag.AlignAbsolute)
    option.setTextDirection(Qt.LayoutDirection.RightToLeft if is_rtl else Qt.LayoutDirection.LeftToRight)
    option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
    return option


def format_range(text: str, span: Span, text_format: QTextCharFormat) -> QTextLayout.FormatRange:
    """Return a format for a span of the text, in the form that a `QTextLayout` takes."""
    start, end = span
    formatted = QTextLayout.FormatRange()
    formatted.start = to_qt(text, start)
    formatted.length = to_qt(text[start:], end - start)
    formatted.format = text_format
    return formatted


def _shaded_ranges(text: str, spans: Iterable[Span]) -> list[QTextLayout.FormatRange]:
    shading = QTextCharFormat()
    shading.setBackground(QColor(theme.colours().changed))
    shading.setUnderlineStyle(QTextCharFormat.UnderlineStyle.DotLine)
    return [format_range(text, span, shading) for span in spans]


def lay_out(text: str, direction: Direction, pixels: int, width: float, changed: Iterable[Span] = ()) -> QTextLayout:
    """Return the text wrapped to this width and ready to draw, with the `changed` spans shaded and underlined."""
    layout = QTextLayout(text, theme.arabic(pixels))
    layout.setTextOption(text_option(direction))
    layout.setFormats(_shaded_ranges(text, changed))
    layout.beginLayout()
    top = 0.0
    row = layout.createLine()
    while row.isValid():
        row.setLineWidth(width)
        row.setPosition(QPointF(0, top))
        top += row.height()
        row = layout.createLine()
    layout.endLayout()
    return layout


def arabic_field(text: str = "") -> QLineEdit:
    """Return a field for one line of Arabic, which is aligned to the right in either language of the window."""
    field = QLineEdit(text)
    field.setFont(theme.arabic(20, scaled=False))
    field.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignAbsolute)
    return field


def excerpt(text: str, span: Span, reach: int = 30) -> tuple[str, Span]:
    """Return the span with about `reach` characters on each side, in whole words, and the span's place in that."""
    span_start, span_end = span
    start = text.rfind(" ", 0, max(span_start - reach, 0)) + 1
    end = text.find(" ", span_end + reach)
    if end < 0:
        end = len(text)
    span_in_excerpt = (span_start - start, min(span_end, len(text)) - start)
    return text[start:end], span_in_excerpt
