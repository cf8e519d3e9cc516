"""This module writes citations for the window, in its language."""

from PySide6.QtWidgets import QApplication

from athar.domain import Citation
from athar.domain.edition.arabic_citations import citation_in_arabic


def cited(citation: Citation) -> str:
    """Return a citation for a label. The location comes first, since a long title may be cut off."""
    is_arabic = QApplication.isRightToLeft()
    shown = citation_in_arabic(citation) if is_arabic else citation
    work = "، ".join(part for part in (shown.title, shown.author) if part)
    direction_mark = "\u200f" if is_arabic else "\u200e"
    # The isolate keeps an ellipsis at the end of a title whose direction differs from the label's.
    return direction_mark + " · ".join(part for part in (shown.location, f"\u2068{work}\u2069") if part)
