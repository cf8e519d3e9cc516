"""This module draws the window's icons, which are Lucide's. https://lucide.dev/icons lists their names.

An icon takes its colour and its direction when it is painted, so it follows the theme and the language.
"""

from functools import cache, lru_cache
from importlib import resources
from io import BytesIO
from zipfile import ZipFile

from PySide6.QtCore import QRect, QRectF, QSize, Qt
from PySide6.QtGui import QIcon, QIconEngine, QPainter, QPaintEvent, QPixmap
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QApplication, QWidget

from athar.gui import theme

_DIRECTED_WORDS = frozenset({"left", "right", "undo", "redo", "back", "forward", "list"})
"""An icon whose name has one of these words is mirrored in a right-to-left window."""


@cache
def _archive() -> ZipFile:
    return ZipFile(BytesIO((resources.files("lucide") / "lucide.zip").read_bytes()))


@lru_cache(maxsize=512)
def _pixmap(name: str, colour: str, side: int, scale: float, is_mirrored: bool) -> QPixmap:
    """Return the icon as a square of `side` logical pixels, for a screen that has `scale` real pixels to each."""
    drawing = _archive().read(f"{name}.svg").replace(b"currentColor", colour.encode())
    real_side = max(round(side * scale), 1)
    pixmap = QPixmap(real_side, real_side)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        if is_mirrored:
            painter.translate(real_side, 0)
            painter.scale(-1, 1)
        QSvgRenderer(drawing).render(painter, QRectF(pixmap.rect()))
    pixmap.setDevicePixelRatio(scale)
    return pixmap


class _Engine(QIconEngine):
    """Qt asks this engine for the icon's pixels each time that it paints them."""

    def __init__(self, name: str, colour: str) -> None:
        super().__init__()
        self._name = name
        self._colour = colour
        self._is_directed = not _DIRECTED_WORDS.isdisjoint(name.split("-"))

    def clone(self) -> "_Engine":
        return _Engine(self._name, self._colour)

    def scaledPixmap(self, size: QSize, mode: QIcon.Mode, state: QIcon.State, scale: float) -> QPixmap:
        colours = theme.colours()
        if mode == QIcon.Mode.Disabled:
            colour = colours.disabled
        elif state == QIcon.State.On and self._colour == "text":
            colour = colours.accent
        else:
            colour = getattr(colours, self._colour)
        is_mirrored = self._is_directed and QApplication.isRightToLeft()
        return _pixmap(self._name, colour, min(size.width(), size.height()), scale, is_mirrored)

    def pixmap(self, size: QSize, mode: QIcon.Mode, state: QIcon.State) -> QPixmap:
        return self.scaledPixmap(size, mode, state, 1.0)

    def paint(self, painter: QPainter, rect: QRect, mode: QIcon.Mode, state: QIcon.State) -> None:
        side = min(rect.width(), rect.height())
        pixmap = self.scaledPixmap(rect.size(), mode, state, painter.device().devicePixelRatioF())
        painter.drawPixmap(rect.left() + (rect.width() - side) // 2, rect.top() + (rect.height() - side) // 2, pixmap)


@cache
def icon(name: str, colour: str = "text") -> QIcon:
    """Return the icon that has this name. `colour` names a field of `theme.Colours`.

    Name a direction as it is in English: "chevron-right" points onward, and so to the left in Arabic.
    """
    # An unknown name raises KeyError here, and not later while Qt is painting.
    _archive().getinfo(f"{name}.svg")
    return QIcon(_Engine(name, colour))


class IconLabel(QWidget):
    """This widget shows an icon and nothing else. Unlike a label with a pixmap, it follows the theme."""

    def __init__(self, name: str, colour: str = "muted", side: int = 18) -> None:
        super().__init__()
        self._icon = icon(name, colour)
        self.setFixedSize(side, side)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self._icon.paint(painter, self.rect())
