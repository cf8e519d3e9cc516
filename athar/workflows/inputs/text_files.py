"""The known texts among the files that a user offered."""

from collections import defaultdict
from collections.abc import Iterator

from athar.domain import Work
from athar.formats.known_texts.any_format import read_work
from athar.workflows.inputs.input_files import InputFile, offered_files
from athar.workflows.inputs.scanned_books import book_of, read_book
from athar.workflows.local_files.path_arguments import Paths, as_paths
from athar.workflows.report import Report
from recognizer.messages import Message

# What OpenITI, Windows and Word leave in a folder of texts.
_BYSTANDERS = ("*.yml", "README*", "LICENSE*", "Thumbs.db", "desktop.ini", "~$*")


def read_works(paths: Paths, report: Report, *, scans: bool = False) -> Iterator[tuple[InputFile, Work]]:
    """A file that is not a text is reported, and the rest are read. With `scans`, PDFs and images are read as books."""
    paths = as_paths(paths)
    failures = len(report.failures)
    with offered_files(paths, report) as offered:
        files = [file for file in offered if file.named or not any(map(file.path.match, _BYSTANDERS))]
        if not files and len(report.failures) == failures:
            report.fail(Message("There are no texts in {0}.", ", ".join(map(str, paths))))
        books = defaultdict(list)
        for number, file in enumerate(files):
            if book := scans and book_of(file):
                books[book].append(file)
                continue
            report.progress(number, len(files), Message("Reading texts"))
            work = None
            with report.surviving():
                work = read_work(file.path, str(file.shown), stop_if_cancelled=report.stop_if_cancelled)
            if work:
                yield file, work
        for book, pages in books.items():
            work = None
            with report.surviving():
                work = read_book(book, pages, report)
            if work:
                # Another part of the same folder is another source, and does not take this one's place.
                yield InputFile(book, book / pages[0].path.name, pages[0].named), work
