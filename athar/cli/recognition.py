"""Commands that read files without a project."""

import json
from pathlib import Path

import click

from athar.cli.root import PATH, inputs_argument, lines_option, lm_option, model_option, pages_option, sources_argument


@click.command()
@sources_argument
@pages_option
@click.option("-o", "--output", required=True, type=PATH, help="The folder to write to.")
@click.option(
    "--format", "kind", type=click.Choice(["page", "alto", "tei", "text", "jsonl"]), default="page", show_default=True
)
@model_option
@lm_option
@click.option("--library", multiple=True, type=PATH, help="Known texts, or a project whose library to use.")
@lines_option
def transcribe(
    inputs: tuple[str, ...],
    pages: str,
    output: Path,
    kind: str,
    model: str | None,
    lm: str | None,
    library: tuple[Path, ...],
    lines: bool,
) -> None:
    """Read pages and write one file for each, with no project."""
    from athar.cli.terminal import reporting
    from athar.workflows import transcription

    with reporting() as report:
        written = transcription.transcribe(
            inputs, output, report, kind=kind, model=model, language_model=lm, library=library, lines=lines, pages=pages
        )
        click.echo("".join(f"{path}\n" for path in written), nl=False)


@click.command()
@inputs_argument
@model_option
@click.option("--against", metavar="MODEL", help="A second model, to compare with on the same lines.")
@click.option(
    "--trained-on", multiple=True, type=PATH, help="Training lines, to check for what the inputs share with them."
)
@click.option("--decoding", is_flag=True, help="Compare greedy, beam, consensus, oracle and language-model decoding.")
@lm_option
@click.option("--plot", type=PATH, help="With --decoding, an SVG file for the Oracle@K curve.")
def evaluate(
    inputs: tuple[Path, ...],
    model: str | None,
    against: str | None,
    trained_on: tuple[Path, ...],
    decoding: bool,
    lm: str | None,
    plot: Path | None,
) -> None:
    """Print a model's error rates on transcribed lines, as JSON."""
    if (against or trained_on) and decoding:
        raise click.UsageError("--against and --trained-on do not go with --decoding.")
    if (lm or plot) and not decoding:
        raise click.UsageError("--lm and --plot go with --decoding.")
    from athar.cli.terminal import reporting
    from athar.workflows import evaluation

    with reporting() as report:
        if decoding:
            result = evaluation.evaluate_decoding(inputs, report, model=model, language_model=lm, plot=plot)
        else:
            result = evaluation.evaluate(inputs, report, model=model, against=against, trained_on=trained_on)
        click.echo(json.dumps(result))


@click.command()
@inputs_argument
@click.option(
    "--share",
    type=click.FloatRange(0, 1, min_open=True, max_open=True),
    default=0.2,
    show_default=True,
    help="Of the lines, for testing.",
)
@click.option("--seed", default=0, show_default=True)
def split(inputs: tuple[Path, ...], share: float, seed: int) -> None:
    """Print as JSON which documents to train on and which to test on. No file is moved."""
    from athar.cli.terminal import reporting
    from athar.workflows import splitting

    with reporting() as report:
        click.echo(json.dumps(splitting.split(inputs, share, seed, report)))


COMMANDS = [transcribe, evaluate, split]
