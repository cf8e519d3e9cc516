"""This module proposes marks for the words that are written in red. It stores nothing."""

from itertools import groupby

from athar.domain import Action, LineRecord, Page, new_id
from athar.domain.markup import Kind, Mark
from athar.domain.word_correspondence import Span, word_spans
from athar.evidence.red_ink import LineColours, has_colour, line_colours, red_words
from athar.workflows.project import Project


def _settled_spans(record: LineRecord, text: str) -> list[Span]:
    """Return the stretches that a person has marked as red, or has said are not red."""
    removed = [entry.mark for entry in record.standing if entry.mark and entry.action is Action.UNMARK]
    marked = [entry.mark for entry in record.remarks if entry.mark]
    return [mark.span(text) for mark in (*marked, *removed) if mark.kind is Kind.RED]


class PageRedInk:
    """This object knows where one page has red writing. Making it reads the page's image, and using it is quick.

    `Marking.add_all` takes the proposed marks, and `Marking.dismiss` refuses them.

    Args:
        project: The project that holds the page.
        page: The page. If it is grey or has no image, nothing is proposed, nor for lines that have not been read.

    Raises:
        UserError: The page's image is missing from the project, or is damaged.

    Example:
        >>> page = project.pages()[0]
        >>> red_ink = PageRedInk(project, page)
        >>> lines = project.record(page).lines
        >>> proposals = [(line, mark) for line in lines for mark in red_ink.marks(line, line.working_text)]
    """

    def __init__(self, project: Project, page: Page) -> None:
        self._colours: dict[str, LineColours] = {}
        self._angles: dict[str, float] | None = None
        """This is the angle at which each line was measured. It is None for a page without colour."""
        if page.image is None:
            return
        image = project.image(page, colour=True)
        if has_colour(image):
            records = [record for record in project.record(page).lines if record.reading]
            self._angles = {record.line.id: record.angles[0] for record in records}
            self._colours = line_colours(image, records)

    def is_outdated_for(self, record: LineRecord) -> bool:
        """Say whether the line has been drawn, read for the first time or turned since the page was measured."""
        if self._angles is None or record.reading is None:
            return False
        return self._angles.get(record.line.id) != record.reading.track.angle

    def marks(self, record: LineRecord, text: str) -> list[Mark]:
        """Return a new mark for each run of red words in a wording of the line.

        Words are left out if they are marked as red already, or if such a mark was dismissed or removed.
        """
        colours = self._colours.get(record.line.id)
        if colours is None or record.reading is None or not text.strip() or self.is_outdated_for(record):
            return []
        settled = _settled_spans(record, text)
        is_proposed = {}
        for (start, end), is_red in zip(word_spans(text), red_words(colours, record.reading, text), strict=True):
            is_proposed[start, end] = is_red and not any(first < end and start < last for first, last in settled)
        runs = [list(run) for proposed, run in groupby(is_proposed, key=is_proposed.get) if proposed]
        return [Mark(Kind.RED, new_id(), text, run[0][0], run[-1][1]) for run in runs]
