"""This module decides which passage of the library a line copies, and how surely, with the help of its neighbours."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple, Protocol

import numpy as np
from rapidfuzz.distance import Levenshtein

from athar.domain import LibrarySource, Match, Parallel, ParallelState, Reason
from athar.evidence.parallels.letter_codes import codes
from athar.evidence.parallels.library_index import Index
from athar.evidence.parallels.line_ends import LineLetters
from athar.evidence.parallels.passage_alignment import MATCH, MOST_ALIGNED, PassageAlignment, fit, search
from recognizer.array_types import Floats
from recognizer.language.letter_folding import letters

REACH = 3
"""This many lines on each side of a line help to place it."""
MOST_MATCHES = 8
"""A parallel lists at most this many passages."""
LONGEST = 600
"""A text with more letters than this is not looked up, because it cannot be one line."""

# These three thresholds are in the points of `passage_alignment`, where a right letter earns 4.
_CONVINCING = 36
_CLEARLY_BETTER = 16
_WORTH_FOLLOWING = -6
# A neighbour's support is multiplied by this for each line that lies between.
_FADING = 0.75
# A passage needs this share of a perfect score, and this similarity to the line's letters.
_LEAST_SHARE = 0.12
_LEAST_SIMILAR = 0.5
# The source may have this many letters that the manuscript leaves out between two lines, or the reverse.
_LONGEST_OMISSION = 260
_LONGEST_INSERTION = 60

_FORMULA_WORDS = frozenset(
    letters(
        "بسم الله الرحمن الرحيم صلى وصلى صل اللهم عليه عليهم على وعلى سيدنا مولانا ومولانا نبينا النبي رسول رسوله محمد "
        "آله وآله صحبه وصحبه وأصحابه سلم وسلم تسليما كثيرا أجمعين الكريم الطيبين الطاهرين خاتم النبيين سيد المرسلين "
        "الصلاة والصلاة السلام والسلام الحمد والحمد لله رب العالمين وحده رضي رحمه رحمة عنه عنها عنهما عنهم تعالى "
        "سبحانه وتعالى تبارك عز وجل قال وقال فقال والله أعلم بالصواب وبالله التوفيق وبه نستعين ثقتي أما بعد إن شاء "
        "لا ولا إله إلا حول قوة بالله العلي العظيم حسبنا وحسبنا ونعم الوكيل أعوذ من الشيطان الرجيم يسر وأعن آمين و"
    ).split()
)
_LEAST_OWN_LETTERS = 10


class Passages(Protocol):
    """This is what a matcher needs from a library: its index, and the sources and words at its positions."""

    index: Index

    def source_of(self, start: int, end: int) -> LibrarySource | None:
        """Return the source of the letters between two positions, or None if they were removed or are hidden."""

    def match(self, start: int, end: int) -> Match:
        """Return the whole words nearest to the letters between two positions."""

    def match_of_line(self, start: int, end: int, line: LineLetters) -> Match:
        """Return the words near those positions that belong to a line, and not to its neighbours."""


def is_formula(text: str) -> bool:
    """Say whether the text consists of the pious phrases that any book has, with next to nothing of its own."""
    words = letters(text).split()
    own_letters = sum(len(word) for word in words if word not in _FORMULA_WORDS)
    return own_letters < min(_LEAST_OWN_LETTERS, sum(map(len, words)) / 2)


@dataclass(frozen=True)
class _Found:
    """This is the result of looking up one line on its own."""

    query: Floats
    placements: list[PassageAlignment]
    exhaustive: bool
    """This is true if no place as good as the best can have been missed."""
    formula: bool = False


@dataclass(frozen=True)
class _Neighbour:
    """A neighbour is a nearby line, whose own places help to place the line in question."""

    found: _Found
    comes_before: bool
    between: int
    """The lines between it and the line in question have this many letters."""
    weight: float


class _ExpectedStart(NamedTuple):
    """One of a neighbour's places suggests that the line begins at this position."""

    position: int
    follows_neighbour: bool
    promise: float


def _distinct(placements: Iterable[PassageAlignment]) -> list[PassageAlignment]:
    """Return the placements from the strongest down, without those that mostly overlap a stronger one."""
    kept: list[PassageAlignment] = []
    for new in sorted(placements, key=lambda placement: (-placement.score, placement.start)):
        overlaps = (min(new.end, old.end) - max(new.start, old.start) for old in kept)
        if new.end > new.start and all(2 * overlap < new.end - new.start for overlap in overlaps):
            kept.append(new)
    return kept


