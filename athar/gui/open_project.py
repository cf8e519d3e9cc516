"""An open project's views, of which one is shown at a time."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QActionGroup
from PySide6.QtWidgets import QStackedWidget, QVBoxLayout, QWidget

from athar.domain import LineRecord
from athar.domain.spans import Span
from athar.errors import UserError
from athar.gui import theme
from athar.gui.arrivals import Arrivals
from athar.gui.collation_page import CollationPage
from athar.gui.description_form import DescriptionForm
from athar.gui.empty_state import EmptyState
from athar.gui.keys import action
from athar.gui.language_tasks import LanguageTasks
from athar.gui.library_page import LibraryPage
from athar.gui.models_page import ModelsPage
from athar.gui.preview_page import PreviewPage
from athar.gui.project_jobs import ProjectJobs
from athar.gui.project_tasks import ProjectTasks
from athar.gui.search_page import SearchPage
from athar.gui.teaching_bar import TeachingBar
from athar.gui.translation import said
from athar.gui.workspace import Workspace


class OpenProject(QStackedWidget):
    """With no other view chosen it shows the workspace, or advice while the project has no pages."""

    def __init__(self, jobs: ProjectJobs) -> None:
        super().__init__()
        self.workspace = Workspace(jobs)
        self.desk = self.workspace.desk
        self.tasks = ProjectTasks(self, self.desk)
        self.teaching = TeachingBar(self.desk)
        self.addActions(self.teaching.actions())
        self.language = LanguageTasks(self, self.desk)
        self.strips = QWidget()
        """The window shows these above the views."""
        strips = QVBoxLayout(self.strips)
        strips.setContentsMargins(0, 0, 0, 0)
        self.read_only_notice = theme.label(wrap=True)
        self.read_only_notice.setContentsMargins(10, 8, 10, 8)
        self.read_only_notice.hide()
        strips.addWidget(self.read_only_notice)
        strips.addWidget(self.teaching)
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
        self.library = LibraryPage(self.desk)
        self.models = ModelsPage(self.desk)
        self.description = DescriptionForm(self, self.desk)
        self.search = SearchPage(self.desk)
        self.preview = PreviewPage(self.desk, [self.tasks.export, self.description.ask])
        self.collation = CollationPage(self.desk)
        self.arrivals = Arrivals(self, self.desk)
        for page in (self.search.table, self.preview, self.collation.table, self.arrivals, self.tasks):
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
        if self.desk.project.read_only:
            self._forbid_changes()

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

    def _forbid_changes(self) -> None:
        """Say that the project is read-only, and disable every command that would change it."""
        text = self.tr("You can view, search and export this project, but nothing in it can be changed.")
        try:
            self.desk.project.database.require_writable()
        except UserError as cause:
            text = f"{text} {said(str(cause))}"
        self.strips.setObjectName("notice")
        self.strips.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self.read_only_notice.setText(text)
        self.read_only_notice.show()
        workspace = self.workspace
        groups = [
            *self.teaching.groups,
            *self.language.groups,
            *workspace.lines.groups,
            *workspace.page_tasks.groups,
            [self.description.ask, self.arrivals.approve, *self.arrivals.commands],
        ]
        views = (self.tasks, workspace.review, self.search, self.collation, self.library, self.models)
        groups += [view.changing_actions for view in views]
        # An action in a disabled group stays disabled, whatever its view asks for later.
        forbidden = QActionGroup(self)
        forbidden.setExclusive(False)
        forbidden.setEnabled(False)
        for group in groups:
            for each in group:
                forbidden.addAction(each)
        workspace.pages.setDragEnabled(False)

    def _turn(self) -> None:
        chosen = next((switch for switch in self._views if switch.isChecked()), None)
        self._leave.setEnabled(chosen is not None)
        self.setCurrentIndex(self.indexOf(self._views[chosen]) if chosen else int(bool(self.desk.pages)))
        self.workspace.set_active(self.currentWidget() is self.workspace)
