"""Taking evidence into a text that the scholar may already have edited."""

from collections.abc import Sequence
from dataclasses import replace

from athar.domain import Advice, Difference, Entry, Proposal, Verdict
from athar.domain.text_spans import Span, attach
from recognizer.language.letters import InkSpelling, letters
from recognizer.text import tidy

DOUBTFUL_BELOW = 0.75


def entry_spans(advice: Advice, text: str) -> list[Span]:
    return attach([entry.text for entry in advice.entries], text)


def replaced(text: str, span: Span, wording: str) -> tuple[str, int]:
    """The text with a stretch replaced, and where the new wording ends in it."""
    start = tidy(f"{text[: span[0]]} {wording}")
    return tidy(f"{start} {text[span[1] :]}"), len(start)


def with_changes(text: str, changes: Sequence[tuple[str, str]]) -> str:
    """`text` with each stretch of a reading given its new wording, except those that the scholar has changed."""
    spans = attach([old for old, _ in changes], text)
    for (old, new), (start, end) in reversed(list(zip(changes, spans, strict=True))):
        if tidy(text[start:end]) == old:
            text = text[:start] + new + text[end:]
    return tidy(text)


def with_suggestion(advice: Advice, text: str) -> str:
    return with_changes(text, [change for entry in advice.entries for change in entry.changes])


def _untouched(entry: Entry, standing: str) -> bool:
    taken = standing == entry.suggested or any(standing == choice.text for choice in entry.choices)
    return not taken and not set(entry.text.split()).isdisjoint(standing.split())


def doubtful(advice: Advice, spans: Sequence[Span], text: str) -> list[int]:
    """The entries that are worth a look and that the scholar has not dealt with."""
    return [
        index
        for index, (entry, (start, end)) in enumerate(zip(advice.entries, spans, strict=True))
        if (entry.confidence < DOUBTFUL_BELOW or entry.suggested is not None) and _untouched(entry, text[start:end])
    ]


def with_parallel(differences: Sequence[Difference], text: str, *, as_edited: bool = False) -> str:
    """`text` with the words that the ink supports. With `as_edited`, in the source's vowels and punctuation too."""
    read = [difference for difference in differences if difference.visual]
    wordings = [d.visual if d.verdict is Verdict.DIFFERS else d.wording for d in read]
    text = with_changes(text, [(d.visual, wording) for d, wording in zip(read, wordings, strict=True)])
    if not as_edited:
        return text
    vocalised = [
        (
            wording,
            wording
            if d.verdict is Verdict.DIFFERS
            else InkSpelling(wording, {}).trimmed_like(InkSpelling(d.edition, {})),
        )
        for d, wording in zip(read, wordings, strict=True)
        if wording
    ]
    return with_changes(text, vocalised)


def fitted(choice: Proposal, entry: Entry, standing: str) -> Proposal:
    """A choice with the vowels and punctuation that the scholar has typed on the word."""
    offered = {entry.text, entry.suggested, *(each.text for each in entry.choices)}
    if standing in offered or letters(standing) not in {letters(text or "") for text in offered} or not choice.text:
        return choice
    return replace(choice, text=InkSpelling(choice.text, {}).trimmed_like(InkSpelling(standing, {})))
