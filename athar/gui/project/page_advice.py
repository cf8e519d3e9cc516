"""This module keeps the advice for the lines of the page under review, so that text on show never changes by itself."""

from dataclasses import replace

from athar.domain import Advice, LineRecord, PageRecord, Proposal, Status
from athar.workflows.counsel import Counsel
from athar.workflows.local_files import preferences

OPENING_TEXT = "opening text"
"""This preference is "visual" if unreviewed lines are to open with the visual reading, and not with the proposal."""


def _evidence(record: LineRecord) -> tuple[object, ...]:
    """Return those parts of a line from which its advice is worked out.

    A word that was rejected on its own is left out, so that the same key can bring it back.
    """
    rejected_lines = [proposal for proposal in record.rejected if proposal.lemma is None]
    return record.reading, record.transcripts, rejected_lines


class PageAdvice:
    """This object works out a line's advice once, and gives the same again for as long as its evidence is the same."""

    def __init__(self, counsel: Counsel) -> None:
        self.counsel = counsel
        self.opens_with_proposal = preferences.recall(OPENING_TEXT) != "visual"
        self._known: dict[str, tuple[tuple[object, ...], Advice]] = {}
        self._left_out: dict[str, list[Proposal]] = {}
        """This holds, by the line's id, what had been rejected when its advice was worked out."""

    def has(self, record: LineRecord) -> bool:
        """Say whether the line's advice is known. It is not once a rejection that it took in has been undone."""
        known = self._known.get(record.line.id)
        if any(proposal not in record.rejected for proposal in self._left_out.get(record.line.id, ())):
            return False
        return known is not None and known[0] == _evidence(record)

    def has_text(self, record: LineRecord) -> bool:
        """Say whether the line can be shown as it is. An unreviewed line that was read needs its advice first."""
        return record.reading is None or record.status is not Status.UNREVIEWED or self.has(record)

    def attached(self, record: LineRecord) -> LineRecord:
        """Return the record with its advice and its opening text if those are known, and otherwise with neither."""
        if not self.has(record):
            return replace(record, advice=Advice(), proposed_text=None)
        _, advice = self._known[record.line.id]
        advised = replace(record, advice=advice)
        return advised.with_proposed_text() if self.opens_with_proposal and not record.rivals else advised

    def work_out(self, page: PageRecord, index: int) -> None:
        """Work out a line's advice from the latest decisions. A line whose advice fails has none."""
        record = page.lines[index]
        self._known[record.line.id] = (_evidence(record), Advice())
        self._left_out[record.line.id] = record.rejected
        self.counsel.learn()
        self._known[record.line.id] = (_evidence(record), self.counsel.advised(page, index).advice)

    def work_out_ahead(self, page: PageRecord) -> None:
        """Work out the advice of a page's first line before the page is opened. If that fails, nothing is kept."""
        first = page.lines[0]
        self._known[first.line.id] = (_evidence(first), self.counsel.advised(page, 0).advice)
        self._left_out[first.line.id] = first.rejected

    def renew_choices(self, page: PageRecord, index: int) -> None:
        """Bring a line's advice up to the latest decisions, unless that would change its text, which may be on show."""
        record = page.lines[index]
        self.counsel.learn()
        advice = self.counsel.advised(page, index).advice
        if advice.text == record.advice.text:
            self._known[record.line.id] = (_evidence(record), advice)

    def keep_only(self, lines: tuple[LineRecord, ...]) -> None:
        """Forget the advice of every line but these."""
        wanted = {record.line.id for record in lines}
        self._known = {line_id: known for line_id, known in self._known.items() if line_id in wanted}
        self._left_out = {line_id: left_out for line_id, left_out in self._left_out.items() if line_id in wanted}
