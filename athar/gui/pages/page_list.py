"""This module lists the project's pages, and shows how much of each is reviewed and which are flagged."""

from html import escape

from PySide6.QtCore import (
    QAbstractListModel,
    QItemSelectionModel,
    QModelIndex,
    QPersistentModelIndex,
    QPoint,
    QRect,
    QSize,
    Qt,
    Signal,
)
from PySide6.QtGui import QColor, QDropEvent, QFont, QPainter
from PySide6.QtWidgets import QListView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from athar.domain import Page, Status
from athar.gui import theme
from athar.gui.icons import icon
from athar.gui.pages.layout_checker import LayoutChecker, reasons_of
from athar.gui.pages.thumbnails import ThumbnailLoader, paint_progress_bar, paint_text, paint_thumbnail
from athar.gui.project.project_state import ProjectState
from athar.gui.translation import isolated
from athar.gui.widgets.display_names import page_name
from athar.workflows.project import Tally

Index = QModelIndex | QPersistentModelIndex

_WIDTH = 176
_NARROW_WIDTH = 72
_THUMBNAIL = QSize(44, 60)
_PADDING = 8
_FLAG_SIDE = 13


class _Pages(QAbstractListModel):
    """This model has one row for each page."""

    def __init__(self, project_state: ProjectState, layout_checker: LayoutChecker) -> None:
        super().__init__(project_state)
        self._layout_checker = layout_checker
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

    def _layout_remarks(self, page: Page) -> list[str]:
        check = self._layout_checker.result(page)
        if check and check.is_flagged:
            return [self.tr("The layout is doubtful."), *reasons_of(check)]
        return [self.tr("The layout is marked as right.")] if check and check.is_confirmed else []

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> str | None:
        page = self._project_state.pages[index.row()]
        if role == Qt.ItemDataRole.ToolTipRole:
            paragraphs = [page.name, page.label, " ".join(self._layout_remarks(page))]
            return "".join(f"<p>{escape(text)}</p>" for text in paragraphs if text)
        if role == Qt.ItemDataRole.AccessibleTextRole:
            return " ".join([page_name(page), *self._layout_remarks(page)])
        return page_name(page) if role == Qt.ItemDataRole.DisplayRole else None


class _Delegate(QStyledItemDelegate):
    """This delegate draws a page's thumbnail, its folio number, its name and the progress of its review."""

    def __init__(self, view: "PageList", project_state: ProjectState) -> None:
        super().__init__(view)
        self._view = view
        self._project_state = project_state

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        row_height = option.fontMetrics.height()
        if self._view.is_narrow:
            return QSize(10, row_height + 2 * _PADDING + 6)
        return QSize(10, max(_THUMBNAIL.height(), 3 * row_height + 6) + 2 * _PADDING)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        colours = theme.colours()
        page = self._project_state.pages[index.row()]
        whole = option.rect
        is_shown = index.row() == self._project_state.page_index
        painter.save()
        if is_shown or option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(whole, QColor(colours.selected))
        if is_shown:
            edge = QRect(whole.left(), whole.top(), 3, whole.height())
            painter.fillRect(QStyle.visualRect(option.direction, whole, edge), QColor(colours.accent))
        area = whole.adjusted(_PADDING + 2, _PADDING, -_PADDING, -_PADDING)
        if not self._view.is_narrow:
            picture = QStyle.visualRect(option.direction, whole, QRect(area.topLeft(), _THUMBNAIL))
            painter.setOpacity(0.4 if page.aside else 1)
            paint_thumbnail(painter, picture, self._view.thumbnails.image(page), "file")
            painter.setOpacity(1)
            area.setLeft(area.left() + _THUMBNAIL.width() + _PADDING)
        self._paint_text(painter, option.font, QStyle.visualRect(option.direction, whole, area), page)
        painter.restore()

    def _progress_text(self, page: Page, tally: Tally) -> str:
        if page.aside:
            return self.tr("set aside")
        if not tally.lines:
            return self.tr("no lines")
        progress = self.tr("{0} of {1}").format(tally.lines - tally.waiting, tally.lines)
        if tally.doubtful:
            return f"{progress} · {theme.SIGNS[Status.DOUBTFUL]} {tally.doubtful}"
        return progress if tally.waiting else f"{progress} {theme.SIGNS[Status.APPROVED]}"

    def _paint_flag(self, painter: QPainter, row: QRect, page: Page) -> QRect:
        """Draw a flag at the end of the row if the page's layout is doubtful, and return the rest of the row."""
        check = self._view.layout_checker.result(page)
        if not (check and check.is_flagged):
            return row
        direction = self._view.layoutDirection()
        end = Qt.AlignmentFlag.AlignTrailing | Qt.AlignmentFlag.AlignVCenter
        # The flag reaches into the padding, so that the narrow list keeps room for a folio number.
        with_padding = row.adjusted(1 - _PADDING, 0, _PADDING - 1, 0)
        flag = QStyle.alignedRect(direction, end, QSize(_FLAG_SIDE, _FLAG_SIDE), with_padding)
        icon("flag", "doubtful").paint(painter, flag)
        return QStyle.visualRect(direction, row, row.adjusted(0, 0, _PADDING - 1 - _FLAG_SIDE, 0))

    def _paint_text(self, painter: QPainter, font: QFont, area: QRect, page: Page) -> None:
        colours = theme.colours()
        tally = self._project_state.tallies.get(page.id, Tally())
        self._view.painted_tallies[page.id] = tally
        bold = QFont(font)
        bold.setBold(True)
        bold.setStrikeOut(page.aside)
        painter.setFont(bold)
        row = QRect(area.left(), area.top(), area.width(), painter.fontMetrics().height())
        # The end of a page's name is what tells it from its neighbours.
        keep_end = Qt.TextElideMode.ElideLeft
        name_area = self._paint_flag(painter, row, page)
        paint_text(painter, name_area, page_name(page), colours.muted if page.aside else colours.text, elide=keep_end)
        if tally.lines and not page.aside:
            paint_progress_bar(painter, area, 1 - tally.waiting / tally.lines)
        if self._view.is_narrow:
            return
        painter.setFont(font)
        if page.folio and page.folio != page.name:
            paint_text(painter, row.translated(0, row.height()), isolated(page.name), colours.muted, elide=keep_end)
        row.moveBottom(area.bottom() - 5)
        paint_text(painter, row, self._progress_text(page, tally), colours.muted)


