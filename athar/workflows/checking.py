"""This module verifies a project's database, images, models and library."""

from athar.errors import ProjectError
from athar.formats.files import file_digest
from athar.workflows.library.known_texts import project_library
from athar.workflows.models.build_and_choose_language_model import project_language_model
from athar.workflows.models.project_model_files import model_in_use
from athar.workflows.models.project_models import project_model, second_model
from athar.workflows.project import Project
from athar.workflows.report import Report
from recognizer.messages import Message


def check(project: Project, report: Report) -> None:
    """Check the whole project, and add each fault to the report's failures."""
    report.progress(0, 0, Message("Checking the database"))
    for fault in project.database.faults(report.stop_if_cancelled):
        report.fail(Message("The database of {0} is damaged: {1}.", project.title, fault))
    for path in project.stray_copies():
        report.fail(Message("{0} may hold work done on another computer; merge it into the project.", path))
    pages = project.pages()
    for number, page in enumerate(pages):
        report.progress(number, len(pages), Message("Checking the images"))
        with report.surviving():
            path = project.image_path(page)
            if file_digest(path) != path.stem:
                raise ProjectError(
                    Message("The image of page {0} is damaged; import {1} again.", page.name, page.image)
                )
    with report.surviving():
        model_in_use(project, report)
        project_model(project)
    with report.surviving():
        second_model(project)
    with report.surviving():
        project_language_model(project)
    with report.surviving():
        library = project_library(project)
        if library:
            with library:
                for fault in library.database.faults(report.stop_if_cancelled):
                    report.fail(Message("The library in {0} is damaged: {1}.", library.folder, fault))
