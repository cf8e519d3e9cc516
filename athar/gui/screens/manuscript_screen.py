"""This is the main screen of an open project, with its list of pages, the page, and the line under review."""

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
    """This screen sets the three panels side by side, and creates the `ProjectState` that they share."""

    def __init__(self, jobs: ProjectJobs) -> None:
        super().__init__()
        self.project_state = ProjectState(jobs, self)
        self.image_loader = PageImageLoader(jobs.project, jobs.background, self)
        self.project_state.page_changed.connect(self._show_picture)
        self.page = PagePanel(self.project_state, self.image_loader)
        self.review = ReviewPanel(self.project_state, self.image_loader)
        self.pages = PageList(self.project_state)
        self.page_commands = PageCommands(self.pages, self.project_state)
        self.lines = LayoutBar(self.project_state, self.image_loader, self.page.view)
        self.page.column.insertWidget(0, self.lines)
        self.addAction(self.lines.switch)
        self.lines.switch.toggled.connect(self._set_editing_lines)
        self._review_sizes: list[int] = []
        """The panels get these widths back when the layout editor is closed."""
        self.review.words.outline_changed.connect(self.page.view.highlight_word)
        self.page.view.line_clicked.connect(lambda index: self.project_state.open_line(index))
        for widget, stretch in ((self.pages, 0), (self.page, 2), (self.review, 3)):
            self.addWidget(widget)
            self.setStretchFactor(self.count() - 1, stretch)
        self.setChildrenCollapsible(False)
        self.setHandleWidth(6)
        self.setSizes([150, 470, 780])

    def set_active(self, active: bool) -> None:
        """Turn the screen's commands on or off.

        They are in the menus too, so their keys would otherwise change lines while another screen is shown.
        """
        if not active:
            self.lines.switch.setChecked(False)
        self.lines.switch.setEnabled(active)
        self.lines.find_again.setEnabled(active)
        self.page_commands.group.setEnabled(active)
        self.review.set_active(active and not self.lines.switch.isChecked())

    def _set_editing_lines(self, editing: bool) -> None:
        """Change between reviewing and editing lines. While lines are edited, the page gets the wider panel."""
        self.review.set_active(not editing)
        if editing:
            self._review_sizes = self.sizes()
            list_width, page_width, review_width = self._review_sizes
            self.setSizes([list_width, max(page_width, review_width), min(page_width, review_width)])
        else:
            self.setSizes(self._review_sizes)

    def _show_picture(self) -> None:
        pages = self.project_state.pages
        index = self.project_state.page_index
        upcoming = pages[index + 1] if index + 1 < len(pages) else None
        self.image_loader.show(pages[index], upcoming)
