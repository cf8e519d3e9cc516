"""This module describes the known texts in a library, and the parallel that the library finds for a line."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from enum import StrEnum

from recognizer.messages import Message
from recognizer.text import fold

MACHINE_LABEL = "[machine-read]"
"""This label begins the title of a scanned book, and ends the location of a project's unreviewed line."""


@dataclass(frozen=True)
class Work:
    """A work is a known text, without its editor's markup."""

    title: str
    author: str
    text: str
    places: tuple[tuple[int, str], ...] = ()
    """Each pair gives the offset at which a page or a verse begins in the text, and how that place is cited."""


@dataclass(frozen=True)
class Passage:
    """A passage is a short piece of a work, as a library stores it."""

    start: int
    """This many of the work's letters come before the passage."""
    text: str
    places: tuple[tuple[int, str], ...]
    """These are like `Work.places`, with offsets into the passage's own text."""


@dataclass(frozen=True)
class LibrarySource:
    """A library source is the catalogue entry of one text that was added to a library."""

    number: int
    digest: str
    title: str
    author: str
    file: str
    origin: str
    """This identifier is the same whenever the same file or project is added. It does not reveal the path."""
    work: str
    """This identifier is shared by all editions of the work. It is empty if the file gives none."""
    words: int
    letters: int

    @property
    def is_project(self) -> bool:
        """Say whether this is the text of a project, whose id is then both its origin and its work."""
        return self.origin == self.work

    def same_work(self, other: "LibrarySource") -> bool:
        """Say whether both sources are editions of one work, by their identifiers or else by title and author."""
        if self.work and other.work:
            return self.work == other.work
        author = fold(self.author)
        other_author = fold(other.author)
        return fold(self.title) == fold(other.title) and (author in other_author or other_author in author)


@dataclass(frozen=True)
class Citation:
    """A citation names a place in a work, such as a page or a verse."""

    title: str
    author: str
    location: str

    @property
    def by_machine(self) -> bool:
        """Say whether the cited words were read by a machine, and not reviewed."""
        return self.title.startswith(MACHINE_LABEL) or self.location.endswith(MACHINE_LABEL)

    @property
    def work(self) -> tuple[str, str]:
        """Return the title and the author, by which citations of one source are known."""
        return self.title, self.author

    @property
    def unlabelled(self) -> "Citation":
        """Return the citation that the same place has once its lines are approved."""
        return replace(self, location=self.location.removesuffix(f" {MACHINE_LABEL}"))

    def __str__(self) -> str:
        return ", ".join(filter(None, (self.author, self.title, self.location)))


@dataclass(frozen=True)
class Match:
    """A match is a passage of the library that a line may be a copy of."""

    source: LibrarySource
    location: str
    text: str
    """These are the source's words that correspond to the line. Of a word that two lines share, it has one part."""
    before: str
    """These words come just before them in the source."""
    after: str
    """These words come just after them in the source."""
    meets_line_before: bool = False
    """This is true if the manuscript's previous line is known to end with the words of `before`."""
    meets_line_after: bool = False
    """This is true if the manuscript's next line is known to begin with the words of `after`."""

    @property
    def citation(self) -> Citation:
        """Return the author, title and location of the passage."""
        return Citation(self.source.title, self.source.author, self.location)

    @property
    def by_machine(self) -> bool:
        """Say whether any of the words are machine text, from a scanned book or from a project's unreviewed lines."""
        return self.citation.by_machine

    @property
    def is_unreviewed_copy(self) -> bool:
        """Say whether any of the words are a project's unreviewed lines.

        These are weaker evidence than a scanned book, since they have many more errors, and the model that made them
        may make the same errors in this manuscript.
        """
        return self.source.is_project and self.by_machine


class ParallelState(StrEnum):
    """This state says whether the library found one certain passage for a line, only uncertain ones, or none."""

    UNIQUE = "unique"
    AMBIGUOUS = "ambiguous"
    ABSTAIN = "abstain"


class Reason(StrEnum):
    """A reason explains to the user why a line's parallel is unique, ambiguous or missing."""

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
        """Return this reason's explanation as a `Message`, which the window can translate."""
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
    """A parallel is the result of looking a line up in the library."""

    state: ParallelState = ParallelState.ABSTAIN
    reason: Reason = Reason.NO_LIBRARY
    matches: tuple[Match, ...] = ()
    """The best match comes first. If the state is unique, any others are the same passage in other copies."""

    def without(self, rejected: Collection[Citation | None]) -> "Parallel":
        """Return the parallel without the rejected passages. Rejecting some does not make the rest certain."""
        if not self.matches:
            return self
        places = {citation.unlabelled for citation in rejected if citation}
        matches = tuple(match for match in self.matches if match.citation.unlabelled not in places)
        return replace(self, matches=matches) if matches else Parallel(reason=Reason.REJECTED)


class Verdict(StrEnum):
    """A verdict says how some words of a parallel compare with the ink.

    They agree with the visual reading, or they differ from it but fit the ink, or they do not fit the ink.
    """

    AGREES = "agrees"
    SUPPORTED = "the ink supports this"
    DIFFERS = "the manuscript seems to differ"


@dataclass(frozen=True)
class Difference:
    """A difference pairs some words of a visual reading with the parallel's. Either side may have no words."""

    first_word: int
    end_word: int
    """The reading's words are `reading.words[first_word:end_word]`."""
    visual: str
    edition: str
    """These are the parallel's words as the source has them, with vowels and punctuation."""
    wording: str
    """These are the parallel's letters, in the forms and with the vowels that the ink shows."""
    verdict: Verdict
