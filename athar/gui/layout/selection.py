"""This module keeps the lines, or the region, that the layout editor's commands act on."""

from collections.abc import Collection

from PySide6.QtCore import QObject, Signal

from athar.domain import LineRecord, PageRecord
from athar.domain.regions.page_regions import PageRegion, page_regions
from athar.gui.project.project_state import ProjectState


class Selection(QObject):
    """A selection is the current line, or several lines among which it is, or a region with its lines."""

    changed = Signal()

    def __init__(self, project_state: ProjectState, parent: QObject) -> None:
        super().__init__(parent)
        self._project_state = project_state
        self._line_ids: set[str] = set()
        """This is empty while the current line alone is selected."""
        self._region_name = ""
        self._anchor_id = ""
        """A range of lines reaches from this line."""
        self._current_id = ""
        self._regions: list[PageRegion] | None = None
        project_state.page_changed.connect(self._forget_regions)
        project_state.line_changed.connect(self._follow_line)

    def _forget_regions(self) -> None:
        self._regions = None

    def _follow_line(self) -> None:
        """Drop the selection when a line outside it becomes the current one."""
        current = self._project_state.line
        current_id = current.line.id if current else ""
        if current_id != self._current_id and current_id not in self._line_ids:
            self._line_ids = set()
            self._region_name = ""
        if not self._line_ids:
            self._anchor_id = current_id
        self._current_id = current_id
        self.changed.emit()

    @property
    def regions(self) -> list[PageRegion]:
        """Return the page's regions. The result is the same object until the page changes."""
        if self._regions is None:
            state = self._project_state
            self._regions = []
            if state.page:
                outlines = state.project.outlines(state.page)
                self._regions = page_regions(PageRecord(state.page, tuple(state.lines), outlines))
        return self._regions

    @property
    def region(self) -> PageRegion | None:
        """Return the selected region, if a region is selected and not just lines."""
        if not self._region_name:
            return None
        return next((region for region in self.regions if region.name == self._region_name), None)

    @property
    def lines(self) -> list[LineRecord]:
        """Return the selected lines in reading order."""
        if self.region:
            return list(self.region.lines)
        state = self._project_state
        several = [record for record in state.lines if record.line.id in self._line_ids]
        return several or state.lines[state.line_index : state.line_index + 1]

    @property
    def line_ids(self) -> list[str]:
        """Return the ids of the selected lines in reading order."""
        return [record.line.id for record in self.lines]

    @property
    def is_one_line(self) -> bool:
        """Say whether nothing is selected but the current line."""
        return self.region is None and len(self.lines) == 1

    def _set(self, line_ids: Collection[str], region_name: str = "", current: int | None = None) -> None:
        """Select these lines, and go to the one with the index `current`, or else to one of them."""
        state = self._project_state
        self._line_ids = set(line_ids)
        self._region_name = region_name
        indices = [index for index, record in enumerate(state.lines) if record.line.id in self._line_ids]
        if current is None and indices and state.line_index not in indices:
            current = indices[0]
        if current is not None and current != state.line_index:
            state.open_line(current)
        self.changed.emit()

    def select(self, line_ids: Collection[str]) -> None:
        """Select these lines, or only the current line if there are none."""
        self._set(line_ids)
        self._anchor_id = self._current_id

    def clear(self) -> bool:
        """Select only the current line, and say whether more was selected."""
        had_more = self.region is not None or len(self.lines) > 1
        self.select(())
        return had_more

    def toggle(self, index: int) -> None:
        """Add the line with this index to the selection, or take it out."""
        self.select(set(self.line_ids) ^ {self._project_state.lines[index].line.id})

    def extend_to(self, index: int) -> None:
        """Select the lines from the one where the selection began to the one with this index."""
        ids = [record.line.id for record in self._project_state.lines]
        if 0 <= index < len(ids):
            anchor = ids.index(self._anchor_id) if self._anchor_id in ids else self._project_state.line_index
            first, last = sorted((anchor, index))
            self._set(ids[first : last + 1], current=index)

    def select_region(self, name: str) -> None:
        """Select the region of this name."""
        for region in self.regions:
            if region.name == name:
                self._set([record.line.id for record in region.lines], name)

    def region_of_current_line(self) -> PageRegion | None:
        """Return the region that the current line is in."""
        for region in self.regions:
            if any(record.line.id == self._current_id for record in region.lines):
                return region
        return None

    def select_next_region(self) -> None:
        """Select the current line's region or, if a region is selected, the next one."""
        names = [region.name for region in self.regions]
        own = self.region_of_current_line()
        if self.region:
            self.select_region(names[(names.index(self._region_name) + 1) % len(names)])
        elif names:
            self.select_region(own.name if own else names[0])
