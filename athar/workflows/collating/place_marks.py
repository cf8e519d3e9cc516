"""This module works out the marks for a decision on a place: its one variant, and what gives the text its wording."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace

from athar.domain import LineRecord, PageRecord
from athar.domain.edited_text.base_text import PlacedMark
from athar.domain.edited_text.edited_words import EditedText, Piece
from athar.domain.edited_text.mark_changes import MarkChanges, with_changes
from athar.domain.edited_text.same_word import are_same_words
from athar.domain.edition.apparatus_entries import ApparatusEntry, apparatus_entries
from athar.domain.edition.variant_places import Place as MarkedPlace
from athar.domain.edition.variant_places import whole_readings
from athar.domain.edition.variation import Presence, Variation, WitnessReading, joined_reasons
from athar.domain.markup import Kind, Mark
from athar.domain.word_correspondence import Span
from athar.errors import InputError, StaleDecisionError
from athar.evidence.variation.place_types import Place
from athar.workflows.collating.collation import Collation, overlaps
from athar.workflows.collating.running_words import LinePoint, passed_over_marks
from athar.workflows.collating.settlements import line_points
from athar.workflows.collating.wording_marks import WordingMarks, changes_of_words
from recognizer.messages import Message


@dataclass(frozen=True)
class Choice:
    """This is what the editor decides at a place."""

    wording: str | None = None
    """The edition is to have these words. With None, the edited text stays as it is."""
    reason: str | None = None
    """With None, any earlier reason stays."""
    with_misreadings: bool = True
    """If this is false, the entry leaves out a witness whose difference is probably a machine's misreading."""


