"""This module sets an edition as styled runs of text with footnotes, which the preview, Word and PDF all show."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from enum import Flag, auto
from itertools import groupby, pairwise

from athar.domain.edition.arabic_citations import ARABIC_DIGITS, citation_in_arabic, folio_in_arabic
from athar.domain.edition.headings_paragraphs_verses import Block, Edition, LineSpan
from athar.domain.edition.title_page import front_matter, notices
from athar.domain.lines import LineRecord, Page, Region, Status
from athar.domain.manuscript_description import Description
from athar.domain.markup import REMARKS, REPLACEMENTS, Kind, Mark
from recognizer.direction import Direction


class Style(Flag):
    """A style says how a run of text is to look. Styles can be combined."""

    PLAIN = 0
    RED = auto()
    STRUCK = auto()
    UNCLEAR = auto()
    UNREVIEWED = auto()
    FOLIO = auto()


@dataclass(frozen=True)
class Run:
    """A run is a piece of text in one style."""

    text: str
    style: Style = Style.PLAIN
    footnote: str = ""
    """The reference to this footnote stands right after the text."""
    line_id: str = ""


@dataclass
class Paragraph:
    """A paragraph holds the runs of one heading, verse or paragraph of prose."""

    kind: Kind
    halves: list[list[Run]] = field(default_factory=lambda: [[]])
    """A verse with a caesura has two lists of runs, and anything else has one. A run of "\\n" is a line break."""


@dataclass(frozen=True)
class Book:
    """A book is a whole typeset edition, ready to be shown or written to a file."""

    title: str
    editor: str
    front: Sequence[str]
    """These lines stand under the title."""
    notices: Sequence[str]
    """These sentences say what the signs mean and how much has been reviewed."""
    direction: Direction
    paragraphs: Sequence[Paragraph]


_STYLES = {Kind.RED: Style.RED, Kind.UNCLEAR: Style.UNCLEAR, Kind.DELETION: Style.STRUCK}
_BY_STATUS = {Status.UNREVIEWED: Style.UNREVIEWED, Status.DOUBTFUL: Style.UNCLEAR, Status.ILLEGIBLE: Style.UNCLEAR}
_BRACKETS = {Kind.QURAN: "﴿﴾", Kind.QUOTATION: "«»", Kind.ADDITION: "⟨⟩"}
_OUTSIDE = {Region.MARGIN: "في الهامش", Region.FOOTNOTES: "في الحاشية", Region.OTHER: "خارج المتن"}
_SIDE = re.compile(r"(?<=\d)(bis ?|ter ?|quater ?|مكرر ?)?([rvabوظأب])\b")
_LONGEST_LEMMA = 6


def folio_sign(page: Page, latin: bool) -> str:
    """Return the sign that marks a page's beginning in the text, such as /12r/ or, in Arabic, /١٢و/."""
    recto, verso = ("r", "v") if latin else ("و", "ظ")

    def respelt(found: re.Match[str]) -> str:
        repeat, side = found.groups("")
        return repeat + (verso if side in "vbظب" else recto)

    sign, side_count = _SIDE.subn(respelt, page.folio or page.name)
    if side_count and not latin:
        sign = folio_in_arabic(sign).translate(ARABIC_DIGITS)
    return f"/{sign}/"


def _shortened(words: Sequence[str]) -> str:
    return " ".join(words if len(words) <= _LONGEST_LEMMA else [*words[:2], "…", *words[-2:]])


def _witness_name(mark: Mark, description: Description) -> str:
    """Return the siglum of a variant's witness. A text of the library has its location too, or is cited in full."""
    if mark.citation is None:
        return f"({mark.detail})"
    siglum = description.siglum_of(mark.citation)
    cited = citation_in_arabic(mark.citation.unlabelled)
    if siglum:
        return f"({siglum}) {cited.location}".strip()
    return "«" + "، ".join(filter(None, (cited.author, cited.title, cited.location))) + "»"


def _variant_footnote(mark: Mark, lemma: str, description: Description) -> str:
    """Return the footnote which says that another witness adds words, lacks the lemma, or has other words for it."""
    witness = _witness_name(mark, description)
    if mark.by_machine:
        witness += " بقراءة آلية لم تُراجع"
    if not lemma:
        return f"في {witness} زيادة: «{mark.value}»."
    short_lemma = _shortened(lemma.split())
    if not mark.value:
        return f"«{short_lemma}» ليس في {witness}."
    return f"«{short_lemma}» في {witness}: «{mark.value}»."


