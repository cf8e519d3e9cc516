"""With an empty home, Athar and its dependencies write only in Athar's own folders, and open no socket."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from athar.workflows.models.installed import RESOURCES

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the folders and /proc are those of Linux")

OWN_FOLDERS = (".config/Athar", ".local/share/Athar", ".local/state/Athar")
# The system's font library keeps this index of the installed fonts for all programs. It says nothing of the user.
FONT_CACHE = ".cache/fontconfig"

# Python runs this at the start of every process, workers and lessons included. The audit hook sees Python's sockets,
# and the open files at the end show those that a library has opened by itself.
WATCHER = """
import atexit, contextlib, os, sys

def note(event):
    with open(os.environ["WATCHER_LOG"], "a") as log:
        print(event, file=log)

def note_open_sockets():
    for number in os.listdir("/proc/self/fd"):
        with contextlib.suppress(FileNotFoundError):
            if os.readlink(f"/proc/self/fd/{number}").startswith("socket:"):
                note("socket left open")

def audit(event, arguments):
    if event.startswith("socket.") and event != "socket.gethostname":
        note(event)

note("started")
sys.addaudithook(audit)
atexit.register(note_open_sockets)
"""

RECOGNIZER_ALONE = """
import pathlib, sys
from recognizer.model import Model
from recognizer.read_lines_with_onnx import Recognizer
Recognizer(Model.load(pathlib.Path(sys.argv[1])))
assert "athar" not in sys.modules
"""

WINDOW = """
import pathlib
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication
from athar.gui.dialogs.file_choosers_and_prompts import ask_files
from athar.gui.application import prepare
from athar.gui.window import MainWindow
application = QApplication(["athar"])
prepare(application)
window = MainWindow()
window.show()
window.open_project(pathlib.Path("Demo.athar"))
QTimer.singleShot(200, lambda: application.activeModalWidget().reject())
ask_files(window, "Pages")
QTimer.singleShot(0, window.close)
application.exec()
"""


class EmptyHome:
    """Runs Python for a new user, who has no settings and none of this process's environment."""

    def __init__(self, folder):
        self.home = folder / "home"
        self.work = folder / "work"
        self.temporary = folder / "temporary"
        self.log = folder / "log"
        self.hooks = folder / "hooks"
        for each in (self.home, self.work, self.temporary, self.hooks):
            each.mkdir()
        (self.hooks / "sitecustomize.py").write_text(WATCHER)

    def python(self, *arguments):
        environment = {
            "HOME": str(self.home),
            "TMPDIR": str(self.temporary),
            "USER": "scholar",
            "QT_QPA_PLATFORM": "offscreen",
            "PYTHONPATH": os.pathsep.join([str(self.hooks), str(Path(__file__).parents[2])]),
            "WATCHER_LOG": str(self.log),
        }
        command = [sys.executable, *arguments]
        return subprocess.run(command, cwd=self.work, env=environment, input="", capture_output=True, text=True)

    def succeed(self, *arguments):
        result = self.python(*arguments)
        assert result.returncode == 0, result.stderr

    def assert_no_trace(self, least_processes):
        events = self.log.read_text().splitlines()
        assert set(events) == {"started"}
        assert len(events) >= least_processes
        files = [path.relative_to(self.home) for path in self.home.rglob("*") if path.is_file()]
        assert [path for path in files if not any(map(path.is_relative_to, (*OWN_FOLDERS, FONT_CACHE)))] == []
        assert [path for path in self.temporary.rglob("*") if path.is_file()] == []


@pytest.fixture
def user(tmp_path):
    return EmptyHome(tmp_path)


def test_reading_teaching_and_exporting_leave_no_trace(user):
    athar = ("-m", "athar")
    user.succeed(*athar, "demo", "Demo.athar", "--no-window")
    user.succeed(*athar, "transcribe", "Demo.athar/images", "-o", "read", "--jobs", "2")
    text = RESOURCES / "demo" / "muqaddima.txt"
    user.succeed(*athar, "align", "Demo.athar", text, "--approve", "1r", "--approve", "1v")
    lesson = user.python(*athar, "teach", "Demo.athar", "--minutes", "0.15")
    assert "new model" in lesson.stdout + lesson.stderr
    for kind in ("docx", "pdf"):
        user.succeed(*athar, "export", "Demo.athar", "--format", kind, "-o", f"edition.{kind}")
    user.assert_no_trace(least_processes=9)


def test_the_recognizer_package_alone_leaves_no_trace(user):
    user.succeed("-c", RECOGNIZER_ALONE, RESOURCES / "models" / "athar-arabic.safetensors")
    user.assert_no_trace(least_processes=1)


def test_the_window_leaves_no_trace(user):
    user.succeed("-m", "athar", "demo", "Demo.athar", "--no-window")
    user.succeed("-c", WINDOW)
    user.assert_no_trace(least_processes=2)
