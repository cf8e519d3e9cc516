"""Search and replace, with the ink of every hit."""

from PySide6.QtCore import QAbstractTableModel, QPointF, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QShowEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QGridLayout,
    QHeaderView,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
    QVBoxLayout,
    QWidget,
)

from athar.gui import theme
from athar.gui.desk import Desk
from athar.gui.evidence_list import Index
from athar.gui.ink_strips import InkStrips
from athar.gui.jobs import JobBar
from athar.gui.keys import action, button
from athar.gui.typesetting import arabic_field, excerpt, lay_out
from athar.workflows.report import Report
from athar.workflows.searching import Hit, Searcher, replace_hits
from recognizer.direction import Direction

_PLACE, _TEXT, _INK = range(3)
_STRIP = (420, 64)


class _Hits(QAbstractTableModel):
    def __init__(self) -> None:
        super().__init__()
        self.hits: list[Hit] = []
        self.spared: set[int] = set()
        """The rows that a replacement would leave as they are."""

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.hits)

    def columnCount(self, parent: Index | None = None) -> int:
        return 3

    def flags(self, index: Index) -> Qt.ItemFlag:
        return super().flags(index) | Qt.ItemFlag.ItemIsUserCheckable

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> object:
        hit = self.hits[index.row()]
        if index.column() == _PLACE and role == Qt.ItemDataRole.DisplayRole:
            place = f"{theme.SIGNS[hit.status]} \u2068{hit.folio or hit.page}\u2069 · {hit.line}"
            return place if hit.span else place + "\n" + self.tr("in the ink: {0:.0%}").format(hit.score)
        if index.column() == _PLACE and role == Qt.ItemDataRole.CheckStateRole and hit.replaceable:
            return Qt.CheckState.Unchecked if index.row() in self.spared else Qt.CheckState.Checked
        return hit.text if role == Qt.ItemDataRole.AccessibleTextRole else None

    def setData(self, index: Index, value: object, role: int = Qt.ItemDataRole.EditRole) -> bool:
        self.spared ^= {index.row()}
        self.dataChanged.emit(index, index)
        return True


class _Delegate(QStyledItemDelegate):
    def __init__(self, view: QTableView, model: _Hits, strips: InkStrips) -> None:
        super().__init__(view)
        self._model, self._strips = model, strips

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        hit, area = self._model.hits[index.row()], option.rect
        painter.save()
        painter.setClipRect(area)
        if index.column() == _INK:
            self._strips.paint(painter, area, hit, hit.line_id, hit.place_in)
        elif index.column() == _TEXT:
            text, span = excerpt(hit.text, hit.span) if hit.span else (hit.text, (0, 0))
            layout = lay_out(text, Direction.RTL, 22, area.width() - 16, [span])
            painter.setPen(QColor(theme.colours().text))
            top = area.top() + max(0, (area.height() - layout.boundingRect().height()) / 2)
            layout.draw(painter, QPointF(area.left() + 8, top))
        painter.restore()


class SearchPage(QWidget):
    line_chosen = Signal(str, object)
    """A line's id, and what gives the place to select in it."""

    def __init__(self, desk: Desk, errands: JobBar) -> None:
        super().__init__()
        self._desk, self._errands, self._searcher = desk, errands, Searcher(desk.project)
        self.found, self.strips = _Hits(), InkStrips(desk.project, _STRIP, self)
        self.query, self.wording, self.table = arabic_field(), arabic_field(), QTableView()
        self.exact = QCheckBox(self.tr("Tell &vowels and hamzas apart"))
        self.whole = QCheckBox(self.tr("&Whole words"))
        self.summary = theme.label(self.tr("Unreviewed lines are searched by their ink too."), "muted", wrap=True)
        find = action(self, self.tr("Find"), self.search)
        self.replace = action(self, self.tr("Replace the ticked"), self._replace)
        self.undo = action(self, self.tr("Undo"), self._undo)
        self.replace.setEnabled(False)
        self.undo.setEnabled(False)
        self.query.returnPressed.connect(self.search)
        self.query.textEdited.connect(lambda: self.replace.setEnabled(False))
        for option in (self.exact, self.whole):
            option.toggled.connect(lambda: self.search())
        self.table.setModel(self.found)
        self.table.setItemDelegate(_Delegate(self.table, self.found, self.strips))
        self.table.setObjectName("rows")
        self.table.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.table.setTabKeyNavigation(False)
        self.table.horizontalHeader().hide()
        self.table.verticalHeader().hide()
        self.table.verticalHeader().setDefaultSectionSize(_STRIP[1] + 8)
        self.table.horizontalHeader().setSectionResizeMode(_TEXT, QHeaderView.ResizeMode.Stretch)
        self.table.setColumnWidth(_PLACE, 220)
        self.table.setColumnWidth(_INK, _STRIP[0])
        self.table.activated.connect(self._open)
        self.strips.arrived.connect(self.table.viewport().update)
        form = QGridLayout()
        rows: list[list[QWidget]] = [
            [theme.label(self.tr("Find:")), self.query, button(find, primary=True), self.whole, self.exact],
            [theme.label(self.tr("Replace with:")), self.wording, button(self.replace), button(self.undo)],
        ]
        for row, widgets in enumerate(rows):
            for number, widget in enumerate(widgets):
                widget.setFocusPolicy(Qt.FocusPolicy.StrongFocus if number else Qt.FocusPolicy.NoFocus)
                form.addWidget(widget, row, number)
        column = QVBoxLayout(self)
        column.setContentsMargins(18, 12, 18, 8)
        column.addWidget(theme.label(self.tr("Search"), "title"))
        column.addLayout(form)
        column.addWidget(self.summary)
        column.addWidget(self.table, 1)

    def showEvent(self, event: QShowEvent) -> None:
        self.undo.setEnabled(False)
        self.query.setFocus()
        self.query.selectAll()
        self.search()

    def search(self, said: str = "") -> None:
        query, exact, whole, hits = self.query.text(), self.exact.isChecked(), self.whole.isChecked(), list[Hit]()

        def work(report: Report) -> str:
            hits.extend(self._searcher.search(query, exact=exact, whole=whole))
            return ""

        def show() -> None:
            self.found.beginResetModel()
            self.found.hits, self.found.spared = hits, set()
            self.found.endResetModel()
            in_text = sum(hit.span is not None for hit in hits)
            counts = self.tr("In the text: {0}. Only in the ink: {1}. Double-click one to go to it.")
            self.summary.setText(f"{said} {counts.format(in_text, len(hits) - in_text)}".strip())
            self.replace.setEnabled(query == self.query.text() and any(hit.replaceable for hit in hits))

        if query.strip() and self._desk.flush():
            self.replace.setEnabled(False)
            self._errands.start(self.tr("Searching"), work, show, quiet=True)

    def _open(self, index: Index) -> None:
        hit = self.found.hits[index.row()]
        self.line_chosen.emit(hit.line_id, hit.place_in)

    def _replace(self) -> None:
        chosen = [hit for row, hit in enumerate(self.found.hits) if row not in self.found.spared]
        wording, changed = self.wording.text(), list[int]()

        def work(report: Report) -> str:
            changed.append(replace_hits(self._desk.review, chosen, wording))
            return ""

        def show() -> None:
            self.undo.setEnabled(bool(changed[0]))
            self.search(self.tr("Lines changed: {0}. Unreviewed ones still wait for your approval.").format(changed[0]))

        self.replace.setEnabled(False)
        self._errands.start(self.tr("Replacing"), work, show, self.search)

    def _undo(self) -> None:
        self.undo.setEnabled(False)
        if self._desk.undo():
            self.search()
