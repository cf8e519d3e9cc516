"""This module makes training labels for the lines of pages that no person has transcribed line by line."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from rapidfuzz import fuzz, process

from athar.domain import Line, LineRecord, ParallelState
from athar.evidence.parallels.check_parallel_against_ink import compare
from athar.evidence.parallels.match_line_to_passage import Matcher
from athar.evidence.suggestions.suggester import Suggester
from athar.evidence.suggestions.word_lattice_analysis import LineAnalysis
from athar.evidence.training_labels.from_parallel import Label, labels
from athar.evidence.training_labels.from_sure_words import Strictness, sure_labels
from athar.evidence.training_labels.from_transcript import transcript_labels
from athar.workflows.library.find_parallels import neighbours, query_text
from athar.workflows.models.build_and_choose_language_model import load_language_model
from athar.workflows.models.find_and_read_page_lines import PageReader
from recognizer.array_types import Pixels
from recognizer.language.letter_folding import letters
from recognizer.model import Model

_SHORTEST_LINE = 9
# The language model cannot correct a line that is read with less confidence than this.
_LEAST_CONFIDENCE = 0.7
# A transcript belongs to a line if this percentage of their letters is the same.
_LEAST_SIMILARITY = 58
# An edition's wording may score this many nats further below the ink's reading than a proposal may.
_EDITION_SLACK = 2.0


@dataclass(frozen=True)
class LabelledLine:
    """This is a line that was found on a page, with labels for the parts of it whose text is known."""

    line: Line
    angle: float
    labels: tuple[Label, ...]
    is_transcribed: bool
    """The labels come from a transcript or an edition, and not from the model's own reading."""


def transcripts_by_line(lines: Sequence[LineRecord], transcripts: Sequence[str]) -> dict[str, str]:
    """Return the transcripts by the ids of their lines. Each of a pair must be the other's best match.

    Similarity alone would give a formula, such as a chain of transmitters, to every line that resembles it.
    """
    if not (lines and transcripts):
        return {}
    readings = [record.text for record in lines]
    similarity = process.cdist(readings, transcripts, scorer=fuzz.ratio, processor=letters)
    found = {}
    for record, row in zip(lines, similarity, strict=True):
        best = int(row.argmax())
        if row[best] >= max(_LEAST_SIMILARITY, similarity[:, best].max()):
            found[record.line.id] = transcripts[best]
    return found


class Labeller:
    """A labeller finds and reads a document's lines, and labels each from the best evidence for it.

    It uses a line's transcript if there is one, and otherwise a unique parallel in the library. If that gives no label,
    it uses the words that the model reads confidently.
    """

    def __init__(self, model: Model, matcher: Matcher | None = None) -> None:
        self._reader = PageReader(model, alternatives=False)
        self._matcher = matcher
        self._mixture = Suggester(load_language_model(None)).mixture

    def _from_library(self, analysis: LineAnalysis, lines: Sequence[LineRecord], index: int) -> list[Label]:
        if self._matcher is None:
            return []
        parallel = self._matcher.match(query_text(lines[index]), *neighbours(lines, index))
        if parallel.state is not ParallelState.UNIQUE:
            return []
        comparison = compare(analysis, parallel.matches[0].text, _EDITION_SLACK)
        return list(labels(analysis.reading, comparison))

    def _label_page(self, lines: Sequence[LineRecord], transcripts: Mapping[str, str]) -> Iterator[LabelledLine]:
        for index, record in enumerate(lines):
            reading = record.reading
            if reading is None or len(reading.visual) < _SHORTEST_LINE:
                continue
            analysis = LineAnalysis(reading, self._mixture)
            if record.line.id in transcripts:
                found = list(transcript_labels(analysis, transcripts[record.line.id]))
            else:
                found = self._from_library(analysis, lines, index)
            is_transcribed = bool(found)
            if not found and reading.confidence > _LEAST_CONFIDENCE:
                found = list(sure_labels(analysis, Strictness()))
            if found:
                yield LabelledLine(record.line, reading.track.angle, tuple(found), is_transcribed)

    def label(self, pages: Sequence[Pixels], transcripts: Sequence[str] = ()) -> list[list[LabelledLine]]:
        """Return each page's lines that have a label. `transcripts` are the texts of any of the lines, in any order."""
        found = [self._reader.find(pixels) for pixels in pages]
        by_line = transcripts_by_line([record for lines in found for record in lines], transcripts)
        return [list(self._label_page(lines, by_line)) for lines in found]
