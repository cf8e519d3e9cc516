"""This module finds how the words of one text correspond to those of another, whatever their vowels and spelling."""

import re
import unicodedata
from array import array
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import accumulate

from rapidfuzz.distance import Indel, Levenshtein, Opcode, Postfix, Prefix

from recognizer.text import fold_character

Span = tuple[int, int]
"""A span gives the start and the end of a stretch of text, in characters."""

_CACHED_WORDINGS = 512
_CACHED_WORDS = 10_000


def word_spans(text: str) -> list[Span]:
    """Return the span of each word. A word is whatever stands between spaces."""
    return [found.span() for found in re.finditer(r"\S+", text)]


def changed_words(text: str, other: str) -> list[Span]:
    """Return the words of `text` that `other` does not have in the same place."""
    spans = word_spans(text)
    words = [text[start:end] for start, end in spans]
    changed = []
    for block in Levenshtein.opcodes(words, other.split()):
        if block.tag != "equal":
            changed += spans[block.src_start : block.src_end]
    return changed


def differing_words(old: str, new: str) -> tuple[Span, Span]:
    """Return, in each of two wordings, the stretch of whole words between what they share at the start and the end."""
    old_words = old.split()
    new_words = new.split()
    shared_start = Prefix.similarity(old_words, new_words)
    shared_end = Postfix.similarity(old_words[shared_start:], new_words[shared_start:])

    def stretch(text: str) -> Span:
        spans = word_spans(text)
        differing = spans[shared_start : len(spans) - shared_end]
        if differing:
            return differing[0][0], differing[-1][1]
        end = spans[shared_start - 1][1] if shared_start else 0
        return end, end

    return stretch(old), stretch(new)


def disputed_words(text: str, wordings: Sequence[str]) -> list[Span]:
    """Return the words of `text` that any of the wordings does not have in the same place."""
    return sorted({span for other in wordings for span in changed_words(text, other)})


@lru_cache(_CACHED_WORDS)
def _folded_part(part: str) -> str:
    return "".join(map(fold_character, part)).strip() or part


def _letters(parts: Sequence[str]) -> tuple[str, list[int]]:
    """Fold the parts and put a space after each. Give that text, and where each part begins and the text ends."""
    folded = [_folded_part(part) + " " for part in parts]
    return "".join(folded), list(accumulate(map(len, folded), initial=0))


def _part_at(starts: Sequence[int], offset: int) -> int | None:
    """Say which part a character of `_letters` belongs to. The space after a part belongs to none."""
    part = bisect_right(starts, offset) - 1
    return part if offset < starts[part + 1] - 1 else None


def attach(entries: Sequence[str], text: str) -> list[Span]:
    """Return, for each entry of a reading, the stretch of an edited `text` that now stands for its ink.

    The stretches are whole words, in order, and never overlap. An entry whose words were deleted has an
    empty one; a word that was inserted belongs to none.
    """
    spans = word_spans(text)
    read, entry_starts = _letters(entries)
    typed, word_starts = _letters(text.split())
    # Each aligned letter votes for the entry that its word belongs to. An identical letter counts twice.
    votes: dict[int, Counter[int]] = defaultdict(Counter)
    for block in Levenshtein.opcodes(read, typed):
        read_offsets = range(block.src_start, block.src_end)
        for read_offset, typed_offset in zip(read_offsets, range(block.dest_start, block.dest_end), strict=False):
            entry = _part_at(entry_starts, read_offset)
            word = _part_at(word_starts, typed_offset)
            if entry is not None and word is not None:
                votes[word][entry] += 2 if block.tag == "equal" else 1
    found: dict[int, Span] = {}
    for word, vote in votes.items():
        entry = max(vote, key=vote.__getitem__)
        start, _ = found.get(entry, spans[word])
        found[entry] = (start, spans[word][1])
    attached = []
    position = 0
    for entry in range(len(entries)):
        attached.append(found.get(entry, (position, position)))
        position = attached[-1][1]
    return attached


def span_at(spans: Sequence[Span], position: int) -> int | None:
    """Return the index of the span that holds or touches a cursor at `position`, preferring one that is not empty."""
    holding = [index for index, (start, end) in enumerate(spans) if start <= position <= end]
    return max(holding, key=lambda index: spans[index][1] > spans[index][0], default=None)


@lru_cache(_CACHED_WORDINGS)
def _word_table(text: str) -> tuple[Sequence[int], Sequence[int]]:
    """Give a hash of each word, and the offsets at which the words begin and the text ends."""
    words = re.findall(r"\S+\s*|\s+", text)
    hashes = array("q", [hash(word.strip()) for word in words])
    return hashes, array("q", accumulate(map(len, words), initial=0))


