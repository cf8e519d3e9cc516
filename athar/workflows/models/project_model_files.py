"""This module says which model files a project's settings name, and what to read with if its model's file is gone.

Lessons delete older taught models, so a restored backup or a saved copy may name a file that no longer exists.
"""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from athar.store import records
from athar.store.database import Database
from athar.workflows.project import MODELS_FOLDER, Project
from athar.workflows.report import Report
from recognizer.errors import ModelError
from recognizer.messages import Message
from recognizer.model import SUFFIX, Model

EARLIER_MODELS = "models before lessons"
"""This setting is a JSON list of the values that the setting "model" had before each lesson, oldest first."""


@dataclass(frozen=True)
class ModelSettings:
    """These settings name a project's models, each by a file in `models/`, a shipped model's name, or "" for none."""

    main: str
    second: str
    earlier: tuple[str, ...]
    """These were the main model before each lesson, oldest first."""

    @classmethod
    def of(cls, database: Database) -> Self:
        """Read the settings from the database of a project or of a backup."""
        with database.reading() as connection:
            main = records.setting(connection, "model") or ""
            second_digest = records.setting(connection, records.SECOND_MODEL)
            earlier = json.loads(records.setting(connection, EARLIER_MODELS) or "[]")
        return cls(main, second_digest + SUFFIX if second_digest else "", tuple(earlier))


def is_taught_model(file: Path) -> bool:
    """Say whether this file holds a model that has had a lesson. A file that cannot be read does not count."""
    if file.suffix != SUFFIX:
        return False
    try:
        return Model.load(file).teaching.lessons > 0
    except (ModelError, OSError):
        return False


def is_gone(project: Project, name: str) -> bool:
    """Say whether this value of the setting "model" names a file that the project does not have."""
    return name.endswith(SUFFIX) and not (project.path / MODELS_FOLDER / Path(name).name).is_file()


def model_in_use(project: Project, report: Report | None = None) -> str:
    """Return the value of the setting "model" or, if its file is gone, the nearest value from before a lesson.

    The report is warned of such a substitution. A project that has had no lesson has no model to put in its place.
    """
    settings = ModelSettings.of(project.database)
    if not settings.earlier or not is_gone(project, settings.main):
        return settings.main
    if report:
        report.warn(
            Message("The latest model of {0} is gone, so it reads with the nearest earlier one.", project.title)
        )
    return next((name for name in reversed(settings.earlier) if not is_gone(project, name)), "")
