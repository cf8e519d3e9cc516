"""This module gathers what the stored order of a project's pages says about the columns of its other pages."""

from athar.domain import Page, Region, Status
from athar.store import records
from athar.store.database import Connection
from athar.workflows.project import Project
from recognizer.columns.habits import Habits, OrderedPage, habits_of
from recognizer.geometry import area

# At most this many pages are looked at of those that the scholar has changed, and as many of the others.
_MOST_PAGES = 12


def _spread(pages: list[Page]) -> list[Page]:
    """Return a few of the pages, from all parts of the list."""
    count = min(len(pages), _MOST_PAGES)
    return [pages[number * len(pages) // count] for number in range(count)]


def _ordered_page(connection: Connection, page: Page, *, is_edited: bool) -> OrderedPage | None:
    """Return a page's running text. A page whose lines the scholar has all reviewed counts as corrected too."""
    lines = records.page_lines(connection, page.id)
    body = [record for record in lines if record.line.region is Region.BODY and record.line.polygon]
    if not body:
        return None
    largest = max(body, key=lambda record: area(record.line.polygon))
    is_reviewed = all(record.status is not Status.UNREVIEWED for record in body)
    outlines = [record.line.polygon for record in body]
    return OrderedPage(outlines, largest.angles[0], (page.width, page.height), is_edited or is_reviewed)


def column_habits(project: Project) -> Habits:
    """Return whether the project's pages, as they are stored now, are read down their columns or across them."""
    with project.database.reading() as connection:
        with_lines = records.tallies(connection)
        edited_ids = {page_id for page_id in with_lines if records.is_edited(connection, page_id)}
        stored = [each.page for each in records.stored_pages(connection)]
        pages = [page for page in stored if page.id in with_lines and not page.aside]
        sample = _spread([page for page in pages if page.id in edited_ids])
        sample += _spread([page for page in pages if page.id not in edited_ids])
        ordered = [_ordered_page(connection, page, is_edited=page.id in edited_ids) for page in sample]
    return habits_of(filter(None, ordered))
