"""This module scores whole pages that are read from their images alone, and the predictions of other systems."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from athar.domain import LineRecord
from athar.errors import InputError
from athar.formats import read_predictions
from athar.workflows.inputs.list_pages import page_inputs
from athar.workflows.local_files.path_arguments import AnyPath, Paths, as_path
from athar.workflows.models.find_and_read_page_lines import PageReader
from athar.workflows.recognition import read_inputs
from athar.workflows.report import Report
from recognizer.geometry import overlap, same_ink
from recognizer.messages import Message
from recognizer.scoring import indic_ocr_bench
from recognizer.scoring.error_rates import Pair, all_figures

PROFILES = ("indic-ocr-bench", "indic-ocr-bench-raw")


def _figures_by_group(pairs: Sequence[Pair], groups: Sequence[str]) -> dict[str, dict[str, float]]:
    """Return the error rates of each group. `groups` names the group of each pair."""
    found = defaultdict(list)
    for pair, group in zip(pairs, groups, strict=True):
        found[group].append(pair)
    return {name: {"samples": len(members), **all_figures(members)} for name, members in sorted(found.items())}


def evaluate_predictions(path: AnyPath, *, by: str | None = None, profile: str | None = None) -> dict[str, Any]:
    """Return the error rates of a JSON file of true texts and predictions.

    `by` is the field to group by, which is `language` by default if the file has it. `profile` is one of `PROFILES`,
    and scores the file by the rules of that benchmark.
    """
    if profile not in (None, *PROFILES):
        raise InputError(Message("There is no profile called {0}; choose one of {1}.", profile, ", ".join(PROFILES)))
    rows = read_predictions.read(as_path(path), by)
    if not by and any("language" in row for row in rows):
        by = "language"
    pairs = [(row["gt"], row["pred"]) for row in rows]
    groups = [str(row.get(by, "")) for row in rows] if by else None
    if profile:
        return indic_ocr_bench.score(pairs, groups, normalise=profile == PROFILES[0])
    figures: dict[str, Any] = {"samples": len(rows), **all_figures(pairs)}
    if groups:
        figures["groups"] = _figures_by_group(pairs, groups)
    return figures


def _in_right_section(true: LineRecord, found: Sequence[LineRecord]) -> bool:
    """Return whether the found line that best overlaps the true line has the same region."""
    near = (record.line for record in found if same_ink(true.line.polygon, record.line.polygon))
    best = max(near, key=lambda line: overlap(line.polygon, true.line.polygon), default=None)
    return best is not None and best.region is true.line.region


def _page_text(lines: Sequence[LineRecord]) -> str:
    """Return a page's text with its header lines first, because a page number's place in the order is arbitrary."""
    ordered = sorted(lines, key=lambda record: record.line.region != "header")
    return " ".join(record.text for record in ordered)


def evaluate_pages(inputs: Paths, report: Report, *, model: str | Path | None = None) -> dict[str, Any]:
    """Find and read the lines of each page's image, and return the error rates against its XML file's text.

    The pages are also grouped by their folders. Generated pages have a folder for each font.
    """
    pairs: list[Pair] = []
    groups: list[str] = []
    sections: list[bool] = []
    with page_inputs(inputs, report) as items:
        # Each key is a page's image without its XML file, and its value is the page with that file.
        originals = {replace(item, file=item.image): item for item in items if item.image and item.file != item.image}
        for item, page in read_inputs(list(originals), PageReader.of(model, alternatives=False), report):
            original = originals[item]
            truth = [record for record in original.load(report).record.lines if record.text]
            found = page.record.lines
            pairs.append((_page_text(truth), _page_text(found)))
            groups.append(original.document.name)
            sections += [_in_right_section(record, found) for record in truth]
    if not sections:
        raise InputError(Message("The inputs hold no transcribed pages to compare with."))
    figures = {
        "pages": len(pairs),
        **all_figures(pairs),
        "right_section": round(100 * sum(sections) / len(sections), 2),
    }
    return figures | {"groups": _figures_by_group(pairs, groups)}
