"""A page of two columns is mended in a few actions, and no work is lost on the way."""

import contextlib
import shutil
import time

import numpy as np
import pytest
from driving import press, settle
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageDraw
from PySide6.QtCore import QEvent, QObject, QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QToolButton
from samples import editor, lines_of

from athar.domain import Line, LineRecord, Page, PageRecord, Region, Status
from athar.domain.regions.page_regions import page_regions
from athar.domain.regions.stored_outlines import RegionOutline
from athar.errors import InputError, ProjectError
from athar.formats.layout_xml import page_xml
from athar.gui.pages.page_image_loader import polygon
from athar.workflows.importing import import_pages
from athar.workflows.inputs.list_pages import page_inputs
from athar.workflows.layout import band_of
from athar.workflows.merging import merge
from athar.workflows.models.find_and_read_page_lines import PageReader
from athar.workflows.models.installed import naskh_font
from athar.workflows.models.project_models import project_model
from athar.workflows.project import Project
from athar.workflows.recognition import read_input, recognise
from athar.workflows.report import Report
from athar.workflows.review import Review
from recognizer.direction import Direction
from recognizer.geometry import bounds, box
from recognizer.layout.line_band import Band
from recognizer.synthesis.render_type import TypeRenderer
from recognizer.synthesis.shape_text_to_outlines import Font

RIGHT = ["قال الشيخ الامام العالم", "الحمد لله رب العالمين", "والصلاة على رسوله محمد", "وعلى اله وصحبه اجمعين"]
LEFT = ["اما بعد فهذا كتاب", "جمعت فيه من الاخبار", "ما يحتاج اليه الطالب", "والله ولي التوفيق"]
VERSES = [half for verse in zip(RIGHT, LEFT, strict=True) for half in verse]
GLOSS = "هذه حاشية على الكتاب"
GUTTER = ((500, 60), (500, 420))
RIGHT_COLUMN = box(510, 70, 960, 410)
LEFT_COLUMN = box(40, 70, 490, 410)
LEFT_BUTTON = Qt.MouseButton.LeftButton


def write(picture, text, right, top, size):
    ink, baseline = TypeRenderer(Font(naskh_font()), Direction.RTL).set(text, size)
    picture.paste(20, (right - ink.shape[1], top + size - baseline), Image.fromarray(ink))


@pytest.fixture(scope="module")
def read_across(tmp_path_factory):
    """A ruled page whose approved lines run across both columns, with a small gloss that has no line."""
    folder = tmp_path_factory.mktemp("columns")
    picture = Image.new("L", (1000, 700), 240)
    pen = ImageDraw.Draw(picture)
    pen.line(GUTTER, 20, 3)
    places = [(right, 100 + 72 * row) for right in (930, 450) for row in range(4)]
    for text, (right, top) in zip([*RIGHT, *LEFT], places, strict=True):
        write(picture, text, right, top, 40)
    write(picture, GLOSS, 400, 560, 24)
    picture.save(folder / "p.png")
    lines = [Line(f"l{row}", box(110, 98 + 72 * row, 940, 164 + 72 * row), block="r") for row in range(4)]
    record = PageRecord(Page("p", 1000, 700, None), tuple(map(LineRecord, lines)))
    (folder / "p.xml").write_bytes(page_xml.write(record, "p.png", ""))
    with Project.create(folder / "P.athar") as project:
        import_pages(project, [folder / "p.xml"], Report())
        recognise(project, Report())
        editor(project).remove_region("r")
        for seen, right, left in zip(lines_of(project), RIGHT, LEFT, strict=True):
            Review(project, "editor").decide(seen, f"{right} {left}")
    return folder / "P.athar"


@pytest.fixture
def columns(read_across, tmp_path):
    with Project(shutil.copytree(read_across, tmp_path / "P.athar")) as project:
        yield project


def texts(project):
    return [record.text for record in lines_of(project)]


def regions(project):
    return page_regions(project.record(project.pages()[0]))


