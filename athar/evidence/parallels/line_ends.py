"""This module decides where, in a source, one line of a manuscript ends and the next begins.

A line's own letters place its ends only roughly, since its first or last word may be misread, added or broken across
two lines. The neighbouring line's letters settle which of the two has the source's words at the break.
"""

from dataclasses import dataclass

from rapidfuzz.distance import Levenshtein
from rapidfuzz.fuzz import partial_ratio_alignment

from athar.evidence.parallels.letter_codes import SHAPE, codes

# This many letters on each side of a line break are compared with the source.
_COMPARED = 20
# The letters nearest to the break count twice.
_NEAREST = 6
# The break may move by this many letters.
_REACH = 16
# The neighbour has no say if more than this share of its compared letters are wrong.
_MOST_WRONG = 0.45
_FEWEST_LETTERS = 3
# These costs are counted in wrong letters. Scribes often leave the conjunction و at the end of a line.
_BROKEN_WORD = 2.5
_BROKEN_AFTER_WAW = 0.5
_WORDS_BETWEEN = 1.0
_SHAPES = SHAPE.tobytes()
_WAW = codes("و").tobytes()


@dataclass(frozen=True)
class LineLetters:
    """These are the letter codes of a line and of the lines next to it. A missing neighbour has none."""

    own: bytes
    before: bytes
    after: bytes


@dataclass(frozen=True)
class LineEnd:
    """This is one end of a line, as a position among the source's letters."""

    position: int
    meets_neighbour: bool = False
    """This is true if the neighbouring line has the source's letters on the other side of the position."""


@dataclass(frozen=True)
class _Breaks:
    """These are the positions among the source's letters at which a line is likely to end."""

    between_words: set[int]
    after_waw: set[int]

    def cost(self, position: int) -> float:
        """Return the cost of a line break at any position."""
        if position in self.between_words:
            return 0.0
        return _BROKEN_AFTER_WAW if position in self.after_waw else _BROKEN_WORD


def _errors(line: bytes, source: bytes) -> float:
    """Count the letters in which two texts differ. A letter that differs only in its dots counts as half."""
    undotted = Levenshtein.distance(line.translate(_SHAPES), source.translate(_SHAPES))
    return (Levenshtein.distance(line, source) + undotted) / 2


def _place_of(letters: bytes, source: bytes, expected: int) -> int:
    """Return where some letters of a line begin in the source, near the position at which they are expected."""
    first = max(expected - _REACH, 0)
    found = partial_ratio_alignment(letters, source[first : expected + len(letters) + _REACH])
    # A few letters could be found anywhere.
    return first + found.dest_start if found and len(letters) > _NEAREST else max(expected, 0)


def _start(source: bytes, breaks: _Breaks, rough: range, own: bytes, before: bytes) -> LineEnd:
    """Return where a line begins, given its rough place in the source and the letters of the line before it."""
    head = own[:_COMPARED]
    tail = before[-_COMPARED:]
    if len(tail) < _FEWEST_LETTERS:
        return LineEnd(rough.start)
    if source.endswith(tail[-_NEAREST:], 0, rough.start) and source.startswith(head[:_NEAREST], rough.start):
        return LineEnd(rough.start, meets_neighbour=True)
    tail_start = _place_of(tail, source, rough.start - len(tail))
    head_end = rough.stop if head == own else min(rough.start + len(head), rough.stop)
    positions = range(max(rough.start - _REACH, tail_start), min(rough.start + _REACH + 1, head_end))
    tail_errors = {position: _errors(tail, source[tail_start:position]) for position in positions}
    if not positions or min(tail_errors.values()) > _MOST_WRONG * len(tail):
        return LineEnd(rough.start)
    options = []
    # This is the least cost of ending the line before at an earlier word, and leaving some words to neither line.
    with_words_between = float("inf")
    for position in positions:
        tail_cost = tail_errors[position] + _errors(tail[-_NEAREST:], source[:position][-_NEAREST:])
        head_cost = _errors(head, source[position:head_end]) + _errors(head[:_NEAREST], source[position:][:_NEAREST])
        options.append((tail_cost + head_cost + breaks.cost(position), LineEnd(position, meets_neighbour=True)))
        if position in breaks.between_words:
            options.append((with_words_between + head_cost, LineEnd(position)))
            with_words_between = min(with_words_between, tail_cost + _WORDS_BETWEEN)
    _, best = min(options, key=lambda option: (option[0], abs(option[1].position - rough.start)))
    return best


def line_ends(source: bytes, word_breaks: set[int], rough: range, line: LineLetters) -> tuple[LineEnd, LineEnd]:
    """Return where a line begins and ends among the source's letters. Either place may be inside a word.

    `word_breaks` are the positions between the source's words, and `rough` is where the line's own letters put it.
    """
    after_waw = {position + 1 for position in word_breaks if source.startswith(_WAW, position)}
    start = _start(source, _Breaks(word_breaks, after_waw), rough, line.own, line.before)
    # The end of a line is its start when everything is read backwards.
    size = len(source)
    breaks_from_end = _Breaks({size - each for each in word_breaks}, {size - each for each in after_waw})
    rough_from_end = range(size - rough.stop, size - rough.start)
    from_end = _start(source[::-1], breaks_from_end, rough_from_end, line.own[::-1], line.after[::-1])
    end = LineEnd(size - from_end.position, from_end.meets_neighbour)
    if end.position <= start.position:
        return LineEnd(rough.start), LineEnd(rough.stop)
    return start, end
