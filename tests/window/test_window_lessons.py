"""Lessons start by themselves and stay out of the way, and nothing changes beneath the scholar afterwards."""

import os
import sqlite3
import threading
import time
from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest
from driving import command, on_dialog, press, settle, shown_text, type_at_start
from PySide6.QtWidgets import QApplication, QDialog
from samples import lines_of, proposals

from athar.domain.lesson_results import Lesson, Trial
from athar.errors import InputError
from athar.gui.jobs.background_threads import Lane
from athar.gui.lessons import lesson_scheduler
from athar.workflows import recognition, teaching
from athar.workflows.local_files import preferences
from athar.workflows.models import project_models
from athar.workflows.report import Report
from athar.workflows.review import Review
from athar.workflows.teaching import taught_models, when_due
from recognizer.messages import Message
from recognizer.model import TeachingRecord
from recognizer.scoring.bootstrap_and_confusions import RateChange

GENERAL = "athar-arabic"
TAUGHT = "athar-arabic-taught-1"
BETTER = Trial(Message("Unreviewed lines"), 30, RateChange(9.5, 4.2, -6.1, -4.4, 1.0), has_truth=False)
GAIN = Lesson(unreviewed=BETTER, guessed_lines=28, steps=100)
NO_GAIN = replace(GAIN, unreviewed=replace(BETTER, letters=RateChange(9.5, 9.6, -1, 1, 0.4)))


class FakeTeacher:
    """This stands in for `teaching.teach`. Its lesson lasts until `may_end` is set, and its model drops letters."""

    def __init__(self):
        self.result = GAIN
        self.plans = []
        self.is_paused = False
        self.on_battery = False
        self.may_end = threading.Event()

    def __call__(self, project, report, plan, *, paused):
        self.plans.append(plan)
        while True:
            report.progress(40, 100, Message.verbatim(""))
            self.is_paused = paused()
            if self.may_end.is_set() and not self.is_paused:
                break
            time.sleep(0.01)
        if isinstance(self.result, Exception):
            raise self.result
        counts = when_due.counts_of(project)
        if self.result is GAIN:
            taught_models.adopt(project, self._changed(project_models.project_model(project)), counts)
        else:
            with project.database.writing() as connection:
                when_due.put_off_next_lesson(connection, counts)
        return self.result

    def _changed(self, model):
        bias = model.weights["output.bias"]
        is_blank = np.arange(len(bias)) % model.codec.size == 0
        lessons = model.teaching.lessons + 1
        weights = {**model.weights, "output.bias": (bias + 6 * is_blank).astype(bias.dtype)}
        changed = replace(model, name=f"{GENERAL}-taught-{lessons}", weights=weights)
        return changed.with_teaching(TeachingRecord(GENERAL, lessons))


@pytest.fixture
def teacher(monkeypatch):
    fake = FakeTeacher()
    monkeypatch.setattr(teaching, "teach", fake)
    monkeypatch.setattr(teaching, "on_battery", lambda: fake.on_battery)
    monkeypatch.setattr(teaching, "has_torch", lambda: True)
    monkeypatch.setattr(lesson_scheduler, "_DELAY_MILLISECONDS", 10)
    monkeypatch.setattr(lesson_scheduler, "_BATTERY_POLL_SECONDS", 0.03)
    preferences.remember(lesson_scheduler.AUTOMATIC_LESSONS, "on")
    return fake


@pytest.fixture
def opened(window, qtbot, project, teacher):
    """The project is open, and its first lesson is going on."""
    window.open_project(project.path)
    qtbot.waitUntil(lambda: "40%" in status(window), timeout=20_000)
    return window.opened


class Gate:
    """This makes the first call of one of the functions in `recognition` wait until `opened` is set."""

    def __init__(self, monkeypatch, name):
        self.reached = threading.Event()
        self.opened = threading.Event()
        original = getattr(recognition, name)

        def held(*arguments):
            self.reached.set()
            assert self.opened.wait(20)
            return original(*arguments)

        monkeypatch.setattr(recognition, name, held)


