"""This module fits a model's confidence to its real accuracy, on transcribed lines that it was not trained on."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from rapidfuzz.distance import Levenshtein

from athar.errors import InputError
from athar.evidence.suggestions.word_lattice_analysis import LineAnalysis
from athar.workflows.local_files.output_files import OutputFiles
from athar.workflows.local_files.path_arguments import AnyPath, Paths, as_path
from athar.workflows.models.build_and_choose_language_model import load_language_model
from athar.workflows.models.installed import load_model
from athar.workflows.report import Report
from athar.workflows.training.evaluate_lines import read_truth
from recognizer.calibration import UNCALIBRATED, Calibration, Features, fit
from recognizer.language.model_mixture import Mixture
from recognizer.messages import Message
from recognizer.reading import Reading, line_features
from recognizer.scoring.error_rates import right_words
from recognizer.text import fold

FEWEST_LINES = 30
# An earlier calibration is a prior that counts this many times as much as the uncalibrated one.
_EARLIER_WEIGHT = 8


def _word_examples(lines: Sequence[tuple[str, Reading]], mixture: Mixture) -> Iterator[tuple[Features, float]]:
    """Yield the features of each word that can be judged, with whether it was read correctly."""
    for truth, reading in lines:
        analysis = LineAnalysis(reading, mixture)
        outcomes = right_words(truth, [word.text for word in reading.words])
        right = dict(zip(reading.words, outcomes, strict=True))
        for word, features in zip(analysis.words, analysis.features, strict=True):
            outcome = right[word]
            if outcome is not None:
                yield features, outcome


def fit_calibration(
    lines: Sequence[tuple[str, Reading]], mixture: Mixture, earlier: Calibration | None = None
) -> Calibration:
    """Return a calibration fitted to pairs of a true text and its reading.

    If `earlier` is given, the result is a correction of it, which a few lines can change only slightly. Otherwise at
    least `FEWEST_LINES` lines are needed.
    """
    if earlier is None and len(lines) < FEWEST_LINES:
        raise InputError(
            Message("Calibrating needs {0} transcribed lines, and there are {1}.", FEWEST_LINES, len(lines))
        )
    prior = earlier or UNCALIBRATED
    firmness = _EARLIER_WEIGHT if earlier else 1
    line_examples = []
    for truth, reading in lines:
        accuracy = Levenshtein.normalized_similarity(fold(truth), fold(reading.visual))
        line_examples.append((line_features(reading.posteriors), accuracy))
    return Calibration(
        # Each line's accuracy rests on dozens of letters, so the prior counts for little.
        fit(line_examples, prior.line, 0.05 * firmness),
        fit(list(_word_examples(lines, mixture)), prior.word, 2 * firmness),
        fit(list(_word_examples(lines, Mixture())), prior.word_by_ink, 2 * firmness),
        # The features were worked out under the readings' own weight.
        language_weight=lines[0][1].calibration.language_weight if lines else prior.language_weight,
    )


def calibrate(inputs: Paths, output: AnyPath, report: Report, *, model: str | Path | None = None) -> None:
    """Write a copy of the model whose confidence is fitted to the transcribed lines among `inputs`."""
    output = as_path(output)
    files = OutputFiles(report)
    files.check(output)
    lines = [(truth, reading) for truth, reading in read_truth(inputs, model, report) if reading and reading.visual]
    calibration = fit_calibration(lines, Mixture(load_language_model(None)))
    files.write(output, replace(load_model(model), calibration=calibration).to_bytes())