def _aside_footnote(region: Region, lines: Sequence[LineSpan], runs: Sequence[Run]) -> str:
    """Return the footnote that quotes lines from outside the running text, with their own footnotes in brackets."""
    quoted = "".join(f"{run.text} ({run.footnote})" if run.footnote else run.text for run in runs)
    words = " ".join(quoted.split())
    statuses = {line.record.status for line in lines}
    if Status.UNREVIEWED in statuses:
        doubt = " (لم يُراجع)"
    elif statuses - {Status.APPROVED}:
        doubt = " (مشكوك فيه)"
    else:
        doubt = ""
    return f"{_OUTSIDE[region]}{doubt}: «{words}»."


def _outweighs(one: Mark, other: Mark, order: Sequence[Mark]) -> bool:
    """Say whether `one` covers all the words of `other` and takes precedence over it.

    The longer mark takes precedence, then a deletion, then a correction, and then the later one in `order`.
    """

    def precedence(mark: Mark) -> tuple[int, ...]:
        return mark.end - mark.start, mark.kind is Kind.DELETION, mark.kind is Kind.CORRECTION, order.index(mark)

    return one.start <= other.start and one.end >= other.end and precedence(one) > precedence(other)


def _hides_words(mark: Mark) -> bool:
    """Say whether a reading text leaves out the manuscript's words under this mark."""
    return mark.kind is Kind.DELETION or (mark.kind in REPLACEMENTS and bool(mark.value))


def _line_style(record: LineRecord) -> Style:
    if record.second_look and record.decision:
        return Style.UNCLEAR
    return _BY_STATUS.get(record.status, Style.PLAIN)


def _aside_group(item: Page | LineSpan) -> tuple[Region, str] | None:
    """Return the region and block of a line outside the running text, or None for anything else."""
    if isinstance(item, Page) or item.runs_on:
        return None
    return item.record.line.region, item.record.line.block


