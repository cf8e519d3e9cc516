"""The order of columns, verse and openings, and the marks that are proposed for verse."""

import textwrap
from dataclasses import replace

import numpy as np
import pytest
from driving import press, settle
from hypothesis import given, seed, settings
from hypothesis import strategies as st
from PIL import Image
from samples import lines_of

from athar.domain import Region
from athar.domain.markup import Kind
from athar.workflows.demo import demo_text
from athar.workflows.importing import import_pages
from athar.workflows.lines.column_habits import column_habits
from athar.workflows.lines.verse_proposals import PageVerses
from athar.workflows.models.find_and_read_page_lines import PageReader
from athar.workflows.models.installed import PRINT, load_model, naskh_font
from athar.workflows.models.project_models import reader_for_page
from athar.workflows.recognition import _in_parallel, recognise
from athar.workflows.report import Report
from athar.workflows.review import Review
from recognizer.columns.habits import Habits, OrderedPage, habits_of
from recognizer.direction import Direction
from recognizer.geometry import box
from recognizer.layout.finder import LineFinder
from recognizer.layout.line_band import Band
from recognizer.layout.print_order import PrintLayout
from recognizer.layout.reading_order import ManuscriptLayout
from recognizer.scoring.error_rates import error_rates
from recognizer.synthesis.handwriting import Hand, write
from recognizer.synthesis.shape_text_to_outlines import Font

PROSE = textwrap.wrap(" ".join(line for page in demo_text() for line in page), 30)[:20]
VERSES = [
    ("قفا نبك من ذكرى حبيب ومنزل", "بسقط اللوى بين الدخول فحومل"),
    ("فتوضح فالمقراة لم يعف رسمها", "لما نسجتها من جنوب وشمأل"),
    ("ترى بعر الأرآم في عرصاتها", "وقيعانها كأنه حب فلفل"),
    ("كأني غداة البين يوم تحملوا", "لدى سمرات الحي ناقف حنظل"),
    ("وقوفا بها صحبي علي مطيهم", "يقولون لا تهلك أسى وتجمل"),
    ("وإن شفائي عبرة مهراقة", "فهل عند رسم دارس من معول"),
]


@pytest.fixture(autouse=True)
def all_lines_are_body(monkeypatch):
    survey = LineFinder.survey

    def as_body(finder, page):
        found = survey(finder, page)
        return replace(found, regions=dict.fromkeys(found.bands, Region.BODY))

    monkeypatch.setattr(LineFinder, "survey", as_body)


