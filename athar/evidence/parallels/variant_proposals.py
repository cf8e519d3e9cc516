"""This module turns a parallel's words into proposals that the scholar can accept, or note for the apparatus."""

import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from rapidfuzz.distance import Levenshtein

from athar.domain import Match, Proposal, Source
from athar.domain.word_correspondence import Span
from athar.evidence.parallels.parallel_words import SourceWord, WordPair
from recognizer.language.letter_folding import InkSpelling, letter_of, letters
from recognizer.text import tidy

# Words that are less alike than this are not two spellings of one word.
_LEAST_SIMILAR = 0.5


def from_parallel(match: Match, text: str) -> Proposal:
    """Return a proposal of this text that cites the matching passage."""
    return Proposal(Source.PARALLEL, text, str(match.citation), match.citation)


def in_place_of(match: Match, words: str, text: str, span: Span) -> Proposal:
    """Return a proposal of the parallel's `words` for those that `span` covers in the line's text."""
    start, end = span
    lemma = (tidy(text[:start]), tidy(text[start:end]), tidy(text[end:]))
    return replace(from_parallel(match, words), lemma=lemma)


def in_manuscripts_manner(word: SourceWord, replaced: str) -> str:
    """Return a source's word without its editor's signs, and with the signs and letter forms of what it replaces."""
    written = [unicodedata.normalize("NFD", char)[0] for char in word.ink_wording or word.bare]
    # A letter that the word has in two forms, such as ه and ة, is written in its plain form.
    forms = {char: letter_of(char) for char in written}
    form_counts = Counter(forms.values())
    sole_forms = {letter: char for char, letter in forms.items() if form_counts[letter] == 1}
    return InkSpelling(replaced, sole_forms).respell(word.letters)


def _may_be_neighbours(pair: WordPair, *, at_start: bool) -> bool:
    """Say whether a difference at one end of a line would vanish if the line broke the source at another place."""
    own = letters(pair.own).replace(" ", "")
    theirs = pair.source_letters.replace(" ", "")
    if not theirs:
        return False
    if len(pair.source_words) > max(len(pair.own.split()), 1):
        return True
    return theirs.endswith(own) if at_start else theirs.startswith(own)


def pairs_of_neighbours(match: Match, pairs: Sequence[WordPair]) -> set[int]:
    """Return the indices of the pairs in which the source's words may belong to the line before or after.

    These are the context, and what the line seems to lack at an end that no neighbouring line has confirmed.
    """
    found = {index for index, pair in enumerate(pairs) if pair.is_context}
    inside = [index for index in range(len(pairs)) if index not in found]
    ends = ((True, match.meets_line_before, inside), (False, match.meets_line_after, inside[::-1]))
    for at_start, is_confirmed, inwards in ends:
        for index in [] if is_confirmed else inwards:
            if _may_be_neighbours(pairs[index], at_start=at_start):
                found.add(index)
            if pairs[index].own:
                break
    return found


def is_other_wording(pair: WordPair) -> bool:
    """Say whether the pair's sides are different words or one has none, rather than two spellings of the same."""
    return Levenshtein.normalized_similarity(letters(pair.own), pair.source_letters) < _LEAST_SIMILAR


def variant(match: Match, pairs: Sequence[WordPair], text: str) -> Proposal:
    """Return the source's words in consecutive pairs as one variant of the line's words in those pairs."""
    spans = [pair.span for pair in pairs if pair.own] or [pairs[0].span]
    words = " ".join(word.bare for pair in pairs for word in pair.source_words)
    return in_place_of(match, words, text, (spans[0][0], spans[-1][1]))
