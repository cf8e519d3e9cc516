"""This module lists the words of a project's running text, each with its place on the lines, for collation."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from athar.domain import LineRecord, Page, Region, Status
from athar.domain.markup import Kind, Mark
from athar.formats.known_texts.work_builder import LACUNA
from athar.workflows.exporting import without_evidence
from athar.workflows.marking import Selected
from athar.workflows.project import Project
from athar.workflows.report import Report

LACUNA_PATTERN = re.compile(rf"{LACUNA}|…|\.\.\.")
# A word consists of letters and their diacritics. Punctuation and numbers come from an editor, and are not collated.
WORD_PATTERN = re.compile(
    r"[^\W\d_ـ](?:[^\W\d_]|[\u0300-\u036f\u064b-\u065f\u0670\u06d6-\u06dc\u06df-\u06e8\u06ea-\u06ed\u0900-\u0dff\u200c])*"
)


@dataclass(frozen=True)
class Word:
    """This is one word of a project's running text."""

    text: str
    unreviewed: bool = False
    places: tuple[Selected, ...] = ()
    """A word has one place, or one on each line if it is broken across lines."""
    before_lacuna: bool = False


_LACUNA_PLACEHOLDER = Word("")
"""This empty word stands for a lacuna while the running text is being collected."""


def _without_placeholders(words: Sequence[Word]) -> list[Word]:
    """Drop the placeholders of lacunae, and set `before_lacuna` on each word that one follows."""
    kept: list[Word] = []
    for word in words:
        if word is not _LACUNA_PLACEHOLDER:
            kept.append(word)
        elif kept:
            kept[-1] = replace(kept[-1], before_lacuna=True)
    return kept


def _is_deleted(start: int, end: int, marks: Sequence[Mark]) -> bool:
    """Say whether the scribe deleted all the characters from `start` to `end`."""
    return any(mark.kind is Kind.DELETION and mark.start <= start and end <= mark.end for mark in marks)


def _anchored_words(anchors: Sequence[Mark], page_lines: Sequence[LineRecord], with_drafts: bool) -> Iterator[Word]:
    """Yield the words of the marginal lines that belong at these anchors."""
    for anchor in anchors:
        for record in page_lines:
            if record.line.region is not Region.BODY and any(mark.id == anchor.id for mark in record.marks("")):
                yield from _line_words(record, page_lines, with_drafts)


def _line_words(record: LineRecord, page_lines: Sequence[LineRecord], with_drafts: bool) -> Iterator[Word]:
    """Yield a line's words, with a placeholder for each lacuna and with anchored marginal lines in their places."""
    text = record.working_text if with_drafts else record.text
    marks = record.marks(text)
    is_unreviewed = record.status is Status.UNREVIEWED
    is_unread = record.status is Status.ILLEGIBLE or not (text or record.decision)

    # These lists hold the lacunae and the anchors that the loop has not passed yet.
    lacunae = [mark.start for mark in marks if mark.kind is Kind.GAP]
    lacunae += [match.start() for match in LACUNA_PATTERN.finditer(text)]
    anchors = []
    if record.line.region is Region.BODY:
        anchors = [mark for mark in marks if mark.kind is Kind.ANCHOR]

    for match in WORD_PATTERN.finditer(text):
        start, end = match.span()
        later_lacunae = [offset for offset in lacunae if offset > start]
        if is_unread or len(later_lacunae) < len(lacunae):
            yield _LACUNA_PLACEHOLDER
        lacunae = later_lacunae
        if anchors:
            reached = [anchor for anchor in anchors if anchor.start <= start]
            anchors = [anchor for anchor in anchors if anchor.start > start]
            yield from _anchored_words(reached, page_lines, with_drafts)
        if not _is_deleted(start, end, marks):
            yield Word(match[0], is_unreviewed, (Selected(record, start, end),))

    if is_unread or lacunae:
        yield _LACUNA_PLACEHOLDER
    yield from _anchored_words(anchors, page_lines, with_drafts)


def _ends_in_broken_word(record: LineRecord) -> bool:
    return any(entry.mark.kind is Kind.BROKEN_WORD for entry in record.remarks if entry.mark)


def _joined_word(first: Word, second: Word) -> Word:
    """Join the two parts of a word that is broken across lines."""
    return Word(first.text + second.text, first.unreviewed or second.unreviewed, first.places + second.places)


def running_words(project: Project, report: Report, *, with_drafts: bool) -> tuple[list[Word], dict[str, Page]]:
    """Return the words of a project's running text in reading order, and the page for each line's id.

    Words that the scribe deleted are left out, and a word that is broken across lines counts as one.
    """
    words: list[Word] = []
    page_of_line: dict[str, Page] = {}
    last_word_goes_on = False
    for page in project.pages():
        if page.aside:
            continue
        report.stop_if_cancelled()
        page_lines = without_evidence(project.record(page)).lines
        for record in page_lines:
            page_of_line[record.line.id] = page
            if record.line.region is not Region.BODY:
                continue
            line_words = list(_line_words(record, page_lines, with_drafts))
            if last_word_goes_on and words and line_words and words[-1].text and line_words[0].text:
                line_words[0] = _joined_word(words.pop(), line_words[0])
            words += line_words
            last_word_goes_on = _ends_in_broken_word(record)
    return _without_placeholders(words), page_of_line
