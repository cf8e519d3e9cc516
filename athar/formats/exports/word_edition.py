"""An edition as a Word document, written."""

import io
from collections.abc import Iterable, Sequence
from itertools import groupby

from lxml import etree

from athar.domain import now
from athar.domain.edition.typesetting import Book, Paragraph, Run, Style
from athar.domain.markup import Kind
from athar.formats.known_texts.word_text import FOLIO_STYLE, UNREVIEWED_STYLE
from athar.formats.xml import Element, serialise
from recognizer.direction import Direction, runs_against

_W = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
_FONT = "Amiri"
# In twentieths of a point: A4, with margins of 2.5 cm.
_WIDTH, _HEIGHT, _MARGIN = 11906, 16838, 1418
# Each style's size in points, its alignment, and the room before and after it.
_PARAGRAPH_STYLES = {
    "Title": (26, "center", 0, 240),
    "Subtitle": (14, "center", 0, 60),
    "heading 1": (18, "center", 280, 120),
    "Body Text": (16, "both", 0, 120),
    "Verse": (16, "center", 0, 0),
    "footnote text": (12, "both", 0, 0),
    "footer": (11, "center", 0, 0),
}


def _add(parent: Element, tag: str, val: object = None, **attributes: object) -> Element:
    given = attributes if val is None else {"val": val, **attributes}
    return etree.SubElement(parent, f"{{{_W}}}{tag}", {f"{{{_W}}}{key}": str(value) for key, value in given.items()})


def _root(tag: str) -> Element:
    return etree.Element(f"{{{_W}}}{tag}", nsmap={"w": _W})


def _id(style: str) -> str:
    return style.title().replace(" ", "")


def _define_styles(styles: Element, direction: Direction) -> None:
    for defaults in styles.iterfind(f".//{{{_W}}}pPrDefault/{{{_W}}}pPr"):
        defaults.insert(0, _add(defaults, "bidi", int(direction is Direction.RTL)))
    for old in styles.findall(f"{{{_W}}}style"):
        if old.get(f"{{{_W}}}styleId") in [_id(name) for name in _PARAGRAPH_STYLES]:
            styles.remove(old)
    for name, (size, alignment, before, after) in _PARAGRAPH_STYLES.items():
        _add(style := _add(styles, "style", type="paragraph", styleId=_id(name)), "name", name)
        _add(style, "qFormat")
        layout, letters = _add(style, "pPr"), _add(style, "rPr")
        if name == "heading 1":
            _add(layout, "keepNext")
        _add(layout, "spacing", before=before, after=after, line=38 * size, lineRule="exact")
        _add(layout, "jc", alignment)
        if name == "heading 1":
            _add(layout, "outlineLvl", 0)
        _add(letters, "rFonts", ascii=_FONT, hAnsi=_FONT, cs=_FONT)
        for tag in ("b", "bCs") if name in ("Title", "heading 1") else ():
            _add(letters, tag)
        _add(letters, "sz", round(1.7 * size))
        _add(letters, "szCs", 2 * size)
        _add(letters, "lang", bidi="ar-SA")
    _add(style := _add(styles, "style", type="character", styleId="FootnoteReference"), "name", "footnote reference")
    _add(_add(style, "rPr"), "vertAlign", "superscript")
    for name in (UNREVIEWED_STYLE, FOLIO_STYLE):
        _add(_add(styles, "style", type="character", customStyle=1, styleId=name), "name", name)


