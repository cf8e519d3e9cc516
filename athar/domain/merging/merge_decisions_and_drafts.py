"""This module decides which decisions, remarks, drafts and imported texts the lines of a merged page hold.

One rule keeps all text. A copy's wording gives way only if the other copy has seen every decision behind it,
because that copy's lines then hold the wording still, or a person there has replaced it. Where neither copy has seen
the other's decisions, both wordings stay, and the line is in conflict.
"""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, replace

from athar.domain.carry_work_to_new_lines import CarriedWork, shares
from athar.domain.join_decision_logs import state, united
from athar.domain.lines import Action, Decision, LineRecord, Transcript
from athar.domain.merging.layout_merge import Group
from athar.domain.merging.page_copy_with_history import PageCopy
from athar.domain.reconcile_decision_log import claims, remark_key, with_claims, with_remarks, wordings
from recognizer.text import tidy

Claims = list[list[Decision]]
"""This list holds, for each of some lines, the decisions in force on it."""


@dataclass(frozen=True)
class MergedLine:
    """This is what a line holds once it has taken the place of lines of the other copy."""

    log: list[Decision]
    draft: str | None
    transcripts: list[Transcript]
    has_new_text: bool
    """This is true if the line now has a decision that was made on another outline."""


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


def _pieces(sources: Sequence[Sequence[Decision]], old: Sequence[LineRecord], new: Sequence[LineRecord]) -> Claims:
    """Return, for each new line, its pieces of the decisions that `sources` gives for each old line."""
    pieces: Claims = [[] for _ in new]
    is_wholly_decided = all(sources)
    # Each rival is carried over as one whole version of the text, so that no piece mixes two rivals.
    for version in range(max(map(len, sources), default=0)):
        parts = [
            replace(CarriedWork.of(record), decision=own[version % len(own)] if own else None)
            for record, own in zip(old, sources, strict=True)
        ]
        for found, share in zip(pieces, shares(parts, new), strict=True):
            if share.decision and (share.decision.text or is_wholly_decided):
                found.append(share.decision)
    return pieces


def _worded(decisions: Sequence[Decision]) -> list[Decision]:
    return [entry for entry in decisions if entry.text]


def _text_of(decisions: Claims) -> str:
    return " ".join(entry.text for own in decisions for entry in _worded(own))


def _winners_pieces(group: Group, own: list[Decision]) -> Claims:
    """Return the winner's words for each replaced line: as it decided them on that line, or else by dividing them."""
    earlier = [_worded(claims(state(group.winner.logs.get(record.line.id, ())))) for record in group.replaced]
    if _text_of(earlier) == _text_of([own]):
        return earlier
    return [_worded(piece) for piece in _pieces([own], group.kept, group.replaced)]


def _rivals_on_joined_line(group: Group) -> list[Decision]:
    """Return the decisions for the one line that stands for several of the loser's, where both copies have decided.

    The loser may have decided only some of its pieces. The others then take the winner's words, so that choosing
    either rival keeps the whole line.
    """
    (joined,) = group.kept
    own = list(claims(joined))
    other = [list(claims(record)) for record in group.replaced]
    if not any(other):
        return own
    own_pieces = _winners_pieces(group, own)
    completed = [decided or piece for decided, piece in zip(other, own_pieces, strict=True)]
    (carried,) = _pieces(completed, group.replaced, group.kept)
    is_only_inherited = all(entry.action is Action.INHERIT for entry in own)
    pairs = zip(own_pieces, completed, strict=True)
    agrees = all(wordings(piece).keys() <= wordings(whole).keys() for piece, whole in pairs)
    if is_only_inherited and agrees and any(own_pieces) and carried:
        # The winner joined pieces that it had decided to ones that it had not, and the carried text has them all.
        return carried
    return own + carried


