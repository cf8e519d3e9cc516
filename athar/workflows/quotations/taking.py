"""This module turns a found quotation into marks, or dismisses it. The transcription is never changed."""

from collections.abc import Collection
from dataclasses import replace

from athar.domain.edited_text.base_text import BaseText, PlacedMark
from athar.domain.edited_text.edited_words import EditedText, Piece
from athar.domain.edited_text.mark_changes import MarkChanges
from athar.domain.edited_text.quran_quotation import QuotedPassage, QuotedWords, Verses
from athar.domain.edition.arabic_citations import MUSHAF
from athar.domain.markup import Kind, Mark
from athar.evidence.quotations.quoted_passage import is_spelling_of, without_first_letter
from athar.workflows.marking import Marking
from athar.workflows.quotations.proposals import pages_in_use, proposed_quotations
from athar.workflows.report import Report
from athar.workflows.review import Review
from recognizer.messages import Message

_SUPPLIED_FROM_QURAN = "زيادة من المصحف."
_CHANGES_OF_WORDS = (Kind.CORRECTION, Kind.EXPANSION, Kind.SURPLUS, Kind.SUPPLIED)
# A spelling that begins at most this many characters before a quotation is of a word with a particle before it.
_LONGEST_PARTICLE = 3


def _new(kind: Kind, value: str = "", detail: str = "") -> Mark:
    return Mark(kind, "", "", 0, 0, value, detail)


class _Vowelling:
    """This class works out the marks that give one quotation the Qur'an's spelling and vowels."""

    def __init__(self, edited: EditedText, passage: QuotedPassage, standing: Collection[PlacedMark]) -> None:
        self._edited = edited
        self._passage = passage
        self._standing = standing
        self.changes = MarkChanges()

    def _add(self, mark: Mark, words: QuotedWords) -> None:
        self.changes.added += self._edited.base.pieces_of(mark, *words.span)

    def _edits_at(self, words: QuotedWords) -> list[Piece]:
        """Return the editor's own pieces for these words or, if the scribe has none, those inserted in their place."""
        start, end = words.span
        if words.scribal:
            return [piece for piece in self._edited.pieces_of_base(start, end) if piece.marks]
        nearby = self._edited.pieces_of_base(start - 1, end + 2)
        return [piece for piece in nearby if piece.marks and piece.base_start == piece.base_end]

    def _reaches_outside(self, piece: Piece) -> bool:
        start, end = self._passage.span
        return piece.base_start < start - _LONGEST_PARTICLE or piece.base_end > end

    def _remove_spellings(self, edits: list[Piece]) -> None:
        self.changes.removed |= {mark.id for piece in edits for mark in piece.marks if mark.kind is Kind.NORMALISATION}

    def _wordings_for(self, words: QuotedWords, edit: Piece) -> list[str]:
        """Return what the Qur'an has for all that an edit covers. A quotation may begin after a و or a ف."""
        quoted = self._passage.words
        covered = [each for each in quoted if each.span[0] < edit.base_end and edit.base_start < each.span[1]]
        covered = covered or [words]
        wording = " ".join(each.vowelled for each in covered if each.vowelled)
        has_particle = covered[0] is quoted[0] and wording.startswith(("و", "ف"))
        return [wording, without_first_letter(wording)] if has_particle else [wording]

    def _vowel_editors_words(self, words: QuotedWords, edit: Piece) -> None:
        """Give the Qur'an's vowels to words that the editor has corrected or supplied, if they are the Qur'an's."""
        mark = edit.marks[0]
        wordings = self._wordings_for(words, edit)
        wording = next((each for each in wordings if is_spelling_of(edit.text, each)), edit.text)
        if wording != edit.text and mark.id not in self.changes.removed:
            vowelled = replace(mark, value=mark.value.replace(edit.text, wording))
            self.changes.removed.add(mark.id)
            span = (edit.base_start, edit.base_end)
            self.changes.added += self._edited.base.pieces_of(vowelled, *span, forward=not mark.start)

    def _adopt(self, words: QuotedWords, edits: list[Piece]) -> None:
        """Print the Qur'an's words, so that a note gives the scribe's."""
        self._remove_spellings(edits)
        self.changes.removed |= self._noted_variants(words)
        if not words.scribal:
            order = 1 + max((piece.marks[0].order for piece in edits), default=0)
            self._add(replace(_new(Kind.SUPPLIED, f" {words.vowelled}", _SUPPLIED_FROM_QURAN), order=order), words)
        else:
            self._add(_new(Kind.CORRECTION if words.vowelled else Kind.SURPLUS, words.vowelled), words)

    def _noted_variants(self, words: QuotedWords) -> set[str]:
        at_words = [placed.mark for placed in self._standing if (placed.start, placed.end) == words.span]
        return {mark.id for mark in at_words if mark.kind is Kind.VARIANT and mark.detail == MUSHAF}

    def _keep(self, words: QuotedWords) -> None:
        """Print the scribe's words, so that a note gives the Qur'an's."""
        if not self._noted_variants(words):
            citation = replace(Verses(self._passage.verses.sura, words.verse, words.verse).citation, title=MUSHAF)
            self._add(replace(_new(Kind.VARIANT, words.vowelled, MUSHAF), citation=citation), words)

    def take(self, words: QuotedWords, *, adopts: bool) -> None:
        """Add the marks for one word of the quotation, or one departure. The editor's own changes of words stand."""
        edits = self._edits_at(words)
        changes_of_words = [piece for piece in edits if piece.kind in _CHANGES_OF_WORDS]
        if len(changes_of_words) == 1:
            self._vowel_editors_words(words, changes_of_words[0])
        if changes_of_words or any(map(self._reaches_outside, edits)):
            return
        if words.departs and adopts:
            self._adopt(words, edits)
        elif words.departs:
            self._keep(words)
        elif [piece.text for piece in edits] != [words.vowelled] or edits[0].marks[0].options:
            self._remove_spellings(edits)
            if words.vowelled != words.scribal:
                self._add(_new(Kind.NORMALISATION, words.vowelled), words)


