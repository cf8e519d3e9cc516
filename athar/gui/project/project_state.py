"""What the scholar has in front of them: one page, one line, and what they do to it. No widgets."""

import sys
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial, wraps
from typing import Any, Concatenate, ParamSpec

from PySide6.QtCore import QObject, QTimer, Signal

from athar.domain import Action, LineRecord, Page, PageRecord, Proposal, Status, storable
from athar.errors import ProjectError, StaleDecisionError, UserError, explain
from athar.evidence.parallels.matcher import REACH
from athar.gui.jobs.project_jobs import ProjectJobs
from athar.gui.project.unsaved_changes import Change
from athar.workflows.counsel import Counsel
from athar.workflows.project import LAST_VIEWED_LINE, Tally, without_waiting
from athar.workflows.report import Report
from athar.workflows.review import Review

P = ParamSpec("P")
_DRAFT_MILLISECONDS = 250
_PAUSE_MILLISECONDS = 600
# A key that comes this soon after a line's text has changed was meant for the text before.
_GLANCE_SECONDS = 1.0
_ORDER = "review order"


def _step(method: Callable[Concatenate["ProjectState", P], None]) -> Callable[Concatenate["ProjectState", P], bool]:
    """Save typed text before the step. If the step fails, tell the scholar and return False."""

    @wraps(method)
    def guarded(project_state: "ProjectState", /, *args: P.args, **kwargs: P.kwargs) -> bool:
        try:
            with without_waiting():
                project_state._save_draft()
                method(project_state, *args, **kwargs)
        except (UserError, OSError) as error:
            project_state.troubled.emit(explain(error))
            if isinstance(error, StaleDecisionError):
                project_state.refresh()
            return False
        return True

    return guarded


