"""This module gives a line its word choices, confidence, proposal, parallel and completions."""

from collections.abc import Sequence
from dataclasses import replace

from athar.domain import Advice, LineRecord, PageRecord, Parallel, Proposal
from athar.domain.word_correspondence import Span, attach, span_at
from athar.errors import UserError
from athar.evidence.parallels.match_line_to_passage import REACH, Matcher
from athar.evidence.suggestions.letter_corrections import corrections
from athar.evidence.suggestions.rejected_changes import without_rejected_changes
from athar.evidence.suggestions.suggester import Suggester
from athar.evidence.suggestions.word_candidates import MOST_CHOICES
from athar.evidence.suggestions.word_completion import complete
from athar.store import records
from athar.workflows.library.find_parallels import matcher_for, neighbours, query_text
from athar.workflows.library.known_texts import Library, project_library
from athar.workflows.models.build_and_choose_language_model import project_language_model
from athar.workflows.project import Project
from athar.workflows.report import Report, given_or_raising
from recognizer.language.ngram import NgramModel
from recognizer.messages import Message
from recognizer.reading import Reading

# This many log entries are learnt in one step, which is short enough for the window not to notice.
_STEP = 20
# After one typed letter, this many corrections of the old word come before the completions.
_CORRECTIONS_FIRST = 3


def _readings(lines: Sequence[LineRecord]) -> list[Reading]:
    return [record.reading for record in lines if record.reading]


