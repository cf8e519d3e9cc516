"""Commands that read files without a project."""

import json
from pathlib import Path

import click

from athar.cli.root import PATH, inputs_argument, lines_option, model_option


@click.command()
@inputs_argument
@click.option("-o", "--output", required=True, type=PATH, help="The folder to write to.")
@click.option(
    "--format", "kind", type=click.Choice(["page", "tei", "text", "jsonl"]), default="page", show_default=True
)
@model_option
@lines_option
def transcribe(inputs: tuple[Path, ...], output: Path, kind: str, model: str | None, lines: bool) -> None:
    """Read pages and write one file for each, with no project."""
    from athar.cli.terminal import reporting
    from athar.workflows import transcription

    with reporting() as report:
        written = transcription.transcribe(inputs, output, report, kind=kind, model=model, lines=lines)
        click.echo("".join(f"{path}\n" for path in written), nl=False)


@click.command()
@inputs_argument
@model_option
def evaluate(inputs: tuple[Path, ...], model: str | None) -> None:
    """Print a model's error rates on transcribed lines, as JSON."""
    from athar.cli.terminal import reporting
    from athar.workflows import evaluation

    with reporting() as report:
        click.echo(json.dumps(evaluation.evaluate(inputs, report, model=model)))


COMMANDS = [transcribe, evaluate]
