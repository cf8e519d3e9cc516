"""This command generates pages of a printed book."""

from pathlib import Path

import click

from athar.cli.main_command import PATH, jobs_option


@click.command()
@click.argument("texts", metavar="TEXT...", nargs=-1, required=True, type=PATH)
@click.option(
    "-o", "--output", required=True, type=PATH, help="The folder to write to, with a subfolder for each font."
)
@click.option("--font", "fonts", multiple=True, type=PATH, help="A TrueType or OpenType file. By default Amiri.")
@click.option("--pages", type=click.IntRange(1, 10**6), default=10, show_default=True, help="For each font.")
@click.option("--size", type=click.FloatRange(6, 36), help="In points. By default 12, or 14 for Lateef and Majalla.")
@click.option("--plain", is_flag=True, help="No running heads, page numbers or footnotes.")
@click.option("--wear", type=click.FloatRange(0, 1), default=0, help="From 0, clean, to 1: stains, blur and skew.")
@click.option("--colour", type=click.Choice(["tinted", "coloured", "dark", "photo"]))
@click.option("--direction", type=click.Choice(["rtl", "ltr"]), default="rtl", show_default=True)
@click.option("--seed", type=click.IntRange(0), default=0, show_default=True)
@jobs_option
def synth(
    texts: tuple[Path, ...],
    output: Path,
    fonts: tuple[Path, ...],
    pages: int,
    size: float | None,
    plain: bool,
    wear: float,
    colour: str | None,
    direction: str,
    seed: int,
    jobs: int | None,
) -> None:
    """Print passages of the texts as A4 book pages, each with its exact text as PAGE-XML."""
    from athar.cli.progress_output import reporting
    from athar.workflows.training.generate_book_pages import Printing, synthesise
    from recognizer.direction import Direction

    printing = Printing(pages, fonts, size, plain, wear, colour, Direction(direction), seed)
    with reporting() as report:
        images = synthesise(texts, output, printing, report, jobs=jobs or 1)
        click.echo("\n".join(map(str, images)))


COMMANDS = [synth]
