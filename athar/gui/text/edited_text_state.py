"""This module holds what the Text view's widgets share: the edited text of some pages, the cursor and new typing."""

from bisect import bisect_right
from collections.abc import Callable, Collection
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QObject, QTimer, Signal

from athar.domain import LineRecord, Page, PageRecord
from athar.domain.edited_text.edited_words import EditedText
from athar.domain.edited_text.mark_changes import MarkChanges, with_changes
from athar.domain.word_correspondence import Span, followed
from athar.errors import UserError, explain
from athar.gui.project.project_state import ProjectState
from athar.gui.text.loaded_pages import pages_around
from athar.gui.text.shown_text import Difference, ShownText
from athar.gui.translation import translated
from athar.workflows.editing.text_editor import changes_for_typing
from athar.workflows.marking import Marking, Selected

# Typing is saved when it has paused this long, and at the latest this long after its first key.
_PAUSE_MILLISECONDS = 600
_LONGEST_UNSAVED_MILLISECONDS = 2000
_REACH_OF_ONE_CHANGE = 30
"""Typing that is more than this many characters from the unsaved typing is another step."""


class TextPlace(NamedTuple):
    """This names a place in the edited text in a way that holds when other pages are loaded or marks change."""

    line_id: str
    offset: int
    """This is an offset into the line's `text`."""
    beyond: int = 0
    """The place is this many characters further on in the edited text."""


def _is_same(one: LineRecord | None, other: LineRecord) -> bool:
    def state(record: LineRecord) -> object:
        return record.line, record.head, record.text, record.draft, record.second_look, record.reading

    return one is not None and state(one) == state(other)


