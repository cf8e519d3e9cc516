"""This module compares a line's present text with a parallel."""

from collections.abc import Sequence
from dataclasses import dataclass

from athar.domain import Difference, LineRecord, Match, ParallelState, Proposal, Verdict
from athar.domain.word_correspondence import Span, span_at
from athar.evidence.parallels.check_parallel_against_ink import bare_words
from athar.evidence.parallels.variant_proposals import difference_spans, from_parallel, variant
from athar.evidence.suggestions.apply_to_edited_text import with_parallel
from athar.workflows.counsel import Counsel
from recognizer.language.letter_folding import letters, spells


@dataclass(frozen=True)
class PlacedDifference:
    """This is one stretch of the comparison with a parallel, located in the line's present text."""

    difference: Difference
    span: Span
    """The span is empty where the manuscript lacks the parallel's words."""
    parallel_words: str
    """These are the parallel's words without their vowels and punctuation."""
    can_be_noted: bool
    """This is true if the text still differs from the parallel here, and that is not yet noted as a variant."""


@dataclass(frozen=True)
class ComparedParallel:
    """This is a passage of the library, with what a line's ink says about each stretch of its words."""

    match: Match
    differences: Sequence[Difference]
    """They include the stretches that agree. There are none if the line has not been read."""

    def supported_wording(self, text: str, *, as_edited: bool = False) -> Proposal:
        """Return a proposal of the text with those words of the parallel that the ink supports.

        With `as_edited`, the words also take the parallel's vowels and punctuation.
        """
        return from_parallel(self.match, with_parallel(self.differences, text, as_edited=as_edited))

    def placed_differences(self, record: LineRecord, text: str) -> list[PlacedDifference]:
        """Return every difference with its place in the text, in reading order."""
        noted = {(each.citation, each.text, each.anchor(text)) for each in record.variants}
        placed = []
        for difference, span in zip(self.differences, difference_spans(self.differences, text), strict=True):
            words = bare_words(difference.edition)
            can_be_noted = (
                difference.verdict is not Verdict.AGREES
                and not spells(text[slice(*span)], letters(words))
                and (self.match.citation, words, span) not in noted
            )
            placed.append(PlacedDifference(difference, span, words, can_be_noted))
        return placed

    def variant_to_note(self, record: LineRecord, text: str, cursor: int | None = None) -> Proposal | None:
        """Return a variant for the apparatus that is not yet noted, or None if there is none to offer.

        It is the one at the cursor, or else the first in which the manuscript seems to differ from the parallel.
        """
        unnoted = [each for each in self.placed_differences(record, text) if each.can_be_noted]
        index = None if cursor is None else span_at([each.span for each in unnoted], cursor)
        if index is None:
            chosen = next((each for each in unnoted if each.difference.verdict is Verdict.DIFFERS), None)
        else:
            chosen = unnoted[index]
        if chosen is None:
            return None
        return variant(self.match, chosen.difference, text, chosen.span)


def compare_parallel(counsel: Counsel, record: LineRecord, match: Match) -> ComparedParallel:
    """Test one of a line's matches in the library against the line's ink."""
    if record.reading is None:
        return ComparedParallel(match, ())
    return ComparedParallel(match, counsel.suggester.compare(record.line.id, record.reading, match))


def best_parallel(counsel: Counsel, record: LineRecord) -> ComparedParallel | None:
    """Return the line's best match in the library, tested against the ink, or None if it has no match."""
    parallel = record.advice.parallel
    if not parallel.matches:
        return None
    if parallel.state is ParallelState.AMBIGUOUS:
        # The advice holds the differences only of a unique parallel.
        return compare_parallel(counsel, record, parallel.matches[0])
    return ComparedParallel(parallel.matches[0], record.advice.differences)
