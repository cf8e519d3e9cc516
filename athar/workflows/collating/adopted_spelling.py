"""This module puts adopted words into standard spelling at once, where the text around them is in it already."""

from athar.domain.edited_text.edited_words import EditedText
from athar.domain.edited_text.mark_changes import MarkChanges
from athar.domain.markup import Kind
from athar.workflows.collating.place_marks import PlaceMarks
from athar.workflows.editing.standard_spelling_marks import spelling_step
from athar.workflows.editing.standard_spelling_rules import spelling_rules
from athar.workflows.project import Project


def _is_in_standard_spelling(edited: EditedText) -> bool:
    """Say whether the editor has run standard spelling on these pages."""
    return any(mark.kind is Kind.NORMALISATION and mark.by_machine for piece in edited.pieces for mark in piece.marks)


def with_standard_spelling(project: Project, marks: PlaceMarks, changes: MarkChanges) -> MarkChanges:
    """Return a decision's changes, followed by those that standard spelling would make to the words that it adopts."""
    new_ids = {mark.id for _, mark in changes.added if mark.kind in (Kind.CORRECTION, Kind.SUPPLIED)}
    if not (new_ids and _is_in_standard_spelling(marks.edited)):
        return changes
    edited = marks.edited_after(changes)
    pieces = [piece for piece in edited.pieces if piece.marks and piece.marks[0].id in new_ids]
    if not pieces:
        return changes
    adopted = {piece.text for piece in pieces}
    span = (pieces[0].start, pieces[-1].end)
    step = spelling_step(edited, spelling_rules(project), span, only=adopted.__contains__)
    return changes + step.changes