def _expected_starts(length: int, neighbours: Sequence[_Neighbour]) -> list[_ExpectedStart]:
    """Return where a line of so many letters would begin beside its neighbours' places, the most promising first."""
    suggested = []
    for neighbour in neighbours:
        for other in neighbour.found.placements:
            if neighbour.comes_before:
                position = other.end + neighbour.between
            else:
                position = other.start - neighbour.between - length
            suggested.append(_ExpectedStart(position, neighbour.comes_before, neighbour.weight * other.strength))
    distinct: list[_ExpectedStart] = []
    for start in sorted(suggested, key=lambda start: -start.promise):
        if start.promise > 0 and all(abs(start.position - known.position) > 8 for known in distinct):
            distinct.append(start)
    return distinct


class Matcher:
    """A matcher finds the parallels of lines in one library, and remembers its latest look-ups."""

    def __init__(self, passages: Passages) -> None:
        self._passages = passages
        self._find = lru_cache(256)(self._search)

    def _source(self, placement: PassageAlignment) -> LibrarySource | None:
        return self._passages.source_of(placement.start, placement.end)

    def _is_unreviewed(self, placement: PassageAlignment) -> bool:
        source = self._source(placement)
        if source is None or not source.is_project:
            return False
        return self._passages.match(placement.start, placement.end).is_unreviewed_copy

    def _is_similar(self, placement: PassageAlignment, query: Floats) -> bool:
        passage = codes(self._passages.match(placement.start, placement.end).text)
        return bool(Levenshtein.normalized_similarity(passage.tobytes(), query.tobytes()) >= _LEAST_SIMILAR)

    def _search(self, text: str) -> _Found:
        query = codes(text)
        index = self._passages.index
        if len(query) > LONGEST:
            return _Found(query, [], exhaustive=False)
        placements, _ = search(index, query, query)
        placements = _distinct(filter(self._source, placements))
        if not placements or placements[0].strength < _WORTH_FOLLOWING:
            return _Found(query, [], exhaustive=False)
        # Misread letters hide some copies of a passage, so search again with the best passage's own wording.
        best = placements[0]
        (wording,) = index.windows(np.array([best.start]), best.end - best.start)
        copies, exhaustive = search(index, query, wording)
        placements = _distinct([*placements, *filter(self._source, copies)])
        best = placements[0]
        least = max(_WORTH_FOLLOWING, best.strength - 4 * _CLEARLY_BETTER)
        strong = [placement for placement in placements if placement.strength >= least]
        formula = is_formula(self._passages.match(best.start, best.end).text)
        return _Found(query, strong[:MOST_ALIGNED], exhaustive, formula)

    def prepare(self, text: str) -> bool:
        """Look a line up ahead of need, and say whether that took a search."""
        searches = self._find.cache_info().misses
        self._find(text)
        return self._find.cache_info().misses > searches

    def _neighbours(self, before: Sequence[str], after: Sequence[str]) -> Iterator[_Neighbour]:
        """Yield the neighbours whose good places are all known. Any other would favour whichever was found."""
        for comes_before, texts in ((True, before[::-1]), (False, after)):
            between = 0
            for distance, found in enumerate(map(self._find, texts[:REACH])):
                if found.exhaustive and not found.formula:
                    yield _Neighbour(found, comes_before, between, _FADING**distance)
                between += len(found.query)

    def _support(self, placement: PassageAlignment, neighbour: _Neighbour) -> float:
        """Return the points that a placement gains if the neighbour has a place beside it in the same source."""
        best = 0.0
        between = neighbour.between
        for other in neighbour.found.placements:
            distance = placement.start - other.end if neighbour.comes_before else other.start - placement.end
            # The source has this many more letters between the two places than the manuscript has.
            gap = distance - between
            is_near = -_LONGEST_INSERTION - between / 2 < gap < _LONGEST_OMISSION
            if not is_near or self._source(other) != self._source(placement):
                continue
            # A line cannot copy the same letters as its neighbour does.
            overlap = max(0, -distance - 4)
            if overlap < 0.4 * (placement.end - placement.start):
                astray = max(0, abs(gap) - 4 - between / 5)
                best = max(best, other.strength - min(astray, 8) - astray / 12)
        return best * neighbour.weight

    def _beside(self, query: Floats, neighbours: Sequence[_Neighbour]) -> tuple[list[PassageAlignment], bool]:
        """Return the line's places next to its neighbours' places, and whether all the likely ones were tried."""
        expected = _expected_starts(len(query), neighbours)
        tried = expected[:MOST_ALIGNED]
        untried = expected[MOST_ALIGNED:]
        width = _LONGEST_OMISSION + _LONGEST_INSERTION + len(query)
        placements = []
        for follows_neighbour, lead in ((True, _LONGEST_INSERTION), (False, _LONGEST_OMISSION)):
            starts = [start.position for start in tried if start.follows_neighbour == follows_neighbour]
            if starts:
                # Each window opens `lead` letters before the expected start, and beginning far from that costs points.
                distances = np.abs(np.arange(width + 1) - lead)
                toll = np.sqrt(np.maximum(distances - 3, 0)) * 1.5
                placements += fit(self._passages.index, query, np.array(starts) - lead, width, toll)
        missed = bool(untried) and untried[0].promise > tried[0].promise - _CLEARLY_BETTER
        return list(filter(self._source, placements)), not missed

    def _matches(self, placements: Sequence[PassageAlignment], line: LineLetters) -> tuple[Match, ...]:
        return tuple(self._passages.match_of_line(each.start, each.end, line) for each in placements[:MOST_MATCHES])

    def _ranked(self, totals: dict[PassageAlignment, float], query: Floats) -> list[PassageAlignment]:
        """Return the placements from the best down. An unreviewed one gives way to any other that is convincing."""
        ranked = sorted(totals, key=lambda each: -totals[each])
        if not ranked or not self._is_unreviewed(ranked[0]):
            return ranked
        least = max(_CONVINCING, totals[ranked[0]] / 2)
        for index, other in enumerate(ranked):
            if totals[other] >= least and not self._is_unreviewed(other) and self._is_similar(other, query):
                return [other, *ranked[:index], *ranked[index + 1 :]]
        return ranked

    def _copies_and_rivals(
        self, ranked: Sequence[PassageAlignment], totals: dict[PassageAlignment, float], best_source: LibrarySource
    ) -> tuple[list[PassageAlignment], list[PassageAlignment]]:
        """Return the best passage's copies in other editions of its work, and the other passages nearly as good.

        Nothing says which work a project's manuscript holds, so it counts as a copy of any work that it matches.
        """
        best = ranked[0]
        least = max(_CONVINCING, totals[best] / 2) - _CLEARLY_BETTER
        editions = [self._source(best)]
        copies = []
        rivals = []
        for other in ranked[1:]:
            if totals[other] < least:
                break
            source = self._source(other)
            is_same_work = source and (source.same_work(best_source) or source.is_project or best_source.is_project)
            if is_same_work and source not in editions:
                editions.append(source)
                copies.append(other)
            elif totals[other] > totals[best] - _CLEARLY_BETTER:
                rivals.append(other)
        return copies, rivals

    def match(self, text: str, before: Sequence[str] = (), after: Sequence[str] = ()) -> Parallel:
        """Return the parallel of a line's text. `before` and `after` are the neighbouring lines, in reading order."""
        own = self._find(text)
        length = len(own.query)
        if length == 0:
            return Parallel(reason=Reason.TOO_SHORT)
        if length > LONGEST:
            return Parallel(reason=Reason.TOO_LONG)

        neighbours = list(self._neighbours(before, after))
        beside, tried_all = self._beside(own.query, neighbours)
        least_score = _LEAST_SHARE * MATCH * length
        candidates = [each for each in _distinct([*own.placements, *beside]) if each.score >= least_score]
        support = {each: sum(self._support(each, neighbour) for neighbour in neighbours) for each in candidates}
        totals = {each: each.strength + support[each] for each in candidates}
        candidates = self._ranked(totals, own.query)
        if not candidates or totals[candidates[0]] < _CONVINCING:
            # A perfect match earns this much beyond what chance gives.
            greatest_strength = length * MATCH * 0.73
            return Parallel(reason=Reason.TOO_SHORT if greatest_strength < _CONVINCING else Reason.NOTHING_CLOSE)
        best = candidates[0]
        first = self._passages.match(best.start, best.end)
        if not self._is_similar(best, own.query):
            return Parallel(reason=Reason.NOTHING_CLOSE)

        copies, rivals = self._copies_and_rivals(candidates, totals, first.source)
        line = LineLetters(own.query.tobytes(), codes(" ".join(before)).tobytes(), codes(" ".join(after)).tobytes())
        by_context = support[best] >= _CLEARLY_BETTER
        if not (own.exhaustive or by_context):
            reason = Reason.TOO_MANY
        elif rivals:
            reason = Reason.SEVERAL
        elif not tried_all:
            reason = Reason.TOO_MANY
        elif is_formula(first.text) and support[best] < _CONVINCING:
            reason = Reason.FORMULA
        else:
            reason = Reason.BY_CONTEXT if by_context else Reason.BY_ITSELF
            return Parallel(ParallelState.UNIQUE, reason, self._matches([best, *copies], line))
        # The best passage and its copies take at most half of the list, which leaves room for the rivals.
        others = [*copies[: MOST_MATCHES // 2 - 1], *rivals]
        return Parallel(ParallelState.AMBIGUOUS, reason, self._matches([best, *others], line))