class PageList(QListView):
    """This list opens the page that is clicked. Several pages can be selected, and dragged to a new place."""

    dropped = Signal(int)
    """The chosen pages were dragged to stand before this row."""

    def __init__(self, project_state: ProjectState) -> None:
        super().__init__()
        self._project_state = project_state
        self.is_narrow = False
        self.painted_tallies: dict[str, Tally] = {}
        """These are the counts that each page's row had when it was last drawn, by the page's id."""
        side = round(_THUMBNAIL.height() * self.devicePixelRatioF())
        background = project_state.jobs.background
        self.thumbnails = ThumbnailLoader(project_state.project, background, self._pages_in_view, side, self)
        self.thumbnails.arrived.connect(self._redraw_page)
        self.layout_checker = LayoutChecker(project_state, self._pages_in_view, self)
        self.layout_checker.changed.connect(self._redraw_page)
        self.setModel(_Pages(project_state, self.layout_checker))
        self.setItemDelegate(_Delegate(self, project_state))
        self.setObjectName("plain")
        self.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setUniformItemSizes(True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setAccessibleName(self.tr("Pages"))
        self.setFixedWidth(_WIDTH)
        self.setSelectionMode(QListView.SelectionMode.ExtendedSelection)
        self.setDragDropMode(QListView.DragDropMode.InternalMove)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.pressed.connect(self._open_page)
        self._selected_ids: list[str] = []
        self.selectionModel().selectionChanged.connect(self._remember_selection)
        project_state.pages_changed.connect(self._reselect)
        project_state.page_changed.connect(self._select_shown_page)
        project_state.progress_changed.connect(self._redraw_changed_counts)

    def set_narrow(self, narrow: bool) -> None:
        """Show only each page's folio number and progress bar, or else its thumbnail and its counts too."""
        self.is_narrow = narrow
        self.setFixedWidth(_NARROW_WIDTH if narrow else _WIDTH)
        # Qt measures one row and keeps its height for all, until it is told that they may differ.
        self.setUniformItemSizes(False)
        self.setUniformItemSizes(True)
        self.doItemsLayout()

    def _rows_in_view(self) -> range:
        count = len(self._project_state.pages)
        if not self.isVisible():
            return range(0)
        first = self.indexAt(QPoint(1, 0)).row()
        last = self.indexAt(QPoint(1, self.viewport().height() - 1)).row()
        if first < 0:
            return range(0)
        return range(first, count if last < 0 else min(last + 1, count))

    def _pages_in_view(self) -> list[Page]:
        return [self._project_state.pages[row] for row in self._rows_in_view()]

    def _redraw_page(self, page_id: str) -> None:
        for row in self._rows_in_view():
            if self._project_state.pages[row].id == page_id:
                self.update(self.model().index(row, 0))

    def _redraw_changed_counts(self) -> None:
        """Draw again only the rows whose counts have changed, since this runs on every approval."""
        for page in self._pages_in_view():
            if self.painted_tallies.get(page.id) != self._project_state.tallies.get(page.id, Tally()):
                self._redraw_page(page.id)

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