class ActionCounter(QObject):
    """This counts the keys and the mouse buttons that go down."""

    count = 0

    def eventFilter(self, watched, event):
        self.count += event.type() in (QEvent.Type.Shortcut, QEvent.Type.MouseButtonPress)
        return False


@pytest.fixture
def screen(window, columns):
    window.resize(1280, 720)
    assert window.open_project(columns.path)
    return window.opened.manuscript


def drag(screen, start, end):
    view = screen.page.view
    start, end = (view.mapFromScene(QPointF(*point)) for point in (start, end))
    QTest.mousePress(view.viewport(), LEFT_BUTTON, pos=start)
    QTest.mouseMove(view.viewport(), end)
    QTest.mouseRelease(view.viewport(), LEFT_BUTTON, pos=end)


def click(screen, point, modifier=Qt.KeyboardModifier.NoModifier):
    view = screen.page.view
    QTest.mouseClick(view.viewport(), LEFT_BUTTON, modifier, view.mapFromScene(QPointF(*point)))


@pytest.mark.parametrize(("key", "gesture"), [("S", GUTTER), ("R", RIGHT_COLUMN[::2]), ("R", LEFT_COLUMN[::2])])
def test_a_page_that_was_read_across_is_mended_in_three_actions(qtbot, qapp, window, screen, columns, key, gesture):
    before = texts(columns)
    counter = ActionCounter()
    for watched in (screen.page.view.viewport(), *screen.lines.actions()):
        watched.installEventFilter(counter)
    press("Ctrl+T", key)
    drag(screen, *gesture)
    settle(qtbot, window)
    assert (texts(columns), counter.count, window.notice.messages) == ([*RIGHT, *LEFT], 3, [])
    assert {record.status for record in lines_of(columns)} == {Status.APPROVED}
    assert [len(region.lines) for region in regions(columns)] == [4, 4]
    press("Escape", "V")
    assert (texts(columns), len(regions(columns))) == (VERSES, 1)
    press("C")
    assert texts(columns) == [*RIGHT, *LEFT]
    press("Ctrl+Z", "Ctrl+Z", "Ctrl+Z")
    assert texts(columns) == before
    press("Ctrl+Y", "Ctrl+Shift+Z")
    assert texts(columns) == VERSES


def test_many_lines_are_selected_and_changed_in_one_step(window, screen, columns):
    editor(columns).cut(*GUTTER)
    screen.project_state.refresh()
    selection = screen.lines.selection

    def selected():
        return [record.text for record in selection.lines]

    press("Ctrl+T")
    drag(screen, (20, 40), (400, 200))
    assert selected() == LEFT[:2]
    click(screen, (800, 350), Qt.KeyboardModifier.ControlModifier)
    press("2")
    assert [record.text for record in lines_of(columns) if record.line.region is Region.MARGIN] == selected()
    assert sorted(selected()) == sorted([RIGHT[3], *LEFT[:2]])
    press("Ctrl+Z")
    assert texts(columns) == [*RIGHT, *LEFT]
    click(screen, (800, 130))
    press("Shift+Down", "Ctrl+Down")
    assert texts(columns)[:4] == [RIGHT[2], *RIGHT[:2], RIGHT[3]]
    press("Ctrl+End", "Ctrl+Home")
    assert texts(columns) == [*RIGHT, *LEFT]
    click(screen, (800, 280), Qt.KeyboardModifier.ShiftModifier)
    assert selected() == RIGHT[:3]
    labels = screen.lines.drawing.labels
    click(screen, [label for label in labels if label.names_region][1].box.center().toTuple())
    assert selected() == LEFT
    press("G")
    assert selected() == RIGHT
    press("Ctrl+A", "Delete")
    assert (len(texts(columns)), "holds your work" in window.notice.messages[0]) == (8, True)
    assert len(labels) == 10
    shapes = [polygon(record.line.polygon) for record in lines_of(columns)]
    assert not any(
        shape.containsPoint(label.box.center(), Qt.FillRule.WindingFill) for shape in shapes for label in labels
    )
    assert screen.lines.sizeHint().width() <= screen.page.width()
    assert all(button.accessibleName() for button in screen.lines.findChildren(QToolButton))


