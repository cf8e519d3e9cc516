"""This module holds a table whose rows are places in the manuscript, each with its ink and one or more wordings."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from math import ceil

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, QPointF, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QTextLayout
from PySide6.QtWidgets import QHeaderView, QStyledItemDelegate, QStyleOptionViewItem, QTableView

from athar.domain import LineRecord
from athar.domain.word_correspondence import Span
from athar.gui import theme
from athar.gui.project.project_state import ProjectState
from athar.gui.widgets.display_names import line_name
from athar.gui.widgets.text_direction_and_highlights import lay_out
from athar.gui.widgets.word_image_loader import WordImageLoader
from athar.workflows.project import Project
from recognizer.direction import Direction

Index = QModelIndex | QPersistentModelIndex

_LABEL_COLUMN = 0
_INK_COLUMN = 1
_FIRST_WORDING_COLUMN = 2
_INK_HEIGHT = 64
_TICK_BOX_WIDTH = 26
_MARGIN = 8


@dataclass(frozen=True)
class TableWording:
    """This is the content of one cell: a text, the span of it that is shaded, and a remark under it."""

    text: str
    shaded: Span = (0, 0)
    remark: str = ""
    choice: Hashable = None
    """This value is in the model's `ticked` set while the cell is ticked. With None, the cell has no tick box."""
    disputed: Sequence[Span] = ()
    """These words are shaded too, because the row's other wordings differ there."""


@dataclass(frozen=True)
class Row:
    """This is one row of the table: a place in a line, and a wording for each column."""

    label: str
    """This names the line's page. The table writes the line's number under it."""
    line_id: str
    place: Callable[[LineRecord], Span]
    """This returns the span of the line's working text that the row is about."""
    wordings: Sequence[TableWording]


def whole_line(record: LineRecord) -> Span:
    """Return the span of the line's whole text. This is the `place` of a row that is about all of its line."""
    return 0, len(record.working_text)


class _Rows(QAbstractTableModel):
    """This is the table's Qt model. It also keeps the `choice` of each wording that is ticked."""

    def __init__(self, project: Project) -> None:
        super().__init__()
        self._project = project
        self.line_numbers: dict[str, int] = {}
        """These are looked up as their rows come into view, by the lines' ids."""
        self.rows: Sequence[Row] = ()
        self.titles: Sequence[str] = ("",)
        self.ticked: set[Hashable] = set()

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.rows)

    def columnCount(self, parent: Index | None = None) -> int:
        return _FIRST_WORDING_COLUMN + len(self.titles)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole) -> object:
        named = role == Qt.ItemDataRole.DisplayRole and orientation == Qt.Orientation.Horizontal
        return ("", "", *self.titles)[section] if named else None

    def flags(self, index: Index) -> Qt.ItemFlag:
        return super().flags(index) | Qt.ItemFlag.ItemIsUserCheckable

    def wording(self, index: Index) -> TableWording | None:
        """Return the cell's wording, or None for the columns of the label and the ink."""
        if index.column() < _FIRST_WORDING_COLUMN:
            return None
        return self.rows[index.row()].wordings[index.column() - _FIRST_WORDING_COLUMN]

    def _label(self, row: Row) -> str:
        if row.line_id not in self.line_numbers:
            self.line_numbers[row.line_id] = self._project.line_number(row.line_id)
        number = self.line_numbers[row.line_id]
        return f"{row.label}\n{line_name(number)}" if number else row.label

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> object:
        wording = self.wording(index)
        if wording is None:
            if role == Qt.ItemDataRole.TextAlignmentRole:
                return Qt.AlignmentFlag.AlignCenter
            shown = index.column() == _LABEL_COLUMN and role == Qt.ItemDataRole.DisplayRole
            return self._label(self.rows[index.row()]) if shown else None
        if role == Qt.ItemDataRole.CheckStateRole and wording.choice is not None:
            return Qt.CheckState.Checked if wording.choice in self.ticked else Qt.CheckState.Unchecked
        return wording.text if role == Qt.ItemDataRole.AccessibleTextRole else None

    def setData(self, index: Index, value: object, role: int = Qt.ItemDataRole.EditRole) -> bool:
        wording = self.wording(index)
        if wording:
            self.ticked ^= {wording.choice}
            self.dataChanged.emit(index, index)
        return True


