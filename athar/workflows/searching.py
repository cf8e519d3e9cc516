"""Searching a project's text and ink, and replacing what was found."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, groupby

from athar.domain import Action, LineRecord, Region, Status, new_id, storable
from athar.domain.markup import Kind
from athar.domain.text_spans import Span, attach, followed
from athar.errors import InputError, StaleDecisionError
from athar.evidence.search.ink_search import Slots
from athar.evidence.search.text_search import BROKEN, pattern
from athar.store import changes, records, search_queries
from athar.store.database import Connection
from athar.store.search_queries import LineText
from athar.workflows.project import Project
from athar.workflows.report import Report
from athar.workflows.review import Review
from recognizer.codec import Codec
from recognizer.messages import Message
from recognizer.posteriors import Posteriors

LONGEST_QUERY = 300
_LINES_AT_ONCE = 2000


@dataclass(frozen=True)
class Hit:
    line_id: str
    page: str
    folio: str
    line: str
    status: Status
    text: str
    """The line's working text, or the wording of `rival`."""
    span: Span | None
    """Where it was found in that text. It runs past the end if the hit goes on in the next line."""
    score: float = 1.0
    frames: Span | None = None
    """Where it was found in the ink, if the text does not have it."""
    rival: str | None = None
    """The reviewer whose wording has it, if the line is in conflict and its working text does not."""
    edit_waits: bool = False
    """The line was decided, and its text has been edited since."""

    @property
    def replaceable(self) -> bool:
        return self.rival is None and self.span is not None and self.span[1] <= len(self.text)

    def place_in(self, record: LineRecord) -> Span:
        """Its place in the line's working text, or that of the words read from its ink."""
        text = record.working_text
        if self.span:
            return followed(self.text, (self.span[0], min(self.span[1], len(self.text))), text)
        words, (first, end) = record.reading.words if record.reading else (), self.frames or (0, 0)
        spans = zip(words, attach([word.text for word in words], text), strict=True)
        under = [span for word, span in spans if word.first_frame < end and first < word.end_frame]
        return (under[0][0], under[-1][1]) if under else (0, 0)


def _hit(row: LineText, span: Span | None, score: float = 1.0, frames: Span | None = None) -> Hit:
    return Hit(row.line_id, row.page, row.folio, row.line, Status(row.status), row.text, span, score, frames)


class _Wordings:
    """The project's lines as one search sees them: their working texts, and the wordings of those in conflict."""

    def __init__(self, connection: Connection) -> None:
        self.rows = search_queries.working_texts(connection)
        self.order = {row.line_id: number for number, row in enumerate(self.rows)}
        self._edited = set(records.edited_lines(connection))
        self._broken = set()
        for line_id in search_queries.once_broken(connection) & self.order.keys():
            if any(mark.kind is Kind.BROKEN_WORD for mark in records.line_record(connection, line_id).marks("")):
                self._broken.add(line_id)
        merged = records.merged_and_waiting(connection).keys() & self.order.keys()
        self._rivals = {line_id: records.line_record(connection, line_id).rivals for line_id in merged}

    def _find_in(self, rows: Sequence[LineText], query: str, *, exact: bool, whole: bool) -> Iterator[Hit]:
        """The body runs on from line to line, past the lines that lie outside it."""
        running = [row for row in rows if row.region == Region.BODY]
        outside = [row for row in rows if row.region != Region.BODY]
        for part in (running, outside):
            joined = "".join([row.text + (BROKEN if row.line_id in self._broken else "\n") for row in part])
            starts = list(accumulate((len(row.text) + 1 for row in part), initial=0))
            for found in pattern(query, set(joined), exact=exact, whole=whole).finditer(joined):
                index = bisect_right(starts, found.start()) - 1
                hit = _hit(part[index], (found.start() - starts[index], found.end() - starts[index]))
                yield replace(hit, edit_waits=True) if hit.line_id in self._edited else hit

    def find(self, query: str, *, exact: bool = False, whole: bool = False) -> list[Hit]:
        """List the hits in reading order. A line in conflict gives those of its first wording that has any."""
        hits = list(self._find_in(self.rows, query, exact=exact, whole=whole))
        for number in range(max(map(len, self._rivals.values()), default=0)):
            rivals = {line_id: own[number] for line_id, own in self._rivals.items() if number < len(own)}
            rows = [row._replace(text=rivals[row.line_id].text) if row.line_id in rivals else row for row in self.rows]
            lines_with_hits = {hit.line_id for hit in hits}
            places = {(hit.line_id, hit.span and hit.span[0]) for hit in hits}
            for hit in self._find_in(rows, query, exact=exact, whole=whole):
                if hit.line_id in rivals:
                    if hit.line_id not in lines_with_hits:
                        hits.append(replace(hit, rival=rivals[hit.line_id].reviewer))
                elif (hit.line_id, hit.span and hit.span[0]) not in places:
                    # It begins in an ordinary line, and goes on in a rival wording of the next.
                    hits.append(hit)
        return sorted(hits, key=lambda hit: self.order[hit.line_id])


