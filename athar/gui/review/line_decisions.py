"""This module has the commands that decide the current line, or approve a whole page once all of it has been shown."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from athar.domain import LineRecord, Status
from athar.domain.markup import Mark
from athar.gui.actions_with_shortcuts import action
from athar.gui.project.project_state import ProjectState


class LineDecisions(QObject):
    """This object owns the deciding commands. `proposed_marks` gives the marks that are on show with a line's text."""

    def __init__(
        self,
        owner: QWidget,
        project_state: ProjectState,
        proposed_marks: Callable[[LineRecord, str], Sequence[Mark]],
    ) -> None:
        super().__init__(owner)
        self._project_state = project_state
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
        self._project_state.decide(status, self._proposed_marks)

    def _appearance(self, record: LineRecord) -> tuple[str, int]:
        return record.working_text, len(self._proposed_marks(record, record.working_text))

    def note_shown(self, record: LineRecord) -> None:
        """Take note that a line's whole text has been in view."""
        if record.status is Status.UNREVIEWED:
            self._shown[record.line.id] = self._appearance(record)

    def _was_shown(self, record: LineRecord) -> bool:
        if not self._project_state.advice.has_text(record):
            return False
        return self._shown.get(record.line.id) == self._appearance(record)

    def _approve_page(self) -> None:
        """Approve the page's unreviewed lines, unless some have not been shown. Then go to the first of those."""
        state = self._project_state
        if not state.flush() or state.line is None:
            return
        self.note_shown(state.line)
        waiting = state.approvable_lines()
        unseen = [index for index in waiting if not self._was_shown(state.lines[index])]
        if not waiting:
            state.remarked.emit(self.tr("This page has no unreviewed text to approve."))
        elif unseen:
            state.open_line(unseen[0])
            state.remarked.emit(
                self.tr(
                    "Nothing is approved, because %n line(s) had not been shown. Read on from here.", "", len(unseen)
                )
            )
        else:
            state.approve_lines(waiting, self._proposed_marks)