class _Delegate(QStyledItemDelegate):
    """This delegate draws the ink and the wordings."""

    def __init__(self, view: QTableView, model: _Rows, images: WordImageLoader) -> None:
        super().__init__(view)
        self._view = view
        self._model = model
        self._images = images

    def _lay_out(self, wording: TableWording, cell_width: int) -> tuple[QTextLayout, int]:
        """Lay out a wording, and return it with the height that it needs together with its remark."""
        shaded = [wording.shaded, *wording.disputed]
        layout = lay_out(wording.text, Direction.RTL, 22, cell_width - _TICK_BOX_WIDTH - _MARGIN, shaded)
        remark_height = self._view.fontMetrics().height() + 2 if wording.remark else 0
        return layout, ceil(layout.boundingRect().height()) + remark_height

    def height_of(self, row: int) -> int:
        """Return the height that the row's tallest wording needs."""
        tallest = 0
        for column, wording in enumerate(self._model.rows[row].wordings, _FIRST_WORDING_COLUMN):
            _, height = self._lay_out(wording, self._view.columnWidth(column))
            tallest = max(tallest, height)
        return tallest

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        row = self._model.rows[index.row()]
        wording = self._model.wording(index)
        painter.save()
        painter.setClipRect(option.rect)
        if index.column() == _INK_COLUMN:
            key = (row.line_id, row.place)
            self._images.paint(painter, option.rect, key, row.line_id, row.place)
        elif wording:
            self._paint_wording(painter, option, wording)
        painter.restore()

    def _paint_wording(self, painter: QPainter, option: QStyleOptionViewItem, wording: TableWording) -> None:
        colours = theme.colours()
        layout, height = self._lay_out(wording, option.rect.width())
        # Qt draws the tick box at the side where the window's text begins.
        if option.direction == Qt.LayoutDirection.RightToLeft:
            area = option.rect.adjusted(_MARGIN, 0, -_TICK_BOX_WIDTH, 0)
        else:
            area = option.rect.adjusted(_TICK_BOX_WIDTH, 0, -_MARGIN, 0)
        painter.setPen(QColor(colours.text))
        spare = area.height() - height
        layout.draw(painter, QPointF(area.left(), area.top() + max(0, spare / 2)))
        painter.setPen(QColor(colours.muted))
        corner = Qt.AlignmentFlag.AlignBottom | Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignAbsolute
        painter.drawText(area.adjusted(0, 0, 0, -2), corner, wording.remark)


class InkTable(QTableView):
    """This table shows each row's label, the image of its words, and its wordings side by side."""

    line_chosen = Signal(str, object)
    """This gives the `line_id` and the `place` of the row that the user has activated."""

    def __init__(self, project_state: ProjectState, ink_width: int) -> None:
        super().__init__()
        self.content = _Rows(project_state.project)
        size = (ink_width, _INK_HEIGHT)
        self.word_images = WordImageLoader(project_state.project, project_state.jobs.background, size, self)
        self.setModel(self.content)
        self._delegate = _Delegate(self, self.content, self.word_images)
        self.setItemDelegate(self._delegate)
        self.setVerticalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setAccessibleName(self.tr("Lines, with their ink"))
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.horizontalHeader().setHighlightSections(False)
        self.setTabKeyNavigation(False)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(max(_INK_HEIGHT, round(0.5 * theme.face.percent)) + 8)
        self.activated.connect(self._choose_row)
        self.word_images.arrived.connect(self.viewport().update)
        self.show_rows(())

    def _choose_row(self, index: Index) -> None:
        row = self.content.rows[index.row()]
        self.line_chosen.emit(row.line_id, row.place)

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
        """Replace the rows. `titles` has one title for each column of wordings, and `ticked` ticks every box."""
        self.content.beginResetModel()
        self.content.rows = rows
        self.content.titles = titles
        self.content.line_numbers = {}
        self.content.ticked = set()
        if ticked:
            for row in rows:
                self.content.ticked.update(wording.choice for wording in row.wordings if wording.choice is not None)
        self.content.endResetModel()
        header = self.horizontalHeader()
        header.setVisible(any(titles))
        header.setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        ink_width, _ = self.word_images.size
        for column, width in ((_LABEL_COLUMN, 130), (_INK_COLUMN, ink_width)):
            header.setSectionResizeMode(column, QHeaderView.ResizeMode.Fixed)
            self.setColumnWidth(column, width)