class _Writer:
    def __init__(self, direction: Direction) -> None:
        self._direction, self.footnotes = direction, _root("footnotes")
        for number, kind in enumerate(("separator", "continuationSeparator"), -1):
            paragraph = self.paragraph(_add(self.footnotes, "footnote", type=kind, id=number), "footnote text", [])
            _add(_add(paragraph, "r"), kind)
        self._notes = 0

    def _run(self, paragraph: Element, text: str, style: Style, leftward: bool) -> None:
        look = _add(run := _add(paragraph, "r"), "rPr")
        if style & (Style.UNREVIEWED | Style.FOLIO):
            _add(look, "rStyle", FOLIO_STYLE if Style.FOLIO in style else UNREVIEWED_STYLE)
        if style:
            for tag in ("b", "bCs") * (Style.FOLIO in style) + ("strike",) * (Style.STRUCK in style):
                _add(look, tag)
            if style & (Style.RED | Style.UNREVIEWED | Style.FOLIO):
                _add(look, "color", "B01818" if Style.RED in style else "555555")
            for tag in ("sz", "szCs") * (Style.FOLIO in style):
                _add(look, tag, 22)
            if style & (Style.UNCLEAR | Style.UNREVIEWED):
                _add(look, "u", "dotted" if Style.UNREVIEWED in style else "wave")
        if leftward:
            _add(look, "rtl")
        written = _add(run, "br" if text == "\n" else "t")
        if text != "\n":
            written.text = text
            written.set("{http://www.w3.org/XML/1998/namespace}space", "preserve")

    def _call(self, paragraph: Element, tag: str, **attributes: object) -> None:
        """A footnote's number. In the text it has brackets, as in Arabic editions."""
        for text in ("(", "", ")") if attributes else ("",):
            _add(look := _add(run := _add(paragraph, "r"), "rPr"), "rStyle", "FootnoteReference")
            if self._direction is Direction.RTL:
                _add(look, "rtl")
            _add(run, "t" if text else tag, None, **({} if text else attributes)).text = text or None

    def _runs(self, paragraph: Element, runs: Iterable[Run], direction: Direction) -> None:
        for run in runs:
            # Word takes the direction of neutral characters from their run, not from their neighbours.
            for against, part in groupby(zip(runs_against(run.text, direction), run.text, strict=True), lambda p: p[0]):
                text = "".join(char for _, char in part)
                latin = against and any(map(str.isalpha, text))
                self._run(paragraph, text, run.style, (direction is Direction.RTL) != latin)
            if run.footnote:
                self._notes += 1
                self._call(paragraph, "footnoteReference", id=self._notes)
                note = self.paragraph(_add(self.footnotes, "footnote", id=self._notes), "footnote text", [])
                self._call(note, "footnoteRef")
                self._runs(note, [Run(f" {run.footnote}")], direction)

    def paragraph(
        self, parent: Element, style: str, runs: Sequence[Run], direction: Direction | None = None
    ) -> Element:
        _add(layout := _add(paragraph := _add(parent, "p"), "pPr"), "pStyle", _id(style))
        direction = direction or self._direction
        _add(layout, "bidi", int(direction is Direction.RTL))
        # A justified line that ends in a break would be stretched across the page.
        if style == "Body Text" and any(run.text == "\n" for run in runs):
            _add(layout, "jc", "left")
        self._runs(paragraph, runs, direction)
        return paragraph

    def verses(self, body: Element, verses: Iterable[Paragraph]) -> None:
        layout, half = _add(table := _add(body, "tbl"), "tblPr"), (_WIDTH - 2 * _MARGIN) // 2
        if self._direction is Direction.RTL:
            _add(layout, "bidiVisual")
        _add(layout, "tblW", w=2 * half, type="dxa")
        _add(layout, "tblLayout", type="fixed")
        grid = _add(table, "tblGrid")
        for _ in range(2):
            _add(grid, "gridCol", w=half)
        for verse in verses:
            _add(_add(row := _add(table, "tr"), "trPr"), "cantSplit")
            for runs in verse.halves:
                _add(_add(cell := _add(row, "tc"), "tcPr"), "tcW", w=half, type="dxa")
                self.paragraph(cell, "Verse", runs)


def write(book: Book) -> bytes:
    import docx
    from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
    from docx.opc.packuri import PackURI
    from docx.opc.part import Part
    from docx.shared import Twips

    document, writer, body = docx.Document(), _Writer(book.direction), _root("body")
    _define_styles(document.styles.element, book.direction)
    writer.paragraph(body, "Title", [Run(book.title)])
    for row in book.front:
        writer.paragraph(body, "Subtitle", [Run(row)])
    for row, direction in book.notices:
        writer.paragraph(body, "footer", [Run(row)], direction)
    writer.paragraph(body, "footer", [])
    for halved, paragraphs in groupby(book.paragraphs, lambda paragraph: len(paragraph.halves) > 1):
        if halved:
            writer.verses(body, paragraphs)
        for each in () if halved else paragraphs:
            writer.paragraph(
                body, {Kind.HEADING: "heading 1", Kind.VERSE: "Verse"}.get(each.kind, "Body Text"), each.halves[0]
            )
    writer.paragraph(body, "footer", [])
    section = document.sections[0]
    section.page_width, section.page_height = Twips(_WIDTH), Twips(_HEIGHT)
    section.left_margin = section.right_margin = section.top_margin = section.bottom_margin = Twips(_MARGIN)
    footer = section.footer.paragraphs[0]
    _add(footer.part.element[0], "fldSimple", instr="PAGE")
    settings = document.element.body[-1]
    if book.direction is Direction.RTL:
        settings.find(f"{{{_W}}}docGrid").addprevious(_add(settings, "bidi"))
    document.element.body[:0] = list(body)
    package, notes = document.part.package, serialise(writer.footnotes)
    part = Part(PackURI("/word/footnotes.xml"), CONTENT_TYPE.WML_FOOTNOTES, notes, package)
    document.part.relate_to(part, RELATIONSHIP_TYPE.FOOTNOTES)
    separators = _add(document.settings.element, "footnotePr")
    document.settings.element.find(f"{{{_W}}}compat").addprevious(separators)
    for number in (-1, 0):
        _add(separators, "footnote", id=number)
    facts = document.core_properties
    facts.title, facts.author, facts.comments = book.title[:255], book.editor[:255], ""
    facts.created = facts.modified = now()
    document.save(file := io.BytesIO())
    return file.getvalue()
