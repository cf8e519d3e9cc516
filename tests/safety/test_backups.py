"""Backups with a wrong clock, a damaged database, a full disk and a killed process."""

import os
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from datetime import timedelta

import pytest
from samples import DATED, contents, lines_of

from athar.domain import now
from athar.errors import ProjectError
from athar.workflows import backups
from athar.workflows.exporting import export
from athar.workflows.local_files import preferences
from athar.workflows.project import DATABASE, Project
from athar.workflows.report import Report
from athar.workflows.review import Review


def decide(project, text):
    return Review(project, "editor").decide(lines_of(project)[0], text)


def first_text(backup, path):
    backups.restore(backup, path, Report())
    with Project(path) as restored:
        return lines_of(restored)[0].text


@pytest.mark.parametrize("step", [timedelta(hours=1), timedelta(days=-40)], ids=["set back once", "set back often"])
def test_the_newest_backups_stay_when_the_clock_is_set_back(project, monkeypatch, tmp_path, step):
    start = now()
    times = [start + timedelta(days=31 * months) for months in range(6)]
    times += [start - timedelta(days=400) + step * number for number in range(4)]
    made = []
    for number, moment in enumerate(times):
        monkeypatch.setattr(backups, "now", lambda moment=moment: moment)
        decide(project, str(number))
        made.append(backups.back_up(project))
        assert made[-1].is_file()
        assert backups.back_up(project, at_once=True) is None
    assert [backup.file for backup in backups.all_backups()[:3]] == made[:-4:-1]
    assert first_text(backups.all_backups()[0], tmp_path / "Back.athar") == "9"


def test_a_stray_file_or_a_lost_description_hides_no_backup(project, tmp_path):
    decide(project, DATED)
    file = backups.back_up(project)
    (file.parent / "9 notes.sqlite").write_bytes(b"notes")
    (file.parent / "about.json").unlink()
    assert first_text(backups.all_backups()[0], tmp_path / "Back.athar") == DATED


@pytest.mark.parametrize("missing", [1, 100, 512, 4095, 4096])
def test_a_database_that_is_cut_short_fails_the_check_and_is_not_backed_up(athar, project, tmp_path, missing):
    sound = backups.back_up(project)
    name = decide(project, DATED).line.name
    project.close()
    os.truncate(project.path / DATABASE, (project.path / DATABASE).stat().st_size - missing)
    before = contents(project.path)
    for arguments in (["check"], ["export", "-o", tmp_path / "out"], ["decide", "1r", name, "--text", "نص"]):
        assert "damaged" in athar(arguments[0], project.path, *arguments[1:], code=1).stderr
    with pytest.raises(ProjectError, match="damaged"), Project(project.path) as damaged:
        backups.back_up(damaged, at_once=True)
    assert [backup.file for backup in backups.all_backups()] == [sound]
    assert contents(project.path) == before


def test_what_is_left_of_a_database_that_is_cut_short_can_be_rescued(project, tmp_path):
    decide(project, DATED)
    project.close()
    os.truncate(project.path / DATABASE, (project.path / DATABASE).stat().st_size - 1)
    report = Report()
    with Project(project.path) as damaged:
        assert damaged.read_only
        export(damaged, "text", tmp_path / "rescued.txt", report)
    assert DATED in (tmp_path / "rescued.txt").read_text("utf-8")
    assert "cut short" in report.failures[0]


def test_an_interrupted_checkpoint_is_no_damage(athar, project, tmp_path):
    decide(project, "كلمة " * 1900)
    assert project.checkpoint()
    crashed = tmp_path / "Crashed.athar"
    # Another process reads the files, since closing them here would drop this one's locks.
    script = "import shutil, sys; shutil.copytree(*sys.argv[1:])"
    subprocess.run([sys.executable, "-c", script, project.path, crashed], check=True)
    os.truncate(crashed / DATABASE, (crashed / DATABASE).stat().st_size - 100)
    athar("check", crashed)
    with Project(crashed) as opened:
        assert not opened.read_only


