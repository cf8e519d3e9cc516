"""Deciding places of variation in the window, by keyboard."""

import pytest
from collated import LINES, TEXT, entries, manuscript, place_at, text_witness
from driving import answer, click, on_dialog, press, selected, settle, type_text
from PySide6.QtWidgets import QCheckBox
from samples import lines_of

from athar.errors import UserError
from athar.gui.collation.place_labels import STATE_SIGNS
from athar.gui.text.decorations import decorations_of
from athar.workflows.collating import Choice, Witness, collate, decide_place, register_witness
from athar.workflows.collating.witness_lines import LineCorrection, correct_witness, undo_witness_correction
from athar.workflows.editing.text_editor import edited_text
from athar.workflows.review import Review


@pytest.fixture
def base(tmp_path):
    with manuscript(tmp_path / "Base.athar") as project:
        yield project


@pytest.fixture
def keys(qtbot, window):
    def press_and_wait(*shortcuts):
        press(*shortcuts)
        settle(qtbot, window)

    return press_and_wait


def rows(screen):
    return [(place.lemma, place.state) for place in screen.table.rows.places]


def test_a_witness_is_added_and_places_are_decided_reshaped_and_undone(window, keys, base, tmp_path):
    text_witness(base, "ب", ("الشيخ", "الامام"), ("فريضة", "واجب"), ("والصلوة", "والصلاة"), ("تركها ", ""))
    (tmp_path / "edition.txt").write_text(TEXT.replace("الشيخ", "الامام").replace("بنيانه", "دينه"), "utf-8")
    window.open_project(base.path)
    keys("Ctrl+Shift+C")
    screen = window.opened.collation
    with answer("ط"):
        screen.witnesses.add_path(tmp_path / "edition.txt")
    keys("R")
    assert "(ب، ط)" in screen.table.rows.text(0, 2) and screen.filters.spellings.text() == "Spellings (1)"
    type_text("لشهرته")
    keys("Return", "١", "Delete", "J", "B")
    assert rows(screen) == [("الشيخ", "adopted"), ("فريضة", "passed-over"), ("ومن تركها فقد هدم بنيانه", "kept")]
    assert entries(base)[0] == "في الأصل: الشيخ، والمثبت من (ب، ط). لشهرته."
    assert screen.entry.text() == entries(base)[1]
    keys("Ctrl+Z", "Ctrl+Z", "Ctrl+Z", "Ctrl+Z")
    assert ({state for _, state in rows(screen)}, edited_text(base).text) == ({"open"}, TEXT)
    keys("Ctrl+Y")
    screen.filters.kind.setCurrentText("omits")
    keys()
    screen.list_commands.note_sure.trigger()
    keys()
    assert (rows(screen), entries(base)[1:]) == ([("تركها", "kept")], ["ساقط من (ب)."])
    assert not window.notice.messages


def test_a_witness_is_corrected_beside_its_ink_and_the_text_view_updates_the_entry(window, keys, base, tmp_path):
    misread = [each.replace("فريضة", "واحب") for each in LINES]
    with manuscript(tmp_path / "B.athar", misread, approved=False) as other:
        register_witness(base, Witness("ب", other.path))
        window.open_project(base.path)
        keys("Ctrl+Shift+E")
        panel = window.opened.text.witnesses
        keys("F4", "Alt+1")
        assert "واحب" in window.opened.text.box.toPlainText()
        keys("Ctrl+Shift+C")

        def correct(dialog):
            dialog.focusWidget().insertPlainText("واجب")
            dialog.findChild(QCheckBox).setChecked(True)
            click("OK")(dialog)

        with on_dialog(correct):
            press("Ctrl+1")
        keys()
        assert [(record.status, record.text) for record in lines_of(other)[:2]] == [
            ("unreviewed", LINES[0]),
            ("approved", LINES[1].replace("فريضة", "واجب")),
        ]
    assert rows(window.opened.collation) == [("فريضة", "stale")]
    keys("Ctrl+Shift+E")
    window.opened.text.state.select(0, 0)
    keys("F4")
    assert "Out of date" in panel.heading.text()
    keys("Alt+Return")
    assert "واجب" in window.opened.text.box.toPlainText()
    assert entries(base) == ["في الأصل: فريضة، والمثبت من (ب)."]


