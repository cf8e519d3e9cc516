"""This module lists places of variation, each with the witnesses that agree with one another grouped."""

from bisect import bisect_left
from collections.abc import Sequence

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QFontMetrics, QKeyEvent
from PySide6.QtWidgets import QHeaderView, QStyledItemDelegate, QStyleOptionViewItem, QTableView

from athar.domain.edited_text.same_word import are_same_words
from athar.domain.edition.variation import Presence
from athar.domain.word_correspondence import Span
from athar.gui import theme
from athar.gui.collation.place_labels import WAITING_STATES, PlaceLabels, shortened
from athar.gui.widgets.display_names import page_name
from athar.workflows.collating import Collation, Place, PlaceReading, PlaceState

Index = QModelIndex | QPersistentModelIndex

_PAGE, _LEMMA, _READINGS, _STATE = range(4)
_WORDS_PIXELS = 18
_MOST_WORDS = 4
_ROWS_AHEAD = 3


def _agreeing_groups(place: Place) -> list[list[PlaceReading]]:
    """Return the readings that differ from the base, in groups of those that have the same words."""
    substantive = [reading for reading in place.readings if reading.is_substantive]
    groups: list[list[PlaceReading]] = []
    for reading in substantive or [reading for reading in place.readings if reading.kind]:
        for group in groups:
            first = group[0]
            is_same = are_same_words(first.text, reading.text) if substantive else first.text == reading.text
            if is_same and first.presence is reading.presence:
                group.append(reading)
                break
        else:
            groups.append([reading])
    return groups


def _reaches(place: Place, word: int) -> bool:
    """Say whether a place has this word, or is an undecided point before it, such as a correction may leave behind."""
    return place.end > word or (place.span == (word, word) and place.state in WAITING_STATES)


class PlaceRows(QAbstractTableModel):
    """This is the table's Qt model. A cell's text is worked out only when it comes into view."""

    def __init__(self, labels: PlaceLabels) -> None:
        super().__init__()
        self._labels = labels
        self.collation: Collation | None = None
        self.places: Sequence[Place] = ()
        self.just_decided: dict[Span, PlaceState] = {}
        """These states are shown until the collation has caught up with the user's decisions."""
        self._texts: dict[int, tuple[str, str, str]] = {}
        self._titles = [self.tr("Page"), self.tr("This manuscript"), self.tr("Other witnesses"), self.tr("State")]

    def show_places(self, collation: Collation | None, places: Sequence[Place]) -> None:
        """Replace the rows."""
        self.beginResetModel()
        self.collation = collation
        self.places = places
        self._texts = {}
        self.endResetModel()

    def rowCount(self, parent: Index | None = None) -> int:
        return 0 if parent and parent.isValid() else len(self.places)

    def columnCount(self, parent: Index | None = None) -> int:
        return len(self._titles)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole) -> object:
        is_title = role == Qt.ItemDataRole.DisplayRole and orientation == Qt.Orientation.Horizontal
        return self._titles[section] if is_title else None

    def state_of(self, place: Place) -> PlaceState:
        """Return the state that is shown for a place."""
        return self.just_decided.get(place.span, place.state)

    def _group_text(self, group: Sequence[PlaceReading], collation: Collation) -> str:
        sigla = "، ".join(collation.description.siglum_for(reading.key) for reading in group)
        first = min(group, key=lambda reading: reading.is_unreviewed)
        words = shortened(first.text, _MOST_WORDS) or "—"
        if first.presence is not Presence.EXTANT:
            words = self._labels.presences[first.presence]
        return f"\u200f({sigla})\u200f \u2068{words}\u2069"

    def text(self, row: int, column: int) -> str:
        """Return what a cell says."""
        place = self.places[row]
        if column == _STATE or self.collation is None:
            return self._labels.state(self.state_of(place))
        if row not in self._texts:
            groups = [self._group_text(group, self.collation) for group in _agreeing_groups(place)]
            page = page_name(self.collation.line_of(place.span).page)
            self._texts[row] = (page, shortened(place.lemma, _MOST_WORDS) or "—", "  ".join(groups))
        return self._texts[row][column]

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> object:
        return self.text(index.row(), index.column()) if role == Qt.ItemDataRole.DisplayRole else None


class _Delegate(QStyledItemDelegate):
    """This delegate sets the words in the manuscript's font, from the right in either language of the window."""

    def initStyleOption(self, option: QStyleOptionViewItem, index: Index) -> None:
        super().initStyleOption(option, index)
        option.direction = Qt.LayoutDirection.RightToLeft
        option.font = theme.arabic(_WORDS_PIXELS)
        option.fontMetrics = QFontMetrics(option.font)


class PlaceTable(QTableView):
    """This table has one row for each place."""

    def __init__(self, labels: PlaceLabels) -> None:
        super().__init__()
        self.rows = PlaceRows(labels)
        self.setModel(self.rows)
        delegate = _Delegate(self)
        self.setItemDelegateForColumn(_LEMMA, delegate)
        self.setItemDelegateForColumn(_READINGS, delegate)
        self.setAccessibleName(self.tr("Places of variation"))
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setTabKeyNavigation(False)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.verticalHeader().hide()
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setDefaultSectionSize(2 * theme.arabic(_WORDS_PIXELS).pixelSize())
        header = self.horizontalHeader()
        header.setHighlightSections(False)
        header.setSectionResizeMode(_READINGS, QHeaderView.ResizeMode.Stretch)
        for column, width in ((_PAGE, 66), (_LEMMA, 140), (_STATE, 112)):
            self.setColumnWidth(column, width)

    @property
    def place(self) -> Place | None:
        """Return the current place."""
        row = self.currentIndex().row()
        return self.rows.places[row] if 0 <= row < len(self.rows.places) else None

    def go_to_row(self, row: int) -> None:
        """Make the nearest row that exists the current one."""
        if self.rows.places:
            self.setCurrentIndex(self.rows.index(max(0, min(row, len(self.rows.places) - 1)), _PAGE))

    def go_on_to_row(self, row: int) -> None:
        """Go to a row, and keep the next few in view too, since a place is often judged together with them."""
        last = len(self.rows.places) - 1
        self.scrollTo(self.rows.index(min(row + _ROWS_AHEAD, last), _PAGE))
        self.go_to_row(row)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Make Home and End go to the first and the last place. They would otherwise move unseen within the row."""
        if event.key() == Qt.Key.Key_Home:
            self.go_to_row(0)
        elif event.key() == Qt.Key.Key_End:
            self.go_to_row(len(self.rows.places) - 1)
        else:
            super().keyPressEvent(event)

    def show_places(self, collation: Collation | None, places: Sequence[Place], wanted: Span) -> None:
        """Replace the rows, and go to the place with the wanted span, or to one that has or follows its start."""
        scrolled = self.verticalScrollBar().value()
        self.rows.show_places(collation, places)
        self.updateGeometries()
        self.verticalScrollBar().setValue(scrolled)
        row = bisect_left(places, wanted, key=lambda place: place.span)
        is_exact = row < len(places) and places[row].span == wanted
        is_in_earlier = row > 0 and _reaches(places[row - 1], wanted[0])
        self.go_to_row(row - 1 if is_in_earlier and not is_exact else row)

    def update_current_row(self) -> None:
        """Draw the current place's state again."""
        self.update(self.currentIndex().siblingAtColumn(_STATE))

    def keyboardSearch(self, search: str) -> None:
        """Do nothing, since letters and digits are commands here."""
