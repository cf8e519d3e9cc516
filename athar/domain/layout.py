"""The log of changes to a page's layout, and turning a line with its page."""

import hashlib
from dataclasses import dataclass, field, replace
from datetime import datetime

from athar.domain.lines import Line, LineRecord, Page, Region, new_id, now
from recognizer.geometry import Points


def work_mark(record: LineRecord) -> str:
    """Two words, of which the first changes with the line's decision, and the second with any other work on it."""
    decided = record.decision and (record.status, record.text, record.decision.reviewer, record.decision.time)
    rest = ([entry.id for entry in record.standing], record.draft, len(record.transcripts))
    return " ".join(hashlib.sha256(repr(state).encode()).hexdigest()[:10] for state in (decided, rest))


@dataclass(frozen=True)
class Place:
    """A line as it stood on its page."""

    line_id: str
    name: str
    region: Region
    block: str
    work: str
    parents: tuple[str, ...] = ()
    """The lines whose place it took in this change."""

    @staticmethod
    def of(record: LineRecord, parents: tuple[str, ...] = ()) -> "Place":
        line = record.line
        return Place(line.id, line.name, line.region, line.block, work_mark(record), parents)


@dataclass(frozen=True)
class LayoutEdit:
    kind: str
    reviewer: str
    earlier: tuple[Place, ...]
    later: tuple[Place, ...]
    turns: int = 0
    """By how many quarters it turned the page."""
    undoes: str | None = None
    time: datetime = field(default_factory=now)
    id: str = field(default_factory=new_id)


def turned_page(page: Page, turns: int) -> Page:
    width, height = (page.height, page.width) if turns % 2 else (page.width, page.height)
    return replace(page, width=width, height=height, turns=(page.turns + turns) % 4)


def turned(line: Line, page: Page, turns: int) -> Line:
    """The line once its page has been turned by so many quarters clockwise."""

    def moved(points: Points) -> Points:
        height, width = page.height, page.width
        for _ in range(turns % 4):
            points, height, width = tuple((max(height - y, 0), x) for x, y in points), width, height
        return points

    return replace(line, polygon=moved(line.polygon), baseline=moved(line.baseline))
