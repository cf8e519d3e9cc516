"""This module applies choices, suggestions and parallels to a text that the scholar may already have edited."""

from collections.abc import Sequence
from dataclasses import replace

from athar.domain import Advice, Difference, Entry, Proposal, Verdict
from athar.domain.word_correspondence import Span, attach
from recognizer.language.letter_folding import InkSpelling, letters
from recognizer.text import tidy

DOUBTFUL_BELOW = 0.75
"""A word whose confidence is below this is shown as doubtful."""


def entry_spans(advice: Advice, text: str) -> list[Span]:
    """Return the stretch of the text that now stands for each entry of the advice."""
    return attach([entry.text for entry in advice.entries], text)


def replaced(text: str, span: Span, wording: str) -> tuple[str, int]:
    """Return the text with a stretch replaced, and the offset at which the new wording ends in it."""
    start, end = span
    up_to_wording = tidy(f"{text[:start]} {wording}")
    return tidy(f"{up_to_wording} {text[end:]}"), len(up_to_wording)


def with_changes(text: str, changes: Sequence[tuple[str, str]]) -> str:
    """Return the text with each old wording replaced by its new one, except where the scholar has changed the old."""
    spans = attach([old for old, _ in changes], text)
    for (old, new), (start, end) in reversed(list(zip(changes, spans, strict=True))):
        if tidy(text[start:end]) == old:
            text = text[:start] + new + text[end:]
    return tidy(text)


def with_suggestion(advice: Advice, text: str) -> str:
    """Return the text with every suggested change, except to words that the scholar has changed."""
    return with_changes(text, [change for entry in advice.entries for change in entry.changes])


def _is_untouched(entry: Entry, standing: str) -> bool:
    """Say whether the text still has a word of the entry as it was read, and none of its choices was taken."""
    is_taken = standing == entry.suggested or any(standing == choice.text for choice in entry.choices)
    return not is_taken and not set(entry.text.split()).isdisjoint(standing.split())


def doubtful(advice: Advice, spans: Sequence[Span], text: str) -> list[int]:
    """Return the indices of the entries that are worth a look and that the scholar has not dealt with."""
    found = []
    for index, (entry, (start, end)) in enumerate(zip(advice.entries, spans, strict=True)):
        is_worth_a_look = entry.confidence < DOUBTFUL_BELOW or entry.suggested is not None
        if is_worth_a_look and _is_untouched(entry, text[start:end]):
            found.append(index)
    return found


def _vocalised_like(wording: str, model: str) -> str:
    """Return the wording with the vowels and punctuation of `model`."""
    return InkSpelling(wording, {}).with_signs_of(InkSpelling(model, {}))


def with_parallel(differences: Sequence[Difference], text: str, *, as_edited: bool = False) -> str:
    """Return the text with those words of the parallel that the ink supports.

    With `as_edited`, the words get the source's vowels and punctuation too.
    """
    to_supported = []
    to_vocalised = []
    for difference in differences:
        if not difference.visual:
            continue
        if difference.verdict is Verdict.DIFFERS:
            to_supported.append((difference.visual, difference.visual))
            to_vocalised.append((difference.visual, difference.visual))
            continue
        to_supported.append((difference.visual, difference.wording))
        if as_edited and difference.wording:
            to_vocalised.append((difference.wording, _vocalised_like(difference.wording, difference.edition)))
    text = with_changes(text, to_supported)
    return with_changes(text, to_vocalised) if as_edited else text


def fitted(choice: Proposal, entry: Entry, standing: str) -> Proposal:
    """Return the choice with the vowels and punctuation that the scholar typed on the word, which is now `standing`."""
    offered = {entry.text, entry.suggested, *(each.text for each in entry.choices)}
    has_offered_letters = letters(standing) in {letters(text or "") for text in offered}
    if standing in offered or not has_offered_letters or not choice.text:
        return choice
    return replace(choice, text=_vocalised_like(choice.text, standing))
