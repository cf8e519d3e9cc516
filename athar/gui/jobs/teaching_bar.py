"""This module offers to fine-tune the model when there is enough to learn from, and shows the lesson's result."""

from html import escape
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QCheckBox,
    QDialog,
    QDialogButtonBox,
    QFrame,
    QHBoxLayout,
    QLabel,
    QPushButton,
    QSpinBox,
    QVBoxLayout,
)

from athar.domain.lesson_results import MOST_LOSS, Lesson, Outcome
from athar.gui import theme
from athar.gui.actions_with_shortcuts import action, button
from athar.gui.dialogs import file_choosers_and_prompts
from athar.gui.project.project_state import ProjectState
from athar.gui.translation import translated
from athar.workflows import teaching
from athar.workflows.library.known_texts import library_sources
from recognizer.scoring.bootstrap_and_confusions import RateChange


def _html_row(name: str, lines: int, change: RateChange) -> str:
    return (
        f"<tr><td>{name}</td>"
        f"<td align=right>{lines}</td>"
        f"<td align=right>{change.before:.1f}%</td>"
        f"<td align=right><b>{change.after:.1f}%</b></td>"
        f"<td align=right>{change.low:+.1f} … {change.high:+.1f}</td></tr>"
    )


class TeachingBar(QFrame):
    """This bar offers a lesson and shows its result. It is no dialog, because a lesson ends while the user types."""

    def __init__(self, project_state: ProjectState) -> None:
        super().__init__()
        self._project_state = project_state
        self._jobs = project_state.jobs
        self._offered = project_state.project.read_only
        self.setObjectName("notice")
        self.teach = action(self, self.tr("&Teach the hand…"), self._ask, "Ctrl+Shift+T")
        self.teach.setIconText(self.tr("Teach"))
        self.go_back = action(self, self.tr("&Go back to the earlier model"), self._go_back)
        self._details = action(self, self.tr("The last &lesson…"), self._show_details)
        self._enable_actions()
        self.groups = [[self.teach, self._details, self.go_back]]
        self.text = theme.label(wrap=True)
        self._teach_button = button(self.teach)
        self._details_button = button(self._details, self.tr("Details"))
        self._go_back_button = button(self.go_back, self.tr("Go back"))
        close = QPushButton(self.tr("Dismiss"))
        close.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        close.clicked.connect(self.hide)
        row = QHBoxLayout(self)
        row.addWidget(self.text, 1)
        for each in (self._teach_button, self._details_button, self._go_back_button, close):
            row.addWidget(each)
        self.hide()
        project_state.progress_changed.connect(self._offer_if_due)
        self._jobs.lessons_changed.connect(self._enable_actions)
        self._jobs.lesson_given.connect(self._show_lesson)

    def _enable_actions(self) -> None:
        idle = not self._jobs.is_teaching
        self.teach.setEnabled(idle)
        self.go_back.setEnabled(idle and teaching.can_go_back(self._project_state.project))
        self._details.setEnabled(self._jobs.last_lesson is not None)

    def _show_with_buttons(
        self, text: str, *, teach: bool = False, details: bool = False, go_back: bool = False
    ) -> None:
        self.text.setText(text)
        self._teach_button.setVisible(teach)
        self._details_button.setVisible(details)
        self._go_back_button.setVisible(go_back)
        self.show()

    def _approved_count(self) -> int:
        return sum(tally.approved for tally in self._project_state.tallies_in_use())

    def _offer_if_due(self) -> None:
        if self._offered or self._jobs.is_teaching:
            return
        approved = self._approved_count()
        if teaching.is_due(self._project_state.project, approved):
            self._offered = True
            text = self.tr("You have approved {0} lines. Athar can learn this hand from them while you go on.")
            self._show_with_buttons(text.format(approved), teach=True)

    def _ask(self) -> None:
        """Ask how long the lesson may take and what it learns from, and start it."""
        project = self._project_state.project
        folders: list[Path] = []
        minutes = QSpinBox(minimum=1, maximum=teaching.MOST_MINUTES, value=teaching.USUAL_MINUTES)
        library = QCheckBox(self.tr("Learn from the &library too, wherever the ink supports its wording"))
        library.setEnabled(bool(library_sources(project)))
        library.setChecked(library.isEnabled() and not teaching.is_due(project, self._approved_count()))
        replay = QPushButton(self.tr("Choose a folder of transcriptions…"), autoDefault=False)

        def choose() -> None:
            title = self.tr("Transcribed pages or lines that the model should still read")
            folder = file_choosers_and_prompts.ask_folder(self, title)
            if folder:
                folders.append(folder)
                names = ", ".join(each.name for each in folders)
                replay.setText(names.replace("&", "&&"))

        def plan() -> teaching.Plan:
            return teaching.Plan(minutes.value(), library.isChecked(), tuple(folders), in_background=True)

        replay.clicked.connect(choose)
        rows = [(self.tr("&Minutes:"), minutes), ("", library), (self.tr("&Other hands to keep:"), replay)]
        advice = self.tr(
            "You can go on reviewing. The new model is used only if it reads better on lines that it has not seen."
            " Your decisions and the earlier readings stay, and you can go back."
        )
        if not self._project_state.flush():
            return
        if file_choosers_and_prompts.ask_form(
            self, self.tr("Teach the hand"), rows, advice, lambda: teaching.check(project, plan())
        ):
            self.start(plan())

    def start(self, plan: teaching.Plan) -> None:
        """Hide the bar and start a lesson with this plan."""
        self._offered = True
        self.hide()
        self._jobs.teach(plan)

    def _show_lesson(self, lesson: Lesson) -> None:
        adopted = lesson.outcome is Outcome.ADOPTED
        self._offered = not adopted
        self._enable_actions()
        change = lesson.held_out.letters
        template = self.tr("Letters wrong on {0} lines that it had not seen: {1:.1f}% before, {2:.1f}% after.")
        figures = template.format(lesson.held_out.lines, change.before, change.after)
        outcome = translated(lesson.outcome.message)
        self._show_with_buttons(f"{figures} {outcome}", details=True, go_back=adopted)

    def _go_back(self) -> None:
        self._offered = True
        self.hide()
        self._jobs.go_back_to_earlier_model()

    def _html_table(self, lesson: Lesson) -> str:
        """Return a table of the error rates before and after the lesson, on each set of lines that was tested."""
        name_title = self.tr("Letters wrong")
        number_titles = (self.tr("Lines"), self.tr("Before"), self.tr("After"), self.tr("Likely change"))
        head = f"<th align=left>{name_title}</th>"
        head += "".join(f"<th align=right>{title}</th>" for title in number_titles)
        rows = ""
        for trial in (lesson.held_out, *lesson.guards):
            rows += _html_row(escape(translated(trial.name)), trial.lines, trial.letters)
            if trial.raw:
                rows += _html_row(self.tr("… with vowels and spelling"), trial.lines, trial.raw)
        return f"<table cellpadding=6><tr>{head}</tr>{rows}</table>"

    def _show_details(self) -> None:
        lesson = self._jobs.last_lesson
        if lesson is None:
            return
        table = QLabel(self._html_table(lesson))
        advice = self.tr(
            "It learnt from {0} approved lines and {1} with a parallel. A test on so few lines is rough:"
            " the true change lies in the last column's range 19 times in 20. The sets below the held-out lines"
            " guard against forgetting, and may get worse by {2:g} points at most."
        ).format(lesson.approved_lines, lesson.library_lines, MOST_LOSS)
        dialog = QDialog(self)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.setWindowTitle(self.tr("The last lesson"))
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        buttons.rejected.connect(dialog.reject)
        column = QVBoxLayout(dialog)
        for widget in (
            theme.label(translated(lesson.outcome.message), "heading", wrap=True),
            table,
            theme.label(advice, "muted", wrap=True),
            buttons,
        ):
            column.addWidget(widget)
        dialog.open()
