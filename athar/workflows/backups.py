"""This module makes and restores backups. They are kept in the user's data folder, outside the project's folder."""

import errno
import json
import os
import re
from collections.abc import Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path

from athar.domain import now
from athar.domain.join_decision_logs import derived_id
from athar.errors import DamagedError, ProjectError, system_cause
from athar.formats.files import put_in_place, write_atomically
from athar.store import records
from athar.store.database import PROJECT, Database
from athar.workflows.local_files import partial_files, preferences
from athar.workflows.local_files.path_arguments import AnyPath, as_path
from athar.workflows.models.project_model_files import ModelSettings, is_taught_model, model_in_use
from athar.workflows.project import (
    DATABASE,
    LAST_VIEWED_LINE,
    MODELS_FOLDER,
    Project,
    copy_files,
    copy_library,
    new_folder,
)
from athar.workflows.report import Report
from recognizer.messages import Message

EVERY = timedelta(minutes=30)
"""A project that keeps changing is backed up this often."""
_STAMP = "%Y%m%dT%H%M%SZ"
# Backups by Athar 0.3.0 and earlier have no number.
_NAME = re.compile(r"(?P<time>\d{8}T\d{6}Z)-(?P<state>[0-9a-f]+)(-(?P<number>\d+))?\.sqlite")
_ABOUT = "about.json"
_UNCHANGING = ("images", MODELS_FOLDER)
"""The files in these folders of a project never change, so they are linked rather than copied."""
_KEPT_LATEST = 3
# Each of this many of the latest days and months keeps one backup.
_KEPT_PERIODS = (("%Y%m%d", 4), ("%Y%m", 3))


@dataclass(frozen=True)
class Backup:
    """A backup is a copy of a project's database at one moment."""

    file: Path
    title: str
    origin: Path
    """This is the folder in which the project was."""
    time: datetime
    """This is the time that the computer's clock showed, which may have been wrong."""
    number: int
    """This counts the project's backups in the order in which they were made."""
    state: str
    """This is a digest that changes whenever someone's work in the project does."""


def _root() -> Path:
    return preferences.data_folder() / "backups"


def _folder(project: Project) -> Path:
    """Return the folder of a project's backups. It depends on the path, as a colleague's copy has the same id."""
    return _root() / derived_id(str(project.setting("id")), ascii(str(project.path)))


def _in_folder(folder: Path) -> list[Backup]:
    """Return one project's backups, the last made first."""
    try:
        about = json.loads((folder / _ABOUT).read_bytes())
        title = about["title"]
        origin = Path(about["origin"])
    except (OSError, ValueError, KeyError, TypeError):
        # The backups themselves are still good.
        title = folder.name
        origin = folder
    found = []
    for file in folder.glob("*.sqlite"):
        name = _NAME.fullmatch(file.name)
        if name:
            time = datetime.strptime(name["time"], _STAMP).replace(tzinfo=UTC)
            found.append(Backup(file, title, origin, time, int(name["number"] or 0), name["state"]))
    return sorted(found, key=lambda backup: (backup.number, backup.time), reverse=True)


def all_backups() -> list[Backup]:
    """List the backups of every project on this computer.

    Returns:
        The backups, the latest first. Those of one project are in the order of making, even if the clock was wrong.
    """
    ranked = []
    for folder in _root().glob("*"):
        time = datetime.min.replace(tzinfo=UTC)
        for backup in reversed(_in_folder(folder)):
            time = max(time, backup.time)
            ranked.append(((time, backup.number), backup))
    ranked.sort(key=lambda pair: pair[0], reverse=True)
    return [backup for _, backup in ranked]


def _rotate(backups: Sequence[Backup]) -> None:
    """Delete the backups that are no longer kept. They are given with the last made first."""
    kept = set(backups[:_KEPT_LATEST])
    for period, count in _KEPT_PERIODS:
        last_of_period: dict[str, Backup] = {}
        for backup in backups:
            last_of_period.setdefault(backup.time.strftime(period), backup)
        kept.update(list(last_of_period.values())[:count])
    for backup in backups:
        if backup not in kept:
            backup.file.unlink(missing_ok=True)


def _model_settings(backup: Backup) -> ModelSettings | None:
    """Return the settings that name a backup's models, or None if they cannot be read."""
    try:
        with closing(Database(backup.file, PROJECT, read_only=True)) as database:
            return ModelSettings.of(database)
    except (ProjectError, ValueError):
        return None


def _remove_unused_taught_models(project: Project, folder: Path) -> None:
    """Delete the backups' taught models that the project no longer has and that no backup reads with."""
    unused = {file.name for file in folder.glob(f"{MODELS_FOLDER}/[!.]*")}
    unused -= {file.name for file in project.path.glob(f"{MODELS_FOLDER}/[!.]*")}
    if not unused:
        return
    for backup in _in_folder(folder):
        settings = _model_settings(backup)
        if settings:
            unused -= {settings.main, settings.second}
    for name in unused:
        file = folder / MODELS_FOLDER / name
        if is_taught_model(file):
            file.unlink(missing_ok=True)


def _is_sound(file: Path, report: Report) -> bool:
    try:
        with closing(Database(file, PROJECT, read_only=True)) as database:
            return not database.faults(report.stop_if_cancelled)
    except DamagedError:
        return False


