"""This module writes an edition as a Word document.

It builds most of the XML itself, because python-docx cannot write footnotes. Word's schema fixes the order in which
the properties of a paragraph, a run or a style are written.
"""

import io
from collections.abc import Iterable, Sequence
from itertools import groupby
from operator import itemgetter
from typing import TYPE_CHECKING, NamedTuple

from lxml import etree

from athar.domain import now
from athar.domain.edition.typesetting import Book, Paragraph, Run, Style
from athar.domain.markup import Kind
from athar.formats.known_texts.read_docx import FOLIO_STYLE, UNREVIEWED_STYLE
from athar.formats.xml import Element, serialise
from recognizer.direction import Direction, runs_against

if TYPE_CHECKING:
    from docx.document import Document

_W = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
_FONT = "Amiri"
# The page is A4, with margins of 2.5 cm. These lengths are in twentieths of a point.
_PAGE_WIDTH = 11906
_PAGE_HEIGHT = 16838
_MARGIN = 1418
# Word keeps the rules between the text and its footnotes as two special footnotes, which have these ids and types.
_SEPARATORS = {-1: "separator", 0: "continuationSeparator"}
_LONGEST_PROPERTY = 255


class _ParagraphStyle(NamedTuple):
    """A style's size is that of its Arabic letters in points. Its spaces are in twentieths of a point."""

    size: int
    alignment: str
    space_before: int = 0
    space_after: int = 0


_PARAGRAPH_STYLES = {
    "Title": _ParagraphStyle(26, "center", space_after=240),
    "Subtitle": _ParagraphStyle(14, "center", space_after=60),
    "heading 1": _ParagraphStyle(18, "center", space_before=280, space_after=120),
    "Body Text": _ParagraphStyle(16, "both", space_after=120),
    "Verse": _ParagraphStyle(16, "center"),
    "footnote text": _ParagraphStyle(12, "both"),
    "footer": _ParagraphStyle(11, "center"),
}
_STYLE_NAMES = {Kind.HEADING: "heading 1", Kind.VERSE: "Verse"}


def _add(parent: Element, tag: str, val: object = None, **attributes: object) -> Element:
    """Add a child whose tag and attributes are in Word's namespace, and return it."""
    if val is not None:
        attributes = {"val": val, **attributes}
    qualified = {f"{{{_W}}}{key}": str(value) for key, value in attributes.items()}
    return etree.SubElement(parent, f"{{{_W}}}{tag}", qualified)


def _root(tag: str) -> Element:
    return etree.Element(f"{{{_W}}}{tag}", nsmap={"w": _W})


def _style_id(name: str) -> str:
    return name.title().replace(" ", "")


def _add_paragraph_style(styles: Element, name: str, style: _ParagraphStyle) -> None:
    element = _add(styles, "style", type="paragraph", styleId=_style_id(name))
    _add(element, "name", name)
    _add(element, "qFormat")

    layout = _add(element, "pPr")
    if name == "heading 1":
        _add(layout, "keepNext")
    _add(layout, "spacing", before=style.space_before, after=style.space_after, line=38 * style.size, lineRule="exact")
    _add(layout, "jc", style.alignment)
    if name == "heading 1":
        _add(layout, "outlineLvl", 0)

    letters = _add(element, "rPr")
    _add(letters, "rFonts", ascii=_FONT, hAnsi=_FONT, cs=_FONT)
    if name in ("Title", "heading 1"):
        _add(letters, "b")
        _add(letters, "bCs")
    # Sizes are in half points. `sz` applies to Latin letters, and `szCs` to Arabic ones.
    _add(letters, "sz", round(1.7 * style.size))
    _add(letters, "szCs", 2 * style.size)
    _add(letters, "lang", bidi="ar-SA")


def _define_styles(styles: Element, direction: Direction) -> None:
    """Add the edition's styles to the default ones, replacing any that have the same id."""
    for defaults in styles.iterfind(f".//{{{_W}}}pPrDefault/{{{_W}}}pPr"):
        bidi = _add(defaults, "bidi", int(direction is Direction.RTL))
        defaults.insert(0, bidi)
    own_ids = {_style_id(name) for name in _PARAGRAPH_STYLES}
    for old in styles.findall(f"{{{_W}}}style"):
        if old.get(f"{{{_W}}}styleId") in own_ids:
            styles.remove(old)
    for name, style in _PARAGRAPH_STYLES.items():
        _add_paragraph_style(styles, name, style)
    reference = _add(styles, "style", type="character", styleId="FootnoteReference")
    _add(reference, "name", "footnote reference")
    _add(_add(reference, "rPr"), "vertAlign", "superscript")
    for name in (UNREVIEWED_STYLE, FOLIO_STYLE):
        custom = _add(styles, "style", type="character", customStyle=1, styleId=name)
        _add(custom, "name", name)


