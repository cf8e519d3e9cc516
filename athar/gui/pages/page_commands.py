"""This module has the commands that move, turn, number and set aside the chosen pages."""

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QActionGroup
from PySide6.QtWidgets import QCheckBox, QLineEdit, QSpinBox

from athar.gui.actions_with_shortcuts import action
from athar.gui.dialogs import file_choosers_and_prompts
from athar.gui.jobs.background_threads import Lane
from athar.gui.pages.page_list import PageList
from athar.gui.project.project_state import ProjectState
from athar.gui.widgets.display_names import folio_name
from athar.workflows import arranging
from athar.workflows.layout import LayoutEditor
from athar.workflows.report import Report
from recognizer.messages import Message


class PageCommands(QObject):
    """This object adds the commands to the page list. `groups` has them as the menu lists them."""

    def __init__(self, pages: PageList, project_state: ProjectState) -> None:
        super().__init__(pages)
        self._pages = pages
        self._project_state = project_state
        self.groups = [
            [action(pages, self.tr("&Folio number…"), self._ask_folio, "Ctrl+G")],
            [
                action(pages, self.tr("Turn &clockwise"), lambda: self._turn(1), "Ctrl+R"),
                action(pages, self.tr("Turn &anticlockwise"), lambda: self._turn(-1), "Ctrl+Shift+R"),
            ],
            [
                action(pages, self.tr("Move &earlier"), lambda: self._move_by_one(-1), "Ctrl+Shift+PgUp"),
                action(pages, self.tr("Move &later"), lambda: self._move_by_one(1), "Ctrl+Shift+PgDown"),
                action(pages, self.tr("&Move to…"), self._ask_place),
            ],
            [action(pages, self.tr("&Set aside, or bring back"), self._set_aside, "Ctrl+Shift+D")],
        ]
        self.group = QActionGroup(self)
        self.group.setExclusive(False)
        for each in pages.actions():
            self.group.addAction(each)
        pages.dropped.connect(self.move_before)

    def add_group(self, commands: list[QAction]) -> None:
        """Offer further commands that change a page, in the menu and on a right click."""
        self.groups.append(commands)
        self._pages.addActions(commands)
        for each in commands:
            self.group.addAction(each)

    def move_before(self, row: int) -> None:
        """Move the chosen pages to stand before this row, or to the end if there is no such row."""
        project_state = self._project_state
        chosen = {page.id for page in self._pages.chosen()}
        before = project_state.pages[row].id if row < len(project_state.pages) else None
        project_state.rearrange(lambda: arranging.move_pages(project_state.project, chosen, before))

    def _move_by_one(self, by: int) -> None:
        rows = [self._project_state.pages.index(page) for page in self._pages.chosen()]
        if by < 0:
            self.move_before(max(rows[0] - 1, 0))
        else:
            self.move_before(rows[-1] + 2)

    def _ask_place(self) -> None:
        pages = self._project_state.pages
        chosen = self._pages.chosen()
        # The chosen pages can go before any other page, or to the end.
        destinations = [row for row, page in enumerate(pages) if page not in chosen]
        destinations.append(len(pages))
        place = QSpinBox(minimum=1, maximum=len(destinations), value=pages.index(chosen[0]) + 1)
        place.selectAll()
        advice = self.tr("1 is the front of the book. Folio numbers move with their pages.")
        if file_choosers_and_prompts.ask_form(
            self._pages, self.tr("Move pages"), [(self.tr("&New place:"), place)], advice
        ):
            self.move_before(destinations[place.value() - 1])

    def _set_aside(self) -> None:
        chosen = self._pages.chosen()
        aside = not all(page.aside for page in chosen)
        message = self.tr("Set aside: kept, but not read, reviewed or exported.") if aside else self.tr("Brought back.")

        def write() -> None:
            arranging.set_aside(self._project_state.project, {page.id for page in chosen}, aside)
            self._project_state.changes.remarked.emit(message)

        self._project_state.rearrange(write)

    def _turn(self, quarters: int) -> None:
        review = self._project_state.review
        chosen = self._pages.chosen()
        title = self.tr("Turning")

        def work(report: Report) -> None:
            for number, page in enumerate(chosen):
                report.progress(number, len(chosen), Message.verbatim(title))
                with report.surviving():
                    LayoutEditor(review, review.project.page(page.id)).turn(quarters)

        if self._project_state.flush():
            self._project_state.jobs.start(title, work, lane=Lane.VIEW_JOBS)

    def _ask_folio(self) -> None:
        project_state = self._project_state
        page = self._pages.chosen()[0]
        folio = QLineEdit(page.folio, placeholderText=folio_name("12r"))
        folio.selectAll()
        onward = QCheckBox(self.tr("&Count on through the following pages"))
        onward.setChecked(True)
        overrule = QCheckBox(self.tr("&Replace numbers that were typed for them, or came with them"))
        onward.toggled.connect(overrule.setEnabled)
        advice = self.tr(
            "Write 12r, 12b or \u2067١٢و\u2069; 12v-13r for an opening, or 12 for a page number."
            " After a missing or misbound leaf, give the next page its true number;"
            " for a repeated one, write 12bis r."
        )
        rows = [(self.tr("&Folio:"), folio), ("", onward), ("", overrule)]
        if not file_choosers_and_prompts.ask_form(self._pages, self.tr("Folio number"), rows, advice):
            return
        text = folio.text()
        options = {"onward": onward.isChecked(), "overrule": overrule.isChecked()}
        message = self.tr("Pages numbered: {0}.")

        def write() -> None:
            numbered = arranging.number_folios(project_state.project, page.id, text, **options)
            project_state.changes.remarked.emit(message.format(numbered))

        project_state.rearrange(write)
