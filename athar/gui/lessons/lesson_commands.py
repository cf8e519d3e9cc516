"""This module holds the commands of the Teach menu."""

from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QCheckBox, QPushButton, QSpinBox, QWidget

from athar.gui.actions_with_shortcuts import action
from athar.gui.dialogs import file_choosers_and_prompts
from athar.gui.lessons.lesson_details import LessonDetails
from athar.gui.project.project_state import ProjectState
from athar.workflows import teaching
from athar.workflows.library.known_texts import library_sources
from athar.workflows.teaching.when_due import Counts


class LessonCommands(QObject):
    """This object holds the actions that start, pause and take back lessons, and tells the scheduler the counts."""

    def __init__(self, owner: QWidget, project_state: ProjectState) -> None:
        super().__init__(owner)
        self._owner = owner
        self._project_state = project_state
        self.lessons = project_state.jobs.lessons
        self.automatic = action(owner, self.tr("Learn the hand &automatically"), self._set_automatic)
        self.automatic.setCheckable(True)
        self.automatic.setChecked(self.lessons.is_automatic)
        self.teach = action(owner, self.tr("&Teach the hand…"), self._ask, "Ctrl+Shift+T")
        self.pause = action(owner, self.tr("&Pause"), lambda: self.lessons.set_paused(self.pause.isChecked()))
        self.pause.setCheckable(True)
        self.stop = action(owner, self.tr("&Stop the lesson"), self.lessons.stop_lesson)
        self.details = action(owner, self.tr("The last &lesson…"), self._show_details)
        self.go_back = action(owner, self.tr("&Go back to the earlier model"), self.lessons.go_back)
        self.groups = [[self.automatic, self.teach], [self.pause, self.stop], [self.details, self.go_back]]
        self._enable_actions()
        project_state.progress_changed.connect(self._pass_on_counts)
        project_state.jobs.models_changed.connect(self._enable_actions)
        self.lessons.changed.connect(self._enable_actions)

    def _enable_actions(self) -> None:
        lessons = self.lessons
        is_free = not lessons.is_busy_for_user
        self.teach.setEnabled(is_free)
        self.pause.setEnabled(bool(lessons.lesson_job or lessons.reading_job))
        self.pause.setChecked(lessons.is_paused)
        self.stop.setEnabled(lessons.lesson_job is not None)
        self.details.setEnabled(bool(lessons.last_lesson or lessons.trouble))
        self.go_back.setEnabled(is_free and teaching.can_go_back(self._project_state.project))

    def _pass_on_counts(self) -> None:
        total = self._project_state.total
        self.lessons.note_counts(Counts(total.lines, total.approved))

    def _set_automatic(self) -> None:
        self._project_state.attempt(lambda: self.lessons.set_automatic(self.automatic.isChecked()))
        self.automatic.setChecked(self.lessons.is_automatic)

    def _ask(self) -> None:
        """Ask how long the lesson may take and what it learns from, and start it."""
        project = self._project_state.project
        folders: list[Path] = []
        minutes = QSpinBox(minimum=1, maximum=teaching.MOST_MINUTES, value=teaching.USUAL_MINUTES)
        library = QCheckBox(self.tr("Learn from the &library too, wherever the ink supports its wording"))
        library.setEnabled(bool(library_sources(project)))
        library.setChecked(library.isEnabled())
        replay = QPushButton(self.tr("Choose a folder of transcriptions…"), autoDefault=False)

        def choose() -> None:
            title = self.tr("Transcribed pages or lines that the model should still read")
            folder = file_choosers_and_prompts.ask_folder(self._owner, title)
            if folder:
                folders.append(folder)
                names = ", ".join(each.name for each in folders)
                replay.setText(names.replace("&", "&&"))

        def plan() -> teaching.Plan:
            return teaching.Plan(minutes.value(), library.isChecked(), tuple(folders), in_background=True)

        replay.clicked.connect(choose)
        rows = [(self.tr("&Minutes:"), minutes), ("", library), (self.tr("&Other hands to keep:"), replay)]
        advice = self.tr(
            "You can go on reviewing. The new model is used only if its tests find it better."
            " Your decisions and your edits stay as they are, and you can go back."
        )
        if not self._project_state.flush():
            return
        if file_choosers_and_prompts.ask_form(
            self._owner, self.tr("Teach the hand"), rows, advice, lambda: teaching.check(project, plan())
        ):
            self.start(plan())

    def start(self, plan: teaching.Plan) -> None:
        """Start a lesson with this plan. It runs on battery too."""
        self.lessons.teach(plan)

    def _show_details(self) -> None:
        LessonDetails(self._owner, self.lessons, self.go_back).open()
        self.lessons.dismiss_news()
