"""A throwaway project in a real window, and timing."""

import os
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEvent, QEventLoop, Qt, QTimer
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from athar.gui.application import prepare
from athar.gui.lessons.lesson_scheduler import AUTOMATIC_LESSONS
from athar.gui.screens.manuscript_screen import ManuscriptScreen
from athar.gui.window import MainWindow
from athar.workflows.importing import import_pages
from athar.workflows.library.known_texts import use_library
from athar.workflows.local_files import preferences
from athar.workflows.project import Project
from athar.workflows.recognition import recognise
from athar.workflows.report import Report


def milliseconds(steps: Iterable[Callable[[], object]]) -> dict[str, float]:
    times = []
    for step in steps:
        start = time.perf_counter()
        step()
        times.append(1000 * (time.perf_counter() - start))
    return {"median_ms": round(float(np.median(times)), 1), "p95_ms": round(float(np.percentile(times, 95)), 1)}


def rest(seconds: float) -> None:
    """In an event loop, which unlike QTest.qWait lets other threads run as the real window does."""
    QTimer.singleShot(round(1000 * seconds), (loop := QEventLoop()).quit)
    loop.exec()


def press(shortcut: str) -> None:
    keys = QKeySequence(shortcut)[0]  # type: ignore[index]
    if focus := QApplication.focusWidget():
        QTest.sendKeyEvent(QTest.KeyAction.Click, focus, keys.key(), "", keys.keyboardModifiers())


def type_character(char: str) -> None:
    if focus := QApplication.focusWidget():
        QApplication.sendEvent(focus, QKeyEvent(QEvent.Type.KeyPress, 0, Qt.KeyboardModifier.NoModifier, char))


def idle_window() -> MainWindow:
    """Return a window that starts no lesson by itself. `XDG_CONFIG_HOME` must name a scratch folder by now."""
    preferences.remember(AUTOMATIC_LESSONS, "off")
    return MainWindow()


@contextmanager
def window_on(pages: Path, library: Path | None = None) -> Iterator[ManuscriptScreen]:
    """The pages, imported and read. Their own text comes along only as imported evidence."""
    with tempfile.TemporaryDirectory(prefix="athar-") as scratch:
        os.environ |= dict.fromkeys(("XDG_CONFIG_HOME", "XDG_DATA_HOME"), scratch)
        with Project.create(Path(scratch, "Benchmark.athar")) as project:
            import_pages(project, [pages], Report())
            recognise(project, Report())
            use_library(project, library)
        if not QApplication.instance():
            prepare(QApplication(["athar"]))
        window = idle_window()
        window.show()
        window.resize(1440, 900)
        window.open_project(project.path)
        QTest.qWaitForWindowActive(window)
        if window.opened:
            yield window.opened.manuscript
        window.close()
        window.finish()
