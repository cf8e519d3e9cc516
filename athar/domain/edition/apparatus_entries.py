"""This module makes one apparatus entry for each place of variation: its lemma, and who is for it and against it."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, replace

from athar.domain.edited_text.base_text import BaseText, PlacedMark
from athar.domain.edited_text.edited_words import WORD, EditedText, Piece
from athar.domain.edited_text.same_word import are_same_words
from athar.domain.edition.combined_readings import sources_of_combination
from athar.domain.edition.variant_places import Place, reading_siglum, variant_places, whole_readings
from athar.domain.edition.variation import Presence, WitnessReading, joined_reasons
from athar.domain.known_text_and_parallel_types import Citation
from athar.domain.lines import Status
from athar.domain.manuscript_description import Description
from athar.domain.markup import Kind, Mark
from athar.domain.word_correspondence import Span
from recognizer.text import tidy, unvowelled

CHANGES_OF_WORDS = frozenset({Kind.CORRECTION, Kind.SURPLUS, Kind.SUPPLIED, Kind.SUPPLIED_PARAGRAPH})
"""Inside a place, these marks are how its lemma was adopted, and they get no note of their own."""


@dataclass(frozen=True)
class Testimony:
    """A testimony is what one witness, which may be the base manuscript, has over the whole of a place."""

    siglum: str
    """This is empty for a base manuscript or a cited text of the library that has none."""
    text: str
    """These are the witness's exact words."""
    is_unreviewed: bool = False
    is_base: bool = False
    citation: Citation | None = None
    presence: Presence = Presence.EXTANT

    @property
    def has_words(self) -> bool:
        """Say whether the witness has any words at the place."""
        return bool(WORD.search(self.text))


@dataclass(frozen=True)
class ApparatusEntry:
    """An entry is all that the edition says about one place. `entry_in_arabic` words it as it is printed."""

    marks: tuple[Mark, ...]
    """These are the variant marks that the place is made of."""
    base_span: Span
    """This is the place's range in the base text."""
    span: Span
    """This is the lemma's range in the edited text. An empty lemma lies at the end of the words before it."""
    piece_numbers: range
    """These pieces of the edited text lie in the place."""
    lemma: str
    testimonies: tuple[Testimony, ...]
    """The base manuscript comes first. A witness that is not extant here is not among these."""
    supporters: tuple[Testimony, ...]
    """These witnesses have the lemma. If there are none, it is combined from several or is a conjecture."""
    dissenters: tuple[tuple[Testimony, ...], ...]
    """Each group of witnesses has one other reading. Beside such a reading, a mere spelling supports the lemma."""
    boundaries: tuple[Testimony, ...] = ()
    """These witnesses begin or end here, or a lacuna of theirs does."""
    absent: tuple[Testimony, ...] = ()
    """These witnesses are not extant here."""
    reason: str = ""
    is_stale: bool = False
    """This is true if a witness or the base manuscript has changed since the place was made."""

    @property
    def base(self) -> Testimony:
        """Return what the base manuscript has."""
        return self.testimonies[0]

    @property
    def leaves_base(self) -> bool:
        """Say whether the edition has another reading than the base manuscript's."""
        return any(group[0].is_base for group in self.dissenters)

    @property
    def combined_from(self) -> tuple[Testimony, ...]:
        """Return the witnesses that have the lemma's parts, if none has the whole of it."""
        if self.supporters:
            return ()
        numbers = sources_of_combination(self.lemma, [each.text for each in self.testimonies])
        return tuple(self.testimonies[number] for number in numbers)

    @property
    def is_conjecture(self) -> bool:
        """Say whether the lemma has something that no witness has."""
        return not (self.supporters or self.combined_from)

    @property
    def has_variation(self) -> bool:
        """Say whether a witness differs from the lemma or from the base in any way, or begins or ends here."""
        return bool(self.dissenters or self.boundaries) or any(each.text != self.base.text for each in self.testimonies)

    def against_base(self) -> "ApparatusEntry":
        """Return the entry with the base's own words as its lemma, as a diplomatic text needs it."""
        supporters, dissenters = _sides(self.base.text, self.testimonies)
        # The reason for adopting another reading would seem to speak for the base's.
        reason = "" if self.leaves_base else self.reason
        return replace(self, lemma=self.base.text, supporters=supporters, dissenters=dissenters, reason=reason)


