"""The line's parallel: the passage in its context, its citation, and what the ink says of each difference."""

from collections.abc import Sequence
from functools import partial
from html import escape

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QGridLayout, QHBoxLayout, QLabel, QVBoxLayout, QWidget

from athar.domain import Difference, LineRecord, Match, Parallel, ParallelState, Reason, Verdict
from athar.domain.text_spans import Span, span_at
from athar.evidence.parallels.ink_test import bare_words
from athar.evidence.parallels.variant_proposals import difference_spans, from_parallel, variant
from athar.evidence.suggestions.apply_to_text import with_parallel
from athar.gui import theme
from athar.gui.keyboard_shortcuts import action, button
from athar.gui.project.project_state import ProjectState
from athar.gui.review.line_editor import LineEditor
from athar.gui.translation import translated
from athar.gui.widgets.text_display import cited
from recognizer.language.letters import letters, spells


def _arabic_label(pixels: int) -> QLabel:
    """Takes markup, in which every piece of the user's text has to be escaped."""
    made = QLabel()
    made.setTextFormat(Qt.TextFormat.RichText)
    made.setWordWrap(True)
    made.setFont(theme.arabic(pixels))
    return made


def _marked(text: str, verdict: Verdict) -> str:
    """Each verdict has a line of its own kind, and not only a colour."""
    colours = theme.colours()
    styles = {
        Verdict.AGREES: "",
        Verdict.SUPPORTED: f"background: {colours.selected}; text-decoration: underline",
        Verdict.DIFFERS: f"background: {colours.changed}; text-decoration: overline",
    }
    return f'<span style="{styles[verdict]}">{escape(text)}</span>'


