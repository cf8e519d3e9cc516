"""This module makes a lesson's model the project's own, keeps the last few, and can go back to an earlier one."""

import json
from contextlib import suppress

from athar.domain.lesson_results import Lesson
from athar.errors import InputError
from athar.formats.files import write_atomically
from athar.store import changes
from athar.workflows.models.project_model_files import EARLIER_MODELS, ModelSettings, is_gone, model_in_use
from athar.workflows.models.project_models import project_model
from athar.workflows.project import MODELS_FOLDER, Project
from athar.workflows.teaching.when_due import Counts, counts_of, put_off_next_lesson
from recognizer.messages import Message
from recognizer.model import SUFFIX, Model

KEPT_MODELS = 3
"""A project keeps the files of this many taught models."""
_LAST_LESSON_SETTING = "last adopted lesson"
"""This holds the name of a model's file and the figures of the lesson that made it."""
_FILE_PREFIX = "taught-"
"""Only files whose names begin with this are ever deleted. No model that the user chose has such a name."""


def _earlier_models(project: Project) -> list[str]:
    """Return the models to go back to, oldest first. A restored backup can name some whose files are gone."""
    settings = ModelSettings.of(project.database)
    earlier = [name for name in settings.earlier if not is_gone(project, name)]
    # If the project's own model is gone, the last of these is already in use.
    return earlier[:-1] if is_gone(project, settings.main) else earlier


def _delete_unused_files(project: Project) -> None:
    """Delete the taught models that the project neither reads with nor can go back to."""
    settings = ModelSettings.of(project.database)
    used = {settings.main, *settings.earlier}
    for path in (project.path / MODELS_FOLDER).glob(f"{_FILE_PREFIX}*{SUFFIX}"):
        if path.name not in used:
            # Windows refuses to delete a file that a backup is reading. The next lesson tries again.
            with suppress(OSError):
                path.unlink()


def adopt(project: Project, model: Model, counts: Counts) -> None:
    """Make this the project's model, and remember the present one for `go_back`."""
    file_name = _FILE_PREFIX + model.digest + SUFFIX
    earlier = [*_earlier_models(project), model_in_use(project)]
    taught = [name for name in (*earlier, file_name) if name.startswith(_FILE_PREFIX)]
    dropped = taught[:-KEPT_MODELS]
    kept = [name for name in earlier if name not in dropped]
    write_atomically(project.path / MODELS_FOLDER / file_name, model.to_bytes())
    with project.database.writing() as connection:
        changes.put_setting(connection, EARLIER_MODELS, json.dumps(kept))
        changes.put_setting(connection, "model", file_name)
        changes.put_setting(connection, _LAST_LESSON_SETTING, json.dumps([file_name, model.teaching.lesson]))
        put_off_next_lesson(connection, counts)
    _delete_unused_files(project)


def lesson_of_model(project: Project) -> Lesson | None:
    """Return the last lesson that was adopted, if the project still reads with its model."""
    file_name, figures = json.loads(project.setting(_LAST_LESSON_SETTING) or "[null, null]")
    return Lesson.from_dict(figures) if figures and file_name == project.setting("model") else None


def can_go_back(project: Project) -> bool:
    """Say whether `go_back` has a model to restore.

    Args:
        project: The project.

    Returns:
        True if the project has adopted a lesson's model and has not gone back on it.
    """
    return bool(_earlier_models(project))


def go_back(project: Project) -> str:
    """Make the project read with the model from before the last lesson.

    The taught model's file stays in the project until the next lesson's model is adopted.

    Args:
        project: The project.

    Returns:
        The name of the model that the project now reads with.

    Raises:
        InputError: There is no lesson to go back on.
    """
    earlier = _earlier_models(project)
    if not earlier:
        raise InputError(Message("The project's model has had no lesson to go back on."))
    counts = counts_of(project)
    with project.database.writing() as connection:
        changes.put_setting(connection, "model", earlier.pop())
        changes.put_setting(connection, EARLIER_MODELS, json.dumps(earlier))
        put_off_next_lesson(connection, counts)
    return project_model(project).name
