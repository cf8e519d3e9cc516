"""This module cuts pictures from a witness's own pages, and corrects the transcription of its lines."""

import threading
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from athar.domain import LineRecord, Status, storable
from athar.domain.word_correspondence import Span, followed
from athar.errors import InputError, StaleDecisionError
from athar.store import changes, records
from athar.workflows.collating.running_words import LineWords
from athar.workflows.collating.witness_texts import file_state
from athar.workflows.lines.word_images import WordImageCutter
from athar.workflows.project import Project
from athar.workflows.report import Report
from athar.workflows.review import LineDecision, Review
from athar.workflows.undo_and_redo import undo_last_step
from recognizer.array_types import Pixels
from recognizer.messages import Message


class WitnessPictures:
    """This class keeps one witness's project open for reading, and opens it anew when a line is not found in it."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._lock = threading.Lock()
        self._open: tuple[Project, WordImageCutter] | None = None
        self._state: object = None

    def _opened(self, line_id: str) -> tuple[Project, WordImageCutter]:
        # A project that is in use elsewhere is read through a copy, which lacks the lines that were drawn since.
        if self._open and self._open[0].page_of(line_id) is None and self._state != file_state(self._path):
            self._close()
        if self._open is None:
            self._state = file_state(self._path)
            project = Project(self._path, read_only=True)
            self._open = (project, WordImageCutter(project))
        return self._open

    def cut(self, words: LineWords, size: tuple[int, int]) -> tuple[Pixels, Span] | None:
        """Return a picture around some words as `WordImageCutter.cut` does."""
        with self._lock:
            project, cutter = self._opened(words.line_id)
            return cut_words(project, cutter, words, size)

    def _close(self) -> None:
        if self._open:
            self._open[0].close()
            self._open = None

    def close(self) -> None:
        """Close the project. It is opened again if another picture is asked for."""
        with self._lock:
            self._close()


def cut_words(
    project: Project, cutter: WordImageCutter, words: LineWords, size: tuple[int, int]
) -> tuple[Pixels, Span] | None:
    """Return a picture around some words of a project's line, or of the whole line if they are all of its text."""
    record = project.line(words.line_id)
    if words.span == (0, len(words.text)):
        found = cutter.cut(record, None, size)
        return (found[0], (0, 0)) if found else None
    return cutter.cut(record, followed(words.text, words.span, record.working_text), size)


class LineCorrection(NamedTuple):
    """This is a line as it was shown, and its whole new text."""

    seen: LineWords
    text: str


def correct_lines(review: Review, corrections: Sequence[LineCorrection], *, approve: bool) -> None:
    """Give lines of the manuscript or of a witness their corrected texts, under the reviewer's name.

    Args:
        review: Names the project that has the lines, and the reviewer.
        corrections: The lines with their new texts.
        approve: Whether the reviewer has read the unreviewed lines whole and vouches for them. Otherwise each gets a
            draft and stays unreviewed. A decided line keeps its status.

    Raises:
        UserError: The project is read-only, a text cannot be stored, or a line has changed or is in conflict.
    """
    decisions = []
    drafts = []
    for seen, text in corrections:
        record = review.project.line(seen.line_id)
        if record.rivals:
            raise InputError(Message("That line is in conflict. Open it in its manuscript, and settle it there."))
        if seen.text not in (record.text, record.working_text):
            raise StaleDecisionError(Message("That line has just changed; look at it again."))
        if record.status is not Status.UNREVIEWED:
            decisions.append(LineDecision(record, text, record.status))
        elif approve:
            decisions.append(LineDecision(record, text))
        else:
            drafts.append((record, storable(text)))
    for decided in review.decide_all(decisions):
        # A draft that the user has just corrected and approved would otherwise wait as a further edit.
        if any(seen.line_id == decided.line.id and seen.text == decided.draft for seen, _ in corrections):
            review.drop_draft(decided)
    for record, text in drafts:
        review.save_draft(record, text)


class CorrectedLine(NamedTuple):
    """This is a witness's line before and after a correction."""

    before: LineRecord
    after: LineRecord


def correct_witness(
    path: Path, reviewer: str, corrections: Sequence[LineCorrection], *, approve: bool
) -> list[CorrectedLine]:
    """Correct lines in a witness's project as `correct_lines` does. An older format is backed up and upgraded first."""
    with Project(path) as witness:
        before = [witness.line(seen.line_id) for seen, _ in corrections]
        correct_lines(Review(witness, reviewer), corrections, approve=approve)
        return [CorrectedLine(record, witness.line(record.line.id)) for record in before]


def undo_witness_correction(path: Path, reviewer: str, corrected: Sequence[CorrectedLine]) -> None:
    """Give a witness's lines the texts and statuses that they had before `correct_witness` returned these.

    Raises:
        UserError: The witness cannot be written, or has been worked on since. Nothing is changed then.
    """
    refusal = StaleDecisionError(Message("The witness has been worked on since. Undo that correction in its project."))
    decided_ids = {after.line.id for before, after in corrected if after.head != before.head}
    with Project(path) as witness, witness.database.writing() as connection:
        for _, after in corrected:
            present = records.line_record(connection, after.line.id)
            if (present.standing, present.draft) != (after.standing, after.draft):
                raise refusal
        undone = undo_last_step(connection, reviewer, Report()) if decided_ids else ()
        if {line.after.line.id for line in undone} != decided_ids:
            raise refusal
        for before, _ in corrected:
            changes.put_draft(connection, before.line.id, before.draft)
