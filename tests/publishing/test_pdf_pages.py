"""The pages of a PDF file: lines, notes, verse, margins and the parts of the book."""

import io
from dataclasses import replace
from itertools import pairwise

import pypdf
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pdf_books import FIRST_PAGE, PROSE, book_with, fonts, heading, noted, page_rows, page_texts, prose, written

from athar.domain.book.design import PageSize
from athar.domain.book.model import Index, IndexEntry, IndexGroup, IndexKind, Paragraph, Register, Run, Style, Term
from athar.domain.markup import Kind
from athar.formats.books import pdf
from recognizer.direction import Direction

SIZE = 14
NOTE_SIZE = 11.06
MARGIN_SIZE = 9.24
TEXT_WIDTH = 351.8


def of_size(rows, size):
    return [row for row in rows if row.size == size]


def width(row):
    return row.tokens[0].right - row.tokens[-1].left


def test_lines_are_justified_with_mirrored_margins_whatever_their_calls():
    runs = [run for number in range(150) for run in (*noted("قال", "كذا", note_id=str(number)), Run(" الشيخ "))]
    pages = page_rows(written(book_with(prose(*runs))))[FIRST_PAGE:]
    recto, verso = (of_size(rows, SIZE)[1:-1] for rows in pages[:2])
    assert [width(row) for row in recto + verso] == pytest.approx([TEXT_WIDTH] * len(recto + verso), abs=1.5)
    assert recto[0].tokens[-1].left > verso[0].tokens[-1].left + 5
    for rows in pages:
        calls = [int(token.text) for row in of_size(rows, SIZE) for token in row.tokens if token.is_raised]
        assert calls == list(range(1, len(calls) + 1))
    assert max(row.words.count("كذا") for row in pages[0]) == 4


@settings(max_examples=8, derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.integers(1, 16), st.integers(0, 3), st.integers(0, 20)), min_size=6, max_size=12))
def test_no_line_is_stranded_and_no_word_is_lost(shapes):
    paragraphs = []
    for length, level, note_length in shapes:
        paragraphs += [heading("باب", level)] if level else []
        paragraphs.append(prose("أول ", PROSE * length, *noted("آخر", "حاشية طويلة جدا " * note_length)))
    pages = page_rows(written(book_with(*paragraphs, has_contents=False)))[FIRST_PAGE:]
    for rows in pages:
        lines = [row.words for row in rows if row.size >= SIZE]
        assert "باب" not in lines[-1]
        assert "أول" not in lines[-1] or "آخر" in lines[-1]
        assert "آخر" not in lines[0] or "أول" in lines[0]
        assert all(below.baseline - above.baseline > 1.5 * NOTE_SIZE for above, below in pairwise(rows))
    words = [word for rows in pages for row in rows for word in row.words]
    assert words.count("الشيخ") == sum(length for length, _, _ in shapes)
    assert words.count("حاشية") == sum(note_length for _, _, note_length in shapes)


@pytest.mark.parametrize("style", ["footnotes", "critical"])
def test_a_note_longer_than_a_page_goes_on_after_a_sign(style):
    paragraph = prose(*noted("قال", "كلمة " * 700, "x" * 400), " ", *noted("الشيخ", "قصيرة"), " ", PROSE * 6)
    texts = page_texts(written(book_with(paragraph, style=style)))[FIRST_PAGE:]
    assert "".join(texts).count("كلمة") == 700 and "".join(texts).count("x") == 400 and "قصيرة" in texts[0]
    assert [text.count("=") for text in texts] == [1, *[2] * (len(texts) - 2), 1]


@pytest.mark.parametrize("style", ["footnotes", "critical"])
def test_more_notes_on_one_word_than_a_page_holds_are_all_printed(style):
    calls = [noted("قال", "حاشية على الكلمة", note_id=str(number))[1] for number in range(150)]
    assert "".join(page_texts(written(book_with(prose("قال", *calls), style=style)))).count("حاشية") == 150


