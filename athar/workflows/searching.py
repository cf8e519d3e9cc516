"""Searching a project's text and ink, and replacing what was found."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, groupby
from typing import Any

from athar.domain import Action, LineRecord, Region, Status, new_id, storable
from athar.domain.markup import Kind
from athar.domain.spans import Span, attach
from athar.errors import InputError, StaleDecisionError
from athar.evidence.ink_search import Slots
from athar.evidence.text_search import BROKEN, pattern
from athar.store import changes, records, texts
from athar.store.database import Connection
from athar.workflows.project import Project
from athar.workflows.review import Review
from recognizer.codec import Codec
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
    """The line's working text."""
    span: Span | None
    """Where it was found in that text. It runs past the end if the hit goes on in the next line."""
    score: float = 1.0
    frames: Span | None = None
    """Where it was found in the ink, if the text does not have it."""

    @property
    def replaceable(self) -> bool:
        return self.span is not None and self.span[1] <= len(self.text)

    def place_in(self, record: LineRecord) -> Span:
        """Its place in the line's working text, or that of the words read from its ink."""
        text = record.working_text
        if self.span:
            return min(self.span[0], len(text)), min(self.span[1], len(text))
        words, (first, end) = record.reading.words if record.reading else (), self.frames or (0, 0)
        spans = zip(words, attach([word.text for word in words], text), strict=True)
        under = [span for word, span in spans if word.first_frame < end and first < word.end_frame]
        return (under[0][0], under[-1][1]) if under else (0, 0)


def _hit(row: Sequence[Any], span: Span | None, score: float = 1.0, frames: Span | None = None) -> Hit:
    return Hit(row[0], row[2], row[3], row[4], Status(row[6]), row[8], span, score, frames)


class Searcher:
    """Keeps what it has worked out from the posteriors, so later searches are quicker. For one thread at a time."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._slots: list[tuple[list[int], Slots]] = []

    def _in_text(self, connection: Connection, rows: Sequence[Any], query: str, **options: bool) -> Iterator[Hit]:
        marked = (records.line_record(connection, key) for key in texts.once_broken(connection) & {r[0] for r in rows})
        broken = {r.line.id for r in marked if any(mark.kind is Kind.BROKEN_WORD for mark in r.marks(""))}
        running = [row for row in rows if row[5] == Region.BODY]
        for part in (running, [row for row in rows if row[5] != Region.BODY]):
            whole = "".join([row[8] + (BROKEN if row[0] in broken else "\n") for row in part])
            starts = list(accumulate((len(row[8]) + 1 for row in part), initial=0))
            for found in pattern(query, set(whole), **options).finditer(whole):
                index = bisect_right(starts, found.start()) - 1
                yield _hit(part[index], (found.start() - starts[index], found.end() - starts[index]))

    def _in_ink(self, connection: Connection, rows: dict[int, Any], query: str) -> Iterator[Hit]:
        self._slots = [(numbers, slots) for numbers, slots in self._slots if not rows.keys().isdisjoint(numbers)]
        fresh = sorted(rows.keys() - {number for numbers, _ in self._slots for number in numbers})
        for start in range(0, len(fresh), _LINES_AT_ONCE):
            by_codec: dict[Codec, dict[int, Posteriors]] = defaultdict(dict)
            for number, line in texts.posteriors(connection, fresh[start : start + _LINES_AT_ONCE]).items():
                by_codec[line.codec][number] = line
            self._slots += [(list(lines), Slots(list(lines.values()))) for lines in by_codec.values()]
        for numbers, slots in self._slots:
            for found in slots.find(query):
                if row := rows.get(numbers[found.line]):
                    yield _hit(row, None, found.chance, (found.first_frame, found.end_frame))

    def search(self, query: str, *, exact: bool = False, whole: bool = False, ink: bool = True) -> list[Hit]:
        """Hits in the text, in reading order; then, likeliest first, unreviewed lines whose ink may have the words.

        `exact` tells vowels and hamza forms apart, and leaves the ink out. `whole` takes whole words of the text only.
        """
        if not (query := storable(query, "The query")) or len(query) > LONGEST_QUERY:
            raise InputError(f"Give something to search for, of at most {LONGEST_QUERY} characters.")
        with self._project.database.reading() as connection:
            rows = texts.working_texts(connection)
            hits = list(self._in_text(connection, rows, query, exact=exact, whole=whole))
            order = {row[0]: number for number, row in enumerate(rows)}
            hits.sort(key=lambda hit: order[hit.line_id])
            if exact or not ink or any(map(str.isdigit, query)):
                return hits
            seen = self._in_text(connection, rows, query) if whole else hits
            told = {hit.line_id for hit in seen}
            unreviewed = {row[7]: row for row in rows if row[7] and row[6] == Status.UNREVIEWED}
            inked = [hit for hit in self._in_ink(connection, unreviewed, query) if hit.line_id not in told]
        return hits + sorted(inked, key=lambda hit: (-hit.score, order[hit.line_id]))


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
                    raise StaleDecisionError(f"Line {hit.line} of page {hit.page} has changed since; search again.")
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
