"""This module has the commands that decide the current line, or approve a whole page once all of it has been shown."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from athar.domain import LineRecord, Status
from athar.domain.markup import Mark
from athar.gui.actions_with_shortcuts import action
from athar.gui.interlinear.current_line_view import CurrentLineView
from athar.gui.project.project_state import ProjectState
from athar.gui.review.word_at_cursor import CurrentWord


class LineDecisions(QObject):
    """This object owns the deciding commands. `proposed_marks` gives the marks that are on show with a line's text."""

    def __init__(
        self,
        owner: QWidget,
        project_state: ProjectState,
        view: CurrentLineView,
        words: CurrentWord,
        proposed_marks: Callable[[LineRecord, str], Sequence[Mark]],
    ) -> None:
        super().__init__(owner)
        self._project_state = project_state
        self._view = view
        self._words = words
        self._proposed_marks = proposed_marks
        self._shown: dict[str, tuple[str, int]] = {}
        """This holds, by the line's id, the text with which a line was last shown and its number of proposed marks."""
        self.approve = action(owner, self.tr("&Approve and go on"), partial(self._decide, Status.APPROVED), "Return")
        self.doubt = action(owner, self.tr("Mark &doubtful"), partial(self._decide, Status.DOUBTFUL), "Ctrl+Return")
        self.mark_illegible = action(
            owner, self.tr("Mark &illegible"), partial(self._decide, Status.ILLEGIBLE), "Ctrl+Shift+Return"
        )
        self.approve_page = action(owner, self.tr("Approve the whole pa&ge"), self._approve_page, "Ctrl+Shift+A")
        self.commands = [self.approve, self.doubt, self.mark_illegible, self.approve_page]
        for each in self.commands:
            # A key held down must not approve lines that no one has looked at.
            each.setAutoRepeat(False)

    def _decide(self, status: Status) -> None:
        """Decide the line, unless the scholar has yet to see the text that would be decided."""
        state = self._project_state
        if self._words.finish_word():
            state.remarked.emit(self.tr("The letter has been put into its word. Look at it, and then decide."))
        elif status is Status.APPROVED and state.line and state.line.waits_for_review and self._view.show_unseen():
            state.remarked.emit(self.tr("This part of the line had not been shown. Read it, and then approve."))
        else:
            state.decide(status, self._proposed_marks)

    def _appearance(self, record: LineRecord) -> tuple[str, int]:
        return record.working_text, len(self._proposed_marks(record, record.working_text))

    def note_shown(self, record: LineRecord) -> None:
        """Take note that a line's whole text has been in view."""
        if record.status is Status.UNREVIEWED:
            self._shown[record.line.id] = self._appearance(record)

    def note_current_line(self) -> None:
        """Take note that the current line is shown, if all of it has been in view."""
        if self._project_state.line and self._view.first_unseen() is None:
            self.note_shown(self._project_state.line)

    def _was_shown(self, record: LineRecord) -> bool:
        if not self._project_state.advice.has_text(record):
            return False
        return self._shown.get(record.line.id) == self._appearance(record)

    def _approve_page(self) -> None:
        """Approve the page's unreviewed lines, unless some have not been shown. Then go to the first of those."""
        state = self._project_state
        if self._words.finish_word() or not state.flush() or state.line is None:
            return
        self.note_current_line()
        waiting = state.approvable_lines()
        unseen = [index for index in waiting if not self._was_shown(state.lines[index])]
        if not waiting:
            state.remarked.emit(self.tr("This page has no unreviewed text to approve."))
        elif unseen:
            if unseen[0] == state.line_index:
                self._view.show_unseen()
            else:
                state.open_line(unseen[0])
            state.remarked.emit(
                self.tr(
                    "Nothing is approved, because %n line(s) had not been shown. Read on from here.", "", len(unseen)
                )
            )
        else:
            state.approve_lines(waiting, self._proposed_marks)
