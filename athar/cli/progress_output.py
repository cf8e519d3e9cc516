"""This module shows a command's progress, warnings and failures on standard error."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

import click
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn

from athar.errors import UserError, explain
from athar.workflows.project import Project
from athar.workflows.report import Report
from recognizer.messages import Message

# When standard error is not a terminal, progress is printed as a line at most once in this many seconds.
_LOG_SECONDS = 20


class _TerminalReport(Report):
    """This report shows a progress bar, and prints each warning and failure as it comes."""

    def __init__(self, bar: Progress) -> None:
        super().__init__()
        self._bar = bar
        self._task = bar.add_task("")
        self._logged = time.monotonic()

    def _print(self, message: str) -> None:
        self._bar.console.out(message, highlight=False)

    def progress(self, done: int, total: int, doing: Message) -> None:
        self._bar.update(self._task, completed=done, total=total or None, description=doing)
        if self._bar.disable and time.monotonic() - self._logged > _LOG_SECONDS:
            self._logged = time.monotonic()
            self._print(f"{doing}: {done} of {total}")

    def warn(self, message: Message) -> None:
        super().warn(message)
        self._print(f"Warning: {message}")

    def fail(self, message: Message) -> None:
        super().fail(message)
        self._print(f"Error: {message}")


@contextmanager
def reporting() -> Iterator[Report]:
    """Yield a report for one command. If it has any failures afterwards, exit with status 1."""
    console = Console(stderr=True)
    columns = (TextColumn("{task.description}", markup=False), BarColumn(), MofNCompleteColumn(), TimeRemainingColumn())
    with Progress(
        *columns, console=console, transient=True, redirect_stdout=False, disable=not console.is_terminal
    ) as bar:
        report = _TerminalReport(bar)
        yield report
    if report.failures:
        raise click.exceptions.Exit(1)


def back_up_or_warn(project: Project, report: Report, *, at_once: bool = False) -> None:
    """Make a backup if one is due. If that fails, the command goes on with a warning."""
    from athar.workflows.backups import back_up
    from athar.workflows.local_files.error_log import log_error

    try:
        back_up(project, at_once=at_once)
    except (UserError, OSError) as error:
        report.warn(Message("No backup was made. {0}", explain(error)))
    except Exception as error:
        log = log_error(error)
        report.warn(Message("No backup was made. Something went wrong in Athar; the details are in {0}.", log))
