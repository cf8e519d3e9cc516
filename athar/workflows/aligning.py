"""Laying the scholar's own transcription over a project's lines, and approving it a page at a time."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path

from athar.domain import Action, Decision, LineRecord, Page, Region, Status, Transcript, new_id
from athar.domain.spans import Span
from athar.errors import InputError
from athar.evidence.overlaying import best_stretch, lay_over
from athar.formats.work_builder import LACUNA
from athar.formats.works import read_work
from athar.store import changes, records
from athar.workflows.page_input import writable
from athar.workflows.project import Project
from athar.workflows.recognition import read_unread
from athar.workflows.report import Report
from athar.workflows.review import Review

# A word, with any punctuation or number that stands apart after it, or an opening bracket before it.
_WORD = re.compile(r"(?:[(\[{«﴿] )*\S*[^\W\d_]\S*(?: (?![(\[{«﴿] ?\S*[^\W\d_])[\W\d_]+?(?= |$))*|\S+")
_LONGEST_ASIDE = 300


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


def _place_asides(lines: Sequence[tuple[Page, LineRecord]], words: Sequence[str], spans: dict[int, Span]) -> None:
    """A gloss or a catchword may have been typed anywhere among the words of its page."""
    for _, own in groupby(range(len(lines)), lambda index: lines[index][0].id):
        indices = list(own)
        near = [spans[index] for index in range(indices[0] - 2, indices[-1] + 3) if index in spans]
        for index in (
            index for index in indices if index not in spans and lines[index][1].line.region is not Region.BODY
        ):
            reading = lines[index][1].reading
            for start, end in _left_over(len(words), near) if reading and near else ():
                inner = (start or indices[0] == 0) and (end < len(words) or indices[-1] == len(lines) - 1)
                if (
                    inner
                    and end - start < _LONGEST_ASIDE
                    and reading
                    and (span := best_stretch(reading.visual, words[start:end]))
                ):
                    near.append(spans.setdefault(index, (start + span[0], start + span[1])))
                    break


def align(project: Project, path: Path, report: Report) -> Aligned:
    """Add each line's share of a Word, text or TEI file as imported evidence, exactly as the file spells it."""
    work = read_work(path, str(path), diplomatic=True)
    read_unread(project, report)
    found = list(_WORD.finditer(work.text.replace(LACUNA, " ")))
    words, rows = [word[0] for word in found], {offset for offset, _ in work.places}
    lines = []
    for number, page in enumerate(pages := [page for page in project.pages() if not page.aside]):
        report.progress(number, len(pages), "Aligning")
        lines += [(page, record) for record in project.record(page).lines]
    readings = [r.reading.visual if r.reading and r.line.region is Region.BODY else "" for _, r in lines]
    spans = lay_over(readings, words, {index for index, word in enumerate(found) if word.start() in rows})
    _place_asides(lines, words, spans)
    if not spans:
        raise InputError(f"No line of {project.title} was found in {path}. Is it a transcription of these pages?")
    with project.database.writing() as connection:
        for index, span in spans.items():
            record, transcript = lines[index][1], Transcript(" ".join(words[slice(*span)]), writable(path.name))
            if record.transcripts[-1:] != (transcript,):
                changes.add_transcripts(connection, records.heir(connection, record.line.id), [transcript])
    ending = {end: lines[index] for index, (_, end) in spans.items()}
    unplaced = (Unplaced(" ".join(words[a:b]), ending.get(a)) for a, b in _left_over(len(words), list(spans.values())))
    return Aligned(len(spans), tuple(unplaced), tuple(line for index, line in enumerate(lines) if index not in spans))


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
