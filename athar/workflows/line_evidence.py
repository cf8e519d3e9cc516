"""This module applies a line's evidence to its text: the proposal, word choices and whole-line wordings.

The functions take a record with advice, as `Counsel.advised` returns it, and the text as it now stands, which the
scholar may have edited. They save nothing. Give what they return to `Review.accept`, `Review.reject` or
`Review.decide`.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from athar.domain import Action, LineRecord, Proposal, Source, Status
from athar.domain.word_correspondence import Span, attach, span_at
from athar.evidence.parallels.variant_proposals import from_parallel
from athar.evidence.suggestions.apply_to_edited_text import fitted, replaced, with_changes
from athar.evidence.suggestions.whole_line_wordings import Channel, LineWording, offers
from athar.evidence.suggestions.word_candidates import MOST_CHOICES
from athar.evidence.suggestions.words_in_text import WordsInText
from athar.workflows.review import Remark
from recognizer.geometry import Points
from recognizer.language.letter_folding import letters
from recognizer.text import tidy

__all__ = [
    "MOST_CHOICES",
    "Channel",
    "LineWording",
    "LineWords",
    "TakenChoice",
    "WordAtCursor",
    "answers_to_proposal",
    "line_wordings",
    "take_word_choice",
]


@dataclass(frozen=True)
class WordAtCursor:
    """This is the word that a cursor is in, with the wordings that could replace it."""

    index: int
    """This is the place of the word's entry in the line's advice."""
    span: Span
    outline: Points
    """This polygon surrounds the word's ink, in page coordinates."""
    choices: Sequence[Proposal]
    """There are at most `MOST_CHOICES`, and none is the same as the word in the text."""


@dataclass(frozen=True)
class TakenChoice:
    """This is the result of putting another wording into a line's text."""

    proposal: Proposal
    """This is the wording as the log should record it, with the model or the passage that it came from."""
    text: str
    """This is the whole line's new text."""
    cursor: int
    """The new wording ends at this offset in the new text."""
    action: Action = Action.ACCEPT
    """This says whether the scholar accepts `proposal`, or rejects it in favour of the visual reading."""


def _for_log(record: LineRecord, source: Source, wording: str, text: str, span: Span, replaces: str) -> Proposal:
    """Return a wording for the words at `span` with its origin, and with the words that it `replaces` as its lemma."""
    matches = record.advice.parallel.matches
    if source is Source.PARALLEL and matches:
        proposal = from_parallel(matches[0], wording)
    elif source is Source.VISUAL and record.reading:
        proposal = Proposal(source, wording, record.reading.model)
    else:
        proposal = Proposal(source, wording, record.advice.model)
    start, end = span
    return replace(proposal, lemma=(tidy(text[:start]), tidy(replaces), tidy(text[end:])))


def take_word_choice(record: LineRecord, text: str, span: Span, choice: Proposal) -> TakenChoice:
    """Return the result of replacing a span of the text with a word choice or a completion."""
    start, end = span
    new_text, cursor = replaced(text, span, choice.text)
    return TakenChoice(_for_log(record, choice.source, choice.text, text, span, text[start:end]), new_text, cursor)


