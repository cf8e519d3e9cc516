"""From loose files to one output for each page, with no project."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, groupby, pairwise
from pathlib import Path

from athar.domain import LineRecord, PageRecord
from athar.errors import InputError
from athar.evidence.parallels import REACH
from athar.formats import alto, json_lines, plain_text, tei
from athar.formats import page as page_xml
from athar.formats.files import file_digest, write_atomically
from athar.formats.summary import statuses, summary
from athar.workflows.counsel import Counsel
from athar.workflows.inputs import page_inputs
from athar.workflows.language import load_language_model
from athar.workflows.matching import loose_matcher
from athar.workflows.page_input import LoadedPage, PageInput
from athar.workflows.page_reader import PageReader
from athar.workflows.recognition import read_inputs
from athar.workflows.report import Report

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


class _Journal:
    """Which pages a run has finished, kept in the output folder until the run is complete."""

    def __init__(self, folder: Path, settings: object) -> None:
        self._path, self._settings = folder / ".athar-unfinished", settings
        self._done = set(self._path.read_bytes().split()) if self._path.is_file() else set()

    def _mark(self, item: PageInput, target: Path) -> bytes:
        """Changes with the settings, the input and the output."""
        files = [target] if item.part else [target, *(file.path for file in (item.file, item.image) if file)]
        state = (
            self._settings,
            item.part and item.part.source,
            [file.is_file() and file_digest(file) for file in files],
        )
        return hashlib.sha256(repr(state).encode()).hexdigest().encode()

    def has(self, item: PageInput, target: Path) -> bool:
        return bool(self._done) and target.is_file() and self._mark(item, target) in self._done

    def add(self, item: PageInput, target: Path) -> None:
        with self._path.open("ab") as file:
            file.write(self._mark(item, target) + b"\n")

    def close(self) -> None:
        self._path.unlink(missing_ok=True)


def _write(kind: str, page: LoadedPage, target: Path) -> None:
    record = page.record
    # A page out of a volume has no image file yet for its PAGE or ALTO to name.
    if page.encoded and kind in ("page", "alto"):
        image = target.with_suffix(Path(record.page.image or "").suffix)
        if image.exists() and image.read_bytes() != page.encoded:
            raise InputError(f"{image} is another image and is left as it is; choose an empty folder.")
        write_atomically(image, page.encoded)
        record = replace(record, page=replace(record.page, image=image.name))
    write_atomically(target, _render(kind, record))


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
) -> list[Path]:
    """Read the pages among `inputs`, and give the files written. An input is never overwritten.

    After a run that was stopped, the same call passes over the pages that were finished.
    """
    if folder.is_file():
        raise InputError(f"{folder} is a file; give a folder for the output.")
    reader = PageReader.of(model, alternatives=kind != "text", printed=sections)
    kind = "sections" if sections and kind == "text" else kind
    general = load_language_model(language_model, reader.model.codec)
    if library and kind != "jsonl":
        report.warn("Only the jsonl format holds parallels, so the library is not used.")
    journal = _Journal(
        folder, (kind, [each.digest for each in reader.models], str(language_model), list(map(str, library)), lines)
    )
    with (
        page_inputs(inputs, report, lines=lines, pages=pages) as items,
        loose_matcher(library if kind == "jsonl" else (), report) as matcher,
    ):
        sources = {item.file.path.resolve() for item in items}
        targets = {item: folder / (item.name + SUFFIXES[kind]) for item in items}
        if clash := next((target for target in targets.values() if target.resolve() in sources), None):
            raise InputError(f"The output would replace the input {clash}; choose another folder.")
        written = {item for item in items if journal.has(item, targets[item])}
        read = read_inputs([item for item in items if item not in written], reader, report)
        for item, page in _advised(read, Counsel(general, matcher=matcher)) if kind == "jsonl" else read:
            _write(kind, page, targets[item])
            journal.add(item, targets[item])
            written.add(item)
    # Pages that could not be downloaded may well come the next time, and the rest need not be fetched again.
    if all(item in written or not item.part for item in items):
        journal.close()
    return [targets[item] for item in items if item in written]
