"""A table whose rows are places in the manuscript, each with its ink and one or more wordings."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from math import ceil

from PySide6.QtCore import QAbstractTableModel, QPointF, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QTextLayout
from PySide6.QtWidgets import QHeaderView, QStyledItemDelegate, QStyleOptionViewItem, QTableView

from athar.domain import LineRecord
from athar.domain.text_spans import Span
from athar.gui import theme
from athar.gui.project.project_state import ProjectState
from athar.gui.review.evidence_list import Index
from athar.gui.widgets.text_display import lay_out
from athar.gui.widgets.word_image_loader import WordImageLoader
from recognizer.direction import Direction

_PLACE, _INK, _WORDINGS = range(3)
_HEIGHT = 64
_BOX = 26
_MARGIN = 8


@dataclass(frozen=True)
class TableWording:
    text: str
    shaded: Span = (0, 0)
    remark: str = ""
    choice: Hashable = None
    """What ticking it stands for, if it can be ticked."""
    disputed: Sequence[Span] = ()
    """These words are shaded too, because the row's other wordings differ there."""


@dataclass(frozen=True)
class Row:
    label: str
    line_id: str
    place: Callable[[LineRecord], Span]
    """Gives its stretch of the line's working text."""
    wordings: Sequence[TableWording]


def whole_line(record: LineRecord) -> Span:
    """This is the `place` of a row that is about all of its line."""
    return 0, len(record.working_text)


class _Rows(QAbstractTableModel):
    def __init__(self) -> None:
        super().__init__()
        self.rows: Sequence[Row] = ()
        self.titles: Sequence[str] = ("",)
        self.ticked: set[Hashable] = set()

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.rows)

    def columnCount(self, parent: Index | None = None) -> int:
        return _WORDINGS + len(self.titles)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole) -> object:
        named = role == Qt.ItemDataRole.DisplayRole and orientation == Qt.Orientation.Horizontal
        return ("", "", *self.titles)[section] if named else None

    def flags(self, index: Index) -> Qt.ItemFlag:
        return super().flags(index) | Qt.ItemFlag.ItemIsUserCheckable

    def wording(self, index: Index) -> TableWording | None:
        return self.rows[index.row()].wordings[index.column() - _WORDINGS] if index.column() >= _WORDINGS else None

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> object:
        if (wording := self.wording(index)) is None:
            shown = index.column() == _PLACE and role == Qt.ItemDataRole.DisplayRole
            return self.rows[index.row()].label if shown else None
        if role == Qt.ItemDataRole.CheckStateRole and wording.choice is not None:
            return Qt.CheckState.Checked if wording.choice in self.ticked else Qt.CheckState.Unchecked
        return wording.text if role == Qt.ItemDataRole.AccessibleTextRole else None

    def setData(self, index: Index, value: object, role: int = Qt.ItemDataRole.EditRole) -> bool:
        if wording := self.wording(index):
            self.ticked ^= {wording.choice}
            self.dataChanged.emit(index, index)
        return True


class _Delegate(QStyledItemDelegate):
    def __init__(self, view: QTableView, model: _Rows, strips: WordImageLoader) -> None:
        super().__init__(view)
        self._view = view
        self._model = model
        self._strips = strips

    def _set(self, wording: TableWording, cell_width: int) -> tuple[QTextLayout, int]:
        """Lay out a wording, and return it with the height that it needs together with its remark."""
        shaded = [wording.shaded, *wording.disputed]
        layout = lay_out(wording.text, Direction.RTL, 22, cell_width - _BOX - _MARGIN, shaded)
        remark_height = self._view.fontMetrics().height() + 2 if wording.remark else 0
        return layout, ceil(layout.boundingRect().height()) + remark_height

    def height_of(self, row: int) -> int:
        """Return the height that the row's tallest wording needs."""
        wordings = enumerate(self._model.rows[row].wordings, _WORDINGS)
        return max((self._set(wording, self._view.columnWidth(column))[1] for column, wording in wordings), default=0)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        row, area, colours = self._model.rows[index.row()], option.rect, theme.colours()
        painter.save()
        painter.setClipRect(area)
        if index.column() == _INK:
            self._strips.paint(painter, area, (row.line_id, row.place), row.line_id, row.place)
        elif wording := self._model.wording(index):
            mirrored = option.direction == Qt.LayoutDirection.RightToLeft
            layout, height = self._set(wording, area.width())
            area = area.adjusted(_MARGIN if mirrored else _BOX, 0, -_BOX if mirrored else -_MARGIN, 0)
            painter.setPen(QColor(colours.text))
            spare = area.height() - height
            layout.draw(painter, QPointF(area.left(), area.top() + max(0, spare / 2)))
            painter.setPen(QColor(colours.muted))
            corner = Qt.AlignmentFlag.AlignBottom | Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignAbsolute
            painter.drawText(area.adjusted(0, 0, 0, -2), corner, wording.remark)
        painter.restore()


class InkTable(QTableView):
    line_chosen = Signal(str, object)
    """A line's id, and what gives the place to select in it."""

    def __init__(self, project_state: ProjectState, ink_width: int) -> None:
        super().__init__()
        self.content = _Rows()
        self.strips = WordImageLoader(project_state.project, project_state.jobs.background, (ink_width, _HEIGHT), self)
        self.setModel(self.content)
        self._delegate = _Delegate(self, self.content, self.strips)
        self.setItemDelegate(self._delegate)
        self.setVerticalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setObjectName("rows")
        self.setTabKeyNavigation(False)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(max(_HEIGHT, round(0.5 * theme.face.percent)) + 8)
        self.activated.connect(
            lambda index: self.line_chosen.emit((row := self.content.rows[index.row()]).line_id, row.place)
        )
        self.strips.arrived.connect(self.viewport().update)
        self.show_rows(())

    def paintEvent(self, event: QPaintEvent) -> None:
        """Fit the rows to their text as they come into view, since measuring thousands at once would be slow."""
        least = self.verticalHeader().defaultSectionSize()
        row = max(self.rowAt(0), 0)
        while row < len(self.content.rows) and self.rowViewportPosition(row) < self.viewport().height():
            height = max(least, self._delegate.height_of(row) + 4)
            if height != self.rowHeight(row):
                self.setRowHeight(row, height)
            row += 1
        super().paintEvent(event)

    def show_rows(self, rows: Sequence[Row], titles: Sequence[str] = ("",), *, ticked: bool = False) -> None:
        self.content.beginResetModel()
        self.content.rows, self.content.titles = rows, titles
        self.content.ticked = {wording.choice for row in rows for wording in row.wordings if ticked} - {None}
        self.content.endResetModel()
        header = self.horizontalHeader()
        header.setVisible(any(titles))
        header.setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        for column, width in ((_PLACE, 150), (_INK, self.strips.size[0])):
            header.setSectionResizeMode(column, QHeaderView.ResizeMode.Fixed)
            self.setColumnWidth(column, width)