class LineWords(WordsInText):
    """This class gives the choices at a place in a line's present text, and switches it between ink and proposal."""

    def _index_at(self, selection: Span) -> int | None:
        if selection in self.spans:
            return self.spans.index(selection)
        _, cursor = selection
        return span_at(self.spans, cursor)

    def word_at(self, selection: Span) -> WordAtCursor | None:
        """Return the word that is selected, or that holds or touches the selection's end. There may be none."""
        index = self._index_at(selection)
        if index is None:
            return None
        entry = self.record.advice.entries[index]
        present = self.wording(index)
        # Once the word has been changed, what was proposed becomes a choice again.
        candidates = [Proposal(entry.proposed.source, entry.proposed.text), *entry.proposed.choices]
        fitted_candidates = [fitted(choice, entry, present) for choice in candidates]
        choices = [choice for choice in fitted_candidates if choice.text != present]
        return WordAtCursor(index, self.spans[index], self.record.outline(entry), choices[:MOST_CHOICES])

    def switched_word(self, index: int) -> TakenChoice | None:
        """Return the text with this entry's visual reading or, if it has that already, with its proposed wording.

        The result is None if the text has the visual reading, and nothing else is proposed.
        """
        entry = self.record.advice.entries[index]
        span = self.spans[index]
        present = self.wording(index)
        proposed = entry.proposed
        if present == entry.text:
            if entry.suggested is None:
                return None
            return take_word_choice(self.record, self.text, span, Proposal(proposed.source, proposed.text))
        taken = take_word_choice(self.record, self.text, span, Proposal(Source.VISUAL, entry.text))
        if present != proposed.text:
            return taken
        rejected = _for_log(self.record, proposed.source, proposed.text, self.text, span, entry.text)
        return replace(taken, proposal=rejected, action=Action.REJECT)

    def _is_scholars(self, index: int) -> bool:
        return index in self.typed or self.is_chosen(index)

    def switched_line(self) -> TakenChoice | None:
        """Return the text with the visual reading in place of every proposed change or, if it has none, with them all.

        Words that the scholar has typed or chosen stay. The result is None if that leaves nothing to switch.
        """
        advice = self.record.advice
        text = self.text
        for index, entry in reversed(list(enumerate(advice.entries))):
            if self.wording(index) == entry.suggested and not self._is_scholars(index):
                start, end = self.spans[index]
                text = f"{text[:start]} {entry.text} {text[end:]}"
        if text != self.text and self.record.reading:
            return TakenChoice(Proposal(Source.VISUAL, tidy(text), self.record.reading.model), tidy(text), 0)
        changes: list[tuple[str, str]] = []
        for index, entry in enumerate(advice.entries):
            changes += [(entry.text, entry.text)] if self._is_scholars(index) else entry.changes
        text = with_changes(self.text, changes)
        if text == tidy(self.text):
            return None
        return TakenChoice(Proposal(Source.LANGUAGE, text, advice.model, advice.citation), text, 0)


def _began_with_proposal(record: LineRecord) -> bool:
    """Say whether the line's text has grown out of its proposal, and not out of an imported text."""
    if any(entry.proposal and entry.proposal.source is Source.IMPORTED for entry in record.standing):
        return False
    return record.status is Status.UNREVIEWED and record.proposed_text is not None


def answers_to_proposal(record: LineRecord, text: str) -> list[Remark]:
    """Return which of the proposal's changes this final text accepts, and which it rejects.

    A change that the scholar has already answered one word at a time is in the log, and is left out.
    """
    if not _began_with_proposal(record):
        return []
    words = WordsInText(record, text)
    logged = {entry.proposal.text for entry in record.remarks if entry.proposal and entry.proposal.lemma}
    # A search and replace may have made the draft without a change, which the scholar has then never seen.
    was_replaced = any(entry.action is Action.EDIT for entry in record.standing)
    answers = []
    for index, entry in enumerate(record.advice.entries):
        if entry.suggested is None or entry.suggested in logged:
            continue
        offset, _ = words.spans[index]
        present = words.wording(index)
        places = attach([new for _, new in entry.changes], present)
        for (old, new), (start, end) in zip(entry.changes, places, strict=True):
            if old == new:
                continue
            is_kept = letters(present[start:end]) == letters(new) if new else not present
            change = _for_log(record, entry.proposed.source, new, text, (offset + start, offset + end), old)
            if is_kept or not was_replaced:
                answers.append(Remark(Action.ACCEPT if is_kept else Action.REJECT, change))
    return answers


def line_wordings(record: LineRecord, text: str) -> list[LineWording]:
    """Return the wordings that are offered for the whole line, in the order in which they are shown."""
    return offers(record, text)