def status(window):
    return shown_text(window.status)


def rest(qtbot, window):
    """Wait until the window has started and ended all that it is going to do by itself."""
    for _ in range(3):
        qtbot.wait(60)
        settle(qtbot, window)


def finish_lesson(qtbot, window, teacher):
    teacher.may_end.set()
    rest(qtbot, window)


def not_read_again(project):
    return [index for index, record in enumerate(lines_of(project)) if record.reading.model != TAUGHT]


def test_a_lesson_starts_by_itself_says_what_it_gained_and_moves_nothing(window, qtbot, project, teacher):
    teacher.on_battery = True
    window.open_project(project.path)
    rest(qtbot, window)
    assert not teacher.plans
    editor = window.opened.manuscript.review.editor

    def layout():
        return editor.mapToGlobal(editor.pos()), editor.size(), window.centralWidget().size(), window.size()

    before = layout()
    teacher.on_battery = False
    qtbot.waitUntil(lambda: "Learning this hand: 40%" in status(window), timeout=20_000)
    assert (layout(), window.status.jobs.isVisible()) == (before, False)
    finish_lesson(qtbot, window, teacher)
    assert teacher.plans == [teaching.Plan(in_background=True)]
    assert "9.5% before, 4.2% after" in status(window)
    assert (layout(), window.notice.messages, QApplication.focusWidget()) == (before, [], editor)
    window.status.lesson.button.click()
    details = shown_text(window.findChild(QDialog))
    assert "Letters in doubt" in details and "not an error rate" in details and "Letters wrong" not in details
    assert not window.status.lesson.isVisible()


def test_it_waits_for_the_pages_to_be_read_and_comes_again_with_approvals(window, qtbot, empty, demo_pages, teacher):
    teacher.result = NO_GAIN
    window.open_project(empty.path)
    window.opened.project_state.jobs.add_pages([demo_pages])
    qtbot.waitUntil(lambda: bool(teacher.plans), timeout=60_000)
    assert not window.background.jobs(Lane.JOBS) and all(empty.record(page).lines for page in empty.pages())
    finish_lesson(qtbot, window, teacher)
    assert "changed nothing" in status(window) and not window.notice.messages
    press(*["Return"] * 19)
    rest(qtbot, window)
    assert len(teacher.plans) == 1 and not window.status.lesson.isVisible()
    press("Return")
    rest(qtbot, window)
    assert len(teacher.plans) == 2


def test_the_scholar_and_the_battery_pause_it(window, qtbot, opened, teacher):
    button = window.status.lesson.button
    place = button.mapToGlobal(button.rect().center())
    button.click()
    qtbot.waitUntil(lambda: teacher.is_paused)
    assert (button.text(), opened.teaching.pause.isChecked()) == ("Resume", True)
    assert button.mapToGlobal(button.rect().center()) == place
    button.click()
    qtbot.waitUntil(lambda: not teacher.is_paused)
    teacher.on_battery = True
    qtbot.waitUntil(lambda: teacher.is_paused and "on battery" in status(window))
    teacher.on_battery = False
    qtbot.waitUntil(lambda: not teacher.is_paused)


def test_a_lesson_by_hand_replaces_the_automatic_one_and_runs_on_battery(window, qtbot, opened, teacher):
    teacher.on_battery = True
    teacher.result = NO_GAIN
    with on_dialog(QDialog.accept):
        opened.teaching.teach.trigger()
    qtbot.waitUntil(lambda: len(teacher.plans) == 2)
    with on_dialog(QDialog.reject) as texts:
        assert not window.close()
    assert "Teaching" in texts[0]
    finish_lesson(qtbot, window, teacher)
    assert opened.project_state.jobs.last_lesson is NO_GAIN


def test_turning_it_off_stops_it_and_is_remembered(window, qtbot, opened, project, teacher):
    command(window, "Learn the hand automatically").trigger()
    rest(qtbot, window)
    assert not window.status.lesson.isVisible() and not window.status.currentMessage()
    window.open_project(project.path)
    rest(qtbot, window)
    switch = command(window, "Learn the hand automatically")
    assert (len(teacher.plans), switch.isChecked()) == (1, False)
    switch.trigger()
    qtbot.waitUntil(lambda: len(teacher.plans) == 2)


