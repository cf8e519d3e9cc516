"""This module shows a line's parallel: the passage, its citation, and what the ink says about each difference."""

from collections.abc import Sequence
from functools import partial
from html import escape

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QGridLayout, QHBoxLayout, QLabel, QVBoxLayout, QWidget

from athar.domain import LineRecord, Match, Parallel, ParallelState, Reason, Verdict
from athar.gui import theme
from athar.gui.actions_with_shortcuts import action, button
from athar.gui.parallels.citation_text import cited
from athar.gui.project.project_state import ProjectState
from athar.gui.review.line_editor import LineEditor
from athar.gui.translation import translated
from athar.workflows.library.compare_parallel import ComparedParallel, PlacedDifference, best_parallel, compare_parallel


def _arabic_label(pixels: int) -> QLabel:
    """Return a label that shows HTML. Every piece of the user's text in it has to be escaped."""
    label = QLabel()
    label.setTextFormat(Qt.TextFormat.RichText)
    label.setWordWrap(True)
    label.setFont(theme.arabic(pixels))
    return label


def _marked(text: str, verdict: Verdict) -> str:
    """Return the text as HTML in the verdict's style. An underline or overline tells them apart without colour."""
    colours = theme.colours()
    styles = {
        Verdict.AGREES: "",
        Verdict.SUPPORTED: f"background: {colours.selected}; text-decoration: underline",
        Verdict.DIFFERS: f"background: {colours.changed}; text-decoration: overline",
    }
    return f'<span style="{styles[verdict]}">{escape(text)}</span>'


def _difference_html(placed: PlacedDifference) -> str:
    """Return one difference as HTML. Where the manuscript differs, a tick says that nothing is left to note."""
    difference = placed.difference
    html = _marked(placed.parallel_words or "∅", difference.verdict)
    if difference.verdict is Verdict.DIFFERS:
        # In an apparatus the manuscript's words stand before the bracket, and the other witness's behind it.
        manuscript_words = escape(difference.visual) or "∅"
        tick = "" if placed.can_be_noted else " ✓"
        html = f"{manuscript_words} ] {html}{tick}"
    return f"\u200f{html}\u200f"


def _passage_html(compared: ComparedParallel) -> str:
    """Return the matched words in brackets, between the words that surround them in the source."""
    match = compared.match
    muted = theme.colours().muted
    before = f'<span style="color: {muted}">{escape(match.before)}</span>'
    after = f'<span style="color: {muted}">{escape(match.after)}</span>'
    marked = [_marked(each.edition, each.verdict) for each in compared.differences if each.edition]
    words = " ".join(marked) or escape(match.text)
    return f"{before} <b>⟦</b>{words}<b>⟧</b> {after}"