class ProjectState(QObject):
    """The desk reads the database itself, which never has to wait, and writes through `changes`."""

    pages_changed = Signal()
    page_changed = Signal()
    line_changed = Signal()
    """To another line, or to a newer state of the same one."""
    cursor_moved = Signal(int)
    """This gives the cursor's place in the line that has replaced the one under review."""
    draft_changed = Signal()
    progress_changed = Signal()
    counsel_changed = Signal()
    studied = Signal()
    troubled = Signal(str)
    remarked = Signal(str)

    def __init__(self, jobs: ProjectJobs, parent: QObject) -> None:
        super().__init__(parent)
        self.jobs = jobs
        self.changes = jobs.changes
        self.project = jobs.project
        self.pages: list[Page] = []
        self.tallies: dict[str, Tally] = {}
        self.lines: list[LineRecord] = []
        """These are the page's lines as stored, but with any text that still waits to be saved."""
        self.page_index = 0
        self.line_index = 0
        self.cursor = 0
        """This is the cursor's place in the current line's text."""
        self._typed: str | None = None
        self._just_changed = ("", 0.0)
        self._draft_timer = QTimer(self, singleShot=True, interval=_DRAFT_MILLISECONDS)
        self._draft_timer.timeout.connect(self._save_draft)
        self.counsel = Counsel(None)
        self.doubtful_first = self.project.setting(_ORDER) == "doubt"
        # The models learn and are weighed in short steps, while the scholar is reading and not typing.
        self._study_timer = QTimer(self, singleShot=True)
        self._study_timer.timeout.connect(self._study)
        jobs.starting.connect(self._save_draft)
        jobs.project_changed.connect(self.refresh)
        jobs.counsel_outdated.connect(self.change_counsel)
        self.changes.caught_up.connect(self._show_late_change)

    @property
    def review(self) -> Review:
        return self.changes.review

    @property
    def page(self) -> Page | None:
        return self.pages[self.page_index] if self.pages else None

    @property
    def line(self) -> LineRecord | None:
        return self.lines[self.line_index] if self.lines else None

    def note_typing(self, text: str) -> None:
        self._typed = text
        self._study_timer.start(_PAUSE_MILLISECONDS)
        # Not restarted by each key, so that steady typing is saved too.
        if not self._draft_timer.isActive():
            self._draft_timer.start()

    def _save_draft(self) -> None:
        seen = self.line
        text = self._typed
        if text is None or seen is None:
            return
        self.changes.save_typing(seen, text)
        self._typed = None
        # The log must stay as the scholar saw it, for a stale write to be caught.
        edited = replace(seen, draft=seen.as_draft(text))
        self.lines[self.line_index] = edited
        self.draft_changed.emit()
        if edited.edit_waits != seen.edit_waits:
            self._count(self.pages[self.page_index].id)

    def flush(self) -> bool:
        """Save what was typed, or queue it if the database is busy. The result is False if saving has failed."""
        self._save_draft()
        if self.changes.failure:
            self.troubled.emit(self.changes.failure)
        return not self.changes.failure

    @_step
    def attempt(self, step: Callable[[], object]) -> None:
        """Take a step that asks the scholar something, or may be refused."""
        step()

    def _study(self) -> None:
        with suppress(ProjectError):
            upcoming = self.lines[self.line_index + 1 : self.line_index + 2 + REACH]
            if self.counsel.look_ahead(upcoming) or self.counsel.study():
                self._study_timer.start(0)
            else:
                self.studied.emit()

    def _show(self, record: LineRecord | None) -> None:
        """Make this the current line, with advice that knows of every decision so far."""
        if record:
            self.lines[self.line_index] = record
            page = PageRecord(self.pages[self.page_index], tuple(self.lines))
            # Whatever goes wrong with the advice, the widgets have to follow the desk to this line.
            try:
                self.counsel.learn()
                self.lines[self.line_index] = self.counsel.advised(page, self.line_index)
            except (UserError, OSError) as error:
                self.troubled.emit(explain(error))
            except Exception as error:
                sys.excepthook(type(error), error, error.__traceback__)
        self._study_timer.start(_PAUSE_MILLISECONDS)

    def _lines_of(self, page: Page) -> list[LineRecord]:
        return [self.changes.with_waiting_text(record) for record in self.project.record(page).lines]

    def _load(self, page_index: int, choose: Callable[[list[LineRecord]], int]) -> None:
        self.pages[page_index] = self.project.page(self.pages[page_index].id)
        self.lines = self._lines_of(self.pages[page_index])
        self.page_index = page_index
        self.line_index = max(0, min(choose(self.lines), len(self.lines) - 1))
        self._show(self.line)
        self.page_changed.emit()
        self.line_changed.emit()

    def _go_to(self, line_id: str) -> None:
        here = [record.line.id for record in self.lines]
        if line_id in here:
            self._select(here.index(line_id))
            return
        page_id = self.project.page_of(line_id)
        if page_id not in [page.id for page in self.pages]:
            self._read_pages()
        page_index = next((index for index, page in enumerate(self.pages) if page.id == page_id), 0)
        self._load(page_index, lambda lines: next((i for i, r in enumerate(lines) if r.line.id == line_id), 0))

    def _select(self, index: int) -> None:
        line_id = self.lines[index].line.id
        if self.project.page_of(line_id) is None:
            self._read_pages()
            self._load(self.page_index, lambda _: index)
            return
        record = self.changes.with_waiting_text(self.project.line(line_id))
        self.line_index = index
        self._show(record)
        self.line_changed.emit()

    def _read_pages(self) -> None:
        shown = self.page and self.page.id
        self.pages = self.project.pages()
        self.tallies = self.project.tallies()
        self.page_index = next((index for index, page in enumerate(self.pages) if page.id == shown), 0)
        self.pages_changed.emit()
        self.progress_changed.emit()

    def _count(self, page_id: str) -> None:
        self.tallies |= self.project.tallies(page_id)
        self.progress_changed.emit()

    def _keep(self, record: LineRecord) -> None:
        """Take a newer state of the current line. Its advice stays, so that choices do not shift under the keys."""
        seen = self.lines[self.line_index]
        if record.line.id != seen.line.id:
            self.refresh()
            return
        if (record.reading, record.rejected_passages) == (seen.reading, seen.rejected_passages):
            self.lines[self.line_index] = replace(record, advice=seen.advice)
        else:
            self._show(record)
        self._count(self.pages[self.page_index].id)

    def _consult(self) -> None:
        report = Report()
        self.counsel.close()
        self.counsel = Counsel.of(self.project, report)
        self.counsel_changed.emit()
        for warning in report.warnings:
            self.troubled.emit(warning)

    @_step
    def change_counsel(self) -> None:
        """After the project's language model or library has changed."""
        self._consult()
        self.refresh()

    @_step
    def set_order(self, *, doubtful_first: bool) -> None:
        if not self.project.read_only:
            order = "doubt" if doubtful_first else "page"
            self.changes.make(Change(partial(self.project.put_setting, _ORDER, order)))
        self.doubtful_first = doubtful_first
        if doubtful_first:
            self._go_to_waiting(None)

    def _unsaved_status(self, line_id: str) -> Status | None:
        """Return the status of a decision on the line that waits to be saved, unless the line was edited after it."""
        texts = [change for change in self.changes.waiting_on(line_id) if change.text is not None]
        return texts[-1].status if texts else None

    def _go_to_waiting(self, after: LineRecord | None) -> bool:
        passed: set[str] = set()
        line_id = self.review.next_waiting(after.line.id if after else None, doubtful_first=self.doubtful_first)
        while line_id is not None and line_id not in passed:
            if self._unsaved_status(line_id) is None:
                self._go_to(line_id)
                return True
            passed.add(line_id)
            line_id = self.review.next_waiting(line_id, doubtful_first=self.doubtful_first)
        return False

    def edited_lines(self) -> list[tuple[Page, LineRecord]]:
        """Return the decided lines whose edits wait for review, counting the changes that are not saved yet."""
        found = {record.line.id: (page, record) for page, record in self.review.edited_lines()}
        pages = {page.id: page for page in self.pages if not page.aside}
        for line in (change.line.line for change in self.changes.waiting if change.line):
            page_id = self.project.page_of(line.id)
            if page_id in pages:
                found[line.id] = (pages[page_id], self.changes.with_waiting_text(self.project.line(line.id)))
        return [
            (page, record)
            for page, record in found.values()
            if record.edit_waits and self._unsaved_status(record.line.id) is None
        ]

    @_step
    def begin(self, line_id: str | None = None) -> None:
        """Go to this line, or else to where the scholar left off."""
        self._consult()
        self._read_pages()
        if self.pages:
            self._go_to(line_id or self.project.setting(LAST_VIEWED_LINE) or self.review.next_waiting() or "")

    @_step
    def end(self) -> None:
        """Remember the scholar's place if that can be done at once, and stop using the project."""
        self._study_timer.stop()
        self.counsel.close()
        if self.line:
            with suppress(ProjectError):
                self.project.put_setting(LAST_VIEWED_LINE, self.line.line.id)

    @_step
    def refresh(self) -> None:
        """Take in what a job or another program has changed, staying on the same line or on what replaced it."""
        seen = self.line
        page = self.page
        is_replaced = seen is not None and self.project.page_of(seen.line.id) is None
        if is_replaced and self.changes.waiting:
            # The new lines lack the text that waits to be saved. The desk follows once it has been written.
            return
        self._read_pages()
        if seen and page and is_replaced and self.page and self.page.id == page.id:
            self._follow(seen)
        elif self.pages:
            line_id = seen and seen.line.id
            self._load(self.page_index, lambda lines: next((i for i, r in enumerate(lines) if r.line.id == line_id), 0))
        now = self.line
        if seen and seen.reading and now and now.working_text != seen.working_text:
            self._just_changed = (now.line.id, time.monotonic() + _GLANCE_SECONDS)

    def _follow(self, replaced: LineRecord) -> None:
        """Go to the cursor's place in the lines that replaced the current one, or else to the nearest line."""
        heir, position = self.review.replacement(replaced).place_of(self.cursor)
        if self.project.page_of(heir.line.id):
            self._load(self.page_index, lambda lines: next((i for i, r in enumerate(lines) if r.line == heir.line), 0))
            self.cursor_moved.emit(position)
            return
        index = self.line_index
        distances = {record.line.id: abs(number - index - 0.25) for number, record in enumerate(self.lines)}

        def nearest(lines: list[LineRecord]) -> int:
            kept = [number for number, record in enumerate(lines) if record.line.id in distances]
            return min(kept, key=lambda number: distances[lines[number].line.id], default=index)

        self._load(self.page_index, nearest)
        self.troubled.emit(self.tr("The line that you were on has been removed, so the nearest line is shown."))

    @_step
    def take_stock(self) -> None:
        """Take in the pages and lines that a running job has added, and leave the line under review alone."""
        self._read_pages()
        if self.pages and not self.lines:
            self._load(self.page_index, lambda _: 0)

    def _reload(self) -> None:
        """Show the page's lines again after a step that may have touched any of them."""
        seen = self.line
        if self.page and seen:
            lines = self._lines_of(self.page)
            if [record.line for record in lines] != [record.line for record in self.lines]:
                self.refresh()
                return
            record = lines[self.line_index]
            lines[self.line_index] = seen
            self.lines = lines
            self._keep(record)
        self.line_changed.emit()

    @_step
    def _show_late_change(self, change: Change[Any]) -> None:
        """Show a change that had to wait. The scholar has gone on meanwhile, and stays where they are."""
        page_id = self.project.page_of(change.line.line.id) if change.line else None
        if page_id is None:
            self.refresh()
        else:
            self._count(page_id)
            self._reload()

    def _make(self, change: Change[Any], then: Callable[[Any], object]) -> None:
        """Make a change that cannot be shown before it is saved, and say so if it has to wait."""
        if not self.changes.make(change, then):
            self.remarked.emit(self.tr("This change waits until the project is free."))
            self.line_changed.emit()

    @_step
    def rearrange(self, write: Callable[[], object]) -> None:
        """Change pages or lines, and go to the line whose id `write` returns, if it returns one."""
        self._make(Change(write), self._show_rearranged)

    def _show_rearranged(self, made: object) -> None:
        name = self.line and self.line.line.name
        index = self.line_index
        if made and self.page and isinstance(made, str):
            self._count(self.page.id)
        else:
            self._read_pages()

        def choose(lines: list[LineRecord]) -> int:
            ranks = [
                (record.line.id == made, record.line.name == name, -abs(i - index)) for i, record in enumerate(lines)
            ]
            return ranks.index(max(ranks)) if ranks else 0

        self._load(self.page_index, choose)

    @_step
    def amend(self, write: Callable[[], object], line: LineRecord | None = None) -> None:
        """Make a change that leaves the lines where they are. `line` is the one that it was made on, if any."""
        self._make(Change(write, line), lambda _: self._reload())

    @_step
    def go_to(self, line_id: str) -> None:
        if self.project.page_of(line_id) is None:
            raise ProjectError("That line has been replaced by a newer outline; open its page again.")
        self._go_to(line_id)

    @_step
    def open_page(self, index: int) -> None:
        if 0 <= index < len(self.pages):
            self._load(index, lambda lines: next((i for i, r in enumerate(lines) if r.waits_for_review), 0))

    @_step
    def open_line(self, index: int) -> None:
        self._select(index)

    def _move(self, by: int) -> bool:
        if 0 <= self.line_index + by < len(self.lines):
            self._select(self.line_index + by)
            return True
        beyond = range(self.page_index + by, len(self.pages) if by > 0 else -1, by)
        index = next(
            (index for index in beyond if self.pages[index].id in self.tallies and not self.pages[index].aside), None
        )
        if index is not None:
            self._load(index, lambda lines: 0 if by > 0 else len(lines))
        return index is not None

    @_step
    def move(self, by: int) -> None:
        """To the next line or the previous one, across pages."""
        self._move(by)

    @_step
    def next_waiting(self) -> None:
        if not self._go_to_waiting(self.line):
            self.remarked.emit(self.tr("Every line has been reviewed."))

    def _set_text(self, change: Change[LineRecord]) -> None:
        """Make a change that sets the current line's text, which is shown even if the change has to wait."""
        if not self.changes.make(change, self._keep):
            self.lines[self.line_index] = self.changes.with_waiting_text(self.lines[self.line_index])

    def _only_goes_on(self, seen: LineRecord, text: str, status: Status) -> bool:
        """Say whether a decision would repeat the last one, or approve the blank of an illegible or unread line."""
        approves_blank = status is Status.APPROVED and not text
        if any(change.text is not None for change in self.changes.waiting_on(seen.line.id)):
            unsaved = self._unsaved_status(seen.line.id)
            return unsaved is not None and (unsaved is status or approves_blank)
        blank = approves_blank and seen.draft is None and (seen.decision is not None or seen.reading is None)
        same = (seen.status, seen.text, seen.second_look) == (status, text, False)
        if blank or same:
            # This raises if what the scholar sees is no longer the line's state.
            self.review.latest_unless_decided_elsewhere(seen)
        return blank or same

    @_step
    def decide(self, status: Status) -> None:
        seen = self.line
        if seen is None:
            return
        if self._just_changed[0] == seen.line.id and time.monotonic() < self._just_changed[1] and seen.draft is None:
            self.remarked.emit(self.tr("This line's text has just changed. Look at it again, and then decide."))
            return
        shows_a_rival = any(rival.text == seen.text for rival in seen.rivals)
        is_chosen = seen.draft is not None or (bool(seen.log) and seen.log[-1].action is Action.ACCEPT)
        if seen.rivals and not (is_chosen or shows_a_rival):
            self.remarked.emit(
                self.tr("This line is in conflict. Use one of the two wordings or type your own, then approve.")
            )
            return
        # A machine's guess at illegible ink is not the scholar's text.
        guess = status is Status.ILLEGIBLE and seen.draft is None and not seen.decision
        text = "" if guess else seen.working_text
        if not self._only_goes_on(seen, text, status):
            review = self.review

            def write() -> LineRecord:
                return review.decide(review.latest_unless_decided_elsewhere(seen), text, status)

            self._set_text(Change(write, seen, storable(text), status))
        moved = self._go_to_waiting(seen) if self.doubtful_first else self._move(1)
        if not moved:
            self.line_changed.emit()
            self.remarked.emit(self.tr("That was the last line."))

    @_step
    def accept(self, proposal: Proposal, text: str | None = None) -> None:
        seen = self.line
        review = self.review
        if seen:

            def write() -> LineRecord:
                return review.accept(review.latest_unless_decided_elsewhere(seen), proposal, text)

            self._set_text(Change(write, seen, storable(proposal.text if text is None else text)))
            self.line_changed.emit()

    def reject(self, proposal: Proposal) -> bool:
        seen = self.line
        review = self.review
        return seen is not None and self.amend(lambda: review.reject(review.latest(seen), proposal), seen)

    def note_variant(self, variant: Proposal) -> None:
        seen = self.line
        changes = self.changes
        noted = self.tr("The variant is noted for the apparatus.")
        if seen:

            def write() -> None:
                changes.review.note_variant(changes.review.latest(seen), variant)
                changes.remarked.emit(noted)

            self.amend(write, seen)

    @_step
    def undo(self) -> None:
        withdrawn = self.changes.withdraw_last()
        if withdrawn:
            self._go_to(self.review.latest(withdrawn).line.id)
            self.remarked.emit(self.tr("The change that waited to be saved is taken back."))
            return
        review = self.review
        self._make(Change(lambda: review.undo_layout() or review.undo()), self._show_undone)

    def _show_undone(self, undone: str | LineRecord | None) -> None:
        """`undone` is the id of the page whose lines were put back, or the line whose entry was taken back."""
        if undone is None:
            self.remarked.emit(self.tr("There is nothing to undo."))
        elif isinstance(undone, LineRecord):
            self._go_to(undone.line.id)
            self._reload()
            self.remarked.emit(self.tr("Undone; the line's history keeps both entries."))
        else:
            self._read_pages()
            self._load([page.id for page in self.pages].index(undone), lambda _: self.line_index)
            self.remarked.emit(self.tr("The change to this page's lines is undone."))
