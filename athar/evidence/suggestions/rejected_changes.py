"""This module keeps a change that the scholar has rejected out of the line's later proposals."""

from collections.abc import Sequence
from dataclasses import replace

from athar.domain import Advice, Entry, Proposal, ProposedWord, Source
from athar.evidence.suggestions.proposal_confidence import DOUBTFUL_BELOW


def _is_rejected(old: str, new: str, rejected: Sequence[Proposal]) -> bool:
    """Say whether a change from `old` to `new` may be part of one of the rejected wordings."""
    added = set(new.split()) - set(old.split())
    if added:
        return any(added.intersection(proposal.text.split()) for proposal in rejected)
    return any(proposal.lemma is None or proposal.text == new for proposal in rejected)


def _without_rejected(entry: Entry, rejected: Sequence[Proposal]) -> Entry:
    text = " ".join(old if _is_rejected(old, new, rejected) else new for old, new in entry.changes)
    if text == entry.proposed.text:
        return entry
    if text == entry.text:
        doubtful = entry.confidence < DOUBTFUL_BELOW
        return replace(entry, proposed=ProposedWord(text, Source.VISUAL, entry.confidence, doubtful, entry.choices))
    choices = tuple(choice for choice in entry.proposed.choices if choice.text != text)
    return replace(entry, proposed=replace(entry.proposed, text=text, doubtful=True, choices=choices))


def without_rejected_changes(advice: Advice, rejected: Sequence[Proposal]) -> Advice:
    """Return the advice with the visual reading back wherever the scholar has rejected the proposed change."""
    changes = [proposal for proposal in rejected if proposal.source is Source.LANGUAGE or proposal.lemma]
    if not changes:
        return advice
    return replace(advice, entries=tuple(_without_rejected(entry, changes) for entry in advice.entries))
