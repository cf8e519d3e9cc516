"""A library of known texts: one folder, which any number of projects can use."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from athar.domain import LibrarySource, Passage, Status, Work, storable_name
from athar.errors import InputError, ProjectError
from athar.evidence.parallels.letter_codes import codes, divide
from athar.evidence.parallels.library_index import ARRAYS, Segment
from athar.formats.files import replacing
from athar.formats.known_texts.work_builder import WorkBuilder
from athar.store import library as stored
from athar.store.database import LIBRARY, Connection, Database, DatabaseOwner
from athar.workflows.inputs.text_files import read_works
from athar.workflows.library.passage_lookup import PassageLookup
from athar.workflows.local_files.path_arguments import AnyPath, Paths, as_path, as_paths
from athar.workflows.project import DATABASE, LIBRARY_FILE, LIBRARY_FOLDER, Project
from athar.workflows.report import Report
from recognizer.array_types import Floats
from recognizer.messages import Message

_SEGMENT_LETTERS = 40_000_000
_SETTING = "library"
# OpenITI names a file by its author, its work and then its edition.
_OPENITI_WORK = re.compile(r"\d{4}[A-Za-z]+\.[A-Za-z0-9]+(?=\.)")


@dataclass
class Added:
    sources: int = 0
    words: int = 0
    known: int = 0

    def __str__(self) -> str:
        return f"Texts added: {self.sources}, with {self.words:,} words. Already there: {self.known}."


def _approved_text(project: Project) -> Work:
    builder = WorkBuilder()
    for page in project.pages():
        for record in project.record(page).lines:
            if record.status is Status.APPROVED:
                builder.begin(f"{page.name}, line {record.line.name}")
                builder.add(record.text)
    if not (work := builder.finish(project.title)).text:
        raise InputError(Message("{0} has no approved lines to add.", project.title))
    return work


def _works(paths: Paths, report: Report) -> Iterator[tuple[Work, str, str, str]]:
    """Each with its file's name, with what names the work whatever the edition, and with where it came from."""
    files = []
    for path in as_paths(paths):
        if path.name != DATABASE and not (path / DATABASE).is_file():
            files.append(path)
            continue
        found = []
        with report.surviving(), Project(path, read_only=True) as project:
            identity = str(project.setting("id"))
            found.append((_approved_text(project), storable_name(project.path.name), identity, identity))
        yield from found
    for file, work in read_works(files, report, scans=True) if files else ():
        uri = _OPENITI_WORK.match(file.path.name)
        yield (
            work,
            storable_name(file.path.name),
            uri[0] if uri else "",
            hashlib.sha256(bytes(file.shown.absolute())).hexdigest(),
        )


def _stored_letters(connection: Connection, source: LibrarySource) -> Floats:
    passages = stored.passages(connection, source.number, 0, source.letters)
    return codes(" ".join(passage.text for passage in passages))


