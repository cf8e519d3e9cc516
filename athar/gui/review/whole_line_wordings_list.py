"""This module lists the wordings offered for a whole line, grouped by source, with their differences shaded."""

from functools import lru_cache

from PySide6.QtCore import QAbstractListModel, QModelIndex, QPersistentModelIndex, QPointF, QRect, QSize, Qt
from PySide6.QtGui import QColor, QFont, QPainter
from PySide6.QtWidgets import QListView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from athar.domain.word_correspondence import Span, changed_words, disputed_words
from athar.gui import theme
from athar.gui.parallels.citation_text import cited
from athar.gui.translation import isolated, translated
from athar.gui.widgets.text_direction_and_highlights import lay_out
from athar.workflows.line_evidence import Channel, LineWording
from recognizer.direction import Direction

Index = QModelIndex | QPersistentModelIndex
# These sizes are in pixels. The gutter is the column that shows each wording's percentage.
_FONT_SIZE = 22
_HEADING_HEIGHT = 28
_GUTTER_WIDTH = 56
_PADDING = 10


class _Offers(QAbstractListModel):
    """This model has one row for each wording that is offered."""

    def __init__(self) -> None:
        super().__init__()
        self.offers: list[LineWording] = []
        self.direction = Direction.RTL
        self.line_text = ""
        self._titles: list[str] = []

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.offers)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> str | None:
        return self.offers[index.row()].proposal.text if role == Qt.ItemDataRole.DisplayRole else None

    def _title(self, offer: LineWording) -> str:
        # A proposal's origin is a message that names the language models. Other origins are plain names.
        origin = isolated(translated(offer.proposal.origin))
        if offer.channel is Channel.RIVAL:
            return self.tr("In conflict: decided by {0}").format(isolated(offer.author))
        if offer.channel is Channel.IMPORTED:
            who = self.tr("a machine's text") if offer.by_machine else offer.author
            return " · ".join(filter(None, (self.tr("Imported"), origin, isolated(who or ""))))
        names = {
            Channel.SUGGESTION: self.tr("With the proposal's changes"),
            Channel.PARALLEL: self.tr("The parallel's whole wording"),
            Channel.SECOND: self.tr("A second model's reading"),
            Channel.VISUAL: self.tr("Visual reading, with the expected share of right letters"),
            Channel.ALTERNATIVE: self.tr("Other readings of the ink, each with its chance among the best 25"),
        }
        return f"{names[offer.channel]} · {cited(offer.match.citation) if offer.match else origin}"

    def show(self, offers: list[LineWording], direction: Direction) -> None:
        self.beginResetModel()
        self.offers = offers
        self.direction = direction
        self._titles = [self._title(offer) for offer in offers]
        self.endResetModel()

    def shaded(self, offer: LineWording) -> list[Span]:
        """Return the spans of the words that differ from the line's text or, for a rival, from the other rivals."""
        if offer.channel is not Channel.RIVAL:
            return changed_words(offer.proposal.text, self.line_text)
        rivals = [each.proposal.text for each in self.offers if each.channel is Channel.RIVAL]
        return disputed_words(offer.proposal.text, rivals)

    def heading(self, row: int) -> str:
        """Return the row's title if the row begins a group, and otherwise an empty string."""
        title = self._titles[row]
        continues_group = row > 0 and self._titles[row - 1] == title
        return "" if continues_group else title


