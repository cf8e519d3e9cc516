"""Pages whose layout is doubtful are flagged, and good pages are not."""

import os
from dataclasses import replace

import cv2
import numpy as np
import pytest
from driving import press
from PIL import Image
from PySide6.QtCore import Qt

from athar.domain import Line, LineRecord, Region
from athar.evidence.layout_doubts.judge_page import judge_page
from athar.workflows.doubtful_layouts import Reason, check_layout, confirm_layout, doubtful_pages
from athar.workflows.importing import import_pages
from athar.workflows.layout import LayoutEditor
from athar.workflows.project import Project
from athar.workflows.report import Report
from athar.workflows.review import Review
from recognizer.geometry import bounds, box, same_ink


def reasons(grey, lines):
    return [doubt.reason for doubt in judge_page(grey, lines)]


def column(left, right, rows=range(8), region=Region.BODY):
    return [LineRecord(Line("l", box(left, 50 * row, right, 50 * row + 40), region=region)) for row in rows]


def across(right, left):
    return [line for pair in zip(right, left, strict=True) for line in pair]


RIGHT = column(550, 950)
LEFT = column(50, 450)
SLANTED = LineRecord(Line("l", ((100, 500), (300, 700), (280, 720), (80, 520))))


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (RIGHT + LEFT, []),
        (across(RIGHT, LEFT), []),
        (column(50, 950, [-1]) + across(RIGHT, LEFT) + column(50, 950, [8]), []),
        (column(250, 750) + column(50, 950, [8]), []),
        (RIGHT + column(300, 500, region=Region.MARGIN), []),
        (LEFT + RIGHT, [Reason.ODD_ORDER]),
        (across(LEFT, RIGHT), [Reason.ODD_ORDER]),
        (RIGHT[4:] + RIGHT[:4], [Reason.ODD_ORDER]),
        (RIGHT + column(600, 900, [7]), [Reason.OVERLAP]),
        ([*RIGHT, SLANTED], [Reason.ODD_ANGLE]),
        (RIGHT + column(300, 950, [8]), [Reason.OVERLONG]),
        (RIGHT + column(550, 950, [8], Region.MARGIN), [Reason.OUTSIDE_BODY]),
        (column(550, 950, region=Region.MARGIN), [Reason.OUTSIDE_BODY]),
    ],
)
def test_columns_and_verse_pass_and_odd_lines_do_not(lines, expected):
    assert reasons(None, lines) == expected


@pytest.fixture
def page(project):
    record = project.record("1r")
    return project.image(record.page), list(record.lines)


@pytest.mark.parametrize("is_negative", [False, True])
def test_a_missed_line_is_outlined(page, is_negative):
    grey, lines = page
    grey = 255 - grey if is_negative else grey
    assert reasons(grey, lines) == []
    missed = lines.pop(4)
    (doubt,) = judge_page(grey, lines)
    assert doubt.reason is Reason.UNREAD_INK
    assert all(same_ink(outline, missed.line.polygon) for outline in doubt.outlines)
    assert reasons(grey, [*lines, LineRecord(replace(missed.line, polygon=()))]) == []


def test_only_writing_counts_as_unread(page):
    grey, lines = page
    left, top, right, bottom = bounds(lines[4].line.polygon)
    writing = grey[top:bottom, left:right]
    paper = int(np.median(grey))
    height, width = grey.shape
    longer = np.pad(grey, ((0, 500), (0, 0)), constant_values=paper)
    place = np.s_[height : height + bottom - top, left:right]
    longer[place] = writing[:, ::-1] * 0.25 + paper * 0.75
    cv2.rectangle(longer, (20, 20), (width - 25, height + 420), 30, 3)
    cv2.circle(longer, (150, height + 250), 40, 40, cv2.FILLED)
    cv2.circle(longer, (450, height + 250), 110, 30, 4)
    longer[height + 220 : height + 220 + bottom - top, 370:530] = writing[:, 100:260]
    cv2.putText(longer, "27", (width - 130, height + 250), 0, 1.2, 30, 2)
    cv2.putText(longer, "Source: the National Library, MS 1234", (60, height + 485), 0, 0.9, 30, 2)
    assert reasons(longer, lines) == []
    longer[place] = writing
    assert reasons(longer, lines) == [Reason.UNREAD_INK]


def test_a_page_with_no_lines_is_flagged_only_if_it_has_writing(page):
    grey, _ = page
    assert reasons(grey, []) == [Reason.NO_LINES]
    assert reasons(np.full_like(grey, 230), []) == []
    cover = np.full((900, 600), 70, np.uint8)
    for x, y, angle in np.random.default_rng(0).integers((100, 100, 0), (300, 800, 360), (60, 3)).tolist():
        cv2.ellipse(cover, (x, y), (25, 14), angle, 0, 250, 200, 3)
    assert reasons(np.maximum(cover, cover[:, ::-1]), []) == []


