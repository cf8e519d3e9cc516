"""This module makes the user's changes to the open project, such as decisions and undoing, and shows their results."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, Signal

from athar.domain import Action, LineRecord, Page, Proposal, Status, storable
from athar.domain.markup import Mark
from athar.errors import ProjectError
from athar.gui.jobs.background_threads import Lane
from athar.gui.jobs.project_jobs import ProjectJobs
from athar.gui.project.current_page_and_line_state import ReviewPosition, user_step
from athar.gui.project.database_write_queue import Change
from athar.workflows.line_evidence import answers_to_proposal
from athar.workflows.report import Report
from athar.workflows.review import LineDecision, Remark
from athar.workflows.undo_and_redo import LARGE_STEP, UndoneStep
from recognizer.messages import Message

ProposedMarks = Callable[[LineRecord, str], Sequence[Mark]]
"""This function gives the marks that are proposed, and on show, for a line with some text."""


@dataclass(frozen=True)
class OutsideStep:
    """This step changed another project, so this one's log cannot undo it. Each function says what it has done."""

    undo: Callable[[], None]
    redo: Callable[[], None]


def _no_marks(record: LineRecord, text: str) -> Sequence[Mark]:
    return ()


def _decision_on(seen: LineRecord, text: str, status: Status, proposed_marks: ProposedMarks) -> LineDecision:
    """Return a decision with all that it answers: each change of the proposal and, if it approves, proposed marks."""
    remarks = answers_to_proposal(seen, text) if text else []
    if status is Status.APPROVED:
        remarks += [Remark(Action.MARK, mark=mark) for mark in proposed_marks(seen, text)]
    return LineDecision(seen, text, status, remarks)


def _has_unsettled_conflict(line: LineRecord) -> bool:
    """Say whether the line has rival decisions, and the user has yet to choose or type a wording for it."""
    shows_a_rival = any(rival.text == line.text for rival in line.rivals)
    has_accepted = bool(line.log) and line.log[-1].action is Action.ACCEPT
    return bool(line.rivals) and not (line.draft is not None or has_accepted or shows_a_rival)


