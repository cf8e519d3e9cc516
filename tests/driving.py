"""Using the window as a person does: keys go to whichever widget has the focus."""

from contextlib import contextmanager

from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication


def _focus():
    return QApplication.focusWidget() or QApplication.activeWindow()


def press(*shortcuts):
    for shortcut in shortcuts:
        keys = QKeySequence(shortcut)[0]
        QTest.sendKeyEvent(QTest.KeyAction.Click, _focus(), keys.key(), "", keys.keyboardModifiers())


def type_text(text):
    for char in text:
        QApplication.sendEvent(_focus(), QKeyEvent(QEvent.Type.KeyPress, 0, Qt.KeyboardModifier.NoModifier, char))


@contextmanager
def answer(*texts):
    """Type each text, and Enter, into the dialogs that the block opens."""
    window, waiting, answered = QApplication.activeWindow(), list(texts), []

    def reply():
        dialog = QApplication.activeModalWidget()
        if dialog and dialog not in answered and dialog.isActiveWindow():
            answered.append(dialog)
            type_text(waiting.pop(0))
            if popup := QApplication.activePopupWidget():
                popup.close()
            QTest.keyClick(dialog.focusWidget(), Qt.Key.Key_Return)

    timer, patience = QTimer(interval=20), QTimer(interval=10_000)
    timer.timeout.connect(reply)
    patience.timeout.connect(lambda: QApplication.activeModalWidget().reject())
    timer.start()
    patience.start()
    yield
    timer.stop()
    patience.stop()
    assert not waiting
    window.activateWindow()
    assert QTest.qWaitForWindowActive(window)


def settle(qtbot, window):
    qtbot.waitUntil(lambda: not (window.jobs.busy or window.errands.busy or window.lessons.busy), timeout=60_000)
