"""Known texts, and what a library has to say of a line."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from enum import StrEnum

from recognizer.messages import Message
from recognizer.text import fold


@dataclass(frozen=True)
class Work:
    """A known text, without its editor's markup."""

    title: str
    author: str
    text: str
    places: tuple[tuple[int, str], ...] = ()
    """Where each page or verse begins in the text, and how it is cited."""


@dataclass(frozen=True)
class Passage:
    """A piece of a work, as a library stores it."""

    start: int
    """How many of the work's letters come before it."""
    text: str
    places: tuple[tuple[int, str], ...]


@dataclass(frozen=True)
class LibrarySource:
    number: int
    digest: str
    title: str
    author: str
    file: str
    origin: str
    """The same whenever the same file or project is added; it does not give the path away."""
    work: str
    """What names the work whatever its edition, where the file says."""
    words: int
    letters: int

    def same_work(self, other: "LibrarySource") -> bool:
        if self.work and other.work:
            return self.work == other.work
        authors = fold(self.author), fold(other.author)
        return fold(self.title) == fold(other.title) and (authors[0] in authors[1] or authors[1] in authors[0])


@dataclass(frozen=True)
class Citation:
    title: str
    author: str
    location: str

    def __str__(self) -> str:
        return ", ".join(filter(None, (self.author, self.title, self.location)))


@dataclass(frozen=True)
class Match:
    source: LibrarySource
    location: str
    text: str
    """The stretch of the source that answers to the line."""
    before: str
    after: str

    @property
    def citation(self) -> Citation:
        return Citation(self.source.title, self.source.author, self.location)


class ParallelState(StrEnum):
    UNIQUE = "unique"
    AMBIGUOUS = "ambiguous"
    ABSTAIN = "abstain"


class Reason(StrEnum):
    BY_ITSELF = "One passage matches this line clearly better than any other."
    BY_CONTEXT = "One passage matches this line together with its neighbours."
    SEVERAL = "Several passages match about equally well."
    TOO_MANY = "The wording is too common for all its passages to be compared."
    FORMULA = "This is a common formula, and no neighbouring line places it."
    NOTHING_CLOSE = "No passage in the library is close enough."
    TOO_SHORT = "The line is too short to place, and no neighbouring line places it."
    TOO_LONG = "The text is too long to be one line."
    REJECTED = "The passage that was found has been rejected."
    NO_LIBRARY = "There is no library to look in."

    @property
    def message(self) -> Message:
        """Return the same sentence in a form that the window can translate."""
        return _REASON_MESSAGES[self]


_REASON_MESSAGES = {
    Reason.BY_ITSELF: Message("One passage matches this line clearly better than any other."),
    Reason.BY_CONTEXT: Message("One passage matches this line together with its neighbours."),
    Reason.SEVERAL: Message("Several passages match about equally well."),
    Reason.TOO_MANY: Message("The wording is too common for all its passages to be compared."),
    Reason.FORMULA: Message("This is a common formula, and no neighbouring line places it."),
    Reason.NOTHING_CLOSE: Message("No passage in the library is close enough."),
    Reason.TOO_SHORT: Message("The line is too short to place, and no neighbouring line places it."),
    Reason.TOO_LONG: Message("The text is too long to be one line."),
    Reason.REJECTED: Message("The passage that was found has been rejected."),
    Reason.NO_LIBRARY: Message("There is no library to look in."),
}


@dataclass(frozen=True)
class Parallel:
    state: ParallelState = ParallelState.ABSTAIN
    reason: Reason = Reason.NO_LIBRARY
    matches: tuple[Match, ...] = ()
    """Best first. Where the state is unique, any others are the same passage in other editions."""

    def without(self, rejected: Collection[Citation | None]) -> "Parallel":
        """Rejecting some of several passages does not make the rest certain."""
        if matches := tuple(match for match in self.matches if match.citation not in rejected):
            return replace(self, matches=matches)
        return Parallel(reason=Reason.REJECTED) if self.matches else self


class Verdict(StrEnum):
    AGREES = "agrees"
    SUPPORTED = "the ink supports this"
    DIFFERS = "the manuscript seems to differ"


@dataclass(frozen=True)
class Difference:
    """Some words of a visual reading beside the parallel's. Either side may have none."""

    first_word: int
    end_word: int
    visual: str
    edition: str
    """As the source has it, with vowels and punctuation."""
    wording: str
    """The source's letters in the forms and with the vowels that the ink shows."""
    verdict: Verdict
