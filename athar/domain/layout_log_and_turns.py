"""This module defines the log of changes to a page's layout, and turns lines together with their page."""

import math
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cached_property

from athar.domain.lines import Line, LineRecord, Page, Region, new_id, now
from athar.domain.regions.stored_outlines import Outlines, changed_names, moved_outlines
from recognizer.geometry import Points, Track, axes


@dataclass(frozen=True)
class Place:
    """A place records one line's name and region just before or just after a layout edit."""

    line_id: str
    name: str
    region: Region
    block: str
    parents: tuple[str, ...] = ()
    """These are the ids of the lines that this line replaced in the edit."""

    @staticmethod
    def of(record: LineRecord, parents: tuple[str, ...] = ()) -> "Place":
        """Return the place that the line has now."""
        line = record.line
        return Place(line.id, line.name, line.region, line.block, parents)


@dataclass(frozen=True)
class LayoutEdit:
    """A layout edit records a page's lines, in reading order, and its regions' outlines before and after one change."""

    kind: str
    reviewer: str
    earlier: tuple[Place, ...]
    later: tuple[Place, ...]
    turns: int = 0
    """The edit turned the page by this many quarters clockwise."""
    undoes: str | None = None
    time: datetime = field(default_factory=now)
    id: str = field(default_factory=new_id)
    earlier_outlines: Outlines = ()
    later_outlines: Outlines = ()
    redoes: str | None = None
    """This is the id of the undone edit that this one makes again."""

    @property
    def changed_outlines(self) -> set[str]:
        """Return the names of the regions that the edit drew, changed or removed. Turning the page changes none."""
        return set() if self.turns else changed_names(self.earlier_outlines, self.later_outlines)

    @cached_property
    def added_or_removed(self) -> set[str]:
        """Return the ids of the lines that the edit added or removed."""
        return {place.line_id for place in self.earlier} ^ {place.line_id for place in self.later}

    @cached_property
    def moved_to_another_region(self) -> set[str]:
        """Return the ids of the lines whose region the edit changed, and of the new ones that it put in a drawn one."""
        earlier = {place.line_id: (place.region, place.block) for place in self.earlier}
        drawn = self.changed_outlines
        moved = set()
        for place in self.later:
            origin_id = place.parents[0] if place.parents else place.line_id
            has_moved = earlier.get(origin_id) != (place.region, place.block)
            if has_moved and (place.line_id in earlier or place.block in drawn):
                moved.add(place.line_id)
        return moved

    @property
    def reorders(self) -> bool:
        """Say whether the lines that it kept are in another order afterwards."""
        earlier = [place.line_id for place in self.earlier if place.line_id not in self.added_or_removed]
        later = [place.line_id for place in self.later if place.line_id not in self.added_or_removed]
        return earlier != later


def turned_page(page: Page, turns: int) -> Page:
    """Return the page after it has been turned by so many quarters clockwise."""
    width, height = (page.height, page.width) if turns % 2 else (page.width, page.height)
    return replace(page, width=width, height=height, turns=(page.turns + turns) % 4)


def _turned_points(points: Points, page: Page, turns: int) -> Points:
    height, width = page.height, page.width
    for _ in range(turns % 4):
        points = tuple((max(height - y, 0), x) for x, y in points)
        height, width = width, height
    return points


def turned(line: Line, page: Page, turns: int) -> Line:
    """Return the line as it lies once its page has been turned by so many quarters clockwise."""
    polygon = _turned_points(line.polygon, page, turns)
    baseline = _turned_points(line.baseline, page, turns)
    return replace(line, polygon=polygon, baseline=baseline)


def turned_outlines(outlines: Outlines, page: Page, turns: int) -> Outlines:
    """Return the regions' outlines as they lie once their page has been turned by so many quarters clockwise."""
    return moved_outlines(outlines, lambda points: _turned_points(points, page, turns))


def turned_track(track: Track, page: Page, turns: int) -> Track:
    """Return where a reading's frames lie once its page has been turned by so many quarters clockwise."""
    angle = math.remainder(track.angle + turns * math.pi / 2, math.tau)
    (old_corner,) = turned(Line("", ((0, 0),)), page, turns).polygon
    along, _ = axes(angle)
    return Track(angle, track.start + float(along @ old_corner), track.step)
