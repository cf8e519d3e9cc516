"""This module works out advice between keys, so that the next line is ready when the scholar reaches it."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Protocol

from PySide6.QtCore import QObject, QTimer, Signal

from athar.domain import LineRecord, PageRecord
from athar.errors import UserError
from athar.gui.project.page_advice import PageAdvice

# Work on the lines in view begins after this delay, in which the line under review is drawn.
_DRAWING_MILLISECONDS = 35
# Learning from decisions begins only after a pause of this length.
_PAUSE_MILLISECONDS = 600
# The next page's first line gets its advice once this many lines are left, so that it learns from the rest.
_LINES_LEFT = 3


class _Position(Protocol):
    """This is what `AdviceAhead` needs to know of the page and the line under review."""

    lines: list[LineRecord]
    line_index: int
    advice: PageAdvice

    def page_record(self) -> PageRecord: ...
    def next_page_record(self) -> PageRecord | None: ...
    def advise(self, index: int) -> None: ...


class AdviceAhead(QObject):
    """This object does its work in steps of a few milliseconds, on the interface thread, so a key never waits long."""

    advised = Signal()
    """Another line of the page has got its advice."""
    studied = Signal()
    """The language models have learnt from every decision so far."""

    def __init__(self, position: _Position, parent: QObject) -> None:
        super().__init__(parent)
        self._position = position
        self._wanted_line_ids: set[str] = set()
        self._has_new_decision = False
        self._next_page: PageRecord | None = None
        self._has_loaded_next_page = False
        self._soon = QTimer(self, singleShot=True)
        self._soon.timeout.connect(self._prepare)
        self._after_drawing = QTimer(self, singleShot=True)
        """The delay counts from the end of a key's own work, however long that takes on a slow computer."""
        self._after_drawing.timeout.connect(lambda: self._soon.start(_DRAWING_MILLISECONDS))
        self._in_a_pause = QTimer(self, singleShot=True)
        self._in_a_pause.timeout.connect(self._study)

    def want(self, indices: Iterable[int]) -> None:
        """Ask for the advice that these lines of the page need before they can be shown."""
        lines = [self._position.lines[index] for index in indices]
        wanted = {record.line.id for record in lines if not self._position.advice.has_text(record)}
        self._wanted_line_ids |= wanted
        if wanted and not self._soon.isActive():
            self._soon.start(_DRAWING_MILLISECONDS)

    def note_decision(self) -> None:
        """Take note of a decision, from which the next line's choices can learn."""
        self._has_new_decision = True

    def note_new_page(self) -> None:
        """Forget the page that was prepared as the next one."""
        self._next_page = None
        self._has_loaded_next_page = False

    def note_activity(self) -> None:
        """Take note of a key, after which there may be more to prepare, and before which there was no pause."""
        self._soon.stop()
        self._after_drawing.start(0)
        self._in_a_pause.start(_PAUSE_MILLISECONDS)

    def stop(self) -> None:
        """Do no more work."""
        self._after_drawing.stop()
        self._soon.stop()
        self._in_a_pause.stop()

    def _prepare(self) -> None:
        """Take the most urgent step that is left, and come back for the next."""
        steps: list[Callable[[], bool]] = [self._advise_wanted_line, self._prepare_next_line, self._prepare_next_page]
        # Whatever fails here is reported when the scholar reaches its line.
        with suppress(UserError, OSError):
            if self._position.lines and any(step() for step in steps):
                self._soon.start(0)

    def _advise_wanted_line(self) -> bool:
        position = self._position
        wanted = [index for index, record in enumerate(position.lines) if record.line.id in self._wanted_line_ids]
        self._wanted_line_ids = {position.lines[index].line.id for index in wanted[1:]}
        if not wanted:
            return False
        position.advise(wanted[0])
        self.advised.emit()
        return True

    def _prepare_next_line(self) -> bool:
        """Give the next line its advice or, if it has that from before the latest decision, newer choices."""
        position = self._position
        following = position.line_index + 1
        if following >= len(position.lines):
            return False
        needs_new_choices = self._has_new_decision
        self._has_new_decision = False
        if not position.advice.has(position.lines[following]):
            position.advise(following)
            self.advised.emit()
            return True
        if needs_new_choices:
            position.advice.renew_choices(position.page_record(), following)
        return needs_new_choices

    def _prepare_next_page(self) -> bool:
        """Work out what the next page needs whatever is decided meanwhile, and at last its first line's advice."""
        position = self._position
        if not self._has_loaded_next_page:
            self._has_loaded_next_page = True
            self._next_page = position.next_page_record()
            return True
        page = self._next_page
        if page is None or not page.lines or position.advice.has(page.lines[0]):
            return False
        if position.advice.counsel.prepare(page, -1):
            return True
        if len(position.lines) - position.line_index > _LINES_LEFT:
            return False
        self._next_page = None
        position.advice.work_out_ahead(page)
        return True

    def _study(self) -> None:
        """Do one short step of preparing parallels or of learning, while the scholar is reading and not typing."""
        position = self._position
        counsel = position.advice.counsel
        with suppress(UserError):
            prepared = bool(position.lines) and counsel.prepare(position.page_record(), position.line_index)
            if prepared or counsel.study():
                self._in_a_pause.start(0)
            else:
                self.studied.emit()
