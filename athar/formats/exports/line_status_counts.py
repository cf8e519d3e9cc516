"""This module says how much of an export a person has reviewed."""

from collections import Counter
from collections.abc import Iterable

from athar.domain import PageRecord, Status
from recognizer.messages import Message


def statuses(pages: Iterable[PageRecord]) -> Counter[Status]:
    """Count the lines of these pages by their status."""
    return Counter(record.status for page in pages for record in page.lines)


def summary(counts: Counter[Status]) -> Message:
    """Return one sentence with the counts.

    Exports hold it in English, and `known_texts.any_format` recognises Athar's plain text by it, so keep its wording.
    """
    total = counts.total()
    lines = Message("1 line") if total == 1 else Message("{0} lines", total)
    return Message(
        "{0}: {1} approved, {2} doubtful, {3} illegible, {4} unreviewed.",
        lines,
        counts[Status.APPROVED],
        counts[Status.DOUBTFUL],
        counts[Status.ILLEGIBLE],
        counts[Status.UNREVIEWED],
    )
