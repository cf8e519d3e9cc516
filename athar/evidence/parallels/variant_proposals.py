"""A parallel's differences as things that the scholar can take, or note for the apparatus."""

from collections.abc import Sequence

from athar.domain import Difference, Match, Proposal, Source
from athar.domain.text_spans import Span, attach
from athar.evidence.parallels.ink_test import bare_words
from recognizer.text import tidy


def from_parallel(match: Match, text: str) -> Proposal:
    return Proposal(Source.PARALLEL, text, str(match.citation), match.citation)


def difference_spans(differences: Sequence[Difference], text: str) -> list[Span]:
    """Where each difference stands in the line's text. Words that the manuscript lacks have an empty span."""
    spans = iter(attach([difference.visual for difference in differences if difference.visual], text))
    found, end = [], 0
    for difference in differences:
        found.append(next(spans) if difference.visual else (end, end))
        end = found[-1][1]
    return found


def variant(match: Match, difference: Difference, text: str, span: Span) -> Proposal:
    start, end = span
    lemma = (tidy(text[:start]), tidy(text[start:end]), tidy(text[end:]))
    return Proposal(Source.PARALLEL, bare_words(difference.edition), str(match.citation), match.citation, lemma)