class ProjectState(ReviewPosition):
    """This object is what the widgets share: the current page and line, and the steps that change the project.

    A step that has to wait for the database is queued in `changes`, and is shown once it has been written.
    """

    step_taken = Signal()
    """The user has made a change that `undo` may take back."""
    outside_step_taken = Signal(object)
    """This gives an `OutsideStep` that the user has just made."""
    undone = Signal(object)
    """This gives the `UndoneStep` whose first line is now on show. It is empty for a step that cannot be redone."""
    redone = Signal(object)

    def __init__(self, jobs: ProjectJobs, parent: QObject) -> None:
        super().__init__(jobs, parent)
        self.changes.caught_up.connect(self._show_late_change)

    @user_step
    def attempt(self, step: Callable[[], object]) -> None:
        """Take a step that asks the user something, or that may be refused."""
        step()

    def edited_lines(self) -> list[tuple[Page, LineRecord]]:
        """Return the decided lines whose edits wait for review, counting the changes that are not saved yet."""
        found = {record.line.id: (page, record) for page, record in self.review.edited_lines()}
        pages_in_use = {page.id: page for page in self.pages if not page.aside}
        unsaved_ids = [change.line.line.id for change in self.changes.waiting if change.line]
        for line_id in unsaved_ids:
            page_id = self.project.page_of(line_id)
            if page_id in pages_in_use:
                record = self.changes.with_waiting_text(self.project.line(line_id))
                found[line_id] = (pages_in_use[page_id], record)
        return [
            (page, record)
            for page, record in found.values()
            if record.edit_waits and self._unsaved_status(record.line.id) is None
        ]

    def _update_line(self, record: LineRecord) -> None:
        """Take a newer state of the current line. Its advice stays, so that the same keys give the same choices."""
        if record.line.id != self.lines[self.line_index].line.id:
            self.refresh()
            return
        self._put_current(record)
        self._recount(self.pages[self.page_index].id)

    def _reload_lines(self) -> None:
        """Show the page's lines again after a step that may have touched any of them."""
        seen = self.line
        if self.page and seen:
            lines = self._lines_of(self.page)
            if [record.line for record in lines] != [record.line for record in self.lines]:
                self.refresh()
                return
            self.lines = lines
            self._advise_shown_lines()
            self._recount(self.page.id)
        self.line_changed.emit()

    @user_step
    def _show_late_change(self, change: Change[Any]) -> None:
        """Show a change that had to wait, without moving the user from the line that they have gone on to."""
        page_id = self.project.page_of(change.line.line.id) if change.line else None
        if page_id is None:
            self.refresh()
        else:
            self._recount(page_id)
            self._reload_lines()

    def _make(self, change: Change[Any], then: Callable[[Any], object]) -> None:
        """Make a change that cannot be shown before it is saved, and say so if it has to wait."""
        if not self.changes.make(change, then):
            self.remarked.emit(self.tr("This change waits until the project is free."))
            self.line_changed.emit()

    def _make_step(self, change: Change[Any], then: Callable[[Any], object]) -> None:
        """Make a change and announce it as a step, unless it logs nothing, as a new folio number or siglum does."""
        before = self.review.log_ends()
        self._make(change, then)
        if self.changes.waiting or self.review.log_ends() != before:
            self.step_taken.emit()

    @user_step
    def rearrange(self, write: Callable[[], object]) -> None:
        """Change pages or lines, and go to the line whose id `write` returns, if it returns one."""
        self._make_step(Change(write), self._show_rearranged)

    def _show_rearranged(self, result: object) -> None:
        """Go to the line whose id is `result`, or else to one with the old line's name, or else to the nearest."""
        old_name = self.line.line.name if self.line else None
        old_index = self.line_index
        if result and self.page and isinstance(result, str):
            self._recount(self.page.id)
        else:
            self._read_pages()

        def choose(lines: list[LineRecord]) -> int:
            def preference(index: int) -> tuple[bool, bool, int]:
                line = lines[index].line
                return line.id == result, line.name == old_name, -abs(index - old_index)

            return max(range(len(lines)), key=preference, default=0)

        self._load_page(self.page_index, choose)

    @user_step
    def amend(self, write: Callable[[], object], line: LineRecord | None = None) -> None:
        """Make a change that leaves the lines where they are. `line` is the one that it was made on, if any."""
        self._make_step(Change(write, line), lambda _: self._reload_lines())

    def _set_text(self, change: Change[LineRecord]) -> None:
        """Make a change that sets the current line's text, which is shown even if the change has to wait."""
        if not self.changes.make(change, self._update_line):
            self.lines[self.line_index] = self.changes.with_waiting_text(self.lines[self.line_index])
        self.step_taken.emit()

    def _needs_no_decision(self, seen: LineRecord, text: str, status: Status) -> bool:
        """Say whether a decision would repeat the last one, or approve the blank of an illegible or unread line."""
        approves_blank = status is Status.APPROVED and not text
        if any(change.text is not None for change in self.changes.waiting_on(seen.line.id)):
            unsaved = self._unsaved_status(seen.line.id)
            return unsaved is not None and (unsaved is status or approves_blank)
        is_decided_or_unread = seen.decision is not None or seen.reading is None
        passes_over_blank = approves_blank and seen.draft is None and is_decided_or_unread
        repeats = seen.status == status and seen.text == text and not seen.second_look
        if passes_over_blank or repeats:
            # This raises if what the user sees is no longer the line's state.
            self.review.latest_unless_decided_elsewhere(seen)
            return True
        return False

    @user_step
    def decide(self, status: Status, proposed_marks: ProposedMarks = _no_marks) -> None:
        """Give the current line this status, with the text that is shown, and go on to the next line."""
        seen = self.line
        if seen is None:
            return
        if self._has_just_changed(seen) and seen.draft is None:
            self.remarked.emit(self.tr("This line's text has just changed. Look at it again, and then decide."))
            return
        if _has_unsettled_conflict(seen):
            self.remarked.emit(
                self.tr("This line is in conflict. Use one of the two wordings or type your own, then approve.")
            )
            return
        # The machine's guess at illegible ink must not be recorded as the user's text.
        is_guess = status is Status.ILLEGIBLE and seen.draft is None and not seen.decision
        text = "" if is_guess else seen.working_text
        if not self._needs_no_decision(seen, text, status):
            write = self._writer([_decision_on(seen, text, status, proposed_marks)])
            self._set_text(Change(write, seen, storable(text), status))
            self.ahead.note_decision()
            if status is Status.APPROVED and not text.strip():
                self.remarked.emit(self.tr("Line {0} is approved with no text.").format(self.line_index + 1))
        self._go_on(seen)

    def _writer(self, decisions: Sequence[LineDecision]) -> Callable[[], LineRecord]:
        """Return a function that records the decisions as one step, perhaps much later, and returns the first line."""
        review = self.review

        def write() -> LineRecord:
            latest = [replace(each, seen=review.latest_unless_decided_elsewhere(each.seen)) for each in decisions]
            return review.decide_all(latest)[0]

        return write

    def _go_on(self, seen: LineRecord) -> None:
        moved = self._go_to_waiting(seen) if self.doubtful_first else self._move(1)
        if not moved:
            self.line_changed.emit()
            self.remarked.emit(self.tr("That was the last line."))

    def approvable_lines(self) -> list[int]:
        """Return the indices of the page's unreviewed lines that have a text, no conflict and no unsaved decision."""
        return [
            index
            for index, record in enumerate(self.lines)
            if record.status is Status.UNREVIEWED
            and record.working_text.strip()
            and not record.rivals
            and self._unsaved_status(record.line.id) is None
        ]

    @user_step
    def approve_lines(self, indices: Sequence[int], proposed_marks: ProposedMarks = _no_marks) -> None:
        """Approve these lines of the page with the texts that are shown, as one step, and go on."""
        if self._has_page_just_changed():
            self.remarked.emit(self.tr("This page's text has just changed. Look at it again, and then decide."))
            return
        lines = [self.lines[index] for index in indices]
        write = self._writer([_decision_on(seen, seen.working_text, Status.APPROVED, proposed_marks) for seen in lines])

        def go_on(_: LineRecord) -> None:
            self._reload_lines()
            left = [index for index, record in enumerate(self.lines) if record.waits_for_review]
            self._select(left[0] if left else len(self.lines) - 1)
            if not left:
                self._go_on(self.lines[-1])
            self.remarked.emit(self.tr("%n line(s) approved. Undo takes them all back.", "", len(lines)))

        parts = tuple(Change(write, seen, storable(seen.working_text), Status.APPROVED) for seen in lines)
        self._make_step(Change(write, lines[0], parts=parts), go_on)

    @user_step
    def accept(self, proposal: Proposal, text: str | None = None) -> None:
        """Accept a proposal for the current line. The line's new text is `text`, or else the proposal's."""
        self._answer(self.review.accept, proposal, proposal.text if text is None else text)

    def _answer(self, log: Callable[[LineRecord, Proposal, str], LineRecord], proposal: Proposal, text: str) -> None:
        """Log the answer to a proposal, and give the current line the text that follows from it."""
        seen = self.line
        if seen is None:
            return
        review = self.review

        def write() -> LineRecord:
            return log(review.latest_unless_decided_elsewhere(seen), proposal, text)

        self._set_text(Change(write, seen, storable(text)))
        self.line_changed.emit()

    def reject(self, proposal: Proposal, text: str | None = None) -> bool:
        """Reject a proposal for the current line, which gets `text` if that is given. Return False if that fails."""
        seen = self.line
        if seen is None:
            return False
        review = self.review
        if text is None:
            return self.amend(lambda: review.reject(review.latest(seen), proposal), seen)
        return self.attempt(lambda: self._answer(review.reject, proposal, text))

    @user_step
    def drop_draft(self) -> None:
        """Leave the current line with no draft, if its draft says no more than the line does without one."""
        seen = self.line
        if seen and seen.draft == seen.text:
            review = self.review
            self._make(Change(lambda: review.drop_draft(seen), seen), lambda _: self._reload_lines())

    def note_variant(self, variant: Proposal) -> None:
        """Record another text's wording of the current line as a variant for the apparatus."""
        seen = self.line
        if seen is None:
            return
        changes = self.changes
        noted = self.tr("The variant is noted for the apparatus.")

        def write() -> None:
            changes.review.note_variant(changes.review.latest(seen), variant)
            changes.remarked.emit(noted)

        self.amend(write, seen)

    def waits_for_large_step(self) -> bool:
        """Say whether a step on very many lines is being made, undone or redone, and if so tell the user."""
        is_running = bool(self.jobs.background.jobs(Lane.LARGE_STEPS))
        if is_running:
            self.remarked.emit(self.tr("Wait until the last step has been saved."))
        return is_running

    def start_large_step(self, title: str, work: Callable[[Report], Any], done: Callable[[Any], object]) -> None:
        """Make a step in the background, unless another such step is being made."""
        if not self.waits_for_large_step():
            self.jobs.start_large_step(title, work, done, owner=self)

    def _start_large_undo(self) -> None:
        review = self.review
        before = review.log_ends()

        def work(report: Report) -> UndoneStep:
            if review.log_ends() != before:
                raise ProjectError(Message("Nothing was undone, because another change came first."))
            return review.undo_step(report)

        self.start_large_step(self.tr("Undoing"), work, self._show_undone)

    @user_step
    def undo(self) -> None:
        """Take back the user's last step: an unsaved change, a change to a page's lines, or an entry in the log."""
        withdrawn = self.changes.withdraw_last()
        if withdrawn:
            self._go_to(self.review.latest(withdrawn).line.id)
            self.undone.emit(())
            self.remarked.emit(self.tr("The change that waited to be saved is taken back."))
            return
        review = self.review
        if not self.changes.waiting and review.is_last_step_large():
            self._start_large_undo()
            return
        self._make(Change(lambda: review.undo_layout() or review.undo_step()), self._show_undone)

    @user_step
    def redo(self, step: UndoneStep) -> None:
        """Make a step again that `undone` announced."""
        review = self.review

        def show(_: LineRecord) -> None:
            self._show_lines_of(step)
            self.redone.emit(step)

        if sum(len(line.entries) for line in step) >= LARGE_STEP:
            self.start_large_step(self.tr("Redoing"), partial(review.redo, step), show)
        else:
            self._make(Change(lambda: review.redo(step)), show)

    def _show_lines_of(self, step: UndoneStep) -> None:
        self._go_to(step[0].after.line.id)
        if len(step) > 1:
            self._read_pages()
        self._reload_lines()

    def _show_undone(self, undone: str | UndoneStep) -> None:
        """Go to what was undone: the id of a page whose lines were put back, or the entries that were taken back."""
        if not undone:
            self.remarked.emit(self.tr("There is nothing to undo."))
        elif not isinstance(undone, str):
            self._show_lines_of(undone)
            self.undone.emit(undone)
        else:
            self.undone.emit(())
            self._read_pages()
            page_index = [page.id for page in self.pages].index(undone)
            self._load_page(page_index, lambda _: self.line_index)
            self.remarked.emit(self.tr("The change to this page's lines is undone."))
