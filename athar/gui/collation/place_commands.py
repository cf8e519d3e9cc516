"""This module holds the commands that decide a place of variation. Each of the two views has a set."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Protocol

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from athar.domain.edited_text.same_word import are_same_words
from athar.gui.actions_with_shortcuts import action
from athar.gui.collation.correction_form import CorrectionForm
from athar.gui.collation.many_entries import note_many
from athar.gui.collation.place_forms import ask_conjecture, ask_passage
from athar.gui.collation.place_labels import shortened
from athar.gui.collation.shared_collation import SharedCollation
from athar.gui.collation.witness_ink import BASE
from athar.gui.jobs.background_threads import Job, Lane
from athar.gui.translation import isolated
from athar.workflows import collating
from athar.workflows.collating import Choice, Collation, DifferenceKind, Outcome, Place, PlaceFilter, PlaceState
from athar.workflows.report import Report

_LONGEST_UNASKED_PASSAGE = 12
_MOST_QUOTED_WORDS = 6


class PlaceView(Protocol):
    """This is what the commands need to know of the view that they serve."""

    def current_place(self) -> tuple[Collation, Place] | None:
        """Return the place that the user is at, with the state that is shown for it."""

    def standing_choice(self) -> Choice:
        """Return a choice with no wording, but with any reason that the user has typed."""


def _state_after(place: Place, wording: str | None) -> PlaceState:
    """Return the state that a place will most probably have, to show it until the collation has caught up."""
    if wording is None:
        return place.settlement.state if place.settlement and place.is_noted else PlaceState.KEPT
    if are_same_words(wording, place.lemma):
        return PlaceState.KEPT
    is_attested = any(each.has_wording and are_same_words(each.text, wording) for each in place.readings)
    return PlaceState.ADOPTED if is_attested else PlaceState.CONJECTURE


class PlaceCommands(QObject):
    """The actions have no keys, since each view gives them its own."""

    decided = Signal(object, object)
    """This gives the place, and the `PlaceState` that the user has just given it."""
    entry_found = Signal(str)
    """This gives the text that `look_up_entry` last asked for."""

    def __init__(self, owner: QWidget, shared: SharedCollation, view: PlaceView) -> None:
        super().__init__(owner)
        self._owner = owner
        self._view = view
        self._shared = shared
        self._project_state = shared.project_state
        self._form = CorrectionForm(owner, shared)
        self._entry_job: Job[str] | None = None
        self.adopting = [action(owner, self.tr("&Keep the base"), partial(self.adopt, BASE))]
        """The first is for the base manuscript, and the others for the first nine witnesses."""
        self.correcting = [action(owner, self.tr("Correct this manuscript's line…"), partial(self.correct, BASE))]
        for number in range(9):
            text = self.tr("Adopt the reading of witness {0}").format(number + 1)
            self.adopting.append(action(owner, text, partial(self.adopt, number)))
            text = self.tr("Correct the line of witness {0}…").format(number + 1)
            self.correcting.append(action(owner, text, partial(self.correct, number)))
        self.note = action(owner, self.tr("&Note or update"), partial(self._at_place, self._note))
        self.conjecture = action(owner, self.tr("&Conjecture…"), partial(self._at_place, self._ask_conjecture))
        self.pass_over = action(owner, self.tr("&Pass over or reopen"), partial(self._at_place, self._pass_or_reopen))
        self.note_typed = action(owner, self.tr("Note all &typed changes"), self._note_typed, "Alt+Shift+Return")
        self.all: list[QAction] = [
            *self.adopting,
            *self.correcting,
            self.note,
            self.conjecture,
            self.pass_over,
            self.note_typed,
        ]

    def _note_typed(self) -> None:
        self._project_state.flush()
        collation = self._shared.collation
        places = PlaceFilter(state=PlaceState.TYPED).places_of(collation) if collation else []
        with_misreadings = self._view.standing_choice().with_misreadings
        note_many(self, self._project_state, collation, places, with_misreadings=with_misreadings)

    def _at_place(self, command: Callable[[Collation, Place], None]) -> None:
        self._project_state.flush()
        current = self._view.current_place()
        if current:
            command(*current)
        else:
            self._project_state.remarked.emit(self.tr("There is no place of variation here."))

    def _decide(self, collation: Collation, place: Place, choice: Choice) -> None:
        remark = self._project_state.remarked.emit
        is_agreed = place.state is PlaceState.OPEN and not (place.is_noted or any(each.kind for each in place.readings))
        if is_agreed and choice.wording in (None, place.lemma):
            remark(self.tr("All the witnesses agree here."))
            return
        review = self._project_state.review
        outcomes: list[Outcome] = []
        if not self._project_state.amend(
            lambda: outcomes.append(collating.decide_place(review, collation, place, choice))
        ):
            return
        self.decided.emit(place, _state_after(place, choice.wording))
        if Outcome.WITHDRAWN in outcomes:
            remark(self.tr("No variation is left here, so there is no entry. Any reason is a private query now."))
        elif Outcome.REASON_SET_ASIDE in outcomes:
            remark(self.tr("The text now follows the base here, so your reason is a private query."))
        elif choice.wording != place.lemma and any(
            each.text == choice.wording and each.kind is DifferenceKind.SPELLING for each in place.readings
        ):
            remark(self.tr("These are the same words, so your spelling stays. Type in the text to change it."))
        else:
            remark(" ".join(self._sentences_after(place, choice)))

    def _sentences_after(self, place: Place, choice: Choice) -> Iterator[str]:
        """Say what was decided, since the list goes on at once, and what the editor may have overlooked."""
        wording = choice.wording
        if wording is None:
            yield self.tr("The place is noted.")
            return
        if wording:
            yield self.tr("The text has “{0}” there.").format(isolated(shortened(wording, _MOST_QUOTED_WORDS)))
        else:
            yield self.tr("The text has no words there.")
        sources = [each for each in place.readings if each.has_wording and are_same_words(each.text, wording)]
        if sources and not are_same_words(wording, place.lemma) and not any(each.is_likely for each in sources):
            yield self.tr("That reading is probably only a misreading: look at its ink.")
        earlier = place.settlement if place.is_noted else None
        if earlier and earlier.reason and choice.reason is None and not are_same_words(earlier.lemma, wording):
            yield self.tr("Your earlier reason stays: see that it still applies.")

    def adopt(self, number: int) -> None:
        """Give the text the words that the base, or the witness with this index, has at the current place."""
        self._at_place(partial(self._adopt, number))

    def _adopt(self, number: int, collation: Collation, place: Place) -> None:
        if number >= len(place.readings):
            return
        if number != BASE and not place.readings[number].has_wording:
            self._project_state.remarked.emit(
                self.tr("That witness is not extant here, so it has no reading to adopt.")
            )
            return
        if number != BASE and place.span in ((0, 0), (len(collation.base.compared.words),) * 2):
            (place,) = collation.places_over([place.span])
            words = place.readings[number].text.split()
            if len(words) > _LONGEST_UNASKED_PASSAGE:
                passage = ask_passage(self._owner, words, is_before_base=place.end == 0)
                if passage is None:
                    return
                (place,) = collation.places_over([place.span], passage)
        wording = place.lemma if number == BASE else place.wording_to_adopt(place.readings[number])
        self._decide(collation, place, replace(self._view.standing_choice(), wording=wording))

    def correct(self, number: int) -> None:
        """Let the user correct the line that the base, or the witness with this index, has at the current place."""
        self._at_place(partial(self._correct, number))

    def _correct(self, number: int, collation: Collation, place: Place) -> None:
        if number < len(place.readings):
            self._form.ask(collation, place, number)

    def _note(self, collation: Collation, place: Place) -> None:
        self._decide(collation, place, self._view.standing_choice())

    def _ask_conjecture(self, collation: Collation, place: Place) -> None:
        standing = self._view.standing_choice()
        settlement = place.settlement if place.is_noted else None
        reason = standing.reason or (settlement.reason if settlement else "")
        choice = ask_conjecture(self._owner, settlement.lemma if settlement else place.lemma, reason)
        if choice:
            self._decide(collation, place, replace(choice, with_misreadings=standing.with_misreadings))

    def _pass_or_reopen(self, collation: Collation, place: Place) -> None:
        is_open = place.state in (PlaceState.OPEN, PlaceState.TYPED) and not place.is_noted
        if is_open and place.state is PlaceState.OPEN and not any(reading.kind for reading in place.readings):
            self._project_state.remarked.emit(self.tr("All the witnesses agree here."))
            return
        step = collating.pass_over if is_open else collating.reopen
        if self._project_state.amend(partial(step, self._project_state.review, collation, place)):
            self.decided.emit(place, PlaceState.PASSED_OVER if is_open else PlaceState.OPEN)
            remark = self.tr("The place is passed over.") if is_open else self.tr("The place is open again.")
            self._project_state.remarked.emit(remark)

    def look_up_entry(self, collation: Collation, place: Place) -> None:
        """Work out in the background how a place's entry prints. Any earlier request is dropped."""
        background = self._project_state.jobs.background
        project = self._project_state.project
        with_misreadings = self._view.standing_choice().with_misreadings

        def work(report: Report) -> str:
            return collating.printed_entry(project, collation, place, with_misreadings=with_misreadings)

        def show(entry: str) -> None:
            if job is self._entry_job:
                self.entry_found.emit(entry)

        earlier = self._entry_job
        job = Job(Lane.VIEW_JOBS, self, work, show, partial(show, ""), expendable=True, quiet=True)
        self._entry_job = job
        if earlier and earlier in background.jobs(Lane.VIEW_JOBS):
            background.cancel(earlier)
        background.start_after_drawing(job)
