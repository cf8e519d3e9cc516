"""From pages of marked lines to an edition's running text: headings, paragraphs and verses."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

from athar.domain.edition.divided_corrections import Replaced, cut_at_caesuras, divide_wording
from athar.domain.lines import LineRecord, Page, PageRecord, Region
from athar.domain.markup import OVERRIDING, REPLACEMENTS, Kind, Mark

_STRUCTURE = (Kind.HEADING, Kind.VERSE, Kind.PARAGRAPH)


@dataclass(frozen=True)
class LineSpan:
    """A line, or the part of it that belongs to one block."""

    record: LineRecord
    start: int
    end: int
    marks: tuple[Mark, ...]
    """Placed in the line's whole text, and cut to this stretch. A replacement is cut at a caesura too."""
    continues_word: bool = False

    @property
    def runs_on(self) -> bool:
        """It is part of the running text."""
        return self.record.line.region is Region.BODY

    def begins_within_word(self, mark: Mark) -> bool:
        if mark.start == self.start:
            return self.continues_word
        return not self.record.text[mark.start - 1].isspace()


@dataclass
class Block:
    kind: Kind
    items: list[Page | LineSpan] = field(default_factory=list)
    """A page stands for its beginning. Lines outside the running text keep their place in its order."""


def fitting_marks(record: LineRecord) -> list[Mark]:
    """The marks that still say something true of the line's text, which is not its draft."""
    made = {entry.mark.id: entry.mark for entry in record.remarks if entry.mark}

    def fits(mark: Mark) -> bool:
        if mark.kind not in OVERRIDING or (first := made.get(mark.id, mark)).words == mark.words:
            return not mark.is_stranded
        on_draft = record.draft is not None and first.on(record.draft).words == first.words
        return not (mark.is_stranded or on_draft or (mark.kind is Kind.VARIANT and mark.words == mark.value))

    return list(filter(fits, record.marks(record.text)))


def _divided(record: LineRecord, marks: list[Mark]) -> Iterator[tuple[Mark | None, LineSpan]]:
    """The line cut where blocks begin and end, each part with the heading or verse that it is, if any."""
    text, structure = record.text, [mark for mark in marks if mark.kind in _STRUCTURE]
    inner = [mark for mark in marks if mark.kind not in _STRUCTURE]
    edges = [0]
    for edge in sorted({edge for mark in structure for edge in (mark.start, mark.end)}):
        if text[edges[-1] : edge].strip() and text[edge:].strip():
            edges.append(edge)
    parts = list(pairwise([*edges, len(text)]))
    for start, end in parts:

        def holds(point: Mark, start: int = start, end: int = end) -> bool:
            """A point on an edge goes with the words that it touches, those before it if it touches both."""
            opens = not point.start or text[point.start - 1].isspace()
            return start < point.start < end or (
                (point.start == start and (opens or not start))
                or (point.start == end and (not opens or end == len(text)))
            )

        own = [mark for mark in inner if mark.start == mark.end and holds(mark)]
        own += [
            replace(mark, start=max(mark.start, start), end=min(mark.end, end))
            for mark in inner
            if max(mark.start, start) < min(mark.end, end)
        ]
        covering = (m for m in structure if text[max(m.start, start) : min(m.end, end)].strip())
        yield (
            min(covering, key=lambda mark: _STRUCTURE.index(mark.kind), default=None),
            LineSpan(record, start, end, cut_at_caesuras(own, text)),
        )


def _piece_key(stretch: LineSpan, mark: Mark) -> tuple[str, str, int]:
    return mark.id, stretch.record.line.id, mark.start


def _replacement_pieces(groups: Iterable[Sequence[Page | LineSpan]]) -> Iterator[list[list[tuple[LineSpan, Mark]]]]:
    """Yield each replacement's pieces, with those together that no caesura and no end of a group parts."""
    by_mark: dict[str, dict[int, list[tuple[LineSpan, Mark]]]] = defaultdict(lambda: defaultdict(list))
    section = 0
    for group in groups:
        section += 1
        for stretch in (item for item in group if isinstance(item, LineSpan)):
            for mark in sorted(stretch.marks, key=lambda mark: (mark.start, mark.end)):
                if mark.kind is Kind.CAESURA:
                    section += 1
                elif mark.kind in REPLACEMENTS and mark.value:
                    by_mark[mark.id][section].append((stretch, mark))
    for sections in by_mark.values():
        yield list(sections.values())


