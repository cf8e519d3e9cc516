"""Make a model's confidence honest, from transcribed lines that it was not trained on."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from rapidfuzz.distance import Levenshtein

from athar.errors import InputError
from athar.evidence.suggestions.line_analysis import LineAnalysis
from athar.workflows.local_files.output_files import OutputFiles
from athar.workflows.local_files.path_arguments import AnyPath, Paths, as_path
from athar.workflows.models.installed import load_model
from athar.workflows.models.language_models import load_language_model
from athar.workflows.report import Report
from athar.workflows.training.evaluate_lines import read_truth
from recognizer.calibration import UNCALIBRATED, Calibration, Features, fit
from recognizer.language.mixture import Mixture
from recognizer.messages import Message
from recognizer.reading import Reading, line_features
from recognizer.scoring.error_rates import right_words
from recognizer.text import fold

FEWEST_LINES = 30
_FIRMNESS = 8


def _words(lines: Sequence[tuple[str, Reading]], mixture: Mixture) -> Iterator[tuple[Features, float]]:
    for truth, reading in lines:
        analysis = LineAnalysis(reading, mixture)
        right = dict(zip(reading.words, right_words(truth, [word.text for word in reading.words]), strict=True))
        for word, features in zip(analysis.words, analysis.features, strict=True):
            if (outcome := right[word]) is not None:
                yield features, outcome


def fit_calibration(
    lines: Sequence[tuple[str, Reading]], mixture: Mixture, earlier: Calibration | None = None
) -> Calibration:
    """From nothing, or as a correction to an earlier calibration, which a few lines can only nudge."""
    if earlier is None and len(lines) < FEWEST_LINES:
        raise InputError(
            Message("Calibrating needs {0} transcribed lines, and there are {1}.", FEWEST_LINES, len(lines))
        )
    prior, firmness = (earlier, _FIRMNESS) if earlier else (UNCALIBRATED, 1)
    shares = [
        (line_features(reading.posteriors), Levenshtein.normalized_similarity(fold(truth), fold(reading.visual)))
        for truth, reading in lines
    ]
    return Calibration(
        # Each line's share rests on dozens of letters, so the prior counts for little.
        fit(shares, prior.line, 0.05 * firmness),
        fit(list(_words(lines, mixture)), prior.word, 2 * firmness),
        fit(list(_words(lines, Mixture())), prior.word_by_ink, 2 * firmness),
    )


def calibrate(inputs: Paths, output: AnyPath, report: Report, *, model: str | Path | None = None) -> None:
    """Write a copy of the model whose confidence is fitted to the transcribed lines among `inputs`."""
    output = as_path(output)
    files = OutputFiles(report)
    files.check(output)
    lines = [(truth, reading) for truth, reading in read_truth(inputs, model, report) if reading and reading.visual]
    calibration = fit_calibration(lines, Mixture(load_language_model(None)))
    files.write(output, replace(load_model(model), calibration=calibration).to_bytes())
