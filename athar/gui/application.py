"""Starting the window, and what happens when something unforeseen goes wrong in it."""

import gc
import sys
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import Qt
from PySide6.QtGui import QFontDatabase, QIcon
from PySide6.QtWidgets import QApplication

from athar.gui import theme, translation
from athar.gui.window import MainWindow
from athar.workflows import preferences
from athar.workflows.models import RESOURCES, naskh_font


def prepare(application: QApplication) -> None:
    # A key's work gives up the interpreter's lock many times, and each time waits this long for a job to give it back.
    sys.setswitchinterval(0.0002)
    # What the imports made is never garbage, and looking through it would be a pause.
    gc.freeze()
    application.setApplicationName("Athar")
    application.setWindowIcon(QIcon(str(RESOURCES / "icons" / "athar.svg")))
    application.setStyle("Fusion")
    QFontDatabase.addApplicationFont(str(naskh_font()))
    size = preferences.recall("size") or ""
    theme.face.family = preferences.recall("font") or theme.Face.family
    theme.face.percent = min(max(int(size), 60), 200) if size.isdecimal() else theme.Face.percent
    translation.install(application)
    theme.apply(application, preferences.recall("theme"))


def run(project: Path | None) -> None:
    application = QApplication(["athar"])
    prepare(application)
    window = MainWindow()

    def present(path: Path | None) -> None:
        window.outdated.connect(renew, Qt.ConnectionType.QueuedConnection)
        window.show()
        if path:
            window.open_project(path)

    def renew(path: Path | None) -> None:
        nonlocal window
        prepare(application)
        old, window = window, MainWindow()
        window.restoreGeometry(old.saveGeometry())
        present(path)
        old.close()
        old.deleteLater()

    def unforeseen(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        if isinstance(error, KeyboardInterrupt):
            window.close()
        else:
            window.apologise(error)

    sys.excepthook = unforeseen
    present(project)
    application.exec()
