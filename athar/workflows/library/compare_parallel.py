"""This module compares a line's present text with a parallel, word by word, to take its words or note its variants.

Nothing here is saved. Give the proposals to `Review.accept` or `Review.note_variant`.
"""

import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property

from athar.domain import Difference, LineRecord, Match, ParallelState, Proposal, Verdict
from athar.domain.word_correspondence import Span
from athar.evidence.parallels.parallel_words import SourceWord, WordPair, counterpart_spans, pair_words, passage_words
from athar.evidence.parallels.variant_proposals import (
    from_parallel,
    in_manuscripts_manner,
    in_place_of,
    is_other_wording,
    pairs_of_neighbours,
    variant,
)
from athar.workflows.counsel import Counsel
from recognizer.language.letter_folding import InkSpelling, spells
from recognizer.text import tidy


class WordState(Enum):
    """A state says how a word of the parallel stands to the line's present text."""

    CONTEXT = auto()
    """The word is outside the passage that corresponds to the line, and the line does not have it."""
    AGREES = auto()
    SUPPORTED = auto()
    """The line has a machine's wording, and the ink supports the parallel's in its place."""
    DIFFERS = auto()
    """The ink does not support the parallel's wording, or the scholar has typed another."""


@dataclass(frozen=True)
class ComparedWord:
    """This is a word of the parallel, or a word of the line that the parallel lacks."""

    source_word: SourceWord | None
    span: Span
    """This is what taking the word would replace in the line's text. It is empty if the line lacks the word."""
    own: str
    state: WordState
    is_noted: bool
    pair_index: int

    @property
    def text(self) -> str:
        """Return the word as the source prints it, or else as the line has it."""
        return self.source_word.printed if self.source_word else self.own

    @property
    def differs(self) -> bool:
        """Say whether the line and the passage that corresponds to it differ in this word."""
        return self.state in (WordState.SUPPORTED, WordState.DIFFERS)


@dataclass(frozen=True)
class TakenWord:
    """This is the result of putting one word of a parallel into a line."""

    proposal: Proposal
    text: str
    """This is the whole line's new text."""
    cursor: int
    """The new word ends at this offset in the new text."""


@dataclass(frozen=True)
class ComparedParallel:
    """This is a passage of the library, with what a line's ink says about each stretch of its words."""

    match: Match
    differences: Sequence[Difference]
    """They compare the passage with the visual reading. There are none if the line has not been read."""

    @cached_property
    def source_words(self) -> list[SourceWord]:
        """Return the passage's words, with those of its context."""
        return passage_words(self.match, self.differences)


