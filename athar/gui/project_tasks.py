"""What can be done to an open project as a whole, each as a background job."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from athar.domain import Page
from athar.errors import UserError
from athar.gui import dialogs
from athar.gui.desk import Desk
from athar.gui.jobs import JobBar
from athar.gui.keys import action
from athar.gui.translation import said
from athar.workflows import checking, exporting, importing, recognition
from athar.workflows.report import Report

_STOCK_MILLISECONDS = 700
# So many pages are read as soon as they are in, to be reviewed while the rest are still coming.
_READ_AT_ONCE = 5


class ProjectTasks(QObject):
    _page_read = Signal(object)

    def __init__(self, owner: QWidget, desk: Desk, jobs: JobBar) -> None:
        super().__init__(owner)
        self._owner, self._desk, self._jobs, self._project = owner, desk, jobs, desk.project
        self._page_read.connect(self._show_page_read)
        self._stocktaking = QTimer(self, singleShot=True, interval=_STOCK_MILLISECONDS)
        self._stocktaking.timeout.connect(lambda: desk.take_stock())
        self.add_files = action(owner, self.tr("&Add pages…"), self._ask_files, "Ctrl+I")
        self.add_folder = action(owner, self.tr("Add a &folder…"), self._ask_folder, "Ctrl+Shift+I")
        self.add_link = action(owner, self.tr("Add from a IIIF lin&k…"), self.ask_link)
        add_part = action(owner, self.tr("Add pa&rt of a PDF…"), self._ask_part)
        add_lines = action(owner, self.tr("Add a folder of &line images…"), lambda: self._ask_folder(lines=True))
        add_approved = action(
            owner, self.tr("Add a folder of finished &transcriptions…"), lambda: self._ask_folder(approved=True)
        )
        self.read = action(owner, self.tr("&Read the pages"), self.recognise, "F5")
        self.export = action(owner, self.tr("&Export…"), self._export, "Ctrl+E")
        self.groups: list[list[QAction]] = [
            [self.add_files, self.add_folder, add_part, self.add_link, add_lines, add_approved],
            [self.read],
            [
                self.export,
                action(owner, self.tr("&Save a copy…"), self._save_copy),
                action(owner, self.tr("&Check the project"), self._check),
            ],
        ]

    def _show_page_read(self, page: Page) -> None:
        if self._desk.page is None or page.id == self._desk.page.id:
            self._desk.refresh()
        elif (tally := self._desk.tallies.get(page.id)) and tally == self._project.tallies(page.id).get(page.id):
            # Its lines were there before, and taking stock of a long project is a pause.
            return
        elif not self._stocktaking.isActive():
            self._stocktaking.start()

    def resume(self) -> None:
        if recognition.is_unfinished(self._project):
            self.recognise()

    def _ask_files(self) -> None:
        if paths := dialogs.ask_files(self._owner, self.tr("Add images, PDFs, PAGE or ALTO files, or zips")):
            self.add(paths)

    def _ask_part(self) -> None:
        paths = dialogs.ask_files(self._owner, self.tr("Choose a PDF, a TIFF or a IIIF manifest"))
        if paths and (pages := dialogs.ask_pages(self._owner)) is not None:
            self.add(paths, pages=pages)

    def ask_link(self, link: str = "") -> None:
        if choice := dialogs.ask_link(self._owner, link):
            self.add([choice[0]], pages=choice[1])

    def _ask_folder(self, *, lines: bool = False, approved: bool = False) -> None:
        title = self.tr("Add a folder whose text is recorded as approved") if approved else self.tr("Add a folder")
        if folder := dialogs.ask_folder(self._owner, title):
            self.add([folder], lines=lines, approved=approved)

    def add(
        self, inputs: Sequence[Path | str], *, lines: bool = False, pages: str = "", approved: bool = False
    ) -> None:
        """Import, and then read what came in."""

        def work(report: Report) -> str:
            arrivals = count(1)

            def arrived(page: Page) -> None:
                if next(arrivals) <= _READ_AT_ONCE:
                    # Whatever keeps it from being read is reported when the rest are.
                    with suppress(UserError):
                        recognition.recognise(self._project, Report(), threads=1, only=page)
                self._page_read.emit(page)

            return str(
                importing.import_pages(
                    self._project, inputs, report, lines=lines, pages=pages, approved=approved, page_done=arrived
                )
            )

        self._jobs.start(self.tr("Importing"), work, self.recognise)

    def recognise(self, *, decided: bool = True) -> None:
        def work(report: Report) -> str:
            # One thread, so that a core is left for reviewing meanwhile.
            read = recognition.recognise(
                self._project, report, threads=1, decided=decided, page_done=self._page_read.emit
            )
            return self.tr("Lines read: {0}.").format(read) if read else self.tr("Every page has been read.")

        self._jobs.start(self.tr("Reading"), work)

    def _export(self) -> None:
        if self._desk.flush() and (choice := dialogs.ask_export(self._owner, self._project.title)):

            def work(report: Report) -> str:
                summary = exporting.export(
                    self._project, choice.kind, choice.path, report, audit=choice.audit, diplomatic=choice.diplomatic
                )
                return self.tr("Exported to {0}. {1}").format(choice.path, said(summary))

            self._jobs.start(self.tr("Exporting"), work)

    def _save_copy(self) -> None:
        name = self.tr("{0} copy").format(self._project.title)
        if self._desk.flush() and (path := dialogs.ask_new_project(self._owner, self.tr("Save a copy"), name)):

            def work(report: Report) -> str:
                self._project.save_copy(path, report)
                return self.tr("A copy is saved as {0}.").format(path)

            self._jobs.start(self.tr("Saving a copy"), work)

    def _check(self) -> None:
        def work(report: Report) -> str:
            checking.check(self._project, report)
            return "" if report.failures else self.tr("The project is sound.")

        self._jobs.start(self.tr("Checking"), work)
