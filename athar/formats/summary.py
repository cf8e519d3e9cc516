"""How much of an export a person has reviewed. Every export says so."""

from collections import Counter
from collections.abc import Iterable

from athar.domain import PageRecord, Status


def statuses(pages: Iterable[PageRecord]) -> Counter[Status]:
    return Counter(record.status for page in pages for record in page.lines)


def summary(counts: Counter[Status]) -> str:
    order = (Status.APPROVED, Status.DOUBTFUL, Status.ILLEGIBLE, Status.UNREVIEWED)
    total = counts.total()
    return f"{total} line{'' if total == 1 else 's'}: {', '.join(f'{counts[s]} {s}' for s in order)}."
