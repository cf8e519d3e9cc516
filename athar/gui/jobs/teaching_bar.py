"""Offers a lesson when there is enough to learn from, gives it, and shows what came of it."""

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

from athar.domain.lessons import MOST_LOSS, Lesson, Outcome, Trial
from athar.gui import theme
from athar.gui.dialogs import questions
from athar.gui.keyboard_shortcuts import action, button
from athar.gui.project.project_state import ProjectState
from athar.gui.translation import translated
from athar.workflows import teaching
from athar.workflows.library.known_texts import library_sources


class TeachingBar(QFrame):
    """A strip and not a dialog, because a lesson ends while the scholar is typing."""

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
        self._buttons = [
            button(self.teach),
            button(self._details, self.tr("Details")),
            button(self.go_back, self.tr("Go back")),
        ]
        close = QPushButton(self.tr("Dismiss"))
        close.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        close.clicked.connect(self.hide)
        row = QHBoxLayout(self)
        row.addWidget(self.text, 1)
        for each in (*self._buttons, close):
            row.addWidget(each)
        self.hide()
        project_state.progress_changed.connect(self._offer)
        self._jobs.lessons_changed.connect(self._enable_actions)
        self._jobs.lesson_given.connect(self._show_lesson)

    def _enable_actions(self) -> None:
        idle = not self._jobs.is_teaching
        self.teach.setEnabled(idle)
        self.go_back.setEnabled(idle and teaching.can_go_back(self._project_state.project))
        self._details.setEnabled(self._jobs.last_lesson is not None)

    def _say(self, text: str, *shown: bool) -> None:
        self.text.setText(text)
        for each, visible in zip(self._buttons, shown, strict=True):
            each.setVisible(visible)
        self.show()

    def _approved(self) -> int:
        return sum(
            self._project_state.tallies[page.id].approved
            for page in self._project_state.pages
            if page.id in self._project_state.tallies and not page.aside
        )

    def _offer(self) -> None:
        if self._offered or self._jobs.is_teaching:
            return
        approved = self._approved()
        if teaching.is_due(self._project_state.project, approved):
            self._offered = True
            text = self.tr("You have approved {0} lines. Athar can learn this hand from them while you go on.")
            self._say(text.format(approved), True, False, False)

    def _ask(self) -> None:
        project, folders = self._project_state.project, list[Path]()
        minutes = QSpinBox(minimum=1, maximum=teaching.MOST_MINUTES, value=teaching.USUAL_MINUTES)
        library = QCheckBox(self.tr("Learn from the &library too, wherever the ink supports its wording"))
        library.setEnabled(bool(library_sources(project)))
        library.setChecked(library.isEnabled() and not teaching.is_due(project, self._approved()))
        replay = QPushButton(self.tr("Choose a folder of transcriptions…"), autoDefault=False)

        def choose() -> None:
            if folder := questions.ask_folder(
                self, self.tr("Transcribed pages or lines that the model should still read")
            ):
                folders.append(folder)
                replay.setText(", ".join(folder.name for folder in folders).replace("&", "&&"))

        def plan() -> teaching.Plan:
            return teaching.Plan(minutes.value(), library.isChecked(), tuple(folders), in_background=True)

        replay.clicked.connect(choose)
        rows = [(self.tr("&Minutes:"), minutes), ("", library), (self.tr("&Other hands to keep:"), replay)]
        advice = self.tr(
            "You can go on reviewing. The new model is used only if it reads better on lines that it has not seen."
            " Your decisions and the earlier readings stay, and you can go back."
        )
        if self._project_state.flush() and questions.ask_form(
            self, self.tr("Teach the hand"), rows, advice, lambda: teaching.check(project, plan())
        ):
            self.start(plan())

    def start(self, plan: teaching.Plan) -> None:
        self._offered = True
        self.hide()
        self._jobs.teach(plan)

    def _show_lesson(self, lesson: Lesson) -> None:
        adopted = lesson.outcome is Outcome.ADOPTED
        self._offered = not adopted
        self._enable_actions()
        change = lesson.held_out.letters
        figures = self.tr("Letters wrong on {0} lines that it had not seen: {1:.1f}% before, {2:.1f}% after.")
        text = f"{figures.format(lesson.held_out.lines, change.before, change.after)} {translated(lesson.outcome)}"
        self._say(text, False, True, adopted)

    def _go_back(self) -> None:
        self._offered = True
        self.hide()
        self._jobs.go_back_to_earlier_model()

    def _rows(self, trial: Trial) -> str:
        kinds = ((escape(translated(trial.name)), trial.letters), (self.tr("… with vowels and spelling"), trial.raw))
        return "".join(
            f"<tr><td>{name}</td><td align=right>{trial.lines}</td><td align=right>{c.before:.1f}%</td>"
            f"<td align=right><b>{c.after:.1f}%</b></td><td align=right>{c.low:+.1f} … {c.high:+.1f}</td></tr>"
            for name, c in kinds
            if c
        )

    def _show_details(self) -> None:
        lesson = self._jobs.last_lesson
        if lesson is None:
            return
        heads = (
            self.tr("Letters wrong"),
            self.tr("Lines"),
            self.tr("Before"),
            self.tr("After"),
            self.tr("Likely change"),
        )
        head = "".join(f"<th align={'right' if index else 'left'}>{text}</th>" for index, text in enumerate(heads))
        rows = "".join(map(self._rows, (lesson.held_out, *lesson.guards)))
        table = QLabel(f"<table cellpadding=6><tr>{head}</tr>{rows}</table>")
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
            theme.label(translated(lesson.outcome), "heading", wrap=True),
            table,
            theme.label(advice, "muted", wrap=True),
            buttons,
        ):
            column.addWidget(widget)
        dialog.open()
