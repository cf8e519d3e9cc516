"""This package fine-tunes a model on a manuscript's hand, and can restore the model from before.

One run of fine-tuning, with the tests that follow it, is called a lesson.
"""

from collections.abc import Callable

from athar.domain.lesson_results import Lesson
from athar.errors import InputError, ProjectError
from athar.workflows.library.known_texts import library_sources
from athar.workflows.models.project_models import project_model
from athar.workflows.project import Project
from athar.workflows.report import Report, given_or_raising
from athar.workflows.teaching.lesson_lines import teachable_keys
from athar.workflows.teaching.own_process import Task, in_own_process
from athar.workflows.teaching.plan import MOST_MINUTES, TORCH_ADVICE, USUAL_MINUTES, Plan, check_plan, has_torch
from athar.workflows.teaching.taught_models import adopt, can_go_back, go_back, lesson_of_model
from athar.workflows.teaching.when_due import counts_of, is_due, on_battery, put_off_next_lesson
from recognizer.messages import Message

__all__ = [
    "MOST_MINUTES",
    "TORCH_ADVICE",
    "USUAL_MINUTES",
    "Plan",
    "can_be_taught",
    "can_go_back",
    "check",
    "go_back",
    "has_torch",
    "is_due",
    "lesson_of_model",
    "on_battery",
    "teach",
    "teachable_keys",
]


def can_be_taught(project: Project) -> bool:
    """Say whether the project's model can be fine-tuned, which a PP-OCRv6 model cannot."""
    return project_model(project).trainable


def check(project: Project, plan: Plan) -> None:
    """Refuse at once a lesson that could not be given.

    Args:
        project: The project whose model is to be taught.
        plan: The plan of the lesson.

    Raises:
        InputError: The plan's time or one of its folders is wrong, the model cannot be taught, or the project has no
            pages or lacks the library that the plan needs.
        TrainingError: torch is not installed.
    """
    check_plan(plan, project_model(project))
    if not any(page.image and not page.aside for page in project.pages()):
        raise InputError(Message("The project has no page images to learn from."))
    if plan.from_library and not library_sources(project):
        raise InputError(Message("The project's library is empty; add an edition of this work to it first."))


def teach(
    project: Project,
    report: Report | None = None,
    plan: Plan | None = None,
    *,
    paused: Callable[[], bool] = lambda: False,
) -> Lesson:
    """Fine-tune the project's model on the project's lines, and adopt the new model if it passes its tests.

    The model learns from the approved lines, and from what it reads confidently in the others. A lesson that does not
    finish changes nothing. No line is recorded as decided, and none is read again until you call
    `athar.workflows.recognition.recognise`.

    Args:
        project: The project whose model is taught.
        report: This receives the progress and the warnings, and can cancel the lesson.
        plan: How long to teach and what else to learn from. The default is `USUAL_MINUTES`.
        paused: The lesson stands still while this returns True.

    Returns:
        The figures of the old and the new model. Its `outcome` says whether the new one was adopted.

    Raises:
        InputError: `check` refuses the lesson.
        TrainingError: torch is not installed, the lesson's lines cannot be used, or its process stopped.
        ProjectError: The project cannot be written, or its model was changed during the lesson.

    Example:
        >>> with Project("Book.athar") as project:
        ...     lesson = teach(project, plan=Plan(minutes=10))  # doctest: +SKIP
    """
    plan = plan or Plan()
    check(project, plan)
    project.database.require_writable()
    counts = counts_of(project)
    model_setting = project.setting("model")
    with given_or_raising(report) as report:
        taught = in_own_process(Task(project.path, plan), report, paused)
    if project.setting("model") != model_setting:
        raise ProjectError(Message("The project's model was changed during the lesson, and is left as it now is."))
    if taught.model:
        adopt(project, taught.model, counts)
    else:
        with project.database.writing() as connection:
            put_off_next_lesson(connection, counts)
    return taught.lesson
