"""This module shows a line's parallel beside the editor's text, with commands to take its words or note a variant."""

from functools import partial

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFrame, QHBoxLayout, QVBoxLayout, QWidget

from athar.domain import LineRecord, Match, Parallel, ParallelState, Proposal, Reason
from athar.gui import theme
from athar.gui.actions_with_shortcuts import action, button
from athar.gui.interlinear.line_editor import LineEditor
from athar.gui.parallels.citation_text import cited
from athar.gui.parallels.passage_row import PassageRow
from athar.gui.parallels.siglum_form import ask_siglum
from athar.gui.project.project_state import ProjectState
from athar.gui.translation import translated
from athar.gui.widgets.elided_label import ElidedLabel
from athar.workflows.library.compare_parallel import (
    ComparedParallel,
    ComparedWord,
    Comparison,
    WordState,
    best_parallel,
    compare_parallel,
)
from athar.workflows.library.source_sigla import give_siglum, siglum_of

_HEIGHT = 106


class ParallelCard(QFrame):
    """This card compares one of the line's matches in the library with the editor's text. Its height never changes."""

    def __init__(self, owner: QWidget, project_state: ProjectState, editor: LineEditor) -> None:
        super().__init__()
        self._project_state = project_state
        self._editor = editor
        self._shown: tuple[str, Parallel] | None = None
        """These are the line's id and its parallel. The chosen match stays in view until one of them changes."""
        self._compared: ComparedParallel | None = None
        self._comparison: Comparison | None = None
        self._notice = ""
        self.take_word = action(owner, self.tr("Take the parallel's &word at the cursor"), self._take_current, "F3")
        self.take_supported = action(owner, self.tr("Take the &parallel's supported words"), self._take_all, "Ctrl+F3")
        take_as_edited = action(
            owner,
            self.tr("Take them with its vowels and punctuation"),
            partial(self._take_all, as_edited=True),
            "Shift+F3",
        )
        self.note = action(owner, self.tr("Note a &variant for the apparatus"), self._note, "F4")
        self.commands = [self.take_word, self.take_supported, take_as_edited, self.note]
        self.state = theme.label(kind="channel")
        self.machine_notice = theme.label(self.tr("Machine text"))
        self.citation = ElidedLabel("muted")
        self.passage = PassageRow()
        self._lay_out()
        self.passage.clicked.connect(self._take)
        editor.edited.connect(self._compare)
        editor.cursorPositionChanged.connect(self._follow_cursor)

    def _small_button(self, command: QAction, text: str) -> QWidget:
        made = button(command, text)
        made.setObjectName("small")
        made.setToolTip(command.text().replace("&", ""))
        return made

    def _lay_out(self) -> None:
        footer = QHBoxLayout()
        footer.setSpacing(6)
        footer.addWidget(self.state)
        footer.addWidget(self.machine_notice)
        footer.addWidget(self.citation, 1)
        footer.addWidget(self._small_button(self.take_word, self.tr("Take")))
        footer.addWidget(self._small_button(self.take_supported, self.tr("All supported")))
        footer.addWidget(self._small_button(self.note, self.tr("Variant")))
        stack = QVBoxLayout(self)
        stack.setContentsMargins(10, 6, 10, 6)
        stack.setSpacing(0)
        stack.addWidget(self.passage)
        stack.addLayout(footer)
        self.setObjectName("card")
        self.setAccessibleName(self.tr("The line's parallel"))
        self.setFixedHeight(_HEIGHT)

    @property
    def match(self) -> Match | None:
        """Return the match that is shown, if there is one."""
        return self._compared.match if self._compared else None

    def show_line(self, record: LineRecord | None) -> None:
        """Show the line's best match, or say why it has none. The card is hidden if the project has no library."""
        parallel = record.advice.parallel if record else Parallel()
        if record is None:
            self._shown = None
            self._compared = None
        elif self._shown != (record.line.id, parallel):
            self._shown = (record.line.id, parallel)
            self._compared = best_parallel(self._project_state.counsel, record)
        names = {
            ParallelState.UNIQUE: self.tr("Parallel: unique"),
            ParallelState.AMBIGUOUS: self.tr("Parallel: ambiguous"),
            ParallelState.ABSTAIN: self.tr("No parallel"),
        }
        self._notice = "" if parallel.reason is Reason.NO_LIBRARY else translated(parallel.reason.message)
        self.state.setText(names[parallel.state])
        self.state.setToolTip(self._notice)
        self.setVisible(self._project_state.counsel.matcher is not None)
        self._compare()

    def show_match(self, match: Match) -> None:
        """Test another of the line's matches against the ink, and show it."""
        record = self._project_state.line
        if record and match != self.match:
            self._compared = compare_parallel(self._project_state.counsel, record, match)
            self._compare()

    def _compare(self) -> None:
        """Set the match against the editor's present text."""
        record = self._project_state.line
        compared = self._compared
        comparison = Comparison(compared, record, self._editor.text) if compared and record else None
        self._comparison = comparison
        self.passage.show_words(comparison.words if comparison else (), self._editor.direction, self._notice)
        self.citation.setText(cited(compared.match.citation) if compared else "")
        self.machine_notice.setVisible(compared is not None and compared.match.by_machine)
        for command in self.commands:
            command.setEnabled(comparison is not None)
        self._follow_cursor()

    def _follow_cursor(self) -> None:
        comparison = self._comparison
        # The cursor moves before the editor says that its text has changed.
        if comparison is None or comparison.text == self._editor.text:
            self.passage.set_current(comparison.word_at(self._editor.selection) if comparison else None)

    def _present_comparison(self) -> Comparison | None:
        if self._comparison and self._comparison.text != self._editor.text:
            self._compare()
        return self._comparison

    def _take(self, word: ComparedWord) -> None:
        """Put one word of the parallel into the line, and leave the cursor after it."""
        comparison = self._present_comparison()
        if comparison is None or word not in comparison.words or self._editor.isReadOnly():
            return
        if word.state is WordState.AGREES:
            self._editor.select(word.span)
            return
        taken = comparison.take(word)
        self._project_state.accept(taken.proposal, taken.text)
        if self._editor.text == taken.text:
            self._editor.select((taken.cursor, taken.cursor))

    def _take_current(self) -> None:
        comparison = self._present_comparison()
        word = comparison.word_at(self._editor.selection) if comparison else None
        if word is None or word.state is WordState.AGREES:
            self._project_state.remarked.emit(self.tr("The parallel has no other word at the cursor."))
        else:
            self._take(word)

    def _take_all(self, *, as_edited: bool = False) -> None:
        comparison = self._present_comparison()
        if comparison is None:
            return
        proposal = comparison.supported_wording(as_edited=as_edited)
        if proposal.text.split() == comparison.text.split():
            self._project_state.remarked.emit(
                self.tr("The line already has all of the parallel that the ink supports.")
            )
        else:
            self._project_state.accept(proposal)

    def _note(self) -> None:
        """Note the difference at the cursor as a variant, or else the first in which the manuscript seems to differ."""
        comparison = self._present_comparison()
        word = comparison.word_to_note(self._editor.selection) if comparison else None
        if comparison and word:
            self._project_state.attempt(partial(self._note_variant, comparison.match, comparison.variant(word)))
        else:
            self._project_state.remarked.emit(self.tr("No variant of this line is left to note."))

    def _note_variant(self, match: Match, variant: Proposal) -> None:
        """Note a variant, after asking for its source's siglum if that has none yet."""
        project_state = self._project_state
        project = project_state.project
        shown = self._shown
        siglum = siglum_of(project, match.source)
        if not siglum:
            siglum = ask_siglum(self, project, match.source) or ""
            if not siglum:
                return
            project_state.amend(partial(give_siglum, project, match.source, siglum))
        # A background job may have changed the line while the form was open.
        if self._shown != shown:
            return
        project_state.note_variant(variant)
        if project_state.line and variant in project_state.line.variants:
            project_state.remarked.emit(self._noted_remark(variant, siglum))

    def _noted_remark(self, variant: Proposal, siglum: str) -> str:
        _, lemma, _ = variant.lemma or ("", "", "")
        if not lemma:
            sentence = self.tr("Noted for the apparatus: ({0}) adds “{2}”.")
        elif not variant.text:
            sentence = self.tr("Noted for the apparatus: ({0}) lacks “{1}”.")
        else:
            sentence = self.tr("Noted for the apparatus: ({0}) has “{2}” for “{1}”.")
        # Unicode isolates keep the Arabic words in their places in a sentence of either direction.
        return sentence.format(*(f"\u2068{words}\u2069" for words in (siglum, lemma, variant.text)))
