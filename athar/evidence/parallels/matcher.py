"""Which passage of the library a line copies, judged with its neighbours, and whether that is certain."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Protocol

import numpy as np
from rapidfuzz.distance import Levenshtein

from athar.domain import LibrarySource, Match, Parallel, ParallelState, Reason
from athar.evidence.parallels.letter_codes import codes
from athar.evidence.parallels.library_index import Index
from athar.evidence.parallels.passage_alignment import MATCH, MOST_ALIGNED, PassageAlignment, fit, search
from recognizer.array_types import Floats
from recognizer.language.letters import letters

REACH = 3
"""Lines on each side that have a say."""
MOST_MATCHES = 8
LONGEST = 600
"""Letters in a line; a longer text is not a line."""

# In the points of `placing`, where a right letter earns 4.
_CONVINCING = 36
_CLEARLY_BETTER = 16
_WORTH_FOLLOWING = -6
_FADING = 0.75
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
    index: Index

    def source_at(self, position: int) -> LibrarySource | None:
        """None between sources, and where one has been removed."""

    def match(self, start: int, end: int) -> Match:
        """The whole words nearest to these letters."""


def is_formula(text: str) -> bool:
    """Made of the pious phrases that any book has, with next to nothing of its own."""
    words = letters(text).split()
    own = sum(len(word) for word in words if word not in _FORMULA_WORDS)
    return own < min(_LEAST_OWN_LETTERS, sum(map(len, words)) / 2)


@dataclass(frozen=True)
class _Found:
    """What the library holds for one line on its own."""

    query: Floats
    placements: list[PassageAlignment]
    exhaustive: bool
    """No place as good as the best can have been missed."""
    formula: bool = False


@dataclass(frozen=True)
class _Neighbour:
    found: _Found
    side: int
    between: int
    """The letters of the lines that lie between it and the line in question."""
    weight: float


def _distinct(placements: Iterable[PassageAlignment]) -> list[PassageAlignment]:
    """The strongest first, without those that mostly overlap a stronger one."""
    kept: list[PassageAlignment] = []
    for new in sorted(placements, key=lambda placement: (-placement.score, placement.start)):
        overlaps = (min(new.end, old.end) - max(new.start, old.start) for old in kept)
        if new.end > new.start and all(2 * overlap < new.end - new.start for overlap in overlaps):
            kept.append(new)
    return kept


class Matcher:
    def __init__(self, shelf: Passages) -> None:
        self._shelf = shelf
        self._find = lru_cache(256)(self._search)

    def _source(self, placement: PassageAlignment) -> LibrarySource | None:
        return self._shelf.source_at((placement.start + placement.end) // 2)

    def _search(self, text: str) -> _Found:
        query, index = codes(text), self._shelf.index
        if len(query) > LONGEST:
            return _Found(query, [], False)
        placements = _distinct(filter(self._source, search(index, query, query)[0]))
        if not placements or placements[0].strength < _WORTH_FOLLOWING:
            return _Found(query, [], False)
        # Errors hide some copies of a passage from the line, but none from the passage's own wording.
        best = placements[0]
        copies, exhaustive = search(index, query, index.windows(np.array([best.start]), best.end - best.start)[0])
        placements = _distinct([*placements, *filter(self._source, copies)])
        least = max(_WORTH_FOLLOWING, placements[0].strength - 4 * _CLEARLY_BETTER)
        formula = is_formula(self._shelf.match(placements[0].start, placements[0].end).text)
        return _Found(query, [p for p in placements if p.strength >= least][:MOST_ALIGNED], exhaustive, formula)

    def prepare(self, text: str) -> bool:
        """Look a line up ahead of need, and say whether that took a search."""
        searches = self._find.cache_info().misses
        self._find(text)
        return self._find.cache_info().misses > searches

    def _neighbours(self, before: Sequence[str], after: Sequence[str]) -> Iterator[_Neighbour]:
        """Only those whose rivals are all known: any other would favour whichever was found."""
        for side, texts in ((-1, before[::-1]), (1, after)):
            between = 0
            for distance, found in enumerate(map(self._find, texts[:REACH])):
                if found.exhaustive and not found.formula:
                    yield _Neighbour(found, side, between, _FADING**distance)
                between += len(found.query)

    def _support(self, placement: PassageAlignment, neighbour: _Neighbour) -> float:
        best = 0.0
        for other in neighbour.found.placements:
            gap = (
                other.start - placement.end if neighbour.side > 0 else placement.start - other.end
            ) - neighbour.between
            if -_LONGEST_INSERTION - neighbour.between / 2 < gap < _LONGEST_OMISSION and self._source(
                other
            ) == self._source(placement):
                # A line cannot copy the same letters as its neighbour does.
                overlap = max(0, -gap - neighbour.between - 4)
                astray = max(0, abs(gap) - 4 - neighbour.between / 5)
                best = max(
                    best,
                    (other.strength - min(astray, 8) - astray / 12)
                    * (overlap < 0.4 * (placement.end - placement.start)),
                )
        return best * neighbour.weight

    def _beside(self, query: Floats, neighbours: Sequence[_Neighbour]) -> tuple[list[PassageAlignment], bool]:
        """The line's places next to its neighbours' places, and whether all the likely ones were tried."""
        expected: list[tuple[int, int, float]] = []
        offers = [(n.weight * p.strength, n, p) for n in neighbours for p in n.found.placements]
        for promise, neighbour, other in sorted(offers, key=lambda offer: -offer[0]):
            start = (
                other.end + neighbour.between if neighbour.side < 0 else other.start - neighbour.between - len(query)
            )
            if promise > 0 and all(abs(start - known) > 8 for known, _, _ in expected):
                expected.append((start, neighbour.side, promise))
        tried, placements = expected[:MOST_ALIGNED], []
        for side in (-1, 1):
            if starts := [start for start, own, _ in tried if own == side]:
                lead = _LONGEST_INSERTION if side < 0 else _LONGEST_OMISSION
                width = _LONGEST_OMISSION + _LONGEST_INSERTION + len(query)
                toll = np.sqrt(np.maximum(np.abs(np.arange(width + 1) - lead) - 3, 0)) * 1.5
                placements += fit(self._shelf.index, query, np.array(starts) - lead, width, toll)
        missed = len(expected) > len(tried) and expected[len(tried)][2] > expected[0][2] - _CLEARLY_BETTER
        return list(filter(self._source, placements)), not missed

    def _matches(self, placements: Sequence[PassageAlignment]) -> tuple[Match, ...]:
        return tuple(self._shelf.match(p.start, p.end) for p in placements[:MOST_MATCHES])

    def match(self, text: str, before: Sequence[str] = (), after: Sequence[str] = ()) -> Parallel:
        """`before` and `after` are the neighbouring lines, in reading order."""
        own = self._find(text)
        if not 0 < len(own.query) <= LONGEST:
            return Parallel(reason=Reason.TOO_LONG if len(own.query) else Reason.TOO_SHORT)
        neighbours = list(self._neighbours(before, after))
        beside, tried_all = self._beside(own.query, neighbours)
        candidates = [
            p for p in _distinct([*own.placements, *beside]) if p.score >= _LEAST_SHARE * MATCH * len(own.query)
        ]
        support = {p: sum(self._support(p, neighbour) for neighbour in neighbours) for p in candidates}
        candidates.sort(key=lambda p: -p.strength - support[p])
        if not candidates or (top := (best := candidates[0]).strength + support[best]) < _CONVINCING:
            short = len(own.query) * MATCH * 0.73 < _CONVINCING
            return Parallel(reason=Reason.TOO_SHORT if short else Reason.NOTHING_CLOSE)
        (first,) = self._matches([best])
        if Levenshtein.normalized_similarity(codes(first.text).tobytes(), own.query.tobytes()) < _LEAST_SIMILAR:
            return Parallel(reason=Reason.NOTHING_CLOSE)
        copies, rivals = [best], []
        for other in candidates[1:]:
            if other.strength + support[other] < max(_CONVINCING - _CLEARLY_BETTER, top / 2 - _CLEARLY_BETTER):
                break
            source = self._source(other)
            if source and source.same_work(first.source) and source not in map(self._source, copies):
                copies.append(other)
            elif other.strength + support[other] > top - _CLEARLY_BETTER:
                rivals.append(other)
        by_context = support[best] >= _CLEARLY_BETTER
        if rivals:
            reason = Reason.SEVERAL if own.exhaustive or by_context else Reason.TOO_MANY
        elif not (tried_all and (own.exhaustive or by_context)):
            reason = Reason.TOO_MANY
        elif is_formula(first.text) and support[best] < _CONVINCING:
            reason = Reason.FORMULA
        else:
            reason = Reason.BY_CONTEXT if by_context else Reason.BY_ITSELF
            return Parallel(ParallelState.UNIQUE, reason, (first, *self._matches(copies[1:MOST_MATCHES])))
        others = self._matches([*copies[1 : MOST_MATCHES // 2], *rivals][: MOST_MATCHES - 1])
        return Parallel(ParallelState.AMBIGUOUS, reason, (first, *others))
