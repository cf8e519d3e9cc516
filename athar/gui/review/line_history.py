"""This module shows a line's history: every reading, and every entry of its log."""

from html import escape
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QTextBrowser

from athar.domain import Action, Decision, Proposal, Source, Status
from athar.domain.join_decision_logs import MERGER
from athar.gui import theme
from athar.gui.markup.mark_labels_and_keys import MarkKinds
from athar.gui.parallels.citation_text import cited
from athar.gui.project.project_state import ProjectState
from athar.gui.translation import isolated, translated
from athar.gui.widgets.display_names import source_name
from recognizer.messages import Message

_ACTIONS_THAT_SHOW_DRAFT = (Action.ACCEPT, Action.EDIT, Action.UNDO, Action.SUPERSEDE)
_LOGGED_MODEL_NAMES = {str(name): name for name in (Message("this project's words"), Message("the parallel"))}
"""The log keeps these names of language models as plain English, so each is mapped back to its message."""


class _HistoryRow(NamedTuple):
    caption: str
    text: str


def _origin_of(proposal: Proposal) -> str:
    if proposal.citation:
        origin = cited(proposal.citation)
    elif proposal.source is Source.LANGUAGE:
        names = (_LOGGED_MODEL_NAMES.get(name, name) for name in proposal.origin.split(" + "))
        origin = translated(Message.joined(names, " + "))
    else:
        origin = proposal.origin
    return " · ".join(filter(None, (source_name(proposal.source), isolated(origin))))


def _text_of(entry: Decision) -> str:
    """Return the wording to show for a log entry. A mark has none, because its caption quotes the marked words."""
    if entry.proposal:
        return entry.proposal.text
    return "" if entry.mark else entry.text


class HistoryView(QTextBrowser):
    """This view lists the current line's log entries, newest first, and then its readings."""

    def __init__(self, project_state: ProjectState) -> None:
        super().__init__()
        self._project_state = project_state
        self._kinds = MarkKinds(self)
        self.setFrameShape(QTextBrowser.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setAccessibleName(self.tr("History"))
        self.document().setDocumentMargin(10)
        project_state.line_changed.connect(self._refresh)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _describe(self, entry: Decision) -> str:
        """Say in a few words what a log entry did."""
        decided = {
            Status.APPROVED: self.tr("Approved"),
            Status.DOUBTFUL: self.tr("Marked doubtful"),
            Status.ILLEGIBLE: self.tr("Marked illegible"),
            Status.UNREVIEWED: self.tr("Marked unreviewed"),
        }[entry.status]
        evidence = _origin_of(entry.proposal) if entry.proposal else ""
        if entry.proposal and entry.proposal.lemma and entry.proposal.lemma[1]:
            _, lemma, _ = entry.proposal.lemma
            evidence = self.tr("for “{0}”").format(isolated(lemma)) + f" · {evidence}"
        marked = self._kinds.describe(entry.mark) if entry.mark else ""
        return {
            Action.DECIDE: decided,
            Action.IMPORT: self.tr("{0} in an imported file").format(decided),
            Action.INHERIT: self.tr("{0} with an earlier outline").format(decided),
            Action.ACCEPT: self.tr("Took a reading ({0})").format(evidence),
            Action.REJECT: self.tr("Rejected a reading ({0})").format(evidence),
            Action.NOTE: self.tr("Noted a variant ({0})").format(evidence),
            Action.SUPERSEDE: self.tr("Typed over an edit made in another window"),
            Action.MARK: self.tr("Marked: {0}").format(marked),
            Action.UNMARK: self.tr("Removed a mark: {0}").format(marked),
            Action.REPLACE: self.tr("Replaced words in the decided text"),
            Action.EDIT: self.tr("Replaced words in the unapproved text"),
            Action.MERGE: self.tr("Joined with a colleague's copy"),
            Action.UNDO: self.tr("Undid an entry"),
        }[entry.action]

    def _rows(self, line_id: str) -> list[_HistoryRow]:
        """Return the rows for a line's readings and then for its log, in the reverse of the order shown."""
        readings, log = self._project_state.project.history(line_id)
        undone = {entry.undoes for entry in log}
        rows = [
            _HistoryRow(self.tr("Read by {0}").format(isolated(reading.model)), reading.visual) for reading in readings
        ]
        for entry in log:
            text = _text_of(entry)
            if entry.draft and entry.draft != text and entry.action in _ACTIONS_THAT_SHOW_DRAFT:
                rows.append(_HistoryRow(self.tr("Unapproved text at that time"), entry.draft))
            parts = [self._describe(entry)]
            if entry.reviewer != MERGER:
                parts.append(isolated(entry.reviewer))
            parts.append(isolated(f"\u200e{entry.time.astimezone():%Y-%m-%d %H:%M}"))
            if entry.id in undone:
                parts.append(self.tr("undone"))
            rows.append(_HistoryRow(" · ".join(parts), text))
        return rows

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        record = self._project_state.line
        if record is None:
            self.clear()
            return
        caption_direction = "rtl" if self.isRightToLeft() else "ltr"
        html = "".join(
            f'<div dir="{caption_direction}" style="color: {theme.colours().muted}">{escape(row.caption)}</div>'
            f'<div dir="{record.direction}" style="font: 22px Amiri; margin-bottom: 6px">{escape(row.text)}</div>'
            for row in reversed(self._rows(record.line.id))
        )
        self.setHtml(html or escape(self.tr("Nothing has happened to this line yet.")))
