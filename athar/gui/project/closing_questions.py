"""The questions that are asked before a project is closed."""

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QMessageBox, QWidget

from athar.gui.dialogs import questions
from athar.gui.jobs.background_threads import Background
from athar.gui.project.unsaved_changes import ChangeQueue


class ClosingQuestions(QObject):
    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window = window

    def may_stop_jobs(self, background: Background) -> bool:
        """Ask whether to stop the jobs that the scholar began and would miss."""
        titles = [job.title for job in background.jobs() if job.title and not (job.expendable or job.report.cancelled)]
        question = self.tr("Athar has not finished: {0}. Stop that, and close?").format(" · ".join(titles))
        return not titles or questions.confirm(self._window, question)

    def may_leave(self, changes: ChangeQueue) -> bool:
        """Let the waiting changes be saved. Meanwhile the scholar can give them up, or go back to the project."""
        if not changes.waiting:
            return True
        text = changes.failure or self.tr("The project is busy. It will close as soon as your last changes are saved.")
        box = questions.message_box(self._window, text)
        lose = box.addButton(self.tr("Close, and lose them"), QMessageBox.ButtonRole.DestructiveRole)
        box.setDefaultButton(box.addButton(QMessageBox.StandardButton.Cancel))

        def show_count() -> None:
            box.setInformativeText(self.tr("Changes not saved yet: {0}").format(len(changes.waiting)))
            if not changes.waiting:
                box.accept()

        show_count()
        changes.waiting_changed.connect(show_count)
        box.exec()
        changes.waiting_changed.disconnect(show_count)
        if box.clickedButton() is lose:
            changes.discard_all()
        box.deleteLater()
        return not changes.waiting
