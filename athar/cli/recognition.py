"""These commands transcribe, evaluate and split files without a project."""

import json
from pathlib import Path

import click

from athar.cli.main_command import (
    PATH,
    inputs_argument,
    jobs_option,
    lines_option,
    lm_option,
    model_option,
    pages_option,
    replace_option,
    sources_argument,
)


@click.command()
@sources_argument
@pages_option
@click.option("-o", "--output", required=True, type=PATH, help="The folder to write to.")
@click.option(
    "--format", "kind", type=click.Choice(["page", "alto", "tei", "text", "jsonl"]), default="page", show_default=True
)
@model_option
@lm_option
@click.option("--library", multiple=True, type=PATH, help="Known texts, or a project: its library, or else its text.")
@lines_option
@click.option("--sections", is_flag=True, help="In text, divide each page into [HEADER], [BODY] and [FOOTNOTES].")
@click.option(
    "--teach",
    metavar="MINUTES",
    type=click.FloatRange(0, 600, min_open=True),
    help="First learn the hand from these pages themselves.",
)
@click.option("--proposal", is_flag=True, help="Write the proposal in place of the visual reading.")
@jobs_option
@click.option("--scheduler", metavar="ADDRESS", help="Read the pages on this Dask cluster.")
@replace_option
def transcribe(
    inputs: tuple[str, ...],
    pages: str,
    output: Path,
    kind: str,
    model: str | None,
    lm: str | None,
    library: tuple[Path, ...],
    lines: bool,
    sections: bool,
    teach: float | None,
    proposal: bool,
    jobs: int | None,
    scheduler: str | None,
    replace: bool,
) -> None:
    """Read pages and write one file for each, with no project."""
    if jobs and scheduler:
        raise click.UsageError("Give either --jobs or --scheduler.")
    if sections and kind != "text":
        raise click.UsageError("--sections goes with --format text.")
    from athar.cli.progress_output import reporting
    from athar.workflows import transcription

    with reporting() as report:
        written = transcription.transcribe(
            inputs,
            output,
            report,
            kind=kind,
            model=model,
            language_model=lm,
            library=library,
            lines=lines,
            pages=pages,
            sections=sections,
            jobs=jobs,
            scheduler=scheduler,
            replace=replace,
            teach=teach,
            proposal=proposal,
        )
        for path in written:
            click.echo(path)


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
@click.option("--whole-pages", is_flag=True, help="Find the lines too, and compare each page's text and sections.")
@click.option("--by", metavar="FIELD", help="For a predictions file, the field to group by. By default its language.")
@click.option(
    "--profile",
    type=click.Choice(["indic-ocr-bench", "indic-ocr-bench-raw"]),
    help="Score a predictions file by that benchmark's rules, with or without its normalisation.",
)
def evaluate(
    inputs: tuple[Path, ...],
    model: str | None,
    against: str | None,
    trained_on: tuple[Path, ...],
    decoding: bool,
    lm: str | None,
    plot: Path | None,
    whole_pages: bool,
    by: str | None,
    profile: str | None,
) -> None:
    """Print as JSON a model's error rates on transcribed lines, or those of a .json file of predictions."""
    has_predictions = any(path.suffix.lower() == ".json" for path in inputs)
    if (by or profile) and not has_predictions:
        raise click.UsageError("--by and --profile go with a .json file of predictions.")
    if has_predictions and (len(inputs) > 1 or model or whole_pages):
        raise click.UsageError("A predictions file is scored alone, and with no model.")
    if (has_predictions or whole_pages) and (against or trained_on or decoding):
        raise click.UsageError("--against, --trained-on and --decoding are for transcribed lines.")
    if (against or trained_on) and decoding:
        raise click.UsageError("--against and --trained-on do not go with --decoding.")
    if (lm or plot) and not decoding:
        raise click.UsageError("--lm and --plot go with --decoding.")
    from athar.cli.progress_output import reporting
    from athar.workflows.training import evaluate_lines, evaluate_pages

    with reporting() as report:
        if has_predictions:
            result = evaluate_pages.evaluate_predictions(inputs[0], by=by, profile=profile)
        elif whole_pages:
            result = evaluate_pages.evaluate_pages(inputs, report, model=model)
        elif decoding:
            result = evaluate_lines.evaluate_decoding(inputs, report, model=model, language_model=lm, plot=plot)
        else:
            result = evaluate_lines.evaluate(inputs, report, model=model, against=against, trained_on=trained_on)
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
    from athar.cli.progress_output import reporting
    from athar.workflows.training import train_test_split

    with reporting() as report:
        click.echo(json.dumps(train_test_split.split(inputs, share, seed, report)))


COMMANDS = [transcribe, evaluate, split]
