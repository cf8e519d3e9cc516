"""An open project: its pages, the page, and the line under review."""

from PySide6.QtWidgets import QSplitter

from athar.gui.jobs.project_jobs import ProjectJobs
from athar.gui.layout.layout_toolbar import LayoutBar
from athar.gui.pages.page_commands import PageCommands
from athar.gui.pages.page_image_loader import PageImageLoader
from athar.gui.pages.page_list import PageList
from athar.gui.pages.page_view import PagePanel
from athar.gui.project.project_state import ProjectState
from athar.gui.review.review_panel import ReviewPanel


class ManuscriptScreen(QSplitter):
    def __init__(self, jobs: ProjectJobs) -> None:
        super().__init__()
        self.project_state = ProjectState(jobs, self)
        self.lightbox = PageImageLoader(jobs.project, jobs.background, self)
        self.project_state.page_changed.connect(self._show_picture)
        self.page = PagePanel(self.project_state, self.lightbox)
        self.review = ReviewPanel(self.project_state, self.lightbox)
        self.pages = PageList(self.project_state)
        self.page_tasks = PageCommands(self.pages, self.project_state)
        self.lines = LayoutBar(self.project_state, self.lightbox, self.page.view)
        self.page.column.insertWidget(0, self.lines)
        self.addAction(self.lines.switch)
        self.lines.switch.toggled.connect(self._switch)
        self._review_sizes: list[int] = []
        self.review.words.word_lit.connect(self.page.view.light_word)
        self.page.view.line_clicked.connect(lambda index: self.project_state.open_line(index))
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
        page, *upcoming = self.project_state.pages[self.project_state.page_index : self.project_state.page_index + 2]
        self.lightbox.show(page, upcoming[0] if upcoming else None)
