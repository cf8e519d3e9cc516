"""How the words of one text correspond to those of another, whatever their vowels and spelling."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from itertools import accumulate, pairwise

from rapidfuzz.distance import Indel, Levenshtein, Opcode

from recognizer.text import fold_character

Span = tuple[int, int]
"""The start and end of a stretch of text, in characters."""


def word_spans(text: str) -> list[Span]:
    return [found.span() for found in re.finditer(r"\S+", text)]


def changed_words(text: str, other: str) -> list[Span]:
    """The words of `text` that `other` does not have in the same place."""
    spans = word_spans(text)
    blocks = Levenshtein.opcodes([text[start:end] for start, end in spans], other.split())
    return [span for block in blocks if block.tag != "equal" for span in spans[block.src_start : block.src_end]]


def _letters(parts: Sequence[str]) -> tuple[str, list[int | None]]:
    """The parts folded and joined by spaces, and the part that each character belongs to."""
    letters, owners = [], list[int | None]()
    for index, part in enumerate(parts):
        folded = "".join(map(fold_character, part)).strip() or part
        letters.append(folded + " ")
        owners += [*[index] * len(folded), None]
    return "".join(letters), owners


def attach(entries: Sequence[str], text: str) -> list[Span]:
    """For each entry of a reading, the stretch of an edited `text` that now stands for its ink.

    The stretches are whole words, in order, and never overlap. An entry whose words were deleted has an
    empty one; a word that was inserted belongs to none.
    """
    spans = word_spans(text)
    read, entry_of = _letters(entries)
    typed, word_of = _letters([text[start:end] for start, end in spans])
    votes: list[Counter[int]] = [Counter() for _ in spans]
    for block in Levenshtein.opcodes(read, typed):
        for entry, word in zip(
            entry_of[block.src_start : block.src_end], word_of[block.dest_start : block.dest_end], strict=False
        ):
            if entry is not None and word is not None:
                votes[word][entry] += 2 if block.tag == "equal" else 1
    found: dict[int, Span] = {}
    for (start, end), vote in zip(spans, votes, strict=True):
        for entry, _ in vote.most_common(1):
            found[entry] = (found.get(entry, (start, end))[0], end)
    attached, position = [], 0
    for entry in range(len(entries)):
        attached.append(found.get(entry, (position, position)))
        position = attached[-1][1]
    return attached


def span_at(spans: Sequence[Span], position: int) -> int | None:
    """Which span holds a cursor at `position`, its two ends included."""
    holding = [index for index, (start, end) in enumerate(spans) if start <= position <= end]
    return max(holding, key=lambda index: spans[index][1] > spans[index][0], default=None)


def _edge(offset: int, old: str, new: str, blocks: Sequence[Opcode], *, opening: bool, tight: bool) -> int:
    """An opening edge clings to the character after it, and a closing one to the character before."""
    block = next(b for b in blocks if b.src_start <= offset - (not opening) < b.src_end)
    moved = min(block.dest_start + offset - block.src_start, block.dest_end)
    if not opening and offset == block.src_end:
        moved = block.dest_end

    def joins(index: int) -> bool:
        if not (tight and new[index].strip()):
            return bool(new[index].strip())
        was_there = any(b.tag == "equal" and b.dest_start <= index < b.dest_end for b in blocks)
        return not was_there and unicodedata.category(new[index])[0] in "LMN"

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
    while 0 < moved < len(new) and unicodedata.combining(new[moved]):
        moved += 1
    return moved


def _blocks(old: str, new: str) -> list[Opcode]:
    """Words are paired first and letters only within pairs, so that a deleted word takes none from its neighbours."""
    words = [re.findall(r"\S+\s*|\s+", text) for text in (old, new)]
    starts = [[0, *accumulate(map(len, each))] for each in words]
    blocks: list[Opcode] = []
    for first, last in pairwise([(0, 0), *_landmarks(*words), (len(words[0]), len(words[1]))]):
        (a, b), (c, d) = ((starts[side][first[side]], starts[side][last[side]]) for side in (0, 1))
        blocks += [
            Opcode(o.tag, o.src_start + a, o.src_end + a, o.dest_start + c, o.dest_end + c)
            for o in Levenshtein.opcodes(old[a:b], new[c:d])
        ]
    return blocks


def _landmarks(old: Sequence[str], new: Sequence[str]) -> list[tuple[int, int]]:
    """Where each run of words that both have begins and ends."""
    same = Indel.opcodes([word.strip() for word in old], [word.strip() for word in new])
    return [edge for b in same if b.tag == "equal" for edge in ((b.src_start, b.dest_start), (b.src_end, b.dest_end))]


def followed(old: str, span: Span, new: str, *, tight: bool = False) -> Span:
    """Where a stretch or a point of one wording of a line is in another.

    A `tight` stretch takes in the letters that are typed at its edges, but no punctuation and no neighbouring word.
    """
    (start, end), blocks = span, [] if old == new else _blocks(old, new)
    if not (blocks and old):
        return span
    if start == end:
        if start in (0, len(old)):
            return (len(new),) * 2 if start else span
        point = _edge(start, old, new, blocks, opening=old[start - 1].isspace(), tight=False)
        return point, point
    first, last = (_edge(at, old, new, blocks, opening=at == start, tight=tight) for at in span)
    kept = (b for b in blocks if b.tag != "delete" and old[max(b.src_start, start) : min(b.src_end, end)].strip())
    return (first, last) if first < last and any(kept) else (min(first, last),) * 2
