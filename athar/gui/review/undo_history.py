"""This module undoes and redoes typing and logged steps in one order, returns to the word, and says what it did."""

from dataclasses import dataclass, replace

from PySide6.QtCore import QObject

from athar.domain import Action, Status
from athar.domain.markup import Kind
from athar.domain.word_correspondence import Span, differing_words
from athar.gui.interlinear.line_editor import LineEditor
from athar.gui.markup.mark_labels_and_keys import MarkKinds
from athar.gui.project.project_state import OutsideStep, ProjectState
from athar.gui.review.word_at_cursor import CurrentWord
from athar.gui.translation import isolated
from athar.workflows.undo_and_redo import UndoneLine, UndoneStep

_MOST_QUOTED = 40


@dataclass(frozen=True)
class _Typing:
    """This is a run of keys that changed one line's text."""

    line_id: str
    before: str
    after: str
    was_untouched: bool
    """This is true if the line had no draft before, so that undoing leaves it with none."""


def _quoted(text: str, span: Span) -> str:
    start, end = span
    words = text[start:end]
    return isolated(words if len(words) <= _MOST_QUOTED else words[:_MOST_QUOTED] + "…")


class UndoHistory(QObject):
    """This object remembers this sitting's typing and outside steps, and where among them the logged steps lie."""

    def __init__(self, project_state: ProjectState, editor: LineEditor, words: CurrentWord) -> None:
        super().__init__(editor)
        self._project_state = project_state
        self._editor = editor
        self._words = words
        self._kinds = MarkKinds(self)
        self._done: list[_Typing | OutsideStep | None] = []
        """None stands for a step that the project's log undoes."""
        self._undone: list[_Typing | OutsideStep | UndoneStep] = []
        self._is_replaying = False
        self._run_ends_at: tuple[str, Span] | None = None
        """A key that finds the editor with this text and selection goes on with the latest run of typing."""
        editor.edited.connect(self._note_typing)
        project_state.step_taken.connect(self._note_step)
        project_state.outside_step_taken.connect(self._note_outside_step)
        project_state.undone.connect(self._show_undone)
        project_state.redone.connect(self._show_redone)

    def _note_typing(self) -> None:
        record = self._project_state.line
        editor = self._editor
        if record is None or self._is_replaying:
            return
        self._undone.clear()
        latest = self._done[-1] if self._done else None
        if isinstance(latest, _Typing) and latest.line_id == record.line.id and self._run_ends_at == editor.before_edit:
            self._done[-1] = replace(latest, after=editor.text)
        else:
            before, _ = editor.before_edit
            was_untouched = record.draft is None and before == record.text
            self._done.append(_Typing(record.line.id, before, editor.text, was_untouched))
        ends_word = editor.text[: editor.position].endswith(" ")
        self._run_ends_at = None if ends_word else (editor.text, editor.selection)

    def _note_step(self) -> None:
        self._done.append(None)
        self._undone.clear()

    def _note_outside_step(self, step: OutsideStep) -> None:
        self._done.append(step)
        self._undone.clear()

    def undo(self) -> None:
        """Take back the latest typing or logged step, on whichever line it was made."""
        if self._project_state.waits_for_large_step():
            return
        while self._done:
            step = self._done.pop()
            if step is None:
                break
            if isinstance(step, OutsideStep):
                step.undo()
                self._undone.append(step)
                return
            if self._retype(step.line_id, step.after, step.before):
                if step.was_untouched:
                    self._project_state.drop_draft()
                self._undone.append(step)
                self._report(self.tr("Undone: {0}"), self._show_change(step.after, step.before))
                return
        self._project_state.undo()

    def redo(self) -> None:
        """Make the step again that was last undone."""
        if self._project_state.waits_for_large_step():
            return
        if not self._undone:
            self._project_state.remarked.emit(self.tr("There is nothing to redo."))
            return
        step = self._undone.pop()
        if isinstance(step, OutsideStep):
            step.redo()
            self._done.append(step)
        elif not isinstance(step, _Typing):
            self._project_state.redo(step)
        elif self._retype(step.line_id, step.before, step.after):
            self._done.append(step)
            self._report(self.tr("Redone: {0}"), self._show_change(step.before, step.after))
        else:
            self._project_state.remarked.emit(
                self.tr("That step cannot be redone, because its line has changed since.")
            )

    def _retype(self, line_id: str, old: str, new: str) -> bool:
        """Go to a line and change its text from `old` to `new`. Return False if it no longer has the old text."""
        state = self._project_state
        if state.project.page_of(line_id) is None or not state.go_to(line_id) or self._editor.text != old:
            return False
        self._is_replaying = True
        self._words.forget_typing()
        self._editor.retype(new)
        self._is_replaying = False
        self._run_ends_at = None
        return state.flush()

    def _report(self, template: str, what: str) -> None:
        self._project_state.remarked.emit(template.format(what))

    def _show_change(self, old: str, new: str) -> str:
        """Select the words of the editor's new text that differ from the old, and return a sentence about them."""
        old_span, new_span = differing_words(old, new)
        self._editor.select(new_span)
        gone = _quoted(old, old_span)
        come = _quoted(new, new_span)
        if old_span[0] == old_span[1]:
            return self.tr("“{0}” is put in.").format(come)
        if new_span[0] == new_span[1]:
            return self.tr("“{0}” is taken out.").format(gone)
        return self.tr("“{0}” takes the place of “{1}”.").format(come, gone)

    def _show_step(self, step: UndoneStep, *, is_redone: bool) -> str:
        """Select what a logged step was about in its first line, which is on show, and return a phrase for it."""
        first: UndoneLine = step[0]
        places = [each for each in first.entries if each.mark and each.mark.variation]
        entry = (places or first.entries)[-1]
        text = self._editor.text
        if len(step) > 1 and entry.action is Action.DECIDE:
            return self.tr("the approval of %n line(s).", "", len(step))
        other = first.after if is_redone else first.before
        was_approved_throughout = first.before.status is first.after.status is Status.APPROVED
        if entry.action is Action.DECIDE and was_approved_throughout and other.text != text:
            return self._show_change(other.text, text)
        if entry.action is Action.DECIDE:
            phrases = {
                Status.DOUBTFUL: self.tr("marking line {0} as doubtful."),
                Status.ILLEGIBLE: self.tr("marking line {0} as illegible."),
            }
            phrase = phrases.get(entry.status, self.tr("the approval of line {0}."))
            return phrase.format(self._project_state.line_index + 1)
        if entry.mark and entry.mark.by_machine and entry.action is Action.MARK and entry.mark.kind is not Kind.VARIANT:
            return self.tr("standard spelling in %n line(s).", "", len(step))
        if entry.mark:
            self._editor.select(entry.mark.span(text))
            phrase = self.tr("the mark {0}.") if entry.action is Action.MARK else self.tr("removing the mark {0}.")
            return phrase.format(isolated(self._kinds.describe(entry.mark)))
        if entry.action is Action.NOTE and entry.proposal:
            self._editor.select(entry.proposal.anchor(text))
            return self.tr("noting the variant “{0}”.").format(isolated(entry.proposal.text))
        other_text = self._project_state.advice.attached(other).working_text
        if other_text != text:
            return self._show_change(other_text, text)
        if entry.action is Action.REJECT:
            return self.tr("rejecting a reading.")
        return self.tr("taking a reading.")

    def _show_undone(self, step: UndoneStep) -> None:
        """Take note of a logged step that has been undone. An empty step stands for one that cannot be redone."""
        if not step:
            self._undone.clear()
            return
        self._undone.append(step)
        self._report(self.tr("Undone: {0}"), self._show_step(step, is_redone=False))

    def _show_redone(self, step: UndoneStep) -> None:
        self._done.append(None)
        self._report(self.tr("Redone: {0}"), self._show_step(step, is_redone=True))
