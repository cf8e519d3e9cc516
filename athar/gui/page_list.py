"""The project's pages, each with how much of it is reviewed."""

from PySide6.QtCore import QAbstractListModel, QRect, QSize, Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QListView, QStyledItemDelegate, QStyleOptionViewItem

from athar.gui import theme
from athar.gui.desk import Desk
from athar.gui.evidence_list import Index
from athar.workflows.project import Tally


class _Pages(QAbstractListModel):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self._desk = desk
        desk.pages_changed.connect(self._reset)

    def _reset(self) -> None:
        self.beginResetModel()
        self.endResetModel()

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self._desk.pages)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> str | None:
        return self._desk.pages[index.row()].name if role == Qt.ItemDataRole.DisplayRole else None


class _Delegate(QStyledItemDelegate):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self._desk = desk

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(100, 2 * option.fontMetrics.height() + 20)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        colours, page = theme.colours(), self._desk.pages[index.row()]
        tally = self._desk.tallies.get(page.id, Tally())
        done, row = tally.lines - tally.waiting, option.fontMetrics.height()
        if page == self._desk.page:
            painter.fillRect(option.rect, QColor(colours.selected))
        area = option.rect.adjusted(10, 5, -10, -6)
        painter.setPen(QColor(colours.text))
        # The end of a page's name is what tells it from its neighbours.
        painter.drawText(area, 0, option.fontMetrics.elidedText(page.name, Qt.TextElideMode.ElideLeft, area.width()))
        progress = self.tr("{0} of {1}").format(done, tally.lines) if tally.lines else self.tr("no lines")
        if tally.doubtful:
            progress += self.tr(", {0} doubtful").format(tally.doubtful)
        painter.setPen(QColor(colours.muted))
        painter.drawText(area.adjusted(0, row, 0, 0), 0, progress)
        bar = QRect(area.left(), area.bottom() - 3, area.width(), 4)
        painter.fillRect(bar, QColor(colours.rule))
        bar.setWidth(area.width() * done // max(tally.lines, 1))
        painter.fillRect(bar, QColor(colours.approved))


class PageList(QListView):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk = desk
        self.setModel(_Pages(desk))
        self.setItemDelegate(_Delegate(desk))
        self.setUniformItemSizes(True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setFrameShape(QListView.Shape.NoFrame)
        self.setAccessibleName(self.tr("Pages"))
        self.setMinimumWidth(110)
        self.pressed.connect(lambda index: desk.open_page(index.row()))
        desk.page_changed.connect(self._follow)
        desk.progress_changed.connect(self.viewport().update)

    def _follow(self) -> None:
        self.setCurrentIndex(self.model().index(self._desk.page_index, 0))
        self.viewport().update()
