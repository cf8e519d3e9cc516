import pytest
from driving import command, press, settle
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication
from rubrics import colour_page
from samples import lines_of

from athar.domain.markup import Kind
from athar.gui.markup.mark_chips import Chip, MarkChips
from athar.gui.markup.mark_looks import FAMILY_OF, Family, mark_format, mark_icon
from athar.workflows.marking import Selected, pieces
from athar.workflows.review import Review


@pytest.fixture
def open_rubricated(qtbot, window, project):
    def open_at_second_line():
        colour_page(project, {1: [0, 1, 4], 2: [2]})
        window.open_project(project.path)
        window.opened.project_state.open_line(1)
        settle(qtbot, window)
        return window.opened.manuscript.review.markup

    return open_at_second_line


def shown(markup):
    return [chip.is_proposed for chip in markup.chips]


def red_marks(project):
    return [sum(mark.kind is Kind.RED for mark in line.marks(line.working_text)) for line in lines_of(project)[:3]]


def test_proposed_red_ink_is_dismissed_by_click_or_key_and_comes_back_with_undo(
    qtbot, window, project, open_rubricated
):
    markup = open_rubricated()
    assert shown(markup) == [True, True] and not lines_of(project)[1].log
    first, second = (chip.mark for chip in markup.chips)
    qtbot.mouseClick(markup, Qt.MouseButton.LeftButton, pos=markup.places()[0].center())
    assert [chip.mark.words for chip in markup.chips] == [second.words]
    window.opened.manuscript.review.editor.select((second.start, second.start))
    press("Ctrl+M", "Delete")
    line = lines_of(project)[1]
    assert shown(markup) == [] and markup.proposed_marks(line, line.working_text) == []
    press("Ctrl+Z", "Ctrl+Z")
    assert [chip.mark.words for chip in markup.chips] == [first.words, second.words]
    press("Ctrl+M", "X")
    assert shown(markup) == [] and red_marks(project) == [0, 0, 0]


def test_lines_reviewed_earlier_get_their_red_ink_only_when_asked(window, project, open_rubricated):
    for line in lines_of(project)[1:3]:
        Review(project, "other").decide(line, line.text)
    markup = open_rubricated()
    assert shown(markup) == []
    command(window, "Mark red ink and verse in this page").trigger()
    assert red_marks(project) == [0, 2, 1] and shown(markup) == [False, False]
    press("Ctrl+Z")
    assert red_marks(project) == [0, 0, 0]
    press("Ctrl+M", "Space")
    assert red_marks(project) == [0, 2, 0]


@pytest.mark.parametrize("direction", [Qt.LayoutDirection.LeftToRight, Qt.LayoutDirection.RightToLeft])
def test_chips_that_do_not_fit_are_reached_from_their_count(qtbot, project, direction):
    row = MarkChips()
    qtbot.addWidget(row)
    row.setLayoutDirection(direction)
    row.resize(300, 100)
    row.show()
    empty_height = row.height()
    place = [Selected(lines_of(project)[0], 0, 3)]
    chips = [Chip(mark) for number in range(9) for _, mark in pieces(Kind.NOTE, place, f"<b>&{number}")]
    row.show_chips(chips)
    assert row.height() == empty_height and 0 < len(row.places()) < len(chips)
    assert all(row.rect().contains(each) for each in (*row.places(), row.counter_place()))
    qtbot.mouseClick(row, Qt.MouseButton.LeftButton, pos=row.counter_place().center())
    menu = QApplication.activePopupWidget()
    with qtbot.waitSignal(row.chosen) as chosen:
        menu.actions()[-1].trigger()
    assert chosen.args == [chips[-1]] and "<b>&&8" in menu.actions()[-1].text()
    menu.close()


def test_families_differ_in_more_than_colour(qapp):
    assert set(FAMILY_OF) == set(Kind)
    kinds = {family: kind for kind, family in FAMILY_OF.items()}.values()
    formats = map(mark_format, kinds)
    lines = {(each.underlineStyle(), each.fontOverline(), each.background().style()) for each in formats}
    outlines = {bytes(mark_icon(kind).pixmap(16).toImage().createAlphaMask().constBits()) for kind in kinds}
    assert len(lines) == len(outlines) == len(Family)
