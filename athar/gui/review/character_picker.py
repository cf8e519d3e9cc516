"""This module offers buttons for the vowels, rare letters and signs that a keyboard lacks or hides."""

import unicodedata
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QToolButton, QWidget

from athar.gui import theme


def _character_button(char: str, name: str) -> QToolButton:
    key = QToolButton(autoRaise=True)
    key.setObjectName("character")
    # A vowel sign needs a stroke to stand on.
    key.setText(f"ـ{char}ـ" if unicodedata.combining(char) else char)
    key.setFont(theme.arabic(23, scaled=False))
    key.setFixedHeight(44)
    key.setMinimumWidth(22)
    key.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    key.setToolTip(name)
    key.setAccessibleName(name)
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
        for row, names in enumerate((self._signs(), self._rare_letters())):
            for column, (char, name) in enumerate(names.items()):
                key = _character_button(char, name)
                self.keys[char] = key
                key.clicked.connect(partial(lambda char, *_: insert(char), char))
                grid.addWidget(key, row, column)
        self.hide()

    def _signs(self) -> dict[str, str]:
        return {
            "\u064e": self.tr("Fatha"),
            "\u064f": self.tr("Damma"),
            "\u0650": self.tr("Kasra"),
            "\u064b": self.tr("Fathatan"),
            "\u064c": self.tr("Dammatan"),
            "\u064d": self.tr("Kasratan"),
            "\u0651": self.tr("Shadda"),
            "\u0652": self.tr("Sukun"),
            "\u0670": self.tr("Dagger alif"),
            "\u0653": self.tr("Madda"),
            "\u0654": self.tr("Hamza above"),
            "\u0655": self.tr("Hamza below"),
            "ء": self.tr("Hamza"),
            "ٱ": self.tr("Alif wasla"),
            "آ": self.tr("Alif with madda"),
            "،": self.tr("Comma"),
            "؛": self.tr("Semicolon"),
            "؟": self.tr("Question mark"),
            "«": self.tr("Opening quotation mark"),
            "»": self.tr("Closing quotation mark"),
        }

    def _rare_letters(self) -> dict[str, str]:
        return {
            "ٮ": self.tr("Undotted ba"),
            "ڡ": self.tr("Undotted fa"),
            "ٯ": self.tr("Undotted qaf"),
            "ں": self.tr("Undotted nun"),
            "ڢ": self.tr("Maghribi fa"),
            "ڧ": self.tr("Maghribi qaf"),
            "ڨ": self.tr("Qaf with three dots"),
            "ڭ": self.tr("Kaf with three dots"),
            "پ": self.tr("Persian pe"),
            "چ": self.tr("Persian che"),
            "ژ": self.tr("Persian zhe"),
            "گ": self.tr("Persian gaf"),
            "ک": self.tr("Persian kaf"),
            "ی": self.tr("Persian ye"),
            "ۀ": self.tr("Persian he with ye above"),
            "ڤ": self.tr("Fa with three dots"),
            "ڠ": self.tr("Jawi nga"),
            "ڽ": self.tr("Jawi nya"),
            "ݢ": self.tr("Jawi ga"),
            "۝": self.tr("End of a Qur'anic verse"),
        }
