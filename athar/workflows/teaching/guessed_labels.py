"""This module guesses the text of a manuscript's unreviewed lines, for the networks to learn the hand from.

A line is always read by the network that does not learn from it. A wrong guess therefore cannot confirm itself.
"""

import statistics
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace

import cv2
import numpy as np
from rapidfuzz.distance import Levenshtein

from athar.domain import LineRecord, ParallelState, Verdict
from athar.evidence.parallels.check_parallel_against_ink import compare, compare_match
from athar.evidence.parallels.match_line_to_passage import Matcher
from athar.evidence.suggestions.language_fit import LEAST_FIT, SHORTEST_LINE
from athar.evidence.suggestions.word_lattice_analysis import LineAnalysis
from athar.evidence.training_labels.from_parallel import Label, labels
from athar.evidence.training_labels.from_sure_words import Strictness, likeliest_letters, likeliest_words, sure_labels
from athar.evidence.training_labels.scribal_habits import ScribalHabits
from athar.evidence.training_labels.small_signs import SmallSigns
from athar.workflows.library.find_parallels import neighbours, query_text
from athar.workflows.teaching.lesson_lines import LessonLine
from athar.workflows.teaching.work_clock import NETWORKS
from recognizer.array_types import Floats, Pixels
from recognizer.ctc.averaging import average
from recognizer.language.letter_folding import letters
from recognizer.language.model_mixture import Lexicon, Mixture
from recognizer.model import Model
from recognizer.read_lines_with_onnx import Recognizer
from recognizer.reading import Reading

_VIEW_HEIGHTS = (1.12, 0.9)
"""Each line is also read with its writing this many times as high."""
_EARLIER_ROUNDS_SHARE = 0.3
"""The outputs of earlier rounds have this share in a round's mean."""
_LANGUAGE_WEIGHT = 0.75
"""The general language model counts less than usual, so that it overrules the ink less often."""
_WITH_LANGUAGE = Strictness(probability=0.7, letters=4, clear_ink=0.9)
_BY_INK_ALONE = Strictness(probability=0.9, letters=4)
_INK_TEST_SLACK = 3.0
"""An edition's ink test is more lenient by this many nats, because a model most needs what it confidently misreads."""

_LINES_AROUND = 4
"""A line's language is judged together with this many lines on either side."""
_LEAST_CONFIDENCE = 0.7
"""The language model cannot correct lines that are read with less confidence than this."""


@dataclass(frozen=True)
class Guess:
    """A guess holds the labels for the parts of an unreviewed line that are sure enough to learn from."""

    line: LessonLine
    labels: tuple[Label, ...]
    from_library: bool
    is_corrected: bool
    """A parallel or the language model had a say, so the labels can teach more than the model already reads."""


@dataclass(frozen=True)
class Doubt:
    """This counts the letters of a line's visual reading, and those that the language model would change."""

    changed: int
    letters: int


def _views(line: LessonLine) -> list[Pixels]:
    """Return strips of the same size as the line's own, in which the writing is higher or lower."""
    height, width = line.large.shape
    views = []
    for factor in _VIEW_HEIGHTS:
        matrix = np.array([[1, 0, 0], [0, factor, 0.53 * height * (1 - factor)]], np.float32)
        stretched = cv2.warpAffine(line.large, matrix, (width, height))
        views.append(cv2.resize(stretched, line.strip.shape[::-1], interpolation=cv2.INTER_AREA))
    return views


def _doubt(analysis: LineAnalysis) -> Doubt:
    visual = " ".join(" ".join(word.letters for word in analysis.singles).split())
    return Doubt(Levenshtein.distance(visual, likeliest_letters(analysis)), len(visual))


def _suited(analyses: Sequence[LineAnalysis]) -> list[bool]:
    """Say for each line whether it and the lines around it are legible, and in the language model's language."""
    suited = []
    for index in range(len(analyses)):
        around = analyses[max(0, index - _LINES_AROUND) : index + _LINES_AROUND + 1]
        long_lines = [analysis for analysis in around if len(analysis.reading.visual) >= SHORTEST_LINE]
        if not long_lines or analyses[index].mixture.general is None:
            suited.append(False)
            continue
        fit = statistics.fmean(analysis.fit for analysis in long_lines)
        confidence = statistics.fmean(analysis.reading.confidence for analysis in long_lines)
        suited.append(fit > LEAST_FIT and confidence > _LEAST_CONFIDENCE)
    return suited


