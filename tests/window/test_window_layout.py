"""From bare photographs to edited lines, in the window."""

import pytest
from driving import answer, press, settle, type_at_start
from PIL import Image
from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest
from samples import lines_of, proposals

from athar.domain import Region, Status
from athar.workflows.demo import demo_text
from athar.workflows.importing import import_pages
from athar.workflows.layout import band_of
from athar.workflows.report import Report

LEFT = Qt.MouseButton.LeftButton


@pytest.fixture
def opened(window, project):
    assert window.open_project(project.path)
    return window.opened


def spot(opened, record, share):
    band = band_of(record)
    return opened.manuscript.page.view.mapFromScene(QPointF(*band.at([band.length * share])[0]))


def click(opened, *places):
    for place in places:
        QTest.mouseClick(opened.manuscript.page.view.viewport(), LEFT, pos=place)


def test_a_pdf_is_imported_found_and_read(qtbot, window, empty, demo_pages, tmp_path):
    first, second = (Image.open(demo_pages / f"{name}.jpg") for name in ("1r", "1v"))
    first.save(tmp_path / "book.pdf", save_all=True, append_images=[second])
    window.open_project(empty.path)
    window.opened.project_state.jobs.add_pages([tmp_path / "book.pdf"])
    settle(qtbot, window)
    assert not window.notice.messages
    assert len(lines_of(empty)) == sum(map(len, demo_text()[:2]))
    assert window.opened.manuscript.review.editor.text == proposals(empty)[0]


def test_opening_a_project_finishes_its_reading(qtbot, window, empty, demo_pages):
    import_pages(empty, [demo_pages / "1r.jpg"], Report())
    window.open_project(empty.path)
    settle(qtbot, window)
    assert window.opened.project_state.line.reading


def test_typing_survives_editing_with_the_mouse_and_the_keys(qtbot, window, opened, project):
    project_state, count = opened.project_state, len(opened.project_state.lines)
    press("Down")
    type_at_start("قال ")
    typed = opened.manuscript.review.editor.text
    press("Ctrl+T", "S")
    click(opened, spot(opened, project_state.line, 0.5))
    assert f"{project_state.lines[1].draft} {project_state.lines[2].draft}" == typed
    press("M")
    click(opened, spot(opened, project_state.lines[2], 0.5))
    assert (project_state.line.draft, len(project_state.lines)) == (typed, count)
    press("Return", "Delete")
    assert project_state.line.status is Status.UNREVIEWED
    assert "holds your work" in window.notice.messages[0]
    press("Down")
    ends = [spot(opened, project_state.line, share) for share in (1, 0)]
    press("Delete", "D")
    click(opened, *ends)
    assert (project_state.line_index, len(project_state.lines), bool(project_state.line.reading.visual)) == (
        2,
        count,
        True,
    )
    press("Escape", "2")
    assert project_state.lines[-1].line.region is Region.MARGIN
    press("Ctrl+Z", "Ctrl+Up")
    assert project_state.lines[2].draft == typed
    press("Escape", "Down", "Return")
    assert lines_of(project)[2].decision.text == typed


def test_dragging_an_end_shortens_the_line(opened):
    press("Ctrl+T", "Down")
    viewport, before = opened.manuscript.page.view.viewport(), band_of(opened.project_state.line).length
    start, end = (spot(opened, opened.project_state.line, share) for share in (0, 0.5))
    QTest.mousePress(viewport, LEFT, pos=start)
    QTest.mouseMove(viewport, end)
    QTest.mouseRelease(viewport, LEFT, pos=end)
    assert band_of(opened.project_state.line).length == pytest.approx(before / 2, rel=0.05)


def test_pages_are_numbered_moved_turned_and_set_aside(qtbot, window, opened, project):
    with answer("7v"):
        press("Ctrl+G")
    press("Ctrl+Shift+PgDown", "Ctrl+R")
    settle(qtbot, window)
    press("Ctrl+Shift+D")
    states = [(page.folio, page.turns, page.aside) for page in project.pages()]
    assert states == [("8r", 0, False), ("7v", 1, True), ("8v", 0, False)]
    assert opened.project_state.page.folio == "7v"
