"""This module shows the line under review: its ink, and under that the editor with each word below its own ink."""

from PySide6.QtCore import QPointF, QRect, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen, QResizeEvent, QTransform
from PySide6.QtWidgets import QWidget

from athar.domain.word_correspondence import Span
from athar.gui import theme
from athar.gui.interlinear.ink_strips import BASELINE, InkStrips, Strip, row_height
from athar.gui.interlinear.line_editor import LineEditor
from athar.gui.interlinear.word_keys import numbered_words
from athar.gui.interlinear.word_spacing import spacing
from athar.gui.pages.page_image_loader import polygon
from athar.gui.pages.page_view import WORD_HIGHLIGHT, outline_pen
from athar.gui.project.project_state import ProjectState
from recognizer.direction import Direction
from recognizer.geometry import Points

# The editor reaches this many pixels beyond its text, so that the next letter never wraps.
_SPARE_WIDTH = 400
# In a line that is longer than the view, this many pixels stay in view on each side of the cursor.
_LOOK_AHEAD = 120
_BORDER = 2


class CurrentLineView(QWidget):
    """This widget holds the editor. Its height is the same for every line, and a very long line slides sideways."""

    clicked = Signal(QPointF)
    """This gives the point of the ink that was clicked, in page coordinates."""
    moved = Signal()
    """The text has slid, or has been set anew."""

    def __init__(self, project_state: ProjectState, strips: InkStrips, editor: LineEditor) -> None:
        super().__init__()
        self._project_state = project_state
        self._strips = strips
        self._editor = editor
        self._strip: Strip | None = None
        self._word_outline: Points = ()
        self._indent = 0.0
        self._text_end = 0.0
        self._shows_numbers = False
        self._slide = 0
        """This many pixels of the line's beginning are out of view."""
        self._seen: list[Span] = []
        """These stretches of the line have been in view, as distances from its beginning."""
        self.setAccessibleName(self.tr("The line's ink"))
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self._text_row = QWidget(self)
        editor.setParent(self._text_row)
        strips.changed.connect(self.update)
        strips.resized.connect(self._fit_sizes)
        editor.edited.connect(self._space_words)
        editor.alt_held.connect(self._show_numbers)
        editor.cursorPositionChanged.connect(self._follow_cursor)

    def _ink_size(self) -> QSize:
        return QSize(self.width(), self._strips.ink_height)

    def show_line(self) -> None:
        """Place the current line's ink, and set the editor's text under it."""
        record = self._project_state.line
        strip = None
        if record:
            strip = self._strips.strip(record, self._ink_size(), self._strips.largest_font, may_run_on=True)
        if strip != self._strip:
            self._slide = 0
            self._seen = []
        self._strip = strip
        self._text_row.setVisible(record is not None)
        font = theme.arabic(strip.font_size, scaled=False) if strip else theme.arabic(self._strips.largest_font)
        if font != self._editor.document().defaultFont():
            self._editor.document().setDefaultFont(font)
        self._space_words()
        self.update()
        self.moved.emit()

    def _space_words(self) -> None:
        record = self._project_state.line
        text = self._editor.text
        extents = self._strip.word_extents(record, text) if record and self._strip else []
        length = self._strip.length if self._strip else self.width()
        spaced = spacing(text, extents, self._editor.document().defaultFont(), length)
        self._indent = spaced.indent
        self._text_end = spaced.end
        self._place_editor()
        self._editor.set_spacing(spaced.formats)
        self._follow_cursor()

    def _is_right_to_left(self) -> bool:
        return self._editor.direction is Direction.RTL

    def _place_editor(self) -> None:
        """Put the editor where its first word belongs, with the baseline at the same height for every font size."""
        editor = self._editor
        padding = editor.document().documentMargin()
        start = round(self._indent - padding) - self._slide - _BORDER
        width = (int(max(self._text_end, self.width())) // _SPARE_WIDTH + 2) * _SPARE_WIDTH
        left = self._text_row.width() - start - width if self._is_right_to_left() else start
        font_size = editor.document().defaultFont().pixelSize()
        top = round(BASELINE * self._text_row.height() - 1.12 * font_size - padding)
        editor.setGeometry(left, top, width, 2 * self._text_row.height())

    def cursor_x(self, offset: int) -> int:
        """Return how far from this view's left edge a place in the text is drawn."""
        place = self._editor.cursorRect(self._editor.cursor_at((offset, offset)))
        return self._editor.viewport().mapTo(self, place.topLeft()).x()

    def _length(self) -> int:
        """Return the length of the line's ink or of its text, whichever is longer."""
        return max(self._strip.length if self._strip else 0, round(self._text_end) + _BORDER)

    def _slide_to(self, slide: int) -> None:
        slide = min(max(slide, 0), max(self._length() - self.width(), 0))
        if (slide, slide + self.width()) not in self._seen:
            self._seen.append((slide, slide + self.width()))
        if slide != self._slide:
            self._slide = slide
            self._place_editor()
            self.update()
            self.moved.emit()

    def first_unseen(self) -> int | None:
        """Return the distance at which the line has first not been in view, or None if all of it has."""
        reached = 0
        for start, end in sorted(self._seen):
            if start <= reached:
                reached = max(reached, end)
        # Text that the scholar has typed or pasted beyond the ink needs no showing.
        record = self._project_state.line
        length = self._strip.length if self._strip and record and record.draft is not None else self._length()
        return reached if reached < length else None

    def show_unseen(self) -> bool:
        """Slide to the first part of a long line that has not been in view, and say whether there was one."""
        unseen = self.first_unseen()
        if unseen is not None:
            self._slide_to(unseen - min(_LOOK_AHEAD, self.width() // 4))
        return unseen is not None

    def _follow_cursor(self) -> None:
        """Slide a line that is longer than the view, if the cursor has come near an edge."""
        if self._editor.is_changing:
            return
        if self._length() <= self.width():
            self._slide_to(0)
            return
        x = self.cursor_x(self._editor.position)
        seen_at = self.width() - x if self._is_right_to_left() else x
        slide = self._slide
        if not _LOOK_AHEAD <= seen_at <= self.width() - _LOOK_AHEAD:
            slide += seen_at - self.width() // 2
        self._slide_to(slide)

    def _show_numbers(self, shown: bool) -> None:
        if shown != self._shows_numbers:
            self._shows_numbers = shown
            self.update()

    def highlight_word(self, outline: Points) -> None:
        """Highlight the word that has this outline on the page. An empty outline highlights nothing."""
        if outline != self._word_outline:
            self._word_outline = outline
            self.update(QRect(0, 0, self.width(), self._ink_size().height()))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_sizes()

    def _fit_sizes(self) -> None:
        top = self._ink_size().height()
        height = row_height(self._strips.largest_font)
        self.setFixedHeight(top + height + _BORDER)
        self._text_row.setGeometry(_BORDER, top, self.width() - 2 * _BORDER, height)
        self.show_line()

    def _picture_left(self, strip: Strip) -> int:
        return self.width() - strip.length + self._slide if strip.direction is Direction.RTL else -self._slide

    def to_view(self) -> QTransform:
        """Return the transform from the page to this view."""
        if self._strip is None:
            return QTransform()
        return self._strip.transform() * QTransform.fromTranslate(self._picture_left(self._strip), 0)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._editor.setFocus()
        if event.position().y() < self._ink_size().height():
            to_page, _ = self.to_view().inverted()
            self.clicked.emit(to_page.map(event.position()))
        else:
            self._editor.select((0, 0))

    def paintEvent(self, event: QPaintEvent) -> None:
        colours = theme.colours()
        with QPainter(self) as painter:
            if self._project_state.line is None:
                painter.fillRect(event.rect(), QColor(colours.window))
                return
            painter.fillRect(event.rect(), QColor(colours.base))
            if event.rect().top() < self._ink_size().height():
                self._paint_ink(painter)
            if self._shows_numbers:
                self._paint_numbers(painter)
            painter.setPen(QPen(QColor(colours.accent), _BORDER, j=Qt.PenJoinStyle.MiterJoin))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRect(QRectF(self.rect()).adjusted(1, 1, -1, -1))

    def _paint_ink(self, painter: QPainter) -> None:
        record = self._project_state.line
        strip = self._strip
        area = QRect(0, 0, self.width(), self._ink_size().height())
        trouble = self._strips.image_loader.trouble
        if record and not record.line.polygon:
            trouble = self.tr("This line came without an outline, so its ink cannot be shown.")
        if trouble or record is None or strip is None:
            painter.setPen(QColor(theme.colours().muted))
            painter.drawText(area, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap, trouble)
            return
        painter.drawPixmap(self._picture_left(strip), 0, self._strips.picture(record, strip, self.devicePixelRatioF()))
        painter.save()
        painter.setClipRect(area)
        self._paint_arrows(painter, area)
        painter.setTransform(self.to_view())
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(outline_pen(QColor(theme.LIGHT.doubtful), 1))
        # Multiplying tints the paper and leaves the ink as dark as it was.
        painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_Multiply)
        painter.setBrush(WORD_HIGHLIGHT)
        painter.drawPolygon(polygon(self._word_outline))
        painter.restore()

    def _paint_numbers(self, painter: QPainter) -> None:
        """Draw, above each word, the digit that selects it."""
        colours = theme.colours()
        side = self.fontMetrics().height()
        top = self._ink_size().height() - side
        for digit, (start, end) in numbered_words(self._editor.text, self._editor.position).items():
            badge = QRect((self.cursor_x(start) + self.cursor_x(end) - side) // 2, top, side, side)
            painter.fillRect(badge, QColor(colours.accent))
            painter.setPen(QColor(colours.base))
            painter.drawText(badge, Qt.AlignmentFlag.AlignCenter, digit)

    def _paint_arrows(self, painter: QPainter, area: QRect) -> None:
        """Draw an arrow at each edge beyond which the line goes on."""
        hides_start = self._slide > 0
        hides_end = self._slide + self.width() < self._length()
        hides_left, hides_right = (hides_end, hides_start) if self._is_right_to_left() else (hides_start, hides_end)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QColor(theme.colours().base))
        painter.setBrush(QColor(theme.colours().accent))
        middle = area.bottom() - 10
        for goes_on, tip, back in ((hides_left, 3, 12), (hides_right, area.width() - 3, -12)):
            if goes_on:
                painter.drawPolygon(polygon(((tip, middle), (tip + back, middle - 10), (tip + back, middle + 10))))