def test_witnesses_that_agree_are_quoted_and_adopted_as_the_reviewed_one_spells(window, keys, base, tmp_path):
    machine_read = [each.replace("فريضة", "حتملازم") for each in LINES]
    with manuscript(tmp_path / "B.athar", machine_read, approved=False) as other:
        register_witness(base, Witness("ب", other.path))
    text_witness(base, "ط", ("فريضة", "حتم لازم"))
    window.open_project(base.path)
    keys("Ctrl+Shift+C")
    assert "حتم لازم" in window.opened.collation.table.rows.text(0, 2)
    keys("0")
    assert entries(base) == ["في (ط)، وكذا (ب) بقراءة آلية لم تُراجع: حتم لازم."]
    keys("1")
    assert "المعرفة حتم لازم على" in edited_text(base).text


def test_typing_a_witness_s_reading_notes_it_in_the_same_step(window, keys, base):
    text_witness(base, "ب", ("فريضة", "واجب"), ("تركها", "ضيعها"), ("بدعاء", "بدعاء جميل"))
    window.open_project(base.path)
    keys("Ctrl+Shift+E")
    state = window.opened.text.state
    for typed in ("واجب", "هجرها", " جميل"):
        keys("F4")
        type_text(typed)
        state.save_typing()
        keys()
    assert entries(base) == ["في الأصل: فريضة، والمثبت من (ب).", "زيادة من (ب)."]
    assert [place.state for place in collate(base).places] == ["adopted", "typed", "adopted"]
    keys("Ctrl+Z", "Ctrl+Z", "Ctrl+Z")
    assert (entries(base), edited_text(base).text) == ([], TEXT)


def correct_to(text, *, approve=False):
    def correct(dialog):
        dialog.focusWidget().insertPlainText(text)
        for box in dialog.findChildren(QCheckBox):
            box.setChecked(approve)
        click("OK")(dialog)

    return on_dialog(correct)


@pytest.mark.parametrize("approve", [False, True])
def test_a_correction_of_a_witness_is_undone_and_redone_in_its_turn(window, keys, base, tmp_path, approve):
    misread = [each.replace("فريضة", "واحب").replace("الشيخ", "الامام") for each in LINES]
    with manuscript(tmp_path / "B.athar", misread, approved=False) as other:

        def line():
            record = lines_of(other)[1]
            return record.status, record.working_text, record.draft

        before = line()
        register_witness(base, Witness("ب", other.path))
        window.open_project(base.path)
        keys("Ctrl+Shift+C")
        keys("1")
        with correct_to("فريضة", approve=approve):
            press("Ctrl+1")
        keys()
        corrected = line()
        assert corrected[:2] == ("approved" if approve else "unreviewed", LINES[1])
        keys("Ctrl+Z")
        assert (line(), rows(window.opened.collation)) == (before, [("الشيخ", "adopted"), ("فريضة", "open")])
        keys("Ctrl+Z")
        assert not entries(base)
        keys("Ctrl+Y")
        keys("Ctrl+Y")
        assert (line(), rows(window.opened.collation)) == (corrected, [("الشيخ", "adopted")])
        assert not window.notice.messages


@pytest.mark.parametrize("later_line", [1, 2])
def test_undoing_a_correction_leaves_later_work_in_the_witness_alone(tmp_path, later_line):
    with manuscript(tmp_path / "B.athar", approved=False) as other:
        with manuscript(tmp_path / "Base.athar") as project:
            register_witness(project, Witness("ب", other.path))
            words = collate(project).witnesses[0].text.running.line_words(10, 11)[0]
        corrected = correct_witness(other.path, "editor", [LineCorrection(words, "تصحيح")], approve=True)
        Review(other, "editor").decide(lines_of(other)[later_line], "عمل لاحق")
        before = lines_of(other)
        with pytest.raises(UserError, match="worked on since"):
            undo_witness_correction(other.path, "editor", corrected)
        assert lines_of(other) == before


def test_the_list_is_gone_through_by_keys_and_says_what_each_did(window, keys, base):
    replacements = [("الشيخ", "الامام"), ("فريضة على", "واجب عن"), ("تركها", "ضيعها"), ("بدعاء", "بكلام")]
    text_witness(base, "ب", *replacements)
    window.open_project(base.path)
    keys("Ctrl+Shift+C")
    screen = window.opened.collation
    keys("End")
    assert screen.table.place.lemma == "بدعاء"
    keys("Home", "R")
    type_text("لشهرته")
    keys("Return", "0")
    assert "الشيخ" in window.statusBar().currentMessage()
    keys("Home", "1")
    assert "earlier reason stays" in window.statusBar().currentMessage()
    keys("D")
    assert [lemma for lemma, _ in rows(screen)][1:3] == ["فريضة", "على"]
    keys("End", "Delete")
    assert window.statusBar().currentMessage() == "The place is passed over."


