"""This module holds the menus, which show each key as it is printed on the keyboard."""

from collections.abc import Mapping, Sequence

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QMenuBar, QStyleOptionMenuItem

from athar.gui.actions_with_shortcuts import key_name

Menus = Mapping[str, Sequence[Sequence[QAction]]]
"""This maps each menu's title to its groups of actions, which separators divide."""


class Menu(QMenu):
    """Qt's own menu would translate the names of keys, and reorder "Ctrl++" in a right-to-left window."""

    def initStyleOption(self, option: QStyleOptionMenuItem, action: QAction) -> None:
        super().initStyleOption(option, action)
        text, tab, _ = option.text.partition("\t")
        if tab and key_name(action):
            option.text = f"{text}\t{key_name(action)}"


def fill(bar: QMenuBar, menus: Menus) -> None:
    """Replace the bar's menus with these."""
    for old in bar.findChildren(Menu):
        old.deleteLater()
    bar.clear()
    for title, groups in menus.items():
        menu = Menu(title, bar)
        bar.addMenu(menu)
        for group in groups:
            menu.addSeparator()
            menu.addActions(list(group))
