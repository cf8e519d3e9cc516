import shutil
import sqlite3
import subprocess
import sys
import zipfile
from datetime import timedelta
from pathlib import Path

import pytest
from driving import answer, settle, type_text
from PySide6.QtWidgets import QMessageBox
from samples import DATED, contents, lines_of

from athar.domain import now
from athar.errors import ProjectError
from athar.store.database import Database
from athar.workflows import backups
from athar.workflows.exporting import FORMATS, export
from athar.workflows.project import Project
from athar.workflows.report import Report
from athar.workflows.review import Review


def decide(project, text, line=0):
    return Review(project, "editor").decide(lines_of(project)[line], text)


def test_a_deleted_project_comes_back_from_its_backup(athar, project, tmp_path):
    athar("decide", project.path, "1r", lines_of(project)[0].line.name, "--text", DATED)
    project.close()
    shutil.rmtree(project.path)
    _, origin, file = athar("restore").stdout.rstrip("\n").split("\t")
    assert origin == str(project.path)
    athar("restore", file, "-o", tmp_path / "back.athar")
    athar("check", tmp_path / "back.athar")
    assert "already exists" in athar("restore", file, "-o", tmp_path / "back.athar", code=1).stderr
    with Project(tmp_path / "back.athar") as restored:
        assert lines_of(restored)[0].text == DATED


def test_backups_thin_out_with_age_and_none_is_made_of_no_change(project, monkeypatch):
    start = now().replace(month=1, day=1, hour=0)
    times = [start + timedelta(days=days, hours=hours) for days in (0, 40, 70, 71, 72, 73, 74) for hours in range(3)]
    for number, time in enumerate(times):
        monkeypatch.setattr(backups, "now", lambda time=time: time)
        decide(project, str(number))
        assert backups.back_up(project)
        assert backups.back_up(project, at_once=True) is None
    ages = [((each.time - start + timedelta(seconds=1)).days, each.time.hour) for each in backups.all_backups()]
    assert ages == [(74, 2), (74, 1), (74, 0), (73, 2), (72, 2), (71, 2), (40, 2), (0, 2)]


def test_the_window_backs_up_on_closing_and_restores(window, qtbot, project, tmp_path, monkeypatch):
    decide(project, DATED)
    window.open_project(project.path)
    window.open_project(tmp_path / "other.athar", create=True)
    monkeypatch.setattr(
        "athar.gui.dialogs.file_choosers_and_prompts.ask_new_project", lambda *_: tmp_path / "back.athar"
    )
    with answer(""):
        window.backups_and_checkpoints.restore.trigger()
    settle(qtbot, window)
    assert (window.opened.project_state.project.title, lines_of(window.opened.project_state.project)[0].text) == (
        "back",
        DATED,
    )


@pytest.mark.parametrize(("pragma", "cause"), [("max_page_count = 1", "disk is full"), ("query_only = 1", "read-only")])
def test_a_project_that_cannot_be_written_says_why_and_loses_nothing(project, monkeypatch, pragma, cause):
    decide(project, DATED)
    connect = Database._connect

    def limited(self):
        (connection := connect(self)).execute(f"PRAGMA {pragma}")
        return connection

    with monkeypatch.context() as patch:
        patch.setattr(Database, "_connect", limited)
        with Project(project.path) as full, pytest.raises(ProjectError, match=cause):
            [decide(full, "كلمة " * 1900, line) for line in range(20)]
    assert lines_of(project)[0].log[0].text == DATED
    assert project.database.faults() == []


def test_a_moved_project_works_and_its_exports_name_no_folder(athar, project, demo_pages, tmp_path):
    decide(project, DATED)
    project.close()
    (home := tmp_path / "private place").mkdir()
    athar("check", moved := project.path.rename(home / "m.athar"))
    with Project(moved) as opened:
        for kind in FORMATS:
            export(opened, kind, tmp_path / "out" / kind, Report(), audit=kind == "tei")
    zipfile.ZipFile(tmp_path / "out" / "docx").extractall(tmp_path / "out" / "unpacked")
    for path in contents(tmp_path / "out"):
        assert not any(name.encode() in path.read_bytes() for name in (tmp_path.name, home.name, str(demo_pages)))


def test_work_in_a_synchronised_folder_s_stray_copy_is_noticed_and_merged(athar, project, tmp_path):
    project.save_copy(tmp_path / "laptop.athar", Report())
    with Project(tmp_path / "laptop.athar") as laptop:
        decide(laptop, DATED)
    stray = shutil.copy(laptop.path / "project.sqlite", project.path / "project (conflicted copy).sqlite")
    assert "another computer" in athar("check", project.path, code=1).stderr
    athar("merge", project.path, stray)
    assert lines_of(project)[0].text == DATED
    athar("check", project.path)


def test_a_damaged_project_does_not_push_out_its_backups(project):
    sound = backups.back_up(project)
    decide(project, DATED)
    project.close()
    with sqlite3.connect(file := project.path / "project.sqlite") as connection:
        page, size = connection.execute(
            "SELECT rootpage, page_size FROM sqlite_master, pragma_page_size WHERE name = 'readings'"
        ).fetchone()
    connection.close()
    with file.open("r+b") as opened:
        opened.seek((page - 1) * size)
        opened.write(b"\xff" * size)
    with Project(project.path) as damaged, pytest.raises(ProjectError, match="damaged"):
        backups.back_up(damaged, at_once=True)
    assert [each.file for each in backups.all_backups()] == [sound]


def test_an_unforeseen_error_is_logged_and_keeps_the_draft(window, project):
    window.open_project(project.path)
    window.opened.manuscript.review.editor.selectAll()
    type_text("مسودة")
    window.apologise(ZeroDivisionError("<b>unforeseen</b>"))
    box = window.findChild(QMessageBox)
    assert "unforeseen" not in box.text() + box.informativeText()
    assert "ZeroDivisionError" in Path(box.informativeText().partition("file: ")[2]).read_text("utf-8")
    assert lines_of(project)[0].draft == "مسودة"
    box.close()


def test_help_loads_no_heavy_library():
    script = "import sys, athar.cli; print(sorted({'numpy', 'PySide6', 'sqlalchemy', 'lxml'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "[]\n"
