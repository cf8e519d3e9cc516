"""Word choices, confidence, suggestions and completions for a line, following the scholar's decisions."""

from dataclasses import replace

from athar.domain import Choice, LineRecord, PageRecord
from athar.errors import UserError
from athar.evidence.adviser import Adviser
from athar.evidence.completion import complete
from athar.evidence.spans import attach, span_at
from athar.store import records
from athar.workflows.language import project_language_model
from athar.workflows.project import Project
from athar.workflows.report import Report
from recognizer.language.ngram import NgramModel

# Log entries learnt in one step, which is short enough for the window not to notice.
_STEP = 100


class Counsel:
    """For one thread at a time. Without a project it has nothing to learn from."""

    def __init__(self, general: NgramModel | None, project: Project | None = None) -> None:
        self.adviser, self._project = Adviser(general), project
        self._learnt = 0

    @staticmethod
    def of(project: Project, report: Report) -> "Counsel":
        """With the project's language model or, if that cannot be loaded, a warning and none."""
        try:
            return Counsel(project_language_model(project), project)
        except UserError as error:
            report.warn(f"{error} Athar goes on without a language model.")
            return Counsel(None, project)

    def learn(self) -> bool:
        """Take in the next few decisions, and say whether there were any."""
        if self._project is None:
            return False
        with self._project.database.reading() as connection:
            self._learnt, lines = records.approved_since(connection, self._learnt, _STEP)
        for line in lines:
            self.adviser.learn(*line)
        return bool(lines)

    def study(self) -> bool:
        """One short step of learning, or of weighing the models. False when there is nothing left to do."""
        if self.learn():
            return True
        if self._project is None or (line_id := self.adviser.untried()) is None:
            return False
        if self._project.page_of(line_id) and (reading := self._project.line(line_id).reading):
            self.adviser.try_on(line_id, reading)
        else:
            self.adviser.learn(line_id, "", None)
        return True

    def catch_up(self) -> None:
        while self.study():
            pass

    def advised(self, record: LineRecord) -> LineRecord:
        if record.reading is None:
            return record
        return replace(record, advice=self.adviser.advise(record.line.id, record.reading))

    def advised_page(self, page: PageRecord) -> PageRecord:
        return replace(page, lines=tuple(map(self.advised, page.lines)))

    def completions(self, record: LineRecord, text: str, cursor: int) -> tuple[int, list[Choice]]:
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
            record.reading.posteriors, frames, text[:start], text[start:cursor], visual, self.adviser.mixture
        )