class PlaceMarks:
    """This class works on a few pages of the project as they are now, which may be newer than the collation."""

    def __init__(self, collation: Collation, pages: Sequence[PageRecord]) -> None:
        self._collation = collation
        self._pages = pages
        self.edited = EditedText.of(pages)
        self._base = self.edited.base
        self._texts = {part.record.line.id: part.record.text for part in self._base.parts}
        self._variants = [placed for placed in self._base.marks() if placed.mark.kind is Kind.VARIANT]

    def offsets_of(self, span: Span) -> Span:
        """Return the range of these pages' base text for a range of words. Raise if a line has changed meanwhile."""
        lines = self._collation.base.line_words(*span)
        if any(self._texts.get(line.line_id) != line.text for line in lines):
            raise StaleDecisionError(Message("The manuscript has just changed here; look at the place again."))
        start = self._base.offset_of(lines[0].line_id, lines[0].span[0], forward=span[0] < span[1] or span[0] == 0)
        return start, max(start, self._base.offset_of(lines[-1].line_id, lines[-1].span[1], forward=False))

    def _words_of(self, start: int, end: int) -> Span | None:
        return self._collation.base.words_between(*line_points(self._base, start, end))

    def variants_over(self, span: Span) -> list[PlacedMark]:
        """Return the variant marks that overlap a range of words."""
        spans = ((placed, self._words_of(placed.start, placed.end)) for placed in self._variants)
        return [placed for placed, words in spans if words and overlaps(words, span)]

    def covering(self, span: Span) -> Span:
        """Return a range of words, widened over each variant and each of the editor's changes that crosses its edge."""
        changes = [(piece.base_start, piece.base_end) for piece in self.edited.pieces if piece.marks]
        changes += [(placed.start, placed.end) for placed in self._variants]
        while True:
            start, end = self.offsets_of(span)
            crossing = [self._words_of(first, last) for first, last in changes if first < end and start < last]
            edges = [edge for words in crossing if words for edge in words]
            wider = (min([span[0], *edges]), max([span[1], *edges]))
            if wider == span:
                return span
            span = wider

    def cuts_change(self, word: int) -> bool:
        """Say whether one of the editor's changes covers both this word and the one before it."""
        offset, _ = self.offsets_of((word, word))
        return any(piece.base_start < offset < piece.base_end for piece in self.edited.pieces)

    def passed_over(self, span: Span) -> list[tuple[LineRecord, Mark]]:
        """Return the pieces of the passed-over places that overlap a range of words."""
        records = [record for page in self._pages for record in page.lines]
        pieces = [(record, mark) for record in records for mark in passed_over_marks(record)]
        ids = set()
        for record, mark in pieces:
            line_id = record.line.id
            words = self._collation.base.words_between(LinePoint(line_id, mark.start), LinePoint(line_id, mark.end))
            if words and overlaps(words, span):
                ids.add(mark.id)
        return [(record, mark) for record, mark in pieces if mark.id in ids]

    def _carried_readings(self, span: Span, old: Sequence[PlacedMark]) -> dict[str, WitnessReading]:
        """Return, by their witnesses' keys, what earlier variants say over a range of words."""
        start, end = self.offsets_of(span)
        inside = [
            replace(each, start=min(max(each.start, start), end), end=min(max(each.end, start), end)) for each in old
        ]
        readings = [reading for placed in old for reading in placed.mark.readings]
        whole = MarkedPlace(tuple(inside), start, end, 0, 0)
        readings += whole_readings(self._base.text, whole, self._collation.description)
        carried = {}
        for reading in readings:
            witness = self._collation.description.witness_of(reading)
            key = witness.key if witness else reading.witness
            carried[key] = replace(reading, witness=key)
        return carried

    def _check_carrying(self, span: Span, old: Sequence[PlacedMark]) -> None:
        """Raise if an entry would get another span while nothing can say what one of its witnesses has there."""
        collation = self._collation
        collated = {each.witness.key for each in collation.witnesses}
        for placed in old:
            start, end = self._words_of(placed.start, placed.end) or span
            is_cut = start < span[0] or span[1] < end
            for reading in placed.mark.readings if (start, end) != span else ():
                witness = collation.description.witness_of(reading)
                key = witness.key if witness else reading.witness
                if key not in collated and (is_cut or key in collation.failures):
                    siglum = collation.description.siglum_for(key)
                    raise InputError(
                        Message("The entry cites {0}, which is not at hand, so its words cannot change.", siglum)
                    )

    def variant(self, place: Place, old: Sequence[PlacedMark], choice: Choice) -> list[tuple[LineRecord, Mark]]:
        """Return the pieces of a place's variant mark. It keeps what `old` marks say of witnesses not collated."""
        self._check_carrying(place.span, old)
        carried = self._carried_readings(place.span, old)
        start, end = self.offsets_of(place.span)
        adopted = (
            self.edited.text[slice(*self.edited.span_of(start, end))] if choice.wording is None else choice.wording
        )
        readings = []
        for each in place.readings:
            is_adopted = are_same_words(each.text, adopted) and (
                each.is_likely or not are_same_words(place.lemma, adopted)
            )
            earlier = carried.pop(each.key, None)
            citation = earlier.citation if earlier else None
            if earlier and citation and not each.has_wording:
                readings.append(earlier)
            elif each.is_likely or choice.with_misreadings or is_adopted:
                by_machine = each.is_unreviewed and each.presence is not Presence.NOT_EXTANT
                text = each.text if choice.with_misreadings or is_adopted else each.texts[-1]
                readings.append(WitnessReading(each.key, text, each.presence, by_machine, citation))
        reasons = (placed.mark.variation.reason for placed in old if placed.mark.variation)
        reason = joined_reasons(reasons) if choice.reason is None else choice.reason
        variation = Variation(" ".join(self._base.text[start:end].split()), (*readings, *carried.values()), reason)
        mark = Mark(Kind.VARIANT, "", "", 0, 0, variation=variation)
        return self._base.pieces_of(mark, start, end, forward=place.end == 0)

    def entries_of(
        self, mark_ids: set[str], edited: EditedText | None = None, stale: Collection[str] = ()
    ) -> list[ApparatusEntry]:
        """Return the entries that these variant marks are in, as the text is now or in another state of it."""
        entries = apparatus_entries(edited or self.edited, self._collation.description, stale) if mark_ids else []
        return [entry for entry in entries if any(mark.id in mark_ids for mark in entry.marks)]

    def edited_after(self, changes: MarkChanges) -> EditedText:
        """Return the edited text that there will be once some changes are saved."""
        return EditedText.of(with_changes(self._pages, changes))

    def entry_after(self, changes: MarkChanges) -> tuple[EditedText, ApparatusEntry | None]:
        """Return the edited text and the entry that there will be once a place's changes are saved."""
        edited = self.edited_after(changes)
        entries = self.entries_of({mark.id for _, mark in changes.added if mark.kind is Kind.VARIANT}, edited)
        return edited, entries[0] if entries else None

    def adopted_marks(self, old: Iterable[PlacedMark]) -> set[str]:
        """Return the ids of the marks by which the entries of these variants have other words than the base."""
        entries = self.entries_of({placed.mark.id for placed in old})
        pieces = (self.edited.pieces[number] for entry in entries for number in entry.piece_numbers)
        return changes_of_words(self.edited, pieces)

    def _pieces_at(self, place: Place, old: Sequence[PlacedMark], noting: MarkChanges) -> list[Piece]:
        """Return the pieces of the edited text that a place has, with the words that were supplied for it."""
        count = len(self._collation.base.compared.words)
        start, end = self.offsets_of((max(place.start - 1, 0), min(place.end + 1, count)))
        supplied = (piece for piece in self.edited.pieces if piece.kind in (Kind.SUPPLIED, Kind.SUPPLIED_PARAGRAPH))
        # Most places have no supplied words in or beside them, and working out their entry would take most of the time.
        if not any(start <= piece.base_start <= end for piece in supplied):
            return self.edited.pieces_of_base(*self.offsets_of(place.span))
        _, entry = self.entry_after(noting)
        entries = [*self.entries_of({placed.mark.id for placed in old}), *filter(None, [entry])]
        return [
            self.edited.pieces[number]
            for number in sorted({number for each in entries for number in each.piece_numbers})
        ]

    def wording(self, place: Place, old: Sequence[PlacedMark], noting: MarkChanges, wording: str) -> MarkChanges:
        """Return the changes after which the text has these words at a place. `noting` puts its variant there."""
        return WordingMarks(self.edited, place, self._pieces_at(place, old, noting), self.offsets_of).changes(wording)

    def query(self, place: Place, text: str) -> list[tuple[LineRecord, Mark]]:
        """Return the pieces of a private query on a place."""
        mark = Mark(Kind.QUERY, "", "", 0, 0, text)
        return self._base.pieces_of(mark, *self.offsets_of(place.span), forward=place.end == 0)
