"""An edition as it will read: styled runs of text with their footnotes, for the preview, Word and PDF alike."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from enum import Flag, auto
from itertools import groupby, pairwise

from athar.domain.description import Description
from athar.domain.edition.running_text import Block, Edition, LineSpan
from athar.domain.lines import Page, Region, Status
from athar.domain.markup import REMARKS, REPLACEMENTS, Kind, Mark
from recognizer.direction import Direction


class Style(Flag):
    PLAIN = 0
    RED = auto()
    STRUCK = auto()
    UNCLEAR = auto()
    UNREVIEWED = auto()
    FOLIO = auto()


@dataclass(frozen=True)
class Run:
    text: str
    style: Style = Style.PLAIN
    footnote: str = ""
    """To be called after the text."""
    line_id: str = ""


@dataclass
class Paragraph:
    kind: Kind
    halves: list[list[Run]] = field(default_factory=lambda: [[]])
    """Two for a verse with its caesura, and otherwise one. A run of "\\n" is a line break."""


@dataclass(frozen=True)
class Book:
    title: str
    editor: str
    front: Sequence[str]
    """What stands under the title."""
    notices: Sequence[tuple[str, Direction]]
    """How much has been reviewed, and what the signs mean."""
    direction: Direction
    paragraphs: Sequence[Paragraph]


ARABIC_DIGITS = str.maketrans("0123456789", "٠١٢٣٤٥٦٧٨٩")
_LEGEND = "ما تحته نقط لم يُراجع، وما تحته خط متموج مشكوك فيه، و[…] ما لم يُقرأ، وما بين [ ] زيادة من المحقق."
_LEGEND_IN_ENGLISH = "Dotted underline: not reviewed. Wavy underline: doubtful. […]: not read. [ ]: supplied."
_STYLES = {Kind.RED: Style.RED, Kind.UNCLEAR: Style.UNCLEAR, Kind.DELETION: Style.STRUCK}
_BY_STATUS = {Status.UNREVIEWED: Style.UNREVIEWED, Status.DOUBTFUL: Style.UNCLEAR, Status.ILLEGIBLE: Style.UNCLEAR}
_BRACKETS = {Kind.QURAN: "﴿﴾", Kind.QUOTATION: "«»", Kind.ADDITION: "⟨⟩"}
_OUTSIDE = {Region.MARGIN: "في الهامش", Region.FOOTNOTES: "في الحاشية", Region.OTHER: "خارج المتن"}
_SIDE = re.compile(r"(?<=\d)(bis ?|ter ?|quater ?|مكرر ?)?([rvabوظأب])\b")
_LONGEST_LEMMA = 6


def folio_sign(page: Page, latin: bool) -> str:
    def side(found: re.Match[str]) -> str:
        return (found[1] or "") + ("rv" if latin else "وظ")[found[2] in "vbظب"]

    sign, sides = _SIDE.subn(side, page.folio or page.name)
    return f"/{sign.translate(ARABIC_DIGITS if sides and not latin else {})}/"


def _shortened(words: Sequence[str]) -> str:
    return " ".join(words if len(words) <= _LONGEST_LEMMA else [*words[:2], "…", *words[-2:]])


def _outweighs(one: Mark, other: Mark, order: Sequence[Mark]) -> bool:
    """It has all the other's words, and more of them, or the stronger claim, or else is the newer."""

    def claim(mark: Mark) -> tuple[int, ...]:
        return mark.end - mark.start, mark.kind is Kind.DELETION, mark.kind is Kind.CORRECTION, order.index(mark)

    return one.start <= other.start and one.end >= other.end and claim(one) > claim(other)