def test_the_registers_are_apart_and_a_line_is_numbered_once():
    variants = [noted("من", text, register=Register.VARIANT, note_id=text) for text in ("عن", "في")]
    source = noted("حديث", "مسلم", register=Register.SOURCE)
    paragraph = prose(*noted("قال", "شرح"), " ", *source, " ", *variants[0], " مِنْ ", *variants[1], " منه")
    rows = of_size(page_rows(written(book_with(paragraph, style="critical")))[FIRST_PAGE], NOTE_SIZE)[:3]
    read = [" ".join(token.text for token in row.tokens if token.text not in "[]") for row in rows]
    assert read == ["١ من ١ عن | | من ٣ في", "١ حديث مسلم", "١ قال شرح"]


def test_folios_stand_in_the_outer_margin_without_touching():
    signs = [run for number in range(1, 5) for run in (Run(f"/ب\u00a0{number}/", Style.FOLIO), Run(" "))]
    rows = page_rows(written(book_with(prose(*signs, PROSE * 10), style="critical")))[FIRST_PAGE]
    lines = of_size(rows, SIZE)
    assert [token.text for token in lines[0].tokens[:2]] == ["|", PROSE.split()[0]]
    margin = of_size(rows, MARGIN_SIZE)
    labels = [row for row in margin if row.words]
    assert len(labels) == 4 and all(row.tokens[0].right < lines[1].tokens[-1].left for row in labels)
    assert all(below.baseline - above.baseline > MARGIN_SIZE for above, below in pairwise(labels))
    (number,) = (row for row in margin if not row.words)
    assert number.baseline == lines[4].baseline and number.tokens[0].left > lines[1].tokens[0].right


def test_the_halves_of_verses_have_one_width_and_a_long_verse_wraps():
    halves = [
        ("غير مجد في ملتي واعتقادي", "نوح باك ولا ترنم شاد"),
        ("وشبيه صوت النعي إذا قي", "س بصوت البشير في كل ناد"),
        (PROSE * 3, "وحده"),
    ]
    verses = [Paragraph(Kind.VERSE, [[Run(first)], [Run(second)]]) for first, second in halves]
    verses[1].divides_word = True
    file = written(book_with(*verses))
    first, second, *wrapped = of_size(page_rows(file)[FIRST_PAGE], SIZE)
    edges = []
    for row in (first, second):
        gap = next(token for token in row.tokens if token.text == "*")
        edges.append([row.tokens[0].right, gap.right, gap.left, row.tokens[-1].left])
    assert edges[0] == pytest.approx(edges[1], abs=1.5)
    assert " * ".join(halves[0]) in page_texts(file)[FIRST_PAGE] and {"قيـ", "ـس"} < set(second.words)
    assert len(wrapped) == 3 and wrapped[-1].words == ["وحده"]


def whole_book(direction=Direction.RTL, **design):
    name = Run("زيد ", terms=(Term(Kind.PERSON, "t"),), line_id="l1")
    paragraphs = [heading("الأول"), prose(PROSE * 50), heading("فصل", 2), prose(name, PROSE * 160), heading("الثاني")]
    entries = (IndexEntry("زيد", ("p0", "p1", "t", "p4")), IndexEntry("عمرو", (), see="انظر زيد"))
    book = book_with(*paragraphs, prose(PROSE), direction=direction, **design)
    return replace(book, notices=["تنبيه"], indexes=[Index(IndexKind.PERSONS, "الأعلام", (IndexGroup("ز", entries),))])


