"""This module holds a page as one copy of a project has it, and finds what another copy has not seen of it."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass

from athar.domain.layout_log_and_turns import LayoutEdit
from athar.domain.lines import Action, Decision, LineRecord, Page
from athar.domain.regions.stored_outlines import Outlines


@dataclass(frozen=True)
class PageCopy:
    """A page copy is a page with its whole history, as one copy of a project has it."""

    page: Page
    lines: Sequence[LineRecord]
    """These are the page's present lines, in reading order."""
    logs: Mapping[str, Sequence[Decision]]
    """This maps the id of every line that the page has ever had to its log."""
    parents: Mapping[str, Collection[str]]
    """This maps each line's id to the ids of the lines whose place it took."""
    edits: Sequence[LayoutEdit]
    outlines: Outlines = ()

    def knows(self, line_id: str) -> bool:
        """Say whether this copy's page has the line, or once had it."""
        return line_id in self.logs

    def ancestry(self, line_id: str) -> set[str]:
        """Return the line and every line that it descends from."""
        found = {line_id}
        waiting = [line_id]
        while waiting:
            new = set(self.parents.get(waiting.pop(), ())) - found
            found |= new
            waiting += new
        return found

    def recent_ancestry(self, line_id: str, other: "PageCopy") -> set[str]:
        """Return the line and its ancestors, as far back as the nearest ones that the other copy knows too."""
        found = {line_id}
        waiting = [line_id]
        while waiting:
            line = waiting.pop()
            if not other.knows(line):
                new = set(self.parents.get(line, ())) - found
                found |= new
                waiting += new
        return found

    def origins(self, line_id: str, other: "PageCopy") -> set[str]:
        """Return the nearest lines in this line's ancestry that the other copy knows too."""
        return set(filter(other.knows, self.recent_ancestry(line_id, other)))

    def unseen_edits(self, other: "PageCopy") -> list[LayoutEdit]:
        """Return the layout edits that the other copy lacks."""
        seen = {edit.id for edit in other.edits}
        return [edit for edit in self.edits if edit.id not in seen]

    def unseen_changes(self, other: "PageCopy") -> list[LayoutEdit]:
        """Return the unseen edits, without those that were undone before the other copy could see them."""
        unseen = self.unseen_edits(other)
        unseen_ids = {edit.id for edit in unseen}
        undone = {edit.undoes for edit in unseen}
        return [edit for edit in unseen if edit.id not in undone and edit.undoes not in unseen_ids]

    def unseen_entries(self, line_ids: Iterable[str], other: "PageCopy") -> list[Decision]:
        """Return the entries of these lines that the other copy lacks, without those that only join two logs."""
        found = []
        for line_id in line_ids:
            seen = {entry.id for entry in other.logs.get(line_id, ())}
            found += [entry for entry in self.logs[line_id] if entry.id not in seen]
        return [entry for entry in found if entry.action is not Action.MERGE]

    def has_decided_since(self, line_id: str, other: "PageCopy") -> bool:
        """Say whether the line's text rests on a decision, or on the undoing of one, that the other copy lacks.

        What a new line inherits is no decision of its own, because it only repeats what its parents held.
        """
        for ancestor in self.ancestry(line_id):
            decided = {entry.id for entry in self.logs[ancestor] if entry.settles}
            for entry in self.unseen_entries([ancestor], other):
                is_repetition = entry.action is Action.INHERIT and not other.knows(ancestor)
                if (entry.settles and not is_repetition) or entry.undoes in decided:
                    return True
        return False