class _Edits:
    """This class works out the edits that turned one wording of a line into another.

    Words are paired first and letters only within pairs, so that a deleted word takes none from its neighbours.
    Letters are compared only in the parts that are asked about, which keeps a long line quick.
    """

    def __init__(self, old: str, new: str) -> None:
        self.old = old
        self.new = new
        old_words, old_starts = _word_table(old)
        new_words, new_starts = _word_table(new)
        # Both texts are cut where a run of shared words begins or ends. The last run is an empty one at their ends.
        self._old_cuts = [0]
        self._new_cuts = [0]
        for old_first, new_first, length in Indel.editops(old_words, new_words).as_matching_blocks():
            self._old_cuts += (old_starts[old_first], old_starts[old_first + length])
            self._new_cuts += (new_starts[new_first], new_starts[new_first + length])
        self._compared: dict[int, list[Opcode]] = {}

    def _blocks_of_part(self, part: int) -> list[Opcode]:
        if part not in self._compared:
            old_start, old_end = self._old_cuts[part : part + 2]
            new_start, new_end = self._new_cuts[part : part + 2]
            opcodes = Levenshtein.opcodes(self.old[old_start:old_end], self.new[new_start:new_end]).as_list()
            self._compared[part] = [
                Opcode(tag, old_start + first, old_start + end, new_start + new_first, new_start + new_last)
                for tag, first, end, new_first, new_last in opcodes
            ]
        return self._compared[part]

    def blocks_over(self, start: int, end: int) -> Iterator[Opcode]:
        """Yield the blocks that hold some of this stretch of the old wording."""
        for part in range(bisect_right(self._old_cuts, start) - 1, bisect_left(self._old_cuts, end)):
            for block in self._blocks_of_part(part):
                if max(block.src_start, start) < min(block.src_end, end):
                    yield block

    def was_there(self, index: int) -> bool:
        """Say whether this character of the new wording comes unchanged from the old."""
        blocks = self._blocks_of_part(bisect_right(self._new_cuts, index) - 1)
        return any(block.tag == "equal" and block.dest_start <= index < block.dest_end for block in blocks)


# A line's marks ask about the same two wordings many times for each key that is pressed.
_edits_between = lru_cache(_CACHED_WORDINGS)(_Edits)


def _edge(offset: int, edits: _Edits, *, opening: bool, tight: bool) -> int:
    """Return where one edge of a stretch of the old wording lies in the new wording.

    An opening edge moves with the character after it, and a closing edge with the character before it.
    """
    old = edits.old
    new = edits.new
    character = offset if opening else offset - 1
    block = next(edits.blocks_over(character, character + 1))
    moved = min(block.dest_start + offset - block.src_start, block.dest_end)
    if not opening and offset == block.src_end:
        moved = block.dest_end

    def joins(index: int) -> bool:
        """Say whether this character of the new wording becomes part of the word at the edge."""
        if new[index].isspace():
            return False
        if not tight:
            return True
        return not edits.was_there(index) and unicodedata.category(new[index])[0] in "LMN"

    # The edge of a word stays the edge of a word, whatever was typed at it.
    if opening and not old[:offset][-1:].strip() and not old[offset].isspace():
        while moved < len(new) and new[moved].isspace():
            moved += 1
        while moved and joins(moved - 1):
            moved -= 1
    elif not opening and not old[offset : offset + 1].strip() and not old[offset - 1].isspace():
        while moved and new[moved - 1].isspace():
            moved -= 1
        while moved < len(new) and joins(moved):
            moved += 1
    # An edge never separates a letter from its vowel.
    while 0 < moved < len(new) and unicodedata.combining(new[moved]):
        moved += 1
    return moved


def followed(old: str, span: Span, new: str, *, tight: bool = False) -> Span:
    """Find where a stretch or a point of one wording of a line is in another.

    A `tight` stretch takes in the letters that are typed at its edges, but no punctuation and no neighbouring word.
    """
    start, end = span
    if old == new or not old or span == (0, 0):
        return span
    if start == end == len(old):
        return len(new), len(new)
    edits = _edits_between(old, new)
    if start == end:
        point = _edge(start, edits, opening=old[start - 1].isspace(), tight=False)
        return point, point
    first = _edge(start, edits, opening=True, tight=tight)
    last = _edge(end, edits, opening=False, tight=tight)
    has_words_left = any(
        block.tag != "delete" and old[max(block.src_start, start) : min(block.src_end, end)].strip()
        for block in edits.blocks_over(start, end)
    )
    if first < last and has_words_left:
        return first, last
    return min(first, last), min(first, last)
