"""A reviewer who corrects a line's letters to the truth by pressing keys, and counts every key.

The reviewer sees every error, and always takes the shortest way to the next one. It learns a word's choices only on
reaching the word. It knows the window only through `Window`, so that the same reviewer can work in another release.
"""

import unicodedata
from collections import Counter, deque
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple, Protocol

from rapidfuzz.distance import Levenshtein

from recognizer.text import fold, fold_character

Span = tuple[int, int]


class Window(Protocol):
    """This is what the reviewer can see and do. Its lines run from right to left."""

    places_letters: bool
    """This is true if typing only the right letter over a word brings the corrected word among the choices."""

    def line(self) -> object: ...
    def is_approved(self) -> bool: ...
    def text(self) -> str: ...
    def selection(self) -> Span: ...
    def press(self, key: str) -> None: ...
    def type(self, char: str) -> None: ...

    def word_jumps(self, position: int) -> Span:
        """Return where Ctrl+Right and Ctrl+Left lead from a position."""

    def selecting_keys(self) -> Sequence[tuple[str, str, Sequence[Span]]]:
        """Return each pair of keys that select the previous and the next of some spans, with those spans."""

    def numbered_words(self, cursor: int) -> dict[str, Span]:
        """Return the word that each further key would select, with the cursor at this position."""

    def line_offers(self) -> dict[str, str]:
        """Return the text that each key for the whole line would give."""

    def word_offers(self) -> dict[str, str]:
        """Return the text that each choice or completion on show would give."""


class _Error(NamedTuple):
    """This is the first place at which a text's letters differ from the truth."""

    words: Span
    true_words: str
    letters: Span
    true_letters: str
    edits: int
    """This many letters have to be typed, deleted or stepped over to correct the words in place."""
    right_letters: int
    """The words begin with this many right letters."""


def _folded(text: str) -> tuple[str, list[int]]:
    """Return the folded text, and the offset in the text of each of its characters and of its end."""
    folded = ""
    offsets = []
    for offset, char in enumerate(text):
        for letter in fold_character(char):
            if letter != " " or folded[-1:].strip():
                folded += letter
                offsets.append(offset)
    if not folded.endswith(" "):
        offsets.append(len(text))
    return folded.rstrip(), offsets


def _first_error(text: str, truth: str) -> _Error | None:
    folded, offsets = _folded(text)
    blocks = [block for block in Levenshtein.opcodes(folded, truth) if block.tag != "equal"]
    if not blocks:
        return None
    first = last = blocks[0]
    for block in blocks[1:]:
        if " " in folded[last.src_end : block.src_start]:
            break
        last = block
    start = folded.rfind(" ", 0, first.src_start) + 1
    end = (folded + " ").index(" ", last.src_end)
    true_words = truth[start : last.dest_end + end - last.src_end]
    edits = last.src_end - first.src_start
    edits += sum(block.dest_end - block.dest_start for block in blocks[: blocks.index(last) + 1])
    letters = (offsets[first.src_start], offsets[first.src_end])
    return _Error(
        (offsets[start], offsets[end]),
        true_words,
        letters,
        truth[first.dest_start : first.dest_end],
        edits,
        first.src_start - start,
    )


