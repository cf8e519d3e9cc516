"""This module sets each word of a parallel against the words that a line's text now has in its place.

The verdicts on a parallel compare it with the visual reading. The text in the editor may be a proposal or the
scholar's own, so it is aligned with the parallel afresh, and each of the parallel's words keeps its verdict.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from rapidfuzz.distance import Indel, Levenshtein

from athar.domain import Difference, Match, Verdict
from athar.domain.word_correspondence import Span, word_spans
from athar.evidence.parallels.check_parallel_against_ink import bare_words
from athar.evidence.text_comparison.word_alignment import align_words
from recognizer.language.letter_folding import letters, spells

_LEAST_SIMILAR = 0.5
# Some editions set these signs apart from the word that they follow.
_CLOSING_SIGNS = frozenset(".،؛:؟!,;?")


@dataclass(frozen=True)
class SourceWord:
    """This is one word of a passage in the library."""

    printed: str
    """This is the word as the source has it, with its vowels and the punctuation that stands next to it."""
    bare: str
    letters: str
    is_context: bool = False
    """This is true of the words before and after those that correspond to the line."""
    ink_wording: str | None = None
    """If the ink supports the word, this is the word in the forms that the ink shows."""


@dataclass(frozen=True)
class WordPair:
    """A pair holds some words of the line and the source's words in their place. One side may have no words."""

    span: Span
    """This is where the line's words are in its text. It is empty where the line lacks the source's words."""
    own: str
    source_words: tuple[SourceWord, ...]

    @property
    def is_context(self) -> bool:
        """Say whether the source's words lie outside the passage that corresponds to the line."""
        return any(word.is_context for word in self.source_words)

    @property
    def source_letters(self) -> str:
        """Return the source's words as folded letters, with spaces between them."""
        return " ".join(word.letters for word in self.source_words)

    @property
    def agrees(self) -> bool:
        """Say whether the line has the source's words, whatever their vowels and the forms of their letters."""
        return spells(self.own, self.source_letters)


@lru_cache(4096)
def _bare_and_folded(token: str) -> tuple[tuple[str, str], ...]:
    """Return the words that a token holds, each without its signs and as folded letters. Numbers are no words."""
    return tuple((word, letters(word)) for word in bare_words(token).split() if letters(word))


def _source_words(text: str) -> list[tuple[str, str, str]]:
    """Return the printed form, the bare form and the folded letters of each word of a source's text."""
    words: list[tuple[str, str, str]] = []
    for token in text.split():
        parts = _bare_and_folded(token)
        if parts:
            words += [(token if len(parts) == 1 else bare, bare, folded) for bare, folded in parts]
        elif words and token in _CLOSING_SIGNS:
            printed, bare, folded = words[-1]
            words[-1] = (printed + token, bare, folded)
    return words


def _ink_wordings(differences: Sequence[Difference]) -> Iterator[str | None]:
    """Yield the ink's wording of each word of the parallel in turn, or None where the ink does not support it."""
    for difference in differences:
        edition_words = [bare for _, bare, _ in _source_words(difference.edition)]
        ink_words = difference.wording.split()
        if difference.verdict is Verdict.DIFFERS:
            yield from [None] * len(edition_words)
        else:
            yield from ink_words if len(ink_words) == len(edition_words) else edition_words


def passage_words(match: Match, differences: Sequence[Difference]) -> list[SourceWord]:
    """Return the words of a match in order, with the words of its context before and after them."""
    ink_wordings = _ink_wordings(differences)
    return [
        *(SourceWord(*word, is_context=True) for word in _source_words(match.before)),
        *(SourceWord(*word, ink_wording=next(ink_wordings, None)) for word in _source_words(match.text)),
        *(SourceWord(*word, is_context=True) for word in _source_words(match.after)),
    ]


_Step = tuple[list[int], list[int]]
"""A step of an alignment has the indices of some of the line's words, and of the source's words in their place."""


