"""This module records what the editor decides about places of variation. Each decision is one undoable step."""

from collections.abc import Sequence
from dataclasses import replace
from enum import Enum, auto
from itertools import pairwise
from typing import NamedTuple

from athar.domain import Page, storable
from athar.domain.edited_text.mark_changes import MarkChanges
from athar.domain.edited_text.same_word import are_same_words
from athar.domain.edition.apparatus_in_arabic import entry_in_arabic
from athar.domain.manuscript_description import Description
from athar.domain.word_correspondence import Span
from athar.errors import InputError
from athar.evidence.variation.place_types import Place, PlaceState
from athar.workflows.collating.adopted_spelling import with_standard_spelling
from athar.workflows.collating.collation import Collation, overlaps
from athar.workflows.collating.place_marks import Choice, PlaceMarks
from athar.workflows.collating.registry import with_registered
from athar.workflows.describing import change_description, description_of
from athar.workflows.marking import Marking
from athar.workflows.project import Project
from athar.workflows.report import Report
from athar.workflows.review import Review
from recognizer.messages import Message

_REACH = 20
"""The pages of this many words on each side of a place are read too, since a correction may run on into them."""


class Outcome(Enum):
    """This says what has become of a place's entry."""

    NOTED = auto()
    REASON_SET_ASIDE = auto()
    """The entry stays. Its reason was for leaving the base, which the text no longer does, and is a query now."""
    WITHDRAWN = auto()
    """No variation is left, so there is no entry. Any reason is a query now."""


class _Decided(NamedTuple):
    place: Place
    """This may be wider than the place that was asked about."""
    changes: MarkChanges
    outcome: Outcome = Outcome.NOTED


def _pages_around(collation: Collation, span: Span) -> tuple[Page, ...]:
    numbers = collation.base.page_numbers(max(span[0] - _REACH, 0), span[1] + _REACH)
    return tuple(collation.base.pages[number].page for number in numbers)


def marks_around(project: Project, collation: Collation, span: Span) -> PlaceMarks:
    """Read the pages around a range of the base's words."""
    return PlaceMarks(collation, [project.record(page) for page in _pages_around(collation, span)])


def _followed_wording(place: Place) -> str | None:
    """Return the new words of the witness whose reading was adopted, if no witness has the adopted words any more."""
    settlement = place.settlement
    if not (settlement and place.changed) or settlement.state is not PlaceState.ADOPTED:
        return None
    present = [each for each in place.readings if each.has_wording]
    if any(are_same_words(settlement.lemma, text) for each in present for text in each.texts):
        return None
    for reading in present:
        recorded = settlement.recorded.get(reading.key)
        if recorded and are_same_words(settlement.lemma, " ".join(recorded.words)):
            return reading.text
    return None


def _widened_choice(place: Place, wider: Place, choice: Choice, collation: Collation) -> Choice:
    """Return the same choice at a wider place: the same witness, or the conjecture with the base's words around it."""
    if choice.wording is None:
        return choice
    if choice.wording == place.lemma:
        return replace(choice, wording=wider.lemma)
    for reading, wider_reading in zip(place.readings, wider.readings, strict=True):
        if reading.has_wording and reading.text == choice.wording:
            return replace(choice, wording=wider_reading.text)
    words = collation.base.compared.words
    around = [*words[wider.start : place.start], *choice.wording.split(), *words[place.end : wider.end]]
    return replace(choice, wording=" ".join(around))


def _after_checking(
    marks: PlaceMarks, place: Place, choice: Choice, changes: MarkChanges, *, may_have_left_base: bool
) -> _Decided:
    """Return the changes without an entry that would say nothing, and without a reason that no longer applies."""
    _, entry = marks.entry_after(changes)
    if entry is None or entry.leaves_base:
        return _Decided(place, changes)
    old = marks.variants_over(place.span)
    query = marks.query(place, entry.reason) if entry.reason else []
    if not entry.has_variation:
        noting = MarkChanges(marks.variant(place, old, choice), {placed.mark.id for placed in old})
        restoring = marks.wording(place, old, noting, place.lemma)
        return _Decided(place, MarkChanges(query, noting.removed) + restoring, Outcome.WITHDRAWN)
    if query and may_have_left_base and choice.reason is None:
        others = [(record, mark) for record, mark in changes.added if mark.variation is None]
        added = [*marks.variant(place, old, replace(choice, reason="")), *others, *query]
        return _Decided(place, MarkChanges(added, changes.removed), Outcome.REASON_SET_ASIDE)
    return _Decided(place, changes)