def _changes(
    edited: EditedText,
    passage: QuotedPassage,
    standing: Collection[PlacedMark],
    vowelled: bool,
    adopted: Collection[QuotedWords],
) -> MarkChanges:
    start, end = passage.span
    reference = passage.verses.in_arabic
    overlapping = [placed.mark for placed in standing if placed.start < end and start < placed.end]
    earlier = [mark for mark in overlapping if mark.kind is Kind.QURAN]
    changes = MarkChanges()
    if all(mark.detail != reference for mark in earlier):
        changes.added += edited.base.pieces_of(_new(Kind.QURAN, detail=reference), start, end)
        changes.removed |= {mark.id for mark in earlier}
    vowelling = _Vowelling(edited, passage, standing)
    for words in passage.words if vowelled else ():
        vowelling.take(words, adopts=words in adopted)
    return changes + vowelling.changes


def changes_for_taking(
    edited: EditedText, passage: QuotedPassage, *, vowelled: bool = False, adopted: Collection[QuotedWords] = ()
) -> MarkChanges:
    """Return the marks that make a found passage a quotation with its reference. `Marking.apply` saves them.

    Args:
        edited: The text in whose base the passage was found.
        passage: One of a quotation's passages.
        vowelled: Whether to give the words the Qur'an's spelling and vowels too. Each of the scribe's departures then
            stays in the text, with a variant that cites the verse.
        adopted: With `vowelled`, the departures at which to print the Qur'an's words, and the scribe's in a note.
    """
    return _changes(edited, passage, edited.base.marks(), vowelled, adopted)


def dismiss_quotation(review: Review, base: BaseText, passage: QuotedPassage) -> None:
    """Refuse a proposed quotation as one step, so that its words are not proposed again."""
    pieces = base.pieces_of(_new(Kind.QURAN), *passage.span)
    Marking(review).dismiss([(review.latest(record), piece) for record, piece in pieces])


def take_sure_quotations(review: Review, *, vowelled: bool = False, report: Report | None = None) -> tuple[int, int]:
    """Mark every plain quotation that fits one passage and does not depart from it, all as one step.

    Returns:
        How many quotations were taken, and how many proposals are left for the editor.

    Example:
        >>> taken, left = take_sure_quotations(Review(project, "editor"), vowelled=True)
    """
    report = report or Report()
    project = review.project
    pages = pages_in_use(project)
    records = []
    for done, page in enumerate(pages):
        report.progress(done, len(pages), Message.verbatim(page.name))
        records.append(project.record(page))
    edited = EditedText.of(records)
    proposals = proposed_quotations(project, edited.base)
    sure = [quotation.likeliest for quotation in proposals if quotation.is_sure]
    changes = MarkChanges()
    for passage in sure:
        # A sure proposal has no Qur'an mark yet, and no departure that could have been noted.
        own = _changes(edited, passage, (), vowelled, ())
        changes.added += own.added
        changes.removed |= own.removed
    report.stop_if_cancelled()
    if changes:
        Marking(review).apply(changes)
    return len(sure), len(proposals) - len(sure)
