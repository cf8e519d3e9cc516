"""This module holds the notices, which stay in view without stopping the work or moving anything."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent, QObject, QRect, Qt, Signal
from PySide6.QtWidgets import QDialog, QFrame, QGridLayout, QPlainTextEdit, QStyle, QVBoxLayout, QWidget

from athar.gui.actions_with_shortcuts import action, small_button, tool_button
from athar.gui.icons import IconLabel
from athar.gui.theme import label

_MOST_CHARACTERS_SHOWN = 320
_WIDTH = 500
_SIDE_MARGIN = 12
_BOTTOM_MARGIN = 52
"""This leaves free the row of buttons that runs along the bottom of a view."""


class Notice(QFrame):
    """This card shows the latest warning or error, and has a button that lists all of them."""

    changed = Signal()

    def __init__(self, parent: QWidget, icon_name: str) -> None:
        super().__init__(parent)
        self.setObjectName("notice")
        self.messages: list[str] = []
        self._text = label(wrap=True)
        self._more = small_button()
        self._more.clicked.connect(self._show_all)
        close = tool_button(action(self, self.tr("Dismiss"), self.dismiss), "x")
        top = Qt.AlignmentFlag.AlignTop
        grid = QGridLayout(self)
        grid.setContentsMargins(12, 10, 8, 10)
        grid.setHorizontalSpacing(10)
        grid.addWidget(IconLabel(icon_name, "doubtful"), 0, 0)
        grid.addWidget(self._text, 0, 1)
        grid.addWidget(close, 0, 2, top)
        grid.addWidget(self._more, 1, 1, Qt.AlignmentFlag.AlignLeading)
        grid.setColumnStretch(1, 1)
        self.hide()

    def add(self, messages: Sequence[str]) -> None:
        """Show these translated messages, ahead of the earlier ones. A message that is repeated is listed once."""
        if not messages:
            return
        self.messages = list(dict.fromkeys([*messages, *self.messages]))
        latest = " ".join(self.messages[0].splitlines())
        is_cut = len(latest) > _MOST_CHARACTERS_SHOWN
        self._text.setText(f"{latest[:_MOST_CHARACTERS_SHOWN]}…" if is_cut else latest)
        several = len(self.messages) > 1
        if several:
            self._more.setText(self.tr("Show all {0}").format(len(self.messages)))
        else:
            self._more.setText(self.tr("Show all of it"))
        self._more.setVisible(several or is_cut)
        self.show()
        self.raise_()
        self.changed.emit()

    def dismiss(self) -> None:
        """Forget every message and hide the card."""
        self.messages = []
        self.hide()
        self.changed.emit()

    def _show_all(self) -> None:
        dialog = QDialog(self)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.setWindowTitle(self.tr("Messages"))
        text = QPlainTextEdit("\n\n".join(self.messages))
        text.setAccessibleName(dialog.windowTitle())
        text.setReadOnly(True)
        QVBoxLayout(dialog).addWidget(text)
        dialog.resize(760, 420)
        dialog.open()


class NoticeCorner(QObject):
    """This object lays the notices over the bottom corner of a widget, at the side where the page list is.

    That corner is the farthest from the line under review and from the button that approves it.
    """

    def __init__(self, covered: QWidget) -> None:
        super().__init__(covered)
        self._covered = covered
        self.read_only = Notice(covered, "lock")
        self.trouble = Notice(covered, "triangle-alert")
        self.dismiss = action(covered, self.tr("Dismiss the &notice"), self.dismiss_all, "Shift+Escape")
        for notice in (self.read_only, self.trouble):
            notice.changed.connect(self._place)
        covered.installEventFilter(self)
        self._place()

    def dismiss_all(self) -> None:
        """Hide both notices."""
        self.read_only.dismiss()
        self.trouble.dismiss()

    def _place(self) -> None:
        shown = [notice for notice in (self.read_only, self.trouble) if notice.messages]
        self.dismiss.setEnabled(bool(shown))
        whole = self._covered.rect()
        bottom = whole.height() - _BOTTOM_MARGIN
        for notice in shown:
            height = notice.heightForWidth(_WIDTH)
            area = QRect(_SIDE_MARGIN, bottom - height, _WIDTH, height)
            notice.setGeometry(QStyle.visualRect(self._covered.layoutDirection(), whole, area))
            bottom = area.top() - 8

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._place()
        return False
