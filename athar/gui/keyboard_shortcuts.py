"""Actions whose shortcuts work under an Arabic keyboard layout too."""

import sys
from collections.abc import Callable
from itertools import product

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QHBoxLayout, QPushButton, QWidget

# Qt would translate the names that are printed on the keys. A Mac has its own signs for them.
_KEY_NAMES = (
    QKeySequence.SequenceFormat.NativeText if sys.platform == "darwin" else QKeySequence.SequenceFormat.PortableText
)
# What the same key gives on the Arabic and Persian layouts. Reviewing itself uses no letter keys.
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
    modifiers, plus, key = ("Ctrl", "+", "+") if stroke == "Ctrl++" else stroke.rpartition("+")
    return [modifiers + plus + same for same in (key, *_SAME_KEY.get(key, ()))]


def sequences(*shortcuts: str) -> list[QKeySequence]:
    """A shortcut may be two strokes, with a comma and a space between them."""
    spellings = (product(*map(_spellings, shortcut.split(", "))) for shortcut in shortcuts)
    return [QKeySequence(", ".join(strokes)) for each in spellings for strokes in each]


def action(owner: QWidget, text: str, run: Callable[[], object], *shortcuts: str) -> QAction:
    made = QAction(text, owner)
    made.setShortcuts(sequences(*shortcuts))
    made.triggered.connect(lambda: run())
    owner.addAction(made)
    return made


def key_name(source: QAction) -> str:
    return source.shortcut().toString(_KEY_NAMES).replace("Return", "Enter")


def button(source: QAction, text: str = "", *, primary: bool = False) -> QPushButton:
    """A button that triggers an action and names its key, and leaves the focus in the text."""
    made = QPushButton()

    def name() -> None:
        shown = text or source.text().replace("&", "")
        made.setText(f"{shown}  ({key_name(source)})" if key_name(source) else shown)

    name()
    source.changed.connect(name)
    made.setObjectName("primary" if primary else "")
    made.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    made.setEnabled(source.isEnabled())
    made.clicked.connect(source.trigger)
    source.enabledChanged.connect(made.setEnabled)
    return made


def button_row(*sources: QAction, primary: bool = True) -> QHBoxLayout:
    """For a page that has no text to keep the focus in. The first button is the main one."""
    row = QHBoxLayout()
    for source in sources:
        row.addWidget(made := button(source, primary=primary and source is sources[0]))
        made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    row.addStretch()
    return row
