import zipfile
from dataclasses import replace

import pytest
from driving import answer, click, on_dialog, press, settle, type_text
from lxml import etree
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QPlainTextEdit
from samples import lines_of, reading, spaced

from athar.evidence.suggestions.whole_line_wordings import Channel
from athar.gui.dialogs import file_choosers_and_prompts
from athar.gui.dialogs.description_form import DescriptionForm
from athar.store import changes
from athar.workflows.library.compare_parallel import WordState
from athar.workflows.models.installed import load_model

EDITION = "وَهُوَ رُسُومٌ وَأَشْكَالٌ حَرْفِيَّةٌ تَدُلُّ عَلَى الْكَلِمَاتِ الْمَسْمُوعَةِ الدَّالَّةِ عَلَى مَا فِي النَّفْسِ"
FRAMES = [*"وهو رسوم واش", {"ل": 0.8, "ك": 0.2}, *"ال حرفيه تدل على الكلمات المسموعه الداله علي ما في القلب"]
CORRECTED = "وهو رسوم واشكال حرفيه تدل على الكلمات المسموعه الداله علي ما في القلب"
MISREAD = CORRECTED.replace("واشكال", "واشلال")


@pytest.fixture
def review(window, project, qtbot, tmp_path):
    """The window on a line whose posteriors are known, with its edition added through the library's page."""
    with project.database.writing() as connection:
        read = reading(spaced(FRAMES))
        run = changes.add_run(connection, replace(load_model(), codec=read.posteriors.codec))
        changes.add_readings(connection, run, {lines_of(project)[0].line.id: read})
    (tmp_path / "edition.txt").write_text(f"<b>قبل</b>\n{EDITION}\nبعد", "utf-8")
    window.open_project(project.path)
    press("Ctrl+L", "Return")
    with answer(str(tmp_path / "edition.txt")):
        window.opened.library.actions()[2].trigger()
    settle(qtbot, window)
    assert "Texts: 1" in window.opened.library.summary.text()
    press("Ctrl+L")
    assert not lines_of(project)[0].log
    return window.opened.manuscript.review


def retype(review, text):
    press("Ctrl+A")
    type_text(text)


def click_word(review, text):
    row = review.card.passage
    word = next(word for word in row.words if word.text == text)
    QTest.mouseClick(row, Qt.MouseButton.LeftButton, pos=row.box_of(word).center().toPoint())


def differing(review):
    return [(word.own, word.state) for word in review.card.passage.words if word.differs]


def test_a_variant_is_noted_under_a_siglum_that_is_asked_for_once(athar, window, review, project, tmp_path):
    remarks = []
    window.opened.project_state.remarked.connect(remarks.append)
    assert review.card.state.text() == "Parallel: unique"
    retype(review, MISREAD)
    assert differing(review) == [("واشلال", WordState.SUPPORTED), ("القلب", WordState.DIFFERS)]
    press("Ctrl+F3", "Home")
    assert review.editor.text == CORRECTED
    with on_dialog(click("Cancel")):
        press("F4")
    assert not lines_of(project)[0].variants
    with answer(""):
        press("F4")
    assert all(words in remarks[-1] for words in ("ط", "النفس", "القلب"))
    press("F4")
    assert "No variant" in remarks[-1]
    type_text("ثم كان ")
    press("F4", "Return")
    athar("export", project.path, "--format", "tei", "-o", tmp_path / "e.xml")
    root = etree.parse(tmp_path / "e.xml")
    source = root.find(".//{*}listBibl/{*}bibl")
    witness = root.find(".//{*}listWit/{*}witness")
    assert [part.text for part in (*source, *witness)] == ["edition", "line 2", "ط", "edition"]
    entries = root.findall(".//{*}app")
    assert [[part.text or "" for part in entry] for entry in entries] == [["ثم كان", ""], ["القلب", "النفس"]]
    assert (entries[1][1].get("source"), entries[1][1].get("wit")) == (
        f"#{source.values()[0]}",
        f"#{witness.values()[0]}",
    )

    def change_siglum(dialog):
        dialog.findChild(QPlainTextEdit).setPlainText("م = طبعة الحلبي")
        dialog.accept()

    with on_dialog(change_siglum):
        window.findChild(DescriptionForm).ask.trigger()
    athar("export", project.path, "--format", "docx", "-o", tmp_path / "e.docx")
    with zipfile.ZipFile(tmp_path / "e.docx") as document:
        notes, body = (etree.XML(document.read(f"word/{name}.xml")) for name in ("footnotes", "document"))
    assert "«القلب» في (م) س 2: «النفس»." in "".join(notes.itertext())
    assert "(م): طبعة الحلبي" in "".join(body.itertext())


def test_any_one_word_is_taken_by_key_or_click(review, project):
    height = review.card.height()
    retype(review, CORRECTED.replace("حرفيه تدل ", "").replace("ما في", "ما هو في"))
    press("F3")
    assert review.editor.text.endswith("ما هو في النفس")
    taken = lines_of(project)[0].log[-1].proposal
    assert (str(taken.citation), taken.text, taken.lemma[1:]) == ("edition, line 2", "النفس", ("القلب", ""))
    click_word(review, "تَدُلُّ")
    assert review.editor.text[: review.editor.position] == "وهو رسوم واشكال تدل"
    click_word(review, "هو")
    click_word(review, "بعد")
    assert review.editor.text.endswith("علي ما في النفس بعد")
    assert differing(review) == [("", WordState.DIFFERS)]
    review.editor.select((9, 15))
    assert review.card.passage.current.text == "حَرْفِيَّةٌ"
    press("F3")
    assert review.editor.text[: review.editor.position] == "وهو رسوم واشكال حرفيه"
    press("Down")
    assert (review.card.match, review.card.isVisible(), review.card.height()) == (None, True, height)


def test_the_editions_vowels_come_only_when_asked_for(review):
    press("Shift+F3")
    assert review.editor.text.startswith("وَهُوَ رُسُومٌ وَاَشْكَالٌ")
    assert review.editor.text.endswith(" القلب")


def test_a_word_choice_from_the_parallel_records_its_source(review, project):
    press("Tab", "Ctrl+1")
    assert review.editor.text == CORRECTED
    assert [str(citation) for citation in lines_of(project)[0].citations] == ["edition, line 2"]


def test_ambiguous_passages_are_all_shown_and_sources_can_be_removed(window, review, qtbot, tmp_path, monkeypatch):
    (tmp_path / "another.txt").write_text(EDITION, "utf-8")
    page = window.opened.library
    page.add([tmp_path / "another.txt"])
    settle(qtbot, window)
    assert review.card.state.text() == "Parallel: ambiguous"
    titles = set()
    for _ in range(4):
        press("Alt+Down")
        titles.add(review.card.match.source.title)
    assert titles == {"edition", "another"}
    press("Ctrl+L")
    page.table.selectAll()
    monkeypatch.setattr(file_choosers_and_prompts, "confirm", lambda *_: True)
    page.remove.trigger()
    settle(qtbot, window)
    assert Channel.PARALLEL not in {offer.channel for offer in review.evidence.offers}


def test_a_rejected_passage_has_no_more_say(review):
    press("Alt+Down", "Alt+Down", "Alt+Down")
    assert review.evidence.chosen.channel is Channel.PARALLEL
    press("Alt+Delete")
    assert "rejected" in review.card.passage.notice
    assert not review.card.take_word.isEnabled()
    assert "parallel" not in review.evidence.offers[0].proposal.origin