class EditedTextState(QObject):
    """This object has no widgets. Offsets are those of `edited.text`, unless a name says that they are of `shown`.

    A command calls `flush` before it reads `edited` and `selection`, and makes its change with `apply` or `retype`.
    A change that is made in any other way is noticed, and the pages are read again.
    """

    text_changed = Signal()
    """`edited` is a new object, because of a change or because other pages are loaded."""
    cursor_moved = Signal()
    cursor_placed = Signal()
    """A command has moved the cursor, so it has to be brought into view."""

    def __init__(self, project_state: ProjectState, parent: QObject) -> None:
        super().__init__(parent)
        self.project_state = project_state
        self.pages: list[PageRecord] = []
        """These pages are loaded, with any changes that wait to be saved."""
        self.edited = EditedText.of([])
        self.shown = ShownText("", "")
        self.shown_anchor = 0
        self.shown_cursor = 0
        self.is_active = False
        """This is true while the Text view is on show. Otherwise nothing is loaded."""
        self.characters_in_view = 1200
        """About this much text fits in the view, and as much is loaded on each side of the page that is shown."""
        self.entries_for_typing: Callable[[MarkChanges], MarkChanges] = lambda typing: MarkChanges()
        """This gives the apparatus entries that are saved in the same step as some typing."""
        self._distant_cursor: TextPlace | None = None
        self._is_writing = False
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MILLISECONDS)
        self._deadline = QTimer(self, singleShot=True, interval=_LONGEST_UNSAVED_MILLISECONDS)
        self._outdated = QTimer(self, singleShot=True, interval=0)
        self._pause.timeout.connect(self.save_typing)
        self._deadline.timeout.connect(self.save_typing)
        self._outdated.timeout.connect(self.reload)
        project_state.other_typing = self.save_typing
        project_state.line_changed.connect(self._note_change)
        project_state.changes.written.connect(self._note_change)

    @property
    def selection(self) -> Span:
        """Return the selected range, or the cursor's place twice."""
        start, end = sorted(map(self.shown.difference.in_old, (self.shown_anchor, self.shown_cursor)))
        return start, end

    @property
    def cursor(self) -> int:
        """Return the cursor's place."""
        return self.shown.difference.in_old(self.shown_cursor)

    @property
    def pages_with_lines(self) -> list[Page]:
        """Return the pages that the whole edited text comes from, in order."""
        state = self.project_state
        return [page for page in state.pages if not page.aside and page.id in state.tallies]

    @property
    def has_text(self) -> bool:
        """Say whether the loaded pages have any running text."""
        return bool(self.edited.base.text.strip())

    def selected_lines(self) -> list[Selected]:
        """Return the part of each line's working text that the selection stands for, or the point at the cursor."""
        if not self.has_text:
            return []
        base = self.edited.base
        start, end = self.edited.base_span(*self.selection)
        return [
            Selected(record, *followed(record.text, (first, last), record.working_text))
            for record, first, last in base.spans_on_lines(start, end, forward=not base.text[:start][-1:].strip())
        ]

    def place_at(self, position: int) -> TextPlace | None:
        """Return a lasting name for a position, or None if there is no text."""
        if not self.has_text:
            return None
        touching = self.edited.pieces_over(position, position)
        ending = [piece for piece in touching if piece.start < piece.end == position]
        if ending:
            # The end of a word stays its end, however that word changes.
            record, offset = self.edited.base.place_of(ending[0].base_end, forward=False)
        else:
            record, offset = self.edited.base.place_of(touching[-1].base_start if touching else 0)
        return TextPlace(record.line.id, offset, position - self._position_of(TextPlace(record.line.id, offset)))

    def _position_of(self, place: TextPlace) -> int:
        offset = self.edited.base.offset_of(place.line_id, place.offset)
        position, _ = self.edited.span_of(offset, offset)
        pieces = self.edited.pieces_of_base(offset, offset + 1)
        is_replaced = any(piece.marks and piece.base_start < offset for piece in pieces)
        return position if is_replaced else max(0, min(position + place.beyond, len(self.edited.text)))

    def position_of(self, place: TextPlace | None) -> int | None:
        """Return where a place is now, or None if its line is not loaded."""
        return self._position_of(place) if place and self.edited.base.has_line(place.line_id) else None

    def page_at(self, position: int) -> Page | None:
        """Return the page that the text at this position comes from."""
        page_starts = self.edited.base.page_starts
        offset, _ = self.edited.base_span(position, position)
        index = bisect_right([start for start, _ in page_starts], offset)
        return page_starts[max(index - 1, 0)][1] if page_starts else None

    def note_typing(self, difference: Difference, typed: str, cursor: int) -> None:
        """Take a change that the user has made to the text on show. It is saved in a moment."""
        text = self.shown.text
        self.shown = ShownText(self.edited.text, text[: difference.start] + typed + text[difference.old_end :])
        self.shown_anchor = self.shown_cursor = cursor
        self._pause.start(0 if "\n" in typed else _PAUSE_MILLISECONDS)
        if not self._deadline.isActive():
            self._deadline.start()

    def note_cursor(self, shown_anchor: int, shown_cursor: int) -> None:
        """Take the selection that the user has made in the text on show."""
        self._distant_cursor = None
        self.shown_anchor = shown_anchor
        self.shown_cursor = shown_cursor
        self.cursor_moved.emit()

    def save_distant_typing(self) -> None:
        """Save the typing so far if the cursor has left it, so that what is typed next is a step of its own."""
        unsaved = self.shown.difference
        is_near = unsaved.start - _REACH_OF_ONE_CHANGE <= self.shown_cursor <= unsaved.new_end + _REACH_OF_ONE_CHANGE
        if not is_near:
            self.save_typing()

    def _changes_for_typing(self, start: int, end: int, typed: str) -> MarkChanges:
        typing = changes_for_typing(self.edited, start, end, typed)
        return typing + self.entries_for_typing(typing)

    def save_typing(self) -> None:
        """Turn the typing so far into marks, and save them or queue them."""
        self._pause.stop()
        self._deadline.stop()
        typing = self.shown
        if typing.text == typing.saved or self._is_writing:
            return
        if not typing.is_saved:
            unsaved = typing.difference
            typed = typing.text[unsaved.start : unsaved.new_end]
            try:
                self._write(self._changes_for_typing(unsaved.start, unsaved.old_end, typed))
            except UserError as error:
                self.project_state.troubled.emit(translated(explain(error)))
            else:
                if not ShownText(self.edited.text, typing.text).is_saved:
                    self.project_state.troubled.emit(
                        self.tr("That cannot stand there just as you typed it. The text shows what is kept.")
                    )
        if self.shown_anchor == self.shown_cursor:
            self.shown, self.shown_cursor = typing.after_saving(self.edited.text, self.shown_cursor)
            self.shown_anchor = self.shown_cursor
        else:
            self._show(typing.tidy_offset(self.shown_anchor), typing.tidy_offset(self.shown_cursor))
        self._announce()

    def flush(self) -> bool:
        """Save what was typed, and return False if saving has failed."""
        self._catch_up()
        self.return_to_cursor()
        return self.project_state.flush()

    def _write(self, changes: MarkChanges) -> None:
        """Save changes as one step, or queue them if the database is busy, and work out the text that they give."""
        if not changes:
            return
        project_state = self.project_state
        pages = with_changes(self.pages, changes)
        self._is_writing = True
        try:
            project_state.changes.save_edit(partial(Marking(project_state.review).apply, changes))
        finally:
            self._is_writing = False
        if not project_state.changes.waiting:
            pages = [self._as_saved(page, old) for page, old in zip(pages, self.pages, strict=True)]
        self._set_pages(pages)
        project_state.step_taken.emit()

    def _as_saved(self, page: PageRecord, old: PageRecord) -> PageRecord:
        has_changed = any(one is not other for one, other in zip(page.lines, old.lines, strict=True))
        return self._read(page.page) if has_changed else old

    def _read(self, page: Page) -> PageRecord:
        """Read a page. A line that has not changed stays the same object, which keeps what was worked out for it."""
        known = {record.line.id: record for loaded in self.pages for record in loaded.lines}
        stored = self.project_state.project.record(page)
        lines = [known[line.line.id] if _is_same(known.get(line.line.id), line) else line for line in stored.lines]
        return replace(stored, lines=tuple(lines))

    def apply(self, changes: MarkChanges) -> None:
        """Make a command's changes as one step. The selection stays at the same words."""
        self._catch_up()
        places = self._selected_places()
        self._write(changes)
        self._show_places(places)
        self._announce()

    def retype(self, start: int, end: int, typed: str) -> None:
        """Put text in the place of a range as one step, as if the user had typed it."""
        self.project_state.attempt(lambda: self.apply(self._changes_for_typing(start, end, typed)))

    def select(self, start: int, end: int) -> None:
        """Select a range of the loaded text, and bring it into view."""
        self._show(start, end)
        self._announce()
        self.cursor_placed.emit()

    def go_to(self, line_id: str, span: Span = (0, 0)) -> bool:
        """Select what stands for a span of a line's `text`, on whichever page it is.

        If the line is no part of the running text, this goes to the start of its page and returns False.
        """
        self._catch_up()
        page_id = self.project_state.project.page_of(line_id) or ""
        self._load([page_id], kept=self.pages)
        base = self.edited.base
        if not base.has_line(line_id):
            self._select_page_start(page_id)
            return False
        start = base.offset_of(line_id, span[0])
        end = max(start, base.offset_of(line_id, span[1], forward=False))
        self.select(*self.edited.span_of(start, end))
        return True

    def go_to_page(self, page: Page) -> None:
        """Put the cursor at the start of a page."""
        self._catch_up()
        self._load([page.id], kept=self.pages)
        self._select_page_start(page.id)

    def start_of_page(self, page_id: str) -> int:
        """Return the position at which a loaded page begins."""
        offset = next((offset for offset, page in self.edited.base.page_starts if page.id == page_id), 0)
        position, _ = self.edited.span_of(offset, offset)
        return position

    def _select_page_start(self, page_id: str) -> None:
        position = self.start_of_page(page_id)
        self.select(position, position)

    def load_around(self, page: Page) -> None:
        """Load the pages around one that the user has scrolled to. A selection keeps its pages loaded.

        A cursor whose page is no longer loaded keeps its place, to which `return_to_cursor` goes.
        """
        self._catch_up()
        start, end = self.selection
        wanted = [page.id, *(self._page_ids_at(start, end) if start < end else ())]
        places = self._selected_places()
        if self._load(wanted, kept=self.pages):
            self._show_places(places)
            self._announce()

    @property
    def is_cursor_away(self) -> bool:
        """Say whether the user has scrolled so far that the cursor is not in the loaded pages."""
        return self._distant_cursor is not None

    def return_to_cursor(self) -> None:
        """Load the cursor's page again if the user has scrolled away from it, and bring the cursor into view."""
        place = self._distant_cursor
        if place:
            self._load([self.project_state.project.page_of(place.line_id) or ""], kept=self.pages)
            position = self.position_of(place) or 0
            self.select(position, position)

    def _note_change(self) -> None:
        if self.is_active and not self._is_writing:
            self._outdated.start()

    def _catch_up(self) -> None:
        """Save the typing, and take in at once any change to the project that has been announced."""
        self.save_typing()
        if self._outdated.isActive():
            self.reload()

    def reload(self) -> None:
        """Read the loaded pages again, and stay at the same words."""
        self._outdated.stop()
        if not self.is_active or self._is_writing:
            return
        self.save_typing()
        places = self._selected_places()
        cursor = self.cursor
        loaded_ids = {page.page.id for page in self.pages}
        in_use = self.pages_with_lines
        indices = [index for index, page in enumerate(in_use) if page.id in loaded_ids]
        if self.project_state.changes.waiting and indices:
            # The database lacks the changes that wait. This method runs again once they are written.
            return
        if indices:
            self._set_pages([self._read(page) for page in in_use[indices[0] : indices[-1] + 1]])
        else:
            self._load([], kept=[])
        if self.edited.text != self.shown.saved:
            self._show_places(places, cursor)
        self._announce()

    def set_active(self, active: bool) -> None:
        """Take note of whether the view is on show. One that is not keeps no pages."""
        self.save_typing()
        self.is_active = active
        if not active:
            self._set_pages([])
            self._show(0, 0)

    def _page_ids_at(self, *positions: int) -> list[str]:
        return [page.id for page in map(self.page_at, positions) if page]

    def _load(self, wanted_ids: Collection[str], kept: list[PageRecord]) -> bool:
        """Load the pages around the wanted ones, and say whether they are others than before."""
        known = {page.page.id: page for page in kept}
        project = self.project_state.project

        def read(page: Page) -> PageRecord:
            return known.get(page.id) or project.record(page)

        pages = pages_around(self.pages_with_lines, wanted_ids, read, self.characters_in_view)
        if [page.page.id for page in pages] == list(known):
            return False
        self._set_pages(pages)
        return True

    def _set_pages(self, pages: list[PageRecord]) -> None:
        self.pages = pages
        self.edited = EditedText.of(pages)
        if self.is_active:
            # A lesson must not change the words that the editor is typing over.
            self.project_state.jobs.in_view.hold_shown(record.line.id for page in pages for record in page.lines)

    def _selected_places(self) -> list[TextPlace | None]:
        if self._distant_cursor:
            return [self._distant_cursor] * 2
        ends = map(self.shown.difference.in_old, (self.shown_anchor, self.shown_cursor))
        return [self.place_at(position) for position in ends]

    def _show_places(self, places: list[TextPlace | None], otherwise: int = 0) -> None:
        anchor, cursor = map(self.position_of, places)
        if anchor is not None and cursor is not None:
            self._show(anchor, cursor)
            return
        self._show(otherwise, otherwise)
        _, place = places
        page_id = self.project_state.project.page_of(place.line_id) if place else None
        if page_id and page_id not in [page.page.id for page in self.pages]:
            self._distant_cursor = place

    def _show(self, anchor: int, cursor: int) -> None:
        text = self.edited.text
        self._distant_cursor = None
        self.shown = ShownText(text, text)
        self.shown_anchor = min(anchor, len(text))
        self.shown_cursor = min(cursor, len(text))

    def _announce(self) -> None:
        self.text_changed.emit()
        self.cursor_moved.emit()
