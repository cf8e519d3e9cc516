"""How another witness's words differ from this manuscript's."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cache
from itertools import pairwise

import numpy as np
from rapidfuzz.distance import Indel, Levenshtein

from athar.domain.text_spans import Span
from athar.evidence.text_comparison.anchor_points import anchors
from athar.evidence.text_comparison.word_alignment import align_words
from recognizer.array_types import Floats
from recognizer.language.letters import letters, spells

# In words.
_RUN = 3
_REACH = 60
_LONGEST_COMPARED = 14
_LONGEST_MOVED = 24
_SHORTEST_REPEAT = 6
# Two longer passages with no word in common do not differ merely in spelling.
_LONGEST_PASSAGE = 1000
_WORDS_AT_ONCE = 10_000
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


class DifferenceKind(StrEnum):
    """What the other witness does."""

    SUBSTITUTION = "substitution"
    OMISSION = "omission"
    ADDITION = "addition"
    TRANSPOSITION = "transposition"
    SPELLING = "spelling"


_SAME_WORDS = (None, DifferenceKind.SPELLING)


@dataclass(frozen=True)
class WitnessDifference:
    kind: DifferenceKind | None
    """None where they agree."""
    ours: Span
    theirs: Span


@cache
def _modern(folded: str) -> str:
    for old, new in _SPELLINGS.items():
        folded = folded.replace(old, new)
    return folded


def _kind(own: str, other: str) -> DifferenceKind | None:
    if own == other:
        return None
    own, other = own.replace(" ", ""), other.replace(" ", "")
    same = (
        _modern(letters(own)) == _modern(letters(other)) or spells(own, letters(other)) or spells(other, letters(own))
    )
    return DifferenceKind.SPELLING if same else DifferenceKind.SUBSTITUTION


def _end_of_copy(keys: Floats, first: int, last: int, lead: int) -> int:
    """Return where another copy of `keys[first:last]` begins soon after it, or else the end of the text.

    The copy itself may begin up to `lead` words before `first`.
    """
    for start in range(last, min(last + 2 * _REACH, len(keys) - _SHORTEST_REPEAT + 1)):
        places = first + np.flatnonzero(keys[first:last] == keys[start])
        for offset in range(1, _SHORTEST_REPEAT):
            places = places[keys[places + offset] == keys[start + offset]]
        if not len(places):
            continue
        # The other copy begins as far back as it agrees with this one, but for a word here and there.
        place = int(places[0])
        agreeing = 0
        for back in range(1, min(start - last, place - max(first - lead, 0)) + 1):
            if back - agreeing > _RUN:
                break
            if keys[start - back] == keys[place - back] or back == place:
                agreeing = back
        return start - agreeing
    return len(keys)


def _bounds_of_copy(keys: Floats, first: int, last: int, lead: int, trail: int) -> Span:
    """Return the stretch around `keys[first:last]` that belongs to no other copy of it."""
    start = len(keys) - _end_of_copy(keys[::-1], len(keys) - last, len(keys) - first, trail)
    return start, _end_of_copy(keys, first, last, lead)


class _Collator:
    def __init__(self, ours: Sequence[str], theirs: Sequence[str], stop_if_cancelled: Callable[[], None]) -> None:
        self._words = (ours, theirs)
        self._stop_if_cancelled = stop_if_cancelled
        self._folded: dict[str, str] = {}
        self._key_of_folded: dict[str, int] = {}
        self._key_of_word: dict[str, int] = {}
        self._keys = (self._as_keys(ours), self._as_keys(theirs))

    def _as_keys(self, words: Sequence[str]) -> Floats:
        """Number the words, so that words with the same folded letters have the same number."""
        keys = np.empty(len(words), np.int32)
        for start in range(0, len(words), _WORDS_AT_ONCE):
            self._stop_if_cancelled()
            some = words[start : start + _WORDS_AT_ONCE]
            for word in dict.fromkeys(some):
                if word not in self._folded:
                    folded = letters(word)
                    self._folded[word] = folded
                    self._key_of_word[word] = self._key_of_folded.setdefault(folded, len(self._key_of_folded))
            keys[start : start + len(some)] = [self._key_of_word[word] for word in some]
        return keys

    def _step(self, ours: Span, theirs: Span) -> WitnessDifference:
        own = self._words[0][slice(*ours)]
        other = self._words[1][slice(*theirs)]
        if not other:
            return WitnessDifference(DifferenceKind.OMISSION, ours, theirs)
        if not own:
            return WitnessDifference(DifferenceKind.ADDITION, ours, theirs)
        if max(len(own), len(other)) > _LONGEST_PASSAGE:
            return WitnessDifference(DifferenceKind.SUBSTITUTION, ours, theirs)
        return WitnessDifference(_kind(" ".join(own), " ".join(other)), ours, theirs)

    def _distance(self, ours: Span, theirs: Span) -> int:
        own, other = (
            "".join(map(self._folded.__getitem__, w[slice(*s)]))
            for w, s in zip(self._words, (ours, theirs), strict=True)
        )
        return Levenshtein.distance(own, other)

    def _parted(self, a: int, b: int, c: int, d: int) -> Iterator[WitnessDifference]:
        """Several words answer to fewer only if each of them helps to: another is a word that one side lacks."""
        if b - a != d - c and a < b and c < d:
            cuts = [(a + 1, c, True), (b - 1, d, False)] if b - a > d - c else [(a, c + 1, True), (b, d - 1, False)]
            rests = [((x, b), (y, d)) if front else ((a, x), (c, y)) for x, y, front in cuts]
            distance, (x, y, _) = min((self._distance(*rest), cut) for rest, cut in zip(rests, cuts, strict=True))
            if distance < self._distance((a, b), (c, d)):
                yield from (*self._parted(a, x, c, y), *self._parted(x, b, y, d))
                return
        yield self._step((a, b), (c, d))

    def _unlike(self, a: int, b: int, c: int, d: int) -> Iterator[WitnessDifference]:
        """Between two places at which both have the same word."""
        if max(b - a, d - c) > _LONGEST_COMPARED:
            yield self._step((a, b), (c, d))
            return
        for own, other in align_words(self._words[0][a:b], self._words[1][c:d]) if a < b or c < d else ():
            yield from self._parted(a + own.start, a + own.stop, c + other.start, c + other.stop)

    def _between(self, a: int, b: int, c: int, d: int) -> Iterator[WitnessDifference]:
        done = (a, c)
        # In a long stretch with no anchor, the words that both have are there by chance.
        short = min(b - a, d - c) < 4 * _REACH and max(b - a, d - c) < 400 * _REACH
        for block in Indel.opcodes(self._keys[0][a:b].tolist(), self._keys[1][c:d].tolist()) if short else ():
            if block.tag == "equal":
                start, there = a + block.src_start, c + block.dest_start
                yield from self._unlike(done[0], start, done[1], there)
                for offset in range(block.src_end - block.src_start):
                    yield self._step((start + offset, start + offset + 1), (there + offset, there + offset + 1))
                done = (a + block.src_end, c + block.dest_end)
        yield from self._unlike(done[0], b, done[1], d)

    def steps(self) -> list[WitnessDifference]:
        """Compare the stretch that both have: a witness need not begin or end where this manuscript does."""
        own_keys, other_keys = self._keys
        ends = (len(own_keys), len(other_keys))
        chain = anchors(own_keys, other_keys, _RUN, _REACH, self._stop_if_cancelled)
        if not chain:
            alike = max(ends) < _REACH and Indel.normalized_similarity(own_keys.tolist(), other_keys.tolist()) >= 0.4
            return list(self._between(0, ends[0], 0, ends[1])) if alike else []
        a, c = chain[0]
        b, d = chain[-1]
        own_start, own_end = _bounds_of_copy(own_keys, a, b + _RUN, c + _RUN, ends[1] - d)
        other_start, other_end = _bounds_of_copy(other_keys, c, d + _RUN, a + _RUN, ends[0] - b)
        before = min(a - own_start, c - other_start, _REACH)
        after = min(own_end - b, other_end - d, _REACH)
        # Where both begin or end near each other, their first and last words are compared too.
        begin_together = max(a - own_start, c - other_start) < _LONGEST_COMPARED + before
        end_together = max(own_end - b, other_end - d) < _LONGEST_COMPARED + after
        first = (own_start, other_start) if begin_together else (a - before, c - before)
        last = (own_end, other_end) if end_together else (b + after, d + after)
        steps: list[WitnessDifference] = []
        for one, two in pairwise([first, *chain, last]):
            self._stop_if_cancelled()
            steps += self._between(one[0], two[0], one[1], two[1])
        return steps

    def moved(self, first: WitnessDifference, last: WitnessDifference) -> bool:
        """Say whether both sides have the same words from one step to another, but for a slip of a letter."""
        ours, theirs = _spanning(first, last)
        if ours[1] - ours[0] != theirs[1] - theirs[0]:
            return False
        own = Counter(self._folded[word] for word in self._words[0][slice(*ours)])
        other = Counter(self._folded[word] for word in self._words[1][slice(*theirs)])
        extra = list((own - other).elements())
        lacking = list((other - own).elements())
        if len(extra) == 1 and len(own) > 1 and Levenshtein.distance(extra[0], lacking[0]) == 1:
            return len(extra[0]) > 2 and {first.kind, last.kind} == {DifferenceKind.OMISSION, DifferenceKind.ADDITION}
        return not extra


def _spanning(first: WitnessDifference, last: WitnessDifference) -> tuple[Span, Span]:
    """Give our words and theirs from the start of one step to the end of another."""
    return (first.ours[0], last.ours[1]), (first.theirs[0], last.theirs[1])


def _end_of_transposition(collator: _Collator, steps: Sequence[WitnessDifference], index: int) -> int:
    """Give the last step of the transposition that begins at `index`, or `index` itself if none does."""
    if steps[index].kind not in _SAME_WORDS:
        for other in range(index + 1, min(index + _LONGEST_MOVED, len(steps))):
            if steps[other].kind not in _SAME_WORDS and collator.moved(steps[index], steps[other]):
                return other
    return index


def differences(
    ours: Sequence[str], theirs: Sequence[str], stop_if_cancelled: Callable[[], None] = lambda: None
) -> tuple[list[WitnessDifference], Span]:
    """List the differences in order, and give the stretch of our words that was compared.

    The words have no punctuation. `stop_if_cancelled` is called often, and may raise.
    """
    collator = _Collator(ours, theirs, stop_if_cancelled)
    steps = collator.steps()
    found: list[WitnessDifference] = []
    index = 0
    while index < len(steps):
        stop_if_cancelled()
        step = steps[index]
        last = _end_of_transposition(collator, steps, index)
        is_one_sided = step.kind in (DifferenceKind.OMISSION, DifferenceKind.ADDITION)
        if last > index:
            found.append(WitnessDifference(DifferenceKind.TRANSPOSITION, *_spanning(step, steps[last])))
        elif is_one_sided and found and found[-1].kind is step.kind and steps[index - 1].kind is step.kind:
            found[-1] = WitnessDifference(step.kind, *_spanning(found[-1], step))
        elif step.kind:
            found.append(step)
        index = last + 1
    if not steps:
        return [], (0, 0)
    return found, _spanning(steps[0], steps[-1])[0]
