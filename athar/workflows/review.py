"""A scholar's decisions. Each is on disk when its method returns."""

from collections.abc import Callable
from dataclasses import replace

from athar.domain import Action, Decision, LineRecord, Page, Proposal, Status, storable
from athar.domain.typing_on_replaced_lines import Replacement
from athar.errors import InputError, ProjectError, StaleDecisionError
from athar.store import changes, line_ancestry, records
from athar.store.database import Connection
from athar.workflows.lines.replace_lines import revive, undo_layout
from athar.workflows.local_files import preferences
from athar.workflows.project import Project
from recognizer.messages import Message
from recognizer.text import tidy


def signature(reviewer: str) -> str:
    if name := storable(reviewer, "The reviewer's name"):
        return name
    raise InputError(Message("The reviewer's name is empty."))


def _verdicts(record: LineRecord) -> set[tuple[Status, str]]:
    return {(entry.status, entry.text) for entry in (record.decision, *record.rivals) if entry}


class Review:
    """Methods take a line as the caller last saw it, and give it back as it now is.

    If the line's log has grown in between, they raise `StaleDecisionError` and change nothing.
    """

    def __init__(self, project: Project, reviewer: str | None = None) -> None:
        self.project = project
        self.reviewer = signature(preferences.reviewer() if reviewer is None else reviewer)
        self._own_decisions: set[str] = set()

    def latest(self, seen: LineRecord) -> LineRecord:
        """Return the line as it now is or, if it has a new outline, the line that took its place."""
        with self.project.database.reading() as connection:
            return records.line_record(connection, line_ancestry.heir(connection, seen.line.id))

    def replacement(self, seen: LineRecord) -> Replacement:
        """Say which lines now stand for this one."""
        with self.project.database.reading() as connection:
            return line_ancestry.replacement(connection, seen)

    def latest_unless_decided_elsewhere(self, seen: LineRecord) -> LineRecord:
        """Return the line as it now is, for a decision that was made on `seen` and is written later.

        Marks, and decisions made through this object, may have come in between. Any other decision makes it stale.
        If one line took its place, without a split or a join, the decision is for that line.
        """
        if self.project.page_of(seen.line.id) is None and self.replacement(seen).is_one_for_one:
            found = self.latest(seen)
            is_own = found.decision is not None and found.decision.id in self._own_decisions
            is_stale = not is_own and _verdicts(found) != _verdicts(seen)
        else:
            found = self.project.line(seen.line.id)
            known = self._own_decisions | {entry.id for entry in seen.log}
            is_stale = any(entry.settles or entry.undoes for entry in found.log if entry.id not in known)
        if is_stale:
            raise StaleDecisionError(
                Message(
                    "This line was decided in another window or in a colleague's copy; look at it again, then decide."
                )
            )
        return found

    def remark(self, seen: LineRecord, action: Action, proposal: Proposal | None = None) -> Decision:
        """An entry that leaves the line's status and text as they are."""
        text = seen.decision.text if seen.decision else ""
        return Decision(action, seen.status, text, self.reviewer, seen.head, proposal, draft=seen.draft)

    def _append(self, seen: LineRecord, entry: Decision, draft: Callable[[LineRecord], str | None]) -> LineRecord:
        """`draft` says what the draft becomes, given the line as it is found. The entry keeps what it was."""
        with self.project.database.writing() as connection:
            found = records.line_record(connection, seen.line.id)
            changes.append(connection, seen.line.id, replace(entry, draft=found.draft))
            changes.put_draft(connection, seen.line.id, draft(found))
            return records.line_record(connection, seen.line.id)

    def decide(self, seen: LineRecord, text: str, status: Status = Status.APPROVED) -> LineRecord:
        """A draft that says something else than `text` is kept."""
        text = storable(text)
        entry = Decision(Action.DECIDE, status, text, self.reviewer, seen.head)
        decided = self._append(seen, entry, lambda found: None if tidy(found.draft or "") == text else found.draft)
        self._own_decisions.add(entry.id)
        return decided

    def accept(self, seen: LineRecord, proposal: Proposal, text: str | None = None) -> LineRecord:
        """Take a proposal into the draft, which becomes `text` if the proposal is only part of the line."""
        text = storable(proposal.text if text is None else text)
        return self._append(seen, self.remark(seen, Action.ACCEPT, proposal), lambda found: found.as_draft(text))

    def reject(self, seen: LineRecord, proposal: Proposal) -> LineRecord:
        return self._append(seen, self.remark(seen, Action.REJECT, proposal), lambda found: found.draft)

    def note_variant(self, seen: LineRecord, variant: Proposal) -> LineRecord:
        """Keep a source's differing words for the apparatus. The line's text stays as it is."""
        return self._append(seen, self.remark(seen, Action.NOTE, variant), lambda found: found.draft)

    def save_draft(self, seen: LineRecord, text: str) -> LineRecord:
        """Keep text that is typed but not yet decided, exactly as typed. This is never refused as stale.

        A draft that was typed elsewhere meanwhile goes into the line's log, and a line that was deleted comes back.
        If the line was split, the text is divided. If it was joined, the text replaces only its own stretch.
        """
        with self.project.database.writing() as connection:
            replacement = line_ancestry.replacement(connection, seen)
            written = []
            for heir, part in zip(replacement.heirs, replacement.texts_with(text), strict=True):
                if len(replacement.heirs) > 1 and part == heir.working_text:
                    continue
                if records.page_of(connection, heir.line.id) is None:
                    revive(connection, heir.line.id)
                if heir.draft not in (None, seen.draft, part):
                    changes.append(connection, heir.line.id, self.remark(heir, Action.SUPERSEDE, None))
                changes.put_draft(connection, heir.line.id, heir.as_draft(part))
                written.append(heir.line.id)
            line_id = written[-1] if written else line_ancestry.heir(connection, seen.line.id)
            if records.page_of(connection, line_id) is None:
                revive(connection, line_id)
            return records.line_record(connection, line_id)

    def undo_layout(self) -> str | None:
        """If the last thing that this reviewer did was to change a page's lines, take that back and give the page."""
        with self.project.database.writing() as connection:
            if (last := changes.last_rearranged(connection, self.reviewer)) is None:
                return None
            if (edit := records.last_layout_edit(connection, last[0])) and edit.id != last[1]:
                raise ProjectError(
                    Message("Your last change cannot be undone: {0} has changed that page since.", edit.reviewer)
                )
            undo_layout(connection, last[0], self.reviewer)
            return last[0]

    def _take_back(self, connection: Connection, line_id: str, entry_id: str) -> None:
        record = records.line_record(connection, line_id)
        undone = next(entry for entry in record.log if entry.id == entry_id)
        if undone is not (latest := record.standing[-1]):
            raise ProjectError(
                Message("Your last decision cannot be undone: {0} has changed that line since.", latest.reviewer)
            )
        entry = Decision(
            Action.UNDO, Status.UNREVIEWED, "", self.reviewer, record.head, undoes=entry_id, draft=record.draft
        )
        if before := replace(record, log=(*record.log, entry)).decision:
            entry = replace(entry, status=before.status, text=before.text)
        changes.append(connection, line_id, entry)
        if undone.action in (Action.ACCEPT, Action.EDIT) or (undone.settles and record.draft is None):
            changes.put_draft(connection, line_id, undone.draft)

    def undo(self) -> LineRecord | None:
        """Take back this reviewer's latest step, on whichever lines, by adding one more entry to each."""
        with self.project.database.writing() as connection:
            if (last := changes.last_undoable(connection, self.reviewer)) is None:
                return None
            step = next(entry.batch for entry in records.line_record(connection, last[0]).log if entry.id == last[1])
            for line_id, entry_id in (entries := records.batch(connection, step) if step else [last]):
                self._take_back(connection, line_id, entry_id)
            return records.line_record(connection, entries[-1][0])

    def next_waiting(self, after: str | None = None, *, doubtful_first: bool = False) -> str | None:
        """The id of the next line that waits for review, in page order or in order of doubt."""
        with self.project.database.reading() as connection:
            return (records.most_doubtful if doubtful_first else records.next_waiting)(connection, after)

    def edited_lines(self) -> list[tuple[Page, LineRecord]]:
        """Return the decided lines that have been edited since, each with its page, in reading order."""
        with self.project.database.reading() as connection:
            pages = {stored.page.id: stored.page for stored in records.stored_pages(connection)}
            return [
                (pages[records.page_of_any(connection, line_id)], records.line_record(connection, line_id))
                for line_id in records.edited_lines(connection)
            ]
