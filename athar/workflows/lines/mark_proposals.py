"""This module gathers the marks that are proposed on a page: those for red ink and those for verse."""

from collections.abc import Hashable, Sequence

from athar.domain import LineRecord, Page
from athar.domain.markup import Mark
from athar.workflows.lines.red_ink_proposals import PageRedInk
from athar.workflows.lines.verse_proposals import PageVerses
from athar.workflows.project import Project


def basis_of(lines: Sequence[LineRecord]) -> Hashable:
    """Return what a page's proposals rest on, which is its read lines with their order, regions and readings."""
    return tuple(
        (record.line.id, record.line.region, record.reading.track.angle, record.reading.visual)
        for record in lines
        if record.reading
    )


class PageMarkProposals:
    """This object proposes marks for one page. Making it reads the page's image, and using it is quick."""

    def __init__(self, project: Project, page: Page) -> None:
        self.basis = basis_of(project.record(page).lines)
        """The page has to be measured again once `basis_of` its lines is no longer this."""
        self._red_ink = PageRedInk(project, page)
        self._verses = PageVerses(project, page)

    def marks(self, record: LineRecord, text: str) -> list[Mark]:
        """Return the marks for a wording of a line that no one has made or dismissed yet."""
        return [*self._verses.marks(record, text), *self._red_ink.marks(record, text)]
