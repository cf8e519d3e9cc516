"""This module lists the project's pages, and shows how much of each is reviewed."""

from html import escape

from PySide6.QtCore import QAbstractListModel, QItemSelectionModel, QModelIndex, QRect, QSize, Qt, Signal
from PySide6.QtGui import QColor, QDropEvent, QPainter
from PySide6.QtWidgets import QListView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from athar.domain import Page
from athar.gui import theme
from athar.gui.project.project_state import ProjectState
from athar.gui.review.whole_line_wordings_list import Index
from athar.workflows.project import Tally


class _Pages(QAbstractListModel):
    """This model has one row for each page."""

    def __init__(self, project_state: ProjectState) -> None:
        super().__init__(project_state)
        self._project_state = project_state
        project_state.pages_changed.connect(self._reset)

    def _reset(self) -> None:
        self.beginResetModel()
        self.endResetModel()

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self._project_state.pages)

    def flags(self, index: Index) -> Qt.ItemFlag:
        # A page can be dropped between two rows, but not onto one.
        dragging = Qt.ItemFlag.ItemIsDragEnabled if index.isValid() else Qt.ItemFlag.ItemIsDropEnabled
        return super().flags(index) | dragging

    def supportedDropActions(self) -> Qt.DropAction:
        return Qt.DropAction.MoveAction

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> str | None:
        page = self._project_state.pages[index.row()]
        if role == Qt.ItemDataRole.ToolTipRole:
            label = f"<p>{escape(page.label)}</p>" if page.label else ""
            return f"<p>{escape(page.name)}</p>{label}"
        return page.name if role == Qt.ItemDataRole.DisplayRole else None


class _Delegate(QStyledItemDelegate):
    """This delegate draws a page's name, its folio number and the progress of its review."""

    def __init__(self, project_state: ProjectState) -> None:
        super().__init__(project_state)
        self._project_state = project_state

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(100, 2 * option.fontMetrics.height() + 20)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        colours = theme.colours()
        page = self._project_state.pages[index.row()]
        if page == self._project_state.page or option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(option.rect, QColor(colours.selected))
        area = option.rect.adjusted(10, 5, -10, -6)
        painter.setPen(QColor(colours.muted if page.aside else colours.text))
        folio = option.fontMetrics.elidedText(page.folio, Qt.TextElideMode.ElideRight, area.width() * 2 // 3)
        name_width = area.width() - (option.fontMetrics.horizontalAdvance(folio) + 10 if folio else 0)
        painter.drawText(area, Qt.AlignmentFlag.AlignRight, folio)
        # The end of a page's name is what tells it from its neighbours.
        painter.drawText(area, 0, option.fontMetrics.elidedText(page.name, Qt.TextElideMode.ElideLeft, name_width))
        self._paint_progress(painter, page, area.adjusted(0, option.fontMetrics.height(), 0, 0))

    def _paint_progress(self, painter: QPainter, page: Page, area: QRect) -> None:
        colours = theme.colours()
        tally = self._project_state.tallies.get(page.id, Tally())
        done = tally.lines - tally.waiting
        progress = self.tr("{0} of {1}").format(done, tally.lines) if tally.lines else self.tr("no lines")
        if tally.doubtful:
            progress += self.tr(", {0} doubtful").format(tally.doubtful)
        painter.setPen(QColor(colours.muted))
        painter.drawText(area, 0, self.tr("set aside") if page.aside else progress)
        if page.aside:
            return
        bar = QRect(area.left(), area.bottom() - 3, area.width(), 4)
        painter.fillRect(bar, QColor(colours.rule))
        bar.setWidth(area.width() * done // max(tally.lines, 1))
        painter.fillRect(bar, QColor(colours.approved))


class PageList(QListView):
    """This list opens the page that is clicked. Several pages can be selected, and dragged to a new place."""

    dropped = Signal(int)
    """The chosen pages were dragged to stand before this row."""

    def __init__(self, project_state: ProjectState) -> None:
        super().__init__()
        self._project_state = project_state
        self.setModel(_Pages(project_state))
        self.setItemDelegate(_Delegate(project_state))
        self.setUniformItemSizes(True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setFrameShape(QListView.Shape.NoFrame)
        self.setAccessibleName(self.tr("Pages"))
        self.setMinimumWidth(110)
        self.setSelectionMode(QListView.SelectionMode.ExtendedSelection)
        self.setDragDropMode(QListView.DragDropMode.InternalMove)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.pressed.connect(self._open_page)
        self._selected_ids: list[str] = []
        self.selectionModel().selectionChanged.connect(self._remember_selection)
        project_state.pages_changed.connect(self._reselect)
        project_state.page_changed.connect(self._select_shown_page)
        project_state.progress_changed.connect(self.viewport().update)

    def chosen(self) -> list[Page]:
        """Return the selected pages in order or, if none is selected, the page that is shown."""
        pages = self._project_state.pages
        if not pages:
            return []
        rows = sorted(index.row() for index in self.selectedIndexes()) or [self._project_state.page_index]
        return [pages[row] for row in rows]

    def _open_page(self, index: QModelIndex) -> None:
        if index.row() != self._project_state.page_index:
            self._project_state.open_page(index.row())

    def _remember_selection(self) -> None:
        pages = self._project_state.pages
        self._selected_ids = [pages[index.row()].id for index in self.selectedIndexes() if index.row() < len(pages)]

    def _reselect(self) -> None:
        """Select the same pages as before, although a job may have added pages and changed their rows."""
        chosen = set(self._selected_ids)
        for row, page in enumerate(self._project_state.pages):
            if page.id in chosen:
                self.selectionModel().select(self.model().index(row, 0), QItemSelectionModel.SelectionFlag.Select)

    def _select_shown_page(self) -> None:
        """Select the page that is shown. A selection that already includes it is kept."""
        index = self.model().index(self._project_state.page_index, 0)
        flags = QItemSelectionModel.SelectionFlag
        is_selected = self.selectionModel().isSelected(index)
        self.selectionModel().setCurrentIndex(index, flags.NoUpdate if is_selected else flags.ClearAndSelect)
        self.viewport().update()

    def dropEvent(self, event: QDropEvent) -> None:
        place = event.position().toPoint()
        index = self.indexAt(place)
        if not index.isValid():
            row = len(self._project_state.pages)
        elif place.y() > self.visualRect(index).center().y():
            row = index.row() + 1
        else:
            row = index.row()
        # If the drop were accepted, Qt would go on to remove the dragged rows itself.
        event.ignore()
        self.stopAutoScroll()
        self.setState(QListView.State.NoState)
        self.dropped.emit(row)
