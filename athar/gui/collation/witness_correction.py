"""This module saves a correction in a witness's own project, and lets Undo and Redo in this one reach it."""

from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import QCoreApplication

from athar.gui.collation.shared_collation import SharedCollation
from athar.gui.jobs.background_threads import Job, Lane
from athar.gui.project.project_state import OutsideStep
from athar.gui.translation import isolated
from athar.workflows.collating import Witness
from athar.workflows.collating.collator import collator_of
from athar.workflows.collating.witness_lines import (
    CorrectedLine,
    LineCorrection,
    correct_witness,
    undo_witness_correction,
)
from athar.workflows.report import Report


class WitnessCorrection:
    """The writes run one after another in the background, so a correction can be undone before it has been saved."""

    def __init__(
        self,
        shared: SharedCollation,
        witness: Witness,
        path: Path,
        corrections: Sequence[LineCorrection],
        *,
        approve: bool,
    ) -> None:
        self._shared = shared
        self._witness = witness
        self._path = path
        self._corrections = corrections
        self._approve = approve
        self._reviewer = shared.project_state.review.reviewer
        self._corrected: list[CorrectedLine] = []
        """This is empty while the witness does not have the correction."""

    def make(self) -> None:
        """Save the correction, as the latest step of the open project."""
        self._save()
        self._shared.project_state.outside_step_taken.emit(OutsideStep(self._undo, self._save))

    def _save(self) -> None:
        def write() -> None:
            if not self._corrected:
                self._corrected = correct_witness(self._path, self._reviewer, self._corrections, approve=self._approve)

        self._start(write, QCoreApplication.translate("collation", "The correction is saved in {0}."))

    def _undo(self) -> None:
        def write() -> None:
            undo_witness_correction(self._path, self._reviewer, self._corrected)
            self._corrected = []

        self._start(write, QCoreApplication.translate("collation", "Undone: the correction in {0}."))

    def _start(self, write: Callable[[], None], remark: str) -> None:
        shared = self._shared
        state = shared.project_state
        pictures = shared.pictures_of(self._path)

        def work(report: Report) -> None:
            # The last to close a project moves its latest changes into the database file, where they are read quickest.
            pictures.close()
            write()
            collator_of(state.project).note_change_in(self._witness)

        def done(_: None) -> None:
            state.remarked.emit(remark.format(isolated(self._path.name)))
            shared.refresh()

        title = QCoreApplication.translate("collation", "Correcting a witness")
        state.jobs.background.start(Job(Lane.VIEW_JOBS, shared, work, done, shared.refresh, title))
