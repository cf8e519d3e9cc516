"""A stretch of a line with its marks, as TEI.

XML cannot overlap, so a mark that crosses another, or the end of a line, is cut into pieces joined by `prev` and
`next`. The editor's own words stand in the first piece, and a reference in the last. A replacement that crosses a
caesura or the end of a block has its share of the editor's words on each side.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from athar.domain import Citation
from athar.domain.edition.running_text import Edition, LineSpan
from athar.domain.markup import Kind, Mark
from athar.formats.xml import XML_ID, Element, add
from recognizer.text import tidy

_CHOICES = {Kind.CORRECTION: ("sic", "corr"), Kind.EXPANSION: ("abbr", "expan"), Kind.NORMALISATION: ("orig", "reg")}
_PLAIN: dict[Kind, tuple[str, dict[str, str]]] = {
    Kind.UNCLEAR: ("unclear", {"cert": "low"}),
    Kind.DELETION: ("del", {}),
    Kind.ADDITION: ("add", {}),
    Kind.RED: ("hi", {"rend": "red"}),
    Kind.PERSON: ("persName", {}),
    Kind.PLACE: ("placeName", {}),
    # Only outside the running text, where they cannot be blocks.
    Kind.HEADING: ("seg", {"function": "heading"}),
    Kind.VERSE: ("seg", {"function": "verse"}),
}
# From the outside in. Of two that cross, the one nearer to the apparatus and the choices stays whole.
_NESTING = (Kind.HEADING, Kind.VERSE, Kind.QURAN, Kind.QUOTATION, Kind.ADDITION, Kind.DELETION, Kind.RED)
_NESTING += (Kind.PERSON, Kind.PLACE, Kind.VARIANT, *_CHOICES, Kind.UNCLEAR)  # type: ignore[assignment]


@dataclass(frozen=True)
class _Piece:
    start: int
    end: int
    marks: tuple[Mark, ...]
    """One, or the variants that share a lemma."""

    def crosses(self, other: "_Piece") -> bool:
        return self.start < other.start < self.end < other.end or other.start < self.start < other.end < self.end


def _pieces(marks: Sequence[Mark]) -> list[_Piece]:
    """None of them crosses another. They come in the order in which they open."""
    pieces: list[_Piece] = []
    for mark in sorted((m for m in marks if m.kind is Kind.VARIANT), key=lambda m: (m.start, m.end)):
        if pieces and (mark.start < (last := pieces[-1]).end or (mark.start, mark.end) == (last.start, last.end)):
            pieces[-1] = _Piece(last.start, max(last.end, mark.end), (*last.marks, mark))
        else:
            pieces.append(_Piece(mark.start, mark.end, (mark,)))
    spans = [
        mark for mark in marks if mark.start < mark.end and mark.kind in _NESTING and mark.kind is not Kind.VARIANT
    ]
    for mark in sorted(spans, key=lambda mark: mark.kind not in _CHOICES):
        waiting = [_Piece(mark.start, mark.end, (mark,))]
        while waiting:
            piece = waiting.pop()
            if other := next(filter(piece.crosses, pieces), None):
                cut = other.start if piece.start < other.start else other.end
                waiting += [replace(piece, start=cut), replace(piece, end=cut)]
            else:
                pieces.append(piece)
    for mark in marks:
        if mark.kind is Kind.NOTE and mark.start < mark.end:
            pieces += [_Piece(edge, edge, (mark,)) for edge in (mark.start, mark.end)]
        elif mark.start == mark.end and mark.kind is not Kind.VARIANT:
            pieces.append(_Piece(mark.start, mark.end, (mark,)))

    def order(piece: _Piece) -> tuple[int, ...]:
        depth = _NESTING.index(piece.marks[0].kind) if piece.marks[0].kind in _NESTING else 0
        return piece.start, piece.start < piece.end, -piece.end, depth

    return sorted(pieces, key=order)


def append_text(element: Element, text: str) -> None:
    if len(element):
        element[-1].tail = (element[-1].tail or "") + text
    else:
        element.text = (element.text or "") + text


@dataclass(frozen=True)
class References:
    """Pointers into the header, made as they are asked for."""

    person: Callable[[str], str]
    witness: Callable[[str], str]
    source: Callable[[Citation], str]
    own_witness: Callable[[], str]


class MarkupWriter:
    def __init__(self, edition: Edition, references: References, add_line: Callable[[Element, LineSpan], None]) -> None:
        self._edition, self._references, self._add_line = edition, references, add_line
        self._stretches: Counter[str] = Counter()
        self._latest: dict[str, Element] = {}
        self._begun: dict[str, str] = {}
        self._count = 0

    def _named(self, element: Element) -> str:
        if element.get(XML_ID) is None:
            self._count += 1
            element.set(XML_ID, f"mark-{self._count}")
        return f"#{element.get(XML_ID)}"

    def _link(self, mark: Mark, element: Element) -> bool:
        """Join a piece to the one before it, and say whether it is the first."""
        before, self._latest[mark.id] = self._latest.get(mark.id), element
        if before is not None:
            before.set("next", self._named(element))
            element.set("prev", self._named(before))
        return before is None

    def _is_last(self, mark: Mark, end: int) -> bool:
        return end == mark.end and self._stretches[mark.id] == self._edition.pieces[mark.id]

    def _apparatus(self, parent: Element, piece: _Piece, text: str) -> Element:
        """Variants that overlap share one lemma, and each reading is filled out to its length."""
        app, references = add(parent, "app"), self._references
        lemma = add(app, "lem", wit=references.own_witness() if any(not m.citation for m in piece.marks) else None)
        for mark in piece.marks:
            reading = add(app, "rdg", source=mark.citation and references.source(mark.citation))
            reading.attrib.update({"type": "machine-read"} if mark.by_machine else {})
            if not mark.citation:
                reading.set("wit", references.witness(mark.detail))
            value = mark.value if self._link(mark, reading) else ""
            gap = " " * (mark.start == mark.end)
            reading.text = tidy(gap.join([text[piece.start : mark.start], value, text[mark.end : piece.end]]))
        return lemma

    def _open(self, parent: Element, stretch: LineSpan, piece: _Piece, resp: str) -> Element:
        """The element that takes the piece's text."""
        mark = piece.marks[0]
        if mark.kind in _CHOICES and mark.value:
            seen, meant = _CHOICES[mark.kind]
            choice = add(parent, "choice")
            self._link(mark, choice)
            inner = add(choice, seen)
            replacing = self._edition.replacing_words(stretch, mark) if piece.start == mark.start else ""
            add(choice, meant, replacing, resp=resp)
            return inner
        if mark.kind in (Kind.QURAN, Kind.QUOTATION):
            referring = mark.detail and self._is_last(mark, piece.end)
            quote = add(add(parent, "cit") if referring else parent, "quote", resp=resp)
            quote.attrib.update({"type": "quran"} if mark.kind is Kind.QURAN else {})
            if referring:
                add(parent[-1], "bibl", mark.detail)
            self._link(mark, quote)
            return quote
        tag, attributes = _PLAIN.get(mark.kind, ("sic", {}))
        key = mark.detail if mark.kind in (Kind.PERSON, Kind.PLACE) else ""
        self._link(mark, element := add(parent, tag, resp=resp, key=key or None, **attributes))
        return element

    def _point(self, parent: Element, mark: Mark, offset: int, resp: str) -> None:
        match mark.kind:
            case Kind.GAP | Kind.BLANK:
                tag, reason = ("gap", "illegible") if mark.kind is Kind.GAP else ("space", None)
                element = add(parent, tag, reason=reason, resp=resp)
                if mark.detail:
                    add(element, "desc", mark.detail)
            case Kind.SUPPLIED:
                # A word of its own brings its space with it.
                before, after = bool(mark.wording[:offset][-1:].strip()), bool(mark.wording[offset:][:1].strip())
                follows, words, leads = mark.supplement
                spaced = " " * (before and not follows) + words + " " * (after and not leads)
                add(parent, "supplied", spaced, resp=resp)
                if mark.detail:
                    add(parent, "note", mark.detail, type="supplied", resp=resp)
            case Kind.PUNCTUATION:
                add(add(parent, "supplied", reason="punctuation", resp=resp), "pc", mark.value)
            case Kind.CAESURA:
                add(parent, "caesura")
            case Kind.NOTE if self._is_last(mark, offset):
                add(parent, "note", mark.value, resp=resp, target=self._begun.get(mark.id))
            case Kind.NOTE if mark.id not in self._begun:
                self._begun[mark.id] = self._named(add(parent, "anchor"))
            case Kind.ANCHOR if (lines := self._edition.anchored.get(mark.id)) and self._is_last(mark, offset):
                addition = add(parent, "add", " ", place="margin", resp=resp)
                for line in lines:
                    self._add_line(addition, line)
                append_text(addition, " ")

    def fill(self, element: Element, stretch: LineSpan) -> None:
        text, position, opened = stretch.record.text, stretch.start, [(element, stretch.end)]
        self._stretches.update(mark.id for mark in stretch.marks)
        makers = {entry.mark.id: entry.reviewer for entry in stretch.record.remarks if entry.mark}

        def advance(to: int) -> None:
            nonlocal position
            while len(opened) > 1 and opened[-1][1] <= to:
                inner, end = opened.pop()
                append_text(inner, text[position:end])
                position = end
            append_text(opened[-1][0], text[position:to])
            position = to

        for piece in _pieces(stretch.marks):
            advance(piece.start)
            mark, parent = piece.marks[0], opened[-1][0]
            if mark.kind is Kind.VARIANT:
                opened.append((self._apparatus(parent, piece, text), piece.end))
            elif piece.start < piece.end:
                resp = self._references.person(makers[mark.id])
                opened.append((self._open(parent, stretch, piece, resp), piece.end))
            else:
                self._point(parent, mark, piece.start, self._references.person(makers[mark.id]))
        advance(stretch.end)
