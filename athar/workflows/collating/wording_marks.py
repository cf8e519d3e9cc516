"""This module gives the edited text a reading at a place. A word that it has already keeps its vowels and its signs."""

from collections.abc import Callable, Iterable, Sequence

from athar.domain import LineRecord
from athar.domain.edited_text.edited_words import WORD, EditedText, Piece
from athar.domain.edited_text.mark_changes import MarkChanges
from athar.domain.edited_text.same_word import are_same_words
from athar.domain.edition.apparatus_entries import CHANGES_OF_WORDS
from athar.domain.markup import Kind, Mark
from athar.domain.word_correspondence import Span
from athar.evidence.variation.adopted_words import WordGroup, in_editors_spelling, word_groups
from athar.evidence.variation.place_types import Place
from athar.workflows.collating.running_words import WORD_PATTERN


def changes_of_words(edited: EditedText, pieces: Iterable[Piece]) -> set[str]:
    """Return the ids of the marks by which these pieces have other words than the base. A spelling is no such mark."""
    found = set()
    for piece in pieces:
        has_words = WORD.search(edited.base.text, piece.base_start, piece.base_end)
        kinds = CHANGES_OF_WORDS if has_words else CHANGES_OF_WORDS - {Kind.SURPLUS}
        found |= {mark.id for mark in piece.marks if mark.kind in kinds}
    return found


class WordingMarks:
    """`pieces` are those of the place, and `offsets_of` gives the range of the base text for a range of its words."""

    def __init__(
        self, edited: EditedText, place: Place, pieces: Sequence[Piece], offsets_of: Callable[[Span], Span]
    ) -> None:
        self._edited = edited
        self._base = edited.base
        self._place = place
        self._pieces = pieces
        self._offsets_of = offsets_of
        self._ours = place.lemma.split()

    def _offsets(self, start: int, end: int) -> Span:
        return self._offsets_of((self._place.start + start, self._place.start + end))

    def _edited_words(self) -> list[str]:
        """Return the words that the text has now. A sign inside one of the editor's changes goes with its word."""
        words: list[str] = []
        for piece in self._pieces:
            own = self._base.text[piece.base_start : piece.base_end] if piece.kind is Kind.EXPANSION else piece.text
            words += filter(WORD_PATTERN.search, own.split())
        return words

    def _groups(self, theirs: Sequence[str]) -> list[WordGroup]:
        kept = [piece for piece in self._pieces if piece.kind in (Kind.NORMALISATION, Kind.EXPANSION)]
        signs = [piece for piece in self._pieces if piece.text and not WORD.search(piece.text)]
        glued = set()
        parted = set()
        for word in range(1, len(self._ours)) if kept or signs else ():
            offset, _ = self._offsets(word, word)
            if any(piece.base_start < offset < piece.base_end for piece in kept):
                glued.add(word)
            if any(offset <= piece.base_start <= offset + 1 for piece in signs):
                parted.add(word)
        return word_groups(self._ours, theirs, glued, parted)

    def _supplied(self, word: int, words: str) -> list[tuple[LineRecord, Mark]]:
        """Return the mark that adds words before the place's word with this number."""
        forward = not word and bool(self._ours or not self._place.start)
        offset, _ = self._offsets(0, len(self._ours)) if forward else self._offsets(word, word)
        spaced = f"{words} " if forward else f" {words}{' ' if WORD.match(self._base.text, offset) else ''}"
        return self._base.pieces_of(Mark(Kind.SUPPLIED, "", "", 0, 0, spaced, order=1), offset, offset, forward=forward)

    def _for_group(self, group: WordGroup, words: str, *, is_typed: bool) -> MarkChanges:
        if group.start == group.end:
            return MarkChanges(self._supplied(group.start, words))
        span = self._offsets(group.start, group.end)
        if not group.is_same:
            mark = Mark(Kind.CORRECTION if words else Kind.SURPLUS, "", "", 0, 0, words)
            return MarkChanges(self._base.pieces_of(mark, *span))
        pieces = self._edited.pieces_of_base(*span)
        was_changed = bool(changes_of_words(self._edited, pieces))
        if not (is_typed or was_changed) or words == " ".join(self._ours[group.start : group.end]):
            return MarkChanges()
        spellings = {mark.id for piece in pieces for mark in piece.marks if mark.kind is Kind.NORMALISATION}
        return MarkChanges(self._base.pieces_of(Mark(Kind.NORMALISATION, "", "", 0, 0, words), *span), spellings)

    def changes(self, wording: str) -> MarkChanges:
        """Return the changes after which the place has these words. A conjecture's new spellings stand as typed."""
        edited_words = self._edited_words()
        theirs = wording.split()
        is_conjecture = wording not in (
            self._place.lemma,
            *(text for each in self._place.readings for text in each.texts),
        )
        typed = set(theirs) - {*self._ours, *edited_words} if is_conjecture else set()
        theirs = in_editors_spelling(theirs, edited_words, typed)
        if theirs == edited_words and not are_same_words(wording, self._place.lemma):
            return MarkChanges()
        changes = MarkChanges(removed=changes_of_words(self._edited, self._pieces))
        for group in self._groups(theirs):
            words = theirs[group.their_start : group.their_end]
            changes += self._for_group(group, " ".join(words), is_typed=not typed.isdisjoint(words))
        return changes