def test_the_next_places_stay_in_view_as_the_list_goes_on(window, keys, base):
    words = TEXT.split()
    text_witness(base, "ب", (TEXT, " ".join(f"{word} وكذلك" if n % 3 == 1 else word for n, word in enumerate(words))))
    window.open_project(base.path)
    keys("Ctrl+Shift+C")
    table = window.opened.collation.table
    table.setFixedHeight(8 * table.rowHeight(0))
    keys(*["F4"] * 9)
    ahead = table.visualRect(table.rows.index(table.currentIndex().row() + 3, 0))
    assert table.viewport().rect().contains(ahead)


def test_the_list_stays_at_what_a_correction_leaves_of_a_place(window, keys, base):
    text_witness(base, "ب", ("فريضة", "جدا واجب"), ("تركها", "ضيعها"))
    window.open_project(base.path)
    keys("Ctrl+Shift+C")
    with correct_to("واجب"):
        press("F2")
    keys()
    assert window.opened.collation.table.place.readings[0].text == "جدا"


def test_the_list_and_the_text_view_open_at_each_other_s_place(window, keys, base):
    text_witness(base, "ب", ("الشيخ", "الامام"), ("فريضة", "واجب"), ("تركها", "ضيعها"), ("والصلوة", "والصلاة"))
    window.open_project(base.path)
    keys("Ctrl+Shift+E")
    keys("F4", "F4")
    keys("Ctrl+Shift+C")
    assert window.opened.collation.table.place.lemma == "فريضة"
    keys("End", "Ctrl+Shift+E")
    assert selected(window.opened.text.box) == "تركها"
    keys("Ctrl+Home", "Ctrl+Shift+C")
    assert window.opened.collation.table.place.lemma == "الشيخ"


def test_a_mere_spelling_is_not_shown_as_an_open_place_with_an_entry(window, keys, base, qtbot):
    text_witness(base, "ب", ("والصلوة", "والصلاة"))
    window.open_project(base.path)
    keys("Ctrl+Shift+E")
    panel = window.opened.text.witnesses
    start = TEXT.index("والصلوة")
    window.opened.text.state.select(start, start + 2)
    qtbot.waitUntil(lambda: panel.heading.text() == "Only the spelling differs")
    assert not panel.entry.isVisible()
    keys("Alt+Return")
    qtbot.waitUntil(panel.entry.isVisible)


def test_a_noted_place_has_another_sign_than_a_change_with_no_entry(base):
    text_witness(base, "ب", ("فريضة", "واجب"))
    decide_place(Review(base, "editor"), *place_at(base, "فريضة"), Choice())
    (sign,) = [decoration.sign for decoration in decorations_of(edited_text(base))]
    assert sign and sign not in STATE_SIGNS.values()


def test_adopting_a_probable_misreading_is_warned_of(window, keys, base):
    text_witness(base, "ب", ("فريضة", "قريصة"))
    window.open_project(base.path)
    keys("Ctrl+Shift+C")
    screen = window.opened.collation
    (place,) = screen.table.rows.places
    misread = place.readings[0]._replace(is_unreviewed=True, is_likely=False)
    screen.table.rows.places = [place._replace(readings=(misread,))]
    keys("1")
    assert "probably only a misreading" in window.statusBar().currentMessage()


def test_undoing_a_correction_of_the_base_says_what_came_back(window, keys, base, tmp_path):
    (tmp_path / "B.txt").write_text(TEXT.replace("فريضة", "واجب"), "utf-8")
    register_witness(base, Witness("ب", tmp_path / "B.txt"))
    window.open_project(base.path)
    keys("Ctrl+Shift+C")
    with correct_to("واجب"):
        press("F2")
    keys()
    assert "واجب" in lines_of(base)[1].text
    remarks = []
    window.opened.project_state.remarked.connect(remarks.append)
    keys("Ctrl+Z")
    assert lines_of(base)[1].text == LINES[1]
    assert "فريضة" in remarks[-1] and "takes the place of" in remarks[-1]