def test_a_region_is_clicked_reshaped_retyped_and_removed(qtbot, window, screen, columns):
    press("Ctrl+T", "R", "2")
    for corner in ((150, 530), (440, 530), (440, 630), (150, 630)):
        click(screen, corner)
    press("Return")
    settle(qtbot, window)
    gloss = regions(columns)[-1]
    assert (gloss.kind, len(gloss.lines), "الكتاب" in gloss.lines[0].text) == (Region.MARGIN, 1, True)
    drag(screen, (300, 630), (300, 680))
    settle(qtbot, window)
    assert [y for _, y in regions(columns)[-1].polygon] == pytest.approx([530, 530, 680, 680], abs=3)
    press("3")
    assert (regions(columns)[0].name, regions(columns)[0].kind) == (gloss.name, Region.HEADER)
    press("Delete")
    assert (regions(columns)[0].stored, len(texts(columns))) == (None, 5)
    press("Delete")
    assert len(texts(columns)) == 4


def test_finding_the_page_again_leaves_a_drawn_region_and_bad_shapes_are_refused(columns):
    name = editor(columns).draw_region(box(150, 530, 440, 630), Region.FOOTNOTES)
    before = regions(columns)[-1]
    editor(columns).find_again()
    assert [region for region in regions(columns) if region.name == name] == [before]
    with pytest.raises(InputError, match="too small"):
        editor(columns).draw_region(box(2000, 10, 2400, 300), Region.BODY)
    with pytest.raises(InputError, match="neither crosses"):
        editor(columns).cut((20, 500), (20, 600))
    with pytest.raises(InputError, match="cross itself"):
        editor(columns).draw_region(((100, 80), (900, 400), (900, 80), (100, 400)), Region.BODY)


def test_a_stroke_shortens_a_line_that_only_reaches_into_the_gutter_and_still_orders_the_columns(columns):
    edit = editor(columns)
    edit.cut(*GUTTER)
    edit.order_by_rows([record.line.id for record in lines_of(columns)])
    left = lines_of(columns)[1]
    band = band_of(left)
    edit.reshape(left.line.id, Band(np.linspace(band.spine[0], (575, band.spine[-1][1]), 5), band.thickness))
    edit.cut((485, 60), (485, 420))
    assert texts(columns) == [*RIGHT, *LEFT]
    assert bounds(lines_of(columns)[4].line.polygon)[2] < 490


def test_the_commands_for_one_line_take_their_released_arguments_and_return_an_id(columns):
    first, second, *_ = (record.line.id for record in lines_of(columns))
    edit = editor(columns, reader=lambda: pytest.fail("No line is new, so no model is needed."))
    assert edit.reorder(line_id=first, position=1) == first
    assert edit.set_region(line_id=second, region=Region.MARGIN) == second
    assert [record.line.id for record in lines_of(columns)][::3] == [first, second]
    drawn = editor(columns).draw((400, 575), (180, 575))
    assert edit.delete(line_id=drawn) == second


def test_keys_act_on_all_that_is_selected_and_on_nothing_else(qtbot, window, screen, columns):
    editor(columns).reorder(lines_of(columns)[0].line.id, 1)
    empty = editor(columns).draw_region(box(600, 500, 900, 650), Region.MARGIN)
    screen.project_state.refresh()
    before = lines_of(columns)
    press("Ctrl+T")
    screen.lines.selection.select_region(empty)
    press("V", "C", "F")
    assert lines_of(columns) == before
    press("Escape", "Shift+Down", "F")
    settle(qtbot, window)
    assert [old.line != new.line for old, new in zip(before, lines_of(columns), strict=True)].count(True) == 2