def test_a_page_that_is_not_read_yet_is_not_flagged(empty, demo_pages):
    import_pages(empty, [demo_pages], Report())
    assert list(doubtful_pages(empty)) == []


def delete_line(project, name, index=4):
    record = project.record(name)
    LayoutEditor(Review(project), record.page).delete(record.lines[index].line.id)


def flagged(project):
    return [check.page.name for check in doubtful_pages(project)]


def test_a_confirmation_is_kept_until_the_lines_change_or_it_is_taken_back(project):
    delete_line(project, "1v")
    assert flagged(project) == ["1v"]
    confirm_layout(project, project.record("1v"))
    with Project(project.path, read_only=True) as again:
        assert flagged(again) == []
    delete_line(project, "1v")
    assert flagged(project) == ["1v"]
    LayoutEditor(Review(project), project.page("1v")).undo()
    assert flagged(project) == []
    confirm_layout(project, project.record("1v"), is_right=False)
    assert flagged(project) == ["1v"]


def test_a_turned_page_or_a_missing_image_raises_no_doubt(project):
    page = project.page("1r")
    earlier = check_layout(project, page)
    LayoutEditor(Review(project), page).turn(1)
    turned = check_layout(project, page, earlier)
    assert turned.fingerprint != earlier.fingerprint and not turned.doubts
    project.image_path(page).unlink()
    assert not check_layout(project, page).doubts


def test_recognize_warns_of_a_doubtful_page(athar, page, tmp_path):
    grey, lines = page
    Image.fromarray(grey).save(tmp_path / "f.png")
    outlines = [" ".join(f"{x},{y}" for x, y in record.line.polygon) for record in lines[:3]]
    text_lines = "".join(f'<TextLine id="l{n}"><Coords points="{each}"/></TextLine>' for n, each in enumerate(outlines))
    (tmp_path / "f.xml").write_text(
        '<PcGts xmlns="http://schema.primaresearch.org/PAGE/gts/pagecontent/2019-07-15">'
        f'<Page imageFilename="f.png" imageWidth="{grey.shape[1]}" imageHeight="{grey.shape[0]}">'
        f'<TextRegion id="r">{text_lines}</TextRegion></Page></PcGts>'
    )
    athar("import", tmp_path / "P.athar", tmp_path / "f.xml")
    result = athar("recognize", tmp_path / "P.athar")
    assert result.stdout == "Lines read: 3.\n"
    assert "The layout of page f is doubtful. Some writing is in no line." in result.stderr


def test_the_window_flags_a_page_goes_to_it_and_follows_changes(window, qtbot, project):
    delete_line(project, "2r")
    window.open_project(project.path)
    screen = window.opened.manuscript
    overlay = screen.layout_doubts

    def is_flagged_in_list():
        return "in no line" in screen.pages.model().index(2, 0).data(Qt.ItemDataRole.AccessibleTextRole)

    qtbot.waitUntil(is_flagged_in_list, timeout=30_000)
    press("Ctrl+J")
    qtbot.waitUntil(overlay.card.isVisible, timeout=30_000)
    assert screen.project_state.page.name == "2r" and window.opened.show_layout.isChecked()
    assert overlay.reasons.text() == "Some writing is in no line." and overlay.outlines.shapes
    fitted = overlay.outlines.grab().toImage()
    assert overlay.outlines.grab().toImage() == fitted
    screen.page.view.zoom(1.25)
    assert overlay.outlines.grab().toImage() != fitted
    press("Ctrl+Shift+J")
    assert not overlay.card.isVisible() and not is_flagged_in_list() and flagged(project) == []
    press("Ctrl+Shift+J")
    assert overlay.card.isVisible() and is_flagged_in_list()
    press("Ctrl+Z")
    qtbot.waitUntil(lambda: not is_flagged_in_list(), timeout=30_000)
    assert not overlay.outlines.isVisible()


def test_a_read_only_project_shows_a_page_s_doubts_without_the_layout_view(window, qtbot, project, monkeypatch):
    delete_line(project, "1r")
    project.close()
    access = os.access
    monkeypatch.setattr(os, "access", lambda path, mode: project.path.name not in str(path) and access(path, mode))
    window.open_project(project.path)
    screen = window.opened.manuscript
    press("Ctrl+J")
    qtbot.waitUntil(screen.layout_doubts.card.isVisible, timeout=30_000)
    assert screen.layout_doubts.outlines.isVisible() and not screen.lines.switch.isChecked()
