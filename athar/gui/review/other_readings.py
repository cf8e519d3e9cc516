"""This module has the pane that lists the wordings of the whole line, with the commands that use or reject one."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget

from athar.domain import LineRecord
from athar.gui.actions_with_shortcuts import action, button
from athar.gui.interlinear.line_editor import LineEditor
from athar.gui.parallels.parallel_card import ParallelCard
from athar.gui.project.project_state import ProjectState
from athar.gui.review.whole_line_wordings_list import EvidenceList
from athar.workflows.line_evidence import Channel, line_wordings

_FROM_ELSEWHERE = (Channel.RIVAL, Channel.IMPORTED, Channel.SECOND)


def has_wordings_from_elsewhere(record: LineRecord) -> bool:
    """Say whether the line has a conflict, an imported text beside its reading, or a second model's reading."""
    has_import = bool(record.reading) and any(transcript.text for transcript in record.transcripts)
    return bool(record.rivals or has_import or record.second_reading)


class OtherReadings(QWidget):
    """While it is folded, this pane lists only the wordings that came from elsewhere. Unfolded, it lists them all."""

    unfolding_wanted = Signal()

    def __init__(self, owner: QWidget, project_state: ProjectState, editor: LineEditor, card: ParallelCard) -> None:
        super().__init__()
        self._project_state = project_state
        self._editor = editor
        self._card = card
        self._listed_line_id: str | None = None
        self.is_unfolded = False
        self.list = EvidenceList()
        self.use = action(owner, self.tr("&Use the selected reading"), self._use, "Alt+Return")
        self.reject = action(owner, self.tr("&Reject the selected reading"), self._reject, "Alt+Delete")
        select_next = action(owner, self.tr("Select the next reading"), lambda: self._select(1), "Alt+Down")
        select_previous = action(owner, self.tr("Select the previous reading"), lambda: self._select(-1), "Alt+Up")
        self.commands = [select_next, select_previous, self.use, self.reject]
        buttons = QHBoxLayout()
        self._buttons = buttons
        buttons.addStretch()
        for command, text in (
            (select_next, self.tr("Select")),
            (self.reject, self.tr("Reject")),
            (self.use, self.tr("Use")),
        ):
            made = button(command, text)
            made.setObjectName("small")
            buttons.addWidget(made)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(3)
        column.addWidget(self.list, 1)
        column.addLayout(buttons)
        self.list.doubleClicked.connect(self.use.trigger)
        self.list.selectionModel().currentChanged.connect(self._follow_selection)

    def refresh(self, *, in_view: bool) -> None:
        """List the current line's wordings. While the pane is out of view, it lists none."""
        record = self._project_state.line
        text = self._editor.text
        wordings = line_wordings(record, text) if record and in_view else []
        if not self.is_unfolded:
            wordings = [wording for wording in wordings if wording.channel in _FROM_ELSEWHERE]
        line_id = record.line.id if record else None
        if wordings or self.list.offers:
            self.list.show_offers(wordings, self._editor.direction, text, same_line=line_id == self._listed_line_id)
        self._listed_line_id = line_id
        self._follow_selection()

    def folded_height(self) -> int:
        """Return the height in which the listed wordings and the buttons all show."""
        rows = sum(map(self.list.sizeHintForRow, range(len(self.list.offers))))
        return rows + self._buttons.sizeHint().height() + 3

    def _follow_selection(self) -> None:
        chosen = self.list.chosen
        if chosen and chosen.match:
            self._card.show_match(chosen.match)
        self.use.setEnabled(chosen is not None)
        self.reject.setEnabled(chosen is not None and chosen.channel is not Channel.VISUAL)

    def _select(self, rows: int) -> None:
        """Move the selection. The list unfolds when there is nothing more to select in it."""
        if not self.list.step(rows) and rows > 0 and not self.is_unfolded:
            self.unfolding_wanted.emit()
            self.list.step(rows)

    def _use(self) -> None:
        chosen = self.list.chosen
        if chosen:
            self._project_state.accept(chosen.proposal)

    def _reject(self) -> None:
        chosen = self.list.chosen
        if chosen:
            self._project_state.reject(chosen.proposal)
