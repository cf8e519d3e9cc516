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
    plural_ending = "" if total == 1 else "s"
    return Message(
        "{0} line{1}: {2} approved, {3} doubtful, {4} illegible, {5} unreviewed.",
        total,
        plural_ending,
        counts[Status.APPROVED],
        counts[Status.DOUBTFUL],
        counts[Status.ILLEGIBLE],
        counts[Status.UNREVIEWED],
    )
