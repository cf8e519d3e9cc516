"""Commands that make models."""

from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path

import click

from athar.cli.root import PATH


@click.command()
@click.argument("inputs", metavar="[INPUT...]", nargs=-1, type=PATH)
@click.option("-o", "--output", required=True, type=PATH, help="The model file to write.")
@click.option("--recipe", type=PATH, help="A TOML file with the data, fonts, alphabet and schedule.")
@click.option("--base", metavar="MODEL", help="Start from this model, with its alphabet and network.")
@click.option("--steps", type=click.IntRange(1), help="How many batches to learn from.")
@click.option("--device", type=click.Choice(["cpu", "cuda"]), help="By default the GPU, if there is one.")
def train(
    inputs: tuple[Path, ...], output: Path, recipe: Path | None, base: str | None, steps: int | None, device: str | None
) -> None:
    """Train a model on transcribed and synthetic lines.

    INPUT is PAGE, ALTO, or line images with .gt.txt files. Run the same command again to resume.
    """
    if not inputs and not recipe:
        raise click.UsageError("Give transcribed lines, a --recipe, or both.")
    if find_spec("torch") is None:
        raise click.ClickException('Training needs torch: run pip install ".[train]" in Athar\'s folder.')
    from athar.cli.terminal import reporting
    from athar.workflows import training
    from athar.workflows.models import load_model

    plan = training.Recipe.load(recipe) if recipe else training.Recipe(output.stem)
    if inputs:
        others = plan.synthetic + sum(lines.weight for lines in plan.lines)
        plan = replace(plan, lines=(*plan.lines, training.LineSet(inputs, others or 1)))
    if steps:
        plan = replace(plan, schedule=replace(plan.schedule, steps=steps))
    with reporting() as report:
        training.train(plan, output, report, base=load_model(base) if base else None, device=device)
    click.echo(output)


COMMANDS = [train]
