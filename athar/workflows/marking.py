"""This module adds, changes and removes markup. A change is logged on each line that it touches, and undone as one."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from athar.domain import Action, LineRecord, new_id
from athar.domain.carry_work_to_new_lines import CarriedWork, shares
from athar.domain.edited_text.mark_changes import MarkChanges, removed_from
from athar.domain.markup import TIED_TO_MARGIN, Kind, Mark
from athar.domain.word_correspondence import Span
from athar.errors import InputError
from athar.store import changes, line_successors, records
from athar.store.database import Connection
from athar.workflows.editing.changed_marks import change_of, new_heading, removal_of
from athar.workflows.editing.marginal_lines import tie_to_margin
from athar.workflows.editing.new_marks import Selected, pieces, reworded, stretch_between
from athar.workflows.lines.replace_lines import restore_deleted_line
from athar.workflows.report import Report
from athar.workflows.review import Review
from recognizer.messages import Message

__all__ = ["Marking", "Selected", "pieces", "stretch_between"]


class Marking:
    """This class changes a project's markup. Each change is one step, which `Review.undo` takes back.

    `add`, `add_all` and `dismiss` raise `StaleDecisionError` if a line's log has grown since the caller saw the line.

    Args:
        review: Names the project and the reviewer.

    Example:
        >>> from athar.domain.markup import Kind
        >>> line = project.find_line("1r", "l1")
        >>> whole_line = Selected(line, 0, len(line.working_text))
        >>> mark_id = Marking(Review(project, "editor")).add(Kind.HEADING, [whole_line])
    """

    def __init__(self, review: Review) -> None:
        self._review = review
        self._database = review.project.database

    def _log(
        self, connection: Connection, steps: Sequence[tuple[LineRecord, Action, Mark]], report: Report | None = None
    ) -> None:
        """Add an entry for each step to its line's log. The entries share a batch, so they are undone together."""
        batch = new_id()
        heads: dict[str, str] = {}
        entries = []
        for seen, action, mark in steps:
            entry = self._review.remark(seen, action)
            entry = replace(entry, mark=mark, batch=batch, follows=heads.get(seen.line.id, seen.head))
            entries.append((seen.line.id, entry))
            heads[seen.line.id] = entry.id
        changes.append_all(connection, entries, partial((report or Report()).progress, doing=Message("Saving")))

    def add_all(self, marks: Sequence[tuple[LineRecord, Mark]]) -> None:
        """Save marks that `pieces` has built or that were proposed, all as one step."""
        with self._database.writing() as connection:
            self._log(connection, [(record, Action.MARK, mark) for record, mark in marks])

    def apply(self, step: MarkChanges, report: Report | None = None) -> None:
        """Add and remove marks as one step. This is never refused as stale, since a mark follows its words.

        A mark for a line that has been replaced meanwhile goes to the lines that took its place. If `report` cancels
        the step, nothing is changed.
        """
        report = report or Report()
        with self._database.writing() as connection:
            with_removals = records.lines_with_mark(connection, *step.removed)
            line_ids = with_removals | {seen.line.id for seen, _ in step.added}
            present = records.present_lines(connection, line_ids, report.stop_if_cancelled)
            steps = []
            for record in map(present.__getitem__, sorted(with_removals)):
                steps += [(record, Action.UNMARK, mark) for mark in removed_from(record, step.removed)]
            for seen, mark in step.added:
                if seen.line.id in present:
                    steps += [(present[seen.line.id], action, mark) for action in step.actions_for(mark)]
                else:
                    steps += self._steps_on_heirs(connection, seen, mark)
            self._log(connection, steps, report)

    def _steps_on_heirs(
        self, connection: Connection, seen: LineRecord, mark: Mark
    ) -> list[tuple[LineRecord, Action, Mark]]:
        """Return the steps that put a mark on the lines which have replaced its own. A deleted line comes back."""
        heirs = line_successors.replacement(connection, seen).heirs
        entry = replace(self._review.remark(seen, Action.MARK), mark=mark)
        steps = []
        for heir, share in zip(heirs, shares([CarriedWork(remarks=(entry,), visual=seen.text)], heirs), strict=True):
            for piece in (remark.mark for remark in share.remarks if remark.mark):
                if records.page_of(connection, heir.line.id) is None:
                    restore_deleted_line(connection, heir.line.id)
                steps.append((heir, Action.MARK, piece))
        return steps

    def dismiss(self, marks: Sequence[tuple[LineRecord, Mark]]) -> None:
        """Refuse proposed marks, all as one step. Each is logged as removed, so that it is not proposed again."""
        with self._database.writing() as connection:
            self._log(connection, [(record, Action.UNMARK, mark) for record, mark in marks])

    def add(
        self, kind: Kind, parts: Sequence[Selected], value: str = "", detail: str = "", italics: Sequence[Span] = ()
    ) -> str:
        """Add a mark to a selection.

        A paragraph mark stands at the selection's start, and any other mark for a point stands at its end.

        Args:
            kind: The kind of mark. One that has marginal lines is made with `tie` instead.
            parts: The selected part of each line, in reading order.
            value: The editor's own words, such as a correction or a note.
            detail: A reference, a witness's siglum, a name's standard form, or the cause of a gap.
            italics: The ranges of a note's value that are in italics. A line break in a note begins a paragraph.

        Returns:
            The new mark's id.

        Raises:
            InputError: The selection, the value or the detail does not suit this kind of mark.
        """
        if kind in TIED_TO_MARGIN - {Kind.COLLATION_NOTE}:
            raise InputError(Message("Put the cursor in the running text, and choose lines that lie outside it."))
        marks = pieces(kind, parts, value, detail, italics)
        self.add_all(marks)
        _, first_piece = marks[0]
        return first_piece.id

    def add_heading(self, parts: Sequence[Selected], level: int = 1) -> str:
        """Make a selection a heading, in the place of any heading that it overlaps.

        Args:
            parts: The selected part of each line, in reading order.
            level: The level, from 1 for the highest to 3.

        Returns:
            The heading's id.

        Raises:
            InputError: The selection has no words, or there is no such level.
        """
        step = new_heading(parts, level)
        self.apply(step)
        _, first_piece = step.added[0]
        return first_piece.id

    def tie(
        self, kind: Kind, parts: Sequence[Selected], lines: Sequence[LineRecord], *, marks_signs: bool = True
    ) -> str:
        """Tie marginal lines to a place in the running text.

        Args:
            kind: `ANCHOR` for omitted words, which are then read at the selection's end; `MARGIN_CORRECTION`, `GLOSS`
                or `MARGIN_VARIANT` for lines about the selected words; or `COLLATION_NOTE`, which needs no lines.
            parts: The selected part of each body line, in reading order.
            lines: Lines outside the body. They are released from any earlier tie.
            marks_signs: Whether to mark words such as صح and نسخة at the ends of the lines as signs, in the same step.

        Returns:
            The id that the mark and its marginal lines share.

        Raises:
            InputError: The place is not in the body, there are no lines, or one of them is in the body.
        """
        step = tie_to_margin(self._review.project, kind, parts, lines, marks_signs=marks_signs)
        self.apply(step)
        return [piece.id for _, piece in step.added if piece.kind is kind][-1]

    def anchor(self, place: Selected, lines: Sequence[LineRecord]) -> str:
        """Anchor marginal lines at the end of a selection, so that they are read there. See `tie`."""
        return self.tie(Kind.ANCHOR, [place], lines)

    def remove(self, seen: LineRecord, mark_id: str) -> None:
        """Remove a mark from every line that it touches, together with any identical mark.

        Args:
            seen: One of the mark's lines.
            mark_id: The mark's id. Nothing happens if no line has this mark.
        """
        self.apply(removal_of(self._review.project, mark_id, [seen]))

    def change(self, seen: LineRecord, mark_id: str, value: str, detail: str, italics: Sequence[Span] = ()) -> None:
        """Replace a mark with one that has the same kind and place, but a new id, value and detail.

        Args:
            seen: One of the mark's lines.
            mark_id: The mark's id. Nothing happens if no line has this mark.
            value: The editor's own words, as for `add`.
            detail: The detail, as for `add`. A place of variation takes only this, as the reason for its reading.
            italics: A note's italics, as for `add`.

        Raises:
            InputError: This kind of mark needs a value, and it is empty.
        """
        change = partial(reworded, value=value, detail=detail, italics=italics)
        self.apply(change_of(self._review.project, mark_id, change, [seen]))
