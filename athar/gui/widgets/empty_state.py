"""This module holds the screen that the window shows when it has no content yet."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget

from athar.gui.actions_with_shortcuts import button
from athar.gui.theme import label


class EmptyState(QWidget):
    """This screen shows a title, some advice, and a button for each next step. The first button is highlighted."""

    def __init__(self, title: str, advice: str, steps: Sequence[QAction]) -> None:
        super().__init__()
        column = QVBoxLayout(self)
        column.setSpacing(18)
        column.addStretch(2)
        for text in (label(title, "title"), label(advice, "muted")):
            text.setAlignment(Qt.AlignmentFlag.AlignCenter)
            column.addWidget(text)
        row = QHBoxLayout()
        row.addStretch()
        for step in steps:
            row.addWidget(button(step, primary=step is steps[0]))
        row.addStretch()
        column.addLayout(row)
        column.addStretch(3)
