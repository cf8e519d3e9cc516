"""This module defines the `athar` command itself, and the parameters that its subcommands share."""

from pathlib import Path
from typing import Any

import click

from athar import __version__
from athar.errors import UserError, explain

PATH = click.Path(path_type=Path)
project_argument = click.argument("project", type=PATH)
inputs_argument = click.argument("inputs", metavar="INPUT...", nargs=-1, required=True, type=PATH)
# These inputs stay strings, because a `Path` would lose the second slash of a manifest's address.
sources_argument = click.argument("inputs", metavar="INPUT...", nargs=-1, required=True)
pages_option = click.option("--pages", metavar="RANGE", default="", help="Of each PDF, TIFF or manifest: 3-10,15,40-.")
lines_option = click.option("--lines", is_flag=True, help="Each image is a single line.")
model_option = click.option(
    "--model", metavar="MODEL", help="A model's name or file, Athar's or kraken's, instead of the shipped one."
)
jobs_option = click.option("--jobs", metavar="N", type=click.IntRange(1, 256), help="Work in this many processes.")
replace_option = click.option(
    "--replace", is_flag=True, help="Move your own or edited files of the same name into .replaced/, and write anyway."
)
lm_option = click.option(
    "--lm", metavar="FILE", help="An ARPA or kenlm character model instead of the shipped one, or `none`."
)


class _RootGroup(click.Group):
    """This group treats `athar PROJECT` as `athar open PROJECT`, and prints expected errors as one sentence."""

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0] not in self.commands:
            path = Path(args[0])
            if path.exists() or path.suffix == ".athar":
                args = ["open", *args]
        return super().resolve_command(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise
        except (UserError, OSError) as error:
            raise click.ClickException(explain(error)) from error


@click.group(cls=_RootGroup, invoke_without_command=True, subcommand_metavar="[PROJECT | COMMAND [ARGS]...]")
@click.version_option(__version__)
@click.pass_context
def athar(context: click.Context) -> None:
    """Read, review and publish Arabic manuscripts. Without a command, opens the window."""
    if context.invoked_subcommand is None:
        context.invoke(athar.commands["open"])
