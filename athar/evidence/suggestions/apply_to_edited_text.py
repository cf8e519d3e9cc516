"""This module applies choices and proposals to a text that the scholar may already have edited."""

from collections.abc import Sequence
from dataclasses import replace

from athar.domain import Advice, Entry, Proposal
from athar.domain.word_correspondence import Span, attach
from recognizer.language.letter_folding import InkSpelling, letters
from recognizer.text import tidy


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
    """Return the text with every proposed change, except to words that the scholar has changed."""
    return with_changes(text, [change for entry in advice.entries for change in entry.changes])


def _vocalised_like(wording: str, model: str) -> str:
    """Return the wording with the vowels and punctuation of `model`."""
    return InkSpelling(wording, {}).with_signs_of(InkSpelling(model, {}))


def fitted(choice: Proposal, entry: Entry, standing: str) -> Proposal:
    """Return the choice with the vowels and punctuation that the scholar typed on the word, which is now `standing`."""
    offered = {entry.text, entry.proposed.text, *(each.text for each in (*entry.choices, *entry.proposed.choices))}
    has_offered_letters = letters(standing) in map(letters, offered)
    if standing in offered or not has_offered_letters or not choice.text:
        return choice
    return replace(choice, text=_vocalised_like(choice.text, standing))
