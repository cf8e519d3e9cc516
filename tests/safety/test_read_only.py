"""Reading a project or a library changes nothing on disk."""

import os
import shutil
import subprocess
import sys
import threading
import time
from pathlib import Path

import pytest
from samples import DATED, lines_of

from athar.errors import BusyError, ReadOnlyError
from athar.formats.files import file_digest
from athar.workflows.library.known_texts import add_to_library, library_sources
from athar.workflows.project import DATABASE, Project, waiting_until_cancelled, without_waiting
from athar.workflows.report import CancelledError, Report
from athar.workflows.review import Review

RELEASED = sorted((Path(__file__).parents[1] / "released").glob("*.athar"))
KNOWN_TEXT = "الحمد لله الذي خلق السماوات والارض وجعل الظلمات والنور ثم الذين كفروا بربهم يعدلون"


def tree(folder):
    """Return every name under the folder, with each file's digest and time."""
    return {path: path.is_file() and (file_digest(path), path.stat().st_mtime_ns) for path in folder.rglob("*")}


def copy_with_a_decision_only_in_the_wal(project, target):
    Review(project).decide(lines_of(project)[0], DATED)
    shutil.copytree(project.path, target)
    assert DATED.encode() not in (target / DATABASE).read_bytes()
    return target


@pytest.mark.parametrize("released", RELEASED, ids=lambda path: path.stem)
def test_each_released_format_is_read_whole_and_left_as_it_is(athar, released, tmp_path):
    path = shutil.copytree(released, tmp_path / "Old.athar")
    before = tree(path)
    with Project(path, read_only=True) as old, Project(shutil.copytree(released, tmp_path / "New.athar")) as upgraded:
        assert old.read_only
        assert not upgraded.read_only
        assert lines_of(old) == lines_of(upgraded)
        word = lines_of(old)[0].text.split()[0]
        with pytest.raises(ReadOnlyError, match="read-only"):
            old.put_setting("model", "other")
    assert word in athar("search", path, word).stdout
    for kind in ("page", "tei", "jsonl", "lines"):
        athar("export", path, "--format", kind, "-o", tmp_path / kind)
    athar("check", path)
    athar("library", "list", path)
    athar("library", "match", path, stdin=KNOWN_TEXT)
    assert tree(path) == before


@pytest.mark.parametrize("released", RELEASED, ids=lambda path: path.stem)
def test_the_library_commands_leave_the_other_project_as_it_is(athar, released, empty, tmp_path):
    other = shutil.copytree(released, tmp_path / "Other.athar")
    before = tree(other)
    athar("library", "add", empty.path, other)
    athar("library", "use", empty.path, other, code=0 if (other / "library").exists() else 1)
    athar("library", "match", empty.path, stdin=KNOWN_TEXT)
    assert library_sources(empty)
    assert tree(other) == before


@pytest.mark.parametrize("released", RELEASED, ids=lambda path: path.stem)
def test_merge_and_collate_leave_the_other_project_as_it_is_even_when_refused(athar, released, empty, tmp_path):
    ours = shutil.copytree(released, tmp_path / "Ours.athar")
    other = shutil.copytree(released, tmp_path / "Other.athar")
    before = tree(other)
    athar("merge", ours, other)
    athar("merge", empty.path, other, code=1)
    athar("collate", empty.path, f"B={other}", code=1)
    assert tree(other) == before


@pytest.mark.parametrize("with_shm", [True, False])
def test_decisions_that_lie_only_in_the_wal_are_read_and_stay_there(project, tmp_path, with_shm):
    crashed = copy_with_a_decision_only_in_the_wal(project, tmp_path / "Crashed.athar")
    if not with_shm:
        (crashed / f"{DATABASE}-shm").unlink()
    before = tree(crashed)
    with Project(crashed, read_only=True) as opened:
        assert lines_of(opened)[0].text == DATED
    assert tree(crashed) == before


def test_a_project_in_use_can_be_read_and_its_owner_goes_on_writing(project):
    record = Review(project).decide(lines_of(project)[0], DATED)
    with Project(project.path, read_only=True) as reader:
        assert lines_of(reader)[0].text == DATED
        Review(project).decide(record, "نص")
        with Project(project.path) as second_window:
            Review(second_window).decide(lines_of(second_window)[1], "سطر")
    assert [record.text for record in lines_of(project)[:2]] == ["نص", "سطر"]


def test_a_borrowed_library_with_a_lost_index_still_matches_and_is_left_as_it_is(athar, project, empty, tmp_path):
    (tmp_path / "known.txt").write_text(KNOWN_TEXT, "utf-8")
    add_to_library(project, [tmp_path / "known.txt"], Report())
    project.close()
    shutil.rmtree(project.path / "library" / "index")
    before = tree(project.path)
    athar("library", "use", empty.path, project.path)
    assert '"unique"' in athar("library", "match", empty.path, stdin=KNOWN_TEXT).stdout
    assert tree(project.path) == before


def run_without_privileges(*arguments):
    """Run the command line in a process that file permissions bind, as they do not bind root."""
    command = [sys.executable, "-m", "athar", *map(str, arguments)]
    if os.getuid() == 0:
        command = ["setpriv", "--bounding-set=-all", "--inh-caps=-all", *command]
    return subprocess.run(command, capture_output=True, text=True)


@pytest.mark.skipif(sys.platform == "win32", reason="uses POSIX permissions")
@pytest.mark.parametrize("was_closed", [True, False])
def test_a_project_without_write_permission_is_read_and_refuses_a_decision(project, tmp_path, was_closed):
    path = copy_with_a_decision_only_in_the_wal(project, tmp_path / "Locked.athar")
    if was_closed:
        Project(path).close()
    for item in (path, *path.rglob("*")):
        item.chmod(0o555 if item.is_dir() else 0o444)
    before = tree(path)
    exported = run_without_privileges("export", path, "--format", "text", "-o", tmp_path / "t.txt")
    assert exported.returncode == 0, exported.stderr
    assert DATED in (tmp_path / "t.txt").read_text("utf-8")
    refused = run_without_privileges("decide", path, "1r", lines_of(project)[1].line.name, "--text", "ن")
    assert refused.stderr == f"Error: {path} is read-only; copy it to a folder that you can write to.\n"
    assert tree(path) == before


def test_a_checkpoint_puts_decisions_into_the_database_file(project):
    Review(project).decide(lines_of(project)[0], DATED)
    with project.database.writing():
        # This would wait for the lock if a checkpoint needed it.
        assert project.checkpoint()
    assert DATED.encode() in (project.path / DATABASE).read_bytes()


def test_a_write_can_be_tried_without_waiting_for_the_lock(project):
    locked = threading.Event()
    release = threading.Event()

    def long_job():
        with project.database.writing():
            locked.set()
            release.wait(20)

    job = threading.Thread(target=long_job)
    job.start()
    locked.wait()
    started = time.monotonic()
    with without_waiting(), pytest.raises(BusyError) as refusal:
        project.put_setting("key", "first")
    assert time.monotonic() - started < 5
    assert "program" not in str(refusal.value)
    threading.Timer(0.2, release.set).start()
    project.put_setting("key", "second")
    job.join()
    assert project.setting("key") == "second"


def test_a_job_waits_for_the_lock_until_it_is_cancelled(project):
    report = Report()
    threading.Timer(0.3, report.cancel).start()
    waiting = waiting_until_cancelled(report.stop_if_cancelled)
    with Project(project.path) as other, other.database.writing(), waiting, pytest.raises(CancelledError):
        project.put_setting("key", "first")
    project.put_setting("key", "second")
    assert project.setting("key") == "second"
