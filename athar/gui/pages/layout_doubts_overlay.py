"""This module shows the doubts about a page's layout over the page, and has the commands that deal with them."""

from PySide6.QtCore import QEvent, QObject, QRectF, Qt
from PySide6.QtGui import QAction, QColor, QPainter, QPaintEvent, QPolygonF
from PySide6.QtWidgets import QFrame, QGraphicsView, QGridLayout, QStyle, QWidget

from athar.domain import Page
from athar.gui import theme
from athar.gui.actions_with_shortcuts import action, small_button, tool_button
from athar.gui.icons import IconLabel
from athar.gui.pages.layout_checker import LayoutChecker, reasons_of
from athar.gui.pages.overlay_picture import OverlayPicture
from athar.gui.pages.page_image_loader import polygon
from athar.gui.pages.page_view import outline_pen
from athar.gui.project.project_state import ProjectState
from recognizer.geometry import Points

_CARD_WIDTH = 520
_CARD_MARGIN = 6
_MOST_BOLD_OUTLINES = 12
"""More outlines than this are drawn thinly, since bold ones would hide the writing and are slow to draw."""


class _Outlines(QWidget):
    """This clear sheet lies over the page and outlines the places in doubt. The mouse passes through it."""

    def __init__(self, view: QGraphicsView) -> None:
        super().__init__(view)
        self._picture = OverlayPicture(view, self._draw)
        self._outlines: list[Points] = []
        self.shapes: list[QPolygonF] = []
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)

    def set_outlines(self, outlines: list[Points]) -> None:
        if outlines != self._outlines:
            self._outlines = outlines
            self.shapes = [polygon(outline) for outline in outlines]
            self._picture.forget()
            self.update()

    def _draw(self, painter: QPainter, shown: QRectF) -> None:
        shapes = [shape for shape in self.shapes if shown.intersects(shape.boundingRect())]
        # The light theme's colours are used, because paper is light in either theme.
        width = 2 if len(shapes) <= _MOST_BOLD_OUTLINES else 1
        halo = outline_pen(QColor(theme.LIGHT.base), 4 if width > 1 else 1)
        dashes = outline_pen(QColor(theme.LIGHT.illegible), width, Qt.PenStyle.DashLine)
        for pen in (halo, dashes):
            painter.setPen(pen)
            for shape in shapes:
                painter.drawPolygon(shape)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self._picture.paint(painter)


class LayoutDoubtsOverlay(QObject):
    """This object lays a card with the reasons, and their outlines, over the page while the Layout view is open."""

    def __init__(
        self,
        screen: QWidget,
        project_state: ProjectState,
        checker: LayoutChecker,
        view: QGraphicsView,
        layout_switch: QAction,
    ) -> None:
        super().__init__(view)
        self._project_state = project_state
        self._checker = checker
        self._view = view
        self._layout_switch = layout_switch
        self._dismissed_page: Page | None = None
        self._read_only_page: Page | None = None
        """A read-only project has no Layout view, so the doubts of the page that was found are shown without it."""
        self.outlines = _Outlines(view)
        self.card = QFrame(view)
        self.go_to_next = action(screen, self.tr("Next page with a doubtful layout"), self._find_next, "Ctrl+J")
        self.confirm = action(screen, self.tr("This page's layout is right"), self._confirm, "Ctrl+Shift+J")
        self.confirm.setCheckable(True)
        self._fill_card()
        view.viewport().installEventFilter(self)
        checker.changed.connect(self._show_result)
        project_state.page_changed.connect(self._show_result)
        layout_switch.toggled.connect(self._show_afresh)
        self._show_result()

    def _fill_card(self) -> None:
        self.card.setObjectName("notice")
        self.reasons = theme.label(wrap=True)
        is_right = small_button(self.tr("It is right"))
        is_right.setToolTip(self.confirm.text())
        is_right.clicked.connect(self.confirm.trigger)
        is_right.setEnabled(not self._project_state.project.read_only)
        grid = QGridLayout(self.card)
        grid.setContentsMargins(10, 4, 4, 4)
        grid.addWidget(IconLabel("flag", "doubtful"), 0, 0)
        grid.addWidget(self.reasons, 0, 1)
        grid.addWidget(is_right, 0, 2)
        grid.addWidget(tool_button(self.go_to_next, "chevron-right"), 0, 3)
        grid.addWidget(tool_button(action(self.card, self.tr("Dismiss"), self._dismiss), "x"), 0, 4)
        grid.setColumnStretch(1, 1)

    def _dismiss(self) -> None:
        """Hide the card, which may cover a line that has to be mended."""
        self._dismissed_page = self._project_state.page
        self._show_result()

    def _show_afresh(self) -> None:
        self._dismissed_page = None
        self._show_result()

    def _show_result(self) -> None:
        check = self._checker.shown_result()
        self.confirm.setChecked(bool(check and check.is_confirmed))
        is_wanted = self._layout_switch.isChecked() or self._project_state.page == self._read_only_page
        if not (check and check.is_flagged and is_wanted):
            self.card.hide()
            self.outlines.hide()
            return
        self.reasons.setText(" ".join(reasons_of(check)))
        self.outlines.set_outlines([outline for doubt in check.doubts for outline in doubt.outlines])
        self._place()
        self.outlines.show()
        self.card.setVisible(self._project_state.page != self._dismissed_page)

    def _place(self) -> None:
        whole = self._view.viewport().geometry()
        self.outlines.setGeometry(whole)
        width = min(_CARD_WIDTH, whole.width() - 2 * _CARD_MARGIN)
        room = whole.adjusted(0, 0, 0, -_CARD_MARGIN)
        self.card.resize(width, self.card.heightForWidth(width))
        place = Qt.AlignmentFlag.AlignBottom | Qt.AlignmentFlag.AlignHCenter
        self.card.setGeometry(QStyle.alignedRect(Qt.LayoutDirection.LeftToRight, place, self.card.size(), room))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.Move):
            self._place()
        return False

    def _confirm(self) -> None:
        is_right = self.confirm.isChecked()
        confirmed = self.tr("This page will not be flagged, unless its lines change.")
        taken_back = self.tr("This page's layout is no longer marked as right.")
        self._project_state.remarked.emit(confirmed if is_right else taken_back)
        self._checker.confirm_shown(is_right=is_right)

    def _find_next(self) -> None:
        self._checker.find_next(self._open)

    def _open(self, page: Page | None) -> None:
        ids = [each.id for each in self._project_state.pages]
        if page is None or page.id not in ids:
            self._project_state.remarked.emit(self.tr("No page is flagged for its layout."))
        elif self._project_state.open_page(ids.index(page.id)):
            if self._project_state.project.read_only:
                self._read_only_page = self._project_state.page
            else:
                self._layout_switch.setChecked(True)
            self._show_afresh()
