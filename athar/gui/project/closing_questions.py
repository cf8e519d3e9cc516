"""This module holds the questions that are asked before a project is closed."""

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QMessageBox, QWidget

from athar.gui.dialogs import file_choosers_and_prompts
from athar.gui.jobs.background_threads import Background
from athar.gui.project.database_write_queue import ChangeQueue


class ClosingQuestions(QObject):
    """This object asks the user before closing would stop a job or lose a change."""

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window = window

    def may_stop_jobs(self, background: Background) -> bool:
        """Say whether the jobs may be stopped. The user is asked if any of them is a job that they would miss."""
        needed = [job for job in background.jobs() if not (job.expendable or job.report.cancelled)]
        titles = [job.title for job in needed if job.title]
        if not titles:
            return True
        question = self.tr("Athar has not finished: {0}. Stop that, and close?").format(" · ".join(titles))
        return file_choosers_and_prompts.confirm(self._window, question)

    def may_leave(self, changes: ChangeQueue) -> bool:
        """Wait until every change is saved or the user gives them up. Return False if the user goes back instead."""
        if not changes.waiting:
            return True
        text = changes.failure or self.tr("The project is busy. It will close as soon as your last changes are saved.")
        box = file_choosers_and_prompts.message_box(self._window, text)
        lose = box.addButton(self.tr("Close, and lose them"), QMessageBox.ButtonRole.DestructiveRole)
        cancel = box.addButton(QMessageBox.StandardButton.Cancel)
        box.setDefaultButton(cancel)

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
