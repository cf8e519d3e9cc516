"""This module gathers the doubts about one page's layout."""

from collections.abc import Sequence

from athar.domain import LineRecord
from athar.evidence.layout_doubts.doubt_types import Doubt, Reason
from athar.evidence.layout_doubts.odd_lines import doubts_about_lines
from athar.evidence.layout_doubts.unread_ink import unread_ink
from recognizer.array_types import Pixels
from recognizer.layout.detect_writing import has_writing
from recognizer.negative_images import positive


def judge_page(grey: Pixels | None, lines: Sequence[LineRecord]) -> tuple[Doubt, ...]:
    """Return the doubts about a page whose lines have been looked for, drawn or imported.

    Args:
        grey: The page's image. Without one, only the lines themselves are judged.
        lines: The page's lines in reading order.
    """
    if not lines:
        is_missed = grey is not None and has_writing(grey)
        return (Doubt(Reason.NO_LINES),) if is_missed else ()
    outlined = [record for record in lines if len(record.line.polygon) > 2]
    doubts = doubts_about_lines(outlined)
    # A line that came without an outline may stand for any ink.
    if grey is not None and len(outlined) == len(lines):
        patches = unread_ink(positive(grey), [record.line.polygon for record in lines])
        if patches:
            doubts.insert(0, Doubt(Reason.UNREAD_INK, patches))
    return tuple(doubts)
