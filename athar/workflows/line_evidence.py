"""This module applies a line's evidence to its text: word choices, whole-line wordings and parallels.

The functions take a record with advice, as `Counsel.advised` returns it, and the text as it now stands, which the
scholar may have edited. They save nothing. Give the proposals that they return to `Review.accept` or
`Review.note_variant`.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from athar.domain import Difference, LineRecord, Match, ParallelState, Proposal, Source, Verdict
from athar.domain.word_correspondence import Span, span_at
from athar.evidence.parallels.check_parallel_against_ink import bare_words
from athar.evidence.parallels.variant_proposals import difference_spans, from_parallel, variant
from athar.evidence.suggestions.apply_to_edited_text import doubtful, entry_spans, fitted, replaced, with_parallel
from athar.evidence.suggestions.whole_line_wordings import Channel, LineWording, offers
from athar.evidence.suggestions.word_candidates import MOST_CHOICES
from athar.workflows.counsel import Counsel
from recognizer.geometry import Points
from recognizer.language.letter_folding import letters, spells

__all__ = [
    "MOST_CHOICES",
    "Channel",
    "ComparedParallel",
    "LineWording",
    "LineWords",
    "PlacedDifference",
    "TakenChoice",
    "WordAtCursor",
    "best_parallel",
    "compare_parallel",
    "line_wordings",
    "take_word_choice",
]


@dataclass(frozen=True)
class WordAtCursor:
    """This is the word that a cursor is in, with the wordings that could replace it."""

    span: Span
    outline: Points
    """This polygon surrounds the word's ink, in page coordinates."""
    choices: Sequence[Proposal]
    """There are at most `MOST_CHOICES`, and none is the same as the word in the text."""


class LineWords:
    """This class finds the words that the model read in a line's present text."""

    def __init__(self, record: LineRecord, text: str) -> None:
        self._record = record
        self._text = text
        self.spans = entry_spans(record.advice, text)
        """Each entry of the line's advice has one span here. It is empty if the word has been deleted."""

    def doubtful_spans(self) -> list[Span]:
        """Return the spans of the words that are in doubt and that the scholar has not yet changed."""
        return [self.spans[index] for index in doubtful(self._record.advice, self.spans, self._text)]

    def word_at(self, cursor: int) -> WordAtCursor | None:
        """Return the word that holds or touches this offset in the text, or None if there is none."""
        index = span_at(self.spans, cursor)
        if index is None:
            return None
        entry = self._record.advice.entries[index]
        start, end = self.spans[index]
        present = self._text[start:end]
        # Once the word has been changed, what the model first read becomes a choice again.
        candidates = [*entry.choices, Proposal(Source.VISUAL, entry.text)]
        fitted_candidates = [fitted(choice, entry, present) for choice in candidates]
        choices = [choice for choice in fitted_candidates if choice.text != present]
        return WordAtCursor((start, end), self._record.outline(entry), choices[:MOST_CHOICES])


@dataclass(frozen=True)
class TakenChoice:
    """This is the result of putting a word choice into a line's text."""

    proposal: Proposal
    """This is the choice as the log should record it, with the model or the passage that it came from."""
    text: str
    """This is the whole line's new text."""
    cursor: int
    """The chosen wording ends at this offset in the new text."""


def take_word_choice(record: LineRecord, text: str, span: Span, choice: Proposal) -> TakenChoice:
    """Return the result of replacing a span of the text with a word choice or a completion."""
    if choice.source is Source.PARALLEL:
        proposal = from_parallel(record.advice.parallel.matches[0], choice.text)
    elif choice.source is Source.VISUAL and record.reading:
        proposal = Proposal(choice.source, choice.text, record.reading.model)
    else:
        proposal = Proposal(choice.source, choice.text, record.advice.model)
    new_text, cursor = replaced(text, span, choice.text)
    return TakenChoice(proposal, new_text, cursor)


def line_wordings(record: LineRecord, text: str) -> list[LineWording]:
    """Return the wordings that are offered for the whole line, in the order in which they are shown."""
    return offers(record, text)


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