class Counsel:
    """A counsel works out the advice for lines, and learns from the decisions in its project.

    Only one thread may use it at a time. Without a project it has no decisions to learn from.

    Example:
        >>> counsel = Counsel.of(project)
        >>> line = counsel.advised(project.record("1r"), 0)
        >>> line.advice.text
        'بسم الله الرحمن الرحيم'
        >>> counsel.close()
    """

    def __init__(
        self, general: NgramModel | None, project: Project | None = None, matcher: Matcher | None = None
    ) -> None:
        self.suggester = Suggester(general)
        self.matcher = matcher
        self._project = project
        self._library: Library | None = None
        self._learnt = 0

    @staticmethod
    def of(project: Project, report: Report | None = None) -> "Counsel":
        """Return a counsel with the project's language model and library. Close it afterwards.

        Args:
            project: The project whose lines are to be advised on.
            report: It gets a warning if the language model or the library cannot be loaded. The rest still works.
        """
        counsel = Counsel(None, project)
        with given_or_raising(report) as used:
            try:
                counsel.suggester = Suggester(project_language_model(project))
            except UserError as error:
                used.warn(Message("{0} Athar goes on without a language model.", error.message))
            try:
                counsel._library = project_library(project)
                counsel.matcher = matcher_for(counsel._library, project) if counsel._library else None
            except UserError as error:
                used.warn(Message("{0} Athar goes on without parallels.", error.message))
        return counsel

    def close(self) -> None:
        """Close the project's library."""
        if self._library:
            self._library.close()

    def learn(self) -> bool:
        """Take in the next few decisions, and say whether there were any."""
        if self._project is None:
            return False
        with self._project.database.reading() as connection:
            entries = records.entries_since(connection, self._learnt, _STEP)
        for entry in entries:
            self.suggester.learn(entry.line_id, entry.visual, entry.approved)
            self._learnt = entry.number
        return bool(entries)

    def study(self) -> bool:
        """Do one short step of learning from decisions or of weighing the models, and say whether there was one."""
        if self.learn():
            return True
        line_id = self.suggester.untried()
        if self._project is None or line_id is None:
            return False
        reading = self._project.line(line_id).reading if self._project.page_of(line_id) else None
        if reading:
            self.suggester.try_on(line_id, reading)
        else:
            self.suggester.learn(line_id, "", None)
        return True

    def catch_up(self) -> None:
        """Learn from every decision so far, and weigh the language models on the latest ones."""
        while self.study():
            pass

    def _surroundings(self, page: PageRecord) -> tuple[Sequence[LineRecord], Sequence[LineRecord]]:
        """Return the lines of running text just before and just after the page, which help to find a parallel."""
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
        advice = self.suggester.advise(record.line.id, record.reading, parallel, nearby=nearby)
        return replace(record, advice=without_rejected_changes(advice, record.rejected))

    def advised(self, page: PageRecord, index: int) -> LineRecord:
        """Return one line of a page with its advice.

        Args:
            page: The page with its lines, from `Project.record`.
            index: The line's place on the page, counted from 0.
        """
        near_edge = not 2 * REACH <= index < len(page.lines) - 2 * REACH
        before, after = self._surroundings(page) if near_edge else ((), ())
        return self._advised([*before, *page.lines, *after], len(before) + index, _readings(page.lines))

    def advised_page(
        self, page: PageRecord, around: tuple[Sequence[LineRecord], Sequence[LineRecord]] | None = None
    ) -> PageRecord:
        """Return the page with advice for every line.

        Args:
            page: The page with its lines.
            around: The lines before and after the page, for a page that is in no project.
        """
        before, after = around or self._surroundings(page)
        lines = [*before, *page.lines, *after]
        # A line that came as an image of its own has no page to be judged with, so its neighbours stand in.
        nearby = _readings(lines if around and len(page.lines) == 1 else page.lines)
        advised = (self._advised(lines, len(before) + index, nearby) for index in range(len(page.lines)))
        return replace(page, lines=tuple(advised))

    def prepare(self, page: PageRecord, index: int) -> bool:
        """Do one short step of the work that the lines after `index` will need, and say whether there was one."""
        upcoming = page.lines[index + 1 : index + 2 + REACH]
        if self.matcher and any(self.matcher.prepare(query_text(record)) for record in upcoming):
            return True
        return self.suggester.prepare_gate(_readings(page.lines))

    def completions(self, record: LineRecord, text: str, cursor: int) -> tuple[int, list[Proposal]]:
        """Return where the word at the cursor starts, and wordings that complete it.

        There are none unless the cursor stands at the end of a word of `text`.
        """
        is_at_word_end = text[cursor - 1 : cursor].strip() and not text[cursor : cursor + 1].strip()
        if record.reading is None or not is_at_word_end:
            return cursor, []
        words = record.reading.words
        spans = attach([word.text for word in words], text)
        index = span_at(spans, cursor)
        if index is None:
            return cursor, []
        # The word's ink may run on through neighbours that the scholar has deleted.
        is_deleted = [start == end for start, end in spans]
        first = index
        while first and is_deleted[first - 1]:
            first -= 1
        last = index
        while last + 1 < len(words) and is_deleted[last + 1]:
            last += 1
        ink = words[first : last + 1]
        frames = slice(min(word.first_frame for word in ink), max(word.end_frame for word in ink) + 1)
        visual = " ".join(word.text for word in ink)
        start, _ = spans[index]
        typed = text[start:cursor]
        return start, complete(record.reading.posteriors, frames, text[:start], typed, visual, self.suggester.mixture)

    def after_typing_over(self, record: LineRecord, text: str, span: Span, typed: str) -> list[Proposal]:
        """Return wordings for the whole words at `span` of the text, over which the scholar has typed some letters.

        They are completions of those letters, and the old words with those letters put in at a likely place.
        """
        if record.reading is None:
            return []
        start, end = span
        new_text = text[:start] + typed + text[end:]
        word_start, completions = self.completions(record, new_text, start + len(typed))
        # A completion may begin a word before the typed letters, or after a space among them.
        from_start = [(new_text[:word_start] + each.text)[start:] for each in completions]
        completed = [replace(each, text=wording) for each, wording in zip(completions, from_start, strict=True)]
        corrected = corrections(record.reading, text, span, typed, self.suggester.mixture)
        if len(typed) > 1:
            ranked = [*completed, *corrected]
        else:
            ranked = [*corrected[:_CORRECTIONS_FIRST], *completed, *corrected[_CORRECTIONS_FIRST:]]
        different = {each.text: each for each in ranked if each.text != text[start:end]}
        return list(different.values())[:MOST_CHOICES]
