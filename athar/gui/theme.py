"""This module holds the window's light and dark colours, its fonts, and the signs for a line's status."""

from dataclasses import asdict, dataclass

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QPalette
from PySide6.QtWidgets import QApplication, QLabel

from athar.domain import LineRecord, Status
from athar.gui.style_sheet import STYLE_SHEET
from athar.workflows.models.installed import RESOURCES


@dataclass(frozen=True)
class Colours:
    """These are the colours of one theme, each written as "#rrggbb"."""

    window: str
    base: str
    text: str
    muted: str
    disabled: str
    rule: str
    border: str
    hover: str
    accent: str
    selected: str
    changed: str
    approved: str
    doubtful: str
    illegible: str

    def of(self, status: Status) -> QColor:
        """Return the colour of a line with this status."""
        return QColor(self.muted if status is Status.UNREVIEWED else getattr(self, status))


LIGHT = Colours(
    window="#f3f0e9",
    base="#fffefb",
    text="#221f1a",
    muted="#655f55",
    disabled="#9b958a",
    rule="#d6d0c3",
    border="#b5ae9f",
    hover="#e8e4da",
    accent="#1c5d63",
    selected="#dcebea",
    changed="#fbe7b5",
    approved="#256b35",
    doubtful="#984b07",
    illegible="#a52a2a",
)
DARK = Colours(
    window="#23262a",
    base="#191b1e",
    text="#ebe7df",
    muted="#b3b0a8",
    disabled="#73767b",
    rule="#40444a",
    border="#5d636b",
    hover="#31353a",
    accent="#6cc3c6",
    selected="#23424a",
    changed="#59471c",
    approved="#7fcb8c",
    doubtful="#f0ad5e",
    illegible="#f28b82",
)
SIGNS = {Status.UNREVIEWED: "○", Status.APPROVED: "✓", Status.DOUBTFUL: "?", Status.ILLEGIBLE: "✗"}
"""Each status has a sign, so that it is never told by colour alone."""
EDITED = "✎"
"""This takes the place of a decided line's sign while an edit to it waits for review."""
UNSAVED = "◷"
"""This marks a line whose change waits for the database."""


def sign(record: LineRecord) -> str:
    """Return the sign that is shown beside the line."""
    return EDITED if record.edit_waits else SIGNS[record.status]


def shown_status(record: LineRecord) -> Status:
    """Return the status whose colour and outline the line has. An edited line looks unreviewed."""
    return Status.UNREVIEWED if record.edit_waits else record.status


def colours() -> Colours:
    """Return the colours of the theme that is in force."""
    return DARK if QApplication.palette().window().color().lightness() < 128 else LIGHT


@dataclass
class Face:
    """This is the font and the size that the user has chosen for the manuscript's text."""

    family: str = "Amiri"
    percent: int = 100


face = Face()


def arabic(pixels: int, *, scaled: bool = True) -> QFont:
    """Return the font for the manuscript's text. If `scaled`, `pixels` is scaled by the user's chosen size."""
    font = QFont([face.family, Face.family])
    if scaled:
        pixels = max(1, round(pixels * face.percent / 100))
    font.setPixelSize(pixels)
    return font


def interface() -> QFont:
    """Return the font of menus and labels."""
    return QApplication.font()


def label(text: str = "", kind: str = "", *, wrap: bool = False) -> QLabel:
    """Return a label that never reads its text as HTML. `kind` names one of the label styles in `style_sheet`."""
    made = QLabel(text)
    made.setTextFormat(Qt.TextFormat.PlainText)
    made.setWordWrap(wrap)
    made.setObjectName(kind)
    return made


def apply(application: QApplication, choice: str | None) -> None:
    """Put a theme in force. `choice` is "light" or "dark", and anything else follows the system."""
    system = DARK if application.styleHints().colorScheme() == Qt.ColorScheme.Dark else LIGHT
    chosen = {"light": LIGHT, "dark": DARK}.get(choice or "", system)
    application.setPalette(_palette(chosen))
    application.setStyleSheet(_style_sheet(chosen))


def _palette(theme: Colours) -> QPalette:
    palette = QPalette(QColor(theme.window), QColor(theme.window))
    role = QPalette.ColorRole
    for colour, roles in (
        (theme.base, (role.Base, role.ToolTipBase, role.HighlightedText)),
        (theme.text, (role.Text, role.WindowText, role.ButtonText, role.ToolTipText)),
        (theme.muted, (role.PlaceholderText,)),
        (theme.accent, (role.Highlight, role.Link, role.Accent)),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in (role.Text, role.WindowText, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(theme.disabled))
    return palette


def _style_sheet(theme: Colours) -> str:
    name = "dark" if theme is DARK else "light"
    return STYLE_SHEET.substitute(asdict(theme), name=name, icons=(RESOURCES / "icons").as_posix())
