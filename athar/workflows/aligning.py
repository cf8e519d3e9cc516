"""Laying the scholar's own transcription over a project's lines, and approving it a page at a time."""

import re
import sys
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path

from athar.domain import Action, Decision, LineRecord, Page, Region, Status, Transcript, new_id, storable_name
from athar.domain.text_spans import Span
from athar.errors import InputError
from athar.evidence.text_comparison.words_to_lines import best_stretch, lay_over
from athar.formats.known_texts.any_format import read_work
from athar.formats.known_texts.work_builder import LACUNA
from athar.store import changes, line_ancestry, records
from athar.workflows.local_files.path_arguments import AnyPath, as_path
from athar.workflows.project import Project
from athar.workflows.recognition import read_unread
from athar.workflows.report import Report
from athar.workflows.review import Review
from recognizer.messages import Message

# A word, with any punctuation or number that stands apart after it, or an opening bracket before it.
_WORD = re.compile(r"(?:[(\[{«﴿] )*\S*[^\W\d_]\S*(?: (?![(\[{«﴿] ?\S*[^\W\d_])[\W\d_]+?(?= |$))*|\S+")
_LONGEST_ASIDE = 300
_WORDS_AT_ONCE = 100_000


@dataclass(frozen=True)
class Unplaced:
    text: str
    after: tuple[Page, LineRecord] | None
    """The last line before it that found its text."""


@dataclass(frozen=True)
class Aligned:
    placed: int
    text_without_line: tuple[Unplaced, ...]
    lines_without_text: tuple[tuple[Page, LineRecord], ...]

    def __str__(self) -> str:
        return (
            f"Lines that found their text: {self.placed}. Lines that found none: {len(self.lines_without_text)}."
            f" Passages that found no line: {len(self.text_without_line)}."
        )


def _left_over(count: int, spans: Sequence[Span]) -> list[Span]:
    edges = [0, *(edge for span in sorted(spans) for edge in span), count]
    return [(start, end) for start, end in zip(edges[::2], edges[1::2], strict=True) if start < end]


def _place_asides(
    lines: Sequence[tuple[Page, LineRecord]], words: Sequence[str], spans: dict[int, Span], report: Report
) -> None:
    """A gloss or a catchword may have been typed anywhere among the words of its page."""
    for _, own in groupby(range(len(lines)), lambda index: lines[index][0].id):
        indices = list(own)
        near = [spans[index] for index in range(indices[0] - 2, indices[-1] + 3) if index in spans]
        for index in indices:
            report.stop_if_cancelled()
            record = lines[index][1]
            if index in spans or record.line.region is Region.BODY or not record.reading or not near:
                continue
            for start, end in _left_over(len(words), near):
                before_page = start == 0 and indices[0] > 0
                after_page = end == len(words) and indices[-1] < len(lines) - 1
                if before_page or after_page or end - start >= _LONGEST_ASIDE:
                    continue
                span = best_stretch(record.reading.visual, words[start:end])
                if span:
                    spans[index] = (start + span[0], start + span[1])
                    near.append(spans[index])
                    break


def _typed_words(path: Path, report: Report) -> tuple[list[str], set[int]]:
    """List the file's words, and give the numbers of those that begin one of its rows."""
    work = read_work(path, str(path), diplomatic=True, stop_if_cancelled=report.stop_if_cancelled)
    row_offsets = (offset for offset, _ in work.places)
    next_row = -1
    words: list[str] = []
    breaks = set()
    for found in _WORD.finditer(work.text.replace(LACUNA, " ")):
        report.stop_if_cancelled()
        while next_row < found.start():
            next_row = next(row_offsets, len(work.text))
        if next_row == found.start():
            breaks.add(len(words))
        # A long text repeats its words, and one copy of each is enough.
        words.append(sys.intern(found[0]))
    return words, breaks


def _lines_in_use(project: Project, report: Report) -> list[tuple[Page, LineRecord]]:
    pages = [page for page in project.pages() if not page.aside]
    lines = []
    for number, page in enumerate(pages):
        report.progress(number, len(pages), Message("Aligning"))
        lines += [(page, record) for record in project.record(page).lines]
    return lines


def _unplaced(
    lines: Sequence[tuple[Page, LineRecord]], words: Sequence[str], spans: dict[int, Span], report: Report
) -> tuple[Unplaced, ...]:
    """List the passages that found no line. One may be nearly all of a long file, so it is joined in parts."""
    line_ending_at = {end: lines[index] for index, (_, end) in spans.items()}
    passages = []
    for start, end in _left_over(len(words), list(spans.values())):
        parts = []
        for first in range(start, end, _WORDS_AT_ONCE):
            report.stop_if_cancelled()
            parts.append(" ".join(words[first : min(first + _WORDS_AT_ONCE, end)]))
        passages.append(Unplaced(" ".join(parts), line_ending_at.get(start)))
    return tuple(passages)


def align(project: Project, path: AnyPath, report: Report) -> Aligned:
    """Add each line's share of a Word, text or TEI file as imported evidence, exactly as the file spells it.

    Where the file has the text more than once, the copy that agrees best with the lines is taken.
    """
    path = as_path(path)
    words, breaks = _typed_words(path, report)
    read_unread(project, report)
    lines = _lines_in_use(project, report)
    readings = [r.reading.visual if r.reading and r.line.region is Region.BODY else "" for _, r in lines]
    spans = lay_over(readings, words, breaks, report.stop_if_cancelled)
    _place_asides(lines, words, spans, report)
    if not spans:
        raise InputError(
            Message("No line of {0} was found in {1}. Is it a transcription of these pages?", project.title, path)
        )
    unplaced = _unplaced(lines, words, spans, report)
    origin = storable_name(path.name)
    with project.database.writing() as connection:
        for index, span in spans.items():
            report.stop_if_cancelled()
            record = lines[index][1]
            transcript = Transcript(" ".join(words[slice(*span)]), origin)
            if record.transcripts[-1:] != (transcript,):
                changes.add_transcripts(connection, line_ancestry.heir(connection, record.line.id), [transcript])
    return Aligned(len(spans), unplaced, tuple(line for index, line in enumerate(lines) if index not in spans))


def awaiting(project: Project, page: Page) -> list[LineRecord]:
    """The page's lines that have a person's imported text, and no decision or edit of their own."""
    return [
        record
        for record in project.record(page).lines
        if not (record.decision or record.rivals or record.draft is not None)
        and record.transcripts
        and record.transcripts[-1].text
        and not record.transcripts[-1].by_machine
    ]


def approve_imported(review: Review, lines: Sequence[LineRecord]) -> None:
    """Approve each line's latest imported text, as one step of the log."""
    entry = Decision(Action.DECIDE, Status.APPROVED, "", review.reviewer, None, batch=new_id())
    with review.project.database.writing() as connection:
        for seen in lines:
            records.line_record(connection, seen.line.id)
            changes.append(
                connection, seen.line.id, replace(entry, text=seen.transcripts[-1].text, follows=seen.head, id=new_id())
            )