class Library(DatabaseOwner):
    def __init__(self, folder: Path, *, create: bool = False, read_only: bool = False) -> None:
        """Open the library in a folder. With `read_only`, or if it cannot be written, nothing on disk changes."""
        self.folder = folder
        if create and not (folder / LIBRARY_FILE).exists():
            with replacing(folder / LIBRARY_FILE) as partial:
                Database(partial, LIBRARY, create=True).close()
        if not (folder / LIBRARY_FILE).is_file():
            raise ProjectError(Message("There is no library in {0}.", folder))
        self.database = Database(folder / LIBRARY_FILE, LIBRARY, read_only=read_only)

    def sources(self) -> list[LibrarySource]:
        with self.database.reading() as connection:
            return [item.source for item in stored.catalogue(connection)]

    def _index(self, connection: Connection, texts: dict[int, Floats], again: Iterable[LibrarySource]) -> None:
        """Put new texts, and sources that are there already, into one new segment."""
        for source in again:
            texts[source.number] = _stored_letters(connection, source)
        segment, starts = Segment.build(list(texts.values()))
        name = stored.save_segment(self.folder, vars(segment))
        for number, start in zip(texts, starts, strict=True):
            stored.shelve(connection, number, name, start)

    def _sweep(self) -> None:
        with self.database.writing() as connection:
            stored.sweep(connection, self.folder)
        # While the -wal file has content, a project that borrows this library has to read it through a copy.
        self.database.empty_wal()

    def _commit(self, batch: Sequence[tuple[LibrarySource, list[Passage], Floats]]) -> None:
        with self.database.writing() as connection:
            newer = {key for source, _, _ in batch for key in (source.digest, source.origin)}
            for item in stored.catalogue(connection):
                # A corrected file, or a project's newer text, takes the place of the older.
                if item.source.digest in newer or item.source.origin in newer:
                    stored.remove_source(connection, item.source.number)
            shelved, sizes = stored.catalogue(connection), Counter[str]()
            for item in shelved:
                sizes[item.segment] += item.source.letters
            # Taking in only segments of about its own size keeps them few, and reworks each letter seldom.
            size, merged = sum(source.letters for source, _, _ in batch), set()
            for segment, letters in reversed(sizes.most_common()):
                if letters <= 2 * size and size + letters <= _SEGMENT_LETTERS:
                    merged.add(segment)
                    size += letters
            texts = {stored.add_source(connection, source, passages): letters for source, passages, letters in batch}
            self._index(connection, texts, (item.source for item in shelved if item.segment in merged))
        self._sweep()

    def add(self, paths: Paths, report: Report) -> Added:
        """Texts, folders, archives and other projects. If it is cancelled, the texts read so far are kept."""
        self.database.require_writable()
        known = {source.digest for source in self.sources()}
        added = Added()
        batch: list[tuple[LibrarySource, list[Passage], Floats]] = []
        try:
            for work, file, uri, origin in _works(paths, report):
                digest = hashlib.sha256(f"{file}{work.title}{work.author}{work.places}{work.text}".encode()).hexdigest()
                if digest in known:
                    added.known += 1
                    continue
                if not len(letters := codes(work.text)):
                    report.fail(Message("{0} has no letters that a line could be matched with.", file))
                    continue
                known.add(digest)
                source = LibrarySource(
                    0, digest, work.title, work.author, file, origin, uri, work.text.count(" ") + 1, len(letters)
                )
                if batch and sum(item[0].letters for item in batch) + len(letters) > _SEGMENT_LETTERS:
                    full, batch = batch, []
                    self._commit(full)
                batch.append((source, list(divide(work)), letters))
                added.sources, added.words = added.sources + 1, added.words + source.words
        finally:
            if batch:
                self._commit(batch)
        return added

    def remove(self, numbers: Iterable[int]) -> None:
        """Citations that were already recorded stay in their projects."""
        with self.database.writing() as connection:
            present = {item.source.number for item in stored.catalogue(connection)}
            for number in numbers:
                if number not in present:
                    raise InputError(Message("The library has no source with the number {0}.", number))
                stored.remove_source(connection, number)
        self._sweep()

    def shelf(self) -> PassageLookup:
        """Return the library as it now is, ready to be searched.

        An index whose files were lost is made again. A read-only library keeps it in memory.
        """
        self.database.require_whole()
        with self.database.reading() as connection:
            catalogue = stored.catalogue(connection)
        shelved: list[stored.Shelved] = []
        segments: dict[str, Segment] = {}
        for name in dict.fromkeys(item.segment for item in catalogue):
            items = [item for item in catalogue if item.segment == name]
            arrays = stored.load_segment(self.folder, name, ARRAYS)
            if arrays:
                segments[name] = Segment(*arrays)
            elif self.read_only:
                segments[name], items = self._index_in_memory(items)
            else:
                self._index_again(name)
                return self.shelf()
            shelved.extend(items)
        return PassageLookup(self.database, shelved, segments)

    def _index_in_memory(self, items: Sequence[stored.Shelved]) -> tuple[Segment, list[stored.Shelved]]:
        """Return a new segment for these sources, and the sources with their places in it."""
        with self.database.reading() as connection:
            texts = [_stored_letters(connection, item.source) for item in items]
        segment, starts = Segment.build(texts)
        return segment, [replace(item, start=start) for item, start in zip(items, starts, strict=True)]

    def _index_again(self, segment: str) -> None:
        with self.database.writing() as connection:
            sources = [item.source for item in stored.catalogue(connection) if item.segment == segment]
            if sources:
                self._index(connection, {}, sources)
        self._sweep()


def library_in(path: Path) -> Path | None:
    """The library that `path` is, or that the project at `path` uses."""
    if (path / DATABASE).is_file():
        with Project(path, read_only=True) as project:
            path = library_folder(project)
    return path if (path / LIBRARY_FILE).is_file() else None


def library_folder(project: Project) -> Path:
    return (project.path / (project.setting(_SETTING) or LIBRARY_FOLDER)).resolve()


def is_borrowed(project: Project) -> bool:
    return bool(project.setting(_SETTING))


def _existing_library_folder(project: Project) -> Path | None:
    folder = library_folder(project)
    if (folder / LIBRARY_FILE).exists():
        return folder
    if is_borrowed(project):
        raise ProjectError(
            Message("The library that {0} uses is no longer at {1}; choose it again.", project.title, folder)
        )
    return None


def project_library(project: Project) -> Library | None:
    """Open the project's library for look-ups, if it has one. Another project's library is only read."""
    folder = _existing_library_folder(project)
    if folder is None:
        return None
    return Library(folder, read_only=project.read_only or is_borrowed(project))


def library_sources(project: Project) -> list[LibrarySource]:
    if (library := project_library(project)) is None:
        return []
    with library:
        return library.sources()


def _library_to_change(project: Project) -> Library:
    project.database.require_writable()
    folder = _existing_library_folder(project) or library_folder(project)
    return Library(folder, create=True)


def add_to_library(project: Project, paths: Paths, report: Report) -> Added:
    with _library_to_change(project) as library:
        return library.add(paths, report)


def remove_from_library(project: Project, numbers: Iterable[int]) -> None:
    with _library_to_change(project) as library:
        library.remove(numbers)


def use_library(project: Project, other: AnyPath | None) -> None:
    """Share another project's library, without copying it; or, given None, go back to the project's own."""
    own = project.path / LIBRARY_FOLDER
    folder = own if other is None else library_in(as_path(other))
    if folder is None:
        raise InputError(Message("{0} is neither a library nor a project that has one.", other))
    project.put_setting(_SETTING, "" if folder.resolve() == own else str(folder.resolve()))
