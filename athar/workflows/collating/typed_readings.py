"""This module gives a witness's reading its apparatus entry in the very step in which the editor types it."""

from collections.abc import Sequence
from contextlib import suppress

from athar.domain import PageRecord
from athar.domain.edited_text.mark_changes import MarkChanges, with_changes
from athar.domain.edition.apparatus_entries import CHANGES_OF_WORDS
from athar.domain.word_correspondence import Span
from athar.errors import StaleDecisionError
from athar.evidence.variation.place_types import Place
from athar.workflows.collating.collation import Collation
from athar.workflows.collating.place_marks import Choice, PlaceMarks
from athar.workflows.collating.running_words import LinePoint


def _changed_words(collation: Collation, typing: MarkChanges) -> list[Span]:
    """Return the ranges of the base's words at which the typing gives the text other words."""
    spans = []
    for record, mark in typing.added:
        if mark.kind in CHANGES_OF_WORDS:
            line_id = record.line.id
            spans.append(collation.base.words_between(LinePoint(line_id, mark.start), LinePoint(line_id, mark.end)))
    return [span for span in spans if span]


def _unsettled_places(collation: Collation, spans: Sequence[Span]) -> list[Place]:
    """Return the places that these ranges overlap or touch, unless they are noted or were passed over."""
    whole = (min(start for start, _ in spans), max(end for _, end in spans))
    near = [place for places in collation.places_by_stretch(with_slight=False, span=whole) for place in places]
    touched = [place for place in near if any(place.start <= end and start <= place.end for start, end in spans)]
    return [place for place in touched if place.settlement is None]


def _entry_if_attested(marks: PlaceMarks, place: Place) -> MarkChanges:
    """Return the mark that notes a place, if the text has just what another witness has there and no entry yet."""
    if marks.variants_over(place.span) or marks.covering(place.span) != place.span:
        return MarkChanges()
    noting = MarkChanges(marks.variant(place, [], Choice(with_misreadings=False)))
    _, entry = marks.entry_after(noting)
    return noting if entry and entry.leaves_base and entry.supporters else MarkChanges()


def entries_for_typing(collation: Collation, pages: Sequence[PageRecord], typing: MarkChanges) -> MarkChanges:
    """Return the marks that note each open place to which some typing gives a witness's reading. Nothing is saved.

    Args:
        collation: The latest collation. It need not know of the editor's last changes.
        pages: The pages that were typed in, without the typing.
        typing: The changes that the typing makes.
    """
    spans = _changed_words(collation, typing)
    places = _unsettled_places(collation, spans) if spans else []
    entries = MarkChanges()
    if not places:
        return entries
    marks = PlaceMarks(collation, with_changes(pages, typing))
    for place in places:
        # A place whose line has changed since the collation, or is not among these pages, waits to be noted.
        with suppress(StaleDecisionError):
            entries += _entry_if_attested(marks, place)
    return entries