@pytest.mark.parametrize("ending", [InputError(Message.verbatim("No memory.")), ZeroDivisionError(), None])
def test_a_lesson_that_fails_or_is_stopped_is_quiet_and_waits_for_the_next_opening(
    window, qtbot, opened, project, teacher, ending
):
    if ending:
        teacher.result = ending
        finish_lesson(qtbot, window, teacher)
        assert "could not be given" in status(window)
    else:
        opened.teaching.stop.trigger()
    press("Return")
    rest(qtbot, window)
    assert (len(teacher.plans), window.notice.messages) == (1, [])
    window.open_project(project.path)
    qtbot.waitUntil(lambda: len(teacher.plans) == 2)


def test_closing_stops_it_without_a_question(window, qtbot, opened, project, teacher):
    with on_dialog(QDialog.reject) as texts:
        assert window.close()
    window.finish()
    qtbot.wait(100)
    assert (texts, len(teacher.plans), teaching.can_go_back(project)) == ([], 1, False)


def test_choosing_another_model_starts_the_lesson_afresh(window, qtbot, opened, project, teacher):
    project_models.use_model(project, GENERAL)
    opened.project_state.jobs.models_changed.emit()
    qtbot.waitUntil(lambda: len(teacher.plans) == 2)


def test_there_is_none_for_a_read_only_project_or_a_model_that_cannot_learn(window, qtbot, project, teacher):
    teacher.may_end.set()
    project.close()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(teaching, "can_be_taught", lambda _: False)
        window.open_project(project.path)
        rest(qtbot, window)
    access = os.access
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(os, "access", lambda path, mode: project.path.name not in str(path) and access(path, mode))
        window.open_project(project.path)
        rest(qtbot, window)
        assert window.opened.project_state.project.read_only
    assert not teacher.plans and not window.status.lesson.isVisible()


def test_without_torch_it_says_once_how_to_get_it(window, qtbot, project, teacher, monkeypatch):
    monkeypatch.setattr(teaching, "has_torch", lambda: False)
    window.open_project(project.path)
    qtbot.waitUntil(lambda: "torch" in status(window), timeout=20_000)
    window.status.lesson.button.click()
    assert teaching.TORCH_ADVICE in shown_text(window.findChild(QDialog))
    window.open_project(project.path)
    rest(qtbot, window)
    assert "torch" not in status(window) and not teacher.plans


def test_the_line_under_review_and_drafts_stay_and_the_pages_ahead_come_first(window, qtbot, opened, project, teacher):
    state = opened.project_state
    editor = opened.manuscript.review.editor
    type_at_start("زيادة ")
    press("Down", "Return", "PgDown")
    first_page_length = len(project.record(project.pages()[0]).lines)
    seen = state.line
    old_next = proposals(project, 1)[1]
    order = []
    state.jobs.lessons.page_read_again.connect(lambda page: order.append(page.name))
    finish_lesson(qtbot, window, teacher)
    names = [page.name for page in project.pages()]
    assert order == [*names[1:], names[0]]
    assert not_read_again(project) == [0, 1, first_page_length]
    state.refresh()
    assert (state.line, editor.text) == (seen, seen.text)
    press("Down")
    assert editor.text == proposals(project, 1)[1] != old_next
    rest(qtbot, window)
    assert not_read_again(project) == [0, 1]
    seen = state.line
    opened.teaching.go_back.trigger()
    rest(qtbot, window)
    models = [record.reading.model for record in lines_of(project)]
    assert (state.line, models.count(TAUGHT), len(teacher.plans)) == (seen, 1, 1)


