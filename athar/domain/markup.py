"""This module defines markup, which an editor puts on a stretch of the diplomatic text or at a point in it."""

from dataclasses import dataclass
from enum import StrEnum

from athar.domain.known_text_and_parallel_types import Citation
from athar.domain.word_correspondence import Span, followed


class Kind(StrEnum):
    """These are the kinds of mark that an editor can make."""

    UNCLEAR = "unclear"
    GAP = "gap"
    SUPPLIED = "supplied"
    BLANK = "blank"
    DELETION = "deletion"
    ADDITION = "addition"
    ANCHOR = "anchor"
    """An anchor is the place where marginal lines belong. Each of them has an `ANCHORED` mark with the same id."""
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
"""These marks stand at a point in the text and cover no words."""
REMARKS = frozenset({Kind.NOTE, Kind.VARIANT})
"""These marks take a stretch or a point, and shrink to a point if their words are deleted."""
REPLACEMENTS = frozenset({Kind.CORRECTION, Kind.EXPANSION, Kind.NORMALISATION})
"""These marks give the editor's wording for the words that they cover."""
OVERRIDING = REPLACEMENTS | {Kind.DELETION, Kind.VARIANT}
"""These marks put other words, or none, in the place of the words that they cover."""
NEEDS_VALUE = frozenset({Kind.SUPPLIED, Kind.EXPANSION, Kind.NORMALISATION, Kind.PUNCTUATION, Kind.NOTE})
"""These marks cannot be made without a `value`."""


@dataclass(frozen=True)
class Mark:
    """A mark is one piece of markup on one line. Markup that crosses lines has a piece on each of them."""

    kind: Kind
    id: str
    """All the pieces of a mark that crosses lines have the same id."""
    wording: str
    """This is the line's whole text at the time, which `start` and `end` are offsets into."""
    start: int
    end: int
    value: str = ""
    """The value holds the editor's words: what is supplied, a correction, a note, or another witness's reading."""
    detail: str = ""
    """The detail is a reference, a witness's siglum, a name's standard form, or the cause of a gap."""
    citation: Citation | None = None
    by_machine: bool = False
    """This is true for a variant whose reading is from a witness that no one had reviewed."""

    def span(self, text: str) -> Span:
        """Return where the mark lies in another wording of its line."""
        if self.kind is Kind.ANCHORED:
            return 0, len(text)
        if self.kind is Kind.BROKEN_WORD:
            return len(text), len(text)
        return followed(self.wording, (self.start, self.end), text, tight=self.kind in OVERRIDING)

    def on(self, text: str) -> "Mark":
        """Return the same mark, placed on another wording of its line."""
        start, end = self.span(text)
        return Mark(self.kind, self.id, text, start, end, self.value, self.detail, self.citation, self.by_machine)

    @property
    def content(self) -> tuple[object, ...]:
        """Return a key that is equal for two marks on one wording if they say the same, whoever made them."""
        return self.kind, self.start, self.end, self.value, self.detail, self.citation

    @property
    def words(self) -> str:
        """Return the text that the mark covers."""
        return self.wording[self.start : self.end]

    @property
    def supplement(self) -> tuple[bool, str, bool]:
        """Return whether supplied text joins the word before it, the text itself, and whether it joins the next.

        Text that is supplied within a word is part of it. At a word's edge it is too, if it has a kashida on that side.
        """
        character_before = self.wording[: self.start][-1:]
        character_after = self.wording[self.end :][:1]
        is_within_word = bool(character_before.strip() and character_after.strip())
        joins_before = is_within_word or self.value.startswith("ـ")
        joins_after = is_within_word or self.value.endswith("ـ")
        return joins_before, self.value.strip("ـ"), joins_after

    @property
    def is_stranded(self) -> bool:
        """Say whether the mark needs words to cover, and they have all been deleted."""
        return self.start == self.end and self.kind not in POINTS | REMARKS | {Kind.ANCHORED}