class _Setter:
    def __init__(self, edition: Edition, description: Description, diplomatic: bool) -> None:
        self._edition, self._description, self._diplomatic = edition, description, diplomatic
        self._own = f"({description.siglum})" if description.siglum else "الأصل"
        self._met: Counter[str] = Counter()
        self._lemmas: dict[str, str] = defaultdict(str)
        self._outweighed: set[str] = set()
        """Replacements whose words another mark has taken, and which go into footnotes."""
        self._paragraph = Paragraph(Kind.PARAGRAPH)

    def _put(self, text: str, style: Style = Style.PLAIN, footnote: str = "", line_id: str = "") -> None:
        self._paragraph.halves[-1].append(Run(text, style, footnote, line_id))

    def _footnote(self, mark: Mark) -> str:
        lemma = " ".join(words := self._lemmas[mark.id].split())
        match mark.kind:
            case _ if mark.id in self._outweighed:
                return f"«{lemma}» أي: «{mark.value}»."
            case Kind.NOTE:
                return mark.value
            case Kind.QURAN | Kind.QUOTATION:
                return mark.detail
            case Kind.VARIANT:
                witness = f"«{mark.citation}»" if mark.citation else f"({mark.detail})"
                witness += " بقراءة آلية لم تُراجع" * mark.by_machine
                if not (lemma and mark.value):
                    return (
                        f"«{_shortened(words)}» ليس في {witness}." if lemma else f"في {witness} زيادة: «{mark.value}»."
                    )
                return f"«{_shortened(words)}» في {witness}: «{mark.value}»."
            case Kind.CORRECTION if not mark.value:
                return f"«{lemma}» كذا في {self._own}."
            case Kind.CORRECTION if not self._diplomatic:
                return f"في {self._own}: «{lemma}»."
            case Kind.DELETION if not self._diplomatic:
                return f"في {self._own} بعده: «{lemma}»، وضُرب عليه."
            case Kind.SUPPLIED if not self._diplomatic:
                return mark.detail
            case Kind.GAP | Kind.BLANK:
                return mark.detail or (f"بياض في {self._own}." if mark.kind is Kind.BLANK else "")
        return ""

    def _point(self, mark: Mark, style: Style) -> None:
        if mark.kind is Kind.CAESURA and self._paragraph.kind is Kind.VERSE and len(self._paragraph.halves) == 1:
            self._paragraph.halves.append([])
        elif mark.kind is Kind.CAESURA:
            self._put(" * ")
        elif mark.kind is Kind.ANCHOR and (lines := self._edition.anchored.get(mark.id)):
            self._put(" ⟨" if self._diplomatic else " ")
            for number, line in enumerate(lines):
                self._put(" " * (number > 0 and not line.continues_word))
                self._stretch(line)
            self._put("⟩" * self._diplomatic, footnote=f"لحق في هامش {self._own}.")
            self._put(" ")
        elif mark.kind in (Kind.GAP, Kind.BLANK, Kind.SUPPLIED, Kind.PUNCTUATION):
            if self._diplomatic and mark.kind in (Kind.SUPPLIED, Kind.PUNCTUATION):
                return
            before, words, after = (True, "", True) if mark.kind is Kind.PUNCTUATION else mark.supplement
            text = {Kind.GAP: "[…]", Kind.BLANK: "[\u00a0\u00a0\u00a0]", Kind.SUPPLIED: f"[{words}]"}
            self._put(
                " " * (not before) + text.get(mark.kind, mark.value), style & Style.UNREVIEWED, self._footnote(mark)
            )
            self._put(" " * (not after))
        elif mark.kind in REMARKS:
            self._put("", footnote=self._footnote(mark))

    def _stretch(self, stretch: LineSpan) -> None:
        record, text = stretch.record, stretch.record.text
        base = Style.UNCLEAR if record.second_look and record.decision else _BY_STATUS.get(record.status, Style.PLAIN)
        spans = sorted((m for m in stretch.marks if m.start < m.end), key=lambda m: (m.start, -m.end))
        edges = sorted({stretch.start, stretch.end, *(edge for m in stretch.marks for edge in (m.start, m.end))})
        if not text and record.status is not Status.APPROVED:
            self._put("[…]", base, line_id=record.line.id)
        for start, end in pairwise([*edges, stretch.end]):
            for mark in reversed(spans):
                if mark.end == start and self._met[mark.id] == self._edition.pieces[mark.id]:
                    self._put(self._brackets(mark)[1:], footnote=self._footnote(mark))
            for mark in stretch.marks:
                if mark.start == mark.end == start:
                    self._met[mark.id] += 1
                    if self._met[mark.id] == self._edition.pieces[mark.id]:
                        self._point(mark, base)
            active, style = [mark for mark in spans if mark.start <= start < mark.end], base
            hiding = [m for m in active if m.kind is Kind.DELETION or (m.kind in REPLACEMENTS and m.value)]
            hiding = [] if self._diplomatic else hiding
            for mark in active:
                style |= _STYLES.get(mark.kind, Style.PLAIN)
            shown = "" if hiding else text[start:end]
            for mark in (mark for mark in active if mark.start == start):
                self._met[mark.id] += 1
                self._lemmas[mark.id] += " " * (not stretch.begins_within_word(mark)) + mark.words
                if self._met[mark.id] == 1:
                    self._put(self._brackets(mark)[:1])
                replacing = self._edition.replacing_words(stretch, mark) if mark in hiding else ""
                if replacing and any(_outweighs(other, mark, hiding) for other in hiding):
                    self._outweighed.add(mark.id)
                elif replacing:
                    shown = " " * (hiding[0] is not mark) + replacing
                    style &= ~Style.STRUCK
            self._put(shown, style, line_id=record.line.id)
        if record.rivals:
            wordings = "؛ ".join(f"{rival.reviewer}: «{rival.text}»" for rival in record.rivals)
            self._put("", footnote=f"خلاف لم يُحسم (in conflict). {wordings}.")

    def _brackets(self, mark: Mark) -> str:
        """A diplomatic text has only what is in the ink, and a reading text takes an addition in silently."""
        return _BRACKETS.get(mark.kind, "") if (mark.kind is Kind.ADDITION) == self._diplomatic else ""

    def _aside(self, region: Region, lines: Sequence[LineSpan]) -> None:
        """Catchwords and running heads are no part of a reading text, and glosses go into its footnotes."""
        running, self._paragraph = self._paragraph, Paragraph(Kind.PARAGRAPH)
        for line in lines:
            self._put(" " * (not line.continues_word))
            self._stretch(line)
        runs, self._paragraph = self._paragraph.halves[0], running
        if self._diplomatic:
            name = _OUTSIDE.get(region) or ("التعقيبة" if region is Region.CATCHWORD else "رأس الصفحة")
            running.halves[-1] += [Run("\n"), Run(f"({name})", Style.FOLIO), *runs]
        elif region in _OUTSIDE:
            words = " ".join("".join(f"{run.text}{run.footnote and f' ({run.footnote})'}" for run in runs).split())
            statuses = {line.record.status for line in lines} - {Status.APPROVED}
            doubt = " (لم يُراجع)" if Status.UNREVIEWED in statuses else " (مشكوك فيه)" * bool(statuses)
            self._put("", footnote=f"{_OUTSIDE[region]}{doubt}: «{words}».")
        else:
            running.halves[-1] += [Run("", footnote=run.footnote) for run in runs if run.footnote]

    def _block(self, block: Block) -> Iterator[Paragraph]:
        self._paragraph, gap, folios = Paragraph(block.kind), "", list[Run]()

        def group(item: Page | LineSpan) -> tuple[Region, str] | None:
            return None if isinstance(item, Page) or item.runs_on else (item.record.line.region, item.record.line.block)

        for aside, items in groupby(block.items, group):
            if aside:
                self._paragraph.halves[-1] += folios
                self._aside(aside[0], [item for item in items if isinstance(item, LineSpan)])
                folios = []
                continue
            for item in items:
                if isinstance(item, Page):
                    folios += [Run(" "), Run(folio_sign(item, self._description.latin_folios), Style.FOLIO), Run(" ")]
                    continue
                # With no paragraphs of the editor's, each page is one.
                if folios and gap and not self._edition.flows:
                    yield self._paragraph
                    self._paragraph, gap = Paragraph(block.kind), ""
                joined = item.continues_word and not self._diplomatic
                self._put("" if joined else gap)
                self._paragraph.halves[-1] += [run for run in folios if run.text.strip() or not joined]
                self._stretch(item)
                gap, folios = "\n" if self._diplomatic and block.kind is not Kind.VERSE else " ", []
        self._paragraph.halves[-1] += folios
        yield self._paragraph

    def paragraphs(self) -> Iterator[Paragraph]:
        for block in self._edition.blocks:
            for paragraph in self._block(block):
                yield Paragraph(paragraph.kind, [_tidied(half) for half in paragraph.halves])


