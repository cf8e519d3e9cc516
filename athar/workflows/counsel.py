"""Word choices, confidence, suggestions and completions for a line, following the scholar's decisions."""

from collections.abc import Sequence
from dataclasses import replace

from athar.domain import Advice, LineRecord, PageRecord, Parallel, Proposal
from athar.domain.text_spans import attach, span_at
from athar.errors import UserError
from athar.evidence.parallels.matcher import REACH, Matcher
from athar.evidence.suggestions.suggester import Suggester
from athar.evidence.suggestions.word_completion import complete
from athar.store import records
from athar.workflows.library.find_parallels import matcher_for, neighbours, query_text
from athar.workflows.library.known_texts import Library, project_library
from athar.workflows.models.language_models import project_language_model
from athar.workflows.project import Project
from athar.workflows.report import Report
from recognizer.language.ngram import NgramModel
from recognizer.messages import Message
from recognizer.reading import Reading

# Log entries learnt in one step, which is short enough for the window not to notice.
_STEP = 20


def _readings(lines: Sequence[LineRecord]) -> list[Reading]:
    return [record.reading for record in lines if record.reading]


class Counsel:
    """For one thread at a time. Without a project it has nothing to learn from."""

    def __init__(
        self, general: NgramModel | None, project: Project | None = None, matcher: Matcher | None = None
    ) -> None:
        self.suggester, self._project, self.matcher = Suggester(general), project, matcher
        self._library: Library | None = None
        self._learnt = 0

    @staticmethod
    def of(project: Project, report: Report) -> "Counsel":
        """With the project's language model and library. Close it afterwards.

        If one of them cannot be loaded, there is a warning and the rest still works.
        """
        counsel = Counsel(None, project)
        try:
            counsel.suggester = Suggester(project_language_model(project))
        except UserError as error:
            report.warn(Message("{0} Athar goes on without a language model.", error))
        try:
            counsel._library = project_library(project)
            counsel.matcher = matcher_for(counsel._library) if counsel._library else None
        except UserError as error:
            report.warn(Message("{0} Athar goes on without parallels.", error))
        return counsel

    def close(self) -> None:
        if self._library:
            self._library.close()

    def learn(self) -> bool:
        """Take in the next few decisions, and say whether there were any."""
        if self._project is None:
            return False
        with self._project.database.reading() as connection:
            self._learnt, lines = records.approved_since(connection, self._learnt, _STEP)
        for line in lines:
            self.suggester.learn(*line)
        return bool(lines)

    def study(self) -> bool:
        """One short step of learning, or of weighing the models. False when there is nothing left to do."""
        if self.learn():
            return True
        if self._project is None or (line_id := self.suggester.untried()) is None:
            return False
        if self._project.page_of(line_id) and (reading := self._project.line(line_id).reading):
            self.suggester.try_on(line_id, reading)
        else:
            self.suggester.learn(line_id, "", None)
        return True

    def catch_up(self) -> None:
        while self.study():
            pass

    def _surroundings(self, page: PageRecord) -> tuple[Sequence[LineRecord], Sequence[LineRecord]]:
        if self._project is None or self.matcher is None:
            return (), ()
        with self._project.database.reading() as connection:
            before, after = (records.lines_beyond(connection, page.page.id, side, REACH) for side in (-1, 1))
        return before, after

    def _advised(self, lines: Sequence[LineRecord], index: int, nearby: Sequence[Reading]) -> LineRecord:
        record = lines[index]
        parallel = self.matcher.match(query_text(record), *neighbours(lines, index)) if self.matcher else Parallel()
        parallel = parallel.without(record.rejected_passages)
        if record.reading is None:
            return replace(record, advice=Advice(parallel=parallel))
        return replace(record, advice=self.suggester.advise(record.line.id, record.reading, parallel, nearby=nearby))

    def advised(self, page: PageRecord, index: int) -> LineRecord:
        """One line of a page, with its advice."""
        near_edge = not 2 * REACH <= index < len(page.lines) - 2 * REACH
        before, after = self._surroundings(page) if near_edge else ((), ())
        return self._advised([*before, *page.lines, *after], len(before) + index, _readings(page.lines))

    def advised_page(
        self, page: PageRecord, around: tuple[Sequence[LineRecord], Sequence[LineRecord]] | None = None
    ) -> PageRecord:
        """`around` has the lines before and after the page, for a page that is in no project."""
        before, after = around or self._surroundings(page)
        lines = [*before, *page.lines, *after]
        # A line that came as an image of its own has no page to be judged with, so its neighbours stand in.
        nearby = _readings(lines if around and len(page.lines) == 1 else page.lines)
        advised = (self._advised(lines, len(before) + index, nearby) for index in range(len(page.lines)))
        return replace(page, lines=tuple(advised))

    def prepare_page(self, page: PageRecord) -> bool:
        """Do one short step of the work that any of the page's lines may need, and say whether there was one."""
        return self.suggester.prepare_gate(_readings(page.lines))

    def look_ahead(self, lines: Sequence[LineRecord]) -> bool:
        """Search the library for one of the lines that will soon be needed, and say whether any was left."""
        return bool(self.matcher and any(map(self.matcher.prepare, map(query_text, lines))))

    def completions(self, record: LineRecord, text: str, cursor: int) -> tuple[int, list[Proposal]]:
        """Wordings for `text` from some start up to the cursor, which has to stand at the end of a word."""
        if record.reading is None or text[cursor : cursor + 1].strip() or not text[cursor - 1 : cursor].strip():
            return cursor, []
        words = record.reading.words
        spans = attach([word.text for word in words], text)
        if (index := span_at(spans, cursor)) is None:
            return cursor, []
        # The word's ink may run on through neighbours that the scholar has deleted.
        first = last = index
        while first and spans[first - 1][0] == spans[first - 1][1]:
            first -= 1
        while last + 1 < len(words) and spans[last + 1][0] == spans[last + 1][1]:
            last += 1
        ink, start = words[first : last + 1], spans[index][0]
        frames = slice(min(word.first_frame for word in ink), max(word.end_frame for word in ink) + 1)
        visual = " ".join(word.text for word in ink)
        return start, complete(
            record.reading.posteriors, frames, text[:start], text[start:cursor], visual, self.suggester.mixture
        )
