import pickle
import re
import runpy
import shutil
from pathlib import Path

import pytest
from driving import menu_entries, press
from PySide6.QtCore import QCoreApplication, QTranslator

from athar.domain import Proposal, Source
from athar.errors import UserError, explain
from athar.evidence.suggestions.suggester import OWN_MODEL, PARALLEL
from athar.gui import translation
from athar.gui.widgets.display_names import folio_name
from athar.workflows.local_files import preferences
from athar.workflows.project import Project
from recognizer.messages import Message

TOOL = runpy.run_path(str(Path(__file__).parents[2] / "packaging" / "translate.py"))


@pytest.mark.parametrize(
    ("file", "counts"), [(TOOL["ARABIC"], (0, 1, 2, 3, 11, 100)), (TOOL["ENGLISH"], (1, 2))], ids=["ar", "en"]
)
def test_every_sentence_is_translated_and_compiled_with_its_blanks_and_plurals(qapp, tmp_path, file, counts):
    compiled = QTranslator()
    assert compiled.load(file.stem, str(translation.FOLDER))
    updated = Path(shutil.copy(file, tmp_path))
    TOOL["update"](updated)
    found = TOOL["translations"](updated)
    assert "UndoHistory" in {context for context, _ in found}
    for (context, source), forms in found.items():
        in_use = [compiled.translate(context, source, None, count) for count in (counts if "%n" in source else [-1])]
        assert in_use == forms, f"Run packaging/translate.py for: {source}"
        for form in forms:
            assert set(re.findall(r"\{\d+", form)) == set(re.findall(r"\{\d+", source)), source
            assert "(s)" not in form


def test_the_arabic_keeps_to_the_glossary():
    for (_, source), forms in TOOL["translations"](TOOL["ARABIC"]).items():
        letters = re.sub("[\u064b-\u0652&]", "", " ".join(forms))
        assert not re.search("حبر|نظير|نظائر|تعليم|تعلم|درس", letters), source
        if re.search(r"\bnot(ed|ing)\b|apparatus|install", source, re.IGNORECASE):
            assert not re.search("ثبت|ثبات", letters), source


def test_english_has_its_plurals_and_keeps_an_arabic_name_apart_from_the_numbers_after_it(window):
    counted = [QCoreApplication.translate("UndoHistory", "the approval of %n line(s).", "", n) for n in (1, 3)]
    assert counted == ["the approval of one line.", "the approval of 3 lines."]
    assert translation.translated(Message("{0}: {1}", "زيد", 12)) == "\u2068زيد\u2069: 12"


@pytest.mark.parametrize("language", ["en", "ar"])
def test_menus_fit_a_low_screen_and_no_two_of_their_entries_share_a_letter(language, request, project):
    if language == "ar":
        request.getfixturevalue("in_arabic")
    window = request.getfixturevalue("window")
    window.open_project(project.path)
    bar = window.menuBar()
    assert all("&" in title.text() for title in bar.actions())
    for menu in (bar, *(entry.menu() for entry in menu_entries(bar) if entry.menu())):
        texts = [entry.text() for entry in menu.actions()]
        letters = re.findall("&(.)", " ".join(texts).lower())
        assert len(letters) == len(set(letters)), texts
        assert menu.sizeHint().height() <= 640, texts


def test_a_message_keeps_its_template_in_another_process():
    message = pickle.loads(pickle.dumps(Message("{0} cannot be used: {1}.", Message("A file"), "{1}")))
    assert (message, message.template) == ("A file cannot be used: {1}.", "{0} cannot be used: {1}.")
    assert [type(argument) for argument in message.arguments] == [Message, str]


@pytest.fixture
def in_arabic(qapp):
    preferences.remember("language", "ar")
    yield
    preferences.remember("language", "en")
    translation.install(qapp)


def test_the_window_in_arabic_is_mirrored_and_so_are_the_messages_from_below(in_arabic, window, project, tmp_path):
    window.open_project(project.path)
    assert window.isRightToLeft()
    titles = [entry.text() for entry in menu_entries(window.menuBar())]
    assert len(titles) > 80
    assert all(re.search("[ء-ي]", title) for title in titles if title)
    window.open_project(tmp_path)
    (message,) = window.notice.messages
    assert str(tmp_path) in message
    assert not re.search("[a-z]", message.replace(str(tmp_path), ""))


def test_folio_numbers_and_logged_names_of_models_are_shown_in_arabic(in_arabic, window, project):
    assert [folio_name(name)[1:-1] for name in ("12v–13r", "3bis r", "cover")] == ["12ظ–13و", "3 مكرر و", "cover"]
    window.open_project(project.path)
    logged_origin = " + ".join(("Merging", OWN_MODEL, PARALLEL))
    window.opened.project_state.accept(Proposal(Source.LANGUAGE, "قال", logged_origin))
    press("F6")
    history = window.opened.manuscript.review.history.toPlainText()
    assert "Merging + كلمات هذا المشروع + المصدر" in re.sub("[\u200f\u2066-\u2069]", "", history)


def test_a_name_that_is_also_a_word_of_the_interface_is_not_translated(in_arabic, window, tmp_path):
    with Project.create(tmp_path / "Merging.athar") as project, pytest.raises(UserError) as raised:
        project.find_page("Exporting")
    message = translation.translated(explain(raised.value))
    assert re.findall("[A-Za-z]+", message) in (["Merging", "Exporting"], ["Exporting", "Merging"])
    assert re.search("[ء-ي]", translation.translated(Message("Merging")))
