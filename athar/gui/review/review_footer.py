"""This module has the row of buttons under the line: those that open the drawer, and those that decide."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QResizeEvent
from PySide6.QtWidgets import QHBoxLayout, QSizePolicy, QToolButton, QWidget

from athar.gui.actions_with_shortcuts import button, tool_button
from athar.gui.review.line_decisions import LineDecisions

_PANE_ICONS = ("layers", "history", "file-text", "keyboard")


class ReviewFooter(QWidget):
    """This row drops its buttons' captions where they do not fit."""

    def __init__(self, panes: Sequence[QAction], drop_edit: QAction, decisions: LineDecisions) -> None:
        super().__init__()
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._row = QHBoxLayout(self)
        self._row.setContentsMargins(0, 2, 0, 0)
        self._row.setSpacing(4)
        self._pane_buttons = [tool_button(pane, name) for pane, name in zip(panes, _PANE_ICONS, strict=True)]
        for made in self._pane_buttons:
            self._row.addWidget(made)
        self._row.addStretch()
        self._drop_edit = button(drop_edit, self.tr("Drop the edit"))
        self._row.addWidget(self._drop_edit)
        self._deciding_buttons: list[QToolButton] = []
        for command, text, icon_name in (
            (decisions.mark_illegible, self.tr("Illegible"), "x"),
            (decisions.doubt, self.tr("Doubtful"), "circle-question-mark"),
            (decisions.approve_page, self.tr("Approve the page"), "check-check"),
        ):
            command.setIconText(text)
            self._deciding_buttons.append(tool_button(command, icon_name))
            self._row.addWidget(self._deciding_buttons[-1])
        self._row.addWidget(button(decisions.approve, self.tr("Approve"), primary=True))
        self._drop_edit.hide()

    def show_drop_edit(self, shown: bool) -> None:
        """Show or hide the button that brings the decided text back."""
        if shown == self._drop_edit.isHidden():
            self._drop_edit.setVisible(shown)
            self._fit_captions()

    def _fit_captions(self) -> None:
        """Show every caption that fits. Those of the drawer's buttons are the first to go."""
        groups = (self._pane_buttons, self._deciding_buttons)
        for made in (*self._pane_buttons, *self._deciding_buttons):
            made.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        for group in groups:
            self._row.invalidate()
            if self._row.sizeHint().width() > self.width():
                for made in group:
                    made.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonIconOnly)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_captions()
