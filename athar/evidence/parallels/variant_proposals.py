"""This module turns a parallel's words into proposals that the scholar can accept, or note for the apparatus."""

from collections.abc import Sequence

from athar.domain import Difference, Match, Proposal, Source
from athar.domain.word_correspondence import Span, attach
from athar.evidence.parallels.check_parallel_against_ink import bare_words
from recognizer.text import tidy


def from_parallel(match: Match, text: str) -> Proposal:
    """Return a proposal of this text that cites the matching passage."""
    return Proposal(Source.PARALLEL, text, str(match.citation), match.citation)


def difference_spans(differences: Sequence[Difference], text: str) -> list[Span]:
    """Return where each difference lies in the line's text. Words that the manuscript lacks have an empty span."""
    spans = iter(attach([difference.visual for difference in differences if difference.visual], text))
    found = []
    end = 0
    for difference in differences:
        start, end = next(spans) if difference.visual else (end, end)
        found.append((start, end))
    return found


def variant(match: Match, difference: Difference, text: str, span: Span) -> Proposal:
    """Return the parallel's words as a variant of the words that `span` covers in the line's text."""
    start, end = span
    lemma = (tidy(text[:start]), tidy(text[start:end]), tidy(text[end:]))
    return Proposal(Source.PARALLEL, bare_words(difference.edition), str(match.citation), match.citation, lemma)