def _tidied(runs: Sequence[Run]) -> list[Run]:
    """With single spaces, none at the ends, and each footnote's call directly after a word."""
    found: list[Run] = []
    space: Run | None = None
    for run in runs:
        words = run.text.strip(" ")
        if run.text == "\n":
            found += [run] * bool(found and found[-1].text != "\n")
            space = None
            continue
        if run.text.startswith(" "):
            space = space or replace(run, text=" ", footnote="", style=run.style if words else Style.PLAIN)
        if words and space and found and found[-1].text != "\n":
            found.append(space)
        if words or run.footnote:
            found.append(replace(run, text=words))
        if words:
            space = replace(run, text=" ", footnote="") if run.text.endswith(" ") else None
    return found


def _front(description: Description) -> list[str]:
    kept = "، ".join(filter(None, (description.repository, description.place, description.shelfmark)))
    facts = (
        ("", description.author),
        ("تحقيق: ", description.editor),
        (f"الأصل ({description.siglum}): " if description.siglum else "الأصل: ", kept),
        ("الناسخ: ", description.scribe),
        ("تاريخ النسخ: ", description.date),
        ("الخط: ", description.hands),
        *((f"({siglum}): ", name) for siglum, name in description.witnesses),
        ("", description.licence),
    )
    return [name + value for name, value in facts if value]


def typeset(edition: Edition, title: str, description: Description, summary: str, *, diplomatic: bool = False) -> Book:
    """Its direction is that of most of its lines."""
    counts = Counter(record.direction for page in edition.pages for record in page.lines)
    direction = max(Direction, key=counts.__getitem__)
    legends = [(_LEGEND, Direction.RTL)] * (direction is Direction.RTL) + [(_LEGEND_IN_ENGLISH, Direction.LTR)]
    paragraphs = list(_Setter(edition, description, diplomatic).paragraphs())
    notices = [*legends, (summary, Direction.LTR)]
    return Book(description.title or title, description.editor, _front(description), notices, direction, paragraphs)
