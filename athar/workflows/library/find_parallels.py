"""This module finds the parallels of lines in a library, and uses each line's neighbours to tell them apart."""

import io
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from itertools import groupby, islice
from pathlib import Path
from typing import Any

from athar.domain import LineRecord, Parallel, Region, Status
from athar.errors import InputError
from athar.evidence.parallels.match_line_to_passage import REACH, Matcher
from athar.formats.exports.json_lines import parallel_object
from athar.formats.files import decode
from athar.formats.known_texts.work_builder import clean
from athar.workflows.library.known_texts import Library, library_in, project_id, project_library
from athar.workflows.local_files.path_arguments import Paths, as_paths
from athar.workflows.project import DATABASE, Project
from athar.workflows.report import Report
from recognizer.messages import Message


def query_text(record: LineRecord) -> str:
    """Return the text by which to look a line up: a person's decided text, or else the likeliest reading.

    The likeliest reading drops fewer letters than the greedy one.
    """
    if record.reading and (record.status is Status.UNREVIEWED or not record.text):
        return record.reading.likeliest
    return record.text


def neighbours(lines: Sequence[LineRecord], index: int) -> tuple[list[str], list[str]]:
    """Return the texts of up to `REACH` lines before the line at `index` and after it, both in reading order.

    A line of the body has any lines of the body as neighbours. Any other line has only those of its region and block.
    """
    line = lines[index].line

    def is_same_text_flow(other: LineRecord) -> bool:
        return other.line.region is line.region and (line.region is Region.BODY or other.line.block == line.block)

    def nearest(others: Iterable[LineRecord]) -> list[str]:
        return [query_text(record) for record in islice(filter(is_same_text_flow, others), REACH)]

    before = nearest(reversed(lines[:index]))
    before.reverse()
    after = nearest(lines[index + 1 :])
    return before, after


def match_lines(matcher: Matcher | None, rows: Iterable[str]) -> Iterator[Parallel]:
    """Yield the result of looking each row up in the library, which may hold no match.

    An empty row separates lines that have nothing to do with each other.
    """
    for _, group in groupby(map(clean, rows), key=bool):
        lines = list(group)
        for index, text in enumerate(lines):
            before = lines[max(index - REACH, 0) : index]
            after = lines[index + 1 : index + 1 + REACH]
            yield matcher.match(text, before, after) if matcher else Parallel()


def match_text(project: Project, data: bytes) -> Iterator[dict[str, Any]]:
    """Yield the parallel in the project's library of each line of an encoded text, as the JSON Lines export has it."""
    with project_library(project) or nullcontext() as library:
        rows = io.StringIO(decode(data, Message("The input")), newline=None)
        matcher = matcher_for(library, project) if library else None
        for parallel in match_lines(matcher, rows):
            yield parallel_object(parallel)


def matcher_for(library: Library, project: Project | None = None) -> Matcher | None:
    """Return a matcher for the library as it is now, or None if the library is empty.

    It never matches the unreviewed lines of `project`, or of a copy of it.
    """
    lookup = library.lookup(project_id(project) if project else None)
    return Matcher(lookup) if lookup.sources else None


@contextmanager
def loose_matcher(paths: Paths, report: Report) -> Iterator[Matcher | None]:
    """Give a matcher for work without a project, or None if there is nothing to match with.

    `paths` is either one library or project, which is only read, or any number of texts, which are indexed in a
    temporary library for the length of the block. A project that has no library counts as a text.
    """
    paths = as_paths(paths)
    library_folders = [folder for folder in map(library_in, paths) if folder]
    if library_folders and len(paths) > 1:
        raise InputError(Message("Give either one library or any number of texts, not both."))
    if library_folders:
        is_project = (paths[0] / DATABASE).is_file()
        with Library(library_folders[0], read_only=True) as library:
            with Project(paths[0], read_only=True) if is_project else nullcontext() as project:
                matcher = matcher_for(library, project)
            yield matcher
    elif paths:
        with (
            tempfile.TemporaryDirectory(prefix="athar-", ignore_cleanup_errors=True) as scratch,
            Library(Path(scratch), create=True) as library,
        ):
            library.add(paths, report)
            yield matcher_for(library)
    else:
        yield None
