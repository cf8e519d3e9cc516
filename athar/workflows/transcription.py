"""From loose files to one output for each page, with no project."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, groupby, pairwise
from pathlib import Path

from athar.domain import LineRecord, PageRecord
from athar.errors import InputError
from athar.evidence.parallels import REACH
from athar.formats import json_lines, plain_text, tei
from athar.formats import page as page_xml
from athar.formats.files import write_atomically
from athar.formats.summary import statuses, summary
from athar.workflows.counsel import Counsel
from athar.workflows.inputs import PageInput, page_inputs
from athar.workflows.language import load_language_model
from athar.workflows.matching import loose_matcher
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


def _advised(read: Iterable[tuple[PageInput, PageRecord]], counsel: Counsel) -> Iterator[tuple[PageInput, PageRecord]]:
    """Pages that lie in one folder are taken to follow each other."""
    for _, group in groupby(read, lambda pair: pair[0].file.path.parent):
        before: Sequence[LineRecord] = ()
        for current, following in pairwise(chain(group, [None])):
            if current:
                item, page = current
                yield item, counsel.advised_page(page, (before, following[1].lines if following else ()))
                before = [*before[-REACH:], *page.lines]


def transcribe(
    inputs: Iterable[Path],
    folder: Path,
    report: Report,
    *,
    kind: str = "page",
    model: str | Path | None = None,
    language_model: str | Path | None = None,
    library: Sequence[Path] = (),
    lines: bool = False,
) -> list[Path]:
    """Read the pages among `inputs`, and give the files written. An input is never overwritten."""
    if folder.is_file():
        raise InputError(f"{folder} is a file; give a folder for the output.")
    loaded = load_model(model)
    general = load_language_model(language_model, loaded.codec)
    if library and kind != "jsonl":
        report.warn("Only the jsonl format holds parallels, so the library is not used.")
    written = []
    with (
        page_inputs(inputs, report, lines=lines) as pages,
        loose_matcher(library if kind == "jsonl" else (), report) as matcher,
    ):
        sources = {item.file.path.resolve() for item in pages}
        targets = {item: folder / (item.name + SUFFIXES[kind]) for item in pages}
        if clash := next((target for target in targets.values() if target.resolve() in sources), None):
            raise InputError(f"The output would replace the input {clash}; choose another folder.")
        read = read_inputs(pages, loaded, report)
        for item, record in _advised(read, Counsel(general, matcher=matcher)) if kind == "jsonl" else read:
            write_atomically(targets[item], _render(kind, record))
            written.append(targets[item])
    return written
