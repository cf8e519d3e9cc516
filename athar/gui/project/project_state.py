"""This module makes the user's changes to the open project, such as decisions and undoing, and shows their results."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QObject

from athar.domain import Action, LineRecord, Page, Proposal, Status, storable
from athar.gui.jobs.project_jobs import ProjectJobs
from athar.gui.project.current_page_and_line_state import ReviewPosition, user_step
from athar.gui.project.database_write_queue import Change


def _has_unsettled_conflict(line: LineRecord) -> bool:
    """Say whether the line has rival decisions, and the user has yet to choose or type a wording for it."""
    shows_a_rival = any(rival.text == line.text for rival in line.rivals)
    has_accepted = bool(line.log) and line.log[-1].action is Action.ACCEPT
    return bool(line.rivals) and not (line.draft is not None or has_accepted or shows_a_rival)


class ProjectState(ReviewPosition):
    """This object is what the widgets share: the current page and line, and the steps that change the project.

    A step that has to wait for the database is queued in `changes`, and is shown once it has been written.
    """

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
        seen = self.lines[self.line_index]
        if record.line.id != seen.line.id:
            self.refresh()
            return
        self._advise(record, seen)
        self._recount(self.pages[self.page_index].id)

    def _reload_lines(self) -> None:
        """Show the page's lines again after a step that may have touched any of them."""
        seen = self.line
        if self.page and seen:
            lines = self._lines_of(self.page)
            if [record.line for record in lines] != [record.line for record in self.lines]:
                self.refresh()
                return
            stored = lines[self.line_index]
            # `_update_line` compares the stored line with the one that is shown.
            lines[self.line_index] = seen
            self.lines = lines
            self._update_line(stored)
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

    @user_step
    def rearrange(self, write: Callable[[], object]) -> None:
        """Change pages or lines, and go to the line whose id `write` returns, if it returns one."""
        self._make(Change(write), self._show_rearranged)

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
        self._make(Change(write, line), lambda _: self._reload_lines())

    def _set_text(self, change: Change[LineRecord]) -> None:
        """Make a change that sets the current line's text, which is shown even if the change has to wait."""
        if not self.changes.make(change, self._update_line):
            self.lines[self.line_index] = self.changes.with_waiting_text(self.lines[self.line_index])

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
    def decide(self, status: Status) -> None:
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
            review = self.review

            def write() -> LineRecord:
                return review.decide(review.latest_unless_decided_elsewhere(seen), text, status)

            self._set_text(Change(write, seen, storable(text), status))
        moved = self._go_to_waiting(seen) if self.doubtful_first else self._move(1)
        if not moved:
            self.line_changed.emit()
            self.remarked.emit(self.tr("That was the last line."))

    @user_step
    def accept(self, proposal: Proposal, text: str | None = None) -> None:
        """Accept a proposal for the current line. The line's new text is `text`, or else the proposal's."""
        seen = self.line
        if seen is None:
            return
        review = self.review

        def write() -> LineRecord:
            return review.accept(review.latest_unless_decided_elsewhere(seen), proposal, text)

        new_text = proposal.text if text is None else text
        self._set_text(Change(write, seen, storable(new_text)))
        self.line_changed.emit()

    def reject(self, proposal: Proposal) -> bool:
        """Reject a proposal for the current line. Return False if there is no line, or if the step fails."""
        seen = self.line
        if seen is None:
            return False
        review = self.review
        return self.amend(lambda: review.reject(review.latest(seen), proposal), seen)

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

    @user_step
    def undo(self) -> None:
        """Take back the user's last step: an unsaved change, a change to a page's lines, or an entry in the log."""
        withdrawn = self.changes.withdraw_last()
        if withdrawn:
            self._go_to(self.review.latest(withdrawn).line.id)
            self.remarked.emit(self.tr("The change that waited to be saved is taken back."))
            return
        review = self.review
        self._make(Change(lambda: review.undo_layout() or review.undo()), self._show_undone)

    def _show_undone(self, undone: str | LineRecord | None) -> None:
        """Go to what was undone: the id of a page whose lines were put back, or a line whose entry was taken back."""
        if undone is None:
            self.remarked.emit(self.tr("There is nothing to undo."))
        elif isinstance(undone, LineRecord):
            self._go_to(undone.line.id)
            self._reload_lines()
            self.remarked.emit(self.tr("Undone; the line's history keeps both entries."))
        else:
            self._read_pages()
            page_index = [page.id for page in self.pages].index(undone)
            self._load_page(page_index, lambda _: self.line_index)
            self.remarked.emit(self.tr("The change to this page's lines is undone."))