def _changes(marks: PlaceMarks, collation: Collation, place: Place, choice: Choice) -> _Decided:
    """Return the changes for a choice, with the place that they are for."""
    is_stale = place.state is PlaceState.STALE
    may_have_left_base = is_stale and place.settlement is not None and place.settlement.state is not PlaceState.KEPT
    if choice.wording is None:
        choice = replace(choice, wording=_followed_wording(place))
    span = marks.covering(place.span)
    if span != place.span:
        (wider,) = collation.places_over([span])
        choice = _widened_choice(place, wider, choice, collation)
        place = wider
    if not choice.with_misreadings:
        adopted = (each.texts[-1] for each in place.readings if each.text == choice.wording)
        choice = replace(choice, wording=next(adopted, choice.wording))
    old = marks.variants_over(place.span)
    changes = MarkChanges(marks.variant(place, old, choice), {placed.mark.id for placed in old})
    if choice.wording is not None:
        changes += marks.wording(place, old, changes, choice.wording)
    if is_stale or not any(each.kind and (each.is_likely or choice.with_misreadings) for each in place.readings):
        return _after_checking(marks, place, choice, changes, may_have_left_base=may_have_left_base)
    return _Decided(place, changes)


def _register_collated(project: Project, collation: Collation) -> None:
    """Register the witnesses that were only named for this collation, since the apparatus is about to cite them."""
    registered = {witness.key: witness for witness in description_of(project).witnesses}
    new = []
    for collated in collation.witnesses:
        known = registered.get(collated.witness.key)
        witness = known if known and known.source else collated.witness
        # Earlier releases gave a witness its description only when its first variant was noted.
        witness = replace(witness, description=witness.description or collated.text.title)
        if witness != known:
            new.append(witness)

    def with_new(description: Description) -> Description:
        for witness in new:
            description = with_registered(description, witness)
        return description

    if new:
        change_description(project, with_new)


def _save(review: Review, collation: Collation, changes: MarkChanges) -> None:
    _register_collated(review.project, collation)
    Marking(review).apply(changes)


def checked_choice(choice: Choice) -> Choice:
    """Return a choice in its stored form, or raise `InputError` if its words or its reason cannot be stored."""
    wording = None if choice.wording is None else storable(choice.wording, Message("The reading"))
    reason = None if choice.reason is None else storable(choice.reason, Message("The reason"))
    return replace(choice, wording=wording, reason=reason)


def decide_place(review: Review, collation: Collation, place: Place, choice: Choice) -> Outcome:
    """Put a place in the apparatus as one entry, and give the edited text the chosen words there.

    The entry takes the place of any variants under it, and is widened to cover a correction that crosses its edge.
    A word that the text has already keeps the editor's spelling, vowels and punctuation. A witness's words are put
    into standard spelling if the pages around them have been.

    Args:
        review: Names the project and the reviewer.
        collation: The collation that found the place.
        place: One of its places.
        choice: The wording may be a reading's text, the place's `lemma` to keep the base, or a conjecture. With no
            wording the entry is only made or brought up to date, and an adopted reading follows its witness.

    Returns:
        What has become of the entry. A place at which no variation is left gets none.

    Raises:
        InputError: The wording or the reason cannot be stored, or a siglum stands for another witness.
        StaleDecisionError: The manuscript's words have changed since the collation was made.

    Example:
        >>> from athar.workflows.collating import Witness, collate
        >>> collation = collate(project, [Witness("E", "edition.txt")])
        >>> place = collation.places[0]
        >>> outcome = decide_place(Review(project, "editor"), collation, place, Choice(place.readings[0].text))
    """
    marks = marks_around(review.project, collation, place.span)
    decided = _changes(marks, collation, place, checked_choice(choice))
    if decided.changes:
        _save(review, collation, with_standard_spelling(review.project, marks, decided.changes))
    return decided.outcome


