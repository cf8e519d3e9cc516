"""A line opens with its proposal, and a word stays doubtful until a person has passed it."""

import pytest
from driving import command, on_dialog, press, selected, settle, type_at_start, type_text
from lxml import etree
from PySide6.QtGui import QShortcutEvent
from PySide6.QtWidgets import QApplication, QComboBox
from samples import MISREAD, PROPOSED, VISUAL, lines_of, read_as

from athar.domain import Action, Status
from athar.workflows.local_files import preferences
from athar.workflows.review import Review
from athar.workflows.searching import Searcher, replace_hits

HALF_RESTORED = PROPOSED.replace("عليه", "علبه")


@pytest.fixture
def review(window, project):
    """The first two lines have the same known posteriors."""
    read_as(project, 0, *MISREAD)
    read_as(project, 1, *MISREAD)
    return reopened(window, project)


def reopened(window, project):
    window.open_project(project.path)
    return window.opened.manuscript.review


def doubtful(review):
    return [review.editor.text[start:end] for start, end in review.words.signs.doubtful]


def changed(review):
    return [review.editor.text[start:end] for start, end in review.words.signs.changed]


def answers(record):
    return [(entry.action, entry.proposal.lemma[1], entry.proposal.text) for entry in record.remarks]


def test_a_line_opens_with_its_proposal_at_the_first_doubtful_word(review, project):
    assert (review.editor.text, selected(review.editor)) == (PROPOSED, "عليه")
    assert doubtful(review) == changed(review) == ["عليه", "الكتاب"]
    press("Return")
    assert (review.editor.text, selected(review.editor)) == (PROPOSED, "عليه")
    first, second = lines_of(project)[:2]
    assert (first.text, first.reading.visual) == (PROPOSED, VISUAL)
    assert (second.text, second.draft, second.log) == (VISUAL, None, ())


def test_the_setting_opens_lines_with_the_visual_reading(window, qtbot, review, project):
    def choose(dialog):
        (box,) = (each for each in dialog.findChildren(QComboBox) if each.findData("visual") >= 0)
        box.setCurrentIndex(box.findData("visual"))
        dialog.accept()

    with on_dialog(choose):
        command(window, "Settings").trigger()
    qtbot.wait(50)
    review = window.opened.manuscript.review
    assert (preferences.recall("opening text"), review.editor.text) == ("visual", VISUAL)
    assert (selected(review.editor), doubtful(review), changed(review)) == ("علبه", ["علبه", "الكتاد"], [])
    press("Return")
    assert [(entry.action, entry.text) for entry in lines_of(project)[0].log] == [(Action.DECIDE, VISUAL)]


def test_f2_switches_the_word_both_ways(window, review, project):
    press("F2")
    assert (review.editor.text, selected(review.editor), changed(review)) == (HALF_RESTORED, "علبه", ["الكتاب"])
    press("F2")
    assert (review.editor.text, selected(review.editor)) == (PROPOSED, "عليه")
    assert answers(lines_of(project)[0]) == [(Action.REJECT, "علبه", "عليه"), (Action.ACCEPT, "علبه", "عليه")]
    press("Alt+Left", "F2")
    assert review.editor.text == PROPOSED and "the same" in window.statusBar().currentMessage()
    assert len(lines_of(project)[0].log) == 2


def test_doubt_survives_taking_whole_lines_and_a_restart(window, review, project):
    press("Shift+F2")
    assert (review.editor.text, doubtful(review), changed(review)) == (VISUAL, ["علبه", "الكتاد"], [])
    review = reopened(window, project)
    assert (review.editor.text, doubtful(review)) == (VISUAL, ["علبه", "الكتاد"])
    press("Shift+F2")
    assert (review.editor.text, doubtful(review)) == (PROPOSED, ["عليه", "الكتاب"])
    press(*["Alt+Down"] * 5, "Alt+Return")
    taken = review.editor.text
    assert taken not in (VISUAL, PROPOSED) and doubtful(review) == taken.split()[2::5]
    review = reopened(window, project)
    assert (review.editor.text, doubtful(review)) == (taken, taken.split()[2::5])


def test_doubt_ends_only_when_a_word_is_typed_chosen_or_approved(window, review, project):
    press("Tab", "Tab", "Alt+Left", "Down", "Up")
    type_at_start("ثم ")
    assert doubtful(review) == ["عليه", "الكتاب"]
    press("Tab")
    type_text("عليه")
    assert doubtful(review) == ["الكتاب"]
    press("Tab", "Ctrl+1")
    assert doubtful(review) == []
    press("Down", "Ctrl+Return", "Up")
    assert doubtful(review) == ["عليه", "الكتاب"]
    press("Return", "Up")
    assert doubtful(review) == changed(review) == []


def test_a_restored_word_stays_passed_after_a_restart_until_that_is_undone(window, review, project):
    press("F2")
    review = reopened(window, project)
    assert (review.editor.text, doubtful(review), selected(review.editor)) == (HALF_RESTORED, ["الكتاب"], "الكتاب")
    press("Ctrl+Z")
    assert (review.editor.text, doubtful(review), selected(review.editor)) == (PROPOSED, ["عليه", "الكتاب"], "عليه")


def test_switching_the_line_leaves_the_scholar_s_own_word(review):
    def check(own_word):
        press("Shift+F2")
        assert review.editor.text == VISUAL.replace("علبه", own_word)
        press("Shift+F2")
        assert review.editor.text == PROPOSED.replace("عليه", own_word)

    for chosen in ("علبه", "عليه"):
        review.editor.select((9, 13))
        press("F2")
        check(chosen)
    press("Down")
    for typed in ("علبه", "عليه", "عليها"):
        review.editor.select((9, 13))
        type_text(typed)
        check(typed)