class Guesser:
    """A guesser labels the same lines once for each round of a lesson, and remembers how they were read before."""

    def __init__(
        self,
        lines: Sequence[LessonLine],
        networks: Sequence[Model],
        mixture: Mixture,
        habits: ScribalHabits,
        matcher: Matcher | None,
        tick: Callable[[], object],
    ) -> None:
        """Read the lines with the networks that the lesson begins with. `tick` is called for every line."""
        self._lines = lines
        self._mixture = mixture
        self._habits = habits
        self._matcher = matcher
        self._tick = tick
        self._earlier_means: dict[LessonLine, Floats] = {}
        self._read(networks)
        self._signs = SmallSigns(networks[0].codec, list(self._outputs.values()))
        analyses = self._plain_analyses()
        self.suited = _suited(analyses)
        """This says for each line whether the language model may have a say in its label."""
        self.first_doubts = self._doubts_of(analyses)

    def _reader_of(self, line: LessonLine) -> Recognizer:
        return self._recognizers[1 - line.learner]

    def _for_each_line(self, work: Callable[[LessonLine], Floats]) -> dict[LessonLine, Floats]:
        def work_after_tick(line: LessonLine) -> Floats:
            self._tick()
            return work(line)

        with ThreadPoolExecutor(NETWORKS) as pool:
            return dict(zip(self._lines, pool.map(work_after_tick, self._lines), strict=True))

    def _read(self, networks: Sequence[Model]) -> None:
        # The language model has the same weight in every lesson's guesses, whatever the model's calibration says.
        calibration = replace(networks[0].calibration, language_weight=1)
        calibrated = [replace(network, calibration=calibration) for network in networks]
        self._recognizers = [Recognizer(network, alternatives=False) for network in calibrated]
        self._outputs = self._for_each_line(lambda line: self._reader_of(line).run(line.strip))

    def _plain_analyses(self) -> list[LineAnalysis]:
        """Analyse each line as one network reads it in one view."""
        analyses = []
        for line in self._lines:
            self._tick()
            analyses.append(LineAnalysis(self._reader_of(line).decode(self._outputs[line]), self._mixture))
        return analyses

    def _doubts_of(self, analyses: Sequence[LineAnalysis]) -> list[Doubt]:
        return [_doubt(analysis) for analysis, is_suited in zip(analyses, self.suited, strict=True) if is_suited]

    def doubts(self, networks: Sequence[Model]) -> list[Doubt]:
        """Return how far these networks' readings of the suited lines are from what the language model expects."""
        self._read(networks)
        return self._doubts_of(self._plain_analyses())

    def _mean_output(self, line: LessonLine) -> Floats:
        """Return the mean of the outputs for all the line's views, and of those of the earlier rounds."""
        reader = self._reader_of(line)
        tables = [self._outputs[line], *(reader.run(view) for view in _views(line))]
        weights = [(1 - _EARLIER_ROUNDS_SHARE) / len(tables)] * len(tables)
        if line in self._earlier_means:
            tables.append(self._earlier_means[line])
            weights.append(_EARLIER_ROUNDS_SHARE)
        return average(tables, weights).astype(np.float32)

    def _sure_words(self, reading: Reading) -> list[str]:
        self._tick()
        likeliest = [word.candidates[0] for word in likeliest_words(LineAnalysis(reading, self._mixture))]
        sure = [candidate.letters for candidate in likeliest if candidate.probability > Strictness().probability]
        return " ".join(sure).split()

    def _labels_from_library(self, analysis: LineAnalysis, records: Sequence[LineRecord], index: int) -> list[Label]:
        if self._matcher is None:
            return []
        parallel = self._matcher.match(query_text(records[index]), *neighbours(records, index))
        if parallel.state is not ParallelState.UNIQUE:
            return []
        match = parallel.matches[0]
        if match.is_unreviewed_copy:
            differences = compare_match(analysis, match)
        else:
            differences = compare(analysis, match.text, _INK_TEST_SLACK)
        if all(difference.verdict is Verdict.DIFFERS for difference in differences):
            return []
        return list(labels(analysis.reading, differences))

    def _guess(self, index: int, records: Sequence[LineRecord], reading: Reading, mixture: Mixture) -> Guess:
        is_suited = self.suited[index]
        analysis = LineAnalysis(reading, mixture if is_suited else Mixture())
        found = self._labels_from_library(analysis, records, index)
        from_library = bool(found)
        if not found:
            # A line in another language keeps the ink's own reading, so that the model goes on reading it as before.
            found = list(sure_labels(analysis, _WITH_LANGUAGE if is_suited else _BY_INK_ALONE))
        respelt = [replace(label, text=self._habits.respell(label.text)) for label in found]
        with_letters = tuple(label for label in respelt if letters(label.text))
        return Guess(self._lines[index], with_letters, from_library, is_corrected=from_library or is_suited)

    def guess(self, networks: Sequence[Model] | None = None) -> list[Guess]:
        """Label the lines with these networks, or with those that read them last. Lines with no label are left out."""
        if networks:
            self._read(networks)
        self._earlier_means = self._for_each_line(self._mean_output)
        tables = self._signs.restored(list(self._earlier_means.values()))
        readings = [self._reader_of(line).decode(table) for line, table in zip(self._lines, tables, strict=True)]
        records = [LineRecord(line.line, reading) for line, reading in zip(self._lines, readings, strict=True)]

        # The manuscript's own sure words join those of its approved lines, and each line is labelled without its own.
        words_by_line = [self._sure_words(reading) for reading in readings]
        lexicon = Lexicon()
        lexicon.beginnings.update(self._mixture.lexicon.beginnings)
        for words in words_by_line:
            lexicon.add_all(words)
        mixture = replace(self._mixture, lexicon=lexicon).scaled(_LANGUAGE_WEIGHT)
        guesses = []
        for index, (reading, words) in enumerate(zip(readings, words_by_line, strict=True)):
            self._tick()
            lexicon.add_all(words, -1)
            guesses.append(self._guess(index, records, reading, mixture))
            lexicon.add_all(words)
        return [guess for guess in guesses if guess.labels]
