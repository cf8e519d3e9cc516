"""This module says when a project should have its next lesson without being asked."""

import json
from dataclasses import asdict, dataclass

import psutil

from athar.domain.lesson_results import FEWEST_LINES
from athar.store import changes, records
from athar.store.database import Connection
from athar.workflows.project import Project

_SETTING = "counts at the last lesson"
_GROWTH_OF_LINES = 1.5
_GROWTH_OF_APPROVED_LINES = 0.3
_FEWEST_NEW_APPROVALS = 20
_MOST_NEW_APPROVALS = 300
"""A lesson is due after this many approvals at the latest, so that the pages just ahead are learnt in time."""


@dataclass(frozen=True)
class Counts:
    """These are the numbers of lines and of approved lines on a project's pages in use."""

    lines: int
    approved: int


def counts_of(project: Project) -> Counts:
    """Count the lines and the approved lines on the pages that are not set aside."""
    tallies = project.tallies()
    in_use = [tallies[page.id] for page in project.pages() if page.id in tallies and not page.aside]
    return Counts(sum(tally.lines for tally in in_use), sum(tally.approved for tally in in_use))


def put_off_next_lesson(connection: Connection, counts: Counts) -> None:
    """Record that no lesson is due until the project has clearly more than these counts, or another model."""
    stored = {"model": records.setting(connection, "model") or "", "counts": asdict(counts)}
    changes.put_setting(connection, _SETTING, json.dumps(stored))


def is_due(project: Project, lines: int, approved: int) -> bool:
    """Say whether the project has enough that is new for another lesson.

    Args:
        project: The project.
        lines: The number of lines that its pages in use have now.
        approved: The number of those lines that are approved.

    Returns:
        True if the project's model has had no lesson here yet, or if there are clearly more lines or approvals since.
    """
    if lines < FEWEST_LINES:
        return False
    stored = json.loads(project.setting(_SETTING) or "{}")
    if stored.get("model") != (project.setting("model") or ""):
        return True
    last = Counts(**stored["counts"])
    approvals_needed = min(max(_FEWEST_NEW_APPROVALS, _GROWTH_OF_APPROVED_LINES * last.approved), _MOST_NEW_APPROVALS)
    return approved >= last.approved + approvals_needed or lines >= _GROWTH_OF_LINES * max(last.lines, 1)


def on_battery() -> bool:
    """Say whether the computer is known to be running on its battery."""
    battery = psutil.sensors_battery()
    return battery is not None and battery.power_plugged is False