class _Delegate(QStyledItemDelegate):
    """This delegate draws a wording, its percentage and, above the first of a group, the group's heading."""

    def __init__(self, view: QListView, model: _Offers) -> None:
        super().__init__(view)
        self._view = view
        self._model = model
        # Typing changes only one row. The cache saves laying out all the others again.
        self._height = lru_cache(100)(self._measure)

    def _measure(self, text: str, width: int) -> int:
        return int(lay_out(text, self._model.direction, _FONT_SIZE, width).boundingRect().height())

    def _width(self) -> int:
        return max(self._view.viewport().width() - _GUTTER_WIDTH - _PADDING, 50)

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        width = self._width()
        text_height = self._height(self._model.offers[index.row()].proposal.text, width)
        heading_height = _HEADING_HEIGHT if self._model.heading(index.row()) else 0
        return QSize(width, text_height + heading_height + 4)

    def _paint_heading(self, painter: QPainter, option: QStyleOptionViewItem, row: int) -> None:
        colours = theme.colours()
        area = option.rect
        if row > 0:
            painter.setPen(QColor(colours.rule))
            painter.drawLine(area.topLeft(), area.topRight())
        bold = QFont(option.font)
        bold.setWeight(QFont.Weight.DemiBold)
        painter.setFont(bold)
        painter.setPen(QColor(colours.accent))
        box = QRect(area.left() + _PADDING, area.top(), area.width() - 2 * _PADDING, _HEADING_HEIGHT - 4)
        heading = painter.fontMetrics().elidedText(self._model.heading(row), Qt.TextElideMode.ElideRight, box.width())
        painter.drawText(box, Qt.AlignmentFlag.AlignLeading | Qt.AlignmentFlag.AlignBottom, heading)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        colours = theme.colours()
        offer = self._model.offers[index.row()]
        area = QRect(option.rect)
        painter.save()
        painter.setLayoutDirection(option.direction)
        if self._model.heading(index.row()):
            self._paint_heading(painter, option, index.row())
            area.setTop(area.top() + _HEADING_HEIGHT)
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(area, QColor(colours.selected))
            edge = QRect(area.left(), area.top(), 3, area.height())
            painter.fillRect(QStyle.visualRect(option.direction, area, edge), QColor(colours.accent))
        if offer.share is not None:
            painter.setFont(option.font)
            painter.setPen(QColor(colours.muted))
            share = f"{offer.share:.0%}" if offer.share >= 0.005 else "<1%"
            painter.drawText(area.adjusted(_PADDING, 0, -_PADDING, 0), Qt.AlignmentFlag.AlignVCenter, share)
        text = offer.proposal.text
        painter.setPen(QColor(colours.text))
        layout = lay_out(text, self._model.direction, _FONT_SIZE, self._width(), self._model.shaded(offer))
        indent = _PADDING if option.direction == Qt.LayoutDirection.RightToLeft else _GUTTER_WIDTH
        layout.draw(painter, QPointF(area.left() + indent, area.top() + 2))
        painter.restore()


class EvidenceList(QListView):
    """This list shows the wordings for the line under review. It never takes the keyboard focus from the editor."""

    def __init__(self) -> None:
        super().__init__()
        self._model = _Offers()
        self.setModel(self._model)
        self.setItemDelegate(_Delegate(self, self._model))
        self.setAccessibleName(self.tr("Other readings"))
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setMinimumHeight(40)
        self.setFrameShape(QListView.Shape.NoFrame)
        self.setResizeMode(QListView.ResizeMode.Adjust)
        self.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    @property
    def offers(self) -> list[LineWording]:
        """Return the wordings that are listed, in order."""
        return self._model.offers

    @property
    def chosen(self) -> LineWording | None:
        """Return the selected wording, if there is one."""
        return self.offers[self.currentIndex().row()] if self.currentIndex().isValid() else None

    def show_offers(self, offers: list[LineWording], direction: Direction, text: str, *, same_line: bool) -> None:
        """List the wordings, and shade their differences from `text`.

        On the same line the selected wording stays selected. If it is gone, the one that took its row is selected.
        """
        row = self.currentIndex().row()
        chosen = self.chosen
        self._model.line_text = text
        if same_line and offers == self.offers:
            self.viewport().update()
            return
        self._model.show(offers, direction)
        if same_line and chosen:
            new_row = offers.index(chosen) if chosen in offers else min(row, len(offers) - 1)
            self.setCurrentIndex(self._model.index(new_row))
        else:
            self.scrollToTop()

    def step(self, rows: int) -> bool:
        """Move the selection by some rows, and say whether it moved.

        If there is no selection, select the first wording that differs from the text.
        """
        if self.currentIndex().isValid():
            row = self.currentIndex().row() + rows
        else:
            texts = [offer.proposal.text for offer in self.offers]
            row = next((number for number, text in enumerate(texts) if text != self._model.line_text), 0)
        if not 0 <= row < len(self.offers):
            return False
        self.setCurrentIndex(self._model.index(row))
        return True
