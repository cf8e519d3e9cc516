"""This module follows a proposal's words through the scholar's edits, and says which of them are still in doubt."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from functools import cached_property

from athar.domain import Action, Entry, LineRecord, Source, Status
from athar.domain.word_correspondence import Span, attach, word_spans


def _likely_wording(entry: Entry, padded_text: str) -> str:
    """Return the entry's proposed wording, unless the text has its visual reading and not that."""
    has_proposed = bool(entry.proposed.text) and f" {entry.proposed.text} " in padded_text
    has_visual = f" {entry.text} " in padded_text
    return entry.text if has_visual and not has_proposed else entry.proposed.text


def entry_spans(record: LineRecord, text: str) -> list[Span]:
    """Return the stretch of the text that now stands for each entry of the line's advice."""
    entries = record.advice.entries
    if text != record.advice.text:
        return attach([_likely_wording(entry, f" {text} ") for entry in entries], text)
    spans = []
    end = 0
    for entry in entries:
        start = text.index(entry.proposed.text, end)
        end = start + len(entry.proposed.text)
        spans.append((start, end))
    return spans


class WordsInText:
    """This class finds the words of a line's advice in its present text.

    A person has passed the words that they typed or chose one at a time, and every word of an approved line. All other
    words keep their doubt, whichever way they came into the text.
    """

    def __init__(self, record: LineRecord, text: str) -> None:
        self.record = record
        self.text = text
        self.typed: Collection[int] = ()
        """The scholar is known to have typed these entries, even if a machine offers the same wording."""
        self.spans = entry_spans(record, text)
        """Each entry of the line's advice has one span here. It is empty if the word has been deleted."""

    def wording(self, index: int) -> str:
        """Return the words that now stand for the entry with this index."""
        start, end = self.spans[index]
        return self.text[start:end]

    @cached_property
    def _chosen_spans(self) -> list[Span]:
        """Return where the words lie that the scholar chose, or restored, one at a time."""
        found = []
        for entry in self.record.remarks:
            choice = entry.proposal
            # The entries that are logged together with a decision tell of no separate look at a word.
            if choice is None or choice.lemma is None or entry.batch:
                continue
            before, words, after = choice.lemma
            if entry.action is Action.ACCEPT:
                words = choice.text
            start, end = replace(choice, lemma=(before, words, after)).anchor(self.text)
            if self.text[start:end] == words:
                found.append((start, end))
        return found

    def is_chosen(self, index: int) -> bool:
        """Say whether the scholar chose the entry's present words one at a time."""
        start, end = self.spans[index]
        if start == end:
            return (start, end) in self._chosen_spans
        return any(first < end and start < last for first, last in self._chosen_spans)

    @cached_property
    def _taken_wholesale(self) -> set[str]:
        """Return the words of every whole line that the scholar took from a machine or a parallel."""
        taken = [entry.proposal for entry in self.record.remarks if entry.action is Action.ACCEPT]
        lines = [each.text for each in taken if each and each.lemma is None and each.source is not Source.IMPORTED]
        return {word for line in lines for word in line.split()}

    def _doubts_of(self, index: int, entry: Entry) -> Iterator[Span]:
        """Yield the entry's span if it is in doubt or, if only one of its words was corrected, the other's."""
        span = self.spans[index]
        present = self.wording(index)
        proposed = entry.proposed
        if present == proposed.text:
            if proposed.doubtful and index not in self.typed:
                yield span
            return
        is_offered = present == entry.text or any(present == choice.text for choice in proposed.choices)
        is_taken = bool(present) and self._taken_wholesale.issuperset(present.split())
        # One letter that was typed over a longer word is mostly a correction that was left unfinished.
        is_lone_letter = len(present) == 1 and len(proposed.text) > 2
        if is_lone_letter or ((is_offered or is_taken) and index not in self.typed):
            yield span
        elif proposed.doubtful:
            offset, _ = span
            for start, end in word_spans(present):
                if present[start:end] in proposed.text.split():
                    yield offset + start, offset + end

    def doubtful_spans(self) -> list[Span]:
        """Return the spans of the words that are in doubt, in order. An empty span is a word that was left out."""
        if self.record.status is Status.APPROVED or not self.text:
            return []
        found: list[Span] = []
        for index, entry in enumerate(self.record.advice.entries):
            if not self.is_chosen(index):
                found += self._doubts_of(index, entry)
        for start, end in word_spans(self.text):
            is_inserted = not any(first <= start and end <= last for first, last in (*self.spans, *self._chosen_spans))
            if is_inserted and self.text[start:end] in self._taken_wholesale:
                found.append((start, end))
        return sorted(found)

    def changed_spans(self) -> list[Span]:
        """Return the spans of the proposed words that differ from the visual reading, on a line not yet approved."""
        if self.record.status is Status.APPROVED or not self.text:
            return []
        found = []
        for index, entry in enumerate(self.record.advice.entries):
            if entry.suggested is None or self.wording(index) != entry.suggested:
                continue
            start, _ = self.spans[index]
            for old, new in entry.changes:
                if old != new:
                    found.append((start, start + len(new)))
                start += len(new) + 1
        return found
