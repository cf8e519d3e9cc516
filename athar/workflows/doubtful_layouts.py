"""This module finds the pages whose layout is doubtful, and records that a scholar has found one right.

Doubts are worked out when they are asked for, and are never stored.
"""

import hashlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass

from athar.domain import Page, PageRecord
from athar.errors import UserError
from athar.evidence.layout_doubts.doubt_types import Doubt, Reason
from athar.evidence.layout_doubts.judge_page import judge_page
from athar.store import records
from athar.workflows.project import Project
from athar.workflows.report import Report
from recognizer.messages import Message

__all__ = ["Doubt", "LayoutCheck", "Reason", "check_layout", "confirm_layout", "doubtful_pages"]


@dataclass(frozen=True)
class LayoutCheck:
    """This is what was found about the layout of one page."""

    page: Page
    doubts: tuple[Doubt, ...]
    is_confirmed: bool
    """This is true if a person has said that the present layout is right."""
    fingerprint: str
    """This changes whenever anything changes that the doubts were worked out from."""

    @property
    def is_flagged(self) -> bool:
        """Say whether the page has doubts that no one has answered."""
        return bool(self.doubts) and not self.is_confirmed

    @property
    def reasons(self) -> Message:
        """Return a sentence for each doubt."""
        return Message.joined(doubt.reason.message for doubt in self.doubts)


def _digest(*facts: object) -> str:
    return hashlib.sha256(repr(facts).encode()).hexdigest()


def _layout_digest(record: PageRecord) -> str:
    """Return a digest of the page's turn and of its lines' outlines, regions and order. Their text is left out."""
    lines = [(each.line.polygon, each.line.baseline, each.line.region.value) for each in record.lines]
    return _digest(record.page.turns, lines)


def _setting(page: Page) -> str:
    """Return the name of the setting that holds the digest of the layout that was confirmed."""
    return f"confirmed layout {page.id}"


def check_layout(project: Project, page: Page, earlier: LayoutCheck | None = None) -> LayoutCheck:
    """Judge the layout of one page as it now is. Nothing is written.

    A page that is set aside, or whose lines have not been looked for yet, has no doubts. If the image is missing or
    damaged, only the lines are judged.

    Args:
        project: The page's project.
        page: The page to judge.
        earlier: An earlier result for this page. Its doubts are used again if the page has not changed since.
    """
    with project.database.reading() as connection:
        stored = records.stored_pages(connection, page.id)[0]
        record = PageRecord(stored.page, records.page_lines(connection, page.id))
        confirmed = records.setting(connection, _setting(page))
    layout = _layout_digest(record)
    is_due = (stored.searched or bool(record.lines)) and not stored.page.aside
    angles = [each.reading.track.angle for each in record.lines if each.reading]
    fingerprint = _digest(layout, stored.image_file, is_due, angles)
    doubts: tuple[Doubt, ...] = ()
    if earlier and earlier.fingerprint == fingerprint:
        doubts = earlier.doubts
    elif is_due:
        grey = None
        with suppress(UserError, OSError):
            grey = project.image(stored.page)
        doubts = judge_page(grey, record.lines)
    return LayoutCheck(stored.page, doubts, confirmed == layout, fingerprint)


def doubtful_pages(
    project: Project, report: Report | None = None, pages: Iterable[Page] | None = None
) -> Iterator[LayoutCheck]:
    """Yield the result for each flagged page, among these pages or else among all.

    Example:
        >>> [check.page.name for check in doubtful_pages(project)]
        []
    """
    report = report or Report()
    chosen = project.pages() if pages is None else list(pages)
    for number, page in enumerate(chosen):
        report.progress(number, len(chosen), Message("Checking the layout"))
        check = check_layout(project, page)
        if check.is_flagged:
            yield check


def confirm_layout(project: Project, seen: PageRecord, *, is_right: bool = True) -> None:
    """Record that a page's layout is right, or take that back. It holds for as long as the lines are as in `seen`.

    Example:
        >>> confirm_layout(project, project.record("1r"))
        >>> check_layout(project, project.page("1r")).is_confirmed
        True
    """
    project.put_setting(_setting(seen.page), _layout_digest(seen) if is_right else "")
