"""From loose files to one output for each page, with no project."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace
from itertools import chain, groupby, pairwise
from pathlib import Path

from athar.domain import LineRecord, PageRecord, now
from athar.errors import InputError
from athar.evidence.parallels import REACH
from athar.formats import alto, json_lines, plain_text, tei
from athar.formats import page as page_xml
from athar.formats.files import write_atomically
from athar.formats.summary import statuses, summary
from athar.workflows.counsel import Counsel
from athar.workflows.inputs import page_inputs
from athar.workflows.journal import Journal, fingerprint
from athar.workflows.language import load_language_model
from athar.workflows.matching import loose_matcher
from athar.workflows.page_input import LoadedPage, PageInput
from athar.workflows.page_reader import PageReader
from athar.workflows.recognition import read_inputs
from athar.workflows.report import Report
from athar.workflows.workers import in_processes, on_cluster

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
                yield item, replace(page, record=counsel.advised_page(page.record, (before, after)))
                before = [*before[-REACH:], *page.record.lines]


def _output(kind: str, page: LoadedPage, target: Path) -> bytes:
    record = page.record
    # A page out of a volume has no image file yet for its PAGE or ALTO to name.
    if page.encoded and kind in ("page", "alto"):
        image = target.with_suffix(Path(record.page.image or "").suffix)
        if image.exists() and image.read_bytes() != page.encoded:
            raise InputError(f"{image} is another image and is left as it is; choose an empty folder.")
        write_atomically(image, page.encoded)
        record = replace(record, page=replace(record.page, image=image.name))
    return _render(kind, record)


def transcribe(
    inputs: Iterable[Path | str],
    folder: Path,
    report: Report,
    *,
    kind: str = "page",
    model: str | Path | None = None,
    language_model: str | Path | None = None,
    library: Sequence[Path] = (),
    lines: bool = False,
    pages: str = "",
    sections: bool = False,
    jobs: int | None = None,
    scheduler: str | None = None,
) -> list[Path]:
    """Read the pages among `inputs`, and give the files written. An input is never overwritten.

    The same call again passes over the pages that are finished, and never replaces an output that was edited.
    Pages are read in threads, or in `jobs` processes, or on the Dask cluster whose `scheduler` is given.
    """
    if folder.is_file():
        raise InputError(f"{folder} is a file; give a folder for the output.")
    reader = PageReader.of(model, alternatives=kind != "text", printed=sections)
    kind = "sections" if sections and kind == "text" else kind
    general = load_language_model(language_model, reader.model.codec)
    if library and kind != "jsonl":
        report.warn("Only the jsonl format holds parallels, so the library is not used.")
    evidence = fingerprint([*library, Path(language_model or "none")] if kind == "jsonl" else ())
    journal = Journal(
        folder, (kind, [(each.name, each.digest) for each in reader.models], evidence, str(language_model), lines)
    )
    with ExitStack() as stack:
        workers = stack.enter_context(on_cluster(reader, scheduler)) if scheduler else None
        workers = workers or (stack.enter_context(in_processes(reader, jobs)) if jobs and jobs > 1 else None)
        items = stack.enter_context(page_inputs(inputs, report, lines=lines, pages=pages))
        matcher = stack.enter_context(loose_matcher(library if kind == "jsonl" else (), report))
        sources = {item.file.path.resolve() for item in items}
        targets = {item: folder / (item.name + SUFFIXES[kind]) for item in items}
        if clash := next((target for target in targets.values() if target.resolve() in sources), None):
            raise InputError(f"The output would replace the input {clash}; choose another folder.")
        written = {item for item in items if journal.has(item, targets[item])}
        for item in (edited := [item for item in items if journal.is_edited(targets[item])]):
            report.fail(
                f"{targets[item]} has been edited since Athar wrote it, and is left as it is; move it away first."
            )
        kept = folder / ".replaced" / now().strftime("%Y%m%d-%H%M%S-%f")
        passed = written | {*edited}
        to_read = [item for item in items if item not in passed]
        read = read_inputs(to_read, workers or reader, report, workers.count + 1 if workers else jobs)
        for item, page in _advised(read, Counsel(general, matcher=matcher)) if kind == "jsonl" else read:
            data = _output(kind, page, targets[item])
            if (target := targets[item]).is_file() and not journal.knows(target) and target.read_bytes() != data:
                if not kept.exists():
                    kept.mkdir(parents=True)
                    report.warn(f"Files that had the outputs' names are now in {kept}.")
                target.rename(kept / target.name)
            # The entry comes between the two files, so that neither can be taken for an edit of the other.
            targets[item].unlink(missing_ok=True)
            journal.add(item, targets[item], data)
            write_atomically(targets[item], data)
            written.add(item)
    return [targets[item] for item in items if item in written]
