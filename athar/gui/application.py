"""This module starts the window, and passes unforeseen errors to it."""

import gc
import os
import sys
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QSettings
from PySide6.QtGui import QFontDatabase, QIcon
from PySide6.QtWidgets import QApplication

from athar.gui.dialogs import settings_and_shortcut_list
from athar.gui.window import MainWindow
from athar.workflows.local_files import preferences
from athar.workflows.models.installed import RESOURCES, naskh_font


def prepare(application: QApplication) -> None:
    """Set up the interpreter, and the application's name, fonts, language and colours, before any window exists."""
    # Handling a key releases the interpreter's lock many times. Each time, a running job may keep it for this long.
    sys.setswitchinterval(0.0002)
    # The objects that the imports made are never garbage, and collections that visit them would pause the window.
    gc.freeze()
    # Qt's file dialog remembers the folders that it has shown, by default in a file that all Qt programs share.
    QSettings.setPath(QSettings.Format.NativeFormat, QSettings.Scope.UserScope, str(preferences.config_folder()))
    application.setApplicationName("Athar")
    application.setWindowIcon(QIcon(str(RESOURCES / "icons" / "athar.svg")))
    application.setStyle("Fusion")
    QFontDatabase.addApplicationFont(str(naskh_font()))
    settings_and_shortcut_list.apply(application)


def run(project: Path | None) -> None:
    """Show the window, with this project if one is given, and return when the window has closed."""
    application = QApplication(["athar"])
    prepare(application)
    window = MainWindow()

    def handle_unforeseen(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        if isinstance(error, KeyboardInterrupt):
            window.close()
        else:
            window.apologise(error)

    sys.excepthook = handle_unforeseen
    window.show()
    if project:
        window.open_project(project)
    application.exec()
    window.finish()
    if not window.background.wait_for_abandoned(seconds=0.5):
        # Python would wait for a cancelled job that is still computing. Every write is safe against being killed.
        os._exit(0)
