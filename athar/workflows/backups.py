"""Automatic backups, kept with the user's data and so outside the project's folder."""

import json
import os
import shutil
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path

from athar.domain import now
from athar.domain.joining import derived_id
from athar.errors import ProjectError
from athar.formats.files import replacing, write_atomically
from athar.store import records
from athar.workflows import preferences
from athar.workflows.project import DATABASE, LIBRARY_FOLDER, Project, new_folder
from athar.workflows.report import Report

EVERY = timedelta(minutes=30)
_STAMP = "%Y%m%dT%H%M%SZ"
_ABOUT = "about.json"
_UNCHANGING = ("images", "models")
# How many of the latest backups, days and months keep one each.
_KEPT = (("%Y%m%d%H%M%S", 3), ("%Y%m%d", 4), ("%Y%m", 3))


@dataclass(frozen=True)
class Backup:
    file: Path
    title: str
    origin: Path
    """Where the project was."""
    time: datetime


def _root() -> Path:
    return preferences.data_folder() / "backups"


def _folder(project: Project) -> Path:
    """A colleague's copy has the same id, and backups of its own."""
    return _root() / derived_id(str(project.setting("id")), ascii(str(project.path)))


def _in_folder(folder: Path) -> Iterator[Backup]:
    with suppress(OSError, ValueError, KeyError):
        about = json.loads((folder / _ABOUT).read_bytes())
        for file in sorted(folder.glob("[0-9]*.sqlite"), reverse=True):
            yield Backup(
                file,
                about["title"],
                Path(about["origin"]),
                datetime.strptime(file.name[:16], _STAMP).replace(tzinfo=UTC),
            )


def all_backups() -> list[Backup]:
    """Of every project, the latest first."""
    found = (backup for folder in _root().glob("*") for backup in _in_folder(folder))
    return sorted(found, key=lambda backup: backup.time, reverse=True)


def _rotate(backups: list[Backup]) -> None:
    kept = set()
    for period, count in _KEPT:
        latest = {backup.time.strftime(period): backup for backup in reversed(backups)}
        kept |= {*list(latest.values())[-count:]}
    for backup in backups:
        if backup not in kept:
            backup.file.unlink(missing_ok=True)


def back_up(project: Project, *, at_once: bool = False) -> Path | None:
    """If the project has changed since its last backup and, unless `at_once`, that is half an hour old."""
    folder, time = _folder(project), now()
    with project.database.reading() as connection:
        state, empty = derived_id(repr(records.extent(connection)))[:12], not records.stored_pages(connection)
    latest = next(_in_folder(folder), None)
    if empty or (latest and (state in latest.file.name or (not at_once and timedelta() <= time - latest.time < EVERY))):
        return None
    for leftover in folder.glob(".*.partial*"):
        if time.timestamp() - leftover.stat().st_mtime > EVERY.total_seconds():
            leftover.unlink(missing_ok=True)
    with replacing(file := folder / f"{time.strftime(_STAMP)}-{state}.sqlite") as partial:
        # A damaged project must not push its sound backups out.
        if not project.database.copy_to(partial):
            raise ProjectError(f"{project.title} is damaged, and was not backed up; restore an earlier backup.")
    write_atomically(folder / _ABOUT, json.dumps({"title": project.title, "origin": str(project.path)}).encode())
    for name in _UNCHANGING:
        (folder / name).mkdir(exist_ok=True)
        # A second name for a file takes no room, and outlasts the project's folder. Another disk cannot have one.
        with suppress(OSError):
            for own in (own for own in project.path.glob(f"{name}/[!.]*") if not (folder / name / own.name).exists()):
                os.link(own, folder / name / own.name)
    _rotate(list(_in_folder(folder)))
    return file


def restore(backup: Backup, path: Path, report: Report) -> None:
    """As a new project. Whatever is left of the old one stays as it is."""
    with new_folder(path) as folder:
        shutil.copyfile(backup.file, folder / DATABASE)
        homes = (backup.origin, backup.file.parent)
        files = {f.relative_to(home): f for home in homes for name in _UNCHANGING for f in home.glob(f"{name}/[!.]*")}
        for number, (name, file) in enumerate(files.items()):
            report.progress(number, len(files), "Restoring")
            with replacing(folder / name) as partial:
                shutil.copyfile(file, partial)
        if (backup.origin / LIBRARY_FOLDER).is_dir():
            shutil.copytree(backup.origin / LIBRARY_FOLDER, folder / LIBRARY_FOLDER)
        with Project(folder) as restored, restored.database.reading() as connection:
            names = {stored.image_file for stored in records.stored_pages(connection) if stored.image_file}
    if missing := sum(not (path / "images" / Path(name).name).is_file() for name in names):
        report.warn(f"The text is restored, but some images were not found; import them again. Missing: {missing}.")