class _Typesetter:
    """This class sets an edition's blocks, as a diplomatic text that follows the ink or as a reading text."""

    def __init__(self, edition: Edition, description: Description, diplomatic: bool) -> None:
        self._edition = edition
        self._description = description
        self._diplomatic = diplomatic
        self._own = f"({description.siglum})" if description.siglum else "الأصل"
        """Footnotes call this manuscript by this name."""
        self._pieces_seen: Counter[str] = Counter()
        self._lemmas: dict[str, str] = defaultdict(str)
        """This maps each mark's id to the manuscript's words under the pieces that have been set so far."""
        self._outweighed: set[str] = set()
        """These replacements go into footnotes, because another mark has taken their words."""
        self._paragraph = Paragraph(Kind.PARAGRAPH)

    def _put(self, text: str, style: Style = Style.PLAIN, footnote: str = "", line_id: str = "") -> None:
        self._paragraph.halves[-1].append(Run(text, style, footnote, line_id))

    def _is_at_last_piece(self, mark: Mark) -> bool:
        return self._pieces_seen[mark.id] == self._edition.pieces[mark.id]

    def _footnote(self, mark: Mark) -> str:
        """Return the mark's footnote in Arabic, or an empty string if it needs none."""
        lemma = " ".join(self._lemmas[mark.id].split())
        if mark.id in self._outweighed:
            return f"«{lemma}» أي: «{mark.value}»."
        match mark.kind:
            case Kind.NOTE:
                return mark.value
            case Kind.QURAN | Kind.QUOTATION | Kind.GAP:
                return mark.detail
            case Kind.VARIANT:
                return _variant_footnote(mark, lemma, self._description)
            case Kind.CORRECTION if not mark.value:
                return f"«{lemma}» كذا في {self._own}."
            case Kind.CORRECTION if not self._diplomatic:
                return f"في {self._own}: «{lemma}»."
            case Kind.DELETION if not self._diplomatic:
                return f"في {self._own} بعده: «{lemma}»، وضُرب عليه."
            case Kind.SUPPLIED if not self._diplomatic:
                return mark.detail
            case Kind.BLANK:
                return mark.detail or f"بياض في {self._own}."
        return ""

    def _brackets(self, mark: Mark) -> str:
        """Return the mark's opening and closing bracket, or an empty string.

        A diplomatic text brackets only the scribe's additions. A reading text brackets only quotations.
        """
        is_addition = mark.kind is Kind.ADDITION
        return _BRACKETS.get(mark.kind, "") if is_addition == self._diplomatic else ""

    def _set_lines(self, lines: Sequence[LineSpan], *, space_first: bool) -> None:
        """Set lines one after another, with a space between them unless a word runs on."""
        for number, line in enumerate(lines):
            if (number > 0 or space_first) and not line.continues_word:
                self._put(" ")
            self._set_stretch(line)

    def _set_anchored_lines(self, lines: Sequence[LineSpan]) -> None:
        self._put(" ⟨" if self._diplomatic else " ")
        self._set_lines(lines, space_first=False)
        self._put("⟩" if self._diplomatic else "", footnote=f"لحق في هامش {self._own}.")
        self._put(" ")

    def _set_insertion(self, mark: Mark, style: Style) -> None:
        """Set the sign of a gap or a blank, or the words or punctuation that the editor supplied."""
        if mark.kind is Kind.PUNCTUATION:
            self._put(mark.value, style, self._footnote(mark))
            return
        joins_before, words, joins_after = mark.supplement
        sign = {Kind.GAP: "[…]", Kind.BLANK: "[\u00a0\u00a0\u00a0]", Kind.SUPPLIED: f"[{words}]"}[mark.kind]
        self._put(sign if joins_before else " " + sign, style, self._footnote(mark))
        if not joins_after:
            self._put(" ")

    def _set_point(self, mark: Mark, style: Style) -> None:
        """Set a mark that covers no words."""
        match mark.kind:
            case Kind.CAESURA if self._paragraph.kind is Kind.VERSE and len(self._paragraph.halves) == 1:
                self._paragraph.halves.append([])
            case Kind.CAESURA:
                self._put(" * ")
            case Kind.ANCHOR if self._edition.anchored.get(mark.id):
                self._set_anchored_lines(self._edition.anchored[mark.id])
            case Kind.GAP | Kind.BLANK:
                self._set_insertion(mark, style & Style.UNREVIEWED)
            case Kind.SUPPLIED | Kind.PUNCTUATION if not self._diplomatic:
                self._set_insertion(mark, style & Style.UNREVIEWED)
            case kind if kind in REMARKS:
                self._put("", footnote=self._footnote(mark))

    def _open(self, stretch: LineSpan, mark: Mark) -> None:
        """Begin a piece of a mark: add its words to the lemma and, at the first piece, set the opening bracket."""
        self._pieces_seen[mark.id] += 1
        space = "" if stretch.begins_within_word(mark) else " "
        self._lemmas[mark.id] += space + mark.words
        if self._pieces_seen[mark.id] == 1:
            self._put(self._brackets(mark)[:1])

    def _set_words(self, stretch: LineSpan, start: int, end: int, active: Sequence[Mark], style: Style) -> None:
        """Set text in which no mark begins or ends, or what replaces it. The `active` marks cover it."""
        hiding = [] if self._diplomatic else list(filter(_hides_words, active))
        shown = "" if hiding else stretch.record.text[start:end]
        for mark in active:
            style |= _STYLES.get(mark.kind, Style.PLAIN)
        for mark in active:
            if mark.start != start:
                continue
            self._open(stretch, mark)
            replacing = self._edition.replacing_words(stretch, mark) if mark in hiding else ""
            if replacing and any(_outweighs(other, mark, hiding) for other in hiding):
                self._outweighed.add(mark.id)
            elif replacing:
                shown = replacing if mark is hiding[0] else " " + replacing
                style &= ~Style.STRUCK
        self._put(shown, style, line_id=stretch.record.line.id)

    def _set_stretch(self, stretch: LineSpan) -> None:
        """Set a line span with all its marks, going from each edge of a mark to the next."""
        record = stretch.record
        style = _line_style(record)
        if not record.text and record.status is not Status.APPROVED:
            self._put("[…]", style, line_id=record.line.id)
        points = [mark for mark in stretch.marks if mark.start == mark.end]
        spans = [mark for mark in stretch.marks if mark.start < mark.end]
        spans.sort(key=lambda mark: (mark.start, -mark.end))
        edges = {stretch.start, stretch.end}
        for mark in stretch.marks:
            edges |= {mark.start, mark.end}
        for start, end in pairwise([*sorted(edges), stretch.end]):
            for mark in reversed(spans):
                if mark.end == start and self._is_at_last_piece(mark):
                    self._put(self._brackets(mark)[1:], footnote=self._footnote(mark))
            for mark in points:
                if mark.start == start:
                    self._pieces_seen[mark.id] += 1
                    if self._is_at_last_piece(mark):
                        self._set_point(mark, style)
            active = [mark for mark in spans if mark.start <= start < mark.end]
            self._set_words(stretch, start, end, active, style)
        if record.rivals:
            wordings = "؛ ".join(f"{rival.reviewer}: «{rival.text}»" for rival in record.rivals)
            self._put("", footnote=f"خلاف لم يُحسم. {wordings}.")

    def _set_aside(self, region: Region, lines: Sequence[LineSpan]) -> None:
        """Set lines from outside the running text.

        A diplomatic text shows them all. A reading text puts glosses into footnotes, and leaves out catchwords and
        running heads.
        """
        running = self._paragraph
        self._paragraph = Paragraph(Kind.PARAGRAPH)
        self._set_lines(lines, space_first=True)
        runs = self._paragraph.halves[0]
        self._paragraph = running
        if self._diplomatic:
            name = _OUTSIDE.get(region) or ("التعقيبة" if region is Region.CATCHWORD else "رأس الصفحة")
            running.halves[-1] += [Run("\n"), Run(f"({name})", Style.FOLIO), *runs]
        elif region in _OUTSIDE:
            self._put("", footnote=_aside_footnote(region, lines, runs))
        else:
            running.halves[-1] += [Run("", footnote=run.footnote) for run in runs if run.footnote]

    def _set_block(self, block: Block) -> Iterator[Paragraph]:
        self._paragraph = Paragraph(block.kind)
        between_lines = "\n" if self._diplomatic and block.kind is not Kind.VERSE else " "
        # The separator goes before the next line, and the folio signs wait for it too.
        separator = ""
        folios: list[Run] = []
        for aside, items in groupby(block.items, _aside_group):
            if aside:
                region, _ = aside
                self._paragraph.halves[-1] += folios
                folios = []
                self._set_aside(region, [item for item in items if isinstance(item, LineSpan)])
                continue
            for item in items:
                if isinstance(item, Page):
                    folios += [Run(" "), Run(folio_sign(item, self._description.latin_folios), Style.FOLIO), Run(" ")]
                    continue
                # If the editor has marked no paragraphs, each page is one.
                if folios and separator and not self._edition.flows:
                    yield self._paragraph
                    self._paragraph = Paragraph(block.kind)
                    separator = ""
                if item.continues_word and not self._diplomatic:
                    self._paragraph.halves[-1] += [run for run in folios if run.text.strip()]
                else:
                    self._put(separator)
                    self._paragraph.halves[-1] += folios
                self._set_stretch(item)
                separator = between_lines
                folios = []
        self._paragraph.halves[-1] += folios
        yield self._paragraph

    def paragraphs(self) -> Iterator[Paragraph]:
        for block in self._edition.blocks:
            for paragraph in self._set_block(block):
                yield Paragraph(paragraph.kind, [_tidied(half) for half in paragraph.halves])


