"""What the lines of a merged page hold: their decisions, remarks, drafts and imported texts.

One rule keeps all text. A copy's wording gives way only if the other copy has seen every decision behind it,
because that copy's lines then hold the wording still, or a person there has replaced it. Where neither copy has seen
the other's decisions, both wordings stay, and the line is in conflict.
"""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, replace

from athar.domain.heritage import Heritage, shares
from athar.domain.joining import state, united
from athar.domain.layout_merge import Group
from athar.domain.lines import Action, Decision, LineRecord, Transcript
from athar.domain.log_rewriting import claims, remark_key, with_claims, with_remarks, wordings
from athar.domain.page_copy import PageCopy


@dataclass(frozen=True)
class MergedLine:
    """A line that has taken the place of lines of the other copy."""

    line_id: str
    log: list[Decision]
    draft: str | None
    """Its share of the text that was typed on the replaced lines, or that only some of them had decided."""
    transcripts: list[Transcript]
    has_new_text: bool
    """It now has a decision that was made on another outline."""


def _settled(line_id: str, log: list[Decision], wanted: Sequence[Decision]) -> list[Decision]:
    if wordings(claims(state(log))).keys() == wordings(wanted).keys():
        return log
    return with_claims(line_id, log, wanted)


def _has_undone_decision(log: Sequence[Decision], other: Sequence[Decision]) -> bool:
    seen = {entry.id for entry in other}
    decided = {entry.id for entry in log if entry.settles}
    return any(entry.undoes in decided and entry.id not in seen for entry in log)


def merged_log(line_id: str, one: Sequence[Decision], other: Sequence[Decision]) -> list[Decision]:
    """Return one log from two copies' logs of the same line. It starts with the entries of `one`."""
    log = united(one, other)
    if len(log) in (len(one), len(other)):
        return log
    wanted = list(claims(state(log)))
    for own, others in ((one, other), (other, one)):
        # Undoing a decision brings the one before back, and the other copy's later decisions did not know of that.
        if _has_undone_decision(own, others):
            wanted += claims(state(own))
    return _settled(line_id, log, wanted)


def _carried_claims(group: Group) -> list[list[Decision]]:
    """Return, for each line that stays, its pieces of the decisions on the replaced lines."""
    pieces: list[list[Decision]] = [[] for _ in group.kept]
    is_wholly_decided = all(map(claims, group.replaced))
    # Each rival is carried over as one whole version of the text, so that no piece mixes two rivals.
    for version in range(max(len(claims(record)) for record in group.replaced)):
        parts = []
        for record in group.replaced:
            own = claims(record)
            parts.append(replace(Heritage.of(record), decision=own[version % len(own)] if own else None))
        for found, share in zip(pieces, shares(parts, group.kept), strict=True):
            if share.decision and (share.decision.text or is_wholly_decided):
                found.append(share.decision)
    return pieces


def _removed_remarks(copy: PageCopy, other: PageCopy) -> set[Hashable]:
    """Return the keys of the remarks that were removed from this copy's page, unknown to the other copy."""
    entries = {entry.id: entry for log in copy.logs.values() for entry in log}
    removed = set()
    for entry in copy.unseen_entries(copy.logs, other):
        if entry.undoes:
            removed.add(remark_key(entries[entry.undoes]))
        elif entry.mark and entry.action is Action.UNMARK:
            # A noted variant is removed by the id of its entry, and a mark by an id of its own.
            removed.add(remark_key(entries.get(entry.mark.id, entry)))
    return removed - {remark_key(entry) for record in copy.lines for entry in record.remarks}


def _imported_words(lines: Sequence[LineRecord]) -> set[str]:
    return {word for record in lines for transcript in record.transcripts for word in transcript.text.split()}


def merged_lines(group: Group, ours: PageCopy) -> Iterator[MergedLine]:
    """Yield each line that stays, with what it takes over. Each log starts with the entries that `ours` has."""
    winner, loser = group.winner, group.loser
    theirs = loser if ours is winner else winner
    loser_has_decided = any(loser.has_decided_since(record.line.id, winner) for record in group.replaced)
    removed = _removed_remarks(winner, loser) | _removed_remarks(loser, winner)
    present = {remark_key(entry) for record in group.kept for entry in record.remarks}
    has_transcripts = not _imported_words(group.replaced) <= _imported_words(group.kept)
    has_draft = any(record.draft is not None for record in group.replaced)
    taken = shares([Heritage.of(record) for record in group.replaced], group.kept)
    for record, share, carried in zip(group.kept, taken, _carried_claims(group), strict=True):
        line_id = record.line.id
        is_in_winner = any(record is line for line in winner.lines)
        own = list(claims(record))
        if is_in_winner and not loser_has_decided:
            wanted = own
        elif is_in_winner and winner.has_decided_since(line_id, loser):
            wanted = own + carried
        else:
            wanted = carried
        remarks = [*record.remarks, *(entry for entry in share.remarks if remark_key(entry) not in present)]
        log = united(ours.logs.get(line_id, ()), theirs.logs.get(line_id, ()))
        log = with_remarks(line_id, log, [entry for entry in remarks if remark_key(entry) not in removed])
        # A decision is entered even if the line says the same already, so that a later merge knows of it.
        enter = with_claims if loser_has_decided and carried else _settled
        log = enter(line_id, log, wanted)
        has_new_text = bool(wordings(wanted).keys() - wordings(own).keys())
        has_typed_text = has_draft or (has_new_text and share.draft is not None)
        draft = replace(record, log=tuple(log)).as_draft(share.text) if has_typed_text else None
        yield MergedLine(line_id, log, draft, list(share.transcripts) if has_transcripts else [], has_new_text)
