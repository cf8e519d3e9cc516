"""Colours and type, light and dark."""

from dataclasses import dataclass

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QPalette
from PySide6.QtWidgets import QApplication, QLabel

from athar.domain import LineRecord, Status


@dataclass(frozen=True)
class Colours:
    window: str
    base: str
    text: str
    muted: str
    rule: str
    accent: str
    selected: str
    changed: str
    approved: str
    doubtful: str
    illegible: str

    def of(self, status: Status) -> QColor:
        return QColor(self.muted if status is Status.UNREVIEWED else getattr(self, status))


LIGHT = Colours(
    "#f3f0e9",
    "#fffefb",
    "#221f1a",
    "#655f55",
    "#d6d0c3",
    "#1c5d63",
    "#dcebea",
    "#fbe7b5",
    "#256b35",
    "#a3520a",
    "#a52a2a",
)
DARK = Colours(
    "#23262a",
    "#191b1e",
    "#ebe7df",
    "#a8a59d",
    "#40444a",
    "#6cc3c6",
    "#23424a",
    "#59471c",
    "#7fcb8c",
    "#f0ad5e",
    "#f28b82",
)
SIGNS = {Status.UNREVIEWED: "○", Status.APPROVED: "✓", Status.DOUBTFUL: "?", Status.ILLEGIBLE: "✗"}
"""So that a status is never told by colour alone."""
EDITED = "✎"
"""This takes the place of a decided line's sign while an edit to it waits for review."""
UNSAVED = "◷"
"""This marks a line whose change waits for the database."""


def sign(record: LineRecord) -> str:
    return EDITED if record.edit_waits else SIGNS[record.status]


def shown_status(record: LineRecord) -> Status:
    """Return the status whose colour and outline the line has. An edited line looks unreviewed."""
    return Status.UNREVIEWED if record.edit_waits else record.status


def colours() -> Colours:
    return DARK if QApplication.palette().window().color().lightness() < 128 else LIGHT


@dataclass
class Face:
    """How the scholar wants the manuscript's text set."""

    family: str = "Amiri"
    percent: int = 100


face = Face()


def arabic(pixels: int, *, scaled: bool = True) -> QFont:
    font = QFont([face.family, Face.family])
    font.setPixelSize(max(1, round(pixels * face.percent / 100)) if scaled else pixels)
    return font


def interface() -> QFont:
    return QApplication.font()


def label(text: str = "", kind: str = "", *, wrap: bool = False) -> QLabel:
    """A label that never takes its text for markup. `kind` picks a style below."""
    made = QLabel(text)
    made.setTextFormat(Qt.TextFormat.PlainText)
    made.setWordWrap(wrap)
    made.setObjectName(kind)
    return made


def apply(application: QApplication, choice: str | None) -> None:
    """`choice` is "light" or "dark"; anything else follows the system."""
    system = DARK if application.styleHints().colorScheme() == Qt.ColorScheme.Dark else LIGHT
    c = {"light": LIGHT, "dark": DARK}.get(choice or "", system)
    palette = QPalette(QColor(c.window), QColor(c.window))
    role = QPalette.ColorRole
    for colour, roles in (
        (c.base, (role.Base, role.ToolTipBase, role.HighlightedText)),
        (c.text, (role.Text, role.WindowText, role.ButtonText, role.ToolTipText)),
        (c.muted, (role.PlaceholderText,)),
        (c.accent, (role.Highlight, role.Link, role.Accent)),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in (role.Text, role.WindowText, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor("#8a8781"))
    application.setPalette(palette)
    application.setStyleSheet(f"""
        QLabel#muted {{ color: {c.muted}; }}
        QLabel#heading {{ font-weight: 600; }}
        QLabel#channel {{ font-weight: 600; color: {c.accent}; }}
        QFrame#card {{ background: {c.base}; border-bottom: 1px solid {c.rule}; }}
        QLabel#title {{ font-size: 30px; font-weight: 600; color: {c.accent}; }}
        QToolBar {{ border: none; border-bottom: 1px solid {c.rule}; padding: 3px; spacing: 4px; }}
        QLabel#unsaved {{ background: {c.changed}; border-radius: 4px; padding: 1px 8px; }}
        QWidget#notice {{ background: {c.changed}; }}
        QPushButton {{ background: {c.base}; border: 1px solid {c.rule}; border-radius: 5px; padding: 5px 10px; }}
        QPushButton:hover, QPushButton:focus {{ border-color: {c.accent}; }}
        QPushButton#primary:enabled {{ background: {c.accent}; border-color: {c.accent}; color: {c.base}; }}
        QRadioButton::indicator {{ border: 1px solid {c.muted}; border-radius: 7px; width: 12px; height: 12px; }}
        QRadioButton::indicator:checked {{ background: {c.accent}; }}
        QListWidget#marks {{ background: transparent; border: none; }}
        QListWidget#marks::item {{ background: {c.selected}; border-radius: 5px; padding: 0 6px; }}
        QTableView#rows {{ selection-background-color: {c.selected}; selection-color: {c.text}; }}
        QTextEdit#editor {{ border: 1px solid {c.rule}; border-radius: 5px; background: {c.base}; }}
        QTextEdit#editor:focus {{ border-color: {c.accent}; }}
    """)
