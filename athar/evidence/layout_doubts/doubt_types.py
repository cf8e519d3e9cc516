"""This module defines the reasons for which a page's layout is doubted."""

from dataclasses import dataclass
from enum import StrEnum

from recognizer.geometry import Points
from recognizer.messages import Message


class Reason(StrEnum):
    """A reason is one kind of sign that a page's layout is wrong."""

    NO_LINES = "no lines"
    UNREAD_INK = "unread ink"
    ODD_ORDER = "odd order"
    OVERLAP = "overlap"
    ODD_ANGLE = "odd angle"
    OVERLONG = "overlong"
    OUTSIDE_BODY = "outside body"

    @property
    def message(self) -> Message:
        """Return the reason as a sentence that the window can translate."""
        return _SENTENCES[self]


_SENTENCES = {
    Reason.NO_LINES: Message("The page seems to have writing, but has no lines."),
    Reason.UNREAD_INK: Message("Some writing is in no line."),
    Reason.ODD_ORDER: Message("The running text jumps back up or across the page."),
    Reason.OVERLAP: Message("Lines of the running text overlap."),
    Reason.ODD_ANGLE: Message("Lines of the running text lie at an odd angle."),
    Reason.OVERLONG: Message("Lines of the running text reach far into the margin."),
    Reason.OUTSIDE_BODY: Message("Lines that look like running text are not in the body."),
}


@dataclass(frozen=True)
class Doubt:
    """A doubt is a reason to look at a page's layout, with the places to look at."""

    reason: Reason
    outlines: tuple[Points, ...] = ()
    """These outline the ink or the lines in question, in the page's pixels."""
