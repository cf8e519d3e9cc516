"""A flawless reviewer corrects every line of some projects by pressing keys in the real window, off screen.

    python -m benchmarks.review.replay PROJECT...

The projects are those that `benchmarks.teaching.self_taught` leaves. Their imported text is the truth, and is never
taken. Each is reviewed in a copy, with no further lesson.
"""

import json
import os
import shutil
import sys
import tempfile
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from PySide6.QtGui import QTextCursor
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from athar.domain import Status
from athar.domain.word_correspondence import Span, word_spans
from athar.evidence.suggestions.apply_to_edited_text import replaced
from athar.gui.application import prepare
from athar.gui.interlinear.word_keys import numbered_words
from athar.gui.screens.manuscript_screen import ManuscriptScreen
from benchmarks.review.flawless_reviewer import FlawlessReviewer
from benchmarks.scratch import idle_window, press, rest, type_character

# The reviewer looks at each line for this long before the first key, and the window works ahead meanwhile.
_READING_SECONDS = 0.1


class ReviewWindow:
    """This is the manuscript view as the reviewer sees it."""

    places_letters = True

    def __init__(self, screen: ManuscriptScreen) -> None:
        self._editor = screen.review.editor
        self._words = screen.review.words
        self._project_state = screen.project_state

    def line(self) -> object:
        return self._project_state.page_index, self._project_state.line_index

    def is_approved(self) -> bool:
        record = self._project_state.line
        return record is not None and record.status is Status.APPROVED

    def text(self) -> str:
        return self._editor.text

    def selection(self) -> Span:
        return self._editor.selection

    def press(self, key: str) -> None:
        press(key)

    def type(self, char: str) -> None:
        type_character(char)

    def word_jumps(self, position: int) -> Span:
        back = self._editor.cursor_at((position, position))
        on = QTextCursor(back)
        back.movePosition(QTextCursor.MoveOperation.PreviousWord)
        on.movePosition(QTextCursor.MoveOperation.NextWord)
        return back.position(), on.position()

    def selecting_keys(self) -> Sequence[tuple[str, str, Sequence[Span]]]:
        return [("Alt+Right", "Alt+Left", word_spans(self.text())), ("Shift+Tab", "Tab", self._words.signs.doubtful)]

    def numbered_words(self, cursor: int) -> dict[str, Span]:
        return {f"Alt+{digit}": span for digit, span in numbered_words(self.text(), cursor).items()}

    def line_offers(self) -> dict[str, str]:
        record = self._project_state.line
        switched = self._words.words_of(record, self.text()).switched_line() if record else None
        return {"Shift+F2": switched.text} if switched else {}

    def word_offers(self) -> dict[str, str]:
        choices = enumerate(self._words.bar.choices, 1)
        return {f"Ctrl+{n}": replaced(self.text(), self._words.target, choice.text)[0] for n, choice in choices}


def replay(project: Path) -> Counter[str]:
    """Review the project from its first line to its last, and return the keys by their purpose."""
    window = idle_window()
    window.show()
    window.open_project(project)
    QTest.qWaitForWindowActive(window)
    assert window.opened
    state = window.opened.project_state
    reviewer = FlawlessReviewer(ReviewWindow(window.opened.manuscript))
    for _ in range(sum(tally.lines for tally in state.tallies.values())):
        rest(_READING_SECONDS)
        if state.line and state.line.transcripts:
            reviewer.review(state.line.transcripts[-1].text)
        else:
            press("Down")
        state.counsel.catch_up()
    window.close()
    window.finish()
    return reviewer.keys


def main(projects: Sequence[str]) -> None:
    """Print the keys of all the projects together."""
    keys = Counter[str]()
    with tempfile.TemporaryDirectory(prefix="athar-") as scratch:
        os.environ |= dict.fromkeys(("XDG_CONFIG_HOME", "XDG_DATA_HOME"), scratch)
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
        prepare(QApplication(["athar"]))
        for number, project in enumerate(projects):
            keys += replay(shutil.copytree(project, Path(scratch, f"{number}.athar")))
    print(json.dumps({**keys, "all": keys.total()}))


if __name__ == "__main__":
    main(sys.argv[1:])
