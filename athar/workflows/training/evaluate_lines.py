"""Measure a model against ground truth."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from athar.errors import InputError
from athar.evidence.suggestions.compare_decoders import diagnose
from athar.evidence.suggestions.suggester import Suggester
from athar.formats import oracle_plot
from athar.workflows.inputs.list_pages import page_inputs
from athar.workflows.local_files.output_files import OutputFiles
from athar.workflows.local_files.path_arguments import AnyPath, Paths, as_paths
from athar.workflows.models.installed import load_model
from athar.workflows.models.language_models import load_language_model
from athar.workflows.models.page_reader import PageReader
from athar.workflows.recognition import read_inputs
from athar.workflows.report import Report
from athar.workflows.training.train_test_split import leaks
from recognizer.messages import Message
from recognizer.reading import Reading
from recognizer.scoring.confidence_intervals import compare, confusions, interval
from recognizer.scoring.error_rates import all_figures
from recognizer.text import fold, tidy

# With fewer documents than this, resampling them would say little, so lines are resampled instead.
_FEWEST_DOCUMENTS = 5
_CONFUSIONS = 20


@dataclass(frozen=True)
class _Sample:
    truth: str
    reading: Reading | None
    document: Path
    file: Path

    @property
    def visual(self) -> str:
        return self.reading.visual if self.reading else ""


def _samples(inputs: Paths, model: str | Path | None, report: Report) -> Iterator[_Sample]:
    reader, found, machine = PageReader.of(model), False, 0
    with page_inputs(inputs, report) as pages:
        for item, page in read_inputs([item for item in pages if not item.is_bare], reader, report):
            for record in page.record.lines:
                if record.transcripts and record.transcripts[-1].by_machine:
                    machine += 1
                elif record.transcripts and record.transcripts[-1].text:
                    found = True
                    yield _Sample(record.transcripts[-1].text, record.reading, item.document, item.file.shown)
    if machine:
        report.warn(Message("Lines left out because their text is marked as a machine's: {0}.", machine))
    if not found:
        raise InputError(Message("The inputs hold no transcribed lines to compare with."))


def read_truth(inputs: Paths, model: str | Path | None, report: Report) -> Iterator[tuple[str, Reading | None]]:
    """Each transcribed line's text with the model's reading of it, if it has an outline to read."""
    return ((sample.truth, sample.reading) for sample in _samples(inputs, model, report))


def _figures(rows: Sequence[tuple[str, str, str | None, Path]]) -> dict[str, Any]:
    """Each row is the truth, the reading, the other model's reading if there is one, and the document."""
    truths, readings, others, documents = zip(*rows, strict=True)
    pairs = list(zip(truths, readings, strict=True))
    groups = documents if len(set(documents)) >= _FEWEST_DOCUMENTS else None
    figures: dict[str, Any] = {
        "lines": len(rows),
        **all_figures(pairs),
        "resampled": "documents" if groups else "lines",
    }
    for name, form in (("cer_raw", tidy), ("cer_letters", fold)):
        figures[f"{name}_interval"] = interval(pairs, form, groups)
        if others[0] is not None:
            change = compare(truths, others, readings, form, groups)
            figures[f"{name}_against"] = {
                "other": change.before,
                "difference": round(change.after - change.before, 2),
                "interval": [change.low, change.high],
                "better_share": change.better,
            }
    return figures


def evaluate(
    inputs: Paths,
    report: Report,
    *,
    model: str | Path | None = None,
    against: str | Path | None = None,
    trained_on: Paths = (),
) -> dict[str, Any]:
    """Error rates of the visual reading in percent: of all, of each input, and of each document.

    A line that cannot be read counts as read empty. What the inputs share with `trained_on` fails the report.
    """
    inputs = as_paths(inputs)
    trained_on = as_paths(trained_on)
    samples = [(s.truth, s.visual, s.document, s.file) for s in _samples(inputs, model, report)]
    others: list[str | None] = (
        [s.visual for s in _samples(inputs, against, Report())] if against else [None] * len(samples)
    )
    domains, documents = defaultdict(list), defaultdict(list)
    for (truth, visual, document, file), other in zip(samples, others, strict=True):
        domain = max(
            (path for path in inputs if file.is_relative_to(path)), key=lambda path: len(path.parts), default=file
        )
        domains[str(domain)].append((truth, visual, other, document))
        documents[str(document)].append((truth, visual))
    result = _figures([row for rows in domains.values() for row in rows])
    if len(domains) > 1:
        result["domains"] = {name: _figures(rows) for name, rows in domains.items()}
    result["documents"] = {name: {"lines": len(pairs), **all_figures(pairs)} for name, pairs in documents.items()}
    common = confusions([(truth, visual) for truth, visual, _, _ in samples], _CONFUSIONS)
    result["confusions"] = [dict(zip(("truth", "read", "count"), row, strict=True)) for row in common]
    if trained_on:
        result["leaks"] = [vars(leak) for leak in leaks(inputs, trained_on, report)]
        if result["leaks"]:
            report.fail(
                Message(
                    "The test lines have {0} things in common with the training lines; see `leaks`.",
                    len(result["leaks"]),
                )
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
    """Each way of decoding, on the lines that have an outline. `plot` gets the Oracle@K curve as SVG."""
    if plot:
        OutputFiles(report).check(Path(plot))
    suggester = Suggester(load_language_model(language_model, load_model(model).codec))
    result = diagnose([(truth, reading) for truth, reading in read_truth(inputs, model, report) if reading], suggester)
    if plot:
        decoders = {name: rate for name, rate in result["letters"].items() if isinstance(rate, float)}
        OutputFiles(report).write(Path(plot), oracle_plot.write(result["letters"]["oracle"], decoders))
    return result