def _add_run_formatting(properties: Element, style: Style) -> None:
    is_folio = Style.FOLIO in style
    is_unreviewed = Style.UNREVIEWED in style
    if is_folio:
        _add(properties, "rStyle", FOLIO_STYLE)
        _add(properties, "b")
        _add(properties, "bCs")
    elif is_unreviewed:
        _add(properties, "rStyle", UNREVIEWED_STYLE)
    if Style.STRUCK in style:
        _add(properties, "strike")
    if Style.RED in style:
        _add(properties, "color", "B01818")
    elif is_unreviewed or is_folio:
        _add(properties, "color", "555555")
    if is_folio:
        _add(properties, "sz", 22)
        _add(properties, "szCs", 22)
    if is_unreviewed:
        _add(properties, "u", "dotted")
    elif Style.UNCLEAR in style:
        _add(properties, "u", "wave")


def _add_run(paragraph: Element, text: str, style: Style, right_to_left: bool) -> None:
    run = _add(paragraph, "r")
    properties = _add(run, "rPr")
    _add_run_formatting(properties, style)
    if right_to_left:
        _add(properties, "rtl")
    if text == "\n":
        _add(run, "br")
    else:
        element = _add(run, "t")
        element.text = text
        element.set("{http://www.w3.org/XML/1998/namespace}space", "preserve")


class _TextWriter:
    """This class writes paragraphs and verses, and collects their footnotes in `footnotes`."""

    def __init__(self, direction: Direction) -> None:
        self._direction = direction
        self._footnote_count = 0
        self.footnotes = _root("footnotes")
        for number, kind in _SEPARATORS.items():
            footnote = _add(self.footnotes, "footnote", type=kind, id=number)
            paragraph = self.add_paragraph(footnote, "footnote text", [])
            _add(_add(paragraph, "r"), kind)

    def _add_superscript_run(self, paragraph: Element) -> Element:
        run = _add(paragraph, "r")
        properties = _add(run, "rPr")
        _add(properties, "rStyle", "FootnoteReference")
        if self._direction is Direction.RTL:
            _add(properties, "rtl")
        return run

    def _add_footnote(self, paragraph: Element, text: str) -> None:
        """Add a footnote. Its number in the paragraph stands in brackets, as is usual in Arabic editions."""
        self._footnote_count += 1
        _add(self._add_superscript_run(paragraph), "t").text = "("
        _add(self._add_superscript_run(paragraph), "footnoteReference", id=self._footnote_count)
        _add(self._add_superscript_run(paragraph), "t").text = ")"
        footnote = _add(self.footnotes, "footnote", id=self._footnote_count)
        note = self.add_paragraph(footnote, "footnote text", [])
        _add(self._add_superscript_run(note), "footnoteRef")
        self._add_runs(note, [Run(f" {text}")])

    def _add_runs(self, paragraph: Element, runs: Iterable[Run]) -> None:
        for run in runs:
            # Word takes the direction of neutral characters from their run, not from their neighbours.
            # So each change of direction begins a new run.
            against_line = runs_against(run.text, self._direction)
            for is_against, pairs in groupby(zip(against_line, run.text, strict=True), itemgetter(0)):
                text = "".join(char for _, char in pairs)
                is_other_script = is_against and any(map(str.isalpha, text))
                right_to_left = (self._direction is Direction.RTL) != is_other_script
                _add_run(paragraph, text, run.style, right_to_left)
            if run.footnote:
                self._add_footnote(paragraph, run.footnote)

    def add_paragraph(self, parent: Element, style: str, runs: Sequence[Run]) -> Element:
        """Add a paragraph in the named style, and return it."""
        paragraph = _add(parent, "p")
        layout = _add(paragraph, "pPr")
        _add(layout, "pStyle", _style_id(style))
        _add(layout, "bidi", int(self._direction is Direction.RTL))
        # A justified line that ends in a break would be stretched across the page.
        if style == "Body Text" and any(run.text == "\n" for run in runs):
            _add(layout, "jc", "left")
        self._add_runs(paragraph, runs)
        return paragraph

    def add_verses(self, body: Element, verses: Iterable[Paragraph]) -> None:
        """Add a table that has a row for each verse, and a column for each half."""
        column_width = (_PAGE_WIDTH - 2 * _MARGIN) // 2
        table = _add(body, "tbl")
        layout = _add(table, "tblPr")
        if self._direction is Direction.RTL:
            _add(layout, "bidiVisual")
        _add(layout, "tblW", w=2 * column_width, type="dxa")
        _add(layout, "tblLayout", type="fixed")
        grid = _add(table, "tblGrid")
        for _ in range(2):
            _add(grid, "gridCol", w=column_width)
        for verse in verses:
            row = _add(table, "tr")
            _add(_add(row, "trPr"), "cantSplit")
            for runs in verse.halves:
                cell = _add(row, "tc")
                _add(_add(cell, "tcPr"), "tcW", w=column_width, type="dxa")
                self.add_paragraph(cell, "Verse", runs)


