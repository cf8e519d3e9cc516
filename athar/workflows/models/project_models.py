"""This module loads and changes the recognition models that a project reads with."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from athar.domain import LineRecord
from athar.formats.files import write_atomically
from athar.store import records
from athar.workflows.lines.column_habits import column_habits
from athar.workflows.models.find_and_read_page_lines import PageReader
from athar.workflows.models.installed import PRINT, load_model, shipped_models
from athar.workflows.models.project_model_files import model_in_use
from athar.workflows.project import Project
from athar.workflows.report import Report
from recognizer.model import SUFFIX, Model
from recognizer.read_lines_with_onnx import Recognizer


def project_model(project: Project) -> Model:
    """Load the model that the project reads with.

    Until a model is chosen, this is the print model if that made most of the recent readings, and else the default.
    """
    name = model_in_use(project)
    with project.database.reading() as connection:
        if not name and records.commonest_model(connection) == PRINT:
            name = PRINT
    if name.endswith(SUFFIX):
        return load_model(project.path / "models" / Path(name).name)
    return load_model(name)


def project_reader(project: Project, report: Report | None = None, *, alternatives: bool = True) -> PageReader:
    """Return a reader with the project's model.

    Unless the user has chosen a model, each page is read with the model for manuscripts or with that for print,
    whichever suits it. A lesson replaces only the one that it taught. When it finds lines, the reader takes the
    order of the project's other pages as evidence.
    """
    name = model_in_use(project, report)
    model = project_model(project) if name else None
    if model is None:
        reader = PageReader.of(None, alternatives=alternatives, report=report)
    elif model.teaching.chosen_by_page:
        reader = PageReader.with_taught(model, alternatives=alternatives, report=report)
    else:
        reader = PageReader(model, alternatives=alternatives, report=report)
    reader.habits = partial(column_habits, project)
    return reader


def reader_for_page(project: Project, lines: Sequence[LineRecord]) -> PageReader:
    """Return a reader for new lines on a page. If the project has a model for print too, it has this page's model."""
    models = project_reader(project).models
    names = {record.reading.model for record in lines if record.reading}
    reader = PageReader(next((model for model in models if model.name in names), None) or project_model(project))
    reader.habits = partial(column_habits, project)
    return reader


def _copy_into_project(project: Project, model: Model, stem: str) -> None:
    """Copy a model into the project, provided that it can be run."""
    # This raises if the model cannot be run.
    Recognizer(model)
    write_atomically(project.path / "models" / (stem + SUFFIX), model.to_bytes())


def use_model(project: Project, name: str | Path) -> None:
    """Make the project read with this model from now on.

    Args:
        project: The project to change.
        name: A model's name or path. Unless the model comes with Athar, it is copied into the project.

    Raises:
        UserError: The model cannot be found or run.
    """
    if str(name) in shipped_models():
        project.put_setting("model", str(name))
        return
    model = load_model(name)
    _copy_into_project(project, model, model.fingerprint)
    project.put_setting("model", model.fingerprint + SUFFIX)


def second_model(project: Project) -> Model | None:
    """Load the model whose readings are shown beside the main model's, or return None if there is none."""
    digest = project.setting(records.SECOND_MODEL)
    return Model.load(project.path / "models" / Path(digest + SUFFIX).name) if digest else None


def use_second_model(project: Project, name: str | Path | None) -> None:
    """Choose a second model, whose reading `recognise` adds to each line's evidence.

    Args:
        project: The project to change. The model is copied into it.
        name: A model's name or path, or None to stop showing second readings.

    Raises:
        UserError: The model cannot be found or run.
    """
    if not name:
        project.put_setting(records.SECOND_MODEL, "")
        return
    model = load_model(name)
    _copy_into_project(project, model, model.digest)
    project.put_setting(records.SECOND_MODEL, model.digest)
