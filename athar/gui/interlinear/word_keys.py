"""This module has the keys that select words: the next doubtful one, the next of any kind, or one by its number."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from athar.domain.word_correspondence import Span, word_spans
from athar.gui.actions_with_shortcuts import action
from athar.gui.interlinear.line_editor import LineEditor
from recognizer.direction import Direction

_DIGITS = "1234567890"
# The numbers stay on the first ten words until the cursor has passed this many, and then move on by as many.
_NUMBERS_STEP = 7


def numbered_words(text: str, cursor: int) -> dict[str, Span]:
    """Return the words that Alt and a digit select, by that digit."""
    spans = word_spans(text)
    words_before = sum(end < cursor for _, end in spans)
    first = max(min(words_before // _NUMBERS_STEP * _NUMBERS_STEP, len(spans) - len(_DIGITS)), 0)
    return dict(zip(_DIGITS, spans[first:], strict=False))


class WordKeys(QObject):
    """Each of these commands selects a word, so that typing replaces it.

    `doubtful` gives the words in doubt. `finish_word` puts a lone typed letter into its word, if there is one.
    """

    def __init__(
        self,
        owner: QWidget,
        editor: LineEditor,
        doubtful: Callable[[], Sequence[Span]],
        finish_word: Callable[[], bool],
    ) -> None:
        super().__init__(owner)
        self._finish_word = finish_word
        self._editor = editor
        self._doubtful = doubtful
        self.next_doubt = action(owner, self.tr("Next doubtful &word"), self._go_on, "Tab")
        previous_doubt = action(
            owner, self.tr("Previous doubtful word"), partial(self.go_to_doubt, -1), "Shift+Tab", "Shift+Backtab"
        )
        self.leftward = action(owner, self.tr("Select the word to the left"), partial(self._step, 1), "Alt+Left")
        rightward = action(owner, self.tr("Select the word to the right"), partial(self._step, -1), "Alt+Right")
        self.moves = [self.next_doubt, previous_doubt, self.leftward, rightward]
        self.by_number = [
            action(owner, self.tr("Select word {0}").format(digit), partial(self._select_number, digit), f"Alt+{digit}")
            for digit in _DIGITS
        ]

    def _go_on(self) -> None:
        has_finished = self._finish_word()
        self.go_to_doubt(1, round_again=not has_finished)

    def _select_number(self, digit: str) -> None:
        span = numbered_words(self._editor.text, self._editor.position).get(digit)
        if span:
            self._editor.select(span)

    def _select_next(self, spans: Sequence[Span], way: int) -> bool:
        """Select the first of the spans that lies beyond the selection in this direction, and say if there was one."""
        selection = self._editor.selection
        selection_start, selection_end = selection
        if way > 0:
            ahead = [(start, end) for start, end in spans if start >= selection_end]
        else:
            ahead = [(start, end) for start, end in reversed(spans) if end <= selection_start]
        ahead = [span for span in ahead if span != selection]
        if ahead:
            self._editor.select(ahead[0])
        return bool(ahead)

    def go_to_doubt(self, way: int, *, round_again: bool = True) -> None:
        """Select the next doubtful word if `way` is 1, or the previous one if it is -1, so that typing replaces it.

        With `round_again`, the search goes on from the other end of the line.
        """
        doubtful = self._doubtful()
        if not self._select_next(doubtful, way) and doubtful and round_again:
            self._editor.select(doubtful[0] if way > 0 else doubtful[-1])

    def _step(self, leftward: int) -> None:
        """Select the word to the left if `leftward` is 1, or to the right if it is -1. At the end, go round."""
        way = leftward if self._editor.direction is Direction.RTL else -leftward
        spans = word_spans(self._editor.text)
        if spans and not self._select_next(spans, way):
            self._editor.select(spans[0] if way > 0 else spans[-1])
