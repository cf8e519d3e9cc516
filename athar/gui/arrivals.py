"""Work that comes from outside: a typed transcription, and a colleague's copy of the project."""

from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QDialog, QVBoxLayout, QWidget

from athar.domain import LineRecord
from athar.domain.spans import Span
from athar.errors import UserError
from athar.gui import dialogs, theme
from athar.gui.desk import Desk
from athar.gui.ink_table import InkTable, Row, Wording
from athar.gui.jobs import JobBar
from athar.gui.keys import action
from athar.gui.names import place_name
from athar.gui.translation import said
from athar.workflows import aligning, merging
from athar.workflows.backups import back_up
from athar.workflows.report import Report

_MOST_SHOWN = 400


def _whole(record: LineRecord) -> Span:
    return 0, len(record.working_text)


class Arrivals(QObject):
    line_chosen = Signal(str, object)

    def __init__(self, owner: QWidget, desk: Desk, jobs: JobBar) -> None:
        super().__init__(owner)
        self._owner, self._desk, self._jobs = owner, desk, jobs
        self.listed: InkTable | None = None
        self.approve = action(owner, self.tr("Approve this page's &imported text…"), lambda: desk.amend(self._approve))
        self.commands = [
            action(owner, self.tr("Lay a typed transcription &over the lines…"), self._ask_transcription),
            action(owner, self.tr("&Merge a colleague's copy…"), self._ask_copy),
        ]

    def offer_strays(self) -> None:
        question = self.tr(
            "A synchronising program has left a second copy of this project's database, which may hold work done on"
            " another computer. Merge it into this one?"
        )
        for path in self._desk.project.stray_copies():
            if dialogs.confirm(self._owner, question):
                self.merge(path)

    def _ask_transcription(self) -> None:
        if paths := dialogs.ask_files(self._owner, self.tr("Choose your transcription: Word, text or TEI")):
            self.align(paths[0])

    def _ask_copy(self) -> None:
        if path := dialogs.ask_folder(self._owner, self.tr("Choose your colleague's copy of this project")):
            self.merge(path)

    def _list(self, title: str, advice: str, rows: list[Row], titles: list[str]) -> None:
        """In a window of its own, which stays open while the lines are looked at."""
        dialog, table = QDialog(self._owner), InkTable(self._desk.project, 460)
        table.show_rows(rows, titles)
        table.line_chosen.connect(self.line_chosen)
        column = QVBoxLayout(dialog)
        column.addWidget(theme.label(f"{advice} {self.tr('Double-click a row to go to its line.')}", wrap=True))
        column.addWidget(table)
        dialog.finished.connect(table.strips.close)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.setWindowTitle(title)
        dialog.resize(1200, 520)
        dialog.show()
        self.listed = table

    def align(self, path: Path) -> None:
        done: list[aligning.Aligned] = []

        def work(report: Report) -> str:
            done.append(aligning.align(self._desk.project, path, report))
            return str(done[0])

        def show() -> None:
            rows = [
                Row(place_name(page, record), record.line.id, _whole, [Wording("", remark=self.tr("found no text"))])
                for page, record in done[0].lines_without_text
            ]
            for each in done[0].text_without_line:
                label, line_id = (place_name(*each.after), each.after[1].line.id) if each.after else ("", "")
                remark = self.tr("found no line; it follows this one") if each.after else self.tr("found no line")
                rows.append(Row(label, line_id, _whole, [Wording(each.text[:_MOST_SHOWN], remark=remark)]))
            if rows:
                self._list(self.tr("What is left over"), said(str(done[0])), rows, [""])

        if self._desk.flush():
            self._jobs.start(self.tr("Aligning"), work, show)

    def merge(self, path: Path) -> None:
        rows: list[Row] = []

        def work(report: Report) -> str:
            with suppress(UserError, OSError):
                back_up(self._desk.project, at_once=True)
            merged = merging.merge(self._desk.project, path, report)
            for page, record in merging.conflicts(self._desk.project):
                wordings = [
                    Wording(rival.text, remark=f"{theme.SIGNS[rival.status]} {rival.reviewer}")
                    for rival in record.rivals
                ]
                rows.append(Row(place_name(page, record), record.line.id, _whole, wordings[:2]))
            return str(merged)

        def show() -> None:
            if rows:
                advice = self.tr(
                    "You have each decided these lines differently. They wait for review until you choose."
                )
                self._list(self.tr("Lines in conflict"), advice, rows, ["", ""])

        if self._desk.flush():
            self._jobs.start(self.tr("Merging"), work, show)

    def _approve(self) -> None:
        desk, page = self._desk, self._desk.page
        if not (page and (lines := aligning.awaiting(desk.project, page))):
            desk.remarked.emit(self.tr("No unreviewed line of this page has imported text."))
            return
        table = InkTable(desk.project, 520)
        table.setMinimumSize(1150, 480)
        rows = [
            Row(place_name(page, r), r.line.id, _whole, [Wording(r.transcripts[-1].text, choice=r.line.id)])
            for r in lines
        ]
        table.show_rows(rows, ticked=True)
        advice = self.tr("The ticked lines are approved in your name, with this text. Undo takes them all back.")
        agreed = dialogs.ask_form(self._owner, self.tr("Approve the imported text"), [("", table)], advice)
        table.strips.close()
        if agreed:
            aligning.approve_imported(desk.review, [r for r in lines if r.line.id in table.content.ticked])
