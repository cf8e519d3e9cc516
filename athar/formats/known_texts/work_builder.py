"""Gathering a work's text piece by piece, while noting where its pages begin."""

import re
import unicodedata
from collections.abc import Callable, Iterator

from athar.domain import UNWRITABLE, Work
from recognizer.text import tidy

# Text copied from a PDF has a character for each shape of a letter. The Qur'an's brackets are left alone.
_PRESENTATION_FORMS = re.compile("[\ufb50-\ufd3d\ufd50-\ufdff\ufe70-\ufefc]+")
# The same without the signs for whole words and blessings.
_LETTER_FORMS = re.compile("[\ufb50-\ufd3d\ufd50-\ufdef\ufe70-\ufefc]+")
LACUNA = "\ufffc"
_DIRECTION_MARKS = re.compile("[\u200e\u200f\u202a-\u202e\u2066-\u2069\ufeff]")
_SPACE = re.compile(r"\s")
_CHUNK = 50_000


def _plain_letters(found: re.Match[str]) -> str:
    # A lone vowel's form unfolds into a space or a kashida and the vowel; only the vowel is meant.
    return "".join(unicodedata.normalize("NFKC", char).lstrip(" ـ") for char in found[0])


def clean(text: str, *, diplomatic: bool = False) -> str:
    forms = _LETTER_FORMS if diplomatic else _PRESENTATION_FORMS
    return tidy(_DIRECTION_MARKS.sub("", UNWRITABLE.sub(" ", forms.sub(_plain_letters, text))))


def chunks(text: str, boundary: re.Pattern[str] = _SPACE) -> Iterator[str]:
    """Cut a long text after matches of `boundary`, so that each step on it takes little time and memory."""
    start = 0
    while start < len(text):
        found = boundary.search(text, start + _CHUNK)
        end = found.end() if found else len(text)
        yield text[start:end]
        start = end


class WorkBuilder:
    def __init__(self, *, diplomatic: bool = False, stop_if_cancelled: Callable[[], None] = lambda: None) -> None:
        """A `diplomatic` text stands for a manuscript's ink. It keeps its signs, and has `LACUNA` for gaps."""
        self.diplomatic = diplomatic
        self.stop_if_cancelled = stop_if_cancelled
        self._pieces: list[str] = []
        self._stretches: list[str] = []
        self._places: list[tuple[int, str]] = []
        self._length = 0
        self._place = ""
        self._joining = False
        self._next_place: str | None = None

    def add(self, text: str) -> None:
        self.stop_if_cancelled()
        if self._joining:
            text = text.lstrip()
            self._joining = not text
        # A page that begins in the middle of a word is cited from the next word.
        if self._next_place is not None and (space := re.search(r"\s", text)):
            self._pieces.append(text[: space.start()])
            self._close(self._place)
            self._place, self._next_place, text = self._next_place, None, text[space.start() :]
        self._pieces.append(text)

    def lacuna(self) -> None:
        self.add(f" {LACUNA} " if self.diplomatic else " ")

    def join_next(self) -> None:
        """The word goes on, whatever white space stands around this point."""
        while self._pieces and not self._pieces[-1].strip():
            self._pieces.pop()
        if self._pieces:
            self._pieces[-1] = self._pieces[-1].rstrip()
        self._joining = True

    def _close(self, place: str) -> None:
        offset = self._length
        for chunk in chunks("".join(self._pieces)):
            self.stop_if_cancelled()
            text = clean(chunk, diplomatic=self.diplomatic)
            if text:
                self._stretches.append(text)
                self._length += len(text) + 1
        if self._length > offset:
            self._places.append((offset, clean(place)))
        self._pieces = []

    def begin(self, place: str) -> None:
        """What follows is cited as `place`."""
        if self._joining:
            self._next_place = place
        else:
            self._close(self._place)
            self._place = place

    def end(self, place: str) -> None:
        """What came since the last place is cited as `place`."""
        self._close(place)

    def finish(self, title: str, author: str = "") -> Work:
        self._close(self._place)
        return Work(clean(title), clean(author), " ".join(self._stretches), tuple(self._places))
