"""Using the window as a person does: keys go to whichever widget has the focus."""

from contextlib import contextmanager

from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QLabel


def _focus():
    return QApplication.focusWidget() or QApplication.activeWindow()


def press(*shortcuts):
    for shortcut in shortcuts:
        keys = QKeySequence(shortcut)[0]
        QTest.sendKeyEvent(QTest.KeyAction.Click, _focus(), keys.key(), "", keys.keyboardModifiers())


def type_text(text):
    for char in text:
        QApplication.sendEvent(_focus(), QKeyEvent(QEvent.Type.KeyPress, 0, Qt.KeyboardModifier.NoModifier, char))


def type_at_start(text):
    """A line opens with its first doubtful word selected, which plain typing would replace."""
    press("Home")
    type_text(text)


def _activate(window):
    """A window counts as active while its closed dialog still is, and keys would then go to that dialog."""
    for _ in range(200):
        window.activateWindow()
        QTest.qWait(10)
        if QApplication.activeWindow() is window:
            return
    assert window.isActiveWindow()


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
    # A dialog may open only when a background job has ended.
    while waiting and patience.remainingTime() > 1000:
        QTest.qWait(20)
    timer.stop()
    patience.stop()
    assert not waiting
    _activate(window)


@contextmanager
def on_dialog(reply):
    """Call `reply` with each dialog that the block opens. The block gets a list of the dialogs' texts."""
    window = QApplication.activeWindow()
    if window and window.isModal():
        # The dialog before this one has closed, but is still the active window.
        window = window.parentWidget().window()
    answered = []
    texts = []

    def look():
        dialog = QApplication.activeModalWidget()
        if dialog and dialog not in answered:
            answered.append(dialog)
            texts.append(shown_text(dialog))
            reply(dialog)

    timer = QTimer(interval=20)
    timer.timeout.connect(look)
    timer.start()
    yield texts
    timer.stop()
    if window and window.isVisible():
        _activate(window)


def click(text):
    """Make a reply for `on_dialog` that clicks the button whose text has these words."""
    return lambda dialog: next(each for each in dialog.findChildren(QAbstractButton) if text in each.text()).click()


def selected(box):
    return box.textCursor().selectedText()


def shown_text(widget):
    return "\n".join(label.text() for label in widget.findChildren(QLabel) if label.isVisibleTo(widget))


def menu_entries(menu):
    """Yield the entries of a menu or a menu bar, and those of every menu under it."""
    for entry in menu.actions():
        yield entry
        if entry.menu():
            yield from menu_entries(entry.menu())


def command(window, text):
    """Find the menu entry whose text begins with these words."""
    entries = (entry for entry in menu_entries(window.menuBar()) if not entry.menu())
    return next(entry for entry in entries if entry.text().replace("&", "").startswith(text))


def settle(qtbot, window):
    """Wait until no job is left and every change is saved."""

    def is_idle():
        return not window.background.jobs() and not (window.opened and window.opened.project_state.changes.waiting)

    qtbot.waitUntil(is_idle, timeout=60_000)
