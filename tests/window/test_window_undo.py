"""Typing and logged steps are undone and redone in one order, whichever lines they were made on."""

import itertools
import shutil

import pytest
from driving import answer, press, selected, type_text
from hypothesis import given, settings
from hypothesis import strategies as st
from samples import MISREAD, PROPOSED, lines_of, read_as

from athar.domain.word_correspondence import differing_words
from athar.workflows.library.known_texts import add_to_library
from athar.workflows.report import Report

WITH_VARIANT = "وهو رسوم واشكال حرفيه تدل على الكلمات المسموعه الداله علي ما في القلب"


@pytest.fixture
def prepared(project):
    read_as(project, 0, *MISREAD)
    read_as(project, 1, *MISREAD)
    return project


def work_in(window):
    """Return all that has been decided, answered, marked and typed on the first page, as it is on disk."""
    state = window.opened.project_state
    assert state.flush()
    return [
        (
            [(entry.action, entry.text, entry.proposal, entry.mark and entry.mark.content) for entry in line.standing],
            line.draft,
        )
        for line in state.project.record(state.pages[0]).lines
    ]


def said(window):
    return window.statusBar().currentMessage().replace("\u2068", "").replace("\u2069", "")


def test_every_kind_of_step_is_undone_and_redone_in_order_at_its_word(window, prepared, tmp_path):
    read_as(prepared, 2, WITH_VARIANT)
    (tmp_path / "edition.txt").write_text(WITH_VARIANT.replace("القلب", "النفس"), "utf-8")
    add_to_library(prepared, [tmp_path / "edition.txt"], Report())
    window.open_project(prepared.path)
    state = window.opened.project_state
    editor = window.opened.manuscript.review.editor

    def note_variant():
        press("End")
        with answer(""):
            press("F4")

    # Each step comes with its line, and with the selection and the remark after undoing and after redoing it.
    steps = [
        (lambda: type_text("عنه"), 0, "عليه", "“عليه” takes the place of “عنه”", "عنه"),
        (lambda: press("Return"), 0, None, "the approval of line 1", None),
        (lambda: press("Tab", "F2"), 1, "الكتاب", "“الكتاب” takes the place of “الكتاد”", "الكتاد"),
        (lambda: press("Tab", "Ctrl+1"), 1, "عليه", "“عليه” takes the place of “عنه”", "عنه"),
        (lambda: press("Home", "Alt+Left", "Ctrl+M", "R"), 1, "صلى", "the mark", "صلى"),
        (lambda: (press("Down", "Home", "Alt+Left"), type_text("وهي")), 2, "وهو", "“وهو” takes the place of", "وهي"),
        (note_variant, 2, "القلب", "noting the variant “النفس”", "القلب"),
        (lambda: press("Ctrl+Return"), 2, None, "marking line 3 as doubtful", None),
    ]
    states = [work_in(window)]
    for step, *_ in steps:
        step()
        states.append(work_in(window))
    press("PgDown")
    for number, (_, line, word, remark, _) in reversed(list(enumerate(steps))):
        press("Ctrl+Z")
        assert said(window).startswith(f"Undone: {remark}")
        assert (state.page_index, state.line_index, work_in(window)) == (0, line, states[number])
        assert word in (None, selected(editor))
    press("Ctrl+Z")
    assert (said(window), editor.text) == ("There is nothing to undo.", PROPOSED)
    for number, (_, line, _, _, word) in enumerate(steps):
        press("Ctrl+Y")
        assert said(window).startswith("Redone: ")
        assert (state.line_index, work_in(window)) == (line, states[number + 1])
        assert word in (None, selected(editor))
    press("Ctrl+Y")
    assert (said(window), window.notice.messages) == ("There is nothing to redo.", [])


def test_a_change_that_cannot_be_undone_does_not_make_undo_skip_typing(window, prepared):
    window.open_project(prepared.path)
    press("Return")
    approved = work_in(window)
    type_text("عنه")
    with answer("7v"):
        press("Ctrl+G")
    press("Ctrl+Z")
    assert work_in(window) == approved


def test_new_typing_ends_what_could_be_redone(window, prepared):
    window.open_project(prepared.path)
    press("Return", "Ctrl+Z", "End")
    type_text(" ثم")
    press("Ctrl+Y")
    assert (said(window), lines_of(prepared)[0].decision) == ("There is nothing to redo.", None)


KEYS = ["Tab", "Alt+Left", "End", "Up", "Down", "Backspace", "F2", "Shift+F2", "Ctrl+1", "Return", "Ctrl+Return"]
EDITS = st.one_of(
    st.sampled_from(KEYS).map(lambda key: [key]),
    st.sampled_from([["Alt+Left", "Ctrl+M", "R"], ["Ctrl+M", "Delete"], ["Ctrl+Shift+Return"], ["Ctrl+Z"], ["Ctrl+Y"]]),
    st.sampled_from(["ب", "عن ", "علبه", " "]),
)


def press_until(window, key, remark):
    for _ in range(60):
        window.statusBar().clearMessage()
        press(key)
        if said(window) == remark:
            return
    pytest.fail(f"{key} never ends")


def test_any_edits_are_undone_to_the_start_and_redone_to_the_end(window, prepared, tmp_path):
    prepared.close()
    copies = (shutil.copytree(prepared.path, tmp_path / f"{number}.athar") for number in itertools.count())

    @settings(max_examples=6)
    @given(st.lists(EDITS, min_size=10, max_size=16))
    def check(edits):
        window.open_project(next(copies))
        start = work_in(window)
        for edit in edits:
            if isinstance(edit, str):
                type_text(edit)
            else:
                press(*edit)
        press_until(window, "Ctrl+Y", "There is nothing to redo.")
        end = work_in(window)
        press_until(window, "Ctrl+Z", "There is nothing to undo.")
        assert work_in(window) == start
        press_until(window, "Ctrl+Y", "There is nothing to redo.")
        assert work_in(window) == end

    check()


WORDINGS = st.text("اب ", max_size=12)


@given(WORDINGS, WORDINGS)
def test_the_differing_words_are_whole_and_the_fewest_that_turn_one_wording_into_the_other(old, new):
    (old_start, old_end), (new_start, new_end) = differing_words(old, new)
    gone = old[old_start:old_end].split()
    come = new[new_start:new_end].split()
    assert [*old[:old_start].split(), *come, *old[old_end:].split()] == new.split()
    assert [*new[:new_start].split(), *gone, *new[new_end:].split()] == old.split()
    if gone and come:
        assert gone[0] != come[0] and gone[-1] != come[-1]
