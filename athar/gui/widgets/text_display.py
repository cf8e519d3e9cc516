"""Setting a line's text: in its own direction, and with marks that never break the joining of letters."""

from collections.abc import Iterable

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QTextCharFormat, QTextLayout, QTextOption
from PySide6.QtWidgets import QLineEdit

from athar.domain import Citation
from athar.domain.text_spans import Span
from athar.gui import theme
from recognizer.direction import Direction


def to_qt(text: str, offset: int) -> int:
    """Qt counts UTF-16 units where Python counts characters."""
    return len(text[:offset].encode("utf-16-le", "surrogatepass")) // 2


def from_qt(text: str, position: int) -> int:
    return len(text.encode("utf-16-le", "surrogatepass")[: 2 * position].decode("utf-16-le", "surrogatepass"))


def text_option(direction: Direction) -> QTextOption:
    rtl = direction is Direction.RTL
    option = QTextOption(
        (Qt.AlignmentFlag.AlignRight if rtl else Qt.AlignmentFlag.AlignLeft) | Qt.AlignmentFlag.AlignAbsolute
    )
    option.setTextDirection(Qt.LayoutDirection.RightToLeft if rtl else Qt.LayoutDirection.LeftToRight)
    option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
    return option


def lay_out(text: str, direction: Direction, pixels: int, width: float, changed: Iterable[Span] = ()) -> QTextLayout:
    """With the `changed` words shaded and underlined."""
    layout = QTextLayout(text, theme.arabic(pixels))
    layout.setTextOption(text_option(direction))
    mark = QTextCharFormat()
    mark.setBackground(QColor(theme.colours().changed))
    mark.setUnderlineStyle(QTextCharFormat.UnderlineStyle.DotLine)
    ranges = []
    for start, end in changed:
        ranges.append(QTextLayout.FormatRange())
        ranges[-1].start, ranges[-1].length = to_qt(text, start), to_qt(text[start:], end - start)
        ranges[-1].format = mark
    layout.setFormats(ranges)
    layout.beginLayout()
    top = 0.0
    while (row := layout.createLine()).isValid():
        row.setLineWidth(width)
        row.setPosition(QPointF(0, top))
        top += row.height()
    layout.endLayout()
    return layout


def arabic_field(text: str = "") -> QLineEdit:
    field = QLineEdit(text)
    field.setFont(theme.arabic(20, scaled=False))
    field.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignAbsolute)
    return field


def excerpt(text: str, span: Span, reach: int = 30) -> tuple[str, Span]:
    """Whole words around a stretch, and where the stretch is among them."""
    start, end = text.rfind(" ", 0, max(span[0] - reach, 0)) + 1, text.find(" ", span[1] + reach)
    return text[start : len(text) if end < 0 else end], (span[0] - start, min(span[1], len(text)) - start)


def cited(citation: Citation) -> str:
    """For a left-to-right label. The place comes first, since a long Arabic name may be cut off."""
    return "\u200e" + " · ".join(
        filter(None, (citation.location, "، ".join(filter(None, (citation.title, citation.author)))))
    )
