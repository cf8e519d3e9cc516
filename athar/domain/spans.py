"""How the words of one text correspond to those of another, whatever their vowels and spelling."""

import re
from collections import Counter
from collections.abc import Sequence

from rapidfuzz.distance import Levenshtein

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