class Edition:
    def __init__(self, pages: Iterable[PageRecord]) -> None:
        self.pages = list(pages)
        self.blocks = [Block(Kind.PARAGRAPH)]
        self.anchored: dict[str, list[LineSpan]] = defaultdict(list)
        """By their anchor's id, the marginal lines that are read at a place in the text."""
        self.flows = False
        """The editor has given the text a structure of its own, which runs on over the pages."""
        marked = [(page.page, [(record, fitting_marks(record)) for record in page.lines]) for page in self.pages]
        body = (pair for _, lines in marked for pair in lines if pair[0].line.region is Region.BODY)
        self._anchors = {mark.id for _, marks in body for mark in marks if mark.kind is Kind.ANCHOR}
        self._owner = ""
        self._paragraph_due = self._broken = False
        self._waiting: list[Page | LineSpan] = []
        for page, lines in marked:
            self._waiting.append(page)
            for record, marks in lines:
                (self._add_running if record.line.region is Region.BODY else self._add_aside)(record, marks)
        self.blocks[-1].items += self._waiting
        self.pieces = Counter(mark.id for stretch in self.stretches() for mark in stretch.marks)
        """How many pieces each mark has."""
        self._shares: dict[tuple[str, str, int], str] = {}
        self._divide_replacements()

    def _divide_replacements(self) -> None:
        groups: list[Sequence[Page | LineSpan]] = [*(block.items for block in self.blocks), *self.anchored.values()]
        for sections in _replacement_pieces(groups):
            parts = []
            for pieces in sections:
                words = " ".join(mark.words for _, mark in pieces)
                stretch, mark = pieces[0]
                parts.append(Replaced(words, stretch.begins_within_word(mark)))
            for pieces, share in zip(sections, divide_wording(mark.value, parts), strict=True):
                self._shares[_piece_key(*pieces[0])] = share

    def replacing_words(self, stretch: LineSpan, mark: Mark) -> str:
        """Give the editor's words that stand at this piece of a replacement.

        They stand at its first piece, except that each half of a verse, and each block, gets its own share.
        """
        return self._shares.get(_piece_key(stretch, mark), "")

    def stretches(self) -> Iterator[LineSpan]:
        yield from (item for block in self.blocks for item in block.items if isinstance(item, LineSpan))
        yield from (stretch for lines in self.anchored.values() for stretch in lines)

    def _add_aside(self, record: LineRecord, marks: list[Mark]) -> None:
        anchor = next((m.id for m in reversed(marks) if m.kind is Kind.ANCHORED and m.id in self._anchors), None)
        own = tuple(mark for mark in marks if mark.kind not in (Kind.ANCHOR, Kind.ANCHORED, Kind.PARAGRAPH))
        home = self.anchored[anchor] if anchor else self._waiting or self.blocks[-1].items
        before = home[-1] if home else None
        broken = isinstance(before, LineSpan) and before.record.line.region is record.line.region and before.marks
        continues = any(mark.kind is Kind.BROKEN_WORD for mark in broken or ())
        home.append(LineSpan(record, 0, len(record.text), cut_at_caesuras(own, record.text), continues))

    def _add_running(self, record: LineRecord, marks: list[Mark]) -> None:
        breaks = [len(record.text) - len(record.text[m.start :].lstrip()) for m in marks if m.kind is Kind.PARAGRAPH]
        self.flows |= any(mark.kind in (*_STRUCTURE, Kind.BROKEN_WORD) for mark in marks)
        for owner, stretch in _divided(record, [mark for mark in marks if mark.kind is not Kind.ANCHORED]):
            first = len(record.text) - len(record.text[stretch.start :].lstrip())
            due = self._paragraph_due or (first in breaks and first < len(record.text))
            if due or (owner.id if owner else "") != self._owner:
                if not any(isinstance(item, LineSpan) for item in self.blocks[-1].items):
                    self._waiting[:0] = self.blocks.pop().items
                self.blocks.append(Block(owner.kind if owner else Kind.PARAGRAPH))
                self._broken = False
            self.blocks[-1].items += [*self._waiting, replace(stretch, continues_word=self._broken)]
            self._owner, self._waiting, self._paragraph_due, self._broken = owner.id if owner else "", [], False, False
        self._paragraph_due = len(record.text) in breaks
        self._broken = any(mark.kind is Kind.BROKEN_WORD for mark in marks)