class ParallelCard(QFrame):
    """This card shows one of the line's matches in the library, with commands to take its words or note a variant."""

    def __init__(self, owner: QWidget, project_state: ProjectState, editor: LineEditor) -> None:
        super().__init__()
        self._project_state = project_state
        self._editor = editor
        self._shown: tuple[str, Parallel] | None = None
        """These are the line's id and its parallel. The chosen match stays in view until one of them changes."""
        self._compared: ComparedParallel | None = None
        self.take = action(owner, self.tr("Take the &parallel's supported words"), self._take, "F3")
        edited = action(
            owner, self.tr("Take them with its vowels and punctuation"), partial(self._take, as_edited=True), "Shift+F3"
        )
        self.note = action(owner, self.tr("Note a &variant for the apparatus"), self._note, "F4")
        self.commands = [self.take, edited, self.note]
        self.state = theme.label(kind="channel", wrap=True)
        self.citation = theme.label(kind="muted", wrap=True)
        self.machine_notice = theme.label(self.tr("Unreviewed machine text"))
        self.passage = _arabic_label(21)
        self._rows = {
            Verdict.SUPPORTED: (theme.label(self.tr("The ink supports this"), "muted"), _arabic_label(19)),
            Verdict.DIFFERS: (theme.label(kind="muted"), _arabic_label(19)),
        }
        self._body = QWidget()
        self._lay_out()

    def _lay_out(self) -> None:
        grid = QGridLayout(self._body)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setVerticalSpacing(0)
        grid.setColumnStretch(1, 1)
        grid.addWidget(self.passage, 0, 0, 1, 2)
        for row, widgets in enumerate(self._rows.values(), 1):
            for column, widget in enumerate(widgets):
                grid.addWidget(widget, row, column)
        footer = QHBoxLayout()
        footer.setSpacing(6)
        footer.addWidget(self.citation, 1)
        footer.addWidget(button(self.note, self.tr("Note variant")))
        footer.addWidget(button(self.take, self.tr("Take supported")))
        grid.addLayout(footer, 3, 0, 1, 2)
        header = QHBoxLayout()
        header.addWidget(self.state, 1)
        header.addWidget(self.machine_notice)
        stack = QVBoxLayout(self)
        stack.setContentsMargins(10, 6, 10, 6)
        stack.setSpacing(2)
        stack.addLayout(header)
        stack.addWidget(self._body)
        self.setObjectName("card")

    @property
    def match(self) -> Match | None:
        """Return the match that is shown, if there is one."""
        return self._compared.match if self._compared else None

    def show_line(self, record: LineRecord | None) -> None:
        """Show the line's best match, or say why it has none. The card is hidden if there is no library."""
        parallel = record.advice.parallel if record else Parallel()
        if record is None:
            self._shown = None
            self._compared = None
        elif self._shown != (record.line.id, parallel):
            self._shown = (record.line.id, parallel)
            self._compared = best_parallel(self._project_state.counsel, record)
        names = {
            ParallelState.UNIQUE: self.tr("Parallel: unique."),
            ParallelState.AMBIGUOUS: self.tr("Parallel: ambiguous."),
            ParallelState.ABSTAIN: self.tr("No parallel."),
        }
        self.state.setText(f"{names[parallel.state]} {translated(parallel.reason.message)}")
        self.setVisible(parallel.reason is not Reason.NO_LIBRARY)
        self._show_comparison()

    def show_match(self, match: Match) -> None:
        """Test another of the line's matches against the ink, and show it."""
        record = self._project_state.line
        if record and match != self.match:
            self._compared = compare_parallel(self._project_state.counsel, record, match)
            self._show_comparison()

    def _show_comparison(self) -> None:
        record = self._project_state.line
        compared = self._compared
        placed = compared.placed_differences(record, self._editor.text) if compared and record else []
        self._body.setVisible(compared is not None)
        self.machine_notice.setVisible(compared is not None and compared.match.by_machine)
        for command in self.commands:
            command.setEnabled(bool(placed))
        self.note.setEnabled(any(each.can_be_noted for each in placed))
        if compared:
            self.passage.setText(self._in_line_direction(_passage_html(compared)))
            self.citation.setText(cited(compared.match.citation))
            self._name_differences(compared.match)
            self._list_differences(placed)

    def _name_differences(self, match: Match) -> None:
        """Say that the manuscript seems to differ, unless the parallel is as likely to be misread."""
        caption, _ = self._rows[Verdict.DIFFERS]
        if match.is_unreviewed_copy:
            caption.setText(self.tr("The machine text differs"))
        else:
            caption.setText(self.tr("The manuscript seems to differ"))

    def _list_differences(self, placed: Sequence[PlacedDifference]) -> None:
        for verdict, (caption, listing) in self._rows.items():
            items = [_difference_html(each) for each in placed if each.difference.verdict is verdict]
            listing.setText(self._in_line_direction(" &nbsp;|&nbsp; ".join(items)))
            caption.setVisible(bool(items))
            listing.setVisible(bool(items))

    def _in_line_direction(self, html: str) -> str:
        return f'<div dir="{self._editor.direction}">{html}</div>'

    def _take(self, *, as_edited: bool = False) -> None:
        if self._compared:
            self._project_state.accept(self._compared.supported_wording(self._editor.text, as_edited=as_edited))

    def _note(self) -> None:
        """Note the difference at the cursor as a variant, or else the first in which the manuscript seems to differ."""
        record = self._project_state.line
        if record is None or self._compared is None:
            return
        # The cursor is at offset 0 whenever a line is opened, so that position is not the scholar's choice.
        cursor = self._editor.position or None
        variant = self._compared.variant_to_note(record, self._editor.text, cursor)
        if variant:
            self._project_state.note_variant(variant)