def printed_entry(project: Project, collation: Collation, place: Place, *, with_misreadings: bool) -> str:
    """Return a place's entry as it prints or, if it has none, as it will print once it is noted."""
    marks = marks_around(project, collation, place.span)
    if place.settlement and place.is_noted:
        ids = {mark.id for mark in place.settlement.marks}
        entries = marks.entries_of(ids, stale=ids if place.changed else ())
        return " ".join(map(entry_in_arabic, entries))
    changes = _changes(marks, collation, place, Choice(with_misreadings=with_misreadings)).changes
    _, entry = marks.entry_after(changes)
    return entry_in_arabic(entry) if entry else ""


def note_places(
    review: Review,
    collation: Collation,
    places: Sequence[Place],
    report: Report | None = None,
    *,
    with_misreadings: bool = True,
) -> int:
    """Put places in the apparatus, or bring their entries up to date, all as one step, and return how many there were.

    The places are in the order of the text. The arguments and the errors are as for `decide_place`.
    """
    report = report or Report()
    choice = Choice(with_misreadings=with_misreadings)
    decided: list[_Decided] = []
    loaded: dict[tuple[Page, ...], PlaceMarks] = {}
    for number, place in enumerate(places):
        report.progress(number, len(places), Message("Noting variants"))
        if decided and overlaps(decided[-1].place.span, place.span):
            continue
        pages = _pages_around(collation, place.span)
        if pages not in loaded:
            loaded = {pages: marks_around(review.project, collation, place.span)}
        latest = _changes(loaded[pages], collation, place, choice)
        latest = latest._replace(changes=with_standard_spelling(review.project, loaded[pages], latest.changes))
        while decided and overlaps(decided[-1].place.span, latest.place.span):
            decided.pop()
        decided.append(latest)
    added = [piece for each in decided for piece in each.changes.added]
    removed = {mark_id for each in decided for mark_id in each.changes.removed}
    if added or removed:
        _save(review, collation, MarkChanges(added, removed))
    outcomes = [each.outcome for each in decided]
    withdrawn = outcomes.count(Outcome.WITHDRAWN)
    set_aside = outcomes.count(Outcome.REASON_SET_ASIDE)
    if withdrawn:
        report.warn(
            Message(
                "Entries taken out, since no variation is left: {0}. Any reasons are private queries now.", withdrawn
            )
        )
    if set_aside:
        report.warn(Message("Reasons made private queries, since the text now follows the base: {0}.", set_aside))
    return len(decided) - withdrawn


def reshape_place(
    review: Review, collation: Collation, spans: Sequence[Span], *, with_misreadings: bool = True
) -> list[Span]:
    """Put ranges of the base's words in the apparatus in the place of the entries that they overlap, as one step.

    One range widens a place or joins several, and two ranges that meet divide one. The edited text stays as it is.

    Returns:
        The ranges of the new entries. A part in which no witness differs gets none.

    Raises:
        InputError: The division would cut one of the editor's changes, or an entry cites a witness not at hand.
    """
    marks = marks_around(review.project, collation, (spans[0][0], spans[-1][1]))
    start, end = marks.covering((spans[0][0], spans[-1][1]))
    cuts = [start, *(span[0] for span in spans[1:]), end]
    if any(marks.cuts_change(word) for word in cuts[1:-1]):
        raise InputError(Message("The edited text has one change across that point. Keep the base there first."))
    old = marks.variants_over((start, end))
    changes = MarkChanges(removed={placed.mark.id for placed in old})
    places = collation.places_over(list(pairwise(cuts)))
    noted = [place for place in places if len(places) == 1 or any(reading.kind for reading in place.readings)]
    for place in noted or places:
        changes.added += marks.variant(place, old, Choice(with_misreadings=with_misreadings))
    _save(review, collation, changes)
    return [place.span for place in noted or places]


def pass_over(review: Review, collation: Collation, place: Place) -> None:
    """Log that an open place does not belong in the apparatus. It stays so until a witness has a new reading there."""
    marks = marks_around(review.project, collation, place.span)
    _register_collated(review.project, collation)
    Marking(review).dismiss(marks.variant(place, [], Choice()))


def reopen(review: Review, collation: Collation, place: Place) -> None:
    """Make a place open again, as one step. Its entry goes, and the edited text has the base's words there again."""
    marks = marks_around(review.project, collation, place.span)
    old = marks.variants_over(place.span)
    removed = {placed.mark.id for placed in old} | marks.adopted_marks(old)
    # A mark that is logged as removed never comes into force, so adding it only cancels the passing over.
    Marking(review).apply(MarkChanges(marks.passed_over(place.span), removed))
