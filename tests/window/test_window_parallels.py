from dataclasses import replace

import pytest
from driving import answer, press, settle, type_text
from lxml import etree
from samples import lines_of, reading, spaced

from athar.evidence.suggestions.whole_line_wordings import Channel
from athar.gui.dialogs import file_choosers_and_prompts
from athar.store import changes
from athar.workflows.models.installed import load_model

EDITION = "وَهُوَ رُسُومٌ وَأَشْكَالٌ حَرْفِيَّةٌ تَدُلُّ عَلَى الْكَلِمَاتِ الْمَسْمُوعَةِ الدَّالَّةِ عَلَى مَا فِي النَّفْسِ"
FRAMES = [*"وهو رسوم واش", {"ل": 0.8, "ك": 0.2}, *"ال حرفيه تدل على الكلمات المسموعه الداله علي ما في القلب"]
CORRECTED = "وهو رسوم واشكال حرفيه تدل على الكلمات المسموعه الداله علي ما في القلب"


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


def test_one_key_takes_the_supported_words_and_one_notes_a_variant(athar, review, project, tmp_path):
    assert review.card.state.text().startswith("Parallel: unique.")
    assert "&lt;b&gt;قبل" in review.card.passage.text()
    press("F3", "F4")
    assert review.editor.text == CORRECTED
    assert not review.card.note.isEnabled()
    press("Home")
    type_text("ثم ")
    press("Return")
    athar("export", project.path, "--format", "tei", "-o", tmp_path / "e.xml")
    root = etree.parse(tmp_path / "e.xml")
    line, source = root.find(".//{*}body//{*}seg"), root.find(".//{*}listBibl/{*}bibl")
    assert [part.text for part in source] == ["edition", "line 2"]
    assert line.get("source") == line.find("{*}app/{*}rdg").get("source") == "#" + source.values()[0]
    assert [line.text, *(part.text for part in line[0])] == ["ثم " + CORRECTED.removesuffix("القلب"), "القلب", "النفس"]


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
    assert review.card.state.text().startswith("Parallel: ambiguous.")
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
    assert "rejected" in review.card.state.text()
    assert not review.card.take.isEnabled()
    assert "parallel" not in review.evidence.offers[0].proposal.origin
