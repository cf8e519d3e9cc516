"""This module builds an open project's views, and shows one of them at a time."""

from collections.abc import Callable

from PySide6.QtGui import QAction, QActionGroup
from PySide6.QtWidgets import QStackedWidget, QWidget

from athar.domain import LineRecord
from athar.domain.word_correspondence import Span
from athar.errors import UserError, explain
from athar.gui.actions_with_shortcuts import action, give_icon
from athar.gui.collation.collation_screen import CollationScreen
from athar.gui.dialogs.description_form import DescriptionForm
from athar.gui.edition.current_design import CurrentDesign
from athar.gui.edition.edition_screen import EditionScreen
from athar.gui.edition.export_command import ExportCommand
from athar.gui.jobs.project_jobs import ProjectJobs
from athar.gui.lessons.lesson_commands import LessonCommands
from athar.gui.project.align_and_merge import AlignAndMerge
from athar.gui.project.edit_commands import EditCommands
from athar.gui.project.language_model_commands import LanguageModelCommands
from athar.gui.project.project_commands import ProjectCommands
from athar.gui.screens.library_screen import LibraryScreen
from athar.gui.screens.manuscript_screen import ManuscriptScreen
from athar.gui.screens.models_screen import ModelsScreen
from athar.gui.screens.search_screen import SearchScreen
from athar.gui.text.scribes_word import line_and_span_at_cursor
from athar.gui.text.search_hits import select_hit
from athar.gui.text.text_screen import TextScreen
from athar.gui.translation import translated
from athar.gui.widgets.empty_state import EmptyState
from athar.workflows.searching import Hit


