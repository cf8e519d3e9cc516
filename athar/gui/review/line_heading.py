"""This module shows the row above the line under review: its place on the page, its marks and its status."""

from PySide6.QtWidgets import QHBoxLayout, QSizePolicy, QWidget

from athar.domain import LineRecord, Region, Status
from athar.gui import theme
from athar.gui.project.project_state import ProjectState
from athar.gui.translation import isolated
from athar.gui.widgets.display_names import region_name


class LineHeading(QWidget):
    """This row has a constant height. `marks` is the widget that lists the line's marks."""

    def __init__(self, project_state: ProjectState, marks: QWidget) -> None:
        super().__init__()
        self._project_state = project_state
        self.place = theme.label(kind="heading")
        self.status = theme.label()
        for label in (self.place, self.status):
            label.setMinimumWidth(60)
            label.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Ignored)
        row = QHBoxLayout(self)
        row.setContentsMargins(2, 0, 2, 0)
        row.setSpacing(10)
        row.addWidget(self.place)
        row.addWidget(marks, 1)
        row.addWidget(self.status)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def _unsaved_text(self, record: LineRecord) -> str:
        """Say what waits to be saved for the line, if anything does."""
        changes = self._project_state.changes.waiting_on(record.line.id)
        if not changes:
            return ""
        if changes[-1].status is Status.APPROVED:
            return self.tr("Your approval is not saved yet")
        return self.tr("Your change is not saved yet")

    def _status_text(self, record: LineRecord) -> str:
        if record.rivals:
            state = self.tr("In conflict: choose a wording, and approve")
        elif record.edit_waits:
            state = self.tr("Edited since {0} decided it")
        else:
            state = {
                Status.UNREVIEWED: self.tr("Unreviewed") if record.reading else self.tr("Not read yet"),
                Status.APPROVED: self.tr("Approved by {0}"),
                Status.DOUBTFUL: self.tr("Marked doubtful by {0}"),
                Status.ILLEGIBLE: self.tr("Marked illegible by {0}"),
            }[record.status]
        reviewer = record.decision.reviewer if record.decision else ""
        parts = [state.format(isolated(reviewer))]
        if record.second_look:
            parts.append(self.tr("new outline: look again"))
        if record.draft is not None:
            parts.append(self.tr("edit saved, not approved"))
        return f"{theme.sign(record)} {' · '.join(parts)}"

    def refresh(self) -> None:
        """Show the current line's place and status."""
        project_state = self._project_state
        record = project_state.line
        if record is None:
            self.place.setText(self.tr("No lines on this page. Read the pages (F5), or draw them (Ctrl+T)."))
            self.status.clear()
            return
        place = self.tr("Line {0} of {1}").format(project_state.line_index + 1, len(project_state.lines))
        if record.line.region is not Region.BODY:
            place = f"{place} · {region_name(record.line.region)}"
        self.place.setText(place)
        unsaved = self._unsaved_text(record)
        self.status.setText(f"{theme.UNSAVED} {unsaved}" if unsaved else self._status_text(record))
        colour = theme.colours().of(Status.DOUBTFUL if unsaved else theme.shown_status(record))
        style = f"color: {colour.name()}"
        # Setting a style sheet is slow, even to the same value.
        if style != self.status.styleSheet():
            self.status.setStyleSheet(style)
