"""The project's pages, each with how much of it is reviewed."""

from html import escape

from PySide6.QtCore import QAbstractListModel, QItemSelectionModel, QRect, QSize, Qt, Signal
from PySide6.QtGui import QColor, QDropEvent, QPainter
from PySide6.QtWidgets import QListView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from athar.domain import Page
from athar.gui import theme
from athar.gui.project.project_state import ProjectState
from athar.gui.review.evidence_list import Index
from athar.workflows.project import Tally


class _Pages(QAbstractListModel):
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
        return super().flags(index) | (
            Qt.ItemFlag.ItemIsDragEnabled if index.isValid() else Qt.ItemFlag.ItemIsDropEnabled
        )

    def supportedDropActions(self) -> Qt.DropAction:
        return Qt.DropAction.MoveAction

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> str | None:
        page = self._project_state.pages[index.row()]
        if role == Qt.ItemDataRole.ToolTipRole:
            return f"<p>{escape(page.name)}</p>" + (f"<p>{escape(page.label)}</p>" if page.label else "")
        return page.name if role == Qt.ItemDataRole.DisplayRole else None


class _Delegate(QStyledItemDelegate):
    def __init__(self, project_state: ProjectState) -> None:
        super().__init__(project_state)
        self._project_state = project_state

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(100, 2 * option.fontMetrics.height() + 20)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        colours, page = theme.colours(), self._project_state.pages[index.row()]
        tally = self._project_state.tallies.get(page.id, Tally())
        done, row = tally.lines - tally.waiting, option.fontMetrics.height()
        if page == self._project_state.page or option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(option.rect, QColor(colours.selected))
        area = option.rect.adjusted(10, 5, -10, -6)
        painter.setPen(QColor(colours.muted if page.aside else colours.text))
        folio = option.fontMetrics.elidedText(page.folio, Qt.TextElideMode.ElideRight, area.width() * 2 // 3)
        room = area.width() - (option.fontMetrics.horizontalAdvance(folio) + 10 if folio else 0)
        painter.drawText(area, Qt.AlignmentFlag.AlignRight, folio)
        # The end of a page's name is what tells it from its neighbours.
        painter.drawText(area, 0, option.fontMetrics.elidedText(page.name, Qt.TextElideMode.ElideLeft, room))
        progress = self.tr("{0} of {1}").format(done, tally.lines) if tally.lines else self.tr("no lines")
        if tally.doubtful:
            progress += self.tr(", {0} doubtful").format(tally.doubtful)
        painter.setPen(QColor(colours.muted))
        painter.drawText(area.adjusted(0, row, 0, 0), 0, self.tr("set aside") if page.aside else progress)
        if page.aside:
            return
        bar = QRect(area.left(), area.bottom() - 3, area.width(), 4)
        painter.fillRect(bar, QColor(colours.rule))
        bar.setWidth(area.width() * done // max(tally.lines, 1))
        painter.fillRect(bar, QColor(colours.approved))


class PageList(QListView):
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
        self.pressed.connect(
            lambda index: index.row() == project_state.page_index or project_state.open_page(index.row())
        )
        self._chosen: list[str] = []
        self.selectionModel().selectionChanged.connect(self._remember)
        project_state.pages_changed.connect(self._reselect)
        project_state.page_changed.connect(self._follow)
        project_state.progress_changed.connect(self.viewport().update)

    def chosen(self) -> list[Page]:
        """The selected pages in order, or else the one that is shown."""
        rows = sorted(index.row() for index in self.selectedIndexes()) or [self._project_state.page_index]
        return [self._project_state.pages[row] for row in rows] if self._project_state.pages else []

    def _remember(self) -> None:
        self._chosen = [
            self._project_state.pages[i.row()].id
            for i in self.selectedIndexes()
            if i.row() < len(self._project_state.pages)
        ]

    def _reselect(self) -> None:
        """The selection is of pages and not of rows, and has to outlast a job that adds some."""
        chosen = set(self._chosen)
        for row, page in enumerate(self._project_state.pages):
            if page.id in chosen:
                self.selectionModel().select(self.model().index(row, 0), QItemSelectionModel.SelectionFlag.Select)

    def _follow(self) -> None:
        index, flags = self.model().index(self._project_state.page_index, 0), QItemSelectionModel.SelectionFlag
        among = self.selectionModel().isSelected(index)
        self.selectionModel().setCurrentIndex(index, flags.NoUpdate if among else flags.ClearAndSelect)
        self.viewport().update()

    def dropEvent(self, event: QDropEvent) -> None:
        place = event.position().toPoint()
        index = self.indexAt(place)
        row = (
            index.row() + (place.y() > self.visualRect(index).center().y())
            if index.isValid()
            else len(self._project_state.pages)
        )
        # Answered as ignored, or the view would go on to remove the rows that it takes to have moved.
        event.ignore()
        self.stopAutoScroll()
        self.setState(QListView.State.NoState)
        self.dropped.emit(row)
