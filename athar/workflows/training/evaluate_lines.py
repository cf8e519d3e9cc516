"""This module measures a model's error rates on transcribed lines."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from athar.errors import InputError
from athar.evidence.suggestions.compare_decoders import diagnose
from athar.evidence.suggestions.suggester import Suggester
from athar.formats import oracle_plot
from athar.workflows.inputs.list_pages import page_inputs
from athar.workflows.local_files.output_files import OutputFiles
from athar.workflows.local_files.path_arguments import AnyPath, Paths, as_paths
from athar.workflows.models.build_and_choose_language_model import load_language_model
from athar.workflows.models.find_and_read_page_lines import PageReader
from athar.workflows.models.installed import load_model
from athar.workflows.recognition import read_inputs
from athar.workflows.report import Report
from athar.workflows.training.train_test_split import leaks
from recognizer.messages import Message
from recognizer.reading import Reading
from recognizer.scoring.bootstrap_and_confusions import compare, confusions, interval
from recognizer.scoring.error_rates import all_figures
from recognizer.text import fold, tidy

# With fewer documents than this, resampling them would say little, so lines are resampled instead.
_FEWEST_DOCUMENTS = 5
_CONFUSIONS = 20


@dataclass(frozen=True)
class _Sample:
    """A sample is a transcribed line with the model's reading, which is None if the line could not be read."""

    truth: str
    reading: Reading | None
    document: Path
    file: Path

    @property
    def visual(self) -> str:
        return self.reading.visual if self.reading else ""


@dataclass(frozen=True)
class _Comparison:
    """A comparison holds a line's true text, the model's reading, and the second model's reading if there is one."""

    truth: str
    reading: str
    other_reading: str | None
    document: Path


def _samples(inputs: Paths, model: str | Path | None, report: Report) -> Iterator[_Sample]:
    """Read and yield every line that a person has transcribed. Raise `InputError` if there is none."""
    reader = PageReader.of(model)
    found = False
    machine_lines = 0
    with page_inputs(inputs, report) as pages:
        for item, page in read_inputs([item for item in pages if not item.is_bare], reader, report):
            for record in page.record.lines:
                if not record.transcripts:
                    continue
                transcript = record.transcripts[-1]
                if transcript.by_machine:
                    machine_lines += 1
                elif transcript.text:
                    found = True
                    yield _Sample(transcript.text, record.reading, item.document, item.file.shown)
    if machine_lines:
        report.warn(Message("Lines left out because their text is marked as a machine's: {0}.", machine_lines))
    if not found:
        raise InputError(Message("The inputs hold no transcribed lines to compare with."))


def read_truth(inputs: Paths, model: str | Path | None, report: Report) -> Iterator[tuple[str, Reading | None]]:
    """Yield each transcribed line's text with the model's reading, or with None if it has no outline to read."""
    return ((sample.truth, sample.reading) for sample in _samples(inputs, model, report))


def _figures(rows: Sequence[_Comparison]) -> dict[str, Any]:
    """Return the error rates with their confidence intervals, and the difference from the second model if any."""
    truths = [row.truth for row in rows]
    readings = [row.reading for row in rows]
    others = [row.other_reading for row in rows if row.other_reading is not None]
    documents = [row.document for row in rows]
    pairs = list(zip(truths, readings, strict=True))
    groups = documents if len(set(documents)) >= _FEWEST_DOCUMENTS else None
    figures: dict[str, Any] = {
        "lines": len(rows),
        **all_figures(pairs),
        "resampled": "documents" if groups else "lines",
    }
    for name, form in (("cer_raw", tidy), ("cer_letters", fold)):
        figures[f"{name}_interval"] = interval(pairs, form, groups)
        if others:
            change = compare(truths, others, readings, form, groups)
            figures[f"{name}_against"] = {
                "other": change.before,
                "difference": round(change.after - change.before, 2),
                "interval": [change.low, change.high],
                "better_share": change.better,
            }
    return figures


def _input_containing(file: Path, inputs: Sequence[Path]) -> Path:
    """Return the innermost of the inputs that contains the file, or the file itself if none does."""
    containing = [path for path in inputs if file.is_relative_to(path)]
    return max(containing, key=lambda path: len(path.parts), default=file)


def evaluate(
    inputs: Paths,
    report: Report,
    *,
    model: str | Path | None = None,
    against: str | Path | None = None,
    trained_on: Paths = (),
) -> dict[str, Any]:
    """Return the error rates of the visual reading in percent: overall, for each input and for each document.

    A line that cannot be read counts as an empty reading. `against` is a second model to compare with. If the inputs
    share a document, an image or a line with `trained_on`, a failure is added to the report.
    """
    inputs = as_paths(inputs)
    trained_on = as_paths(trained_on)
    samples = []
    for sample in _samples(inputs, model, report):
        # Only the text of a reading is kept, because its posteriors take far more memory.
        samples.append((_Comparison(sample.truth, sample.visual, None, sample.document), sample.file))
    if against:
        others = [sample.visual for sample in _samples(inputs, against, Report())]
        samples = [
            (replace(row, other_reading=other), file) for (row, file), other in zip(samples, others, strict=True)
        ]
    domains = defaultdict(list)
    documents = defaultdict(list)
    for row, file in samples:
        domains[str(_input_containing(file, inputs))].append(row)
        documents[str(row.document)].append((row.truth, row.reading))
    result = _figures([row for rows in domains.values() for row in rows])
    if len(domains) > 1:
        result["domains"] = {name: _figures(rows) for name, rows in domains.items()}
    result["documents"] = {name: {"lines": len(pairs), **all_figures(pairs)} for name, pairs in documents.items()}
    common = confusions([(row.truth, row.reading) for row, _ in samples], _CONFUSIONS)
    result["confusions"] = [{"truth": truth, "read": read, "count": count} for truth, read, count in common]
    if trained_on:
        found = leaks(inputs, trained_on, report)
        result["leaks"] = [vars(leak) for leak in found]
        if found:
            report.fail(
                Message("The test lines have {0} things in common with the training lines; see `leaks`.", len(found))
            )
    return result


def evaluate_decoding(
    inputs: Paths,
    report: Report,
    *,
    model: str | Path | None = None,
    language_model: str | Path | None = None,
    plot: AnyPath | None = None,
) -> dict[str, Any]:
    """Return the error rates of each way of decoding, on the transcribed lines that have an outline.

    If `plot` is given, the Oracle@K curve is written to it as SVG.
    """
    if plot:
        OutputFiles(report).check(Path(plot))
    suggester = Suggester(load_language_model(language_model, load_model(model).codec))
    lines = [(truth, reading) for truth, reading in read_truth(inputs, model, report) if reading]
    result = diagnose(lines, suggester)
    if plot:
        decoders = {name: rate for name, rate in result["letters"].items() if isinstance(rate, float)}
        OutputFiles(report).write(Path(plot), oracle_plot.write(result["letters"]["oracle"], decoders))
    return result
