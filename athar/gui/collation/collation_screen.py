"""This screen lists the places of variation, and shows every witness's ink and words at the current one."""

from collections import Counter
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction, QHideEvent, QShowEvent
from PySide6.QtWidgets import QFrame, QHBoxLayout, QPushButton, QScrollArea, QStackedLayout, QVBoxLayout, QWidget

from athar.domain.word_correspondence import Span, followed
from athar.gui import theme
from athar.gui.actions_with_shortcuts import action, button, sequences
from athar.gui.collation.entry_label import EntryLabel
from athar.gui.collation.filter_bar import FilterBar
from athar.gui.collation.list_commands import ListCommands
from athar.gui.collation.place_commands import PlaceCommands
from athar.gui.collation.place_labels import WAITING_STATES, PlaceLabels
from athar.gui.collation.place_table import PlaceTable
from athar.gui.collation.shared_collation import Listing, SharedCollation
from athar.gui.collation.witness_cards import WitnessCards
from athar.gui.collation.witness_commands import WitnessCommands
from athar.gui.frame.menus import Groups, Submenu, make_menu
from athar.gui.project.project_state import ProjectState
from athar.gui.translation import translated
from athar.gui.widgets.elided_label import ElidedLabel
from athar.gui.widgets.empty_state import AdviceWhenEmpty, EmptyState
from athar.gui.widgets.text_direction_and_highlights import arabic_field
from athar.workflows import collating
from athar.workflows.collating import Choice, Collation, Place, PlaceState
from athar.workflows.collating.running_words import LinePoint, LineWords
from athar.workflows.undo_and_redo import UndoneStep

_INK_SIZE = (340, 54)


