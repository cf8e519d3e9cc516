"""Working word by word: which word the cursor is in, its ink, its choices, and completions while typing."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QObject, QPointF, Qt, Signal
from PySide6.QtWidgets import QWidget

from athar.domain import LineRecord, Proposal, Source, Status
from athar.domain.text_spans import Span, span_at
from athar.evidence.parallels.variant_proposals import from_parallel
from athar.evidence.suggestions.apply_to_text import doubtful, entry_spans, fitted, replaced
from athar.evidence.suggestions.word_candidates import MOST_CHOICES
from athar.gui.keyboard_shortcuts import action, key_name
from athar.gui.pages.page_image_loader import polygon
from athar.gui.project.project_state import ProjectState
from athar.gui.review.line_editor import LineEditor
from athar.gui.review.word_choice_bar import ChoiceBar


class CurrentWord(QObject):
    word_lit = Signal(object)
    """The outline of the current word's ink."""

    def __init__(self, owner: QWidget, project_state: ProjectState, editor: LineEditor) -> None:
        super().__init__(owner)
        self._project_state, self._editor = project_state, editor
        self._typed_at: tuple[str, int] | None = None
        self.target: Span = (0, 0)
        """What a choice would replace."""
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

    def _spans(self, record: LineRecord) -> list[Span]:
        return entry_spans(record.advice, self._editor.text)

    def refresh(self) -> None:
        record, text, cursor = self._project_state.line, self._editor.text, self._editor.position
        spans = self._spans(record) if record else []
        current = span_at(spans, cursor)
        doubts = doubtful(record.advice, spans, text) if record and record.status is not Status.APPROVED else []
        self._editor.light([spans[index] for index in doubts], None if current is None else spans[current])
        choices: Sequence[Proposal] = ()
        if record and current is not None:
            entry, self.target = record.advice.entries[current], spans[current]
            standing = text[slice(*self.target)]
            # Once the word is changed, what was first read becomes a choice again.
            every = [*entry.choices, Proposal(Source.VISUAL, entry.text)]
            every = [fitted(choice, entry, standing) for choice in every]
            choices = [choice for choice in every if choice.text != standing][:MOST_CHOICES]
        if record and self._typed_at == (text, cursor):
            start, completions = self._project_state.counsel.completions(record, text, cursor)
            if completions:
                choices, self.target = completions, (start, cursor)
        self.word_lit.emit(record.outline(record.advice.entries[current]) if record and current is not None else ())
        hint = self.tr("Tab goes to the next doubtful word.") if doubts else self.tr("No word is left in doubt.")
        self.bar.show_choices(choices, self._editor.direction, hint if spans else "")
        for number, take in enumerate(self.takes):
            take.setEnabled(number < len(choices))

    def go_to_doubt(self, way: int, *, round_again: bool = True) -> None:
        """Select the next doubtful word, so that typing replaces it."""
        if (record := self._project_state.line) is None:
            return
        spans, (start, end) = self._spans(record), self._editor.selection
        doubts = [spans[index] for index in doubtful(record.advice, spans, self._editor.text)][::way]
        onward = [span for span in doubts if (span[0] >= end if way > 0 else span[1] <= start)]
        for span in (onward or doubts * round_again)[:1]:
            self._editor.select(span)

    def take(self, number: int) -> None:
        record, choice = self._project_state.line, self.bar.choices[number]
        if record is None or record.reading is None:
            return
        text, end = replaced(self._editor.text, self.target, choice.text)
        origin = record.reading.model if choice.source is Source.VISUAL else record.advice.model
        proposal = Proposal(choice.source, choice.text, origin)
        if choice.source is Source.PARALLEL:
            proposal = from_parallel(record.advice.parallel.matches[0], choice.text)
        self._typed_at = None
        if self._project_state.accept(proposal, text):
            self._editor.select((end, end))
            self.go_to_doubt(1, round_again=False)

    def go_to_ink(self, point: QPointF) -> None:
        if record := self._project_state.line:
            for entry, span in zip(record.advice.entries, self._spans(record), strict=True):
                if polygon(record.outline(entry)).containsPoint(point, Qt.FillRule.WindingFill):
                    self._editor.select(span)
