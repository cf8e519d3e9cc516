"""This package reads pages without a project, and writes one output file for each page."""

import dataclasses
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, nullcontext
from itertools import chain, groupby, pairwise
from pathlib import Path

from athar.domain import LineRecord
from athar.errors import InputError, UserError, explain
from athar.evidence.parallels.match_line_to_passage import REACH
from athar.workflows.counsel import Counsel
from athar.workflows.inputs.list_pages import page_inputs
from athar.workflows.inputs.page_input import LoadedPage, PageInput
from athar.workflows.library.find_parallels import loose_matcher
from athar.workflows.local_files.output_files import OutputFiles
from athar.workflows.local_files.path_arguments import AnyPath, Paths, as_path, as_paths
from athar.workflows.models.build_and_choose_language_model import load_language_model
from athar.workflows.models.find_and_read_page_lines import PageReader
from athar.workflows.recognition import read_inputs
from athar.workflows.report import Report, given_or_raising
from athar.workflows.teaching.lesson_lines import loose_material
from athar.workflows.teaching.own_process import Task, in_own_process
from athar.workflows.teaching.plan import Plan, check_plan
from athar.workflows.transcription.page_output import SUFFIXES, check_format, write_page
from athar.workflows.transcription.resume_log import ResumeLog, fingerprint
from athar.workflows.transcription.worker_processes import Workers, in_processes, on_cluster
from recognizer.messages import Message

_ReadPage = tuple[PageInput, LoadedPage]


def _folder_of(read_page: _ReadPage) -> Path:
    item, _ = read_page
    return item.file.path.parent


def _with_advice(read_pages: Iterable[_ReadPage], counsel: Counsel) -> Iterator[_ReadPage]:
    """Add proposals and parallels to each page. Pages in one folder are taken to follow each other."""
    for _, in_folder in groupby(read_pages, _folder_of):
        lines_before: Sequence[LineRecord] = ()
        for current, following in pairwise(chain(in_folder, [None])):
            assert current is not None
            item, page = current
            lines_after: Sequence[LineRecord] = ()
            if following:
                _, next_page = following
                lines_after = next_page.record.lines
            record = counsel.advised_page(page.record, (lines_before, lines_after))
            yield item, dataclasses.replace(page, record=record)
            lines_before = [*lines_before[-REACH:], *page.record.lines]


def _with_proposed_text(read_page: _ReadPage) -> _ReadPage:
    """Put each line's proposal in the place of its visual reading."""
    item, page = read_page
    lines = tuple(record.with_proposed_text() for record in page.record.lines)
    return item, dataclasses.replace(page, record=dataclasses.replace(page.record, lines=lines))


def _workers(reader: PageReader, jobs: int | None, scheduler: str | None) -> AbstractContextManager[Workers | None]:
    """Return a context that gives the worker processes, or gives None if pages are to be read in this process."""
    if scheduler:
        return on_cluster(reader, scheduler)
    if jobs and jobs > 1:
        return in_processes(reader, jobs)
    return nullcontext()


def _can_be_loaded(item: PageInput) -> bool:
    """Say whether a page has an image to read. One that has not is reported when its turn comes."""
    try:
        return item.load(Report()).pixels is not None
    except (UserError, OSError):
        return False


def _taught_reader(
    reader: PageReader, items: Sequence[PageInput], plan: Plan, language_model: str | Path | None, report: Report
) -> PageReader:
    """Give a lesson on the pages, and return a reader with its model. If that is not adopted, return `reader`."""
    material = loose_material(items, reader, plan, report)
    taught = in_own_process(Task(material, plan, language_model), report)
    if taught.model is None:
        report.warn(Message("The pages are read without a lesson, because none would make their reading better."))
        return reader
    alternatives = reader.options["alternatives"]
    printed = reader.options["printed"]
    if material.chosen_by_page:
        return PageReader.with_taught(taught.model, alternatives=alternatives, printed=printed)
    return PageReader(taught.model, alternatives=alternatives, printed=printed)


def _output_paths(items: Sequence[PageInput], folder: Path, kind: str) -> dict[PageInput, Path]:
    """Return each page's output path. Raise `InputError` if one of these paths is an input."""
    input_paths = {item.file.path.resolve() for item in items}
    targets = {item: folder / (item.name + SUFFIXES[kind]) for item in items}
    for target in targets.values():
        if target.resolve() in input_paths:
            raise InputError(Message("The output would replace the input {0}; choose another folder.", target))
    return targets


def _writable(
    items: Iterable[PageInput], targets: Mapping[PageInput, Path], outputs: OutputFiles, report: Report
) -> list[PageInput]:
    """Return the pages whose output may be written, and report the others as failures."""
    writable = []
    for item in items:
        with report.surviving():
            outputs.check(targets[item])
            writable.append(item)
    return writable


