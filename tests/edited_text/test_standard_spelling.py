"""Standard spelling as marks: what it respects, the project's rules, undoing in bulk, and the Text view."""

from dataclasses import replace

import pytest
from click.testing import CliRunner
from driving import press
from hypothesis import given, settings
from hypothesis import strategies as st
from samples import lines_of
from typed_pages import edited, marked, marks_of, pages_of, typed_over

from athar.cli import athar
from athar.domain import Action, new_id
from athar.domain.edited_text.mark_changes import MarkChanges, with_changes
from athar.domain.edition.variation import Variation, WitnessReading
from athar.domain.markup import Kind, Mark
from athar.errors import InputError
from athar.gui.text.spelling_rules_dialog import SpellingRulesDialog
from athar.workflows.editing.standard_spelling import unsure_pieces
from athar.workflows.editing.standard_spelling_marks import changes_for_choice, spelling_step
from athar.workflows.editing.standard_spelling_rules import remove_spelling_rule, set_spelling_rule, spelling_rules
from athar.workflows.editing.text_editor import edited_text
from athar.workflows.marking import Marking
from athar.workflows.merging import merge
from athar.workflows.project import Project
from athar.workflows.report import CancelledError, Report
from athar.workflows.review import Review

LINES = ("ذهب الي المدينه", "وسال عن المسايل", "في حسنه يوم القيمه")


def spelt(pages, rules=None, span=None):
    return with_changes(pages, spelling_step(edited(pages), rules or {}, span).changes)


def is_settled(pages, rules=None):
    return not spelling_step(edited(pages), rules or {}).changes


def test_only_the_selection_is_spelt_and_then_the_rest():
    pages = spelt(pages_of(LINES), span=(4, 7))
    assert marks_of(pages) == [(Kind.NORMALISATION, "الي", "إلى")]
    pages = spelt(pages)
    assert edited(pages).text.startswith("ذهب إلى المدينة وسأل عن المسائل")
    assert is_settled(pages)


def test_what_the_editor_typed_stays_even_if_it_is_the_scribes_form():
    pages = spelt(typed_over(pages_of(LINES), "الي", "الَي"))
    pages = typed_over(pages, "المدينة", "المدينه")
    pages = typed_over(pages, "المسائل", "الاخبار")
    assert edited(spelt(pages)).text.startswith("ذهب الَي المدينه وسأل عن الاخبار")


def test_a_word_that_is_broken_between_lines_is_spelt_whole():
    pages = spelt(marked(pages_of(("عن المسا", "يل كلها")), Kind.BROKEN_WORD, "المسا"))
    assert edited(pages).text == "عن المسائل كلها"
    assert is_settled(pages)
    assert edited(spelt(pages, {"المسايل": "المسَائل"})).text == "عن المسَائل كلها"


@pytest.mark.parametrize(
    ("reading", "standard"), [("اشيا كثيره", "أشياء كثيرة"), ("المسايل الفقهيه", "المسائل الفقهية")]
)
def test_an_adopted_reading_is_respelt_and_stays_a_change_of_words(reading, standard):
    variation = Variation("المسايل", (WitnessReading("b", reading),))
    pages = marked(pages_of(LINES), Kind.VARIANT, "المسايل", variation=variation)
    adopted = typed_over(pages, "المسايل", reading)
    pages = spelt(adopted)
    assert f"عن {standard} في" in edited(pages).text
    assert {kind for kind, _, _ in marks_of(adopted)} <= {kind for kind, _, _ in marks_of(pages)}
    assert is_settled(pages)
    assert f"عن {reading} في" in edited(spelt(typed_over(pages, standard, reading))).text


@pytest.mark.parametrize("choice", ["القيمه", "القيمة", "القيامة"])
def test_a_chosen_spelling_is_sure_and_final(choice):
    pages = spelt(pages_of(LINES))
    text = edited(pages)
    pages = with_changes(pages, changes_for_choice(text, unsure_pieces(text)[-1], choice))
    last = edited(pages).pieces[-1]
    assert last.text == choice
    assert last not in unsure_pieces(edited(pages))
    assert is_settled(pages)


def test_rules_outrank_the_model_for_as_long_as_they_exist():
    rules = {"المسايل": "المسايل", "حسنه": "حسنة", "القيمه": "القيمة"}
    pages = spelt(spelt(pages_of(LINES)), rules)
    assert edited(pages).text.endswith("عن المسايل في حسنة يوم القيمة")
    assert not edited(pages).pieces[-1].marks[0].options
    assert is_settled(pages, rules)
    assert "المسائل" in edited(spelt(pages)).text


