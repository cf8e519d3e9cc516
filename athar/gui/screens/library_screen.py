"""The library's page: its sources, and adding, removing and sharing them."""

from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import QAbstractTableModel, QSortFilterProxyModel, Qt
from PySide6.QtGui import QFontMetrics, QShowEvent
from PySide6.QtWidgets import (
    QHeaderView,
    QLineEdit,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
    QVBoxLayout,
    QWidget,
)

from athar.domain import LibrarySource
from athar.errors import UserError
from athar.gui import theme
from athar.gui.dialogs import questions
from athar.gui.keyboard_shortcuts import action, button_row
from athar.gui.project.project_state import ProjectState
from athar.gui.review.evidence_list import Index
from athar.gui.translation import isolated
from athar.workflows.library import known_texts
from athar.workflows.report import Report
from recognizer.text import fold

_SEARCHED = Qt.ItemDataRole.UserRole


class _Sources(QAbstractTableModel):
    def __init__(self) -> None:
        super().__init__()
        self.sources: list[LibrarySource] = []

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.sources)

    def columnCount(self, parent: Index | None = None) -> int:
        return 4

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole
    ) -> str | None:
        names = (self.tr("Title"), self.tr("Author"), self.tr("File"), self.tr("Words"))
        return (
            names[section] if role == Qt.ItemDataRole.DisplayRole and orientation == Qt.Orientation.Horizontal else None
        )

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> object:
        source = self.sources[index.row()]
        value = (source.title, source.author, source.file, source.words)[index.column()]
        if role == Qt.ItemDataRole.TextAlignmentRole and index.column() == 3:
            return Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignAbsolute | Qt.AlignmentFlag.AlignVCenter
        return fold(str(value)) if role == _SEARCHED else value if role == Qt.ItemDataRole.DisplayRole else None


class _ArabicCell(QStyledItemDelegate):
    """Runs from the right, so that a long name loses its end and not its beginning."""

    def initStyleOption(self, option: QStyleOptionViewItem, index: Index) -> None:
        super().initStyleOption(option, index)
        option.direction, option.font = Qt.LayoutDirection.RightToLeft, theme.arabic(18)
        option.fontMetrics = QFontMetrics(option.font)


class LibraryScreen(QWidget):
    def __init__(self, project_state: ProjectState) -> None:
        super().__init__()
        self._jobs = project_state.jobs
        self._project = project_state.project
        self._sources, self._shown = _Sources(), QSortFilterProxyModel(self)
        self._shown.setSourceModel(self._sources)
        self._shown.setFilterKeyColumn(-1)
        self._shown.setFilterRole(_SEARCHED)
        self._shown.setFilterCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
        self.summary, self.table, search = theme.label(wrap=True), QTableView(), QLineEdit()
        search.setPlaceholderText(self.tr("Find a title or an author"))
        search.textChanged.connect(lambda text: self._shown.setFilterFixedString(fold(text)))
        self.table.setModel(self._shown)
        self.table.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        for column in (0, 1):
            self.table.setItemDelegateForColumn(column, _ArabicCell(self))
        self.table.setWordWrap(False)
        self.table.sortByColumn(-1, Qt.SortOrder.AscendingOrder)
        self.table.setSortingEnabled(True)
        self.table.verticalHeader().hide()
        self.table.verticalHeader().setDefaultSectionSize(34)
        for column in range(3):
            self.table.horizontalHeader().setSectionResizeMode(column, QHeaderView.ResizeMode.Stretch)
        self.remove = action(self, self.tr("Remove the selected"), self._remove)
        self._own = action(self, self.tr("Use this project's own"), lambda: self.share(None))
        self.changing_actions = [
            action(self, self.tr("Add texts…"), self._ask_files),
            action(self, self.tr("Add a folder or a project…"), self._ask_folder),
            self.remove,
            action(self, self.tr("Share another project's library…"), self._ask_other),
            self._own,
        ]
        self.table.selectionModel().selectionChanged.connect(lambda: self.remove.setEnabled(bool(self._selected())))
        column_layout = QVBoxLayout(self)
        column_layout.setContentsMargins(18, 12, 18, 8)
        column_layout.addWidget(theme.label(self.tr("Library"), "title"))
        column_layout.addWidget(self.summary)
        column_layout.addLayout(button_row(*self.changing_actions))
        column_layout.addWidget(search)
        column_layout.addWidget(self.table, 1)
        project_state.counsel_changed.connect(self._refresh)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        sources, borrowed = [], known_texts.is_borrowed(self._project)
        try:
            sources = known_texts.library_sources(self._project)
            summary = self.tr("Texts: {0}. Words: {1:,}.").format(len(sources), sum(source.words for source in sources))
            if not sources:
                summary = self.tr(
                    "Add the texts that this manuscript may copy or quote, or drop them here: plain text, OpenITI "
                    "mARkdown, TEI, Word, Tanzil's Qur'an, scanned books, folders and zips of these, "
                    "or another Athar project."
                )
            if borrowed:
                shared = self.tr("It is kept in {0}, and changes reach every project that uses it.")
                summary += " " + shared.format(isolated(known_texts.library_folder(self._project)))
        except UserError as error:
            summary = str(error)
        self.summary.setText(summary)
        self._own.setEnabled(borrowed)
        self.remove.setEnabled(False)
        self._sources.beginResetModel()
        self._sources.sources = sources
        self._sources.endResetModel()

    def _change(self, title: str, work: Callable[[Report], known_texts.Added | None]) -> None:
        def done(added: known_texts.Added | None) -> None:
            if added:
                self._jobs.announced.emit(str(added))
            self._jobs.counsel_outdated.emit()

        # A job that is cancelled keeps the texts that it has added.
        self._jobs.start(title, work, done, self._jobs.counsel_outdated.emit)

    def add(self, paths: Sequence[Path]) -> None:
        self._change(
            self.tr("Adding to the library"), lambda report: known_texts.add_to_library(self._project, paths, report)
        )

    def share(self, other: Path | None) -> None:
        self._change(self.tr("Opening the library"), lambda report: known_texts.use_library(self._project, other))

    def _selected(self) -> list[int]:
        rows = self.table.selectionModel().selectedRows()
        return [self._sources.sources[self._shown.mapToSource(row).row()].number for row in rows]

    def _remove(self) -> None:
        numbers = self._selected()
        question = self.tr("Remove {0} of the library's texts? Their files, and citations already recorded, stay.")
        if questions.confirm(self, question.format(len(numbers))):
            self._change(self.tr("Removing"), lambda report: known_texts.remove_from_library(self._project, numbers))

    def _ask_files(self) -> None:
        if paths := questions.ask_files(self, self.tr("Add texts")):
            self.add(paths)

    def _ask_folder(self) -> None:
        if folder := questions.ask_folder(self, self.tr("Add a folder of texts, or a project's approved text")):
            self.add([folder])

    def _ask_other(self) -> None:
        if folder := questions.ask_folder(self, self.tr("Choose the project whose library to share")):
            self.share(folder)