def _bare_words(text: str) -> list[str]:
    return WORD.findall(unvowelled(text))


def _equal_but_for_vowels(one: str, other: str) -> bool:
    return _bare_words(one) == _bare_words(other)


def _grouped(testimonies: Iterable[Testimony], agree: Callable[[str, str], bool]) -> tuple[tuple[Testimony, ...], ...]:
    """Return the groups that agree. A group is quoted from its first: the base, or else a witness that was reviewed."""
    groups: list[list[Testimony]] = []
    for testimony in testimonies:
        for group in groups:
            if agree(group[0].text, testimony.text):
                group.append(testimony)
                break
        else:
            groups.append([testimony])
    for group in groups:
        group.sort(key=lambda testimony: testimony.is_unreviewed and not testimony.is_base)
    return tuple(map(tuple, groups))


def _sides(
    lemma: str, testimonies: Sequence[Testimony]
) -> tuple[tuple[Testimony, ...], tuple[tuple[Testimony, ...], ...]]:
    """Return the witnesses that support a lemma, and the groups of those that have something else."""
    other_words = [each for each in testimonies if not are_same_words(lemma, each.text)]
    if other_words:
        return tuple(each for each in testimonies if each not in other_words), _grouped(other_words, are_same_words)
    # The place is about nothing but spelling, or about still less than that.
    base = testimonies[0].text
    differ_in_letters = not all(_equal_but_for_vowels(base, each.text) for each in testimonies)
    agree: Callable[[str, str], bool] = _equal_but_for_vowels if differ_in_letters else str.__eq__
    # A spelling that no witness has is the editor's standard form of the base's.
    adopted = lemma if any(agree(lemma, each.text) for each in testimonies) else base
    supporters = tuple(each for each in testimonies if agree(adopted, each.text))
    return supporters, _grouped((each for each in testimonies if each not in supporters), agree)


def _span_of(edited: EditedText, first: int, stop: int) -> Span:
    shown = [piece for piece in edited.pieces[first:stop] if piece.text]
    if shown:
        return shown[0].start, shown[-1].end
    point = edited.pieces[first - 1].end if first else 0
    return point, point


def _supplied_beside(edited: EditedText, numbers: Iterable[int]) -> list[int]:
    """Return the numbers of the supplied pieces among these, up to the first piece that has words of the base."""
    found = []
    for number in numbers:
        piece = edited.pieces[number]
        if WORD.search(edited.base.text, piece.base_start, piece.base_end):
            break
        if piece.kind in (Kind.SUPPLIED, Kind.SUPPLIED_PARAGRAPH):
            found.append(number)
    return found


def _with_supplied_words(edited: EditedText, place: Place, free: range, description: Description) -> Place:
    """Return the place with as many of the words supplied at its edges as make its lemma a witness's reading.

    A point has no other words, so it takes those that are supplied at it in any case. Pieces that are not `free` belong
    to other places.
    """
    before = _supplied_beside(edited, range(place.first - 1, free.start - 1, -1))
    after = _supplied_beside(edited, range(place.stop, free.stop))
    if not (before or after):
        return place
    is_point = place.first == place.stop
    if is_point:
        supplied = sorted(before + after)
        reaches = [(first, last + 1) for first in supplied for last in supplied if first <= last]
    else:
        stops = [place.stop, *(last + 1 for last in after)]
        reaches = [(first, stop) for first in (place.first, *before) for stop in stops]
    readings = [reading.text for reading in whole_readings(edited.base.text, place, description)]
    for first, stop in sorted(reaches, key=lambda reach: reach[0] - reach[1]):
        lemma = tidy(edited.text[slice(*_span_of(edited, first, stop))])
        if any(are_same_words(lemma, reading) for reading in readings):
            return place.over_pieces(edited, first, stop)
    inline = [number for number in before + after if edited.pieces[number].kind is Kind.SUPPLIED]
    return place.over_pieces(edited, min(inline), max(inline) + 1) if is_point and inline else place


