"""This module adds the other witnesses to the Text view: their ink and words at the cursor, and the open places."""

from functools import partial

from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtGui import QAction, QColor
from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget

from athar.domain.edited_text.mark_changes import MarkChanges
from athar.domain.word_correspondence import Span
from athar.gui import theme
from athar.gui.actions_with_shortcuts import action, key_name, sequences, tool_button
from athar.gui.collation.entry_label import EntryLabel
from athar.gui.collation.place_commands import PlaceCommands
from athar.gui.collation.place_labels import STATE_SIGNS, WAITING_STATES, PlaceLabels
from athar.gui.collation.shared_collation import SharedCollation
from athar.gui.collation.witness_cards import WitnessCards
from athar.gui.frame.menus import Groups, Submenu
from athar.gui.text.decorations import Decoration, Stroke
from athar.gui.text.edited_text_state import EditedTextState
from athar.gui.text.text_box import EditedTextBox
from athar.gui.widgets.elided_label import ElidedLabel
from athar.workflows.collating import Choice, Collation, DifferenceKind, Place, PlaceFilter, PlaceState
from athar.workflows.collating.collation import overlaps
from athar.workflows.collating.running_words import LineWords
from athar.workflows.collating.settlements import line_points
from athar.workflows.collating.typed_readings import entries_for_typing

_INK_SIZE = (220, 48)
_REST_MILLISECONDS = 80
"""The panel follows the cursor once that has rested this long, so that it never delays a key."""


def _is_only_spelling(place: Place) -> bool:
    """Say whether a place is open, and its witnesses probably differ in spelling and in nothing else."""
    kinds = {reading.kind for reading in place.readings if reading.kind and reading.is_likely}
    return place.state is PlaceState.OPEN and kinds == {DifferenceKind.SPELLING}


