"""How much of an export a person has reviewed. Every export says so."""

from collections import Counter
from collections.abc import Iterable

from athar.domain import PageRecord, Status


def statuses(pages: Iterable[PageRecord]) -> Counter[Status]:
    return Counter(record.status for page in pages for record in page.lines)


def summary(counts: Counter[Status]) -> str:
    order = (Status.APPROVED, Status.DOUBTFUL, Status.ILLEGIBLE, Status.UNREVIEWED)
    total, (approved, doubtful, illegible, unreviewed) = counts.total(), (counts[status] for status in order)
    return (
        f"{total} line{'s' * (total != 1)}: {approved} approved, {doubtful} doubtful, {illegible} illegible,"
        f" {unreviewed} unreviewed."
    )
