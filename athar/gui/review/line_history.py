"""A line's history: every reading, and every entry of its log."""

from html import escape

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QTextBrowser

from athar.domain import Action, Decision, Status
from athar.gui import theme
from athar.gui.markup.mark_kinds import MarkKinds
from athar.gui.project.project_state import ProjectState
from athar.gui.translation import isolated


class HistoryView(QTextBrowser):
    def __init__(self, project_state: ProjectState) -> None:
        super().__init__()
        self._project_state, self._kinds = project_state, MarkKinds(self)
        self.setFrameShape(QTextBrowser.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setAccessibleName(self.tr("History"))
        self.document().setDocumentMargin(10)
        project_state.line_changed.connect(self._refresh)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _deed(self, entry: Decision) -> str:
        decided = {
            Status.APPROVED: self.tr("Approved"),
            Status.DOUBTFUL: self.tr("Marked doubtful"),
            Status.ILLEGIBLE: self.tr("Marked illegible"),
            Status.UNREVIEWED: self.tr("Marked unreviewed"),
        }[entry.status]
        evidence = f"{entry.proposal.source}, {isolated(entry.proposal.origin)}" if entry.proposal else ""
        marked = self._kinds.describe(entry.mark) if entry.mark else ""
        return {
            Action.DECIDE: decided,
            Action.IMPORT: self.tr("{0} in an imported file").format(decided),
            Action.INHERIT: self.tr("{0} with an earlier outline").format(decided),
            Action.ACCEPT: self.tr("Accepted evidence ({0})").format(evidence),
            Action.REJECT: self.tr("Rejected evidence ({0})").format(evidence),
            Action.NOTE: self.tr("Noted a variant ({0})").format(evidence),
            Action.SUPERSEDE: self.tr("Typed over an edit made in another window"),
            Action.MARK: self.tr("Marked: {0}").format(marked),
            Action.UNMARK: self.tr("Removed a mark: {0}").format(marked),
            Action.REPLACE: self.tr("Replaced words in the decided text"),
            Action.EDIT: self.tr("Replaced words in the unapproved text"),
            Action.MERGE: self.tr("Joined with a colleague's copy"),
            Action.UNDO: self.tr("Undid an entry"),
        }[entry.action]

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        if (record := self._project_state.line) is None:
            self.clear()
            return
        readings, log = self._project_state.project.history(record.line.id)
        undone = {entry.undoes for entry in log}
        rows = [(self.tr("Read by {0}").format(reading.model), reading.visual) for reading in readings]
        for entry in log:
            text = entry.proposal.text if entry.proposal else "" if entry.mark else entry.text
            if (
                entry.draft
                and entry.draft != text
                and entry.action in (Action.ACCEPT, Action.EDIT, Action.UNDO, Action.SUPERSEDE)
            ):
                rows.append((self.tr("Unapproved text at that time"), entry.draft))
            parts = [self._deed(entry), entry.reviewer, f"\u200e{entry.time.astimezone():%Y-%m-%d %H:%M}"]
            rows.append((" · ".join([*parts, *([self.tr("undone")] if entry.id in undone else [])]), text))
        way = "rtl" if self.isRightToLeft() else "ltr"
        self.setHtml(
            "".join(
                f'<div dir="{way}" style="color: {theme.colours().muted}">{escape(deed)}</div>'
                f'<div dir="{record.direction}" style="font: 22px Amiri; margin-bottom: 6px">{escape(text)}</div>'
                for deed, text in reversed(rows)
            )
            or escape(self.tr("Nothing has happened to this line yet."))
        )
