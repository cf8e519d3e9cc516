"""What the scholar has in front of them: one page, one line, and what they do to it. No widgets."""

import sys
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import wraps
from typing import Concatenate, ParamSpec

from PySide6.QtCore import QObject, QTimer, Signal

from athar.domain import LineRecord, Page, PageRecord, Proposal, Status
from athar.errors import ProjectError, StaleDecisionError, UserError, explain
from athar.evidence.parallels import REACH
from athar.workflows.counsel import Counsel
from athar.workflows.project import Project, Tally
from athar.workflows.report import Report
from athar.workflows.review import Review

P = ParamSpec("P")
_DRAFT_MILLISECONDS = 250
_PAUSE_MILLISECONDS = 600
# A key that comes this soon after a line's text has changed was meant for the text before.
_GLANCE_SECONDS = 1.0
_PLACE = "last line"
_ORDER = "review order"


def _step(method: Callable[Concatenate["Desk", P], None]) -> Callable[Concatenate["Desk", P], bool]:
    """Typed text goes to disk first. If that or the step fails, the scholar is told and nothing moves."""

    @wraps(method)
    def guarded(desk: "Desk", /, *args: P.args, **kwargs: P.kwargs) -> bool:
        try:
            desk._save_draft()
            method(desk, *args, **kwargs)
        except (UserError, OSError) as error:
            desk.troubled.emit(explain(error))
            if isinstance(error, StaleDecisionError):
                desk.refresh()
            return False
        return True

    return guarded


