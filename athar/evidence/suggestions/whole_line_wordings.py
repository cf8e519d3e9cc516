"""This module lists the wordings of a whole line that the scholar is offered."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto

from athar.domain import LineRecord, Match, Proposal, Source
from athar.evidence.parallels.check_parallel_against_ink import bare_words
from athar.evidence.parallels.variant_proposals import from_parallel
from athar.evidence.suggestions.apply_to_edited_text import with_suggestion
from recognizer.reading import Reading
from recognizer.text import tidy


class Channel(Enum):
    """A channel says where a wording of a whole line comes from."""

    RIVAL = auto()
    """It is one of the decisions that conflict after a merge."""
    VISUAL = auto()
    SUGGESTION = auto()
    """It is the text with those changes of the proposal that it does not have yet."""
    PARALLEL = auto()
    SECOND = auto()
    """The project's second model read it."""
    IMPORTED = auto()
    ALTERNATIVE = auto()
    """It is another of the recognizer's likeliest readings."""


@dataclass(frozen=True)
class LineWording:
    """A line wording is one text that is offered for a whole line, with what is known of its origin."""

    channel: Channel
    proposal: Proposal
    share: float | None = None
    """This is the visual reading's confidence, or an alternative's share of all the alternatives' probability."""
    author: str | None = None
    by_machine: bool = True
    match: Match | None = None


def suggestion(record: LineRecord, text: str) -> LineWording | None:
    """Return `text` with the suggested changes, or None if none of them still applies to it."""
    suggested = with_suggestion(record.advice, text)
    if suggested == tidy(text):
        return None
    proposal = Proposal(Source.LANGUAGE, suggested, record.advice.model, record.advice.citation)
    return LineWording(Channel.SUGGESTION, proposal)


def _alternatives(reading: Reading) -> Iterator[LineWording]:
    total = sum(option.probability for option in reading.alternatives) or 1
    for option in reading.alternatives:
        if option.text != reading.visual:
            proposal = Proposal(Source.VISUAL, option.text, reading.model)
            yield LineWording(Channel.ALTERNATIVE, proposal, option.probability / total)


def _all_wordings(record: LineRecord, text: str) -> Iterator[LineWording]:
    reading = record.reading
    for rival in record.rivals:
        proposal = Proposal(Source.IMPORTED, rival.text, rival.reviewer)
        yield LineWording(Channel.RIVAL, proposal, author=rival.reviewer, by_machine=False)
    suggested = suggestion(record, text)
    if suggested:
        yield suggested
    if reading:
        yield LineWording(Channel.VISUAL, Proposal(Source.VISUAL, reading.visual, reading.model), reading.confidence)
    for match in record.advice.parallel.matches:
        yield LineWording(Channel.PARALLEL, from_parallel(match, bare_words(match.text)), match=match)
    if record.second_reading and record.second_reading.text:
        yield LineWording(Channel.SECOND, record.second_reading)
    for transcript in reversed(record.transcripts):
        if transcript.text:
            proposal = Proposal(Source.IMPORTED, transcript.text, transcript.origin)
            yield LineWording(Channel.IMPORTED, proposal, author=transcript.reviewer, by_machine=transcript.by_machine)
    if reading:
        yield from _alternatives(reading)


def offers(record: LineRecord, text: str) -> list[LineWording]:
    """Return the wordings to offer for a line whose editor holds `text`, in the order in which they are shown.

    Rejected wordings are left out, except that the visual reading and conflicting decisions always stay in view.
    """
    rejected = {proposal.text for proposal in record.rejected}
    return [
        wording
        for wording in _all_wordings(record, text)
        if wording.channel in (Channel.RIVAL, Channel.VISUAL) or wording.proposal.text not in rejected
    ]
