"""This module aligns the words of two short texts, although either may split, join, add or lack some."""

from collections.abc import Sequence

from rapidfuzz.distance import Levenshtein

from recognizer.language.letter_folding import letters

_GROUP_SIZES = ((1, 1), (1, 0), (0, 1), (1, 2), (2, 1), (2, 2), (1, 3), (3, 1), (2, 3), (3, 2), (1, 4))
"""One step of an alignment may take these numbers of our words and of theirs."""
_LARGEST_GROUP = 4
# A wrong letter costs 1, and each extra word in a group costs this, so small groups win where they fit as well.
_GROUPING = 0.45
# Each letter of a word that the other text lacks costs this.
_LACKING = 0.85


def _groups(words: Sequence[str]) -> list[list[str]]:
    """Return a table in which `[end][size]` holds the folded letters of the `size` words before `end`."""
    folded = [letters(word) for word in words]
    sizes = range(_LARGEST_GROUP + 1)
    return [["".join(folded[max(end - size, 0) : end]) for size in sizes] for end in range(len(words) + 1)]


def align_words(ours: Sequence[str], theirs: Sequence[str]) -> list[tuple[slice, slice]]:
    """Return pairs of corresponding slices that cover both texts, in order. One slice of a pair may be empty."""
    our_groups = _groups(ours)
    their_groups = _groups(theirs)
    # This maps the numbers of words aligned so far to the least cost, and to the sizes of the last step.
    best = {(0, 0): (0.0, (0, 0))}
    reach = abs(len(ours) - len(theirs)) + 5
    for our_end in range(len(ours) + 1):
        for their_end in range(max(our_end - reach, 0), min(our_end + reach, len(theirs)) + 1):
            options = []
            for our_size, their_size in _GROUP_SIZES:
                before = best.get((our_end - our_size, their_end - their_size))
                if before is None:
                    continue
                edits = Levenshtein.distance(our_groups[our_end][our_size], their_groups[their_end][their_size])
                if our_size and their_size:
                    cost = edits + _GROUPING * (our_size + their_size - 2)
                else:
                    cost = _LACKING * edits + 0.1
                cost_before, _ = before
                options.append((cost_before + cost, (our_size, their_size)))
            if options:
                best[our_end, their_end] = min(options)
    pairs = []
    our_end = len(ours)
    their_end = len(theirs)
    while our_end or their_end:
        _, (our_size, their_size) = best[our_end, their_end]
        pairs.append((slice(our_end - our_size, our_end), slice(their_end - their_size, their_end)))
        our_end -= our_size
        their_end -= their_size
    return pairs[::-1]
