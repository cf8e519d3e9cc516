"""This module tells the jobs that read pages which lines the user is working on, so that those do not change."""

import threading
from collections.abc import Iterable, Iterator, Set
from contextlib import contextmanager

from PySide6.QtCore import QObject, Signal


class LinesInView(QObject):
    """This object holds back the lines that are shown for editing, and those with changes that wait to be saved.

    The interface thread says which they are. A job's thread uses it as a `recognition.ReviewInProgress`.
    """

    released = Signal()
    """A line that a job had to pass over is no longer held."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.page_id = ""
        """This is the id of the page under review."""
        self._condition = threading.Condition()
        self._shown: frozenset[str] = frozenset()
        self._unsaved: frozenset[str] = frozenset()
        self._passed_over: set[str] = set()
        self._page_being_opened = ""
        self._pages_being_stored: list[str] = []

    @contextmanager
    def opening(self, page_id: str) -> Iterator[None]:
        """Keep a page's readings still while the block loads its lines and says which of them are shown.

        If the page's new readings are being stored just now, this waits for that commit, so the block loads them.
        """
        with self._condition:
            self._condition.wait_for(lambda: page_id not in self._pages_being_stored)
            self._page_being_opened = page_id
            self.page_id = page_id
        try:
            yield
        finally:
            self._page_being_opened = ""
            self._announce_release()

    def hold_shown(self, line_ids: Iterable[str]) -> None:
        """Hold these lines in place of those that were shown before."""
        self._shown = frozenset(line_ids)
        self._announce_release()

    def hold_unsaved(self, line_ids: Iterable[str]) -> None:
        """Hold these lines in place of those whose changes waited before."""
        self._unsaved = frozenset(line_ids)
        self._announce_release()

    def has_released_lines(self) -> bool:
        """Say whether a line that a job had to pass over could be read now."""
        with self._condition:
            return bool(self._passed_over - self._shown - self._unsaved)

    def forget_passed_over(self) -> None:
        """Forget which lines were passed over, because a job is about to look at all of them afresh."""
        with self._condition:
            self._passed_over.clear()

    def _announce_release(self) -> None:
        if self.has_released_lines():
            self.released.emit()

    def free_lines(self, page_id: str, line_ids: Set[str]) -> set[str]:
        """Return those of a page's lines that are not held, and remember the others as passed over."""
        with self._condition:
            is_being_opened = page_id == self._page_being_opened
            free = set() if is_being_opened else set(line_ids) - self._shown - self._unsaved
            self._passed_over |= line_ids
            self._passed_over -= free
            return free

    @contextmanager
    def storing(self, page_id: str) -> Iterator[None]:
        """Keep the user from arriving at a line of this page until the block has ended."""
        with self._condition:
            self._pages_being_stored.append(page_id)
        try:
            yield
        finally:
            with self._condition:
                self._pages_being_stored.remove(page_id)
                self._condition.notify_all()