class FlawlessReviewer:
    """This reviewer corrects one line after another. `keys` counts its keys by their purpose."""

    def __init__(self, window: Window) -> None:
        self._window = window
        self._truth = ""
        self._met = Counter[str]()
        """This counts how often the line has had each text, so that no way that failed is tried again."""
        self.keys = Counter[str]()

    def _press(self, purpose: str, key: str) -> None:
        self.keys[purpose] += 1
        self._window.press(key)

    def _wrong_letters(self, text: str) -> int:
        return Levenshtein.distance(fold(text), self._truth)

    def _take_best(self, offers: dict[str, str], least_gain: int = 1) -> bool:
        """Take the offer that corrects most letters, if that is enough, and say whether there was one."""
        present = self._wrong_letters(self._window.text())
        gains = {key: present - self._wrong_letters(text) for key, text in offers.items()}
        best = max(gains, key=gains.__getitem__, default=None)
        if best is None or gains[best] < least_gain:
            return False
        self._press("choosing", best)
        return True

    def _moves(
        self, text: str, selection: Span, selecting: Sequence[tuple[str, str, Sequence[Span]]]
    ) -> Iterator[tuple[str, Span]]:
        """Yield each key that moves the cursor, with where it leads."""
        start, end = selection
        stops = [offset for offset, char in enumerate(text + " ") if not unicodedata.combining(char)]
        backward = start if start < end else max([stop for stop in stops if stop < end], default=0)
        forward = end if start < end else min([stop for stop in stops if stop > end], default=end)
        word_back, word_on = self._window.word_jumps(end)
        places = {"Right": backward, "Left": forward, "Ctrl+Right": word_back, "Ctrl+Left": word_on}
        for key, place in (places | {"Home": 0, "End": len(text)}).items():
            yield key, (place, place)
        yield from self._window.numbered_words(end).items()
        for previous_key, next_key, spans in selecting:
            if spans:
                ahead = [span for span in spans if span[0] >= end and span != selection]
                behind = [span for span in spans if span[1] <= start and span != selection]
                yield next_key, ahead[0] if ahead else spans[0]
                yield previous_key, behind[-1] if behind else spans[-1]

    def _route(self, is_goal: Callable[[Span], bool]) -> list[str] | None:
        """Return the fewest keys that lead to a goal, or None if none do. Of equal ways, one that selects is taken."""
        text = self._window.text()
        selecting = self._window.selecting_keys()
        routes: dict[Span, list[str]] = {self._window.selection(): []}
        waiting = deque(routes)
        while waiting:
            selection = waiting.popleft()
            if is_goal(selection):
                return routes[selection]
            for key, reached in reversed(list(self._moves(text, selection, selecting))):
                if reached not in routes:
                    routes[reached] = [*routes[selection], key]
                    waiting.append(reached)
        return None

    def _walk(self, route: Sequence[str]) -> None:
        for key in route:
            self._press("moving", key)

    def _type(self, letters: str, *, completing: bool) -> None:
        for count, char in enumerate(letters, 1):
            self.keys["typing"] += 1
            self._window.type(char)
            left_in_word = len(letters[count:].partition(" ")[0])
            if completing and left_in_word > 1 and self._take_best(self._window.word_offers(), left_in_word):
                return

    def _place_letters(self, error: _Error) -> None:
        """Type only the right letters over the selected words, and take the correction. Undo if none is offered."""
        wrong_letters = self._wrong_letters(self._window.text())
        if error.true_letters:
            self._type(error.true_letters, completing=False)
        else:
            self._press("typing", "Backspace")
        least_gain = self._wrong_letters(self._window.text()) - wrong_letters + 1
        if not self._take_best(self._window.word_offers(), least_gain):
            self._press("undoing", "Ctrl+Z")

    def _mend_in_place(self, error: _Error) -> None:
        start, end = error.letters
        key = "Delete" if self._window.selection() == (start, start) else "Backspace"
        length_wanted = len(self._window.text()) - (end - start)
        while len(self._window.text()) > length_wanted:
            self._press("typing", key)
        self._type(error.true_letters, completing=False)

    def _correct(self, error: _Error) -> None:
        """Correct some of the error by a choice or, failing that, in the way that promises fewest keys."""
        is_first_try = self._met[self._window.text()] == 1
        word_start, word_end = error.words
        self._walk(self._route(lambda span: word_start <= span[1] <= word_end) or [])
        if is_first_try and self._take_best(self._window.word_offers()):
            return
        start, end = error.letters
        to_letters = self._route(lambda span: span in ((start, start), (end, end))) or []
        ways = [(len(to_letters) + error.edits, to_letters, partial(self._mend_in_place, error))]
        to_words = self._route(lambda span: span == error.words and word_start < word_end)
        if to_words is not None and error.true_words:
            # A completion can be expected once the first wrong letter has been typed anew.
            retyping = len(error.true_words)
            if is_first_try and " " not in error.true_words:
                retyping = min(retyping, max(error.right_letters + 2, 3))
            retype = partial(self._type, error.true_words, completing=is_first_try)
            ways.append((len(to_words) + retyping, to_words, retype))
            is_one_place = error.edits == end - start + len(error.true_letters)
            is_short = max(end - start - 1, len(error.true_letters)) <= min(len(error.true_letters), 2)
            if self._window.places_letters and is_first_try and is_one_place and is_short:
                placing = max(len(error.true_letters), 1) + 1
                ways.append((len(to_words) + placing, to_words, partial(self._place_letters, error)))
        _, route, correct = min(ways, key=lambda way: way[0])
        self._walk(route)
        correct()

    def review(self, truth: str) -> None:
        """Correct the line that is open, and approve it. Vowels, hamza forms and punctuation stay as they come."""
        self._truth = fold(truth)
        self._take_best(self._window.line_offers())
        self._met.clear()
        while error := _first_error(self._window.text(), self._truth):
            self._met[self._window.text()] += 1
            if self._met[self._window.text()] > 2:
                # A stray vowel or a run of digits can keep the cursor from a place. The line is then typed anew.
                self._press("selecting a whole line", "Ctrl+A")
                self._type(self._truth, completing=False)
            else:
                self._correct(error)
        line = self._window.line()
        while self._window.line() == line and not self._window.is_approved():
            self._press("approving", "Return")
