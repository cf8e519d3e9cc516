"""This module checks the layout of the pages that are in view, in the background and only while no key is pressed."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal

from athar.domain import Page
from athar.gui.jobs.background_threads import Job, Lane
from athar.gui.project.project_state import ProjectState
from athar.gui.translation import translated
from athar.workflows.doubtful_layouts import LayoutCheck, check_layout, confirm_layout
from athar.workflows.report import Report
from recognizer.messages import Message

# Checking begins once the scholar has paused for this long, which is more than the gap between two keys.
_PAUSE_MILLISECONDS = 1000


def reasons_of(check: LayoutCheck) -> list[str]:
    """Return a translated sentence for each doubt."""
    return [translated(doubt.reason.message) for doubt in check.doubts]


class LayoutChecker(QObject):
    """This object keeps the results in memory. It checks a page only when it is shown, listed in view or searched."""

    changed = Signal(str)
    """This gives the id of a page whose result has changed."""

    def __init__(self, project_state: ProjectState, in_view: Callable[[], list[Page]], parent: QObject) -> None:
        super().__init__(parent)
        self._project_state = project_state
        self._in_view = in_view
        self._checks: dict[str, LayoutCheck] = {}
        self._up_to_date: set[str] = set()
        """These pages have not changed since their check began."""
        self._is_checking = False
        self._is_searching = False
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MILLISECONDS)
        self._pause.timeout.connect(self._check_next)
        project_state.pages_changed.connect(self._check_all_again)
        project_state.page_changed.connect(self._check_shown_again)
        project_state.line_changed.connect(self._pause.start)
        project_state.draft_changed.connect(self._pause.start)

    def result(self, page: Page) -> LayoutCheck | None:
        """Return the page's latest result, if it has one. If that may be out of date, a new one will follow."""
        if page.id not in self._up_to_date and not (self._is_checking or self._pause.isActive()):
            self._pause.start()
        check = self._checks.get(page.id)
        # The outlines of a page that has since been turned would lie in the wrong places.
        return check if check and check.page.turns == page.turns and not page.aside else None

    def shown_result(self) -> LayoutCheck | None:
        """Return the latest result for the page that is shown."""
        page = self._project_state.page
        return self.result(page) if page else None

    def _check_all_again(self) -> None:
        self._up_to_date.clear()
        self._pause.start()

    def _check_shown_again(self) -> None:
        page = self._project_state.page
        if page:
            self._up_to_date.discard(page.id)
        self._pause.start()

    def _check_next(self) -> None:
        if self._is_checking or self._pause.isActive():
            return
        candidates = [self._project_state.page, *self._in_view()]
        page = next((page for page in candidates if page and page.id not in self._up_to_date), None)
        if page is None:
            return
        self._is_checking = True
        self._up_to_date.add(page.id)
        work = partial(check_layout, self._project_state.project, page, self._checks.get(page.id))

        def done(check: LayoutCheck) -> None:
            self._is_checking = False
            # If the page has changed meanwhile, it is checked again.
            if page.id in self._up_to_date:
                self._keep(check)
            self._check_next()

        def stopped() -> None:
            # No job follows a cancelled one, since the project may be closing.
            self._is_checking = False
            if not job.report.cancelled:
                self._check_next()

        job = Job(Lane.LAYOUT_CHECKS, self, lambda _: work(), done, stopped, expendable=True, quiet=True)
        self._project_state.jobs.background.start(job)

    def _keep(self, check: LayoutCheck) -> None:
        if self._checks.get(check.page.id) != check:
            self._checks[check.page.id] = check
            self.changed.emit(check.page.id)

    def confirm_shown(self, *, is_right: bool) -> None:
        """Record that the layout on show is right, or take that back."""
        project_state = self._project_state
        if project_state.page is None:
            return
        seen = project_state.page_record()
        is_taken = project_state.amend(partial(confirm_layout, project_state.project, seen, is_right=is_right))
        check = self._checks.get(seen.page.id)
        if is_taken and check:
            self._keep(replace(check, is_confirmed=is_right))
        self._check_shown_again()

    def find_next(self, found: Callable[[Page | None], object]) -> None:
        """Look for the next flagged page, going on from the last page to the first, and call `found` with it."""
        if self._is_searching:
            return
        project_state = self._project_state
        project = project_state.project
        start = project_state.page_index + 1
        pages = project_state.pages[start:] + project_state.pages[:start]
        earlier = dict(self._checks)
        checks: list[LayoutCheck] = []

        def work(report: Report) -> Page | None:
            for number, page in enumerate(pages):
                report.progress(number, len(pages), Message.verbatim(""))
                check = check_layout(project, page, earlier.get(page.id))
                checks.append(check)
                if check.is_flagged:
                    return page
            return None

        def keep_results() -> None:
            self._is_searching = False
            # New results with no flag are kept without a signal, since there may be thousands of them.
            for check in list(checks):
                if check.is_flagged or check.page.id in self._checks:
                    self._keep(check)
                else:
                    self._checks[check.page.id] = check
            self._check_all_again()

        def done(page: Page | None) -> None:
            keep_results()
            found(page)

        self._is_searching = True
        title = self.tr("Looking for a doubtful layout")
        lane = Lane.LAYOUT_CHECKS
        project_state.jobs.start(
            title, work, done, keep_results, lane=lane, owner=self, reads_only=True, expendable=True
        )
