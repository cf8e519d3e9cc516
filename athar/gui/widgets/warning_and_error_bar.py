"""This module holds the bar for messages that stay in view without stopping the work."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QFrame, QHBoxLayout, QPlainTextEdit, QPushButton, QVBoxLayout

from athar.gui.theme import label

_MOST_CHARACTERS_SHOWN = 400


class Notice(QFrame):
    """This bar shows the latest warning or error, and has a button that lists all of them."""

    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("notice")
        self.messages: list[str] = []
        self._text = label(wrap=True)
        self._more = QPushButton()
        self._more.clicked.connect(self._show_all)
        close = QPushButton(self.tr("Dismiss"))
        close.clicked.connect(self.dismiss)
        row = QHBoxLayout(self)
        row.addWidget(self._text, 1)
        for widget in (self._more, close):
            widget.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            row.addWidget(widget)
        self.hide()

    def add(self, messages: Sequence[str]) -> None:
        """Show these translated messages, ahead of the earlier ones. A message that is repeated is listed once."""
        if not messages:
            return
        self.messages = list(dict.fromkeys([*messages, *self.messages]))
        latest = self.messages[0]
        is_cut = len(latest) > _MOST_CHARACTERS_SHOWN
        self._text.setText(f"{latest[:_MOST_CHARACTERS_SHOWN]}…" if is_cut else latest)
        several = len(self.messages) > 1
        if several:
            self._more.setText(self.tr("Show all {0}").format(len(self.messages)))
        else:
            self._more.setText(self.tr("Show all of it"))
        self._more.setVisible(several or is_cut)
        self.show()

    def dismiss(self) -> None:
        """Forget every message and hide the bar."""
        self.messages = []
        self.hide()

    def _show_all(self) -> None:
        dialog = QDialog(self)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.setWindowTitle(self.tr("Messages"))
        text = QPlainTextEdit("\n\n".join(self.messages))
        text.setReadOnly(True)
        QVBoxLayout(dialog).addWidget(text)
        dialog.resize(760, 420)
        dialog.open()
