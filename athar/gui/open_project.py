"""An open project's views, of which one is shown at a time."""

from collections.abc import Callable

from PySide6.QtGui import QAction, QActionGroup
from PySide6.QtWidgets import QStackedWidget, QWidget

from athar.domain import LineRecord
from athar.domain.spans import Span
from athar.gui.arrivals import Arrivals
from athar.gui.collation_page import CollationPage
from athar.gui.description_form import DescriptionForm
from athar.gui.empty_state import EmptyState
from athar.gui.ink_table import InkTable
from athar.gui.jobs import JobBar
from athar.gui.keys import action
from athar.gui.language_tasks import LanguageTasks
from athar.gui.library_page import LibraryPage
from athar.gui.models_page import ModelsPage
from athar.gui.preview_page import PreviewPage
from athar.gui.project_tasks import ProjectTasks
from athar.gui.search_page import SearchPage
from athar.gui.teaching_bar import TeachingBar
from athar.gui.workspace import Workspace
from athar.workflows.project import Project


class OpenProject(QStackedWidget):
    """With no other view chosen it shows the workspace, or advice while the project has no pages."""

    def __init__(self, project: Project, jobs: JobBar, errands: JobBar, lessons: JobBar) -> None:
        super().__init__()
        self.workspace = Workspace(project, errands)
        self.desk = self.workspace.desk
        self.tasks = ProjectTasks(self, self.desk, jobs)
        self.teaching = TeachingBar(self.desk, self.tasks, lessons)
        self.addActions(self.teaching.actions())
        self.language = LanguageTasks(self, self.desk, jobs)
        advice = self.tr(
            "Drop photographs or a PDF here, or give a library's IIIF link.\n"
            "PAGE and ALTO from eScriptorium or Transkribus come in too."
        )
        steps = [self.tasks.add_files, self.tasks.add_folder, self.tasks.add_link]
        self.addWidget(EmptyState(self.tr("No pages yet"), advice, steps))
        self.addWidget(self.workspace)
        self._views: dict[QAction, QWidget] = {}
        self._choice = QActionGroup(self)
        self._choice.setExclusionPolicy(QActionGroup.ExclusionPolicy.ExclusiveOptional)
        self.library, self.models = LibraryPage(self.desk, jobs), ModelsPage(self.desk, self.tasks, jobs)
        self.description = DescriptionForm(self, self.desk)
        self.search = SearchPage(self.desk, errands)
        self.preview = PreviewPage(self.desk, [self.tasks.export, self.description.ask])
        self.collation, self.arrivals = CollationPage(self.desk, errands), Arrivals(self, self.desk, jobs)
        for page in (self.search.table, self.preview, self.collation.table, self.arrivals):
            page.line_chosen.connect(self._open_line)
        self.show_search = self._view(self.search, self.tr("&Search"), "Ctrl+F")
        self.show_preview = self._view(self.preview, self.tr("&Edition"), "Ctrl+Shift+P")
        self.show_collation = self._view(self.collation, self.tr("&Collation"), "Ctrl+Shift+C")
        self.show_library = self._view(self.library, self.tr("&Library"), "Ctrl+L")
        self.show_models = self._view(self.models, self.tr("&Models"), "Ctrl+Shift+M")
        self.views = list(self._views)
        self._leave = action(self, self.tr("Back to the pages"), self._show_workspace, "Escape")
        self._leave.setEnabled(False)
        self.desk.pages_changed.connect(self._turn)

    def _view(self, widget: QWidget, title: str, key: str) -> QAction:
        switch = action(self, title, lambda: None, key)
        switch.setCheckable(True)
        switch.toggled.connect(self._turn)
        self._choice.addAction(switch)
        self.addWidget(widget)
        self._views[switch] = widget
        return switch

    def _show_workspace(self) -> None:
        if chosen := self._choice.checkedAction():
            chosen.setChecked(False)

    def _open_line(self, line_id: str, place: Callable[[LineRecord], Span]) -> None:
        self._show_workspace()
        if line_id and self.desk.go_to(line_id) and self.desk.line and self.desk.line.line.id == line_id:
            self.workspace.review.editor.select(place(self.desk.line))

    def release(self) -> None:
        """Stop using the project, and close it."""
        for table in self.findChildren(InkTable):
            table.strips.close()
        self.workspace.lightbox.close()
        self.desk.counsel.close()
        self.desk.project.close()

    def _turn(self) -> None:
        chosen = next((switch for switch in self._views if switch.isChecked()), None)
        self._leave.setEnabled(chosen is not None)
        self.setCurrentIndex(self.indexOf(self._views[chosen]) if chosen else int(bool(self.desk.pages)))
        self.workspace.set_active(self.currentWidget() is self.workspace)