def test_a_region_drawn_after_a_colleague_s_change_keeps_its_lines_in_a_merge(columns, tmp_path):
    editor(columns).cut(*GUTTER)
    columns.save_copy(tmp_path / "Theirs.athar")
    with Project(tmp_path / "Theirs.athar") as theirs:
        editor(columns).order_by_rows([record.line.id for record in lines_of(columns)])
        # Changes are timed to the second.
        time.sleep(1)
        name = editor(theirs).draw_region(box(40, 240, 490, 420), Region.FOOTNOTES)
        merge(columns, theirs.path, report := Report())
    assert (regions(columns)[-1].name, regions(columns)[-1].kind) == (name, Region.FOOTNOTES)
    assert [record.text for record in regions(columns)[-1].lines] == LEFT[2:]
    assert texts(columns)[:4] == VERSES[:4]
    assert any("changed the regions" in warning for warning in report.warnings)


def test_a_merge_keeps_one_copy_s_type_and_the_other_s_shape_of_a_region(columns, tmp_path):
    name = editor(columns).draw_region(box(150, 530, 440, 630), Region.MARGIN)
    columns.save_copy(tmp_path / "Theirs.athar")
    larger = box(60, 312, 980, 630)
    with Project(tmp_path / "Theirs.athar") as theirs:
        editor(columns).retype_region(name, Region.FOOTNOTES)
        editor(theirs).reshape_region(name, larger)
        merge(columns, theirs.path)
    region = regions(columns)[-1]
    assert (region.kind, region.stored.polygon, len(region.lines)) == (Region.FOOTNOTES, larger, 2)


def test_lines_found_on_first_reading_join_the_regions_of_a_file_that_has_no_lines(empty, read_across, tmp_path):
    shutil.copy(read_across.parent / "p.png", tmp_path)
    outlines = (RegionOutline("notes", Region.FOOTNOTES, box(40, 70, 960, 410), "footnote"),)
    (tmp_path / "p.xml").write_bytes(page_xml.write(PageRecord(Page("p", 1000, 700, None), (), outlines), "p.png", ""))
    import_pages(empty, [tmp_path / "p.xml"], Report())
    recognise(empty, Report())
    with page_inputs([tmp_path / "p.xml"], Report()) as (item,):
        loose = read_input(item, PageReader(project_model(empty)))
    for record in (empty.record("p"), loose.record):
        notes = next(region for region in page_regions(record) if region.stored)
        assert (notes.kind, len(notes.lines) >= 4) == (Region.FOOTNOTES, True)


def test_no_run_of_changes_loses_a_word_and_undo_and_redo_retrace_it(columns):
    Review(columns, "editor").save_draft(lines_of(columns)[0], f"{RIGHT[0]} {LEFT[0]} زائد")
    edit = editor(columns, reader=PageReader(project_model(columns), alternatives=False))

    def state():
        record = columns.record(columns.pages()[0])
        return [(item.line, item.text, item.draft, item.status) for item in record.lines], record.outlines

    def words():
        return sorted(" ".join(record.working_text for record in lines_of(columns)).split())

    start, all_words = state(), words()
    steps = {
        "cut": lambda ids: edit.cut(*GUTTER),
        "rows": edit.order_by_rows,
        "columns": edit.order_by_columns,
        "margin": lambda ids: edit.retype_lines(ids, Region.MARGIN),
        "body": lambda ids: edit.retype_lines(ids, Region.BODY),
        "later": lambda ids: edit.step(ids, later=True),
        "merge": lambda ids: edit.merge(ids[0], ids[-1]),
        "delete": edit.delete_lines,
    }

    @settings(max_examples=6)
    @given(st.lists(st.tuples(st.sampled_from(list(steps)), st.sets(st.integers(0, 7), min_size=1)), max_size=4))
    def run(chosen):
        states = [start]
        for name, indices in [("cut", {0}), *chosen]:
            lines = lines_of(columns)
            with contextlib.suppress(InputError, ProjectError):
                steps[name]([lines[index % len(lines)].line.id for index in sorted(indices)])
            assert words() == all_words
            if state() != states[-1]:
                states.append(state())
        for replay, expected in ((edit.undo, states[-2::-1]), (edit.redo, states[1:]), (edit.undo, states[-2::-1])):
            for wanted in expected:
                assert replay()
                assert state() == wanted

    run()
