import pickle
import re
import runpy
import shutil
from pathlib import Path

import pytest
from PySide6.QtCore import QTranslator

from athar.errors import UserError, explain
from athar.gui import translation
from athar.workflows.local_files import preferences
from athar.workflows.project import Project
from recognizer.messages import Message

TOOL = runpy.run_path(str(Path(__file__).parents[2] / "packaging" / "translate.py"))


def test_every_sentence_is_translated_and_compiled_with_its_blanks(qapp, tmp_path):
    compiled = QTranslator()
    assert compiled.load("athar_ar", str(translation.FOLDER))
    updated = Path(shutil.copy(TOOL["FILE"], tmp_path))
    TOOL["update"](updated)
    found = TOOL["translations"](updated)
    assert {"messages", "MainWindow"} <= {context for context, _ in found}
    for (context, source), text in found.items():
        assert text and compiled.translate(context, source) == text, f"Run packaging/translate.py for: {source}"
        assert set(re.findall(r"\{\d+\}", text)) == set(re.findall(r"\{\d+\}", source)), source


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
    titles = [action.text() for menu in window.menuBar().actions() for action in (menu, *menu.menu().actions())]
    assert len(titles) > 80
    assert all(re.search("[ء-ي]", title) for title in titles if title)
    window.open_project(tmp_path)
    (message,) = window.notice.messages
    assert str(tmp_path) in message
    assert not re.search("[a-z]", message.replace(str(tmp_path), ""))


def test_a_name_that_is_also_a_word_of_the_interface_is_not_translated(in_arabic, window, tmp_path):
    with Project.create(tmp_path / "Merging.athar") as project, pytest.raises(UserError) as raised:
        project.find_page("Exporting")
    message = translation.translated(explain(raised.value))
    assert re.findall("[A-Za-z]+", message) in (["Merging", "Exporting"], ["Exporting", "Merging"])
    assert re.search("[ء-ي]", translation.translated(Message("Merging")))