def test_lines_that_are_reached_or_edited_while_their_page_is_being_read_stay(
    window, qtbot, opened, project, teacher, monkeypatch
):
    gate = Gate(monkeypatch, "_read_lines_of")
    teacher.may_end.set()
    qtbot.waitUntil(gate.reached.is_set, timeout=20_000)
    press("Down")
    type_at_start("زيادة ")
    press("Down", "Return")
    seen = opened.project_state.line
    gate.opened.set()
    rest(qtbot, window)
    assert (opened.project_state.line, not_read_again(project)) == (seen, [1, 2, 3])


def test_a_line_that_is_reached_while_its_page_is_being_stored_has_the_stored_reading(
    window, qtbot, opened, project, teacher, monkeypatch
):
    gate = Gate(monkeypatch, "store_readings")
    teacher.may_end.set()
    qtbot.waitUntil(gate.reached.is_set, timeout=20_000)
    threading.Timer(0.3, gate.opened.set).start()
    press("Down")
    seen = opened.project_state.line
    rest(qtbot, window)
    opened.project_state.refresh()
    assert (opened.project_state.line, seen.reading) == (seen, lines_of(project)[1].reading)


def test_a_line_whose_text_waits_to_be_saved_stays(window, qtbot, opened, project, teacher, monkeypatch):
    gate = Gate(monkeypatch, "_read_lines_of")
    teacher.may_end.set()
    qtbot.waitUntil(gate.reached.is_set, timeout=20_000)
    with closing(sqlite3.connect(project.database.path, isolation_level=None)) as connection:
        connection.execute("BEGIN IMMEDIATE")
        press("Down")
        type_at_start("زيادة ")
        press("Down")
    stored = threading.Event()
    store = recognition._store_read
    monkeypatch.setattr(
        recognition, "_store_read", lambda *given, **options: (store(*given, **options), stored.set())[0]
    )
    gate.opened.set()
    # No event is handled meanwhile, so the page is stored while the typing still waits.
    assert stored.wait(20) and opened.project_state.changes.waiting
    rest(qtbot, window)
    assert not_read_again(project) == [1, 2]
    assert lines_of(project)[1].draft.startswith("زيادة")


def test_the_text_of_a_whole_page_stays_while_it_is_shown(window, qtbot, opened, project, teacher):
    press("Ctrl+P")
    page_text = opened.manuscript.review.page_text
    before = page_text.toPlainText()
    finish_lesson(qtbot, window, teacher)
    press("Down", "Down")
    rest(qtbot, window)
    assert page_text.toPlainText() == before
    assert not_read_again(project) == list(range(len(opened.project_state.lines)))
    press("Ctrl+P")
    rest(qtbot, window)
    assert not_read_again(project) == [2]
    press("Ctrl+P")
    assert page_text.toPlainText().split("\n") == proposals(project) != before.split("\n")


def test_the_next_opening_goes_on_reading(window, qtbot, opened, project, teacher, monkeypatch):
    gate = Gate(monkeypatch, "_read_lines_of")
    teacher.may_end.set()
    qtbot.waitUntil(gate.reached.is_set, timeout=20_000)
    assert window.close()
    gate.opened.set()
    window.finish()
    assert not_read_again(project) == list(range(len(lines_of(project))))
    window.show()
    window.open_project(project.path)
    rest(qtbot, window)
    assert (not_read_again(project), len(teacher.plans)) == ([0], 1)


def test_an_import_after_a_lesson_leaves_the_line_under_review(window, qtbot, opened, project, teacher, demo_pages):
    finish_lesson(qtbot, window, teacher)
    opened.project_state.jobs.add_pages([demo_pages])
    rest(qtbot, window)
    assert not_read_again(project) == [0]
    press("F5")
    rest(qtbot, window)
    assert opened.project_state.line.reading.model == TAUGHT


def test_reading_the_undecided_lines_again_leaves_out_drafts(project, teacher):
    Review(project).save_draft(lines_of(project)[3], "مسودة")
    Review(project).save_draft(lines_of(project)[4], lines_of(project)[4].reading.visual)
    teacher.may_end.set()
    teacher(project, Report(), teaching.Plan(), paused=lambda: False)
    recognition.recognise(project, decided=False)
    assert not_read_again(project) == [3, 4]
