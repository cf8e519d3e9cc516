"""A page is read down with each word under its ink, and is approved at once after it has been shown."""

from itertools import pairwise

from driving import press, settle, shown_text, type_at_start
from hypothesis import given
from hypothesis import strategies as st
from PySide6.QtWidgets import QWidget
from rubrics import colour_page
from samples import lines_of, proposals, read_as
from test_window_unsaved import locked

from athar.domain import Status
from athar.domain.markup import Kind
from athar.domain.word_boxes import word_boxes
from athar.domain.word_correspondence import word_spans
from athar.gui.interlinear.word_spacing import nearest_in_order
from athar.gui.pages.page_image_loader import polygon
from athar.workflows.review import Review


def opened(window, qtbot, project):
    window.resize(1280, 720)
    window.open_project(project.path)
    settle(qtbot, window)
    return window.opened.manuscript.review


def read_down(window):
    press(*["Down"] * (len(window.opened.project_state.lines) - 1))


def first_page(project):
    return project.record(project.pages()[0]).lines


def test_a_page_is_approved_once_it_has_been_shown_and_undone_in_one_step(window, qtbot, project):
    Review(project, "colleague").decide(lines_of(project)[2], "نص الزميل", Status.DOUBTFUL)
    review = opened(window, qtbot, project)
    state = window.opened.project_state
    type_at_start("ثم ")
    press("Ctrl+Shift+A")
    assert "had not been shown" in window.statusBar().currentMessage() and state.line_index > 0
    assert Status.APPROVED not in {record.status for record in lines_of(project)}
    state.open_line(0)
    shown = [review.editor.text]
    for _ in state.lines[1:]:
        press("Down")
        shown.append(review.editor.text)
    before = [(record.status, record.working_text) for record in lines_of(project)]
    press("Ctrl+Shift+A")
    approved = first_page(project)
    assert [record.text for record in approved] == shown != [record.reading.visual for record in approved]
    assert [record.status for record in approved] == [Status.APPROVED] * 2 + [Status.DOUBTFUL] + [Status.APPROVED] * 8
    assert (state.page_index, state.line_index) == (1, 0)
    press("Ctrl+Z")
    assert "the approval of 10 line" in window.statusBar().currentMessage()
    assert [(record.status, record.working_text) for record in lines_of(project)] == before
    assert not any(record.remarks for record in lines_of(project))
    assert "32 of 33 lines left" in window.status.progress.text()
    press("Ctrl+Y")
    assert [(record.status, record.text) for record in first_page(project)] == [
        (record.status, record.text) for record in approved
    ]


def test_lines_that_were_drawn_beside_the_current_one_count_as_shown(window, qtbot, project):
    review = opened(window, qtbot, project)
    state = window.opened.project_state
    qtbot.waitUntil(lambda: state.advice.has_text(state.lines[1]))
    review.lines_after.repaint()
    press("Ctrl+Shift+A")
    assert 1 < state.line_index <= review.lines_after.height() / review.line_before.height() + 1


def test_approving_a_page_takes_its_proposed_red_ink_along(window, qtbot, project):
    colour_page(project, {1: [0, 1, 4], 2: [2]})
    opened(window, qtbot, project)
    read_down(window)
    press("Ctrl+Shift+A")
    kinds = [[mark.kind for mark in record.marks(record.text)] for record in first_page(project)]
    assert kinds[:4] == [[], [Kind.RED, Kind.RED], [Kind.RED], []]
    press("Ctrl+Z")
    assert not any(record.standing for record in first_page(project))


def test_a_page_is_approved_once_while_the_database_is_busy(window, qtbot, project):
    proposed = proposals(project)
    opened(window, qtbot, project)
    read_down(window)
    with locked(project):
        press("Ctrl+Shift+A", "Up")
        assert "approval is not saved yet" in shown_text(window)
        press("Ctrl+Shift+A", "Return")
        assert not any(record.log for record in first_page(project))
    settle(qtbot, window)
    assert [(record.status, record.text) for record in first_page(project)] == [
        (Status.APPROVED, text) for text in proposed
    ]
    assert [sum(entry.settles for entry in record.log) for record in first_page(project)] == [1] * len(proposed)
    assert "22 of 33 lines left" in window.status.progress.text() and not window.notice.messages


def test_each_word_stands_under_its_ink(window, qtbot, project):
    review = opened(window, qtbot, project)
    state = window.opened.project_state
    for _ in state.lines:
        text = review.editor.text
        for (start, end), box in zip(word_spans(text), word_boxes(state.line), strict=True):
            ink = review.ink.to_view().map(polygon(box.outline)).boundingRect()
            middle = (review.ink.cursor_x(start) + review.ink.cursor_x(end)) / 2
            assert ink.left() <= middle <= ink.right(), text[start:end]
        press("Down")


def test_no_widget_moves_between_a_short_line_and_a_very_long_one(window, qtbot, project):
    read_as(project, 1, "تم")
    read_as(project, 2, " ".join(["قال الشيخ رحمه الله"] * 15))
    review = opened(window, qtbot, project)
    parts = [window, review, *review.findChildren(QWidget)]
    parts = [part for part in parts if part in (window, review) or part.parent() is review]

    def places():
        qtbot.wait(1)
        return [(part.mapToGlobal(part.rect().topLeft()), part.size()) for part in parts if part.isVisible()]

    before = places()
    for keys in (["Down"], ["Down"], ["End"], ["Down"]):
        press(*keys)
        assert places() == before
        assert 0 <= review.ink.cursor_x(review.editor.position) <= review.ink.width()


def test_a_long_line_is_approved_only_once_all_of_it_has_been_in_view(window, qtbot, project):
    read_as(project, 0, " ".join(["قال الشيخ رحمه الله"] * 15))
    review = opened(window, qtbot, project)
    press("Home", "Return")
    assert "had not been shown" in window.statusBar().currentMessage()
    while review.ink.first_unseen() is not None:
        press("Return")
    assert 0 <= review.ink.cursor_x(len(review.editor.text)) <= review.ink.width()
    assert lines_of(project)[0].status is Status.UNREVIEWED
    press("Return")
    assert lines_of(project)[0].status is Status.APPROVED


@given(st.lists(st.integers(-50, 50), max_size=8), st.data())
def test_no_numbers_in_order_are_nearer_to_the_wanted_ones(wanted, data):
    def error(numbers):
        return sum((number - goal) ** 2 for number, goal in zip(numbers, wanted, strict=True))

    found = nearest_in_order(wanted)
    assert all(first <= second for first, second in pairwise(found))
    nudges = data.draw(st.lists(st.floats(-1, 1), min_size=len(wanted), max_size=len(wanted)))
    rival = sorted(number + nudge for number, nudge in zip(found, nudges, strict=True))
    assert error(found) <= error(rival) + 1e-6
    assert nearest_in_order(sorted(wanted)) == sorted(wanted)
