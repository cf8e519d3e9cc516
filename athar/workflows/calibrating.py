"""Make a model's confidence honest, from transcribed lines that it was not trained on."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from rapidfuzz.distance import Levenshtein

from athar.errors import InputError
from athar.evidence.analysis import Analysis
from athar.formats.files import write_atomically
from athar.workflows.evaluation import read_truth
from athar.workflows.language import load_language_model
from athar.workflows.models import load_model
from athar.workflows.report import Report
from recognizer.calibration import UNCALIBRATED, Calibration, Features, fit
from recognizer.language.mixture import Mixture
from recognizer.metrics import right_words
from recognizer.reading import Reading, line_features
from recognizer.text import fold

FEWEST_LINES = 30


def _words(lines: Sequence[tuple[str, Reading]], mixture: Mixture) -> Iterator[tuple[Features, float]]:
    for truth, reading in lines:
        analysis = Analysis(reading, mixture)
        right = dict(zip(reading.words, right_words(truth, [word.text for word in reading.words]), strict=True))
        for word, features in zip(analysis.words, analysis.features, strict=True):
            if (outcome := right[word]) is not None:
                yield features, outcome


def fit_calibration(lines: Sequence[tuple[str, Reading]], mixture: Mixture) -> Calibration:
    if len(lines) < FEWEST_LINES:
        raise InputError(f"Calibrating needs {FEWEST_LINES} transcribed lines, and there are {len(lines)}.")
    shares = [
        (line_features(reading.posteriors), Levenshtein.normalized_similarity(fold(truth), fold(reading.visual)))
        for truth, reading in lines
    ]
    return Calibration(
        # Each line's share rests on dozens of letters, so the prior counts for little.
        fit(shares, UNCALIBRATED.line, 0.05),
        fit(list(_words(lines, mixture)), UNCALIBRATED.word),
        fit(list(_words(lines, Mixture())), UNCALIBRATED.word_by_ink),
    )


def calibrate(inputs: Iterable[Path], output: Path, report: Report, *, model: str | Path | None = None) -> None:
    lines = [(truth, reading) for truth, reading in read_truth(inputs, model, report) if reading and reading.visual]
    calibration = fit_calibration(lines, Mixture(load_language_model(None)))
    write_atomically(output, replace(load_model(model), calibration=calibration).to_bytes())