class WitnessPanel(QObject):
    """This is a `TextTool`. It starts the collation when the Text view is first shown."""

    def __init__(self, screen: QWidget, state: EditedTextState, box: EditedTextBox) -> None:
        super().__init__(screen)
        self._state = state
        self._box = box
        self._shared = SharedCollation.of(state.project_state)
        self._labels = PlaceLabels(self)
        self._visited: tuple[Span, Span] | None = None
        """This gives the span of the place that a key last went to, and the selection that it made there."""
        self._shown: tuple[Collation, Place] | None = None
        self._waiting: tuple[object, list[tuple[PlaceState, list[LineWords]]]] = (None, [])
        """These are the open and stale places of the loaded pages, after what they were worked out from."""
        self.commands = PlaceCommands(screen, self._shared, self)
        self._give_keys(screen)
        self.cards = WitnessCards(self._shared, self.commands, _INK_SIZE, with_base=False)
        self.heading = ElidedLabel("channel")
        self.entry = EntryLabel(16)
        self.panel = QWidget()
        self._lay_out()
        self._rest = QTimer(self, singleShot=True, interval=_REST_MILLISECONDS)
        self._rest.timeout.connect(self._show_place)
        state.entries_for_typing = self._entries_for_typing
        state.text_changed.connect(self._follow_text)
        state.cursor_moved.connect(self._rest.start)
        state.cursor_moved.connect(self._shared.give_way)
        self._shared.changed.connect(self._follow_collation)
        self.commands.decided.connect(self._stay_at)
        self.commands.entry_found.connect(self.entry.show_entry)
        screen.installEventFilter(self)

    def _give_keys(self, screen: QWidget) -> None:
        commands = self.commands
        for digit, adopt in enumerate(commands.adopting):
            adopt.setShortcuts(sequences(f"Alt+{digit}"))
        commands.note.setShortcuts(sequences("Alt+Return"))
        commands.conjecture.setShortcuts(sequences("Shift+F5"))
        commands.pass_over.setShortcuts(sequences("Alt+Delete"))
        going = [
            action(screen, self.tr("Ne&xt open place"), partial(self._go_to_open, 1), "F4"),
            action(screen, self.tr("Pre&vious open place"), partial(self._go_to_open, -1), "Shift+F4"),
        ]
        entries = [
            *going,
            *commands.adopting,
            commands.conjecture,
            commands.note,
            commands.note_typed,
            commands.pass_over,
        ]
        self.groups: Groups = [[Submenu(self.tr("&Witnesses"), entries)]]
        self.changing_actions: list[QAction] = commands.all
        self.buttons = [(going[0], "columns-2")]

    def _lay_out(self) -> None:
        heading = QHBoxLayout()
        heading.setSpacing(0)
        heading.addWidget(self.heading, 1)
        commands = self.commands
        heading.addWidget(tool_button(commands.adopting[0], "equal"))
        heading.addWidget(tool_button(commands.conjecture, "lightbulb"))
        heading.addWidget(tool_button(commands.note, "check"))
        heading.addWidget(tool_button(commands.pass_over, "minus"))
        column = QVBoxLayout(self.panel)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(2)
        column.addLayout(heading)
        column.addWidget(self.cards)
        column.addWidget(self.entry)
        self.panel.hide()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Watch the collation for as long as the Text view is shown."""
        if event.type() == QEvent.Type.Show:
            self._shared.watch(self)
        elif event.type() == QEvent.Type.Hide:
            self._shared.unwatch(self)
        return False

    def _words_at_cursor(self, collation: Collation) -> tuple[Span, int] | None:
        """Return the base's words at the cursor, and the gap nearest to it. None means that they are not collated."""
        edited = self._state.edited
        if not self._state.has_text:
            return None
        cursor = self._state.selection[0]
        piece = edited.piece_at(min(cursor + 1, self._state.selection[1]))
        start, end = (piece.base_start, piece.base_end) if piece else edited.base_span(cursor, cursor)
        span = collation.base.words_between(*line_points(edited.base, start, end))
        if span is None or self._offsets_of(collation.base.line_words(*span)) is None:
            return None
        return span, span[0] if piece and cursor <= piece.start else span[1]

    def current_place(self) -> tuple[Collation, Place] | None:
        """Return the place at the cursor. If there is none, the word there is a place where all the witnesses agree."""
        collation = self._shared.collation
        found = self._words_at_cursor(collation) if collation and collation.witnesses else None
        if not (collation and found):
            return None
        span, gap = found
        if self._visited and self._visited[1] == self._state.selection:
            span = self._visited[0]
        near = [place for places in collation.places_by_stretch(with_slight=True, span=span) for place in places]
        over = [place for place in near if overlaps(place.span, span)]
        beside = [place for place in near if place.span == (gap, gap)]
        # A point that matters comes before a mere spelling or misreading of the word next to it.
        chosen = sorted([*over, *beside], key=lambda place: not PlaceFilter().shows(place))
        return collation, chosen[0] if chosen else collation.places_over([span])[0]

    def standing_choice(self) -> Choice:
        """Return a choice that leaves probable misreadings out of the entry, and any reason as it is."""
        return Choice(with_misreadings=False)

    def _entries_for_typing(self, typing: MarkChanges) -> MarkChanges:
        collation = self._shared.collation
        return entries_for_typing(collation, self._state.pages, typing) if collation else MarkChanges()

    def _stay_at(self, place: Place) -> None:
        """Keep a place that was just decided as the current one, even if its words have left the text."""
        self._visited = (place.span, self._state.selection)

    def _heading_of(self, place: Place) -> str:
        if place.state is PlaceState.STALE:
            return self.tr("! Out of date: {0} updates it").format(key_name(self.commands.note))
        if place.state is PlaceState.TYPED:
            return self.tr("+ No entry yet: {0} makes it").format(key_name(self.commands.note))
        if _is_only_spelling(place):
            return self.tr("Only the spelling differs")
        if place.settlement or any(reading.kind and reading.is_likely for reading in place.readings):
            return self._labels.state(place.state)
        return self.tr("Probably only misread") if place.is_misreading else self.tr("The witnesses agree")

    def _show_place(self) -> None:
        current = self.current_place() if self._state.is_active else None
        self.panel.setVisible(current is not None)
        if current is None or current == self._shown:
            return
        self._shown = current
        collation, place = current
        self.heading.setText(self._heading_of(place))
        self.cards.show_place(collation, place)
        self.entry.clear()
        # A mere spelling gets no entry unless the editor notes it, so none is shown as if it would print.
        self.entry.setVisible(not _is_only_spelling(place))
        self.commands.look_up_entry(collation, place)

    def _offsets_of(self, lines: list[LineWords]) -> Span | None:
        """Return where the loaded base text has some words, or None if none of their lines is loaded as collated."""
        base = self._state.edited.base
        loaded = [line for line in lines if base.has_line(line.line_id)]
        if not loaded:
            return None
        first = loaded[0]
        is_point = first.span[0] == first.span[1]
        start = base.offset_of(first.line_id, first.span[0], forward=not is_point or first.span[0] == 0)
        record, _ = base.place_of(start, forward=not is_point)
        if record.line.id == first.line_id and record.text != first.text:
            return None
        return start, max(start, base.offset_of(loaded[-1].line_id, loaded[-1].span[1], forward=False))

    def _waiting_places(self, collation: Collation) -> list[tuple[PlaceState, list[LineWords]]]:
        page_ids = {page.page.id for page in self._state.pages}
        if self._waiting[0] != (collation, page_ids):
            span = collation.base.words_on(page_ids)
            found = collation.places_by_stretch(with_slight=False, span=span) if span else ()
            waiting = [place for places in found for place in places if place.state in WAITING_STATES]
            self._waiting = (
                (collation, page_ids),
                [(each.state, collation.base.line_words(*each.span)) for each in waiting],
            )
        return self._waiting[1]

    def _follow_text(self) -> None:
        collation = self._shared.collation
        colours = theme.colours()
        decorations = []
        for state, lines in self._waiting_places(collation) if collation and self._state.has_text else ():
            offsets = self._offsets_of(lines)
            if offsets:
                start, end = self._state.edited.span_of(*offsets)
                is_pressing = state is not PlaceState.OPEN
                colour = QColor(colours.illegible if is_pressing else colours.accent)
                sign = STATE_SIGNS[state] if is_pressing or start == end else ""
                decorations.append(Decoration(start, end, colour, Stroke.DOUBLE, sign))
        self._box.decorate("witnesses", decorations)

    def _follow_collation(self) -> None:
        if self._state.is_active:
            self._follow_text()
            self._rest.start()

    def _go_to_open(self, step: int) -> None:
        self._state.flush()
        remark = self._state.project_state.remarked.emit
        current = self.current_place()
        if current is None:
            is_coming = self._shared.is_working
            remark(
                self.tr("The collation is not ready yet.")
                if is_coming
                else self.tr("Add a witness in Collation first.")
            )
            return
        collation, here = current
        place = collation.nearest_place(here.span, WAITING_STATES, backwards=step < 0)
        if place is None:
            remark(self.tr("There is no open place further on."))
            return
        line = collation.line_of(place.span)
        self._state.go_to(line.line_id, line.span)
        offsets = self._offsets_of(collation.base.line_words(*place.span))
        if offsets:
            self._state.select(*self._state.edited.span_of(*offsets))
        self._visited = (place.span, self._state.selection)
        self._show_place()
