"""Messages that stay in view without stopping the work."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QFrame, QHBoxLayout, QPlainTextEdit, QPushButton, QVBoxLayout

from athar.gui.theme import label
from athar.gui.translation import translated

_MOST_SHOWN = 400


class Notice(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("notice")
        self.messages: list[str] = []
        self._text = label(wrap=True)
        self._more, close = QPushButton(), QPushButton(self.tr("Dismiss"))
        self._more.clicked.connect(self._show_all)
        close.clicked.connect(self.dismiss)
        row = QHBoxLayout(self)
        row.addWidget(self._text, 1)
        for widget in (self._more, close):
            widget.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            row.addWidget(widget)
        self.hide()

    def add(self, messages: Sequence[str]) -> None:
        """Earlier messages are kept until they are dismissed."""
        if not messages:
            return
        self.messages = list(dict.fromkeys([*map(translated, messages), *self.messages]))
        latest = self.messages[0]
        is_cut = len(latest) > _MOST_SHOWN
        self._text.setText(f"{latest[:_MOST_SHOWN]}…" if is_cut else latest)
        several = len(self.messages) > 1
        self._more.setText(self.tr("Show all {0}").format(len(self.messages)) if several else self.tr("Show all of it"))
        self._more.setVisible(several or is_cut)
        self.show()

    def dismiss(self) -> None:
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
