"""An open project: its pages, the page, and the line under review."""

from PySide6.QtWidgets import QSplitter

from athar.gui.desk import Desk
from athar.gui.layout_bar import LayoutBar
from athar.gui.page_list import PageList
from athar.gui.page_tasks import PageTasks
from athar.gui.page_view import PagePanel
from athar.gui.picture import Lightbox
from athar.gui.project_jobs import ProjectJobs
from athar.gui.review_panel import ReviewPanel


class Workspace(QSplitter):
    def __init__(self, jobs: ProjectJobs) -> None:
        super().__init__()
        self.desk = Desk(jobs, self)
        self.lightbox = Lightbox(jobs.project, jobs.background, self)
        self.desk.page_changed.connect(self._show_picture)
        self.page = PagePanel(self.desk, self.lightbox)
        self.review = ReviewPanel(self.desk, self.lightbox)
        self.pages = PageList(self.desk)
        self.page_tasks = PageTasks(self.pages, self.desk)
        self.lines = LayoutBar(self.desk, self.lightbox, self.page.view)
        self.page.column.insertWidget(0, self.lines)
        self.addAction(self.lines.switch)
        self.lines.switch.toggled.connect(self._switch)
        self._review_sizes: list[int] = []
        self.review.words.word_lit.connect(self.page.view.light_word)
        self.page.view.line_clicked.connect(lambda index: self.desk.open_line(index))
        for widget, stretch in ((self.pages, 0), (self.page, 2), (self.review, 3)):
            self.addWidget(widget)
            self.setStretchFactor(self.count() - 1, stretch)
        self.setChildrenCollapsible(False)
        self.setHandleWidth(6)
        self.setSizes([150, 470, 780])

    def set_active(self, active: bool) -> None:
        """Its actions are in the menus, where their keys would go on changing lines that are out of sight."""
        if not active:
            self.lines.switch.setChecked(False)
        self.lines.switch.setEnabled(active)
        self.lines.find_again.setEnabled(active)
        self.page_tasks.group.setEnabled(active)
        self.review.set_active(active and not self.lines.switch.isChecked())

    def _switch(self, editing: bool) -> None:
        self.review.set_active(not editing)
        if editing:
            self._review_sizes = pages, page, review = self.sizes()
            self.setSizes([pages, max(page, review), min(page, review)])
        else:
            self.setSizes(self._review_sizes)

    def _show_picture(self) -> None:
        page, *upcoming = self.desk.pages[self.desk.page_index : self.desk.page_index + 2]
        self.lightbox.show(page, upcoming[0] if upcoming else None)
