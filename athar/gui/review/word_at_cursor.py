"""This module follows the word that the cursor is in, and offers its choices, or completions while it is typed."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QObject, QPointF, Qt, Signal
from PySide6.QtWidgets import QWidget

from athar.domain import Proposal, Status
from athar.domain.word_correspondence import Span
from athar.gui.actions_with_shortcuts import action, key_name
from athar.gui.pages.page_image_loader import polygon
from athar.gui.project.project_state import ProjectState
from athar.gui.review.line_editor import LineEditor
from athar.gui.review.word_choice_bar import ChoiceBar
from athar.workflows.line_evidence import MOST_CHOICES, LineWords, take_word_choice


class CurrentWord(QObject):
    """This object keeps the editor's highlights and the bar of word choices in step with the cursor."""

    outline_changed = Signal(object)
    """This gives the outline of the current word's ink, which is empty if the cursor is in no word."""

    def __init__(self, owner: QWidget, project_state: ProjectState, editor: LineEditor) -> None:
        super().__init__(owner)
        self._project_state = project_state
        self._editor = editor
        self._typed_at: tuple[str, int] | None = None
        """These are the text and the cursor after the last keystroke. Completions are offered until either changes."""
        self.target: Span = (0, 0)
        """A choice would replace this span of the text."""
        self.moves = [
            action(owner, self.tr("Next doubtful &word"), partial(self.go_to_doubt, 1), "Tab"),
            action(
                owner, self.tr("Previous doubtful word"), partial(self.go_to_doubt, -1), "Shift+Backtab", "Shift+Tab"
            ),
        ]
        self.takes = [
            action(owner, self.tr("Take word choice {0}").format(n + 1), partial(self.take, n), f"Ctrl+{n + 1}")
            for n in range(MOST_CHOICES)
        ]
        self.bar = ChoiceBar([key_name(take) for take in self.takes])
        self.bar.picked.connect(lambda number: self.takes[number].trigger())
        editor.cursorPositionChanged.connect(self.refresh)
        editor.edited.connect(self._typed)

    def _typed(self) -> None:
        self._typed_at = (self._editor.text, self._editor.position)
        self.refresh()

    def refresh(self) -> None:
        """Highlight the current word and the doubtful ones, and show the choices at the cursor."""
        record = self._project_state.line
        if record is None:
            self._editor.highlight_words([], None)
            self.outline_changed.emit(())
            self._show_choices((), "")
            return
        text = self._editor.text
        cursor = self._editor.position
        words = LineWords(record, text)
        word = words.word_at(cursor)
        doubtful = [] if record.status is Status.APPROVED else words.doubtful_spans()
        self._editor.highlight_words(doubtful, word.span if word else None)
        choices: Sequence[Proposal] = ()
        if word:
            choices = word.choices
            self.target = word.span
        if self._typed_at == (text, cursor):
            start, completions = self._project_state.counsel.completions(record, text, cursor)
            if completions:
                choices = completions
                self.target = (start, cursor)
        self.outline_changed.emit(word.outline if word else ())
        hint = self.tr("Tab goes to the next doubtful word.") if doubtful else self.tr("No word is left in doubt.")
        self._show_choices(choices, hint if words.spans else "")

    def _show_choices(self, choices: Sequence[Proposal], hint: str) -> None:
        self.bar.show_choices(choices, self._editor.direction, hint)
        for number, take in enumerate(self.takes):
            take.setEnabled(number < len(choices))

    def go_to_doubt(self, way: int, *, round_again: bool = True) -> None:
        """Select the next doubtful word if `way` is 1, or the previous one if it is -1, so that typing replaces it.

        With `round_again`, the search goes on from the other end of the line.
        """
        record = self._project_state.line
        if record is None:
            return
        selection_start, selection_end = self._editor.selection
        doubtful = LineWords(record, self._editor.text).doubtful_spans()
        if way > 0:
            ahead = [(start, end) for start, end in doubtful if start >= selection_end]
        else:
            doubtful.reverse()
            ahead = [(start, end) for start, end in doubtful if end <= selection_start]
        if ahead:
            self._editor.select(ahead[0])
        elif doubtful and round_again:
            self._editor.select(doubtful[0])

    def take(self, number: int) -> None:
        """Put the choice with this index into the text, and go on to the next doubtful word."""
        record = self._project_state.line
        choice = self.bar.choices[number]
        if record is None or record.reading is None:
            return
        taken = take_word_choice(record, self._editor.text, self.target, choice)
        self._typed_at = None
        if self._project_state.accept(taken.proposal, taken.text):
            self._editor.select((taken.cursor, taken.cursor))
            self.go_to_doubt(1, round_again=False)

    def go_to_ink(self, point: QPointF) -> None:
        """Select the word whose ink is at this point of the page."""
        record = self._project_state.line
        if record is None:
            return
        spans = LineWords(record, self._editor.text).spans
        for entry, span in zip(record.advice.entries, spans, strict=True):
            if polygon(record.outline(entry)).containsPoint(point, Qt.FillRule.WindingFill):
                self._editor.select(span)
