"""Fit two sets of coefficients to projects that `self_taught` has left, and print them.

    python -m benchmarks.teaching.fit_confidence PROJECT...

They are `recognizer.calibration.SELF_TAUGHT`, and the `COEFFICIENTS` of a proposal's words. The projects must be of
training hands that their general model was not trained on.
"""

import sys
from collections.abc import Iterator, Sequence
from dataclasses import replace

from athar.evidence.suggestions.proposal_confidence import proposal_features
from athar.evidence.suggestions.proposed_wordings import proposed_wordings
from athar.evidence.suggestions.word_lattice_analysis import LineAnalysis
from athar.workflows.models.build_and_choose_language_model import load_language_model
from athar.workflows.models.installed import load_model
from athar.workflows.project import Project
from athar.workflows.training.calibrate_confidence import fit_calibration
from recognizer.calibration import SELF_TAUGHT, Features, fit
from recognizer.language.model_mixture import Mixture
from recognizer.reading import Reading
from recognizer.scoring.error_rates import right_words

TrueAndRead = tuple[str, Reading]


def transcribed_lines(paths: Sequence[str]) -> tuple[list[TrueAndRead], list[TrueAndRead]]:
    """Return the transcribed lines as the general model read them, and as the taught models did."""
    general = []
    taught = []
    for path in paths:
        with Project(path, read_only=True) as project:
            records = [record for page in project.pages() for record in project.record(page).lines]
            for record in records:
                if not (record.transcripts and record.reading and record.reading.visual):
                    continue
                truth = record.transcripts[-1].text
                readings, _ = project.history(record.line.id)
                general.append((truth, readings[0]))
                if "-taught-" in record.reading.model:
                    taught.append((truth, replace(record.reading, calibration=SELF_TAUGHT)))
    return general, taught


def proposal_examples(lines: Sequence[TrueAndRead], mixture: Mixture) -> Iterator[tuple[Features, float]]:
    """Yield the features of each proposed word that has letters, with whether it is right."""
    for truth, reading in lines:
        analysis = LineAnalysis(reading, mixture)
        wordings = proposed_wordings(analysis)
        outcomes = right_words(truth, [wording.text for wording in wordings])
        for features, outcome in zip(proposal_features(analysis, wordings), outcomes, strict=True):
            if outcome is not None:
                yield features, outcome


def main(paths: list[str]) -> None:
    """Print the calibration of the taught models, and the proposal's coefficients under that calibration."""
    general, taught = transcribed_lines(paths)
    mixture = Mixture(load_language_model(None))
    calibration = fit_calibration(taught, mixture, earlier=load_model().calibration)
    print(len(taught), "lines:", calibration)
    recalibrated = [(truth, replace(reading, calibration=calibration)) for truth, reading in taught]
    print("Proposal:", fit(list(proposal_examples([*general, *recalibrated], mixture)), {}))


if __name__ == "__main__":
    main(sys.argv[1:])
