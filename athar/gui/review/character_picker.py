"""This module offers buttons for the vowels, rare letters and signs that a keyboard lacks or hides."""

import unicodedata
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QToolButton, QWidget

from athar.gui import theme

_ROWS = (
    "\u064e\u064f\u0650\u064b\u064c\u064d\u0651\u0652\u0670\u0653\u0654\u0655ءٱآ،؛؟«»",
    "ٮڡٯںڢڧڨڭپچژگکیۀڤڠڽݢ۝",
)


def _character_button(char: str) -> QToolButton:
    key = QToolButton(autoRaise=True)
    # A vowel sign needs a stroke to stand on.
    key.setText(f"ـ{char}ـ" if unicodedata.combining(char) else char)
    key.setFont(theme.arabic(26, scaled=False))
    key.setFixedHeight(44)
    key.setMinimumWidth(22)
    key.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    key.setToolTip(unicodedata.name(char).removeprefix("ARABIC ").capitalize())
    key.setAccessibleName(key.toolTip())
    return key


class CharacterPicker(QWidget):
    """This widget has a button for each character, which calls `insert` with it. It is hidden at first."""

    def __init__(self, insert: Callable[[str], None]) -> None:
        super().__init__()
        self.setLayoutDirection(Qt.LayoutDirection.RightToLeft)
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(1)
        self.keys: dict[str, QToolButton] = {}
        for row, chars in enumerate(_ROWS):
            for column, char in enumerate(chars):
                key = _character_button(char)
                self.keys[char] = key
                key.clicked.connect(partial(lambda char, *_: insert(char), char))
                grid.addWidget(key, row, column)
        self.hide()
