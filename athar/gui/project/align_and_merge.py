"""Work that comes from outside: a typed transcription, and a colleague's copy of the project."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QDialog, QVBoxLayout, QWidget

from athar.domain import LineRecord, Page
from athar.domain.text_spans import disputed_words
from athar.gui import theme
from athar.gui.dialogs import questions
from athar.gui.keyboard_shortcuts import action
from athar.gui.project.project_state import ProjectState
from athar.gui.translation import translated
from athar.gui.widgets.display_names import place_name
from athar.gui.widgets.ink_table import InkTable, Row, TableWording, whole_line
from athar.workflows import aligning

_MOST_SHOWN = 400


class AlignAndMerge(QObject):
    line_chosen = Signal(str, object)

    def __init__(self, owner: QWidget, project_state: ProjectState) -> None:
        super().__init__(owner)
        self._owner = owner
        self._project_state = project_state
        self.listed: InkTable | None = None
        project_state.jobs.aligned.connect(self._list_left_over)
        project_state.jobs.conflicts_found.connect(self._list_conflicts)
        self.approve = action(
            owner, self.tr("Approve this page's &imported text…"), partial(project_state.attempt, self._approve)
        )
        self.commands = [
            action(owner, self.tr("Lay a typed transcription &over the lines…"), self._ask_transcription),
            action(owner, self.tr("&Merge a colleague's copy…"), self._ask_copy),
        ]

    def offer_strays(self) -> None:
        question = self.tr(
            "A synchronising program has left a second copy of this project's database, which may hold work done on"
            " another computer. Merge it into this one?"
        )
        for path in self._project_state.project.stray_copies():
            if questions.confirm(self._owner, question):
                self.merge(path)

    def _ask_transcription(self) -> None:
        if paths := questions.ask_files(self._owner, self.tr("Choose your transcription: Word, text or TEI")):
            self.align(paths[0])

    def _ask_copy(self) -> None:
        if path := questions.ask_folder(self._owner, self.tr("Choose your colleague's copy of this project")):
            self.merge(path)

    def _list(self, title: str, advice: str, rows: list[Row], titles: list[str]) -> None:
        """In a window of its own, which stays open while the lines are looked at."""
        dialog = QDialog(self._owner)
        table = InkTable(self._project_state, 460)
        table.show_rows(rows, titles)
        table.line_chosen.connect(self.line_chosen)
        column = QVBoxLayout(dialog)
        column.addWidget(theme.label(f"{advice} {self.tr('Double-click a row to go to its line.')}", wrap=True))
        column.addWidget(table)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.setWindowTitle(title)
        dialog.resize(1200, 520)
        dialog.show()
        self.listed = table

    def align(self, path: Path) -> None:
        if self._project_state.flush():
            self._project_state.jobs.align(path)

    def merge(self, path: Path) -> None:
        if self._project_state.flush():
            self._project_state.jobs.merge(path)

    def _list_left_over(self, aligned: aligning.Aligned) -> None:
        rows = [
            Row(
                place_name(page, record),
                record.line.id,
                whole_line,
                [TableWording("", remark=self.tr("found no text"))],
            )
            for page, record in aligned.lines_without_text
        ]
        for each in aligned.text_without_line:
            text = each.text[:_MOST_SHOWN]
            if each.after:
                page, record = each.after
                wording = TableWording(text, remark=self.tr("found no line; it follows this one"))
                rows.append(Row(place_name(page, record), record.line.id, whole_line, [wording]))
            else:
                rows.append(Row("", "", whole_line, [TableWording(text, remark=self.tr("found no line"))]))
        if rows:
            self._list(self.tr("What is left over"), translated(str(aligned)), rows, [""])

    def _list_conflicts(self, conflicts: list[tuple[Page, LineRecord]]) -> None:
        rows = []
        for page, record in conflicts:
            texts = [rival.text for rival in record.rivals]
            wordings = [
                TableWording(
                    rival.text,
                    remark=f"{theme.SIGNS[rival.status]} {rival.reviewer}",
                    disputed=disputed_words(rival.text, texts),
                )
                for rival in record.rivals
            ]
            rows.append(Row(place_name(page, record), record.line.id, whole_line, wordings[:2]))
        if rows:
            advice = self.tr("You have each decided these lines differently. They wait for review until you choose.")
            self._list(self.tr("Lines in conflict"), advice, rows, ["", ""])

    def _approve(self) -> None:
        project_state = self._project_state
        page = project_state.page
        stored = aligning.awaiting(project_state.project, page) if page else []
        lines = [record for record in stored if not project_state.changes.waiting_on(record.line.id)]
        if not (page and lines):
            project_state.remarked.emit(self.tr("No unreviewed line of this page has imported text."))
            return
        table = InkTable(project_state, 520)
        table.setMinimumSize(1150, 480)
        rows = [
            Row(place_name(page, r), r.line.id, whole_line, [TableWording(r.transcripts[-1].text, choice=r.line.id)])
            for r in lines
        ]
        table.show_rows(rows, ticked=True)
        advice = self.tr("The ticked lines are approved in your name, with this text. Undo takes them all back.")
        if questions.ask_form(self._owner, self.tr("Approve the imported text"), [("", table)], advice):
            ticked = [record for record in lines if record.line.id in table.content.ticked]
            project_state.amend(partial(aligning.approve_imported, project_state.review, ticked))
