"""This module puts together the panel for reviewing a line: its ink, its text directly below, and the evidence."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QActionGroup
from PySide6.QtWidgets import QHBoxLayout, QTabWidget, QVBoxLayout, QWidget

from athar.domain import LineRecord, Proposal, Region, Status
from athar.domain.word_correspondence import Span
from athar.gui import theme
from athar.gui.actions_with_shortcuts import action, button
from athar.gui.markup.marked_text_box import MarkedText
from athar.gui.markup.markup_commands import MarkupCommands
from athar.gui.pages.page_image_loader import PageImageLoader
from athar.gui.parallels.parallel_card import ParallelCard
from athar.gui.project.project_state import ProjectState
from athar.gui.review.character_picker import CharacterPicker
from athar.gui.review.line_editor import LineEditor
from athar.gui.review.line_history import HistoryView
from athar.gui.review.line_image_view import LineView
from athar.gui.review.page_text_editor import PageText
from athar.gui.review.whole_line_wordings_list import EvidenceList
from athar.gui.review.word_at_cursor import CurrentWord
from athar.gui.widgets.display_names import region_name
from athar.workflows.line_evidence import Channel, LineWording, line_wordings
from recognizer.direction import Direction

_EVIDENCE_TAB = 0
_HISTORY_TAB = 1
_PAGE_TEXT_TAB = 2


class ReviewPanel(QWidget):
    """This panel shows the line under review, and owns the commands for editing it, deciding it and moving on.

    The menus are built from `review_actions`, `view_actions`, `go_actions` and `edit_actions`. `changing_actions`
    lists the commands that change the project, which a read-only project does not allow.
    """

    def __init__(self, project_state: ProjectState, image_loader: PageImageLoader) -> None:
        super().__init__()
        self._project_state = project_state
        self._shown_line_id: str | None = None
        self._shown_log_head: str | None = None
        self._place = theme.label(kind="heading")
        self.status = theme.label()
        self.ink = LineView(project_state, image_loader)
        self.editor = LineEditor(self)
        self.evidence = EvidenceList()
        self.history = HistoryView(project_state)
        self.words = CurrentWord(self, project_state, self.editor)
        self.card = ParallelCard(self, project_state, self.editor)
        self.page_text = PageText(self, project_state, self.editor)
        self._tabs = QTabWidget()
        self.markup = MarkupCommands(self, project_state, self.editor, self._selection)
        self.letters = CharacterPicker(self._insert)
        self._make_review_actions()
        self._make_view_and_go_actions()
        self._make_edit_actions()
        self._all_actions = QActionGroup(self)
        self._all_actions.setExclusive(False)
        for each in self.actions():
            self._all_actions.addAction(each)
        self._lay_out()
        project_state.line_changed.connect(self._show_line)
        project_state.draft_changed.connect(self._show_status)
        project_state.cursor_moved.connect(self._put_cursor)
        self.editor.cursorPositionChanged.connect(self._note_cursor)
        self.editor.edited.connect(self._typed)
        self.evidence.doubleClicked.connect(self.use.trigger)
        self.evidence.selectionModel().currentChanged.connect(self._follow_selection)
        self.ink.clicked.connect(self.words.go_to_ink)
        self.words.outline_changed.connect(self.ink.highlight_word)
        self._show_line()

    def _make_review_actions(self) -> None:
        project_state = self._project_state
        self.approve = action(
            self, self.tr("&Approve and go on"), lambda: project_state.decide(Status.APPROVED), "Return"
        )
        self.doubt = action(
            self, self.tr("Mark &doubtful"), lambda: project_state.decide(Status.DOUBTFUL), "Ctrl+Return"
        )
        self.mark_illegible = action(
            self, self.tr("Mark &illegible"), lambda: project_state.decide(Status.ILLEGIBLE), "Ctrl+Shift+Return"
        )
        self.use = action(self, self.tr("&Use the selected reading"), self._use, "Alt+Return")
        self.reject = action(self, self.tr("&Reject the selected reading"), self._reject, "Alt+Delete")
        self._select_next = action(
            self, self.tr("Select the next reading"), lambda: self._select_evidence(1), "Alt+Down"
        )
        self._suggestion_actions = [
            action(
                self, self.tr("Accept the &suggestion"), lambda: self._answer_suggestion(project_state.accept), "F2"
            ),
            action(
                self,
                self.tr("Reject the suggestion"),
                lambda: self._answer_suggestion(project_state.reject),
                "Shift+F2",
            ),
        ]
        self.drop_edit = action(self, self.tr("Go back to the decided te&xt"), self._drop_edit)
        self.doubtful_first = action(self, self.tr("Most &doubtful first"), self._set_order)
        self.doubtful_first.setCheckable(True)
        self.doubtful_first.setChecked(project_state.doubtful_first)
        self._deciding = [self.approve, self.doubt, self.mark_illegible]
        for each in self._deciding:
            # A key held down must not approve lines that no one has looked at.
            each.setAutoRepeat(False)
        self.review_actions: list[list[QAction]] = [
            self._deciding,
            [self.drop_edit],
            [*self.words.moves, *self.words.takes],
            self._suggestion_actions,
            self.card.commands,
            [
                self._select_next,
                action(self, self.tr("Select the previous reading"), lambda: self._select_evidence(-1), "Alt+Up"),
                self.use,
                self.reject,
            ],
            [action(self, self.tr("Show &history or evidence"), self._switch_history, "F6")],
        ]

    def _make_view_and_go_actions(self) -> None:
        project_state = self._project_state
        self.view_actions = [
            action(self, self.tr("The &page's text or the evidence"), self._switch_page_text, "Ctrl+P"),
            action(self, self.tr("&Vowels and rare letters"), self._switch_character_picker, "Ctrl+K"),
        ]
        self.go_actions = [
            action(self, self.tr("&Next line"), lambda: project_state.move(1), "Down"),
            action(self, self.tr("&Previous line"), lambda: project_state.move(-1), "Up"),
            action(self, self.tr("Next &unreviewed line"), project_state.next_waiting, "Ctrl+Down"),
            action(self, self.tr("Next page"), lambda: project_state.open_page(project_state.page_index + 1), "PgDown"),
            action(
                self, self.tr("Previous page"), lambda: project_state.open_page(project_state.page_index - 1), "PgUp"
            ),
        ]

    def _make_edit_actions(self) -> None:
        undo = action(self, self.tr("&Undo"), self._undo, "Ctrl+Z")
        redo = action(self, self.tr("&Redo typing"), self.editor.redo, "Ctrl+Y", "Ctrl+Shift+Z")
        cut = action(self, self.tr("Cu&t"), lambda: self._typing_box().cut(), "Ctrl+X")
        copy = action(self, self.tr("&Copy"), self._copy, "Ctrl+C")
        paste = action(self, self.tr("&Paste"), lambda: self._typing_box().paste(), "Ctrl+V")
        select_all = action(self, self.tr("Select &all"), lambda: self._typing_box().selectAll(), "Ctrl+A")
        self.edit_actions = [undo, redo, cut, copy, paste, select_all]
        self.changing_actions = [*self._deciding, self.drop_edit, self.use, self.reject, undo, redo, cut, paste]
        self.changing_actions += [*self._suggestion_actions, *self.words.takes, *self.card.commands]
        for group in self.markup.groups:
            self.changing_actions += group

    def _decision_buttons(self) -> QHBoxLayout:
        row = QHBoxLayout()
        self._drop_edit_button = button(self.drop_edit, self.tr("Drop the edit"))
        row.addWidget(self._drop_edit_button)
        row.addStretch()
        row.addWidget(button(self.mark_illegible, self.tr("Illegible")))
        row.addWidget(button(self.doubt, self.tr("Doubtful")))
        row.addWidget(button(self.approve, self.tr("Approve"), primary=True))
        return row

    def _evidence_tab(self) -> QWidget:
        buttons = QHBoxLayout()
        buttons.setContentsMargins(8, 4, 8, 6)
        buttons.setSpacing(6)
        buttons.addStretch()
        buttons.addWidget(button(self._select_next, self.tr("Select")))
        buttons.addWidget(button(self.reject, self.tr("Reject")))
        buttons.addWidget(button(self.use, self.tr("Use")))
        evidence = QWidget()
        stack = QVBoxLayout(evidence)
        stack.setContentsMargins(0, 0, 0, 0)
        stack.setSpacing(0)
        stack.addWidget(self.card)
        stack.addWidget(self.evidence, 1)
        stack.addLayout(buttons)
        return evidence

    def _lay_out(self) -> None:
        heading = QHBoxLayout()
        heading.addWidget(self._place, 1)
        heading.addWidget(self.status)
        self._place.setMinimumWidth(60)
        self._tabs.addTab(self._evidence_tab(), self.tr("Evidence"))
        self._tabs.addTab(self.history, self.tr("History"))
        self._tabs.addTab(self.page_text, self.tr("The page's text"))
        self._tabs.currentChanged.connect(self._follow_tab)
        self._tabs.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        column = QVBoxLayout(self)
        column.setContentsMargins(6, 8, 10, 4)
        column.addLayout(heading)
        column.addWidget(self.ink)
        column.addWidget(self.editor)
        column.addWidget(self.markup)
        column.addWidget(self.letters)
        column.addWidget(self.words.bar)
        column.addLayout(self._decision_buttons())
        column.addWidget(self._tabs, 1)

    def _shows_page_text(self) -> bool:
        return self._tabs.currentWidget() is self.page_text

    def _follow_tab(self) -> None:
        box = self.page_text if self._shows_page_text() else self.editor
        box.setFocus()

    def _typing_box(self) -> MarkedText:
        """Return the box that typing goes to. It is the one that the scholar last chose, from line to line."""
        return self.page_text if self._shows_page_text() and self.focusWidget() is not self.editor else self.editor

    def _selection(self) -> list[tuple[int, Span]]:
        """Return the index of each line that the selection touches, with the span that is selected in it."""
        if self._typing_box() is self.page_text:
            return self.page_text.selected()
        return [(self._project_state.line_index, self.editor.selection)]

    def _insert(self, text: str) -> None:
        if not self._typing_box().isReadOnly():
            self._typing_box().insertPlainText(text)

    def _switch_page_text(self) -> None:
        self._tabs.setCurrentIndex(_EVIDENCE_TAB if self._shows_page_text() else _PAGE_TEXT_TAB)

    def _switch_character_picker(self) -> None:
        self.letters.setVisible(self.letters.isHidden())

    def set_active(self, active: bool) -> None:
        """Allow or forbid typing and the panel's commands. An active panel takes the keyboard focus."""
        self._all_actions.setEnabled(active)
        self._allow_typing()
        self.page_text.refresh()
        if active:
            self._typing_box().setFocus()

    def _allow_typing(self) -> None:
        project_state = self._project_state
        self.editor.setReadOnly(
            project_state.line is None or project_state.project.read_only or not self._all_actions.isEnabled()
        )

    def _drop_edit(self) -> None:
        """Put the decided text back. This counts as typing, so Ctrl+Z brings the edit back."""
        if self._project_state.line:
            self.editor.retype(self._project_state.line.text)
            self._project_state.flush()

    def _unsaved_text(self, record: LineRecord) -> str:
        """Say what waits to be saved for the line, if anything does."""
        changes = self._project_state.changes.waiting_on(record.line.id)
        if not changes:
            return ""
        if changes[-1].status is Status.APPROVED:
            return self.tr("Your approval is not saved yet")
        return self.tr("Your change is not saved yet")

    def _status_text(self, record: LineRecord) -> str:
        if record.rivals:
            state = self.tr("In conflict: choose a wording, and approve")
        elif record.edit_waits:
            state = self.tr("Edited since {0} decided it")
        else:
            state = {
                Status.UNREVIEWED: self.tr("Unreviewed") if record.reading else self.tr("Not read yet"),
                Status.APPROVED: self.tr("Approved by {0}"),
                Status.DOUBTFUL: self.tr("Marked doubtful by {0}"),
                Status.ILLEGIBLE: self.tr("Marked illegible by {0}"),
            }[record.status]
        reviewer = record.decision.reviewer if record.decision else ""
        parts = [state.format(reviewer)]
        if record.second_look:
            parts.append(self.tr("new outline: look again"))
        if record.draft is not None:
            parts.append(self.tr("edit saved, not approved"))
        return f"{theme.sign(record)} {' · '.join(parts)}"

    def _show_status(self) -> None:
        project_state = self._project_state
        record = project_state.line
        edit_waits = record is not None and record.edit_waits
        self.drop_edit.setEnabled(edit_waits)
        self._drop_edit_button.setVisible(edit_waits)
        if record is None:
            self._place.setText(self.tr("No lines on this page. Read the pages (F5), or draw them (Ctrl+T)."))
            self.status.clear()
            return
        place = self.tr("Line {0} of {1}").format(project_state.line_index + 1, len(project_state.lines))
        if record.line.region is not Region.BODY:
            place = f"{place} · {region_name(record.line.region)}"
        self._place.setText(place)
        unsaved = self._unsaved_text(record)
        self.status.setText(f"{theme.UNSAVED} {unsaved}" if unsaved else self._status_text(record))
        colour = theme.colours().of(Status.DOUBTFUL if unsaved else theme.shown_status(record))
        style = f"color: {colour.name()}"
        # Setting a style sheet is slow, even to the same value.
        if style != self.status.styleSheet():
            self.status.setStyleSheet(style)

    def _show_text(self, record: LineRecord | None, *, same_line: bool) -> None:
        """Put the line's text in the editor, unless the editor has it already."""
        text = record.working_text if record else ""
        direction = record.direction if record else Direction.RTL
        has_new_entry = record is not None and record.head != self._shown_log_head
        self._shown_log_head = record.head if record else None
        if not same_line or text != self.editor.text:
            self.editor.show_text(text, direction, self.editor.position if same_line else 0)
        elif has_new_entry:
            # Each new entry in the log ends the editor's own undo history, so that Undo takes things in order.
            self.editor.document().clearUndoRedoStacks()

    def _show_line(self) -> None:
        record = self._project_state.line
        line_id = record.line.id if record else None
        same_line = line_id == self._shown_line_id
        self._shown_line_id = line_id
        self._show_text(record, same_line=same_line)
        self._allow_typing()
        for each in self._deciding:
            each.setEnabled(record is not None)
        self.card.show_line(record)
        self._show_offers(same_line=same_line)
        self._show_status()
        self.words.refresh()
        self.markup.refresh()
        self.page_text.refresh()
        if self._all_actions.isEnabled():
            self._typing_box().setFocus()

    def _note_cursor(self) -> None:
        self._project_state.cursor = self.editor.position

    def _put_cursor(self, position: int) -> None:
        self.editor.select((position, position))

    def _typed(self) -> None:
        self._project_state.note_typing(self.editor.text)
        self._show_offers(same_line=True)
        self.markup.refresh()

    def _show_offers(self, *, same_line: bool) -> None:
        record = self._project_state.line
        text = self.editor.text
        wordings = line_wordings(record, text) if record else []
        self.evidence.show_offers(wordings, self.editor.direction, text, same_line=same_line)
        self._follow_selection()
        for each in self._suggestion_actions:
            each.setEnabled(self._suggestion() is not None)

    def _suggestion(self) -> LineWording | None:
        return next((offer for offer in self.evidence.offers if offer.channel is Channel.SUGGESTION), None)

    def _answer_suggestion(self, answer: Callable[[Proposal], bool]) -> None:
        offer = self._suggestion()
        if offer:
            answer(offer.proposal)

    def _set_order(self) -> None:
        self._project_state.set_order(doubtful_first=self.doubtful_first.isChecked())

    def _follow_selection(self) -> None:
        chosen = self.evidence.chosen
        if chosen and chosen.match:
            self.card.show_match(chosen.match)
        self.use.setEnabled(chosen is not None)
        self.reject.setEnabled(chosen is not None and chosen.channel is not Channel.VISUAL)

    def _select_evidence(self, rows: int) -> None:
        self._tabs.setCurrentIndex(_EVIDENCE_TAB)
        self.evidence.step(rows)

    def _use(self) -> None:
        chosen = self.evidence.chosen
        if chosen:
            self._project_state.accept(chosen.proposal)

    def _reject(self) -> None:
        chosen = self.evidence.chosen
        if chosen:
            self._project_state.reject(chosen.proposal)

    def _copy(self) -> None:
        box = self.history if self.history.hasFocus() else self._typing_box()
        box.copy()

    def _switch_history(self) -> None:
        shows_history = self._tabs.currentIndex() == _HISTORY_TAB
        self._tabs.setCurrentIndex(_EVIDENCE_TAB if shows_history else _HISTORY_TAB)

    def _undo(self) -> None:
        """Undo typing or, if there is none left to undo, the last change to the project."""
        if self.editor.document().isUndoAvailable():
            self.editor.undo()
        else:
            self._project_state.undo()
