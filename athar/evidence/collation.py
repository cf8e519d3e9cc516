"""How another witness's words differ from this manuscript's."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cache
from itertools import pairwise

import numpy as np
from rapidfuzz.distance import Indel, Levenshtein

from athar.domain.spans import Span
from athar.evidence.anchoring import anchors
from athar.evidence.word_alignment import align_words
from recognizer.language.letters import letters, spells

# In words.
_RUN, _REACH, _LONGEST_COMPARED, _LONGEST_MOVED = 3, 60, 14, 24
# Old spellings that leave out an alif or write it as waw.
_SPELLINGS = {
    "صلوه": "صلاه",
    "زكوه": "زكاه",
    "حيوه": "حياه",
    "توريه": "توراه",
    "ابرهيم": "ابراهيم",
    "اسمعيل": "اسماعيل",
}
_SPELLINGS |= {"اسحق": "اسحاق", "هرون": "هارون", "سليمن": "سليمان", "عثمن": "عثمان", "معويه": "معاويه", "ثلث": "ثلاث"}
_SPELLINGS |= {"قيمه": "قيامه", "سموات": "سماوات", "رحمان": "رحمن", "مايه": "ميه", "مسيله": "مساله"}


class Departure(StrEnum):
    """What the other witness does."""

    SUBSTITUTION = "substitution"
    OMISSION = "omission"
    ADDITION = "addition"
    TRANSPOSITION = "transposition"
    SPELLING = "spelling"


@dataclass(frozen=True)
class Difference:
    kind: Departure | None
    """None where they agree."""
    ours: Span
    theirs: Span


@cache
def _modern(folded: str) -> str:
    for old, new in _SPELLINGS.items():
        folded = folded.replace(old, new)
    return folded


def _kind(own: str, other: str) -> Departure | None:
    if not (own and other):
        return Departure.OMISSION if own else Departure.ADDITION
    if own == other:
        return None
    own, other = own.replace(" ", ""), other.replace(" ", "")
    same = (
        _modern(letters(own)) == _modern(letters(other)) or spells(own, letters(other)) or spells(other, letters(own))
    )
    return Departure.SPELLING if same else Departure.SUBSTITUTION


class _Collator:
    def __init__(self, ours: Sequence[str], theirs: Sequence[str]) -> None:
        self._words, numbers = (ours, theirs), dict[str, int]()
        self._folded = {word: letters(word) for word in {*ours, *theirs}}
        self._keys = [[numbers.setdefault(self._folded[word], len(numbers)) for word in side] for side in self._words]

    def _step(self, ours: Span, theirs: Span) -> Difference:
        own, other = (" ".join(side[start:end]) for side, (start, end) in zip(self._words, (ours, theirs), strict=True))
        return Difference(_kind(own, other), ours, theirs)

    def _distance(self, ours: Span, theirs: Span) -> int:
        own, other = (
            "".join(map(self._folded.__getitem__, w[slice(*s)]))
            for w, s in zip(self._words, (ours, theirs), strict=True)
        )
        return Levenshtein.distance(own, other)

    def _parted(self, a: int, b: int, c: int, d: int) -> Iterator[Difference]:
        """Several words answer to fewer only if each of them helps to: another is a word that one side lacks."""
        if b - a != d - c and a < b and c < d:
            cuts = [(a + 1, c, True), (b - 1, d, False)] if b - a > d - c else [(a, c + 1, True), (b, d - 1, False)]
            rests = [((x, b), (y, d)) if front else ((a, x), (c, y)) for x, y, front in cuts]
            distance, (x, y, _) = min((self._distance(*rest), cut) for rest, cut in zip(rests, cuts, strict=True))
            if distance < self._distance((a, b), (c, d)):
                yield from (*self._parted(a, x, c, y), *self._parted(x, b, y, d))
                return
        yield self._step((a, b), (c, d))

    def _unlike(self, a: int, b: int, c: int, d: int) -> Iterator[Difference]:
        """Between two places at which both have the same word."""
        if max(b - a, d - c) > _LONGEST_COMPARED:
            yield self._step((a, b), (c, d))
            return
        for own, other in align_words(self._words[0][a:b], self._words[1][c:d]) if a < b or c < d else ():
            yield from self._parted(a + own.start, a + own.stop, c + other.start, c + other.stop)

    def _between(self, a: int, b: int, c: int, d: int) -> Iterator[Difference]:
        done = (a, c)
        # In a long stretch with no anchor, the words that both have are there by chance.
        short = min(b - a, d - c) < 4 * _REACH and max(b - a, d - c) < 400 * _REACH
        for block in Indel.opcodes(self._keys[0][a:b], self._keys[1][c:d]) if short else ():
            if block.tag == "equal":
                start, there = a + block.src_start, c + block.dest_start
                yield from self._unlike(done[0], start, done[1], there)
                for offset in range(block.src_end - block.src_start):
                    yield self._step((start + offset, start + offset + 1), (there + offset, there + offset + 1))
                done = (a + block.src_end, c + block.dest_end)
        yield from self._unlike(done[0], b, done[1], d)

    def steps(self) -> list[Difference]:
        """Of the stretch that both have: a witness need not begin or end where this manuscript does."""
        if not (chain := anchors(np.array(self._keys[0]), np.array(self._keys[1]), _RUN, _REACH)):
            sizes = len(self._keys[0]), len(self._keys[1])
            alike = max(sizes) < _REACH and Indel.normalized_similarity(*self._keys) >= 0.4
            return list(self._between(0, sizes[0], 0, sizes[1])) if alike else []
        (a, c), (b, d) = chain[0], chain[-1]
        before, after = min(a, c, _REACH), min(len(self._keys[0]) - b, len(self._keys[1]) - d, _REACH)
        # Where both begin or end near each other, their first and last words are compared too.
        first = (0, 0) if max(a, c) < _LONGEST_COMPARED + before else (a - before, c - before)
        ends = (len(self._keys[0]), len(self._keys[1]))
        last = ends if max(ends[0] - b, ends[1] - d) < _LONGEST_COMPARED + after else (b + after, d + after)
        return [
            step
            for one, two in pairwise([first, *chain, last])
            for step in self._between(one[0], two[0], one[1], two[1])
        ]

    def moved(self, steps: Sequence[Difference]) -> bool:
        """Whether the steps have the same words on both sides, but for a slip of a letter."""
        own = Counter(self._folded[word] for word in self._words[0][steps[0].ours[0] : steps[-1].ours[1]])
        other = Counter(self._folded[word] for word in self._words[1][steps[0].theirs[0] : steps[-1].theirs[1]])
        extra, lacking = list((own - other).elements()), list((other - own).elements())
        if len(extra) == len(lacking) == 1 and len(own) > 1 and Levenshtein.distance(extra[0], lacking[0]) == 1:
            return len(extra[0]) > 2 and {steps[0].kind, steps[-1].kind} == {Departure.OMISSION, Departure.ADDITION}
        return not (extra or lacking)


def differences(ours: Sequence[str], theirs: Sequence[str]) -> tuple[list[Difference], Span]:
    """In order, with the stretch of our words that was compared. The words have no punctuation."""
    collator = _Collator(ours, theirs)
    steps, found, index = collator.steps(), list[Difference](), 0
    real = [step.kind not in (None, Departure.SPELLING) for step in steps]
    while index < len(steps):
        step, last = steps[index], index
        if real[index]:
            others = (other for other in range(index + 1, min(index + _LONGEST_MOVED, len(steps))) if real[other])
            last = next((other for other in others if collator.moved(steps[index : other + 1])), index)
        if last > index:
            step = Difference(
                Departure.TRANSPOSITION,
                *((s[0], e[1]) for s, e in ((step.ours, steps[last].ours), (step.theirs, steps[last].theirs))),
            )
        before = found[-1] if found else None
        if (
            before
            and step.kind is before.kind in (Departure.OMISSION, Departure.ADDITION)
            and steps[index - 1].kind is step.kind
        ):
            found[-1] = Difference(step.kind, (before.ours[0], step.ours[1]), (before.theirs[0], step.theirs[1]))
        elif step.kind:
            found.append(step)
        index = last + 1
    return found, (steps[0].ours[0], steps[-1].ours[1]) if steps else (0, 0)