@pytest.mark.parametrize(
    "query",
    [
        "SELECT posteriors FROM readings ORDER BY length(posteriors)",
        "SELECT alternatives FROM readings",
        "SELECT CAST(time AS BLOB) FROM decisions",
    ],
    ids=["posteriors", "alternatives", "decision"],
)
def test_a_value_that_cannot_be_read_fails_the_check_and_is_not_backed_up(athar, project, query):
    decide(project, DATED)
    project.close()
    file = project.path / DATABASE
    with closing(sqlite3.connect(file)) as connection:
        stored = connection.execute(query).fetchone()[0][10:30]
    file.write_bytes(file.read_bytes().replace(stored, bytes(len(stored))))
    assert "damaged" in athar("check", project.path, code=1).stderr
    with Project(project.path) as damaged, pytest.raises(ProjectError, match="damaged"):
        backups.back_up(damaged)
    assert backups.all_backups() == []


def test_a_full_backup_disk_is_not_blamed_on_the_project(project, monkeypatch):
    connect = sqlite3.connect

    def with_little_room(target, *arguments, **options):
        connection = connect(target, *arguments, **options)
        if str(target).startswith(str(preferences.data_folder())):
            connection.execute("PRAGMA max_page_count = 2")
        return connection

    monkeypatch.setattr(sqlite3, "connect", with_little_room)
    with pytest.raises(ProjectError, match="full") as refusal:
        backups.back_up(project)
    assert str(preferences.data_folder()) in str(refusal.value)
    assert project.title not in str(refusal.value)
    assert not list(preferences.data_folder().rglob("*.partial*"))


def test_an_unforeseen_error_in_a_backup_is_reported_and_the_decision_stands(athar, project, monkeypatch):
    monkeypatch.setattr(backups, "back_up", lambda *_, **__: 1 / 0)
    result = athar("decide", project.path, "1r", lines_of(project)[0].line.name, "--text", DATED)
    assert "No backup was made" in result.stderr
    assert lines_of(project)[0].text == DATED


STALLED_RESTORE = """
import sys
from pathlib import Path
from athar.workflows import backups
from athar.workflows.local_files import preferences
from athar.workflows.report import Report

class Stalling(Report):
    def progress(self, done, total, doing):
        print("restoring", flush=True)
        sys.stdin.read()

preferences.data_folder = lambda: Path(sys.argv[1])
backups.restore(backups.all_backups()[0], Path(sys.argv[2]), Stalling())
"""


@pytest.mark.parametrize("next_job", ["backup", "restore"])
def test_the_folder_of_a_killed_restore_is_removed_and_that_of_a_running_one_is_not(project, tmp_path, next_job):
    backups.back_up(project)
    target = tmp_path / "elsewhere" / "Back.athar"
    command = [sys.executable, "-c", STALLED_RESTORE, preferences.data_folder(), target]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout.readline() == "restoring\n"
        backups.back_up(project)
        assert len(list(target.parent.glob(".*.partial"))) == 1
        process.kill()
    if next_job == "backup":
        backups.back_up(project)
    else:
        backups.restore(backups.all_backups()[0], target, Report())
    assert not list(target.parent.glob(".*"))


def test_an_old_partial_folder_is_removed_even_if_nothing_records_it(project, tmp_path):
    backups.back_up(project)
    left = tmp_path / f".{'a' * 32}.partial"
    own = tmp_path / ".my notes.partial"
    last_week = time.time() - timedelta(days=7).total_seconds()
    for folder in (left, own):
        (folder / "images").mkdir(parents=True)
        os.utime(folder, (last_week, last_week))
    backups.restore(backups.all_backups()[0], tmp_path / "Back.athar", Report())
    assert list(tmp_path.glob(".*.partial")) == [own]