def written(rows, gutter, *, ruled=False):
    """Return a page with these rows, each of which is a right and a left text."""
    hand = Hand((Font(naskh_font()),), unsteadiness=0)
    ink = np.zeros((1000, 720 + gutter), np.float32)
    for number, row in enumerate(rows):
        for left, text in zip((360 + gutter, 60), row, strict=True):
            strip, baseline = write(text, Direction.RTL, hand, 20, np.random.default_rng(0))
            top = 200 + 50 * number - baseline
            ink[top : top + len(strip), left : left + 300] += Image.fromarray(strip).resize((300, len(strip)))
    if ruled:
        ink[170 : 170 + 50 * len(rows), 359 + gutter // 2 : 361 + gutter // 2] = 1
    return (235 - 200 * ink.clip(0, 1)).astype(np.uint8)


def columns_of_prose(gutter, **options):
    return written(list(zip(PROSE[:10], PROSE[10:], strict=True)), gutter, **options)


def wrong(texts, records):
    return error_rates([(" ".join(texts), " ".join(record.text for record in records))])["cer_letters"]


@pytest.mark.parametrize(("model", "gutter", "ruled", "turns"), [(None, 40, False, 1), (PRINT, 24, True, 0)])
def test_columns_of_prose_are_read_one_after_the_other(model, gutter, ruled, turns):
    found = PageReader(load_model(model)).find(np.rot90(columns_of_prose(gutter, ruled=ruled), turns).copy())
    assert len(found) == 20
    assert wrong(PROSE, found) < 10


@pytest.mark.parametrize(("gutter", "ruled", "line_count"), [(30, False, 6), (30, True, 12), (150, False, 12)])
def test_verse_in_a_wide_frame_is_read_across(gutter, ruled, line_count):
    page = np.pad(written(VERSES, gutter, ruled=ruled), ((0, 0), (350, 350)), constant_values=60)
    found = PageReader(load_model(), alternatives=False).find(page)
    assert len(found) == line_count
    assert wrong([half for verse in VERSES for half in verse], found) < 12


def band(right, left, y):
    return Band.straight(np.array([(left + right) / 2, y]), 0.0, right - left, 30)


def inked(bands):
    darkness = np.zeros((900, 800), np.float32)
    for each in bands:
        (left, y), (right, _) = each.spine.astype(int)
        darkness[y - 4 : y + 4, left:right] = 2
    return darkness


@seed(1)
@settings(max_examples=15, deadline=None, database=None)
@given(st.lists(st.booleans(), min_size=12, max_size=12), st.randoms(use_true_random=False))
def test_columns_under_headings_keep_their_order_however_the_lines_were_traced(traced_across, random):
    in_order = []
    traced = []
    for top, choices in ((100, traced_across[:6]), (420, traced_across[6:])):
        ys = range(top + 40, top + 280, 40)
        heading = band(550, 250, top)
        in_order += [heading, *(band(700, 420, y) for y in ys), *(band(380, 100, y) for y in ys)]
        traced.append(heading)
        for y, is_across in zip(ys, choices, strict=True):
            traced += [band(700, 100, y)] if is_across else [band(700, 420, y), band(380, 100, y)]
    random.shuffle(traced)
    layout = ManuscriptLayout(dict.fromkeys(traced, Region.BODY), inked(in_order))
    found = [each.centre for block in layout.blocks(layout.text.gutters) for each in block.bands]
    assert np.allclose(found, [each.centre for each in in_order], atol=8)


@pytest.mark.parametrize("kind", [ManuscriptLayout, PrintLayout])
def test_a_notice_comes_last_and_a_page_of_notes_gets_a_body(kind):
    notice = band(700, 100, 50)
    notes = [band(500, 200, y) for y in (300, 335, 370)]
    layout = kind({notice: Region.OTHER, **dict.fromkeys(notes, Region.MARGIN)}, inked([]))
    assert [(block.region, len(block.bands)) for block in layout.blocks([])] == [(Region.BODY, 3), (Region.OTHER, 1)]


def test_printed_columns_share_a_header_and_have_their_own_footnotes():
    texts = {band(700, 600, 40): "كتاب الملل", band(140, 100, 40): "12"}
    for right, left in ((700, 420), (380, 100)):
        texts |= {band(right, left, y): "ا" * 30 for y in range(120, 500, 40)}
    texts[band(700, 420, 560)] = "(1) " + "ا" * 40
    texts |= {band(380, 100, y): "ا" * 30 for y in (520, 560)}
    layout = PrintLayout(dict.fromkeys(texts, Region.BODY), inked(texts))
    down = layout.text.gutters
    found = [each for block in layout.blocks(down) for each in block.bands]
    read = {each: texts[min(texts, key=lambda given: np.hypot(*(given.centre - each.centre)))] for each in found}
    assert [(block.region, len(block.bands)) for block in layout.sections(down, read)] == [
        (Region.HEADER, 1),
        (Region.HEADER, 1),
        (Region.BODY, 10),
        (Region.BODY, 12),
        (Region.FOOTNOTES, 1),
    ]


def test_one_corrected_page_outweighs_many_found_ones():
    right, left = ([box(x, y, x + 300, y + 30) for y in range(100, 400, 40)] for x in (420, 80))
    across = OrderedPage([line for row in zip(right, left, strict=True) for line in row], 0, (800, 1100), False)
    down = OrderedPage(right + left, 0, (800, 1100), True)
    assert habits_of([replace(across, outlines=right)]) == Habits()
    assert habits_of([across] * 9).within_page < 0
    assert habits_of([across] * 9 + [down]).within_page > 5


@pytest.mark.parametrize("threads", [1, 4])
def test_a_page_learns_from_the_same_pages_with_any_number_of_threads(threads):
    stored = []
    known = []
    results = _in_parallel(lambda _: known[-1], range(20), threads, Report(), lambda: known.append(len(stored)))
    for _, pages_known in results:
        stored.append(pages_known)
    assert stored == [0] * 4 + [4] * 12 + [16] * 4


def read_into(project, folder, pixels):
    Image.fromarray(pixels).save(folder / "page.png")
    import_pages(project, [folder / "page.png"], Report())
    recognise(project, Report())
    return project.pages()[0]


def test_stored_columns_are_evidence_for_other_pages_and_are_not_proposed_as_verse(empty, tmp_path):
    page = read_into(empty, tmp_path, columns_of_prose(60))
    verses = PageVerses(empty, page)
    assert not any(verses.marks(line, line.text) for line in lines_of(empty))
    reader = reader_for_page(empty, lines_of(empty))
    as_found = column_habits(empty).within_page
    for line in lines_of(empty):
        Review(empty, "editor").decide(line, line.text)
    assert reader.habits().within_page > as_found > 0


def test_the_caesura_follows_its_word_in_a_corrected_line(empty, tmp_path):
    verses = PageVerses(empty, read_into(empty, tmp_path, written(VERSES, 40)))
    for line, (first, second) in zip(lines_of(empty), VERSES, strict=True):
        verse, caesura = verses.marks(line, f"{first} {second}")
        assert (verse.words, caesura.start) == (f"{first} {second}", len(first))


def test_halves_on_two_lines_are_approved_as_one_verse_and_dismissed_together(qtbot, window, empty, tmp_path):
    read_into(empty, tmp_path, written(VERSES, 150))
    window.open_project(empty.path)
    settle(qtbot, window)
    markup = window.opened.manuscript.review.markup
    assert [(chip.mark.kind, chip.is_proposed) for chip in markup.chips] == [(Kind.VERSE, True), (Kind.CAESURA, True)]
    assert not lines_of(empty)[0].log
    for _ in range(2):
        press("Return")
        settle(qtbot, window)
    first, second = ({mark.kind: mark.id for mark in line.marks(line.text)} for line in lines_of(empty)[:2])
    assert first.keys() == {Kind.VERSE, Kind.CAESURA}
    assert second == {Kind.VERSE: first[Kind.VERSE]}

    def proposed():
        return [len(markup.proposed_marks(line, line.working_text)) for line in lines_of(empty)[2:6]]

    press("Ctrl+M", "X")
    assert proposed() == [0, 0, 2, 1]
    press("Ctrl+Z")
    assert proposed() == [2, 1, 2, 1]
