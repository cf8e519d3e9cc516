"""The whole-line wordings that the scholar is offered, in the order shown."""

from dataclasses import dataclass
from enum import Enum, auto

from athar.domain import LineRecord, Match, Proposal, Source
from athar.evidence.parallels.ink_test import bare_words
from athar.evidence.parallels.variant_proposals import from_parallel
from athar.evidence.suggestions.apply_to_text import with_suggestion
from recognizer.text import tidy


class Channel(Enum):
    RIVAL = auto()
    VISUAL = auto()
    SUGGESTION = auto()
    PARALLEL = auto()
    SECOND = auto()
    IMPORTED = auto()
    ALTERNATIVE = auto()


@dataclass(frozen=True)
class LineWording:
    channel: Channel
    proposal: Proposal
    share: float | None = None
    """The visual reading's confidence, or an alternative's part of the list's probability."""
    author: str | None = None
    by_machine: bool = True
    match: Match | None = None


def suggestion(record: LineRecord, text: str) -> LineWording | None:
    """The text as it now stands with the suggested changes, if any of them still applies."""
    suggested = with_suggestion(record.standing_advice, text)
    if suggested == tidy(text):
        return None
    proposal = Proposal(Source.LANGUAGE, suggested, record.advice.model, record.advice.citation)
    return LineWording(Channel.SUGGESTION, proposal)


def offers(record: LineRecord, text: str) -> list[LineWording]:
    """What has been rejected is left out, except the visual reading, which always stays in view."""
    found = [
        LineWording(Channel.IMPORTED, Proposal(Source.IMPORTED, t.text, t.origin), None, t.reviewer, t.by_machine)
        for t in reversed(record.transcripts)
        if t.text
    ]
    if record.second_reading and record.second_reading.text:
        found.insert(0, LineWording(Channel.SECOND, record.second_reading))
    found[:0] = [
        LineWording(Channel.PARALLEL, from_parallel(match, bare_words(match.text)), match=match)
        for match in record.advice.parallel.matches
    ]
    if suggested := suggestion(record, text):
        found.insert(0, suggested)
    if reading := record.reading:
        visual = Proposal(Source.VISUAL, reading.visual, reading.model)
        found.insert(bool(suggested), LineWording(Channel.VISUAL, visual, reading.confidence))
        total = sum(option.probability for option in reading.alternatives) or 1
        found += [
            LineWording(
                Channel.ALTERNATIVE, Proposal(Source.VISUAL, option.text, reading.model), option.probability / total
            )
            for option in reading.alternatives
            if option.text != reading.visual
        ]
    rejected = {proposal.text for proposal in record.rejected}
    rivals = [
        LineWording(Channel.RIVAL, Proposal(Source.IMPORTED, r.text, r.reviewer), None, r.reviewer, False)
        for r in record.rivals
    ]
    return rivals + [offer for offer in found if offer.channel is Channel.VISUAL or offer.proposal.text not in rejected]