class ProjectViews(QStackedWidget):
    """This stack shows the chosen view. In place of a manuscript that has no pages, it shows how to add some."""

    def __init__(self, jobs: ProjectJobs) -> None:
        super().__init__()
        self.manuscript = ManuscriptScreen(jobs)
        self.project_state = self.manuscript.project_state
        self.commands = ProjectCommands(self, self.project_state)
        self.teaching = LessonCommands(self, self.project_state)
        self.language = LanguageModelCommands(self, self.project_state)
        self.read_only_text = ""
        """If the project is read-only, this says so and why."""
        advice = self.tr(
            "Drop photographs or a PDF here, or give a library's IIIF link.\n"
            "PAGE and ALTO from eScriptorium or Transkribus come in too."
        )
        steps = [self.commands.add_files, self.commands.add_folder, self.commands.add_link]
        self._no_pages = EmptyState("image-plus", self.tr("No pages yet"), advice, steps)
        self.addWidget(self._no_pages)
        self._views: dict[QAction, QWidget] = {}
        self._choice = QActionGroup(self)
        self._choice.setExclusionPolicy(QActionGroup.ExclusionPolicy.ExclusiveOptional)
        self.library = LibraryScreen(self.project_state)
        self.models = ModelsScreen(self.project_state)
        self.description = DescriptionForm(self, self.project_state)
        self.search = SearchScreen(self.project_state)
        design = CurrentDesign(self.project_state)
        self.export = ExportCommand(self, self.project_state, design)
        self.edition = EditionScreen(self.project_state, design, [self.export.ask, self.description.ask])
        self.collation = CollationScreen(self.project_state)
        self.text = TextScreen(self.project_state)
        self.text.line_chosen.connect(self._open_line)
        self.edit = EditCommands(self, self.manuscript.review, self.text)
        self.align_and_merge = AlignAndMerge(self, self.project_state)
        self._searches_from_text = False
        self.search.hit_chosen.connect(self._open_hit)
        for source in (self.edition, self.collation, self.align_and_merge, self.export):
            source.line_chosen.connect(self._open_line)
        self.show_manuscript = self._add_view(self.manuscript, self.tr("M&anuscript"), "scroll-text", "Ctrl+Shift+H")
        self.show_manuscript.setChecked(True)
        self.show_layout = self._offer_view(self.manuscript, self.manuscript.lines.switch, "rows-3")
        self.show_text = self._add_view(self.text, self.tr("Te&xt"), "pen-line", "Ctrl+Shift+E")
        self.show_search = self._add_view(self.search, self.tr("&Search"), "search", "Ctrl+F")
        self.show_edition = self._add_view(self.edition, self.tr("&Edition"), "book-open", "Ctrl+Shift+P")
        self.show_collation = self._add_view(self.collation, self.tr("&Collation"), "columns-2", "Ctrl+Shift+C")
        self.show_library = self._add_view(self.library, self.tr("Li&brary"), "library", "Ctrl+L")
        self.show_models = self._add_view(self.models, self.tr("&Models"), "cpu", "Ctrl+Shift+M")
        self.views = list(self._views)
        """One of these actions is always checked. A view's key, pressed again, goes back to the manuscript."""
        for switch in self.views:
            switch.toggled.connect(self._show_chosen_view)
        self._leave = action(self, self.tr("Back to the pages"), self._show_manuscript, "Escape")
        self._leave.setEnabled(False)
        self.project_state.pages_changed.connect(self._show_chosen_view)
        if self.project_state.project.read_only:
            self._forbid_changes()

    def _add_view(self, widget: QWidget, title: str, icon_name: str, key: str) -> QAction:
        """Add a view, and return the action that goes to it."""
        switch = action(self, title, lambda: None, key)
        switch.setCheckable(True)
        self.addWidget(widget)
        return self._offer_view(widget, switch, icon_name)

    def _offer_view(self, widget: QWidget, switch: QAction, icon_name: str) -> QAction:
        give_icon(switch, icon_name)
        self._choice.addAction(switch)
        self._views[switch] = widget
        return switch

    def _show_manuscript(self) -> None:
        self.show_manuscript.setChecked(True)

    def _open_line(self, line_id: str, place: Callable[[LineRecord], Span]) -> None:
        """Show a line in the manuscript, and select the span of its text that `place` returns."""
        self._show_manuscript()
        if not (line_id and self.project_state.go_to(line_id)):
            return
        record = self.project_state.line
        if record and record.line.id == line_id:
            self.manuscript.review.editor.select(place(record))

    def _open_hit(self, hit: Hit) -> None:
        """Show a hit in the Text view if it is in the editor's words or the search began there, and else its line."""
        if hit.editors or self._searches_from_text:
            self.show_text.setChecked(True)
            if select_hit(self.text.state, hit):
                return
        self._open_line(hit.line_id, hit.place_in)

    def _forbid_changes(self) -> None:
        """Say that the project is read-only, and disable every command that would change it."""
        text = self.tr("You can view, search and export this project, but nothing in it can be changed.")
        try:
            self.project_state.project.database.require_writable()
        except UserError as cause:
            text = f"{text} {translated(explain(cause))}"
        self.read_only_text = text
        manuscript = self.manuscript
        groups = [
            *self.teaching.groups,
            *self.language.groups,
            *manuscript.lines.groups,
            *manuscript.page_commands.groups,
            [self.description.ask, self.align_and_merge.approve, *self.align_and_merge.commands],
        ]
        views = (self.commands, manuscript.review, self.search, self.collation, self.library, self.models)
        groups += [view.changing_actions for view in (*views, self.text, self.edit)]
        # An action in a disabled group stays disabled, whatever its view asks for later.
        forbidden = QActionGroup(self)
        forbidden.setExclusive(False)
        forbidden.setEnabled(False)
        for group in groups:
            for each in group:
                forbidden.addAction(each)
        manuscript.pages.setDragEnabled(False)

    def _take_cursor_to_collation(self) -> None:
        self.text.state.flush()
        word = line_and_span_at_cursor(self.text.state)
        if word:
            record, span = word
            self.collation.go_to(record.line.id, span)

    def _show_chosen_view(self) -> None:
        chosen = next((switch for switch in self._views if switch.isChecked()), None)
        has_pages = bool(self.project_state.pages)
        self.show_layout.setEnabled(has_pages)
        if chosen is None:
            self._show_manuscript()
            return
        widget = self._views[chosen]
        if widget is self.search and self.currentWidget() is not self.search:
            self._searches_from_text = self.currentWidget() is self.text
        self._leave.setEnabled(widget is not self.manuscript)
        if widget is self.collation and self.currentWidget() is self.text:
            self._take_cursor_to_collation()
        leaves_collation_for_text = widget is self.text and self.currentWidget() is self.collation
        place_words = self.collation.current_words() if leaves_collation_for_text else None
        self.setCurrentWidget(self._no_pages if widget is self.manuscript and not has_pages else widget)
        shown = self.currentWidget()
        self.text.set_active(shown is self.text)
        if place_words:
            self.text.state.go_to(place_words.line_id, place_words.span)
        self.manuscript.set_active(shown is self.manuscript)
        self.edition.set_active(shown is self.edition)
        can_type = shown is self.text or (shown is self.manuscript and chosen is self.show_manuscript)
        self.edit.allow(undoing=can_type or shown in (self.collation, self.edition), typing=can_type)