def transcribe(
    inputs: Paths,
    folder: AnyPath,
    report: Report | None = None,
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
    teach: float | None = None,
    proposal: bool = False,
) -> list[Path]:
    """Read the pages among `inputs`, and write one file for each of them into `folder`.

    An input is never overwritten. Repeating a call skips the pages that are already finished.

    Args:
        inputs: One or more images, PDFs, PAGE or ALTO files, folders, archives or IIIF manifests.
        folder: The folder for the output. It is created if need be.
        report: This receives the progress, the warnings and the files that failed.
        kind: The output format: "page", "alto", "tei", "text" or "jsonl".
        model: The name or the file of a recognition model. By default each page is read with the shipped model that
            suits it, for manuscripts or for print.
        language_model: The file of a language model, or "none". The default is the shipped one.
        library: Known texts, or one project or library, in which to find parallels. Only "jsonl" and `proposal` use
            the library and the language model.
        lines: Take each image as a single line.
        pages: A range such as "3-10, 15" within each PDF, TIFF or manifest. The default is all pages.
        sections: Lay out every page as print, and divide "text" output into the page's sections.
        jobs: The number of processes to read in. By default pages are read in threads of this process.
        scheduler: The address of a Dask scheduler, on whose cluster the pages are then read.
        replace: Move a file that the user made or changed into `.replaced/`. By default such a file is left as it is,
            and its page counts as failed.
        teach: First learn the hand from these pages themselves, for this many minutes. If that would not make the
            reading better, there is a warning, and the pages are read as without it.
        proposal: Write each line's proposal in place of its visual reading. "jsonl" always holds both.

    Returns:
        The output file of each finished page, in the order of the inputs. Pages that were skipped are included.

    Raises:
        InputError: An argument is wrong, or an output would replace an input. If no `report` is given, this is also
            raised for the files that failed, once the others are done.
        ModelError: The model or the language model cannot be used.
        OSError: An output cannot be written, for example because the disk is full.

    Example:
        >>> files = transcribe("pages/1r.jpg", "out", kind="text")
        >>> [file.name for file in files]
        ['1r.txt']
    """
    check_format(kind)
    folder = as_path(folder)
    library = as_paths(library)
    if folder.is_file():
        raise InputError(Message("{0} is a file; give a folder for the output.", folder))
    if jobs is not None and not (isinstance(jobs, int) and jobs >= 0):
        raise InputError(Message("The number of jobs has to be a whole number, and not negative."))
    reader = PageReader.of(model, alternatives=kind != "text" or bool(proposal and library), printed=sections)
    plan = None if teach is None else Plan(teach)
    if plan:
        check_plan(plan, reader.model)
    if sections and kind == "text":
        kind = "sections"
    ngram_model = load_language_model(language_model, reader.model.codec)
    has_evidence = proposal or kind == "jsonl"
    evidence_files = [*library, Path(language_model or "none")] if has_evidence else []
    models = [(each.name, each.fingerprint) for each in reader.models]
    settings = (kind, models, fingerprint(evidence_files), str(language_model), lines, teach, proposal)
    resume_log = ResumeLog(folder, settings)

    with given_or_raising(report) as report:
        if library and not has_evidence:
            report.warn(
                Message("Only the jsonl format and the proposal take in parallels, so the library is not used.")
            )
        with (
            page_inputs(inputs, report, lines=lines, pages=pages) as items,
            loose_matcher(library if has_evidence else (), report) as matcher,
            ExitStack() as stack,
        ):
            targets = _output_paths(items, folder, kind)
            outputs = OutputFiles(report, replace=replace)
            finished = {item for item in items if resume_log.has(item, targets[item])}
            unfinished = [item for item in items if item not in finished]
            to_read = _writable(unfinished, targets, outputs, report)
            if plan and any(map(_can_be_loaded, to_read)):
                reader = _taught_reader(reader, items, plan, language_model, report)
            workers = stack.enter_context(_workers(reader, jobs, scheduler))
            threads = workers.count + 1 if workers else jobs
            read_pages = read_inputs(to_read, workers or reader, report, threads)
            if has_evidence:
                read_pages = _with_advice(read_pages, Counsel(ngram_model, matcher=matcher))
            if proposal:
                read_pages = map(_with_proposed_text, read_pages)
            for item, page in read_pages:
                # Any other error, such as a full disk, would happen for every later page too, so it ends the batch.
                try:
                    data = write_page(kind, page, targets[item], outputs)
                except InputError as error:
                    report.fail(explain(error))
                    continue
                resume_log.add(item, targets[item], data)
                finished.add(item)
    return [targets[item] for item in items if item in finished]
