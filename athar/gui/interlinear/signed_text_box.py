"""This module has the base class of the text boxes that show which words are doubtful and which were changed."""

from collections.abc import Sequence

from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainter, QPaintEvent, QTextLayout
from PySide6.QtWidgets import QWidget

from athar.gui.interlinear.word_signs import WordSigns
from athar.gui.markup.marked_text_box import MarkedText


class SignedText(MarkedText):
    """This box draws each row's word signs. Like the marks, they are no part of its text."""

    def __init__(self, panel: QWidget) -> None:
        super().__init__(panel)
        self._signs: Sequence[WordSigns] = ()
        self._spacing: Sequence[QTextLayout.FormatRange] = ()

    def show_signs(self, rows: Sequence[WordSigns]) -> None:
        """Draw these signs, which are those of each row in turn, in place of the present ones."""
        self._signs = rows
        self._format_rows()
        self.viewport().update()

    def set_spacing(self, formats: Sequence[QTextLayout.FormatRange]) -> None:
        """Widen the spaces of the first row by these formats."""
        self._spacing = formats
        self._format_rows()

    def _format_rows(self) -> None:
        document = self.document()
        for row, signs in enumerate(self._signs[: document.blockCount()] or [WordSigns()]):
            block = document.findBlockByNumber(row)
            formats = [*(self._spacing if row == 0 else ()), *signs.formats(block.text())]
            if formats != block.layout().formats():
                block.layout().setFormats(formats)
                document.markContentsDirty(block.position(), block.length())

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        scrolled = QPointF(0, self.verticalScrollBar().value())
        with QPainter(self.viewport()) as painter:
            for row, signs in enumerate(self._signs[: self.document().blockCount()]):
                block = self.document().findBlockByNumber(row)
                signs.paint(painter, block.layout(), block.text(), block.layout().position() - scrolled)
