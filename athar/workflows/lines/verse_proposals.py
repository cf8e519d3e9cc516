"""This module proposes marks for verses and for the place between their halves. It stores nothing."""

import uuid

from athar.domain import Action, LineRecord, Page
from athar.domain.markup import Kind, Mark
from athar.domain.word_correspondence import Span, attach
from athar.evidence.verse_halves import Half, Verse, find_verses
from athar.workflows.models.installed import shipped_language_model
from athar.workflows.project import Project


def _mark_id(kind: Kind, verse: Verse) -> str:
    """Return an id that is always the same, so that halves which are approved one by one make a single verse."""
    first, second = verse
    place = first.words.start if first.line_id == second.line_id else second.line_id
    return uuid.uuid5(uuid.NAMESPACE_OID, f"{kind} {first.line_id} {place}").hex


def _span_of(half: Half, record: LineRecord, text: str) -> Span | None:
    """Return where a half lies in a wording of its line. A half at the line's end takes any words typed there."""
    words = record.reading.words if record.reading else ()
    spans = attach([word.text for word in words], text)[half.words.start : half.words.stop]
    spans = [(start, end) for start, end in spans if start < end]
    if not spans:
        return None
    start = 0 if half.words.start == 0 else spans[0][0]
    end = len(text.rstrip()) if half.words.stop >= len(words) else spans[-1][1]
    return start, end


def _is_settled(record: LineRecord, text: str, kinds: tuple[Kind, ...], span: Span) -> bool:
    """Say whether a person has put a mark of these kinds within a span, or has removed or dismissed one there."""
    removed = [entry.mark for entry in record.standing if entry.mark and entry.action is Action.UNMARK]
    marked = [entry.mark for entry in record.remarks if entry.mark]
    start, end = span
    spans = [mark.span(text) for mark in (*marked, *removed) if mark.kind in kinds]
    return any(start < last and (first < end or first == last == end) for first, last in spans)


class PageVerses:
    """This object knows where one page has verse. Making it reads the page's image, and using it is quick.

    `Marking.add_all` takes the proposed marks, and `Marking.dismiss` refuses them.

    Args:
        project: The project that holds the page.
        page: The page. If it has no image, nothing is proposed, nor for lines that have not been read.

    Raises:
        UserError: The page's image is missing from the project, or is damaged.

    Example:
        >>> page = project.pages()[0]
        >>> verses = PageVerses(project, page)
        >>> lines = project.record(page).lines
        >>> proposals = [(line, mark) for line in lines for mark in verses.marks(line, line.working_text)]
    """

    def __init__(self, project: Project, page: Page) -> None:
        records = project.record(page).lines
        self._readings = {record.line.id: record.reading.visual for record in records if record.reading}
        self._verses: list[Verse] = []
        if page.image is not None and self._readings:
            self._verses = find_verses(records, project.image(page), shipped_language_model())

    def _is_current(self, record: LineRecord) -> bool:
        return record.reading is not None and self._readings.get(record.line.id) == record.reading.visual

    def marks(self, record: LineRecord, text: str) -> list[Mark]:
        """Return marks for the verses in a wording of the line, and for the place between their halves.

        A verse whose halves are two lines has a piece on each, with the same id. Nothing is proposed where a person
        has marked a verse or a heading, or has dismissed or removed such a mark.
        """
        marks = []
        for verse in self._verses if self._is_current(record) else ():
            halves = [half for half in verse if half.line_id == record.line.id]
            spans = list(filter(None, (_span_of(half, record, text) for half in halves)))
            if not halves or len(spans) < len(halves):
                continue
            whole = spans[0][0], spans[-1][1]
            if _is_settled(record, text, (Kind.VERSE, Kind.HEADING), whole):
                continue
            marks.append(Mark(Kind.VERSE, _mark_id(Kind.VERSE, verse), text, *whole))
            if halves[0] is verse[0] and not _is_settled(record, text, (Kind.CAESURA,), whole):
                _, first_end = spans[0]
                marks.append(Mark(Kind.CAESURA, _mark_id(Kind.CAESURA, verse), text, first_end, first_end))
        return marks
