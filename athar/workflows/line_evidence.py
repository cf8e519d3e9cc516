"""This module applies a line's evidence to its text: word choices and whole-line wordings.

The functions take a record with advice, as `Counsel.advised` returns it, and the text as it now stands, which the
scholar may have edited. They save nothing. Give the proposals that they return to `Review.accept`.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from athar.domain import LineRecord, Proposal, Source
from athar.domain.word_correspondence import Span, span_at
from athar.evidence.parallels.variant_proposals import from_parallel
from athar.evidence.suggestions.apply_to_edited_text import doubtful, entry_spans, fitted, replaced
from athar.evidence.suggestions.whole_line_wordings import Channel, LineWording, offers
from athar.evidence.suggestions.word_candidates import MOST_CHOICES
from recognizer.geometry import Points

__all__ = [
    "MOST_CHOICES",
    "Channel",
    "LineWording",
    "LineWords",
    "TakenChoice",
    "WordAtCursor",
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
