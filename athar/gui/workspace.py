"""An open project: its pages, the page, and the line under review."""

from PySide6.QtWidgets import QSplitter

from athar.gui.desk import Desk
from athar.gui.page_list import PageList
from athar.gui.page_view import PagePanel
from athar.gui.picture import Lightbox
from athar.gui.review_panel import ReviewPanel
from athar.workflows.project import Project


class Workspace(QSplitter):
    def __init__(self, project: Project) -> None:
        super().__init__()
        self.desk, self.lightbox = Desk(project, self), Lightbox(project, self)
        self.desk.page_changed.connect(self._show_picture)
        self.page = PagePanel(self.desk, self.lightbox)
        self.review = ReviewPanel(self.desk, self.lightbox)
        self.review.words.word_lit.connect(self.page.view.light_word)
        self.page.view.line_clicked.connect(lambda index: self.desk.open_line(index))
        for widget, stretch in ((PageList(self.desk), 0), (self.page, 2), (self.review, 3)):
            self.addWidget(widget)
            self.setStretchFactor(self.count() - 1, stretch)
        self.setChildrenCollapsible(False)
        self.setHandleWidth(6)
        self.setSizes([150, 470, 780])

    def _show_picture(self) -> None:
        page, *upcoming = self.desk.pages[self.desk.page_index : self.desk.page_index + 2]
        self.lightbox.show(page, upcoming[0] if upcoming else None)
