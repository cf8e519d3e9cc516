"""Measuring whole outputs: pages read from their images alone, and other systems' predictions."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from athar.domain import LineRecord
from athar.errors import InputError
from athar.formats import predictions
from athar.workflows.inputs.list_pages import page_inputs
from athar.workflows.local_files.path_arguments import AnyPath, Paths, as_path
from athar.workflows.models.page_reader import PageReader
from athar.workflows.recognition import read_inputs
from athar.workflows.report import Report
from recognizer.geometry import overlap, same_ink
from recognizer.messages import Message
from recognizer.scoring import indic_ocr_bench
from recognizer.scoring.error_rates import Pair, all_figures

PROFILES = ("indic-ocr-bench", "indic-ocr-bench-raw")


def _grouped(pairs: Sequence[Pair], groups: Sequence[str]) -> dict[str, dict[str, float]]:
    found = defaultdict(list)
    for pair, group in zip(pairs, groups, strict=True):
        found[group].append(pair)
    return {name: {"samples": len(own), **all_figures(own)} for name, own in sorted(found.items())}


def evaluate_predictions(path: AnyPath, *, by: str | None = None, profile: str | None = None) -> dict[str, Any]:
    """`by` is the field to group by: by default `language`, where the file has it."""
    if profile not in (None, *PROFILES):
        raise InputError(Message("There is no profile called {0}; choose one of {1}.", profile, ", ".join(PROFILES)))
    rows = predictions.read(as_path(path), by)
    by = by or ("language" if any("language" in row for row in rows) else None)
    pairs, groups = [(row["gt"], row["pred"]) for row in rows], [str(row.get(by, "")) for row in rows] if by else None
    if profile:
        return indic_ocr_bench.score(pairs, groups, normalise=profile == PROFILES[0])
    return {"samples": len(rows), **all_figures(pairs), **({"groups": _grouped(pairs, groups)} if groups else {})}


def _in_right_section(true: LineRecord, found: Sequence[LineRecord]) -> bool:
    near = (record.line for record in found if same_ink(true.line.polygon, record.line.polygon))
    best = max(near, key=lambda line: overlap(line.polygon, true.line.polygon), default=None)
    return best is not None and best.region is true.line.region


def evaluate_pages(inputs: Paths, report: Report, *, model: str | Path | None = None) -> dict[str, Any]:
    """Each page's text as it is found and read from the image, against the text of its XML file.

    Groups are the folders that the pages lie in, which for generated pages are their fonts.
    """
    pairs, groups, sections = list[Pair](), list[str](), list[bool]()
    with page_inputs(inputs, report) as items:
        bare = {replace(item, file=item.image): item for item in items if item.image and item.file != item.image}
        for item, page in read_inputs(list(bare), PageReader.of(model, alternatives=False), report):
            truth, found = [record for record in bare[item].load(report).record.lines if record.text], page.record.lines
            # Where a page number stands in the order of a page is a matter of convention.
            texts = (
                " ".join(r.text for r in sorted(lines, key=lambda r: r.line.region != "header"))
                for lines in (truth, found)
            )
            pairs.append((next(texts), next(texts)))
            groups.append(bare[item].document.name)
            sections += [_in_right_section(record, found) for record in truth]
    if not sections:
        raise InputError(Message("The inputs hold no transcribed pages to compare with."))
    figures = {
        "pages": len(pairs),
        **all_figures(pairs),
        "right_section": round(100 * sum(sections) / len(sections), 2),
    }
    return figures | {"groups": _grouped(pairs, groups)}