def is_unreviewed(base: BaseText, start: int, end: int) -> bool:
    """Say whether any of a range of the base text, or the word before a point, is in a line that no one reviewed."""
    records = [part.record for part in base.parts_over(start, end)] if start < end else []
    if not records and base.text.strip():
        records = [base.place_of(start, forward=False)[0]]
    return any(record.status is Status.UNREVIEWED for record in records)


def _base_has_changed(base: BaseText, placed: PlacedMark) -> bool:
    """Say whether the base has other words than a place was made from. The rest may lie beyond the pages at hand."""
    if placed.mark.variation is None:
        return False
    recorded = _bare_words(placed.mark.variation.base)
    present = _bare_words(base.text[placed.start : placed.end])
    may_begin_earlier = placed.start == 0 and recorded[-len(present) :] == present
    may_end_later = placed.end == len(base.text) and bool(present) and recorded[: len(present)] == present
    return not (recorded == present or may_begin_earlier or may_end_later)


def _testimony(reading: WitnessReading, description: Description) -> Testimony:
    siglum = reading_siglum(reading, description)
    return Testimony(siglum, reading.text, reading.by_machine, citation=reading.citation, presence=reading.presence)


def _reason(marks: Iterable[Mark], pieces: Iterable[Piece]) -> str:
    """Return the editor's reasons for a place, together with any remarks on the changes inside it."""
    reasons = [mark.variation.reason for mark in marks if mark.variation]
    reasons += [piece.marks[0].detail for piece in pieces if piece.kind in CHANGES_OF_WORDS]
    return joined_reasons(reasons)


def _entry(edited: EditedText, place: Place, description: Description, stale: Collection[str]) -> ApparatusEntry:
    base = edited.base
    marks = tuple(placed.mark for placed in place.variants)
    span = _span_of(edited, place.first, place.stop)
    lemma = tidy(edited.text[slice(*span)])
    base_words = tidy(base.text[place.base_start : place.base_end])
    unreviewed = is_unreviewed(base, place.base_start, place.base_end)
    testimonies = [Testimony(description.siglum, base_words, unreviewed, is_base=True)]
    testimonies += [_testimony(reading, description) for reading in whole_readings(base.text, place, description)]
    supporters, dissenters = _sides(lemma, testimonies)
    readings = (reading for mark in marks for reading in mark.readings if reading.presence is not Presence.EXTANT)
    others = dict.fromkeys(_testimony(reading, description) for reading in readings)
    boundaries = [each for each in others if each.presence is not Presence.NOT_EXTANT]
    present = {each.siglum for each in (*testimonies, *boundaries)}
    return ApparatusEntry(
        marks=marks,
        base_span=(place.base_start, place.base_end),
        span=span,
        piece_numbers=range(place.first, place.stop),
        lemma=lemma,
        testimonies=tuple(testimonies),
        supporters=supporters,
        dissenters=dissenters,
        boundaries=tuple(boundaries),
        absent=tuple(each for each in others if each.siglum not in present),
        reason=_reason(marks, edited.pieces[place.first : place.stop]),
        is_stale=any(placed.mark.id in stale or _base_has_changed(base, placed) for placed in place.variants),
    )


def apparatus_entries(
    edited: EditedText, description: Description, stale: Collection[str] = ()
) -> list[ApparatusEntry]:
    """Return one entry for each place of variation, in the order of the text.

    `description` gives the sigla. `stale` holds the ids of the variant marks whose witnesses have changed.
    """
    places = variant_places(edited)
    entries = []
    earliest = 0
    for number, place in enumerate(places, 1):
        latest = places[number].first if number < len(places) else len(edited.pieces)
        if place.stop < earliest:
            place = place.over_pieces(edited, earliest, earliest)
        place = _with_supplied_words(edited, place, range(earliest, latest), description)
        entries.append(_entry(edited, place, description, stale))
        earliest = place.stop
    return entries
