"""From loose files to one output for each page, with no project."""

from collections.abc import Iterable
from pathlib import Path

from athar.domain import PageRecord
from athar.errors import InputError
from athar.formats import json_lines, plain_text, tei
from athar.formats import page as page_xml
from athar.formats.files import write_atomically
from athar.formats.summary import statuses, summary
from athar.workflows.counsel import Counsel
from athar.workflows.inputs import page_inputs
from athar.workflows.language import load_language_model
from athar.workflows.models import load_model
from athar.workflows.recognition import read_inputs
from athar.workflows.report import Report

SUFFIXES = {"page": ".xml", "tei": ".xml", "text": ".txt", "jsonl": ".jsonl"}


def _render(kind: str, record: PageRecord) -> bytes:
    if kind == "page":
        return page_xml.write(record, record.page.image or "", summary(statuses([record])))
    if kind == "tei":
        return tei.write(record.page.name, [record])
    return plain_text.write_reading(record) if kind == "text" else json_lines.write(record)


def transcribe(
    inputs: Iterable[Path],
    folder: Path,
    report: Report,
    *,
    kind: str = "page",
    model: str | Path | None = None,
    language_model: str | Path | None = None,
    lines: bool = False,
) -> list[Path]:
    """Read the pages among `inputs`, and give the files written. An input is never overwritten."""
    if folder.is_file():
        raise InputError(f"{folder} is a file; give a folder for the output.")
    loaded = load_model(model)
    counsel = Counsel(load_language_model(language_model, loaded.codec))
    written = []
    with page_inputs(inputs, report, lines=lines) as pages:
        sources = {item.file.path.resolve() for item in pages}
        targets = {item: folder / (item.name + SUFFIXES[kind]) for item in pages}
        if clash := next((target for target in targets.values() if target.resolve() in sources), None):
            raise InputError(f"The output would replace the input {clash}; choose another folder.")
        for item, record in read_inputs(pages, loaded, report):
            write_atomically(targets[item], _render(kind, counsel.advised_page(record) if kind == "jsonl" else record))
            written.append(targets[item])
    return written