class Desk(QObject):
    pages_changed = Signal()
    page_changed = Signal()
    line_changed = Signal()
    """To another line, or to a newer state of the same one."""
    draft_saved = Signal()
    progress_changed = Signal()
    counsel_changed = Signal()
    studied = Signal()
    troubled = Signal(str)
    remarked = Signal(str)

    def __init__(self, project: Project, parent: QObject) -> None:
        super().__init__(parent)
        self.project, self.review = project, Review(project)
        self.pages: list[Page] = []
        self.tallies: dict[str, Tally] = {}
        self.lines: list[LineRecord] = []
        self.page_index = self.line_index = 0
        self._typed: str | None = None
        self._reread = ("", 0.0)
        self._draft_timer = QTimer(self, singleShot=True, interval=_DRAFT_MILLISECONDS)
        self._draft_timer.timeout.connect(lambda: self.flush())
        self.counsel = Counsel(None)
        self.doubtful_first = project.setting(_ORDER) == "doubt"
        # The models learn and are weighed in short steps, while the scholar is reading and not typing.
        self._study_timer = QTimer(self, singleShot=True)
        self._study_timer.timeout.connect(self._study)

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
        if self._typed is not None and self.line:
            self.review.save_draft(self.line, self._typed)
            # The log must stay as the scholar saw it, for a stale write to be caught.
            self.lines[self.line_index] = replace(self.line, draft=self.line.as_draft(self._typed))
            self._typed = None
            self.draft_saved.emit()

    @_step
    def flush(self) -> None:
        """Only save what was typed."""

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

    def _load(self, page_index: int, choose: Callable[[list[LineRecord]], int]) -> None:
        self.pages[page_index] = self.project.page(self.pages[page_index].id)
        lines = list(self.project.record(self.pages[page_index]).lines)
        self.page_index, self.lines, self.line_index = page_index, lines, max(0, min(choose(lines), len(lines) - 1))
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
        else:
            record, self.line_index = self.project.line(line_id), index
            self._show(record)
            self.line_changed.emit()

    def _read_pages(self) -> None:
        shown = self.page and self.page.id
        self.pages, self.tallies = self.project.pages(), self.project.tallies()
        self.page_index = next((index for index, page in enumerate(self.pages) if page.id == shown), 0)
        self.pages_changed.emit()
        self.progress_changed.emit()

    def _keep(self, record: LineRecord) -> None:
        """Take a newer state of the current line. Its advice stays, so that choices do not shift under the keys."""
        seen = self.lines[self.line_index]
        if (record.reading, record.rejected_passages) == (seen.reading, seen.rejected_passages):
            self.lines[self.line_index] = replace(record, advice=seen.advice)
        else:
            self._show(record)
        self.tallies |= self.project.tallies(self.pages[self.page_index].id)
        self.progress_changed.emit()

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
        self.project.put_setting(_ORDER, "doubt" if doubtful_first else "page")
        self.doubtful_first = doubtful_first
        if doubtful_first:
            self._go_to_waiting(None)

    def _go_to_waiting(self, after: LineRecord | None) -> bool:
        if line_id := self.review.next_waiting(after.line.id if after else None, doubtful_first=self.doubtful_first):
            self._go_to(line_id)
        return line_id is not None

    @_step
    def begin(self) -> None:
        """Go to where the scholar left off."""
        self._consult()
        self._read_pages()
        if self.pages:
            self._go_to(self.project.setting(_PLACE) or self.review.next_waiting() or "")

    @_step
    def end(self) -> None:
        self._study_timer.stop()
        if self.line:
            with suppress(ProjectError):
                self.project.put_setting(_PLACE, self.line.line.id)

    @_step
    def refresh(self) -> None:
        """Take in what a job or another program has changed, staying on the same line."""
        seen = self.line
        name = seen and seen.line.name
        self._read_pages()
        if self.pages:
            self._load(self.page_index, lambda lines: next((i for i, r in enumerate(lines) if r.line.name == name), 0))
        if (
            seen
            and seen.reading
            and (now := self.line)
            and now.reading != seen.reading
            and now.working_text != seen.working_text
        ):
            self._reread = (now.line.id, time.monotonic() + _GLANCE_SECONDS)

    @_step
    def take_stock(self) -> None:
        """Take in the pages and lines that a running job has added, and leave the line under review alone."""
        self._read_pages()
        if self.pages and not self.lines:
            self._load(self.page_index, lambda _: 0)

    @_step
    def rearrange(self, change: Callable[[], object]) -> None:
        """Change pages or lines, and go to the line whose id the change gives, if it gives one."""
        made, name, index = change(), self.line and self.line.line.name, self.line_index
        if made and self.page and isinstance(made, str):
            self.tallies |= self.project.tallies(self.page.id)
            self.progress_changed.emit()
        else:
            self._read_pages()

        def choose(lines: list[LineRecord]) -> int:
            ranks = [
                (record.line.id == made, record.line.name == name, -abs(i - index)) for i, record in enumerate(lines)
            ]
            return ranks.index(max(ranks)) if ranks else 0

        self._load(self.page_index, choose)

    def _reload(self) -> None:
        """After a step that may have touched any of the page's lines."""
        if self.page and (seen := self.line):
            lines = list(self.project.record(self.page).lines)
            if [record.line for record in lines] != [record.line for record in self.lines]:
                self.refresh()
                return
            record, lines[self.line_index], self.lines = lines[self.line_index], seen, lines
            self._keep(record)
        self.line_changed.emit()

    @_step
    def amend(self, change: Callable[[], object]) -> None:
        """Make a change that leaves the lines where they are."""
        change()
        self._reload()

    @_step
    def go_to(self, line_id: str) -> None:
        if self.project.page_of(line_id) is None:
            raise ProjectError("That line has been replaced by a newer outline; open its page again.")
        self._go_to(line_id)

    @_step
    def open_page(self, index: int) -> None:
        if 0 <= index < len(self.pages):
            self._load(index, lambda lines: next((i for i, r in enumerate(lines) if r.status is Status.UNREVIEWED), 0))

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

    @_step
    def decide(self, status: Status) -> None:
        if (seen := self.line) is None:
            return
        if self._reread[0] == seen.line.id and time.monotonic() < self._reread[1] and seen.draft is None:
            self.remarked.emit(self.tr("This line has just been read again. Look at its new text, and then decide."))
            return
        if (
            seen.rivals
            and seen.draft is None
            and status is Status.APPROVED
            and not any(r.text == seen.text for r in seen.rivals)
        ):
            self.remarked.emit(
                self.tr("This line is in conflict. Use one of the two wordings or type your own, then approve.")
            )
            return
        # A machine's guess at illegible ink is not the scholar's text.
        guess = status is Status.ILLEGIBLE and seen.draft is None and not seen.decision
        text = "" if guess else seen.working_text
        # Enter also means "go on": it does not approve the blank of an illegible or unread line.
        blank = status is Status.APPROVED and not text and seen.draft is None and (seen.decision or not seen.reading)
        same = (seen.status, seen.text, seen.second_look) == (status, text, False)
        if not (blank or same) or self.project.line(seen.line.id).head != seen.head:
            self._keep(self.review.decide(seen, text, status))
        if not (self._go_to_waiting(seen) if self.doubtful_first else self._move(1)):
            self.line_changed.emit()
            self.remarked.emit(self.tr("That was the last line."))

    @_step
    def accept(self, proposal: Proposal, text: str | None = None) -> None:
        if self.line:
            self._keep(self.review.accept(self.line, proposal, text))
            self.line_changed.emit()

    @_step
    def reject(self, proposal: Proposal) -> None:
        if self.line:
            self._keep(self.review.reject(self.line, proposal))
            self.line_changed.emit()

    @_step
    def note_variant(self, variant: Proposal) -> None:
        if self.line:
            self._keep(self.review.note_variant(self.line, variant))
            self.line_changed.emit()
            self.remarked.emit(self.tr("The variant is noted for the apparatus."))

    @_step
    def undo(self) -> None:
        if page_id := self.review.undo_layout():
            self._read_pages()
            self._load([page.id for page in self.pages].index(page_id), lambda _: self.line_index)
            self.remarked.emit(self.tr("The change to this page's lines is undone."))
            return
        if record := self.review.undo():
            self._go_to(record.line.id)
            self._reload()
        self.remarked.emit(
            self.tr("Undone; the line's history keeps both entries.")
            if record
            else self.tr("There is nothing to undo.")
        )
