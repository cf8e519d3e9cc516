"""This module lists the recent projects on the start screen, each with its first page and its progress."""

from dataclasses import dataclass
from functools import partial
from html import escape

from PySide6.QtCore import QDateTime, QLocale, QModelIndex, QPersistentModelIndex, QRect, QSize, Qt, Signal
from PySide6.QtGui import QColor, QFont, QFontMetrics, QImage, QKeyEvent, QPainter
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from athar.gui import theme, translation
from athar.gui.jobs.background_threads import Background, Job, Lane
from athar.gui.pages.thumbnails import as_image, paint_progress_bar, paint_text, paint_thumbnail
from athar.workflows.local_files.recent_projects import RecentProject
from athar.workflows.report import Report

_ROW_HEIGHT = 96
_COVER = QSize(54, 72)
_PADDING = 14


@dataclass
class RecentRow:
    """This is a recent project, with what has been found out about it in the background."""

    project: RecentProject
    is_missing: bool = False
    cover: QImage | None = None


def _look_at(project: RecentProject, side: int, report: Report) -> RecentRow:
    if not project.is_present():
        return RecentRow(project, is_missing=True)
    pixels = project.thumbnail(side)
    return RecentRow(project, cover=None if pixels is None else as_image(pixels))


class _Delegate(QStyledItemDelegate):
    """This delegate draws a project as a card."""

    def __init__(self, view: "RecentProjectList") -> None:
        super().__init__(view)
        self._view = view

    def sizeHint(self, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex) -> QSize:
        return QSize(100, max(_ROW_HEIGHT, 5 * option.fontMetrics.height()))

    def paint(
        self, painter: QPainter, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> None:
        colours = theme.colours()
        row = self._view.rows[index.row()]
        has_focus = bool(option.state & QStyle.StateFlag.State_HasFocus)
        is_hovered = bool(option.state & QStyle.StateFlag.State_MouseOver)
        card = option.rect.adjusted(1, 1, -1, -7)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QColor(colours.accent if has_focus else colours.rule))
        painter.setBrush(QColor(colours.selected if has_focus or is_hovered else colours.base))
        painter.drawRoundedRect(card, 8, 8)
        cover = QRect(card.left() + _PADDING, card.center().y() - _COVER.height() // 2, *_COVER.toTuple())
        stand_in = "folder-x" if row.is_missing else "scroll-text"
        paint_thumbnail(painter, QStyle.visualRect(option.direction, card, cover), row.cover, stand_in)
        text_area = card.adjusted(_COVER.width() + 2 * _PADDING, 8, -_PADDING, -8)
        self._paint_text(painter, option, QStyle.visualRect(option.direction, card, text_area), row)
        painter.restore()

    def _paint_text(self, painter: QPainter, option: QStyleOptionViewItem, area: QRect, row: RecentRow) -> None:
        colours = theme.colours()
        project = row.project
        height = (area.height() - 8) // 3
        first, second, third = (QRect(area.left(), area.top() + n * height, area.width(), height) for n in range(3))
        date = self._view.date_text(project)
        painter.setFont(option.font)
        paint_text(painter, first, date, colours.muted, Qt.AlignmentFlag.AlignTrailing)
        folder = translation.isolated(project.path.parent)
        paint_text(painter, second, folder, colours.muted, elide=Qt.TextElideMode.ElideMiddle)
        paint_text(painter, third, self._view.progress_text(row), colours.doubtful if row.is_missing else colours.text)
        if project.lines and not row.is_missing:
            paint_progress_bar(painter, area, project.reviewed / project.lines)
        bold = QFont(option.font)
        bold.setBold(True)
        painter.setFont(bold)
        title_area = first.adjusted(0, 0, -QFontMetrics(option.font).horizontalAdvance(date) - _PADDING, 0)
        title = translation.isolated(project.title)
        paint_text(painter, QStyle.visualRect(option.direction, first, title_area), title, colours.text)


class RecentProjectList(QListWidget):
    """A click or Enter chooses a project. The list is shown at once, and the disk is looked at in the background."""

    chosen = Signal()
    """The user wants to open the project of `current_row`."""

    def __init__(self, background: Background) -> None:
        super().__init__()
        self._background = background
        self.rows: list[RecentRow] = []
        self.setObjectName("plain")
        self.setAccessibleName(self.tr("Recent projects"))
        self.setItemDelegate(_Delegate(self))
        self.setMouseTracking(True)
        self.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.itemClicked.connect(lambda: self.chosen.emit())

    def current_row(self) -> RecentRow | None:
        """Return the row that has the keyboard, or None if the list is empty."""
        return self.rows[max(self.currentRow(), 0)] if self.rows else None

    def date_text(self, project: RecentProject) -> str:
        """Return the day on which the project was last open, or an empty string if that is not known."""
        if not project.opened:
            return ""
        day = QDateTime.fromSecsSinceEpoch(project.opened).date()
        if day == QDateTime.currentDateTime().date():
            return self.tr("Today")
        month = QLocale(translation.chosen()).monthName(day.month())
        return f"{day.day()} {month} {day.year()}"

    def progress_text(self, row: RecentRow) -> str:
        """Say how far the project had come, or why that cannot be said."""
        project = row.project
        if row.is_missing:
            return self.tr("It is no longer here. Choose it to say where it is now.")
        if not project.opened:
            return self.tr("Its progress is shown once you have opened it.")
        progress = self.tr("Pages: {0:,} · Lines reviewed: {1:,} of {2:,}")
        return progress.format(project.pages, project.reviewed, project.lines)

    def show_projects(self, projects: list[RecentProject]) -> None:
        """List these projects, and start finding out whether each is still there."""
        self.clear()
        self.rows = [RecentRow(project) for project in projects]
        side = round(_COVER.height() * self.devicePixelRatioF())
        for row in self.rows:
            item = QListWidgetItem(row.project.title, self)
            item.setToolTip(f"<p>{escape(translation.isolated(row.project.path))}</p>")
            item.setData(Qt.ItemDataRole.AccessibleDescriptionRole, self.progress_text(row))
            work = partial(_look_at, row.project, side)
            self._background.start(Job(Lane.THUMBNAILS, self, work, self._update_row, expendable=True, quiet=True))
        self.setCurrentRow(0)

    def _update_row(self, found: RecentRow) -> None:
        for number, row in enumerate(self.rows):
            if row.project == found.project:
                self.rows[number] = found
                self.item(number).setData(Qt.ItemDataRole.AccessibleDescriptionRole, self.progress_text(found))
        self.viewport().update()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.chosen.emit()
        else:
            super().keyPressEvent(event)
