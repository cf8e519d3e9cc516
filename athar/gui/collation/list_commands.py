"""This module holds the Collation view's commands that reshape the current place, or note many places at once."""

from functools import partial

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from athar.domain.word_correspondence import Span
from athar.gui.actions_with_shortcuts import action
from athar.gui.collation.filter_bar import FilterBar
from athar.gui.collation.many_entries import note_many
from athar.gui.collation.place_forms import ask_division
from athar.gui.collation.place_table import PlaceTable
from athar.gui.collation.shared_collation import SharedCollation
from athar.workflows import collating
from athar.workflows.collating import Place, PlaceState

_FARTHEST_JOINED = 40
"""Two places can be joined if at most this many words lie between them."""


class ListCommands(QObject):
    """A place that is given another span goes into the apparatus with it, and the edited text stays as it is."""

    reshaped = Signal(object)
    """This gives the span of the place that the user should be at."""

    def __init__(self, owner: QWidget, shared: SharedCollation, table: PlaceTable, filters: FilterBar) -> None:
        super().__init__(owner)
        self._owner = owner
        self._shared = shared
        self._project_state = shared.project_state
        self._table = table
        self._filters = filters
        self.span_in_work: Span | None = None
        """The current place has just been given this span, which the list does not show yet."""
        self.shaping = [
            action(table, self.tr("&Widen by the next word"), partial(self._widen, 0, 1), "W"),
            action(table, self.tr("Widen by the word &before"), partial(self._widen, 1, 0), "B"),
            action(table, self.tr("&Join with the next place"), self._join, "J"),
            action(table, self.tr("&Divide…"), self._divide, "D"),
        ]
        self.note_sure = action(owner, self.tr("Note all the &sure ones shown"), self._note_sure)
        self.update_all = action(owner, self.tr("Update &all that are out of date"), self._update_all)

    def _span(self) -> Span | None:
        place = self._table.place
        return self.span_in_work or (place.span if place else None)

    def _reshape(self, spans: list[Span]) -> None:
        collation = self._table.rows.collation
        if collation is None:
            return
        with_misreadings = self._filters.place_filter.with_misreadings
        write = partial(
            collating.reshape_place, self._project_state.review, collation, spans, with_misreadings=with_misreadings
        )
        if self._project_state.amend(write):
            self.span_in_work = spans[0]
            self.reshaped.emit(spans[0])
            self._project_state.remarked.emit(self.tr("The place is in the apparatus with its new words."))

    def _widen(self, before: int, after: int) -> None:
        span = self._span()
        collation = self._table.rows.collation
        if span and collation:
            wider = (max(span[0] - before, 0), min(span[1] + after, len(collation.base.compared.words)))
            if wider != span:
                self._reshape([wider])

    def _join(self) -> None:
        span = self._span()
        later = self._table.rows.places[self._table.currentIndex().row() + 1 :]
        following = next((place for place in later if span and place.end >= span[1] and place.start >= span[1]), None)
        if span and following and following.start - span[1] <= _FARTHEST_JOINED:
            self._reshape([(span[0], following.end)])
        else:
            self._project_state.remarked.emit(self.tr("No place follows near enough to join this one."))

    def _divide(self) -> None:
        span = self._span()
        collation = self._table.rows.collation
        if not (span and collation) or span[1] - span[0] < 2:
            self._project_state.remarked.emit(self.tr("A place needs two words of this manuscript to be divided."))
            return
        start, end = span
        words = collation.base.compared.words[start:end]
        count = 1 if len(words) == 2 else ask_division(self._owner, words)
        if count:
            self._reshape([(start, start + count), (start + count, end)])

    def _note_sure(self) -> None:
        rows = self._table.rows
        is_sure = self._filters.place_filter.is_sure
        self._note([place for place in rows.places if place.span not in rows.just_decided and is_sure(place)])

    def _update_all(self) -> None:
        collation = self._table.rows.collation
        if collation:
            self._note(collating.PlaceFilter(state=PlaceState.STALE).places_of(collation))

    def _note(self, places: list[Place]) -> None:
        with_misreadings = self._filters.place_filter.with_misreadings
        note_many(self, self._project_state, self._table.rows.collation, places, with_misreadings=with_misreadings)
