"""Fit `recognizer.calibration.SELF_TAUGHT` to projects that `self_taught` has left, and print it.

    python -m benchmarks.teaching.fit_confidence PROJECT...

The projects must be of training hands that their general model was not trained on.
"""

import sys
from dataclasses import replace

from athar.workflows.models.build_and_choose_language_model import load_language_model
from athar.workflows.models.installed import load_model
from athar.workflows.project import Project
from athar.workflows.training.calibrate_confidence import fit_calibration
from recognizer.calibration import SELF_TAUGHT
from recognizer.language.model_mixture import Mixture


def main(paths: list[str]) -> None:
    """Print the calibration that fits the taught models' readings of the transcribed lines."""
    lines = []
    for path in paths:
        with Project(path, read_only=True) as project:
            records = [record for page in project.pages() for record in project.record(page).lines]
        for record in records:
            if record.transcripts and record.reading and record.reading.visual and "-taught-" in record.reading.model:
                lines.append((record.transcripts[-1].text, replace(record.reading, calibration=SELF_TAUGHT)))
    calibration = fit_calibration(lines, Mixture(load_language_model(None)), earlier=load_model().calibration)
    print(len(lines), "lines:", calibration)


if __name__ == "__main__":
    main(sys.argv[1:])