def _tidied(runs: Sequence[Run]) -> list[Run]:
    """Return the runs with single spaces, no space at either end, and each footnote directly after a word."""
    found: list[Run] = []
    pending_space: Run | None = None
    for run in runs:
        is_within_line = bool(found) and found[-1].text != "\n"
        if run.text == "\n":
            if is_within_line:
                found.append(run)
            pending_space = None
            continue
        words = run.text.strip(" ")
        if run.text.startswith(" ") and pending_space is None:
            pending_space = replace(run, text=" ", footnote="", style=run.style if words else Style.PLAIN)
        if words and pending_space and is_within_line:
            found.append(pending_space)
        if words or run.footnote:
            found.append(replace(run, text=words))
        if words:
            pending_space = replace(run, text=" ", footnote="") if run.text.endswith(" ") else None
    return found


def typeset(edition: Edition, title: str, description: Description, summary: str, *, diplomatic: bool = False) -> Book:
    """Set an edition as a book, in the direction that most of its lines have.

    `title` is used if the description has none, and `summary` says in English how much has been reviewed. A diplomatic
    text keeps the manuscript's own words and line breaks, and a reading text takes in the editor's changes.
    """
    counts = Counter(record.direction for page in edition.pages for record in page.lines)
    direction = max(Direction, key=counts.__getitem__)
    paragraphs = list(_Typesetter(edition, description, diplomatic).paragraphs())
    return Book(
        title=description.title or title,
        editor=description.editor,
        front=front_matter(description),
        notices=notices(edition, direction, summary),
        direction=direction,
        paragraphs=paragraphs,
    )
