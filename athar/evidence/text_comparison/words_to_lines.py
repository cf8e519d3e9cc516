"""This module aligns a running transcription with a manuscript's lines, to find which words belong to each line."""

from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate

import numpy as np
from rapidfuzz.distance import Levenshtein

from athar.domain.word_correspondence import Span
from athar.evidence.parallels.letter_codes import SHAPE, codes, letter_counts
from athar.evidence.text_comparison.anchor_points import anchors

# An anchor is a run of this many letters that both texts have, and needs another anchor within this reach.
_RUN = 7
_REACH = 250
# A line's edge is looked for this many letters to each side of where it is expected.
_SLACK = 9
# An anchor says nothing of a place that is this many letters away.
_FARTHEST = 400
# Each letter of a line and of its words earns this much, and each edit costs about 1.
# Unrelated words of a line's length are about 0.7 edits a letter from it, and its own far fewer.
_WORTH = 0.29
# A line earns these bonuses for beginning where the last one ended, and for ending with a row of the file.
_RUNNING_ON = 3.5
_AT_BREAK = 1.5
# Pruning keeps this many of the best partial alignments.
_STATES = 60
_WORDS_AT_ONCE = 50_000
_SHAPES = SHAPE.tobytes()


@dataclass(frozen=True)
class _State:
    """A state is a partial alignment: its last line with that line's words, and the state that it extends."""

    score: float
    line: int
    span: Span
    before: "_State | None"


class _Text:
    """This class holds the transcription's letters, and counts how many of them stand before each word."""

    def __init__(
        self, words: Sequence[str], breaks: Collection[int], stop_if_cancelled: Callable[[], None] = lambda: None
    ) -> None:
        parts = []
        self.starts = array("q", [0])
        for first in range(0, len(words), _WORDS_AT_ONCE):
            stop_if_cancelled()
            some = words[first : first + _WORDS_AT_ONCE]
            joined = "".join(some)
            word_ends = np.cumsum([len(word) for word in some])
            self.starts.extend((self.starts[-1] + letter_counts(joined)[word_ends]).tolist())
            parts.append(codes(joined).tobytes())
        self.letters = b"".join(parts)
        self._shapes = self.letters.translate(_SHAPES)
        self._breaks = breaks

    def near(self, place: int, slack: float) -> range:
        """Return the boundaries between words that lie within about `slack` letters of this place."""
        first = bisect_left(self.starts, place - slack) - 1
        end = bisect_right(self.starts, place + slack) + 1
        return range(max(0, first), min(len(self.starts), end))

    def gains(self, read: bytes, starts: Collection[int], ends: Collection[int]) -> Iterator[tuple[float, Span]]:
        """Yield each plausible span of words from one of `starts` to one of `ends`, after its score for this line."""
        read_shapes = read.translate(_SHAPES)
        shortest = 0.5 * len(read) - 3
        longest = 1.6 * len(read) + 6
        for start in starts:
            for end in ends:
                own = slice(self.starts[start], self.starts[end])
                size = own.stop - own.start
                if start >= end or not shortest < size < longest:
                    continue
                # Averaging the two distances makes a letter with the wrong dots half an edit.
                letter_edits = Levenshtein.distance(read, self.letters[own])
                shape_edits = Levenshtein.distance(read_shapes, self._shapes[own])
                gain = _WORTH * (len(read) + size) - (letter_edits + shape_edits) / 2 - 1
                if gain > -2:
                    bonus = _AT_BREAK if end in self._breaks else 0
                    yield gain + bonus, (start, end)


def _boundaries(text: _Text, chain: Sequence[tuple[int, int]], place: int) -> set[int]:
    """Return the word boundaries that may correspond to a place in the reading, counted from the nearest anchors."""
    found: set[int] = set()
    if not chain and place < _FARTHEST:
        # A short text may have no anchors at all, so it is counted from its beginning.
        found.update(text.near(place, _SLACK))
    following = bisect_left(chain, (place, 0))
    on_each_side = chain[max(0, following - 1) : following + 1]
    # An anchor that reaches across the place may lie beyond words that the lines lack, so the one before it counts too.
    reaching = bisect_left(chain, (place - _RUN + 1, 0))
    wholly_before = chain[max(0, reaching - 1) : reaching]
    for ours, theirs in {*on_each_side, *wholly_before}:
        distance = abs(place - ours)
        if distance < _FARTHEST:
            found |= {*text.near(theirs + place - ours, _SLACK + 0.12 * distance)}
    return found


def _best_before(states: dict[int, _State], start: int) -> tuple[float, _State] | None:
    """Return the best state for a line that begins at this word to extend, after its score with any bonus."""
    best = None
    for end, state in states.items():
        if end <= start:
            score = state.score + _RUNNING_ON if end == start else state.score
            if best is None or score > best[0]:
                best = (score, state)
    return best


def assign_words_to_lines(
    readings: Sequence[str],
    words: Sequence[str],
    breaks: Collection[int] = (),
    stop_if_cancelled: Callable[[], None] = lambda: None,
) -> dict[int, Span]:
    """Return each line's span of the words, by the line's index.

    Lines and words both keep their order, and either may have text that the other lacks.

    `breaks` are the words that begin a row of the transcription's file. `stop_if_cancelled` is called often.
    """
    text = _Text(words, breaks, stop_if_cancelled)
    lines = []
    for reading in readings:
        stop_if_cancelled()
        lines.append(codes(reading).tobytes())
    edges = list(accumulate(map(len, lines), initial=0))
    read_letters = np.frombuffer(b"".join(lines), np.uint8)
    chain = anchors(read_letters, np.frombuffer(text.letters, np.uint8), _RUN, _REACH, stop_if_cancelled)
    # This maps a word boundary to the best partial alignment that ends there.
    states = {0: _State(0, -1, (0, 0), None)}
    for line, read in enumerate(lines):
        stop_if_cancelled()
        starts = _boundaries(text, chain, edges[line])
        ends = _boundaries(text, chain, edges[line + 1])
        ways_in = {start: _best_before(states, start) for start in starts}
        for gain, (start, end) in text.gains(read, starts, ends) if read else ():
            way_in = ways_in[start]
            if way_in is None:
                continue
            score, before = way_in
            if end not in states or score + gain > states[end].score:
                states[end] = _State(score + gain, line, (start, end), before)
        if len(states) > 2 * _STATES:
            best_first = sorted(states.items(), key=lambda item: -item[1].score)
            states = dict(best_first[:_STATES])
    found = {}
    state = max(states.values(), key=lambda state: state.score)
    while state.before:
        found[state.line] = state.span
        state = state.before
    return found


def best_stretch(reading: str, words: Sequence[str]) -> Span | None:
    """Return the span of the words that best matches one line, or None if none matches well.

    This is for a line that lies outside the order of the rest, and a few words that found no line.
    """
    text = _Text(words, ())
    read = codes(reading).tobytes()
    best = (0.0, (0, 0))
    for start in range(len(words)):
        ends = text.near(text.starts[start] + len(read), _SLACK)
        best = max([best, *text.gains(read, [start], ends)])
    gain, span = best
    return span if gain > 0.15 * len(read) + 1 else None
