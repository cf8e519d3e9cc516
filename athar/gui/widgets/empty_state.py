"""This module holds what a screen or a table shows while it has no content yet."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QAbstractItemView, QHBoxLayout, QVBoxLayout, QWidget

from athar.gui.actions_with_shortcuts import button
from athar.gui.icons import IconLabel
from athar.gui.theme import label

_WIDEST_ADVICE = 520


class EmptyState(QWidget):
    """This screen shows an icon, a title, some advice, and a button for each next step. The first is highlighted."""

    def __init__(self, icon_name: str, title: str, advice: str, steps: Sequence[QAction] = ()) -> None:
        super().__init__()
        centre = Qt.AlignmentFlag.AlignCenter
        heading = label(title, "title")
        heading.setAlignment(centre)
        self.advice = label(advice, "muted", wrap=True)
        self.advice.setAlignment(centre)
        self.advice.setMaximumWidth(_WIDEST_ADVICE)
        advice_row = QHBoxLayout()
        advice_row.addStretch()
        advice_row.addWidget(self.advice, 1)
        advice_row.addStretch()
        buttons = QHBoxLayout()
        buttons.addStretch()
        for step in steps:
            made = button(step, primary=step is steps[0])
            made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            buttons.addWidget(made)
        buttons.addStretch()
        column = QVBoxLayout(self)
        column.setSpacing(14)
        column.addStretch(2)
        column.addWidget(IconLabel(icon_name, "disabled", 44), alignment=centre)
        column.addWidget(heading)
        column.addLayout(advice_row)
        column.addLayout(buttons)
        column.addStretch(3)
        if not title:
            heading.hide()


class AdviceWhenEmpty(EmptyState):
    """This shows an icon and advice in the middle of a list or a table whenever that has no rows."""

    def __init__(self, view: QAbstractItemView, icon_name: str, advice: str) -> None:
        super().__init__(icon_name, "", advice)
        QVBoxLayout(view.viewport()).addWidget(self)
        self._model = view.model()
        for signal in (self._model.modelReset, self._model.rowsInserted, self._model.rowsRemoved):
            signal.connect(self._follow_rows)

    def _follow_rows(self) -> None:
        self.setVisible(self._model.rowCount() == 0)