def test_an_approval_logs_what_it_accepts_and_rejects_and_is_undone_with_that(athar, review, project, tmp_path):
    press("Tab")
    type_text("العباد")
    typed = review.editor.text
    press("Return")
    assert answers(lines_of(project)[0]) == [(Action.ACCEPT, "علبه", "عليه"), (Action.REJECT, "الكتاد", "الكتاب")]
    athar("export", project.path, "--format", "tei", "--audit", "-o", tmp_path / "audit.xml")
    logged = etree.parse(tmp_path / "audit.xml").findall(".//{*}change[@type]")
    assert [change.get("type") for change in logged] == ["accept", "reject", "decide"]
    for change, wording in zip(logged, ("عليه", "الكتاب", typed), strict=True):
        assert wording in [part.text for part in change]
    press("Ctrl+Z")
    record = lines_of(project)[0]
    assert (record.standing, record.status, record.draft) == ((), Status.UNREVIEWED, typed)
    assert review.editor.text == typed


def test_a_change_that_was_answered_by_itself_is_not_logged_again(review, project):
    press("F2", "Return", "Ctrl+Shift+Return")
    first, second = lines_of(project)[:2]
    assert answers(first) == [(Action.REJECT, "علبه", "عليه"), (Action.ACCEPT, "الكتاد", "الكتاب")]
    assert [(entry.status, entry.text) for entry in second.log] == [(Status.ILLEGIBLE, "")]


def test_alt_and_an_arrow_select_any_word_and_go_round(review):
    seen = []
    for key in ("Alt+Left", "Alt+Left", "Alt+Right", "Alt+Right", "Alt+Right", "Alt+Right", "Alt+Right", "Alt+Left"):
        press(key)
        seen.append(selected(review.editor))
    assert seen == ["وسلم", "انه", "وسلم", "عليه", "الله", "صلى", "الكتاب", "صلى"]
    type_text("وصلى")
    assert review.editor.text == f"و{PROPOSED}"


@pytest.mark.parametrize(("typed", "corrected"), [("ة", "الكتابة"), ("ٮ", "الكتاٮ"), (" ", "ال كتاب"), ("", "الكتب")])
def test_typing_only_the_right_letter_offers_the_corrected_word(window, project, typed, corrected):
    read_as(project, 0, "ثم ذكر الكتاب كله")
    review = reopened(window, project)
    press("Alt+3")
    assert selected(review.editor) == "الكتاب"
    type_text(typed) if typed else press("Backspace")
    offered = [choice.text for choice in review.words.bar.choices]
    press(f"Ctrl+{offered.index(corrected) + 1}")
    assert review.editor.text == f"ثم ذكر {corrected} كله"


@pytest.mark.parametrize("key", ["Tab", "Return"])
def test_a_lone_letter_never_takes_the_place_of_its_word_unnoticed(window, project, key):
    read_as(project, 0, "ثم ذكر الكناب كله")
    review = reopened(window, project)
    press("Alt+3")
    type_text("ت")
    assert doubtful(review) == ["ت"]
    press(key)
    assert (review.editor.text, lines_of(project)[0].status) == ("ثم ذكر الكتاب كله", Status.UNREVIEWED)


def test_a_key_that_two_keyboard_layouts_make_ambiguous_still_works(window, review):
    type_text("ق")
    undo = command(window, "Undo")
    QApplication.sendEvent(undo, QShortcutEvent(undo.shortcut(), 0, True))
    assert review.editor.text == PROPOSED


def test_search_finds_a_word_that_only_the_proposal_has_and_replacing_keeps_it(project):
    read_as(project, 0, "صلى الله عل", {"ب": 0.97, "ي": 0.03}, "ه وسلم قال زيد")
    line = lines_of(project)[0]
    searcher = Searcher(project)
    assert line.line.id not in [hit.line_id for hit in searcher.search("عليه")]
    (hit,) = [hit for hit in searcher.search("عليه", proposals=True) if hit.line_id == line.line.id]
    assert hit.in_proposal and "عليه" in hit.text
    replace_hits(Review(project), searcher.search("قال زيد"), "قال عمر", proposals=True)
    assert lines_of(project)[0].draft == "صلى الله عليه وسلم قال عمر"


def test_typing_the_visual_reading_is_kept_through_a_restart(window, review, project):
    press("Ctrl+A")
    type_text(VISUAL)
    assert reopened(window, project).editor.text == VISUAL


def test_a_search_hit_is_selected_in_the_proposal(window, qtbot, project):
    read_as(project, 1, "حدثنا محمد", {"": 0.7, " ": 0.3}, "بن اسماعيل عن ابيه")
    review = reopened(window, project)
    for query in ("اسماعيل", "محمد بن"):
        press("Ctrl+F", "Ctrl+A")
        type_text(query)
        press("Return")
        settle(qtbot, window)
        table = window.opened.search.table
        table.activated.emit(table.content.index(0, 0))
        assert (review.editor.text, selected(review.editor)) == ("حدثنا محمد بن اسماعيل عن ابيه", query)


def test_a_replacement_leaves_the_other_words_in_doubt_and_its_undoing_brings_the_proposal_back(
    window, review, project
):
    state = window.opened.project_state
    replace_hits(state.review, Searcher(project).search("انه قال")[:1], "كما قيل")
    state.refresh()
    assert (review.editor.text, doubtful(review)) == (VISUAL.replace("انه قال", "كما قيل"), ["علبه", "الكتاد"])
    press("Shift+F2")
    assert review.editor.text == PROPOSED.replace("انه قال", "كما قيل")
    press("Ctrl+Z", "Ctrl+Z")
    assert (review.editor.text, lines_of(project)[0].draft) == (PROPOSED, None)