def test_a_book_has_labels_bookmarks_links_and_running_heads():
    file = written(whole_book())
    reader = pypdf.PdfReader(io.BytesIO(file), strict=True)
    texts = page_texts(file)

    def outline(items):
        return [
            outline(each) if isinstance(each, list) else (each.title, reader.get_destination_page_number(each) + 1)
            for each in items
        ]

    def linked(page):
        return [reader.get_page_number(link["/Dest"][0].get_object()) + 1 for link in page["/Annots"]]

    parts = [("الرموز", 3), ("الأول", 5), [("فصل", 6)], ("الثاني", 10), ("الأعلام", 11), ("فهرس المحتويات", 12)]
    assert outline(reader.outline) == parts
    assert reader.page_labels[9:11] == ["١٠", "١١"]
    assert "الكتاب" in texts[5] and "الأول" in texts[6] and "الكتاب" not in texts[6]
    assert "زيد٥–٦،١٠" in ["".join(token.text for token in row.tokens) for row in page_rows(file)[10]]
    assert sorted(linked(reader.pages[10])) == [5, 6, 10]
    assert linked(reader.pages[11]) == [5, 5, 6, 6, 10, 10, 11, 11]
    assert reader.root_object["/Lang"] == "ar" and reader.viewer_preferences.direction == "/R2L"
    assert written(whole_book()) == file


def test_a_book_from_the_left_has_its_contents_first_under_roman_numerals():
    laid_out = pdf.lay_out(whole_book(Direction.LTR, numerals="european"), fonts(""), lambda: None)
    assert [laid_out.page_label(index) for index in range(4, 8)] == ["v", "vi", "1", "2"]
    assert laid_out.page_of_place("p0") == 6 and "Contents" in page_texts(laid_out.page_pdf(4))[0]


def test_the_title_of_a_group_is_never_stranded():
    groups = tuple(IndexGroup("حرف", (IndexEntry("زيد", ("p0",)),) * (1 + number % 3)) for number in range(40))
    book = replace(book_with(prose(PROSE)), indexes=[Index(IndexKind.HADITH, "الفهرس", groups)])
    pages = page_rows(written(book))[FIRST_PAGE + 1 :]
    assert len(pages) > 3 and all([row for row in rows if row.words][-1].words == ["زيد"] for rows in pages)


def test_a_page_can_be_previewed_with_the_places_of_its_lines():
    laid_out = pdf.lay_out(whole_book(), fonts(""), lambda: None)
    index = laid_out.page_of_line("l1")
    assert index == laid_out.page_of_place("t") == 5 and laid_out.page_of_line("none") is None
    (box,) = laid_out.line_boxes(index)
    (rows,) = page_rows(laid_out.page_pdf(index))
    row = next(row for row in rows if "زيد" in row.words)
    assert box.top < row.baseline < box.bottom
    assert (box.left, box.right) == pytest.approx((row.tokens[0].left, row.tokens[0].right), abs=1.5)


@pytest.mark.parametrize(("page_size", "font_size"), [(PageSize.A5, 20), (PageSize.A4, 9)])
def test_nothing_leaves_the_paper(page_size, font_size):
    paragraph = prose(Run(f"/{'long-name' * 6}/", Style.FOLIO), " ", *noted("w" * 200, "حاشية"), "\n\n", PROSE * 9)
    book = book_with(heading(PROSE * 4), paragraph, style="critical", page_size=page_size, font_size=font_size)
    book = replace(book, title_page=replace(book.title_page, title=PROSE * 12))
    paper_width, paper_height = (length * 72 / 25.4 for length in page_size.millimetres)
    rows = [row for rows in page_rows(written(book)) for row in rows]
    assert all(row.tokens[-1].left > 5 and row.tokens[0].right < paper_width - 5 for row in rows)
    assert all(20 < row.baseline < paper_height - 15 for row in rows)


def test_an_empty_book_has_its_title_page():
    assert page_texts(written(book_with()))[0] == page_texts(written(book_with(prose())))[0] == "الكتاب"


def test_a_long_paragraph_can_be_cancelled():
    ticks = iter(range(5))
    with pytest.raises(StopIteration):
        pdf.lay_out(book_with(prose(PROSE * 1000)), fonts(""), ticks.__next__)