WORDS = st.sampled_from(["الي", "علي", "ان", "شي", "حسنه", "ثلث", "مسئله", "سَما", "قال", "،", "12"])


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.lists(st.lists(WORDS, min_size=1, max_size=4).map(" ".join), min_size=1, max_size=3), WORDS)
def test_a_second_run_changes_nothing(lines, typed):
    pages = spelt(pages_of(lines))
    assert is_settled(pages)
    pages = typed_over(pages, edited(pages).text.split()[0], typed)
    assert is_settled(spelt(pages))


def test_rules_are_checked_merged_and_followed_by_the_command(project, tmp_path):
    for word, spelling in (("ابن سينا", "بن"), ("", ""), ("قال", "ذكر"), ("قال", "قال:")):
        with pytest.raises(InputError):
            set_spelling_rule(project, word, spelling)
    project.save_copy(tmp_path / "Other.athar")
    set_spelling_rule(project, "داود", "داوود")
    with Project(tmp_path / "Other.athar") as other:
        set_spelling_rule(other, "داود")
        set_spelling_rule(other, "مَلك", "مالك")
    report = Report()
    merge(project, tmp_path / "Other.athar", report)
    assert spelling_rules(project) == {"داود": "داوود", "ملك": "مالك"}
    assert ["داوود" in warning for warning in report.warnings] == [True]
    result = CliRunner().invoke(athar, ["spell", "--project", str(project.path)], input="عن ملكٍ الي داود\n".encode())
    assert result.stdout == "عن مالكٍ إلى داوود\n"


def test_a_merge_does_not_bring_a_removed_rule_back(project, tmp_path):
    set_spelling_rule(project, "داود", "داوود")
    project.save_copy(tmp_path / "Other.athar")
    set_spelling_rule(project, "داود")
    remove_spelling_rule(project, "داود")
    merge(project, tmp_path / "Other.athar", Report())
    assert spelling_rules(project) == {}
    with Project(tmp_path / "Other.athar") as other:
        report = Report()
        merge(other, project.path, report)
        assert spelling_rules(other) == {"داود": "داوود"}
        assert ["has removed it" in warning for warning in report.warnings] == [True]
        set_spelling_rule(other, "داود", "داؤد")
    merge(project, tmp_path / "Other.athar", Report())
    assert spelling_rules(project) == {"داود": "داؤد"}


def many_marks(project):
    lines = lines_of(project)[:2]
    note = Mark(Kind.NOTE, "", "", 0, 0)
    return MarkChanges(
        [(line, replace(note, id=new_id(), value=str(number))) for number in range(90) for line in lines]
    )


def count_of_marks(project):
    return sum(len(record.marks(record.text)) for record in lines_of(project))


def test_a_large_step_that_is_cancelled_changes_nothing(project):
    class Cancelling(Report):
        def progress(self, done, total, doing):
            raise CancelledError

    review = Review(project)
    with pytest.raises(CancelledError):
        Marking(review).apply(many_marks(project), Cancelling())
    assert count_of_marks(project) == 0
    Marking(review).apply(many_marks(project))
    with pytest.raises(CancelledError):
        review.undo_step(Cancelling())
    assert count_of_marks(project) == 180
    step = review.undo_step()
    assert [line.after.log for line in step] == [record.log for record in lines_of(project)[:2]]
    assert {entry.action for line in step for entry in line.entries} == {Action.MARK}


def test_the_text_view_spells_chooses_keeps_rules_and_undoes_a_large_step(window, project, qtbot):
    for record, text in zip(lines_of(project), LINES, strict=False):
        Review(project).decide(record, text)
    Marking(Review(project)).apply(many_marks(project))
    window.open_project(project.path)
    press("Ctrl+Shift+E")
    screen = window.opened.text
    state = screen.state

    def finish(key):
        press(key)
        qtbot.waitUntil(lambda: not state.project_state.waits_for_large_step())
        state.flush()

    finish("Ctrl+Z")
    assert count_of_marks(project) == 0
    finish("Ctrl+Y")
    assert count_of_marks(project) == 180

    finish("F7")
    assert "ذهب إلى المدينة" in screen.box.toPlainText()
    press("F3")
    options = screen.spelling.panel.options
    assert screen.spelling.panel.isVisible()
    start, end = state.selection
    assert state.edited.text[start:end] == options[0]
    press("Ctrl+2")
    assert edited_text(project).text[start:].startswith(options[1])

    state.select(start, start)
    finish("Shift+F7")
    assert list(spelling_rules(project).values()) == [options[1]]
    press("Ctrl+F7")
    dialog = screen.findChild(SpellingRulesDialog)
    dialog.word.setText("المسايل")
    dialog.add.click()
    assert dialog.rules.topLevelItemCount() == 2
    dialog.rules.setCurrentItem(dialog.rules.topLevelItem(1))
    dialog.remove.click()
    assert len(spelling_rules(project)) == 1
