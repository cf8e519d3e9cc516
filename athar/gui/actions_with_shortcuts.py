"""This module makes actions and buttons whose shortcuts work under an Arabic keyboard layout too."""

import sys
from collections.abc import Callable
from itertools import product

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QHBoxLayout, QPushButton, QWidget

# Qt's native format would translate the names that are printed on the keys. Only a Mac needs it, for its own signs.
_KEY_NAMES = (
    QKeySequence.SequenceFormat.NativeText if sys.platform == "darwin" else QKeySequence.SequenceFormat.PortableText
)
# This table says what the same key gives on the Arabic and Persian layouts. Reviewing itself uses no letter keys.
_SAME_KEY = {
    "A": "ش",
    "B": ["ﻻ", "ذ"],
    "C": "ؤز",
    "D": "ي\u06cc",
    "E": "ث",
    "F": "ب",
    "G": "ل",
    "H": "ا",
    "I": "ه",
    "J": "ت",
    "K": "ن",
    "L": "م",
    "M": "ةپ",
    "N": "ىد",
    "O": "خ",
    "P": "ح",
    "Q": "ض",
    "R": "ق",
    "S": "س",
    "T": "ف",
    "U": "ع",
    "V": "ر",
    "X": "ءط",
    "Y": "غ",
    "Z": "ئظ",
    "Return": ["Enter"],
    **{str(digit): chr(0x660 + digit) + chr(0x6F0 + digit) for digit in range(10)},
}


def _spellings(stroke: str) -> list[str]:
    """Return a stroke such as "Ctrl+S", followed by what the same keys give on the other layouts."""
    if stroke == "Ctrl++":
        return [stroke]
    modifiers, plus, key = stroke.rpartition("+")
    return [modifiers + plus + same for same in (key, *_SAME_KEY.get(key, ()))]


def sequences(*shortcuts: str) -> list[QKeySequence]:
    """Return the key sequences of these shortcuts on every layout. ", " separates a shortcut's two strokes."""
    found = []
    for shortcut in shortcuts:
        spellings = [_spellings(stroke) for stroke in shortcut.split(", ")]
        for strokes in product(*spellings):
            found.append(QKeySequence(", ".join(strokes)))
    return found


def action(owner: QWidget, text: str, run: Callable[[], object], *shortcuts: str) -> QAction:
    """Add to `owner` an action that calls `run` without arguments, and return the action."""
    made = QAction(text, owner)
    made.setShortcuts(sequences(*shortcuts))
    made.triggered.connect(lambda: run())
    owner.addAction(made)
    return made


def key_name(source: QAction) -> str:
    """Return the action's first shortcut as it is printed on the keyboard, or "" if it has none."""
    return source.shortcut().toString(_KEY_NAMES).replace("Return", "Enter")


def button(source: QAction, text: str = "", *, primary: bool = False) -> QPushButton:
    """Return a button that triggers an action and shows its shortcut. Clicking it leaves the focus in the text."""
    made = QPushButton()

    def update_text() -> None:
        shown = text or source.text().replace("&", "")
        key = key_name(source)
        made.setText(f"{shown}  ({key})" if key else shown)

    update_text()
    source.changed.connect(update_text)
    made.setObjectName("primary" if primary else "")
    made.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    made.setEnabled(source.isEnabled())
    made.clicked.connect(source.trigger)
    source.enabledChanged.connect(made.setEnabled)
    return made


def button_row(*sources: QAction, primary: bool = True) -> QHBoxLayout:
    """Return a row of buttons that Tab reaches, for a screen with no editor. `primary` highlights the first one."""
    row = QHBoxLayout()
    for source in sources:
        made = button(source, primary=primary and source is sources[0])
        row.addWidget(made)
        made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    row.addStretch()
    return row
