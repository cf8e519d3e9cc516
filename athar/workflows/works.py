"""The known texts among the files that a user offered."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from athar.domain import Work
from athar.formats.works import read_work
from athar.workflows.finding import Offered, offered_files
from athar.workflows.report import Report

# What OpenITI, Windows and Word leave in a folder of texts.
_BYSTANDERS = ("*.yml", "README*", "LICENSE*", "Thumbs.db", "desktop.ini", "~$*")


def read_works(paths: Iterable[Path], report: Report) -> Iterator[tuple[Offered, Work]]:
    """A file that is not a text is reported, and the rest are read."""
    paths = list(paths)
    failures = len(report.failures)
    with offered_files(paths, report) as offered:
        files = [file for file in offered if file.named or not any(map(file.path.match, _BYSTANDERS))]
        if not files and len(report.failures) == failures:
            report.fail(f"There are no texts in {', '.join(map(str, paths))}.")
        for number, file in enumerate(files):
            report.progress(number, len(files), "Reading texts")
            work = None
            with report.surviving():
                work = read_work(file.path, str(file.shown))
            if work:
                yield file, work
