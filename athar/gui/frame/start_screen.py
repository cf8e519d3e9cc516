"""This module holds the screen that is shown while no project is open."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QApplication, QFrame, QHBoxLayout, QLabel, QVBoxLayout, QWidget

from athar import __version__
from athar.errors import explain
from athar.gui import theme
from athar.gui.actions_with_shortcuts import action, button
from athar.gui.dialogs import file_choosers_and_prompts
from athar.gui.frame.recent_project_list import RecentProjectList
from athar.gui.jobs.background_threads import Background
from athar.gui.translation import translated
from athar.gui.widgets.empty_state import AdviceWhenEmpty
from athar.workflows.local_files import recent_projects

_WELCOME_WIDTH = 380
_WIDEST_LIST = 760


class StartScreen(QWidget):
    """This screen has a button for each of `steps` at one side, and the recent projects at the other."""

    project_chosen = Signal(Path)
    project_moved = Signal(Path, Path)
    """This gives the folder where a recent project was, and the one where the user says that it is now."""
    troubled = Signal(str)

    def __init__(self, background: Background, steps: Sequence[QAction]) -> None:
        super().__init__()
        self._buttons = [button(step, primary=step is steps[0]) for step in steps]
        self.recent = RecentProjectList(background)
        self.recent.chosen.connect(self._open_current)
        forget = action(self.recent, self.tr("Remove from this list"), self._forget_current, "Delete")
        forget.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        AdviceWhenEmpty(self.recent, "scroll-text", self.tr("The projects that you open will be listed here."))
        listing = QWidget()
        listing.setMaximumWidth(_WIDEST_LIST)
        column = QVBoxLayout(listing)
        column.setContentsMargins(40, 48, 40, 16)
        column.setSpacing(12)
        column.addWidget(theme.label(self.tr("Recent projects"), "heading"))
        column.addWidget(self.recent, 1)
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.addWidget(self._welcome())
        row.addStretch(1)
        row.addWidget(listing, 100)
        row.addStretch(1)

    def _welcome(self) -> QFrame:
        """Return the panel with Athar's name and the ways to start."""
        panel = QFrame()
        panel.setObjectName("welcome")
        panel.setFixedWidth(_WELCOME_WIDTH)
        logo = QLabel()
        logo.setPixmap(QApplication.windowIcon().pixmap(56, 56))
        name = QHBoxLayout()
        name.setSpacing(14)
        name.addWidget(logo)
        name.addWidget(theme.label("Athar  أثر", "title"))
        name.addStretch()
        column = QVBoxLayout(panel)
        column.setContentsMargins(40, 48, 40, 20)
        column.setSpacing(10)
        column.addLayout(name)
        column.addWidget(theme.label(self.tr("The machine reads and shows why. You decide."), "muted", wrap=True))
        column.addSpacing(22)
        for each in self._buttons:
            each.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            each.setAutoDefault(True)
            each.setMinimumHeight(38)
            column.addWidget(each)
        column.addSpacing(8)
        column.addWidget(theme.label(self.tr("Or drop photographs or a PDF on this window."), "muted", wrap=True))
        column.addStretch()
        column.addWidget(theme.label(self.tr("Version {0}").format(__version__), "muted"))
        return panel

    def list_projects(self) -> None:
        """Show the recent projects as they are now remembered, and give the keyboard to the latest one."""
        self.recent.show_projects(recent_projects.recent())
        first = self.recent if self.recent.rows else self._buttons[0]
        first.setFocus()

    def _open_current(self) -> None:
        row = self.recent.current_row()
        if row is None:
            return
        if not row.is_missing or row.project.is_present():
            self.project_chosen.emit(row.project.path)
            return
        found = file_choosers_and_prompts.ask_folder(self, self.tr("Where is {0} now?").format(row.project.title))
        if found:
            self.project_moved.emit(row.project.path, found)

    def _forget_current(self) -> None:
        row = self.recent.current_row()
        if row is None:
            return
        try:
            recent_projects.forget(row.project.path)
        except OSError as error:
            self.troubled.emit(translated(explain(error)))
        self.list_projects()
