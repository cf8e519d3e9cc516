"""This module says what is drawn over and between the words of the edited text: marks, doubt and variants."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto

from PySide6.QtGui import QColor

from athar.domain import Status
from athar.domain.edited_text.edited_words import WORD, EditedText, Piece
from athar.domain.markup import REPLACEMENTS, Kind
from athar.gui import theme
from athar.gui.markup.mark_looks import FAMILY_OF, Family, mark_colour


class Stroke(Enum):
    """This is how a range of words is set off. No two meanings differ by colour alone."""

    NONE = auto()
    PLAIN = auto()
    DOTTED = auto()
    DASHED = auto()
    WAVY = auto()
    DOUBLE = auto()
    ABOVE = auto()
    BRACKETS = auto()
    DASHED_BOX = auto()
    """This is for something that is only proposed."""


@dataclass(frozen=True)
class Decoration:
    """A decoration is drawn over a range or a point of the edited text, and is no part of that text."""

    start: int
    end: int
    colour: QColor
    stroke: Stroke = Stroke.NONE
    sign: str = ""
    """This sign is drawn small and raised at the range's end."""
    is_tinted: bool = False


_STROKES = {
    Family.INK: Stroke.WAVY,
    Family.SCRIBE: Stroke.DASHED,
    Family.QUOTATION: Stroke.ABOVE,
    Family.NAME: Stroke.DASHED,
}
_SIGNS = {
    Kind.GAP: "…",
    Kind.BLANK: "▭",
    Kind.CAESURA: "‖",
    Kind.NOTE: "*",
    Kind.QUERY: "?",
    Kind.VARIANT: "*",
    Kind.DELETION: "×",
    Kind.ANCHOR: "⌐",
    Kind.GLOSS: "⌐",
    Kind.MARGIN_CORRECTION: "⌐",
    Kind.MARGIN_VARIANT: "⌐",
    Kind.COLLATION_NOTE: "⌐",
}
_SHOWN_BY_PIECES = REPLACEMENTS | {Kind.SUPPLIED, Kind.SURPLUS, Kind.PUNCTUATION, Kind.BROKEN_WORD}


def _of_piece(piece: Piece) -> Decoration | None:
    """Return the decoration of a change by the editor. Spelling and signs get none, being on nearly every word."""
    if piece.rivals:
        return Decoration(piece.start, piece.end, QColor(theme.colours().illegible), Stroke.DOUBLE, "!", is_tinted=True)
    if piece.marks[0].options:
        return Decoration(piece.start, piece.end, QColor(theme.colours().doubtful), Stroke.WAVY, is_tinted=True)
    if piece.kind in (Kind.NORMALISATION, Kind.PUNCTUATION):
        return None
    blue = mark_colour(Kind.CORRECTION)
    match piece.kind:
        case Kind.CORRECTION | Kind.EXPANSION:
            return Decoration(piece.start, piece.end, blue, Stroke.PLAIN, is_tinted=True)
        case Kind.SUPPLIED | Kind.SUPPLIED_PARAGRAPH:
            return Decoration(piece.start, piece.end, blue, Stroke.BRACKETS, is_tinted=True)
        case Kind.SURPLUS if WORD.search(piece.marks[0].words):
            return Decoration(piece.start, piece.end, blue, sign="−")
    return None


def _of_lines(edited: EditedText) -> Iterator[Decoration]:
    """Yield a decoration for each line that is not approved, or that has an edit which the text does not show yet."""
    muted = QColor(theme.colours().muted)
    for part in {part.record.line.id: part for part in edited.base.parts if part.record.edit_waits}.values():
        start, end = edited.span_of(edited.base.offset_of(part.record.line.id, 0), part.end_offset)
        yield Decoration(start, end, QColor(theme.colours().doubtful), Stroke.DASHED, theme.EDITED)
    for part in edited.base.parts:
        record = part.record
        if record.status is Status.APPROVED and not record.second_look:
            continue
        start, end = edited.span_of(part.offset, part.end_offset)
        stroke = Stroke.DOTTED if record.status is Status.UNREVIEWED else Stroke.WAVY
        yield Decoration(start, end, muted, stroke, sign="" if record.text else "…")


def decorations_of(edited: EditedText) -> list[Decoration]:
    """Return the decorations for the lines' statuses, the editor's changes and all other marks."""
    found = list(_of_lines(edited))
    found += filter(None, (_of_piece(piece) for piece in edited.pieces if piece.marks))
    for placed in edited.base.marks():
        kind = placed.mark.kind
        is_bare_sic = kind is Kind.CORRECTION and not placed.mark.value
        if kind in _SHOWN_BY_PIECES and not is_bare_sic:
            continue
        start, end = edited.span_of(placed.start, placed.end)
        stroke = _STROKES.get(FAMILY_OF[kind], Stroke.NONE)
        sign = "!" if is_bare_sic else _SIGNS.get(kind, "")
        found.append(Decoration(start, end, mark_colour(kind), stroke, sign, is_tinted=True))
    return found