def _steps_within(own: Sequence[str], theirs: Sequence[str], inside: range) -> list[_Step]:
    """Align the line's words with the source's words at the indices `inside`. All are folded letters."""
    steps: list[_Step] = []
    own_done = 0
    their_done = inside.start
    # Only the words between those that both have need the slower alignment.
    for block in Indel.editops(own, theirs[inside.start : inside.stop]).as_matching_blocks():
        own_between = range(own_done, block.a)
        their_between = range(their_done, inside.start + block.b)
        if own_between or their_between:
            pairs = align_words([own[index] for index in own_between], [theirs[index] for index in their_between])
            steps += [(list(own_between[ours]), list(their_between[others])) for ours, others in pairs]
        steps += [([own_between.stop + shared], [their_between.stop + shared]) for shared in range(block.size)]
        own_done = own_between.stop + block.size
        their_done = their_between.stop + block.size
    return steps


def _resembles(word: str, other: str) -> bool:
    """Say whether a word may be the other word misread, or one part of it."""
    is_part = other.startswith(word) or other.endswith(word)
    return is_part or Levenshtein.normalized_similarity(word, other) >= _LEAST_SIMILAR


def _with_context(
    steps: Sequence[_Step], context: Sequence[int], own: Sequence[str], theirs: Sequence[str]
) -> list[_Step]:
    """Return the steps followed by the context's words, which are paired with any extra words that end the line."""
    kept = list(steps)
    extra: list[int] = []
    while kept and not kept[-1][1]:
        own_indices, _ = kept.pop()
        extra[:0] = own_indices
    waiting = list(context)
    for index in extra:
        waiting_words = [theirs[each] for each in waiting]
        if own[index] in waiting_words:
            skipped = waiting_words.index(own[index])
            kept += [([], [each]) for each in waiting[:skipped]]
            del waiting[:skipped]
        has_counterpart = bool(waiting) and _resembles(own[index], theirs[waiting[0]])
        kept.append(([index], [waiting.pop(0)] if has_counterpart else []))
    return kept + [([], [each]) for each in waiting]


def pair_words(text: str, words: Sequence[SourceWord]) -> list[WordPair]:
    """Return pairs that cover a line's words and a passage's, in order. The line's numbers and signs are left out."""
    spans = [span for span in word_spans(text) if _bare_and_folded(text[slice(*span)])]
    own = [" ".join(folded for _, folded in _bare_and_folded(text[start:end])) for start, end in spans]
    theirs = [word.letters for word in words]
    matched = [index for index, word in enumerate(words) if not word.is_context]
    if not matched:
        return []
    inside = range(matched[0], matched[-1] + 1)
    steps = _steps_within(own, theirs, inside)
    steps = _with_context(steps, range(inside.stop, len(words)), own, theirs)
    steps = _with_context(steps[::-1], range(inside.start)[::-1], own, theirs)[::-1]
    pairs = []
    end = 0
    for own_indices, their_indices in steps:
        start, end = (spans[own_indices[0]][0], spans[own_indices[-1]][1]) if own_indices else (end, end)
        pairs.append(WordPair((start, end), text[start:end], tuple(words[index] for index in their_indices)))
    return pairs


def counterpart_spans(pair: WordPair) -> list[Span]:
    """Return, for each of a pair's source words, the part of the line's words that stands for it.

    A part may begin or end inside a word, where the line joins words that the source divides.
    """
    start, end = pair.span
    if len(pair.source_words) == 1 or start == end:
        return [pair.span] * len(pair.source_words)
    # These are the offsets of the line's letters, and then the offset of their end.
    offsets = [start + index for index, char in enumerate(pair.own) if letters(char)] + [end]
    blocks = Levenshtein.opcodes(pair.source_letters.replace(" ", ""), letters(pair.own).replace(" ", ""))
    cuts = [start]
    letters_before = 0
    for word in pair.source_words[:-1]:
        letters_before += len(word.letters)
        block = next(block for block in blocks if block.src_start <= letters_before < block.src_end)
        own_letter = min(block.dest_start + letters_before - block.src_start, block.dest_end)
        cuts.append(offsets[own_letter])
    cuts.append(end)
    parts = [pair.own[first - start : last - start] for first, last in pairwise(cuts)]
    return [(first, first + len(part.rstrip())) for first, part in zip(cuts, parts, strict=False)]
