"""Which model reads this manuscript best, judged on its approved lines."""

from dataclasses import dataclass

from athar.domain.lessons import teachable_key
from athar.errors import InputError
from athar.workflows.local_files.path_arguments import Paths, as_list
from athar.workflows.models.installed import installed_models, load_model
from athar.workflows.project import Project
from athar.workflows.recognition import project_model
from athar.workflows.report import Report
from athar.workflows.teaching import teachable_keys
from recognizer.messages import Message
from recognizer.model import Model
from recognizer.runtime import Recognizer
from recognizer.scoring.confidence_intervals import RateChange, compare
from recognizer.scoring.error_rates import error_rate
from recognizer.text import tidy

FEWEST_LINES, MOST_LINES = 5, 150


@dataclass(frozen=True)
class ModelScore:
    model: Model
    lines: int
    letters: RateChange
    """From the project's own model to this one."""
    raw: float


def rank_models(project: Project, report: Report, names: Paths = ()) -> list[ModelScore]:
    """The project's model beside those named, or all that are installed, best first.

    Lines that any of them was taught with are left out.
    """
    models = [project_model(project)]
    for name in as_list(names) or installed_models():
        with report.surviving():
            model = load_model(str(name))
            if model.digest not in [other.digest for other in models]:
                models.append(model)
    taught = {key for model in models for key in model.teaching.lines}
    keys = set(sorted(set(teachable_keys(project)) - taught)[:MOST_LINES])
    if len(keys) < FEWEST_LINES:
        raise InputError(
            Message(
                "Comparing models needs {0} approved lines that none has learnt from; approve {1} more.",
                FEWEST_LINES,
                FEWEST_LINES - len(keys),
            )
        )
    recognizers = [Recognizer(model, alternatives=False) for model in models]
    rows: list[list[str]] = []
    for page in project.pages():
        if not page.aside and (lines := [r for r in project.record(page).lines if teachable_key(page, r) in keys]):
            pixels = project.image(page)
            for record in lines:
                report.progress(len(rows), len(keys), Message("Comparing the models"))
                line = record.line
                read = (each.read(pixels, line.polygon, line.baseline, line.oriented).visual for each in recognizers)
                rows.append([record.text, *read])
    truths, *readings = zip(*rows, strict=True)
    standings = (
        ModelScore(
            model, len(rows), compare(truths, readings[0], read), error_rate(list(zip(truths, read, strict=True)), tidy)
        )
        for model, read in zip(models, readings, strict=True)
    )
    return sorted(standings, key=lambda standing: (standing.letters.after, standing.raw))
