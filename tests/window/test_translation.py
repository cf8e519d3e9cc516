import re
import runpy
from pathlib import Path

import pytest
from PySide6.QtCore import QTranslator

from athar.gui import translation
from athar.workflows.local_files import preferences

TOOL = runpy.run_path(str(Path(__file__).parents[2] / "packaging" / "translate.py"))


def test_every_sentence_is_translated_and_compiled_with_its_blanks(qapp):
    assert (compiled := QTranslator()).load("athar_ar", str(translation.FOLDER))
    known = TOOL["translations"]()
    for context, sources in TOOL["sources"]().items():
        for source in sources:
            assert (text := known.get((context, source))), f"Run packaging/translate.py for: {source}"
            assert compiled.translate(context, source) == text
            # A blank at the end of an English word is its plural.
            assert set(re.findall(r"\{\d+\}", text)) == set(re.findall(r"(?<!line)\{\d+\}", source)), source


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
    message = translation.said(f"{tmp_path} is not an Athar project.")
    assert str(tmp_path) in message
    assert not re.search("[a-z]", message.replace(str(tmp_path), ""))
