"""The whole-line evidence: a labelled group for each channel, with differences from the text marked."""

from functools import lru_cache

from PySide6.QtCore import QAbstractListModel, QModelIndex, QPersistentModelIndex, QPointF, QRect, QSize, Qt
from PySide6.QtGui import QColor, QFont, QPainter
from PySide6.QtWidgets import QListView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from athar.domain.text_spans import Span, changed_words, disputed_words
from athar.evidence.suggestions.whole_line_wordings import Channel, LineWording
from athar.gui import theme
from athar.gui.translation import isolated
from athar.gui.widgets.text_display import cited, lay_out
from recognizer.direction import Direction

Index = QModelIndex | QPersistentModelIndex
_SIZE = 22
_HEADING = 28
_GUTTER = 56
_PADDING = 10


class _Offers(QAbstractListModel):
    def __init__(self) -> None:
        super().__init__()
        self.offers: list[LineWording] = []
        self.direction = Direction.RTL
        self.compared = ""
        self._titles: list[str] = []

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.offers)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> str | None:
        return self.offers[index.row()].proposal.text if role == Qt.ItemDataRole.DisplayRole else None

    def _title(self, offer: LineWording) -> str:
        origin = isolated(offer.proposal.origin)
        if offer.channel is Channel.RIVAL:
            return self.tr("In conflict: decided by {0}").format(isolated(offer.author))
        if offer.channel is Channel.IMPORTED:
            who = self.tr("a machine's text") if offer.by_machine else offer.author
            return " · ".join(filter(None, (self.tr("Imported"), origin, isolated(who or ""))))
        names = {
            Channel.SUGGESTION: self.tr("Suggestion (F2 accepts, Shift+F2 rejects)"),
            Channel.PARALLEL: self.tr("The parallel's whole wording"),
            Channel.SECOND: self.tr("A second model's reading"),
            Channel.VISUAL: self.tr("Visual reading"),
            Channel.ALTERNATIVE: self.tr("Other readings of the ink"),
        }
        return f"{names[offer.channel]} · {cited(offer.match.citation) if offer.match else origin}"

    def show(self, offers: list[LineWording], direction: Direction) -> None:
        self.beginResetModel()
        self.offers = offers
        self.direction = direction
        self._titles = [self._title(offer) for offer in offers]
        self.endResetModel()

    def shaded(self, offer: LineWording) -> list[Span]:
        """A rival is compared with the other rivals, and any other offer with the line's text."""
        if offer.channel is not Channel.RIVAL:
            return changed_words(offer.proposal.text, self.compared)
        rivals = [each.proposal.text for each in self.offers if each.channel is Channel.RIVAL]
        return disputed_words(offer.proposal.text, rivals)

    def heading(self, row: int) -> str:
        title = self._titles[row]
        return "" if row and self._titles[row - 1] == title else title


class _Delegate(QStyledItemDelegate):
    def __init__(self, view: QListView, model: _Offers) -> None:
        super().__init__(view)
        self._view, self._model = view, model
        # Typing changes one row, and should not set the other two dozen again.
        self._height = lru_cache(100)(self._measure)

    def _measure(self, text: str, width: int) -> int:
        return int(lay_out(text, self._model.direction, _SIZE, width).boundingRect().height())

    def _width(self) -> int:
        return max(self._view.viewport().width() - _GUTTER - _PADDING, 50)

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        heading = _HEADING if self._model.heading(index.row()) else 0
        return QSize(
            self._width(), self._height(self._model.offers[index.row()].proposal.text, self._width()) + heading + 4
        )

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        colours, offer, area = theme.colours(), self._model.offers[index.row()], option.rect.adjusted(0, 0, 0, 0)
        painter.save()
        painter.setLayoutDirection(option.direction)
        if heading := self._model.heading(index.row()):
            if index.row():
                painter.setPen(QColor(colours.rule))
                painter.drawLine(area.topLeft(), area.topRight())
            bold = QFont(option.font)
            bold.setWeight(QFont.Weight.DemiBold)
            painter.setFont(bold)
            painter.setPen(QColor(colours.accent))
            room = QRect(area.left() + _PADDING, area.top(), area.width() - 2 * _PADDING, _HEADING - 4)
            heading = painter.fontMetrics().elidedText(heading, Qt.TextElideMode.ElideRight, room.width())
            painter.drawText(room, Qt.AlignmentFlag.AlignLeading | Qt.AlignmentFlag.AlignBottom, heading)
            area.setTop(area.top() + _HEADING)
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
        layout = lay_out(text, self._model.direction, _SIZE, self._width(), self._model.shaded(offer))
        indent = _PADDING if option.direction == Qt.LayoutDirection.RightToLeft else _GUTTER
        layout.draw(painter, QPointF(area.left() + indent, area.top() + 2))
        painter.restore()


class EvidenceList(QListView):
    def __init__(self) -> None:
        super().__init__()
        self._model = _Offers()
        self.setModel(self._model)
        self.setItemDelegate(_Delegate(self, self._model))
        self.setAccessibleName(self.tr("Evidence"))
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setMinimumHeight(40)
        self.setFrameShape(QListView.Shape.NoFrame)
        self.setResizeMode(QListView.ResizeMode.Adjust)
        self.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    @property
    def offers(self) -> list[LineWording]:
        return self._model.offers

    @property
    def chosen(self) -> LineWording | None:
        return self.offers[self.currentIndex().row()] if self.currentIndex().isValid() else None

    def show_offers(self, offers: list[LineWording], direction: Direction, text: str, *, same_line: bool) -> None:
        """Differences from `text` are marked. On the same line the selection stays, or moves on if its offer went."""
        row, chosen = self.currentIndex().row(), self.chosen
        self._model.compared = text
        if same_line and offers == self.offers:
            self.viewport().update()
            return
        self._model.show(offers, direction)
        if same_line and chosen:
            self.setCurrentIndex(
                self._model.index(offers.index(chosen) if chosen in offers else min(row, len(offers) - 1))
            )
        else:
            self.scrollToTop()

    def step(self, rows: int) -> None:
        """The first step passes over wordings that are the text already."""
        fresh = (row for row, offer in enumerate(self.offers) if offer.proposal.text != self._model.compared)
        row = self.currentIndex().row() + rows if self.currentIndex().isValid() else next(fresh, 0)
        if 0 <= row < len(self.offers):
            self.setCurrentIndex(self._model.index(row))
