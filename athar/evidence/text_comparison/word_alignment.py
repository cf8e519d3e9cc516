"""Which words of one text answer to which of another, though either may split, join, add or lack some."""

from collections.abc import Sequence

from rapidfuzz.distance import Levenshtein

from recognizer.language.letters import letters

_SHAPES = ((1, 1), (1, 0), (0, 1), (1, 2), (2, 1), (2, 2), (1, 3), (3, 1), (2, 3), (3, 2), (1, 4))
# Against one for a wrong letter. Small groups are preferred wherever they explain the words as well.
_GROUPING = 0.45
_LACKING = 0.85


def align_words(ours: Sequence[str], theirs: Sequence[str]) -> list[tuple[slice, slice]]:
    """Pairs of stretches that together cover both, in order. One of a pair may be empty."""

    def runs(words: Sequence[str]) -> list[list[str]]:
        folded = [letters(word) for word in words]
        return [["".join(folded[max(end - size, 0) : end]) for size in range(5)] for end in range(len(words) + 1)]

    mine, other = runs(ours), runs(theirs)
    best = {(0, 0): (0.0, (0, 0))}
    reach = abs(len(ours) - len(theirs)) + 5
    for i in range(len(ours) + 1):
        for j in range(max(i - reach, not i), min(i + reach, len(theirs)) + 1):
            options = []
            for a, b in _SHAPES:
                if before := best.get((i - a, j - b)):
                    edits = Levenshtein.distance(mine[i][a], other[j][b])
                    cost = edits + _GROUPING * (a + b - 2) if a and b else _LACKING * edits + 0.1
                    options.append((before[0] + cost, (a, b)))
            best[i, j] = min(options)
    pairs, i, j = [], len(ours), len(theirs)
    while i or j:
        a, b = best[i, j][1]
        pairs.append((slice(i - a, i), slice(j - b, j)))
        i, j = i - a, j - b
    return pairs[::-1]
