"""This module defines a place of variation, and the compared stretches of text in which places are found."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from athar.domain.edited_text.same_word import are_same_words
from athar.domain.edition.variation import Presence
from athar.domain.markup import Mark
from athar.domain.word_correspondence import Span
from athar.evidence.text_comparison.collation import DifferenceKind


class PlaceState(StrEnum):
    """This says what the editor has done about a place."""

    OPEN = "open"
    TYPED = "typed"
    """The editor has changed the words in the text, and the place has no entry yet."""
    KEPT = "kept"
    """The place is in the apparatus, and the edition has the base manuscript's words."""
    ADOPTED = "adopted"
    CONJECTURE = "conjecture"
    PASSED_OVER = "passed-over"
    STALE = "stale"
    """A witness or the base manuscript has changed since the place was put in the apparatus."""


class Departure(NamedTuple):
    """A witness has the words from `their_start` to `their_end` where the base has those from `start` to `end`."""

    start: int
    end: int
    their_start: int
    their_end: int
    kind: DifferenceKind
    """A lacuna with words on both sides is damage beside a gap."""
    is_likely: bool = True
    """This is false if the difference is probably a machine's misreading."""

    @property
    def is_absence(self) -> bool:
        """Say whether the witness is not extant for these words of the base."""
        return self.kind is DifferenceKind.LACUNA and self.their_start == self.their_end

    @property
    def is_passage(self) -> bool:
        """Say whether these are the witness's words in a gap of the base, or beyond one of its ends."""
        return self.kind is DifferenceKind.LACUNA and self.start == self.end

    @property
    def is_substantive(self) -> bool:
        """Say whether the witness probably has other words, and not only another spelling."""
        return self.is_likely and self.kind is not DifferenceKind.SPELLING and not self.is_absence


class WitnessStretch(NamedTuple):
    """This is what one witness has for a stretch of the base. Words are counted from the start of the stretch."""

    key: str
    words: tuple[str, ...]
    unreviewed: bytes
    """There is a byte for each word, which is not zero if no person has reviewed it."""
    departures: tuple[Departure, ...]
    boundaries: tuple[tuple[int, Presence], ...]
    """The witness or one of its lacunae begins or ends before each of these words of the base."""


class RecordedReading(NamedTuple):
    """This is what the apparatus says that a witness has at a place."""

    words: tuple[str, ...]
    presence: Presence = Presence.EXTANT
    by_machine: bool = False
    is_single: bool = False
    """This is true of a variant that was noted for one witness alone, perhaps by hand and in another spelling."""
    is_cited: bool = False


@dataclass(frozen=True, eq=False)
class Settlement:
    """This is what the editor has made of a place: an entry in the apparatus, or the decision to pass it over."""

    state: PlaceState
    """This is never `OPEN`. It is `STALE` if the base has changed."""
    marks: tuple[Mark, ...] = ()
    recorded: Mapping[str, RecordedReading] = field(default_factory=dict)
    """The keys are those of the registered witnesses."""
    lemma: str = ""
    """The edited text has these words at the place."""
    reason: str = ""


class FixedSpan(NamedTuple):
    """This range of the base's words is one place, however the witnesses differ around it."""

    start: int
    end: int
    settlement: Settlement | None = None
    passage: tuple[str, ...] = ()
    """Of a passage beyond an end of the base, the place takes as much as corresponds to these words."""


class Stretch(NamedTuple):
    """This is a stretch of the base that no place reaches beyond, with all that its places depend on."""

    words: tuple[str, ...]
    unreviewed: bytes
    witnesses: tuple[WitnessStretch, ...]
    fixed: tuple[FixedSpan, ...]
    """These are in order, and do not overlap."""
    is_first: bool
    is_last: bool
    typed: tuple[Span, ...] = ()
    """The editor has changed these words, or added words at these points."""


class PlaceReading(NamedTuple):
    """This is what one witness has at a place."""

    key: str
    text: str
    span: Span
    """These words are counted from the witness's entry in `Place.origins`."""
    presence: Presence
    is_unreviewed: bool
    kind: DifferenceKind | None
    """The kind is None if the witness has exactly the base's words, or is not extant."""
    is_likely: bool = True
    without_misreadings: str | None = None
    """If only some of the reading is probably misread, this has the base's words in the place of those."""

    @property
    def texts(self) -> tuple[str, ...]:
        """Return the wordings that an entry may give for the witness. The last leaves probable misreadings out."""
        return (self.text,) if self.without_misreadings is None else (self.text, self.without_misreadings)

    @property
    def is_substantive(self) -> bool:
        """Say whether the witness probably has other words than the base, and not only another spelling."""
        return self.is_likely and self.kind not in (None, DifferenceKind.SPELLING)

    @property
    def has_wording(self) -> bool:
        """Say whether the reading could stand in the text. No words at an end or a lacuna are no omission."""
        return self.presence is Presence.EXTANT or bool(self.text)


class Place(NamedTuple):
    """A place of variation is one range of the base's words, with what every witness has there."""

    start: int
    end: int
    lemma: str
    """These are the base's words. There are none where witnesses add words, begin or end."""
    is_unreviewed: bool
    """This is true if no person has reviewed the base here."""
    readings: tuple[PlaceReading, ...]
    state: PlaceState = PlaceState.OPEN
    settlement: Settlement | None = None
    changed: tuple[str, ...] = ()
    """The apparatus says something else of the witnesses with these keys than they have now."""
    origins: tuple[int, ...] = ()
    """For each reading, this is the index of the witness's word from which its span is counted."""

    @property
    def span(self) -> Span:
        """Return the range of the base's words."""
        return self.start, self.end

    @property
    def is_noted(self) -> bool:
        """Say whether the apparatus has an entry for the place."""
        return self.settlement is not None and self.settlement.state is not PlaceState.PASSED_OVER

    @property
    def is_misreading(self) -> bool:
        """Say whether every difference here is probably a machine's misreading."""
        differing = [reading for reading in self.readings if reading.kind]
        return bool(differing) and not any(reading.is_likely for reading in differing)

    def wording_to_adopt(self, reading: PlaceReading) -> str:
        """Return a reading's words. If no one has reviewed them, they are spelt as a reviewed witness has them."""
        if not (reading.is_unreviewed and reading.is_substantive):
            return reading.text
        reviewed = (each.text for each in self.readings if each.is_substantive and not each.is_unreviewed)
        return next((text for text in reviewed if are_same_words(text, reading.text)), reading.text)

    def is_sure(self, reading: PlaceReading) -> bool:
        """Say whether a person has read both the base and this witness here, and neither has a lacuna."""
        return not (self.is_unreviewed or reading.is_unreviewed or reading.kind is DifferenceKind.LACUNA)
