"""This module works out which words have to change for the text to have a reading, and leaves all others alone."""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from rapidfuzz.distance import Indel

from athar.domain.edited_text.same_word import are_same_words
from athar.evidence.text_comparison.word_alignment import align_words
from recognizer.language.letter_folding import letters

_LONGEST_ALIGNED = 14


class WordGroup(NamedTuple):
    """Their words from `their_start` to `their_end` stand for ours from `start` to `end`."""

    start: int
    end: int
    their_start: int
    their_end: int
    is_same: bool


def _groups(ours: Sequence[str], theirs: Sequence[str]) -> Iterator[WordGroup]:
    start = their_start = 0
    for block in Indel.editops(list(map(letters, ours)), list(map(letters, theirs))).as_matching_blocks():
        own = ours[start : block.a]
        other = theirs[their_start : block.b]
        is_long = max(len(own), len(other)) > _LONGEST_ALIGNED
        for one, two in [(slice(0, len(own)), slice(0, len(other)))] if is_long else align_words(own, other):
            is_same = bool(own[one] and other[two]) and are_same_words(" ".join(own[one]), " ".join(other[two]))
            yield WordGroup(
                start + one.start, start + one.stop, their_start + two.start, their_start + two.stop, is_same
            )
        for step in range(block.size):
            yield WordGroup(block.a + step, block.a + step + 1, block.b + step, block.b + step + 1, is_same=True)
        start = block.a + block.size
        their_start = block.b + block.size


def in_editors_spelling(reading: Sequence[str], edited: Sequence[str], typed: Collection[str] = ()) -> list[str]:
    """Return a reading's words, with the edited text's own form of each word that it has too, even in another order.

    The words in `typed` are the editor's newest forms, so they stand, however the edited text divides or spells them.
    """
    groups = list(_groups(edited, reading))
    unmatched = [word for group in groups if not group.is_same for word in edited[group.start : group.end]]
    words: list[str] = []
    for group in groups:
        theirs = reading[group.their_start : group.their_end]
        if group.is_same:
            is_typed = any(word in typed for word in theirs)
            words += theirs if is_typed else edited[group.start : group.end]
            continue
        for word in theirs:
            own_forms = (own for own in unmatched if are_same_words(own, word))
            words.append(word if word in typed else next(own_forms, word))
    return words


def word_groups(
    base: Sequence[str], reading: Sequence[str], glued: Collection[int], parted: Collection[int]
) -> list[WordGroup]:
    """Divide the base's words and a reading's into groups that are the same words, and groups that have to change.

    No group begins at a word in `glued`. Neighbouring changes are one, unless the second begins at a word in `parted`.
    """
    groups = list(_groups(base, reading))
    changing = [number for number, group in enumerate(groups) if not group.is_same]
    if changing and sorted(map(letters, base)) == sorted(map(letters, reading)):
        # Words in another order are one change, and not an omission and an addition.
        first, last = groups[changing[0]], groups[changing[-1]]
        moved = WordGroup(first.start, last.end, first.their_start, last.their_end, is_same=False)
        groups[changing[0] : changing[-1] + 1] = [moved]
    joined: list[WordGroup] = []
    for group in groups:
        both_change = bool(joined) and not (joined[-1].is_same or group.is_same)
        if joined and (group.start in glued or (both_change and group.start not in parted)):
            last = joined.pop()
            joined.append(
                WordGroup(last.start, group.end, last.their_start, group.their_end, last.is_same and group.is_same)
            )
        else:
            joined.append(group)
    return joined
