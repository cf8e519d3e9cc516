"""This module remembers the projects that were last opened in the window, and how far each had come by then.

The list is kept beside the preferences, so showing it opens no project and cannot lock, upgrade or wait for one.
"""

import json
import time
from contextlib import suppress
from dataclasses import asdict, dataclass, fields
from pathlib import Path

from athar.domain import Page, storable_name
from athar.errors import UserError
from athar.formats.files import write_atomically
from athar.formats.images.decode_and_encode_pages import read_thumbnail
from athar.workflows.local_files import preferences
from athar.workflows.project import DATABASE, SUFFIX, Project, Tally
from recognizer.array_types import Pixels

_MOST_REMEMBERED = 12


@dataclass(frozen=True)
class RecentProject:
    """This is a project as it was when the window last opened or closed it."""

    folder: str
    opened: int = 0
    """This is when it was last open, in seconds since 1970. If it is 0, only the folder is known."""
    pages: int = 0
    lines: int = 0
    reviewed: int = 0
    cover: str = ""
    """This is the name, in the project's folder of images, of the page that stands for the project."""
    cover_turns: int = 0

    @property
    def path(self) -> Path:
        """Return the project's folder."""
        return Path(self.folder)

    @property
    def title(self) -> str:
        """Return the folder's name without `.athar`."""
        return storable_name(self.path.name.removesuffix(SUFFIX))

    def is_present(self) -> bool:
        """Say whether the project is still in its place. On a network drive, this may take long."""
        try:
            return (self.path / DATABASE).is_file()
        except OSError:
            return False

    def thumbnail(self, side: int) -> Pixels | None:
        """Return the cover in at most `side` pixels each way, or None if there is none or it cannot be read."""
        if self.cover:
            with suppress(UserError, OSError):
                return read_thumbnail(self.path / "images" / self.cover, side, self.cover_turns)
        return None


def _file() -> Path:
    return preferences.config_folder() / "recent-projects.json"


def _parse(entry: object) -> RecentProject | None:
    """Return the project that an entry of the file describes, or None if the entry is damaged."""
    if not isinstance(entry, dict):
        return None
    values = {field.name: entry.get(field.name) for field in fields(RecentProject)}
    if any(type(values[field.name]) is not field.type for field in fields(RecentProject)):
        return None
    return RecentProject(**{name: entry[name] for name in values})


def recent() -> list[RecentProject]:
    """Return the recent projects, the latest first. Some of them may have been moved or deleted."""
    try:
        entries = list(json.loads(_file().read_bytes()))
    except (OSError, ValueError, TypeError):
        # Release 0.3.0 remembered one project, among the preferences.
        only = preferences.recall("project")
        return [RecentProject(only)] if only else []
    return [project for project in map(_parse, entries) if project]


def _save(projects: list[RecentProject]) -> None:
    entries = [asdict(project) for project in projects[:_MOST_REMEMBERED]]
    write_atomically(_file(), json.dumps(entries, indent=1).encode())


def remember(project: Project, pages: list[Page], total: Tally) -> None:
    """Put the project at the head of the list. The pages and their total are those that are not set aside."""
    lines = total.lines
    reviewed = lines - total.waiting
    cover = ""
    cover_turns = 0
    if pages:
        with suppress(UserError):
            cover = project.image_path(pages[0]).name
            cover_turns = pages[0].turns
    latest = RecentProject(str(project.path), int(time.time()), len(pages), lines, reviewed, cover, cover_turns)
    _save([latest, *(other for other in recent() if other.path != project.path)])


def forget(path: Path) -> None:
    """Take a project off the list. The project itself is not touched."""
    _save([other for other in recent() if other.path != path])
