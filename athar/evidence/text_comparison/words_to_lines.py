"""Laying a running transcription over lines: which of its words are which line's ink."""

from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate

import numpy as np
from rapidfuzz.distance import Levenshtein

from athar.domain.text_spans import Span
from athar.evidence.parallels.letter_codes import SHAPE, codes, letter_counts
from athar.evidence.text_comparison.anchor_points import anchors

# In letters.
_RUN, _REACH, _SLACK, _FARTHEST = 7, 250, 9, 400
# Unrelated words of a line's length are about 0.7 edits a letter from it, and its own far fewer.
_WORTH = 0.29
_RUNNING_ON, _AT_BREAK = 3.5, 1.5
_STATES = 60
_WORDS_AT_ONCE = 50_000
_SHAPES = SHAPE.tobytes()


@dataclass(frozen=True)
class _State:
    score: float
    line: int
    span: Span
    before: "_State | None"


class _Text:
    """The transcription's letters, and how many of them stand before each word."""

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
        """The gaps between words that lie about so many letters in."""
        first = bisect_left(self.starts, place - slack)
        return range(max(0, first - 1), min(len(self.starts), bisect_right(self.starts, place + slack) + 1))

    def gains(self, read: bytes, starts: Collection[int], ends: Collection[int]) -> Iterator[tuple[float, Span]]:
        shapes = read.translate(_SHAPES)
        for start in starts:
            for end in ends:
                own = slice(self.starts[start], self.starts[end])
                if start < end and 0.5 * len(read) - 3 < (size := own.stop - own.start) < 1.6 * len(read) + 6:
                    edits = Levenshtein.distance(read, self.letters[own]) + Levenshtein.distance(
                        shapes, self._shapes[own]
                    )
                    gain = _WORTH * (len(read) + size) - edits / 2 - 1
                    if gain > -2:
                        yield gain + _AT_BREAK * (end in self._breaks), (start, end)


def _gaps(text: _Text, chain: Sequence[tuple[int, int]], place: int, short: bool) -> set[int]:
    """Where in the text a place in the reading may be: counted on from the anchor before it, or back from the next."""
    index = bisect_left(chain, (place, 0))
    found = set(text.near(place, _SLACK)) if short else set()
    # An anchor that reaches across the place may lie beyond words that the lines lack, so the one before it counts too.
    wholly_before = bisect_left(chain, (place - _RUN + 1, 0))
    for ours, theirs in {*chain[max(0, index - 1) : index + 1], *chain[max(0, wholly_before - 1) : wholly_before]}:
        if abs(place - ours) < _FARTHEST:
            found |= {*text.near(theirs + place - ours, _SLACK + 0.12 * abs(place - ours))}
    return found


def lay_over(
    readings: Sequence[str],
    words: Sequence[str],
    breaks: Collection[int] = (),
    stop_if_cancelled: Callable[[], None] = lambda: None,
) -> dict[int, Span]:
    """Give, by line, its stretch of the words. Both keep their order, and either may have what the other lacks.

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
    states = {0: _State(0, -1, (0, 0), None)}
    for line, read in enumerate(lines):
        stop_if_cancelled()
        starts, ends = (_gaps(text, chain, edge, not chain and edge < _FARTHEST) for edge in edges[line : line + 2])
        entering = {
            start: max(
                ((state.score + _RUNNING_ON * (end == start), state) for end, state in states.items() if end <= start),
                key=lambda pair: pair[0],
                default=None,
            )
            for start in starts
        }
        for gain, span in list(text.gains(read, starts, ends)) if read else ():
            if (way := entering[span[0]]) and (span[1] not in states or way[0] + gain > states[span[1]].score):
                states[span[1]] = _State(way[0] + gain, line, span, way[1])
        if len(states) > 2 * _STATES:
            states = dict(sorted(states.items(), key=lambda item: -item[1].score)[:_STATES])
    found, state = {}, max(states.values(), key=lambda state: state.score)
    while state.before:
        found[state.line], state = state.span, state.before
    return found


def best_stretch(reading: str, words: Sequence[str]) -> Span | None:
    """For a line that lies outside the order of the rest, among a few words that found no line."""
    text, read = _Text(words, ()), codes(reading).tobytes()
    gains = (
        each
        for start in range(len(words))
        for each in text.gains(read, [start], text.near(text.starts[start] + len(read), _SLACK))
    )
    gain, span = max(gains, default=(0, (0, 0)))
    return span if gain > 0.15 * len(read) + 1 else None
