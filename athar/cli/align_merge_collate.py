"""These commands bring other work into a project: a transcription, a colleague's copy, or other witnesses."""

import json
from pathlib import Path

import click

from athar.cli.main_command import PATH, project_argument
from athar.cli.project_commands import reviewer_option

_VARIANT_KINDS = ["substitution", "omission", "addition", "transposition", "spelling"]


@click.command()
@project_argument
@click.argument("file", type=PATH)
@click.option(
    "--approve", metavar="PAGE", multiple=True, help="Approve the text that this page's unreviewed lines found."
)
@reviewer_option
def align(project: Path, file: Path, approve: tuple[str, ...], reviewer: str | None) -> None:
    """Lay a typed transcription (Word, text or TEI) over the lines, and list what is left over."""
    from athar.cli.progress_output import reporting
    from athar.workflows import aligning
    from athar.workflows.project import Project
    from athar.workflows.review import Review

    with reporting() as report, Project(project) as opened:
        opened.database.require_writable()
        pages = [opened.find_page(name) for name in dict.fromkeys(approve)]
        aligned = aligning.align(opened, file, report)
        click.echo(aligned)
        for page, record in aligned.lines_without_text:
            click.echo(f"no text\t{page.name}\t{record.line.name}")
        for leftover in aligned.text_without_line:
            place = "\t"
            if leftover.after:
                page, record = leftover.after
                place = f"{page.name}\t{record.line.name}"
            click.echo(f"no line\t{place}\t{leftover.text}")
        missed = {record.line.id for _, record in aligned.lines_without_text}
        for page in pages:
            lines = [record for record in aligning.awaiting(opened, page) if record.line.id not in missed]
            aligning.approve_imported(Review(opened, reviewer), lines)


@click.command()
@project_argument
@click.argument("other", type=PATH)
def merge(project: Path, other: Path) -> None:
    """Take in the decisions, markup and changes of layout from a colleague's copy of the project."""
    from athar.cli.progress_output import back_up_or_warn, reporting
    from athar.workflows import merging
    from athar.workflows.project import Project

    with reporting() as report, Project(project) as opened:
        opened.database.require_writable()
        back_up_or_warn(opened, report, at_once=True)
        click.echo(merging.merge(opened, other, report))


@click.command()
@project_argument
@click.argument("witnesses", metavar="SIGLUM=WITNESS...", nargs=-1, required=True)
@click.option("--no-spelling", is_flag=True, help="Leave out differences of spelling.")
@click.option(
    "--note",
    multiple=True,
    type=click.Choice(_VARIANT_KINDS),
    help="Put the reviewed variants of this kind in the apparatus.",
)
@reviewer_option
def collate(
    project: Path, witnesses: tuple[str, ...], no_spelling: bool, note: tuple[str, ...], reviewer: str | None
) -> None:
    """Print each variant as JSON. A WITNESS is a project, a text file, or library:NUMBER."""
    if not all("=" in witness for witness in witnesses):
        raise click.UsageError("Give each witness with its siglum, as in B=other.athar.")
    from athar.cli.progress_output import reporting
    from athar.workflows import collating
    from athar.workflows.project import Project
    from athar.workflows.review import Review

    with reporting() as report, Project(project, read_only=not note) as opened:
        named = [collating.Witness(*witness.split("=", 1)) for witness in witnesses]
        collation = collating.collate(opened, named, report)
        for variant in collation.variants:
            if no_spelling and variant.kind == "spelling":
                continue
            line = variant.places[0].record.line
            fields = {
                "page": collation.pages[line.id].name,
                "line": line.name,
                "witness": variant.siglum,
                "kind": variant.kind,
                "lemma": variant.lemma,
                "reading": variant.reading,
                "unreviewed": variant.has_unreviewed_side,
            }
            click.echo(json.dumps(fields, ensure_ascii=False))
        if note:
            chosen = [variant for variant in collation.variants if variant.kind in note and variant.is_sure]
            noted = collating.note_variants(Review(opened, reviewer), collation, chosen)
            click.echo(f"Variants noted: {noted}.", err=True)


COMMANDS = [align, merge, collate]
