"""This module has the dialog that explains how a line is corrected, and what the signs in its text mean."""

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QDialog, QGridLayout, QWidget

from athar.gui import theme
from athar.gui.interlinear.word_signs import WordSigns
from athar.gui.widgets.text_direction_and_highlights import lay_out
from recognizer.direction import Direction

_WORD = "الكتاب"
_WHOLE_WORD = [(0, len(_WORD))]


class _Sample(QWidget):
    """This widget draws one word with some signs, as the review panel does."""

    def __init__(self, signs: WordSigns) -> None:
        super().__init__()
        self._signs = signs
        self.setFixedSize(90, 54)

    def paintEvent(self, event: QPaintEvent) -> None:
        layout = lay_out(_WORD, Direction.RTL, round(2600 / theme.face.percent), self.width() - 12)
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme.colours().base))
            painter.setPen(QColor(theme.colours().text))
            layout.draw(painter, QPointF(), self._signs.formats(_WORD))
            self._signs.paint(painter, layout, _WORD, QPointF())


class Legend(QDialog):
    """This dialog can stay open beside the window."""

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self.setWindowTitle(self.tr("How to review"))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        doubtful = self.tr("A wave marks a doubtful word. Tab selects the next one. Other words can be wrong too.")
        changed = self.tr(
            "A ring marks a word that a language model or a parallel has changed. F2 puts back the visual reading, "
            "which is what Athar read from the ink alone."
        )
        correcting = self.tr(
            "To correct the selected word, take a choice with Ctrl and its number, or type the word. If only one "
            "letter is wrong, type the right one and press Tab. Enter approves the line."
        )
        parallel = self.tr(
            "In the parallel, a boxed word differs from the line, and a dashed box means that the ink does not "
            "support it. A word that is struck through is missing from the parallel, and grey words belong to other "
            "lines. Click a word to take it."
        )
        red_ink = self.tr("Red words in a dashed outline seem to be in red ink. Approving the line marks them so.")
        verse = self.tr("A violet dashed outline proposes a verse, and ‖ the place between its halves.")
        grid = QGridLayout(self)
        grid.setContentsMargins(18, 18, 18, 18)
        grid.setSpacing(12)
        grid.addWidget(_Sample(WordSigns(doubtful=_WHOLE_WORD)), 0, 0)
        grid.addWidget(theme.label(doubtful, wrap=True), 0, 1)
        grid.addWidget(_Sample(WordSigns(changed=_WHOLE_WORD)), 1, 0)
        grid.addWidget(theme.label(changed, wrap=True), 1, 1)
        for row, text in enumerate((correcting, parallel, red_ink, verse), 2):
            grid.addWidget(theme.label(text, wrap=True), row, 0, 1, 2)
        self.resize(560, self.heightForWidth(560))
