"""This module follows the word that the cursor is in, and offers its choices, completions and corrections."""

from collections import defaultdict
from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QObject, QPointF, Qt, Signal
from PySide6.QtWidgets import QWidget

from athar.domain import Action, LineRecord, Proposal
from athar.domain.word_correspondence import Span, word_spans
from athar.gui.actions_with_shortcuts import action, key_name
from athar.gui.interlinear.line_editor import LineEditor
from athar.gui.interlinear.word_keys import WordKeys
from athar.gui.interlinear.word_signs import WordSigns
from athar.gui.pages.page_image_loader import polygon
from athar.gui.project.project_state import ProjectState
from athar.gui.review.word_choice_bar import ChoiceBar
from athar.gui.widgets.display_names import source_name
from athar.workflows.line_evidence import MOST_CHOICES, LineWords, TakenChoice, take_word_choice


class CurrentWord(QObject):
    """This object keeps the editor's signs and the bar of word choices in step with the text and the cursor."""

    outline_changed = Signal(object)
    """This gives the outline of the current word's ink, which is empty if the cursor is in no word."""
    refreshed = Signal()

    def __init__(self, owner: QWidget, project_state: ProjectState, editor: LineEditor) -> None:
        super().__init__(owner)
        self._project_state = project_state
        self._editor = editor
        self._typed_at: tuple[str, int] | None = None
        """These are the text and the cursor after the last keystroke. Completions are offered until either changes."""
        self._typed: dict[str, dict[int, str]] = defaultdict(dict)
        """This holds, by a line's id and an entry's index, the wording that the scholar last typed for it."""
        self._typed_over: tuple[str, Span] | None = None
        """If the latest typing began on selected words, these are the text at that time and the span of those words."""
        self._shown: tuple[object, ...] = ()
        self.target: Span = (0, 0)
        """A choice would replace this span of the text."""
        self.signs = WordSigns()
        self._has_lone_letter = False
        """This is true while one letter, or a space, has just been typed over a longer word."""
        self.keys = WordKeys(owner, editor, lambda: self.signs.doubtful, self.finish_word)
        self.switches = [
            action(owner, self.tr("The word: visual reading or proposal"), self._switch_word, "F2"),
            action(owner, self.tr("The line: visual reading or proposal"), self._switch_line, "Shift+F2"),
        ]
        self.takes = [
            action(owner, self.tr("Take word choice {0}").format(n + 1), partial(self.take, n), f"Ctrl+{n + 1}")
            for n in range(MOST_CHOICES)
        ]
        self.bar = ChoiceBar()
        self.bar.picked.connect(lambda number: self.takes[number].trigger())
        editor.cursorPositionChanged.connect(self._follow_cursor)
        editor.selectionChanged.connect(self._follow_cursor)
        editor.edited.connect(self._note_typing)

    def words_of(self, record: LineRecord, text: str) -> LineWords:
        """Return the words of a line's text. Those that stand as the scholar typed them count as passed."""
        words = LineWords(record, text)
        typed = self._typed.get(record.line.id, {})
        words.typed = {index for index in typed if index < len(words.spans) and words.wording(index) == typed[index]}
        return words

    def _words(self) -> LineWords | None:
        record = self._project_state.line
        return self.words_of(record, self._editor.text) if record else None

    def _note_typing(self) -> None:
        words = self._words()
        if words and self._editor.is_typing:
            self._follow_typing()
            word = words.word_at(self._editor.selection)
            if word:
                self._typed[words.record.line.id][word.index] = words.wording(word.index)
        self.refresh()

    def _follow_typing(self) -> None:
        text, (start, end) = self._editor.before_edit
        if start < end:
            starts, ends = zip(*word_spans(text) or [(0, 0)], strict=True)
            self._typed_over = (text, (start, end)) if start in starts and end in ends else None
        elif self._typed_at != (text, end):
            self._typed_over = None
        self._typed_at = (self._editor.text, self._editor.position)

    def _offers_while_typing(self, record: LineRecord) -> tuple[int, Sequence[Proposal]]:
        """Return where the typed word starts, and the wordings that may take the place of it up to the cursor."""
        counsel = self._project_state.counsel
        text = self._editor.text
        cursor = self._editor.position
        if self._typed_over:
            old_text, (start, end) = self._typed_over
            if start <= cursor and text[:start] + text[cursor:] == old_text[:start] + old_text[end:]:
                return start, counsel.after_typing_over(record, old_text, (start, end), text[start:cursor])
        return counsel.completions(record, text, cursor)

    def forget_typing(self) -> None:
        """Stop counting the current line's words as passed because they were typed, once that typing is undone."""
        if self._project_state.line:
            self._typed.pop(self._project_state.line.line.id, None)
        self._typed_at = None

    def _follow_cursor(self) -> None:
        editor = self._editor
        is_shown = self._shown == (editor.text, editor.selection)
        if not (is_shown or editor.is_changing):
            self.refresh()

    def refresh(self) -> None:
        """Mark the current word, the doubtful ones and the changed ones, and show the choices at the cursor."""
        editor = self._editor
        self._shown = (editor.text, editor.selection)
        words = self._words()
        word = words.word_at(editor.selection) if words else None
        self.signs = WordSigns.of(words) if words else WordSigns()
        editor.show_signs([self.signs])
        editor.shade_word(word.span if word else None)
        choices: Sequence[Proposal] = ()
        visual = None
        if words and word:
            choices = word.choices
            self.target = word.span
            visual = words.record.advice.entries[word.index].text
        is_typing = False
        if words and self._typed_at == (editor.text, editor.position):
            start, completions = self._offers_while_typing(words.record)
            if completions:
                is_typing = True
                choices = completions
                self.target = (start, editor.position)
        self.outline_changed.emit(word.outline if word else ())
        self._has_lone_letter = is_typing and self._is_lone_letter()
        hint = self._hint() if words and words.spans else ""
        self.bar.show_choices(choices, self._captions(choices, visual, is_typing=is_typing), editor.direction, hint)
        for number, take in enumerate(self.takes):
            take.setEnabled(number < len(choices))
        self.refreshed.emit()

    def _is_lone_letter(self) -> bool:
        if self._typed_over is None:
            return False
        _, (old_start, old_end) = self._typed_over
        return self.target == (old_start, old_start + 1) and old_end - old_start > 1

    def finish_word(self) -> bool:
        """Take the first correction if a lone letter has just been typed over a word, and say whether one had."""
        record = self._project_state.line
        if not (record and self._has_lone_letter):
            return False
        self._apply(take_word_choice(record, self._editor.text, self.target, self.bar.choices[0]))
        return True

    def _captions(self, choices: Sequence[Proposal], visual: str | None, *, is_typing: bool) -> list[str]:
        """Return each choice's keys and, unless it was made from typed letters, where it comes from."""
        captions: list[str] = []
        for choice, take in zip(choices, self.takes, strict=False):
            key = key_name(take)
            if self._has_lone_letter and not captions:
                captions.append(self.tr("{0} or {1}").format(key, key_name(self.keys.next_doubt)))
            elif is_typing:
                captions.append(key)
            elif choice.text == visual:
                captions.append(self.tr("{0} or {1} · visual reading").format(key, key_name(self.switches[0])))
            else:
                captions.append(f"{key} · {source_name(choice.source)}")
        return captions

    def _hint(self) -> str:
        start, end = self._editor.selection
        if start < end:
            return self.tr("Type the word, or type only its right letter and press Tab.")
        if self.signs.doubtful:
            hint = self.tr("{0} selects the next doubtful word. Hold Alt to select any word by its number.")
            return hint.format(key_name(self.keys.next_doubt))
        return self.tr("No word is marked, but any may be wrong. Hold Alt to select one by its number.")

    def _apply(self, taken: TakenChoice) -> bool:
        """Log a wording and put it into the text, with the cursor at its end. Return False if that fails."""
        self._typed_at = None
        answer = self._project_state.reject if taken.action is Action.REJECT else self._project_state.accept
        if not answer(taken.proposal, taken.text):
            return False
        self._editor.select((taken.cursor, taken.cursor))
        return True

    def take(self, number: int) -> None:
        """Put the choice with this index into the text, and go on to the next doubtful word."""
        record = self._project_state.line
        if record and self._apply(take_word_choice(record, self._editor.text, self.target, self.bar.choices[number])):
            self.keys.go_to_doubt(1, round_again=False)

    def _switch_word(self) -> None:
        words = self._words()
        word = words.word_at(self._editor.selection) if words else None
        taken = words.switched_word(word.index) if words and word else None
        if taken is None or word is None:
            self._project_state.remarked.emit(self.tr("Here the proposal and the visual reading are the same."))
        elif self._apply(taken):
            switched = self._words()
            if switched and word.index < len(switched.spans):
                self._editor.select(switched.spans[word.index])

    def _switch_line(self) -> None:
        words = self._words()
        taken = words.switched_line() if words else None
        if taken is None:
            self._project_state.remarked.emit(self.tr("Here the proposal and the visual reading are the same."))
        elif self._apply(taken):
            self.keys.go_to_doubt(1)

    def go_to_ink(self, point: QPointF) -> None:
        """Select the word whose ink is at this point of the page."""
        words = self._words()
        if words is None:
            return
        for entry, span in zip(words.record.advice.entries, words.spans, strict=True):
            if polygon(words.record.outline(entry)).containsPoint(point, Qt.FillRule.WindingFill):
                self._editor.select(span)