class Comparison:
    """A comparison sets a parallel against one wording of a line. Its `words` are in reading order."""

    def __init__(self, parallel: ComparedParallel, record: LineRecord, text: str) -> None:
        self.match = parallel.match
        self.text = text
        self._differences = parallel.differences
        self._machine_words = {*record.reading.visual.split(), *record.advice.text.split()} if record.reading else set()
        self._pairs = pair_words(text, parallel.source_words)
        self._of_neighbours = pairs_of_neighbours(self.match, self._pairs)
        self._noted = [
            (noted.anchor(text), noted.text.split())
            for noted in record.variants
            if noted.citation and noted.citation.work == self.match.citation.work
        ]
        self.words = [word for index in range(len(self._pairs)) for word in self._words_of_pair(index)]

    def _is_machines(self, pair: WordPair) -> bool:
        return self._machine_words.issuperset(pair.own.split())

    def _is_supported(self, pair: WordPair) -> bool:
        # Ink that supports a word is read as something, so a word that the line lacks was deleted on purpose.
        if not (pair.own and self._is_machines(pair)):
            return False
        if pair.source_words:
            return all(word.ink_wording for word in pair.source_words)
        return any(
            pair.own in each.visual.split() and each.verdict is Verdict.SUPPORTED and not each.wording
            for each in self._differences
        )

    def _state(self, pair: WordPair) -> WordState:
        if pair.agrees:
            return WordState.AGREES
        if pair.is_context:
            return WordState.CONTEXT
        return WordState.SUPPORTED if self._is_supported(pair) else WordState.DIFFERS

    def _is_noted(self, pair: WordPair) -> bool:
        start, end = pair.span
        # A word that the line lacks is placed at the end of the word before, which is one space ahead of a lemma.
        return any(
            first - 1 <= start and end <= last and all(word.bare in reading for word in pair.source_words)
            for (first, last), reading in self._noted
        )

    def _words_of_pair(self, index: int) -> Iterator[ComparedWord]:
        pair = self._pairs[index]
        state = self._state(pair)
        is_noted = state is not WordState.AGREES and self._is_noted(pair)
        if not pair.source_words:
            yield ComparedWord(None, pair.span, pair.own, state, is_noted, index)
            return
        for word, (start, end) in zip(pair.source_words, counterpart_spans(pair), strict=True):
            own = self.text[start:end]
            is_whole_word = own in pair.own.split()
            agrees = len(pair.source_words) > 1 and is_whole_word and spells(own, word.letters)
            yield ComparedWord(word, (start, end), own, WordState.AGREES if agrees else state, is_noted, index)

    def word_at(self, selection: Span) -> ComparedWord | None:
        """Return the word that corresponds to a cursor or a selection, or None if none does.

        If the line has the parallel's word there, but lacks the word next to it, that one is returned.
        """
        start, end = selection
        touched = [word for word in self.words if word.own and word.span[0] <= end and start <= word.span[1]]
        for word in touched:
            if word.state is not WordState.AGREES:
                return word
        if not touched:
            lacking = [word for word in self.words if word.differs and not word.own]
            return next((word for word in lacking if abs(word.span[0] - start) <= 1), None)
        first = self.words.index(touched[0])
        last = self.words.index(touched[-1])
        before = self.words[max(first - 1, 0) : first]
        after = self.words[last + 1 : last + 2]
        beside = [*before, *after] if end == touched[0].span[0] else [*after, *before]
        for word in beside:
            if word.differs and not word.own:
                return word
        # At an end of the line, the passage may have fallen short of a word that no neighbouring line is known to have.
        is_at_start = end == 0 and not self.match.meets_line_before
        is_at_end = start == len(self.text) and not self.match.meets_line_after
        outside = before if is_at_start else after if is_at_end else []
        return next((word for word in outside if word.state is WordState.CONTEXT), touched[0])

    def take(self, word: ComparedWord) -> TakenWord:
        """Return the line with one of the parallel's words in its place, or without a word that the parallel lacks."""
        wording = in_manuscripts_manner(word.source_word, word.own) if word.source_word else ""
        start, end = word.span
        up_to_word = tidy(f"{self.text[:start]} {wording}")
        text = tidy(f"{up_to_word} {self.text[end:]}")
        return TakenWord(in_place_of(self.match, wording, self.text, word.span), text, len(up_to_word))

    def supported_wording(self, *, as_edited: bool = False) -> Proposal:
        """Return a proposal of the text with those words of the parallel that the ink supports.

        With `as_edited`, these words and those that agree also take the parallel's vowels and punctuation, unless the
        scholar has typed vowels on them.
        """
        text = self.text
        for word in reversed(self.words):
            if word.state is WordState.SUPPORTED:
                wording = in_manuscripts_manner(word.source_word, word.own) if word.source_word else ""
            elif word.state is WordState.AGREES and not self._has_typed_vowels(word):
                wording = word.own
            else:
                continue
            if as_edited and word.source_word:
                wording = InkSpelling(wording, {}).with_signs_of(InkSpelling(word.text, {}))
            start, end = word.span
            if wording != word.own or word.differs:
                text = f"{text[:start]} {wording} {text[end:]}"
        return from_parallel(self.match, tidy(text))

    def _has_typed_vowels(self, word: ComparedWord) -> bool:
        return word.own not in self._machine_words and any(map(unicodedata.combining, word.own))

    def can_be_noted(self, word: ComparedWord) -> bool:
        """Say whether the word is a variant of this line, and not of its neighbour, that is not yet noted."""
        return word.differs and not word.is_noted and word.pair_index not in self._of_neighbours

    def word_to_note(self, selection: Span) -> ComparedWord | None:
        """Return the differing word at the cursor, or else the first that is more than a likely misreading."""
        at_cursor = self.word_at(selection)
        if at_cursor and self.can_be_noted(at_cursor):
            return at_cursor
        return next((word for word in self.words if self.can_be_noted(word) and word.state is WordState.DIFFERS), None)

    def variant(self, word: ComparedWord) -> Proposal:
        """Return the variant that a word is part of. Consecutive words of another wording make one variant."""
        joinable = {
            other.pair_index
            for other in self.words
            if self.can_be_noted(other)
            and other.state is word.state
            and is_other_wording(self._pairs[other.pair_index])
        }
        first = last = word.pair_index
        if word.pair_index in joinable:
            while first - 1 in joinable:
                first -= 1
            while last + 1 in joinable:
                last += 1
        return variant(self.match, self._pairs[first : last + 1], self.text)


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
