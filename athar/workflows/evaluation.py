"""Measure a model against ground truth."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from athar.errors import InputError
from athar.evidence.adviser import Adviser
from athar.evidence.diagnosis import diagnose
from athar.formats import oracle_plot
from athar.formats.files import write_atomically
from athar.workflows.inputs import page_inputs
from athar.workflows.language import load_language_model
from athar.workflows.models import load_model
from athar.workflows.recognition import read_inputs
from athar.workflows.report import Report
from recognizer.metrics import error_rates
from recognizer.reading import Reading


def read_truth(
    inputs: Iterable[Path], model: str | Path | None, report: Report
) -> Iterator[tuple[str, Reading | None]]:
    """Each transcribed line's text with the model's reading of it, if it has an outline to read."""
    loaded, found = load_model(model), False
    with page_inputs(inputs, report) as pages:
        for _, page in read_inputs([item for item in pages if not item.is_bare], loaded, report):
            for record in page.record.lines:
                if record.transcripts and record.transcripts[-1].text:
                    found = True
                    yield record.transcripts[-1].text, record.reading
    if not found:
        raise InputError("The inputs hold no transcribed lines to compare with.")


def evaluate(inputs: Iterable[Path], report: Report, *, model: str | Path | None = None) -> dict[str, float]:
    """Error rates of the visual reading, in percent. A line that cannot be read counts as read empty."""
    pairs = [(truth, reading.visual if reading else "") for truth, reading in read_truth(inputs, model, report)]
    return {"lines": len(pairs), **error_rates(pairs)}


def evaluate_decoding(
    inputs: Iterable[Path],
    report: Report,
    *,
    model: str | Path | None = None,
    language_model: str | Path | None = None,
    plot: Path | None = None,
) -> dict[str, Any]:
    """Each way of decoding, on the lines that have an outline. `plot` gets the Oracle@K curve as SVG."""
    adviser = Adviser(load_language_model(language_model, load_model(model).codec))
    result = diagnose([(truth, reading) for truth, reading in read_truth(inputs, model, report) if reading], adviser)
    if plot:
        decoders = {name: rate for name, rate in result["letters"].items() if isinstance(rate, float)}
        write_atomically(plot, oracle_plot.write(result["letters"]["oracle"], decoders))
    return result
