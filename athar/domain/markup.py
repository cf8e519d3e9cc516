"""Editorial markup: what an editor says about a stretch of the diplomatic text, or adds at a point in it."""

from dataclasses import dataclass
from enum import StrEnum

from athar.domain.library import Citation
from athar.domain.text_spans import Span, followed


class Kind(StrEnum):
    UNCLEAR = "unclear"
    GAP = "gap"
    SUPPLIED = "supplied"
    BLANK = "blank"
    DELETION = "deletion"
    ADDITION = "addition"
    ANCHOR = "anchor"
    """Where marginal lines belong. Each of them has an `ANCHORED` mark with the same id."""
    ANCHORED = "anchored"
    CORRECTION = "correction"
    EXPANSION = "expansion"
    NORMALISATION = "normalisation"
    PUNCTUATION = "punctuation"
    RED = "red"
    HEADING = "heading"
    PARAGRAPH = "paragraph"
    VERSE = "verse"
    CAESURA = "caesura"
    QURAN = "quran"
    QUOTATION = "quotation"
    PERSON = "person"
    PLACE = "place"
    NOTE = "note"
    VARIANT = "variant"
    BROKEN_WORD = "broken-word"
    """The line's last word goes on in the next line."""


POINTS = frozenset(
    {Kind.GAP, Kind.SUPPLIED, Kind.BLANK, Kind.ANCHOR, Kind.PUNCTUATION, Kind.PARAGRAPH, Kind.CAESURA, Kind.BROKEN_WORD}
)
REMARKS = frozenset({Kind.NOTE, Kind.VARIANT})
"""These take a stretch or a point, and shrink to a point if their words are deleted."""
REPLACEMENTS = frozenset({Kind.CORRECTION, Kind.EXPANSION, Kind.NORMALISATION})
OVERRIDING = REPLACEMENTS | {Kind.DELETION, Kind.VARIANT}
"""These put other words, or none, in the place of theirs."""
NEEDS_VALUE = frozenset({Kind.SUPPLIED, Kind.EXPANSION, Kind.NORMALISATION, Kind.PUNCTUATION, Kind.NOTE})


@dataclass(frozen=True)
class Mark:
    """One line's piece of a mark. Its place is given in the wording that the line had at the time."""

    kind: Kind
    id: str
    """The same for all the pieces of a mark that crosses lines."""
    wording: str
    start: int
    end: int
    value: str = ""
    """The editor's own words: what is supplied, a correction, a note, or another witness's reading."""
    detail: str = ""
    """A reference, a witness's siglum, a name's standard form, or the cause of a gap."""
    citation: Citation | None = None
    by_machine: bool = False
    """A variant's reading is from a witness that no one had reviewed."""

    def span(self, text: str) -> Span:
        if self.kind is Kind.ANCHORED:
            return 0, len(text)
        if self.kind is Kind.BROKEN_WORD:
            return len(text), len(text)
        return followed(self.wording, (self.start, self.end), text, tight=self.kind in OVERRIDING)

    def on(self, text: str) -> "Mark":
        return Mark(self.kind, self.id, text, *self.span(text), self.value, self.detail, self.citation, self.by_machine)

    @property
    def content(self) -> tuple[object, ...]:
        """Two marks on one wording say the same if this is the same, whoever made them."""
        return self.kind, self.start, self.end, self.value, self.detail, self.citation

    @property
    def words(self) -> str:
        return self.wording[self.start : self.end]

    @property
    def supplement(self) -> tuple[bool, str, bool]:
        """Supplied words, and whether they run on from what is before them, and into what is after.

        Within a word they are part of it. At its edge they are too, if they have a kashida on that side.
        """
        within = bool(self.wording[: self.start][-1:].strip() and self.wording[self.end :][:1].strip())
        return within or self.value.startswith("ـ"), self.value.strip("ـ"), within or self.value.endswith("ـ")

    @property
    def is_stranded(self) -> bool:
        """The words that it was about are gone."""
        return self.start == self.end and self.kind not in POINTS | REMARKS | {Kind.ANCHORED}
