"""This module holds the dialog that says what the last lesson learnt from, and how its tests came out."""

from collections.abc import Sequence
from html import escape

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QApplication, QDialog, QDialogButtonBox, QLabel, QVBoxLayout, QWidget

from athar.domain.lesson_results import MOST_LOSS, Lesson, Outcome, Trial
from athar.gui import theme
from athar.gui.lessons.lesson_scheduler import LessonScheduler
from athar.gui.translation import translated
from recognizer.scoring.bootstrap_and_confusions import RateChange

_WIDTH = 680
_MOST_WARNINGS_SHOWN = 3


def _html_row(name: str, cells: Sequence[str], tag: str = "td") -> str:
    """Return a table row whose columns run in the direction of the window, which Qt does not do for HTML."""
    is_mirrored = QApplication.isRightToLeft()
    row = [f"<{tag} align={'right' if is_mirrored else 'left'}>{name}</{tag}>"]
    row += [f"<{tag} align=center style='white-space: nowrap'>{cell}</{tag}>" for cell in cells]
    if is_mirrored:
        row.reverse()
    return f"<tr>{''.join(row)}</tr>"


def _figures(lines: int, change: RateChange) -> list[str]:
    likely_change = f"\u200e{change.low:+.1f} … {change.high:+.1f}\u200e"
    return [str(lines), f"{change.before:.1f}%", f"<b>{change.after:.1f}%</b>", likely_change]


class LessonDetails(QDialog):
    """This dialog shows the last lesson's figures, and what went wrong if anything did."""

    def __init__(self, parent: QWidget, lessons: LessonScheduler, go_back: QAction) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(self.tr("The last lesson"))
        self._column = QVBoxLayout(self)
        self._column.setSpacing(10)
        if lessons.trouble:
            trouble = theme.label(lessons.trouble, wrap=True)
            trouble.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
            self._column.addWidget(trouble)
        if lessons.last_lesson:
            self._add_lesson(lessons.last_lesson)
            for warning in lessons.warnings[:_MOST_WARNINGS_SHOWN]:
                self._add_note(translated(warning))
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        buttons.rejected.connect(self.reject)
        # After a lesson that changed nothing, going back would undo an earlier one.
        was_adopted = lessons.last_lesson is not None and lessons.last_lesson.outcome is Outcome.ADOPTED
        if was_adopted and go_back.isEnabled():
            button = buttons.addButton(go_back.text(), QDialogButtonBox.ButtonRole.ActionRole)
            button.setAutoDefault(False)
            button.clicked.connect(go_back.trigger)
            button.clicked.connect(self.accept)
        buttons.button(QDialogButtonBox.StandardButton.Close).setFocus()
        self._column.addWidget(buttons)
        self.resize(_WIDTH, self._column.totalHeightForWidth(_WIDTH))

    def _add_note(self, text: str) -> None:
        self._column.addWidget(theme.label(text, "muted", wrap=True))

    def _add_lesson(self, lesson: Lesson) -> None:
        self._column.addWidget(theme.label(translated(lesson.outcome.message), "heading", wrap=True))
        if not lesson.trials:
            return
        sources = self.tr(
            "Lines that it learnt from: {0} approved, {1} with a parallel, and {2} of its own confident readings."
        )
        sources = sources.format(lesson.approved_lines, lesson.library_lines, lesson.guessed_lines)
        self._column.addWidget(theme.label(sources, wrap=True))
        if lesson.new_characters:
            characters = self.tr("New characters: {0}").format(" ".join(lesson.new_characters))
            self._column.addWidget(theme.label(characters, wrap=True))
        rows = ""
        if lesson.held_out:
            rows += self._html_rows(self.tr("Letters wrong"), [lesson.held_out])
        if lesson.unreviewed:
            rows += self._html_rows(self.tr("Letters in doubt"), [lesson.unreviewed])
        if lesson.guards:
            rows += self._html_rows(self.tr("Letters wrong outside this manuscript"), lesson.guards)
        self._column.addWidget(QLabel(f"<table width=100% cellpadding=5>{rows}</table>"))
        if lesson.unreviewed:
            self._add_note(
                self.tr(
                    "Letters in doubt are those that the language model would change. The model has two halves, and"
                    " each line is read here by the half that did not learn from it. No one has checked these lines,"
                    " so this is not an error rate."
                )
            )
        self._add_note(
            self.tr("A test on few lines is rough: the true change lies in the last column's range 19 times in 20.")
        )
        if lesson.guards:
            note = self.tr(
                "A model that learns one hand reads others a little worse. A lesson may cost them {0} points at most."
            )
            self._add_note(note.format(f"{MOST_LOSS:g}"))

    def _html_rows(self, measure: str, trials: Sequence[Trial]) -> str:
        """Return a heading, and each trial's figures before and after the lesson."""
        titles = (self.tr("Lines"), self.tr("Before"), self.tr("After"), self.tr("Likely change"))
        rows = _html_row(measure, titles, "th")
        for trial in trials:
            rows += _html_row(escape(translated(trial.name)), _figures(trial.lines, trial.letters))
            if trial.raw:
                rows += _html_row(self.tr("… with vowels and spelling"), _figures(trial.lines, trial.raw))
        return rows
