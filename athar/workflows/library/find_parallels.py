"""Finding the parallels of lines, each with its neighbours."""

import io
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, nullcontext
from itertools import groupby
from pathlib import Path
from typing import Any

from athar.domain import LineRecord, Parallel, Region, Status
from athar.errors import InputError
from athar.evidence.parallels.matcher import REACH, Matcher
from athar.formats.exports.json_lines import parallel_object
from athar.formats.files import decode
from athar.formats.known_texts.work_builder import clean
from athar.workflows.library.known_texts import Library, library_in, project_library
from athar.workflows.local_files.path_arguments import Paths, as_paths
from athar.workflows.project import Project
from athar.workflows.report import Report
from recognizer.messages import Message


def query_text(record: LineRecord) -> str:
    """A person's text, or else the likeliest reading, which drops fewer letters than the greedy one."""
    if record.reading and (record.status is Status.UNREVIEWED or not record.text):
        return record.reading.likeliest
    return record.text


def neighbours(lines: Sequence[LineRecord], index: int) -> tuple[list[str], list[str]]:
    """The texts before and after a line. The body runs on past margins; anything else stays in its block."""
    own = lines[index].line

    def near(others: Iterable[LineRecord]) -> list[str]:
        kin = (
            r
            for r in others
            if r.line.region is own.region and (own.region is Region.BODY or r.line.block == own.block)
        )
        return [query_text(record) for record, _ in zip(kin, range(REACH), strict=False)]

    return near(reversed(lines[:index]))[::-1], near(lines[index + 1 :])


def match_lines(matcher: Matcher | None, rows: Iterable[str]) -> Iterator[Parallel]:
    """A parallel for each line. An empty line parts lines that have nothing to do with each other."""
    for _, group in groupby(map(clean, rows), bool):
        lines = list(group)
        for index, text in enumerate(lines):
            before, after = lines[max(index - REACH, 0) : index], lines[index + 1 : index + 1 + REACH]
            yield matcher.match(text, before, after) if matcher else Parallel()


def match_text(project: Project, data: bytes) -> Iterator[dict[str, Any]]:
    """For each line of an encoded text, its parallel as JSON Lines has it."""
    with project_library(project) or nullcontext() as library:
        rows = io.StringIO(decode(data, "The input"), newline=None)
        yield from map(parallel_object, match_lines(library and matcher_for(library), rows))


def matcher_for(library: Library) -> Matcher | None:
    """None if the library is empty."""
    shelf = library.shelf()
    return Matcher(shelf) if shelf.sources else None


@contextmanager
def loose_matcher(paths: Paths, report: Report) -> Iterator[Matcher | None]:
    """For one library or project, as it is; or for texts, which are indexed for the occasion."""
    paths = as_paths(paths)
    folders = [folder for path in paths if (folder := library_in(path))]
    if folders and len(paths) > 1:
        raise InputError(Message("Give either one library or any number of texts, not both."))
    with ExitStack() as stack:
        if folders:
            yield matcher_for(stack.enter_context(Library(folders[0], read_only=True)))
        elif paths:
            scratch = stack.enter_context(tempfile.TemporaryDirectory(prefix="athar-", ignore_cleanup_errors=True))
            library = stack.enter_context(Library(Path(scratch), create=True))
            library.add(paths, report)
            yield matcher_for(library)
        else:
            yield None
