"""From loose files to one output for each page, with no project."""

import dataclasses
import hashlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from itertools import chain, groupby, pairwise
from pathlib import Path

from athar.domain import LineRecord, PageRecord
from athar.errors import InputError
from athar.evidence.parallels.matcher import REACH
from athar.formats.exports import json_lines, plain_text, tei
from athar.formats.exports.review_summary import statuses, summary
from athar.formats.layout_xml import alto, page_xml
from athar.workflows.counsel import Counsel
from athar.workflows.inputs.list_pages import page_inputs
from athar.workflows.inputs.page_input import LoadedPage, PageInput
from athar.workflows.library.find_parallels import loose_matcher
from athar.workflows.local_files.output_files import OutputFiles
from athar.workflows.local_files.path_arguments import AnyPath, Paths, as_path, as_paths
from athar.workflows.models.language_models import load_language_model
from athar.workflows.models.page_reader import PageReader
from athar.workflows.recognition import read_inputs
from athar.workflows.report import Report
from athar.workflows.transcription.resume_log import ResumeLog, fingerprint
from athar.workflows.transcription.worker_processes import in_processes, on_cluster
from recognizer.messages import Message

SUFFIXES = {"page": ".xml", "alto": ".xml", "tei": ".xml", "text": ".txt", "sections": ".txt", "jsonl": ".jsonl"}


def _render(kind: str, record: PageRecord) -> bytes:
    if kind in ("page", "alto"):
        return (page_xml.write if kind == "page" else alto.write)(
            record, record.page.image or "", summary(statuses([record]))
        )
    if kind == "sections":
        return plain_text.write_sections(record)
    if kind == "tei":
        return tei.write(record.page.name, [record])
    return plain_text.write_reading(record) if kind == "text" else json_lines.write(record)


def _advised(read: Iterable[tuple[PageInput, LoadedPage]], counsel: Counsel) -> Iterator[tuple[PageInput, LoadedPage]]:
    """Pages that lie in one folder are taken to follow each other."""
    for _, group in groupby(read, lambda pair: pair[0].file.path.parent):
        before: Sequence[LineRecord] = ()
        for current, following in pairwise(chain(group, [None])):
            if current:
                item, page = current
                after = following[1].record.lines if following else ()
                yield item, dataclasses.replace(page, record=counsel.advised_page(page.record, (before, after)))
                before = [*before[-REACH:], *page.record.lines]


def _write_page(kind: str, page: LoadedPage, target: Path, outputs: OutputFiles) -> bytes:
    """Write a page's output, and return its content."""
    record = page.record
    # A page out of a volume has no image file yet for its PAGE or ALTO to name.
    if page.encoded and kind in ("page", "alto"):
        image = target.with_suffix(Path(record.page.image or "").suffix)
        outputs.write(image, page.encoded, source=hashlib.sha256(page.encoded).hexdigest())
        record = dataclasses.replace(record, page=dataclasses.replace(record.page, image=image.name))
    data = _render(kind, record)
    outputs.write(target, data)
    return data


def transcribe(
    inputs: Paths,
    folder: AnyPath,
    report: Report,
    *,
    kind: str = "page",
    model: str | Path | None = None,
    language_model: str | Path | None = None,
    library: Paths = (),
    lines: bool = False,
    pages: str = "",
    sections: bool = False,
    jobs: int | None = None,
    scheduler: str | None = None,
    replace: bool = False,
) -> list[Path]:
    """Read the pages among `inputs`, and give the files written. An input is never overwritten.

    The same call again passes over the pages that are finished. A file that the user made or changed is left as it
    is, and is one of the report's failures. With `replace`, it is moved into `.replaced/` instead.

    Pages are read in threads, or in `jobs` processes, or on the Dask cluster whose `scheduler` is given.
    """
    folder = as_path(folder)
    library = as_paths(library)
    if folder.is_file():
        raise InputError(Message("{0} is a file; give a folder for the output.", folder))
    reader = PageReader.of(model, alternatives=kind != "text", printed=sections)
    kind = "sections" if sections and kind == "text" else kind
    general = load_language_model(language_model, reader.model.codec)
    if library and kind != "jsonl":
        report.warn(Message("Only the jsonl format holds parallels, so the library is not used."))
    evidence = fingerprint([*library, Path(language_model or "none")] if kind == "jsonl" else ())
    resume_log = ResumeLog(
        folder, (kind, [(each.name, each.fingerprint) for each in reader.models], evidence, str(language_model), lines)
    )
    with ExitStack() as stack:
        workers = stack.enter_context(on_cluster(reader, scheduler)) if scheduler else None
        workers = workers or (stack.enter_context(in_processes(reader, jobs)) if jobs and jobs > 1 else None)
        items = stack.enter_context(page_inputs(inputs, report, lines=lines, pages=pages))
        matcher = stack.enter_context(loose_matcher(library if kind == "jsonl" else (), report))
        sources = {item.file.path.resolve() for item in items}
        targets = {item: folder / (item.name + SUFFIXES[kind]) for item in items}
        for target in targets.values():
            if target.resolve() in sources:
                raise InputError(Message("The output would replace the input {0}; choose another folder.", target))
        outputs = OutputFiles(report, replace=replace)
        written = {item for item in items if resume_log.has(item, targets[item])}
        to_read = []
        for item in items:
            if item not in written:
                with report.surviving():
                    outputs.check(targets[item])
                    to_read.append(item)
        read = read_inputs(to_read, workers or reader, report, workers.count + 1 if workers else jobs)
        for item, page in _advised(read, Counsel(general, matcher=matcher)) if kind == "jsonl" else read:
            # Any other error, such as a full disk, would strike every later page too, and so ends the batch.
            try:
                data = _write_page(kind, page, targets[item], outputs)
            except InputError as error:
                report.fail(str(error))
                continue
            resume_log.add(item, targets[item], data)
            written.add(item)
    return [targets[item] for item in items if item in written]
