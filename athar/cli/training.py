"""These commands train, fine-tune and calibrate recognition models, and build and choose language models."""

from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path

import click

from athar.cli.main_command import PATH, inputs_argument, model_option, project_argument


@click.command()
@click.argument("inputs", metavar="[INPUT...]", nargs=-1, type=PATH)
@click.option("-o", "--output", required=True, type=PATH, help="The model file to write.")
@click.option("--recipe", type=PATH, help="A TOML file with the data, fonts, alphabet and schedule.")
@click.option("--base", metavar="MODEL", help="Start from this model, with its alphabet and network.")
@click.option("--steps", type=click.IntRange(1), help="How many batches to learn from.")
@click.option("--device", type=click.Choice(["cpu", "cuda"]), help="By default the GPU, if there is one.")
@click.option("--jobs", type=click.IntRange(0, 256), default=0, help="Draw the samples in this many other processes.")
@click.option("--minutes", type=click.FloatRange(0, min_open=True), help="Save and stop after training for this long.")
@click.option(
    "--prepared", metavar="FOLDER", type=PATH, help="Keep the cut and labelled lines here, for the next time."
)
def train(
    inputs: tuple[Path, ...],
    output: Path,
    recipe: Path | None,
    base: str | None,
    steps: int | None,
    device: str | None,
    jobs: int,
    minutes: float | None,
    prepared: Path | None,
) -> None:
    """Train a model on transcribed and synthetic lines.

    INPUT is PAGE, ALTO, or line images with .gt.txt files. Run the same command again to resume.
    """
    if not inputs and not recipe:
        raise click.UsageError("Give transcribed lines, a --recipe, or both.")
    if find_spec("torch") is None:
        raise click.ClickException('Training needs torch: run pip install ".[train]" in Athar\'s folder.')
    from athar.cli.progress_output import reporting
    from athar.workflows.models.installed import load_model
    from athar.workflows.training import train_line_finder, train_recogniser

    plan = train_recogniser.Recipe.load(recipe) if recipe else train_recogniser.Recipe(output.stem)
    if inputs:
        # The given lines weigh as much as everything in the recipe together, so they supply half of the samples.
        others = plan.synthetic + plan.printed + sum(lines.weight for lines in plan.lines)
        plan = replace(plan, lines=(*plan.lines, train_recogniser.LineSet(inputs, others or 1)))
    if steps:
        plan = replace(plan, schedule=replace(plan.schedule, steps=steps))
    with reporting() as report:
        if plan.finds_lines:
            finder = Path(base) if base else None
            train_line_finder.train(plan, output, report, base=finder, device=device, minutes=minutes)
        else:
            model = load_model(base) if base else None
            train_recogniser.train(
                plan, output, report, base=model, device=device, jobs=jobs, minutes=minutes, prepared=prepared
            )
    click.echo(output)


@click.command()
@project_argument
@click.option("--from-library", is_flag=True, help="Learn from the library's wording too, where the ink supports it.")
@click.option("--minutes", type=click.FloatRange(0, 600, min_open=True), default=5, show_default=True)
@click.option("--replay", metavar="FOLDER", multiple=True, type=PATH, help="Transcribed lines to go on learning from.")
@click.option("--guard", metavar="FOLDER", multiple=True, type=PATH, help="Transcribed lines that must not get worse.")
@click.option("--go-back", is_flag=True, help="Return to the model from before the last lesson.")
def teach(
    project: Path, from_library: bool, minutes: float, replay: tuple[Path, ...], guard: tuple[Path, ...], go_back: bool
) -> None:
    """Teach the project's model this hand, and read the unreviewed lines again if it has gained."""
    from athar.cli.progress_output import reporting
    from athar.domain.lesson_results import Outcome
    from athar.workflows import recognition, teaching
    from athar.workflows.project import Project

    if go_back and (from_library or replay or guard):
        raise click.UsageError("--go-back goes with no other option.")
    with reporting() as report, Project(project) as opened:
        if go_back:
            click.echo(f"The project reads with {teaching.go_back(opened)} again.")
        else:
            plan = teaching.Plan(minutes, from_library, replay, guard)
            lesson = teaching.teach(opened, report, plan)
            click.echo(lesson)
            if lesson.outcome is not Outcome.ADOPTED:
                recognition.read_unread(opened, report)
                raise click.ClickException(lesson.outcome)
            click.echo(lesson.outcome)
        click.echo(f"Lines read: {recognition.recognise(opened, report, decided=False)}.")


@click.command()
@inputs_argument
@click.option("-o", "--output", required=True, type=PATH, help="The model file to write.")
@model_option
def calibrate(inputs: tuple[Path, ...], output: Path, model: str | None) -> None:
    """Fit a model's confidence to transcribed lines that it has not seen."""
    from athar.cli.progress_output import reporting
    from athar.workflows.training import calibrate_confidence

    with reporting() as report:
        calibrate_confidence.calibrate(inputs, output, report, model=model)
    click.echo(output)


@click.group()
def lm() -> None:
    """Build and choose language models."""


@lm.command()
@click.argument("texts", metavar="TEXT...", nargs=-1, required=True, type=PATH)
@click.option("-o", "--output", required=True, type=PATH, help="The ARPA file to write.")
@click.option("--order", type=click.IntRange(2, 10), default=6, show_default=True, help="The longest run of letters.")
@click.option(
    "--most-ngrams", type=click.IntRange(100), default=4_000_000, show_default=True, help="Prune to this size."
)
@model_option
def build(texts: tuple[Path, ...], output: Path, order: int, most_ngrams: int, model: str | None) -> None:
    """Estimate a character model from plain text, mARkdown, TEI, Word or HTML."""
    from athar.cli.progress_output import reporting
    from athar.workflows.models import build_and_choose_language_model
    from athar.workflows.models.installed import load_model

    with reporting() as report:
        codec = load_model(model).codec
        words = build_and_choose_language_model.build_language_model(
            texts, output, report, order=order, most_ngrams=most_ngrams, codec=codec
        )
        click.echo(f"{output}: order {order}, from {words:,} words.")


@lm.command()
@project_argument
@click.argument("name", metavar="FILE|classical-arabic|none")
def use(project: Path, name: str) -> None:
    """Choose a project's language model. A file is copied into the project."""
    from athar.workflows.models.build_and_choose_language_model import use_language_model
    from athar.workflows.models.project_models import project_model
    from athar.workflows.project import Project

    with Project(project) as opened:
        use_language_model(opened, name, project_model(opened).codec)


COMMANDS = [train, teach, calibrate, lm]