def _wanted_claims(group: Group, loser_has_decided: bool) -> Claims:
    """Return the decisions that each kept line is to have."""
    if not loser_has_decided:
        return [list(claims(record)) for record in group.kept]
    is_joined = len(group.kept) == 1 and len(group.replaced) > 1
    # The loser's text is divided once for all lines. Two ways of dividing it could each leave a word to the other.
    carried = _pieces([claims(record) for record in group.replaced], group.replaced, group.kept)
    wanted = []
    for record, pieces in zip(group.kept, carried, strict=True):
        own = list(claims(record))
        if not group.winner.has_decided_since(record.line.id, group.loser):
            wanted.append(pieces)
        elif is_joined:
            wanted.append(_rivals_on_joined_line(group))
        elif own and len(group.kept) > 1:
            # An empty piece of a longer text says nothing against the words that the winner has there.
            wanted.append(own + _worded(pieces))
        else:
            wanted.append(own + pieces)
    return wanted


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


def _without_untyped_drafts(
    lines: Sequence[LineRecord], copy: PageCopy, pieces: Sequence[LineRecord]
) -> list[LineRecord]:
    """Return the lines without the draft that joining `pieces` gave them, which no person typed.

    That draft shows the decided pieces among the machine's reading of the others. It is out of date once the other
    copy has decided one of those.
    """
    texts = [replace(piece, log=tuple(copy.logs.get(piece.line.id, ()))).text for piece in pieces]
    joined_text = tidy(" ".join(texts))
    is_joined = len(lines) == 1 and len(pieces) > 1
    return [replace(line, draft=None) if is_joined and line.draft == joined_text else line for line in lines]


def _draft(merged: LineRecord, share: CarriedWork, is_typed: bool, has_new_text: bool) -> str | None:
    """Return the line's draft. `share` is what it takes over, and `is_typed` says that this holds a draft."""
    if is_typed:
        return merged.as_draft(share.text)
    if merged.draft is not None or not has_new_text:
        return merged.draft
    # Where only some of the joined pieces were decided, the draft shows their text among the others' reading.
    is_from_share = merged.decision and share.decision and merged.decision.text == share.decision.text
    return share.draft if is_from_share else None


def merged_lines(group: Group, ours: PageCopy) -> Iterator[MergedLine]:
    """Yield each line that stays, with what it takes over. Each log starts with the entries that `ours` has."""
    winner, loser = group.winner, group.loser
    theirs = loser if ours is winner else winner
    loser_has_decided = any(loser.has_decided_since(record.line.id, winner) for record in group.replaced)
    if loser_has_decided:
        group = replace(group, kept=_without_untyped_drafts(group.kept, winner, group.replaced))
    if any(winner.has_decided_since(record.line.id, loser) for record in group.kept):
        group = replace(group, replaced=_without_untyped_drafts(group.replaced, loser, group.kept))
    removed = _removed_remarks(winner, loser) | _removed_remarks(loser, winner)
    present = {remark_key(entry) for record in group.kept for entry in record.remarks}
    has_transcripts = not _imported_words(group.replaced) <= _imported_words(group.kept)
    has_draft = any(record.draft is not None for record in group.replaced)
    taken = shares([CarriedWork.of(record) for record in group.replaced], group.kept)
    wanted_claims = _wanted_claims(group, loser_has_decided)
    for record, line, share, wanted in zip(group.kept, group.lines, taken, wanted_claims, strict=True):
        remarks = [*record.remarks, *(entry for entry in share.remarks if remark_key(entry) not in present)]
        log = united(ours.logs.get(line.id, ()), theirs.logs.get(line.id, ()))
        log = with_remarks(line.id, log, [entry for entry in remarks if remark_key(entry) not in removed])
        # A decision is entered even if the line says the same already, so that a later merge knows of it.
        enter = with_claims if loser_has_decided and wanted else _settled
        log = enter(line.id, log, wanted)
        has_new_text = bool(wordings(wanted).keys() - wordings(claims(record)).keys())
        merged = replace(record, log=tuple(log))
        draft = _draft(merged, share, has_draft, has_new_text)
        transcripts = [*record.transcripts, *(share.transcripts if has_transcripts else ())]
        yield MergedLine(log, draft, transcripts, has_new_text)
