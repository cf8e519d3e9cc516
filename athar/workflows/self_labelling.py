"""Labels for the lines of pages that no person has transcribed."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from rapidfuzz import fuzz, process
from rapidfuzz.distance import Levenshtein

from athar.domain import Difference, Line, LineRecord, ParallelState, Verdict
from athar.evidence.adviser import Adviser
from athar.evidence.analysis import Analysis
from athar.evidence.ink_test import compare
from athar.evidence.labels import Label, labels
from athar.evidence.parallels import Matcher
from athar.evidence.sure_words import sure_labels
from athar.workflows.language import load_language_model
from athar.workflows.matching import neighbours, query_text
from athar.workflows.page_reader import PageReader
from recognizer.arrays import Pixels
from recognizer.language.letters import letters
from recognizer.model import Model

UNREAD = "#"
"""In a transcript this sign stands for one or more words that were not read."""

_SHORTEST_LINE = 9
# The language model cannot mend a line that is read less surely than this.
_LEAST_CONFIDENCE = 0.7
# A transcript belongs to a line if this percentage of their letters is the same.
_LEAST_SIMILARITY = 58
# How many nats a wording may fall behind the ink's own and still be a label. A transcript was made from this very
# ink, and only a plain slip is refused. An edition was not, and may have a variant.
_TRANSCRIPT_SLACK = 25.0
_EDITION_SLACK = 4.0
_WITHOUT_DOTS = dict(zip("جخذزشضظغ", "ححدرسصطع", strict=True))
# The ink plainly lacks a letter that no frame gives this probability.
_UNSEEN = 0.01


@dataclass(frozen=True)
class LabelledLine:
    line: Line
    angle: float
    labels: tuple[Label, ...]
    is_transcribed: bool
    """The labels come from a transcript or an edition, and not from the model's own reading."""


def _is_unread(difference: Difference) -> bool:
    is_left_out = not difference.edition and len(letters(difference.visual)) > 1
    return is_left_out or UNREAD in difference.edition


def _as_dotted(analysis: Analysis, difference: Difference) -> Difference:
    """Keep a letter without its dots where the ink plainly has none, although the transcript gives the letter meant."""
    words = analysis.reading.words[difference.first_word : difference.end_word]
    frames = analysis.frames[analysis.frames_of(words)]
    wording = list(difference.wording)
    for edit in Levenshtein.editops(difference.visual, difference.wording):
        if edit.tag == "replace":
            read = difference.visual[edit.src_pos]
            meant = wording[edit.dest_pos]
            if _WITHOUT_DOTS.get(meant) == read and all(frame.get(meant, 0) < _UNSEEN for frame in frames):
                wording[edit.dest_pos] = read
    return replace(difference, wording="".join(wording))


class Labeller:
    """Finds and reads the lines of a page, and labels each from the best evidence that it has for it."""

    def __init__(self, model: Model, matcher: Matcher | None = None) -> None:
        self._reader = PageReader(model, alternatives=False)
        self._matcher = matcher
        self._mixture = Adviser(load_language_model(None)).mixture

    def _from_transcript(self, analysis: Analysis, transcripts: Sequence[str]) -> list[Label]:
        best = process.extractOne(
            analysis.reading.visual, transcripts, scorer=fuzz.ratio, processor=letters, score_cutoff=_LEAST_SIMILARITY
        )
        if best is None:
            return []
        transcript, _, _ = best
        differences = [
            replace(difference, verdict=Verdict.DIFFERS) if _is_unread(difference) else _as_dotted(analysis, difference)
            for difference in compare(analysis, transcript, _TRANSCRIPT_SLACK)
        ]
        return list(labels(analysis.reading, differences))

    def _from_library(self, analysis: Analysis, lines: Sequence[LineRecord], index: int) -> list[Label]:
        if self._matcher is None:
            return []
        parallel = self._matcher.match(query_text(lines[index]), *neighbours(lines, index))
        if parallel.state is not ParallelState.UNIQUE:
            return []
        return list(labels(analysis.reading, compare(analysis, parallel.matches[0].text, _EDITION_SLACK)))

    def label_page(self, pixels: Pixels, transcripts: Sequence[str] = ()) -> Iterator[LabelledLine]:
        """Yield the lines that have a label. `transcripts` are the texts of any of the page's lines, in any order."""
        lines = self._reader.find(pixels)
        for index, record in enumerate(lines):
            reading = record.reading
            if reading is None or len(reading.visual) < _SHORTEST_LINE:
                continue
            analysis = Analysis(reading, self._mixture)
            found = self._from_transcript(analysis, transcripts) or self._from_library(analysis, lines, index)
            is_transcribed = bool(found)
            if not found and reading.confidence > _LEAST_CONFIDENCE:
                found = list(sure_labels(analysis))
            if found:
                yield LabelledLine(record.line, reading.track.angle, tuple(found), is_transcribed)