class CollationScreen(QWidget):
    """Plain keys are commands while the list has the focus. With Alt, the digits work anywhere in the view."""

    line_chosen = Signal(str, object)
    """This gives the id of a line to open in the manuscript, and a function from its record to the span to select."""

    def __init__(self, project_state: ProjectState) -> None:
        super().__init__()
        self._project_state = project_state
        self.shared = SharedCollation.of(project_state)
        labels = PlaceLabels(self)
        self.table = PlaceTable(labels)
        self.filters = FilterBar(labels)
        self.commands = PlaceCommands(self, self.shared, self)
        self.list_commands = ListCommands(self, self.shared, self.table, self.filters)
        self.witnesses = WitnessCommands(self, project_state)
        self.cards = WitnessCards(self.shared, self.commands, _INK_SIZE, with_base=True)
        self.entry = EntryLabel(17)
        self.reason = arabic_field()
        self.summary = ElidedLabel("muted")
        self.failures = ElidedLabel("fault")
        self._empty = AdviceWhenEmpty(self.table, "columns-2", "")
        self._listing: Listing | None = None
        self._span: Span = (0, 0)
        """The user is at the place that has this span, or at the one after it."""
        self._wanted_words: tuple[LinePoint, LinePoint] | None = None
        """The list goes to these words of the manuscript as soon as it has a collation."""
        self._typed_reasons: dict[Span, str] = {}
        """These reasons wait for the decisions that they belong to."""
        self._give_keys()
        self._lay_out()
        self.shared.changed.connect(self._show_listing)
        self.filters.changed.connect(self._watch)
        self.table.selectionModel().currentRowChanged.connect(self.shared.give_way)
        self.table.selectionModel().currentRowChanged.connect(self._show_place)
        self.table.doubleClicked.connect(self._open_line)
        self.commands.decided.connect(self._go_on)
        self.commands.entry_found.connect(self.entry.show_entry)
        self.list_commands.reshaped.connect(self._stay_at)
        self.reason.textEdited.connect(self._keep_reason)
        self.reason.editingFinished.connect(self._save_reason)
        self.reason.returnPressed.connect(self.table.setFocus)
        project_state.undone.connect(self._go_to_step)
        project_state.redone.connect(self._go_to_step)

    def _give_keys(self) -> None:
        commands = self.commands
        for digit, (adopt, correct) in enumerate(zip(commands.adopting, commands.correcting, strict=True)):
            adopt.setShortcuts(sequences(str(digit)))
            action(self, adopt.text(), adopt.trigger, f"Alt+{digit}")
            correct.setShortcuts(sequences(f"Ctrl+{digit}" if digit else "F2"))
        for each, key in ((commands.note, "Return"), (commands.conjecture, "C"), (commands.pass_over, "Delete")):
            each.setShortcuts(sequences(key))
        give_reason = action(self.table, self.tr("Give a &reason"), self.reason.setFocus, "R")
        shaping = self.list_commands.shaping
        for each in (*commands.adopting, commands.note, commands.conjecture, commands.pass_over, give_reason, *shaping):
            self.removeAction(each)
            self.table.addAction(each)
            each.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        going = [
            action(self, self.tr("Ne&xt open place"), lambda: self._go_to_open(1), "F4"),
            action(self, self.tr("Pre&vious open place"), lambda: self._go_to_open(-1), "Shift+F4"),
            action(self, self.tr("Show in the &manuscript"), self._open_line, "Ctrl+Return"),
        ]
        in_bulk = [self.list_commands.note_sure, commands.note_typed, self.list_commands.update_all]
        self._place_menu: Groups = [
            [commands.adopting[0], Submenu(self.tr("Ad&opt a reading"), commands.adopting[1:]), commands.conjecture],
            [give_reason, commands.note, commands.pass_over],
            [Submenu(self.tr("Correct a m&isreading"), commands.correcting)],
            shaping,
            in_bulk,
            going,
        ]
        self.changing_actions: list[QAction] = [*commands.all, give_reason, *shaping, *in_bulk]
        self.changing_actions += [*self.witnesses.adding, *self.witnesses.changing]

    def _menu_button(self, text: str, groups: Groups) -> QPushButton:
        made = QPushButton(text)
        made.setObjectName("menu")
        made.setMenu(make_menu(text, groups, self))
        made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        return made

    def _current_side(self) -> QVBoxLayout:
        scroller = QScrollArea(widgetResizable=True)
        scroller.setAccessibleName(self.tr("The witnesses at this place"))
        scroller.setFrameShape(QFrame.Shape.NoFrame)
        scroller.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        scroller.setWidget(self.cards)
        self.entry.setFixedHeight(2 * self.entry.fontMetrics().lineSpacing())
        self.reason.setFont(theme.arabic(16, scaled=False))
        self.reason.setAccessibleName(self.tr("Reason"))
        self.reason.setPlaceholderText(self.tr("The reason for your decision, if you wish (R)"))
        self.reason.setReadOnly(self._project_state.project.read_only)
        side = QVBoxLayout()
        side.addWidget(scroller, 1)
        side.addWidget(self.entry)
        side.addWidget(self.reason)
        return side

    def _lay_out(self) -> None:
        top = QHBoxLayout()
        top.addWidget(self._menu_button(self.tr("Witnesses"), [self.witnesses.adding, self.witnesses.changing]))
        top.addWidget(self.filters)
        top.addWidget(self.summary, 1)
        middle = QHBoxLayout()
        middle.addWidget(self.table, 1)
        middle.addLayout(self._current_side(), 1)
        bottom = QHBoxLayout()
        bottom.addWidget(self._menu_button(self.tr("Commands"), self._place_menu))
        bottom.addWidget(button(self.list_commands.note_sure))
        self._note_typed = button(self.commands.note_typed)
        bottom.addWidget(self._note_typed)
        self._note_typed.hide()
        bottom.addStretch()
        for each in (self.commands.pass_over, self.commands.conjecture, self.commands.note):
            bottom.addWidget(button(each))
        self._collated = QWidget()
        column = QVBoxLayout(self._collated)
        column.setContentsMargins(12, 8, 12, 6)
        column.addLayout(top)
        column.addWidget(self.failures)
        column.addLayout(middle, 1)
        column.addLayout(bottom)
        invitation = self.tr("Add another manuscript's project, or an edition, to compare this one with word by word.")
        self._no_witnesses = EmptyState(
            "columns-2", self.tr("No other witnesses yet"), invitation, self.witnesses.adding
        )
        self._pages = QStackedLayout(self)
        self._pages.addWidget(self._no_witnesses)
        self._pages.addWidget(self._collated)
        self.setTabOrder(self.table, self.reason)

    def showEvent(self, event: QShowEvent) -> None:
        self._watch()
        self._show_listing()
        self.table.setFocus()

    def hideEvent(self, event: QHideEvent) -> None:
        self.shared.unwatch(self)

    def _watch(self) -> None:
        if self.isVisible():
            self.shared.watch(self, self.filters.place_filter)

    def current_place(self) -> tuple[Collation, Place] | None:
        """Return the place that the user is at, with the state that is shown for it."""
        rows = self.table.rows
        place = self.table.place
        if rows.collation is None or place is None:
            return None
        if self.list_commands.span_in_work:
            (place,) = rows.collation.places_over([self.list_commands.span_in_work])
            return rows.collation, place._replace(state=PlaceState.KEPT)
        state = rows.state_of(place)
        is_reopened = state is PlaceState.OPEN and place.span in rows.just_decided
        return rows.collation, place._replace(state=state, settlement=None if is_reopened else place.settlement)

    def standing_choice(self) -> Choice:
        """Return a choice with the reason that was typed for the current place."""
        return Choice(None, self._typed_reasons.get(self._span), self.filters.misreadings.isChecked())

    def _show_listing(self) -> None:
        if not self.isVisible():
            return
        has_witnesses = bool(collating.witnesses_of(self._project_state.project))
        if has_witnesses != (self._pages.currentWidget() is self._collated):
            self._pages.setCurrentWidget(self._collated if has_witnesses else self._no_witnesses)
            self.table.setFocus()
        listing = self.shared.listing
        is_listed = listing is not None and listing.place_filter is not None
        advice = self.tr("There are no such places.") if is_listed else self.tr("The collation was stopped.")
        self._empty.advice.setText(self.tr("Collating…") if self.shared.is_working else advice)
        self.failures.setText(" ".join(map(translated, listing.collation.failures.values())) if listing else "")
        self.failures.setVisible(bool(self.failures.text()))
        if listing is None:
            self.table.show_places(None, (), self._span)
        elif is_listed and listing.writes == self.shared.writes and listing is not self._listing:
            self._show_places(listing)

    def _show_places(self, listing: Listing) -> None:
        earlier = self._listing
        self._listing = listing
        self.table.rows.just_decided = {}
        self.list_commands.span_in_work = None
        if earlier and (earlier.collation, earlier.place_filter) == (listing.collation, listing.place_filter):
            self.table.viewport().update()
            return
        if earlier and earlier.collation.base.compared is not listing.collation.base.compared:
            self._follow_base(earlier.collation, listing.collation)
        states = Counter(place.state for place in listing.places)
        self._note_typed.setVisible(states[PlaceState.TYPED] > 0)
        counts = (len(listing.places), states[PlaceState.OPEN], states[PlaceState.STALE])
        self.summary.setText(self.tr("Places: {0}. Open: {1}. Out of date: {2}.").format(*counts))
        self.table.show_places(listing.collation, listing.places, self._span)
        if not listing.places:
            self._show_place()
        self.filters.show_listing(listing)
        self._go_to_wanted_words()

    def go_to(self, line_id: str, span: Span) -> None:
        """Go to the place at a span of a line's `text`, or else to the next one."""
        self._wanted_words = (LinePoint(line_id, span[0]), LinePoint(line_id, span[1]))
        self._go_to_wanted_words()

    def _go_to_wanted_words(self) -> None:
        rows = self.table.rows
        if rows.collation is None or self._wanted_words is None:
            return
        span = rows.collation.base.words_between(*self._wanted_words)
        self._wanted_words = None
        if span:
            self.table.show_places(rows.collation, rows.places, span)

    def current_words(self) -> LineWords | None:
        """Return the current place's words in the first line of the manuscript that has any of them."""
        current = self.current_place()
        if current is None:
            return None
        collation, place = current
        return collation.line_of(place.span)

    def _follow_base(self, old: Collation, new: Collation) -> None:
        """Keep the current place and the typed reasons at their words, which have other numbers now."""
        self._span = new.span_from(old, self._span) or self._span
        moved = ((new.span_from(old, span), reason) for span, reason in self._typed_reasons.items())
        self._typed_reasons = {span: reason for span, reason in moved if span}

    def _show_place(self) -> None:
        collation = self.table.rows.collation
        place = self.table.place
        self.cards.show_place(collation, place)
        if not (collation and place):
            self.entry.clear()
            self.reason.clear()
            return
        if place.span != self._span:
            self.list_commands.span_in_work = None
            self.entry.clear()
        self._span = place.span
        saved = place.settlement.reason if place.settlement else ""
        reason = self._typed_reasons.get(place.span, saved)
        if reason != self.reason.text():
            self.reason.setText(reason)
        self.commands.look_up_entry(collation, place)

    def _stay_at(self, span: Span) -> None:
        self._span = span

    def _keep_reason(self, reason: str) -> None:
        self._typed_reasons[self._span] = reason

    def _save_reason(self) -> None:
        """Save a new reason for a place that is decided. That of any other place is saved with its decision."""
        current = self.current_place()
        if current is None or self._span not in self._typed_reasons:
            return
        collation, place = current
        if place.state in (PlaceState.KEPT, PlaceState.ADOPTED, PlaceState.CONJECTURE):
            review = self._project_state.review
            if self._project_state.amend(
                partial(collating.decide_place, review, collation, place, self.standing_choice())
            ):
                self._typed_reasons.pop(self._span, None)

    def _go_on(self, place: Place, state: PlaceState) -> None:
        self._typed_reasons.pop(self._span, None)
        self.table.rows.just_decided[place.span] = state
        self.table.update_current_row()
        self.table.setFocus()
        if state is not PlaceState.OPEN:
            self.table.go_on_to_row(self.table.currentIndex().row() + 1)

    def _go_to_open(self, step: int) -> None:
        rows = self.table.rows
        current = self.table.currentIndex().row()
        onward = range(current + step, len(rows.places) if step > 0 else -1, step)
        row = next((row for row in onward if rows.state_of(rows.places[row]) in WAITING_STATES), None)
        if row is None:
            self._project_state.remarked.emit(self.tr("There is no open place further on."))
        else:
            self.table.go_on_to_row(row)

    def _go_to_step(self, step: UndoneStep) -> None:
        """Go to the place that an undone or redone step was about, once the list shows its result."""
        collation = self.table.rows.collation
        mark = step[0].entries[0].mark if step else None
        if collation and mark and self.isVisible():
            line_id = step[0].after.line.id
            span = collation.base.words_between(LinePoint(line_id, mark.start), LinePoint(line_id, mark.end))
            self._span = span or self._span

    def _open_line(self) -> None:
        line = self.current_words()
        if line:
            # The editor may show the proposal, where the collation compared the visual reading.
            self.line_chosen.emit(line.line_id, lambda shown: followed(line.text, line.span, shown.working_text))