def _body(book: Book, writer: _TextWriter) -> Element:
    """Return an element that holds the title, the front matter and the text."""
    body = _root("body")
    writer.add_paragraph(body, "Title", [Run(book.title)])
    for text in book.front:
        writer.add_paragraph(body, "Subtitle", [Run(text)])
    for text in book.notices:
        writer.add_paragraph(body, "footer", [Run(text)])
    writer.add_paragraph(body, "footer", [])
    for has_halves, paragraphs in groupby(book.paragraphs, lambda paragraph: len(paragraph.halves) > 1):
        if has_halves:
            writer.add_verses(body, paragraphs)
        else:
            for paragraph in paragraphs:
                writer.add_paragraph(body, _STYLE_NAMES.get(paragraph.kind, "Body Text"), paragraph.halves[0])
    writer.add_paragraph(body, "footer", [])
    return body


def _set_up_pages(document: "Document", direction: Direction) -> None:
    """Set the size, margins and direction of the pages, and put the page number in the footer."""
    from docx.shared import Twips

    section = document.sections[0]
    section.page_width = Twips(_PAGE_WIDTH)
    section.page_height = Twips(_PAGE_HEIGHT)
    section.left_margin = Twips(_MARGIN)
    section.right_margin = Twips(_MARGIN)
    section.top_margin = Twips(_MARGIN)
    section.bottom_margin = Twips(_MARGIN)
    footer = section.footer.paragraphs[0]
    _add(footer.part.element[0], "fldSimple", instr="PAGE")
    if direction is Direction.RTL:
        section_properties = document.element.body[-1]
        bidi = _add(section_properties, "bidi")
        section_properties.find(f"{{{_W}}}docGrid").addprevious(bidi)


def _attach_footnotes(document: "Document", footnotes: Element) -> None:
    from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
    from docx.opc.packuri import PackURI
    from docx.opc.part import Part

    part = Part(PackURI("/word/footnotes.xml"), CONTENT_TYPE.WML_FOOTNOTES, serialise(footnotes), document.part.package)
    document.part.relate_to(part, RELATIONSHIP_TYPE.FOOTNOTES)
    settings = document.settings.element
    separators = _add(settings, "footnotePr")
    settings.find(f"{{{_W}}}compat").addprevious(separators)
    for number in _SEPARATORS:
        _add(separators, "footnote", id=number)


def write(book: Book) -> bytes:
    """Return the book as a .docx file."""
    import docx

    document = docx.Document()
    _define_styles(document.styles.element, book.direction)
    _set_up_pages(document, book.direction)
    writer = _TextWriter(book.direction)
    document.element.body[:0] = list(_body(book, writer))
    _attach_footnotes(document, writer.footnotes)

    properties = document.core_properties
    properties.title = book.title[:_LONGEST_PROPERTY]
    properties.author = book.editor[:_LONGEST_PROPERTY]
    properties.comments = ""
    time = now()
    properties.created = time
    properties.modified = time

    file = io.BytesIO()
    document.save(file)
    return file.getvalue()
