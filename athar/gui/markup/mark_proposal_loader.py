"""This module looks for red ink and verse on the current page and the next one, in the background."""

from collections.abc import Hashable
from functools import partial

from PySide6.QtCore import QObject, Signal

from athar.domain import LineRecord, Page
from athar.domain.markup import Mark
from athar.errors import UserError
from athar.gui.jobs.background_threads import Job, Lane
from athar.gui.project.project_state import ProjectState
from athar.workflows.lines.mark_proposals import PageMarkProposals, basis_of
from athar.workflows.project import Project
from athar.workflows.report import Report


def _measure(project: Project, page: Page, report: Report) -> PageMarkProposals | None:
    """Return the page's proposals, or None if its image cannot be read. The page view says why."""
    try:
        return PageMarkProposals(project, page)
    except (UserError, OSError):
        return None


class MarkProposalLoader(QObject):
    """This object proposes marks for the lines of the current page, once that page has been measured."""

    arrived = Signal()
    """The current page has been measured."""

    def __init__(self, project_state: ProjectState, parent: QObject) -> None:
        super().__init__(parent)
        self._project_state = project_state
        self._background = project_state.jobs.background
        self._measured: dict[str, PageMarkProposals | None] = {}
        self._jobs: dict[str, Job[PageMarkProposals | None]] = {}
        self._asked_for: Hashable = None
        """This state of the lines has had its measurements asked for, so that it does not ask twice."""
        project_state.page_changed.connect(self._follow_page)
        project_state.line_changed.connect(self._measure_again_if_outdated)
        self._follow_page()

    @property
    def _proposals(self) -> PageMarkProposals | None:
        page = self._project_state.page
        return self._measured.get(page.id) if page else None

    @property
    def is_busy(self) -> bool:
        """Say whether the current page is still being measured."""
        page = self._project_state.page
        return page is not None and page.id in self._jobs

    def marks(self, record: LineRecord, text: str) -> list[Mark]:
        """Return the marks for a line of the current page that no one has made or dismissed."""
        proposals = self._proposals
        return proposals.marks(record, text) if proposals else []

    def _follow_page(self) -> None:
        """Measure the current page and the next, and forget all others."""
        index = self._project_state.page_index
        wanted = {page.id: page for page in self._project_state.pages[index : index + 2]}
        self._measured = {page_id: found for page_id, found in self._measured.items() if page_id in wanted}
        self._asked_for = None
        for page_id, job in list(self._jobs.items()):
            if page_id not in wanted and not self._background.is_running(job):
                self._background.cancel(job)
        for page in wanted.values():
            if page.id not in self._measured and page.id not in self._jobs and page.id in self._project_state.tallies:
                self._start(page)

    def _measure_again_if_outdated(self) -> None:
        page = self._project_state.page
        proposals = self._proposals
        if page is None or proposals is None or self.is_busy:
            return
        basis = basis_of(self._project_state.lines)
        if basis not in (proposals.basis, self._asked_for):
            self._asked_for = basis
            self._start(page)

    def _start(self, page: Page) -> None:
        work = partial(_measure, self._project_state.project, page)
        done = partial(self._keep, page.id)
        stopped = partial(self._jobs.pop, page.id)
        job = Job(Lane.MARK_PROPOSALS, self, work, done, stopped, expendable=True, quiet=True)
        self._jobs[page.id] = self._background.start_after_drawing(job)

    def _keep(self, page_id: str, proposals: PageMarkProposals | None) -> None:
        del self._jobs[page_id]
        self._measured[page_id] = proposals
        page = self._project_state.page
        if page and page.id == page_id:
            self._measure_again_if_outdated()
            self.arrived.emit()