def _link_unchanging_files(project: Project, folder: Path) -> None:
    """Link the project's images and models into the backup folder, skipping any that cannot be linked.

    Hard links use no extra space, and survive the project's deletion. They cannot be made across disks.
    """
    for name in _UNCHANGING:
        (folder / name).mkdir(exist_ok=True)
        for file in project.path.glob(f"{name}/[!.]*"):
            with suppress(OSError):
                os.link(file, folder / name / file.name)


def _write_backup(project: Project, file: Path, report: Report) -> None:
    about = {"title": project.title, "origin": str(project.path)}
    write_atomically(file.parent / _ABOUT, json.dumps(about).encode())
    with partial_files.partial_beside(file) as partial:
        project.database.copy_to(partial)
        # A backup of a damaged project must not cause the older, sound backups to be deleted.
        if not _is_sound(partial, report):
            raise DamagedError(
                Message("{0} is damaged, and was not backed up; restore an earlier backup.", project.title)
            )
        put_in_place(partial, file)
    _link_unchanging_files(project, file.parent)


def back_up(project: Project, report: Report | None = None, *, at_once: bool = False) -> Path | None:
    """Make a backup if one is due, and delete the old backups that are no longer kept.

    A backup is due if the project has pages, has changed since its last backup, and that backup is half an hour old.

    Args:
        project: The project to back up.
        report: Can cancel the job.
        at_once: Whether to back up a changed project even if its last backup is recent.

    Returns:
        The new backup's file, or None if none was due.

    Raises:
        DamagedError: The project is damaged.
        ProjectError: The backup cannot be written.

    Example:
        >>> file = back_up(project, at_once=True)
        >>> restore(all_backups()[0], "Restored.athar")
    """
    partial_files.remove_abandoned()
    project.database.require_whole()
    with project.database.reading() as connection:
        if not records.stored_pages(connection):
            return None
        extent = records.work_state(connection, [LAST_VIEWED_LINE])
    state = derived_id(repr(extent))[:12]
    folder = _folder(project)
    time = now()
    earlier = _in_folder(folder)
    if earlier:
        is_recent = timedelta() <= time - earlier[0].time < EVERY
        if earlier[0].state == state or (is_recent and not at_once):
            return None
    number = earlier[0].number + 1 if earlier else 1
    file = folder / f"{time.strftime(_STAMP)}-{state}-{number}.sqlite"
    try:
        partial_files.remove_old_partials(folder)
        _write_backup(project, file, report or Report())
        _rotate(_in_folder(folder))
        _remove_unused_taught_models(project, folder)
    except OSError as error:
        if error.errno == errno.ENOSPC:
            raise ProjectError(
                Message("The disk that holds the backups, in {0}, is full; free some space.", _root())
            ) from error
        raise ProjectError(
            Message("The backups in {0} cannot be written: {1}.", _root(), system_cause(error))
        ) from error
    return file


def _unchanging_files(backup: Backup) -> dict[Path, Path]:
    """Return the images and models that are left, in the backup or in the project, by their path in a project.

    A taught model that the backup does not name is left out, since no lesson in the new project would delete it.
    """
    files = {}
    for home in (backup.origin, backup.file.parent):
        for name in _UNCHANGING:
            files.update({file.relative_to(home): file for file in home.glob(f"{name}/[!.]*")})
    settings = _model_settings(backup)
    if settings is None:
        return files
    named = {settings.main, settings.second, *settings.earlier}
    return {name: file for name, file in files.items() if file.name in named or not is_taught_model(file)}


def restore(backup: Backup, path: AnyPath, report: Report | None = None) -> None:
    """Make a new project from a backup. Whatever is left of the old project stays as it is.

    Args:
        backup: One of `all_backups()`.
        path: The new project's folder, which must not exist or must be empty.
        report: Gets a warning if images, the library or the latest model are missing, and a failure if the backup is
            partly damaged.

    Raises:
        DamagedError: The backup cannot be read.
        ProjectError: The folder is in use, or cannot be written.
    """
    path = as_path(path)
    report = report or Report()

    def progress(done: int, total: int) -> None:
        report.progress(done, total, Message("Restoring"))

    with new_folder(path) as folder:
        try:
            with closing(Database(backup.file, PROJECT, read_only=True)) as database:
                database.copy_to(folder / DATABASE)
                is_damaged = bool(database.faults(report.stop_if_cancelled))
                with database.reading() as connection:
                    images = {stored.image_file for stored in records.stored_pages(connection) if stored.image_file}
        except DamagedError as error:
            raise DamagedError(Message("The backup {0} is damaged; choose an earlier one.", backup.file)) from error
        copy_files(_unchanging_files(backup), folder, progress)
        try:
            copy_library(backup.origin, folder, progress)
        except ProjectError:
            report.warn(Message("The text is restored, but the library cannot be read; add its texts again."))
    if is_damaged:
        report.fail(Message("The backup is restored, but part of it is damaged; an earlier one may be whole."))
    else:
        with Project(path, read_only=True) as restored:
            model_in_use(restored, report)
    missing = sum(not (path / "images" / Path(name).name).is_file() for name in images)
    if missing:
        report.warn(
            Message("The text is restored, but some images were not found; import them again. Missing: {0}.", missing)
        )