class ParallelCard(QFrame):
    def __init__(self, owner: QWidget, project_state: ProjectState, editor: LineEditor) -> None:
        super().__init__()
        self._project_state, self._editor = project_state, editor
        self._shown: tuple[str, Parallel] | None = None
        self.match: Match | None = None
        self.differences: Sequence[Difference] = ()
        self.take = action(owner, self.tr("Take the &parallel's supported words"), self._take, "F3")
        edited = action(
            owner, self.tr("Take them with its vowels and punctuation"), partial(self._take, as_edited=True), "Shift+F3"
        )
        self.note = action(owner, self.tr("Note a &variant for the apparatus"), self._note, "F4")
        self.commands = [self.take, edited, self.note]
        self.state, self.citation = theme.label(kind="channel", wrap=True), theme.label(kind="muted", wrap=True)
        self.passage = _arabic_label(21)
        self._rows = {
            Verdict.SUPPORTED: (theme.label(self.tr("The ink supports this"), "muted"), _arabic_label(19)),
            Verdict.DIFFERS: (theme.label(self.tr("The manuscript seems to differ"), "muted"), _arabic_label(19)),
        }
        self._body = QWidget()
        grid, keys = QGridLayout(self._body), QHBoxLayout()
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setVerticalSpacing(0)
        grid.setColumnStretch(1, 1)
        grid.addWidget(self.passage, 0, 0, 1, 2)
        for row, widgets in enumerate(self._rows.values(), 1):
            for column, widget in enumerate(widgets):
                grid.addWidget(widget, row, column)
        keys.setSpacing(6)
        keys.addWidget(self.citation, 1)
        keys.addWidget(button(self.note, self.tr("Note variant")))
        keys.addWidget(button(self.take, self.tr("Take supported")))
        grid.addLayout(keys, 3, 0, 1, 2)
        stack = QVBoxLayout(self)
        stack.setContentsMargins(10, 6, 10, 6)
        stack.setSpacing(2)
        stack.addWidget(self.state)
        stack.addWidget(self._body)
        self.setObjectName("card")

    def show_line(self, record: LineRecord | None) -> None:
        parallel = record.advice.parallel if record else Parallel()
        if record is None or self._shown != (record.line.id, parallel):
            self._shown = (record.line.id, parallel) if record else None
            self.match = next(iter(parallel.matches), None)
            self.differences = record.advice.differences if record else ()
            if self.match and parallel.state is ParallelState.AMBIGUOUS:
                self.differences = self._compare(self.match)
        names = {
            ParallelState.UNIQUE: self.tr("Parallel: unique."),
            ParallelState.AMBIGUOUS: self.tr("Parallel: ambiguous."),
            ParallelState.ABSTAIN: self.tr("No parallel."),
        }
        self.state.setText(f"{names[parallel.state]} {translated(parallel.reason)}")
        self.setVisible(parallel.reason is not Reason.NO_LIBRARY)
        self._fill()

    def _compare(self, match: Match) -> Sequence[Difference]:
        record = self._project_state.line
        return (
            self._project_state.counsel.suggester.compare(record.line.id, record.reading, match)
            if record and record.reading
            else ()
        )

    def show_match(self, match: Match) -> None:
        """Another of the line's matches, tested against the ink in its turn."""
        if match != self.match:
            self.match, self.differences = match, self._compare(match)
            self._fill()

    def _fill(self) -> None:
        self._body.setVisible(self.match is not None)
        for command in self.commands:
            command.setEnabled(bool(self.differences))
        self.note.setEnabled(bool(self._open_variants()))
        if self.match is None:
            return
        block, muted = f'<div dir="{self._editor.direction}">{{}}</div>', theme.colours().muted
        before, after = (
            f'<span style="color: {muted}">{escape(text)}</span>' for text in (self.match.before, self.match.after)
        )
        words = " ".join(_marked(d.edition, d.verdict) for d in self.differences if d.edition) or escape(
            self.match.text
        )
        self.passage.setText(block.format(f"{before} <b>⟦</b>{words}<b>⟧</b> {after}"))
        self.citation.setText(cited(self.match.citation))
        unnoted = [difference for difference, _ in self._open_variants()]
        for verdict, (name, text) in self._rows.items():
            items = [
                # In an apparatus the manuscript's words stand before the bracket, and the other witness's behind it.
                f"{escape(d.visual) or '∅'} ] " * (verdict is Verdict.DIFFERS)
                + _marked(bare_words(d.edition) or "∅", verdict)
                + " ✓" * (verdict is Verdict.DIFFERS and d not in unnoted)
                for d in self.differences
                if d.verdict is verdict
            ]
            text.setText(block.format(" &nbsp;|&nbsp; ".join(f"\u200f{item}\u200f" for item in items)))
            name.setVisible(bool(items))
            text.setVisible(bool(items))

    def _open_variants(self) -> list[tuple[Difference, Span]]:
        """The differences that are not yet noted, with their places in the text."""
        record, text = self._project_state.line, self._editor.text
        if record is None or self.match is None:
            return []
        noted = {(v.citation, v.text, v.anchor(text)) for v in record.variants}
        return [
            (difference, span)
            for difference, span in zip(self.differences, difference_spans(self.differences, text), strict=True)
            if difference.verdict is not Verdict.AGREES
            and not spells(text[slice(*span)], letters(bare_words(difference.edition)))
            and (self.match.citation, bare_words(difference.edition), span) not in noted
        ]

    def _take(self, *, as_edited: bool = False) -> None:
        if self.match:
            self._project_state.accept(
                from_parallel(self.match, with_parallel(self.differences, self._editor.text, as_edited=as_edited))
            )

    def _note(self) -> None:
        """The difference at the cursor, or else the first in which the manuscript seems to differ."""
        waiting = self._open_variants()
        differing = [item for item in waiting if item[0].verdict is Verdict.DIFFERS]
        # At the very start of a line, the cursor is only where it was put.
        at = span_at([span for _, span in waiting], self._editor.position) if self._editor.position else None
        for difference, span in differing[:1] if at is None else [waiting[at]]:
            if self.match:
                self._project_state.note_variant(variant(self.match, difference, self._editor.text, span))