class Searcher:
    """Keeps what it has worked out from the posteriors, so later searches are quicker. For one thread at a time."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._slots: list[tuple[list[int], Slots]] = []

    def _in_ink(self, connection: Connection, rows: dict[int, LineText], query: str, report: Report) -> Iterator[Hit]:
        self._slots = [(numbers, slots) for numbers, slots in self._slots if not rows.keys().isdisjoint(numbers)]
        fresh = sorted(rows.keys() - {number for numbers, _ in self._slots for number in numbers})
        for start in range(0, len(fresh), _LINES_AT_ONCE):
            report.stop_if_cancelled()
            by_codec: dict[Codec, dict[int, Posteriors]] = defaultdict(dict)
            for number, line in search_queries.posteriors(connection, fresh[start : start + _LINES_AT_ONCE]).items():
                by_codec[line.codec][number] = line
            self._slots += [(list(lines), Slots(list(lines.values()))) for lines in by_codec.values()]
        for numbers, slots in self._slots:
            report.stop_if_cancelled()
            for found in slots.find(query):
                row = rows.get(numbers[found.line])
                if row:
                    yield _hit(row, None, found.chance, (found.first_frame, found.end_frame))

    def search(
        self, query: str, *, exact: bool = False, whole: bool = False, ink: bool = True, report: Report | None = None
    ) -> list[Hit]:
        """Hits in the text, in reading order; then, likeliest first, unreviewed lines whose ink may have the words.

        `exact` tells vowels and hamza forms apart, and leaves the ink out. `whole` takes whole words of the text only.
        Cancelling `report` stops the search.
        """
        query = storable(query, "The query")
        if not query or len(query) > LONGEST_QUERY:
            raise InputError(Message("Give something to search for, of at most {0} characters.", LONGEST_QUERY))
        with self._project.database.reading() as connection:
            wordings = _Wordings(connection)
            hits = wordings.find(query, exact=exact, whole=whole)
            if exact or not ink or any(map(str.isdigit, query)):
                return hits
            in_text = {hit.line_id for hit in (wordings.find(query) if whole else hits)}
            unreviewed = {row.reading: row for row in wordings.rows if row.reading and row.status == Status.UNREVIEWED}
            in_ink = self._in_ink(connection, unreviewed, query, report or Report())
            only_in_ink = [hit for hit in in_ink if hit.line_id not in in_text]
        return hits + sorted(only_in_ink, key=lambda hit: (-hit.score, wordings.order[hit.line_id]))


def replace_hits(review: Review, hits: Sequence[Hit], wording: str) -> int:
    """All or none, as one step of the log, and give the number of lines changed.

    A decided line keeps its status. In any other, and in one with an unapproved edit, only the draft changes.
    """
    wording, batch, changed = storable(wording, "The replacement"), new_id(), 0
    chosen = sorted((hit for hit in hits if hit.replaceable), key=lambda hit: (hit.line_id, hit.span), reverse=True)
    with review.project.database.writing() as connection:
        for line_id, own in groupby(chosen, lambda hit: hit.line_id):
            record = records.line_record(connection, line_id)
            text = record.working_text
            for hit in own:
                if hit.text != record.working_text or hit.span is None:
                    raise StaleDecisionError(
                        Message("Line {0} of page {1} has changed since; search again.", hit.line, hit.page)
                    )
                text = text[: hit.span[0]] + wording + text[hit.span[1] :]
            if (text := storable(text)) == record.working_text:
                continue
            entry = replace(review.remark(record, Action.EDIT), batch=batch)
            if record.decision and record.draft is None:
                entry = replace(entry, action=Action.REPLACE, text=text)
            else:
                changes.put_draft(connection, line_id, record.as_draft(text))
            changes.append(connection, line_id, entry)
            changed += 1
    return changed
