"""This module looks for red ink on the current page and the next one, in the background."""

from functools import partial

from PySide6.QtCore import QObject, Signal

from athar.domain import LineRecord, Page
from athar.domain.markup import Mark
from athar.errors import UserError
from athar.gui.jobs.background_threads import Job, Lane
from athar.gui.project.project_state import ProjectState
from athar.workflows.lines.red_ink_proposals import PageRedInk
from athar.workflows.project import Project
from athar.workflows.report import Report


def _measure(project: Project, page: Page, report: Report) -> PageRedInk | None:
    """Return the page's red ink, or None if its image cannot be read. The page view says why."""
    try:
        return PageRedInk(project, page)
    except (UserError, OSError):
        return None


class RedInkLoader(QObject):
    """This object proposes red ink for the lines of the current page, once that page has been measured."""

    arrived = Signal()
    """The current page has been measured."""

    def __init__(self, project_state: ProjectState, parent: QObject) -> None:
        super().__init__(parent)
        self._project_state = project_state
        self._background = project_state.jobs.background
        self._measured: dict[str, PageRedInk | None] = {}
        self._jobs: dict[str, Job[PageRedInk | None]] = {}
        self._checked_lines: set[tuple[str, float]] = set()
        """These lines, each at its angle, have been compared with the measurements, so none asks for new ones twice."""
        project_state.page_changed.connect(self._follow_page)
        project_state.line_changed.connect(self._measure_again_if_outdated)
        self._follow_page()

    @property
    def _red_ink(self) -> PageRedInk | None:
        page = self._project_state.page
        return self._measured.get(page.id) if page else None

    @property
    def is_busy(self) -> bool:
        """Say whether the current page is still being measured."""
        page = self._project_state.page
        return page is not None and page.id in self._jobs

    def marks(self, record: LineRecord, text: str) -> list[Mark]:
        """Return new marks for the red words of a line of the current page that no one has marked or dismissed."""
        red_ink = self._red_ink
        return red_ink.marks(record, text) if red_ink else []

    def _follow_page(self) -> None:
        """Measure the current page and the next, and forget all others."""
        index = self._project_state.page_index
        wanted = {page.id: page for page in self._project_state.pages[index : index + 2]}
        self._measured = {page_id: found for page_id, found in self._measured.items() if page_id in wanted}
        self._checked_lines.clear()
        for page_id, job in list(self._jobs.items()):
            if page_id not in wanted and not self._background.is_running(job):
                self._background.cancel(job)
        for page in wanted.values():
            if page.id not in self._measured and page.id not in self._jobs and page.id in self._project_state.tallies:
                self._start(page)

    def _measure_again_if_outdated(self) -> None:
        page = self._project_state.page
        red_ink = self._red_ink
        if page is None or red_ink is None or self.is_busy:
            return
        outdated = [record for record in self._project_state.lines if red_ink.is_outdated_for(record)]
        lines = {(record.line.id, record.angles[0]) for record in outdated}
        if not lines <= self._checked_lines:
            self._checked_lines |= lines
            self._start(page)

    def _start(self, page: Page) -> None:
        work = partial(_measure, self._project_state.project, page)
        done = partial(self._keep, page.id)
        stopped = partial(self._jobs.pop, page.id)
        job = Job(Lane.RED_INK, self, work, done, stopped, expendable=True, quiet=True)
        self._jobs[page.id] = self._background.start_after_drawing(job)

    def _keep(self, page_id: str, red_ink: PageRedInk | None) -> None:
        del self._jobs[page_id]
        self._measured[page_id] = red_ink
        page = self._project_state.page
        if page and page.id == page_id:
            self._measure_again_if_outdated()
            self.arrived.emit()
